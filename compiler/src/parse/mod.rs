//! Tokens to the syntax tree.

use crate::diagnostic::Reports;
use crate::options::Options;
use crate::preprocess::Preprocessed;
use crate::symbol::Symbols;
use crate::syntax::Ast;

pub(crate) fn parse(_: &Preprocessed, _: &mut Symbols, _: &Options, _: &mut Reports) -> Ast {
    todo!("the parser")
}
