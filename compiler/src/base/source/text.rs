//! The decoded text of one file.

use std::any::Any;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::OnceLock;

/// What the lexer keeps with a [`Text`].
pub(crate) trait Tokens: Any + Send + Sync + UnwindSafe + RefUnwindSafe {}

/// A file's text, in which every line ends in `\n` alone. Its tokens and the index of its lines
/// are made on first use and shared by every compilation that reads the file.
pub(crate) struct Text {
    text: String,
    tokens: OnceLock<Box<dyn Tokens>>,
    line_starts: OnceLock<Vec<u32>>,
}

impl Text {
    pub(crate) fn decode(bytes: &[u8]) -> Self {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let text = match memchr::memchr(b'\r', text.as_bytes()) {
            Some(_) => with_line_feeds(&text),
            None => text.into_owned(),
        };
        Self {
            text,
            tokens: OnceLock::new(),
            line_starts: OnceLock::new(),
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }

    pub(crate) fn tokens<T: Tokens>(&self, lex: impl FnOnce(&str) -> T) -> &T {
        let tokens: &dyn Any = self
            .tokens
            .get_or_init(|| Box::new(lex(&self.text)))
            .as_ref();
        tokens.downcast_ref().expect("there is one lexer")
    }

    /// The number, from 1, of the line that holds the byte at `offset`, and where that line starts.
    pub(crate) fn line_at(&self, offset: u32) -> (u32, u32) {
        let starts = self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0)
                .chain(breaks.map(|position| position as u32 + 1))
                .collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        (line as u32, starts[line - 1])
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} bytes", self.text.len())
    }
}

fn with_line_feeds(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for position in memchr::memchr_iter(b'\r', text.as_bytes()) {
        result.push_str(&text[copied..position]);
        copied = position + 1;
        if !text[copied..].starts_with('\n') {
            result.push('\n');
        }
    }
    result + &text[copied..]
}
