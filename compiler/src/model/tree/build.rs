//! Makes nodes of the typed tree.
//!
//! Every node gets the builder's span. Operations on constants are folded, and a conversion that
//! changes nothing makes no node.

use smallvec::SmallVec;

use crate::base::arena::Handle;
use crate::base::source::Span;
use crate::base::symbol::Symbols;
use crate::model::constant::{Constant, Leaves, Number};
use crate::model::global::{Global, Space};
use crate::model::op::Op;
use crate::model::tree::{
    Branch, Expression, ExpressionKind, Hint, Local, LocalKind, Program, Statement, StatementKind,
    Swizzle,
};
use crate::model::types::{Numeric, Scalar, Shape, Type};

pub(crate) type Node = Handle<Expression>;
pub(crate) type Nodes = SmallVec<[Node; 8]>;

pub(crate) struct Builder<'a> {
    pub program: &'a mut Program,
    pub symbols: &'a mut Symbols,
    pub span: Span,
}

impl Builder<'_> {
    pub fn node(&mut self, kind: ExpressionKind, ty: Type) -> Node {
        let span = self.span;
        self.program.expressions.push(Expression { kind, ty, span })
    }

    pub fn ty(&self, node: Node) -> Type {
        self.program.expressions[node].ty
    }

    pub fn numeric(&self, node: Node) -> Numeric {
        let numeric = self.program.types.numeric(self.ty(node));
        numeric.expect("the node is numeric")
    }

    /// The type with `node`'s shape and this scalar.
    pub fn shaped_like(&mut self, node: Node, scalar: Scalar) -> Type {
        let shape = self.numeric(node).shape;
        self.program.types.shaped(scalar, shape)
    }

    /// A vector, or a scalar if `count` is one.
    pub fn vector_type(&mut self, scalar: Scalar, count: u32) -> Type {
        match count {
            1 => self.program.types.scalar(scalar),
            _ => self.program.types.vector(scalar, count as u8),
        }
    }

    pub fn as_constant(&self, node: Node) -> Option<Constant> {
        match self.program.expressions[node].kind {
            ExpressionKind::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    pub fn constant(&mut self, constant: Constant) -> Node {
        let ty = self.program.constants.ty(constant);
        self.node(ExpressionKind::Constant(constant), ty)
    }

    pub fn zero(&mut self, ty: Type) -> Node {
        let zero = self.program.constants.zero(ty);
        self.constant(zero)
    }

    /// `value`, converted, in every component of the numeric type `ty`.
    pub fn integer(&mut self, ty: Type, value: i64) -> Node {
        self.number(ty, Number::Integer(value.into()))
    }

    pub fn float(&mut self, ty: Type, value: f64) -> Node {
        self.number(ty, Number::Float(value))
    }

    pub fn number(&mut self, ty: Type, number: Number) -> Node {
        let constant = self
            .program
            .constants
            .splat(&self.program.types, ty, number);
        self.constant(constant)
    }

    pub fn local(&mut self, local: Handle<Local>) -> Node {
        self.node(ExpressionKind::Local(local), self.program.locals[local].ty)
    }

    pub fn global(&mut self, global: Handle<Global>) -> Node {
        let ty = self.program.globals[global].ty;
        self.node(ExpressionKind::Global(global), ty)
    }

    pub fn new_global(&mut self, name: &str, ty: Type, space: Space) -> Handle<Global> {
        self.program.globals.push(Global {
            name: self.symbols.intern(name),
            ty,
            span: self.span,
            space,
        })
    }

    pub fn new_local(&mut self, name: &str, ty: Type, kind: LocalKind) -> Handle<Local> {
        self.program.locals.push(Local {
            name: self.symbols.intern(name),
            ty,
            span: self.span,
            kind,
            is_const: false,
            precise: false,
            varying: None,
        })
    }

    /// A new local, which needs no declaration. The node may be used any number of times.
    pub fn temporary(&mut self, name: &str, ty: Type) -> Node {
        let local = self.new_local(name, ty, LocalKind::Variable);
        self.local(local)
    }

    /// Adds to `steps` the assignment of `value` to a new temporary, and returns the temporary.
    pub fn store(&mut self, name: &str, value: Node, steps: &mut Nodes) -> Node {
        let temporary = self.temporary(name, self.ty(value));
        steps.push(self.assign(temporary, value));
        temporary
    }

    /// What a buffer holds.
    pub fn contents(&mut self, buffer: Node) -> Node {
        let ty = self.program.types.contents(self.ty(buffer));
        self.node(ExpressionKind::Contents(buffer), ty.expect("a buffer"))
    }

    pub fn field(&mut self, base: Node, index: u32) -> Node {
        let ty = self.program.types.part(self.ty(base), index);
        self.constant_part(base, index)
            .unwrap_or_else(|| self.node(ExpressionKind::Field { base, index }, ty))
    }

    pub fn index(&mut self, base: Node, index: Node) -> Node {
        let ty = self.program.types.part(self.ty(base), 0);
        self.node(ExpressionKind::Index { base, index }, ty)
    }

    /// Element, row or component `index`. A scalar is its own first component.
    pub fn element(&mut self, base: Node, index: u32) -> Node {
        let numeric = self.program.types.numeric(self.ty(base));
        if numeric.is_some_and(|numeric| numeric.shape == Shape::Scalar) {
            return base;
        }
        self.constant_part(base, index).unwrap_or_else(|| {
            let index = self.integer(Type::INT, index.into());
            self.index(base, index)
        })
    }

    /// One to four components of a scalar, vector or matrix.
    pub fn swizzle(&mut self, base: Node, components: impl IntoIterator<Item = u32>) -> Node {
        let swizzle: Swizzle = components.into_iter().map(|each| each as u8).collect();
        let components = swizzle.components();
        let ty = self.vector_type(self.numeric(base).scalar, components.len() as u32);
        if ty == self.ty(base) && components.iter().copied().eq(0..components.len() as u8) {
            return base;
        }
        let Some(whole) = self.as_constant(base) else {
            return self.node(ExpressionKind::Swizzle { base, swizzle }, ty);
        };
        let constants = &mut self.program.constants;
        let leaves = components
            .iter()
            .map(|&each| constants.leaf(whole, each.into()));
        let constant = constants.intern(ty, &leaves.collect::<Leaves>());
        self.constant(constant)
    }

    pub fn operation(&mut self, op: Op, ty: Type, operands: &[Node]) -> Node {
        let folded = self.constants(operands).and_then(|operands| {
            let Program {
                constants, types, ..
            } = &mut *self.program;
            constants.fold(types, op, ty, &operands)
        });
        if let Some(constant) = folded {
            return self.constant(constant);
        }
        let operands = self.program.expression_lists.push(operands.iter().copied());
        self.node(ExpressionKind::Operation { op, operands }, ty)
    }

    /// An operation whose result has the type of its first operand.
    pub fn apply(&mut self, op: Op, operands: &[Node]) -> Node {
        self.operation(op, self.ty(operands[0]), operands)
    }

    pub fn compare(&mut self, op: Op, left: Node, right: Node) -> Node {
        let ty = self.shaped_like(left, Scalar::BOOL);
        self.operation(op, ty, &[left, right])
    }

    /// Evaluates both arms.
    pub fn select(&mut self, condition: Node, then: Node, otherwise: Node) -> Node {
        self.operation(Op::Select, self.ty(then), &[condition, then, otherwise])
    }

    /// A value of type `ty` from the scalars of `parts`, each converted as it needs.
    pub fn construct(&mut self, ty: Type, parts: &[Node]) -> Node {
        if let &[only] = parts
            && self.ty(only) == ty
        {
            return only;
        }
        if let Some(constant) = self.construct_constant(ty, parts) {
            return self.constant(constant);
        }
        let parts = self.program.expression_lists.push(parts.iter().copied());
        self.node(ExpressionKind::Construct(parts), ty)
    }

    /// The scalar `value` in every leaf of `ty`.
    pub fn splat(&mut self, value: Node, ty: Type) -> Node {
        let types = &self.program.types;
        match self.as_constant(value) {
            _ if self.ty(value) == ty => value,
            Some(constant) if types.numeric(ty).is_some() => {
                self.number(ty, self.program.constants.number(types, constant, 0))
            }
            _ => self.node(ExpressionKind::Splat(value), ty),
        }
    }

    /// `value` in the same shape with another scalar.
    pub fn convert_scalar(&mut self, value: Node, scalar: Scalar) -> Node {
        match self.shaped_like(value, scalar) {
            ty if ty == self.ty(value) => value,
            ty => self.operation(Op::Convert, ty, &[value]),
        }
    }

    /// `value` with the same bits in another scalar of its width.
    pub fn bitcast(&mut self, value: Node, scalar: Scalar) -> Node {
        match self.shaped_like(value, scalar) {
            ty if ty == self.ty(value) => value,
            ty => self.operation(Op::Bitcast, ty, &[value]),
        }
    }

    /// Converts as a cast does: splatting, truncating or flattening. `value` has one scalar, or
    /// at least as many as `ty`.
    pub fn convert(&mut self, value: Node, ty: Type) -> Node {
        if self.ty(value) == ty {
            return value;
        }
        let types = &self.program.types;
        let (Some(from), Some(to)) = (types.numeric(self.ty(value)), types.numeric(ty)) else {
            return self.construct(ty, &[value]);
        };
        let shaped = types[ty] == crate::model::types::TypeKind::Numeric(to);
        let reshaped = self.program.types.shaped(from.scalar, to.shape);
        let value = match (from.shape, to.shape) {
            (from, to) if from == to => value,
            (from, _) if from.count() == 1 => {
                let scalar = self.swizzle(value, [0]);
                self.splat(scalar, reshaped)
            }
            (_, Shape::Scalar) => self.swizzle(value, [0]),
            (Shape::Vector(_), Shape::Vector(count @ 2..)) => self.swizzle(value, 0..count.into()),
            (Shape::Matrix { .. }, Shape::Matrix { .. }) => {
                self.node(ExpressionKind::Truncate(value), reshaped)
            }
            _ => self.construct(reshaped, &[value]),
        };
        match self.ty(value) {
            converted if converted == ty => value,
            _ if shaped => self.convert_scalar(value, to.scalar),
            _ => self.operation(Op::Convert, ty, &[value]),
        }
    }

    /// Converts `value` to the target's type.
    pub fn assign(&mut self, target: Node, value: Node) -> Node {
        let ty = self.ty(target);
        let value = self.convert(value, ty);
        self.node(ExpressionKind::Assign { target, value }, ty)
    }

    pub fn sequence(&mut self, ty: Type, steps: &[Node]) -> Node {
        let steps = self.program.expression_lists.push(steps.iter().copied());
        self.node(ExpressionKind::Sequence(steps), ty)
    }

    pub fn statement(&mut self, kind: StatementKind) -> Handle<Statement> {
        let span = self.span;
        self.program.statements.push(Statement { kind, span })
    }

    pub fn evaluate(&mut self, expression: Node) -> Handle<Statement> {
        self.statement(StatementKind::Expression(expression))
    }

    pub fn block(&mut self, statements: &[Handle<Statement>]) -> Handle<Statement> {
        let statements = self
            .program
            .statement_lists
            .push(statements.iter().copied());
        self.statement(StatementKind::Block(statements))
    }

    pub fn if_then(&mut self, condition: Node, body: Handle<Statement>) -> Handle<Statement> {
        let branches = self.program.branches.push([Branch { condition, body }]);
        self.statement(StatementKind::If {
            branches,
            otherwise: None,
            hint: Hint::None,
        })
    }

    #[inline]
    fn constants(&self, nodes: &[Node]) -> Option<SmallVec<[Constant; 4]>> {
        let constants = nodes.iter().map(|&node| self.as_constant(node));
        let are_all = constants.clone().all(|each| each.is_some());
        are_all.then(|| constants.flatten().collect())
    }

    fn constant_part(&mut self, base: Node, index: u32) -> Option<Node> {
        let whole = self.as_constant(base)?;
        let part = self
            .program
            .constants
            .part(&mut self.program.types, whole, index);
        Some(self.constant(part))
    }

    fn construct_constant(&mut self, ty: Type, parts: &[Node]) -> Option<Constant> {
        let parts = self.constants(parts)?;
        let Program {
            constants, types, ..
        } = &mut *self.program;
        let whole = types.numeric(ty)?;
        let mut leaves = Leaves::new();
        for part in parts {
            let indices = 0..types.numeric(constants.ty(part))?.shape.count();
            let numbers = indices.map(|index| constants.number(types, part, index));
            leaves.extend(numbers.map(|number| number.to_bits(whole.scalar)));
        }
        leaves.truncate(whole.shape.count() as usize);
        Some(constants.intern(ty, &leaves))
    }
}
