//! Which names are types and which are templates, as far as the parser has read.
//!
//! A variable or a function is recorded only if its name has been a type or a template somewhere.
//! So most names are found to be ordinary, or to be built-in types, by indexing one vector.
//!
//! Each record has the [`Time`] at which it was made, so that a body can be read as of its own.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::base::arena::{Arena, Handle};
use crate::base::limits;
use crate::base::symbol::{Symbol, Symbols};
use crate::front::syntax::{BuiltinType, is_keyword_in_dxc};

/// What the grammar needs to know about a name.
#[derive(Clone, Copy, Default)]
pub(super) struct Meaning {
    pub(super) is_type: bool,
    pub(super) is_template: bool,
    /// Those of a namespace or a struct.
    pub(super) members: Option<Handle<Scope>>,
}

/// What stands before the `::` before a name.
#[derive(Clone, Copy)]
pub(super) struct Qualifier {
    pub(super) name: Symbol,
    pub(super) members: Option<Handle<Scope>>,
}

/// Which declarations a look-up sees.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sought {
    Anything,
    /// Types and namespaces, even where a variable of the same name hides them.
    Container,
}

pub(super) struct Scope {
    parent: Option<Handle<Scope>>,
    /// The latest of its bases and used namespaces.
    import: Option<Handle<Import>>,
    /// Whether it holds template parameters. What is declared there belongs to the scope around.
    is_template_head: bool,
}

#[derive(Clone, Copy)]
struct Import {
    source: Handle<Scope>,
    since: Time,
    earlier: Option<Handle<Import>>,
}

/// The number of bodies that were passed over before something.
type Time = u32;

const NEVER: Time = Time::MAX;

/// A point that the parser can come back to.
#[derive(Clone, Copy)]
pub(super) struct Context {
    scope: Handle<Scope>,
    time: Time,
}

type Table = FxHashMap<(Handle<Scope>, Symbol), (Meaning, Time)>;

pub(super) struct Scopes {
    scopes: Arena<Scope>,
    imports: Arena<Import>,
    current: Handle<Scope>,
    now: Time,
    /// How many scopes there were when something last came to refer to one.
    needed: usize,
    containers: Table,
    values: Table,
    /// Indexed by symbol, and filled in as names are met.
    histories: Vec<Option<History>>,
}

/// What a name has meant anywhere so far.
#[derive(Clone, Copy)]
struct History {
    builtin: Option<Builtin>,
    is_recorded: bool,
    is_keyword_in_dxc: bool,
    first_declared: Time,
    first_template: Time,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Builtin {
    Type,
    Template,
}

pub(super) const ROOT: Handle<Scope> = Handle::from_index(0);

impl Meaning {
    pub(super) fn of_type(members: Option<Handle<Scope>>) -> Self {
        Self {
            is_type: true,
            is_template: false,
            members,
        }
    }

    fn of_builtin(builtin: Builtin) -> Self {
        Self {
            is_template: builtin == Builtin::Template,
            ..Self::of_type(None)
        }
    }
}

impl From<BuiltinType> for Builtin {
    fn from(builtin: BuiltinType) -> Self {
        match builtin {
            BuiltinType::Vector | BuiltinType::Matrix | BuiltinType::Object(_) => Self::Template,
            _ => Self::Type,
        }
    }
}

impl History {
    fn builtin(self) -> Option<Meaning> {
        self.builtin.map(Meaning::of_builtin)
    }
}

impl Scopes {
    pub(super) fn new() -> Self {
        let mut scopes = Arena::new();
        let current = scopes.push(Scope {
            parent: None,
            import: None,
            is_template_head: false,
        });
        Self {
            scopes,
            imports: Arena::new(),
            current,
            now: 0,
            needed: 0,
            containers: Table::default(),
            values: Table::default(),
            histories: Vec::new(),
        }
    }

