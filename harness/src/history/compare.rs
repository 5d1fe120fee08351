//! The history's runs in; which to compare with which, and their comparisons, out.

use std::collections::BTreeMap;
use std::str::FromStr;

use super::change::{Change, changes};
use super::load::RunNumber;
use super::{History, Run, Timeline};

/// Names some runs on the command line.
pub(crate) enum Selector {
    Number(RunNumber),
    Batch(String),
    /// The start of its id.
    Commit(String),
}

pub(crate) struct Comparison<'a> {
    /// `None` where there is nothing to compare with.
    pub old: Option<&'a Run>,
    pub new: &'a Run,
    /// In the order of their cases' ids.
    pub changes: Vec<Change<'a>>,
    /// How many cases had results before, and have none in a run that is not whole.
    pub not_run: usize,
}

impl FromStr for Selector {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        match (text.split_once(':'), text.parse()) {
            (Some(("batch", name)), _) => Ok(Self::Batch(name.into())),
            (Some(("commit", id)), _) if !id.is_empty() => Ok(Self::Commit(id.into())),
            (_, Ok(number)) => Ok(Self::Number(number)),
            _ => anyhow::bail!(
                "`{text}` is not a run's number, batch:NAME, commit:ID or a result file"
            ),
        }
    }
}

impl Selector {
    pub fn matches(&self, run: &Run) -> bool {
        match self {
            Self::Number(number) => run.number == *number,
            Self::Batch(name) => run.batch.as_ref() == Some(name),
            Self::Commit(id) => run
                .commit
                .as_ref()
                .is_some_and(|commit| commit.starts_with(id)),
        }
    }
}

/// Each target's runs, in the order given.
pub(crate) fn by_target<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Vec<Vec<&'a Run>> {
    let mut targets: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for run in runs {
        targets.entry(&run.target).or_default().push(run);
    }
    targets.into_values().collect()
}

/// Each target's last run.
pub(crate) fn latest<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Vec<&'a Run> {
    let targets = by_target(runs).into_iter();
    targets.filter_map(|mut runs| runs.pop()).collect()
}

/// Gives each new run the old one that is most like it, if there is just one such.
pub(crate) fn pairs<'a>(old: &[&'a Run], new: &[&'a Run]) -> Vec<(Option<&'a Run>, &'a Run)> {
    let partner = |new_run: &Run| {
        let likeness = |run: &Run| {
            let [a, b] = [&run.target, &new_run.target];
            [
                a.adapter == b.adapter,
                a.route == b.route,
                a.compiler == b.compiler,
                a.label == b.label,
            ]
        };
        // An old run whose own target ran again is spoken for.
        let is_free = |run: &Run| {
            run.target == new_run.target || new.iter().all(|other| other.target != run.target)
        };
        let is_comparable = |run: &Run| {
            run.target.route == new_run.target.route || old.len() == 1 && new.len() == 1
        };
        let free = || (old.iter().copied()).filter(|run| is_free(run) && is_comparable(run));
        let best = free().map(likeness).max()?;
        let mut nearest = free().filter(|run| likeness(run) == best);
        nearest.next().filter(|_| nearest.next().is_none())
    };
    new.iter().map(|&run| (partner(run), run)).collect()
}

impl<'a> Comparison<'a> {
    /// Compares a target's last run with the one before. Its first run with some compiler is
    /// compared with the adapter's previous run, so that a change of compiler shows too.
    pub fn of_last_run(
        history: &History,
        all: &'a [Run],
        timeline: &Timeline<'a>,
    ) -> anyhow::Result<Self> {
        let new = timeline.last_run();
        let place = |run: &'a Run| (&run.target.adapter, &run.target.route, &run.target.label);
        let earlier = all.iter().take_while(|run| run.number != new.number);
        match earlier.filter(|run| place(run) == place(new)).last() {
            Some(old) if timeline.steps.len() == 1 => Self::of_pair(history, all, Some(old), new),
            _ => Self::of_timeline(history, timeline),
        }
    }

    /// The runs that led up to `old` count too: they show what is flaky, and fill its gaps.
    pub fn of_pair(
        history: &History,
        all: &'a [Run],
        old: Option<&'a Run>,
        new: &'a Run,
    ) -> anyhow::Result<Self> {
        let mut runs = old.map_or(Vec::new(), |old| old.with_earlier(all));
        // Where `new` is the earlier of the two, meeting it twice would look like flakiness.
        runs.retain(|run| run.number != new.number);
        runs.push(new);
        Self::of_timeline(history, &Timeline::replay(history, &runs)?)
    }

    fn of_timeline(history: &History, timeline: &Timeline<'a>) -> anyhow::Result<Self> {
        let new = timeline.last_run();
        let tracks = timeline.tracks.values();
        Ok(Self {
            old: timeline.steps.iter().rev().nth(1).map(|step| step.run),
            new,
            changes: changes(history, timeline)?,
            not_run: (tracks.filter(|track| !track.is_gone() && !track.is_in(new))).count(),
        })
    }
}

impl Run {
    /// Its target's runs, up to and with itself.
    pub fn with_earlier<'a>(&'a self, all: &'a [Self]) -> Vec<&'a Self> {
        let earlier = all.iter().take_while(|run| run.number != self.number);
        (earlier
            .filter(|run| run.target == self.target)
            .chain([self]))
        .collect()
    }
}
