//! How DXC ranks the conversion of an argument.
//!
//! It finds the scalar in which argument and parameter would meet as operands, and counts how each
//! differs from that. The counts are added over a call, and the lowest total wins.

use crate::front::check::Checker;
use crate::model::types::{Scalar, Type, Width};

/// Any number of changes of one kind rank better than one of the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(u128);

impl Rank {
    pub const EXACT: Self = Self(0);
    pub const SPLAT: Self = Self::digit(0);
    /// The argument becomes a wider number of its kind.
    const PROMOTION: Self = Self::digit(1);
    /// Either changes only its sign.
    const SIGN: Self = Self::digit(2);
    /// The parameter cannot hold what they meet in.
    const NARROWING: Self = Self::digit(3);
    /// The argument becomes another kind of number.
    const CAST: Self = Self::digit(4);
    const TRUNCATION: Self = Self::digit(5);
    /// We can make the conversion, and DXC cannot.
    pub const NOT_IN_DXC: Self = Self::digit(6);

    const fn digit(position: u32) -> Self {
        Self(1 << (position * 16))
    }

    /// `common` is the scalar that both meet in. An enum has no `from`.
    fn of_scalar(from: Option<Scalar>, to: Scalar, common: Scalar) -> Self {
        let changes_sign = |scalar: Scalar| {
            scalar.is_integer()
                && scalar.width == common.width
                && scalar.width != Width::Minimum
                && common.is_integer()
        };
        let argument = match from {
            None => Self::CAST,
            Some(from) if from == common => Self::EXACT,
            Some(from) if from == Scalar::BOOL || from.is_integer() != common.is_integer() => {
                Self::CAST
            }
            Some(from) if from.width == Width::Literal => match common.width {
                Width::Minimum => Self::CAST,
                _ => Self::EXACT,
            },
            Some(from) if changes_sign(from) => Self::SIGN,
            Some(from) if from.width == Width::Minimum && from.kind != common.kind => Self::CAST,
            Some(_) => Self::PROMOTION,
        };
        match to == common {
            true => argument,
            false if changes_sign(to) => argument + Self::SIGN,
            false => argument + Self::NARROWING,
        }
    }
}

impl std::ops::Add for Rank {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Checker<'_> {
    /// For an implicit conversion that exists.
    pub fn rank(&self, from: Type, to: Type) -> Rank {
        let (Some(own), Some(wanted)) = (self.numeric(from), self.numeric(to)) else {
            // A base that is smaller than its struct fits exactly.
            let is_regrouped = from != to
                && !self.is_unsized(to)
                && self.extent(from).scalars == self.extent(to).scalars;
            return if is_regrouped {
                Rank::SPLAT
            } else {
                Rank::EXACT
            };
        };
        let Some(common) = self.common_scalar(from, to).filter(|_| from != to) else {
            return Rank::EXACT;
        };
        let scalar = Some(own.scalar).filter(|_| !self.is_enum(from));
        Rank::of_scalar(scalar, wanted.scalar, common)
            + match own.shape.count().cmp(&wanted.shape.count()) {
                std::cmp::Ordering::Less => Rank::SPLAT,
                std::cmp::Ordering::Equal => Rank::EXACT,
                std::cmp::Ordering::Greater => Rank::TRUNCATION,
            }
    }
}
