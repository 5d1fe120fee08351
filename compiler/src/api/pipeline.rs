//! The stages, in order. A stage runs only if no earlier one has reported an error.

use std::cell::RefCell;
use std::path::PathBuf;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::error::catch_panic;
use super::products::Record;
use super::{Compiler, Error, ErrorKind, Form, Source};
use crate::back::{reflect, spirv};
use crate::base::diagnostic::{Reports, Severity};
use crate::base::options::{EntryPoints, Options};
use crate::base::source::{IncludeRequest, Includes, SourceFile};
use crate::base::symbol::Symbols;
use crate::front::check::Unreadable;
use crate::front::parse::Bodies;
use crate::front::preprocess::{LineMarkers, Preprocessed, preprocess};
use crate::front::{check, expand, parse};
use crate::middle::{ir, lower, passes};
use crate::model::reflection::Reflection;
use crate::model::tree::{self, Program};

/// The bytes of source whose names a compilation starts with room for.
const USUAL_SOURCE: usize = 16 << 10;

/// One shader on its way through the stages. Each method runs them as far as its result, and
/// gives `None` once there is an error in the reports. It makes one result, since the tokens are
/// freed once they are checked.
pub(super) struct Compilation<'a> {
    options: &'a Options,
    symbols: Symbols,
    reports: Reports,
    source: Preprocessed,
}

impl Compiler {
    /// Preprocesses `source`, and then lets `make` run the stages that it needs.
    pub(super) fn run<'a, T>(
        &self,
        source: &Source<'_>,
        options: &'a Options,
        make: impl FnOnce(&mut Compilation<'a>) -> Option<T>,
    ) -> Result<(T, Record), Error> {
        let file = self.open(source)?;
        let disk = self.disk.with_directories(&options.include_paths);
        let includes: &dyn Includes = match &self.includes {
            Some(includes) => includes.as_ref(),
            None => &disk,
        };
        Compilation::run(source, &file, includes, options, make)
    }

    fn open(&self, source: &Source<'_>) -> Result<SourceFile, Error> {
        match source.text {
            Some(text) => Ok(SourceFile::new(&source.path.to_string_lossy(), text)),
            None => self.disk.read(&source.path).map_err(|error| {
                let message = format!("cannot read {}: {error}", source.path.display());
                Error::new(ErrorKind::Io, message).with_file(&source.path)
            }),
        }
    }
}

impl<'a> Compilation<'a> {
    /// [`Compiler::run`], once `source` is opened as `file`.
    pub(super) fn run<T>(
        source: &Source<'_>,
        file: &SourceFile,
        includes: &dyn Includes,
        options: &'a Options,
        make: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Result<(T, Record), Error> {
        let missing = RefCell::new(IndexSet::<PathBuf, FxBuildHasher>::default());
        let includes = |request: &IncludeRequest<'_>| {
            includes.open(request).inspect_err(|_| {
                let searched = request.directories(&options.include_paths).into_iter();
                let paths = searched.map(|directory| request.path_in(directory));
                missing.borrow_mut().extend(paths);
            })
        };
        let compile = || {
            let mut compilation = Compilation::start(file, &includes, options);
            let product = make(&mut compilation);
            (product, compilation.finish(source))
        };
        let internal = |cause: &str| Error::internal(&source.path, cause);
        let (product, mut record) = catch_panic(compile).map_err(|cause| internal(&cause))?;
        let mut diagnostics = record.diagnostics.iter();
        if diagnostics.any(|diagnostic| diagnostic.severity == Severity::Error) {
            record.files.extend(missing.take());
            return Err(Error::rejected(record));
        }
        let product = product.ok_or_else(|| internal("a stage failed and gave no reason"))?;
        Ok((product, record))
    }

    pub(super) fn module(&mut self) -> Option<(Vec<u32>, Reflection)> {
        let module = self.ir()?;
        self.emitted(module)
    }

