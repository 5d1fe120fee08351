//! The stack of open files, and `#include`.

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::directive::Conditional;
use super::text::spell;
use super::{Fatal, Preprocessor, codes};
use crate::base::diagnostic::Report;
use crate::base::limits;
use crate::base::source::{IncludeRequest, SourceFile, Span, Text, normalise};
use crate::base::symbol::{Symbol, Symbols};
use crate::front::lex::{Lexed, Token, TokenKind};

#[derive(Default)]
pub(super) struct Files {
    open: Vec<OpenFile>,
    /// The files with `#pragma once`, by content and by name: a callback may make a file anew each
    /// time, and a link gives one file two names. The source map keeps the contents alive.
    once_texts: FxHashSet<*const Text>,
    once_names: FxHashSet<PathBuf>,
    includes: usize,
}

pub(super) struct OpenFile {
    pub(super) source: SourceFile,
    /// The index of the next token.
    pub(super) position: usize,
    pub(super) conditionals: Vec<Conditional>,
    /// The file's first position in the source map.
    start: u32,
    /// The compilation's symbol for each of the file's own.
    symbols: Vec<Symbol>,
}

/// The operand of `#include` or `__has_include`.
pub(super) struct Header {
    path: String,
    is_angled: bool,
    span: Span,
}

impl Files {
    pub(super) fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    pub(super) fn current(&mut self) -> &mut OpenFile {
        self.open.last_mut().expect("a file is open")
    }

    pub(super) fn include_current_once(&mut self) {
        let file = self.current().source.clone();
        self.once_texts.insert(Arc::as_ptr(&file.text));
        self.once_names.insert(normalise(file.name()));
    }

    fn was_included_once(&self, file: &SourceFile) -> bool {
        self.once_texts.contains(&Arc::as_ptr(&file.text))
            || self.once_names.contains(&normalise(file.name()))
    }
}

impl OpenFile {
    /// The tokens from the next to `End`.
    #[inline]
    pub(super) fn rest(&self) -> impl Iterator<Item = Token> {
        let (start, symbols) = (self.start, &self.symbols[..]);
        let tokens = &Lexed::of(&self.source).tokens[self.position..];
        tokens.iter().map(move |&token| Token {
            span: token.span.shifted(start),
            symbol: symbols[token.symbol.index()],
            ..token
        })
    }

    pub(super) fn peek(&self) -> Token {
        self.rest().next().expect("`End` is never passed")
    }
}

impl Header {
    /// The header that `tokens` start with, and the tokens after it.
    pub(super) fn parse<'a>(tokens: &'a [Token], symbols: &Symbols) -> Option<(Self, &'a [Token])> {
        let first = tokens.first()?;
        let length = match first.kind {
            TokenKind::String => 1,
            TokenKind::Less => tokens.iter().position(|t| t.kind == TokenKind::Greater)? + 1,
            _ => return None,
        };
        let text = spell(&tokens[..length], symbols);
        let header = Self {
            path: text[1..text.len() - 1].to_owned(),
            is_angled: first.kind == TokenKind::Less,
            span: first.span.to(tokens[length - 1].span),
        };
        Some((header, &tokens[length..]))
    }
}

