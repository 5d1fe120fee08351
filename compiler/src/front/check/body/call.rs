//! Calls of functions, methods and overloaded operators.

use super::BodyChecker;
use crate::base::arena::{Handle, List};
use crate::base::diagnostic::Report;
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::front::check::inline::ModeOperands;
use crate::front::check::items::function::DefaultArgument;
use crate::front::check::pointer::PointerCast;
use crate::front::check::resolve::name::Qualifier;
use crate::front::check::resolve::overload::{Call, Candidates, Choice, Overload};
use crate::front::check::resolve::scope::{Entity, Poison, Position, ScopeKind, Scopes, Sort};
use crate::front::check::templates::Arguments;
use crate::front::check::{Written, codes};
use crate::front::syntax::{self, Path};
use crate::model::builtins::Family;
use crate::model::tree::build::{Node, Nodes};
use crate::model::tree::{ExpressionKind, Function};
use crate::model::types::{Type, TypeKind};

impl BodyChecker<'_, '_> {
    pub fn call(&mut self, callee: Written, arguments: List<Written>, span: Span) -> Node {
        if let syntax::ExpressionKind::Member { base, member } = self.ast[callee].kind {
            let object = self.expression(base);
            let arguments = self.arguments(arguments);
            return self.method_call(object, &self.ast[member], &arguments, span);
        }
        let Some(path) = self.path_of(callee) else {
            let (callee, arguments) = (self.expression(callee), self.arguments(arguments));
            return self.value_call(callee, &arguments, span);
        };
        match self.qualifier(&path) {
            Ok(qualifier) if self.is_constructor(qualifier, path.name) => {
                let ty = self.type_named(qualifier, &path).ty;
                let ty = self.complete(ty, path.span);
                self.construct(ty, arguments, span)
            }
            Ok(qualifier) => {
                let arguments = self.arguments(arguments);
                self.named_call(qualifier, &path, &arguments, span)
            }
            Err(poison) => self.poison(poison, span),
        }
    }

    #[inline]
    fn arguments(&mut self, arguments: List<Written>) -> Nodes {
        let mut nodes = Nodes::new();
        for &argument in &self.ast[arguments] {
            self.add_element(argument, &mut nodes);
        }
        nodes
    }

    /// The parser knows every type that has a plain name.
    fn is_constructor(&mut self, qualifier: Qualifier, name: Symbol) -> bool {
        qualifier.is_some()
            && self.find(qualifier, name, Sort::Value).is_none()
            && self.names_type(qualifier, name)
    }

