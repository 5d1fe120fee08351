//! The compiler's integration tests, as one program so that they link once.

mod listing;
pub mod shaders;
