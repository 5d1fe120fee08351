//! Reading tokens, and finding the macro calls among them.

use super::definition::{MacroKind, Signature};
use super::predefined::fixed_tokens;
use super::substitution::Call;
use super::{Fatal, Preprocessor, codes};
use crate::base::diagnostic::Report;
use crate::base::limits;
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::front::lex::{Token, TokenFlags, TokenKind, literal};

impl Preprocessor<'_> {
    /// The next token that is not a macro call.
    pub(super) fn next_expanded(&mut self) -> Fatal<Token> {
        loop {
            let token = self.next_unexpanded()?;
            let definition = match self.macros.find(token.symbol) {
                Some(handle) if !token.flags.contains(TokenFlags::INERT) => self.macros[handle],
                _ => return Ok(token),
            };
            match definition.kind {
                MacroKind::Computed => self.compute(token)?,
                MacroKind::Fixed(index) => self.replace_fixed(token, index)?,
                MacroKind::Object => self.replace(Call::new(token, definition))?,
                MacroKind::Function(_) if !self.is_before_parenthesis() => return Ok(token),
                MacroKind::Function(signature) => {
                    let mut call = Call::new(token, definition);
                    self.read_arguments(&mut call, signature)?;
                    match self.match_arguments(&mut call, signature) {
                        Ok(()) => self.replace(call)?,
                        Err(error) => self.reports.push(error),
                    }
                }
            }
        }
    }

    /// The next token, after any directives. The `End` of a file is never passed.
    pub(super) fn next_unexpanded(&mut self) -> Fatal<Token> {
        self.leave_finished_macros();
        if let Some(mut token) = self.pending.pop() {
            if self.macros.is_active(token.symbol) {
                token.flags |= TokenFlags::INERT;
            }
            return Ok(token);
        }
        loop {
            let file = self.files.current();
            let token = file.peek();
            file.position += usize::from(token.kind != TokenKind::End);
            if token.kind != TokenKind::Directive {
                return Ok(token);
            }
            self.directive()?;
        }
    }

    /// Makes `tokens`, and then an `End`, the next to be read.
    pub(super) fn isolate(&mut self, tokens: &[Token]) {
        self.pending.push(Token::new(TokenKind::End, Span::NONE));
        self.pending.extend(tokens.iter().rev());
    }

    /// Adds the expansion of what was isolated to `expanded`.
    pub(super) fn expand_isolated(&mut self, expanded: &mut Vec<Token>) -> Fatal<()> {
        if self.argument_depth == limits::MACRO_ARGUMENT_DEPTH {
            let message = format!("macro calls nest more than {} deep", self.argument_depth);
            return Err(Report::error(
                codes::LIMIT,
                self.next_unexpanded()?.span,
                message,
            ));
        }
        self.argument_depth += 1;
        loop {
            match self.next_expanded()? {
                token if token.kind == TokenKind::End => break,
                token => expanded.push(token),
            }
        }
        self.argument_depth -= 1;
        Ok(())
    }

    /// `tokens` with their macros expanded as if nothing followed them.
    pub(super) fn expand_all(&mut self, tokens: &[Token]) -> Fatal<Vec<Token>> {
        let mut expanded = Vec::new();
        self.isolate(tokens);
        self.expand_isolated(&mut expanded)?;
        Ok(expanded)
    }

    fn leave_finished_macros(&mut self) {
        while let Some(end) = self.pending.pop_if(|t| t.kind == TokenKind::EndOfMacro) {
            self.macros.set_active(end.symbol, false);
        }
    }

    fn is_before_parenthesis(&mut self) -> bool {
        self.leave_finished_macros();
        let next = match self.pending.last() {
            Some(&token) => token,
            None => self.files.current().peek(),
        };
        next.kind == TokenKind::OpenParenthesis
    }

    fn read_arguments(&mut self, call: &mut Call, signature: Signature) -> Fatal<()> {
        self.next_unexpanded()?;
        call.tokens.reserve(16);
        let mut depth = 0_u32;
        loop {
            let mut token = self.next_unexpanded()?;
            let is_in_tail =
                signature.is_variadic && call.arguments.len() + 1 >= signature.parameters;
            match token.kind {
                TokenKind::End => {
                    let name = &self.symbols[call.name.symbol];
                    let message = format!("this call of the macro `{name}` has no `)`");
                    return Err(Report::error(codes::MACRO_ARGUMENTS, call.span, message));
                }
                TokenKind::CloseParenthesis if depth == 0 => {
                    call.end_argument();
                    call.span = call.span.to(token.span);
                    return self.spend(call.tokens.len(), call.span);
                }
                TokenKind::Comma if depth == 0 && !is_in_tail => {
                    call.end_argument();
                    continue;
                }
                TokenKind::OpenParenthesis => depth += 1,
                TokenKind::CloseParenthesis => depth -= 1,
                _ => {}
            }
            token.flags -= TokenFlags::STARTS_LINE;
            call.tokens.push(token);
        }
    }

    /// Gives `call` one argument for each parameter, if it can.
    fn match_arguments(&self, call: &mut Call, signature: Signature) -> Result<(), Report> {
        let given = call.arguments.len();
        let required = signature.parameters - usize::from(signature.is_variadic);
        let is_empty = given == 1 && call.tokens.is_empty();
        if signature.is_variadic && given == required {
            call.end_argument();
        } else if given != signature.parameters && !(is_empty && required == 0) {
            let name = &self.symbols[call.name.symbol];
            let bound = if signature.is_variadic {
                "at least "
            } else {
                ""
            };
            let plural = if required == 1 { "" } else { "s" };
            let message =
                format!("the macro `{name}` takes {bound}{required} argument{plural}, not {given}");
            return Err(Report::error(codes::MACRO_ARGUMENTS, call.span, message)
                .label(call.definition.name, "it is defined here"));
        }
        Ok(())
    }

    fn replace_fixed(&mut self, mut name: Token, index: usize) -> Fatal<()> {
        let start = self.pending.len();
        for (kind, text) in fixed_tokens(index) {
            self.insert_text(kind, text, name)?;
            name.flags = TokenFlags::empty();
        }
        self.pending[start..].reverse();
        Ok(())
    }

    fn compute(&mut self, name: Token) -> Fatal<()> {
        let location = self.output.map.location(name.span);
        let (file, line) = location.map_or(("", 0), |location| (location.file, location.line));
        let (kind, text) = match name.symbol {
            Symbol::FILE_MACRO => (TokenKind::String, literal::quote(file)),
            Symbol::LINE_MACRO => (TokenKind::Number, line.to_string()),
            Symbol::COUNTER_MACRO => {
                self.counter += 1;
                (TokenKind::Number, (self.counter - 1).to_string())
            }
            Symbol::INCLUDE_LEVEL => (
                TokenKind::Number,
                self.output.map.include_trace(name.span).count().to_string(),
            ),
            Symbol::BASE_FILE => {
                let outermost = self.output.map.include_trace(name.span).last();
                (
                    TokenKind::String,
                    literal::quote(outermost.map_or(file, |location| location.file)),
                )
            }
            Symbol::PRAGMA_OPERATOR => return self.pragma_operator(name),
            _ => (TokenKind::Number, u8::from(self.query(name)?).to_string()),
        };
        self.insert_text(kind, &text, name)
    }
}
