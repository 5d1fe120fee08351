//! Short ways to say what these passes compute on scalars and vectors.

use crate::middle::ir::{Builder, Code, Value};
use crate::model::constant::{Leaves, Number};
use crate::model::op::Op;
use crate::model::types::{Scalar, Type};

impl Builder<'_> {
    pub(super) fn scalar_of(&self, value: Value) -> Scalar {
        self.numeric_of(value).scalar
    }

    pub(super) fn count_of(&self, value: Value) -> u32 {
        self.numeric_of(value).shape.count()
    }

    /// The type of the same shape as `value` with another scalar.
    pub(super) fn shaped(&mut self, value: Value, scalar: Scalar) -> Type {
        let shape = self.numeric_of(value).shape;
        self.module.types.shaped(scalar, shape)
    }

    /// A scalar if `count` is one, and otherwise a vector.
    pub(super) fn vector_type(&mut self, scalar: Scalar, count: u32) -> Type {
        match count {
            1 => self.module.types.scalar(scalar),
            _ => self.module.types.vector(scalar, count as u8),
        }
    }

    /// A constant of the type of `like`, with `number` in every component.
    pub(super) fn like(&mut self, like: Value, number: impl Into<Literal>) -> Value {
        let bits = number.into().0.to_bits(self.scalar_of(like));
        let leaves = Leaves::from_elem(bits, self.count_of(like) as usize);
        let ty = self.type_of(like);
        Value::Constant(self.module.constants.intern(ty, &leaves))
    }

    pub(super) fn unary(&mut self, op: Op, value: Value) -> Value {
        self.op(op, self.type_of(value), &[value])
    }

    /// An operator whose right operand has `number` in every component.
    pub(super) fn with(&mut self, op: Op, left: Value, number: impl Into<Literal>) -> Value {
        let right = self.like(left, number);
        self.binary(op, left, right)
    }

    /// A comparison or a test, whose result has the shape of its first operand.
    pub(super) fn test(&mut self, op: Op, operands: &[Value]) -> Value {
        let ty = self.shaped(operands[0], Scalar::BOOL);
        self.op(op, ty, operands)
    }

    pub(super) fn compare(&mut self, op: Op, left: Value, number: impl Into<Literal>) -> Value {
        let right = self.like(left, number);
        self.test(op, &[left, right])
    }

    /// One condition may choose for every component.
    pub(super) fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        let condition = self.spread(condition, then);
        self.op(
            Op::Select,
            self.type_of(then),
            &[condition, then, otherwise],
        )
    }

    /// `number` in the components where the condition holds, and `otherwise` in the rest.
    pub(super) fn replace(
        &mut self,
        condition: Value,
        number: impl Into<Literal>,
        otherwise: Value,
    ) -> Value {
        let then = self.like(otherwise, number);
        self.select(condition, then, otherwise)
    }

    /// A scalar in every component of the shape of `like`. A value of that shape stays as it is.
    pub(super) fn spread(&mut self, value: Value, like: Value) -> Value {
        if self.count_of(value) == self.count_of(like) {
            return value;
        }
        let ty = self.shaped(like, self.scalar_of(value));
        self.construct(ty, |_, _| value)
    }

    pub(super) fn bitcast(&mut self, value: Value, scalar: Scalar) -> Value {
        let ty = self.shaped(value, scalar);
        self.op(Op::Bitcast, ty, &[value])
    }

    /// The vector of the components of `parts`, in order.
    pub(super) fn join(&mut self, parts: &[Value]) -> Value {
        if let &[only] = parts {
            return only;
        }
        let count = parts.iter().map(|&part| self.count_of(part)).sum();
        let ty = self.vector_type(self.scalar_of(parts[0]), count);
        self.emit(Code::Construct, ty, parts)
    }

    /// Gives a texel the channels that its format lacks: zero, and one for alpha.
    pub(super) fn fill_texel(&mut self, channels: Value) -> Value {
        let scalar = self.vector_type(self.scalar_of(channels), 1);
        let mut parts = vec![channels];
        for channel in self.count_of(channels)..4 {
            parts.push(self.integer(scalar, (channel == 3).into()));
        }
        self.join(&parts)
    }

    /// What `read` gives, as a value of `ty`. If that is a struct of a status and a texel, the
    /// status says that the texel is resident.
    pub(super) fn resident(
        &mut self,
        ty: Type,
        read: impl FnOnce(&mut Self, Type) -> Value,
    ) -> Value {
        let Some(texel) = self.module.types.fields(ty).last().map(|field| field.ty) else {
            return read(self, ty);
        };
        let parts = [self.uint(1), read(self, texel)];
        self.emit(Code::Construct, ty, &parts)
    }

    /// Whether a component of the value may pass the test.
    pub(super) fn may_hold(&self, value: Value, test: impl Fn(Number) -> bool) -> bool {
        let (types, constants) = (&self.module.types, &self.module.constants);
        value.constant().is_none_or(|constant| {
            (0..self.count_of(value)).any(|index| test(constants.number(types, constant, index)))
        })
    }
}

/// A number as Rust writes it.
pub(super) struct Literal(Number);

impl From<i128> for Literal {
    fn from(value: i128) -> Self {
        Self(Number::Integer(value))
    }
}

impl From<f64> for Literal {
    fn from(value: f64) -> Self {
        Self(Number::Float(value))
    }
}
