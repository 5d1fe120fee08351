//! Intrinsics and the methods of built-in objects, as data.
//!
//! The checker finds a [`Family`] by name and resolves it against a call's arguments, which gives
//! one [`Builtin`] and the type to convert each argument to.

use smallvec::SmallVec;

use crate::arena::Handle;
use crate::diagnostic::Report;
use crate::options::Options;
use crate::source::Span;
use crate::symbol::Symbols;
use crate::tree::{Expression, Program};
use crate::types::{Type, Types};

/// A row of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Builtin(u16);

/// The overloads of one name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Family(u16);

/// A call to resolve. A method's object is its first argument.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Call<'a> {
    /// Not yet converted; literal types are welcome, and the error type is not.
    pub arguments: &'a [Handle<Expression>],
    /// The `T` of `Load<T>`.
    pub template: Option<Type>,
}

#[derive(Debug)]
pub(crate) struct Resolved {
    pub builtin: Builtin,
    /// One for each argument. No type is a literal one.
    pub parameters: SmallVec<[Parameter; 8]>,
    pub result: Type,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameter {
    pub ty: Type,
    pub passing: Passing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passing {
    /// The checker converts the argument implicitly.
    In,
    /// A writable l-value, left as it is. Expansion converts what it stores there.
    Out,
    /// An l-value of this very type, left as it is: an atomic's destination or a ray query.
    Place,
}

impl Family {
    /// The pseudo-methods for `image[coordinate]`, `image.mips[level][coordinate]` and
    /// `image.sample[sample][coordinate]`, with their arguments in that order.
    pub const SUBSCRIPT: &str = "operator[]";
    pub const MIPS: &str = "mips[][]";
    pub const SAMPLE: &str = "sample[][]";

    /// `name` has its namespace, as in `vk::ReadClock`.
    pub fn intrinsic(_name: &str) -> Option<Self> {
        None
    }

    pub fn method(_types: &Types, _object: Type, _name: &str) -> Option<Self> {
        None
    }

    pub fn resolve(
        self,
        _program: &mut Program,
        _options: &Options,
        _call: Call,
    ) -> Option<Resolved> {
        None
    }

    /// The error for a call that [`Self::resolve`] refused, with the candidates.
    pub fn mismatch(
        self,
        _program: &Program,
        _symbols: &Symbols,
        _call: Call,
        _span: Span,
    ) -> Report {
        unreachable!("no family is found yet")
    }
}

pub(crate) fn intrinsic_names() -> impl Iterator<Item = &'static str> {
    std::iter::empty()
}

pub(crate) fn method_names(_types: &Types, _object: Type) -> impl Iterator<Item = &'static str> {
    std::iter::empty()
}

/// A predefined `uint`, such as `RAY_FLAG_NONE` or `vk::DeviceScope`.
pub(crate) fn named_constant(_name: &str) -> Option<u32> {
    None
}
