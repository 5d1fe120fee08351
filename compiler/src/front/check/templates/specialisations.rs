//! The specialisations of one template, indexed so that an instance does not try them all.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Argument, Pattern, Template};
use crate::base::arena::{Handle, List};
use crate::front::check::Checker;
use crate::front::syntax::{ExpressionKind, TemplateArgument, TypeKind};
use crate::model::types::Type;

/// This many are tried whatever the arguments, which spares working out their keys.
const FEW: usize = 8;

#[derive(Debug, Default)]
pub(crate) struct Specialisations {
    patterns: Vec<Pattern>,
    /// The position of each, under one argument that it fixes, or else under `None`.
    by_key: FxHashMap<Option<Key>, Vec<u32>>,
}

/// An argument's position, and what of it no conversion to its parameter changes.
type Key = (usize, Fixed);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Fixed {
    Type(Type),
    LowBits(u16),
}

impl Checker<'_> {
    pub(super) fn add_specialisation(&mut self, template: Handle<Template>, pattern: Pattern) {
        let keys = match self.templates[template].specialisations.patterns.len() < FEW {
            true => Vec::new(),
            false => self.fixed_by(pattern),
        };
        let Specialisations { patterns, by_key } =
            &mut self.templates.all[template].specialisations;
        let crowd = |&key: &Key| by_key.get(&Some(key)).map_or(0, Vec::len);
        let key = keys.into_iter().min_by_key(crowd);
        by_key.entry(key).or_default().push(patterns.len() as u32);
        patterns.push(pattern);
    }

    /// Those that may match `arguments`, in the order of their declarations.
    pub(super) fn specialisations_for(
        &self,
        template: Handle<Template>,
        arguments: &[Argument],
    ) -> SmallVec<[Pattern; 4]> {
        let Specialisations { patterns, by_key } = &self.templates[template].specialisations;
        if patterns.len() <= FEW {
            return SmallVec::from_slice(patterns);
        }
        let arguments = self.templates.packs.flatten(arguments).into_iter();
        let keys = (arguments.enumerate()).filter_map(|(index, each)| self.key(index, each));
        let lists = keys
            .map(Some)
            .chain([None])
            .filter_map(|key| by_key.get(&key));
        let mut positions: Vec<u32> = lists.flatten().copied().collect();
        positions.sort_unstable();
        positions.iter().map(|&it| patterns[it as usize]).collect()
    }

    fn fixed_by(&mut self, pattern: Pattern) -> Vec<Key> {
        let (written, span) = (
            pattern.arguments.unwrap_or_default(),
            self.ast[pattern.declaration].span,
        );
        let mut keys = Vec::new();
        for (index, &argument) in self.ast[written].iter().enumerate() {
            if matches!(argument, TemplateArgument::Expansion(..)) {
                break;
            }
            if self.is_fixed(pattern, argument) {
                let one: List<_> = written.slice(index..index + 1);
                let value = self.quietly(span, |this| {
                    this.with_arguments(
                        Pattern {
                            parameters: List::EMPTY,
                            ..pattern
                        },
                        &[],
                        span,
                        |this, _| this.template_arguments(one)?.first().copied(),
                    )
                });
                keys.extend(value.ok().and_then(|value| self.key(index, value)));
            }
        }
        keys
    }

    /// Whether `argument` plainly names none of the pattern's parameters.
    fn is_fixed(&self, pattern: Pattern, argument: TemplateArgument) -> bool {
        let parameters = &self.ast[pattern.parameters];
        let is_free = |name| parameters.iter().all(|each| each.name.symbol != name);
        match argument {
            _ if parameters.is_empty() => true,
            TemplateArgument::Value(value) => match self.ast[value].kind {
                ExpressionKind::Identifier(name) => is_free(name),
                kind => matches!(kind, ExpressionKind::Literal(_)),
            },
            TemplateArgument::Type(ty) => matches!(self.ast[ty].kind, TypeKind::Path(path)
                if path.scope.is_empty() && path.arguments.is_none() && is_free(path.name)
                    && self.ast[ty].dimensions.is_empty()),
            TemplateArgument::Expansion(..) => false,
        }
    }

    fn key(&self, index: usize, argument: Argument) -> Option<Key> {
        let fixed = match argument {
            Argument::Value(constant) => Fixed::LowBits(self.integer_value(constant)? as u16),
            _ => Fixed::Type(argument.qualified()?.ty),
        };
        Some((index, fixed))
    }
}
