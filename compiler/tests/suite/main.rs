//! The compiler's integration tests, as one program so that they link once.

#[cfg(feature = "cli")]
mod command;
mod library;
mod listing;
pub mod shaders;
mod stages;
mod tree;
