//! Errors and warnings.
//!
//! A stage pushes a [`Report`], which holds spans, into the [`Reports`] of its compilation. Each
//! stage declares its own [`Code`]s with [`codes!`], in its own range:
//!
//! | Numbers | Stage |
//! |---|---|
//! | 00xx | any stage |
//! | 01xx | source and preprocessor |
//! | 02xx | parser |
//! | 03xx, 04xx | checker |
//! | 05xx | built-in functions and methods |
//! | 06xx | stage interface |
//! | 07xx | lowering and passes |
//! | 08xx | layout, binding, emission and targets |
//! | 09xx | driver |
//!
//! At the end the reports become [`Diagnostic`]s, which need nothing else of the compilation.

mod code;
mod level;
mod public;
mod render;
mod report;
mod suggest;

#[cfg(test)]
pub(crate) use code::ALL;
pub(crate) use code::{Code, CodeEntry, NOT_IN_DXC, NOT_IN_DXC_SPIRV, WARNING_FLAGS, codes};
pub(crate) use level::names_warnings;
pub use public::{Diagnostic, Label, Location, Severity};
pub(crate) use report::{Place, Report, Reports};
pub(crate) use suggest::did_you_mean;
