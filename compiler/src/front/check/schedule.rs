//! The order in which a file is checked: its declarations, the bodies that the entry points reach,
//! and then the rest.
//!
//! The program is complete before the rest is looked at, and nothing of the rest stays in it. So
//! the module is the same whether or not that is done, and those bodies are read and checked a few
//! at a time, in the room of the ones before.

use super::{Checker, State};
use crate::base::arena::Handle;
use crate::base::diagnostic::Reports;
use crate::base::options::Options;
use crate::base::source::Span;
use crate::base::symbol::Symbols;
use crate::front::parse::Syntax;
use crate::front::syntax::Statement;
use crate::model::attribute::AttributeKind;
use crate::model::tree::{AttributeArgument, Function, Program};

/// How many unreached bodies are read at a turn, so that each stage's code stays in the cache.
const BATCH: usize = 32;

/// Picks a program's entry points, whose `uniform` parameters then become globals.
pub(crate) type Choose = fn(&Program, &Symbols, &Options, &mut Reports) -> Vec<Handle<Function>>;

/// A body has a syntax error. That is in the reports, and nothing that checking found is.
pub(crate) struct Unreadable;

/// The program is meaningful only if no error was reported.
pub(crate) fn check(
    syntax: Syntax<'_>,
    symbols: &mut Symbols,
    options: &Options,
    reports: &mut Reports,
    choose: Choose,
) -> Result<Program, Unreadable> {
    let mut schedule = Schedule {
        state: Some(State::new(symbols)),
        syntax,
        symbols,
        options,
        syntax_reports: reports,
        reports: Reports::new(),
    };
    let mut of_choice = Reports::new();
    let entries = schedule.with(|checker| {
        checker.reserve();
        checker.declarations(checker.ast.root);
        let entries = choose(&checker.program, checker.symbols, options, &mut of_choice);
        checker.use_roots(&entries);
        entries
    });
    schedule.used_bodies()?;
    schedule.with(|checker| checker.finish(entries));
    if !options.reached_only {
        schedule.other_bodies()?;
    }
    schedule.with(|checker| checker.report_exhaustion());
    let (state, found) = (schedule.state.expect("work returns it"), schedule.reports);
    // A missing entry point may be among what was reported.
    let is_quiet = found.has_errors();
    reports.append(found);
    if !is_quiet {
        reports.append(of_choice);
    }
    Ok(state.program)
}

/// Lets the parser and the checker take turns, since the tree cannot grow while it is being checked.
struct Schedule<'a, 's> {
    syntax: Syntax<'s>,
    symbols: &'a mut Symbols,
    options: &'a Options,
    syntax_reports: &'a mut Reports,
    reports: Reports,
    state: Option<State>,
}

