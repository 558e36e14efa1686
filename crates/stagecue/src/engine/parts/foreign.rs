//! The futures that are not steps, which scenes await through `cx.foreign` and claims.

use std::cell::RefCell;
use std::panic::AssertUnwindSafe;
use std::pin::Pin;
use std::rc::Rc;

use futures::FutureExt;
use stagecue_executor::{Executor, Task};

use crate::base::arena::StepKey;
use crate::base::error::Error;
use crate::journal::transcript::StepResult;

pub(crate) type ForeignFuture = Pin<Box<dyn Future<Output = StepResult>>>;

/// Dropping it drops the future.
pub(crate) struct Running(Task<()>);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// They have an executor to themselves, so that a busy one is not polled at every release.
#[derive(Default)]
pub(crate) struct Foreign {
    executor: Executor,
    results: Rc<RefCell<Vec<(StepKey, StepResult)>>>,
}

impl Foreign {
    pub(crate) fn spawn(&self, step: StepKey, future: ForeignFuture) -> Running {
        let results = self.results.clone();
        Running(self.executor.spawn(async move {
            let ended = AssertUnwindSafe(future).catch_unwind().await;
            let result = ended.unwrap_or_else(|payload| Err(Error::from_panic(payload)));
            results.borrow_mut().push((step, result));
        }))
    }

    #[inline]
    pub(crate) fn is_quiet(&self) -> bool {
        self.executor.is_settled()
    }

    /// Polls those that have been woken, and gives what has ended.
    pub(crate) fn collect(&mut self) -> Vec<(StepKey, StepResult)> {
        self.executor.settle();
        self.results.take()
    }
}
