//! What a run shows while it goes.
//!
//! libtest's output is the default. On a terminal its line for each test would scroll away what
//! matters, so there it goes to a file, a progress bar takes its place, and its ending is shown.
//! `--summary` does the same anywhere, and ends with counts in place of libtest's closing lines.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, IsTerminal};

use indicatif::{ProgressBar, ProgressStyle};
use libtest_mimic::{ColorSetting, FormatSetting};
use tempfile::NamedTempFile;

use crate::results::{Outcome, Test};

/// libtest's own flags, so that `cargo test` and cargo-nextest can drive a run.
#[derive(clap::Args)]
#[command(next_help_heading = "As in libtest")]
pub(crate) struct Libtest {
    /// Lists the tests and runs none
    #[arg(long)]
    pub list: bool,
    /// How many workers run at once [default: the number of cores]
    #[arg(short = 'j', long, value_name = "N")]
    test_threads: Option<std::num::NonZeroUsize>,
    /// How each test is shown. With none, a terminal gets a progress bar
    #[arg(long)]
    format: Option<FormatSetting>,
    /// The same as `--format terse`
    #[arg(short, long, conflicts_with = "format")]
    quiet: bool,
    /// Prints only the failures, and the counts for each adapter and route
    #[arg(long, conflicts_with_all = ["format", "quiet"], help_heading = "Options")]
    summary: bool,
    /// When to use colour
    #[arg(long, value_name = "WHEN")]
    color: Option<ColorSetting>,
    /// Skips are decided as tests run, so this selects nothing.
    #[arg(long, hide = true)]
    pub ignored: bool,
    /// Nothing is captured or ignored beforehand, so these change nothing.
    #[arg(long, hide = true, action = clap::ArgAction::Count, aliases = ["no-capture", "show-output", "include-ignored", "test"])]
    nocapture: u8,
    /// Editors pass `-Z unstable-options` with `--format json`.
    #[arg(short = 'Z', hide = true)]
    unstable: Option<String>,
}

pub(super) struct Terminal {
    bar: ProgressBar,
    log: Option<NamedTempFile>,
    is_summary: bool,
}

impl Terminal {
    pub fn new(flags: &Libtest, tests: usize) -> io::Result<Self> {
        let is_watched = io::stdout().is_terminal() && io::stderr().is_terminal();
        let has_bar = is_watched && !flags.quiet && flags.format.is_none();
        let style = ProgressStyle::with_template("{bar:32} {pos}/{len} {elapsed} {wide_msg}");
        Ok(Self {
            bar: match has_bar {
                true => ProgressBar::new(tests as u64).with_style(style.expect("a valid template")),
                false => ProgressBar::hidden(),
            },
            log: (has_bar || flags.summary)
                .then(NamedTempFile::new)
                .transpose()?,
            is_summary: flags.summary,
        })
    }

    pub fn libtest_arguments(&self, flags: &Libtest) -> libtest_mimic::Arguments {
        libtest_mimic::Arguments {
            ignored: flags.ignored,
            quiet: flags.quiet,
            format: flags.format,
            color: flags.color,
            test_threads: flags.test_threads.map(Into::into),
            logfile: (self.log.as_ref()).map(|log| log.path().to_string_lossy().into_owned()),
            ..Default::default()
        }
    }

    pub fn show(&self, test: &Test) {
        if test.outcome.is_failure() || test.outcome == Outcome::Flake {
            let reason = test.reason.as_deref().unwrap_or_default();
            self.bar
                .println(format!("{} {}: {reason}", test.outcome.word(), test.name()));
        }
        self.bar.set_message(test.name());
        self.bar.inc(1);
    }

    /// Ends one batch of tests, and starts the bar again for the next.
    pub fn restart(&self, tests: usize) -> io::Result<()> {
        self.finish()?;
        self.bar.reset();
        self.bar.set_length(tests as u64);
        Ok(())
    }

    /// Shows libtest's failures and closing line, where they went to the file.
    pub fn finish(&self) -> io::Result<()> {
        self.bar.finish_and_clear();
        if let Some(log) = &self.log {
            let text = crate::read::read_text(log.path())?;
            let closing = text.rfind("\ntest result: ").unwrap_or(text.len());
            let start = text.find("\nfailures:\n").unwrap_or(closing);
            let end = if self.is_summary { closing } else { text.len() };
            super::print(&text[start.min(end)..end])?;
        }
        Ok(())
    }

    /// Says what libtest's closing line cannot, on standard error unless it stands in for that line.
    pub fn summarise(&self, tests: &[&Test], planned: usize) -> io::Result<()> {
        for test in tests.iter().filter(|test| test.outcome == Outcome::Flake) {
            let reason = test.reason.as_deref().unwrap_or_default();
            eprintln!("flake: {}: {reason}", test.name());
        }
        if self.is_summary {
            super::print(&summary(tests))?;
        } else {
            let passed = tests.iter().filter(|test| test.outcome == Outcome::Pass);
            let notes = passed.flat_map(|test| test.notes.iter().map(|note| (&test.case, note)));
            for (case, note) in notes.collect::<BTreeSet<_>>() {
                eprintln!("note: {case}: {note}");
            }
        }
        let is_plain =
            |test: &&Test| matches!(test.outcome, Outcome::Pass | Outcome::Fail | Outcome::Skip);
        let (count, outcomes) = (tests.len(), outcomes(tests));
        if count < planned {
            eprintln!("\ninterrupted after {count} of {planned} tests: {outcomes}");
        } else if !self.is_summary && !tests.iter().all(is_plain) {
            eprintln!("outcomes: {outcomes}");
        }
        Ok(())
    }
}

/// A line for each adapter and route, and one for the whole.
fn summary(tests: &[&Test]) -> String {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for &test in tests {
        let name = format!("{} by {}", test.adapter, test.route);
        groups.entry(name).or_default().push(test);
    }
    let line = |(name, tests): (&String, &Vec<_>)| format!("{name}: {}\n", outcomes(tests));
    let lines = String::from_iter(groups.iter().map(line));
    let failed = tests.iter().filter(|test| test.outcome.is_failure());
    format!(
        "{lines}{} of {} tests failed\n",
        failed.count(),
        tests.len()
    )
}

/// Such as `7 pass, 1 skip`.
fn outcomes(tests: &[&Test]) -> String {
    let counts = Outcome::ALL.iter().filter_map(|&outcome| {
        let count = tests.iter().filter(|test| test.outcome == outcome).count();
        (count > 0).then(|| format!("{count} {}", outcome.word()))
    });
    counts.collect::<Vec<_>>().join(", ")
}
