//! A history in, a static site out.
//!
//! The page, its style and its script are the same for every history; `site/types.d.ts` describes
//! the data beside them. Data comes as scripts that call `receive`, because a page on a disk may
//! load a script and may not fetch. The first page needs only `data/overview.js`, which does not
//! grow with the number of runs. No text from a result is ever written into HTML or a file's name.

mod case;
mod folder;
mod overview;
mod precision;

use std::fs;
use std::path::PathBuf;

use anyhow::Context;
use serde::Serialize;

use self::case::CasePage;
use self::folder::Staging;
use self::overview::Overview;
use crate::compile::Compiler;
use crate::history::{History, ResultFile, Standing, Status, latest, standings};
use crate::results::Line;

const FIRST_PAGE: &str = "index.html";
const FIXED_FILES: [(&str, &str); 3] = [
    (FIRST_PAGE, include_str!("site/index.html")),
    (
        "style.css",
        concat!(
            include_str!("site/frame.css"),
            include_str!("site/grid.css"),
            include_str!("site/views.css")
        ),
    ),
    (
        "script.js",
        concat!(
            include_str!("site/elements.js"),
            include_str!("site/vocabulary.js"),
            include_str!("site/targets.js"),
            include_str!("site/filters.js"),
            include_str!("site/grid.js"),
            include_str!("site/pictures.js"),
            include_str!("site/evidence.js"),
            include_str!("site/case.js"),
            include_str!("site/trends.js"),
            include_str!("site/precision.js"),
            include_str!("site/navigation.js"),
        ),
    ),
];

pub(crate) struct Site {
    folder: PathBuf,
}

impl Site {
    pub fn create(folder: PathBuf) -> anyhow::Result<Self> {
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot write {}", folder.display()))?;
        Ok(Self { folder })
    }

    pub fn first_page(&self) -> PathBuf {
        self.folder.join(FIRST_PAGE)
    }

    /// The pages of a history that holds only this run.
    pub fn write_run(&self, lines: Vec<Line>) -> anyhow::Result<()> {
        let history = History::in_memory()?;
        for file in ResultFile::from_lines(lines)? {
            history.record(&file)?;
        }
        self.write(&history)
    }

    pub fn write(&self, history: &History) -> anyhow::Result<()> {
        let runs = history.runs()?;
        let mut columns = standings(history, &runs, &latest(&runs))?;
        columns.retain(|column| column.status != Status::Retired);
        // Within an adapter, other compilers are there for comparison, so they come after.
        columns.sort_by_key(|column| {
            let target = &column.comparison.new.target;
            (&target.place, target.compiler != Compiler::Hlslc.name())
        });
        let mut cases: Vec<_> = history.case_names()?.into_iter().collect();
        cases.sort_by(|a, b| a.1.cmp(&b.1));

        let mut staging = Staging::new(&self.folder)?;
        let mut overview = Overview::new(&columns);
        let mut precision = precision::Worst::default();
        for (case, name) in &cases {
            let page = CasePage::new(history, &columns, *case, name)?;
            if page.results.iter().any(Option::is_some) {
                write_data(&mut staging, &format!("cases/{}", page.file), &page)?;
                overview.add(&page);
                precision.add(&page, &columns);
            }
        }
        let points: Vec<_> = (columns.iter())
            .map(|column| (name_of(column), &column.timeline.steps))
            .collect();
        write_data(&mut staging, "runs", &points)?;
        write_data(&mut staging, "precision", &precision.into_list())?;
        // Last, so that a page which is open meanwhile never names a file that is not there.
        write_data(&mut staging, "overview", &overview)?;
        (FIXED_FILES.iter()).try_for_each(|(name, text)| staging.write(name, text))?;
        staging.publish()
    }
}

fn write_data(staging: &mut Staging, name: &str, data: &impl Serialize) -> anyhow::Result<()> {
    let script = format!("receive(\"{name}\", {});\n", serde_json::to_string(data)?);
    staging.write(&format!("data/{name}.js"), &script)
}

fn name_of(column: &Standing) -> String {
    column.comparison.new.target.name()
}
