//! Files in the file system.

pub(crate) use std::fs::read;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Fails unless there is such a file or folder.
pub(crate) fn find(path: &Path) -> io::Result<()> {
    path.metadata().map(drop)
}

pub(crate) fn is_file(path: &Path) -> bool {
    path.is_file()
}

/// One that includes these files. It finds the folders to search in its options.
pub(crate) fn compiler(_searched: &[PathBuf]) -> &'static hlslc::Compiler {
    static COMPILER: LazyLock<hlslc::Compiler> = LazyLock::new(hlslc::Compiler::new);
    &COMPILER
}
