//! Prints the typed tree in the notation of glslang's `-i`.

use super::Program;
use crate::options::Options;
use crate::source::SourceMap;
use crate::symbol::Symbols;

/// Every function of an expanded program.
pub(crate) fn tree(_: &Program, _: &Symbols, _: &SourceMap, _: &Options) -> String {
    String::new()
}

/// The program as linked.
pub(crate) fn linked_tree(_: &Program, _: &Symbols, _: &SourceMap, _: &Options) -> String {
    String::new()
}
