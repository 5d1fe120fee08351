//! A sequence of runs in; each case's last result and transitions out.
//!
//! A run that lacks a case says nothing about it unless the run is whole, so a result is always
//! compared with the case's previous result, however many partial runs lie between.

use std::collections::BTreeMap;

use super::cause::causes;
use super::{CaseId, Cause, History, Observation, Run};
use crate::results::Outcome;

/// A case is flaky on the evidence of its last so many results.
const FLAKY_WINDOW: u32 = 10;

pub(crate) struct Timeline<'a> {
    pub steps: Vec<Step<'a>>,
    pub tracks: BTreeMap<CaseId, Track<'a>>,
}

/// A run, and how the cases stood after it.
pub(crate) struct Step<'a> {
    pub run: &'a Run,
    pub right: usize,
    pub wrong: usize,
}

/// One case through the runs.
pub(crate) struct Track<'a> {
    pub last: Observation<'a>,
    /// The result before `last`, unless the case was new or had been gone.
    pub before: Option<Observation<'a>>,
    /// Never empty.
    pub transitions: Vec<Transition<'a>>,
    /// A bit for each result, the last lowest: it passed only on a retry.
    flakes: u32,
    /// Likewise: it went from right to wrong, or back, with no cause.
    flips: u32,
}

pub(crate) struct Transition<'a> {
    pub run: &'a Run,
    /// `None` where the case went.
    pub to: Option<Observation<'a>>,
    pub causes: Vec<Cause>,
}

impl<'a> Timeline<'a> {
    pub fn replay(history: &History, runs: &[&'a Run]) -> rusqlite::Result<Self> {
        let mut timeline = Self {
            steps: Vec::new(),
            tracks: BTreeMap::new(),
        };
        for &run in runs {
            for (case, result) in history.observations(run)? {
                (timeline.tracks.entry(case))
                    .and_modify(|track| track.extend(result))
                    .or_insert_with(|| Track::start(result));
            }
            timeline.close(run);
        }
        Ok(timeline)
    }

    pub fn last_run(&self) -> &'a Run {
        self.steps.last().expect("a timeline has a run").run
    }

    fn close(&mut self, run: &'a Run) {
        let mut step = Step {
            run,
            right: 0,
            wrong: 0,
        };
        for track in self.tracks.values_mut().filter(|track| !track.is_gone()) {
            if run.is_whole && !track.is_in(run) {
                let causes = vec![Cause::Case];
                track.transitions.push(Transition {
                    run,
                    to: None,
                    causes,
                });
            } else {
                step.right += usize::from(track.last.is_right());
                step.wrong += usize::from(track.last.is_wrong());
            }
        }
        self.steps.push(step);
    }
}

impl<'a> Track<'a> {
    pub fn last_transition(&self) -> &Transition<'a> {
        self.transitions.last().expect("a track starts with one")
    }

    pub fn is_gone(&self) -> bool {
        self.last_transition().to.is_none()
    }

    pub fn is_in(&self, run: &Run) -> bool {
        self.last.run.number == run.number
    }

    /// One flip may be a real break. It takes a second to show that the case comes and goes.
    pub fn is_flaky(&self) -> bool {
        let recent = |bits: u32| (bits & ((1 << FLAKY_WINDOW) - 1)).count_ones();
        recent(self.flakes) >= 1 || recent(self.flips) >= 2
    }

    fn start(first: Observation<'a>) -> Self {
        Self {
            last: first,
            before: None,
            transitions: vec![Transition {
                run: first.run,
                to: Some(first),
                causes: Vec::new(),
            }],
            flakes: (first.outcome == Outcome::Flake).into(),
            flips: 0,
        }
    }

    fn extend(&mut self, new: Observation<'a>) {
        self.before = (!self.is_gone()).then_some(self.last);
        self.last = new;
        self.flakes = self.flakes << 1 | u32::from(new.outcome == Outcome::Flake);
        self.flips <<= 1;
        let causes = match self.before {
            None => vec![Cause::Case],
            Some(old) if old.outcome == new.outcome => return,
            Some(old) => {
                let causes = causes(&old, &new);
                let flipped = old.is_right() && new.is_wrong() || old.is_wrong() && new.is_right();
                self.flips |= u32::from(flipped && causes.is_empty());
                causes
            }
        };
        self.transitions.push(Transition {
            run: new.run,
            to: Some(new),
            causes,
        });
    }
}
