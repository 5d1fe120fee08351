//! A Make rule that lists what an output was built from. Make, Ninja and CMake all read it.

use std::path::{Path, PathBuf};

/// `target` is written as it is; pass a path through [`escape`] first.
pub(crate) fn rule(target: &str, files: &[PathBuf]) -> String {
    let mut rule = format!("{target}:");
    for file in files {
        rule.push(' ');
        rule.push_str(&escape(file));
    }
    rule + "\n"
}

pub(crate) fn escape(path: &Path) -> String {
    let mut text = String::new();
    let mut backslashes = 0;
    for letter in path.to_string_lossy().chars() {
        match letter {
            // A backslash is itself, except in a run that ends at a space.
            ' ' => text += &"\\".repeat(backslashes + 1),
            '#' => text.push('\\'),
            '$' => text.push('$'),
            // On Windows it follows a drive's letter, which the readers there expect as it is.
            ':' if !cfg!(windows) => text.push('\\'),
            _ => {}
        }
        backslashes = if letter == '\\' { backslashes + 1 } else { 0 };
        text.push(letter);
    }
    text
}
