//! Source files to one vector of tokens.

use crate::diagnostic::Reports;
use crate::options::Options;
use crate::source::{Includes, SourceFile, SourceMap};
use crate::symbol::Symbols;

pub(crate) struct Preprocessed {
    pub(crate) map: SourceMap,
}

pub(crate) enum LineMarkers {
    Keep,
}

pub(crate) fn preprocess(
    _: &SourceFile,
    _: &dyn Includes,
    _: &Options,
    _: &mut Symbols,
    _: &mut Reports,
) -> Preprocessed {
    todo!("the preprocessor")
}

impl Preprocessed {
    pub(crate) fn text(&self, _: &Symbols, _: LineMarkers) -> String {
        todo!("the preprocessor")
    }
}
