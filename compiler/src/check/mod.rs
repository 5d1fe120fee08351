//! Turns the syntax tree into the typed tree.

use crate::diagnostic::Reports;
use crate::options::Options;
use crate::symbol::Symbols;
use crate::syntax::Ast;
use crate::tree::Program;

pub(crate) fn check(_: &Ast, _: &mut Symbols, _: &Options, _: &mut Reports) -> Program {
    Program::default()
}
