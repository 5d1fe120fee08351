//! From the text of one file to its tokens.
//!
//! The result depends on nothing but the text, so that compilations can share it: its symbols are
//! in a table of its own, and its spans count from the start of the file. Lexing never fails.
//! What is malformed becomes a token, which is an error only if it survives preprocessing.

pub(crate) mod literal;
mod outline;
mod scan;
mod token;

use std::borrow::Cow;

pub(crate) use scan::scan;
pub(crate) use token::{Token, TokenFlags, TokenKind};

use self::outline::Outline;
use crate::source::Span;
use crate::symbol::{Symbol, Symbols};

/// The tokens of a file. Each `Directive` has its `EndOfDirective`, and the last token is `End`.
pub(crate) struct Lexed {
    pub(crate) tokens: Vec<Token>,
    pub(crate) symbols: Symbols,
    pub(crate) outline: Outline,
}

impl Lexed {
    pub(crate) fn new(text: &str) -> Self {
        let (text, splices) = splice_lines(text);
        let mut lexer = Lexer {
            text: &text,
            position: 0,
            flags: TokenFlags::SPACING,
            is_in_directive: false,
            lexed: Self {
                tokens: Vec::with_capacity(text.len() / 4),
                symbols: Symbols::new(),
                outline: Outline::default(),
            },
        };
        lexer.run();
        let mut lexed = lexer.lexed;
        if !splices.is_empty() {
            restore_positions(&mut lexed.tokens, &splices);
        }
        lexed.outline = Outline::new(&lexed.tokens);
        lexed
    }
}

struct Lexer<'a> {
    text: &'a str,
    position: usize,
    /// Those of the next token.
    flags: TokenFlags,
    is_in_directive: bool,
    lexed: Lexed,
}

impl Lexer<'_> {
    fn run(&mut self) {
        let bytes = self.text.as_bytes();
        loop {
            let rest = &bytes[self.position..];
            match rest {
                [] => break,
                [b'\n', ..] => {
                    self.end_directive();
                    self.flags = TokenFlags::SPACING;
                    self.position += 1;
                }
                // 0x1a is the end-of-file mark of DOS editors.
                [b' ' | b'\t' | 0x0b | 0x0c | 0x1a, ..] => self.skip(1),
                // A no-break space, a zero-width space, and the byte-order mark of a pasted file.
                [0xc2, 0xa0, ..] => self.skip(2),
                [0xe2, 0x80, 0x8b, ..] | [0xef, 0xbb, 0xbf, ..] => self.skip(3),
                [b'/', b'/', ..] => self.skip(memchr::memchr(b'\n', rest).unwrap_or(rest.len())),
                [b'/', b'*', comment @ ..] => self.block_comment(comment),
                _ => self.token(),
            }
        }
        self.end_directive();
        // An error at the end of the file is shown after the last token, not on an empty line.
        let last = self.lexed.tokens.last();
        self.position = last.map_or(0, |token| token.span.end() as usize);
        self.push(TokenKind::End, Symbol::EMPTY, 0);
    }

    #[inline]
    fn token(&mut self) {
        let rest = &self.text[self.position..];
        let (mut kind, length) = scan(rest);
        let mut symbol = Symbol::EMPTY;
        if kind.has_symbol() {
            symbol = self.lexed.symbols.intern(&rest[..length]);
        } else if kind == TokenKind::Hash && self.flags.contains(TokenFlags::STARTS_LINE) {
            kind = TokenKind::Directive;
            self.is_in_directive = true;
        }
        self.push(kind, symbol, length);
    }

    fn block_comment(&mut self, comment: &[u8]) {
        let mut slashes = memchr::memchr_iter(b'/', comment);
        match slashes.find(|&slash| comment[..slash].ends_with(b"*")) {
            Some(slash) => self.skip(slash + 3),
            None => {
                self.end_directive();
                self.push(TokenKind::OpenComment, Symbol::EMPTY, 2);
                self.skip(comment.len());
            }
        }
    }

    fn end_directive(&mut self) {
        if std::mem::take(&mut self.is_in_directive) {
            self.push(TokenKind::EndOfDirective, Symbol::EMPTY, 0);
        }
    }

    #[inline]
    fn skip(&mut self, length: usize) {
        self.position += length;
        self.flags |= TokenFlags::AFTER_SPACE;
    }

    #[inline]
    fn push(&mut self, kind: TokenKind, symbol: Symbol, length: usize) {
        let start = self.position;
        self.position += length;
        self.lexed.tokens.push(Token {
            kind,
            flags: std::mem::replace(&mut self.flags, TokenFlags::empty()),
            symbol,
            span: Span::new(start as u32, self.position as u32),
        });
    }
}

/// A backslash and a line break that were removed.
struct Splice {
    /// Where, in the text without them.
    position: u32,
    length: u32,
}

/// Joins each line that ends in a backslash to the next. Spaces may follow the backslash.
fn splice_lines(text: &str) -> (Cow<'_, str>, Vec<Splice>) {
    let mut joined = String::new();
    let mut splices = Vec::new();
    let mut copied = 0;
    for backslash in memchr::memchr_iter(b'\\', text.as_bytes()) {
        let after = text[backslash + 1..].trim_start_matches([' ', '\t']);
        if let Some(next_line) = after.strip_prefix('\n') {
            joined.push_str(&text[copied..backslash]);
            copied = text.len() - next_line.len();
            splices.push(Splice {
                position: joined.len() as u32,
                length: (copied - backslash) as u32,
            });
        }
    }
    match copied {
        0 => (Cow::Borrowed(text), splices),
        _ => (Cow::Owned(joined + &text[copied..]), splices),
    }
}

/// Turns positions in the spliced text into positions in the file.
fn restore_positions(tokens: &mut [Token], splices: &[Splice]) {
    let mut splices = splices.iter().peekable();
    let mut removed = 0;
    let mut removed_before = |position: u32| {
        while let Some(splice) = splices.next_if(|splice| splice.position < position) {
            removed += splice.length;
        }
        removed
    };
    for token in tokens {
        let (start, end) = (token.span.start(), token.span.end());
        token.span = Span::new(start + removed_before(start + 1), end + removed_before(end));
    }
}
