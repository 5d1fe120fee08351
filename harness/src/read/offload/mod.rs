//! Reads a test of LLVM's offload-test-suite.
//!
//! A file is a lit script. Its `RUN` lines compile some of its parts as HLSL, and hand the objects
//! to the offloader with a part that describes a pipeline. Each run of the offloader becomes one
//! draw or dispatch, with resources of its own, followed by the checks of its results.

mod command;
mod file_check;
mod marks;
mod pipeline;
mod resources;
mod results;
mod script;
mod step;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::Path;

use self::command::{Command, Offload};
use self::marks::{Api, Configuration};
use self::pipeline::Pipeline;
use self::resources::Resources;
use self::script::Script;
use super::place::invalid;
use crate::case::{Case, ShaderId, Step, Unrunnable};

pub(super) fn read(path: &Path, text: &str) -> Result<Case, Unrunnable> {
    let script = Script::read(path, text)?;
    let Configuration {
        api,
        requires,
        expected_failure,
    } = Configuration::choose(&script)?;
    let mut case = Case {
        requires,
        expected_failure,
        ..Case::default()
    };
    let mut objects = HashMap::new();
    for (place, line) in script.directives("RUN") {
        let blame = |problem| place.blame(problem);
        match Command::read(line, &script, api).map_err(blame)? {
            Command::Split => {}
            Command::Compile { shader, object } => {
                let shader = case.add_shader(shader);
                case.steps.push(Step::Compile(shader));
                objects.insert(object, shader);
            }
            Command::Offload(offload) => {
                let shader = |object| match objects.get(object) {
                    Some(&shader) => Ok(shader),
                    None => invalid(format!("no earlier line writes `{object}`")).map_err(blame),
                };
                let shaders: Vec<_> = offload
                    .objects
                    .iter()
                    .map(shader)
                    .collect::<Result<_, _>>()?;
                add_run(&mut case, &script, api, &offload, &shaders)?;
            }
        }
    }
    if case.steps.is_empty() {
        return invalid(format!(
            "{}: no `RUN` line compiles a shader",
            path.display()
        ));
    }
    Ok(case)
}

fn add_run(
    case: &mut Case,
    script: &Script<'_>,
    api: Api,
    offload: &Offload<'_>,
    shaders: &[ShaderId],
) -> Result<(), Unrunnable> {
    let place = offload.pipeline.place;
    let blame = |problem| place.blame(problem);
    let pipeline = Pipeline::read(offload.pipeline)?;
    let resources = Resources::add(case, &pipeline).map_err(blame)?;
    step::add(case, &resources, api, shaders).map_err(blame)?;
    for result in &pipeline.results {
        results::add_checks(case, &resources, result, place).map_err(blame)?;
    }
    if let Some(prefix) = &offload.check_prefix {
        file_check::add_checks(case, &resources, script, prefix)?;
    }
    Ok(())
}
