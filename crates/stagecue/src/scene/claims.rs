//! A scene's claims on an arbiter.
//!
//! A claim is a foreign future that owns its [`Claim`](crate::Claim). Tearing down a run drops it,
//! and the first tick after a load starts it again, so no claim is doubled or left behind, whether
//! or not the game was restored too.

use super::Scene;
use super::order::{ForeignKind, StartForeign, Work};
use super::step::{Guard, Step, plain};
use crate::arbiter::{Arbiter, ClaimKind, CommandEnd, Source};
use crate::codec::encode;
use crate::identity::{Identity, Kind, StepName};

/// # Arbiters
impl<G: 'static> Scene<G> {
    /// Claims `value` on the [`Arbiter`] that `arbiter` picks from the game, until the guard is
    /// dropped.
    #[track_caller]
    pub fn hold<T: 'static, P: Ord + Copy + 'static>(
        &self,
        arbiter: impl FnOnce(&mut G) -> &mut Arbiter<T, P> + 'static,
        value: T,
        priority: P,
    ) -> Guard {
        let claim = claim(arbiter, ClaimKind::Hold, value, priority);
        let start: StartForeign<G> = Box::new(|game, claimant| {
            let claim = claim(game, claimant);
            Box::pin(async {
                let _held = claim;
                std::future::pending().await
            })
        });
        let work = Work::Foreign(start, ForeignKind::Hold);
        Guard::new(self.step::<()>(StepName::new(&Kind("hold", None), Identity::NONE), work, plain))
    }

    /// Sends a one-shot command to an [`Arbiter`], and tells how it ended. Skip completes it.
    #[track_caller]
    pub fn command<T: 'static, P: Ord + Copy + 'static>(
        &self,
        arbiter: impl FnOnce(&mut G) -> &mut Arbiter<T, P> + 'static,
        value: T,
        priority: P,
    ) -> Step<CommandEnd> {
        let start = claim(arbiter, ClaimKind::Command, value, priority);
        let work = Work::Foreign(start, ForeignKind::Command);
        self.step(StepName::new(&Kind("command", None), Identity::NONE), work, plain)
    }
}

fn claim<G, T: 'static, P: Ord + Copy + 'static>(
    arbiter: impl FnOnce(&mut G) -> &mut Arbiter<T, P> + 'static,
    kind: ClaimKind,
    value: T,
    priority: P,
) -> StartForeign<G> {
    Box::new(move |game, claimant| {
        let source = Source::Shared(claimant.scene);
        let claim = arbiter(game).claim(source, claimant.serial, kind, value, priority);
        Box::pin(async { encode(&claim.await) })
    })
}
