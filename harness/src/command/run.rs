//! `shadeproof run`.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::{SystemTime, UNIX_EPOCH};

use crate::results::{self, Run, Shard};
use crate::run::{self, Libtest, Plan, Reports, Selection, Settings};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// How many times an unexpected failure is tried again. One that then passes is a flake
    #[arg(long, value_name = "N", default_value_t = 1)]
    retries: u32,
    /// Runs the Ith of N parts of the tests, counted from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    reports: Reports,
    /// Where each failure leaves a folder that reproduces it
    #[arg(long, value_name = "FOLDER", default_value = "target/failures")]
    failures: PathBuf,
    /// A name that the result files of one run's shards share
    #[arg(long, value_name = "NAME")]
    batch: Option<String>,
    /// Records that the tests are in the Ith of cargo-nextest's N partitions
    #[arg(long, value_name = "I/N", conflicts_with = "shard", requires = "batch")]
    partition: Option<Shard>,
    /// Gives the adapters a history of their own, apart from others of the same kind
    #[arg(long, value_name = "NAME")]
    label: Option<String>,
    /// The commit to record [default: that of the repository that holds the cases]
    #[arg(long)]
    commit: Option<String>,
    #[command(flatten)]
    libtest: Libtest,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let compiler = arguments.selection.compiler.identity()?;
    let mut plan = arguments.selection.plan()?;
    if let Some(shard) = arguments.shard {
        // By the case's name, so that every machine agrees whatever its adapters, and a new case
        // moves no other.
        plan.tests.retain(|test| {
            let hash = xxhash_rust::xxh3::xxh3_64(test.found.name.as_bytes());
            hash % u64::from(shard.count) == u64::from(shard.index - 1)
        });
    }
    let now = SystemTime::now().duration_since(UNIX_EPOCH)?;
    let machine = gethostname::gethostname().to_string_lossy().into_owned();
    let unique = format!("{machine} {} {now:?}", std::process::id());
    let header = Run {
        version: results::VERSION,
        id: results::hash([unique.as_bytes()]),
        time: now.as_secs(),
        commit: arguments.commit.or_else(|| commit(&plan)),
        machine,
        harness_version: env!("CARGO_PKG_VERSION").into(),
        compiler,
        adapters: plan.adapters.clone(),
        shard: arguments.shard.or(arguments.partition),
        label: arguments.label,
        batch: arguments.batch,
        filtered: plan.is_partial,
    };
    let settings = Settings {
        selection: arguments.selection,
        libtest: arguments.libtest,
        reports: arguments.reports,
        retries: arguments.retries,
        failures: arguments.failures,
    };
    run::run(settings, plan, header)
}

fn commit(plan: &Plan) -> Option<String> {
    let path = plan
        .folder
        .canonicalize()
        .ok()
        .filter(|_| plan.built_in.is_none())?;
    let folder: &Path = path.ancestors().find(|path| path.is_dir())?;
    let output = Command::new("git")
        .args(["rev-parse", "HEAD"])
        .current_dir(folder)
        .output()
        .ok()?;
    let commit = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| commit.trim().to_owned())
}
