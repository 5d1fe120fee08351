//! Flat storage for trees: values in an [`Arena`] named by [`Handle`]s, and runs of values in a
//! [`Pool`] named by [`List`]s.
//!
//! Nodes refer to each other by index, so a tree of any depth is dropped without recursion. A
//! handle or list means something only to the container that issued it.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut, Range};

/// The position of a `T` in an [`Arena`]. `Option<Handle<T>>` takes four bytes too.
pub(crate) struct Handle<T> {
    position: NonZeroU32,
    target: PhantomData<fn() -> T>,
}

impl<T> Handle<T> {
    /// The handle of the value that was, or will be, pushed after `index` others.
    pub(crate) const fn from_index(index: usize) -> Self {
        assert!(index < u32::MAX as usize, "arena overflow");
        Self {
            position: NonZeroU32::MIN.saturating_add(index as u32),
            target: PhantomData,
        }
    }

    /// The number of values pushed before this one, for indexing side tables.
    pub(crate) const fn index(self) -> usize {
        self.position.get() as usize - 1
    }
}

// Deriving these would demand the same traits of `T`.
impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.position == other.position
    }
}

impl<T> Eq for Handle<T> {}

impl<T> PartialOrd for Handle<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Handle<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.position.cmp(&other.position)
    }
}

impl<T> Hash for Handle<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.position.hash(state);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "#{}", self.index())
    }
}

/// A growing collection of `T`, indexed by [`Handle`].
#[derive(Clone, Debug)]
pub(crate) struct Arena<T> {
    values: Vec<T>,
}

impl<T> Arena<T> {
    pub(crate) const fn new() -> Self {
        Self { values: Vec::new() }
    }

    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self {
            values: Vec::with_capacity(capacity),
        }
    }

    pub(crate) fn reserve(&mut self, additional: usize) {
        self.values.reserve(additional);
    }

    pub(crate) fn push(&mut self, value: T) -> Handle<T> {
        let handle = Handle::from_index(self.values.len());
        self.values.push(value);
        handle
    }

    pub(crate) fn len(&self) -> usize {
        self.values.len()
    }

    /// Forgets all but the first `length` values, and so invalidates their handles.
    pub(crate) fn truncate(&mut self, length: usize) {
        self.values.truncate(length);
    }

    /// The handles issued so far, in order. The iterator does not borrow the arena.
    pub(crate) fn handles(
        &self,
    ) -> impl DoubleEndedIterator<Item = Handle<T>> + ExactSizeIterator + Clone + use<T> {
        (0..self.values.len()).map(Handle::from_index)
    }

    pub(crate) fn iter(
        &self,
    ) -> impl DoubleEndedIterator<Item = (Handle<T>, &T)> + ExactSizeIterator + Clone {
        self.handles().zip(&self.values)
    }

    pub(crate) fn iter_mut(
        &mut self,
    ) -> impl DoubleEndedIterator<Item = (Handle<T>, &mut T)> + ExactSizeIterator {
        self.handles().zip(&mut self.values)
    }
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Index<Handle<T>> for Arena<T> {
    type Output = T;

    fn index(&self, handle: Handle<T>) -> &T {
        &self.values[handle.index()]
    }
}

impl<T> IndexMut<Handle<T>> for Arena<T> {
    fn index_mut(&mut self, handle: Handle<T>) -> &mut T {
        &mut self.values[handle.index()]
    }
}

/// A run of consecutive values in a [`Pool`]. Lists compare by position, not by content.
pub(crate) struct List<T> {
    start: u32,
    length: u32,
    target: PhantomData<fn() -> T>,
}

impl<T> List<T> {
    /// The list of no values, which is valid in every pool.
    pub(crate) const EMPTY: Self = Self {
        start: 0,
        length: 0,
        target: PhantomData,
    };

    pub(crate) const fn len(self) -> usize {
        self.length as usize
    }

    pub(crate) const fn is_empty(self) -> bool {
        self.length == 0
    }

    /// The part of this list at the positions `range`.
    pub(crate) fn slice(self, range: Range<usize>) -> Self {
        assert!(range.start <= range.end && range.end <= self.len());
        Self::spanning(self.start as usize + range.start..self.start as usize + range.end)
    }

    fn spanning(range: Range<usize>) -> Self {
        assert!(range.end <= u32::MAX as usize, "pool overflow");
        if range.is_empty() {
            return Self::EMPTY;
        }
        Self {
            start: range.start as u32,
            length: range.len() as u32,
            target: PhantomData,
        }
    }

    fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len()
    }
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        self.range() == other.range()
    }
}

impl<T> Eq for List<T> {}

impl<T> Hash for List<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.start, self.length).hash(state);
    }
}

impl<T> fmt::Debug for List<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "#{:?}", self.range())
    }
}

/// The shared storage of many [`List`]s.
#[derive(Clone, Debug)]
pub(crate) struct Pool<T> {
    values: Vec<T>,
}

impl<T> Pool<T> {
    pub(crate) const fn new() -> Self {
        Self { values: Vec::new() }
    }

    pub(crate) fn reserve(&mut self, additional: usize) {
        self.values.reserve(additional);
    }

    pub(crate) fn push(&mut self, values: impl IntoIterator<Item = T>) -> List<T> {
        let start = self.values.len();
        self.values.extend(values);
        List::spanning(start..self.values.len())
    }

    pub(crate) fn len(&self) -> usize {
        self.values.len()
    }

    /// Forgets all but the first `length` values, and so invalidates the lists that hold others.
    pub(crate) fn truncate(&mut self, length: usize) {
        self.values.truncate(length);
    }

    /// A copy of one value of `list`, so that a loop can change the pool between values.
    pub(crate) fn get(&self, list: List<T>, index: usize) -> T
    where
        T: Copy,
    {
        self[list][index]
    }
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Index<List<T>> for Pool<T> {
    type Output = [T];

    fn index(&self, list: List<T>) -> &[T] {
        &self.values[list.range()]
    }
}

impl<T> IndexMut<List<T>> for Pool<T> {
    fn index_mut(&mut self, list: List<T>) -> &mut [T] {
        &mut self.values[list.range()]
    }
}

const _: () = assert!(size_of::<Option<Handle<u64>>>() == 4);
