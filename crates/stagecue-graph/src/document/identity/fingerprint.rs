//! The hash by which saves know what has no name.

use serde::{Deserialize, Serialize};

/// A 64-bit hash. Saves hold these, so the function and what is fed to it must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Fingerprint(u64);

impl Default for Fingerprint {
    fn default() -> Self {
        Self(0xCBF2_9CE4_8422_2325)
    }
}

impl Fingerprint {
    pub(crate) fn with_bytes(self, bytes: &[u8]) -> Self {
        let (words, rest) = bytes.as_chunks();
        // The leading one tells how many bytes are left, which keeps neighbouring parts apart.
        let last = rest.iter().fold(1, |word, byte| word << 8 | u64::from(*byte));
        words
            .iter()
            .map(|word| u64::from_le_bytes(*word))
            .fold(self, Self::with_word)
            .with_word(last)
    }

    /// The two halves of a wide product, folded together.
    #[inline]
    pub(crate) fn with_word(self, word: u64) -> Self {
        let product = u128::from(self.0 ^ word) * 0x9E37_79B9_7F4A_7C15;
        Self((product >> 64) as u64 ^ product as u64)
    }

    pub(crate) fn with(self, other: Self) -> Self {
        self.with_word(0).with_word(other.0)
    }

    pub(crate) fn with_text(self, text: &str) -> Self {
        self.with_bytes(text.as_bytes())
    }

    /// Enough of it to tell the few things of one list apart, as a save writes it there.
    pub(crate) fn brief(self) -> String {
        format!("{:08x}", self.0 >> 32)
    }

    pub(crate) fn bits(self) -> u64 {
        self.0
    }
}

// As hex, since many JSON tools round large numbers.
impl From<Fingerprint> for String {
    fn from(fingerprint: Fingerprint) -> Self {
        format!("{:016x}", fingerprint.0)
    }
}

impl TryFrom<String> for Fingerprint {
    type Error = std::num::ParseIntError;

    fn try_from(hex: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&hex, 16).map(Self)
    }
}