impl Schedule<'_, '_> {
    fn with<T>(&mut self, work: impl FnOnce(&mut Checker<'_>) -> T) -> T {
        let state = self.state.take().expect("work returns it");
        let (ast, reports) = (&self.syntax.ast, &mut self.reports);
        let mut checker = state.resume(ast, self.symbols, self.options, reports);
        let result = work(&mut checker);
        self.state = Some(checker.pause());
        result
    }

    fn read(&mut self, body: Handle<Statement>) -> Result<(), Unreadable> {
        self.syntax.read(body, self.symbols, self.syntax_reports);
        match self.syntax_reports.has_errors() {
            true => Err(Unreadable),
            false => Ok(()),
        }
    }

    fn used_bodies(&mut self) -> Result<(), Unreadable> {
        while let Err(body) = self.with(|checker| checker.check_used()) {
            self.read(body)?;
        }
        Ok(())
    }

    fn other_bodies(&mut self) -> Result<(), Unreadable> {
        let (bodies, globals, initialisers, inline) = self.with(|checker| {
            let program = &checker.program;
            let (globals, initialisers) = (program.globals.len(), program.initialisers.len());
            let inline = program.inline.clone();
            (checker.unchecked_bodies(), globals, initialisers, inline)
        });
        for batch in bodies.chunks(BATCH) {
            let (mark, written) = (self.syntax.ast.mark(), batch.iter().map(|each| each.1));
            written.clone().try_for_each(|body| self.read(body))?;
            self.with(|checker| batch.iter().for_each(|it| checker.check_and_discard(it.0)));
            self.syntax.discard(written, mark);
        }
        self.used_bodies()?;
        for body in self.syntax.unread() {
            self.read(body)?;
        }
        self.with(|checker| {
            let program = &mut checker.program;
            program.globals.truncate(globals);
            program.initialisers.truncate(initialisers);
            program.inline = inline;
        });
        Ok(())
    }
}

impl Checker<'_> {
    /// Marks as used the entry points, and the functions that go into a module without a call.
    fn use_roots(&mut self, entries: &[Handle<Function>]) {
        let functions = &self.program.functions;
        let patch_name = |&entry: &Handle<Function>| {
            let attribute = functions[entry].attribute(AttributeKind::PatchConstantFunction)?;
            match attribute.arguments[..] {
                [AttributeArgument::String(name)] => Some(self.text(name)),
                _ => None,
            }
        };
        let patch_names: Vec<_> = entries.iter().filter_map(patch_name).collect();
        let is_root = |function: &Function| {
            let is_named = |name: &&str| self.text(function.name).ends_with(name);
            self.options.keep_uncalled
                || (function.is_exported && self.options.linkage)
                || patch_names.iter().any(is_named)
        };
        let others = functions
            .iter()
            .filter(|it| it.1.is_defined && is_root(it.1));
        let others = others.map(|(handle, _)| handle);
        for root in Vec::from_iter(others.chain(entries.iter().copied())) {
            self.mark_used(root, Span::NONE);
        }
    }

    /// Checks every body that is used, or stops at one that has not been read.
    fn check_used(&mut self) -> Result<(), Handle<Statement>> {
        loop {
            while let Some(&function) = self.functions.used.front() {
                if !self.functions[function].is_checked {
                    self.require_read(function)?;
                    self.check_in_its_place(function);
                }
                self.functions.used.pop_front();
            }
            if !self.check_next_instance()? {
                return Ok(());
            }
        }
    }

    pub(super) fn require_read(&self, function: Handle<Function>) -> Result<(), Handle<Statement>> {
        let body = self.written_body(function);
        body.filter(|&body| self.ast.is_unread(body))
            .map_or(Ok(()), Err)
    }

    fn written_body(&self, function: Handle<Function>) -> Option<Handle<Statement>> {
        let declaration = self.functions[function].source.declaration;
        self.written_function(declaration).body
    }

    /// Reports on the body where it stands among the declarations.
    fn check_in_its_place(&mut self, function: Handle<Function>) {
        if let Some(place) = self.functions[function].place {
            let checkpoint = self.reports.checkpoint();
            self.check_body(function);
            self.reports.move_to(place, checkpoint);
        }
    }

    fn finish(&mut self, entries: Vec<Handle<Function>>) {
        for &entry in &entries {
            self.entry_uniforms(entry);
            self.warn_of_direct3d(entry);
        }
        self.program.chosen = entries;
        self.finish_loose_globals();
        self.finish_heaps();
    }

    fn unchecked_bodies(&self) -> Vec<(Handle<Function>, Handle<Statement>)> {
        let waits = |&function: &Handle<Function>| {
            let signature = &self.functions[function];
            signature.place.is_some() && !signature.is_checked
        };
        let functions = self.program.functions.handles().filter(waits);
        let bodies = functions.filter_map(|each| Some((each, self.written_body(each)?)));
        bodies.collect()
    }

    /// Checks a body, and takes back the room of its nodes unless something else may refer to them.
    fn check_and_discard(&mut self, function: Handle<Function>) {
        let lasting = |this: &Self| {
            let Program {
                functions, globals, ..
            } = &this.program;
            (functions.len(), globals.len(), this.functions.defaults)
        };
        let (mark, before) = (self.program.mark(), lasting(self));
        self.check_in_its_place(function);
        self.program.functions[function].body = None;
        if lasting(self) == before {
            self.program.truncate(mark);
        }
    }
}
