//! Declares functions and methods.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::modifier::Site;
use crate::base::arena::{Arena, Handle};
use crate::base::diagnostic::{Place, Report};
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::front::check::placement::Subject;
use crate::front::check::resolve::overload::{Overload, Overloads};
use crate::front::check::resolve::scope::{Entity, Position, Scope, ScopeKind, Sort};
use crate::front::check::templates::Instance;
use crate::front::check::{Checker, Written, codes};
use crate::front::syntax::{self, Declaration, DeclarationKind, Modifiers};
use crate::model::tree::build::Node;
use crate::model::tree::{Function, Local, LocalKind};
use crate::model::types::{Type, TypeKind};
use crate::model::varying::Varying;

#[derive(Debug, Default)]
pub(crate) struct Functions {
    /// One for each function of the program.
    signatures: Vec<Signature>,
    pub overloads: Arena<Overloads>,
    /// Methods whose bodies wait for the end of their struct.
    pub waiting: Vec<Handle<Function>>,
    /// Those that are used and are not instances, until their bodies have been checked.
    pub used: VecDeque<Handle<Function>>,
    /// How many default arguments have been checked.
    pub defaults: usize,
}

#[derive(Debug)]
pub(crate) struct Signature {
    /// Without `this`.
    pub parameters: Parameters,
    /// The type of `this`.
    pub object: Option<Type>,
    pub is_const: bool,
    /// The declaration from which the function's locals and attributes were made.
    pub source: Source,
    /// Where the declarations that the body sees end.
    pub horizon: Position,
    /// Where a body that waits for the end of the file is reported on.
    pub place: Option<Place>,
    /// Whether the body is checked only if the function is used.
    pub is_lazy: bool,
    pub is_used: bool,
    /// Whether checking the body has begun.
    pub is_checked: bool,
    /// Where the body has a parameter as an atomic's destination, which DXC refuses once it is called.
    pub atomic_on_parameter: Option<Span>,
    pub instance: Option<Instance>,
    /// The function that this is a copy of, made to give its array parameters their lengths.
    pub general: Option<Handle<Function>>,
}

