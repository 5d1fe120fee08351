//! The `hlslc` program.
//!
//! Each command line (`native`, `dxc`, `glslang`, `glslc`) only turns arguments into a `Plan`.
//! Running a plan is the same for all of them, apart from the `Voice` in which it reports.

mod arguments;
mod array;
mod depfile;
mod destination;
mod dxc;
mod glslang;
mod glslc;
mod job;
mod khronos;
mod native;
mod plan;
mod voice;

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::ExitCode;

use arguments::Arguments;
use destination::Destination;
use plan::Request;
use voice::Tool;

const VERSION: &str = concat!("hlslc ", env!("CARGO_PKG_VERSION"));

fn main() -> ExitCode {
    let mut arguments: Vec<OsString> = env::args_os().collect();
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
        Tool::Native => native::parse(arguments),
        Tool::Dxc => Arguments::new(arguments).and_then(dxc::parse),
        Tool::Glslang => Arguments::new(arguments).and_then(glslang::parse),
        Tool::Glslc => Arguments::new(arguments).and_then(glslc::parse),
    };
    let status = request.and_then(|request| match request {
        Request::Run(plan) => plan.run(),
        Request::Print(text) => Destination::StandardOutput
            .write(text.as_bytes())
            .map(|()| 0),
    });
    ExitCode::from(status.unwrap_or_else(|problem| {
        destination::say(&tool.complaint(&problem));
        tool.usage_status()
    }))
}

fn tool_named(name: &OsStr) -> Option<Tool> {
    match name.to_str()?.to_ascii_lowercase().as_str() {
        "dxc" => Some(Tool::Dxc),
        "glslang" | "glslangvalidator" => Some(Tool::Glslang),
        "glslc" => Some(Tool::Glslc),
        _ => None,
    }
}
