//! Instantiates templates of functions, and the methods of instances of structs.
//!
//! A call instantiates only a signature. The body waits in a queue until the end of the file, when
//! every definition and specialisation is known.

use super::deduce::Deduction;
use super::instance::SHOWN_INSTANTIATIONS;
use super::{Argument, Arguments, Instance, Pattern, Template};
use crate::base::arena::Handle;
use crate::base::diagnostic::Report;
use crate::base::limits;
use crate::base::source::Span;
use crate::front::check::items::function::{Header, Parameter, Source, same_parameters};
use crate::front::check::resolve::overload::{Call, Overload, Overloads};
use crate::front::check::resolve::scope::{Scope, Scopes};
use crate::front::check::{Checker, codes, counted};
use crate::front::syntax::{Path, Statement};
use crate::model::tree::Function;
use crate::model::tree::build::Node;
use crate::model::types::Type;

/// The first use of a function whose body is checked only if it is used.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    function: Handle<Function>,
    span: Span,
    /// The use in whose body this one stands.
    outer: Option<usize>,
    depth: usize,
}

impl<'a> Checker<'a> {
    pub fn function_template(&mut self, path: &Path, mut pattern: Pattern) {
        let Ok(qualifier) = self.qualifier(path) else {
            return;
        };
        pattern.scope = qualifier.map_or(self.scope, |home| self.scope_of_member(home));
        let overloads = self.overloads_in(qualifier.unwrap_or(self.scope), path);
        if pattern.parameters.is_empty() {
            return self.function_specialisation(overloads, path, pattern);
        }
        let template = self.templates.add(path, pattern);
        self.templates.all[template].overloads = Some(overloads);
        match qualifier {
            Some(_) => self.functions.overloads[overloads]
                .definitions
                .push(template),
            None => self.add_overload(overloads, Overload::Template(template)),
        }
    }

    /// The instance that a call would use and how it was deduced, or why there is none.
    pub fn instance_for_call(
        &mut self,
        template: Handle<Template>,
        call: Call,
    ) -> Result<(Handle<Function>, Deduction<'a>), String> {
        let pattern = self.templates[template].primary;
        let parameters = &self.ast[self.written_function(pattern.declaration).parameters];
        let (parameters, pack) = match parameters.split_last() {
            Some((last, others)) if last.packs.is_some() => {
                (others, last.packs.map(|packs| (last, packs)))
            }
            _ => (parameters, None),
        };
        if call.arguments.len() > parameters.len() && pack.is_none() {
            return Err(format!("takes {}", counted(parameters.len(), "argument")));
        }
        let mut explicit = Arguments::from(call.template_arguments.unwrap_or_default());
        let first_pack = self.ast[pattern.parameters]
            .iter()
            .position(|each| each.is_pack);
        if let Some(index) = first_pack.filter(|&index| index < explicit.len()) {
            let elements = explicit.drain(index..).collect();
            explicit.push(self.templates.packs.gather(elements));
        }
        let mut deduction = Deduction::new(self.ast, pattern, &explicit);
        if let Some((parameter, packs)) = pack {
            let rest = call.arguments.get(parameters.len()..).unwrap_or_default();
            self.deduce_packs(
                &mut deduction,
                packs,
                rest.len(),
                |this, deduction, element| {
                    let argument = this.narrow(rest[element]);
                    this.deduce_parameter(deduction, parameter, this.ty(argument));
                },
            );
        }
        // A literal fits what the other arguments decide, so it comes last.
        for wants_literals in [false, true] {
            for (parameter, &argument) in parameters.iter().zip(call.arguments) {
                if self.is_literal(self.ty(argument)) == wants_literals {
                    let concrete = self.narrow(argument);
                    deduction.is_tentative = wants_literals;
                    self.deduce_parameter(&mut deduction, parameter, self.ty(concrete));
                }
            }
        }
        let is_float = |argument: &Argument| matches!(*argument, Argument::Value(constant) if self.integer_value(constant).is_none());
        if explicit.iter().any(is_float) {
            deduction.not_in_dxc =
                Some("DXC takes only an integer or an enum as a template's value");
        }
        if let Some(name) = deduction.conflict {
            return Err(format!(
                "would need two different arguments for `{}`",
                self.text(name)
            ));
        }
        let function = self.function_instance(template, &deduction.arguments, call.span);
        let function = function.map_err(|reason| format!("cannot be instantiated: {reason}"))?;
        Ok((function, deduction))
    }

