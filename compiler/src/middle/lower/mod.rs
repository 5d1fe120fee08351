//! Lowers the typed tree to the IR, for the functions that the entry point reaches.
//!
//! This is where the order of evaluation, copy-in and copy-out, flat casts and arithmetic on
//! matrices become explicit. A variable that changes becomes a slot, and handles move like any other value;
//! the passes clean that up. Callees are lowered first, so that a call knows what its callee does
//! with each reference.

mod call;
pub(crate) mod codes;
mod convert;
mod expression;
mod inline;
mod operation;
mod payloads;
mod place;
mod reach;
mod statement;
mod switch;
mod track;
mod uses;

use self::call::Reference;
pub(crate) use self::operation::misplaced_atomic;
use self::place::Home;
use self::statement::Targets;
use self::track::Tracker;
use crate::base::arena::{Arena, Handle};
use crate::base::diagnostic::Reports;
use crate::base::options::Options;
use crate::base::symbol::Symbols;
use crate::middle::ir::{
    self, Builder, Code, Flags, Module, Parameter, Passing, Phase, Root, Value,
};
use crate::model::tree::{self, Expression, Initialiser, Local, LocalKind, Program};

pub(crate) fn lower(
    mut program: Program,
    symbols: &Symbols,
    options: &Options,
    reports: &mut Reports,
) -> Option<Module> {
    let entries = std::mem::take(&mut program.entries);
    let reach = |entry| reach::reach(&program, entry, symbols, options, reports);
    let reached = entries.iter().map(reach).collect::<Option<Vec<_>>>()?;
    let count = reached.iter().map(|each| each.functions.len()).sum();
    let mut module = Module {
        payload_locations: payloads::locations(&program, &entries),
        types: std::mem::take(&mut program.types),
        constants: std::mem::take(&mut program.constants),
        globals: std::mem::take(&mut program.globals),
        tables: Default::default(),
        inline: Default::default(),
        functions: Arena::with_capacity(count),
        entries: Vec::new(),
        debug: Default::default(),
    };
    for (entry, reached) in entries.into_iter().zip(&reached) {
        lower_entry(
            &mut module,
            &program,
            entry,
            reached,
            symbols,
            options,
            reports,
        );
    }
    module.inline = program.inline;
    (!reports.has_errors()).then(|| {
        ir::validate(&module, symbols, Phase::Passes, "lowering");
        module
    })
}

/// Each entry point gets its own copy of the functions that it reaches, since what they become
/// depends on its stage.
fn lower_entry(
    module: &mut Module,
    program: &Program,
    entry: tree::Entry,
    reached: &reach::Reached,
    symbols: &Symbols,
    options: &Options,
    reports: &mut Reports,
) {
    let (position, is_export) = (module.entries.len(), entry.point.is_export);
    module.entries.push(ir::Entry {
        // The wrapper comes last.
        function: Handle::from_index(module.functions.len() + reached.functions.len() - 1),
        point: entry.point,
    });
    let mut callees = vec![None; program.functions.len()];
    let home = |&is_variable| {
        if is_variable {
            Home::Needed
        } else {
            Home::Optional
        }
    };
    let mut locals: Vec<_> = reached.variable.iter().map(home).collect();
    for &handle in &reached.functions {
        let source = &program.functions[handle];
        let mut builder = Builder::new(module, signature(program, source, options));
        builder.function.entry = position;
        builder.flags.set(Flags::PRECISE, options.ieee_strict);
        let mut lowerer = Lowerer {
            references: vec![Reference::Read; source.parameters.len()],
            builder,
            program,
            source,
            streams: &entry.streams,
            symbols,
            reports,
            callees: &callees,
            locals: &mut locals,
            targets: Targets::default(),
            depth: 0,
            case_depth: None,
            pending: Vec::new(),
            tracker: None,
        };
        let is_entry = handle == entry.wrapper;
        if options.tracks_variables() {
            lowerer.open_function_scope(is_entry && !is_export);
        }
        let initialisers = if is_entry {
            &reached.initialisers[..]
        } else {
            &[]
        };
        let (function, references) = lowerer.function(initialisers);
        let function = module.functions.push(function);
        callees[handle.index()] = Some(Callee {
            function,
            references,
        });
    }
}

