//! A channel for one reply.

use std::fmt;
use std::mem;
use std::pin::Pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, Waker};

use crate::waker::lock;

/// Makes a responder to hand out, and the reply to await.
///
/// ```
/// use stagecue_executor::{Executor, oneshot};
///
/// let mut executor = Executor::new();
/// let (responder, reply) = oneshot();
/// let mut task = executor.spawn(reply);
///
/// responder.respond("yes");
/// executor.settle();
/// assert_eq!(task.try_take(), Some(Ok(Ok("yes"))));
/// ```
pub fn oneshot<T>() -> (Responder<T>, Reply<T>) {
    let shared = Arc::new(Mutex::new(State::Waiting(None)));
    (Responder(Some(shared.clone())), Reply(Some(shared)))
}

enum State<T> {
    Waiting(Option<Waker>),
    Ended(Result<T, Unanswered>),
    Closed,
}

impl<T> State<T> {
    fn into_answer(self) -> Result<T, Unanswered> {
        if let Self::Ended(answer) = self { answer } else { Err(Unanswered) }
    }
}

/// `None` once this end has had its say, which spares its `Drop` the lock.
type End<T> = Option<Arc<Mutex<State<T>>>>;

/// The right to answer once, from any thread.
pub struct Responder<T>(End<T>);

impl<T> Responder<T> {
    /// Answers. If nobody waits any more, this does nothing.
    #[inline]
    pub fn respond(mut self, value: T) {
        self.end(Ok(value));
    }

    /// Whether the [`Reply`] has been dropped.
    pub fn is_withdrawn(&self) -> bool {
        self.0.as_ref().is_none_or(|shared| matches!(*lock(shared), State::Closed))
    }

    #[inline]
    fn end(&mut self, result: Result<T, Unanswered>) {
        let Some(shared) = self.0.take() else { return };
        let before = mem::replace(&mut *lock(&shared), State::Ended(result));
        drop(shared);
        if let State::Waiting(Some(waker)) = before {
            waker.wake();
        }
    }
}

impl<T> Drop for Responder<T> {
    #[inline]
    fn drop(&mut self) {
        if self.0.is_some() {
            self.end(Err(Unanswered));
        }
    }
}

/// The answer that a [`Responder`] will give. Dropping it withdraws the question.
#[must_use = "dropping a reply withdraws the question"]
pub struct Reply<T>(End<T>);

impl<T> Reply<T> {
    /// Takes the answer if it has come. Once it is taken, the reply reads as [`Unanswered`].
    pub fn try_take(&mut self) -> Option<Result<T, Unanswered>> {
        self.take_or_wake(None)
    }

    #[inline]
    fn take_or_wake(&mut self, waker: Option<&Waker>) -> Option<Result<T, Unanswered>> {
        let Some(shared) = self.0.take() else { return Some(Err(Unanswered)) };
        // Once the responder has gone, which is usual, the answer can be had without the lock.
        let sole =
            if Arc::strong_count(&shared) == 1 { Arc::try_unwrap(shared) } else { Err(shared) };
        let shared = match sole {
            Ok(state) => {
                return Some(
                    state.into_inner().unwrap_or_else(PoisonError::into_inner).into_answer(),
                );
            }
            Err(shared) => shared,
        };
        let mut state = lock(&shared);
        let State::Waiting(known) = &mut *state else {
            return Some(mem::replace(&mut *state, State::Closed).into_answer());
        };
        let stale = waker.and_then(|waker| known.replace(waker.clone()));
        drop(state);
        self.0 = Some(shared);
        drop(stale);
        None
    }
}

impl<T> Future for Reply<T> {
    type Output = Result<T, Unanswered>;

    #[inline]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        self.take_or_wake(Some(cx.waker())).map_or(Poll::Pending, Poll::Ready)
    }
}

impl<T> Drop for Reply<T> {
    fn drop(&mut self) {
        let _unread = self.0.as_ref().map(|shared| mem::replace(&mut *lock(shared), State::Closed));
    }
}

impl<T> fmt::Debug for Responder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Responder").finish_non_exhaustive()
    }
}

impl<T> fmt::Debug for Reply<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reply").finish_non_exhaustive()
    }
}

/// The [`Responder`] was dropped without answering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unanswered;

impl fmt::Display for Unanswered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the responder was dropped without answering")
    }
}

impl std::error::Error for Unanswered {}
