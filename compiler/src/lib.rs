//! An HLSL to SPIR-V compiler.

mod arena;
mod builtins;
mod check;
mod constant;
mod diagnostic;
mod emit;
mod expand;
mod global;
mod ir;
mod lex;
mod limits;
mod listing;
mod lower;
mod op;
mod options;
mod passes;
pub mod reflection;
mod source;
mod symbol;
mod syntax;
mod tree;
mod types;

pub use diagnostic::{Diagnostic, Label, Location, Severity};
pub use listing::{MalformedModule, listing, words_from_bytes};
pub use source::{FileSystem, IncludeRequest, Includes, SourceFile};
