//! What a listener receives.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use super::ticket::{Answer, Seat, Status, Ticket};
use super::traits::Cue;
use crate::base::error::{Error, ErrorKind};
use crate::base::ids::{RunId, Stage};
use crate::codec::encode;

/// A cue as an observer sees it. It dereferences to the cue.
pub struct Notice<C>(pub(crate) Arc<Ticket<C>>);

impl<C> Notice<C> {
    fn status(&self) -> &Status {
        &self.0.status
    }

    /// The cue itself.
    pub fn cue(&self) -> &C {
        &self.0.cue
    }

    /// The stage of the run that sent it.
    pub fn stage(&self) -> &Stage {
        &self.status().origin.stage
    }

    /// The run that sent it. A lasting cue that is sent again has none.
    pub fn run(&self) -> Option<RunId> {
        self.status().origin.run
    }

    /// Whether a scene is still waiting for a reply to it.
    pub fn is_open(&self) -> bool {
        self.status().is_open()
    }

    /// Whether its run is being skipped. If so, go straight to the end result and answer.
    pub fn is_skipping(&self) -> bool {
        self.status().skipping.get()
    }

    /// Whether the run that waits for it is paused. If so, hide or freeze it.
    pub fn is_paused(&self) -> bool {
        self.status().paused.get()
    }

    /// Whether it has been sent before: a load found it open, or it is a lasting cue that is
    /// being brought back.
    pub fn is_restored(&self) -> bool {
        self.status().restored
    }

    /// The game time for which the scene has waited for it, as of the latest tick. Pauses do not
    /// count, and a load goes on from where it was, so it is where to resume a voice line.
    pub fn elapsed(&self) -> Duration {
        self.status().elapsed()
    }

    /// The game time left to answer as of the latest tick, if the cue has a time limit.
    pub fn time_left(&self) -> Option<Duration> {
        self.status().time_left()
    }
}

impl<C> Clone for Notice<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C> Deref for Notice<C> {
    type Target = C;

    fn deref(&self) -> &C {
        self.cue()
    }
}

impl<C: fmt::Debug> fmt::Debug for Notice<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cue().fmt(f)
    }
}

/// A cue with its oneshot responder. It dereferences to a [`Notice`], and so to the cue.
///
/// Keep it for as long as you like, on any thread, then [`respond`](Self::respond). Dropping it
/// unanswered gives the scene [`ErrorKind::Unanswered`].
///
/// Responding consumes it, so a second reply does not compile:
///
/// ```compile_fail,E0382
/// fn answer_twice(request: stagecue::Request<stagecue::Line>) {
///     request.respond(());
///     request.respond(());
/// }
/// ```
#[must_use = "dropping a request without responding fails the scene's await"]
pub struct Request<C> {
    pub(crate) notice: Notice<C>,
    /// `None` if no scene waits for this cue, and once it is answered.
    pub(crate) seat: Option<Seat>,
}

impl<C: Cue> Request<C> {
    /// Answers, so that the scene goes on in the next tick. A late reply does nothing.
    ///
    /// If the cue does not [accept](Cue::accepts) the reply, the scene gets an error. Use
    /// [`try_respond`](Self::try_respond) for a reply that comes from the player.
    pub fn respond(self, reply: C::Reply) {
        if let Err(refused) = self.try_respond(reply) {
            let error = refused.error();
            refused.0.fail(error);
        }
    }

    /// Answers, if the cue [accepts](Cue::accepts) the reply.
    ///
    /// # Errors
    ///
    /// Otherwise the request is handed back, still open.
    pub fn try_respond(mut self, reply: C::Reply) -> Result<(), Refused<C>> {
        if !self.cue().accepts(&reply) {
            return Err(Refused(self));
        }
        self.answer(encode(&reply).map_or_else(Answer::Invalid, Answer::Reply));
        Ok(())
    }
}

impl<C> Request<C> {
    /// Whether the scene has stopped waiting for this reply, through a cancel, a timeout, a lost
    /// race, a skip or a load. If so, take the cue off the screen.
    pub fn is_withdrawn(&self) -> bool {
        self.status().fate().is_some() || self.seat.is_some_and(|seat| !self.status().awaits(seat))
    }

    /// Ends when it [is withdrawn](Self::is_withdrawn), for a listener that is itself async.
    pub fn withdrawn(&self) -> impl Future<Output = ()> + use<C> {
        let (notice, seat) = (self.notice.clone(), self.seat);
        async move {
            let status = notice.status();
            let Some(seat) = seat else { return status.origin.inbox.closed().await };
            let ended = std::future::poll_fn(|cx| {
                status.watch(cx.waker());
                if status.awaits(seat) { Poll::Pending } else { Poll::Ready(()) }
            });
            ended.await;
        }
    }

    /// Gives the scene `error` in place of a reply, when what it asked for cannot be done.
    pub fn fail(mut self, error: Error) {
        self.answer(Answer::Invalid(error));
    }

    fn answer(&mut self, answer: Answer) {
        if let Some(seat) = self.seat.take() {
            self.status().answer(seat, answer);
        }
    }
}

impl<C> Drop for Request<C> {
    fn drop(&mut self) {
        self.answer(Answer::Dropped);
    }
}

impl<C> Deref for Request<C> {
    type Target = Notice<C>;

    fn deref(&self) -> &Notice<C> {
        &self.notice
    }
}

impl<C: fmt::Debug> fmt::Debug for Request<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cue().fmt(f)
    }
}

/// A reply was not valid for its cue. This holds the request, which is still open.
pub struct Refused<C>(pub Request<C>);

impl<C: Cue> fmt::Display for Refused<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.error(), f)
    }
}

impl<C: Cue> fmt::Debug for Refused<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<C: Cue> std::error::Error for Refused<C> {}

/// For `?`. The request is dropped, so its scene gets [`ErrorKind::Unanswered`].
impl<C: Cue> From<Refused<C>> for Error {
    fn from(refused: Refused<C>) -> Self {
        refused.error()
    }
}

impl<C: Cue> Refused<C> {
    fn error(&self) -> Error {
        let mut reason = "got a reply that it does not accept".to_owned();
        reason
            .extend(self.0.cue().accepted_replies().map(|replies| format!("; it takes {replies}")));
        ErrorKind::BadCue { cue: C::NAME.to_owned(), reason }.into()
    }
}
