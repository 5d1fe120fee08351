//! Declares templates and their specialisations. Their text is not checked until it is instantiated.

mod argument;
pub(super) mod deduce;
mod function;
mod instance;
pub(super) mod pack;
mod specialisations;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::function::Use;
use self::pack::{Pack, Packs};
use self::specialisations::Specialisations;
use super::resolve::overload::Overloads;
use super::resolve::scope::{Entity, Position, Scope, ScopeKind, Sort};
use super::resolve::type_name::Qualified;
use super::{Checker, codes};
use crate::base::arena::{Arena, Handle, List};
use crate::base::diagnostic::Report;
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::front::syntax::{
    self, Declaration, DeclarationKind, Modifiers, Path, TemplateArgument, TemplateParameter,
    TemplateParameterKind,
};
use crate::model::constant::Constant;
use crate::model::tree::Function;
use crate::model::types::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Argument {
    Type(Type),
    /// A type that is `const` or `volatile`.
    Qualified(Type, Modifiers),
    Value(Constant),
    Template(Handle<Template>),
    Pack(Pack),
}

impl Argument {
    pub fn of_type(Qualified { ty, modifiers }: Qualified) -> Self {
        match qualifiers(modifiers) {
            none if none.is_empty() => Self::Type(ty),
            kept => Self::Qualified(ty, kept),
        }
    }

    pub fn qualified(self) -> Option<Qualified> {
        match self {
            Self::Type(ty) => Some(ty.into()),
            Self::Qualified(ty, modifiers) => Some(Qualified { ty, modifiers }),
            _ => None,
        }
    }
}

/// Those of `modifiers` that tell a template's arguments apart.
pub(crate) fn qualifiers(modifiers: Modifiers) -> Modifiers {
    let mut kept = modifiers & Modifiers::VOLATILE;
    kept.set(
        Modifiers::CONST_ARGUMENT,
        modifiers.intersects(Modifiers::CONST | Modifiers::CONST_ARGUMENT),
    );
    kept
}

pub(crate) type Arguments = SmallVec<[Argument; 2]>;

#[derive(Debug)]
pub(crate) struct Template {
    pub name: Symbol,
    pub span: Span,
    /// Those of the declaration that gives the defaults.
    pub parameters: List<TemplateParameter>,
    pub primary: Pattern,
    /// For a function, the set that it is a member of.
    pub overloads: Option<Handle<Overloads>>,
    pub specialisations: Specialisations,
    /// Members of a struct that are defined outside it.
    pub outer_members: Vec<Pattern>,
    pub defined_instances: Vec<Type>,
}

/// One declaration under a `template<...>`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pattern {
    pub parameters: List<TemplateParameter>,
    /// The instances that it is for; `None` for all.
    pub arguments: Option<List<TemplateArgument>>,
    pub declaration: Handle<Declaration>,
    pub scope: Handle<Scope>,
    /// Where the declarations that it sees end.
    pub horizon: Position,
}

#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub template: Handle<Template>,
    pub arguments: Arguments,
    /// How specific the pattern that defined it is.
    pub specificity: u32,
    pub has_failed: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Templates {
    pub all: Arena<Template>,
    pub packs: Packs,
    pub entities: FxHashMap<(Handle<Template>, Arguments), Entity>,
    pub functions: FxHashMap<(Handle<Template>, Arguments), Handle<Function>>,
    /// The copies of functions for the lengths of their array arguments.
    pub sized: FxHashMap<(Handle<Function>, Vec<Type>), Handle<Function>>,
    /// The functions whose bodies are still to be instantiated.
    pub queue: Vec<Use>,
    /// How many of those have been.
    pub finished: usize,
    /// The use whose body is being instantiated.
    pub current_use: Option<usize>,
    /// The instantiations that are on the stack.
    pub nesting: usize,
    pub deductions: usize,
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
            specialisations: Specialisations::default(),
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

impl<'a> Checker<'a> {
    pub fn template_declaration(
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
            horizon: self.scopes.horizon_in(self.scope),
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

    pub fn written_struct(&self, declaration: Handle<Declaration>) -> Option<&'a syntax::Struct> {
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

    pub fn declared_path(&mut self, declaration: Handle<Declaration>) -> Option<(Path, Sort)> {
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
                self.invalid_declaration(self.ast[declaration].span, message);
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
                if !is_ahead {
                    self.add_specialisation(template, Pattern { scope, ..pattern });
                }
                return;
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
        let is_inside_instance = self.scopes[self.scope].kind == ScopeKind::Arguments;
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

    pub fn add_outer_member(&mut self, ty: Type, pattern: Pattern) {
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
            | TemplateParameterKind::Template { default: Some(_) }
            | TemplateParameterKind::Value {
                default: Some(_),
                ..
            }
    )
}
