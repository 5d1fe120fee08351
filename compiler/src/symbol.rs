//! Interned names: a [`Symbol`] is four bytes and compares in one instruction.
//!
//! Keywords and other well-known words are constants such as [`Symbol::STRUCT`], usable in
//! patterns. Their hash table is built at compile time, so a new [`Symbols`] costs one copy.
//! Every compilation has its own table and numbers its symbols densely, so [`Symbol::index`]
//! can key a vector.

use std::fmt;
use std::num::NonZeroU32;
use std::ops::Index;

/// A name in a [`Symbols`] table. Equal names are equal symbols.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Symbol(NonZeroU32);

impl Symbol {
    /// A number below [`Symbols::len`].
    pub(crate) const fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    const fn from_index(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    /// Whether this is one of the constants, which are the same symbol in every table.
    pub(crate) const fn is_predefined(self) -> bool {
        self.index() < PREDEFINED.len()
    }

    /// Whether this word can never name a variable, function or type.
    pub(crate) const fn is_reserved(self) -> bool {
        Self::BREAK.index() <= self.index() && self.index() <= Self::WHILE.index()
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match PREDEFINED.get(self.index()) {
            Some(text) => write!(formatter, "`{text}`"),
            None => write!(formatter, "symbol#{}", self.index()),
        }
    }
}

macro_rules! predefined {
    ($($name:ident $text:literal)*) => {
        const PREDEFINED: &[&str] = &[$($text),*];

        impl Symbol {
            $(pub(crate) const $name: Self = Self::from_index(predefined_index($text));)*
        }
    };
}

predefined! {
    EMPTY ""

    // Reserved words, from `break` to `while`.
    BREAK "break" CASE "case" CBUFFER "cbuffer" CLASS "class" COLUMN_MAJOR "column_major"
    CONST "const" CONTINUE "continue" DEFAULT "default" DISCARD "discard" DO "do" ELSE "else"
    ENUM "enum" EXTERN "extern" FALSE "false" FOR "for" GROUPSHARED "groupshared" IF "if" IN "in"
    INLINE "inline" INOUT "inout" NAMESPACE "namespace" NOINTERPOLATION "nointerpolation"
    OUT "out" RETURN "return" ROW_MAJOR "row_major" STATIC "static" STRUCT "struct"
    SWITCH "switch" TBUFFER "tbuffer" TRUE "true" TYPEDEF "typedef" UNIFORM "uniform"
    VOLATILE "volatile" WHILE "while"

    // Words that are keywords only in some places, or only in some versions of the language.
    AUTO "auto" CENTER "center" CENTROID "centroid"
    CONSTEXPR "constexpr" DECLTYPE "decltype" EXPORT "export" GLOBALLYCOHERENT "globallycoherent"
    INDICES "indices" INTERFACE "interface" LAYOUT "layout" LINE "line" LINEADJ "lineadj"
    LINEAR "linear" NOPERSPECTIVE "noperspective" OPERATOR "operator" PACKOFFSET "packoffset"
    PAYLOAD "payload" POINT "point" PRECISE "precise" PRIMITIVES "primitives" PRIVATE "private"
    PROTECTED "protected" PUBLIC "public" REGISTER "register" REORDERCOHERENT "reordercoherent"
    SAMPLE "sample" SAMPLER_STATE "sampler_state" SHARED "shared" SIGNED "signed" SIZEOF "sizeof"
    SNORM "snorm" STATIC_ASSERT "static_assert" C_STATIC_ASSERT "_Static_assert"
    STATIC_CAST "static_cast" TECHNIQUE "technique" TECHNIQUE10 "technique10"
    TECHNIQUE11 "technique11" TEMPLATE "template" THIS "this" TRIANGLE "triangle"
    TRIANGLEADJ "triangleadj" TYPENAME "typename" UNION "union" UNORM "unorm" UNSIGNED "unsigned"
    USING "using" VERTICES "vertices"

    // The preprocessor's words.
    DEFINE "define" DEFINED "defined" ELIF "elif" ELIFDEF "elifdef" ELIFNDEF "elifndef"
    DIAGNOSTIC "diagnostic" ENDIF "endif" ERROR "error" IFDEF "ifdef" IFNDEF "ifndef" INCLUDE "include" ONCE "once"
    PACK_MATRIX "pack_matrix" PRAGMA "pragma" UNDEF "undef" WARNING "warning"
    POP_MACRO "pop_macro" PUSH_MACRO "push_macro"
    PRAGMA_OPERATOR "_Pragma" HAS_INCLUDE "__has_include" FILE_MACRO "__FILE__"
    LINE_MACRO "__LINE__" COUNTER_MACRO "__COUNTER__" VA_ARGS "__VA_ARGS__" VA_OPT "__VA_OPT__"

    // Ordinary names that later stages look for.
    INT "int" VK "vk" VOID "void"
}

/// The names of one compilation.
#[derive(Clone)]
pub(crate) struct Symbols {
    /// The names that are not predefined, end to end.
    text: String,
    /// Where each of those starts in `text`, followed by where the last one ends.
    bounds: Vec<u32>,
    /// An open-addressed table, at most half full, whose length is a power of two.
    slots: Vec<Slot>,
}

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    symbol: Option<Symbol>,
}

