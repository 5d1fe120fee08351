//! A timeline in; what its last run changed out. A case has at most one change.

use serde::Serialize;

use super::cause::causes;
use super::{CaseId, Cause, History, Observation, Timeline, Track};
use crate::results::{Outcome, Precision};

/// An error is worse when it has grown by more than both of these, in ULPs and as a fraction.
const NOISE_ULPS: f64 = 0.25;
const NOISE_FRACTION: f64 = 0.1;

/// In the order that they are reported.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    NewlyFailing,
    LessPrecise,
    /// It did not fail before, and its failure is listed as known.
    NewlyKnown,
    Flaky,
    Fixed,
    NewlySkipped,
    Gone,
}

pub(crate) struct Change<'a> {
    pub case: CaseId,
    pub kind: Kind,
    pub old: Option<Observation<'a>>,
    pub new: Option<Observation<'a>>,
    pub causes: Vec<Cause>,
    /// The old and the new error of each intrinsic whose error grew.
    pub losses: Vec<[Precision; 2]>,
}

impl Kind {
    pub fn is_regression(self) -> bool {
        matches!(self, Self::NewlyFailing | Self::LessPrecise)
    }
}

pub(super) fn changes<'a>(
    history: &History,
    timeline: &Timeline<'a>,
) -> anyhow::Result<Vec<Change<'a>>> {
    let [.., previous, last] = &timeline.steps[..] else {
        return Ok(Vec::new());
    };
    let mut changes = Vec::new();
    for (&case, track) in &timeline.tracks {
        let (old, new) = match track.is_in(last.run) {
            true => (track.before, Some(track.last)),
            false if track.is_gone() && track.last_transition().run.number == last.run.number => {
                (Some(track.last), None)
            }
            false => continue,
        };
        let (causes, losses) = match old.zip(new) {
            Some((old, new)) => (causes(&old, &new), losses(history, &old, &new)?),
            // A partial run may just not have reached it.
            None if old.is_none() && !previous.run.is_whole => Default::default(),
            None => (vec![Cause::Case], Vec::new()),
        };
        if let Some(kind) = kind(track, &causes, &losses) {
            changes.push(Change {
                case,
                kind,
                old,
                new,
                causes,
                losses,
            });
        }
    }
    Ok(changes)
}

fn kind(track: &Track, causes: &[Cause], losses: &[[Precision; 2]]) -> Option<Kind> {
    let (old, new) = (track.before, track.last);
    let was = |test: fn(&Observation) -> bool| old.as_ref().is_some_and(test);
    let is_moved = old.is_some_and(|old| old.outcome != new.outcome);
    Some(match new.outcome {
        _ if track.is_gone() => Kind::Gone,
        Outcome::Skip if is_moved => Kind::NewlySkipped,
        Outcome::Flake => Kind::Flaky,
        // Passing after a flake is no news.
        Outcome::Pass if was(|old| old.is_right()) && losses.is_empty() => return None,
        _ if is_moved && causes.is_empty() && track.is_flaky() => Kind::Flaky,
        _ if new.is_unexpectedly_wrong() && !was(|old| old.is_unexpectedly_wrong()) => {
            Kind::NewlyFailing
        }
        Outcome::ExpectedFailure if is_moved && !was(|old| old.is_wrong()) => Kind::NewlyKnown,
        _ if new.is_right() && was(|old| old.is_wrong()) => Kind::Fixed,
        _ if new.is_right() && !losses.is_empty() => Kind::LessPrecise,
        _ => return None,
    })
}

fn losses(
    history: &History,
    old: &Observation,
    new: &Observation,
) -> anyhow::Result<Vec<[Precision; 2]>> {
    if old.evidence == new.evidence {
        return Ok(Vec::new());
    }
    let [old, new] = [history.evidence(old)?, history.evidence(new)?].map(|evidence| {
        let mut worst = evidence.precision;
        worst.sort_by(|a, b| {
            (a.intrinsic.cmp(&b.intrinsic)).then(b.worst_ulps.total_cmp(&a.worst_ulps))
        });
        worst.dedup_by(|a, b| a.intrinsic == b.intrinsic);
        worst
    });
    let loss = |new: Precision| {
        let old = old.iter().find(|old| old.intrinsic == new.intrinsic)?;
        let noise = NOISE_ULPS.max(old.worst_ulps * NOISE_FRACTION);
        (new.worst_ulps > old.worst_ulps + noise).then(|| [old.clone(), new])
    };
    Ok(new.into_iter().filter_map(loss).collect())
}
