//! The columns and each case's page in; the first page's data out.
//!
//! A grid has many cells and few kinds of cell, so a cell is an index into a list of states.

use std::collections::HashMap;

use serde::Serialize;

use super::Column;
use super::case::{CasePage, State};
use crate::history::{Run, Target};

/// How many runs the small chart on a target's card shows.
const RECENT_RUNS: usize = 30;

#[derive(Serialize)]
pub(super) struct Overview<'a> {
    targets: Vec<Heading<'a>>,
    states: Vec<State>,
    rows: Vec<Row<'a>>,
    #[serde(skip)]
    state_indices: HashMap<State, usize>,
}

#[derive(Serialize)]
struct Heading<'a> {
    name: String,
    #[serde(flatten)]
    target: &'a Target,
    run: &'a Run,
    /// The run that `run` was compared with, and its compiler's name.
    baseline: Option<(&'a Run, &'a str)>,
    /// How many cases were right and wrong after each of the last runs.
    recent: Vec<[usize; 2]>,
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    file: String,
    cells: Vec<Option<usize>>,
}

impl<'a> Overview<'a> {
    pub fn new(columns: &[Column<'a>]) -> Self {
        let heading = |column: &Column<'a>| {
            let (steps, comparison) = (&column.timeline.steps, &column.comparison);
            let recent = &steps[steps.len().saturating_sub(RECENT_RUNS)..];
            Heading {
                name: column.name(),
                target: &comparison.new.target,
                run: comparison.new,
                baseline: comparison
                    .old
                    .map(|run| (run, run.target.compiler.as_str())),
                recent: recent.iter().map(|step| [step.right, step.wrong]).collect(),
            }
        };
        Self {
            targets: columns.iter().map(heading).collect(),
            states: Vec::new(),
            rows: Vec::new(),
            state_indices: HashMap::new(),
        }
    }

    /// A case that went before the last runs gets no row.
    pub fn add(&mut self, page: &CasePage<'a>) {
        let cells: Vec<_> = (page.results.iter())
            .map(|result| {
                let state = &result.as_ref()?.state;
                (state.outcome.is_some() || state.change.is_some()).then(|| self.index(state))
            })
            .collect();
        if cells.iter().any(Option::is_some) {
            self.rows.push(Row {
                name: page.name,
                file: page.file.clone(),
                cells,
            });
        }
    }

    fn index(&mut self, state: &State) -> usize {
        *self.state_indices.entry(state.clone()).or_insert_with(|| {
            self.states.push(state.clone());
            self.states.len() - 1
        })
    }
}