    fn named_call(
        &mut self,
        qualifier: Qualifier,
        path: &Path,
        arguments: &[Node],
        span: Span,
    ) -> Node {
        // The short way for an intrinsic whose name the shader has not used for anything else.
        if qualifier.is_none()
            && !self.scopes.is_declared(path.name, Sort::Value)
            && let Some(family) = self
                .checker
                .intrinsics
                .named(path.name, self.checker.symbols)
        {
            return self.with_call(path, arguments, span, |this, call| {
                this.intrinsic_call(family, call)
            });
        }
        let found = self.find(qualifier, path.name, Sort::Value);
        let entity = found.map(|binding| binding.entity);
        let name = self.builtin_name(qualifier, path.name);
        let intrinsic = Family::intrinsic(self.text(name));
        let candidates = self.candidates(self.horizon(), qualifier, path.name, arguments);
        let is_unknown = candidates.is_empty()
            && intrinsic.is_none()
            && !matches!(entity, Some(Entity::Functions(_)));
        // A variable hides a function only if it can be called: `float length = length(v)` works.
        if let Some(binding) = found.filter(|each| !matches!(each.entity, Entity::Functions(_))) {
            let callee = self.entity_value(binding.entity, path, path.span);
            let is_callable = matches!(self.program.types[self.ty(callee)], TypeKind::Struct(_));
            if is_callable || is_unknown {
                return self.value_call(callee, arguments, span);
            }
            if !binding.is_late && self.ty(callee) != Type::ERROR {
                let message = format!(
                    "in DXC the variable `{}` hides the function",
                    self.text(path.name)
                );
                self.not_in_dxc(path.span, message);
            }
        }
        if is_unknown {
            if let Some(operands) = ModeOperands::of_function(self.text(name)) {
                return self.with_call(path, arguments, span, |this, call| {
                    this.execution_mode(operands, call.arguments, span)
                });
            }
            if let Some(cast) = PointerCast::named(self.text(name)) {
                return self.with_call(path, arguments, span, |this, call| {
                    this.pointer_cast(cast, call)
                });
            }
            return match self.unsupported_name(name) {
                Some(poison) => self.poison(poison, span),
                None => {
                    let report = self.undeclared(qualifier, path, Sort::Value);
                    self.fail(report)
                }
            };
        }
        // A qualifier or a method hides an intrinsic. In glslang, so does a function in a namespace.
        let hides = match found
            .filter(|binding| !binding.is_late)
            .map(|binding| binding.entity)
        {
            Some(Entity::Functions(overloads)) => {
                let home = self.functions.overloads[overloads].scope;
                match self.is_lenient() {
                    true => home != Scopes::FILE,
                    false => {
                        qualifier.is_some()
                            || matches!(self.scopes[home].kind, ScopeKind::Struct(_))
                    }
                }
            }
            _ => false,
        };
        self.with_call(path, arguments, span, |this, call| {
            let choice = this.choose(&candidates, call);
            match intrinsic {
                Some(family) if entity.is_none() && candidates.is_empty() => {
                    this.intrinsic_call(family, call)
                }
                Some(family)
                    if !(hides && choice.is_some())
                        && this.intrinsic_wins(family, choice, arguments) =>
                {
                    if hides {
                        this.not_in_dxc(
                            path.span,
                            "in DXC the function of this name hides the intrinsic",
                        );
                    }
                    this.intrinsic_call(
                        family,
                        Call {
                            template_arguments: None,
                            ..call
                        },
                    )
                }
                Some(family) if candidates.is_empty() && !this.sees_ahead() => {
                    this.intrinsic_call(family, call)
                }
                _ if choice.is_none_or(|choice| choice.rival.is_some()) && this.sees_ahead() => {
                    this.later_call(qualifier, call)
                }
                _ => this.chosen_call(&candidates, choice, None, call),
            }
        })
    }

    fn candidates(
        &self,
        horizon: Position,
        qualifier: Qualifier,
        name: Symbol,
        arguments: &[Node],
    ) -> Candidates {
        match qualifier.map(|_| {
            self.find(qualifier, name, Sort::Value)
                .map(|binding| binding.entity)
        }) {
            Some(Some(Entity::Functions(set))) => self.members_for(set, horizon, arguments),
            Some(_) => Candidates::new(),
            None => self.visible_functions(horizon, name, arguments),
        }
    }

    /// A call in a template or a default argument that nothing before it fits.
    fn later_call(&mut self, qualifier: Qualifier, call: Call) -> Node {
        let candidates = self.candidates(Position::END, qualifier, call.name, call.arguments);
        let not_in_dxc = Some(
            "DXC does not see this function here, since it is declared later or in a dependent base",
        );
        let mut choice = self.choose(&candidates, call);
        if let Some(choice) = &mut choice {
            choice.not_in_dxc = not_in_dxc;
        }
        self.chosen_call(&candidates, choice, None, call)
    }

    /// Does `work` unless an argument, of either kind, is poison.
    fn with_call(
        &mut self,
        path: &Path,
        arguments: &[Node],
        span: Span,
        work: impl FnOnce(&mut Self, Call) -> Node,
    ) -> Node {
        if let Some(poison) = self.poisoned(arguments) {
            return poison;
        }
        let explicit: Option<Arguments> = match path
            .arguments
            .map(|written| self.template_arguments(written))
        {
            Some(None) => return self.poison(Poison::Reported, span),
            explicit => explicit.flatten(),
        };
        let call = Call {
            name: path.name,
            template_arguments: explicit.as_deref(),
            arguments,
            span,
        };
        work(self, call)
    }

