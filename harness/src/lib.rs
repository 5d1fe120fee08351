//! A conformance harness that runs HLSL shaders through wgpu or Vulkan and checks what comes back.
//!
//! This is the `shadeproof` program, and [`test()`], which runs a crate's own cases under `cargo test`.

#![deny(unsafe_code)]
// A browser has no use for what serves only the commands.
#![cfg_attr(browser, allow(dead_code, unused_imports))]

#[cfg(browser)]
#[doc(hidden)]
pub mod browser;
mod case;
#[cfg(not(browser))]
mod command;
mod compare;
mod compile;
#[cfg(not(browser))]
mod dashboard;
#[cfg(not(browser))]
mod diff;
#[cfg(not(browser))]
mod evaluate;
mod execute;
mod files;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
#[cfg(not(browser))]
mod history;
#[cfg(not(browser))]
mod hunt;
mod judge;
mod precision;
mod prepare;
mod read;
#[cfg(not(browser))]
mod reduce;
mod reflect;
mod results;
#[cfg(not(browser))]
mod run;
#[cfg(not(browser))]
mod save;
mod stop;
#[cfg(not(browser))]
mod syntax;
mod translate;
#[cfg(not(browser))]
mod worker;

use std::path::Path;
use std::process::ExitCode;

/// The `shadeproof` program.
#[cfg(not(browser))]
pub fn main() -> ExitCode {
    command::main()
}

/// Runs the cases of a suite as the tests of a test program, under `cargo test` or cargo-nextest.
///
/// `suite` is the folder that holds `expected/`, from the package's root. Call this first in `main`,
/// since the program starts copies of itself as its workers. It reads libtest's arguments, and the
/// flags of `shadeproof run` from the variable `SHADEPROOF_FLAGS`.
///
/// ```no_run
/// // tests/shaders.rs
/// fn main() -> std::process::ExitCode {
///     shadeproof::test(".")
/// }
/// ```
///
/// ```toml
/// [[test]]
/// name = "shaders"
/// harness = false
/// ```
#[cfg(not(browser))]
#[must_use = "it says whether the tests passed, so `main` must return it"]
pub fn test(suite: impl AsRef<Path>) -> ExitCode {
    command::test(suite.as_ref())
}
