//! Seeded picks for routes and samples.

use std::hash::{DefaultHasher, Hash, Hasher};

pub(crate) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A number from 0 to `last` that depends only on `seed`.
pub(crate) fn up_to(last: u64, seed: impl Hash) -> u64 {
    let bits = hash(seed);
    last.checked_add(1).map_or(bits, |count| bits % count)
}

/// An index into a list of `len` items, which must not be empty.
pub(crate) fn index(len: usize, seed: impl Hash) -> usize {
    up_to(len as u64 - 1, seed) as usize
}
