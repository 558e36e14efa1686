//! Quick hashing for the game's own names and numbers, which no stranger chooses.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};

use super::mix::GAMMA;

pub(crate) type QuickMap<K, V> = HashMap<K, V, BuildHasherDefault<Quick>>;
pub(crate) type QuickSet<K> = HashSet<K, BuildHasherDefault<Quick>>;

#[derive(Default)]
pub(crate) struct Quick(u64);

/// Writes each eight bytes, and then the rest after a leading one, which tells how many there were.
#[inline]
pub(crate) fn write_words(hasher: &mut impl Hasher, bytes: &[u8]) {
    let (whole, rest) = bytes.as_chunks();
    whole.iter().for_each(|word| hasher.write_u64(u64::from_le_bytes(*word)));
    hasher.write_u64(rest.iter().fold(1, |word, byte| word << 8 | u64::from(*byte)));
}

impl Hasher for Quick {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        write_words(self, bytes);
    }

    #[inline]
    fn write_u8(&mut self, byte: u8) {
        self.write_u64(byte.into());
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word) * u128::from(GAMMA);
        self.0 = (product >> 64) as u64 ^ product as u64;
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
