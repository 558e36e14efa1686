//! Following each step as it happens.

use std::fmt;
use std::panic::Location;

use crate::base::ids::RunId;

/// One moment in the life of a step, for [`Director::on_step`](crate::Director::on_step).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct StepTrace<'a> {
    /// What has happened to it.
    pub phase: StepPhase,
    /// Its run.
    pub run: RunId,
    /// The scene that made it.
    pub scene: &'a str,
    /// The [scope](crate::Scene::named) in which it was made.
    pub scope: Option<&'a str>,
    /// Its kind and its id, such as `ask line #greeting`.
    pub what: &'a str,
    /// Where it was made.
    pub source: &'static Location<'static>,
}

/// What a [`StepTrace`] tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StepPhase {
    /// The scene has made it. For an effect, such as `apply` or `tell`, nothing more follows.
    Began,
    /// The scene has been given its result.
    Ended,
    /// The scene no longer waits for it.
    Withdrawn,
}

impl fmt::Display for StepTrace<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { phase, run, scene, scope, what, source } = self;
        write!(f, "{run} `{scene}`: ")?;
        scope.iter().try_for_each(|scope| write!(f, "{scope}: "))?;
        let phase = match phase {
            StepPhase::Began => "began",
            StepPhase::Ended => "ended",
            StepPhase::Withdrawn => "was withdrawn",
        };
        write!(f, "{what} {phase} ({}:{})", source.file(), source.line())
    }
}
