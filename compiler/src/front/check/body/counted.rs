//! `max(A, B) & 1`. DXC computes an arithmetic intrinsic of only enums or `bool`s in `float`, and then
//! refuses bitwise operators on it. Here such a value has a twin that is computed in integers, which
//! stands in for it under those operators.

use super::BodyChecker;
use crate::base::source::Span;
use crate::front::syntax::BinaryOperator;
use crate::model::builtins::Family;
use crate::model::tree::build::{Node, Nodes};
use crate::model::types::{Scalar, ScalarKind};

impl BodyChecker<'_, '_> {
    /// `result` is that of `family` with these arguments, as written.
    pub(super) fn twin_call(&mut self, result: Node, family: Family, arguments: &[Node]) {
        let is_uncounted = |&node: &Node| {
            let ty = self.ty(node);
            self.is_enum(ty) || self.numeric(ty).is_some_and(|it| it.scalar == Scalar::BOOL)
        };
        if arguments.is_empty() || !arguments.iter().all(is_uncounted) || !self.is_float(result) {
            return;
        }
        let mut integers = Nodes::new();
        for &argument in arguments {
            let Some(own) = self.numeric(self.ty(argument)) else {
                return;
            };
            let scalar = Some(own.scalar).filter(|scalar| scalar.is_integer());
            let ty = (self.program.types).shaped(scalar.unwrap_or(Scalar::INT), own.shape);
            integers.push(self.checker.cast(argument, ty, self.checker.span(argument)));
        }
        let twin = self.builtin_call(family, &integers, None, self.span(result));
        if !self.is_float(twin) {
            self.integer_twins.insert(result, twin);
        }
    }

    /// A sum or a product has a twin if its operands do.
    pub(super) fn twin_arithmetic(
        &mut self,
        result: Node,
        operator: BinaryOperator,
        operands: [Node; 2],
    ) {
        use BinaryOperator::{Add, Multiply, Subtract};
        let twins = operands.map(|node| self.twin(node));
        if twins != operands
            && matches!(operator, Add | Subtract | Multiply)
            && !twins.iter().any(|&node| self.is_float(node))
            && self.is_float(result)
        {
            let span = self.span(result);
            let twin = self.binary(operator, twins, span, span);
            self.integer_twins.insert(result, twin);
        }
    }

    /// The operands for an operator that has refused these, if any has a twin.
    #[cold]
    pub(super) fn twins_for<const COUNT: usize>(
        &mut self,
        spelling: &str,
        operands: [Node; COUNT],
        at: Span,
    ) -> Option<[Node; COUNT]> {
        let twins =
            Some(operands.map(|node| self.twin(node))).filter(|twins| *twins != operands)?;
        self.operator_not_in_dxc(spelling, &operands, at);
        Some(twins)
    }

    fn twin(&self, node: Node) -> Node {
        self.integer_twins.get(&node).copied().unwrap_or(node)
    }

    fn is_float(&self, node: Node) -> bool {
        let numeric = self.numeric(self.ty(node));
        numeric.is_some_and(|each| each.scalar.kind == ScalarKind::Float)
    }
}