impl Symbols {
    pub(crate) fn new() -> Self {
        Self {
            text: String::new(),
            bounds: vec![0],
            slots: PREDEFINED_SLOTS.to_vec(),
        }
    }

    /// The symbol for `name`, which is added if it is new.
    pub(crate) fn intern(&mut self, name: &str) -> Symbol {
        let hash = hash(name.as_bytes());
        let position = self.probe(name, hash);
        self.slots[position]
            .symbol
            .unwrap_or_else(|| self.insert(name, hash, position))
    }

    /// The symbol for `name`, if anything has used that name.
    pub(crate) fn get(&self, name: &str) -> Option<Symbol> {
        self.slots[self.probe(name, hash(name.as_bytes()))].symbol
    }

    pub(crate) fn len(&self) -> usize {
        PREDEFINED.len() + self.bounds.len() - 1
    }

    /// The slot that holds `name`, or the free one where it belongs.
    fn probe(&self, name: &str, hash: u32) -> usize {
        let mask = self.slots.len() - 1;
        let mut position = hash as usize & mask;
        loop {
            let slot = self.slots[position];
            match slot.symbol {
                Some(symbol) if slot.hash != hash || &self[symbol] != name => {
                    position = (position + 1) & mask;
                }
                _ => return position,
            }
        }
    }

    fn insert(&mut self, name: &str, hash: u32, position: usize) -> Symbol {
        let symbol = Symbol::from_index(self.len());
        self.text.push_str(name);
        self.bounds.push(self.text.len() as u32);
        self.slots[position] = Slot {
            hash,
            symbol: Some(symbol),
        };
        if self.len() * 2 > self.slots.len() {
            let mut slots = vec![FREE; self.slots.len() * 4];
            for slot in self.slots.iter().filter(|slot| slot.symbol.is_some()) {
                place(&mut slots, *slot);
            }
            self.slots = slots;
        }
        symbol
    }
}

impl Default for Symbols {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Symbols {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} symbols", self.len())
    }
}

impl Index<Symbol> for Symbols {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        match symbol.index().checked_sub(PREDEFINED.len()) {
            Some(index) => &self.text[self.bounds[index] as usize..self.bounds[index + 1] as usize],
            None => PREDEFINED[symbol.index()],
        }
    }
}

const FREE: Slot = Slot {
    hash: 0,
    symbol: None,
};

static PREDEFINED_SLOTS: [Slot; 1024] = {
    let mut slots = [FREE; 1024];
    let mut index = 0;
    while index < PREDEFINED.len() {
        let slot = Slot {
            hash: hash(PREDEFINED[index].as_bytes()),
            symbol: Some(Symbol::from_index(index)),
        };
        place(&mut slots, slot);
        index += 1;
    }
    slots
};

const fn place(slots: &mut [Slot], slot: Slot) {
    let mask = slots.len() - 1;
    let mut position = slot.hash as usize & mask;
    while slots[position].symbol.is_some() {
        position = (position + 1) & mask;
    }
    slots[position] = slot;
}

/// A multiplicative hash that, unlike the library ones, can run at compile time.
pub(crate) const fn hash(mut bytes: &[u8]) -> u32 {
    const fn mix(state: u64, word: u64) -> u64 {
        let product = (state ^ word) as u128 * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    }
    let mut state = bytes.len() as u64;
    while let Some((word, rest)) = bytes.split_first_chunk() {
        state = mix(state, u64::from_le_bytes(*word));
        bytes = rest;
    }
    let tail = match (bytes.first_chunk(), bytes.last_chunk(), bytes) {
        (Some(first), Some(last), _) => {
            (u32::from_le_bytes(*first) as u64) << 32 | u32::from_le_bytes(*last) as u64
        }
        (_, _, &[first, .., last] | &[first @ last]) => {
            (first as u64) << 24 | (bytes[bytes.len() / 2] as u64) << 16 | (last as u64) << 8
        }
        _ => 0,
    };
    mix(state, tail) as u32
}

const fn predefined_index(text: &str) -> usize {
    let mut index = 0;
    while !same_bytes(PREDEFINED[index].as_bytes(), text.as_bytes()) {
        index += 1;
    }
    index
}

const fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    match (left, right) {
        ([], []) => true,
        ([a, left @ ..], [b, right @ ..]) => *a == *b && same_bytes(left, right),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_keep_their_symbols_as_the_table_grows() {
        let mut symbols = Symbols::new();
        let names: Vec<_> = (0..5000).map(|number| format!("n{number}")).collect();
        let interned: Vec<_> = names.iter().map(|name| symbols.intern(name)).collect();
        for (name, symbol) in names.iter().zip(interned) {
            assert_eq!(symbols.get(name), Some(symbol));
            assert_eq!(&symbols[symbol], name);
        }
        assert_eq!(symbols.intern("struct"), Symbol::STRUCT);
        assert_eq!(symbols.get("unheard_of"), None);
    }
}
