//! Unary, binary and assignment operators.

use super::BodyChecker;
use super::dxc::Usage;
use crate::base::arena::List;
use crate::base::diagnostic::Report;
use crate::base::source::Span;
use crate::front::check::items::enumeration::holding;
use crate::front::check::resolve::cost::common_shape;
use crate::front::check::{Written, codes};
use crate::front::syntax::{BinaryOperator, Operation, UnaryOperator};
use crate::model::op::Op;
use crate::model::tree::build::{Node, Nodes};
use crate::model::tree::{ExpressionKind, Fixity};
use crate::model::types::{Numeric, Scalar, ScalarKind, Type, TypeKind, Width};

impl BodyChecker<'_, '_> {
    pub fn unary(&mut self, operator: UnaryOperator, operand: Written, span: Span) -> Node {
        use UnaryOperator as Unary;
        let written = operand;
        let operand = self.expression(operand);
        let ty = self.ty(operand);
        let is_step = !matches!(
            operator,
            Unary::Plus | Unary::Negate | Unary::LogicalNot | Unary::BitwiseNot
        );
        let is_struct = matches!(self.program.types[ty], TypeKind::Struct(_));
        if self.is_scoped_enum(ty) || (is_step && self.is_enum(ty)) {
            self.operator_not_in_dxc(operator.spelling(), &[operand], span);
        }
        let Some(numeric) = self.numeric(ty) else {
            let mut operands = Nodes::from_slice(&[operand]);
            if matches!(operator, Unary::PostIncrement | Unary::PostDecrement) {
                operands.push(self.build(span).zero(Type::INT));
            }
            let overloaded = self.overloaded_operator(operator.spelling(), &operands, span);
            if is_struct && overloaded.is_some_and(|call| self.ty(call) != Type::ERROR) {
                self.not_in_dxc(span, "DXC never calls an overloaded unary operator");
            }
            return overloaded
                .unwrap_or_else(|| self.invalid_operands(operator.spelling(), &[operand], span));
        };
        let (op, fixity) = match operator {
            Unary::PreIncrement => (Op::Add, Fixity::Prefix),
            Unary::PreDecrement => (Op::Subtract, Fixity::Prefix),
            Unary::PostIncrement => (Op::Add, Fixity::Postfix),
            Unary::PostDecrement => (Op::Subtract, Fixity::Postfix),
            Unary::LogicalNot => {
                let operand = self.with_scalar(operand, Scalar::BOOL);
                return self.build(span).apply(Op::LogicalNot, &[operand]);
            }
            Unary::BitwiseNot if numeric.scalar.kind == ScalarKind::Float => {
                return match self.twins_for("~", [operand], span) {
                    Some(twin) => self.compute(Op::BitNot, twin, span),
                    None => self.invalid_operands("~", &[operand], span),
                };
            }
            Unary::Plus | Unary::Negate | Unary::BitwiseNot => {
                let operand = self.with_scalar(operand, promoted(numeric.scalar));
                let result = match operator {
                    Unary::Plus => operand,
                    Unary::Negate => self.compute(Op::Negate, [operand], span),
                    _ => self.compute(Op::BitNot, [operand], span),
                };
                return self.back_to_enum(result, ty, span);
            }
        };
        if numeric.scalar == Scalar::BOOL {
            return self.invalid_operands(operator.spelling(), &[operand], span);
        }
        let mut steps = Nodes::new();
        let target = self.written_place(operand, &mut steps);
        if let Some(report) = self.unwritable(target) {
            return self.fail(report);
        }
        self.check_assigned(written, operand);
        let step = self.node(ExpressionKind::Step { op, fixity, target }, ty, span);
        self.after(steps, step)
    }

    pub fn binary_chain(&mut self, first: Written, operations: List<Operation>) -> Node {
        let start = self.ast[first].span;
        let mut left = self.expression(first);
        let mut sequence = Nodes::new();
        for operation in &self.ast[operations] {
            let span = start.to(self.ast[operation.right].span);
            left = match operation.operator {
                BinaryOperator::Comma => {
                    sequence.push(self.concrete(left));
                    self.expression(operation.right)
                }
                BinaryOperator::LogicalAnd | BinaryOperator::LogicalOr if self.short_circuits() => {
                    self.short_circuit(left, operation, span)
                }
                operator => {
                    let right = self.expression(operation.right);
                    let result = self.binary(operator, [left, right], operation.span, span);
                    if !self.integer_twins.is_empty() {
                        self.twin_arithmetic(result, operator, [left, right]);
                    }
                    result
                }
            };
        }
        sequence.retain(|&mut step| self.as_constant(step).is_none());
        if !sequence.is_empty() && !self.stays_literal(left) {
            left = self.concrete(left);
        }
        self.after(sequence, left)
    }

