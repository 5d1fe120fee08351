//! Included files from disk. This is the only input or output that compiling does.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{IncludeRequest, Includes, SourceFile, Text};

/// Finds included files on disk, and remembers them.
///
/// A path in quotes is sought beside the file that includes it, beside each file that led to that
/// one, and then in the directories, in order. A path in angle brackets is sought in the directories
/// first. If that finds nothing, the search is repeated without regard to letter case.
///
/// Each file is read once and shared by all clones and threads. Make a new `FileSystem` to see
/// changes on disk.
#[derive(Clone, Debug, Default)]
pub struct FileSystem {
    directories: Vec<PathBuf>,
    cache: Arc<Cache>,
}

#[derive(Debug, Default)]
struct Cache {
    /// What each path that was tried gave.
    paths: Memo<Option<SourceFile>>,
    /// The same, where letter case was disregarded.
    caseless_paths: Memo<Option<SourceFile>>,
    /// The names in each folder that such a search has listed, by their lower case.
    folders: Memo<Arc<FxHashMap<String, OsString>>>,
    /// By canonical path, so that `#pragma once` knows a file under any of its names.
    texts: Memo<Arc<Text>>,
}

type Memo<T> = RwLock<FxHashMap<PathBuf, T>>;

impl FileSystem {
    /// Searches `directories`, as a compiler's `-I` does.
    pub fn new(directories: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self::default().with_directories(directories)
    }

    /// A `FileSystem` that searches other directories, and shares this one's files.
    #[must_use]
    pub fn with_directories(
        &self,
        directories: impl IntoIterator<Item = impl Into<PathBuf>>,
    ) -> Self {
        Self {
            directories: directories.into_iter().map(Into::into).collect(),
            cache: Arc::clone(&self.cache),
        }
    }

    /// The file at `path`, named as `path` spells it.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read.
    pub fn read(&self, path: impl AsRef<Path>) -> io::Result<SourceFile> {
        let path = path.as_ref();
        // A pipe, such as a shell's `<(...)`, has no canonical path.
        let canonical = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let text = remember(&self.cache.texts, &canonical, || {
            Ok(Arc::new(Text::decode(&fs::read(path)?)))
        })?;
        let name = path.to_string_lossy().into();
        Ok(SourceFile { name, text })
    }

    fn find(&self, path: &Path) -> io::Result<Option<SourceFile>> {
        remember(&self.cache.paths, path, || {
            path.is_file().then(|| self.read(path)).transpose()
        })
    }

    fn find_in_any_case(&self, path: &Path) -> io::Result<Option<SourceFile>> {
        remember(&self.cache.caseless_paths, path, || {
            self.spelling_on_disk(path)
                .map_or(Ok(None), |path| self.find(&path))
        })
    }

    /// The existing path that differs from `path` only in letter case.
    fn spelling_on_disk(&self, path: &Path) -> Option<PathBuf> {
        let mut found = PathBuf::new();
        for step in path.components() {
            if found.join(step).exists() {
                found.push(step);
                continue;
            }
            let names = remember(&self.cache.folders, &found, || names_in(&found)).ok()?;
            found.push(names.get(&lower_case(step.as_os_str()))?);
        }
        Some(found)
    }
}

impl Includes for FileSystem {
    fn open(&self, request: &IncludeRequest<'_>) -> io::Result<SourceFile> {
        let directories = request.directories(&self.directories);
        for find in [Self::find, Self::find_in_any_case] {
            for directory in &directories {
                if let Some(file) = find(self, &request.path_in(directory))? {
                    return Ok(file);
                }
            }
        }
        let searched: Vec<_> = directories
            .iter()
            .map(|directory| match directory.as_os_str().is_empty() {
                true => "`.`".to_owned(),
                false => format!("`{}`", directory.display()),
            })
            .collect();
        let message = format!("searched {}", searched.join(", "));
        Err(io::Error::new(ErrorKind::NotFound, message))
    }
}

impl<'a> IncludeRequest<'a> {
    /// Where the file is sought, in order, given the `listed` directories.
    pub(crate) fn directories(&self, listed: &'a [PathBuf]) -> IndexSet<&'a Path, FxBuildHasher> {
        let includers = [self.includer].into_iter();
        let includers = includers.chain(self.outer_includers.iter().copied());
        let beside = includers.filter_map(|name| Path::new(name).parent());
        let listed = listed.iter().map(PathBuf::as_path);
        match self.is_angled {
            true => listed.chain(beside).collect(),
            false => beside.chain(listed).collect(),
        }
    }

    pub(crate) fn path_in(&self, directory: &Path) -> PathBuf {
        let path = directory.join(self.path);
        path.components().filter(is_a_step).collect()
    }
}

/// `name` without its `.` steps and without the steps that a `..` undoes.
pub(crate) fn normalise(name: &str) -> PathBuf {
    let mut result = PathBuf::new();
    for step in Path::new(name).components().filter(is_a_step) {
        if step == Component::ParentDir && result.file_name().is_some() {
            result.pop();
        } else {
            result.push(step);
        }
    }
    result
}

fn is_a_step(component: &Component<'_>) -> bool {
    *component != Component::CurDir
}

/// Of names that differ only in letter case, the first in order counts.
fn names_in(folder: &Path) -> io::Result<Arc<FxHashMap<String, OsString>>> {
    let entries = fs::read_dir(Path::new(".").join(folder))?;
    let mut names: Vec<_> = entries.flatten().map(|entry| entry.file_name()).collect();
    names.sort_unstable();
    let names = names.into_iter().rev();
    Ok(Arc::new(names.map(|it| (lower_case(&it), it)).collect()))
}

fn lower_case(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase()
}

/// The value for `key`. Two threads may both compute it, but then both get the same one.
fn remember<T: Clone>(
    memo: &Memo<T>,
    key: &Path,
    compute: impl FnOnce() -> io::Result<T>,
) -> io::Result<T> {
    if let Some(value) = memo.read().unwrap_or_else(PoisonError::into_inner).get(key) {
        return Ok(value.clone());
    }
    let value = compute()?;
    let mut memo = memo.write().unwrap_or_else(PoisonError::into_inner);
    Ok(memo.entry(key.to_owned()).or_insert(value).clone())
}