    fn function_instance(
        &mut self,
        template: Handle<Template>,
        given: &[Option<Argument>],
        span: Span,
    ) -> Result<Handle<Function>, String> {
        let arguments =
            self.quietly(span, |this| this.complete_arguments(template, given, span))?;
        let key = (template, arguments);
        if let Some(&function) = self.templates.functions.get(&key) {
            return Ok(function);
        }
        let (header, source) = self.substitute(template, &key.1, span)?;
        let name = self.instance_name(template, &key.1);
        let function = self.add_function(name, header, source, self.home(template));
        self.functions[function].instance = Some(Instance::new(template, &key.1));
        self.templates.functions.insert(key, function);
        Ok(function)
    }

    fn home(&self, template: Handle<Template>) -> Handle<Scope> {
        let Template {
            overloads, primary, ..
        } = self.templates[template];
        overloads.map_or(primary.scope, |overloads| {
            self.functions.overloads[overloads].scope
        })
    }

    fn substitute(
        &mut self,
        template: Handle<Template>,
        arguments: &[Argument],
        span: Span,
    ) -> Result<(Header, Source), String> {
        let pattern = self.templates[template].primary;
        let (declaration, scope) = (pattern.declaration, self.argument_scope(pattern, arguments));
        let written = self.written_function(declaration);
        let header = self.quietly(span, |this| {
            let header = this.within(scope, |this| this.header(written));
            let mut types = header.parameters.iter().map(|parameter| parameter.ty);
            (header.result != Type::ERROR && types.all(|ty| ty != Type::ERROR)).then_some(header)
        })?;
        Ok((header, Source { declaration, scope }))
    }

    /// `template<> float f<float>(float x) {}`, or the same for one instance's method.
    fn function_specialisation(
        &mut self,
        overloads: Handle<Overloads>,
        path: &Path,
        pattern: Pattern,
    ) {
        let written = self.written_function(pattern.declaration);
        let header = self.within(pattern.scope, |this| this.header(written));
        let Some(explicit) = self.template_arguments(path.arguments.unwrap_or_default()) else {
            return;
        };
        let mut candidates: Vec<_> = self.functions.overloads[overloads]
            .functions()
            .map(|each| (each, 0))
            .collect();
        candidates
            .retain(|&(function, _)| self.functions[function].is_lazy && path.arguments.is_none());
        for template in self.functions.overloads[overloads]
            .templates()
            .collect::<Vec<_>>()
        {
            let general = self.templates[template].primary;
            let mut deduction = Deduction::new(self.ast, general, &explicit);
            let general = self.written_function(general.declaration);
            for (parameter, actual) in self.ast[general.parameters].iter().zip(&header.parameters) {
                self.deduce_parameter(&mut deduction, parameter, actual.ty);
            }
            self.deduce_type(&mut deduction, general.result, header.result);
            let instance = self.function_instance(template, &deduction.arguments, path.span);
            candidates.extend(instance.map(|function| (function, deduction.specificity)));
        }
        candidates.retain(|&(function, _)| self.has_header(function, &header));
        let Some(&(function, _)) = candidates.iter().rev().max_by_key(|candidate| candidate.1)
        else {
            let message = format!(
                "this specialisation matches no template `{}`",
                self.text(path.name)
            );
            return self.report(Report::error(codes::TEMPLATE_ARGUMENTS, path.span, message));
        };
        if written.body.is_none() {
            return;
        }
        let Function {
            name, span, body, ..
        } = self.program.functions[function];
        if body.is_some() {
            return self.redefined(name, path.span, span);
        }
        let Pattern {
            declaration, scope, ..
        } = pattern;
        self.define_from(function, &header, Source { declaration, scope });
        self.functions[function].is_lazy = false;
        self.check_body_when_possible(function);
    }

    fn has_header(&self, function: Handle<Function>, header: &Header) -> bool {
        self.program.functions[function].result == header.result
            && same_parameters(&self.functions[function].parameters, &header.parameters)
    }

