//! One try at a case, and whatever makes it: a pool of processes, or a browser's device.

use std::time::Duration;

use crate::case::Case;
use crate::compile::Compiler;
use crate::execute::Readback;
use crate::prepare::Module;
use crate::results::{AdapterIdentity, Route};
use crate::stop::Stop;

pub(crate) trait Attempts {
    /// Only a browser's is ever pending.
    async fn make(&self, job: &Job<'_>, adapter: &AdapterIdentity) -> Attempt;
}

pub(crate) struct Job<'a> {
    pub case: &'a Case,
    pub route: Route,
    pub compiler: Compiler,
}

pub(crate) struct Attempt {
    /// `None` when the worker did not get through compiling.
    pub modules: Option<Vec<Module>>,
    /// One read-back for each check.
    pub result: Result<Vec<Readback>, Stop>,
    pub stderr: String,
    /// What the harness did for the case that a host program would not.
    pub notes: Vec<String>,
    /// What wgpu and the driver took, where the worker lived to say.
    pub adapter_time: Duration,
}

impl Attempt {
    /// One that never reached a worker.
    pub fn stopped(stop: Stop) -> Self {
        Self {
            modules: None,
            result: Err(stop),
            stderr: String::new(),
            notes: Vec::new(),
            adapter_time: Duration::ZERO,
        }
    }
}
