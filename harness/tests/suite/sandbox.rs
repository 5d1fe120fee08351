//! A suite in a temporary folder, and the `shadeproof` program run on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// Doubles `numbers` into `results`.
pub const DOUBLE: &str = "\
StructuredBuffer<float> numbers;
RWStructuredBuffer<float> results;
[numthreads(2, 1, 1)]
void main(uint id : SV_DispatchThreadID) { results[id] = 2 * numbers[id]; }
";
pub const RIGHT: &str = "input.numbers = [1.0, 2.5]\nexpect.results = [2.0, 5.0]\n";
pub const WRONG: &str = "input.numbers = [1.0, 2.5]\nexpect.results = [2.0, 5.5]\n";

pub struct Sandbox(TempDir);

pub struct Finished {
    pub code: Option<i32>,
    /// Standard output and then standard error.
    pub text: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(
            tempfile::Builder::new()
                .prefix("suite é ")
                .tempdir()
                .unwrap(),
        )
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn case(&self, name: &str, shader: impl AsRef<[u8]>, expected: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("shaders/{name}.hlsl"), shader)
            .write(&format!("expected/{name}.toml"), expected)
    }

    /// The program, in this folder.
    pub fn program(&self) -> Command {
        let moved = std::env::var_os("NEXTEST_BIN_EXE_shadeproof");
        let mut command = Command::new(moved.unwrap_or(env!("CARGO_BIN_EXE_shadeproof").into()));
        command.current_dir(self.0.path());
        command
    }

    /// A subcommand on one adapter and route, so that each case is one test.
    pub fn on_one_adapter(&self, subcommand: &str) -> Command {
        let listing = finish(self.program().arg("adapters"));
        let adapter = listing.expect(0, &[]).text.lines().next().unwrap();
        let mut command = self.program();
        command.args([subcommand, "--route", "naga", "--adapter", adapter]);
        command
    }

    pub fn run_command(&self, arguments: &[&str]) -> Command {
        let mut command = self.on_one_adapter("run");
        command.args(["--results", "results.jsonl"]).args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Finished {
        finish(&mut self.run_command(arguments))
    }

    /// The whole lines of one type in the result file, so far.
    pub fn lines(&self, kind: &str) -> Vec<Value> {
        let text = fs::read_to_string(self.path("results.jsonl")).unwrap_or_default();
        let whole = text
            .split_inclusive('\n')
            .filter(|line| line.ends_with('\n'));
        let lines = whole.map(|line| serde_json::from_str::<Value>(line).unwrap());
        lines.filter(|line| line["type"] == kind).collect()
    }

    /// `CASE OUTCOME` for each test, sorted.
    pub fn outcomes(&self) -> Vec<String> {
        let outcome =
            |test: Value| format!("{} {}", test["case"], test["outcome"]).replace('"', "");
        let mut outcomes: Vec<_> = self.lines("test").into_iter().map(outcome).collect();
        outcomes.sort();
        outcomes
    }

    /// The reproduction folder of the only failure.
    pub fn failure_folder(&self) -> PathBuf {
        let [folder] = &entries(&self.path("target/failures"))[..] else {
            panic!("there is not exactly one failure");
        };
        self.path("target/failures").join(folder)
    }
}

pub fn entries(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

pub fn finish(command: &mut Command) -> Finished {
    command.output().unwrap().into()
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            text: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        }
    }
}

impl Finished {
    #[track_caller]
    pub fn expect(&self, code: i32, pieces: &[&str]) -> &Self {
        assert_eq!(self.code, Some(code), "{}", self.text);
        for piece in pieces {
            assert!(
                self.text.contains(piece),
                "`{piece}` is not in:\n{}",
                self.text
            );
        }
        self
    }
}
