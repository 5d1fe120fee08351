//! The passes over the IR.

use crate::diagnostic::Reports;
use crate::ir::Module;
use crate::options::Options;
use crate::symbol::Symbols;

pub(crate) fn run(
    _module: &mut Module,
    _symbols: &Symbols,
    _options: &Options,
    _reports: &mut Reports,
) {
}