    pub fn assignment(
        &mut self,
        operator: Option<BinaryOperator>,
        target: Written,
        value: Written,
        span: Span,
    ) -> Node {
        let mut steps = Nodes::new();
        let whole = self.expression(target);
        let place = self.written_place(whole, &mut steps);
        if self.unwritable(place).is_none() {
            self.check_assigned(target, whole);
        }
        self.check_not_list(value);
        let target = place;
        let value = match operator {
            Some(_) => self.expression(value),
            None => self.expression_of(value, self.ty(target)),
        };
        let stored = self.store(operator, target, value, span);
        self.after(steps, stored)
    }

    fn store(
        &mut self,
        operator: Option<BinaryOperator>,
        target: Node,
        value: Node,
        span: Span,
    ) -> Node {
        let ty = self.ty(target);
        if let Some(poison) = self.poisoned(&[target, value]) {
            return poison;
        }
        if let Some(operator) = operator
            && (self.numeric(ty).is_none() || self.numeric(self.ty(value)).is_none())
        {
            let spelling = format!("{}=", operator.spelling());
            let overloaded = self.overloaded_operator(&spelling, &[target, value], span);
            return overloaded
                .unwrap_or_else(|| self.invalid_operands(&spelling, &[target, value], span));
        }
        if let Some(report) = self.unwritable(target) {
            return self.fail(report);
        }
        let Some(operator) = operator else {
            return self.node(ExpressionKind::Assign { target, value }, ty, span);
        };
        let Some(common) = self.operand_type(operator, [target, value]) else {
            let spelling = format!("{}=", operator.spelling());
            return match self.twins_for(&spelling, [target, value], span) {
                Some([target, value]) => self.store(Some(operator), target, value, span),
                None => self.invalid_operands(&spelling, &[target, value], span),
            };
        };
        self.check_operands(operator, [target, value], Usage::Assignment, span);
        self.check_division(op_of(operator), common.scalar, span);
        let computed = self.build(span).shaped_like(target, common.scalar);
        let value = self.operand(value, computed);
        let kind = ExpressionKind::CompoundAssign {
            op: op_of(operator),
            target,
            value,
        };
        self.poisoned(&[value])
            .unwrap_or_else(|| self.node(kind, ty, span))
    }

    fn short_circuit(&mut self, left: Node, operation: &Operation, span: Span) -> Node {
        let op = op_of(operation.operator);
        let decides = op == Op::LogicalOr;
        let is_dead = self.truth(left) == Some(decides);
        let right = self.maybe_dead(is_dead, |this| this.expression(operation.right));
        let counts = [left, right].map(|node| Some(self.numeric(self.ty(node))?.shape.count()));
        match counts {
            [Some(1), Some(1)] => {}
            [Some(count), Some(_)] if !self.is_lenient() => {
                let vector = if count > 1 { left } else { right };
                let function = if decides { "or" } else { "and" };
                return self.vector_condition(vector, operation.operator.spelling(), function);
            }
            _ => return self.binary(operation.operator, [left, right], operation.span, span),
        }
        self.check_operands(
            operation.operator,
            [left, right],
            Usage::Value,
            operation.span,
        );
        let [left, right] = [left, right].map(|node| self.operand(node, Type::BOOL));
        match self.truth(left) {
            Some(value) if value == decides => left,
            Some(_) => right,
            None => self.node(
                ExpressionKind::ShortCircuit { op, left, right },
                Type::BOOL,
                span,
            ),
        }
    }

