//! The sizes beyond which a file or a run is refused.

pub(crate) const NODES: usize = 1_000_000;
/// Blocks, rows and comments. A few bytes of a file can make each, and each takes far more memory.
pub(crate) const PARTS: usize = 4_000_000;
pub(crate) const NESTING: usize = 128;
pub(crate) const CALL_DEPTH: usize = 256;
pub(crate) const DEFAULT_STEPS: u64 = 1_000_000;
/// Branches of `parallel` nodes alive at once in one run.
pub(crate) const BRANCHES: usize = 10_000;
/// The longest string that a run may build.
pub(crate) const STRING_BYTES: usize = 1 << 20;

pub(crate) fn too_deep(what: &str) -> String {
    format!("{what} nests deeper than the limit of {NESTING}")
}
