//! A listener's channel, and how it is kept from filling up when nobody reads it.

use std::cell::Cell;
use std::fmt;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, ready};

use async_channel::{Receiver, Sender, WeakReceiver};
use futures::Stream;

use super::erased::AnyTicket;
use super::ticket::{Answer, Seat, lock};

/// How many messages that need no reply are kept from earlier ticks.
const UNREAD_KEPT: usize = 4096;

pub(crate) struct Envelope {
    pub(crate) ticket: Arc<dyn AnyTicket>,
    /// `None` unless the scene waits for this listener.
    pub(crate) seat: Option<Seat>,
    /// Which of the listener's [`Opener`]s is for it.
    pub(crate) opener: usize,
}

/// Makes a listener's message of one type of cue.
pub(crate) type Opener<M> = Box<dyn Fn(Envelope) -> Option<M> + Send + Sync>;

impl Envelope {
    fn is_awaited(&self) -> bool {
        self.seat.is_some() && self.ticket.status().is_open()
    }

    /// A lasting cue has been recorded as sent, so it must arrive even if nobody waits any more.
    #[inline]
    fn is_stale(&self) -> bool {
        let status = self.ticket.status();
        status.is_outdated() || (self.seat.is_some() && !status.is_open() && !status.lasting)
    }

    /// Tells the scene that its listener has gone.
    fn bounce(self) {
        if let Some(seat) = self.seat {
            self.ticket.status().answer(seat, Answer::Dropped);
        }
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
    receiver: Pin<Box<Receiver<Envelope>>>,
    /// The count of missed messages. Its lock also keeps a reader out while the channel is tidied.
    missed: Arc<Mutex<u64>>,
    openers: Vec<Opener<M>>,
}

impl<M> Listener<M> {
    /// The next message, if one has come.
    pub fn try_next(&self) -> Option<M> {
        let reading = lock(&self.missed);
        let envelope = unread(&self.receiver).next()?;
        drop(reading);
        self.open(envelope)
    }

    fn open(&self, envelope: Envelope) -> Option<M> {
        self.openers.get(envelope.opener)?(envelope)
    }

    /// Gives its index.
    pub(crate) fn add_opener(&mut self, opener: Opener<M>) -> usize {
        self.openers.push(opener);
        self.openers.len() - 1
    }

    /// How many messages were discarded because this listener fell behind.
    ///
    /// A listener that is read every tick misses none, and no listener misses a request that a
    /// scene waits for. Of other messages from earlier ticks, at least the latest 4,096 are kept.
    pub fn missed(&self) -> u64 {
        *lock(&self.missed)
    }
}

/// Takes out what has come, and passes over what is stale.
#[inline]
fn unread(receiver: &Receiver<Envelope>) -> impl Iterator<Item = Envelope> {
    std::iter::from_fn(|| {
        loop {
            match receiver.try_recv().ok()? {
                stale if stale.is_stale() => {}
                envelope => return Some(envelope),
            }
        }
    })
}

impl<M> Stream for Listener<M> {
    type Item = M;

    fn poll_next(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<M>> {
        let this = self.get_mut();
        let reading = lock(&this.missed);
        let envelope = loop {
            match ready!(this.receiver.as_mut().poll_next(cx)) {
                Some(envelope) if envelope.is_stale() => {}
                next => break next,
            }
        };
        drop(reading);
        Poll::Ready(envelope.and_then(|envelope| this.open(envelope)))
    }
}

impl<M> Drop for Listener<M> {
    fn drop(&mut self) {
        // A closed channel keeps what is in it for as long as the sender lives.
        self.receiver.close();
        let _reading = lock(&self.missed);
        unread(&self.receiver).for_each(Envelope::bounce);
    }
}

impl<M> fmt::Debug for Listener<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Listener").field("unread", &self.receiver.len()).finish_non_exhaustive()
    }
}

/// The director's end of a listener's channel.
pub(crate) struct Mailbox {
    sender: Sender<Envelope>,
    receiver: WeakReceiver<Envelope>,
    missed: Arc<Mutex<u64>>,
    last_tick: Cell<u64>,
    tidy_above: Cell<usize>,
}

pub(crate) fn channel<M>() -> (Mailbox, Listener<M>) {
    let (sender, receiver) = async_channel::unbounded();
    let missed = Arc::<Mutex<u64>>::default();
    let mailbox = Mailbox {
        sender,
        receiver: receiver.downgrade(),
        missed: missed.clone(),
        last_tick: Cell::new(0),
        tidy_above: Cell::new(UNREAD_KEPT),
    };
    (mailbox, Listener { receiver: Box::pin(receiver), missed, openers: Vec::new() })
}

impl Mailbox {
    #[inline]
    pub(crate) fn is_closed(&self) -> bool {
        self.sender.is_closed()
    }

    pub(crate) fn send(&self, envelope: Envelope, tick: u64) {
        if self.last_tick.replace(tick) != tick && self.sender.len() > self.tidy_above.get() {
            self.tidy();
        }
        self.put(envelope);
    }

    #[inline]
    fn put(&self, envelope: Envelope) {
        if let Err(refused) = self.sender.try_send(envelope) {
            refused.into_inner().bounce();
        }
    }

    /// Discards what is stale, and the oldest of what needs no reply.
    #[cold]
    fn tidy(&self) {
        let Some(receiver) = self.receiver.upgrade() else { return };
        let mut missed = lock(&self.missed);
        let unread: Vec<_> = unread(&receiver).collect();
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
