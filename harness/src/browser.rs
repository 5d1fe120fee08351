//! The way in for the site's pages: files in, the lines of a result file out. It is no part of the API.
//!
//! A page is what the parent process is to the program, and this runs in its worker. A panic or a
//! hang therefore ends it, and the page has the next one judge that test by [`Session::stopped`].

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, anyhow};
use web_time::{Instant, SystemTime};

use crate::case::Case;
use crate::compile::Compiler;
use crate::execute::browser::{Device, Platform};
use crate::execute::{self, Readback};
use crate::files;
use crate::judge::{Attempt, Attempts, Job, Judge, KnownFailures};
use crate::prepare::{Preparer, Program};
use crate::read::{Found, Suite};
use crate::results::{self, AdapterIdentity, Line, Route, Run};
use crate::stop::Stop;

/// The cases of the files that were added before it was made, on one adapter.
pub struct Session {
    cases: Vec<Found>,
    adapter: AdapterIdentity,
    judge: Judge<Worker>,
}

/// What the page saw of a test whose worker never answered.
pub struct Ending {
    /// Otherwise it crashed.
    pub has_hung: bool,
    /// Whether compiling it again has ended a worker too, so that no adapter is to blame.
    pub is_in_compiler: bool,
    pub message: String,
}

#[derive(Default)]
struct Worker {
    device: RefCell<Option<Rc<Device>>>,
    /// Takes the place of the next attempt's execution.
    ending: RefCell<Option<Ending>>,
}

/// `path` is relative to the suite.
pub fn add_file(path: &str, contents: Vec<u8>) {
    files::write(Path::new(path), contents);
}

impl Session {
    /// `platform` is JSON, with the fields of `Platform` in the site's `gpu.ts`.
    pub fn new(platform: &str) -> anyhow::Result<Self> {
        let suite = Suite::in_memory();
        Ok(Self {
            cases: suite.browser_cases(&files::all()),
            adapter: serde_json::from_str::<Platform>(platform)?.identity(),
            judge: Judge {
                pool: Worker::default(),
                compiler: Compiler::Hlslc,
                identity: Compiler::Hlslc.identity()?,
                // A browser takes WebGPU away from a page that keeps losing devices.
                retries: 0,
                known: KnownFailures::of_suite(&suite)?,
            },
        })
    }

    pub fn names(&self) -> Vec<String> {
        self.cases.iter().map(|found| found.name.clone()).collect()
    }

    /// The `run` line of a run that starts now.
    pub fn header(
        &self,
        machine: String,
        commit: Option<String>,
        filtered: bool,
    ) -> anyhow::Result<String> {
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH)?;
        let unique = format!("{} {now:?}", self.adapter.id);
        let run = Run {
            version: results::VERSION,
            id: results::hash([unique.as_bytes()]),
            time: now.as_secs(),
            commit,
            machine,
            harness_version: env!("CARGO_PKG_VERSION").into(),
            compiler: self.judge.identity.clone(),
            adapters: vec![self.adapter.clone()],
            routes: vec![Route::Naga],
            shard: None,
            batch: None,
            label: None,
            filtered,
            validated: false,
        };
        Ok(serde_json::to_string(&Line::Run(run.into()))?)
    }

    /// Opens a device, unless the last one still works.
    pub async fn open(&self) -> anyhow::Result<()> {
        let opened = self.judge.pool.device().await;
        opened
            .map(drop)
            .map_err(|stop| anyhow!(stop.message().to_owned()))
    }

    /// The case's `source` line and its `test` line, as a JSON array.
    pub async fn run(&self, name: &str) -> anyhow::Result<String> {
        let found = self.cases.iter().find(|found| found.name == name);
        let found = found.with_context(|| format!("no case is called `{name}`"))?;
        let judged = self.judge.test(found, Route::Naga, &self.adapter).await;
        let source = Line::Source((*found.source).clone());
        Ok(serde_json::to_string(&[
            source,
            Line::Test(judged.test.into()),
        ])?)
    }

    /// As [`Self::run`], known failures and all, for a test that is not to reach the adapter again.
    pub async fn stopped(&self, name: &str, ending: Ending) -> anyhow::Result<String> {
        self.judge.pool.ending.replace(Some(ending));
        let lines = self.run(name).await;
        self.judge.pool.ending.take();
        lines
    }
}

impl Ending {
    fn stop(self) -> Stop {
        match self.has_hung {
            true => Stop::Timeout(self.message),
            false => Stop::Crash(self.message),
        }
    }
}

impl Worker {
    async fn device(&self) -> Result<Rc<Device>, Stop> {
        let device = match self.device.take() {
            Some(device) if !device.is_lost() => device,
            _ => Rc::new(Device::open().await?),
        };
        self.device.replace(Some(device.clone()));
        Ok(device)
    }

    async fn execute(
        &self,
        case: &Case,
        programs: Vec<Option<Program>>,
    ) -> Result<Vec<Readback>, Stop> {
        if programs.iter().all(Option::is_none) && case.checks().next().is_none() {
            return Ok(Vec::new());
        }
        self.device().await?.execute(case, programs).await
    }
}

impl Attempts for Worker {
    async fn make(&self, job: &Job<'_>, _: &AdapterIdentity) -> Attempt {
        let ending = match self.ending.take() {
            Some(ending) if ending.is_in_compiler => return Attempt::stopped(ending.stop()),
            ending => ending,
        };
        let (mut case, mut preparer) = (job.case.clone(), Preparer::for_browser());
        let programs = execute::admit(&case, job.route).and_then(|()| preparer.prepare(&mut case));
        let start = Instant::now();
        let (result, adapter_time) = match (programs, ending) {
            (Err(stop), _) => (Err(stop), Duration::ZERO),
            (_, Some(ending)) => (Err(ending.stop()), Duration::ZERO),
            (Ok(programs), None) => (self.execute(&case, programs).await, start.elapsed()),
        };
        Attempt {
            modules: Some(preparer.modules),
            result,
            stderr: String::new(),
            notes: preparer.notes,
            adapter_time,
        }
    }
}