    /// Finds the errors of a source that need not have an entry point.
    fn errors(&mut self) -> Option<String> {
        let program = self.tree()?;
        if !program.entries.is_empty() {
            let module = self.lowered(program)?;
            self.emitted(module)?;
        }
        Some(String::new())
    }

    fn emitted(&mut self, module: ir::Module) -> Option<(Vec<u32>, Reflection)> {
        spirv::emit(
            module,
            &self.symbols,
            &self.source.map,
            self.options,
            &mut self.reports,
            reflect::reflect,
        )
    }

    pub(super) fn text(&mut self, form: Form) -> Option<String> {
        let print_tree = match form {
            Form::Preprocessed => return Some(self.source.text(&self.symbols, LineMarkers::Keep)),
            Form::Nothing => return self.errors(),
            Form::Ir => return Some(ir::print(&self.ir()?, &self.symbols)),
            Form::Tree => tree::print::tree,
            Form::LinkedTree => tree::print::linked_tree,
        };
        Some(print_tree(
            &self.tree()?,
            &self.symbols,
            &self.source.map,
            self.options,
        ))
    }

    fn start(file: &SourceFile, includes: &dyn Includes, options: &'a Options) -> Self {
        let (mut symbols, mut reports) = (Symbols::for_text(USUAL_SOURCE), Reports::new());
        let source = preprocess(file, includes, options, &mut symbols, &mut reports);
        Self {
            options,
            symbols,
            reports,
            source,
        }
    }

    fn tree(&mut self) -> Option<Program> {
        self.no_errors()?;
        let mut program = self.checked(Bodies::Later)?;
        self.source.tokens = Vec::new();
        self.no_errors()?;
        expand::expand(
            &mut program,
            &mut self.symbols,
            self.options,
            &mut self.reports,
        );
        self.no_errors().map(|()| program)
    }

    fn checked(&mut self, bodies: Bodies) -> Option<Program> {
        let (symbols, options, reports) = (&mut self.symbols, self.options, &mut self.reports);
        let checkpoint = reports.checkpoint();
        let syntax = parse::parse(&self.source, bodies, symbols, options, reports);
        if !reports.has_errors() {
            match check::check(syntax, symbols, options, reports, expand::entry::choose) {
                Ok(program) => return Some(program),
                Err(Unreadable) if options.reached_only => return None,
                Err(Unreadable) => {}
            }
        } else if bodies == Bodies::Now {
            return None;
        }
        // A missing brace misleads about where bodies end, so syntax errors are found in order.
        reports.rewind(checkpoint);
        self.checked(Bodies::Now)
    }

    fn ir(&mut self) -> Option<ir::Module> {
        let program = self.tree()?;
        self.lowered(program)
    }

    fn lowered(&mut self, program: Program) -> Option<ir::Module> {
        let may_be_empty =
            self.options.linkage && self.options.entry_points == EntryPoints::Library;
        if program.entries.is_empty() && !may_be_empty {
            self.reports.push(expand::entry::none_chosen(
                &program,
                &self.symbols,
                self.options,
            ));
            return None;
        }
        let mut module = lower::lower(program, &self.symbols, self.options, &mut self.reports)?;
        self.no_errors()?;
        passes::run(&mut module, &self.symbols, self.options, &mut self.reports);
        self.no_errors().map(|()| module)
    }

    fn no_errors(&self) -> Option<()> {
        (!self.reports.has_errors()).then_some(())
    }

    fn finish(mut self, source: &Source<'_>) -> Record {
        let map = &self.source.map;
        let held = self.reports.take_held().into_diagnostics(map, self.options);
        let diagnostics = self.reports.into_diagnostics(map, self.options);
        // The main file comes first. Its name may have lost bytes that are not Unicode.
        let main = source.text.is_none().then(|| source.path.clone());
        let included = map
            .files()
            .into_iter()
            .skip(1)
            .map(|file| PathBuf::from(file.name()));
        Record {
            diagnostics,
            held,
            files: main.into_iter().chain(included).collect(),
        }
    }
}
