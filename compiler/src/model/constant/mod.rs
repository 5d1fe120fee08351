//! Constant values, which the typed tree and the IR share, and arithmetic on them.
//!
//! A constant is a type and its scalars in order: components, then rows, elements and fields.
//! Constants are interned, so two handles are equal exactly when their types and bits are.

mod fold;
mod linear;
mod number;

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

pub(crate) use self::number::Number;
use crate::base::arena::{List, Pool};
use crate::model::types::{Type, TypeKind, Types};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Constant(u32);

/// Each scalar is its bits in its own width, extended with zeros. A `bool` is 0 or 1.
pub(crate) type Leaves = SmallVec<[u64; 4]>;

#[derive(Debug, Default)]
pub(crate) struct Constants {
    /// Zeros at the end are left out, so a huge zeroed array costs nothing.
    entries: Vec<(Type, List<u64>)>,
    leaves: Pool<u64>,
    /// Each with the low half of its hash, so that growing need not look at the leaves.
    interned: HashTable<(Constant, u32)>,
    /// The `uint`s that most paths and swizzles are made of.
    small: [Option<Constant>; 32],
}

impl Constant {
    /// A dense number, for side tables.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl Constants {
    pub fn intern(&mut self, ty: Type, leaves: &[u64]) -> Constant {
        let used = leaves.iter().rposition(|&leaf| leaf != 0);
        let leaves = &leaves[..used.map_or(0, |last| last + 1)];
        let mix = |hash: u64, leaf: &u64| FxBuildHasher.hash_one(hash ^ leaf ^ leaf >> 32);
        let hash = leaves.iter().fold(FxBuildHasher.hash_one(ty), mix) as u32;
        // The table looks at both ends of a hash.
        let wide = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let is_equal = |&(constant, _): &(Constant, u32)| {
            self.ty(constant) == ty && self.leaves(constant).iter().eq(leaves)
        };
        if let Some(&(known, _)) = self.interned.find(wide(hash), is_equal) {
            return known;
        }
        let constant = Constant(self.entries.len() as u32);
        (self.entries).push((ty, self.leaves.push(leaves.iter().copied())));
        (self.interned).insert_unique(wide(hash), (constant, hash), |each| wide(each.1));
        constant
    }

    pub fn zero(&mut self, ty: Type) -> Constant {
        self.intern(ty, &[])
    }

    pub fn uint(&mut self, value: u32) -> Constant {
        if let Some(&Some(known)) = self.small.get(value as usize) {
            return known;
        }
        let constant = self.intern(Type::UINT, &[value.into()]);
        if let Some(known) = self.small.get_mut(value as usize) {
            *known = Some(constant);
        }
        constant
    }

    /// A numeric constant with `number`, converted, in every component.
    pub fn splat(&mut self, types: &Types, ty: Type, number: Number) -> Constant {
        let numeric = types.numeric(ty).expect("only numeric types are splatted");
        let count = numeric.shape.count() as usize;
        match (number.to_bits(numeric.scalar), count) {
            (bits, 1) => self.intern(ty, &[bits]),
            (bits, _) => self.intern(ty, &Leaves::from_elem(bits, count)),
        }
    }

    /// The constant whose components, rows, elements or fields are `parts`. A vector's parts may
    /// be shorter vectors.
    pub fn construct(&mut self, types: &Types, ty: Type, parts: &[Constant]) -> Constant {
        let mut leaves = Leaves::new();
        let mut start = 0;
        for &part in parts {
            if !self.is_zero(part) {
                leaves.resize(start, 0);
                leaves.extend_from_slice(self.leaves(part));
            }
            start += types.summary(self.ty(part)).leaves as usize;
        }
        self.intern(ty, &leaves)
    }

    /// Component, row, element or field `index`. An index out of range gives zero.
    pub fn part(&mut self, types: &mut Types, whole: Constant, index: u32) -> Constant {
        let whole_ty = self.ty(whole);
        let ty = types.part(whole_ty, index);
        let count = types.summary(ty).leaves as usize;
        let start = match types[whole_ty] {
            TypeKind::Struct(_) => {
                let before = types.fields(whole_ty)[..index as usize].iter();
                before
                    .map(|field| types.summary(field.ty).leaves as usize)
                    .sum()
            }
            _ => count * index as usize,
        };
        let rest = self.leaves(whole).get(start..).unwrap_or_default();
        self.intern(ty, &Leaves::from_slice(&rest[..count.min(rest.len())]))
    }

    pub fn ty(&self, constant: Constant) -> Type {
        self.entries[constant.index()].0
    }

    pub fn is_zero(&self, constant: Constant) -> bool {
        self.entries[constant.index()].1.is_empty()
    }

    /// The bits of scalar `index`.
    pub fn leaf(&self, constant: Constant, index: u32) -> u64 {
        let leaf = self.leaves(constant).get(index as usize);
        leaf.copied().unwrap_or(0)
    }

    fn leaves(&self, constant: Constant) -> &[u64] {
        &self.leaves[self.entries[constant.index()].1]
    }

    /// Scalar `index` of a numeric constant.
    pub fn number(&self, types: &Types, constant: Constant, index: u32) -> Number {
        let numeric = types
            .numeric(self.ty(constant))
            .expect("the constant is numeric");
        Number::from_bits(numeric.scalar, self.leaf(constant, index))
    }
}
