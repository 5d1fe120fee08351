//! Instantiates the templates of structs, aliases and variables, within limits.
//!
//! An instance of a struct has no fields until something needs them, so a struct may mention other
//! instances of its own template.

use super::deduce::base_specificity;
use super::{Arguments, Instance, Pattern, Template};
use crate::base::arena::Handle;
use crate::base::diagnostic::Report;
use crate::base::limits;
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::front::check::resolve::scope::{Entity, Poison, Scope};
use crate::front::check::{Checker, codes};
use crate::front::syntax::Path;
use crate::model::types::Type;

/// Of a chain of instantiations, an error shows this many.
pub(crate) const SHOWN_INSTANTIATIONS: usize = 4;

impl Checker<'_> {
    /// The struct, type or variable that `path`, which names `template`, means.
    pub fn instantiate(&mut self, template: Handle<Template>, path: &Path) -> Entity {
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
            let declared = this.scopes.own(scope, path.name, sort);
            if declared.is_none() {
                let message = format!("this does not declare `{}`", this.text(name));
                this.invalid_declaration(path.span, message);
            }
            Some(declared?.entity)
        })?
    }

    /// Gives an instance its fields if it has none yet. Returns whether it is sound.
    pub fn instantiate_struct(&mut self, ty: Type, span: Span) -> bool {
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

    pub fn is_in_instance(&self) -> bool {
        let mut outwards = self.scopes.outwards(self.scope);
        outwards.any(|scope| self.scopes[scope].is_instance)
    }

    /// The most specific declaration for these arguments, a scope that binds them, and how specific.
    fn best_pattern(
        &mut self,
        template: Handle<Template>,
        arguments: &Arguments,
    ) -> (Pattern, Handle<Scope>, u32) {
        let primary = self.templates[template].primary;
        let mut best = (
            primary,
            arguments.clone(),
            base_specificity(self.ast, primary),
        );
        for pattern in self.specialisations_for(template, arguments) {
            if let Some((bound, specificity)) = self.match_pattern(pattern, template, arguments)
                && specificity >= best.2
            {
                best = (pattern, bound, specificity);
            }
        }
        (best.0, self.argument_scope(best.0, &best.1), best.2)
    }

    /// Does `work` for the instance `name`. The result is `None` if it reports an error or passes a limit.
    pub fn instantiating<T>(
        &mut self,
        name: Symbol,
        span: Span,
        work: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        if !self.may_instantiate(self.templates.nesting, limits::INSTANTIATION_DEPTH, span) {
            return None;
        }
        let checkpoint = self.reports.checkpoint();
        self.templates.nesting += 1;
        let result = work(self);
        self.templates.nesting -= 1;
        if self.templates.nesting < SHOWN_INSTANTIATIONS {
            let name = &self.symbols[name];
            self.reports.label_since(checkpoint, span, || {
                format!("in `{name}`, instantiated here")
            });
        }
        (!self.reports.has_errors_since(checkpoint)).then_some(result)
    }

    /// Whether one more instantiation, at `depth` of at most `deepest`, is within every limit.
    pub fn may_instantiate(&mut self, depth: usize, deepest: usize, span: Span) -> bool {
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
    pub fn quietly<T>(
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
}
