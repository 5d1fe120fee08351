//! Intrinsics and the methods of built-in objects, as data.
//!
//! The checker finds a [`Family`] by name and resolves it against a call's arguments, which gives
//! one [`Builtin`] and the type to convert each argument to.

mod meaning;
mod memo;
mod mismatch;
mod named;
mod pattern;
mod receiver;
mod signature;
mod table;
#[cfg(test)]
mod tests;
mod unify;

use smallvec::SmallVec;

pub(crate) use self::meaning::{
    Bits, Geometry, Lanes, Legacy, Math, Meaning, Memory, Pipeline, Query, Reduction, Texture,
};
pub(crate) use self::memo::Memo;
pub(crate) use self::named::named_constant;
use self::pattern::Row;
use self::receiver::Receivers;
pub(crate) use self::receiver::texel_scalar;
use self::unify::Binding;
use crate::arena::Handle;
use crate::diagnostic::codes;
use crate::options::Options;
use crate::tree::{Expression, Program};
use crate::types::{Type, Types};

codes! {
    MISMATCH = 501, "The arguments fit no overload of an intrinsic or a built-in method.";
}

/// A row of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Builtin {
    section: u8,
    row: u8,
}

/// The overloads of one name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Family {
    first: Builtin,
    receiver: Receivers,
}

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
    /// The offset of a `Load`, if it is a constant that Direct3D cannot encode.
    pub far_offset: Option<Handle<Expression>>,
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
    pub fn intrinsic(name: &str) -> Option<Self> {
        Self::find(name, Receivers::NONE)
    }

    pub fn method(types: &Types, object: Type, name: &str) -> Option<Self> {
        Self::find(name, Receivers::of(types, object))
    }

    /// The first overload that the arguments fit.
    pub fn resolve(self, program: &mut Program, options: &Options, call: Call) -> Option<Resolved> {
        let language = options.conventions.language;
        let binding = self.overloads().find_map(|builtin| {
            Binding::unify(program, language, builtin, self.receiver, call).ok()
        })?;
        Some(binding.instantiate(program, options))
    }

    fn find(name: &str, receiver: Receivers) -> Option<Self> {
        let first = table::named(name).find(|each| each.row().receivers.intersects(receiver))?;
        Some(Self { first, receiver })
    }

    fn overloads(self) -> impl Iterator<Item = Builtin> {
        let named = table::named(self.first.name());
        named.filter(move |each| each.row().receivers.intersects(self.receiver))
    }
}

impl Builtin {
    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn meaning(self) -> Meaning {
        self.row().meaning
    }

    /// The name and passing of each parameter, in a call whose first argument has type `first`. A
    /// method's object is called `this`.
    pub fn parameters(
        self,
        types: &Types,
        first: Type,
    ) -> impl Iterator<Item = (&'static str, Passing)> + use<> {
        let is_method = self.row().receivers != Receivers::NONE;
        let object = is_method.then(|| Receivers::of(types, first));
        let formals = self.row().formals_on(object.unwrap_or(Receivers::NONE));
        let this = object.map(|object| ("this", object.passing()));
        (this.into_iter()).chain(formals.map(|formal| (formal.name, formal.passing)))
    }

    fn row(self) -> &'static Row {
        &table::SECTIONS[usize::from(self.section)].1[usize::from(self.row)]
    }
}

pub(crate) fn intrinsic_names() -> impl Iterator<Item = &'static str> {
    names(Receivers::NONE)
}

pub(crate) fn method_names(
    types: &Types,
    object: Type,
) -> impl Iterator<Item = &'static str> + use<> {
    names(Receivers::of(types, object))
}

fn names(receiver: Receivers) -> impl Iterator<Item = &'static str> {
    let rows = table::all().filter(move |row| row.receivers.intersects(receiver));
    rows.map(|row| row.name).filter(|name| !name.ends_with(']'))
}
