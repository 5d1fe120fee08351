//! Rewrites the typed tree in place, so that lowering meets only core operations.

mod build;
mod entry;

use crate::arena::Handle;
use crate::constant::Constant;
use crate::diagnostic::Reports;
use crate::options::Options;
use crate::symbol::Symbols;
use crate::tree::{Expression, Program};

/// Wraps the entry point, then expands every intrinsic and method that it reaches.
pub(crate) fn expand(
    _program: &mut Program,
    _symbols: &mut Symbols,
    _options: &Options,
    _reports: &mut Reports,
) {
}

/// The value of `call`, a `Builtin` node, if its arguments are constants and it can be computed.
pub(crate) fn fold(
    _program: &mut Program,
    _symbols: &mut Symbols,
    _options: &Options,
    _call: Handle<Expression>,
) -> Option<Constant> {
    None
}
