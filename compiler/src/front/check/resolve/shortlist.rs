//! Narrows a large set of overloads by the structs and enums that they take, so that declaring or
//! calling one does not try them all.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::overload::{Candidates, Overload, Overloads};
use super::rank::Rank;
use super::scope::Position;
use crate::base::arena::Handle;
use crate::base::options::HlslVersion;
use crate::front::check::Checker;
use crate::front::check::items::function::Parameter;
use crate::model::tree::build::Node;
use crate::model::types::{FieldRole, Type, TypeKind};

/// A set of up to this many is searched whole.
const FEW: usize = 16;

/// The positions of a set's members, each under the type of one of its parameters, or else `void`.
#[derive(Debug, Default)]
pub(crate) struct Index {
    by_type: FxHashMap<Type, Vec<u32>>,
    length: usize,
}

type Keys = SmallVec<[Type; 4]>;

impl Checker<'_> {
    /// Takes in the members that have been added to `set`.
    pub(super) fn index_overloads(&mut self, set: Handle<Overloads>) {
        if self.functions.overloads[set].members.len() <= FEW {
            return;
        }
        let mut index = self.functions.overloads[set]
            .index
            .take()
            .unwrap_or_default();
        for member in &self.functions.overloads[set].members[index.length..] {
            let keys = match *member {
                Overload::Function(function) => self.keys(&self.functions[function].parameters),
                Overload::Template(_) => Keys::new(),
            };
            let crowd = |key: &Type| index.by_type.get(key).map_or(0, Vec::len);
            let key = keys.into_iter().min_by_key(crowd).unwrap_or(Type::VOID);
            index
                .by_type
                .entry(key)
                .or_default()
                .push(index.length as u32);
            index.length += 1;
        }
        self.functions.overloads[set].index = Some(index);
    }

    /// The members of `set` that may have these very parameters.
    pub fn members_like(&self, set: Handle<Overloads>, parameters: &[Parameter]) -> Candidates {
        let set = &self.functions.overloads[set];
        match &set.index {
            Some(index) => index.members(&set.members, parameters.iter().map(|each| each.ty)),
            None => Candidates::from_slice(&set.members),
        }
    }

    /// The members of `set` before `horizon`, less some that cannot be the choice for `arguments`.
    pub fn members_for(
        &self,
        set: Handle<Overloads>,
        horizon: Position,
        arguments: &[Node],
    ) -> Candidates {
        let set = &self.functions.overloads[set];
        let all = set.before(horizon);
        let Some(index) = &set.index else {
            return Candidates::from_slice(all);
        };
        let mut types = Keys::new();
        for &argument in arguments {
            let ty = self.ty(argument);
            self.add_with_bases(self.block_contents(ty).unwrap_or(ty), &mut types);
        }
        let few = index.members(all, types.into_iter());
        // The others need a conversion operator, or before HLSL 2021 a copy of the same scalars.
        let worst = match self.options.version >= HlslVersion::V2021 && !self.is_lenient() {
            true => Rank::NOT_IN_DXC,
            false => Rank::SPLAT,
        };
        let beats_the_others = |member: &Overload| {
            matches!(*member, Overload::Function(function)
                if self.call_cost(function, arguments).is_ok_and(|(_, rank)| rank < worst))
        };
        match few.iter().any(beats_the_others) {
            true => few,
            false => Candidates::from_slice(all),
        }
    }

    /// The types among `parameters` that take only themselves and what derives from them.
    fn keys(&self, parameters: &[Parameter]) -> Keys {
        let is_key = |&ty: &Type| match self.program.types[ty] {
            TypeKind::Struct(_) => !self.records.is_anonymous(ty),
            kind => matches!(kind, TypeKind::Enum(_)),
        };
        let required = parameters.iter().filter(|each| each.default.is_none());
        required.map(|each| each.ty).filter(is_key).collect()
    }

    fn add_with_bases(&self, ty: Type, types: &mut Keys) {
        if types.contains(&ty) {
            return;
        }
        types.push(ty);
        let fields = self.program.types.fields(ty).iter();
        for base in fields.take_while(|field| matches!(field.role, FieldRole::Base)) {
            self.add_with_bases(base.ty, types);
        }
    }
}

impl Index {
    /// Those of `all` that are under `types` or under none, in their order.
    fn members(&self, all: &[Overload], types: impl Iterator<Item = Type>) -> Candidates {
        let lists = types
            .chain([Type::VOID])
            .filter_map(|ty| self.by_type.get(&ty));
        let mut positions: SmallVec<[u32; 8]> = lists.flatten().copied().collect();
        positions.sort_unstable();
        positions.dedup();
        let members = positions.iter().filter_map(|&each| all.get(each as usize));
        members.copied().collect()
    }
}