    fn method_call(&mut self, object: Node, path: &Path, arguments: &[Node], span: Span) -> Node {
        let object = self.unwrapped(object);
        let ty = self.ty(object);
        if ty == Type::ERROR {
            return object;
        }
        if arguments.is_empty()
            && let Some(pointee) = self.pointee(object, path, span)
        {
            return pointee;
        }
        if let Some(family) = Family::method(&self.program.types, ty, self.text(path.name)) {
            let mut all = Nodes::from_slice(arguments);
            all.insert(0, object);
            return self.with_call(path, &all, span, |this, call| {
                this.intrinsic_call(family, call)
            });
        }
        match self.find_member(ty, path).map(|binding| binding.entity) {
            Ok(Entity::Functions(overloads)) => {
                self.with_call(path, arguments, span, |this, call| {
                    let candidates = this.members_for(overloads, Position::END, arguments);
                    let choice = this.choose(&candidates, call);
                    this.chosen_call(&candidates, choice, Some(object), call)
                })
            }
            Ok(_) => {
                let callee = self.member(object, path, path.span);
                self.value_call(callee, arguments, span)
            }
            Err(poison) => self.poison(poison, span),
        }
    }

    fn value_call(&mut self, callee: Node, arguments: &[Node], span: Span) -> Node {
        let mut operands = Nodes::from_slice(arguments);
        operands.insert(0, callee);
        self.overloaded_operator("()", &operands, span)
            .unwrap_or_else(|| {
                let message = format!(
                    "a value of type `{}` cannot be called",
                    self.show(self.ty(callee))
                );
                self.fail(Report::error(
                    codes::WRONG_KIND_OF_NAME,
                    self.span(callee),
                    message,
                ))
            })
    }

    /// The call of a user's operator, if one of that spelling is declared, or poison.
    pub fn overloaded_operator(
        &mut self,
        spelling: &str,
        operands: &[Node],
        span: Span,
    ) -> Option<Node> {
        if let Some(poison) = self.poisoned(operands) {
            return Some(poison);
        }
        let name = self.symbols.get(&format!("operator{spelling}"))?;
        let object = self.unwrapped(operands[0]);
        let members = self.records.scope(self.ty(object));
        let method = members.and_then(|scope| self.scopes.member(scope, name, Sort::Value));
        let (candidates, object, arguments) = match method.map(|binding| binding.entity) {
            Some(Entity::Functions(overloads)) => (
                self.members_for(overloads, Position::END, &operands[1..]),
                Some(object),
                &operands[1..],
            ),
            _ => {
                // DXC has no such operators, so they are found wherever a template's own are.
                let horizon = if self.sees_ahead() {
                    Position::END
                } else {
                    self.horizon()
                };
                let mut free = self.within(self.enclosing_namespace(), |this| {
                    this.visible_functions(horizon, name, operands)
                });
                free.retain(|each| !matches!(each, Overload::Function(f) if self.functions[*f].object.is_some()));
                (free, None, operands)
            }
        };
        let call = Call {
            name,
            template_arguments: None,
            arguments,
            span,
        };
        let choice = self.choose(&candidates, call);
        (!candidates.is_empty()).then(|| self.chosen_call(&candidates, choice, object, call))
    }

    pub fn user_conversion(&mut self, node: Node, to: Type) -> Option<Node> {
        let method = self.conversion_method(self.ty(node), to)?;
        self.not_in_dxc(self.span(node), "DXC never calls a conversion operator");
        let call = Call {
            name: Symbol::OPERATOR,
            template_arguments: None,
            arguments: &[],
            span: self.span(node),
        };
        Some(self.function_call(method, Some(node), call))
    }

    fn chosen_call(
        &mut self,
        candidates: &[Overload],
        choice: Option<Choice>,
        object: Option<Node>,
        call: Call,
    ) -> Node {
        let report = match choice {
            Some(
                choice @ Choice {
                    rival: Some(rival), ..
                },
            ) => self.ambiguous(choice, rival, call),
            Some(choice) => {
                let checkpoint = self.reports.checkpoint();
                let function = self.with_lengths(choice.function, call);
                let node = self.function_call(function, object, call);
                if let Some(message) = choice.not_in_dxc
                    && !self.reports.has_errors_since(checkpoint)
                {
                    self.not_in_dxc(call.span, message);
                }
                return node;
            }
            None => self.no_overload(candidates, call),
        };
        self.fail(report)
    }

