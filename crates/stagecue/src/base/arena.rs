//! A slab whose keys carry a generation, so that a stale key finds nothing.

use std::marker::PhantomData;
use std::num::NonZeroU32;

use slab::Slab;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key<Tag> {
    index: u32,
    generation: NonZeroU32,
    tag: PhantomData<Tag>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum OfRun {}
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum OfStrand {}
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum OfStep {}

pub(crate) type RunKey = Key<OfRun>;
pub(crate) type StrandKey = Key<OfStrand>;
pub(crate) type StepKey = Key<OfStep>;

pub(crate) struct Arena<Tag, T> {
    slots: Slab<(NonZeroU32, T)>,
    generation: NonZeroU32,
    tag: PhantomData<Tag>,
}

impl<Tag, T> Default for Arena<Tag, T> {
    fn default() -> Self {
        Self { slots: Slab::new(), generation: NonZeroU32::MIN, tag: PhantomData }
    }
}

impl<Tag: Copy, T> Arena<Tag, T> {
    #[inline]
    pub(crate) fn next_key(&self) -> Key<Tag> {
        let (index, generation) = (self.slots.vacant_key() as u32, self.generation);
        Key { index, generation, tag: PhantomData }
    }

    #[inline]
    pub(crate) fn insert(&mut self, value: T) -> Key<Tag> {
        let key = self.next_key();
        self.slots.insert((key.generation, value));
        self.generation = key.generation.checked_add(1).unwrap_or(NonZeroU32::MIN);
        key
    }

    #[inline]
    pub(crate) fn get(&self, key: Key<Tag>) -> Option<&T> {
        let (generation, value) = self.slots.get(key.index as usize)?;
        (*generation == key.generation).then_some(value)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, key: Key<Tag>) -> Option<&mut T> {
        let (generation, value) = self.slots.get_mut(key.index as usize)?;
        (*generation == key.generation).then_some(value)
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &T> {
        self.slots.iter().map(|(_, (_, value))| value)
    }

    #[inline]
    pub(crate) fn remove(&mut self, key: Key<Tag>) -> Option<T> {
        self.get(key)?;
        Some(self.slots.remove(key.index as usize).1)
    }
}
