//! From the IR to SPIR-V words and reflection.

use crate::diagnostic::Reports;
use crate::ir::Module;
use crate::options::Options;
use crate::reflection::Reflection;
use crate::source::SourceMap;
use crate::symbol::Symbols;

pub(crate) fn emit(
    _module: Module,
    _symbols: &mut Symbols,
    _sources: &SourceMap,
    _options: &Options,
    _reports: &mut Reports,
) -> Option<(Vec<u32>, Reflection)> {
    todo!()
}
