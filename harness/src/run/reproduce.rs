//! A failed test in, a folder that reproduces it out.
//!
//! The folder holds the case's own files, so that `shadeproof run` runs it anywhere, and beside them
//! everything that someone without the harness needs: modules, inputs and outputs as plain files.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use super::copy::CaseCopy;
use crate::case::{Case, ResourceKind, Source};
use crate::judge::{Evidence, Judged};
use crate::read::Found;
use crate::results::hash;

/// Longer names are cut, to stay within Windows' limit on paths.
const MAX_NAME_LENGTH: usize = 80;
/// These choose the adapter, so the command repeats them.
const VARIABLES: [&str; 4] = [
    "VK_ICD_FILENAMES",
    "VK_DRIVER_FILES",
    "WGPU_BACKEND",
    "WGPU_DX12_COMPILER",
];
/// These find the validation layer.
const LAYER_VARIABLES: [&str; 3] = ["VK_LAYER_PATH", "VK_ADD_LAYER_PATH", "LD_LIBRARY_PATH"];

/// The folder of a test, which no other test shares.
pub(super) fn folder(root: &Path, test_name: &str) -> PathBuf {
    let unique = &hash([test_name.as_bytes()])[..6];
    root.join(format!("{}-{unique}", file_name(test_name)))
}

fn file_name(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let mut name = words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    name.truncate(MAX_NAME_LENGTH);
    name
}

/// Writes the folder, and gives the command that runs the test from it.
pub(super) fn write(
    folder: &Path,
    found: &Found,
    judged: &Judged,
    flags: &[String],
) -> io::Result<String> {
    let test = &judged.test;
    // The case may be running from this very folder, so it is read before it is replaced.
    let copy = CaseCopy::of(found, judged.evidence.as_ref().map(|(case, _)| case));
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    let within = |path: &PathBuf| {
        Path::new("case")
            .join(path)
            .components()
            .collect::<PathBuf>()
    };
    for searched in &copy.folders {
        fs::create_dir_all(folder.join(within(searched)))?;
    }
    let mut files: Vec<(PathBuf, &[u8])> = (copy.files.iter())
        .map(|(path, bytes)| (within(path), &**bytes))
        .collect();
    let command = command(&folder.join(within(&copy.start)), &test.name(), flags);
    files.push(("command.txt".into(), command.as_bytes()));
    for (name, text) in [("failure.txt", &test.details), ("stderr.txt", &test.stderr)] {
        files.extend(text.as_ref().map(|text| (name.into(), text.as_bytes())));
    }
    if let Some((case, evidence)) = &judged.evidence {
        add_inputs(&mut files, case, evidence);
        add_outputs(&mut files, evidence);
    }
    for (name, contents) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, contents)?;
    }
    Ok(command)
}

fn add_inputs<'a>(files: &mut Vec<(PathBuf, &'a [u8])>, case: &'a Case, evidence: &'a Evidence) {
    let stem = |index: usize| format!("shader-{index}-{}", case.shaders[index].stage.name());
    for (index, shader) in case.shaders.iter().enumerate() {
        if let Source::Hlsl(text) = &shader.source {
            files.push(((stem(index) + ".hlsl").into(), text.as_bytes()));
        }
    }
    for module in evidence.attempt.modules.iter().flatten() {
        files.push((
            (stem(module.shader.0) + ".spv").into(),
            bytemuck::cast_slice(&module.words),
        ));
    }
    for (index, resource) in case.resources.iter().enumerate() {
        let bytes = match &resource.kind {
            ResourceKind::Buffer(buffer) => &buffer.bytes,
            ResourceKind::Texture(texture) => &texture.bytes,
            _ => continue,
        };
        if !bytes.is_empty() {
            files.push((
                format!("input-{index}-{}.bin", file_name(&resource.name)).into(),
                bytes,
            ));
        }
    }
}

fn add_outputs<'a>(files: &mut Vec<(PathBuf, &'a [u8])>, evidence: &'a Evidence) {
    let readbacks = evidence.attempt.result.iter().flatten();
    for (index, (comparison, readback)) in evidence.comparisons.iter().zip(readbacks).enumerate() {
        let mut add =
            |name: &str, bytes| files.push((format!("check-{index}-{name}").into(), bytes));
        if comparison.result.wrong > 0 {
            add("expected.bin", &comparison.expected_bytes);
            add("actual.bin", &readback.actual);
        }
        if let Some(images) = &comparison.result.images {
            add("expected.png", &images.expected.0);
            add("actual.png", &images.actual.0);
            add("difference.png", &images.difference.0);
        }
    }
}

fn command(path: &Path, test_name: &str, flags: &[String]) -> String {
    let is_validated = flags.iter().any(|flag| flag == "--validate");
    let of_layer = LAYER_VARIABLES.iter().filter(|_| is_validated);
    let mut words: Vec<_> = (VARIABLES.iter().chain(of_layer))
        .filter_map(|name| Some(format!("{name}={}", quoted(&env::var(name).ok()?))))
        .collect();
    words.extend(["shadeproof".into(), "run".into()]);
    words.extend(flags.iter().map(|flag| quoted(flag)));
    let path = path.to_string_lossy();
    let [path, name] = [&path, test_name].map(quoted);
    let looks_like_flag = |word: &str| word.trim_start_matches('\'').starts_with('-');
    words.extend(match looks_like_flag(&path) || looks_like_flag(&name) {
        true => vec!["--exact".into(), "--".into(), path, name],
        false => vec![path, "--exact".into(), name],
    });
    words.join(" ") + "\n"
}

/// One word of a POSIX shell.
fn quoted(text: &str) -> String {
    if text
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "/._-:".contains(c))
    {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}
