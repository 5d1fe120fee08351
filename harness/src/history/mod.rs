//! Result files in, a SQLite file in the middle, and what changed and why out.
//!
//! A [`History`] is one transaction: a recorder holds the write lock until it commits, so a kill
//! loses only its own work, and a reader sees one state throughout. The journal is SQLite's
//! default, so that a history at rest is a single file that can be copied.

mod cause;
mod change;
mod compare;
mod file;
mod load;
mod record;
mod report;
mod timeline;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail};
use rusqlite::Connection;

pub(crate) use self::cause::{Cause, Suspect, suspects};
pub(crate) use self::change::Kind;
pub(crate) use self::compare::{Comparison, Selector, by_target, latest, pairs};
pub(crate) use self::file::{ResultFile, result_paths};
pub(crate) use self::load::{CaseId, CaseNames, Evidence, Observation, Run, Target};
pub(crate) use self::report::{Report, Style, printable};
pub(crate) use self::timeline::{Timeline, Track};

const SCHEMA_VERSION: i32 = 1;
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"ShPf");
/// How long to wait for another process to finish with the file.
const PATIENCE: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
pub(crate) struct Location {
    /// The SQLite file that holds the history
    #[arg(long, value_name = "FILE", default_value = "history.sqlite")]
    pub history: PathBuf,
}

pub(crate) struct History(Connection);

impl History {
    /// Creates the file if there is none. Nothing is kept without [`Self::commit`].
    pub fn open_to_record(path: &Path) -> anyhow::Result<Self> {
        let open = || {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            Self::to_record(Connection::open(path)?)
        };
        open().with_context(|| format!("cannot record in {}", path.display()))
    }

    pub fn in_memory() -> anyhow::Result<Self> {
        Self::to_record(Connection::open_in_memory()?)
    }

    pub fn open_to_read(path: &Path) -> anyhow::Result<Self> {
        let open = || {
            if !path.exists() {
                bail!("there is no such file; `shadeproof record` makes it");
            }
            // Not read-only, since what a killed recorder left must be rolled back.
            let history = Self::begin(Connection::open(path)?, "BEGIN")?;
            if !history.has_schema()? {
                bail!("nothing has been recorded in it");
            }
            Ok(history)
        };
        open().with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn commit(self) -> anyhow::Result<()> {
        (self.0.execute_batch("COMMIT")).context("cannot save the history")
    }

    fn to_record(connection: Connection) -> anyhow::Result<Self> {
        let history = Self::begin(connection, "BEGIN IMMEDIATE")?;
        if !history.has_schema()? {
            let connection = &history.0;
            connection.execute_batch(include_str!("schema.sql"))?;
            connection.pragma_update(None, "application_id", APPLICATION_ID)?;
            connection.pragma_update(None, "user_version", SCHEMA_VERSION)?;
        }
        Ok(history)
    }

    fn begin(connection: Connection, statement: &str) -> rusqlite::Result<Self> {
        connection.busy_timeout(PATIENCE)?;
        connection.set_prepared_statement_cache_capacity(32);
        connection.execute_batch(statement)?;
        Ok(Self(connection))
    }

    /// False for an empty database, and an error for any that this release must not touch.
    fn has_schema(&self) -> anyhow::Result<bool> {
        let number = |query| self.0.query_row(query, [], |row| row.get::<_, i32>(0));
        if number("SELECT count(*) FROM sqlite_schema")? == 0 {
            return Ok(false);
        }
        if number("PRAGMA application_id")? != APPLICATION_ID {
            bail!("it is another program's database");
        }
        match number("PRAGMA user_version")? {
            SCHEMA_VERSION => Ok(true),
            version => Err(unknown_version("history schema", version, SCHEMA_VERSION)),
        }
    }
}

fn unknown_version<T: std::fmt::Display>(format: &str, found: T, known: T) -> anyhow::Error {
    anyhow::anyhow!(
        "it has {format} version {found}, and shadeproof {} reads version {known}; use the \
         release that wrote it, or a later one",
        env!("CARGO_PKG_VERSION")
    )
}
