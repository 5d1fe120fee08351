//! `shadeproof hunt`.

use std::collections::BTreeSet;
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::iter::{ParallelBridge, ParallelIterator};

use super::run::Origin;
use crate::compile::Compiler;
use crate::hunt::{self, Feature, Features, Ground, Hunt};
use crate::judge::Judge;
use crate::read;
use crate::reduce::{self, Targets};
use crate::results::{self, CaseSource, Outcome, Route, Run, Shard, Test};
use crate::run::{INTERRUPTED, Recorder, Reports, print};
use crate::worker::{Pool, Validation};

const USUAL_COUNT: u64 = 100;
/// The test that stands for all of a target's programs in the results.
const PROGRAMS: &str = "hunt/programs";

#[derive(clap::Args)]
#[command(after_help = "Exit codes: 0 nothing found, 1 something found, 2 error")]
pub(super) struct Arguments {
    /// The first program's seed. The others count up from it
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many programs [default: 100, or as many as fit in --minutes]
    #[arg(long, value_name = "N")]
    count: Option<NonZero<u64>>,
    /// Starts no program after this long
    #[arg(long, value_name = "N", value_parser = minutes)]
    minutes: Option<Duration>,
    /// Starts no program once there are this many findings
    #[arg(long, value_name = "N")]
    findings: Option<NonZero<usize>>,
    /// Runs the Ith of N parts of the seeds, counted from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Leaves features out of the programs, to hunt past a known fault
    #[arg(long, value_name = "FEATURE", value_delimiter = ',')]
    without: Vec<Feature>,
    /// Saves each finding's whole program
    #[arg(long)]
    no_reduce: bool,
    /// Prints the programs and runs none
    #[arg(long)]
    print: bool,
    /// The suite that findings are saved in
    #[arg(long, value_name = "SUITE", default_value = "target/hunt")]
    save: PathBuf,
    /// Only adapters with this in their id, device or driver. May be repeated
    #[arg(long, value_name = "NAME", help_heading = "As in run")]
    adapter: Vec<String>,
    /// Only this route. May be repeated [default: spirv and naga]
    #[arg(long, value_delimiter = ',', help_heading = "As in run")]
    route: Vec<Route>,
    /// hlslc, glslang, dxc or slangc, or the path of one
    #[arg(long, default_value_t, help_heading = "As in run")]
    compiler: Compiler,
    /// How many workers run at once [default: the number of cores]
    #[arg(
        short,
        long,
        alias = "test-threads",
        value_name = "N",
        help_heading = "As in run"
    )]
    jobs: Option<NonZero<usize>>,
    /// The seconds that one attempt at a program may take
    #[arg(
        long,
        value_name = "SECONDS",
        default_value = "60",
        help_heading = "As in run"
    )]
    timeout: NonZero<u32>,
    /// How many times a failure is tried again. One that then passes is saved unreduced
    #[arg(
        long,
        value_name = "N",
        default_value_t = 1,
        help_heading = "As in run"
    )]
    retries: u32,
    /// Runs under Vulkan's validation layer, whose errors are then findings
    #[arg(long, help_heading = "As in run")]
    validate: bool,
    #[command(flatten)]
    reports: Reports,
    #[command(flatten)]
    origin: Origin,
}

