//! Finds what SPIR-V cannot express: first to know that a function needs more work, and at last to
//! report what that work could not mend.

use super::resources::used_operands;
use crate::base::arena::Handle;
use crate::base::diagnostic::{Report, Reports};
use crate::base::limits;
use crate::middle::ir::{Code, Function, Instruction, Module, Root, Value, for_each_instruction};
use crate::middle::lower::misplaced_atomic;
use crate::middle::passes::codes;
use crate::model::global::Space;
use crate::model::op::Op;

/// Whether forwarding values may make a legal function of one that is not.
pub(crate) fn is_unresolved(module: &Module, function: &Function) -> bool {
    let mut found = false;
    for_each_instruction(&function.body, |handle| {
        // A variable with a handle in it has no type in SPIR-V, whichever part of it is used.
        let root = function.instructions[handle].code.root();
        found |= matches!(root, Some(Root::Slot(slot)) if module.types.summary(function.slots[slot].ty).has_handles);
        found |= needs_resolving(module, function, handle);
    });
    found
}

pub(crate) fn needs_resolving(
    module: &Module,
    function: &Function,
    handle: Handle<Instruction>,
) -> bool {
    let Instruction { code, ty, .. } = function.instructions[handle];
    let operands = function.operands_of(handle);
    let summary = |value| {
        module
            .types
            .summary(function.type_of(value, &module.constants))
    };
    match code {
        Code::Resource(_) => module.types.object(ty).is_none(),
        Code::Op(Op::Interpolate(_)) => true,
        Code::Address(_) => false,
        Code::Store(Root::Slot(_)) => {
            let stored = summary(operands[operands.len() - 1]);
            stored.has_handles || stored.has_ray_queries || stored.has_inline_types
        }
        _ => {
            let is_unassigned =
                |&value: &Value| value.constant().is_some() && summary(value).has_handles;
            module.types.summary(ty).has_handles
                || has_variable_offset(code, operands)
                || used_operands(code, operands)
                    .iter()
                    .take(2)
                    .any(is_unassigned)
        }
    }
}

pub(crate) fn has_variable_offset(code: Code, operands: &[Value]) -> bool {
    let Code::Op(Op::Image(op)) = code else {
        return false;
    };
    op.constant_operand()
        .is_some_and(|offset| operands[offset].constant().is_none())
}

pub(crate) fn verify(module: &Module, function: &Function, reports: &mut Reports) {
    let mut reported = Vec::new();
    for_each_instruction(&function.body, |handle| {
        let span = function.instructions[handle].span;
        // Inlining and unrolling make many copies of one mistake.
        if let Some(report) = fault(module, function, handle)
            && !reported.contains(&span)
            && !reports.is_full()
        {
            reported.push(span);
            reports.push(report);
        }
    });
}

fn fault(module: &Module, function: &Function, handle: Handle<Instruction>) -> Option<Report> {
    let Instruction { code, ty, span, .. } = function.instructions[handle];
    let operands = function.operands_of(handle);
    match code {
        Code::Atomic(_, root) => {
            let is_shared = match root {
                Root::Global(global) => matches!(
                    module.globals[global].space,
                    Space::Inline { .. } | Space::Workgroup
                ),
                Root::Buffer => !module.is_read_only(function, root, operands),
                Root::Slot(_) | Root::Parameter(_) => false,
            };
            (!is_shared).then(|| misplaced_atomic(span))
        }
        Code::Load(_) | Code::Store(_) => {
            let stored = operands.get(code.path(operands).len());
            let ty = stored.map_or(ty, |&value| function.type_of(value, &module.constants));
            module.types.summary(ty).has_ray_queries.then(|| {
                Report::error(
                    codes::COPIED_RAY_QUERY,
                    span,
                    "this copy of a ray query cannot be traced to one query",
                )
                .help("pass it to functions as a parameter")
            })
        }
        _ => has_variable_offset(code, operands).then(|| {
            let message = "a sampling offset must be a constant";
            let report = Report::error(codes::VARIABLE_OFFSET, span, message);
            match function.is_unrolled_in_part {
                true => report
                    .note(format!(
                        "a loop is too long to unroll: the limit is {} added instructions",
                        limits::UNROLLED_INSTRUCTIONS
                    ))
                    .help("use shader model 6.7, or a shorter loop"),
                false => report.help(
                    "use shader model 6.7, or compute it in a loop that has constant bounds and no `[loop]`",
                ),
            }
        }),
    }
}
