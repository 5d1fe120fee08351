//! The command line. Each subcommand is a module with its `Arguments` and a `run` function, which
//! gives the exit code or an error that stopped it (exit code 2).

mod adapters;
mod bless;
mod dashboard;
mod diff;
mod record;
mod regressions;
mod run;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Runs HLSL shaders on GPUs through wgpu and checks what comes back
#[derive(Parser)]
#[command(name = "shadeproof", version, args_override_self = true)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Runs cases on every adapter and route
    Run(Box<run::Arguments>),
    /// Lists the adapters
    Adapters,
    /// Runs shaders two ways on seeded inputs, and compares what they write
    Diff(Box<diff::Arguments>),
    /// Records what an adapter gives for `recorded` expectations
    Bless(bless::Arguments),
    /// Adds result files to a history
    Record(record::Arguments),
    /// Says what changed between runs, and why. Exits with 1 on a regression
    Regressions(regressions::Arguments),
    /// Writes a history as a static site
    Dashboard(dashboard::Arguments),
    /// The process that `run` starts to hold a device
    #[command(hide = true)]
    Worker,
}

pub(crate) fn main() -> ExitCode {
    exit_code(dispatch(CommandLine::parse().command))
}

fn dispatch(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Run(arguments) => run::run(*arguments),
        Command::Adapters => adapters::run(),
        Command::Diff(arguments) => diff::run(*arguments),
        Command::Bless(arguments) => bless::run(arguments),
        Command::Record(arguments) => record::run(arguments),
        Command::Regressions(arguments) => regressions::run(arguments),
        Command::Dashboard(arguments) => dashboard::run(arguments),
        Command::Worker => Ok(crate::worker::serve().map(|()| ExitCode::SUCCESS)?),
    }
}

fn exit_code(result: anyhow::Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}
