//! An HLSL to SPIR-V compiler that computes what Direct3D computes.
//!
//! A [`Compiler`] turns a [`Source`] and [`Options`] into a [`Shader`], which holds the module and
//! its [`reflection`], or into an [`Error`], which holds [`Diagnostic`]s. [`Compiler::build`] does
//! the same from a build script.
//!
//! | Cargo feature | Adds |
//! |---|---|
//! | `cli` (default) | `run_program`, which is the whole of the `hlslc` program. |
//! | `naga` (default) | `Shader::to_wgsl` and `Shader::to_msl`. |

#![forbid(unsafe_code)]

mod api;
mod back;
mod base;
mod front;
#[cfg(test)]
mod manual;
mod middle;
mod model;

#[cfg(feature = "naga")]
#[doc(hidden)]
pub use api::browser_wgsl;
#[doc(hidden)]
pub use api::call as dxc_call;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use api::rehearsal;
#[cfg(feature = "cli")]
pub use api::run_program;
pub use api::{Compiler, Error, ErrorKind, Form, Printed, Shader, Source};
pub use back::listing::{MalformedModule, listing, words_from_bytes};
pub use base::diagnostic::{Diagnostic, Label, Location, Severity};
pub use base::options::{
    BufferLayout, Conventions, DebugInformation, Denormals, Dialect, EntryPoints, HlslVersion,
    Lowerings, Options, RegisterBinding, RegisterClass, Shift, ShiftScope, Stage, Target,
    VulkanVersion, WarningLevel,
};
pub use base::source::{FileSystem, IncludeRequest, Includes, SourceFile};
pub use model::reflection;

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
