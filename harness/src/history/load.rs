//! The history's rows in; runs, their results and their evidence out.

use std::collections::{BTreeSet, HashMap};

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Result, Row};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::History;
use crate::results::{CheckResult, Outcome, Precision, SourceFile, Test};

pub(crate) type RunNumber = i64;
pub(crate) type CaseId = i64;
pub(crate) type CaseNames = HashMap<CaseId, String>;

/// What is followed through time.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Target {
    pub adapter: String,
    /// Empty for none.
    pub label: String,
    pub compiler: String,
    pub route: String,
}

/// One pass of the suite over one target.
#[derive(Serialize)]
pub(crate) struct Run {
    pub number: RunNumber,
    #[serde(skip)]
    pub target: Target,
    pub time: i64,
    /// The time as people read it.
    pub date: String,
    pub batch: Option<String>,
    pub commit: Option<String>,
    pub compiler_version: String,
    pub harness_version: String,
    pub vendor: String,
    pub device: String,
    /// Its name and version.
    pub driver: String,
    pub machines: BTreeSet<String>,
    /// What it should hold and does not, in words.
    pub gaps: Vec<String>,
    /// Whether it holds every case of the suite, so that one which it lacks is gone.
    pub is_whole: bool,
}

/// One case's result in one run.
#[derive(Clone, Copy)]
pub(crate) struct Observation<'a> {
    pub run: &'a Run,
    pub outcome: Outcome,
    pub milliseconds: i64,
    pub source: i64,
    /// Equal for equal SPIR-V.
    pub module: Option<u64>,
    pub evidence: i64,
}

/// The part of a [`Test`] that is stored as JSON.
#[derive(Serialize, Deserialize)]
pub(crate) struct Evidence {
    pub reason: Option<String>,
    pub details: Option<String>,
    pub stderr: Option<String>,
    pub checks: Vec<CheckResult>,
    pub precision: Vec<Precision>,
}

/// The best of the files that hold one shard of a run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Coverage {
    Missing,
    Filtered,
    /// Above `Filtered`, because one cut file among cargo-nextest's many is still a gap.
    Cut,
    Whole,
}

impl Target {
    /// Unique, and stable enough for links.
    pub fn name(&self) -> String {
        let name = format!("{}::{}::{}", self.adapter, self.route, self.compiler);
        match self.label.as_str() {
            "" => name,
            label => format!("{name}::{label}"),
        }
    }
}

impl Evidence {
    pub fn of(test: &Test) -> Self {
        Self {
            reason: test.reason.clone(),
            details: test.details.clone(),
            stderr: test.stderr.clone(),
            checks: test.checks.clone(),
            precision: test.precision.clone(),
        }
    }
}

impl FromSql for Outcome {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let word = value.as_bytes()?;
        (Self::ALL.into_iter())
            .find(|outcome| outcome.word().as_bytes() == word)
            .ok_or(FromSqlError::InvalidType)
    }
}

