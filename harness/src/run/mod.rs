//! A plan of tests in; libtest's output, the reports and an exit code out.
//!
//! libtest-mimic's threads each drive one worker. The main thread only waits, for them or for
//! Ctrl-C, and then closes the reports, so an interrupted run keeps every test that had finished.

mod copy;
mod junit;
mod record;
mod reproduce;
mod select;
mod terminal;

use std::io::{self, ErrorKind, Write};
use std::panic;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, Mutex, MutexGuard, mpsc};

use anyhow::bail;
use libtest_mimic::{Completion, Failed, Trial};

pub(crate) use self::record::{Recorder, Reports};
pub(crate) use self::select::{Plan, Planned, Selection, named_adapters};
pub(crate) use self::terminal::Libtest;
use self::terminal::Terminal;
use crate::judge::Judge;
use crate::results::{Outcome, Run, Test};
use crate::stop::Stop;
use crate::worker::Pool;

/// What shells give a process that SIGINT ended.
pub(crate) const INTERRUPTED: u8 = 130;
/// What libtest gives a run with a failure.
const FAILED: u8 = 101;

pub(crate) struct Settings {
    pub selection: Selection,
    pub libtest: Libtest,
    pub reports: Reports,
    pub retries: u32,
    /// Holds a folder for each failure.
    pub failures: PathBuf,
}

/// What the threads of a run share.
struct Session {
    judge: Judge<Pool>,
    terminal: Terminal,
    failures: PathBuf,
    repeated_flags: Vec<String>,
    /// The native tests of the cases that the spirv route has skipped.
    fallbacks: Mutex<Vec<Planned>>,
    /// `None` once the reports are closed.
    recorder: Mutex<Option<Recorder>>,
}

enum Ending {
    Passed,
    Failed,
    Interrupted,
    /// libtest-mimic panicked, as it does where it cannot write.
    Unwritable,
}

pub(crate) fn run(settings: Settings, mut plan: Plan, mut header: Run) -> anyhow::Result<ExitCode> {
    let Settings {
        selection, libtest, ..
    } = &settings;
    if libtest.list {
        return list(&plan, libtest);
    }
    let pool = selection.pool();
    let is_whole = libtest.ignored || open_adapters(&pool, &mut plan, &mut header)?;
    let selected = plan.tests.iter().filter(|test| test.is_selected).count();
    let terminal = Terminal::new(libtest, selected)?;
    let arguments = terminal.libtest_arguments(libtest);
    let session = Arc::new(Session {
        judge: Judge {
            pool,
            compiler: selection.compiler,
            identity: header.compiler.clone(),
            retries: settings.retries,
            known: plan.known,
        },
        terminal,
        repeated_flags: selection.repeated_flags(),
        failures: settings.failures.clone(),
        fallbacks: Mutex::default(),
        recorder: Mutex::new(
            (!libtest.ignored)
                .then(|| Recorder::start(settings.reports, header))
                .transpose()?,
        ),
    });
    let (tests, runner) = (plan.tests, session.clone());
    let (finished, ended) = mpsc::channel();
    let interrupted = finished.clone();
    ctrlc::set_handler(move || drop(interrupted.send(Ending::Interrupted)))?;
    let report_panic = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !(info.location()).is_some_and(|place| place.file().contains("libtest-mimic")) {
            report_panic(info);
        }
    }));
    std::thread::spawn(move || {
        let run = panic::AssertUnwindSafe(|| runner.run_all(arguments, tests));
        finished.send(panic::catch_unwind(run).unwrap_or(Ending::Unwritable))
    });
    let ending = ended.recv()?;
    session.finish(selected + session.fallbacks().len())?;
    Ok(match ending {
        Ending::Passed if is_whole => ExitCode::SUCCESS,
        Ending::Passed | Ending::Failed => ExitCode::from(FAILED),
        Ending::Interrupted => ExitCode::from(INTERRUPTED),
        Ending::Unwritable => bail!("standard output is closed or full"),
    })
}

/// Leaves out each adapter that cannot be opened, with one message, and says whether all could be.
fn open_adapters(pool: &Pool, plan: &mut Plan, header: &mut Run) -> anyhow::Result<bool> {
    for adapter in &plan.adapters {
        let mut own = plan
            .tests
            .iter()
            .filter(|test| test.adapter.id == adapter.id);
        let Some(first) = own.find(|test| test.is_selected) else {
            continue;
        };
        let attempt = pool.open(first.route, adapter);
        let why = match attempt.result {
            Ok(_) | Err(Stop::Skip(_)) => continue,
            Err(Stop::Refused(message)) => bail!(message),
            Err(stop) => format!("{}\n{}", stop.message(), attempt.stderr),
        };
        let message = format!(
            "{} cannot be opened, so none of its tests ran: {}",
            adapter.id,
            why.trim_end()
        );
        header.adapters.retain(|each| each.id != adapter.id);
        if header.adapters.is_empty() {
            bail!(message);
        }
        eprintln!("error: {message}");
        plan.tests.retain(|test| test.adapter.id != adapter.id);
    }
    Ok(header.adapters.len() == plan.adapters.len())
}