    /// An array parameter without a length takes its argument's, as if that were a template's
    /// parameter. Returns the function to call.
    pub fn with_lengths(&mut self, general: Handle<Function>, call: Call) -> Handle<Function> {
        let signature = &self.functions[general];
        let takes_length = |(parameter, &argument): (&Parameter, &Node)| {
            self.is_unsized(parameter.ty) && parameter.ty != self.ty(argument)
        };
        if !signature
            .parameters
            .iter()
            .zip(call.arguments)
            .any(takes_length)
        {
            return general;
        }
        let mut parameters = signature.parameters.clone();
        for (parameter, argument) in parameters.iter_mut().zip(call.arguments) {
            if takes_length((parameter, argument)) {
                parameter.ty = self.ty(*argument);
            }
        }
        let key = (general, parameters.iter().map(|each| each.ty).collect());
        if let Some(&function) = self.templates.sized.get(&key) {
            return function;
        }
        let Function { name, result, .. } = self.program.functions[general];
        let home = signature.object.and_then(|owner| self.records.scope(owner));
        let header = Header { parameters, result };
        let function =
            self.add_function(name, header, signature.source, home.unwrap_or(Scopes::FILE));
        let signature = &mut self.functions[function];
        (signature.general, signature.is_lazy) = (Some(general), true);
        self.templates.sized.insert(key, function);
        function
    }

    /// Checks the body now if it decides the type of the result.
    pub fn settle_result(&mut self, function: Handle<Function>, span: Span) {
        let signature = &self.functions[function];
        if !signature.is_checked
            && self.infers_result(self.written_function(signature.source.declaration))
        {
            let name = self.program.functions[function].name;
            self.instantiating(name, span, |this| this.check_body(function));
        }
    }

    /// Queues a function's body, the first time that a call needs it.
    pub fn mark_used(&mut self, function: Handle<Function>, span: Span) {
        let signature = &mut self.functions[function];
        if std::mem::replace(&mut signature.is_used, true) {
            return;
        }
        if !signature.is_lazy {
            return self.functions.used.push_back(function);
        }
        let outer = self.templates.current_use;
        let depth = outer.map_or(0, |outer| self.templates.queue[outer].depth + 1);
        self.templates.queue.push(Use {
            function,
            span,
            outer,
            depth,
        });
    }

    /// Returns whether there was one in the queue, or else its body if that has not been read.
    pub fn check_next_instance(&mut self) -> Result<bool, Handle<Statement>> {
        let next = self.templates.finished;
        let Some(&Use {
            function,
            span,
            depth,
            ..
        }) = self.templates.queue.get(next)
        else {
            return Ok(false);
        };
        if !self.may_instantiate(depth, limits::FUNCTION_INSTANTIATION_DEPTH, span) {
            return Ok(false);
        }
        if !self.functions[function].is_checked {
            let checkpoint = self.reports.checkpoint();
            self.find_definition(function, span);
            self.require_read(function)?;
            self.templates.current_use = Some(next);
            self.check_body(function);
            self.templates.current_use = None;
            let queue = &self.templates.queue;
            let chain = std::iter::successors(Some(queue[next]), |each| Some(queue[each.outer?]));
            for each in chain.take(SHOWN_INSTANTIATIONS) {
                let name = &self.symbols[self.program.functions[each.function].name];
                self.reports.label_since(checkpoint, each.span, || {
                    format!("in `{name}`, instantiated here")
                });
            }
        }
        self.templates.finished += 1;
        Ok(true)
    }

    pub fn report_exhaustion(&mut self) {
        if let Some(report) = self.templates.exhaustion.take() {
            self.reports.push(report);
        }
    }

    /// Gives the instance of a prototype the body of the declaration that defines it.
    fn find_definition(&mut self, function: Handle<Function>, span: Span) {
        if let Some(general) = self.functions[function].general {
            self.find_definition(general, span);
            return self.take_source(function, self.functions[general].source);
        }
        let has_body = |this: &Self, declaration| this.written_function(declaration).body.is_some();
        let signature = &self.functions[function];
        let Some(instance) = signature
            .instance
            .clone()
            .filter(|_| !has_body(self, signature.source.declaration))
        else {
            return;
        };
        let Some(overloads) = self.templates[instance.template].overloads else {
            return;
        };
        let overloads = &self.functions.overloads[overloads];
        let templates: Vec<_> = overloads
            .templates()
            .chain(overloads.definitions.iter().copied())
            .collect();
        for template in templates {
            let pattern = self.templates[template].primary;
            if has_body(self, pattern.declaration)
                && pattern.parameters.len() == instance.arguments.len()
                && let Ok((header, source)) = self.substitute(template, &instance.arguments, span)
                && self.has_header(function, &header)
            {
                return self.define_from(function, &header, source);
            }
        }
    }
}
