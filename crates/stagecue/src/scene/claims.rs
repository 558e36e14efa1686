//! A scene's claims on an arbiter.

use super::handle::{Scene, typed};
use super::step::{Guard, Ignored, Plain, Step};
use crate::arbiter::claim::{Claim, ClaimKind, CommandEnd, Playing, Source, Standing};
use crate::arbiter::resolve::Arbiter;
use crate::codec::encode;
use crate::engine::parts::foreign::ForeignFuture;
use crate::engine::wait::foreign::{Foreign, Purpose, Start};
use crate::journal::identity::{Identity, Kind, StepName};

/// # Arbiters
impl<G: 'static> Scene<G> {
    /// Claims `value` on the [`Arbiter`] that `arbiter` picks from the game, until the guard is
    /// dropped, or the arbiter rescinds the claim or is dropped itself.
    #[track_caller]
    pub fn hold<T: 'static, P: Ord + Copy + 'static>(
        &self,
        arbiter: impl FnOnce(&mut G) -> &mut Arbiter<T, P> + 'static,
        value: T,
        priority: P,
    ) -> Guard {
        let standing = self.standing(ClaimKind::Hold, priority);
        let start: Start =
            Box::new(|game, serial| ending(arbiter(typed(game)).claim(standing, serial, value)));
        let name = StepName::new(&Kind("hold", None), Identity::NONE);
        Guard::new(self.waiting::<_, Ignored>(name, Foreign::new(Purpose::Hold, start)))
    }

    /// Sends a one-shot command to an [`Arbiter`], and tells how it ended. Skip completes it.
    #[track_caller]
    pub fn command<T: PartialEq + 'static, P: Ord + Copy + 'static>(
        &self,
        arbiter: impl FnOnce(&mut G) -> &mut Arbiter<T, P> + 'static,
        value: T,
        priority: P,
    ) -> Step<CommandEnd> {
        let (standing, playing) = (self.standing(ClaimKind::Command, priority), Playing::default());
        let purpose = Purpose::Command(playing.clone());
        let start: Start = Box::new(|game, serial| {
            ending(arbiter(typed(game)).claim_command(standing, serial, value, playing))
        });
        let name = StepName::new(&Kind("command", None), Identity::NONE);
        self.waiting::<_, Plain>(name, Foreign::new(purpose, start))
    }

    fn standing<P>(&self, kind: ClaimKind, priority: P) -> Standing<P> {
        Standing { source: Source::Shared(self.context.scene.clone()), priority, kind }
    }
}

fn ending(claim: Claim) -> ForeignFuture {
    Box::pin(async { encode(&claim.await) })
}
