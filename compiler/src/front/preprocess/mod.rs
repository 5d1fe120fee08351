//! From a source file to one vector of tokens: C's preprocessor, with HLSL's pragmas.
//!
//! Tokens are read from the `pending` stack, which holds what macros have expanded to, and when
//! that is empty from the innermost open file. A macro is active, and so cannot expand again,
//! until its `EndOfMacro` token leaves the stack. Directives come only from files, so they run
//! while no macro is active.

pub(crate) mod codes;
mod condition;
mod definition;
mod directive;
mod expansion;
mod include;
mod pragma;
mod predefined;
mod query;
mod substitution;
mod text;

pub(crate) use text::LineMarkers;

use self::definition::Macros;
use self::include::Files;
use self::pragma::{Pragma, Silenced};
use crate::base::diagnostic::{Report, Reports};
use crate::base::options::Options;
use crate::base::source::{Includes, SourceFile, SourceMap, Span};
use crate::base::symbol::Symbols;
use crate::front::lex::{Token, TokenKind};
use crate::front::syntax::PackMatrix;

/// A shader with its includes and macros expanded.
#[derive(Debug, Default)]
pub(crate) struct Preprocessed {
    /// The last is `End`.
    pub(crate) tokens: Vec<Token>,
    pub(crate) map: SourceMap,
    /// Each `#pragma pack_matrix`, with the number of tokens before it.
    pub(crate) packings: Vec<(usize, PackMatrix)>,
    pragmas: Vec<Pragma>,
}

pub(crate) fn preprocess(
    file: &SourceFile,
    includes: &dyn Includes,
    options: &Options,
    symbols: &mut Symbols,
    reports: &mut Reports,
) -> Preprocessed {
    let macros = Macros::new(options.conventions.language, symbols);
    let mut preprocessor = Preprocessor {
        options,
        includes,
        symbols,
        reports,
        output: Preprocessed::default(),
        files: Files::default(),
        macros,
        pending: Vec::new(),
        silenced: Silenced::default(),
        argument_depth: 0,
        expanded_tokens: 0,
        counter: 0,
    };
    let end = preprocessor
        .run(predefined::definitions(options))
        .and_then(|_| preprocessor.run(file.clone()))
        .unwrap_or_else(|report| {
            preprocessor.reports.push(report);
            preprocessor.output.tokens.clear();
            Token::new(TokenKind::End, Span::NONE)
        });
    preprocessor.output.tokens.push(end);
    preprocessor.output
}

/// An `Err` ends preprocessing. Errors that need not are pushed to the reports instead.
type Fatal<T> = Result<T, Report>;

struct Preprocessor<'a> {
    options: &'a Options,
    includes: &'a dyn Includes,
    symbols: &'a mut Symbols,
    reports: &'a mut Reports,
    output: Preprocessed,
    files: Files,
    macros: Macros,
    /// Tokens to read before any more of the file, the next one last.
    pending: Vec<Token>,
    silenced: Silenced,
    argument_depth: usize,
    expanded_tokens: usize,
    /// The next value of `__COUNTER__`.
    counter: u32,
}

impl Preprocessor<'_> {
    /// Outputs `file` and what it includes, and returns its `End`.
    fn run(&mut self, file: SourceFile) -> Fatal<Token> {
        self.enter_file(file, Span::NONE)?;
        loop {
            if self.pending.is_empty() {
                self.copy_plain_text();
            }
            let token = self.next_expanded()?;
            if token.kind != TokenKind::End {
                self.output.tokens.push(token);
                continue;
            }
            self.leave_file();
            if self.files.is_empty() {
                return Ok(token);
            }
        }
    }

    /// The short way for most of a shader: outputs tokens up to the next directive or macro.
    #[inline(never)]
    fn copy_plain_text(&mut self) {
        let (file, tokens) = (self.files.current(), &mut self.output.tokens);
        let is_plain = |token: &Token| {
            !matches!(token.kind, TokenKind::Directive | TokenKind::End)
                && self.macros.find(token.symbol).is_none()
        };
        let count = file.rest().take_while(is_plain).count();
        tokens.extend(file.rest().take(count));
        file.position += count;
    }
}
