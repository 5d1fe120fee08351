//! Deciding what the tokens ahead are, without taking them. Positions index the token vector.

use super::Parser;
use super::cursor::{closing, is_name};
use super::scope::{Meaning, Qualifier, ROOT, Sought};
use super::types::modifier;
use crate::base::symbol::Symbol;
use crate::front::lex::TokenKind;

/// How far a search for the `>` of template arguments goes. Without a bound, a long run of
/// comparisons would be searched once for each.
const LONGEST_TEMPLATE_ARGUMENTS: usize = 1024;

pub(super) const GLOBAL: Qualifier = Qualifier {
    name: Symbol::EMPTY,
    members: Some(ROOT),
};

/// A path that lies ahead.
struct PathAhead {
    end: usize,
    is_type: bool,
}

impl Parser<'_> {
    /// Whether the statement at the current token is a declaration.
    pub(super) fn starts_declaration(&mut self) -> bool {
        let next = self.peek(1).kind;
        match self.current.symbol {
            Symbol::SIZEOF => return false,
            Symbol::STRUCT | Symbol::CLASS | Symbol::ENUM | Symbol::TYPEDEF => return true,
            Symbol::CBUFFER | Symbol::TBUFFER | Symbol::NAMESPACE => return true,
            Symbol::TEMPLATE if next == TokenKind::Less => return true,
            Symbol::STATIC_ASSERT
            | Symbol::C_STATIC_ASSERT
            | Symbol::DECLTYPE
            | Symbol::GNU_DECLTYPE
                if next == TokenKind::OpenParenthesis =>
            {
                return true;
            }
            word if word.is_reserved() => return modifier(word).is_some(),
            _ => {}
        }
        let Some(path) = self.path_ahead(self.position) else {
            return false;
        };
        let end = if path.is_type {
            self.after_dimensions(path.end)
        } else {
            path.end
        };
        let next = self.token(end);
        match next.kind {
            TokenKind::Identifier if next.symbol.is_reserved() => {
                path.is_type
                    || modifier(self.current.symbol).is_some()
                    || modifier(next.symbol).is_some()
                    || matches!(self.current.symbol, Symbol::USING)
            }
            TokenKind::Identifier => true,
            // `uint (name) = 1;`
            TokenKind::OpenParenthesis if path.is_type => {
                let [name, close, after] = [1, 2, 3].map(|distance| self.token(end + distance));
                is_name(name)
                    && close.kind == TokenKind::CloseParenthesis
                    && match after.kind {
                        TokenKind::Equal => true,
                        TokenKind::Semicolon | TokenKind::OpenBracket | TokenKind::Comma => {
                            !self.scopes.is_known(name.symbol, self.symbols)
                        }
                        _ => false,
                    }
            }
            TokenKind::Semicolon | TokenKind::Number | TokenKind::Star | TokenKind::Ampersand => {
                path.is_type
            }
            _ => false,
        }
    }

    /// Whether the current token, a `(`, starts a cast.
    pub(super) fn starts_cast(&mut self) -> bool {
        if self.is_type_keyword(self.position + 1) {
            return true;
        }
        let Some(path) = self.path_ahead(self.position + 1) else {
            return false;
        };
        let end = self.after_dimensions(path.end);
        match self.token(end).kind {
            TokenKind::CloseParenthesis if path.is_type => true,
            // No operand can follow an expression, so this is a type that the parser cannot see.
            TokenKind::CloseParenthesis => {
                let operand = self.token(end + 1);
                operand.kind == TokenKind::Number || is_name(operand)
            }
            TokenKind::Identifier => path.is_type,
            _ => false,
        }
    }

    /// Whether a type, and not an expression that starts with one, is at `position`.
    pub(super) fn is_type_at(&mut self, position: usize) -> bool {
        self.is_type_keyword(position)
            || self.path_ahead(position).is_some_and(|path| {
                path.is_type && self.token(path.end).kind != TokenKind::OpenParenthesis
            })
    }

    /// Whether the `<` after the name at `position` opens template arguments.
    pub(super) fn opens_arguments(&mut self, position: usize, meaning: Option<Meaning>) -> bool {
        if self.token(position + 1).kind != TokenKind::Less {
            return false;
        }
        if let Some(meaning) = meaning {
            return meaning.is_template;
        }
        // A method, an intrinsic, or a member that is declared further on.
        let (first, second) = (self.token(position + 2), self.token(position + 3));
        let name = self.token(position).symbol;
        let is_plain_type = is_name(first)
            && self
                .find(None, position + 2)
                .is_some_and(|meaning| meaning.is_type)
            && !matches!(
                second.kind,
                TokenKind::OpenParenthesis | TokenKind::ColonColon
            );
        if is_plain_type || self.is_type_keyword(position + 2) {
            return self.after_angles(position + 1).is_some();
        }
        let is_likely = self.scopes.has_been_template(name, self.symbols)
            || (first.kind == TokenKind::Number && second.kind == TokenKind::Greater)
            || first.kind == TokenKind::Greater
            || (second.kind == TokenKind::ColonColon && self.is_qualified_type(position + 2));
        is_likely
            && self.after_angles(position + 1).is_some_and(|end| {
                matches!(
                    self.token(end).kind,
                    TokenKind::OpenParenthesis | TokenKind::ColonColon
                )
            })
    }

    /// What `name` means with nothing before it and no `::` after it.
    #[inline]
    pub(super) fn plain_meaning(&mut self, name: Symbol) -> Meaning {
        let meaning = self.scopes.find(None, name, Sought::Anything, self.symbols);
        meaning.unwrap_or_default()
    }

    /// What the name at `position` means.
    pub(super) fn find(
        &mut self,
        qualifier: Option<Qualifier>,
        position: usize,
    ) -> Option<Meaning> {
        let sought = match self.token(position + 1).kind {
            TokenKind::ColonColon => Sought::Container,
            _ => Sought::Anything,
        };
        let name = self.token(position).symbol;
        self.scopes.find(qualifier, name, sought, self.symbols)
    }

    /// The position after the partner of the bracket at `open`.
    pub(super) fn after_brackets(&self, open: usize) -> Option<usize> {
        let kind = self.token(open).kind;
        let close = closing(kind)?;
        let mut depth = 0_usize;
        for (distance, token) in self.tokens[open..].iter().enumerate() {
            depth = depth + usize::from(token.kind == kind) - usize::from(token.kind == close);
            if depth == 0 {
                return Some(open + distance + 1);
            }
        }
        None
    }

    /// The position after the `>` for the `<` at `open`. If that is the first half of a `>>`, it is
    /// the position of the `>>`.
    pub(super) fn after_angles(&self, open: usize) -> Option<usize> {
        let (mut angles, mut brackets) = (0_usize, 0_usize);
        let ahead = self.tokens.iter().enumerate().skip(open);
        for (position, token) in ahead.take(LONGEST_TEMPLATE_ARGUMENTS) {
            match token.kind {
                TokenKind::Semicolon | TokenKind::OpenBrace | TokenKind::CloseBrace => break,
                TokenKind::OpenParenthesis | TokenKind::OpenBracket => brackets += 1,
                TokenKind::CloseParenthesis | TokenKind::CloseBracket => {
                    brackets = brackets.checked_sub(1)?
                }
                _ if brackets > 0 => {}
                TokenKind::Less => angles += 1,
                TokenKind::Greater if angles == 1 => return Some(position + 1),
                TokenKind::ShiftRight if angles <= 2 => return Some(position + angles - 1),
                TokenKind::Greater => angles -= 1,
                TokenKind::ShiftRight => angles -= 2,
                _ => {}
            }
        }
        None
    }

    pub(super) fn after_dimensions(&self, mut position: usize) -> usize {
        while self.token(position).kind == TokenKind::OpenBracket
            && let Some(end) = self.after_brackets(position)
        {
            position = end;
        }
        position
    }

    /// Whether the word at `position` can only start a type.
    fn is_type_keyword(&self, position: usize) -> bool {
        let next = self.token(position + 1).kind;
        match self.token(position).symbol {
            Symbol::STRUCT | Symbol::CLASS | Symbol::ENUM => true,
            Symbol::UNSIGNED => next != TokenKind::OpenParenthesis,
            Symbol::TYPENAME => next == TokenKind::Identifier,
            Symbol::DECLTYPE | Symbol::GNU_DECLTYPE => next == TokenKind::OpenParenthesis,
            word => {
                modifier(word).is_some() && (word.is_reserved() || next == TokenKind::Identifier)
            }
        }
    }

    /// Whether `a::b::c` at `position` names a type, and no `(` follows.
    fn is_qualified_type(&mut self, mut position: usize) -> bool {
        let mut qualifier = None;
        loop {
            let meaning = self.find(qualifier, position).unwrap_or_default();
            match self.token(position + 1).kind {
                TokenKind::ColonColon => qualifier = Some(self.qualifier(position, meaning)),
                next => return meaning.is_type && next != TokenKind::OpenParenthesis,
            }
            position += 2;
        }
    }

    /// The name at `position` as a qualifier of the next.
    pub(super) fn qualifier(&self, position: usize, meaning: Meaning) -> Qualifier {
        Qualifier {
            name: self.token(position).symbol,
            members: meaning.members,
        }
    }

    fn path_ahead(&mut self, mut position: usize) -> Option<PathAhead> {
        let mut qualifier = (self.token(position).kind == TokenKind::ColonColon).then_some(GLOBAL);
        position += usize::from(qualifier.is_some());
        loop {
            let is_template =
                qualifier.is_some() && self.token(position).symbol == Symbol::TEMPLATE;
            position += usize::from(is_template);
            if !is_name(self.token(position)) {
                return None;
            }
            let meaning = self.find(qualifier, position);
            let mut end = position + 1;
            if is_template || self.opens_arguments(position, meaning) {
                // Arguments that never close are an error, which reading them will report.
                end = self.after_angles(end).unwrap_or(end);
            }
            let meaning = meaning.unwrap_or_default();
            if self.token(end).kind != TokenKind::ColonColon {
                let is_type = meaning.is_type;
                return Some(PathAhead { end, is_type });
            }
            qualifier = Some(self.qualifier(position, meaning));
            position = end + 1;
        }
    }
}
