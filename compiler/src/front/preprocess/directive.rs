//! Reading a directive, and the directives that choose which lines are read.

use super::text::spell;
use super::{Fatal, Preprocessor, codes};
use crate::base::diagnostic::Report;
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::front::lex::{Lexed, Token, TokenKind, literal};

const NAMES: [&str; 15] = [
    "define", "elif", "elifdef", "elifndef", "else", "endif", "error", "if", "ifdef", "ifndef",
    "include", "line", "pragma", "undef", "warning",
];

/// An `#if` whose `#endif` has not been read.
pub(super) struct Conditional {
    span: Span,
    has_taken_a_branch: bool,
    has_else: bool,
}

impl Conditional {
    pub(super) fn never_closed(&self) -> Report {
        let message = "this conditional has no `#endif`";
        Report::error(codes::UNBALANCED_CONDITIONAL, self.span, message)
    }
}

impl Preprocessor<'_> {
    /// Runs the directive whose `#` has just been read.
    pub(super) fn directive(&mut self) -> Fatal<()> {
        let file = self.files.current();
        let start = file.position - 1;
        let mut line = Vec::with_capacity(16);
        line.extend((file.rest()).take_while(|token| token.kind != TokenKind::EndOfDirective));
        file.position += line.len();
        let end = file.peek();
        file.position += 1;
        let Some((&name, operands)) = line.split_first() else {
            return Ok(());
        };
        match name.symbol {
            Symbol::DEFINE => self.define(name, operands),
            Symbol::UNDEF => {
                if let Some(name) = self.sole_macro_name(name, operands) {
                    self.macros.bind(name, None);
                }
            }
            Symbol::INCLUDE => self.include(name, operands)?,
            Symbol::IF | Symbol::IFDEF | Symbol::IFNDEF => {
                file.conditionals.push(Conditional {
                    span: name.span,
                    has_taken_a_branch: false,
                    has_else: false,
                });
                self.branch(start, name, operands)?;
            }
            Symbol::ELIF | Symbol::ELSE => self.branch(start, name, operands)?,
            Symbol::ELIFDEF | Symbol::ELIFNDEF => {
                self.reports.push(Report::not_in_dxc(
                    name.span,
                    "DXC has no `#elifdef` or `#elifndef`",
                ));
                self.branch(start, name, operands)?;
            }
            Symbol::ENDIF => match file.conditionals.pop() {
                Some(_) => self.ignore_extra(operands),
                None => self.unbalanced(name, "has no `#if`"),
            },
            Symbol::PRAGMA => self.pragma(name.span, operands)?,
            Symbol::LINE if self.options.ignore_line_directives => {}
            Symbol::LINE => self.renumber(name, operands, end)?,
            Symbol::ERROR | Symbol::WARNING => self.user_message(name, operands),
            // `# 12 "file"`, as other preprocessors write it.
            _ if name.kind == TokenKind::Number => self.renumber(name, &line, end)?,
            _ => {
                let message = format!("{} is not a directive", name.describe(self.symbols));
                let error = Report::error(codes::UNKNOWN_DIRECTIVE, name.span, message);
                self.reports
                    .push(error.suggest(name.spelling(self.symbols), NAMES));
            }
        }
        Ok(())
    }

    /// The macro name that `operands` start with.
    pub(super) fn macro_name(&mut self, directive: Token, operands: &[Token]) -> Option<Token> {
        let name = operands.first().filter(|t| t.kind == TokenKind::Identifier);
        if name.is_none() {
            let message = format!(
                "expected a name after `#{}`",
                &self.symbols[directive.symbol]
            );
            let span = operands.first().unwrap_or(&directive).span;
            self.reports
                .push(Report::error(codes::MALFORMED_DIRECTIVE, span, message));
        }
        name.copied()
    }

    pub(super) fn ignore_extra(&mut self, extra: &[Token]) {
        if let (Some(first), Some(last)) = (extra.first(), extra.last()) {
            let (span, message) = (
                first.span.to(last.span),
                "text after the directive is ignored",
            );
            self.reports
                .push(Report::warning(codes::EXTRA_TOKENS, span, message));
        }
    }

    fn sole_macro_name(&mut self, directive: Token, operands: &[Token]) -> Option<Symbol> {
        let name = self.macro_name(directive, operands)?;
        self.ignore_extra(&operands[1..]);
        Some(name.symbol)
    }

    /// Enters or skips the branch that the directive at the index `start` opens.
    fn branch(&mut self, start: usize, name: Token, operands: &[Token]) -> Fatal<()> {
        let Some(mut conditional) = self.files.current().conditionals.pop() else {
            self.unbalanced(name, "has no `#if`");
            return Ok(());
        };
        if conditional.has_else {
            self.unbalanced(name, "comes after `#else`");
        }
        let is_taken = !conditional.has_taken_a_branch && self.test(name, operands)?;
        conditional.has_taken_a_branch |= is_taken;
        conditional.has_else |= name.symbol == Symbol::ELSE;
        let file = self.files.current();
        file.conditionals.push(conditional);
        if !is_taken {
            let lexed = Lexed::of(&file.source);
            file.position = lexed
                .outline
                .branch_end(start)
                .unwrap_or(lexed.tokens.len() - 1);
        }
        Ok(())
    }

    fn test(&mut self, name: Token, operands: &[Token]) -> Fatal<bool> {
        Ok(match name.symbol {
            Symbol::IF | Symbol::ELIF => self.condition(name, operands)?,
            Symbol::ELSE => {
                self.ignore_extra(operands);
                true
            }
            _ => {
                let wanted = matches!(name.symbol, Symbol::IFDEF | Symbol::ELIFDEF);
                let tested = self.sole_macro_name(name, operands);
                tested.is_some_and(|tested| self.macros.is_defined(tested) == wanted)
            }
        })
    }

    fn unbalanced(&mut self, name: Token, fault: &str) {
        let message = format!("this `#{}` {fault}", &self.symbols[name.symbol]);
        self.reports.push(Report::error(
            codes::UNBALANCED_CONDITIONAL,
            name.span,
            message,
        ));
    }

    fn renumber(&mut self, name: Token, operands: &[Token], end: Token) -> Fatal<()> {
        let operands = self.expand_all(operands)?;
        let number = operands.first().map(|token| token.spelling(self.symbols));
        let Some(number) = number.and_then(|digits| digits.parse::<i32>().ok()) else {
            let message = "expected a line number from 0 to 2147483647";
            self.reports.push(Report::error(
                codes::MALFORMED_DIRECTIVE,
                name.span,
                message,
            ));
            return Ok(());
        };
        let file = operands
            .get(1)
            .filter(|token| token.kind == TokenKind::String);
        let file = file.map(|file| {
            // Tools write Windows paths here both with and without doubling the backslashes.
            let quoted = file.spelling(self.symbols);
            match quoted.contains("\\\\") || quoted.contains("\\\"") {
                true => literal::string(quoted),
                false => quoted[1..quoted.len() - 1].to_owned(),
            }
        });
        let map = &mut self.output.map;
        map.renumber(end.span.start(), number as u32, file.as_deref());
        Ok(())
    }

    fn user_message(&mut self, name: Token, operands: &[Token]) {
        let message = match operands {
            [] => format!("`#{}` was reached", &self.symbols[name.symbol]),
            _ => spell(operands, self.symbols),
        };
        self.reports.push(match name.symbol {
            Symbol::ERROR => Report::error(codes::USER_ERROR, name.span, message),
            _ => Report::warning(codes::USER_WARNING, name.span, message),
        });
    }
}
