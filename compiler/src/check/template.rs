//! Declares templates, binds their arguments, and instantiates those of structs, aliases and variables.
//!
//! A template's text is not checked until it is instantiated. An instance of a struct has no fields
//! until something needs them, so a struct may mention other instances of its own template.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::function_template::Use;
use super::overload::Overloads;
use super::scope::{Entity, Poison, Scope, Sort, Variable};
use super::type_name::Qualified;
use super::{Checker, codes, counted};
use crate::arena::{Arena, Handle, List};
use crate::constant::{Constant, Number};
use crate::diagnostic::Report;
use crate::limits;
use crate::source::Span;
use crate::symbol::Symbol;
use crate::syntax::{
    self, Declaration, DeclarationKind, Path, TemplateArgument, TemplateParameter,
    TemplateParameterKind,
};
use crate::tree::Function;
use crate::types::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Argument {
    Type(Type),
    Value(Constant),
}

pub(super) type Arguments = SmallVec<[Argument; 2]>;

#[derive(Debug)]
pub(super) struct Template {
    pub name: Symbol,
    pub span: Span,
    /// Those of the declaration that gives the defaults.
    pub parameters: List<TemplateParameter>,
    pub primary: Pattern,
    /// For a function, the set that it is a member of.
    pub overloads: Option<Handle<Overloads>>,
    specialisations: Vec<Pattern>,
    /// Members of a struct that are defined outside it.
    outer_members: Vec<Pattern>,
    defined_instances: Vec<Type>,
}

/// One declaration under a `template<...>`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pattern {
    pub parameters: List<TemplateParameter>,
    /// The instances that it is for; `None` for all.
    pub arguments: Option<List<TemplateArgument>>,
    pub declaration: Handle<Declaration>,
    pub scope: Handle<Scope>,
}

#[derive(Clone, Debug)]
pub(super) struct Instance {
    pub template: Handle<Template>,
    pub arguments: Arguments,
    /// How specific the pattern that defined it is.
    pub specificity: u32,
    pub has_failed: bool,
}

#[derive(Debug, Default)]
pub(super) struct Templates {
    pub all: Arena<Template>,
    entities: FxHashMap<(Handle<Template>, Arguments), Entity>,
    pub functions: FxHashMap<(Handle<Template>, Arguments), Handle<Function>>,
    /// The functions whose bodies are still to be instantiated.
    pub queue: Vec<Use>,
    /// The use whose body is being instantiated.
    pub current_use: Option<usize>,
    /// The instantiations that are on the stack.
    nesting: usize,
    deductions: usize,
    /// The error for a limit that was reached, after which nothing is instantiated or reported.
    pub exhaustion: Option<Report>,
}

impl Templates {
    pub fn is_exhausted(&self) -> bool {
        self.exhaustion.is_some()
    }

    /// Whether errors only disqualify a candidate.
    pub fn is_deducing(&self) -> bool {
        self.deductions > 0
    }

    pub fn add(&mut self, path: &Path, primary: Pattern) -> Handle<Template> {
        self.all.push(Template {
            name: path.name,
            span: path.span,
            parameters: primary.parameters,
            primary,
            overloads: None,
            specialisations: Vec::new(),
            outer_members: Vec::new(),
            defined_instances: Vec::new(),
        })
    }
}

impl std::ops::Index<Handle<Template>> for Templates {
    type Output = Template;

    fn index(&self, template: Handle<Template>) -> &Template {
        &self.all[template]
    }
}

/// Of a chain of instantiations, an error shows this many.
pub(super) const SHOWN_INSTANTIATIONS: usize = 4;

/// Names double in length when an instance is its own argument twice.
const LONGEST_NAME: usize = 200;

impl<'a> Checker<'a> {
    pub(super) fn template_declaration(
        &mut self,
        parameters: List<TemplateParameter>,
        declaration: Handle<Declaration>,
    ) {
        let Some((path, sort)) = self.declared_path(declaration) else {
            return;
        };
        let pattern = Pattern {
            parameters,
            arguments: path.arguments,
            declaration,
            scope: self.scope,
        };
        let kind = self.ast[declaration].kind;
        if !parameters.is_empty() && self.defer_outer_member(&path, pattern) {
            return;
        }
        match kind {
            DeclarationKind::Function(_) => self.function_template(&path, pattern),
            _ if path.arguments.is_some() => self.specialisation(&path, sort, pattern),
            // `template<> const int S<float>::member = 1;`
            _ if parameters.is_empty() => self.declaration(declaration),
            _ => self.primary_template(&path, sort, pattern),
        }
    }

