//! Finds what names, types and calls mean.

pub(super) mod builtin_type;
pub(super) mod cost;
pub(super) mod name;
pub(super) mod overload;
pub(super) mod rank;
pub(super) mod scope;
mod shortlist;
pub(super) mod type_name;
pub(super) mod unify;
pub(super) mod visible;
