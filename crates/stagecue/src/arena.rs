//! A slab whose keys carry a generation, so that a stale key finds nothing.

use std::marker::PhantomData;

use slab::Slab;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key<Tag> {
    index: u32,
    generation: u32,
    tag: PhantomData<Tag>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OfRun {}
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OfStrand {}
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OfStep {}

pub(crate) type RunKey = Key<OfRun>;
pub(crate) type StrandKey = Key<OfStrand>;
pub(crate) type StepKey = Key<OfStep>;

pub(crate) struct Arena<Tag, T> {
    slots: Slab<(u32, T)>,
    generation: u32,
    tag: PhantomData<Tag>,
}

impl<Tag: Copy, T> Arena<Tag, T> {
    pub(crate) fn new() -> Self {
        Self { slots: Slab::new(), generation: 0, tag: PhantomData }
    }

    pub(crate) fn insert(&mut self, value: T) -> Key<Tag> {
        self.generation = self.generation.wrapping_add(1);
        let index = self.slots.insert((self.generation, value)) as u32;
        Key { index, generation: self.generation, tag: PhantomData }
    }

    pub(crate) fn get(&self, key: Key<Tag>) -> Option<&T> {
        let (generation, value) = self.slots.get(key.index as usize)?;
        (*generation == key.generation).then_some(value)
    }

    pub(crate) fn get_mut(&mut self, key: Key<Tag>) -> Option<&mut T> {
        let (generation, value) = self.slots.get_mut(key.index as usize)?;
        (*generation == key.generation).then_some(value)
    }

    /// Like [`remove`](Self::remove), without copying the value out.
    pub(crate) fn delete(&mut self, key: Key<Tag>) {
        if self.get(key).is_some() {
            self.slots.remove(key.index as usize);
        }
    }

    pub(crate) fn remove(&mut self, key: Key<Tag>) -> Option<T> {
        self.get(key)?;
        Some(self.slots.remove(key.index as usize).1)
    }
}
