//! The operations that nothing stands in for under naga: errors, and warnings for what is ignored.
//!
//! The emitter reports likewise what a declaration needs, since only it knows their forms.

use super::each_function;
use super::images::image_of;
use crate::base::diagnostic::{Report, Reports};
use crate::base::options::{Options, Stage};
use crate::base::source::Span;
use crate::middle::ir::{
    Builder, Code, Flags, Module, Root, Statement, Usage, Uses, Value, for_each_statement,
    resource_of,
};
use crate::middle::passes::codes;
use crate::model::builtins::texel_scalar;
use crate::model::constant::Number;
use crate::model::op::{Combine, ImageOp, Level, Op, Scan, WaveOp};
use crate::model::types::{Dimension, ScalarKind, Type};

/// The advice for a feature that nothing stands in for.
pub(crate) const USE_VULKAN: &str =
    "compile for `--target vulkan`, and load the module by passthrough";

/// A feature, and the way round it.
type Refusal = (&'static str, &'static str);

#[cold]
pub(crate) fn cannot_express(options: &Options, span: Span, feature: &str, help: &str) -> Report {
    let message = format!(
        "the `{}` target cannot express {feature}",
        options.switches().name
    );
    Report::error(codes::NOT_IN_WGPU, span, message).help(help)
}

#[cold]
pub(crate) fn ignores(options: &Options, span: Span, feature: &str, consequence: &str) -> Report {
    let message = format!("the `{}` target ignores {feature}", options.switches().name);
    Report::warning(codes::IGNORED_BY_WGPU, span, message).note(consequence)
}

/// Also takes out what is ignored.
pub(super) fn refuse(module: &mut Module, usage: &Usage, options: &Options, reports: &mut Reports) {
    let (mut first_precise, mut first_quad) = (None, None);
    each_function(module, |module, function| {
        let function = Builder::new(module, function).rewrite(|builder, handle| {
            let (span, instruction) = (builder.span, &mut builder.function.instructions[handle]);
            if instruction.flags.contains(Flags::PRECISE) {
                instruction.flags.remove(Flags::PRECISE);
                first_precise.get_or_insert(span);
            }
            let (code, ty) = (instruction.code, instruction.ty);
            let operands = builder.function.operands_of(handle);
            if let Some((feature, help)) = refusal(builder, usage, options, code, ty, operands) {
                reports.push(cannot_express(options, span, feature, help));
            }
            if matches!(code, Code::Op(Op::Wave(op)) if op.reads_quad())
                && (builder.module.point_of(&builder.function)).has_square_quads(options)
            {
                first_quad.get_or_insert(span);
            }
            matches!(code, Code::Op(Op::Printf(_))).then(|| {
                let consequence = format!("to see its output, {USE_VULKAN}");
                reports.push(ignores(options, span, "`printf`", &consequence));
                builder.zero(Type::UINT)
            })
        });
        for_each_statement(&function.body, &mut |statement| {
            if let Statement::Switch(switch) = statement
                && let Some(numeric) = module
                    .types
                    .numeric(function.type_of(switch.selector, &module.constants))
                && numeric.scalar.bits() == 64
            {
                let span = function.span_of(switch.selector);
                reports.push(cannot_express(
                    options,
                    span,
                    "a 64-bit `switch`",
                    "use `if` and `else`",
                ));
            }
        });
        function
    });
    if let Some(span) = first_quad {
        let consequence = "a quad is four threads in a row here, and two by two on Direct3D; use a group of one row";
        let report = ignores(options, span, "the shape of a group's quads", consequence);
        reports.push(report.advice_if(true));
    }
    if let Some(span) = first_precise {
        let consequence = "the driver may fuse or reorder the arithmetic";
        reports.push(ignores(options, span, "`precise`", consequence));
    }
}

