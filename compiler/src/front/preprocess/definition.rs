//! The table of macros, and `#define`.

use std::ops::Index;

use rustc_hash::FxHashMap;

use super::predefined::{FIXED, fixed_tokens};
use super::query::CLANG_MACROS;
use super::{Preprocessor, codes};
use crate::base::arena::{Arena, Handle, List, Pool};
use crate::base::diagnostic::Report;
use crate::base::limits;
use crate::base::options::Dialect;
use crate::base::source::Span;
use crate::base::symbol::{Symbol, Symbols};
use crate::front::lex::{Token, TokenFlags, TokenKind};

/// A definition outlives its `#undef`, which may stand among the arguments of a call to it.
#[derive(Default)]
pub(super) struct Macros {
    definitions: Arena<Macro>,
    /// Indexed by symbol.
    by_name: Vec<Entry>,
    /// What `#pragma push_macro` has saved for each name.
    saved: FxHashMap<Symbol, Vec<Option<Handle<Macro>>>>,
    pub(super) pieces: Pool<Piece>,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    definition: Option<Handle<Macro>>,
    is_active: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Macro {
    pub(super) kind: MacroKind,
    pub(super) body: List<Piece>,
    pub(super) name: Span,
    /// From the name to the end of the body.
    pub(super) span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MacroKind {
    /// `__LINE__` and its kin.
    Computed,
    /// One of [`FIXED`], by its index.
    Fixed(usize),
    Object,
    Function(Signature),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Signature {
    /// A `...` is counted.
    pub(super) parameters: usize,
    pub(super) is_variadic: bool,
}

/// A token of a macro's body, with the `#` and `##` before it folded in.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub(super) token: Token,
    pub(super) role: Role,
    pub(super) is_pasted_to_previous: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Verbatim,
    Argument(usize),
    Stringised(usize),
    /// `__VA_OPT__`, which governs this many pieces after it.
    Optional(usize),
}

impl Macros {
    pub(super) fn new(language: Dialect, symbols: &mut Symbols) -> Self {
        let mut macros = Self::default();
        let computed = Macro {
            kind: MacroKind::Computed,
            body: List::EMPTY,
            name: Span::NONE,
            span: Span::NONE,
        };
        for name in [
            Symbol::FILE_MACRO,
            Symbol::LINE_MACRO,
            Symbol::COUNTER_MACRO,
            Symbol::PRAGMA_OPERATOR,
        ] {
            macros.define(name, computed);
        }
        if language == Dialect::Dxc {
            macros.definitions.reserve(2 * FIXED.len());
            for name in CLANG_MACROS {
                macros.define(name, computed);
            }
            for (index, (name, _)) in FIXED.iter().enumerate() {
                let kind = MacroKind::Fixed(index);
                macros.define(symbols.intern(name), Macro { kind, ..computed });
            }
        }
        macros
    }

    #[inline]
    pub(super) fn find(&self, name: Symbol) -> Option<Handle<Macro>> {
        self.by_name.get(name.index())?.definition
    }

    /// What `defined` says.
    pub(super) fn is_defined(&self, name: Symbol) -> bool {
        self.find(name).is_some() || name == Symbol::HAS_INCLUDE
    }

    pub(super) fn is_active(&self, name: Symbol) -> bool {
        self.by_name
            .get(name.index())
            .is_some_and(|entry| entry.is_active)
    }

    /// `name` is or was a macro.
    pub(super) fn set_active(&mut self, name: Symbol, is_active: bool) {
        self.by_name[name.index()].is_active = is_active;
    }

    pub(super) fn save(&mut self, name: Symbol) {
        let definition = self.find(name);
        self.saved.entry(name).or_default().push(definition);
    }

    pub(super) fn restore(&mut self, name: Symbol) {
        if let Some(definition) = self.saved.get_mut(&name).and_then(Vec::pop) {
            self.bind(name, definition);
        }
    }

    pub(super) fn bind(&mut self, name: Symbol, definition: Option<Handle<Macro>>) {
        self.make_room(name.index() + 1);
        self.by_name[name.index()].definition = definition;
    }

    /// [`Self::find`] is quickest for the first `symbols`, as its bounds check then always passes.
    pub(super) fn make_room(&mut self, symbols: usize) {
        if self.by_name.len() < symbols {
            self.by_name.resize(symbols, Entry::default());
        }
    }

    fn define(&mut self, name: Symbol, definition: Macro) {
        let handle = self.definitions.push(definition);
        self.bind(name, Some(handle));
    }

    fn are_alike(&self, first: Macro, second: Macro, symbols: &Symbols) -> bool {
        if let (MacroKind::Fixed(index), MacroKind::Object) = (first.kind, second.kind) {
            let spellings = self.pieces[second.body]
                .iter()
                .map(|it| it.token.spelling(symbols));
            return spellings.eq(fixed_tokens(index).map(|(_, text)| text));
        }
        let essence = |p: &Piece| {
            (
                p.token.kind,
                p.token.symbol,
                p.role,
                p.is_pasted_to_previous,
            )
        };
        let body = |definition: Macro| self.pieces[definition.body].iter().map(essence);
        first.kind == second.kind && body(first).eq(body(second))
    }
}

impl Index<Handle<Macro>> for Macros {
    type Output = Macro;

    fn index(&self, handle: Handle<Macro>) -> &Macro {
        &self.definitions[handle]
    }
}

impl Preprocessor<'_> {
    pub(super) fn define(&mut self, directive: Token, operands: &[Token]) {
        let Some(name) = self.macro_name(directive, operands) else {
            return;
        };
        let body = match Body::parse(name, &operands[1..]) {
            Ok(body) => body,
            Err(error) => return self.reports.push(error),
        };
        let definition = Macro {
            kind: body.kind,
            body: self.macros.pieces.push(body.pieces),
            name: name.span,
            span: name.span.to(operands[operands.len() - 1].span),
        };
        if let Some(earlier) = self
            .macros
            .find(name.symbol)
            .map(|earlier| self.macros[earlier])
            && !self.macros.are_alike(earlier, definition, self.symbols)
        {
            let message = format!("the macro `{}` is redefined", &self.symbols[name.symbol]);
            let warning = Report::warning(codes::REDEFINED, name.span, message);
            self.reports
                .push(warning.label(earlier.name, "the earlier definition"));
        }
        self.macros.define(name.symbol, definition);
    }
}

fn malformed(token: Token, message: impl Into<String>) -> Report {
    Report::error(codes::MALFORMED_MACRO, token.span, message)
}

/// What follows the name in a `#define`.
struct Body {
    kind: MacroKind,
    parameters: Vec<Symbol>,
    pieces: Vec<Piece>,
}

impl Body {
    fn parse(name: Token, mut rest: &[Token]) -> Result<Self, Report> {
        if name.symbol == Symbol::DEFINED {
            return Err(malformed(name, "`defined` cannot name a macro"));
        }
        let mut body = Self {
            kind: MacroKind::Object,
            parameters: Vec::new(),
            pieces: Vec::with_capacity(rest.len()),
        };
        if let [open, after @ ..] = rest
            && open.kind == TokenKind::OpenParenthesis
            && !open.flags.contains(TokenFlags::AFTER_SPACE)
        {
            let close = after
                .iter()
                .position(|t| t.kind == TokenKind::CloseParenthesis);
            let close = close.ok_or_else(|| malformed(*open, "this `(` is never closed"))?;
            body.read_parameters(*open, &after[..close])?;
            rest = &after[close + 1..];
        }
        let optional = matches!(body.kind, MacroKind::Function(signature) if signature.is_variadic);
        body.read(rest, optional.then_some(Symbol::VA_OPT))?;
        Ok(body)
    }

