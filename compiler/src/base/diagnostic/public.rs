//! Errors and warnings as users of the library get them.

use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::level::covers;
use super::{Report, Reports};
use crate::base::options::{Options, WarningLevel};
use crate::base::source::{Excerpt, SourceMap, Text};

/// How many macros, and how many includes, a diagnostic names at most.
const TRACE_LENGTH: usize = 4;

/// The version of the JSON form, which changes only if a field goes or changes its meaning.
const JSON_VERSION: u32 = 1;

/// An error or a warning. `Display` prints it with its source lines.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops the compilation.
    pub severity: Severity,
    /// The kind of problem, such as `E0201`. A code keeps its meaning in later versions.
    pub code: String,
    /// For a kind of warning, the `NAME` in `-Wno-NAME`.
    pub flag: Option<&'static str>,
    /// What is wrong, in one line.
    pub message: String,
    /// Where it is wrong. Text from a macro is placed at the call, with labels in the definition.
    pub location: Option<Location>,
    /// Other source text that bears on it.
    pub labels: Vec<Label>,
    /// Facts that have no place in the source.
    pub notes: Vec<String>,
    /// Advice on what to change.
    pub helps: Vec<String>,
    #[serde(skip)]
    pub(crate) is_advice: bool,
    #[serde(skip)]
    pub(crate) is_not_in_dxc: bool,
}

/// Whether a [`Diagnostic`] stops the compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// No module is made.
    Error,
    /// The module is valid, but may not be what was meant.
    Warning,
}

/// A stretch of source text, named as `#line` directives ask. Lines and columns count from 1, and
/// columns count characters.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// The name of the file.
    pub file: String,
    /// The line of the first character.
    pub line: u32,
    /// The column of the first character.
    pub column: u32,
    /// The line of the last character.
    pub end_line: u32,
    /// The column after the last character.
    pub end_column: u32,
    #[serde(skip)]
    pub(super) text: Arc<Text>,
    #[serde(skip)]
    pub(super) bytes: Range<usize>,
}

/// A remark on a stretch of source text.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Label {
    /// The remark.
    pub message: String,
    /// The text.
    pub location: Location,
}

impl Diagnostic {
    /// One line of JSON: the fields of this struct, a `version`, and the text form as `rendered`.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Line<'a> {
            version: u32,
            #[serde(flatten)]
            diagnostic: &'a Diagnostic,
            rendered: String,
        }
        let line = Line {
            version: JSON_VERSION,
            diagnostic: self,
            rendered: self.to_string(),
        };
        serde_json::to_string(&line).expect("strings and integers always serialise")
    }

    fn new(report: Report, map: &SourceMap) -> Self {
        let mut report = *report.0;
        let mut macros = map.macro_trace(report.span);
        macros.truncate(TRACE_LENGTH);
        let macros = macros
            .into_iter()
            .map(|(name, span)| (span, format!("in this expansion of `{name}`")));
        let labels = report.labels.into_iter().chain(macros);
        let labels = labels.filter_map(|(span, message)| {
            let location = Location::new(map.excerpt(span)?);
            Some(Label { message, location })
        });
        let includes = map.include_trace(report.span).take(TRACE_LENGTH);
        let includes = includes.map(|from| format!("included from {}:{}", from.file, from.line));
        report.notes.extend(includes);
        report.notes.dedup();
        Self {
            severity: match report.is_error {
                true => Severity::Error,
                false => Severity::Warning,
            },
            code: report.code.to_string(),
            flag: report.code.0.flag,
            is_advice: report.is_advice,
            is_not_in_dxc: report.is_not_in_dxc,
            message: report.message,
            location: map.excerpt(report.span).map(Location::new),
            labels: labels.collect(),
            notes: report.notes,
            helps: report.helps,
        }
    }
}

impl Location {
    fn new(excerpt: Excerpt<'_>) -> Self {
        let place = |offset: usize| {
            let (line, line_start) = excerpt.text.line_at(offset as u32);
            let before = &excerpt.text.as_str()[line_start as usize..offset];
            (line, before.chars().count() as u32 + 1)
        };
        let (first_line, column) = place(excerpt.bytes.start);
        let (last_line, end_column) = place(excerpt.bytes.end);
        Self {
            file: excerpt.start.file.to_owned(),
            line: excerpt.start.line,
            column,
            end_line: excerpt.start.line + (last_line - first_line),
            end_column,
            text: Arc::clone(excerpt.text),
            bytes: excerpt.bytes,
        }
    }
}

impl Reports {
    /// The reports in the order raised, with their spans looked up in `map`, and each warning at
    /// the level that the options and the pragmas give it.
    pub(crate) fn into_diagnostics(self, map: &SourceMap, options: &Options) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        let mut add = |report, pragma| {
            let mut diagnostic = Diagnostic::new(report, map);
            if diagnostic.apply_level(options, pragma) {
                diagnostics.push(diagnostic);
            }
        };
        for report in self.in_order() {
            let (span, flag) = (report.span(), report.0.code.0.flag.unwrap_or_default());
            let pragma = map
                .pragma_levels(span)
                .iter()
                .rfind(|(name, _)| covers(name, flag));
            let pragma = pragma.map(|&(_, level)| level);
            let stops_dxc = pragma == Some(WarningLevel::Deny) && !report.0.is_advice;
            add(report, pragma);
            if stops_dxc {
                let message = format!("a pragma makes `-W{flag}` an error in DXC");
                add(Report::not_in_dxc(span, message), None);
            }
        }
        diagnostics
    }
}
