//! The command line. Each subcommand is a module with its `Arguments` and a `run` function, which
//! gives the exit code or an error that stopped it (exit code 2).

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Runs HLSL shaders on GPUs through wgpu and checks what comes back
#[derive(Parser)]
#[command(name = "shadeproof", version)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {}

pub(crate) fn main() -> ExitCode {
    exit_code(dispatch(CommandLine::parse().command))
}

fn dispatch(command: Command) -> anyhow::Result<ExitCode> {
    match command {}
}

fn exit_code(result: anyhow::Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}