    /// `at` is the span of the operator alone.
    pub(super) fn binary(
        &mut self,
        operator: BinaryOperator,
        operands: [Node; 2],
        at: Span,
        span: Span,
    ) -> Node {
        let Some(common) = self.operand_type(operator, operands) else {
            let overloaded = self.overloaded_operator(operator.spelling(), &operands, span);
            return overloaded
                .or_else(|| {
                    let twins = self.twins_for(operator.spelling(), operands, at)?;
                    Some(self.binary(operator, twins, at, span))
                })
                .or_else(|| self.aggregate_equality(operator, operands, span))
                .unwrap_or_else(|| self.invalid_operands(operator.spelling(), &operands, at));
        };
        let [left, right] = operands.map(|node| self.ty(node));
        let op = op_of(operator);
        let is_choice = |node: Node| self.as_constant(node).is_none();
        let is_converted =
            |node: Node| is_choice(node) && self.numeric(self.ty(node)) != Some(common);
        let is_mixed = operands.into_iter().any(is_converted) || is_comparison(op);
        if common.scalar.width == Width::Literal
            && operands.into_iter().any(is_choice)
            && (is_mixed || !operands.into_iter().all(|node| self.stays_literal(node)))
        {
            let operands = operands.map(|node| self.concrete(node));
            return self.binary(operator, operands, at, span);
        }
        let ty = match self.numeric(left) {
            Some(numeric) if numeric == common && !self.is_enum(left) => left,
            _ => self.program.types.shaped(common.scalar, common.shape),
        };
        self.check_operands(operator, operands, Usage::Value, at);
        let converted = operands.map(|node| self.operand(node, ty));
        if is_comparison(op) {
            return self.build(span).compare(op, converted[0], converted[1]);
        }
        self.check_division(op, common.scalar, at);
        let result = self.compute(op, converted, span);
        match left == right && common.scalar != Scalar::BOOL {
            true => self.back_to_enum(result, left, span),
            false => result,
        }
    }

    /// The type in which a built-in operator works on these operands, if it does.
    fn operand_type(&self, operator: BinaryOperator, operands: [Node; 2]) -> Option<Numeric> {
        let [first, second] = operands.map(|node| self.ty(node));
        let (left, right) = (self.numeric(first)?, self.numeric(second)?);
        let op = op_of(operator);
        let is_logical = matches!(op, Op::LogicalAnd | Op::LogicalOr);
        let is_shift = matches!(op, Op::ShiftLeft | Op::ShiftRight);
        let needs_integers = is_shift || matches!(op, Op::BitAnd | Op::BitOr | Op::BitXor);
        if needs_integers
            && [left, right]
                .iter()
                .any(|each| each.scalar.kind == ScalarKind::Float)
        {
            return None;
        }
        let scalar = match (left.scalar, right.scalar) {
            _ if is_logical => Scalar::BOOL,
            (Scalar::INT_LITERAL, count) if is_shift && count != Scalar::INT_LITERAL => {
                self.shifted_literal(operands[0], second)
            }
            (value, _) if is_shift => promoted(value),
            _ if matches!(op, Op::Equal | Op::NotEqual) => self.common_scalar(first, second)?,
            _ => promoted(self.common_scalar(first, second)?),
        };
        let shape = common_shape(left.shape, right.shape)?;
        Some(Numeric { scalar, shape })
    }

    /// A literal that is shifted by anything else has 32 bits, and in DXC the sign of the count.
    fn shifted_literal(&self, value: Node, count: Type) -> Scalar {
        let is_unsigned = matches!(self.program.types[count], TypeKind::Numeric(each) if each.scalar == Scalar::UINT);
        let value = self
            .as_constant(value)
            .and_then(|each| self.integer_value(each));
        match holding(value.as_slice()) {
            Scalar::INT if value < Some(0) && self.is_lenient() => Scalar::INT,
            holding if holding != Scalar::INT && self.is_lenient() => holding,
            _ if is_unsigned => Scalar::UINT,
            _ => Scalar::INT,
        }
    }

    /// Converts an operand. Operators, unlike assignments, take a scoped enum for its number.
    fn operand(&mut self, node: Node, ty: Type) -> Node {
        match self.is_scoped_enum(self.ty(node)) {
            true => self.checker.cast(node, ty, self.checker.span(node)),
            false => self.convert(node, ty),
        }
    }

    /// An operation in the type of its operands. One on literals that cannot be folded, such as a
    /// division by zero, is left for run time in a real type.
    fn compute<const COUNT: usize>(&mut self, op: Op, operands: [Node; COUNT], span: Span) -> Node {
        let result = self.build(span).apply(op, &operands);
        let is_choice = |&node: &Node| self.as_constant(node).is_none() && self.stays_literal(node);
        if !self.is_literal(self.ty(result))
            || self.as_constant(result).is_some()
            || operands.iter().any(is_choice)
        {
            return result;
        }
        let first = self.concrete(operands[0]);
        let operands = operands.map(|node| self.checker.convert(node, self.checker.ty(first)));
        self.build(span).apply(op, &operands)
    }

