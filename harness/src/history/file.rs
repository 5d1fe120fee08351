//! A result file's text in; its runs out, checked, so that recording one cannot fail halfway.
//!
//! A file that stops short gives its whole lines. Damage anywhere else refuses the file.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use serde::Deserialize;

use super::unknown_version;
use crate::read::{read_text, walk};
use crate::results::{self, CaseSource, Line, Shard, Test};

const MOST_SHARDS: u32 = 10_000;
/// The end of the year 9999, after which SQLite has no dates.
const LAST_TIME: u64 = 253_402_300_799;

/// What one `shadeproof run` wrote.
pub(crate) struct ResultFile {
    pub header: results::Run,
    pub sources: Vec<CaseSource>,
    pub tests: Vec<Test>,
    /// Whether the run reached its last test and no line has been lost.
    pub is_complete: bool,
}

/// The path itself, or a folder's `.jsonl` files at any depth.
pub(crate) fn result_paths(path: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    walk(path, &mut paths).with_context(|| format!("cannot read {}", path.display()))?;
    if path.is_dir() {
        paths.retain(|path| {
            path.extension()
                .is_some_and(|extension| extension == "jsonl")
        });
        ensure!(!paths.is_empty(), "{} holds no .jsonl file", path.display());
    }
    Ok(paths)
}

impl ResultFile {
    /// Files joined end to end give several, and one cut within its first line gives none.
    pub fn read(path: &Path) -> anyhow::Result<Vec<Self>> {
        let text = read_text(path).with_context(|| format!("cannot read {}", path.display()))?;
        Self::parse(&text, path)
    }

    /// `path` is for messages.
    pub fn parse(text: &str, path: &Path) -> anyhow::Result<Vec<Self>> {
        // A power cut can leave zeros where the last blocks should be.
        let text = text.trim_end_matches('\0').trim_end();
        let mut lines = text.lines().zip(1..).peekable();
        let mut files = Vec::new();
        while let Some((text, number)) = lines.next() {
            let added = match serde_json::from_str(text) {
                Ok(line) => add(&mut files, line),
                Err(_) if text.trim().is_empty() => Ok(()),
                Err(error) if error.is_eof() && lines.peek().is_none() => Ok(()),
                Err(error) => Err(explain(text, &error)),
            };
            added.with_context(|| format!("{}:{number}", path.display()))?;
        }
        Ok(files)
    }

    pub fn from_lines(lines: Vec<Line>) -> anyhow::Result<Vec<Self>> {
        let mut files = Vec::new();
        (lines.into_iter()).try_for_each(|line| add(&mut files, line))?;
        Ok(files)
    }

    fn start(header: results::Run) -> anyhow::Result<Self> {
        check_version(header.version)?;
        ensure!(header.time <= LAST_TIME, "`time` must be in seconds");
        if let Some(Shard { index, count }) = header.shard {
            ensure!(
                (1..=count).contains(&index),
                "there is no shard {index}/{count}"
            );
            ensure!(
                count <= MOST_SHARDS,
                "a run has at most {MOST_SHARDS} shards"
            );
        }
        Ok(Self {
            header,
            sources: Vec::new(),
            tests: Vec::new(),
            is_complete: false,
        })
    }
}

fn add(files: &mut Vec<ResultFile>, line: Line) -> anyhow::Result<()> {
    match (line, files.last_mut()) {
        (Line::Run(header), _) => files.push(ResultFile::start(*header)?),
        (_, None) => bail!("a result file starts with a `run` line"),
        (Line::Source(source), Some(file)) => file.sources.push(source),
        (Line::Test(test), Some(file)) => {
            let mut adapters = file.header.adapters.iter();
            if !adapters.any(|adapter| adapter.id == test.adapter) {
                bail!("the `run` line has no adapter {:?}", test.adapter);
            }
            file.tests.push(*test);
        }
        (Line::End(end), Some(file)) => {
            file.is_complete = !end.interrupted && end.tests == file.tests.len();
        }
    }
    Ok(())
}

fn check_version(version: u32) -> anyhow::Result<()> {
    match version {
        results::VERSION => Ok(()),
        _ => Err(unknown_version("result format", version, results::VERSION)),
    }
}

/// Another version's `run` line need not parse as ours, and its version is the better reason.
fn explain(text: &str, error: &serde_json::Error) -> anyhow::Error {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    if let Ok(Versioned { version }) = serde_json::from_str(text)
        && let Err(refusal) = check_version(version)
    {
        return refusal;
    }
    let reason = error.to_string().replace("at line 1 column", "at column");
    anyhow!("this is not a line of a result file: {reason}")
}