fn minutes(text: &str) -> anyhow::Result<Duration> {
    let duration = Duration::try_from_secs_f64(60.0 * text.parse::<f64>()?).ok();
    duration
        .filter(|time| !time.is_zero())
        .context("it must be more than 0")
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let left_out: Features = arguments.without.iter().copied().collect();
    if arguments.print {
        for seed in arguments
            .seeds()
            .take(arguments.limit().unwrap_or(USUAL_COUNT) as usize)
        {
            print(&format!(
                "// Seed {seed}\n{}\n",
                hunt::generate(seed, &left_out).file
            ))?;
        }
        return Ok(ExitCode::SUCCESS);
    }
    reduce::catch_interrupts()?;
    let (start, hunt) = (Instant::now(), arguments.prepare(&left_out)?);
    let (seeds, bar, pool) = (arguments.seeds(), arguments.bar()?, arguments.pool());
    let mut adapters: Vec<_> = hunt
        .grounds
        .iter()
        .map(|each| each.target.adapter.clone())
        .collect();
    adapters.dedup();
    let routes: BTreeSet<_> = hunt.grounds.iter().map(|each| each.target.route).collect();
    let choice = format!(
        "{PROGRAMS} {} {:?} {}",
        arguments.seed,
        arguments.limit(),
        hunt::list(&left_out)
    );
    let header = Run {
        routes: routes.into_iter().collect(),
        shard: arguments.shard,
        filtered: true,
        validated: Validation::new(arguments.validate) == Validation::On,
        ..(arguments.origin).header(arguments.compiler.identity()?, adapters, || None)?
    };
    let recorder = Recorder::start(arguments.reports, header)?;
    let goes_on = |_: &u64| {
        !reduce::is_interrupted()
            && arguments
                .minutes
                .is_none_or(|limit| start.elapsed() < limit)
            && (arguments.findings).is_none_or(|limit| hunt.findings().len() < limit.get())
    };
    let try_seed = |seed| {
        hunt.try_seed(seed, &|report| bar.suspend(|| drop(print(report))))?;
        bar.set_message(format!("{} found", hunt.findings().len()));
        bar.inc(1);
        anyhow::Ok(())
    };
    let jobs = arguments
        .jobs
        .map_or_else(thread::available_parallelism, Ok)?;
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(jobs.get())
        .build()?;
    threads.install(|| {
        seeds
            .take_while(goes_on)
            .par_bridge()
            .try_for_each(try_seed)
    })?;
    let programs = bar.position();
    bar.finish_and_clear();
    summarise(&hunt, programs, start.elapsed())?;
    record(&hunt, &choice, recorder, pool)?;
    let has_run = |ground: &Ground| ground.run.load(Ordering::Relaxed) > 0;
    Ok(
        match (hunt.findings().is_empty(), reduce::is_interrupted()) {
            (false, _) => ExitCode::FAILURE,
            (true, true) => INTERRUPTED.into(),
            (true, false) => {
                ensure!(
                    programs == 0 || hunt.grounds.iter().any(has_run),
                    "every program was skipped"
                );
                ExitCode::SUCCESS
            }
        },
    )
}

impl Arguments {
    /// Of the programs of all shards.
    fn limit(&self) -> Option<u64> {
        (self.count.map(NonZero::get)).or(self.minutes.is_none().then_some(USUAL_COUNT))
    }

    fn seeds(&self) -> impl Iterator<Item = u64> + use<> {
        let (index, count) = self
            .shard
            .map_or((1, 1), |shard| (shard.index, shard.count));
        let (first, end) = (self.seed, self.limit().unwrap_or(u64::MAX));
        let steps = (u64::from(index - 1)..end).step_by(count as usize);
        steps.map(move |step| first.wrapping_add(step))
    }

    fn bar(&self) -> anyhow::Result<ProgressBar> {
        let (length, template) = match self.limit() {
            Some(_) => (
                self.seeds().size_hint().0,
                "{bar:32} {pos}/{len} {elapsed} {msg}",
            ),
            None => (0, "{spinner} {pos} programs {elapsed} {msg}"),
        };
        Ok(ProgressBar::new(length as u64).with_style(ProgressStyle::with_template(template)?))
    }

    fn pool(&self) -> Pool {
        let timeout = Duration::from_secs(self.timeout.get().into());
        Pool::validating(timeout, Validation::new(self.validate))
    }

