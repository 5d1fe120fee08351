//! One case, route and adapter in, its outcome out: attempts, comparison, retries and known failures.

mod attempt;
mod known;

use web_time::Instant;

pub(crate) use self::attempt::{Attempt, Attempts, Job};
pub(crate) use self::known::KnownFailures;
use self::known::{Effect, Entry};
use crate::case::{Case, NagaGap, Source, Unrunnable};
use crate::compare::{self, Comparison};
use crate::compile::Compiler;
use crate::precision::Rules;
use crate::read::Found;
use crate::results::{AdapterIdentity, CompilerIdentity, LISTED_SKIP, Outcome, Route, Test, hash};
use crate::stop::Stop;

/// A passing test keeps this many of its checks in the result file.
const SHOWN_CHECKS: usize = 3;

pub(crate) struct Judge<Pool> {
    pub pool: Pool,
    pub compiler: Compiler,
    pub identity: CompilerIdentity,
    pub retries: u32,
    pub known: KnownFailures,
}

/// One attempt, compared.
pub(crate) struct Evidence {
    pub attempt: Attempt,
    /// One for each check, unless the attempt stopped.
    pub comparisons: Vec<Comparison>,
}

pub(crate) struct Judged {
    pub test: Test,
    /// The case and the attempt that the test reports, unless the file gave no case.
    pub evidence: Option<(Case, Evidence)>,
}

impl<Pool: Attempts> Judge<Pool> {
    pub async fn test(&self, found: &Found, route: Route, adapter: &AdapterIdentity) -> Judged {
        let start = Instant::now();
        let mut test = Test {
            case: found.name.clone(),
            route,
            adapter: adapter.id.clone(),
            outcome: Outcome::Skip,
            reason: None,
            details: None,
            stderr: None,
            notes: Vec::new(),
            seconds: 0.0,
            adapter_seconds: 0.0,
            case_hash: found.source.hash.clone(),
            module_hash: None,
            checks: Vec::new(),
            precision: Vec::new(),
        };
        let known = (self.known).entries_for(&found.name, route, adapter, &self.identity);
        let skip = (known.iter()).find(|entry| matches!(entry.effect, Effect::Skips));
        let built = match skip {
            Some(entry) => Err(Unrunnable::Unsupported(
                LISTED_SKIP.to_owned() + &entry.reason,
            )),
            None => found.build(),
        };
        let evidence = match built {
            Ok(mut case) => {
                Rules::of_backend(&adapter.backend).apply(&mut case);
                let evidence = self.decide(&mut test, &case, adapter, &known).await;
                mark_known_errors(&mut test, &known);
                Some((case, evidence))
            }
            Err(Unrunnable::Unsupported(reason)) => {
                test.reason = Some(reason);
                None
            }
            Err(Unrunnable::Invalid(mistake)) => {
                (test.outcome, test.reason) = (Outcome::Fail, Some(first_line(&mistake)));
                test.details = Some(mistake);
                None
            }
        };
        test.seconds = start.elapsed().as_secs_f64();
        Judged { test, evidence }
    }

    async fn decide(
        &self,
        test: &mut Test,
        case: &Case,
        adapter: &AdapterIdentity,
        known: &[&Entry],
    ) -> Evidence {
        let route = test.route;
        let evidence = self.attempt(case, route, adapter).await;
        evidence.describe(test);
        // Another compiler's module need not meet a fault that is not said to be that compiler's.
        let must_fail = self.compiler == Compiler::Hlslc;
        let excuses = |entry: &&&Entry| match test.outcome {
            Outcome::Pass => !entry.outcomes().is_empty() && (must_fail || entry.blames_compiler()),
            outcome => {
                entry.outcomes().contains(&outcome)
                    && (entry.blames_compiler() || !evidence.is_before_the_adapter())
            }
        };
        let listed = known.iter().find(excuses).map(|entry| &*entry.reason);
        let own = (case.expected_failure.as_deref())
            .filter(|_| must_fail || test.outcome != Outcome::Pass);
        match (test.outcome, own.or(listed)) {
            (Outcome::Skip, _) | (Outcome::Pass, None) => {}
            (Outcome::Pass, Some(reason)) => {
                test.outcome = Outcome::UnexpectedPass;
                test.reason = Some(reason.to_owned());
                test.details = Some(format!("it passed, and is listed as failing: {reason}"));
            }
            (_, Some(reason)) => {
                (test.outcome, test.reason) = (Outcome::ExpectedFailure, Some(reason.to_owned()));
            }
            (_, None) if matches!(evidence.attempt.result, Err(Stop::Refused(_))) => {}
            (_, None) => {
                for _ in 0..self.retries {
                    if self.attempt(case, route, adapter).await.outcome() == Outcome::Pass {
                        test.outcome = Outcome::Flake;
                        break;
                    }
                }
            }
        }
        let is_other = |entry: &&&Entry| {
            !entry.outcomes().is_empty() && !entry.outcomes().contains(&test.outcome)
        };
        if let Some(entry) = known.iter().find(is_other)
            && matches!(
                test.outcome,
                Outcome::Fail | Outcome::Crash | Outcome::Timeout
            )
        {
            let (listed, found) = (entry.outcomes()[0].word(), test.outcome.word());
            *test.details.get_or_insert_default() +=
                &format!("\nIts known failure has the outcome `{listed}`, and this is `{found}`.");
        }
        evidence
    }