    /// The present point. What is declared from here on is later.
    pub(super) fn context(&mut self) -> Context {
        self.now += 1;
        Context {
            scope: self.current,
            time: self.now - 1,
        }
    }

    pub(super) fn return_to(&mut self, context: Context) {
        (self.current, self.now) = (context.scope, context.time);
        self.needed = self.scopes.len();
    }

    /// Takes back the room of the scopes made since [`Self::return_to`], if they hold nothing.
    pub(super) fn forget_blocks(&mut self) {
        self.scopes.truncate(self.needed);
    }

    pub(super) fn current(&self) -> Handle<Scope> {
        self.current
    }

    /// A scope is left by entering the earlier one, as the end of each statement does.
    pub(super) fn is_at_file(&self) -> bool {
        self.current().index() == 0
    }

    pub(super) fn enter(&mut self, scope: Handle<Scope>) {
        self.current = scope;
    }

    /// A new scope inside the current one.
    pub(super) fn create(&mut self) -> Handle<Scope> {
        self.scopes.push(Scope {
            parent: Some(self.current),
            import: None,
            is_template_head: false,
        })
    }

    pub(super) fn enter_new(&mut self) {
        self.current = self.create();
    }

    /// Makes what is declared next a template, whose parameters are those of the current scope.
    pub(super) fn make_template_head(&mut self) {
        self.scopes[self.current].is_template_head = true;
    }

    /// Makes the members of `source` visible in `scope`.
    pub(super) fn import(&mut self, scope: Handle<Scope>, source: Option<Handle<Scope>>) {
        let Some(source) = source else {
            return;
        };
        let imports = self.imported(scope);
        if imports.len() < limits::NESTING_DEPTH && !imports.contains(&source) {
            self.needed = self.scopes.len();
            self.scopes[scope].import = Some(self.imports.push(Import {
                source,
                since: self.now,
                earlier: self.scopes[scope].import,
            }));
        }
    }

    /// Declares `name`. A [`Meaning::default`] is that of a variable or a function.
    pub(super) fn declare(&mut self, name: Symbol, mut meaning: Meaning, symbols: &Symbols) {
        let scope = self.declaring_scope();
        meaning.is_template |= scope != self.current;
        let is_container = meaning.is_type || meaning.members.is_some();
        let now = self.now;
        let history = self.history(name, symbols);
        history.first_declared = history.first_declared.min(now);
        let is_ordinary = !is_container && !meaning.is_template;
        if is_ordinary && !history.is_recorded && history.builtin.is_none() {
            return;
        }
        history.is_recorded = true;
        if meaning.is_template {
            history.first_template = history.first_template.min(now);
        }
        self.needed = self.scopes.len();
        let table = match is_container {
            true => &mut self.containers,
            false => &mut self.values,
        };
        let (known, _) = table.entry((scope, name)).or_insert((meaning, now));
        match is_container {
            true => *known = meaning,
            // One template among a function's overloads is enough.
            false => known.is_template |= meaning.is_template,
        }
    }

    /// The type or namespace that a declaration of `name` would add to.
    pub(super) fn redeclared(&self, name: Symbol) -> Option<Meaning> {
        self.recorded(&self.containers, self.declaring_scope(), name)
    }

    pub(super) fn has_been_template(&mut self, name: Symbol, symbols: &Symbols) -> bool {
        self.history(name, symbols).first_template <= self.now
    }

    /// Whether `name` is a built-in type's or has been declared, in any scope.
    pub(super) fn is_known(&mut self, name: Symbol, symbols: &Symbols) -> bool {
        let history = *self.history(name, symbols);
        history.first_declared <= self.now || history.builtin.is_some()
    }

    pub(super) fn is_keyword_in_dxc(&mut self, name: Symbol, symbols: &Symbols) -> bool {
        self.history(name, symbols).is_keyword_in_dxc
    }

