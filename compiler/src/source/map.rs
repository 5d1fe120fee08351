//! From spans back to files, lines and macro calls.

use std::sync::Arc;

use super::{Span, Text};

/// Positions from here up belong to macro expansions, and those below to files.
const FIRST_EXPANDED: u32 = 1 << 31;

/// A place as a person would name it, after `#line` directives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Location<'a> {
    pub(crate) file: &'a str,
    /// Counted from 1.
    pub(crate) line: u32,
    /// Counted in bytes from 1.
    pub(crate) column: u32,
}

/// Every file inclusion and macro expansion of one compilation, in order of position.
#[derive(Debug, Default)]
pub(crate) struct SourceMap {
    files: Vec<Inclusion>,
    expansions: Vec<Expansion>,
}

#[derive(Debug)]
struct Inclusion {
    start: u32,
    name: Arc<str>,
    text: Arc<Text>,
}

#[derive(Debug)]
struct Expansion {
    start: u32,
    call: Span,
}

impl SourceMap {
    /// Where `span` starts. Text from a macro's body is placed at the outermost call.
    /// [`Span::NONE`] has no location.
    pub(crate) fn location(&self, span: Span) -> Option<Location<'_>> {
        let mut position = span.start;
        while position >= FIRST_EXPANDED {
            let after = self.expansions.partition_point(|e| e.start <= position);
            position = self.expansions[after - 1].call.start;
        }
        let after = self.files.partition_point(|file| file.start <= position);
        let file = self.files.get(after.checked_sub(1)?)?;
        let offset = position - file.start;
        let (line, line_start) = file.text.line_at(offset);
        Some(Location {
            file: &file.name,
            line,
            column: offset - line_start + 1,
        })
    }

    /// The line of [`Self::location`], or 0 for [`Span::NONE`].
    pub(crate) fn line(&self, span: Span) -> u32 {
        self.location(span).map_or(0, |location| location.line)
    }
}