    fn prepare(&self, left_out: &Features) -> anyhow::Result<Hunt> {
        let targets = Targets::new()?;
        let mut grounds = Vec::new();
        for target in targets.chosen(&self.adapter, &self.route, self.compiler)? {
            let ground = Ground::new(target, left_out, self.pool())?;
            let lacks = &ground.without - left_out;
            if !lacks.is_empty() {
                print(&format!("{} lacks {}\n", ground.target, hunt::list(&lacks)))?;
            }
            grounds.push(ground);
        }
        Ok(Hunt {
            targets,
            grounds,
            spare: self.pool(),
            suite: self.save.clone(),
            retries: self.retries,
            reduces: !self.no_reduce,
            findings: Mutex::default(),
        })
    }
}

fn tally(hunt: &Hunt, ground: &Ground) -> (usize, String) {
    let findings = hunt.findings();
    let found = (findings.iter()).filter(|each| each.targets.contains(&ground.target));
    let [run, skipped] = [&ground.run, &ground.skipped].map(|count| count.load(Ordering::Relaxed));
    let found = found.count();
    (
        found,
        format!("{run} run, {skipped} skipped, {found} found"),
    )
}

fn summarise(hunt: &Hunt, programs: u64, time: Duration) -> anyhow::Result<()> {
    let mut text = String::from("\n");
    for finding in hunt.findings().iter() {
        let seeds: Vec<_> = finding.seeds.iter().take(8).map(u64::to_string).collect();
        let more = finding.seeds.len() - seeds.len();
        text += &format!("{}: seeds {}", finding.path.display(), seeds.join(", "));
        text += &if more > 0 {
            format!(" and {more} more\n")
        } else {
            "\n".into()
        };
    }
    for ground in &hunt.grounds {
        text += &format!("{}: {}\n", ground.target, tally(hunt, ground).1);
    }
    let (seconds, found) = (time.as_secs_f64(), hunt.findings().len());
    let rate = programs as f64 / seconds;
    text += &format!(
        "hunt result: {found} found in {programs} programs; {seconds:.1} s, {rate:.1} a second\n"
    );
    Ok(print(&text)?)
}

/// One test for each target's programs, and one for each finding on each target that has it.
///
/// The programs have no one source or module. `choice`, which says what they were, stands for the
/// first and the compiler's version for the second, so that the history can tell what changed.
fn record(hunt: &Hunt, choice: &str, mut recorder: Recorder, pool: Pool) -> anyhow::Result<()> {
    let compiler = hunt.grounds[0].target.compiler;
    let identity = compiler.identity()?;
    let source = CaseSource {
        hash: results::hash([choice.as_bytes()]),
        files: Vec::new(),
    };
    for ground in &hunt.grounds {
        let (found, reason) = tally(hunt, ground);
        let test = Test {
            case: PROGRAMS.into(),
            route: ground.target.route,
            adapter: ground.target.adapter.id.clone(),
            outcome: match (found, ground.run.load(Ordering::Relaxed)) {
                (0, 0) => Outcome::Skip,
                (0, _) => Outcome::Pass,
                _ => Outcome::Fail,
            },
            details: (found > 0).then(|| reason.clone()),
            reason: Some(reason),
            stderr: None,
            seconds: 0.0,
            adapter_seconds: 0.0,
            case_hash: source.hash.clone(),
            module_hash: Some(results::hash([identity.version.as_bytes()])),
            notes: Vec::new(),
            checks: Vec::new(),
            precision: Vec::new(),
        };
        recorder.add(test, &source);
    }
    let judge = Judge {
        pool,
        compiler,
        identity,
        retries: 0,
        known: Default::default(),
    };
    for finding in hunt.findings().iter() {
        for found in read::find(&finding.path, &|_| true)? {
            for target in &finding.targets {
                let judged = judge.judge(&found, target.route, &target.adapter);
                recorder.add(judged.test, &found.source);
            }
        }
    }
    let tests = recorder.tests().count();
    recorder.finish(tests + usize::from(reduce::is_interrupted()))
}
