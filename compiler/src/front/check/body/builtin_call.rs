//! Calls of intrinsics and of the methods of built-in objects.

use super::BodyChecker;
use crate::base::diagnostic::Report;
use crate::base::source::Span;
use crate::front::check::resolve::cost::Cost;
use crate::front::check::resolve::overload::{Call, Choice};
use crate::front::check::resolve::unify;
use crate::front::check::resolve::unify::Resolved;
use crate::front::check::templates::Argument;
use crate::front::check::{Checker, codes};
use crate::front::intrinsic;
use crate::model::builtins::pattern::{self, Element, Scalars};
use crate::model::builtins::{self, Family, Passing};
use crate::model::constant::Constant;
use crate::model::tree::ExpressionKind;
use crate::model::tree::build::{Node, Nodes};
use crate::model::types::{Scalar, Type, TypeKind};

impl BodyChecker<'_, '_> {
    pub fn intrinsic_call(&mut self, family: Family, call: Call) -> Node {
        let template = match call.template_arguments {
            None | Some([]) => None,
            Some(&[Argument::Type(ty) | Argument::Qualified(ty, _)]) => {
                Some(self.complete(ty, call.span))
            }
            Some(_) => {
                let message = format!(
                    "`{}` takes at most one type between angle brackets",
                    self.text(call.name)
                );
                return self.fail(Report::error(codes::TEMPLATE_ARGUMENTS, call.span, message));
            }
        };
        match template.and_then(|ty| self.type_poison(ty)) {
            Some(poison) => self.poison(poison, call.span),
            None => {
                let result = self.builtin_call(family, call.arguments, template, call.span);
                self.twin_call(result, family, call.arguments);
                result
            }
        }
    }

    pub fn builtin_call(
        &mut self,
        family: Family,
        arguments: &[Node],
        template: Option<Type>,
        span: Span,
    ) -> Node {
        if let Some(poison) = self.poisoned(arguments) {
            return poison;
        }
        let mut arguments = Nodes::from_slice(arguments);
        for argument in &mut arguments {
            *argument = self.unwrapped(*argument);
        }
        let call = unify::Call {
            arguments: &arguments,
            template,
        };
        let (memo, program) = (&mut self.checker.intrinsics, &mut self.checker.program);
        let Some(resolved) = memo.resolve(family, program, self.checker.options, call) else {
            let report = family.mismatch(&self.program, self.symbols, call, span);
            return self.fail(report);
        };
        if let Some(position) = resolved.not_in_dxc {
            let (name, argument) = (resolved.builtin.name(), arguments[position]);
            let message = format!(
                "DXC's `{name}` does not take `{}` here",
                self.show(self.ty(argument))
            );
            self.not_in_dxc(self.span(argument), message);
        }
        if let Some(literal) = self.literal_call(&resolved, &arguments, span) {
            return literal;
        }
        self.is_folded = true;
        if let (builtins::Meaning::Buffer(builtins::Buffer::Atomic(_)), Some(&destination)) =
            (resolved.builtin.meaning(), arguments.first())
        {
            self.check_destination(destination);
        }
        if let Some(offset) = resolved.far_offset {
            self.checker
                .not_in_direct3d(self.checker.span(offset), "an offset outside -8 to 7");
        }
        for (argument, parameter) in arguments.iter_mut().zip(&resolved.parameters) {
            let is_query = matches!(self.program.types[parameter.ty], TypeKind::RayQuery { .. });
            *argument = match parameter.passing {
                Passing::In => self.convert(*argument, parameter.ty),
                _ if is_query => *argument,
                _ => self
                    .unwritable_argument(*argument)
                    .map_or(*argument, |report| self.fail(report)),
            };
        }
        if let Some(poison) = self.poisoned(&arguments) {
            return poison;
        }
        let (builtin, arguments) = (
            resolved.builtin,
            self.program
                .expression_lists
                .push(arguments.iter().copied()),
        );
        let node = self.node(
            ExpressionKind::Builtin { builtin, arguments },
            resolved.result,
            span,
        );
        let folded = self.folded(node);
        folded.map_or(node, |constant| self.build(span).constant(constant))
    }

    /// An arithmetic intrinsic of literals is computed in 64 bits, and gives a literal.
    fn literal_call(
        &mut self,
        resolved: &Resolved,
        arguments: &[Node],
        span: Span,
    ) -> Option<Node> {
        let row = resolved.builtin.row();
        let is_known = |&node: &Node| self.as_constant(node).is_some();
        if !arguments.iter().all(is_known)
            || !row.scalars.contains(Scalars::FLOAT32)
            || !matches!(row.result, pattern::Pattern::Value(Element::Variable, _))
        {
            return None;
        }
        let result = self
            .numeric(resolved.result)
            .filter(|each| each.scalar != Scalar::BOOL)?;
        let literal = if result.scalar.is_integer() {
            Scalar::INT_LITERAL
        } else {
            Scalar::FLOAT_LITERAL
        };
        let mut converted = Nodes::new();
        for (&argument, parameter) in arguments.iter().zip(&resolved.parameters) {
            let wanted = self.numeric(parameter.ty)?;
            let ty = match wanted.scalar == result.scalar {
                true if !self.is_literal(self.ty(argument)) => return None,
                true => self.program.types.shaped(literal, wanted.shape),
                false => parameter.ty,
            };
            converted.push(self.build(span).convert(argument, ty));
        }
        let ty = self.program.types.shaped(literal, result.shape);
        let (builtin, arguments) = (
            resolved.builtin,
            self.program.expression_lists.push(converted),
        );
        let node = self.node(ExpressionKind::Builtin { builtin, arguments }, ty, span);
        let folded = self
            .folded(node)
            .filter(|&each| self.program.constants.ty(each) == ty)?;
        Some(self.build(span).constant(folded))
    }

    fn folded(&mut self, call: Node) -> Option<Constant> {
        let Checker {
            program,
            symbols,
            options,
            ..
        } = self.checker;
        intrinsic::fold(program, symbols, options, call)
    }

    /// Whether a call goes to the intrinsic, and not to `choice`, the best function of its name.
    /// DXC takes any intrinsic that accepts the arguments, and glslang the better fit.
    pub fn intrinsic_wins(
        &mut self,
        family: Family,
        choice: Option<Choice>,
        arguments: &[Node],
    ) -> bool {
        let call = unify::Call {
            arguments,
            template: None,
        };
        let resolved = family.resolve(&mut self.checker.program, self.checker.options, call);
        // Shaders define their own `noise`, for one.
        let resolved =
            resolved.filter(|each| each.builtin.meaning() != builtins::Meaning::Unsupported);
        let (Some(resolved), Some(choice)) = (&resolved, choice) else {
            return resolved.is_some();
        };
        let mut pairs = arguments.iter().zip(&resolved.parameters);
        let cost = pairs.try_fold(Cost::NONE, |total, (&argument, parameter)| {
            Some(total + self.cost(self.ty(argument), parameter.ty)?)
        });
        let result = self.program.functions[choice.function].result;
        let is_aggregate = self.program.types.summary(result).depth > 0;
        match self.is_lenient() || is_aggregate || resolved.not_in_dxc.is_some() {
            true => cost.is_some_and(|cost| cost < choice.cost),
            false => cost.is_some(),
        }
    }
}
