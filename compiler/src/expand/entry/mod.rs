//! Wraps the user's entry point in a function that moves the stage's inputs and outputs.

use crate::diagnostic::Reports;
use crate::options::Options;
use crate::symbol::Symbols;
use crate::tree::Program;

/// Sets `program.entry`, or reports why it cannot.
pub(super) fn wrap(
    _program: &mut Program,
    _symbols: &mut Symbols,
    _options: &Options,
    _reports: &mut Reports,
) {
}
