//! What went wrong, and where.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::ids::{RunId, Stage};

/// The result of a scene, of a step that can fail, or of a call to the director.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// A failure, with the scene and step at which it happened.
///
/// It is plain data, because a scene may handle it and go on, and then a save must hold it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Details {
    kind: ErrorKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    place: Option<Place>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub(crate) scene: String,
    /// Counted from 1 within a journal. A snapshot scene's steps have no number.
    pub(crate) step: Option<usize>,
    /// What the step is, and where in the source.
    pub(crate) detail: Option<String>,
}

impl Place {
    pub(crate) fn in_scene(scene: &str) -> Self {
        Self { scene: scene.to_owned(), step: None, detail: None }
    }
}

/// The cause of an [`Error`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// The scene's own code failed, with [`Error::failed`].
    Failed {
        /// What it said.
        message: String,
    },
    /// The stage is taken.
    Busy {
        /// The stage that was asked for.
        stage: Stage,
        /// The scene that holds it.
        holder: String,
        /// That scene's run.
        run: RunId,
    },
    /// The limit of [`Scene::timeout`](crate::Scene::timeout) passed.
    TimedOut {
        /// The limit.
        after: Duration,
    },
    /// No listener handles a cue, or too few take part in it.
    NoListener {
        /// The cue's name.
        cue: String,
        /// How many replies were needed.
        needed: usize,
        /// How many listeners could have given one.
        found: usize,
    },
    /// [`Scene::ask_all`](crate::Scene::ask_all) would have passed over the only listener.
    NoParticipant {
        /// The cue's name.
        cue: String,
        /// The name of its handler.
        handler: String,
    },
    /// A listener dropped its request, or was dropped itself.
    Unanswered {
        /// The cue's name.
        cue: String,
        /// The listener's name.
        listener: String,
    },
    /// A cue makes no sense, as a choice with nothing to pick, or got a reply that it refuses.
    BadCue {
        /// The cue's name.
        cue: String,
        /// What is wrong.
        reason: String,
    },
    /// A value could not be encoded, or is not of the type that was expected.
    BadValue {
        /// What is wrong.
        reason: String,
    },
    /// Something that a scene names or moves, such as an actor, is not in the game.
    Missing {
        /// What it is, and its name.
        what: String,
    },
    /// A scene that was [called](crate::Scene::call) on another stage was cancelled.
    Cancelled {
        /// Its run.
        run: RunId,
    },
    /// A scene or a state slot was used but never registered.
    NotRegistered {
        /// What is missing.
        what: String,
    },
    /// A name or a role is already taken.
    Taken {
        /// Which, and by whom.
        what: String,
    },
    /// The run went on and on within one tick.
    Runaway {
        /// The value of [`Limits::steps_per_tick`](crate::Limits).
        limit: usize,
    },
    /// A scene played a run when those that have yet to start held too much.
    TooManyWaiting {
        /// The value of [`Limits::waiting_bytes`](crate::Limits).
        limit: usize,
    },
    /// Parts and calls are nested too deep.
    TooDeep {
        /// The deepest allowed.
        limit: usize,
    },
    /// A step was issued from outside its scene's own code, such as from a closure.
    StrayStep,
    /// A scene, or a closure or cue of its own, panicked.
    Panicked {
        /// The panic's message.
        message: String,
    },
    /// A run cannot be saved, because it awaits something that is not a step.
    ForeignAwait,
    /// A run cannot be saved, because a load would not bring it back as it is. See
    /// [`Limits::check_replay`](crate::Limits).
    WillNotReplay {
        /// How its replay differs.
        reason: String,
    },
    /// A save is cut off or damaged, or is not a save.
    CorruptSave {
        /// What is wrong.
        reason: String,
    },
    /// A save was written by a later release.
    NewerSave {
        /// The save's format.
        format: u64,
        /// The latest format that this release reads.
        supported: u64,
    },
    /// A save does not fit the scenes as they are now.
    Mismatch {
        /// How they differ.
        reason: String,
    },
}

impl Error {
    /// A failure of your own. To pass on another library's error, use `.map_err(Error::failed)`.
    pub fn failed(message: impl fmt::Display) -> Self {
        ErrorKind::Failed { message: message.to_string() }.into()
    }

    /// The cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The scene in which it happened.
    pub fn scene(&self) -> Option<&str> {
        self.0.place.as_ref().map(|place| place.scene.as_str())
    }

    /// The step at or after which it happened, counted from 1 within its scene, part or lap.
    pub fn step(&self) -> Option<usize> {
        self.0.place.as_ref()?.step
    }

    /// The first place given stays, as it is the nearest to the cause.
    pub(crate) fn at(mut self, place: impl Into<Option<Place>>) -> Self {
        self.0.place = self.0.place.take().or(place.into());
        self
    }