impl Preprocessor<'_> {
    pub(super) fn include(&mut self, name: Token, operands: &[Token]) -> Fatal<()> {
        let expanded;
        let mut parsed = Header::parse(operands, self.symbols);
        if parsed.is_none() {
            expanded = self.expand_all(operands)?;
            parsed = Header::parse(&expanded, self.symbols);
        }
        let Some((header, rest)) = parsed else {
            let message = "expected `\"file\"` or `<file>` after `#include`";
            return Err(Report::error(
                codes::MALFORMED_DIRECTIVE,
                name.span,
                message,
            ));
        };
        self.ignore_extra(rest);
        let file = self
            .open(&header)?
            .map_err(|error| unreadable(&header, &error))?;
        self.check_portability(&header, &file);
        if self.files.was_included_once(&file) || self.is_guarded(&file) {
            self.output.map.add_skipped_file(file);
            return Ok(());
        }
        if self.files.open.len() >= limits::INCLUDE_DEPTH {
            let message = format!("includes nest more than {} deep", limits::INCLUDE_DEPTH);
            return Err(Report::error(codes::LIMIT, header.span, message)
                .help("files that include each other need `#pragma once` or include guards"));
        }
        self.enter_file(file, header.span)
    }

    pub(super) fn open(&mut self, header: &Header) -> Fatal<io::Result<SourceFile>> {
        self.files.includes += 1;
        if self.files.includes > limits::INCLUDES {
            let message = format!("there are more than {} includes", limits::INCLUDES);
            return Err(Report::error(codes::LIMIT, header.span, message));
        }
        let open = self.files.open.iter().rev();
        let includers: SmallVec<[&str; 8]> = open.map(|file| file.source.name()).collect();
        Ok(self.includes.open(&IncludeRequest {
            path: &with_slashes(&header.path),
            includer: includers[0],
            outer_includers: &includers[1..],
            is_angled: header.is_angled,
        }))
    }

    pub(super) fn enter_file(&mut self, source: SourceFile, directive: Span) -> Fatal<()> {
        let too_large = |limit: usize, unit: &str| {
            let message = format!("`{}` takes the shader past {limit} {unit}", source.name());
            Report::error(codes::LIMIT, directive, message)
        };
        let start = self.output.map.add_file(source.clone(), directive);
        let start = start.ok_or_else(|| too_large(limits::SOURCE_BYTES, "bytes"))?;
        let lexed = Lexed::of(&source);
        if self.output.tokens.len() + lexed.tokens.len() > limits::TOKENS {
            return Err(too_large(limits::TOKENS, "tokens"));
        }
        if let [.., comment, _] = lexed.tokens[..]
            && comment.kind == TokenKind::OpenComment
        {
            let (span, message) = (comment.span.shifted(start), "this comment is never closed");
            return Err(Report::error(codes::OPEN_COMMENT, span, message));
        }
        for backslash in &lexed.swallowing {
            let message = "this backslash makes the next line part of the comment";
            let warning = Report::warning(codes::LONG_COMMENT, backslash.shifted(start), message);
            self.reports.push(
                warning.note("in Shift-JIS, the last byte of some characters is a backslash"),
            );
        }
        self.output.tokens.reserve(lexed.tokens.len());
        let symbols = self.symbols.intern_all(&lexed.symbols);
        self.macros.make_room(self.symbols.len());
        self.files.open.push(OpenFile {
            position: 0,
            conditionals: Vec::new(),
            start,
            symbols,
            source,
        });
        self.record_silenced();
        Ok(())
    }

    pub(super) fn leave_file(&mut self) {
        let file = self.files.open.pop().expect("a file is open");
        if let Some(conditional) = file.conditionals.last() {
            self.reports.push(conditional.never_closed());
        }
        if !self.files.is_empty() {
            self.record_silenced();
        }
    }

    fn is_guarded(&self, file: &SourceFile) -> bool {
        let lexed = Lexed::of(file);
        let guard = lexed.outline.guard;
        let guard = guard.and_then(|guard| self.symbols.get(&lexed.symbols[guard]));
        guard.is_some_and(|guard| self.macros.find(guard).is_some())
    }

    /// Warns of a path that only Windows would find.
    fn check_portability(&mut self, header: &Header, file: &SourceFile) {
        let (written, found) = (with_slashes(&header.path), with_slashes(file.name()));
        let mut steps: Vec<&str> = written.split('/').collect();
        for (step, actual) in steps.iter_mut().rev().zip(found.rsplit('/')) {
            if *step != actual && step.to_lowercase() == actual.to_lowercase() {
                *step = actual;
            }
        }
        let portable = steps.join("/");
        let message = if portable != written {
            "the letter case of this path differs from the file's"
        } else if header.path.contains('\\') {
            "this path has backslashes"
        } else {
            return;
        };
        let warning = Report::warning(codes::NONPORTABLE_INCLUDE, header.span, message);
        self.reports
            .push(warning.help(format!("write `{portable}`")));
    }
}

fn with_slashes(path: &str) -> String {
    path.replace('\\', "/")
}

fn unreadable(header: &Header, error: &io::Error) -> Report {
    let verb = match error.kind() {
        ErrorKind::NotFound => "find",
        _ => "read",
    };
    let message = format!("cannot {verb} `{}`", header.path);
    Report::error(codes::UNREADABLE_INCLUDE, header.span, message).note(error.to_string())
}
