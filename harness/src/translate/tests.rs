//! What can be checked of Metal, DX12 and WebGPU without them: naga writes every portable case's
//! modules as MSL, HLSL and WGSL, and hlslc compiles that HLSL.

use std::collections::HashSet;
use std::path::Path;

use naga::back::{hlsl, msl, pipeline_constants, wgsl};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::causes;
use crate::case::{Case, Flag, HlslVersion, Settings, Shader, Source, Step};
use crate::compile::{Compiler, Lowerings};
use crate::prepare::{LinkedStage, Preparer};
use crate::results::Route;
use crate::stop::Stop;

/// The modules of a case that runs on the naga route, as wgpu is given them.
fn modules(mut case: Case) -> Result<Vec<LinkedStage>, String> {
    case.steps
        .retain(|step| matches!(step, Step::Dispatch(_) | Step::Draw(_)));
    match Preparer::new(Compiler::Hlslc, Route::Naga).prepare(&mut case) {
        Ok(programs) => Ok(programs
            .into_iter()
            .flatten()
            .flat_map(|p| p.stages)
            .collect()),
        Err(Stop::Skip(_)) => Ok(Vec::new()),
        Err(stop) => Err(stop.message().to_owned()),
    }
}

/// Whether a language has everything that the module uses. Where it has not, wgpu does not offer
/// the feature on that backend, and the test is skipped there.
fn is_expressible(module: &naga::Module, offered: Capabilities) -> bool {
    Validator::new(ValidationFlags::all(), offered)
        .validate(module)
        .is_ok()
}

fn write_all(stage: &LinkedStage, written: &mut [usize; 3]) -> Result<(), String> {
    let (module, info) = super::read(&stage.words)?;
    if is_expressible(&module, wgsl::supported_capabilities()) {
        wgsl::write_string(&module, &info, wgsl::WriterFlags::empty())
            .map_err(|error| format!("WGSL: {}", causes(error)))?;
        written[0] += 1;
    }
    let (module, info) =
        pipeline_constants::process_overrides(&module, &info, None, &Default::default())
            .map_err(causes)?;
    if is_expressible(&module, msl::supported_capabilities()) {
        write_msl(&module, &info).map_err(|error| format!("MSL: {error}"))?;
        written[1] += 1;
    }
    // naga writes doubles in HLSL only in part, and wgpu does not offer them on DX12.
    if is_expressible(
        &module,
        hlsl::supported_capabilities() - Capabilities::FLOAT64,
    ) {
        recompile(stage, &module, &info).map_err(|error| format!("HLSL: {error}"))?;
        written[2] += 1;
    }
    Ok(())
}

fn write_msl(module: &naga::Module, info: &naga::valid::ModuleInfo) -> Result<(), String> {
    let options = msl::Options {
        lang_version: (3, 1),
        ..Default::default()
    };
    let (_, written) =
        msl::write_string(module, info, &options, &Default::default()).map_err(causes)?;
    written
        .entry_point_names
        .into_iter()
        .try_for_each(|name| name.map(drop).map_err(causes))
}

fn recompile(
    stage: &LinkedStage,
    module: &naga::Module,
    info: &naga::valid::ModuleInfo,
) -> Result<(), String> {
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V6_6,
        immediates_target: Some(hlsl::BindTarget {
            space: 9,
            ..Default::default()
        }),
        ..Default::default()
    };
    let mut text = String::new();
    let written =
        hlsl::Writer::new(&mut text, &options, &Default::default()).write(module, info, None);
    let entry = written
        .map_err(causes)?
        .entry_point_names
        .remove(0)
        .map_err(causes)?;
    let shader = Shader {
        path: "naga.hlsl".into(),
        source: Source::Hlsl(text),
        stage: stage.stage,
        entry,
        // As wgpu gives it to DXC.
        settings: Settings {
            version: HlslVersion::V2018,
            flags: vec![Flag::SixteenBitTypes],
            ..Settings::default()
        },
    };
    let compiled = Compiler::Hlslc.compile(&shader, Route::Spirv, &Lowerings::default());
    compiled.map(drop).map_err(|stop| stop.message().to_owned())
}

#[test]
fn every_portable_case_is_written_as_msl_hlsl_and_wgsl() {
    let suite = crate::read::Suite::around(Path::new(".")).expect("the tests run in the checkout");
    let (mut seen, mut written, mut failures) = (HashSet::new(), [0; 3], Vec::new());
    for found in crate::read::find(suite.folder(), &|_| true).unwrap() {
        let case = found.build().unwrap_or_else(|error| panic!("{error:?}"));
        if case.naga_lacks.is_some() || crate::execute::admit(&case, Route::Naga).is_err() {
            continue;
        }
        let result = modules(case).and_then(|stages| {
            let mut new = stages
                .iter()
                .filter(|stage| seen.insert(stage.words.clone()));
            new.try_for_each(|stage| write_all(stage, &mut written))
        });
        failures.extend(result.err().map(|error| format!("{}: {error}", found.name)));
    }
    println!("{} modules; WGSL, MSL and HLSL: {written:?}", seen.len());
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(
        written.iter().all(|&count| count * 10 > seen.len() * 8),
        "{written:?} of {}",
        seen.len()
    );
}

/// Each stage's WGSL, for a case that runs one.
fn browser_modules(mut case: Case) -> Result<Vec<String>, Stop> {
    case.steps
        .retain(|step| matches!(step, Step::Dispatch(_) | Step::Draw(_) | Step::Trace(_)));
    let programs = Preparer::for_browser().prepare(&mut case)?;
    let stages = programs.iter().flatten().flat_map(|each| &each.stages);
    stages.map(LinkedStage::wgsl).collect()
}

/// With `WGSL_FOLDER` set, it leaves each module there for another compiler to check.
#[test]
fn every_case_gives_a_browser_wgsl_or_a_reason() {
    let suite = crate::read::Suite::around(Path::new(".")).expect("the tests run in the checkout");
    let mut files = Vec::new();
    crate::read::walk(&suite.folder().join("expected"), &mut files).unwrap();
    let cases = suite.browser_cases(&files);
    let (mut written, mut skipped, mut failures) = (0, 0, Vec::new());
    for found in &cases {
        let case = found.build().unwrap_or_else(|error| panic!("{error:?}"));
        let is_hlsl = (case.shaders.iter()).all(|shader| matches!(shader.source, Source::Hlsl(_)));
        match is_hlsl.then(|| browser_modules(case)) {
            None | Some(Err(Stop::Skip(_))) => skipped += 1,
            Some(Err(stop)) => failures.push(format!("{}: {}", found.name, stop.message())),
            Some(Ok(modules)) => {
                written += usize::from(!modules.is_empty());
                for (folder, text) in std::env::var_os("WGSL_FOLDER").iter().cycle().zip(modules) {
                    let name = crate::results::hash([text.as_bytes()]) + ".wgsl";
                    std::fs::write(Path::new(folder).join(name), text).unwrap();
                }
            }
        }
    }
    let tally = format!(
        "of {} tests, {written} give WGSL and {skipped} cannot",
        cases.len()
    );
    println!("{tally}");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(written * 10 > cases.len() * 8, "{tally}");
}
