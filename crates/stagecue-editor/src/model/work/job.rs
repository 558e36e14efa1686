//! One search of a story, which another thread can watch and stop.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use stagecue_test::{Progress, Search};

use crate::model::files::snapshot::Snapshot;

/// The bounds are below the command's, as a search runs again after each edit. A proof has no bound
/// on states.
const MOST_STATES: usize = 100_000;
const MOST_BYTES: usize = 256 << 20;

#[derive(Debug, Default)]
pub(crate) struct Job {
    is_stopped: AtomicBool,
    progress: Mutex<Progress>,
}

impl Job {
    pub(crate) fn search(self: &Arc<Self>, snapshot: &Snapshot) -> Search {
        let job = self.clone();
        let search =
            Search::new().plays(snapshot.plays()).max_states(MOST_STATES).max_memory(MOST_BYTES);
        search.ignore_unread_variables().on_progress(move |progress| {
            *job.progress.lock().unwrap_or_else(PoisonError::into_inner) = progress;
            if job.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    }

    pub(crate) fn progress(&self) -> Progress {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }
}