    /// Arithmetic on the values of one enum gives that enum, so flags can be combined.
    fn back_to_enum(&mut self, result: Node, ty: Type, span: Span) -> Node {
        match self.is_enum(ty) {
            true => self.cast(result, ty, span),
            false => result,
        }
    }

    /// glslang compares whole structs and arrays.
    fn aggregate_equality(
        &mut self,
        operator: BinaryOperator,
        operands: [Node; 2],
        span: Span,
    ) -> Option<Node> {
        let (op, ty) = (op_of(operator), self.ty(operands[0]));
        let is_comparable = matches!(op, Op::Equal | Op::NotEqual)
            && self.is_lenient()
            && ty == self.ty(operands[1])
            && self.leaf_scalars(ty).is_some();
        if !is_comparable {
            return None;
        }
        let mut steps = Nodes::new();
        let operands = operands.map(|node| self.build(span).store("compared", node, &mut steps));
        let all = self.build(span).integer(Type::BOOL, 1);
        let mut equal = self.parts_equal(all, operands, span);
        if op == Op::NotEqual {
            equal = self.build(span).apply(Op::LogicalNot, &[equal]);
        }
        steps.push(equal);
        Some(self.build(span).sequence(Type::BOOL, &steps))
    }

    fn parts_equal(&mut self, so_far: Node, operands: [Node; 2], span: Span) -> Node {
        let Some(count) = self.program.types.part_count(self.ty(operands[0])) else {
            let mut build = self.build(span);
            let equal = build.compare(Op::Equal, operands[0], operands[1]);
            return build.apply(Op::LogicalAnd, &[so_far, equal]);
        };
        (0..count).fold(so_far, |so_far, index| {
            let parts = operands.map(|whole| self.part(whole, index, span));
            self.parts_equal(so_far, parts, span)
        })
    }

    #[cold]
    fn invalid_operands(&mut self, operator: &str, operands: &[Node], span: Span) -> Node {
        let types: Vec<String> = operands
            .iter()
            .map(|&node| self.show(self.ty(node)))
            .collect();
        let message = format!("cannot apply `{operator}` to `{}`", types.join("` and `"));
        let mut report = Report::error(codes::INVALID_OPERANDS, span, message);
        let numerics: Option<Vec<Numeric>> = operands
            .iter()
            .map(|&node| self.numeric(self.ty(node)))
            .collect();
        match numerics.as_deref() {
            Some(&[left, right]) if common_shape(left.shape, right.shape).is_none() => {
                report = report.note("operators work component by component");
                if operator.starts_with('*') {
                    report = report.help("the product of linear algebra is `mul`");
                }
            }
            Some(numerics)
                if numerics
                    .iter()
                    .any(|each| each.scalar.kind == ScalarKind::Float) =>
            {
                report = report.help("it needs integers; `asuint` gives the bits of a float");
            }
            _ => {}
        }
        self.fail(report)
    }
}

/// Arithmetic takes a `bool` for an `int`.
fn promoted(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::BOOL => Scalar::INT,
        _ => scalar,
    }
}

fn is_comparison(op: Op) -> bool {
    matches!(
        op,
        Op::Equal | Op::NotEqual | Op::Less | Op::LessEqual | Op::Greater | Op::GreaterEqual
    )
}

fn op_of(operator: BinaryOperator) -> Op {
    match operator {
        BinaryOperator::Add => Op::Add,
        BinaryOperator::Subtract => Op::Subtract,
        BinaryOperator::Multiply => Op::Multiply,
        BinaryOperator::Divide => Op::Divide,
        BinaryOperator::Remainder => Op::Remainder,
        BinaryOperator::ShiftLeft => Op::ShiftLeft,
        BinaryOperator::ShiftRight => Op::ShiftRight,
        BinaryOperator::BitwiseAnd => Op::BitAnd,
        BinaryOperator::BitwiseOr => Op::BitOr,
        BinaryOperator::BitwiseXor => Op::BitXor,
        BinaryOperator::LogicalAnd => Op::LogicalAnd,
        BinaryOperator::LogicalOr => Op::LogicalOr,
        BinaryOperator::Equal => Op::Equal,
        BinaryOperator::NotEqual => Op::NotEqual,
        BinaryOperator::Less => Op::Less,
        BinaryOperator::LessEqual => Op::LessEqual,
        BinaryOperator::Greater => Op::Greater,
        BinaryOperator::GreaterEqual => Op::GreaterEqual,
        BinaryOperator::Comma => unreachable!("a comma makes a sequence"),
    }
}
