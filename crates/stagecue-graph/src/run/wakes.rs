//! Which branches have had their step end, so that a run need not ask each of thousands.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Wake, Waker};

use super::strands::StrandId;

#[derive(Clone, Default)]
pub(super) struct Woken(Arc<Mutex<Vec<StrandId>>>);

struct Alarm(Woken, StrandId);

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        self.0.lock().push(self.1);
    }
}

impl Woken {
    pub(super) fn waker(&self, strand: StrandId) -> Waker {
        Arc::new(Alarm(self.clone(), strand)).into()
    }

    /// In the order in which they are to move.
    pub(super) fn take(&self) -> Vec<StrandId> {
        let mut woken = std::mem::take(&mut *self.lock());
        woken.sort_unstable();
        woken
    }

    fn lock(&self) -> MutexGuard<'_, Vec<StrandId>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