fn refusal(
    builder: &Builder,
    usage: &Usage,
    options: &Options,
    code: Code,
    ty: Type,
    operands: &[Value],
) -> Option<Refusal> {
    if !options.switches().standard_wgsl
        && operands
            .iter()
            .any(|&operand| reads_layer_count(builder, code, operand))
    {
        return Some((
            "the number of layers in a texture array",
            "pass it in a constant buffer",
        ));
    }
    let stage = builder.module.point_of(&builder.function).stage;
    Some(match code {
        // naga cannot copy an aggregate that holds an atomic, and 64-bit ones cannot be words.
        Code::Load(Root::Global(global)) | Code::Store(Root::Global(global))
            if usage[global].contains(Uses::ATOMIC_64) =>
        {
            let stored = operands.get(code.path(operands).len());
            let ty = stored.map_or(ty, |&value| builder.type_of(value));
            let feature = "a copy of `groupshared` memory that has 64-bit atomics";
            return (builder.module.types.numeric(ty).is_none())
                .then_some((feature, "copy it a scalar at a time"));
        }
        Code::Op(Op::Wave(_)) if stage == Stage::Vertex => {
            ("wave operations in a vertex shader", USE_VULKAN)
        }
        Code::Op(Op::Wave(WaveOp::Combine(combine, Scan::Prefix)))
            if !matches!(combine, Combine::Sum | Combine::Product) =>
        {
            ("a prefix other than a sum or a product", USE_VULKAN)
        }
        Code::Op(Op::Image(op)) => return image_refusal(builder, usage, op, operands),
        _ => return None,
    })
}

fn image_refusal(
    builder: &Builder,
    usage: &Usage,
    op: ImageOp,
    operands: &[Value],
) -> Option<Refusal> {
    let image = image_of(builder, operands[0])?;
    let (level, compare) = match op {
        ImageOp::Sample { level, compare, .. } => (Some(level), compare),
        ImageOp::Gather { compare, .. } => (None, compare),
        ImageOp::LevelOfDetail => {
            return Some((
                "`CalculateLevelOfDetail`",
                "compute the level from `ddx` and `ddy`",
            ));
        }
        ImageOp::Atomic(_) if image.dimension != Dimension::Buffer => {
            return Some((
                "atomics on a texture",
                "use an `RWStructuredBuffer` or an `RWBuffer`",
            ));
        }
        _ => return None,
    };
    let kind = texel_scalar(&builder.module.types, builder.type_of(operands[0])).kind;
    let is_depth = usage[resource_of(&builder.function, operands[0])?].contains(Uses::COMPARED);
    Some(match (level, compare) {
        (Some(_), _) | (_, true) if kind != ScalarKind::Float => {
            ("a sample of an integer texture", "use `Load` or `Gather`")
        }
        (None | Some(Level::Bias | Level::Gradient), false) if is_depth => (
            "`Gather`, `SampleBias` or `SampleGrad` on a texture that is also compared",
            "bind the texture a second time",
        ),
        (Some(Level::Explicit), true) if !builder.may_hold(operands[4], Number::is_true) => {
            return None;
        }
        (Some(Level::Explicit | Level::Bias | Level::Gradient), true) => (
            "a comparison with a level, a bias or gradients",
            "use `SampleCmp` or `SampleCmpLevelZero`",
        ),
        _ => return None,
    })
}

/// naga gives the size of an array without its layers, so only the rest of it may be used.
fn reads_layer_count(builder: &Builder, code: Code, operand: Value) -> bool {
    let Some((size, &[image, ..])) = builder.function.definition(operand) else {
        return false;
    };
    if size.code != Code::Op(Op::Image(ImageOp::Size))
        || !image_of(builder, image).is_some_and(|image| image.arrayed)
    {
        return false;
    }
    let layers = builder.count_of(operand) - 1;
    match code {
        Code::Extract(component) => component == layers,
        Code::Swizzle(swizzle) => swizzle.components().contains(&(layers as u8)),
        _ => true,
    }
}
