//! An HLSL to SPIR-V compiler.

mod arena;
mod diagnostic;
mod limits;
mod listing;
mod source;
mod symbol;
mod syntax;

pub use listing::{MalformedModule, listing, words_from_bytes};
