//! A conformance harness that runs HLSL shaders through wgpu and checks what comes back.

#![deny(unsafe_code)]

mod case;
mod command;
mod compare;
mod compile;
mod dashboard;
mod diff;
mod execute;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod history;
mod precision;
mod prepare;
mod read;
mod reflect;
mod results;
mod run;
mod stop;
mod translate;
mod worker;

use std::process::ExitCode;

/// The `shadeproof` program.
pub fn main() -> ExitCode {
    command::main()
}
