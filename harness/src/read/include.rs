//! Where the files that a shader includes lie, from a suite's folder.

use std::path::{self, Component, Path, PathBuf};

/// What an `#include` line has between its quotes or angle brackets.
pub(crate) fn included_name(line: &str) -> Option<&str> {
    let directive = line.trim_start().strip_prefix('#')?.trim_start();
    let name = directive.strip_prefix("include")?.trim_start();
    name.strip_prefix(['"', '<'])?.split(['"', '>']).next()
}

/// `path` from `root`, with `..` only at its start. Links are not followed, and a path that was
/// joined to `root` climbs as far as it was written to, so a copy at the result is found the same way.
pub(crate) fn relative_to(root: &Path, path: &Path) -> PathBuf {
    match path.strip_prefix(root) {
        Ok(rest) if !rest.has_root() => tidied(rest),
        _ => route(root, path),
    }
}

/// The shortest way from a folder to a path.
pub(crate) fn route(folder: &Path, path: &Path) -> PathBuf {
    let [folder, path] = [folder, path].map(|path| {
        let absolute = path::absolute(Path::new(".").join(path));
        tidied(&absolute.unwrap_or_else(|_| path.to_owned()))
    });
    let pairs = folder.components().zip(path.components());
    let shared = pairs.take_while(|(a, b)| a == b).count();
    let up = folder
        .components()
        .skip(shared)
        .map(|_| Component::ParentDir);
    let is_name = |part: &Component| matches!(part, Component::Normal(_));
    (up.chain(path.components().skip(shared).filter(is_name))).collect()
}

pub(crate) fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            _ => tidy.push(part),
        }
    }
    tidy
}
