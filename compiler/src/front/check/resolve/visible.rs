//! Gathers the functions that an unqualified call can mean.

use smallvec::SmallVec;

use super::overload::Candidates;
use super::scope::{Entity, Position, Scope, ScopeKind, Scopes, Sort};
use crate::base::arena::Handle;
use crate::base::symbol::Symbol;
use crate::front::check::Checker;
use crate::model::tree::build::Node;
use crate::model::types::{FieldRole, Shape, Type, TypeKind};

/// How far bases and template arguments are followed for their namespaces.
const RELATION_DEPTH: usize = 4;

type Namespaces = SmallVec<[Handle<Scope>; 4]>;

impl Checker<'_> {
    /// The functions that `name` alone can mean: those of the nearest scope that declares any, of
    /// the namespaces used on the way there, and of the namespaces of the arguments' types.
    pub fn visible_functions(
        &self,
        horizon: Position,
        name: Symbol,
        arguments: &[Node],
    ) -> Candidates {
        let mut candidates = Candidates::new();
        let mut last = Scopes::FILE;
        for scope in self.scopes.outwards(self.scope) {
            if let ScopeKind::Struct(_) = self.scopes[scope].kind {
                let found = self.scopes.member_before(horizon, scope, name, Sort::Value);
                match found.map(|binding| binding.entity) {
                    Some(Entity::Functions(methods)) => {
                        return self.members_for(methods, Position::END, arguments);
                    }
                    _ => continue,
                }
            }
            let known = candidates.len();
            self.add_declared(horizon, scope, (name, arguments), &mut candidates);
            let is_declared_here = candidates.len() > known;
            if !self.scopes[scope].imports.is_empty() {
                for used in self.scopes.with_imports(scope, horizon) {
                    self.add_declared(horizon, used, (name, arguments), &mut candidates);
                }
            }
            if is_declared_here {
                last = scope;
                break;
            }
        }
        let mut homes = Namespaces::new();
        for &argument in arguments {
            self.add_homes(self.ty(argument), RELATION_DEPTH, &mut homes);
        }
        // A template looks there when it is instantiated.
        let reach = if self.is_in_instance() {
            Position::END
        } else {
            horizon
        };
        for home in homes
            .into_iter()
            .filter(|&home| (home, reach) != (last, horizon))
        {
            self.add_declared(reach, home, (name, arguments), &mut candidates);
        }
        candidates
    }

    fn add_declared(
        &self,
        horizon: Position,
        scope: Handle<Scope>,
        (name, arguments): (Symbol, &[Node]),
        candidates: &mut Candidates,
    ) {
        let own = self.scopes.own(scope, name, Sort::Value);
        let Some(Entity::Functions(overloads)) = own.map(|binding| binding.entity) else {
            return;
        };
        let known = candidates.len();
        for member in self.members_for(overloads, horizon, arguments) {
            if !candidates[..known].contains(&member) {
                candidates.push(member);
            }
        }
    }

    /// Adds the namespaces of `ty`, of its bases and of its template arguments. Vectors, matrices and
    /// resources are structs at file scope in DXC.
    fn add_homes(&self, ty: Type, depth: usize, homes: &mut Namespaces) {
        let ty = self.innermost(ty);
        let home = match self.program.types[ty] {
            TypeKind::Numeric(numeric) if numeric.shape != Shape::Scalar && !self.is_lenient() => {
                Some(Scopes::FILE)
            }
            TypeKind::Object(_) if !self.is_lenient() => Some(Scopes::FILE),
            TypeKind::Struct(_) | TypeKind::Enum(_) => self.records.scope(ty).and_then(|members| {
                let mut outwards = self.scopes.outwards(members);
                outwards.find(|&scope| self.scopes[scope].kind == ScopeKind::Namespace)
            }),
            _ => None,
        };
        let Some(home) = home else {
            return;
        };
        if !homes.contains(&home) {
            homes.push(home);
        }
        let fields = self.program.types.fields(ty).iter();
        let bases = fields.take_while(|field| matches!(field.role, FieldRole::Base));
        let arguments = self
            .records
            .instance(ty)
            .into_iter()
            .flat_map(|instance| &instance.arguments);
        let arguments = arguments.flat_map(|argument| self.templates.packs.flatten(&[*argument]));
        let arguments = arguments.filter_map(|argument| Some(argument.qualified()?.ty));
        for related in bases
            .map(|base| base.ty)
            .chain(arguments)
            .filter(|_| depth > 0)
        {
            self.add_homes(related, depth - 1, homes);
        }
    }
}