/// The state of lowering one function.
struct Lowerer<'a> {
    builder: Builder<'a>,
    program: &'a Program,
    source: &'a tree::Function,
    streams: &'a [tree::Stream],
    symbols: &'a Symbols,
    reports: &'a mut Reports,
    callees: &'a [Option<Callee>],
    locals: &'a mut [Home],
    /// What has been done so far with each parameter.
    references: Vec<Reference>,
    targets: Targets,
    /// The regions around the current statement.
    depth: usize,
    /// The depth of the innermost `case`, whose variables the cases after it see too.
    case_depth: Option<usize>,
    /// Expressions that wait for their first operands, innermost last.
    pending: Vec<Handle<Expression>>,
    tracker: Option<Tracker>,
}

/// A function that has been lowered.
#[derive(Clone)]
struct Callee {
    function: Handle<ir::Function>,
    references: Vec<Reference>,
}

fn signature(program: &Program, source: &tree::Function, options: &Options) -> ir::Function {
    let parameters = program.local_lists[source.parameters].iter().map(|&local| {
        let Local { name, ty, kind, .. } = program.locals[local];
        let passing = match kind {
            LocalKind::Out | LocalKind::InOut | LocalKind::This => Passing::Reference,
            _ => Passing::Value,
        };
        Parameter { name, ty, passing }
    });
    ir::Function {
        kept: options.keep_uncalled,
        ..ir::Function::new(
            source.name,
            source.span,
            parameters.collect(),
            source.result,
        )
    }
}

impl Lowerer<'_> {
    fn function(mut self, initialisers: &[Initialiser]) -> (ir::Function, Vec<Reference>) {
        let parameters = &self.program.local_lists[self.source.parameters];
        for (index, &local) in parameters.iter().enumerate() {
            let parameter = &mut self.builder.function.parameters[index];
            // A ray query cannot be copied, however it is passed.
            if self
                .builder
                .module
                .types
                .summary(parameter.ty)
                .has_ray_queries
            {
                parameter.passing = Passing::Reference;
                self.references[index] = Reference::Identity;
            }
            if parameter.passing == Passing::Reference {
                self.locals[local.index()] = Home::Root(Root::Parameter(index as u32));
            } else {
                self.declare(local, Value::Parameter(index as u32));
            }
        }
        let body = self.region(|this| {
            this.track_parameters();
            for &Initialiser { global, value } in initialisers {
                let (value, place) = (this.value(value), this.global(global));
                this.store(&place, value);
            }
            this.statement(this.source.body.expect("what is reached has a body"));
        });
        self.pass_unwritten_by_value();
        self.builder.append(body);
        (self.builder.finish(), self.references)
    }

    /// A reference that is only read, as most methods' `this` is, becomes a value.
    fn pass_unwritten_by_value(&mut self) {
        for index in 0..self.references.len() {
            let parameter = &mut self.builder.function.parameters[index];
            if parameter.passing == Passing::Value || self.references[index] != Reference::Read {
                continue;
            }
            parameter.passing = Passing::Value;
            let Parameter { name, ty, .. } = *parameter;
            let slot = self.builder.slot(Some(name), ty);
            for (_, instruction) in self.builder.function.instructions.iter_mut() {
                if instruction.code == Code::Load(Root::Parameter(index as u32)) {
                    instruction.code = Code::Load(slot);
                }
            }
            self.builder
                .store(slot, &[], Value::Parameter(index as u32));
        }
    }

    /// The region that `build` makes.
    fn region(&mut self, build: impl FnOnce(&mut Self)) -> ir::Region {
        self.region_with(build).0
    }

    fn region_with<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> (ir::Region, T) {
        let outer = self.builder.open();
        self.depth += 1;
        let result = build(self);
        self.depth -= 1;
        (self.builder.close(outer), result)
    }
}
