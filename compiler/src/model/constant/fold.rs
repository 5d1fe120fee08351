//! Operations on constants, with Direct3D's results.
//!
//! Floats are computed in double precision with `libm`, so every host folds to the same bits. An
//! operation of several steps is rounded after each, as on a GPU.

use smallvec::SmallVec;

use super::linear::{Floats, Rounding};
use super::{Constant, Constants, Leaves, Number};
use crate::model::op::Op;
use crate::model::types::{Scalar, ScalarKind, Type, Types, Width};

impl Constants {
    /// The result of `op`, of type `ty`, or `None` if it is left for run time. Matrices are folded
    /// component by component. Literal types are folded in 64 bits.
    pub fn fold(
        &mut self,
        types: &Types,
        op: Op,
        ty: Type,
        operands: &[Constant],
    ) -> Option<Constant> {
        let result = types.numeric(ty)?;
        let first = types.numeric(self.ty(*operands.first()?))?;
        if operands
            .iter()
            .any(|&operand| types.numeric(self.ty(operand)).is_none())
        {
            return None;
        }
        let leaves = match op {
            Op::Bitcast => self.bitcast(
                operands[0],
                first.scalar,
                result.scalar,
                result.shape.count(),
            ),
            Op::Derivative(..) => Leaves::new(),
            // The short way for what nearly every literal goes through.
            Op::Convert if result.shape.count() == 1 => {
                let number = self.number(types, operands[0], 0);
                return Some(self.intern(ty, &[number.to_bits(result.scalar)]));
            }
            Op::Select => (0..result.shape.count())
                .map(|index| {
                    let condition = self.leaf(operands[0], index % first.shape.count());
                    self.leaf(operands[if condition != 0 { 1 } else { 2 }], index)
                })
                .collect(),
            _ if op.is_componentwise() => (0..result.shape.count())
                .map(|index| {
                    let numbers = operands.iter().map(|&each| self.number(types, each, index));
                    let numbers: SmallVec<[Number; 3]> = numbers.collect();
                    Some(component(op, first.scalar, &numbers)?.to_bits(result.scalar))
                })
                .collect::<Option<_>>()?,
            _ => {
                let floats = operands.iter().map(|&operand| {
                    let count = types.summary(self.ty(operand)).leaves;
                    let numbers = (0..count).map(|index| self.number(types, operand, index));
                    numbers.map(Number::to_float).collect()
                });
                let floats: SmallVec<[Floats; 3]> = floats.collect();
                let numbers = Rounding(first.scalar)
                    .linear(op, first.shape, &floats)?
                    .into_iter();
                numbers
                    .map(|number| Number::Float(number).to_bits(result.scalar))
                    .collect()
            }
        };
        Some(self.intern(ty, &leaves))
    }

    fn bitcast(&self, operand: Constant, from: Scalar, to: Scalar, count: u32) -> Leaves {
        let leaf = |index| self.leaf(operand, index);
        let components = (0..count).map(|index| match (from.bits(), to.bits()) {
            (32, 64) => leaf(2 * index) | leaf(2 * index + 1) << 32,
            (64, 32) => leaf(index / 2) >> (32 * (index % 2)) & u64::from(u32::MAX),
            _ => leaf(index),
        });
        components.collect()
    }
}

/// One component of a componentwise operation on operands of type `scalar`.
fn component(op: Op, scalar: Scalar, operands: &[Number]) -> Option<Number> {
    use Number::{Float, Integer};
    Some(match (op, operands) {
        (Op::Convert | Op::NonUniform, &[x]) => x,
        (Op::LogicalNot, [x]) => (!x.is_true()).into(),
        (Op::LogicalAnd, [x, y]) => (x.is_true() && y.is_true()).into(),
        (Op::LogicalOr, [x, y]) => (x.is_true() || y.is_true()).into(),
        (Op::Equal, [x, y]) => (x == y).into(),
        (Op::NotEqual, [x, y]) => (x != y).into(),
        (Op::Less, [x, y]) => (x < y).into(),
        (Op::LessEqual, [x, y]) => (x <= y).into(),
        (Op::Greater, [x, y]) => (x > y).into(),
        (Op::GreaterEqual, [x, y]) => (x >= y).into(),
        (Op::IsNan, [Float(x)]) => x.is_nan().into(),
        (Op::IsInf, [Float(x)]) => x.is_infinite().into(),
        (_, &[Integer(x)]) => Integer(integer_unary(op, scalar, x)?),
        (_, &[Integer(x), Integer(y)]) => Integer(integer_binary(op, scalar, x, y)?),
        (Op::Clamp, &[Integer(x), Integer(low), Integer(high)]) => Integer(x.max(low).min(high)),
        (Op::Remainder, &[Float(x), Float(y)]) => Float(Rounding(scalar).remainder(x, y)),
        (_, &[Float(x)]) => Float(float_unary(op, x)?),
        (_, &[Float(x), Float(y)]) => Float(float_binary(op, x, y)?),
        (_, &[Float(x), Float(y), Float(z)]) => {
            Float(float_ternary(op, Rounding(scalar), [x, y, z])?)
        }
        _ => return None,
    })
}

