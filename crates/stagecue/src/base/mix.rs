//! The bit mixer under both the digest and the dice. Saves depend on it, so it must never change.

/// The odd constant by which SplitMix64 steps.
pub(crate) const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64's output for the state that follows `state`.
#[inline]
pub(crate) fn mix(state: u64) -> u64 {
    let stir = |bits: u64, shift: u32, factor: u64| (bits ^ (bits >> shift)).wrapping_mul(factor);
    let bits = stir(state.wrapping_add(GAMMA), 30, 0xbf58_476d_1ce4_e5b9);
    stir(stir(bits, 27, 0x94d0_49bb_1331_11eb), 31, 1)
}
