//! A listener's channel, and how it is kept from filling up when nobody reads it.

use std::cell::Cell;
use std::fmt;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, ready};

use async_channel::{Receiver, Sender, WeakReceiver};
use futures::Stream;

use super::erased::AnyTicket;
use super::ticket::{Answer, Fate, Keeping, Seat, lock};
use crate::base::hash::QuickSet;
use crate::base::shared::Name;

/// How many messages that need no reply are kept from earlier ticks.
const UNREAD_KEPT: usize = 4096;

/// In the order of precedence, for a listener that has several roles in one cue.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Handler,
    Participant,
    Observer,
}

impl Role {
    pub(crate) fn office(self, listener: &Name) -> Option<Option<Name>> {
        (self != Self::Observer).then(|| (self == Self::Participant).then(|| listener.clone()))
    }
}

pub(crate) struct Envelope {
    pub(crate) ticket: Arc<dyn AnyTicket>,
    /// `None` unless the scene waits for this listener.
    pub(crate) seat: Option<Seat>,
    /// Which of the listener's [`Opener`]s is for it.
    pub(crate) opener: u32,
    pub(crate) role: Role,
}

/// Makes a listener's message of one type of cue.
pub(crate) type Opener<M> = Box<dyn Fn(Envelope) -> Option<M> + Send + Sync>;

impl Envelope {
    fn is_awaited(&self) -> bool {
        self.seat.is_some_and(|seat| self.ticket.status().awaits(seat))
    }

    #[inline]
    fn is_stale(&self) -> bool {
        let status = self.ticket.status();
        match (self.seat, &status.keeping) {
            _ if status.fate() == Some(Fate::Replaced) => true,
            // It has been recorded as sent, so it must arrive even if nobody waits any more.
            (Some(seat), Keeping::Slot(_)) => status.has_given_away(seat),
            (Some(seat), _) => !status.awaits(seat),
            (None, Keeping::Retold(_, taken)) => taken.get(),
            (None, _) => false,
        }
    }

    /// Whether the listener gets it. Ask only once.
    #[inline]
    fn is_taken(&self) -> bool {
        !self.is_stale()
            && match &self.ticket.status().keeping {
                Keeping::Retold(_, taken) => taken.raise(),
                _ => true,
            }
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
        let mut envelope = self.receiver.try_recv().ok()?;
        while !envelope.is_taken() {
            envelope = self.receiver.try_recv().ok()?;
        }
        drop(reading);
        self.open(envelope)
    }

    fn open(&self, envelope: Envelope) -> Option<M> {
        self.openers.get(envelope.opener as usize)?(envelope)
    }

    /// Gives its index.
    pub(crate) fn add_opener(&mut self, opener: Opener<M>) -> u32 {
        self.openers.push(opener);
        self.openers.len() as u32 - 1
    }

    /// How many messages were discarded because this listener fell behind.
    ///
    /// A listener that is read every tick misses none, and no listener misses a request that a
    /// scene waits for, the latest cue of a slot, or [`Event::Loaded`](crate::Event). Of other
    /// messages from earlier ticks, at least the latest 4,096 are kept.
    pub fn missed(&self) -> u64 {
        *lock(&self.missed)
    }
}

#[inline]
fn drain(receiver: &Receiver<Envelope>) -> impl Iterator<Item = Envelope> {
    std::iter::from_fn(|| receiver.try_recv().ok())
}

impl<M> Stream for Listener<M> {
    type Item = M;

    fn poll_next(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<M>> {
        let this = self.get_mut();
        let reading = lock(&this.missed);
        let envelope = loop {
            match ready!(this.receiver.as_mut().poll_next(cx)) {
                Some(envelope) if !envelope.is_taken() => {}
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
        drain(&self.receiver).for_each(Envelope::bounce);
    }
}

impl<M> fmt::Debug for Listener<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Listener").field("unread", &self.receiver.len()).finish_non_exhaustive()
    }
}

/// The director's end of a listener's channel.
pub(crate) struct Mailbox {
    pub(crate) listener: Name,
    /// Whether it may hold a told cue that a save has to keep.
    pub(crate) has_been_told: Cell<bool>,
    sender: Sender<Envelope>,
    receiver: WeakReceiver<Envelope>,
    missed: Arc<Mutex<u64>>,
    last_round: Cell<u64>,
    tidy_above: Cell<usize>,
}

pub(crate) fn channel<M>(listener: Name) -> (Mailbox, Listener<M>) {
    let (sender, receiver) = async_channel::unbounded();
    let missed = Arc::<Mutex<u64>>::default();
    let mailbox = Mailbox {
        listener,
        has_been_told: Cell::new(false),
        sender,
        receiver: receiver.downgrade(),
        missed: missed.clone(),
        last_round: Cell::new(0),
        tidy_above: Cell::new(UNREAD_KEPT),
    };
    (mailbox, Listener { receiver: Box::pin(receiver), missed, openers: Vec::new() })
}

impl Mailbox {
    #[inline]
    pub(crate) fn is_closed(&self) -> bool {
        self.sender.is_closed()
    }

    pub(crate) fn send(&self, envelope: Envelope, round: u64) {
        if self.last_round.replace(round) != round && self.sender.len() > self.tidy_above.get() {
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

    /// Shows `edit` what is unread and not stale, with the count of missed messages.
    pub(crate) fn sift(&self, edit: impl FnOnce(&mut Vec<Envelope>, &mut u64)) {
        let Some(receiver) = self.receiver.upgrade() else { return };
        let mut missed = lock(&self.missed);
        let mut unread = drain(&receiver).filter(|envelope| !envelope.is_stale()).collect();
        edit(&mut unread, &mut missed);
        unread.into_iter().for_each(|envelope| self.put(envelope));
    }

    /// Discards the oldest of what the listener can do without.
    #[cold]
    fn tidy(&self) {
        self.sift(|unread, missed| {
            let (mut slots, mut optional) = (QuickSet::default(), 0);
            unread.reverse();
            unread.retain(|envelope| {
                let (cue, slot) = (envelope.ticket.name(), envelope.ticket.status().slot());
                let is_latest = slot.is_some_and(|slot| slots.insert((cue, slot.to_owned())));
                let is_needed = is_latest || envelope.is_awaited();
                optional += usize::from(!is_needed);
                is_needed || optional <= UNREAD_KEPT
            });
            unread.reverse();
            *missed += optional.saturating_sub(UNREAD_KEPT) as u64;
        });
        self.tidy_above.set(UNREAD_KEPT.max(2 * self.sender.len()));
    }
}
