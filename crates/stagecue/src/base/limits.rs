//! The bounds on a director's work and memory.

/// The bounds on a director's work and memory. Change them through
/// [`Director::limits_mut`](crate::Director::limits_mut); they are not saved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// How many steps of one run may end in one tick before it fails as a loop that never waits.
    /// Default: 100,000.
    pub steps_per_tick: usize,
    /// How many lines and virtual frames skipping may get through in one tick, shared among the
    /// runs that are being skipped. Default: 2,000.
    pub skip_per_tick: usize,
    /// The number of steps in one journal past which [`Event::LongJournal`](crate::Event) is
    /// sent. The run goes on. Default: 10,000.
    pub journal_steps: usize,
    /// How many bytes the runs that are queued or scheduled may hold before a scene cannot play
    /// another. Each counts as its arguments and 400 more. Default: 128 MiB.
    pub waiting_bytes: usize,
    /// How many entries the [`Backlog`](crate::Backlog) keeps. Default: 200.
    pub backlog: usize,
    /// How many lines [`Skip::Read`](crate::Skip) remembers. Default: 50,000.
    pub read_lines: usize,
    /// Whether a save first replays the scenes on the side, and refuses one that comes out
    /// differently with [`ErrorKind::WillNotReplay`](crate::ErrorKind). Default: in a debug build.
    pub check_replay: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            steps_per_tick: 100_000,
            skip_per_tick: 2_000,
            journal_steps: 10_000,
            waiting_bytes: 128 << 20,
            backlog: 200,
            read_lines: 50_000,
            check_replay: cfg!(debug_assertions),
        }
    }
}
