//! A case of our own format that was read as HLSL in; the same case, with each shader in the
//! language of its file, out.
//!
//! An entry point may be given as another file. A module need have no names, so `SET:BINDING`
//! stands for that of a resource.

use std::path::Path;

use super::document::{Kind, Node};
use super::read_text;
use crate::case::{Arguments, Case, Language, Slot, Source, Stage, Step};
use crate::files;

/// What a case's own shader is looked for with, after `hlsl`.
pub(super) const EXTENSIONS: [&str; 6] = ["glsl", "comp", "frag", "wgsl", "spvasm", "spv"];
pub(crate) const PUSH_CONSTANTS: &str = "$PushConstants";

/// How to read a file that is not HLSL.
#[derive(Clone, Copy)]
enum Reading {
    Text(Language),
    Module,
}

fn reading(path: &Path) -> Option<Reading> {
    let extension = path.extension()?.to_ascii_lowercase();
    let is_stage = |stage: &Stage| extension == stage.extension();
    Some(match extension.to_str()? {
        "spv" => Reading::Module,
        "spvasm" => Reading::Text(Language::Assembly),
        "wgsl" => Reading::Text(Language::Wgsl),
        "glsl" => Reading::Text(Language::Glsl),
        _ if Stage::ALL.iter().any(is_stage) => Reading::Text(Language::Glsl),
        _ => return None,
    })
}

pub(super) fn is_hlsl(path: &Path) -> bool {
    reading(path).is_none()
}

/// What stands for a shader's file in results, and so tells when it has changed.
pub(super) fn text(path: &Path) -> std::io::Result<String> {
    let Some(Reading::Module) = reading(path) else {
        return read_text(path);
    };
    let bytes = files::read(path)?;
    let (size, hash) = (bytes.len(), crate::results::hash([&*bytes]));
    Ok(format!(
        "; A SPIR-V module of {size} bytes, with the hash {hash}.\n"
    ))
}

/// The files in other languages that a TOML file's strings name.
pub(super) fn named_files(node: &Node) -> Vec<&str> {
    match &node.kind {
        Kind::Text(text) if !is_hlsl(Path::new(file_and_entry(text).0)) => {
            vec![file_and_entry(text).0]
        }
        Kind::List(items) => items.iter().flat_map(named_files).collect(),
        Kind::Table(entries) => (entries.iter().flat_map(|(_, node)| named_files(node))).collect(),
        _ => Vec::new(),
    }
}

fn file_and_entry(text: &str) -> (&str, &str) {
    text.split_once(':').unwrap_or((text, "main"))
}

pub(super) fn apply(case: &mut Case) -> Result<(), String> {
    for shader in &mut case.shaders {
        let (file, entry) = file_and_entry(&shader.entry);
        if !is_hlsl(Path::new(file)) {
            (shader.path, shader.entry) = (shader.path.with_file_name(file), entry.into());
        }
        let path = &shader.path;
        let located = |error: &dyn std::fmt::Display| format!("{}: {error}", path.display());
        shader.source = match reading(path) {
            None => continue,
            Some(Reading::Text(language)) => {
                Source::Other(language, read_text(path).map_err(|error| located(&error))?)
            }
            Some(Reading::Module) => {
                let bytes = files::read(path).map_err(|error| located(&error))?;
                case.files.push(path.clone());
                Source::Spirv(hlslc::words_from_bytes(&bytes).map_err(|error| located(&error))?)
            }
        };
    }
    for step in &mut case.steps {
        match step {
            Step::Dispatch(dispatch) => number_slots(&mut dispatch.arguments),
            Step::Trace(trace) => number_slots(&mut trace.arguments),
            Step::Draw(draw) => number_slots(&mut draw.arguments),
            _ => {}
        }
    }
    Ok(())
}

fn number_slots(arguments: &mut Arguments) {
    for each in &mut arguments.bindings {
        let Slot::Name(name) = &each.slot else {
            continue;
        };
        let numbers = name.split_once(':');
        match numbers.map(|(set, binding)| (set.parse(), binding.parse())) {
            Some((Ok(set), Ok(binding))) => each.slot = Slot::Vulkan { set, binding },
            _ if name == PUSH_CONSTANTS => each.slot = Slot::PushConstants,
            _ => {}
        }
    }
}
