//! Source text and positions in it.
//!
//! Every inclusion of a file and every expansion of a macro is given its own range in one space
//! of 32-bit positions. A [`Span`] is two such positions, so it remembers which `#include` and
//! which macro call it came through at no cost in size. The [`SourceMap`] turns it back.

mod file;
mod file_system;
mod map;
mod text;

pub use file::{IncludeRequest, Includes, SourceFile};
pub use file_system::FileSystem;
pub(crate) use file_system::normalise;
pub(crate) use map::{Excerpt, Location, PragmaLevels, SourceMap};
pub(crate) use text::{Text, Tokens};

/// A stretch of source text. Its ends may lie in different macro expansions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// The span of something that was never written, such as a generated node.
    pub(crate) const NONE: Self = Self { start: 0, end: 0 };

    pub(crate) const fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    pub(crate) const fn start(self) -> u32 {
        self.start
    }

    pub(crate) const fn end(self) -> u32 {
        self.end
    }

    /// The same stretch in a copy of the text that lies `distance` positions further on.
    pub(crate) const fn shifted(self, distance: u32) -> Self {
        Self::new(self.start + distance, self.end + distance)
    }

    pub(crate) const fn is_none(self) -> bool {
        self.start == 0
    }

    /// From the start of this span to the end of `last`. [`Span::NONE`] adds nothing.
    pub(crate) const fn to(self, last: Self) -> Self {
        if self.is_none() {
            last
        } else if last.is_none() {
            self
        } else {
            Self::new(self.start, last.end)
        }
    }
}
