//! The compiler's integration tests, as one program so that they link once.

#[cfg(all(feature = "cli", feature = "naga"))]
mod arbitrary;
mod bindings;
mod bindless;
mod builtins;
mod crowds;
mod debugging;
mod depth;
mod diagnostics;
mod drop_in;
mod entry_points;
mod files;
mod inline_spirv;
mod language;
mod language_messages;
mod layers;
mod layout;
mod library;
mod listing;
mod mesh;
#[cfg(all(feature = "cli", feature = "naga"))]
mod mutation;
mod not_in_dxc;
mod parser;
mod passes;
mod preprocessor;
mod rays;
mod reached;
pub mod shaders;
mod soundness;
mod stages;
mod stages_in_dxc;
mod targets;
mod tree;
#[cfg(feature = "naga")]
mod webgpu;

use std::fs;
use std::path::{Path, PathBuf};

/// The texts of the suite's shaders, by area.
fn suite_shaders() -> Vec<Vec<String>> {
    let sorted = |folder: &Path| {
        let entries = fs::read_dir(folder).unwrap();
        let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
        paths.sort();
        paths
    };
    let text = |path: PathBuf| {
        fs::read_to_string(path)
            .ok()
            .filter(|text| !text.is_empty())
    };
    let areas = sorted(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../shaders"));
    let texts = |area: &PathBuf| sorted(area).into_iter().filter_map(text).collect();
    areas.iter().map(texts).collect()
}
