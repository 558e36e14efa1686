//! A cue that has reached the game, as an entity.

pub(crate) mod shown;

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use bevy_ecs::prelude::*;
use stagecue::{Choice, Cue, Error, Notice, Refused};

use crate::SceneResult;

/// A cue that a scene has sent. It dereferences to a [`Notice`], and so to the cue.
///
/// Hang its user interface on its entity, which is despawned with its children:
///
/// | The cue was | Its entity goes |
/// |---|---|
/// | Asked | In the tick after it is answered, or as it is withdrawn by a cancel, timeout or skip |
/// | Told | When it is answered, or once every system has had its turn to see it |
/// | Either, and is lasting | When the next one in its slot comes |
///
/// A load despawns them all, and spawns those of the save. Despawning one yourself before it is
/// answered gives its scene `ErrorKind::Unanswered`, and despawning a lasting one clears its slot.
///
/// `R` tells a [participant's](crate::StagecueApp::add_participant) request from the handler's.
#[derive(Component)]
pub struct Request<C: Cue, R: 'static = Handler> {
    notice: Notice<C>,
    unanswered: Option<stagecue::Request<C>>,
    role: PhantomData<fn(R)>,
}

/// The role of a [`Request`] that comes through [`add_cue`](crate::StagecueApp::add_cue).
#[derive(Debug)]
pub enum Handler {}

impl<C: Cue, R> Request<C, R> {
    /// Answers, so that the scene goes on in the next tick. A second answer does nothing.
    pub fn respond(&mut self, reply: C::Reply) {
        if let Some(request) = self.unanswered.take() {
            request.respond(reply);
        }
    }

    /// Gives the scene `error` in place of a reply, when what it asked for cannot be done.
    pub fn fail(&mut self, error: Error) {
        if let Some(request) = self.unanswered.take() {
            request.fail(error);
        }
    }

    /// Whether it has been answered, and only waits to be despawned.
    pub fn is_answered(&self) -> bool {
        self.unanswered.is_none()
    }
}

impl<R> Request<Choice, R> {
    /// Answers with the option that has this key.
    ///
    /// # Errors
    ///
    /// If there is none, or it is disabled. The choice then stays open.
    pub fn pick(&mut self, key: &str) -> SceneResult {
        self.try_answer(|choice| choice.pick(key))
    }

    /// Answers with `options[index]`.
    ///
    /// # Errors
    ///
    /// As for [`pick`](Self::pick).
    pub fn pick_index(&mut self, index: usize) -> SceneResult {
        self.try_answer(|choice| choice.pick_index(index))
    }

    fn try_answer(
        &mut self,
        answer: impl FnOnce(stagecue::Request<Choice>) -> Result<(), Refused<Choice>>,
    ) -> SceneResult {
        let Some(Err(refused)) = self.unanswered.take().map(answer) else { return Ok(()) };
        let error = Error::failed(&refused);
        self.unanswered = Some(refused.0);
        Err(error)
    }
}

impl<C: Cue, R> Deref for Request<C, R> {
    type Target = Notice<C>;

    fn deref(&self) -> &Notice<C> {
        &self.notice
    }
}

impl<C: Cue + fmt::Debug, R> fmt::Debug for Request<C, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.notice.fmt(f)
    }
}
