//! A channel for one reply.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll};

use futures::channel::oneshot::{Canceled, Receiver, Sender, channel};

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
    let (sender, receiver) = channel();
    (Responder(sender), Reply(receiver))
}

/// The right to answer once, from any thread.
#[derive(Debug)]
pub struct Responder<T>(Sender<T>);

impl<T> Responder<T> {
    /// Answers. If nobody waits any more, this does nothing.
    pub fn respond(self, value: T) {
        let _late = self.0.send(value);
    }

    /// Whether the [`Reply`] has been dropped.
    pub fn is_withdrawn(&self) -> bool {
        self.0.is_canceled()
    }
}

/// The answer that a [`Responder`] will give. Dropping it withdraws the question.
#[derive(Debug)]
#[must_use = "dropping a reply withdraws the question"]
pub struct Reply<T>(Receiver<T>);

impl<T> Reply<T> {
    /// Takes the answer if it has come. Once it is taken, the reply reads as [`Unanswered`].
    pub fn try_take(&mut self) -> Option<Result<T, Unanswered>> {
        self.0.try_recv().map_err(|Canceled| Unanswered).transpose()
    }
}

impl<T> Future for Reply<T> {
    type Output = Result<T, Unanswered>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        Pin::new(&mut self.0).poll(cx).map_err(|Canceled| Unanswered)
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
