//! The operations on numbers.

use rspirv::spirv::{Capability, GlslStd450Op as Glsl, Op as Spv};
use smallvec::SmallVec;

use super::FunctionWriter;
use super::build::by_kind;
use crate::back::layout::Vector;
use crate::back::spirv::module::constant::Typed;
use crate::back::spirv::writer::Words;
use crate::middle::ir::Value;
use crate::model::op::{Derivative, Fineness, Op};
use crate::model::types::ScalarKind;

impl FunctionWriter<'_, '_> {
    /// An operation whose operands and result are scalars or vectors.
    pub(super) fn arithmetic(&mut self, op: Op, result: Vector, values: &[Value]) -> Typed {
        let operands: SmallVec<[Typed; 3]> =
            values.iter().map(|&value| self.typed(value)).collect();
        let value = self.apply(op, result, &operands);
        match op {
            Op::Convert | Op::Bitcast | Op::Select => value,
            _ => self.wrapped(value),
        }
    }

    pub(super) fn apply(&mut self, op: Op, result: Vector, operands: &[Typed]) -> Typed {
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        let ids: Words = operands.iter().map(|operand| operand.id).collect();
        if let Some(function) = library_function(op, first.kind()) {
            return self.glsl(function, result, &ids);
        }
        let instruction = match (op, first.kind()) {
            (Op::Negate, kind) => by_kind(kind, Spv::FNegate, Spv::SNegate, Spv::SNegate),
            (Op::BitNot | Op::LogicalNot, ScalarKind::Bool) => Spv::LogicalNot,
            (Op::BitNot, _) => Spv::Not,
            (Op::IsNan, _) => Spv::IsNan,
            (Op::IsInf, _) => Spv::IsInf,
            (Op::CountBits, _) => Spv::BitCount,
            (Op::ReverseBits, _) => Spv::BitReverse,
            (Op::Scale, _) => Spv::VectorTimesScalar,
            (Op::Dot, _) if first.count() == 1 => Spv::FMul,
            (Op::Dot, _) => Spv::Dot,
            (Op::Any | Op::All, _) if first.count() == 1 => return first,
            (Op::Any, _) => Spv::Any,
            (Op::All, _) => Spv::All,
            (Op::Select, _) => return self.select(first, operands[1], last),
            (Op::Convert, _) => return self.convert(first, result.scalar),
            (Op::Bitcast, _) => return self.bitcast(first, result.scalar),
            (Op::Derivative(axis, fineness), _) => return self.derivative(axis, fineness, first),
            (Op::NonUniform, _) => return first,
            _ => return self.binary(op, first, last),
        };
        self.compute(instruction, result, &ids)
    }

    fn derivative(&mut self, axis: Derivative, fineness: Fineness, value: Typed) -> Typed {
        self.require_derivatives("a derivative");
        if fineness != Fineness::Any {
            self.module.require(Capability::DerivativeControl);
        }
        let [any, coarse, fine] = match axis {
            Derivative::X => [Spv::DPdx, Spv::DPdxCoarse, Spv::DPdxFine],
            Derivative::Y => [Spv::DPdy, Spv::DPdyCoarse, Spv::DPdyFine],
            Derivative::Width => [Spv::Fwidth, Spv::FwidthCoarse, Spv::FwidthFine],
        };
        let op = match fineness {
            Fineness::Any => any,
            Fineness::Coarse => coarse,
            Fineness::Fine => fine,
        };
        self.compute(op, value.vector, &[value.id])
    }
}

/// The instruction of `GLSL.std.450` that an operation is.
fn library_function(op: Op, kind: ScalarKind) -> Option<Glsl> {
    Some(match op {
        Op::Abs => by_kind(kind, Glsl::FAbs, Glsl::SAbs, Glsl::SAbs),
        Op::Sign => by_kind(kind, Glsl::FSign, Glsl::SSign, Glsl::SSign),
        Op::Min => by_kind(kind, Glsl::NMin, Glsl::SMin, Glsl::UMin),
        Op::Max => by_kind(kind, Glsl::NMax, Glsl::SMax, Glsl::UMax),
        Op::Clamp => by_kind(kind, Glsl::NClamp, Glsl::SClamp, Glsl::UClamp),
        Op::PackHalf => Glsl::PackHalf2x16,
        Op::UnpackHalf => Glsl::UnpackHalf2x16,
        Op::FirstBitHigh => by_kind(kind, Glsl::FindUMsb, Glsl::FindSMsb, Glsl::FindUMsb),
        Op::FirstBitLow => Glsl::FindILsb,
        Op::Floor => Glsl::Floor,
        Op::Ceil => Glsl::Ceil,
        Op::Trunc => Glsl::Trunc,
        Op::Round => Glsl::RoundEven,
        Op::Frac => Glsl::Fract,
        Op::Sqrt => Glsl::Sqrt,
        Op::InverseSqrt => Glsl::InverseSqrt,
        Op::Exp => Glsl::Exp,
        Op::Exp2 => Glsl::Exp2,
        Op::Log => Glsl::Log,
        Op::Log2 => Glsl::Log2,
        Op::Pow => Glsl::Pow,
        Op::Sin => Glsl::Sin,
        Op::Cos => Glsl::Cos,
        Op::Tan => Glsl::Tan,
        Op::Asin => Glsl::Asin,
        Op::Acos => Glsl::Acos,
        Op::Atan => Glsl::Atan,
        Op::Atan2 => Glsl::Atan2,
        Op::Sinh => Glsl::Sinh,
        Op::Cosh => Glsl::Cosh,
        Op::Tanh => Glsl::Tanh,
        Op::Lerp => Glsl::FMix,
        Op::Step => Glsl::Step,
        Op::SmoothStep => Glsl::SmoothStep,
        Op::Fma => Glsl::Fma,
        Op::Cross => Glsl::Cross,
        Op::Length => Glsl::Length,
        Op::Distance => Glsl::Distance,
        Op::Normalize => Glsl::Normalize,
        Op::FaceForward => Glsl::FaceForward,
        Op::Reflect => Glsl::Reflect,
        Op::Refract => Glsl::Refract,
        _ => return None,
    })
}
