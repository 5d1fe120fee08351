//! The expressions and statements that we compile and DXC refuses. Each check only warns.

use super::{BodyChecker, Checker};
use crate::base::arena::{Handle, List};
use crate::base::source::Span;
use crate::front::check::Written;
use crate::front::syntax::{self, Ast, BinaryOperator, Condition, DeclarationKind, Modifiers};
use crate::model::tree::ExpressionKind;
use crate::model::tree::Function;
use crate::model::tree::build::Node;
use crate::model::types::{ArrayRole, Scalar, Shape, Type, TypeKind};

/// Whether an operator is written as `+` or as `+=`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    Value,
    Assignment,
}

impl Checker<'_> {
    /// Either the function's first call or its body may be the later to be checked.
    pub(super) fn warn_of_atomic_parameter(&mut self, function: Handle<Function>) {
        let signature = &self.functions[function];
        if let Some(atomic) = signature.atomic_on_parameter.filter(|_| signature.is_used) {
            let message = "in DXC a parameter is a copy, and cannot be an atomic's destination";
            self.not_in_dxc(atomic, message);
        }
    }
}

impl BodyChecker<'_, '_> {
    pub(super) fn check_operands(
        &mut self,
        operator: BinaryOperator,
        operands: [Node; 2],
        usage: Usage,
        at: Span,
    ) {
        use BinaryOperator as Operator;
        let is_compound = usage == Usage::Assignment;
        let [left, right] = operands.map(|node| self.ty(node));
        let is = |ty, scalar| self.numeric(ty).is_some_and(|each| each.scalar == scalar);
        let is_bitwise = matches!(
            operator,
            Operator::BitwiseAnd | Operator::BitwiseOr | Operator::BitwiseXor
        );
        let is_shift = matches!(operator, Operator::ShiftLeft | Operator::ShiftRight);
        let is_equality = matches!(operator, Operator::Equal | Operator::NotEqual);
        let is_logical = matches!(operator, Operator::LogicalAnd | Operator::LogicalOr);
        let is_refused = match (self.is_enum(left), self.is_enum(right)) {
            (false, false)
                if operator == Operator::Remainder
                    && (is(left, Scalar::DOUBLE) || is(right, Scalar::DOUBLE)) =>
            {
                true
            }
            (false, false) => is_compound && !is_bitwise && is(left, Scalar::BOOL),
            _ if self.is_scoped_enum(left) || self.is_scoped_enum(right) => {
                !(is_equality && left == right)
            }
            (true, true) => left != right && !is_logical,
            (is_left, _) => is_left && (is_shift || is_compound),
        };
        if is_refused {
            let equal = if is_compound { "=" } else { "" };
            self.operator_not_in_dxc(&format!("{}{equal}", operator.spelling()), &operands, at);
        }
    }

    #[cold]
    pub fn operator_not_in_dxc(&mut self, spelling: &str, operands: &[Node], at: Span) {
        let types = operands.iter().map(|&node| self.show(self.ty(node)));
        let types = types.collect::<Vec<_>>().join("` and `");
        self.not_in_dxc(at, format!("DXC cannot apply `{spelling}` to `{types}`"));
    }

    /// `target` is what `written` became.
    pub fn check_assigned(&mut self, written: Written, target: Node) {
        use syntax::ExpressionKind as Kind;
        let is_value = match self.ast[written].kind {
            Kind::Binary { .. }
            | Kind::Unary {
                operator: syntax::UnaryOperator::Plus,
                ..
            } => true,
            // A vector or a matrix that is cast to its own type is still itself.
            Kind::Cast { .. }
                if self
                    .numeric(self.ty(target))
                    .is_some_and(|each| each.shape != Shape::Scalar) =>
            {
                false
            }
            Kind::Cast { .. } | Kind::Construct { .. } => matches!(
                self.kind(target),
                ExpressionKind::Local(_) | ExpressionKind::Global(_)
            ),
            _ => false,
        };
        if is_value && self.numeric(self.ty(target)).is_some() {
            self.not_in_dxc(
                self.ast[written].span,
                "in DXC this is a value, and cannot be written",
            );
        } else if self.is_in_patch(target) {
            self.not_in_dxc(
                self.ast[written].span,
                "in DXC a patch's points cannot be written",
            );
        }
    }

    fn is_in_patch(&self, mut part: Node) -> bool {
        while let ExpressionKind::Field { base, .. }
        | ExpressionKind::Index { base, .. }
        | ExpressionKind::Swizzle { base, .. } = self.kind(part)
        {
            if let TypeKind::Array {
                role: ArrayRole::InputPatch | ArrayRole::OutputPatch,
                ..
            } = self.program.types[self.ty(base)]
            {
                return true;
            }
            part = base;
        }
        false
    }

    pub fn check_not_list(&mut self, written: Written) {
        if let syntax::ExpressionKind::List(_) = self.ast[written].kind {
            self.not_in_dxc(
                self.ast[written].span,
                "DXC takes a list in braces only as an initialiser",
            );
        }
    }

    pub fn check_arms(&mut self, arms: [Node; 2], span: Span) {
        let [first, second] = arms.map(|arm| self.ty(arm));
        let is_refused = match [first, second].map(|ty| self.numeric(ty).map(|each| each.shape)) {
            [Some(_), Some(_)] if self.is_enum(first) && self.is_enum(second) => first != second,
            [
                Some(Shape::Matrix {
                    rows: left,
                    columns: first,
                }),
                Some(Shape::Matrix {
                    rows: right,
                    columns: second,
                }),
            ] => (left == 1) != (right == 1) && left * first > 1 && right * second > 1,
            [Some(_), Some(_)] => false,
            _ => matches!(
                self.program.types[first],
                TypeKind::Void | TypeKind::Struct(_) | TypeKind::Array { .. }
            ),
        };
        if is_refused {
            self.operator_not_in_dxc("?:", &arms, span);
        }
    }

