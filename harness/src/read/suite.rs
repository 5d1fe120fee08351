//! A folder that holds `shaders/` and `expected/`, and the copy of one that is built in.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::document::{Kind, Node};
use super::native::{self, Files, Host};
use super::{
    Found, case_source, included_name, invalid, language, read_text, relative_to, slashed, walk,
};
use crate::files;
use crate::results::SourceFile;

/// Relative to a suite.
pub(crate) const KNOWN_FAILURES: &str = "expected/known-failures.toml";

/// Each file of the suite as its path, a zero byte, its length in four bytes, and its contents.
#[cfg(not(browser))]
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
        let is_suite = |root: &&Path| {
            let expected = root.join("expected");
            expected.is_dir() && (root.join("shaders").is_dir() || names_a_shader(&expected))
        };
        let root = path.ancestors().find(is_suite)?;
        let here = Path::new(".").canonicalize().ok()?;
        Some(Self {
            root: root.strip_prefix(here).unwrap_or(root).to_owned(),
            canonical_root: root.to_owned(),
        })
    }

    /// The files that a page has handed over.
    #[cfg(browser)]
    pub fn in_memory() -> Self {
        Self {
            root: PathBuf::new(),
            canonical_root: PathBuf::new(),
        }
    }

    /// The cases of those of the suite's `files` that are in `expected/`.
    #[cfg(any(browser, test))]
    pub fn browser_cases(&self, files: &[PathBuf]) -> Vec<Found> {
        let paths = files
            .iter()
            .map(|path| slashed(&relative_to(&self.root, path)));
        let cases = paths
            .filter(|path| path != KNOWN_FAILURES)
            .flat_map(|path| {
                let name =
                    (path.strip_prefix("expected/")).and_then(|rest| rest.strip_suffix(".toml"));
                name.map_or(Vec::new(), |name| self.cases(name, Host::Browser))
            });
        cases.collect()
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
    #[cfg(not(browser))]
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

    /// `AREA/NAME`, for either file of a case. A suite may lie among an application's own shaders,
    /// so one with no TOML file is a case, and fails, only if it has a `test` or `is_named`.
    pub(super) fn case_name(&self, file: &Path, is_named: bool) -> Option<String> {
        let folder = match file.extension()?.to_ascii_lowercase().to_str()? {
            "hlsl" => "shaders",
            other if language::EXTENSIONS.contains(&other) => "shaders",
            "toml" if !file.ends_with(KNOWN_FAILURES) => "expected",
            _ => return None,
        };
        let stem = file.canonicalize().ok()?.with_extension("");
        let within = self.canonical_root.join(folder).canonicalize().ok()?;
        let name = slashed(stem.strip_prefix(within).ok()?);
        let is_case = is_named
            || self
                .root
                .join(self.spelling("expected", &name, "toml"))
                .exists()
            || folder == "expected"
            || (language::is_hlsl(file)
                && read_text(file).map_or(true, |text| native::has_test(&text)));
        is_case.then_some(name)
    }

    pub(super) fn cases(&self, name: &str, host: Host) -> Vec<Found> {
        let expected_name = self.spelling("expected", name, "toml");
        let path = self.root.join(&expected_name);
        let expected = self.file(&expected_name);
        let keys = (expected.as_ref().ok()).and_then(|file| Node::parse("", &file.text).ok());
        let named = (keys.as_ref()).and_then(|keys| keys.get("shader")?.text().ok());
        let shader_name = match named {
            Some(named) => slashed(&relative_to(&self.root, &self.root.join(named))),
            None => self.own_shader(name),
        };
        // A mistake in the TOML file may be what hides the name of its shader.
        let shader = match (self.file(&shader_name), &expected, &keys) {
            (Err(_), Ok(_), None) => Ok(SourceFile {
                path: shader_name.clone(),
                text: String::new(),
            }),
            (shader, ..) => shader,
        };
        let (sources, recipes) = match (shader, expected) {
            (Ok(shader), Ok(expected)) => {
                let files = Files {
                    suite: self.root.clone(),
                    shader_path: self.root.join(&shader_name),
                    shader_name,
                    shader: shader.text.clone(),
                    expected_path: path.clone(),
                    expected_name,
                    expected: expected.text.clone(),
                };
                let searched = keys.as_ref().map_or(Vec::new(), include_folders);
                let mut sources = vec![shader, expected];
                for named in keys.iter().flat_map(language::named_files) {
                    let path = relative_to(&self.root, &files.shader_path.with_file_name(named));
                    let file = self.file(&slashed(&path)).into_iter();
                    let new = file.filter(|file| sources.iter().all(|each| each.path != file.path));
                    sources.extend(new.collect::<Vec<_>>());
                }
                (
                    self.with_includes(sources, &searched),
                    native::read(files, host),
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
        let text = language::text(&self.root.join(name))
            .map_err(|error| format!("{name}: {error}; a case needs both of its files"))?;
        let path = name.to_owned();
        Ok(SourceFile { path, text })
    }

    /// The name of the case's shader, in the first language in which there is one.
    fn own_shader(&self, name: &str) -> String {
        let extensions = ["hlsl"].into_iter().chain(language::EXTENSIONS);
        let mut names = extensions.map(|extension| self.spelling("shaders", name, extension));
        (names.find(|name| files::is_file(&self.root.join(name))))
            .unwrap_or_else(|| format!("shaders/{name}.hlsl"))
    }

    /// The file's name in the suite. Its extension may be in capitals.
    fn spelling(&self, folder: &str, name: &str, extension: &str) -> String {
        let [usual, capitals] = [extension, &extension.to_uppercase()]
            .map(|extension| format!("{folder}/{name}.{extension}"));
        let exists = |name: &str| files::is_file(&self.root.join(name));
        if !exists(&usual) && exists(&capitals) {
            capitals
        } else {
            usual
        }
    }

    /// Adds the files that `#include` lines name, since a change to one changes the case.
    fn with_includes(&self, mut files: Vec<SourceFile>, searched: &[&str]) -> Vec<SourceFile> {
        let mut next = 0;
        while let Some(file) = files.get(next) {
            let beside = Path::new(&file.path).with_file_name("");
            let find = |name: &str| {
                let folders = [&*beside].into_iter().chain(searched.iter().map(Path::new));
                let mut paths = folders.map(|folder| self.root.join(folder).join(name));
                let path = paths.find(|path| files::is_file(path))?;
                Some(slashed(&relative_to(&self.root, &path)))
            };
            let names = file.text.lines().filter_map(included_name);
            for name in names.filter_map(find).collect::<Vec<_>>() {
                if files.iter().all(|file| file.path != name) {
                    files.extend(self.file(&name));
                }
            }
            next += 1;
        }
        files
    }
}

/// Those of the file and of each of its variants.
fn include_folders(keys: &Node) -> Vec<&str> {
    let variants = keys.entries_of("variant").unwrap_or_default();
    let tables = [keys]
        .into_iter()
        .chain(variants.iter().map(|(_, table)| table));
    let folders = tables.flat_map(|table| table.items_of("include"));
    folders.filter_map(|folder| folder.text().ok()).collect()
}

/// Whether a folder has a case whose TOML file says where its shader is.
fn names_a_shader(expected: &Path) -> bool {
    let names_one = |path: &PathBuf| {
        let keys = Node::parse("", &read_text(path).ok()?).ok()?;
        Some(matches!(keys.get("shader")?.kind, Kind::Text(_)))
    };
    let mut files = Vec::new();
    drop(walk(expected, &mut files));
    files.retain(|path| {
        path.extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("toml"))
    });
    files.iter().any(|path| names_one(path) == Some(true))
}
