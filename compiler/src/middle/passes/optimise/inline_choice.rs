//! Decides which functions are inlined and which statics become locals of the entry point.
//!
//! A function must be inlined if SPIR-V cannot express it: it moves a handle, needs its caller's
//! constants or inputs, or works on a place that is not a whole local. When optimising, it is also
//! inlined if that leaves the module no larger: it is tiny, or it is called once.

use crate::base::arena::Handle;
use crate::base::diagnostic::{Report, Reports};
use crate::base::limits;
use crate::base::options::Options;
use crate::base::symbol::Symbols;
use crate::middle::ir::{
    Code, Flags, Function, Instruction, Module, Root, Statement, UNTANGLED_EXITS, Value,
};
use crate::middle::passes::codes;
use crate::middle::passes::legalise::verify;
use crate::middle::passes::portable;
use crate::model::global::Space;
use crate::model::op::Op;
use crate::model::types::Type;

/// A function of up to this many instructions, before it is simplified, costs about as much as a
/// call to it.
const TINY_INSTRUCTIONS: usize = 8;

/// A struct that crosses a call is kept whole, with every field loaded and stored. So a function may
/// have an instruction more for each scalar of those that it takes, up to this many.
const STRUCT_INSTRUCTIONS: usize = 256;

/// Inlining that is not needed stops at this depth of calls and control flow.
const COMFORTABLE_DEPTH: usize = 64;

/// The same for a browser, with room for the branches that later passes add.
const WGSL_DEPTH: usize = limits::WGSL_CONSTRUCT_DEPTH - 8;

/// A larger static stays one, so that its initial value is not stored piece by piece.
const LOCALISED_LEAVES: u32 = 256;

pub(crate) struct Choice {
    /// By function.
    pub inlined: Vec<bool>,
    /// By function: inlined, and unfit to be kept as well.
    pub illegal: Vec<bool>,
    /// By global.
    pub localised: Vec<bool>,
    /// A function stays only because it is so deep in a chain of calls.
    pub is_cut_short: bool,
}

#[derive(Default)]
struct Survey<'m> {
    calls: Vec<Call<'m>>,
    statics: Vec<usize>,
    instructions: usize,
    depth: usize,
    returns: usize,
    /// It, and so every caller, makes sense only within the entry point.
    needs_entry: bool,
    /// It has an atomic, or inline SPIR-V, on a parameter.
    needs_place: bool,
}

struct Call<'m> {
    callee: usize,
    depth: usize,
    arguments: &'m [Value],
}

/// How a function's body comes to stand in the module.
#[derive(Clone, Copy, Default)]
struct Standing {
    /// The number of calls of it, once its callers are inlined.
    calls: usize,
    /// The deepest of those.
    depth: usize,
    outside_entry: bool,
    /// A reference parameter may be a part of a local, or memory that others see.
    takes_any_place: bool,
}

pub(crate) fn choose(
    module: &Module,
    symbols: &Symbols,
    options: &Options,
    reports: &mut Reports,
) -> Option<Choice> {
    let (surveys, tiny) = survey_all(module, options);
    let count = surveys.len();
    let mut choice = Choice {
        inlined: vec![false; count],
        illegal: vec![false; count],
        localised: Vec::new(),
        is_cut_short: false,
    };
    let mut standings = vec![Standing::default(); count];
    let mut shared = vec![false; module.globals.len()];
    let mut growth = 0usize;
    let deepest = match options.switches().standard_wgsl {
        true => WGSL_DEPTH,
        false => COMFORTABLE_DEPTH,
    };
    for (handle, function) in module.functions.iter().rev() {
        let (index, survey) = (handle.index(), &surveys[handle.index()]);
        let mut standing = standings[index];
        let is_entry = module.is_entry(handle);
        let depth = standing.depth + 1 + survey.returns.min(UNTANGLED_EXITS);
        let types = function.parameters.iter().map(|parameter| parameter.ty);
        let is_needed = survey.needs_entry
            || survey.needs_place
            || standing.takes_any_place
            || types
                .chain([function.result])
                .any(|ty| is_opaque(module, ty));
        let copies = standing.calls.saturating_sub(1);
        let grown = growth.saturating_add(copies.saturating_mul(survey.instructions.max(1)));
        let is_cheap = tiny[index] && grown <= limits::INLINED_INSTRUCTIONS / 4;
        let is_wanted = options.optimise && !function.kept && (standing.calls == 1 || is_cheap);
        let is_gain = is_wanted && depth + survey.depth <= deepest;
        choice.is_cut_short |= is_wanted && !is_gain && !is_needed;
        choice.illegal[index] = is_needed && !is_entry;
        choice.inlined[index] = (is_needed || is_gain) && !is_entry;
        if choice.inlined[index] {
            (standing.depth, growth) = (depth, grown);
            if growth > limits::INLINED_INSTRUCTIONS || depth + survey.depth > limits::INLINED_DEPTH
            {
                reports.push(too_much_inlining(function, symbols));
                return None;
            }
        } else {
            standing = Standing {
                calls: 1,
                outside_entry: !is_entry || module.point_of(function).is_export,
                ..Standing::default()
            };
        }
        for &global in &survey.statics {
            shared[global] |= standing.outside_entry;
        }
        for call in &survey.calls {
            let callee = &mut standings[call.callee];
            callee.calls = callee.calls.saturating_add(standing.calls);
            callee.depth = callee.depth.max(standing.depth + call.depth);
            callee.outside_entry |= standing.outside_entry;
            callee.takes_any_place |= call
                .arguments
                .iter()
                .any(|&argument| is_any_place(function, argument, standing.takes_any_place));
        }
    }
    let localised = module.globals.iter().map(|(handle, global)| {
        let is_small = module.types.summary(global.ty).leaves <= LOCALISED_LEAVES;
        matches!(global.space, Space::Private { .. })
            && !shared[handle.index()]
            && (is_opaque(module, global.ty) || (options.optimise && is_small))
    });
    choice.localised = localised.collect();
    Some(choice)
}

