//! An HLSL to SPIR-V compiler that computes what Direct3D computes.
//!
//! A [`Compiler`] turns a [`Source`] and [`Options`] into a [`Shader`], which holds the module and
//! its [`reflection`], or into an [`Error`], which holds [`Diagnostic`]s. [`Compiler::build`] does
//! the same from a build script.
//!
//! | Cargo feature | Adds |
//! |---|---|
//! | `cli` (default) | The `hlslc` program. |
//! | `naga` (default) | `Shader::to_wgsl` and `Shader::to_msl`. |

mod arena;
mod bind;
mod builtins;
mod check;
mod compiler;
mod constant;
mod diagnostic;
mod emit;
mod expand;
mod global;
mod ir;
mod layout;
mod lex;
mod limits;
mod listing;
mod lower;
#[cfg(test)]
mod manual;
mod op;
mod options;
mod parse;
mod passes;
mod preprocess;
pub mod reflection;
mod source;
mod symbol;
mod syntax;
mod tree;
mod types;

pub use compiler::{Compiler, Error, ErrorKind, Form, Printed, Shader, Source};
pub use diagnostic::{Diagnostic, Label, Location, Severity};
pub use listing::{MalformedModule, listing, words_from_bytes};
pub use options::{
    BufferLayout, Conventions, Dialect, HlslVersion, Lowerings, Options, RegisterBinding,
    RegisterClass, Shift, ShiftScope, Stage, Target, VulkanVersion, WarningLevel,
};
pub use source::{FileSystem, IncludeRequest, Includes, SourceFile};

/// Runs the examples in the library's guide.
#[cfg(doctest)]
#[doc = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", env!("CARGO_PKG_README")))]
struct Guide;

// Unit tests that need the compiler's tables compile shaders as the integration tests do.
#[cfg(test)]
extern crate self as hlslc;
#[cfg(test)]
#[path = "../tests/suite/shaders.rs"]
pub mod shaders;
