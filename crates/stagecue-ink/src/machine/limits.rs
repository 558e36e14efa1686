//! What keeps a story from hanging the game or filling its memory.

pub(crate) const DEFAULT_STEP_LIMIT: u64 = 1_000_000;

pub(crate) const LONGEST_STRING: usize = 1 << 20;
pub(crate) const LONGEST_SHUFFLE: i32 = 10_000;

/// A flow that gathers calls, threads, options or text without end is stopped at this size.
pub(crate) const LARGEST_STATE: usize = 2 << 20;

/// What a call, a variable or an option counts for in that size, besides its text.
pub(super) const ENTRY: usize = 32;

/// What a list's item, a piece of a line or a draw counts for.
pub(super) const ITEM: usize = 16;

/// Work on this many bytes counts as a step, so that the step limit also bounds the time.
pub(super) const BYTES_PER_STEP: usize = 256;

/// The size is measured after this many steps, and at each stop.
pub(super) const STEPS_PER_CHECK: u64 = 1024;

/// A divert counts as one step, and as one more for each container that it enters past this many.
pub(super) const FREE_HEIGHT: usize = 4;
