//! Files that a page has handed over. Their paths are relative to the suite.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use hlslc::{IncludeRequest, SourceFile};

use crate::read::tidied;

thread_local! {
    static FILES: RefCell<BTreeMap<PathBuf, Vec<u8>>> = RefCell::default();
}

pub(crate) fn write(path: &Path, contents: Vec<u8>) {
    FILES.with_borrow_mut(|files| files.insert(tidied(path), contents));
}

/// In the order in which a folder on disk is walked.
pub(crate) fn all() -> Vec<PathBuf> {
    FILES.with_borrow(|files| files.keys().cloned().collect())
}

pub(crate) fn read(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
    let contents = FILES.with_borrow(|files| files.get(&tidied(path.as_ref())).cloned());
    contents.ok_or_else(missing)
}

/// Fails unless there is such a file or folder.
pub(crate) fn find(path: &Path) -> io::Result<()> {
    let path = tidied(path);
    FILES.with_borrow(|files| match files.range(path.clone()..).next() {
        Some((first, _)) if first.starts_with(path) => Ok(()),
        _ => Err(missing()),
    })
}

pub(crate) fn is_file(path: &Path) -> bool {
    FILES.with_borrow(|files| files.contains_key(&tidied(path)))
}

/// One that includes these files, from beside their includers and from the `searched` folders.
pub(crate) fn compiler(searched: &[PathBuf]) -> hlslc::Compiler {
    let searched = searched.to_vec();
    hlslc::Compiler::with_includes(move |request: &IncludeRequest<'_>| {
        let includers = [&request.includer]
            .into_iter()
            .chain(request.outer_includers);
        let beside = includers.map(|name| Path::new(name).with_file_name(request.path));
        let mut paths = beside.chain(searched.iter().map(|folder| folder.join(request.path)));
        let path = tidied(&paths.find(|path| is_file(path)).ok_or_else(missing)?);
        Ok(SourceFile::new(&path.to_string_lossy(), read(&path)?))
    })
}

fn missing() -> io::Error {
    io::Error::new(ErrorKind::NotFound, "there is no such file")
}