    /// What `name` means. `None` is an ordinary name or an unknown one.
    #[inline(always)]
    pub(super) fn find(
        &mut self,
        qualifier: Option<Qualifier>,
        name: Symbol,
        sought: Sought,
        symbols: &Symbols,
    ) -> Option<Meaning> {
        let history = *self.history(name, symbols);
        match qualifier.is_some() || history.is_recorded {
            true => self.search(qualifier, name, sought, history, symbols),
            false => history.builtin(),
        }
    }

    fn search(
        &self,
        qualifier: Option<Qualifier>,
        name: Symbol,
        sought: Sought,
        history: History,
        symbols: &Symbols,
    ) -> Option<Meaning> {
        let Some(qualifier) = qualifier else {
            let mut scopes =
                std::iter::successors(Some(self.current), |&scope| self.scopes[scope].parent);
            return scopes
                .find_map(|scope| self.member(scope, name, sought))
                .or(history.builtin());
        };
        let declared = qualifier
            .members
            .and_then(|scope| self.member(scope, name, sought));
        declared.or_else(|| match qualifier.name {
            Symbol::EMPTY => history.builtin(),
            namespace => BuiltinType::from_qualified_name(&symbols[namespace], &symbols[name])
                .map(|builtin| Meaning::of_builtin(builtin.into())),
        })
    }

    fn member(&self, scope: Handle<Scope>, name: Symbol, sought: Sought) -> Option<Meaning> {
        let own = |scope| {
            let value =
                (sought == Sought::Anything).then(|| self.recorded(&self.values, scope, name));
            value
                .flatten()
                .or_else(|| self.recorded(&self.containers, scope, name))
        };
        if self.scopes[scope].import.is_none() {
            return own(scope);
        }
        let mut queue: SmallVec<[_; 8]> = smallvec![scope];
        for index in 0..limits::NESTING_DEPTH {
            let scope = *queue.get(index)?;
            if let Some(meaning) = own(scope) {
                return Some(meaning);
            }
            for import in self.imported(scope) {
                if queue.len() < limits::NESTING_DEPTH && !queue.contains(&import) {
                    queue.push(import);
                }
            }
        }
        None
    }

    fn recorded(&self, table: &Table, scope: Handle<Scope>, name: Symbol) -> Option<Meaning> {
        let &(meaning, since) = table.get(&(scope, name))?;
        (since <= self.now).then_some(meaning)
    }

    /// What `scope` has imported by now, in order.
    fn imported(&self, scope: Handle<Scope>) -> SmallVec<[Handle<Scope>; 4]> {
        let at = |import: Option<Handle<Import>>| Some(self.imports[import?]);
        let imports = std::iter::successors(at(self.scopes[scope].import), |it| at(it.earlier));
        let imports = imports.filter(|import| import.since <= self.now);
        let mut sources: SmallVec<_> = imports.map(|import| import.source).collect();
        sources.reverse();
        sources
    }

    fn declaring_scope(&self) -> Handle<Scope> {
        let mut scopes =
            std::iter::successors(Some(self.current), |&scope| self.scopes[scope].parent);
        scopes
            .find(|&scope| !self.scopes[scope].is_template_head)
            .unwrap_or(ROOT)
    }

    #[inline(always)]
    fn history(&mut self, name: Symbol, symbols: &Symbols) -> &mut History {
        if !matches!(self.histories.get(name.index()), Some(Some(_))) {
            self.begin_history(name, symbols);
        }
        self.histories[name.index()].as_mut().expect("it has begun")
    }

    #[inline(never)]
    fn begin_history(&mut self, name: Symbol, symbols: &Symbols) {
        self.histories.resize(symbols.len(), None);
        self.histories[name.index()] = Some(History {
            builtin: BuiltinType::from_name(&symbols[name]).map(Builtin::from),
            is_recorded: false,
            first_declared: NEVER,
            first_template: NEVER,
            is_keyword_in_dxc: is_keyword_in_dxc(&symbols[name]),
        });
    }
}
