//! A listener's channel, and how it is kept from filling up when nobody reads it.

use std::cell::Cell;
use std::fmt;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, ready};

use async_channel::{Receiver, Sender, WeakReceiver};
use futures::Stream;

use super::erased::AnyTicket;
use super::ticket::lock;

/// How many messages that need no reply are kept from earlier ticks.
const UNREAD_KEPT: usize = 4096;

pub(crate) struct Envelope<M> {
    pub(crate) message: M,
    pub(crate) ticket: Arc<dyn AnyTicket>,
    /// Whether the scene waits for this listener.
    pub(crate) awaited: bool,
}

impl<M> Envelope<M> {
    fn is_awaited(&self) -> bool {
        self.awaited && self.ticket.status().is_open()
    }

    /// A lasting cue has been recorded as sent, so it must arrive even if nobody waits any more.
    fn is_stale(&self) -> bool {
        let status = self.ticket.status();
        status.is_outdated() || (self.awaited && !status.is_open() && !status.origin.lasting)
    }
}

/// Receives cues, in the order in which they were sent.
///
/// Poll it from a game loop with [`try_next`](Self::try_next), or await it as a [`Stream`], which
/// ends when the director is dropped. It can move to another thread. A request that was withdrawn
/// before it was read is left out.
///
/// Dropping the listener disconnects it, and fails the requests that it had not read.
#[must_use = "dropping a listener disconnects it"]
pub struct Listener<M> {
    receiver: Pin<Box<Receiver<Envelope<M>>>>,
    /// The count of missed messages. Its lock also keeps a reader out while the channel is tidied.
    missed: Arc<Mutex<u64>>,
}

impl<M> Listener<M> {
    /// The next message, if one has come.
    pub fn try_next(&self) -> Option<M> {
        let _reading = lock(&self.missed);
        let mut envelopes = std::iter::from_fn(|| self.receiver.try_recv().ok());
        envelopes.find(|envelope| !envelope.is_stale()).map(|envelope| envelope.message)
    }

    /// How many messages were discarded because this listener fell behind.
    ///
    /// A listener that is read every tick misses none, and no listener misses a request that a
    /// scene waits for. Of other messages from earlier ticks, at least the latest 4,096 are kept.
    pub fn missed(&self) -> u64 {
        *lock(&self.missed)
    }
}

impl<M> Stream for Listener<M> {
    type Item = M;

    fn poll_next(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<M>> {
        let Self { receiver, missed } = self.get_mut();
        let _reading = lock(missed);
        loop {
            match ready!(receiver.as_mut().poll_next(cx)) {
                Some(envelope) if envelope.is_stale() => {}
                next => return Poll::Ready(next.map(|envelope| envelope.message)),
            }
        }
    }
}

impl<M> Drop for Listener<M> {
    fn drop(&mut self) {
        // A closed channel keeps what is in it for as long as the sender lives.
        self.receiver.close();
        while self.try_next().is_some() {}
    }
}

impl<M> fmt::Debug for Listener<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Listener").field("unread", &self.receiver.len()).finish_non_exhaustive()
    }
}

/// The director's end of a listener's channel.
pub(crate) struct Mailbox<M> {
    sender: Sender<Envelope<M>>,
    receiver: WeakReceiver<Envelope<M>>,
    missed: Arc<Mutex<u64>>,
    last_tick: Cell<u64>,
    tidy_above: Cell<usize>,
}

pub(crate) fn channel<M>() -> (Mailbox<M>, Listener<M>) {
    let (sender, receiver) = async_channel::unbounded();
    let missed = Arc::<Mutex<u64>>::default();
    let mailbox = Mailbox {
        sender,
        receiver: receiver.downgrade(),
        missed: missed.clone(),
        last_tick: Cell::new(0),
        tidy_above: Cell::new(UNREAD_KEPT),
    };
    (mailbox, Listener { receiver: Box::pin(receiver), missed })
}

impl<M> Mailbox<M> {
    pub(crate) fn is_closed(&self) -> bool {
        self.sender.is_closed()
    }

    pub(crate) fn send(&self, envelope: Envelope<M>, tick: u64) {
        if self.last_tick.replace(tick) != tick && self.sender.len() > self.tidy_above.get() {
            self.tidy();
        }
        self.put(envelope);
    }

    fn put(&self, envelope: Envelope<M>) {
        // If the listener has just gone, dropping the request tells the scene.
        let _gone = self.sender.try_send(envelope);
    }

    /// Discards what is stale, and the oldest of what needs no reply.
    fn tidy(&self) {
        let Some(receiver) = self.receiver.upgrade() else { return };
        let mut missed = lock(&self.missed);
        let unread: Vec<_> = std::iter::from_fn(|| receiver.try_recv().ok())
            .filter(|envelope| !envelope.is_stale())
            .collect();
        let optional = unread.iter().filter(|envelope| !envelope.is_awaited()).count();
        let mut surplus = optional.saturating_sub(UNREAD_KEPT);
        for envelope in unread {
            if surplus > 0 && !envelope.is_awaited() {
                surplus -= 1;
                *missed += 1;
            } else {
                self.put(envelope);
            }
        }
        self.tidy_above.set(UNREAD_KEPT.max(2 * self.sender.len()));
    }
}
