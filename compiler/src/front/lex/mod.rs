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
use std::ops::Range;

pub(crate) use scan::scan;
pub(crate) use token::{Token, TokenFlags, TokenKind};

use self::outline::Outline;
use crate::base::source::{SourceFile, Span, Tokens};
use crate::base::symbol::{Symbol, Symbols};

/// The tokens of a file. Each `Directive` has its `EndOfDirective`, and the last token is `End`.
pub(crate) struct Lexed {
    pub(crate) tokens: Vec<Token>,
    pub(crate) symbols: Symbols,
    pub(crate) outline: Outline,
    /// The backslashes that carry a `//` comment on to a line that would otherwise be code.
    pub(crate) swallowing: Vec<Span>,
}

impl Tokens for Lexed {}

impl Lexed {
    /// The tokens of `file`, which is lexed on the first call.
    pub(crate) fn of(file: &SourceFile) -> &Self {
        file.text.tokens(Self::new)
    }

    pub(crate) fn new(text: &str) -> Self {
        let (text, splices) = splice_lines(text);
        let mut symbols = Symbols::for_text(text.len());
        let mut lexer = Lexer {
            tokens: Vec::with_capacity(text.len() / 3),
            directives: Vec::new(),
            is_in_directive: false,
            comments: Vec::new(),
            has_splices: !splices.is_empty(),
        };
        lexer.run(&text, &mut symbols);
        let mut tokens = lexer.tokens;
        tokens.shrink_to_fit();
        if !splices.is_empty() {
            restore_positions(&mut tokens, &splices);
        }
        Self {
            swallowing: swallowing(&text, &lexer.comments, &splices),
            outline: Outline::new(&tokens, &lexer.directives),
            tokens,
            symbols,
        }
    }
}

struct Lexer {
    tokens: Vec<Token>,
    /// The index of each `Directive`.
    directives: Vec<u32>,
    is_in_directive: bool,
    /// The `//` comments, if the file has splices.
    comments: Vec<Range<usize>>,
    has_splices: bool,
}

impl Lexer {
    fn run(&mut self, text: &str, symbols: &mut Symbols) {
        let (mut position, mut flags) = (0, TokenFlags::SPACING);
        loop {
            let rest = &text.as_bytes()[position..];
            position += match rest {
                [] => break,
                [b'\n', ..] => {
                    self.end_directive(position);
                    flags = TokenFlags::SPACING;
                    let indent = rest[1..]
                        .iter()
                        .take_while(|&&it| it == b' ' || it == b'\t');
                    1 + indent.count()
                }
                // 0x1a is the end-of-file mark of DOS editors.
                [b' ' | b'\t' | 0x0b | 0x0c | 0x1a, ..] => 1,
                [0x80..=0xff, ..] if text[position..].starts_with(char::is_whitespace) => {
                    text[position..].ceil_char_boundary(1)
                }
                // A zero-width space, and the byte-order mark of a pasted file.
                [0xe2, 0x80, 0x8b, ..] | [0xef, 0xbb, 0xbf, ..] => 3,
                [b'/', b'/', ..] => self.line_comment(rest, position),
                [b'/', b'*', comment @ ..] => self.block_comment(comment, position),
                _ => {
                    position = self.token(text, position, flags, symbols);
                    // Whether one space follows is too hard to predict for a branch.
                    let is_spaced = text.as_bytes().get(position) == Some(&b' ');
                    position += usize::from(is_spaced);
                    flags = TokenFlags::empty();
                    flags.set(TokenFlags::AFTER_SPACE, is_spaced);
                    continue;
                }
            };
            flags |= TokenFlags::AFTER_SPACE;
        }
        self.end_directive(position);
        // An error at the end of the file is shown after the last token, not on an empty line.
        let end = self.tokens.last().map_or(0, |token| token.span.end());
        self.tokens.push(Token {
            flags,
            ..Token::new(TokenKind::End, Span::new(end, end))
        });
    }

    /// Returns where the token ends.
    #[inline(always)]
    fn token(
        &mut self,
        text: &str,
        start: usize,
        flags: TokenFlags,
        symbols: &mut Symbols,
    ) -> usize {
        let rest = &text[start..];
        let (mut kind, length) = scan(rest);
        let mut symbol = Symbol::EMPTY;
        if kind.has_symbol() {
            symbol = symbols.intern(&rest[..length]);
        } else if kind == TokenKind::Hash && flags.contains(TokenFlags::STARTS_LINE) {
            kind = TokenKind::Directive;
            self.directives.push(self.tokens.len() as u32);
            self.is_in_directive = true;
        }
        self.tokens.push(Token {
            kind,
            flags,
            symbol,
            span: Span::new(start as u32, (start + length) as u32),
        });
        start + length
    }

    fn line_comment(&mut self, rest: &[u8], start: usize) -> usize {
        let length = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        if self.has_splices {
            self.comments.push(start..start + length);
        }
        length
    }

    /// The length of the comment whose `/*` is at `start`.
    fn block_comment(&mut self, comment: &[u8], start: usize) -> usize {
        let mut slashes = memchr::memchr_iter(b'/', comment);
        if let Some(slash) = slashes.find(|&slash| comment[..slash].ends_with(b"*")) {
            return slash + 3;
        }
        self.end_directive(start);
        self.mark(TokenKind::OpenComment, start, 2);
        comment.len() + 2
    }

    fn end_directive(&mut self, position: usize) {
        if std::mem::take(&mut self.is_in_directive) {
            self.mark(TokenKind::EndOfDirective, position, 0);
        }
    }

    fn mark(&mut self, kind: TokenKind, start: usize, length: usize) {
        let span = Span::new(start as u32, (start + length) as u32);
        self.tokens.push(Token::new(kind, span));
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

/// A comment that goes on in a blank line or in another comment swallows nothing, and one that has
/// swallowed a line is named only once.
fn swallowing(text: &str, comments: &[Range<usize>], splices: &[Splice]) -> Vec<Span> {
    let (mut found, mut removed, mut named) = (Vec::new(), 0, 0);
    for splice in splices {
        let position = splice.position as usize;
        let index = comments.partition_point(|comment| comment.end <= position);
        if let Some(comment) = comments
            .get(index)
            .filter(|comment| comment.start < position && index >= named)
        {
            let rest = text[position..comment.end].trim_start();
            if !rest.is_empty() && !rest.starts_with("//") {
                found.push(Span::new(
                    splice.position + removed,
                    splice.position + removed + 1,
                ));
                named = index + 1;
            }
        }
        removed += splice.length;
    }
    found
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
