//! Lowers the typed tree to the IR.

use crate::diagnostic::Reports;
use crate::ir::Module;
use crate::options::Options;
use crate::symbol::Symbols;
use crate::tree::Program;

pub(crate) fn lower(
    _program: Program,
    _symbols: &Symbols,
    _options: &Options,
    _reports: &mut Reports,
) -> Option<Module> {
    None
}
