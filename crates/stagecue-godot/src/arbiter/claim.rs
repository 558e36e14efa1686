//! A hold or a command as GDScript sees it.

use godot::prelude::*;
use stagecue::{Claim, CommandEnd};

use super::node::Offer;
use crate::engine::emit_later;

/// A hold or a command on a `StagecueArbiter`.
///
/// It stands whether or not you keep it. An action that returns a command waits for it, and a skip
/// completes it. A hold that an action returns lasts until the run ends, and is saved with it.
#[derive(Debug, GodotClass)]
#[class(no_init)]
pub(crate) struct StagecueClaim {
    /// `STANDING`, `COMPLETED`, `RESCINDED` or `PUSHED_OFF`.
    #[var(get, no_set)]
    outcome: PhantomVar<i64>,
    claim: Option<Claim>,
    end: Option<CommandEnd>,
    /// For a hold, its arbiter and what it holds.
    pub(crate) hold: Option<(InstanceId, Offer)>,
    base: Base<RefCounted>,
}

#[godot_api]
impl StagecueClaim {
    /// It still stands.
    #[constant]
    const STANDING: i64 = 0;
    /// The command played to its end.
    #[constant]
    const COMPLETED: i64 = 1;
    /// It was taken back, or its arbiter was freed.
    #[constant]
    const RESCINDED: i64 = 2;
    /// A higher claim outranked the command, before it began or while it played.
    #[constant]
    const PUSHED_OFF: i64 = 3;

    /// It is over, with this `outcome`.
    #[signal]
    fn ended(outcome: i64);

    #[func]
    fn get_outcome(&self) -> i64 {
        match self.end {
            None => Self::STANDING,
            Some(CommandEnd::Completed) => Self::COMPLETED,
            Some(CommandEnd::Rescinded) => Self::RESCINDED,
            Some(CommandEnd::PushedOff) => Self::PUSHED_OFF,
        }
    }

    /// Takes it back, so that the claims below it win again.
    #[func]
    pub(crate) fn rescind(&mut self) {
        self.end_as(CommandEnd::Rescinded);
    }

    /// Ends it now, as if it had played to its end.
    #[func]
    pub(crate) fn complete(&mut self) {
        self.end_as(CommandEnd::Completed);
    }
}

impl StagecueClaim {
    /// Without a claim, it is one that was refused.
    pub(super) fn new(claim: Option<Claim>) -> Gd<Self> {
        let outcome = PhantomVar::default();
        let mut this =
            Gd::from_init_fn(|base| Self { outcome, claim, end: None, hold: None, base });
        this.bind_mut().has_ended();
        this
    }

    pub(crate) fn has_ended(&mut self) -> bool {
        if let Some(end) = self.claim.as_mut().map_or(Some(CommandEnd::Rescinded), Claim::outcome) {
            self.end_as(end);
        }
        self.end.is_some()
    }

    fn end_as(&mut self, end: CommandEnd) {
        if self.end.is_none() {
            self.end = self.claim.take().and_then(|mut it| it.outcome()).or(Some(end));
            emit_later(&self.to_gd().upcast(), "ended", vslice![self.get_outcome()]);
        }
    }
}
