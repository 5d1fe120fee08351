//! An HLSL to SPIR-V compiler.

mod arena;
mod diagnostic;
mod limits;
mod source;
mod symbol;
