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
    CONSTEXPR "constexpr" DECLTYPE "decltype" GNU_DECLTYPE "__decltype"
    EXPORT "export" GLOBALLYCOHERENT "globallycoherent"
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

    INCLUDE_LEVEL "__INCLUDE_LEVEL__" BASE_FILE "__BASE_FILE__"
    HAS_FEATURE "__has_feature" HAS_EXTENSION "__has_extension" HAS_ATTRIBUTE "__has_attribute"
    HAS_CPP_ATTRIBUTE "__has_cpp_attribute" HAS_DECLSPEC "__has_declspec_attribute"
    HAS_BUILTIN "__has_builtin" HAS_WARNING "__has_warning" IS_IDENTIFIER "__is_identifier"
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
    /// The [`key`] of every symbol.
    keys: Vec<u64>,
    /// An open-addressed table, at most half full, whose length is a power of two.
    slots: Vec<Option<Symbol>>,
}

impl Symbols {
    pub(crate) fn new() -> Self {
        Self {
            text: String::new(),
            bounds: vec![0],
            keys: PREDEFINED_KEYS.to_vec(),
            slots: PREDEFINED_SLOTS.to_vec(),
        }
    }

    /// A table with room for the names that this many bytes of source usually have.
    pub(crate) fn for_text(bytes: usize) -> Self {
        let (mut symbols, names) = (Self::new(), bytes / 48);
        symbols.text.reserve(names * 16);
        symbols.bounds.reserve(names);
        symbols.keys.reserve(names);
        if names * 2 > symbols.slots.len() {
            symbols.spread_over((names * 2).next_power_of_two());
        }
        symbols
    }

    /// The symbol for `name`, which is added if it is new.
    #[inline]
    pub(crate) fn intern(&mut self, name: &str) -> Symbol {
        let key = key(name.as_bytes());
        self.find(name, key)
            .unwrap_or_else(|| self.insert(name, key))
    }

    /// The symbol for each of `other`'s, by index.
    pub(crate) fn intern_all(&mut self, other: &Self) -> Vec<Symbol> {
        let mut symbols = Vec::with_capacity(other.len());
        symbols.extend((0..PREDEFINED.len()).map(Symbol::from_index));
        symbols.extend((PREDEFINED.len()..other.len()).map(|index| {
            let (name, key) = (&other[Symbol::from_index(index)], other.keys[index]);
            self.find(name, key)
                .unwrap_or_else(|| self.insert(name, key))
        }));
        symbols
    }

    /// The symbol for `name`, if anything has used that name.
    pub(crate) fn get(&self, name: &str) -> Option<Symbol> {
        self.find(name, key(name.as_bytes()))
    }

    pub(crate) fn len(&self) -> usize {
        self.keys.len()
    }

    #[inline(always)]
    fn find(&self, name: &str, key: u64) -> Option<Symbol> {
        let mut position = scatter(key);
        loop {
            let symbol = self.slots[position & (self.slots.len() - 1)]?;
            if self.keys[symbol.index()] == key && (name.len() < 8 || &self[symbol] == name) {
                return Some(symbol);
            }
            position += 1;
        }
    }

    #[inline(never)]
    fn insert(&mut self, name: &str, key: u64) -> Symbol {
        let symbol = Symbol::from_index(self.len());
        self.text.push_str(name);
        self.bounds.push(self.text.len() as u32);
        self.keys.push(key);
        match self.len() * 2 > self.slots.len() {
            true => self.spread_over(self.slots.len() * 4),
            false => place(&mut self.slots, key, symbol.index()),
        }
        symbol
    }

    fn spread_over(&mut self, slots: usize) {
        self.slots = vec![None; slots];
        for (index, &key) in self.keys.iter().enumerate() {
            place(&mut self.slots, key, index);
        }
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

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        match symbol.index().checked_sub(PREDEFINED.len()) {
            Some(index) => &self.text[self.bounds[index] as usize..self.bounds[index + 1] as usize],
            None => PREDEFINED[symbol.index()],
        }
    }
}

const PREDEFINED_KEYS: [u64; PREDEFINED.len()] = {
    let mut keys = [0; PREDEFINED.len()];
    let mut index = 0;
    while index < keys.len() {
        keys[index] = key(PREDEFINED[index].as_bytes());
        index += 1;
    }
    keys
};

static PREDEFINED_SLOTS: [Option<Symbol>; 1024] = {
    let mut slots = [None; 1024];
    let mut index = 0;
    while index < PREDEFINED.len() {
        place(&mut slots, PREDEFINED_KEYS[index], index);
        index += 1;
    }
    slots
};

const fn place(slots: &mut [Option<Symbol>], key: u64, index: usize) {
    let mask = slots.len() - 1;
    let mut position = scatter(key) & mask;
    while slots[position].is_some() {
        position = (position + 1) & mask;
    }
    slots[position] = Some(Symbol::from_index(index));
}

/// A multiplicative hash that, unlike the library ones, can run at compile time.
pub(crate) const fn hash(bytes: &[u8]) -> usize {
    scatter(key(bytes))
}

/// The bytes and length of a name shorter than eight, which therefore needs no other comparison.
/// For a longer one, a hash with its top bit set.
#[inline(always)]
const fn key(bytes: &[u8]) -> u64 {
    let length = bytes.len();
    if let Some(last) = bytes.last_chunk() {
        let (mut state, mut rest) = (length as u64, bytes);
        while let Some((word, after)) = rest.split_first_chunk() {
            (state, rest) = (mix(state ^ u64::from_le_bytes(*word)), after);
        }
        return mix(state ^ u64::from_le_bytes(*last)) | 1 << 63;
    }
    let packed = match (bytes.first_chunk(), bytes.last_chunk(), bytes) {
        (Some(first), Some(last), _) => {
            let last = (u32::from_le_bytes(*last) as u64) << (8 * (length - 4));
            u32::from_le_bytes(*first) as u64 | last
        }
        (_, _, &[first, .., last] | &[first @ last]) => {
            first as u64 | (bytes[length / 2] as u64) << 8 | (last as u64) << 16
        }
        _ => 0,
    };
    packed | (length as u64) << 56
}

const fn scatter(key: u64) -> usize {
    (mix(key) >> 33) as usize
}

const fn mix(word: u64) -> u64 {
    let product = word as u128 * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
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
        let names: Vec<_> = (0..5000)
            .map(|number| format!("{}{number}", "n".repeat(number % 19)))
            .collect();
        let interned: Vec<_> = names.iter().map(|name| symbols.intern(name)).collect();
        for (name, symbol) in names.iter().zip(interned) {
            assert_eq!(symbols.get(name), Some(symbol));
            assert_eq!(&symbols[symbol], name);
        }
        assert_eq!(symbols.intern("struct"), Symbol::STRUCT);
        assert_eq!(symbols.get("unheard_of"), None);
    }
}
