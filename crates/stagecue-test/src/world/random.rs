//! Seeded picks for routes and samples.

use std::hash::{Hash, Hasher};

/// SplitMix64 over each word. The standard library's hasher may change with Rust, and a seed's
/// routes must not.
struct Stable(u64);

impl Hasher for Stable {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, word: u64) {
        let mut bits = (self.0 ^ word).wrapping_add(0x9E37_79B9_7F4A_7C15);
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        self.0 = bits ^ (bits >> 31);
    }

    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

pub(crate) fn hash(value: impl Hash) -> u64 {
    let mut hasher = Stable(0);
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

#[cfg(test)]
mod tests {
    #[test]
    fn a_seed_gives_the_same_numbers_for_good() {
        // The first output of SplitMix64 from seed 0.
        assert_eq!(super::hash(0_u64), 0xE220_A839_7B1D_CDAF);
        assert_eq!(super::hash((7_u64, "ask", 2_usize)), 18_253_068_752_476_675_253);
    }
}