fn integer_unary(op: Op, scalar: Scalar, x: i128) -> Option<i128> {
    let bits = x as u64 & (u64::MAX >> (64 - scalar.bits()));
    Some(match op {
        Op::Negate => -x,
        Op::BitNot => !x,
        Op::Abs => x.abs(),
        Op::Sign => x.signum(),
        Op::CountBits => bits.count_ones().into(),
        Op::ReverseBits => (bits.reverse_bits() >> (64 - scalar.bits())).into(),
        Op::FirstBitLow if bits == 0 => -1,
        Op::FirstBitLow => bits.trailing_zeros().into(),
        Op::FirstBitHigh => if x < 0 { !x } else { x }
            .checked_ilog2()
            .map_or(-1, i128::from),
        _ => return None,
    })
}

fn integer_binary(op: Op, scalar: Scalar, x: i128, y: i128) -> Option<i128> {
    let count = y as u32 & (scalar.bits() - 1);
    Some(match op {
        Op::Add => x + y,
        Op::Subtract => x - y,
        Op::Multiply => x.wrapping_mul(y),
        Op::Divide | Op::Remainder if y == 0 && scalar.kind == ScalarKind::Uint => -1,
        // Direct3D leaves these open, and DXC folds them to zero.
        Op::Divide | Op::Remainder
            if scalar.width != Width::Literal
                && (y == 0 || (x, y) == (-(1 << (scalar.bits() - 1)), -1)) =>
        {
            0
        }
        Op::Divide => x.checked_div(y)?,
        Op::Remainder => x.checked_rem(y)?,
        Op::BitAnd => x & y,
        Op::BitOr => x | y,
        Op::BitXor => x ^ y,
        Op::ShiftLeft => x << count,
        Op::ShiftRight => x >> count,
        Op::Min => x.min(y),
        Op::Max => x.max(y),
        _ => return None,
    })
}

fn float_unary(op: Op, x: f64) -> Option<f64> {
    Some(match op {
        Op::Negate => -x,
        Op::Abs => x.abs(),
        Op::Sign => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        Op::Floor => x.floor(),
        Op::Ceil => x.ceil(),
        Op::Trunc => x.trunc(),
        Op::Round => x.round_ties_even(),
        Op::Frac => x - x.floor(),
        Op::Sqrt => x.sqrt(),
        Op::InverseSqrt => x.sqrt().recip(),
        Op::Exp => libm::exp(x),
        Op::Exp2 => libm::exp2(x),
        Op::Log => libm::log(x),
        Op::Log2 => libm::log2(x),
        Op::Sin => libm::sin(x),
        Op::Cos => libm::cos(x),
        Op::Tan => libm::tan(x),
        Op::Asin => libm::asin(x),
        Op::Acos => libm::acos(x),
        Op::Atan => libm::atan(x),
        Op::Sinh => libm::sinh(x),
        Op::Cosh => libm::cosh(x),
        Op::Tanh => libm::tanh(x),
        _ => return None,
    })
}

fn float_binary(op: Op, x: f64, y: f64) -> Option<f64> {
    Some(match op {
        Op::Add => x + y,
        Op::Subtract => x - y,
        Op::Multiply => x * y,
        Op::Divide => x / y,
        Op::Min => libm::fmin(x, y),
        Op::Max => libm::fmax(x, y),
        Op::Pow => libm::pow(x, y),
        // Adding zero makes a negative zero positive, as Direct3D treats it here.
        Op::Atan2 => libm::atan2(x + 0.0, y),
        Op::Step => {
            if y < x {
                0.0
            } else {
                1.0
            }
        }
        _ => return None,
    })
}

fn float_ternary(op: Op, rounding: Rounding, [x, y, z]: [f64; 3]) -> Option<f64> {
    let clamp = |value, low, high| libm::fmin(libm::fmax(value, low), high);
    let round = |value| rounding.round(value);
    Some(match op {
        Op::Clamp => clamp(x, y, z),
        Op::Lerp => x + round(z * round(y - x)),
        Op::Fma => libm::fma(x, y, z),
        Op::SmoothStep => {
            let t = clamp(round(round(z - x) / round(y - x)), 0.0, 1.0);
            t * round(t * round(3.0 - 2.0 * t))
        }
        _ => return None,
    })
}
