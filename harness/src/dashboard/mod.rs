//! A history in, a static site out.
//!
//! The page, its style and its script are the same for every history; `site/types.d.ts` describes
//! the data beside them. Data comes as scripts that call `receive`, because a page on a disk may
//! load a script and may not fetch. The first page needs only `data/overview.js`, which does not
//! grow with the number of runs. No text from a result is ever written into HTML or a file's name.

mod case;
mod overview;
mod precision;

use std::fs;
use std::path::PathBuf;

use anyhow::Context;
use serde::Serialize;

use self::case::CasePage;
use self::overview::Overview;
use crate::compile::Compiler;
use crate::history::{Comparison, History, ResultFile, Run, Timeline, by_target};
use crate::results::Line;

const FIRST_PAGE: &str = "index.html";
const FIXED_FILES: [(&str, &str); 3] = [
    (FIRST_PAGE, include_str!("site/index.html")),
    ("style.css", include_str!("site/style.css")),
    (
        "script.js",
        concat!(
            include_str!("site/elements.js"),
            include_str!("site/vocabulary.js"),
            include_str!("site/targets.js"),
            include_str!("site/grid.js"),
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

/// All that is known of one target.
struct Column<'a> {
    timeline: Timeline<'a>,
    comparison: Comparison<'a>,
}

/// A run, and how many cases were right and wrong after it.
#[derive(Serialize)]
struct Point<'a> {
    #[serde(flatten)]
    run: &'a Run,
    right: usize,
    wrong: usize,
}

impl Site {
    pub fn create(folder: PathBuf) -> anyhow::Result<Self> {
        fs::create_dir_all(folder.join("data/cases"))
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
        let column = |target: &Vec<_>| {
            let timeline = Timeline::replay(history, target)?;
            let comparison = Comparison::of_last_run(history, &runs, &timeline)?;
            Ok(Column {
                timeline,
                comparison,
            })
        };
        let mut targets = by_target(&runs);
        // Other compilers are there for comparison, so they come after.
        targets.sort_by_key(|runs| runs[0].target.compiler != Compiler::Hlslc.name());
        let columns: Vec<_> = targets.iter().map(column).collect::<anyhow::Result<_>>()?;
        let mut cases: Vec<_> = history.case_names()?.into_iter().collect();
        cases.sort_by(|a, b| a.1.cmp(&b.1));

        let mut overview = Overview::new(&columns);
        let mut precision = precision::Worst::default();
        for (case, name) in &cases {
            let page = CasePage::new(history, &columns, *case, name)?;
            self.write_data(&format!("cases/{}", page.file), &page)?;
            overview.add(&page);
            precision.add(&page);
        }
        let points: Vec<_> = columns
            .iter()
            .map(|column| (column.name(), column.points()))
            .collect();
        self.write_data("runs", &points)?;
        self.write_data("precision", &precision.into_list())?;
        // Last, so that a page which is open meanwhile never names a file that is not there.
        self.write_data("overview", &overview)?;
        (FIXED_FILES.iter()).try_for_each(|(name, text)| self.write_file(name, text))
    }

    fn write_data(&self, name: &str, data: &impl Serialize) -> anyhow::Result<()> {
        let script = format!("receive(\"{name}\", {});\n", serde_json::to_string(data)?);
        self.write_file(&format!("data/{name}.js"), &script)
    }

    fn write_file(&self, name: &str, text: &str) -> anyhow::Result<()> {
        let path = self.folder.join(name);
        fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))
    }
}

impl<'a> Column<'a> {
    fn name(&self) -> String {
        self.comparison.new.target.name()
    }

    fn points(&self) -> Vec<Point<'a>> {
        (self.timeline.steps.iter())
            .map(|step| Point {
                run: step.run,
                right: step.right,
                wrong: step.wrong,
            })
            .collect()
    }
}
