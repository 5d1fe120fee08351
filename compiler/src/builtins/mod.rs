//! Intrinsics and the methods of built-in objects, as data.

/// A row of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Builtin(u16);