    pub fn check_constructor(&mut self, ty: Type, parts: &[Node], span: Span) {
        let scalars: u32 = parts
            .iter()
            .map(|&part| self.extent(self.ty(part)).scalars)
            .fold(0, u32::saturating_add);
        let message = match (self.numeric(ty), parts) {
            _ if ty == Type::VOID
                || self.poisoned(parts).is_some()
                || self.type_poison(ty).is_some() =>
            {
                return;
            }
            (None, _) if self.program.types.part_count(ty).is_none() => return,
            (_, []) => "DXC has no constructor without arguments",
            (Some(numeric), [_]) if scalars != numeric.shape.count() => {
                "DXC's constructors need exactly one scalar for each component"
            }
            (Some(_), _) => return self.check_enum_elements(ty, parts),
            (None, [_]) => return,
            (None, _) => "DXC has constructors only for numbers",
        };
        self.not_in_dxc(span, message);
    }

    /// A constructor or a list converts as an assignment does, so an enum needs a cast.
    pub fn check_enum_elements(&mut self, ty: Type, parts: &[Node]) {
        if self.program.types.enums.len() == 0 {
            return;
        }
        let mut start = 0_u32;
        for &part in parts {
            let (own, wanted) = (self.ty(part), self.leaf_type(ty, start));
            start = start.saturating_add(self.extent(own).scalars);
            if self.numeric(own).is_some()
                && own != wanted
                && (self.is_scoped_enum(own) || self.is_enum(wanted))
            {
                let message = format!(
                    "DXC needs a cast from `{}` to `{}`",
                    self.show(own),
                    self.show(wanted)
                );
                return self.not_in_dxc(self.span(part), message);
            }
        }
    }

    /// In C++ the variables of a statement's header are in the scope of its body.
    pub fn check_redeclared(
        &mut self,
        body: Handle<syntax::Statement>,
        header: Option<Handle<syntax::Declaration>>,
    ) {
        let Some(header) = header else {
            return;
        };
        let ast = self.ast;
        let statements = match ast[body].kind {
            syntax::StatementKind::Block(statements) => &ast[statements],
            _ => &[body],
        };
        let declared = statements
            .iter()
            .flat_map(|&each| declarators(ast, declaration_of(ast, each)));
        for inner in declared {
            if declarators(ast, Some(header))
                .iter()
                .any(|outer| outer.path.name == inner.path.name)
            {
                self.not_in_dxc(
                    inner.path.span,
                    "in DXC this name is already declared, in the statement's header",
                );
            }
        }
    }

    pub fn check_jumps(
        &mut self,
        preamble: List<Handle<syntax::Statement>>,
        cases: &[syntax::Case],
    ) {
        let ast = self.ast;
        let bodies = [preamble]
            .into_iter()
            .chain(cases.iter().map(|case| case.body))
            .take(cases.len());
        for declaration in bodies
            .flat_map(|body| &ast[body])
            .filter_map(|&each| declaration_of(ast, each))
        {
            if let DeclarationKind::Variables { ty, declarators } = ast[declaration].kind
                && !ast[ty].modifiers.contains(Modifiers::STATIC)
                && let Some(initialised) = ast[declarators]
                    .iter()
                    .find(|each| each.initialiser.is_some())
            {
                self.not_in_dxc(
                    initialised.path.span,
                    "DXC lets no later label jump over this initialiser, so it needs braces",
                );
            }
        }
    }

    /// A written parameter is a copy in DXC, so it cannot be an atomic's `destination`.
    pub fn check_destination(&mut self, destination: Node) {
        let mut root = destination;
        while let ExpressionKind::Field { base, .. } | ExpressionKind::Index { base, .. } =
            self.kind(root)
        {
            root = base;
        }
        let (ExpressionKind::Local(local), Some(function)) = (self.kind(root), self.function)
        else {
            return;
        };
        let locals = self.program.local_lists[self.program.functions[function].parameters]
            .iter()
            .rev();
        let mut parameters = self.functions[function].parameters.iter().rev().zip(locals);
        let is_copy = parameters
            .any(|(parameter, &own)| own == local && parameter.modifiers.contains(Modifiers::OUT));
        if is_copy {
            self.functions[function].atomic_on_parameter = Some(self.span(destination));
        }
    }
}

pub(super) fn declaration_of(
    ast: &Ast,
    statement: Handle<syntax::Statement>,
) -> Option<Handle<syntax::Declaration>> {
    match ast[statement].kind {
        syntax::StatementKind::Declaration(declaration) => Some(declaration),
        _ => None,
    }
}

pub(super) fn declared_by(condition: Condition) -> Option<Handle<syntax::Declaration>> {
    match condition {
        Condition::Declaration(declaration) => Some(declaration),
        Condition::Expression(_) => None,
    }
}

fn declarators(
    ast: &Ast,
    declaration: Option<Handle<syntax::Declaration>>,
) -> &[syntax::Declarator] {
    match declaration.map(|declaration| ast[declaration].kind) {
        Some(DeclarationKind::Variables { declarators, .. }) => &ast[declarators],
        _ => &[],
    }
}
