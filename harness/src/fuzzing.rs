//! The ways in for the fuzz targets. They are no part of the API.

use std::path::Path;

use crate::case::{Case, Source};
use crate::compile::Compiler;
use crate::dashboard::Site;
use crate::evaluate::{self, Launch, Work};
use crate::history::{History, Report, ResultFile, Style, latest, standings};
use crate::prepare::Preparer;
use crate::read::FORMATS;
use crate::read::native::{self, Host};
use crate::reduce::{Oracle, shrink};
use crate::reflect::Interface;
use crate::results::Route;
use crate::syntax::{self, Node};

/// Reads the text in every format, and prepares what it can for a device. As a case of our own, it
/// is the TOML file and then, after a NUL, the shader.
pub fn read_case(text: &str) {
    let (expected, shader) = text.split_once('\0').unwrap_or((text, ""));
    let files = native::Files {
        suite: ".".into(),
        shader_path: "any.hlsl".into(),
        shader_name: "any.hlsl".into(),
        shader: shader.into(),
        expected_path: "any.toml".into(),
        expected_name: "any.toml".into(),
        expected: expected.into(),
    };
    let host = [Host::Program, Host::Browser][text.len() % 2];
    let variants = native::read(files, host);
    let own = variants.iter().take(2).map(|(_, build)| build());
    let foreign = FORMATS.iter().map(|(_, read)| read(Path::new("any"), text));
    let route = [Route::Spirv, Route::Naga, Route::Native][text.len() % 3];
    for case in own.chain(foreign).flatten() {
        prepare(case, route);
    }
}

fn prepare(mut case: Case, route: Route) {
    // Other languages go to other programs.
    let mut sources = case.shaders.iter().map(|shader| &shader.source);
    if sources.all(|source| matches!(source, Source::Hlsl(_))) {
        let admitted = crate::execute::admit(&case, route);
        drop(admitted.and_then(|()| Preparer::new(Compiler::Hlslc, route).prepare(&mut case)));
    }
}

pub fn reflect(words: &[u32]) {
    drop(Interface::read(words));
}

/// Prints the text as the reducer does, runs one group of its `main`, and shrinks it.
pub fn evaluate(text: &str) {
    let file = syntax::parse(text);
    drop(syntax::parse(&file.to_string()));
    let mut launch = Launch {
        entry: "main".into(),
        work: Work::Groups(1),
        settings: Default::default(),
        buffers: Default::default(),
    };
    for input in evaluate::inputs(&file, &launch).unwrap_or_default() {
        launch.buffers.insert(input.name, vec![1; 256]);
    }
    drop(evaluate::evaluate(&file, &launch));
    if text.len() < 1000 {
        shrink(file, &[launch.entry], &mut Whim, &|_| {});
    }
}

/// Takes one edit in three, whatever it does.
struct Whim;

impl Oracle for Whim {
    fn fails(&mut self, _: &Node, text: &str) -> bool {
        text.len().is_multiple_of(3)
    }
}

/// Records the text as result files, finds their regressions and writes their dashboard. Files that
/// are read must give no error after that.
pub fn record(text: &str) -> anyhow::Result<()> {
    let Ok(files) = ResultFile::parse(text, Path::new("any")) else {
        return Ok(());
    };
    let history = History::in_memory()?;
    for file in files {
        history.record(&file)?;
    }
    let (runs, names) = (history.runs()?, history.case_names()?);
    let mut report = Report::new(Style::Markdown);
    for standing in standings(&history, &runs, &latest(&runs))? {
        report.add(&history, &names, &standing.comparison, &standing.warnings())?;
    }
    drop(report.to_string());
    Site::create(tempfile::tempdir()?.path().into())?.write(&history)
}