    /// The same place, with another cause.
    pub(crate) fn because(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Says which value it is that does not fit.
    pub(crate) fn about(self, value: impl fmt::Display) -> Self {
        let ErrorKind::BadValue { reason } = self.kind() else { return self };
        let reason = format!("{value}: {reason}");
        self.because(ErrorKind::BadValue { reason })
    }

    pub(crate) fn in_scene(self, scene: &str) -> Self {
        self.at(Place::in_scene(scene))
    }

    pub(crate) fn corrupt(reason: impl fmt::Display) -> Self {
        ErrorKind::CorruptSave { reason: reason.to_string() }.into()
    }

    pub(crate) fn mismatch(reason: impl fmt::Display) -> Self {
        ErrorKind::Mismatch { reason: reason.to_string() }.into()
    }

    /// Whatever stops a load is a mismatch, whichever code noticed it.
    pub(crate) fn into_mismatch(mut self) -> Self {
        if !matches!(self.kind(), ErrorKind::Mismatch { .. } | ErrorKind::CorruptSave { .. }) {
            self.0.kind = ErrorKind::Mismatch { reason: self.kind().to_string() };
        }
        self
    }

    /// Whether it ends the whole run, so that a caller that retries cannot hide or repeat it.
    pub(crate) fn is_fatal(&self) -> bool {
        matches!(self.kind(), ErrorKind::Panicked { .. } | ErrorKind::Runaway { .. })
    }

    #[cold]
    pub(crate) fn from_panic(payload: Box<dyn Any + Send>) -> Self {
        let fixed = payload.downcast_ref::<&str>().map(ToString::to_string);
        let message = fixed.or_else(|| payload.downcast().ok().map(|message| *message));
        ErrorKind::Panicked { message: message.unwrap_or_else(|| "(no message)".into()) }.into()
    }
}

/// Runs a user's code, so that its panic fails one run and not the game.
#[inline]
pub(crate) fn contain<T>(code: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(code)).unwrap_or_else(|payload| Err(Error::from_panic(payload)))
}

/// Drops what may hold a user's values, whose `Drop` may panic. The panic hook reports that.
#[inline]
pub(crate) fn discard<T>(value: T) {
    let _reported = catch_unwind(AssertUnwindSafe(|| drop(value)));
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Self {
        Self(Box::new(Details { kind, place: None }))
    }
}

impl std::error::Error for Error {}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Place { scene, step, detail }) = &self.0.place {
            write!(f, "scene `{scene}`")?;
            if let Some(step) = step {
                write!(f, ", step {step}")?;
            }
            if let Some(detail) = detail {
                write!(f, " ({detail})")?;
            }
            f.write_str(": ")?;
        }
        self.kind().fmt(f)
    }
}

/// The same as `Display`, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Failed { message } => f.write_str(message),
            Self::Busy { stage, holder, run } => write!(
                f,
                "stage `{stage}` is held by scene `{holder}` ({run}); wait for it to end, use \
                 another stage, or ask with `queued` or `replacing`"
            ),
            Self::TooManyWaiting { limit } => write!(
                f,
                "the runs that are queued or scheduled would hold more than the limit of {} MiB",
                *limit as f64 / f64::from(1 << 20)
            ),
            Self::TimedOut { after } => write!(f, "timed out after {after:?}"),
            Self::NoListener { cue, needed: 1, .. } => write!(
                f,
                "no listener can answer the cue `{cue}`; connect its handler with \
                 `Director::listen`, and keep it alive (participants answer only `ask_all` and \
                 `ask_first`, and observers never do)"
            ),
            Self::NoListener { cue, needed, found } => write!(
                f,
                "the cue `{cue}` needs {needed} replies but has {found} participants; connect \
                 more with `Director::participate`"
            ),
            Self::NoParticipant { cue, handler } => write!(
                f,
                "the cue `{cue}` has no participants, and `ask_all` does not ask its handler, \
                 `{handler}`; use `ask`, or connect that listener with `Director::participate`"
            ),
            Self::Unanswered { cue, listener } => write!(
                f,
                "listener `{listener}` dropped the cue `{cue}` without answering; keep the \
                 listener, and keep each request until you respond to it"
            ),
            Self::BadCue { cue, reason } => write!(f, "the cue `{cue}` {reason}"),
            Self::BadValue { reason } => write!(f, "a value does not fit: {reason}"),
            Self::Missing { what } => write!(f, "{what} is not in the game"),
            Self::Cancelled { run } => write!(f, "the scene that was called ({run}) was cancelled"),
            Self::NotRegistered { what } => {
                write!(f, "{what} is not registered; register it with the director first")
            }
            Self::Taken { what } => f.write_str(what),
            Self::Runaway { limit } => write!(
                f,
                "more than {limit} steps in one tick, which looks like a loop that never waits; \
                 add a wait to it, or raise `Limits::steps_per_tick`"
            ),
            Self::TooDeep { limit } => write!(
                f,
                "parts and calls nest deeper than {limit}; turn the recursion into `laps`"
            ),
            Self::StrayStep => f.write_str(
                "a step was issued outside its scene's own code; call `cx` from the async fn, not \
                 from a closure or from the game",
            ),
            Self::Panicked { message } => write!(f, "panicked: {message}"),
            Self::ForeignAwait => f.write_str(
                "cannot be saved, because it awaits a future that did not come from `cx`; wrap \
                 that future in `cx.foreign`",
            ),
            Self::WillNotReplay { reason } => write!(
                f,
                "cannot be saved, because a load would not bring it back as it is: {reason}. Take \
                 every value through `cx` (`with`, `random`, `now`), share no memory with a \
                 closure, and use `race` for `select!` and a `BTreeMap` for a `HashMap`"
            ),
            Self::CorruptSave { reason } => write!(f, "the save is damaged: {reason}"),
            Self::NewerSave { format, supported } => write!(
                f,
                "the save has format {format}, but this release reads only up to {supported}; \
                 update the game"
            ),
            Self::Mismatch { reason } => write!(f, "the save does not fit: {reason}"),
        }
    }
}