    /// Static or not.
    fn is_method(&self, function: Handle<Function>) -> bool {
        let mut scopes = self.scopes.outwards(self.functions[function].source.scope);
        scopes.any(|scope| matches!(self.scopes[scope].kind, ScopeKind::Struct(_)))
    }

    pub fn function_call(
        &mut self,
        function: Handle<Function>,
        object: Option<Node>,
        call: Call,
    ) -> Node {
        let span = call.span;
        let (mut steps, mut arguments) = (Nodes::new(), Nodes::new());
        if let Some(owner) = self.functions[function].object {
            arguments.push(match object {
                Some(object) => self
                    .base_part(object, owner)
                    .unwrap_or_else(|| self.convert(object, owner)),
                None => self.implicit_object(owner, call.name, span),
            });
        } else {
            // The object of a static method is still evaluated.
            steps.extend(object.filter(|&object| !self.is_repeatable(object)));
        }
        for index in 0..self.functions[function].parameters.len() {
            let parameter = self.functions[function].parameters[index];
            let ty = self.complete(parameter.ty, span);
            arguments.push(match call.arguments.get(index) {
                Some(&argument) if parameter.is_written() => {
                    let place = self.written_place(argument, &mut steps);
                    if place != argument
                        && !matches!(self.kind(argument), ExpressionKind::Step { .. })
                    {
                        self.not_in_dxc(
                            self.span(argument),
                            "in DXC this is a value, and cannot be written",
                        );
                    }
                    match self.unwritable_argument(place) {
                        // DXC finds this out about a method only when it generates the call.
                        Some(_) if self.is_unevaluated && self.is_method(function) => {
                            self.convert(argument, ty)
                        }
                        Some(report) => self.fail(report),
                        None => self.base_part(place, ty).unwrap_or(place),
                    }
                }
                Some(&argument) => self.convert(argument, ty),
                None => self.default_argument(function, index, span),
            });
        }
        self.settle_result(function, span);
        if !self.is_unevaluated {
            self.mark_used(function, span);
        }
        self.warn_of_atomic_parameter(function);
        let result = self.program.functions[function].result;
        let result = self.complete(result, span);
        if let Some(poison) = self.type_poison(result) {
            return self.poison(poison, span);
        }
        if let Some(poison) = self.poisoned(&arguments) {
            return poison;
        }
        if let Some(node) = self.inline_call(function, &arguments, result, span) {
            return self.after(steps, node);
        }
        let arguments = self.program.expression_lists.push(arguments);
        let node = self.node(
            ExpressionKind::Call {
                function,
                arguments,
            },
            result,
            span,
        );
        self.after(steps, node)
    }

    /// It is checked when first used, outside any body, and then shared.
    fn default_argument(&mut self, function: Handle<Function>, index: usize, span: Span) -> Node {
        let parameter = self.functions[function].parameters[index];
        let (written, scope, horizon) = match parameter.default.expect("the call fits") {
            DefaultArgument::Checked(node) => return node,
            DefaultArgument::Written(written, scope, horizon) => (written, scope, horizon),
        };
        self.functions.defaults += 1;
        if parameter.is_written() || self.depth > crate::base::limits::NESTING_DEPTH {
            let message = match parameter.is_written() {
                true => "a parameter that is written cannot have a default",
                false => "default arguments depend on each other without end",
            };
            let report = Report::error(codes::INVALID_DECLARATION, self.ast[written].span, message);
            let error = self.fail(report.label(span, "used here"));
            self.functions[function].parameters[index].default =
                Some(DefaultArgument::Checked(error));
            return error;
        }
        let node = self.checker.within(scope, |this| {
            this.in_block_before(horizon, |this| {
                this.evaluator().expression_of(written, parameter.ty)
            })
        });
        self.functions[function].parameters[index].default = Some(DefaultArgument::Checked(node));
        node
    }
}