/// As libtest lists tests. None is ignored beforehand.
fn list(plan: &Plan, libtest: &Libtest) -> anyhow::Result<ExitCode> {
    let listed = (plan.tests.iter()).filter(|test| test.is_selected && !libtest.ignored);
    let text: String = listed
        .map(|test| format!("{}: test\n", test.name))
        .collect();
    print(&text)?;
    Ok(ExitCode::SUCCESS)
}

/// A reader that stops early, such as `head`, does not change the verdict.
pub(crate) fn print(text: &str) -> io::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

impl Session {
    /// Which tests the native route must run is known only when the others have, so they are a
    /// second batch.
    fn run_all(
        self: &Arc<Self>,
        mut arguments: libtest_mimic::Arguments,
        tests: Vec<Planned>,
    ) -> Ending {
        // libtest-mimic takes one filter, so tests that ours leave out get a name that it skips. It
        // still counts them as filtered out.
        const LEFT_OUT: &str = "\0";
        arguments.skip = vec![LEFT_OUT.into()];
        let trial = |planned: Planned| {
            let name = if planned.is_selected {
                planned.name.clone()
            } else {
                LEFT_OUT.into()
            };
            let session = self.clone();
            Trial::ignorable_test(name, move || session.test(&planned))
        };
        let fails = |tests: Vec<_>| {
            libtest_mimic::run(&arguments, tests.into_iter().map(trial).collect()).has_failed()
        };
        let mut has_failed = fails(tests);
        let mut fallbacks = self.fallbacks().clone();
        if !fallbacks.is_empty() {
            if self.terminal.restart(fallbacks.len()).is_err() {
                return Ending::Unwritable;
            }
            fallbacks.sort_by(|a, b| (&a.adapter.id, &a.name).cmp(&(&b.adapter.id, &b.name)));
            has_failed |= fails(fallbacks);
        }
        if has_failed {
            Ending::Failed
        } else {
            Ending::Passed
        }
    }

    fn fallbacks(&self) -> MutexGuard<'_, Vec<Planned>> {
        self.fallbacks.lock().expect("no holder panics")
    }

    fn test(&self, planned: &Planned) -> Result<Completion, Failed> {
        let judged = self
            .judge
            .judge(&planned.found, planned.route, &planned.adapter);
        let test = &judged.test;
        let reason = test.reason.as_deref().unwrap_or_default();
        let mut message = failure_message(test);
        if judged.evidence.is_some()
            && (test.outcome.is_failure() || test.outcome == Outcome::Flake)
        {
            let folder = reproduce::folder(&self.failures, &planned.name);
            message +=
                &match reproduce::write(&folder, &planned.found, &judged, &self.repeated_flags) {
                    Ok(command) => format!("\nTo reproduce: {}", command.trim_end()),
                    Err(error) => format!("\ncannot write {}: {error}", folder.display()),
                };
        }
        if test.outcome == Outcome::Skip && judged.evidence.is_some() {
            self.fallbacks()
                .extend(planned.fallback.as_deref().cloned());
        }
        let completion = match test.outcome {
            Outcome::Pass | Outcome::Flake => Ok(Completion::Completed),
            Outcome::Skip => Ok(Completion::ignored_with(reason)),
            Outcome::ExpectedFailure => {
                Ok(Completion::ignored_with(format!("known failure: {reason}")))
            }
            _ => Err(message.into()),
        };
        if let Some(recorder) = &mut *self.recorder.lock().expect("no holder panics") {
            self.terminal.show(test);
            recorder.add(judged.test, &planned.found.source);
        }
        completion
    }

    fn finish(&self, planned: usize) -> anyhow::Result<()> {
        let Some(recorder) = self.recorder.lock().expect("no holder panics").take() else {
            return Ok(());
        };
        self.terminal.finish()?;
        (self.terminal).summarise(&recorder.tests().collect::<Vec<_>>(), planned)?;
        recorder.finish(planned)
    }
}

fn failure_message(test: &Test) -> String {
    let mut message = test.details.clone().unwrap_or_default();
    if let Some(stderr) = &test.stderr {
        message += &format!("\nThe worker printed:\n{stderr}");
    }
    message
}
