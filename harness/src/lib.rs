//! A conformance harness that runs HLSL shaders through wgpu and checks what comes back.

mod case;
mod command;
mod precision;
mod read;
mod results;

use std::process::ExitCode;

/// The `shadeproof` program.
pub fn main() -> ExitCode {
    command::main()
}