    fn written_struct(&self, declaration: Handle<Declaration>) -> Option<&'a syntax::Struct> {
        match self.ast[declaration].kind {
            DeclarationKind::Variables { ty, declarators } if declarators.is_empty() => {
                match self.ast[ty].kind {
                    syntax::TypeKind::Struct(definition) => Some(&self.ast[definition]),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn declared_path(&mut self, declaration: Handle<Declaration>) -> Option<(Path, Sort)> {
        if let Some(definition) = self.written_struct(declaration) {
            return Some((definition.path, Sort::Type));
        }
        Some(match self.ast[declaration].kind {
            DeclarationKind::Variables { declarators, .. } if declarators.len() == 1 => {
                (self.ast[declarators][0].path, Sort::Value)
            }
            DeclarationKind::Typedef { declarators, .. } if declarators.len() == 1 => {
                (self.ast[declarators][0].path, Sort::Type)
            }
            DeclarationKind::Function(function) => (self.ast[function].path, Sort::Value),
            DeclarationKind::Template { declaration, .. } => {
                return self.declared_path(declaration);
            }
            DeclarationKind::Error => return None,
            _ => {
                let message = "only a struct, a function, an alias or a variable can be a template";
                self.report(Report::error(
                    codes::INVALID_DECLARATION,
                    self.ast[declaration].span,
                    message,
                ));
                return None;
            }
        })
    }

    fn primary_template(&mut self, path: &Path, sort: Sort, pattern: Pattern) {
        let is_ahead = |this: &Self, pattern: Pattern| {
            this.written_struct(pattern.declaration)
                .is_some_and(|each| each.members.is_none())
        };
        let earlier = self.scopes.own(self.scope, path.name, sort);
        if let Some(Entity::Template(template)) = earlier.map(|binding| binding.entity)
            && self.templates[template].parameters.len() == pattern.parameters.len()
            && (is_ahead(self, pattern) || is_ahead(self, self.templates[template].primary))
        {
            let has_defaults = self.ast[pattern.parameters].iter().any(has_default);
            let is_definition = !is_ahead(self, pattern);
            let template = &mut self.templates.all[template];
            if has_defaults {
                template.parameters = pattern.parameters;
            }
            if is_definition {
                template.primary = pattern;
            }
            return;
        }
        let template = self.templates.add(path, pattern);
        self.declare(path.name, path.span, sort, Entity::Template(template));
    }

    fn specialisation(&mut self, path: &Path, sort: Sort, pattern: Pattern) {
        let Ok(qualifier) = self.qualifier(path) else {
            return;
        };
        let report = match self
            .find(qualifier, path.name, sort)
            .map(|binding| binding.entity)
        {
            Some(Entity::Template(template)) => {
                let is_ahead = self
                    .written_struct(pattern.declaration)
                    .is_some_and(|each| each.members.is_none());
                let scope = qualifier.unwrap_or(pattern.scope);
                let pattern = (!is_ahead).then_some(Pattern { scope, ..pattern });
                return self.templates.all[template].specialisations.extend(pattern);
            }
            Some(Entity::Poison(_)) => return,
            Some(_) => {
                let message = format!("`{}` is not a template", self.text(path.name));
                Report::error(codes::WRONG_KIND_OF_NAME, path.span, message)
            }
            None => self.undeclared(qualifier, path, sort),
        };
        self.report(report);
    }

    /// Keeps `template<typename T> void S<T>::f() {}` for each instance of `S`, if this is one.
    fn defer_outer_member(&mut self, path: &Path, pattern: Pattern) -> bool {
        let segments = &self.ast[path.scope];
        let Some(position) = segments
            .iter()
            .position(|segment| segment.arguments.is_some())
        else {
            return false;
        };
        let is_inside_instance = self.scopes[self.scope].kind == super::scope::ScopeKind::Arguments;
        if is_inside_instance {
            return false;
        }
        let outer = Path {
            scope: path.scope.slice(0..position),
            ..*path
        };
        let Ok(qualifier) = self.qualifier(&outer) else {
            return true;
        };
        let found = self.find(qualifier, segments[position].name, Sort::Type);
        let Some(Entity::Template(template)) = found.map(|binding| binding.entity) else {
            return false;
        };
        let pattern = Pattern {
            arguments: segments[position].arguments,
            ..pattern
        };
        self.templates.all[template].outer_members.push(pattern);
        for instance in self.templates[template].defined_instances.clone() {
            self.add_outer_member(instance, pattern);
        }
        true
    }

    fn add_outer_member(&mut self, ty: Type, pattern: Pattern) {
        let Some(instance) = self.records.instance(ty).cloned() else {
            return;
        };
        if let Some((arguments, specificity)) =
            self.match_pattern(pattern, instance.template, &instance.arguments)
            && specificity == instance.specificity
        {
            let scope = self.argument_scope(pattern, &arguments);
            self.within(scope, |this| this.declaration(pattern.declaration));
        }
    }

    /// The struct, type or variable that `path`, which names `template`, means.
    pub(super) fn instantiate(&mut self, template: Handle<Template>, path: &Path) -> Entity {
        let arguments = match path.arguments {
            Some(written) => self.template_arguments(written),
            None => Some(Arguments::new()),
        };
        let given: Option<Vec<_>> = arguments.map(|all| all.into_iter().map(Some).collect());
        let arguments =
            given.and_then(|given| self.complete_arguments(template, &given, path.span));
        let entity = arguments.and_then(|arguments| {
            let key = (template, arguments);
            if let Some(&known) = self.templates.entities.get(&key) {
                return Some(known);
            }
            let entity = self.new_instance(template, &key.1, path.span)?;
            self.templates.entities.insert(key, entity);
            Some(entity)
        });
        entity.unwrap_or(Entity::Poison(Poison::Reported))
    }

    fn new_instance(
        &mut self,
        template: Handle<Template>,
        arguments: &Arguments,
        span: Span,
    ) -> Option<Entity> {
        let name = self.instance_name(template, arguments);
        if self
            .written_struct(self.templates[template].primary.declaration)
            .is_some()
        {
            let ty = self.new_struct(name, self.templates[template].span);
            self.records.entry(ty).instance = Some(Instance::new(template, arguments));
            return Some(Entity::Type(ty.into()));
        }
        self.instantiating(name, span, |this| {
            let (pattern, scope, _) = this.best_pattern(template, arguments);
            this.within(scope, |this| this.declaration(pattern.declaration));
            let (path, sort) = this.declared_path(pattern.declaration)?;
            Some(this.scopes.own(scope, path.name, sort)?.entity)
        })?
    }

    /// Gives an instance its fields if it has none yet. Returns whether it is sound.
    pub(super) fn instantiate_struct(&mut self, ty: Type, span: Span) -> bool {
        let Some(instance) = self.records.instance(ty) else {
            return true;
        };
        if instance.has_failed && !self.reports.has_errors() {
            // The errors were raised while deducing, and forgotten.
            self.invalid_type(span, format!("`{}` cannot be instantiated", self.show(ty)));
            return false;
        }
        if self.records.scope(ty).is_some() {
            return true;
        }
        let Instance {
            template,
            arguments,
            ..
        } = instance.clone();
        let name = self.definition(ty).name;
        let outcome = self.instantiating(name, span, |this| {
            let (pattern, scope, specificity) = this.best_pattern(template, &arguments);
            let Some(written) = this
                .written_struct(pattern.declaration)
                .filter(|each| each.members.is_some())
            else {
                return;
            };
            this.records.entry(ty).instance = Some(Instance {
                specificity,
                ..Instance::new(template, &arguments)
            });
            this.within(scope, |this| this.define_struct(ty, written));
            this.templates.all[template].defined_instances.push(ty);
            for member in this.templates[template].outer_members.clone() {
                this.add_outer_member(ty, member);
            }
        });
        if let Some(instance) = &mut self.records.entry(ty).instance {
            instance.has_failed = outcome.is_none();
        }
        self.records.scope(ty).is_some() || outcome.is_some()
    }

    /// The most specific declaration for these arguments, a scope that binds them, and how specific.
    fn best_pattern(
        &mut self,
        template: Handle<Template>,
        arguments: &Arguments,
    ) -> (Pattern, Handle<Scope>, u32) {
        let mut best = (self.templates[template].primary, arguments.clone(), 0);
        for index in 0..self.templates[template].specialisations.len() {
            let pattern = self.templates[template].specialisations[index];
            if let Some((bound, specificity)) = self.match_pattern(pattern, template, arguments)
                && specificity >= best.2
            {
                best = (pattern, bound, specificity);
            }
        }
        (best.0, self.argument_scope(best.0, &best.1), best.2)
    }

    /// Does `work` outside any body. The result is `None` if it reports an error or passes a limit.
    fn instantiating<T>(
        &mut self,
        name: Symbol,
        span: Span,
        work: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        if !self.may_instantiate(self.templates.nesting, limits::INSTANTIATION_DEPTH, span) {
            return None;
        }
        let checkpoint = self.reports.checkpoint();
        let outer = std::mem::take(&mut self.body);
        self.templates.nesting += 1;
        let result = work(self);
        self.templates.nesting -= 1;
        self.body = outer;
        if self.templates.nesting < SHOWN_INSTANTIATIONS {
            let name = &self.symbols[name];
            self.reports.label_since(checkpoint, span, || {
                format!("in `{name}`, instantiated here")
            });
        }
        (!self.reports.has_errors_since(checkpoint)).then_some(result)
    }

    /// Whether one more instantiation, at `depth` of at most `deepest`, is within every limit.
    pub(super) fn may_instantiate(&mut self, depth: usize, deepest: usize, span: Span) -> bool {
        let count = self.templates.entities.len() + self.templates.functions.len();
        let message = if depth >= deepest || self.depth > limits::NESTING_DEPTH {
            format!("templates are instantiated inside each other more than {depth} deep")
        } else if count > limits::INSTANCES {
            format!("templates have more than {} instances", limits::INSTANCES)
        } else {
            return !self.templates.is_exhausted();
        };
        let report = Report::error(codes::TEMPLATE_LIMIT, span, message);
        let help = "a recursive template needs a specialisation that ends the recursion";
        self.templates.exhaustion.get_or_insert(report.help(help));
        false
    }

    /// Does `work` on trial: what it reports is forgotten, and its first error is returned.
    pub(super) fn quietly<T>(
        &mut self,
        span: Span,
        work: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Result<T, String> {
        let checkpoint = self.reports.checkpoint();
        let mut result = None;
        if self.may_instantiate(self.templates.deductions, limits::INSTANTIATION_DEPTH, span) {
            self.templates.deductions += 1;
            result = work(self);
            self.templates.deductions -= 1;
        }
        let has_failed = self.reports.has_errors_since(checkpoint);
        let error = self.reports.rewind(checkpoint);
        let result = result.filter(|_| !has_failed);
        result.ok_or_else(|| {
            error.map_or("an argument is in error".into(), |error| {
                error.message().into()
            })
        })
    }

    pub(super) fn argument_scope(
        &mut self,
        pattern: Pattern,
        arguments: &[Argument],
    ) -> Handle<Scope> {
        let scope = self.scopes.add_arguments(pattern.scope);
        for (parameter, &argument) in self.ast[pattern.parameters].iter().zip(arguments) {
            self.bind_argument(scope, parameter, argument);
        }
        scope
    }

    fn bind_argument(
        &mut self,
        scope: Handle<Scope>,
        parameter: &TemplateParameter,
        argument: Argument,
    ) {
        let (sort, entity) = match argument {
            Argument::Type(ty) => (Sort::Type, Entity::Type(ty.into())),
            Argument::Value(constant) => {
                (Sort::Value, Entity::Variable(Variable::Constant(constant)))
            }
        };
        self.scopes.bind(
            scope,
            parameter.name.symbol,
            sort,
            entity,
            parameter.name.span,
        );
    }

    pub(super) fn complete_arguments(
        &mut self,
        template: Handle<Template>,
        given: &[Option<Argument>],
        span: Span,
    ) -> Option<Arguments> {
        let Template {
            name,
            parameters,
            primary,
            ..
        } = self.templates[template];
        if given.len() > parameters.len() {
            let most = counted(parameters.len(), "template argument");
            let message = format!("`{}` takes {most}, not {}", self.text(name), given.len());
            self.report(Report::error(codes::TEMPLATE_ARGUMENTS, span, message));
            return None;
        }
        self.with_arguments(
            Pattern {
                parameters,
                ..primary
            },
            given,
            span,
            |_, arguments| Some(arguments),
        )
    }

    /// Converts `given` to the pattern's parameters, fills in defaults, and does `work` where the
    /// parameters mean the result.
    pub(super) fn with_arguments<T>(
        &mut self,
        pattern: Pattern,
        given: &[Option<Argument>],
        span: Span,
        work: impl FnOnce(&mut Self, Arguments) -> Option<T>,
    ) -> Option<T> {
        // A default may name the template that it belongs to.
        if !self.may_instantiate(0, 1, span) {
            return None;
        }
        self.depth += 1;
        let result = self.within(pattern.scope, |this| {
            this.in_block(|this| {
                let mut arguments = Arguments::new();
                for (index, parameter) in this.ast[pattern.parameters].iter().enumerate() {
                    let argument =
                        this.fit_argument(parameter, given.get(index).copied().flatten(), span)?;
                    this.bind_argument(this.scope, parameter, argument);
                    arguments.push(argument);
                }
                work(this, arguments)
            })
        });
        self.depth -= 1;
        result
    }

    fn fit_argument(
        &mut self,
        parameter: &TemplateParameter,
        given: Option<Argument>,
        span: Span,
    ) -> Option<Argument> {
        use TemplateParameterKind as Kind;
        let complaint = match (parameter.kind, given) {
            (Kind::Type { .. }, Some(Argument::Type(_))) => return given,
            (
                Kind::Type {
                    default: Some(default),
                },
                None,
            ) => {
                return self.template_argument(TemplateArgument::Type(default));
            }
            (
                Kind::Value {
                    default: Some(default),
                    ..
                },
                None,
            ) => {
                let default = self.template_argument(TemplateArgument::Value(default))?;
                return self.fit_argument(parameter, Some(default), span);
            }
            (Kind::Value { ty, .. }, Some(Argument::Value(constant))) => {
                let ty = self.value_type(ty);
                let node = self.build(span).constant(constant);
                let node = self.convert(node, ty);
                return self
                    .require_constant(node, "a template argument")
                    .map(Argument::Value);
            }
            (Kind::Type { .. }, Some(_)) => "needs a type, not a value",
            (Kind::Value { .. }, Some(_)) => "needs a value, not a type",
            (_, None) => "has no argument",
        };
        let message = format!(
            "the template parameter `{}` {complaint}",
            self.text(parameter.name.symbol)
        );
        let report = Report::error(codes::TEMPLATE_ARGUMENTS, span, message);
        self.report(report.label(parameter.name.span, "declared here"));
        None
    }

    /// `None` if any is in error.
    pub(super) fn template_arguments(
        &mut self,
        written: List<TemplateArgument>,
    ) -> Option<Arguments> {
        self.ast[written]
            .iter()
            .map(|&each| self.template_argument(each))
            .collect()
    }

    pub(super) fn template_argument(&mut self, written: TemplateArgument) -> Option<Argument> {
        let ty = match written {
            TemplateArgument::Type(ty) => self.resolve_type(ty).ty,
            TemplateArgument::Value(value) => match self.type_in_disguise(value) {
                Some(ty) => ty,
                None => {
                    let node = self.expression(value);
                    return self
                        .require_constant(node, "a template argument")
                        .map(Argument::Value);
                }
            },
        };
        (ty != Type::ERROR).then_some(Argument::Type(ty))
    }

    pub(super) fn type_argument(&mut self, written: TemplateArgument) -> Qualified {
        if let TemplateArgument::Type(ty) = written {
            return self.resolve_type(ty);
        }
        Qualified::from(match self.template_argument(written) {
            Some(Argument::Type(ty)) => ty,
            Some(Argument::Value(_)) => self.invalid_type(
                self.argument_span(written),
                "expected a type, found a value",
            ),
            None => Type::ERROR,
        })
    }

    pub(super) fn argument_span(&self, written: TemplateArgument) -> Span {
        match written {
            TemplateArgument::Type(ty) => self.ast[ty].span,
            TemplateArgument::Value(value) => self.ast[value].span,
        }
    }

    pub(super) fn instance_name(
        &mut self,
        template: Handle<Template>,
        arguments: &[Argument],
    ) -> Symbol {
        let (constants, types) = (&self.program.constants, &self.program.types);
        let arguments = arguments.iter().map(|&argument| match argument {
            Argument::Type(ty) => self.show(ty),
            Argument::Value(constant) => match self
                .numeric(constants.ty(constant))
                .map(|_| constants.number(types, constant, 0))
            {
                Some(number) if constants.ty(constant) == Type::BOOL => {
                    number.is_true().to_string()
                }
                Some(Number::Integer(value)) => value.to_string(),
                Some(Number::Float(value)) => value.to_string(),
                None => "{...}".into(),
            },
        });
        let arguments = arguments.collect::<Vec<_>>().join(", ");
        let arguments = if arguments.len() > LONGEST_NAME {
            "..."
        } else {
            &arguments
        };
        let Template { name, primary, .. } = self.templates[template];
        let name = self
            .symbols
            .intern(&format!("{}<{arguments}>", self.text(name)));
        self.qualify(primary.scope, name)
    }
}

impl Instance {
    pub fn new(template: Handle<Template>, arguments: &[Argument]) -> Self {
        Self {
            template,
            arguments: arguments.into(),
            specificity: 0,
            has_failed: false,
        }
    }
}

fn has_default(parameter: &TemplateParameter) -> bool {
    matches!(
        parameter.kind,
        TemplateParameterKind::Type { default: Some(_) }
            | TemplateParameterKind::Value {
                default: Some(_),
                ..
            }
    )
}