impl History {
    /// Oldest first. A run with no results is left out, unless its target died before giving any.
    pub fn runs(&self) -> Result<Vec<Run>> {
        let mut statement = self.0.prepare(
            "WITH filled AS MATERIALIZED (
                 SELECT id, target FROM run
                 WHERE EXISTS (SELECT 1 FROM result WHERE result.run = run.id))
             SELECT run.id AS number, strftime('%Y-%m-%d %H:%M UTC', time, 'unixepoch') AS date, *
             FROM run JOIN target ON target.id = run.target
             WHERE run.id IN (SELECT id FROM filled)
                 OR run.target IN (SELECT target FROM filled) AND EXISTS (
                     SELECT 1 FROM part JOIN file ON file.id = file
                     WHERE part.run = run.id AND NOT complete)
             ORDER BY time, run.id",
        )?;
        statement.query_map([], |row| self.run(row))?.collect()
    }

    pub fn observations<'a>(&self, run: &'a Run) -> Result<Vec<(CaseId, Observation<'a>)>> {
        let mut statement = self.0.prepare_cached(
            "SELECT test_case, outcome, milliseconds, source, module_hash, evidence
             FROM result WHERE run = ?",
        )?;
        let read = |row: &Row| {
            let module = row.get_ref(4)?.as_bytes_or_null()?;
            let observation = Observation {
                run,
                outcome: row.get(1)?,
                milliseconds: row.get(2)?,
                source: row.get(3)?,
                module: module.map(xxhash_rust::xxh3::xxh3_64),
                evidence: row.get(5)?,
            };
            Ok((row.get(0)?, observation))
        };
        statement.query_map([run.number], read)?.collect()
    }

    pub fn case_names(&self) -> Result<CaseNames> {
        let mut statement = self.0.prepare("SELECT id, name FROM test_case")?;
        statement.query_map([], |row| row.try_into())?.collect()
    }

    pub fn evidence(&self, observation: &Observation) -> anyhow::Result<Evidence> {
        self.json(
            "SELECT json FROM evidence WHERE id = ?",
            observation.evidence,
        )
    }

    pub fn source(&self, observation: &Observation) -> anyhow::Result<Vec<SourceFile>> {
        self.json("SELECT files FROM source WHERE id = ?", observation.source)
    }

    fn json<T: DeserializeOwned>(&self, query: &str, id: i64) -> anyhow::Result<T> {
        let text: String = (self.0.prepare_cached(query)?).query_row([id], |row| row.get(0))?;
        Ok(serde_json::from_str(&text)?)
    }

    fn run(&self, row: &Row) -> Result<Run> {
        let number = row.get("number")?;
        let shards: Option<u16> = row.get("shards")?;
        let (machines, coverage) = self.parts(number, shards.unwrap_or(1))?;
        let driver: [String; 2] = [row.get("driver")?, row.get("driver_version")?];
        Ok(Run {
            number,
            target: Target {
                adapter: row.get("adapter")?,
                label: row.get("label")?,
                compiler: row.get("compiler")?,
                route: row.get("route")?,
            },
            time: row.get("time")?,
            date: row.get("date")?,
            batch: row.get("batch")?,
            commit: row.get("commit_id")?,
            compiler_version: row.get("compiler_version")?,
            harness_version: row.get("harness_version")?,
            vendor: row.get("vendor")?,
            device: row.get("device")?,
            driver: driver.join(" ").trim().to_owned(),
            machines,
            gaps: gaps(&coverage),
            is_whole: coverage.iter().all(|&shard| shard == Coverage::Whole),
        })
    }

    /// The machines that a run's files came from, and what they hold of each shard.
    fn parts(&self, run: RunNumber, shards: u16) -> Result<(BTreeSet<String>, Vec<Coverage>)> {
        let mut statement = self.0.prepare_cached(
            "SELECT machine, shard, complete, filtered FROM part JOIN file ON file.id = file
             WHERE run = ?",
        )?;
        let mut machines = BTreeSet::new();
        let mut coverage = vec![Coverage::Missing; shards.into()];
        for part in statement.query_map([run], |row| row.try_into())? {
            let (machine, shard, is_complete, is_filtered): (String, u16, bool, bool) = part?;
            machines.insert(machine);
            let best = &mut coverage[usize::from(shard) - 1];
            *best = (*best).max(match (is_complete, is_filtered) {
                (false, _) => Coverage::Cut,
                (true, true) => Coverage::Filtered,
                (true, false) => Coverage::Whole,
            });
        }
        Ok((machines, coverage))
    }
}

fn gaps(coverage: &[Coverage]) -> Vec<String> {
    if coverage == [Coverage::Cut] {
        return vec!["the run is incomplete".into()];
    }
    let describe = |(kind, word)| {
        let shards: Vec<_> = (coverage.iter().zip(1..))
            .filter(|&(&shard, _)| shard == kind)
            .map(|(_, index): (_, u32)| format!("{index}/{}", coverage.len()))
            .collect();
        match &shards[..] {
            [] => None,
            [shard] => Some(format!("shard {shard} is {word}")),
            _ => Some(format!("shards {} are {word}", shards.join(", "))),
        }
    };
    let kinds = [
        (Coverage::Missing, "missing"),
        (Coverage::Cut, "incomplete"),
    ];
    kinds.into_iter().filter_map(describe).collect()
}
