//! A case and an adapter in; what was read back, or why nothing was, out.
//!
//! Compilers and drivers run only in worker processes, which live from case to case. The parent
//! never loads a driver, so a crash or a hang costs one attempt and one worker. A worker serves one
//! adapter, and there are never more workers than attempts that have run at once.

mod process;
mod protocol;
mod serve;

use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};

use self::process::Worker;
use self::protocol::{Reply, Request};
pub(crate) use self::serve::serve_if_asked;
use crate::case::Case;
use crate::execute::{self, BACKENDS};
pub(crate) use crate::judge::{Attempt, Job};
use crate::judge::{Attempts, Judge, Judged};
use crate::read::Found;
use crate::results::{AdapterIdentity, Route};
use crate::stop::Stop;

const LISTING_TIMEOUT: Duration = Duration::from_secs(60);

/// Whether workers run under their API's validation: on Vulkan, the Khronos layer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Validation {
    Off,
    On,
}

impl Validation {
    /// On where the flag is given or `WGPU_VALIDATION` asks for it.
    pub fn new(has_flag: bool) -> Self {
        match has_flag || execute::is_validation_asked() {
            true => Self::On,
            false => Self::Off,
        }
    }

    fn variables(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Off => &[("WGPU_VALIDATION", "0")],
            // The layer would stop repeating a message, and later tests would pass with its fault.
            Self::On => &[
                ("WGPU_VALIDATION", "1"),
                ("VK_KHRONOS_VALIDATION_VALIDATE_SYNC", "true"),
                ("VK_KHRONOS_VALIDATION_ENABLE_MESSAGE_LIMIT", "false"),
            ],
        }
    }
}

pub(crate) struct Pool {
    timeout: Duration,
    validation: Validation,
    /// Each with the id of its adapter.
    idle: Mutex<Vec<(String, Worker)>>,
}

/// Every adapter. Fails, and says what to install, where there is none.
pub(crate) fn adapters() -> anyhow::Result<Vec<AdapterIdentity>> {
    let workers = BACKENDS.map(|backend| {
        let worker = Worker::start(Validation::Off).context("cannot start a worker")?;
        worker.send(&Request::List(backend.into()));
        anyhow::Ok((backend, worker))
    });
    let mut found = Vec::new();
    for worker in workers {
        let (backend, mut worker) = worker?;
        match worker.receive(Instant::now(), LISTING_TIMEOUT) {
            Ok(Reply::Adapters(adapters)) => found.extend(adapters),
            Ok(_) => unreachable!("a listing has one reply"),
            Err(stop) => bail!(
                "cannot list the {backend} adapters: {}\n{}\nSet WGPU_BACKEND to leave that backend out.",
                stop.message(),
                worker.take_output()
            ),
        }
    }
    if found.is_empty() {
        bail!(
            "there is no graphics adapter. Install a GPU driver, or a software one such as \
             lavapipe (Debian and Ubuntu: `apt install mesa-vulkan-drivers`)"
        );
    }
    Ok(found)
}

impl Pool {
    pub fn new(timeout: Duration) -> Self {
        Self::validating(timeout, Validation::new(false))
    }

    pub fn validating(timeout: Duration, validation: Validation) -> Self {
        let idle = Mutex::default();
        Self {
            timeout,
            validation,
            idle,
        }
    }

    /// Opens a device, which the worker keeps for the tests. A missing validation layer is
    /// [`Stop::Refused`].
    pub fn open(&self, route: Route, adapter: &AdapterIdentity) -> Attempt {
        let timeout = self.timeout.max(LISTING_TIMEOUT);
        self.request(
            &Request::Open(route, adapter.clone().into()),
            adapter,
            timeout,
        )
    }

    pub fn attempt(&self, job: &Job<'_>, adapter: &AdapterIdentity) -> Attempt {
        let request = Request::Run(job.case, job.route, job.compiler, adapter.clone().into());
        self.request(&request, adapter, self.timeout)
    }

    fn request(
        &self,
        request: &Request<&Case>,
        adapter: &AdapterIdentity,
        timeout: Duration,
    ) -> Attempt {
        let mut worker = match self.take(&adapter.id) {
            Ok(worker) => worker,
            Err(error) => {
                return Attempt::stopped(Stop::Crash(format!("cannot start a worker: {error}")));
            }
        };
        worker.send(request);
        let (start, mut modules, mut notes) = (Instant::now(), None, Vec::new());
        let (result, adapter_time) = loop {
            match worker.receive(start, timeout) {
                Ok(Reply::Compiled(compiled, noted)) => (modules, notes) = (Some(compiled), noted),
                Ok(Reply::Finished(result, time)) => break (result, time),
                Ok(Reply::Adapters(_)) => unreachable!("no listing was asked for"),
                Err(stop) => break (Err(stop), Duration::ZERO),
            }
        };
        let stderr = worker.take_output();
        if !matches!(result, Err(Stop::Crash(_) | Stop::Timeout(_))) {
            self.idle().push((adapter.id.clone(), worker));
        }
        Attempt {
            modules,
            result,
            stderr,
            notes,
            adapter_time,
        }
    }

    fn idle(&self) -> std::sync::MutexGuard<'_, Vec<(String, Worker)>> {
        self.idle.lock().expect("no holder panics")
    }

    /// An idle worker of this adapter, or else a new one in the place of another adapter's.
    fn take(&self, adapter: &str) -> std::io::Result<Worker> {
        let mut idle = self.idle();
        if let Some(index) = idle.iter().position(|(id, _)| id == adapter) {
            return Ok(idle.swap_remove(index).1);
        }
        let retired = idle.pop();
        drop((idle, retired));
        Worker::start(self.validation)
    }
}

impl Attempts for Pool {
    async fn make(&self, job: &Job<'_>, adapter: &AdapterIdentity) -> Attempt {
        self.attempt(job, adapter)
    }
}

impl Judge<Pool> {
    pub fn judge(&self, found: &Found, route: Route, adapter: &AdapterIdentity) -> Judged {
        pollster::block_on(self.test(found, route, adapter))
    }
}
