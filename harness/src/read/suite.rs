//! A folder that holds `shaders/` and `expected/`, and the copy of one that is built in.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::native::{self, Files};
use super::{Found, case_source, invalid, read_text, slashed};
use crate::results::SourceFile;

/// Relative to a suite.
pub(crate) const KNOWN_FAILURES: &str = "expected/known-failures.toml";

/// Each file of the suite as its path, a zero byte, its length in four bytes, and its contents.
const BUILT_IN: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/suite.bin"));

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Suite {
    /// Relative to the working folder where it lies within it, so that messages stay short.
    pub root: PathBuf,
    canonical_root: PathBuf,
}

impl Suite {
    /// The nearest suite that `path` is, or lies in.
    pub fn around(path: &Path) -> Option<Self> {
        let path = path.canonicalize().ok()?;
        let is_suite =
            |root: &&Path| root.join("shaders").is_dir() && root.join("expected").is_dir();
        let root = path.ancestors().find(is_suite)?;
        let here = Path::new(".").canonicalize().ok()?;
        Some(Self {
            root: root.strip_prefix(here).unwrap_or(root).to_owned(),
            canonical_root: root.to_owned(),
        })
    }

    /// The folders that hold its cases.
    pub fn folder(&self) -> &Path {
        &self.canonical_root
    }

    /// Whether `path` holds every case.
    pub fn is_all_in(&self, path: &Path) -> bool {
        let mut folders = ["", "shaders", "expected"].into_iter();
        let path = path.canonicalize().ok();
        folders.any(|folder| self.canonical_root.join(folder).canonicalize().ok() == path)
    }

    /// Writes the built-in suite into a folder. Other compilers read includes from files.
    pub fn unpack_built_in(folder: &Path) -> io::Result<()> {
        let mut rest = BUILT_IN;
        while let Some(end) = rest.iter().position(|&byte| byte == 0) {
            let path = folder.join(&*String::from_utf8_lossy(&rest[..end]));
            let (length, after) = rest[end + 1..].split_first_chunk().expect("a length");
            let (contents, after) = after.split_at(u32::from_le_bytes(*length) as usize);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, contents)?;
            rest = after;
        }
        Ok(())
    }

    /// `AREA/NAME`, for either file of a case.
    pub(super) fn case_name(&self, file: &Path) -> Option<String> {
        let folder = match file.extension()?.to_str()? {
            "hlsl" => "shaders",
            "toml" if !file.ends_with(KNOWN_FAILURES) => "expected",
            _ => return None,
        };
        let file = file.canonicalize().ok()?.with_extension("");
        let folder = self.canonical_root.join(folder).canonicalize().ok()?;
        file.strip_prefix(folder).ok().map(slashed)
    }

    pub(super) fn cases(&self, name: &str) -> Vec<Found> {
        let shader_name = format!("shaders/{name}.hlsl");
        let expected_name = format!("expected/{name}.toml");
        let path = self.root.join(&expected_name);
        let (sources, recipes) = match (self.file(&shader_name), self.file(&expected_name)) {
            (Ok(shader), Ok(expected)) => {
                let files = Files {
                    shader_path: self.root.join(&shader_name),
                    shader_name,
                    shader: shader.text.clone(),
                    expected_path: path.clone(),
                    expected_name,
                    expected: expected.text.clone(),
                };
                (
                    self.with_includes(vec![shader, expected]),
                    native::read(files),
                )
            }
            (Err(message), _) | (_, Err(message)) => {
                (Vec::new(), vec![(String::new(), invalid(message))])
            }
        };
        let source = case_source(sources);
        let found = |(suffix, recipe)| Found {
            name: format!("{name}{suffix}"),
            path: path.clone(),
            source: source.clone(),
            recipe,
        };
        recipes.into_iter().map(found).collect()
    }

    fn file(&self, name: &str) -> Result<SourceFile, String> {
        let text = read_text(&self.root.join(name))
            .map_err(|error| format!("{name}: {error}; a case needs both of its files"))?;
        let path = name.to_owned();
        Ok(SourceFile { path, text })
    }

    /// Adds the files that `#include "..."` lines name, since a change to one changes the case.
    fn with_includes(&self, mut files: Vec<SourceFile>) -> Vec<SourceFile> {
        let mut next = 0;
        while let Some(file) = files.get(next) {
            let folder = self.canonical_root.join(&file.path).with_file_name("");
            let names: Vec<String> = (file.text.lines())
                .filter(|line| line.trim_start().starts_with("#include"))
                .filter_map(|line| folder.join(line.split('"').nth(1)?).canonicalize().ok())
                .filter_map(|path| path.strip_prefix(&self.canonical_root).ok().map(slashed))
                .collect();
            for name in names {
                if files.iter().all(|file| file.path != name) {
                    files.extend(self.file(&name));
                }
            }
            next += 1;
        }
        files
    }
}
