//! Scopes and what their names mean.
//!
//! Values and types have separate names, so a variable may be named after its type. All scopes share
//! one table, from which a block's names are removed when it closes.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::overload::Overloads;
use super::template::Template;
use super::type_name::Qualified;
use crate::arena::{Arena, Handle};
use crate::constant::Constant;
use crate::expand::build::Node;
use crate::global::Global;
use crate::source::Span;
use crate::symbol::{Symbol, Symbols};
use crate::tree::{Function, Local};
use crate::types::Type;

#[derive(Clone, Copy, Debug)]
pub(super) enum Entity {
    Variable(Variable),
    Field(FieldName),
    Functions(Handle<Overloads>),
    Type(Qualified),
    Namespace(Handle<Scope>),
    /// Of a struct, an alias or a variable. Those of functions are among their overloads.
    Template(Handle<Template>),
    Poison(Poison),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Variable {
    Local {
        local: Handle<Local>,
        function: Handle<Function>,
    },
    Global(Handle<Global>),
    Constant(Constant),
    String(Symbol),
    /// A member of a `cbuffer`, or a loose global.
    Member {
        buffer: Handle<Global>,
        index: u32,
    },
    /// A struct of push constants.
    Contents(Handle<Global>),
    /// A global that holds resources, put together from the globals that it was split into.
    Assembled(Node),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct FieldName {
    pub owner: Type,
    pub index: u32,
    /// Which of that field's bit-fields this is.
    pub bit_field: Option<u8>,
}

/// Why something has no meaning.
#[derive(Clone, Copy, Debug)]
pub(super) enum Poison {
    Reported,
    /// It needs this feature.
    Unsupported(Symbol),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Sort {
    Value,
    /// Types and namespaces.
    Type,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Binding {
    pub entity: Entity,
    /// [`Span::NONE`] for what is built in, which a program may declare again.
    pub span: Span,
}

#[derive(Debug)]
pub(super) struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<Handle<Scope>>,
    /// What the names declared here are qualified with; empty at file scope.
    pub name: Symbol,
    /// Bases, and namespaces that are used here.
    pub imports: Vec<Handle<Scope>>,
    /// Whether functions declared here are checked only if they are used.
    pub is_instance: bool,
    /// A bit for each name declared here, which spares most look-ups in the table.
    filter: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ScopeKind {
    Namespace,
    Struct(Type),
    Enum,
    /// A template's parameters, bound to the arguments of one instance.
    Arguments,
    Block {
        first_key: u32,
    },
}

type Key = (Handle<Scope>, Symbol, Sort);

#[derive(Debug)]
pub(super) struct Scopes {
    pub scopes: Arena<Scope>,
    table: FxHashMap<Key, Binding>,
    /// What the open blocks declare.
    block_keys: Vec<Key>,
}

impl Scopes {
    pub const FILE: Handle<Scope> = Handle::from_index(0);

    pub fn new(symbols: &mut Symbols) -> Self {
        let mut scopes = Self {
            scopes: Arena::with_capacity(64),
            table: FxHashMap::with_capacity_and_hasher(96, Default::default()),
            block_keys: Vec::new(),
        };
        scopes.scopes.push(Scope {
            kind: ScopeKind::Namespace,
            parent: None,
            name: Symbol::EMPTY,
            imports: Vec::new(),
            is_instance: false,
            filter: 0,
        });
        for name in [Symbol::VK, symbols.intern("dx")] {
            let entity = Entity::Namespace(scopes.add(ScopeKind::Namespace, Self::FILE, name));
            scopes.bind(Self::FILE, name, Sort::Type, entity, Span::NONE);
        }
        scopes
    }

    pub fn add(&mut self, kind: ScopeKind, parent: Handle<Scope>, name: Symbol) -> Handle<Scope> {
        let is_instance = match kind {
            ScopeKind::Arguments => true,
            ScopeKind::Block { .. } => false,
            _ => self[parent].is_instance,
        };
        self.scopes.push(Scope {
            kind,
            parent: Some(parent),
            name,
            imports: Vec::new(),
            is_instance,
            filter: 0,
        })
    }

    pub fn add_arguments(&mut self, parent: Handle<Scope>) -> Handle<Scope> {
        self.add(ScopeKind::Arguments, parent, self[parent].name)
    }

    pub fn open_block(&mut self, parent: Handle<Scope>) -> Handle<Scope> {
        let first_key = self.block_keys.len() as u32;
        self.add(ScopeKind::Block { first_key }, parent, Symbol::EMPTY)
    }

    pub fn close_block(&mut self, block: Handle<Scope>) {
        if let ScopeKind::Block { first_key } = self[block].kind {
            for key in self.block_keys.drain(first_key as usize..) {
                self.table.remove(&key);
            }
        }
        if block.index() + 1 == self.scopes.len() {
            self.scopes.truncate(block.index());
        }
    }

    /// Returns what the name meant in this very scope before.
    pub fn bind(
        &mut self,
        scope: Handle<Scope>,
        name: Symbol,
        sort: Sort,
        entity: Entity,
        span: Span,
    ) -> Option<Binding> {
        let key = (scope, name, sort);
        self.scopes[scope].filter |= filter_bit(name);
        if matches!(self[scope].kind, ScopeKind::Block { .. }) {
            self.block_keys.push(key);
        }
        self.table.insert(key, Binding { entity, span })
    }

    /// What `scope` itself declares.
    pub fn own(&self, scope: Handle<Scope>, name: Symbol, sort: Sort) -> Option<Binding> {
        if self[scope].filter & filter_bit(name) == 0 {
            return None;
        }
        self.table.get(&(scope, name, sort)).copied()
    }

    /// What `scope::name` means.
    pub fn member(&self, scope: Handle<Scope>, name: Symbol, sort: Sort) -> Option<Binding> {
        let own = self.own(scope, name, sort);
        if own.is_some() || self[scope].imports.is_empty() {
            return own;
        }
        let mut imported = self.with_imports(scope).into_iter();
        imported.find_map(|scope| self.own(scope, name, sort))
    }

    /// What `name` alone means in `scope`.
    pub fn visible(&self, scope: Handle<Scope>, name: Symbol, sort: Sort) -> Option<Binding> {
        self.outwards(scope)
            .find_map(|scope| self.member(scope, name, sort))
    }

    /// `scope`, then each that encloses it.
    pub fn outwards(&self, scope: Handle<Scope>) -> impl Iterator<Item = Handle<Scope>> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    /// `scope`, then all that it imports, nearest first. Imports may form cycles.
    pub fn with_imports(&self, scope: Handle<Scope>) -> SmallVec<[Handle<Scope>; 8]> {
        let mut found = SmallVec::<[_; 8]>::from_slice(&[scope]);
        let mut next = 0;
        while let Some(&scope) = found.get(next) {
            for &import in &self[scope].imports {
                if !found.contains(&import) {
                    found.push(import);
                }
            }
            next += 1;
        }
        found
    }

    /// The names that `scopes` declare or import, in no order, for suggestions.
    pub fn names(&self, scopes: impl Iterator<Item = Handle<Scope>>, sort: Sort) -> Vec<Symbol> {
        let scopes: Vec<_> = scopes.flat_map(|scope| self.with_imports(scope)).collect();
        let keys = self.table.keys();
        keys.filter(|key| key.2 == sort && scopes.contains(&key.0))
            .map(|key| key.1)
            .collect()
    }
}

impl std::ops::Index<Handle<Scope>> for Scopes {
    type Output = Scope;

    fn index(&self, scope: Handle<Scope>) -> &Scope {
        &self.scopes[scope]
    }
}

fn filter_bit(name: Symbol) -> u64 {
    1 << (name.index() % 64)
}