    fn read_parameters(&mut self, open: Token, list: &[Token]) -> Result<(), Report> {
        let mut is_variadic = false;
        let parameters = list.split(|token| token.kind == TokenKind::Comma);
        for parameter in parameters.filter(|_| !list.is_empty()) {
            let first = *parameter.first().unwrap_or(&open);
            if is_variadic {
                return Err(malformed(first, "`...` must be the last parameter"));
            }
            is_variadic = parameter
                .last()
                .is_some_and(|t| t.kind == TokenKind::Ellipsis);
            let name = match parameter[..parameter.len() - usize::from(is_variadic)] {
                [] if is_variadic => Symbol::VA_ARGS,
                [name] if name.kind == TokenKind::Identifier => name.symbol,
                _ => return Err(malformed(first, "expected names with commas between them")),
            };
            if self.parameters.contains(&name) {
                return Err(malformed(first, "two parameters have this name"));
            }
            if self.parameters.len() == limits::MACRO_PARAMETERS {
                let message = format!(
                    "a macro has at most {} parameters",
                    limits::MACRO_PARAMETERS
                );
                return Err(Report::error(codes::LIMIT, first.span, message));
            }
            self.parameters.push(name);
        }
        self.kind = MacroKind::Function(Signature {
            parameters: self.parameters.len(),
            is_variadic,
        });
        Ok(())
    }

