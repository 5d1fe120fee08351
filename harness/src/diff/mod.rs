//! Two ways to build and run one shader in; whether they agree out.
//!
//! The two sides' interfaces are compared first. Then, round by round, both get the same seeded
//! bytes, as they would from one host program, and everything that they write is compared. A value
//! that is undefined, or that rounding moves as far, is excused. A verdict of equal needs evidence:
//! something was written, most of it needed no excuse, and none of it went unseen.

mod excuse;
mod interface;
mod pairing;
mod resources;
mod save;
mod scene;
mod seed;
mod side;
mod stages;
mod watch;

use std::collections::{BTreeSet, HashSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use self::pairing::Pairs;
use self::scene::Scene;
use self::seed::Seeder;
pub(crate) use self::side::Side;
use self::side::{Built, Failure};
pub(crate) use self::watch::Bounds;
use crate::case::ResourceId;
use crate::reduce::probe::Danger;
use crate::reduce::{Symptom, gist};
use crate::results::Route;
use crate::save::CaseText;
use crate::worker::Pool;

/// How many more times each side runs, to show that a difference is not chance.
const REPEATS: usize = 2;

pub(crate) struct Differ {
    pub pool: Pool,
    pub seed: u64,
    pub rounds: RangeInclusive<u32>,
    pub bounds: Bounds,
    /// Of a compute shader, where the user gives them.
    pub groups: Option<[u32; 3]>,
    pub effort: Effort,
    pub pictures: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    Verdict,
    /// For a reduction's many candidates: no repeats, and only the largest nudges.
    Values,
    /// Nothing is run.
    Interfaces,
}

/// In the order in which one outweighs another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    #[default]
    Equal,
    Inconclusive,
    Different,
    Error,
}

#[derive(Default)]
pub(crate) struct Report {
    pub verdict: Verdict,
    /// Each starts with what it is about, such as `interface:`.
    pub findings: Vec<String>,
    /// What a reduction could keep. A difference of values or a crash comes last.
    pub symptoms: Vec<Symptom>,
    /// The last one that ran.
    pub round: u32,
    /// Of that round, if its values differ and the shader could be probed.
    pub dangers: Option<BTreeSet<Danger>>,
}

/// What both sides wrote in one round, as the bytes of each watched resource.
struct Round<'a> {
    scene: Scene<'a>,
    written: [Vec<Vec<u8>>; 2],
    /// The keys of the cells whose values show nothing.
    excused: HashSet<(ResourceId, usize)>,
}

impl Report {
    pub fn error(message: impl std::fmt::Display) -> Self {
        let mut report = Self::default();
        report.add(Verdict::Error, message.to_string());
        report
    }

    fn add(&mut self, verdict: Verdict, finding: String) {
        self.verdict = self.verdict.max(verdict);
        self.findings.push(finding);
    }

    /// Says where something was written, or why it was not.
    fn add_files(&mut self, what: &str, written: anyhow::Result<PathBuf>) {
        match written {
            Ok(path) => self.findings.push(format!("{what}: {}", path.display())),
            Err(error) => self.add(Verdict::Error, format!("{what}: {error:#}")),
        }
    }
}

impl Differ {
    /// `name` is relative, and names the pictures and the case that is saved in `suite`.
    pub fn compare(&self, name: &Path, sides: &[Side; 2], suite: Option<&Path>) -> Report {
        self.examine(name, sides, &mut |round, report| {
            if let Some(suite) = suite {
                report.add_files("case", save::write(suite, name, round, self.bounds));
            }
        })
    }

    /// With the case of a round whose values differ.
    pub fn compare_for_reduction(&self, sides: &[Side; 2]) -> (Report, Option<CaseText>) {
        let mut case = None;
        let report = self.examine(Path::new(""), sides, &mut |round, report| {
            if let Some(Symptom::WrongValue(_)) = report.symptoms.last() {
                case = save::case(round, self.bounds, Path::new("")).ok();
            }
        });
        (report, case)
    }

