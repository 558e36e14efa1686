//! The sizes beyond which a file or a run is refused.

use stagecue_story::wording::too_many;

/// These three hold for all the files of a story together.
pub(crate) const NODES: usize = 1_000_000;
pub(crate) const VARIABLES: usize = 500_000;
/// Blocks, rows and comments. A few bytes of a file can make each, and each takes far more memory.
pub(crate) const PARTS: usize = 4_000_000;
pub(crate) const NESTING: usize = 128;
pub(crate) const CALL_DEPTH: usize = 256;
pub(crate) const DEFAULT_STEPS: u64 = 1_000_000;
/// Branches of `parallel` nodes alive at once in one run.
pub(crate) const BRANCHES: usize = 10_000;
/// The longest string that a run may build.
pub(crate) const STRING_BYTES: usize = 1 << 20;

/// What the variables and runs of one director hold. Sending or saving that takes several times more.
pub(crate) const HELD_BYTES: usize = 128 << 20;

/// What the files of a story that have been read leave for the others.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    pub nodes: usize,
    pub variables: usize,
    pub parts: usize,
}

impl Room {
    pub(crate) const WHOLE: Self = Self { nodes: NODES, variables: VARIABLES, parts: PARTS };

    /// How many values or elements a file may have. Its syntax tree comes before any part is counted,
    /// and no sound file has more of them than this.
    pub(crate) fn syntax(self, per_part: usize) -> usize {
        (self.parts + 1_000) * per_part
    }
}

pub(crate) fn too_many_parts() -> String {
    too_many("nodes, rows, comments and parts of expressions in the story", PARTS)
}

pub(crate) fn too_deep(what: &str) -> String {
    format!("{what} nests deeper than the limit of {NESTING}")
}
