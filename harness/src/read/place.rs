//! A line of an outside suite's file, for messages and for the names of its shaders.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::case::{MAX_WORK, Unrunnable};

#[derive(Clone, Copy, Debug)]
pub(super) struct Place<'a> {
    pub path: &'a Path,
    /// Counted from 1.
    pub line: usize,
}

impl<'a> Place<'a> {
    /// Each line of a file with its place.
    pub fn lines(path: &'a Path, text: &'a str) -> impl Iterator<Item = (Self, &'a str)> {
        (1..).map(move |line| Self { path, line }).zip(text.lines())
    }

    /// Says that `problem` is here.
    pub fn blame(self, problem: Unrunnable) -> Unrunnable {
        match problem {
            Unrunnable::Unsupported(reason) => {
                Unrunnable::Unsupported(format!("line {}: {reason}", self.line))
            }
            Unrunnable::Invalid(message) => Unrunnable::Invalid(format!("{self}: {message}")),
        }
    }

    /// The name of the shader that follows this line. Its own lines count from 1.
    pub fn shader_path(self) -> PathBuf {
        let mut path = self.path.as_os_str().to_owned();
        path.push(format!("@{}", self.line));
        path.into()
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.path.display(), self.line)
    }
}

pub(super) fn invalid<T>(message: impl Into<String>) -> Result<T, Unrunnable> {
    Err(Unrunnable::Invalid(message.into()))
}

/// Skips the file because it uses `what`.
pub(super) fn unsupported<T>(what: impl fmt::Display) -> Result<T, Unrunnable> {
    Err(Unrunnable::Unsupported(format!("{what} is not supported")))
}

/// Refuses a draw or dispatch whose `counts` multiply to too much.
pub(super) fn check_work(counts: &[u32]) -> Result<(), Unrunnable> {
    if counts
        .iter()
        .map(|&count| u128::from(count))
        .product::<u128>()
        > MAX_WORK.into()
    {
        return invalid(format!("a step may have {MAX_WORK} workgroups or vertices"));
    }
    Ok(())
}
