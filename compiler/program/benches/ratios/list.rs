//! Shaders with DXC's arguments for each: the ordinary ones, or those that a user's file lists.

use std::path::PathBuf;
use std::{env, fs};

use super::inputs;

pub struct List {
    pub name: String,
    /// The folder that the paths start from.
    pub folder: PathBuf,
    /// The arguments of each compile, whose last is the shader.
    pub commands: Vec<Vec<String>>,
}

impl List {
    /// The lists that the command line names. A line of one has DXC's arguments without `-Fo`,
    /// with spaces between them and the shader last.
    pub fn given() -> Vec<Self> {
        let paths = env::args().skip(1).filter(|word| !word.starts_with("--"));
        let read = |path: String| {
            let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
            let path = fs::canonicalize(path).unwrap();
            let name = path.file_stem().unwrap().display().to_string();
            Self::new(&name, path.with_file_name(""), text.lines())
        };
        paths.map(read).collect()
    }

    pub fn new(name: &str, folder: PathBuf, lines: impl Iterator<Item = impl AsRef<str>>) -> Self {
        let words = |line: &str| line.split_whitespace().map(str::to_owned).collect();
        let commands = lines.map(|line| words(line.as_ref()));
        Self {
            name: name.to_owned(),
            folder,
            commands: commands
                .filter(|words: &Vec<_>| !words.is_empty())
                .collect(),
        }
    }

    pub fn ordinary() -> Self {
        let lines = ["ps", "vs", "cs"].into_iter().zip(inputs::ORDINARY);
        let lines = lines.map(|(stage, file)| format!("-spirv -T {stage}_6_0 {file}"));
        Self::new("ordinary", inputs::path(""), lines)
    }
}
