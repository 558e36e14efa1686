//! The executor that the host ticks, and the handle that tasks hold.

use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use crate::combinators::{Winner, race};
use crate::scheduler::Scratch;
use crate::task::Task;
use crate::time::{Clock, NextFrame, Sleep, TimedOut};

const ROUNDS_PER_SETTLE: usize = 256;

/// Owns the tasks and polls them when the host ticks. Dropping it cancels them all.
pub struct Executor {
    handle: Handle,
    scratch: Scratch,
}

impl Executor {
    /// An executor with no tasks, at time zero.
    pub fn new() -> Self {
        let clock = Rc::<Clock>::default();
        Self { scratch: clock.scheduler.scratch(), handle: Handle { clock } }
    }

    /// A handle with which tasks wait and spawn.
    pub fn handle(&self) -> Handle {
        self.handle.clone()
    }

    /// See [`Handle::spawn`].
    pub fn spawn<T: 'static>(&self, future: impl Future<Output = T> + 'static) -> Task<T> {
        self.handle.spawn(future)
    }

    /// Runs one frame: adds `dt` to game time, then [settles](Self::settle). A frame, like a
    /// sleep, counts for at most a thousand years.
    ///
    /// The first round polls new tasks, then those that wait for this frame, then timers by
    /// deadline, then tasks woken through a `Waker`.
    pub fn tick(&mut self, dt: Duration) {
        self.handle.clock.advance(dt);
        self.settle();
    }

    /// Polls tasks until none is ready, without a frame or any time passing.
    ///
    /// Each round polls, once, the tasks that the round before woke. After 256 rounds it leaves
    /// what is still ready for the next call and returns `false`.
    #[inline]
    pub fn settle(&mut self) -> bool {
        let scheduler = &self.handle.clock.scheduler;
        for _ in 0..ROUNDS_PER_SETTLE {
            if scheduler.is_idle() {
                return true;
            }
            scheduler.run_round(&mut self.scratch);
        }
        scheduler.is_idle()
    }

    /// Whether no task is ready to be polled.
    #[inline]
    pub fn is_settled(&self) -> bool {
        self.handle.clock.scheduler.is_idle()
    }

    /// How many tasks have not finished.
    pub fn task_count(&self) -> usize {
        self.handle.clock.scheduler.running()
    }
}

impl Default for Executor {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Executor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Executor").field("tasks", &self.task_count()).finish_non_exhaustive()
    }
}

impl Drop for Executor {
    fn drop(&mut self) {
        // Tasks hold handles, which hold the tasks.
        self.handle.clock.scheduler.close();
    }
}

/// What a task uses to wait and to spawn. Cheap to clone.
#[derive(Clone)]
pub struct Handle {
    clock: Rc<Clock>,
}

impl Handle {
    /// Starts a task. It is first polled in the next round, never during this call.
    pub fn spawn<T: 'static>(&self, future: impl Future<Output = T> + 'static) -> Task<T> {
        Task::spawn(&self.clock.scheduler, future)
    }

    /// Game time: the sum of every tick's `dt`.
    pub fn time(&self) -> Duration {
        self.clock.now()
    }

    /// Ends in the next tick.
    #[inline]
    pub fn next_frame(&self) -> impl Future<Output = ()> + Unpin {
        NextFrame::new(&self.clock)
    }

    /// Ends in the first later tick by which `duration` of game time has passed since this call.
    #[inline]
    pub fn wait(&self, duration: Duration) -> impl Future<Output = ()> + Unpin + use<> {
        Sleep::new(&self.clock, duration)
    }

    /// Gives `future` until `limit` to finish, and then drops it. A tie goes to `future`.
    ///
    /// # Errors
    ///
    /// [`TimedOut`] if the limit passed first.
    pub fn timeout<F: Future>(
        &self,
        limit: Duration,
        future: F,
    ) -> impl Future<Output = Result<F::Output, TimedOut>> + use<F> {
        futures::FutureExt::map(race(future, self.wait(limit)), |winner| match winner {
            Winner::First(output) => Ok(output),
            Winner::Second(()) => Err(TimedOut),
        })
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Handle").field("time", &self.time()).finish_non_exhaustive()
    }
}
