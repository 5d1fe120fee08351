//! Gives each resource its set and binding.

mod format;

pub(crate) use self::format::{Encoding, Format};
