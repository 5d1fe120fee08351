//! The steps that judge only the compiler. They ask what the language allows, so they compile for
//! Vulkan on either route.

use crate::case::{Case, Preprocess, Rejection, Shader};
use crate::compile::{Compiler, Lowerings};
use crate::results::Route;
use crate::stop::Stop;

pub(super) fn compiles(compiler: Compiler, shader: &Shader) -> Result<Vec<u32>, Stop> {
    let compiled = compiler.compile(shader, Route::Spirv, &Lowerings::default())?;
    Ok(compiled.words)
}

pub(super) fn rejects(compiler: Compiler, case: &Case, rejection: &Rejection) -> Result<(), Stop> {
    let shader = case.shader(rejection.shader);
    let messages = match compiles(compiler, shader) {
        Ok(_) => return Err(wrong(shader, "compiled, and must be refused")),
        Err(Stop::Refused(messages)) if compiler == Compiler::Hlslc => messages,
        Err(Stop::Refused(_)) => return Ok(()),
        Err(stop) => return Err(stop),
    };
    match rejection
        .messages
        .iter()
        .find(|&piece| !messages.contains(piece))
    {
        Some(piece) => Err(wrong(
            shader,
            &format!("was refused without `{piece}`\n{messages}"),
        )),
        None => Ok(()),
    }
}

pub(super) fn preprocesses(compiler: Compiler, case: &Case, step: &Preprocess) -> Result<(), Stop> {
    let shader = case.shader(step.shader);
    let (output, check) = match (compiler.preprocess(shader), &step.output) {
        (Ok(output), Some(check)) => (output, check),
        (Ok(_), None) => return Err(wrong(shader, "was preprocessed, and must be refused")),
        (Err(Stop::Refused(_)), None) => return Ok(()),
        (Err(stop), _) => return Err(stop),
    };
    // Line markers name the file, whose name may hold any word.
    let lines = output.lines().filter(|line| !line.starts_with("#line"));
    let output = lines.collect::<Vec<_>>().join("\n");
    if let Some(piece) = check.contains.iter().find(|&piece| !output.contains(piece)) {
        return Err(wrong(
            shader,
            &format!("was preprocessed without `{piece}`\n{output}"),
        ));
    }
    match check.lacks.iter().find(|&piece| output.contains(piece)) {
        Some(piece) => Err(wrong(
            shader,
            &format!("was preprocessed with `{piece}`\n{output}"),
        )),
        None => Ok(()),
    }
}

fn wrong(shader: &Shader, what: &str) -> Stop {
    Stop::Refused(format!("{} {what}", shader.path.display()))
}
