//! What depends on a template's parameters, as far as the text shows.
//!
//! The checker reads a template only with its arguments, so it could not tell. DXC reads it once
//! without them: it looks up the names that it can, and needs `typename` and `template` for the rest.

use std::ops::Range;

use super::Parser;
use super::pack::Packs;
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::front::lex::{Token, TokenKind};
use crate::front::syntax::{Name, Path};
use crate::model::builtins::{Family, named_constant};

/// The outermost template that is being read.
#[derive(Default)]
pub(super) struct Dependence {
    depth: usize,
    pub packs: Packs,
    /// The parameters of the open templates.
    parameters: Vec<Symbol>,
    /// The variables and aliases whose types name those.
    dependents: Vec<Symbol>,
    /// The structs that are being defined, whose members DXC knows without their arguments.
    own: Vec<Symbol>,
    /// Names that were used before any declaration of them.
    unknown: Vec<Name>,
}

impl Parser<'_> {
    /// Reads a template, from its parameters on.
    pub(super) fn in_template<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.dependence.parameters.len();
        self.dependence.depth += 1;
        let template = read(self);
        self.dependence.depth -= 1;
        self.dependence.parameters.truncate(outer);
        if self.dependence.depth == 0 {
            for Name { symbol, span } in std::mem::take(&mut self.dependence).unknown {
                let text = &self.symbols[symbol];
                let is_built_in = Family::intrinsic(text).is_some()
                    || named_constant(text).is_some()
                    || text.ends_with("DescriptorHeap");
                if !is_built_in && !self.scopes.is_known(symbol, self.symbols) {
                    let message = format!(
                        "DXC needs a declaration of `{}` before the template",
                        &self.symbols[symbol]
                    );
                    self.not_in_dxc(span, &message);
                }
            }
        }
        template
    }

    pub(super) fn is_in_template(&self) -> bool {
        self.dependence.depth > 0
    }

    pub(super) fn add_template_parameter(&mut self, name: Symbol) {
        self.dependence
            .parameters
            .extend((name != Symbol::EMPTY).then_some(name));
    }

    pub(super) fn declare_in_template(&mut self, path: Path) {
        if self.dependence.depth > 0 {
            self.dependence.dependents.retain(|&name| name != path.name);
            if self.dependence.parameters.contains(&path.name) {
                self.not_in_dxc(path.span, "in DXC nothing may hide a template's parameter");
            }
        }
    }

    pub(super) fn define_in_template(&mut self, name: Symbol) {
        self.dependence
            .own
            .extend((self.dependence.depth > 0).then_some(name));
    }

    /// Notes that `name` has the type that was written in `tokens`.
    pub(super) fn declare_dependent(&mut self, name: Symbol, tokens: Range<usize>) {
        if name != Symbol::EMPTY && self.depends(tokens) {
            self.dependence.dependents.push(name);
        }
    }

    #[inline]
    pub(super) fn use_name(&mut self, name: Name) {
        if self.dependence.depth > 0
            && name.symbol != Symbol::THIS
            && !self.scopes.is_known(name.symbol, self.symbols)
        {
            self.dependence.unknown.push(name);
        }
    }

    pub(super) fn names_parameter(&self, tokens: Range<usize>) -> bool {
        self.names_any(tokens, &self.dependence.parameters)
    }

    /// Warns that the name at `span` needs `keyword`, if what stands before it in `tokens` is dependent.
    pub(super) fn need_keyword(&mut self, keyword: &str, tokens: Range<usize>, span: Span) {
        if self.depends(tokens) {
            self.not_in_dxc(
                span,
                &format!("DXC needs `{keyword}` for this dependent name"),
            );
        }
    }

    fn depends(&self, tokens: Range<usize>) -> bool {
        let Dependence {
            dependents, own, ..
        } = &self.dependence;
        self.dependence.depth > 0
            && (self.names_parameter(tokens.clone()) || self.names_any(tokens.clone(), dependents))
            && !self.names_any(tokens, own)
    }

    fn names_any(&self, tokens: Range<usize>, names: &[Symbol]) -> bool {
        let is_named =
            |token: &Token| token.kind == TokenKind::Identifier && names.contains(&token.symbol);
        self.tokens[tokens].iter().any(is_named)
    }
}
