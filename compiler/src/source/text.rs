//! The decoded text of one file.

use std::sync::OnceLock;

/// A file's text, with an index of its lines that is built on first use.
#[derive(Debug)]
pub(crate) struct Text {
    text: String,
    line_starts: OnceLock<Vec<u32>>,
}

impl Text {
    pub(crate) fn new(text: String) -> Self {
        Self {
            text,
            line_starts: OnceLock::new(),
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.text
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
