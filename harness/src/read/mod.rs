//! Files in, [`Case`]s out. Each format has its own reader, and [`find`] chooses by extension.
//!
//! Finding names the cases and builds none, so that listing and filtering stay cheap. A file that
//! cannot be read is a case that fails, never one that is left out.

#[cfg(not(browser))]
mod amber;
#[cfg(not(browser))]
mod c_number;
#[cfg(not(browser))]
mod condition;
pub(crate) mod document;
mod include;
mod language;
pub(crate) mod native;
#[cfg(not(browser))]
mod offload;
#[cfg(not(browser))]
mod place;
mod suite;
#[cfg(not(browser))]
mod vkd3d;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::Context;

#[cfg(browser)]
pub(crate) use self::include::tidied;
pub(crate) use self::include::{included_name, relative_to, route};
pub(crate) use self::language::PUSH_CONSTANTS;
pub(crate) use self::suite::{KNOWN_FAILURES, Suite};
use crate::case::{Case, Unrunnable};
use crate::results::{CaseSource, SourceFile};

type Recipe = Box<dyn Fn() -> Result<Case, Unrunnable> + Send + Sync>;
type ReadFile = fn(&Path, &str) -> Result<Case, Unrunnable>;

/// Other suites' formats, by extension. Each file is one case.
#[cfg(not(browser))]
pub(crate) const FORMATS: &[(&str, ReadFile)] = &[
    ("test", offload::read),
    ("yaml", offload::read),
    ("shader_test", vkd3d::read),
    ("amber", amber::read),
];

/// A case that has a name and can be built.
pub(crate) struct Found {
    pub name: String,
    /// The file that gives it.
    pub path: PathBuf,
    pub source: Arc<CaseSource>,
    recipe: Recipe,
}

impl Found {
    pub fn build(&self) -> Result<Case, Unrunnable> {
        (self.recipe)()
    }
}

/// The cases in a file, or anywhere under a folder. Only files whose names are `wanted` are read.
#[cfg(not(browser))]
pub(crate) fn find(path: &Path, wanted: &dyn Fn(&str) -> bool) -> anyhow::Result<Vec<Found>> {
    let mut files = Vec::new();
    walk(path, &mut files).with_context(|| format!("cannot read {}", path.display()))?;
    let suite = Suite::around(path);
    let mut own_cases = BTreeSet::new();
    let mut found = Vec::new();
    for file in files {
        let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
        if let Some(&(_, read)) = FORMATS.iter().find(|(known, _)| extension == *known) {
            let base = path.parent().unwrap_or(path);
            let name = slashed(file.strip_prefix(base).unwrap_or(&file));
            // lit's tests may be called `*.yaml`, but most YAML is not a test.
            let is_script = || read_text(&file).is_ok_and(|text| text.contains("%dxc_target"));
            if wanted(&name) && (extension != "yaml" || is_script()) {
                found.push(foreign_case(name, file, read));
            }
        } else if let Some(suite) = &suite {
            own_cases.extend(suite.case_name(&file, file == path));
        }
    }
    if let Some(suite) = suite {
        let names = own_cases.iter().filter(|name| wanted(name));
        found.extend(names.flat_map(|name| suite.cases(name, native::Host::Program)));
    }
    Ok(found)
}

/// A file's text with `\n` line ends, whatever byte-order mark and line ends it was saved with.
pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    let bytes = crate::files::read(path)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Lists files in name order. Hidden entries and Cargo's build folders hold no cases.
pub(crate) fn walk(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if !path.is_dir() {
        files.push(path.to_owned());
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if !is_hidden && !entry.path().join("CACHEDIR.TAG").exists() {
            walk(&entry.path(), files)?;
        }
    }
    Ok(())
}

fn foreign_case(name: String, path: PathBuf, read: ReadFile) -> Found {
    let (text, recipe): (_, Recipe) = match read_text(&path) {
        Ok(text) => {
            let (path, copy) = (path.clone(), text.clone());
            (text, Box::new(move || read(&path, &copy)))
        }
        Err(error) => (String::new(), invalid(format!("{name}: {error}"))),
    };
    let file = SourceFile {
        path: name.clone(),
        text,
    };
    Found {
        name,
        path,
        source: case_source(vec![file]),
        recipe,
    }
}

fn invalid(message: String) -> Recipe {
    Box::new(move || Err(Unrunnable::Invalid(message.clone())))
}

fn case_source(files: Vec<SourceFile>) -> Arc<CaseSource> {
    let hash = crate::results::hash(files.iter().map(|file| file.text.as_bytes()));
    Arc::new(CaseSource { hash, files })
}

fn slashed(path: &Path) -> String {
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}
