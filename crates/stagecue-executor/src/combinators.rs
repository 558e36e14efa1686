//! Running futures side by side, always in the same order.

use std::pin::Pin;
use std::task::{Context, Poll};

use futures::stream::{FuturesUnordered, StreamExt};
use futures::{FutureExt, future};
use pin_project_lite::pin_project;

/// Which side of a [`race`] finished, and its output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use = "the winner may hold an error; match on it"]
pub enum Winner<A, B> {
    /// The first argument.
    First(A),
    /// The second argument.
    Second(B),
}

/// Waits for whichever finishes first, and drops the other. A tie goes to `first`.
///
/// Unlike `futures::select!`, it draws no random number, so it replays.
pub fn race<A: Future, B: Future>(
    first: A,
    second: B,
) -> impl Future<Output = Winner<A::Output, B::Output>> {
    Race { first: Some(first), second: Some(second) }
}

pin_project! {
    struct Race<A, B> {
        #[pin]
        first: Option<A>,
        #[pin]
        second: Option<B>,
    }
}

impl<A: Future, B: Future> Future for Race<A, B> {
    type Output = Winner<A::Output, B::Output>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let mut this = self.project();
        let (Some(first), Some(second)) =
            (this.first.as_mut().as_pin_mut(), this.second.as_mut().as_pin_mut())
        else {
            return Poll::Pending;
        };
        let winner = match first.poll(cx) {
            Poll::Ready(output) => Winner::First(output),
            Poll::Pending => Winner::Second(std::task::ready!(second.poll(cx))),
        };
        // The loser goes now, even if the race itself is kept.
        this.first.set(None);
        this.second.set(None);
        Poll::Ready(winner)
    }
}

/// Waits for both.
pub fn join<A: Future, B: Future>(
    first: A,
    second: B,
) -> impl Future<Output = (A::Output, B::Output)> {
    future::join(first, second)
}

/// Waits for all three. For more, nest joins.
pub fn join3<A: Future, B: Future, C: Future>(
    first: A,
    second: B,
    third: C,
) -> impl Future<Output = (A::Output, B::Output, C::Output)> {
    future::join3(first, second, third)
}

/// Waits for both, unless one fails.
///
/// # Errors
///
/// The first error. The other future is then dropped.
pub async fn try_join<A, B, E>(
    first: impl Future<Output = Result<A, E>>,
    second: impl Future<Output = Result<B, E>>,
) -> Result<(A, B), E> {
    future::try_join(first, second).await
}

/// Waits for all, and gives their outputs in the order of `futures`.
pub fn join_all<F: Future, I: IntoIterator<Item = F>>(
    futures: I,
) -> impl Future<Output = Vec<F::Output>> + use<F, I> {
    first_n(usize::MAX, futures).map(|all| all.into_iter().map(|(_, output)| output).collect())
}

/// Waits for the first `n` to finish, or for all if there are fewer, and drops the rest.
///
/// Each output comes with its index, in the order of `futures`.
pub fn first_n<F: Future, I: IntoIterator<Item = F>>(
    n: usize,
    futures: I,
) -> impl Future<Output = Vec<(usize, F::Output)>> + use<F, I> {
    let running: FuturesUnordered<_> = futures
        .into_iter()
        .enumerate()
        .map(|(index, future)| future.map(move |output| (index, output)))
        .collect();
    async move {
        let mut finished: Vec<_> = running.take(n).collect().await;
        finished.sort_unstable_by_key(|(index, _)| *index);
        finished
    }
}