    fn examine(
        &self,
        name: &Path,
        sides: &[Side; 2],
        keep: &mut dyn FnMut(&Round<'_>, &mut Report),
    ) -> Report {
        // Both interfaces are lowered as wgpu needs them, unless neither side goes through wgpu.
        let route = match sides.iter().all(|side| side.target.route == Route::Native) {
            true => Route::Native,
            false => Route::Spirv,
        };
        let built = match sides.each_ref().map(|side| Built::new(side, route)) {
            [Ok(first), Ok(second)] => [first, second],
            [first, second] => return refusal([first.err(), second.err()]),
        };
        let pairs = Pairs::new(&built);
        let mut report = Report::default();
        for difference in interface::differences(&pairs) {
            report.symptoms.push(Symptom::Interface(gist(&difference)));
            report.add(Verdict::Different, format!("interface: {difference}"));
        }
        for note in interface::lone_inputs(&pairs) {
            report.add(Verdict::Equal, format!("note: {note}"));
        }
        if self.effort == Effort::Interfaces {
            return report;
        }
        match self.compare_values(&pairs, name, &mut report) {
            Ok(round) => keep(&round, &mut report),
            Err(Failure { message, symptom }) => {
                report.add(Verdict::Inconclusive, format!("values: {message}"));
                let is_fault = |symptom: &Symptom| !matches!(symptom, Symptom::Skip(_));
                report.symptoms.extend(symptom.filter(is_fault));
            }
        }
        report
    }

    /// Gives the round that differs, or else the first that is evidence. Fails with the reason why
    /// the values say nothing.
    fn compare_values<'a>(
        &self,
        pairs: &'a Pairs<'a>,
        name: &Path,
        report: &mut Report,
    ) -> Result<Round<'a>, Failure> {
        let (mut evidence, mut excuses) = (None, excuse::Counts::default());
        for number in self.rounds.clone() {
            report.round = number;
            let earlier = excuses.rounding;
            let seeder = Seeder::new(self.seed, number, resources::shortest_array(pairs));
            let scene = Scene::new(pairs, seeder, self.groups)?;
            let mut round = Round {
                written: [scene.run(0, &self.pool)?, scene.run(1, &self.pool)?],
                scene,
                excused: HashSet::new(),
            };
            if round.differences(self.bounds).next().is_some() {
                report.dangers = self.excuse_undefined(&mut round, &mut excuses);
                self.require_repeatable(&round)?;
                self.excuse_rounding(&mut round, &mut excuses);
            }
            if let Some((resource, difference)) = round.first_difference(self.bounds) {
                let finding = format!("value: {difference}, in round {number}");
                report.add(Verdict::Different, finding);
                report.symptoms.push(Symptom::WrongValue(resource));
                // Two stand-ins can agree by chance, so not all that is undefined gets excused.
                let doubts = report.dangers.iter().flatten().map(|danger| {
                    format!("note: in that round the shader {}", danger.description())
                });
                report.findings.extend(doubts);
                if let Some(root) = &self.pictures
                    && let Some(images) = round.pictures(self.bounds)
                {
                    report.add_files("pictures", save::pictures(root, name, &images));
                }
                return Ok(round);
            }
            if evidence.is_none() && round.evidence() > excuses.rounding - earlier {
                self.require_repeatable(&round)?;
                evidence = Some(round);
            }
        }
        report.findings.extend(excuses.notes());
        let round = evidence.ok_or_else(|| match excuses.notes().next() {
            Some(_) => "too few values are free of rounding and undefined behaviour".to_owned(),
            None => "the shader wrote nothing".to_owned(),
        })?;
        match &round.scene.unseen {
            Some(output) => {
                Err(format!("`{output}` cannot be read back; the rest is equal").into())
            }
            None => Ok(round),
        }
    }

    fn require_repeatable(&self, round: &Round<'_>) -> Result<(), Failure> {
        let repeats = if self.effort == Effort::Verdict {
            REPEATS
        } else {
            0
        };
        for side in [0, 1].repeat(repeats) {
            let again = round.scene.run(side, &self.pool)?;
            if let Some(place) = round.first_change(side, &again, self.bounds) {
                let label = round.scene.pairs.label(side);
                return Err(
                    format!("two runs of {label} differ from each other at {place}").into(),
                );
            }
        }
        Ok(())
    }
}

/// A shader that both sides refuse is simply wrong, and has no symptom.
fn refusal(failures: [Option<Failure>; 2]) -> Report {
    let failures: Vec<_> = failures.into_iter().flatten().collect();
    let symptoms = failures
        .iter()
        .filter_map(|failure| failure.symptom.clone());
    let is_fault = |symptom: &Symptom| match symptom {
        Symptom::Refused(_) => failures.len() == 1,
        other => matches!(other, Symptom::CompilerCrash(_)),
    };
    Report {
        symptoms: symptoms.filter(is_fault).collect(),
        ..Report::error(&failures[0].message)
    }
}
