//! The compiler's integration tests, as one program so that they link once.

mod bindings;
#[cfg(feature = "cli")]
mod command;
mod layout;
mod library;
mod listing;
mod passes;
pub mod shaders;
mod stages;
mod targets;
mod tree;
