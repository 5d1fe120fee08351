//! What a command line asks for, and running it.
//!
//! Jobs run in parallel, but what they print comes out in the order of the command line.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use crate::Compiler;
#[cfg(feature = "cli")]
use rayon::prelude::*;

use super::flags::arguments::Arguments;
use super::job::{Job, Outcome};
use super::reporter::Reporter;

pub(crate) enum Request {
    /// Help, a version or completions.
    Print(String),
    /// clap's help, or its complaint.
    #[cfg(feature = "cli")]
    Usage(clap::Error),
    /// A real DXC, and the arguments to run it with.
    PassOn(OsString, Arguments),
    Run(Plan),
}

pub(crate) struct Plan {
    pub jobs: Vec<Job>,
    pub reporter: Reporter,
    /// The most threads to use; zero is one for each core.
    pub threads: usize,
    /// A folder to make for the outputs.
    pub folder: Option<PathBuf>,
}

impl Plan {
    pub(crate) fn new(jobs: Vec<Job>, reporter: Reporter) -> Self {
        Self {
            jobs,
            reporter,
            threads: 0,
            folder: None,
        }
    }

    /// Returns the exit status.
    #[cfg(feature = "cli")]
    pub(crate) fn run(self) -> Result<u8, String> {
        self.refuse_to_lose_files()?;
        if let Some(folder) = &self.folder {
            fs::create_dir_all(folder)
                .map_err(|error| format!("cannot make {}: {error}", folder.display()))?;
        }
        // The process ends next, which frees the lexed files faster than dropping them would.
        let compiler = ManuallyDrop::new(Compiler::new());
        let run = |job: &Job| job.run(&compiler, &self.reporter);
        let outcomes: Vec<Outcome> = if self.jobs.len() == 1 || self.threads == 1 {
            self.jobs.iter().map(run).collect()
        } else {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads);
            let pool = pool
                .build()
                .map_err(|error| format!("cannot start threads: {error}"))?;
            pool.install(|| self.jobs.par_iter().map(run).collect())
        };
        let mut status = 0;
        for outcome in outcomes {
            for (destination, bytes) in &outcome.printed {
                destination.write(bytes)?;
            }
            status = status.max(outcome.status);
        }
        Ok(status)
    }

    fn refuse_to_lose_files(&self) -> Result<(), String> {
        let existing = self.jobs.iter().flat_map(Job::files_written);
        let existing: HashSet<_> = existing.flat_map(|path| path.canonicalize()).collect();
        if !existing.is_empty() {
            for input in self.jobs.iter().filter_map(|job| job.input.path()) {
                if input.is_file()
                    && input
                        .canonicalize()
                        .is_ok_and(|path| existing.contains(&path))
                {
                    return Err(format!("the output would overwrite {}", input.display()));
                }
            }
        }
        let mut written = HashSet::new();
        for path in self.jobs.iter().flat_map(Job::files_written) {
            let is_device = || path.exists() && !path.is_file();
            if !written.insert(path) && !is_device() {
                return Err(format!(
                    "two outputs would be written to {}",
                    path.display()
                ));
            }
        }
        Ok(())
    }
}