fn is_opaque(module: &Module, ty: Type) -> bool {
    let summary = module.types.summary(ty);
    summary.has_handles || summary.has_ray_queries || summary.has_inline_types
}

fn is_any_place(caller: &Function, argument: Value, parameters_are: bool) -> bool {
    match caller
        .definition(argument)
        .map(|(address, path)| (address.code, path))
    {
        Some((Code::Address(Root::Slot(_)), [])) => false,
        Some((Code::Address(Root::Parameter(_)), [])) => parameters_are,
        Some((Code::Address(_), _)) => true,
        _ => false,
    }
}

fn too_much_inlining(function: &Function, symbols: &Symbols) -> Report {
    let message = format!(
        "inlining `{}` makes the shader too large",
        &symbols[function.name]
    );
    Report::error(codes::INLINING_LIMIT, function.span, message)
        .note("a function that takes or returns a resource is copied into each of its callers")
        .note(format!(
            "the limits are {} added instructions and {} nested calls and blocks",
            limits::INLINED_INSTRUCTIONS,
            limits::INLINED_DEPTH
        ))
}

/// Each function's survey, and whether it is tiny with its tiny callees inlined.
fn survey_all<'m>(module: &'m Module, options: &Options) -> (Vec<Survey<'m>>, Vec<bool>) {
    let is_for_naga = options.switches().naga_subset;
    let (mut surveys, mut tiny_sizes) = (Vec::<Survey>::new(), Vec::<Option<usize>>::new());
    for (_, function) in module.functions.iter() {
        let mut survey = Survey::default();
        survey.region(module, function, &function.body, 0);
        let mut codes = function.instructions.iter().map(|(_, each)| each.code);
        survey.needs_entry |= is_for_naga && codes.any(|code| portable::is_analysed(code, options));
        let mut size = survey.instructions;
        for call in &survey.calls {
            survey.needs_entry |= surveys[call.callee].needs_entry;
            size += tiny_sizes[call.callee].unwrap_or(1);
        }
        surveys.push(survey);
        tiny_sizes.push(Some(size).filter(|&size| size <= cost_of_call(module, function)));
    }
    (surveys, tiny_sizes.iter().map(Option::is_some).collect())
}

/// In instructions.
fn cost_of_call(module: &Module, function: &Function) -> usize {
    let types = function.parameters.iter().map(|parameter| parameter.ty);
    let structs = types
        .chain([function.result])
        .filter(|&ty| !module.types.fields(ty).is_empty());
    let scalars: usize = structs
        .map(|ty| module.types.summary(ty).leaves as usize)
        .sum();
    TINY_INSTRUCTIONS + scalars.min(STRUCT_INSTRUCTIONS)
}

impl<'m> Survey<'m> {
    fn region(
        &mut self,
        module: &Module,
        function: &'m Function,
        region: &[Statement],
        depth: usize,
    ) {
        self.depth = self.depth.max(depth);
        for statement in region {
            match *statement {
                Statement::Do(handle) => self.instruction(module, function, handle, depth),
                Statement::Return(_) => self.returns += usize::from(depth > 0),
                _ => {
                    self.instructions += 4;
                    for inner in statement.regions() {
                        self.region(module, function, inner, depth + 1);
                    }
                }
            }
        }
    }

    fn instruction(
        &mut self,
        module: &Module,
        function: &'m Function,
        handle: Handle<Instruction>,
        depth: usize,
    ) {
        let (code, operands) = (
            function.instructions[handle].code,
            function.operands_of(handle),
        );
        let flags = function.instructions[handle].flags;
        self.instructions += usize::from(!flags.contains(Flags::TRACKING));
        match code {
            Code::Call(callee) => self.calls.push(Call {
                callee: callee.index(),
                depth,
                arguments: operands,
            }),
            Code::Atomic(_, Root::Parameter(_)) => self.needs_place = true,
            Code::Op(Op::Inline(..)) => {
                self.needs_place |= operands.iter().any(|&each| {
                    matches!(
                        function.definition(each).map(|(it, _)| it.code),
                        Some(Code::Address(Root::Parameter(_)))
                    )
                })
            }
            Code::Op(Op::Interpolate(_)) => self.needs_entry = true,
            Code::Op(_) => self.needs_entry |= verify::has_variable_offset(code, operands),
            _ => {}
        }
        if let Some(Root::Global(handle)) = code.root()
            && let global = &module.globals[handle]
            && let Space::Private { .. } = global.space
        {
            self.statics.push(handle.index());
            self.needs_entry |= is_opaque(module, global.ty);
        }
    }
}