pub(crate) type Parameters = SmallVec<[Parameter; 4]>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameter {
    pub ty: Type,
    pub kind: LocalKind,
    pub modifiers: Modifiers,
    pub default: Option<DefaultArgument>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum DefaultArgument {
    Written(Written, Handle<Scope>, Position),
    Checked(Node),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Source {
    pub declaration: Handle<Declaration>,
    pub scope: Handle<Scope>,
}

/// What a declaration says about a function's type.
pub(crate) struct Header {
    pub parameters: Parameters,
    pub result: Type,
}

impl Functions {
    pub fn reserve(&mut self, count: usize) {
        self.signatures.reserve(count);
        self.overloads.reserve(count);
    }
}

impl std::ops::Index<Handle<Function>> for Functions {
    type Output = Signature;

    fn index(&self, function: Handle<Function>) -> &Signature {
        &self.signatures[function.index()]
    }
}

impl std::ops::IndexMut<Handle<Function>> for Functions {
    fn index_mut(&mut self, function: Handle<Function>) -> &mut Signature {
        &mut self.signatures[function.index()]
    }
}

impl<'a> Checker<'a> {
    pub fn written_function(&self, declaration: Handle<Declaration>) -> &'a syntax::Function {
        match self.ast[declaration].kind {
            DeclarationKind::Function(function) => &self.ast[function],
            _ => unreachable!("the declaration is a function's"),
        }
    }

    pub fn function_declaration(&mut self, declaration: Handle<Declaration>) {
        let written = self.written_function(declaration);
        let Ok(qualifier) = self.qualifier(&written.path) else {
            return;
        };
        let home = match (qualifier, self.scopes[self.scope].kind) {
            (Some(home), _) => home,
            (None, ScopeKind::Block { .. }) => return self.local_prototype(declaration),
            (None, _) => self.scope,
        };
        let scope = qualifier.map_or(self.scope, |home| self.scope_of_member(home));
        let source = Source { declaration, scope };
        // The result stands before the qualifier, so it is read outside that scope.
        let result = self.result_type(written);
        let parameters = self.within(scope, |this| this.parameters(written));
        let header = Header { parameters, result };
        let overloads = self.overloads_in(home, &written.path);
        let function = match self.same_function(overloads, &header, written) {
            Some(earlier) if self.redeclare(earlier, &header, source) => earlier,
            Some(_) => return,
            None if qualifier.is_some() => return self.undeclared_method(overloads, &written.path),
            None => {
                let name = self.qualify(home, written.path.name);
                let function = self.add_function(name, header, source, home);
                self.add_overload(overloads, Overload::Function(function));
                self.check_dxc_function(function, written);
                function
            }
        };
        if written.body.is_some() && !self.functions[function].is_lazy {
            self.check_body_when_possible(function);
        }
    }

    /// A function that is declared in a block belongs to the namespace around it.
    fn local_prototype(&mut self, declaration: Handle<Declaration>) {
        let written = self.written_function(declaration);
        if written.body.is_some() {
            let message = "a function cannot be defined inside another";
            self.invalid_declaration(written.path.span, message);
        }
        let home = self.enclosing_namespace();
        self.within(home, |this| this.function_declaration(declaration));
        // Its first declaration there may come after this body.
        let name = written.path.name;
        if let Some(Entity::Functions(overloads)) = self
            .scopes
            .own(home, name, Sort::Value)
            .map(|binding| binding.entity)
            && self
                .scopes
                .own(self.scope, name, Sort::Value)
                .is_none_or(|own| matches!(own.entity, Entity::Functions(_)))
        {
            let header = self.within(home, |this| this.header(written));
            let declared = self.same_function(overloads, &header, written);
            let own = self.overloads_in(self.scope, &written.path);
            self.import_overloads(overloads, &written.path);
            if let Some(member) = declared.map(Overload::Function)
                && !self.functions.overloads[own].members.contains(&member)
            {
                self.add_overload(own, member);
            }
        }
    }

    pub fn check_body_when_possible(&mut self, function: Handle<Function>) {
        match self.scopes[self.scope].kind {
            ScopeKind::Struct(_) => self.functions.waiting.push(function),
            _ => self.schedule_body(function),
        }
    }

    /// The body of a local struct's method cannot wait, since the names of its block will be gone.
    pub fn schedule_body(&mut self, function: Handle<Function>) {
        self.functions[function].horizon = self.scopes.horizon_in(self.scope);
        match self.scopes[self.scope].function.is_some() || self.templates.nesting > 0 {
            true => self.check_body(function),
            false => {
                self.functions[function].place = Some(self.reports.hold_place());
                self.program.functions[function].is_defined = true;
            }
        }
    }

    pub fn header(&mut self, written: &syntax::Function) -> Header {
        Header {
            result: self.result_type(written),
            parameters: self.parameters(written),
        }
    }

    /// `auto` is `void` until a `return` says otherwise.
    fn result_type(&mut self, written: &syntax::Function) -> Type {
        self.check_modifiers(written.result, Site::Result);
        if self.infers_result(written) {
            return Type::VOID;
        }
        match self.resolve_type(written.result).ty {
            ty if self.is_unsized(ty) => self.invalid_type(
                self.ast[written.result].span,
                "an array that is returned needs a length",
            ),
            ty => ty,
        }
    }

    pub fn infers_result(&self, written: &syntax::Function) -> bool {
        written.body.is_some() && matches!(self.ast[written.result].kind, syntax::TypeKind::Auto)
    }

    fn parameters(&mut self, written: &syntax::Function) -> Parameters {
        let mut parameters = Parameters::new();
        for parameter in &self.ast[written.parameters] {
            match parameter.packs {
                Some(packs) => {
                    _ = self.expand(packs, |this| parameters.push(this.parameter(parameter)))
                }
                None => parameters.push(self.parameter(parameter)),
            }
        }
        parameters
    }

    fn parameter(&mut self, parameter: &syntax::Parameter) -> Parameter {
        let (base, declarator) = (self.resolve_type(parameter.ty), &parameter.declarator);
        let mut ty = self.array_type(base.ty, declarator.dimensions);
        self.check_modifiers(parameter.ty, Site::Parameter);
        if ty == Type::VOID {
            ty = self.invalid_type(
                self.ast[parameter.ty].span,
                "a parameter cannot have the type `void`",
            );
        }
        if let Some(default) = declarator.initialiser.map(|default| self.ast[default])
            && matches!(default.kind, syntax::ExpressionKind::List(_))
            && !self.is_lenient()
        {
            self.invalid_declaration(
                default.span,
                "a default argument cannot be a list in braces",
            );
        }
        let has = |modifier| base.modifiers.contains(modifier);
        let kind = match () {
            _ if has(Modifiers::INOUT) || has(Modifiers::GROUPSHARED) => LocalKind::InOut,
            _ if has(Modifiers::OUT) => LocalKind::Out,
            _ if has(Modifiers::UNIFORM) => LocalKind::Uniform,
            _ => LocalKind::In,
        };
        let default = declarator.initialiser;
        Parameter {
            ty,
            kind,
            modifiers: base.modifiers,
            default: default.map(|value| {
                DefaultArgument::Written(value, self.scope, self.scopes.horizon_in(self.scope))
            }),
        }
    }

    /// `home` is the scope that the function is a member of.
    pub fn add_function(
        &mut self,
        name: Symbol,
        header: Header,
        source: Source,
        home: Handle<Scope>,
    ) -> Handle<Function> {
        let written = self.written_function(source.declaration);
        let is_static = self.ast[written.result]
            .modifiers
            .contains(Modifiers::STATIC);
        let mut types = header.parameters.iter().map(|parameter| parameter.ty);
        let lacks_length =
            types.any(|ty| self.is_unsized(ty) && !self.program.types.summary(ty).has_handles);
        self.functions.signatures.push(Signature {
            parameters: header.parameters,
            object: match self.scopes[home].kind {
                ScopeKind::Struct(owner) if !is_static => Some(owner),
                _ => None,
            },
            is_const: written.is_const,
            source,
            is_lazy: self.scopes[source.scope].is_instance || lacks_length,
            horizon: Position::END,
            place: None,
            is_used: false,
            is_checked: false,
            atomic_on_parameter: None,
            instance: None,
            general: None,
        });
        let function = self.program.functions.push(Function {
            name,
            span: written.path.span,
            parameters: Default::default(),
            result: header.result,
            result_varying: Default::default(),
            precise: false,
            is_exported: false,
            attributes: Vec::new(),
            is_defined: false,
            body: None,
        });
        self.take_source(function, source);
        self.check_defaults_come_last(function, written);
        function
    }

    /// Makes `source` the declaration that gives the function its parameters' names and its body.
    pub fn take_source(&mut self, function: Handle<Function>, source: Source) {
        let (written, attributes) = (
            self.written_function(source.declaration),
            self.ast[source.declaration].attributes,
        );
        let outer = std::mem::replace(&mut self.scope, source.scope);
        self.functions[function].source = source;
        let mut locals = SmallVec::<[Handle<Local>; 8]>::new();
        if let Some(object) = self.functions[function].object {
            locals.push(
                self.build(written.path.span)
                    .new_local("this", object, LocalKind::This),
            );
        }
        // The parameters of a pack are all written as the last.
        let all = &self.ast[written.parameters];
        let repeated = all.iter().chain(all.last().into_iter().cycle());
        for (index, parameter) in (0..self.functions[function].parameters.len()).zip(repeated) {
            let checked = self.functions[function].parameters[index];
            self.note_coherence(checked.ty, checked.modifiers);
            locals.push(self.parameter_local(parameter, checked));
        }
        let modifiers = self.ast[written.result].modifiers;
        self.note_coherence(self.program.functions[function].result, modifiers);
        let decorations = self.decorations(attributes);
        self.check_placement(&decorations, Subject::Function);
        let mut result_varying = self.varying(modifiers, written.bindings, &decorations);
        if !self.is_lenient() {
            // For a result, DXC takes the first.
            result_varying.semantic = self.semantics(written.bindings).next();
        }
        let mut attributes = self.function_attributes(attributes);
        self.scope = outer;
        let parameters = self.program.local_lists.push(locals.iter().copied());
        let function = &mut self.program.functions[function];
        function
            .attributes
            .retain(|old| attributes.iter().all(|new| new.kind != old.kind));
        function.attributes.append(&mut attributes);
        function.is_exported |= modifiers.contains(Modifiers::EXPORT);
        function.precise |= modifiers.contains(Modifiers::PRECISE);
        (function.span, function.parameters) = (written.path.span, parameters);
        if result_varying.semantic.is_some() || function.result_varying.semantic.is_none() {
            function.result_varying = result_varying;
        }
    }

    fn parameter_local(
        &mut self,
        written: &syntax::Parameter,
        parameter: Parameter,
    ) -> Handle<Local> {
        let (declarator, modifiers) = (&written.declarator, parameter.modifiers);
        let is_annotated = !(written.attributes.is_empty() && declarator.bindings.is_empty());
        let varying = (is_annotated || !modifiers.is_empty()).then(|| {
            let decorations = self.decorations(written.attributes);
            self.check_placement(&decorations, Subject::Parameter);
            self.varying(modifiers, declarator.bindings, &decorations)
        });
        let is_stream = matches!(self.program.types[parameter.ty], TypeKind::Stream { .. });
        if is_stream && parameter.kind != LocalKind::InOut {
            let message = "DXC needs a stream to be `inout`";
            self.report(Report::not_in_dxc(declarator.path.span, message));
        }
        let says_something = |varying: &Varying| {
            is_annotated
                || !varying.interpolation.is_empty()
                || varying.primitive.is_some()
                || varying.mesh_role.is_some()
        };
        self.program.locals.push(Local {
            name: declarator.path.name,
            ty: parameter.ty,
            span: declarator.path.span,
            kind: parameter.kind,
            is_const: modifiers.contains(Modifiers::CONST) && !modifiers.contains(Modifiers::OUT),
            precise: modifiers.contains(Modifiers::PRECISE),
            varying: varying.filter(says_something).map(Box::new),
        })
    }

    fn check_defaults_come_last(&mut self, function: Handle<Function>, written: &syntax::Function) {
        let parameters = self.functions[function]
            .parameters
            .iter()
            .zip(&self.ast[written.parameters]);
        let mut from_first = parameters.skip_while(|(parameter, _)| parameter.default.is_none());
        if let Some((_, late)) = from_first.find(|(parameter, _)| parameter.default.is_none()) {
            let message = "this parameter needs a default, because an earlier one has one";
            let span = late.declarator.path.span;
            self.invalid_declaration(span, message);
        }
    }

    fn same_function(
        &self,
        overloads: Handle<Overloads>,
        header: &Header,
        written: &syntax::Function,
    ) -> Option<Handle<Function>> {
        let is_conversion = written.path.name == Symbol::OPERATOR;
        let members = self.members_like(overloads, &header.parameters);
        let mut functions = members.iter().filter_map(Overload::function);
        functions.find(|&function| {
            let signature = &self.functions[function];
            same_parameters(&signature.parameters, &header.parameters)
                && signature.is_const == written.is_const
                && (!is_conversion || self.program.functions[function].result == header.result)
        })
    }

    /// Whether the new declaration agrees with the earlier one.
    fn redeclare(&mut self, function: Handle<Function>, header: &Header, source: Source) -> bool {
        let written = self.written_function(source.declaration);
        let Function {
            name, span, result, ..
        } = self.program.functions[function];
        let is_defined = self
            .written_function(self.functions[function].source.declaration)
            .body
            .is_some();
        if header
            .parameters
            .iter()
            .any(|parameter| parameter.ty == Type::ERROR)
        {
            return false;
        }
        if is_defined && written.body.is_some() {
            self.redefined(name, written.path.span, span);
            return false;
        }
        if result != header.result && ![result, header.result].contains(&Type::ERROR) {
            let message = format!(
                "overloads of `{}` differ only in their results",
                self.text(name)
            );
            let report = Report::error(codes::REDEFINED, written.path.span, message);
            self.report(report.label(span, format!("this one returns `{}`", self.show(result))));
            return false;
        }
        self.check_dxc_redeclaration(function, written);
        if !is_defined {
            self.define_from(function, header, source);
        }
        true
    }

    /// Lets a later declaration with the same types take over. Earlier defaults stay.
    pub fn define_from(&mut self, function: Handle<Function>, header: &Header, source: Source) {
        for (old, new) in self.functions[function]
            .parameters
            .iter_mut()
            .zip(&header.parameters)
        {
            let default = old.default.or(new.default);
            *old = Parameter { default, ..*new };
        }
        self.take_source(function, source);
    }

    #[cold]
    fn undeclared_method(&mut self, overloads: Handle<Overloads>, path: &syntax::Path) {
        let message = format!(
            "this `{}` matches no earlier declaration",
            self.text(path.name)
        );
        let mut report = Report::error(codes::UNDECLARED, path.span, message);
        for function in self.functions.overloads[overloads].functions() {
            report = report.label(
                self.program.functions[function].span,
                "this one has other parameters",
            );
        }
        self.report(report);
    }
}

/// Overloads may differ in whether a parameter is written, as in DXC.
pub(crate) fn same_parameters(left: &[Parameter], right: &[Parameter]) -> bool {
    let key = |parameter: &Parameter| (parameter.ty, parameter.is_written());
    left.iter().map(key).eq(right.iter().map(key))
}

impl Parameter {
    pub fn is_written(&self) -> bool {
        matches!(self.kind, LocalKind::Out | LocalKind::InOut)
    }
}
