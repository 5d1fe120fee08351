//! Where a suite's files are: on disk, or in a browser in memory.

#[cfg(not(browser))]
mod disk;
#[cfg(browser)]
mod memory;

#[cfg(not(browser))]
pub(crate) use self::disk::*;
#[cfg(browser)]
pub(crate) use self::memory::*;
