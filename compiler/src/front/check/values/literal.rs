//! Literals, their types, and values that must be constant.
//!
//! Before HLSL 202x a literal with no suffix has a 64-bit literal type, and takes a real one from its
//! context. So does a choice between literals, and arithmetic on one, which is computed in the
//! width that it is converted to.

use smallvec::SmallVec;

use crate::base::diagnostic::Report;
use crate::base::options::HlslVersion;
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::front::check::items::enumeration::holding;
use crate::front::check::{Checker, Written, codes};
use crate::front::syntax::{FloatSuffix, IntegerSuffix, Literal, ScalarName};
use crate::model::constant::{Constant, Number};
use crate::model::op::Op;
use crate::model::tree::ExpressionKind;
use crate::model::tree::build::{Node, Nodes};
use crate::model::types::{Scalar, ScalarKind, Shape, Type, TypeKind, Width};

pub(crate) const INT64: Scalar = Scalar::new(ScalarKind::Int, Width::Bits64);
/// Operations on a choice between literals nest this deep before they take a real type.
const LITERAL_DEPTH: u32 = 8;

const UINT64: Scalar = Scalar::new(ScalarKind::Uint, Width::Bits64);

type Values = SmallVec<[i128; 2]>;

impl Checker<'_> {
    pub fn literal(&mut self, literal: Literal, span: Span) -> Node {
        let (scalar, number) = match literal {
            Literal::String(text) => return self.string(text, span),
            Literal::Bool(value) => (Scalar::BOOL, value.into()),
            Literal::Character(value) if self.is_lenient() => {
                (Scalar::INT, Number::Integer(value.into()))
            }
            Literal::Character(value) => (Scalar::UINT, Number::Integer(value.into())),
            Literal::Integer {
                value,
                suffix,
                is_decimal,
            } => {
                let scalar = self.integer_scalar(value, suffix, is_decimal);
                if u32::try_from(value).is_err() && scalar.bits() == 32 {
                    let message = "this literal has 32 bits, as in DXC, and loses the others";
                    let report = Report::warning(codes::LITERAL_RANGE, span, message);
                    self.report(report.help("the suffixes `ll` and `ull` give 64 bits"));
                }
                (scalar, Number::Integer(value.into()))
            }
            Literal::Float { value, suffix } => {
                let scalar = match suffix {
                    FloatSuffix::None if self.has_literal_types() => Scalar::FLOAT_LITERAL,
                    FloatSuffix::None | FloatSuffix::Float => Scalar::FLOAT,
                    FloatSuffix::Half
                        if self.options.enable_16bit_types || !self.has_literal_types() =>
                    {
                        self.scalar_named(ScalarName::Half)
                    }
                    FloatSuffix::Half => Scalar::FLOAT,
                    FloatSuffix::Double => Scalar::DOUBLE,
                };
                (scalar, Number::Float(value))
            }
        };
        let ty = self.program.types.scalar(scalar);
        self.build(span).number(ty, number)
    }

    pub fn string(&mut self, text: Symbol, span: Span) -> Node {
        let ty = self.program.types.intern(TypeKind::String);
        self.node(ExpressionKind::String(text), ty, span)
    }

    fn has_literal_types(&self) -> bool {
        self.options.version < HlslVersion::V202x
    }

    fn integer_scalar(&self, value: u64, suffix: IntegerSuffix, is_decimal: bool) -> Scalar {
        use IntegerSuffix as Suffix;
        let (fits_int, fits_uint) = (i32::try_from(value).is_ok(), u32::try_from(value).is_ok());
        // Before HLSL 202x a suffix decides the width, whatever the value needs.
        if self.has_literal_types() && !self.is_lenient() {
            return match suffix {
                Suffix::None => Scalar::INT_LITERAL,
                Suffix::Long if fits_int || is_decimal => Scalar::INT,
                Suffix::Long | Suffix::Unsigned | Suffix::UnsignedLong => Scalar::UINT,
                Suffix::LongLong => INT64,
                Suffix::UnsignedLongLong => UINT64,
            };
        }
        match suffix {
            _ if i64::try_from(value).is_err() => UINT64,
            Suffix::None if self.has_literal_types() => Scalar::INT_LITERAL,
            Suffix::None if fits_int => Scalar::INT,
            Suffix::None if fits_uint && !is_decimal => Scalar::UINT,
            Suffix::Unsigned if fits_uint => Scalar::UINT,
            // glslang's `long` has 32 bits.
            Suffix::Long if fits_int && self.is_lenient() => Scalar::INT,
            Suffix::UnsignedLong if fits_uint && self.is_lenient() => Scalar::UINT,
            Suffix::None | Suffix::Long | Suffix::LongLong => INT64,
            _ => UINT64,
        }
    }

    pub fn is_literal(&self, ty: Type) -> bool {
        matches!(self.program.types[ty], TypeKind::Numeric(each) if each.scalar.width == Width::Literal)
    }

    /// `node`, in a real type if it had a literal one and nothing else decides.
    pub fn concrete(&mut self, node: Node) -> Node {
        let scalar = match self.program.types[self.ty(node)] {
            TypeKind::Numeric(numeric) if numeric.scalar.width == Width::Literal => numeric.scalar,
            _ => return node,
        };
        if scalar.kind == ScalarKind::Float {
            return self.with_scalar(node, Scalar::FLOAT);
        }
        let mut values = Values::new();
        self.literal_values(node, &mut values);
        let scalar = holding(&values);
        self.computed_in(node, scalar, scalar)
    }

    fn literal_values(&self, node: Node, values: &mut Values) {
        values.extend(
            self.as_constant(node)
                .and_then(|constant| self.integer_value(constant)),
        );
        for part in self.literal_parts(node) {
            self.literal_values(part, values);
        }
    }

    /// The operands from which a node of a literal type has that type.
    fn literal_parts(&self, node: Node) -> Nodes {
        let lists = &self.program.expression_lists;
        match self.kind(node) {
            ExpressionKind::Conditional {
                then, otherwise, ..
            } => Nodes::from_slice(&[then, otherwise]),
            ExpressionKind::Operation {
                op: Op::Select,
                operands,
            } => lists[operands][1..].into(),
            ExpressionKind::Operation { operands, .. } => lists[operands].into(),
            ExpressionKind::Sequence(steps) => lists[steps].last().copied().into_iter().collect(),
            _ => Nodes::new(),
        }
    }

    /// Whether an operation on `node`, which has a literal type, may keep that type.
    pub fn stays_literal(&self, node: Node) -> bool {
        let is_scalar = self
            .numeric(self.ty(node))
            .is_some_and(|each| each.shape == Shape::Scalar);
        self.as_constant(node).is_some() || (is_scalar && self.is_shallow(node, LITERAL_DEPTH))
    }

    fn is_shallow(&self, node: Node, depth: u32) -> bool {
        let mut parts = self.literal_parts(node).into_iter();
        parts.all(|part| depth > 0 && self.is_shallow(part, depth - 1))
    }

    /// The numeric `node` in its own shape with another scalar.
    pub fn with_scalar(&mut self, node: Node, scalar: Scalar) -> Node {
        let span = self.span(node);
        let own = match self.numeric(self.ty(node)) {
            Some(own) if own.scalar.width == Width::Literal && self.as_constant(node).is_none() => {
                own.scalar
            }
            _ => return self.build(span).convert_scalar(node, scalar),
        };
        if own == scalar {
            return node;
        }
        let is_wide = scalar.width == Width::Bits64 && scalar.is_integer() == own.is_integer();
        let width = if is_wide || scalar.kind == own.kind {
            scalar.width
        } else {
            Width::Bits32
        };
        let working = Scalar::new(own.kind, width);
        self.computed_in(node, working, scalar)
    }

    /// The `node` of a literal type, computed in `working` and converted to `wanted`.
    fn computed_in(&mut self, node: Node, working: Scalar, wanted: Scalar) -> Node {
        let (span, kind) = (self.span(node), self.kind(node));
        let is_arithmetic =
            matches!(kind, ExpressionKind::Operation { op, .. } if op != Op::Select);
        let mut parts = self.literal_parts(node);
        for part in &mut parts {
            *part = self.computed_in(*part, working, if is_arithmetic { working } else { wanted });
        }
        let mut build = self.build(span);
        let computed = match kind {
            ExpressionKind::Conditional { condition, .. } => {
                let (then, otherwise) = (parts[0], parts[1]);
                let kind = ExpressionKind::Conditional {
                    condition,
                    then,
                    otherwise,
                };
                return build.node(kind, build.ty(then));
            }
            ExpressionKind::Operation {
                op: Op::Select,
                operands,
            } => {
                let condition = build.program.expression_lists.get(operands, 0);
                return build.select(condition, parts[0], parts[1]);
            }
            ExpressionKind::Sequence(steps) => {
                let mut steps = Nodes::from(&build.program.expression_lists[steps]);
                steps.pop();
                return self.after(steps, parts[0]);
            }
            ExpressionKind::Operation { op, .. } => build.apply(op, &parts),
            _ => build.convert_scalar(node, working),
        };
        build.convert_scalar(computed, wanted)
    }

    /// `what` names the place in the error.
    pub fn require_constant(&mut self, node: Node, what: &str) -> Option<Constant> {
        let constant = self.as_constant(node);
        if constant.is_none() && !matches!(self.kind(node), ExpressionKind::Error) {
            let message = format!("{what} must be known at compile time");
            let mut report = Report::error(codes::NOT_CONSTANT, self.span(node), message);
            if let ExpressionKind::Field { base, .. } = self.kind(node)
                && let ExpressionKind::Contents(_) = self.kind(base)
            {
                report = report.help("this comes from the host; a constant is `static const`");
            }
            self.report(report);
        }
        constant
    }

    pub fn constant_integer(&mut self, written: Written, what: &str) -> Option<i128> {
        let node = self.evaluator().integral_expression(written, what);
        if self.is_scoped_enum(self.ty(node)) {
            self.not_in_dxc(
                self.span(node),
                format!("DXC needs a cast to make a scoped enum {what}"),
            );
        }
        self.integer_of(node, what)
    }

    pub fn integer_of(&mut self, node: Node, what: &str) -> Option<i128> {
        let constant = self.require_constant(node, what)?;
        let is_single = self.program.types.summary(self.ty(node)).leaves == 1;
        let value = self.integer_value(constant).filter(|_| is_single);
        if value.is_none() {
            let message = format!(
                "{what} must be an integer, not `{}`",
                self.show(self.ty(node))
            );
            self.report(Report::error(
                codes::MISMATCHED_TYPES,
                self.span(node),
                message,
            ));
        }
        value
    }

    /// The first component of a constant of integers, of `bool`s or of an enum.
    pub fn integer_value(&self, constant: Constant) -> Option<i128> {
        let (constants, types) = (&self.program.constants, &self.program.types);
        self.numeric(constants.ty(constant))?;
        match constants.number(types, constant, 0) {
            Number::Integer(value) => Some(value),
            Number::Float(_) => None,
        }
    }

    /// The value of a constant `bool`.
    pub fn truth(&self, node: Node) -> Option<bool> {
        Some(!self.program.constants.is_zero(self.as_constant(node)?))
    }

    /// Like [`Self::concrete`], where DXC gives a literal 32 bits whatever its value.
    pub fn narrow(&mut self, node: Node) -> Node {
        match self.numeric(self.ty(node)).map(|numeric| numeric.scalar) {
            Some(Scalar::INT_LITERAL) => self.with_scalar(node, Scalar::INT),
            _ => self.concrete(node),
        }
    }
}
