//! Positions in the tables of a [`Program`](super::Program).

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

pub(crate) trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(pub(super) u32);

        impl Id for $name {
            fn new(index: usize) -> Self {
                // The limit on an export's size keeps every table far shorter.
                Self(index as u32)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// An instruction.
    Pc,
    ContainerId,
    /// A container whose visits something reads.
    CounterId,
    /// The name of a variable. The globals come first, in the order of their names.
    NameId,
    ExternalId,
    /// A list that is written out in the story.
    LiteralId,
    /// A `LIST` declaration.
    OriginId,
    /// A list item. They are in the order of their values, and then of their lists' names.
    ItemId,
}

impl Pc {
    /// Where a flow stands that has nothing to do but wait for a pick.
    pub(crate) const HALT: Self = Self(0);

    pub(crate) fn next(self) -> Self {
        Self(self.0 + 1)
    }

    pub(crate) fn previous(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    /// From this up to, but without, `end`.
    pub(crate) fn until(self, end: Self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (self.0..end.0).map(Self)
    }
}

impl ContainerId {
    pub(crate) const ROOT: Self = Self(0);
}

/// A `Vec` that only its own kind of id can index.
#[derive(Clone, Debug)]
pub(crate) struct Table<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> Table<I, T> {
    pub(crate) fn push(&mut self, value: T) -> I {
        self.0.push(value);
        I::new(self.0.len() - 1)
    }

    /// The id that the next entry will get.
    pub(crate) fn end(&self) -> I {
        I::new(self.0.len())
    }

    pub(crate) fn get(&self, id: I) -> Option<&T> {
        self.0.get(id.index())
    }

    pub(crate) fn values(&self) -> &[T] {
        &self.0
    }

    pub(crate) fn ids(&self) -> impl DoubleEndedIterator<Item = I> + use<I, T> {
        (0..self.0.len()).map(I::new)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (I, &T)> + Clone {
        self.0.iter().enumerate().map(|(index, value)| (I::new(index), value))
    }

    /// A table with the same ids.
    pub(crate) fn map<U>(&self, change: impl FnMut(&T) -> U) -> Table<I, U> {
        self.0.iter().map(change).collect()
    }
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I, T> FromIterator<T> for Table<I, T> {
    fn from_iter<V: IntoIterator<Item = T>>(values: V) -> Self {
        Self(Vec::from_iter(values), PhantomData)
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}
