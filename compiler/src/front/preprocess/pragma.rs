//! `#pragma` and `_Pragma`. A pragma that is meant for another compiler is ignored in silence.

use std::sync::Arc;

use super::text::spell;
use super::{Fatal, Preprocessor, codes};
use crate::base::diagnostic::{Report, names_warnings};
use crate::base::options::WarningLevel;
use crate::base::source::{PragmaLevels, Span};
use crate::base::symbol::Symbol;
use crate::front::lex::{Lexed, Token, TokenKind, literal};
use crate::front::syntax::PackMatrix;

/// A pragma that preprocessed text must keep.
#[derive(Debug)]
pub(super) struct Pragma {
    /// The number of tokens before it.
    pub(super) position: usize,
    pub(super) span: Span,
    pub(super) text: String,
}

/// What `#pragma dxc diagnostic` has said of warnings.
#[derive(Default)]
pub(super) struct Silenced {
    current: PragmaLevels,
    pushed: Vec<PragmaLevels>,
}

impl Preprocessor<'_> {
    pub(super) fn pragma(&mut self, span: Span, operands: &[Token]) -> Fatal<()> {
        let mut text = spell(operands, self.symbols);
        match *operands {
            [name, ..] if name.symbol == Symbol::ONCE => {
                self.files.include_current_once();
                return Ok(());
            }
            [name, _, operand, _]
                if matches!(name.symbol, Symbol::PUSH_MACRO | Symbol::POP_MACRO) =>
            {
                self.save_or_restore_macro(name, operand);
                return Ok(());
            }
            [name, ..] if name.symbol == Symbol::PACK_MATRIX => {
                let operands = self.expand_all(operands)?;
                self.pack_matrix(name, &operands);
                text = spell(&operands, self.symbols);
            }
            [_, name, action, ref flag @ ..] if name.symbol == Symbol::DIAGNOSTIC => {
                self.control_warnings(action, flag);
            }
            _ => {}
        }
        self.output.pragmas.push(Pragma {
            position: self.output.tokens.len(),
            span,
            text,
        });
        Ok(())
    }

    /// Runs the `_Pragma("...")` whose `name` has just been read.
    pub(super) fn pragma_operator(&mut self, name: Token) -> Fatal<()> {
        let mut expect = |kind| match self.next_unexpanded()? {
            token if token.kind == kind => Ok(token),
            _ => {
                let message = "expected a string in parentheses after `_Pragma`";
                Err(Report::error(
                    codes::MALFORMED_DIRECTIVE,
                    name.span,
                    message,
                ))
            }
        };
        expect(TokenKind::OpenParenthesis)?;
        let text = expect(TokenKind::String)?;
        expect(TokenKind::CloseParenthesis)?;
        let mut lexed = Lexed::new(&literal::string(&self.symbols[text.symbol]));
        self.spend(lexed.tokens.len() + lexed.symbols.len(), name.span)?;
        lexed
            .tokens
            .retain(|token| !token.spelling(&lexed.symbols).is_empty());
        for token in &mut lexed.tokens {
            token.symbol = self.symbols.intern(&lexed.symbols[token.symbol]);
            token.span = text.span;
        }
        self.pragma(name.span, &lexed.tokens)
    }

    /// Tells the source map what holds for warnings from the next token of the current file on.
    pub(super) fn record_silenced(&mut self) {
        let position = self.files.current().peek().span.start();
        let flags = Arc::clone(&self.silenced.current);
        self.output.map.set_pragma_levels(position, flags);
    }

    fn pack_matrix(&mut self, name: Token, operands: &[Token]) {
        let packing = match operands {
            [_, _, order, _] if order.symbol == Symbol::ROW_MAJOR => PackMatrix::RowMajor,
            [_, _, order, _] if order.symbol == Symbol::COLUMN_MAJOR => PackMatrix::ColumnMajor,
            _ => {
                let message = "expected `(row_major)` or `(column_major)` after `pack_matrix`";
                let warning = Report::warning(codes::IGNORED_PRAGMA, name.span, message);
                return self.reports.push(warning);
            }
        };
        let position = self.output.tokens.len();
        self.output.packings.push((position, packing));
    }

    fn save_or_restore_macro(&mut self, action: Token, operand: Token) {
        let name = operand.spelling(self.symbols).trim_matches('"').to_owned();
        let name = self.symbols.intern(&name);
        match action.symbol {
            Symbol::PUSH_MACRO => self.macros.save(name),
            _ => self.macros.restore(name),
        }
    }

    fn control_warnings(&mut self, action: Token, operands: &[Token]) {
        let Silenced { current, pushed } = &mut self.silenced;
        let flag = spell(operands, self.symbols);
        let flag = flag.trim_matches('"').trim_start_matches("-W");
        let mut set = |level| {
            if names_warnings(flag) {
                let others = current.iter().filter(|other| other.0 != flag).cloned();
                *current = others.chain([(flag.to_owned(), level)]).collect();
            }
        };
        match action.spelling(self.symbols) {
            "ignored" => set(WarningLevel::Allow),
            "warning" => set(WarningLevel::Warn),
            "error" | "fatal" => set(WarningLevel::Deny),
            "push" => pushed.push(Arc::clone(current)),
            "pop" => *current = pushed.pop().unwrap_or_default(),
            _ => {}
        }
        self.record_silenced();
    }
}
