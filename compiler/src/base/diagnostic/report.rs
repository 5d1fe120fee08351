//! Errors and warnings as the stages raise them.

use super::{Code, NOT_IN_DXC};
use crate::base::limits;
use crate::base::source::Span;

/// One error or warning. It is a single pointer, so `Result<T, Report>` stays small.
#[derive(Clone, Debug)]
#[must_use = "a report does nothing until it is pushed"]
pub(crate) struct Report(pub(super) Box<Content>);

#[derive(Clone, Debug)]
pub(super) struct Content {
    pub(super) is_error: bool,
    pub(super) is_advice: bool,
    pub(super) is_not_in_dxc: bool,
    place: Place,
    pub(super) code: Code,
    pub(super) span: Span,
    pub(super) message: String,
    pub(super) labels: Vec<(Span, String)>,
    pub(super) notes: Vec<String>,
    pub(super) helps: Vec<String>,
}

impl Report {
    /// A `message` starts in lower case, has no full stop and puts source text in backticks.
    #[cold]
    pub(crate) fn error(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self(Box::new(Content {
            is_error: true,
            is_advice: code.0.is_advice,
            is_not_in_dxc: false,
            place: Place::default(),
            code,
            span,
            message: message.into(),
            labels: Vec::new(),
            notes: Vec::new(),
            helps: Vec::new(),
        }))
    }

    #[cold]
    pub(crate) fn warning(code: Code, span: Span, message: impl Into<String>) -> Self {
        let mut report = Self::error(code, span, message);
        report.0.is_error = false;
        report
    }

    /// For what hlslc compiles and DXC refuses. The message says what DXC refuses or needs.
    #[cold]
    pub(crate) fn not_in_dxc(span: Span, message: impl Into<String>) -> Self {
        Self::warning(NOT_IN_DXC, span, message)
    }

    /// For an instance of a warning that DXC does not give: `-WX` leaves it a warning.
    pub(crate) fn advice_if(mut self, is_advice: bool) -> Self {
        self.0.is_advice |= is_advice;
        self
    }

    /// For a warning with a name of its own, which DXC makes an error unless that name is silenced.
    pub(crate) fn also_not_in_dxc(mut self) -> Self {
        self.0.is_not_in_dxc = true;
        self.note("DXC refuses this (`not-in-dxc`)")
    }

    /// Points at more source text, in any file. A label on the report's own span captions it.
    pub(crate) fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.0.labels.push((span, text.into()));
        self
    }

    /// Adds a fact that has no place in the source.
    pub(crate) fn note(mut self, text: impl Into<String>) -> Self {
        self.0.notes.push(text.into());
        self
    }

    /// Adds advice on what to change.
    pub(crate) fn help(mut self, text: impl Into<String>) -> Self {
        self.0.helps.push(text.into());
        self
    }

    /// Adds "did you mean" if one of `candidates` is close to the unknown `name`.
    pub(crate) fn suggest<'a>(
        self,
        name: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        match super::did_you_mean(name, candidates) {
            Some(candidate) => self.help(format!("did you mean `{candidate}`?")),
            None => self,
        }
    }

    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }

    pub(crate) fn span(&self) -> Span {
        self.0.span
    }

    fn repeats(&self, other: &Self) -> bool {
        self.0.span == other.0.span && self.0.message == other.0.message
    }
}

/// The reports of one compilation, in the order raised unless they are moved. Exact repeats are
/// dropped, as is whatever exceeds [`limits::ERRORS`] or [`limits::WARNINGS`].
#[derive(Debug, Default)]
pub(crate) struct Reports {
    kept: Vec<Report>,
    counts: Counts,
    latest: Place,
    held: Vec<Report>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    errors_raised: usize,
    errors_kept: usize,
    warnings_kept: usize,
}

/// A place in the order of [`Reports`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place(u32);

/// A state of [`Reports`] to come back to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Checkpoint(Counts);

impl Reports {
    pub(crate) fn new() -> Self {
        Self::default()
    }

    #[cold]
    pub(crate) fn push(&mut self, mut report: Report) {
        report.0.place = self.latest;
        let (kept, limit) = if report.0.is_error {
            self.counts.errors_raised += 1;
            (&mut self.counts.errors_kept, limits::ERRORS)
        } else {
            (&mut self.counts.warnings_kept, limits::WARNINGS)
        };
        if *kept < limit && !self.kept.iter().any(|earlier| earlier.repeats(&report)) {
            *kept += 1;
            self.kept.push(report);
        }
    }

    /// Keeps an error that counts only if the module is translated later.
    #[cold]
    pub(crate) fn hold(&mut self, report: Report) {
        if self.held.len() < limits::ERRORS {
            self.held.push(report);
        }
    }

    pub(crate) fn take_held(&mut self) -> Self {
        Self {
            kept: std::mem::take(&mut self.held),
            ..Self::default()
        }
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.counts.errors_raised > 0
    }

    /// Whether further errors would be dropped, so that a stage may as well stop.
    pub(crate) fn is_full(&self) -> bool {
        self.counts.errors_kept >= limits::ERRORS
    }

    /// Whether further warnings would be dropped.
    pub(crate) fn has_all_warnings(&self) -> bool {
        self.counts.warnings_kept >= limits::WARNINGS
    }

    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.counts)
    }

    /// Whether an error was pushed after `checkpoint`, even one that was dropped.
    pub(crate) fn has_errors_since(&self, checkpoint: Checkpoint) -> bool {
        self.counts.errors_raised > checkpoint.0.errors_raised
    }

    /// Forgets everything pushed after `checkpoint`, and returns the first error among it.
    pub(crate) fn rewind(&mut self, checkpoint: Checkpoint) -> Option<Report> {
        self.counts = checkpoint.0;
        self.kept
            .drain(checkpoint.length()..)
            .find(|report| report.0.is_error)
    }

    /// A place after what has been pushed and before what will be, for work that is put off.
    pub(crate) fn hold_place(&mut self) -> Place {
        self.latest.0 += 2;
        Place(self.latest.0 - 1)
    }

    /// Moves what was pushed after `checkpoint` to `place`.
    pub(crate) fn move_to(&mut self, place: Place, checkpoint: Checkpoint) {
        for report in &mut self.kept[checkpoint.length()..] {
            report.0.place = place;
        }
    }

    pub(crate) fn append(&mut self, other: Self) {
        other.in_order().into_iter().for_each(|it| self.push(it));
    }

    pub(super) fn in_order(mut self) -> Vec<Report> {
        self.kept.sort_by_key(|report| report.0.place);
        self.kept
    }

    /// Adds a label, such as "in this instantiation", to everything pushed after `checkpoint`.
    /// `text` is not called if there is nothing.
    pub(crate) fn label_since(
        &mut self,
        checkpoint: Checkpoint,
        span: Span,
        text: impl Fn() -> String,
    ) {
        for report in &mut self.kept[checkpoint.length()..] {
            report.0.labels.push((span, text()));
        }
    }
}

impl Checkpoint {
    fn length(self) -> usize {
        self.0.errors_kept + self.0.warnings_kept
    }
}