    /// Adds the pieces of `tokens`. `optional` is `__VA_OPT__` where that has its special meaning.
    fn read(&mut self, mut tokens: &[Token], optional: Option<Symbol>) -> Result<(), Report> {
        let first_piece = self.pieces.len();
        let mut is_pasted_to_previous = false;
        while let Some(&token) = tokens.split_off_first() {
            let role = match token.kind {
                TokenKind::HashHash if self.pieces.len() == first_piece || tokens.is_empty() => {
                    return Err(malformed(token, "`##` needs a token on each side"));
                }
                TokenKind::HashHash => {
                    is_pasted_to_previous = true;
                    continue;
                }
                TokenKind::Hash if self.kind != MacroKind::Object => {
                    let operand = tokens
                        .split_off_first()
                        .and_then(|&name| self.parameter(name));
                    let missing = || malformed(token, "`#` must be followed by a parameter");
                    Role::Stringised(operand.ok_or_else(missing)?)
                }
                _ if optional == Some(token.symbol) => Role::Optional(0),
                _ => self.parameter(token).map_or(Role::Verbatim, Role::Argument),
            };
            self.pieces.push(Piece {
                token,
                role,
                is_pasted_to_previous: std::mem::take(&mut is_pasted_to_previous),
            });
            if role == Role::Optional(0) {
                tokens = self.read_optional(token, tokens)?;
            }
        }
        Ok(())
    }

    /// Adds the parenthesised operand of the `__VA_OPT__` just added, and returns what follows.
    fn read_optional<'a>(
        &mut self,
        name: Token,
        tokens: &'a [Token],
    ) -> Result<&'a [Token], Report> {
        let mut depth = 0;
        let close = tokens.iter().position(|token| {
            depth += i32::from(token.kind == TokenKind::OpenParenthesis);
            depth -= i32::from(token.kind == TokenKind::CloseParenthesis);
            depth <= 0
        });
        let Some(close @ 1..) = close else {
            return Err(malformed(
                name,
                "`__VA_OPT__` needs an operand in parentheses",
            ));
        };
        let start = self.pieces.len();
        self.read(&tokens[1..close], None)?;
        self.pieces[start - 1].role = Role::Optional(self.pieces.len() - start);
        // `__VA_OPT__` itself gives no token, so this hands on any `##` before it.
        if let Some(first) = self.pieces.get_mut(start) {
            first.is_pasted_to_previous = true;
            first.token.take_spacing(name);
        }
        Ok(&tokens[close + 1..])
    }

    fn parameter(&self, token: Token) -> Option<usize> {
        self.parameters
            .iter()
            .position(|&name| name == token.symbol)
    }
}