    async fn attempt(&self, case: &Case, route: Route, adapter: &AdapterIdentity) -> Evidence {
        let job = Job {
            case,
            route,
            compiler: self.compiler,
        };
        // hlslc writes a browser's WGSL itself, and mends this gap there.
        let is_mended = |gap| gap == NagaGap::LayerCount && adapter.backend == "webgpu";
        let gap = (case.naga_lacks).filter(|&gap| route == Route::Naga && !is_mended(gap));
        let mut attempt = match gap {
            Some(gap) => Attempt::stopped(Stop::Skip(format!(
                "naga cannot express {}",
                gap.description()
            ))),
            None => self.pool.make(&job, adapter).await,
        };
        // Only HLSL is compiled for naga, and no adapter is to blame for what else it cannot read.
        if let Err(Stop::Fail(message)) = &attempt.result
            && message.starts_with("naga refused")
            && (case.shaders.iter()).any(|shader| !matches!(shader.source, Source::Hlsl(_)))
        {
            attempt.result = Err(Stop::Skip(first_line(message)));
        }
        let readbacks = attempt.result.as_deref().unwrap_or_default();
        let comparisons = compare::compare(case, readbacks).unwrap_or_else(|mistake| {
            attempt.result = Err(Stop::Refused(mistake));
            Vec::new()
        });
        Evidence {
            attempt,
            comparisons,
        }
    }
}

impl Evidence {
    pub fn wrong(&self) -> impl Iterator<Item = &Comparison> {
        self.comparisons
            .iter()
            .filter(|comparison| comparison.result.wrong > 0)
    }

    fn outcome(&self) -> Outcome {
        match self.attempt.result {
            Ok(_) if self.wrong().next().is_none() => Outcome::Pass,
            Ok(_) | Err(Stop::Refused(_) | Stop::Fail(_)) => Outcome::Fail,
            Err(Stop::Skip(_)) => Outcome::Skip,
            Err(Stop::Crash(_)) => Outcome::Crash,
            Err(Stop::Timeout(_)) => Outcome::Timeout,
        }
    }

    /// Whether it ended in the compiler, for which no adapter is to blame.
    fn is_before_the_adapter(&self) -> bool {
        self.attempt.modules.as_ref().is_none_or(Vec::is_empty)
            || matches!(self.attempt.result, Err(Stop::Refused(_)))
    }

    fn describe(&self, test: &mut Test) {
        let attempt = &self.attempt;
        test.outcome = self.outcome();
        test.notes.clone_from(&attempt.notes);
        test.adapter_seconds = attempt.adapter_time.as_secs_f64();
        test.precision = self
            .comparisons
            .iter()
            .filter_map(|each| each.precision.clone())
            .collect();
        test.module_hash = (attempt.modules.as_ref())
            .filter(|modules| !modules.is_empty())
            .map(|modules| {
                hash(
                    modules
                        .iter()
                        .map(|module| bytemuck::cast_slice(&module.words)),
                )
            });
        let details = match &attempt.result {
            Err(Stop::Skip(reason)) => return test.reason = Some(reason.clone()),
            Ok(_) if test.outcome == Outcome::Pass => {
                let shown = self.comparisons.iter().take(SHOWN_CHECKS);
                return test.checks = shown.map(|each| each.result.clone()).collect();
            }
            Ok(_) => {
                test.checks = self.wrong().map(|each| each.result.clone()).collect();
                test.checks.iter().map(compare::table).collect()
            }
            Err(stop @ (Stop::Crash(_) | Stop::Timeout(_))) if attempt.modules.is_none() => {
                format!("while compiling, {}", stop.message())
            }
            Err(stop) => stop.message().to_owned(),
        };
        test.reason = Some(first_line(&details));
        test.details = Some(details.trim().to_owned());
        test.stderr = Some(attempt.stderr.clone()).filter(|text| !text.is_empty());
    }
}

fn mark_known_errors(test: &mut Test, known: &[&Entry]) {
    for precision in &mut test.precision {
        let covers = |entry: &&&Entry| matches!(entry.effect, Effect::Errs(ulps) if precision.worst_ulps <= ulps);
        precision.known = known.iter().find(covers).map(|entry| entry.reason.clone());
    }
}

fn first_line(text: &str) -> String {
    text.trim().lines().next().unwrap_or_default().to_owned()
}
