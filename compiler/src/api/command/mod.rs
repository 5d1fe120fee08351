//! Command lines: hlslc's own, and those of DXC, glslang and glslc.
//!
//! Each of the `flags` only turns arguments into a `Plan`. Running a plan is the same for all of
//! them, apart from the `Reporter` that words its messages.

// Without the program, only DXC's flags have a caller.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod array;
mod assembly;
pub mod call;
mod depfile;
mod destination;
mod flags;
mod job;
mod plan;
#[cfg(feature = "cli")]
pub mod rehearsal;
mod reporter;

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::{Command, ExitCode};

use destination::Destination;
use flags::arguments::Arguments;
use flags::dxc::REAL_DXC;
use plan::Request;
use reporter::Tool;

const VERSION: &str = concat!("hlslc ", env!("CARGO_PKG_VERSION"));

/// Does all that the `hlslc` program does with `arguments`, the first of which is the program's
/// name. It is meant to be a `main`: it prints, writes files and leaves its memory to the exit.
#[cfg(feature = "cli")]
pub fn run_program(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    let (tool, request) = read(arguments.into_iter().map(Into::into).collect());
    let status = request.and_then(|request| match request {
        Request::Run(plan) => plan.run(),
        Request::Print(text) => Destination::StandardOutput
            .write(text.as_bytes())
            .map(|()| 0),
        Request::PassOn(program, arguments) => pass_on(&program, &arguments),
        Request::Usage(answer) => {
            // A closed stream has nowhere to be reported.
            let _ = answer.print();
            Ok(answer.exit_code() as u8)
        }
    });
    ExitCode::from(status.unwrap_or_else(|problem| {
        destination::say(&tool.complaint(&problem));
        tool.usage_status()
    }))
}

/// Whose command line this is, and what it asks for. Nothing is written.
#[cfg(feature = "cli")]
fn read(mut arguments: Vec<OsString>) -> (Tool, Result<Request, String>) {
    let program = arguments.first().map(Path::new).and_then(Path::file_stem);
    let (tool, skipped) = if let Some(tool) = program.and_then(tool_named) {
        (tool, 1)
    } else if let Some(tool) = arguments.get(1).and_then(|first| tool_named(first)) {
        (tool, 2)
    } else {
        (Tool::Native, 0)
    };
    arguments.drain(..skipped);

    let request = match tool {
        Tool::Native => flags::native::parse(arguments),
        Tool::Dxc => Arguments::new(arguments).and_then(flags::dxc::parse),
        Tool::Glslang => Arguments::new(arguments).and_then(flags::glslang::parse),
        Tool::Glslc => Arguments::new(arguments).and_then(flags::glslc::parse),
    };
    (tool, request)
}

/// Returns the status of `program`.
fn pass_on(program: &OsStr, arguments: &Arguments) -> Result<u8, String> {
    let mut command = Command::new(program);
    // If the variable names another hlslc, that one must not pass the request on for ever.
    command.args(arguments.iter()).env_remove(REAL_DXC);
    let status = command.status().map_err(|error| {
        format!(
            "cannot run {}, which {REAL_DXC} names: {error}",
            program.display()
        )
    })?;
    Ok(match status.code() {
        Some(0) => 0,
        code => code.map_or(1, |code| (code as u8).max(1)),
    })
}

fn tool_named(name: &OsStr) -> Option<Tool> {
    match name.to_str()?.to_ascii_lowercase().as_str() {
        "dxc" => Some(Tool::Dxc),
        "glslang" | "glslangvalidator" => Some(Tool::Glslang),
        "glslc" => Some(Tool::Glslc),
        _ => None,
    }
}
