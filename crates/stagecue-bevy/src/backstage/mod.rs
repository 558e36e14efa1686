//! The one place that lends the director out: for a tick, or for an order that a command gave.
//!
//! A tick borrows the director and the world, so the director is then out of the world. An order
//! that comes meanwhile, or while events are being delivered, waits its turn.

pub(crate) mod listening;

use std::collections::VecDeque;
use std::iter;
use std::rc::Rc;
use std::time::Duration;

use bevy_ecs::prelude::*;

use self::listening::Listeners;
use crate::request::{self, Shown};
use crate::run::{self, Roll};
use crate::scene::assets::HeldAssets;
use crate::scene::hearing::Ears;
use crate::{Director, SceneResult, saving, skip};

/// A scene that keeps setting off its own event goes on in the next frame.
const CATCH_UP_ROUNDS: usize = 1_000;

type Order = Box<dyn FnOnce(&mut World)>;
pub(crate) type Registration = Rc<dyn Fn(&mut Director) -> SceneResult>;

#[derive(Default)]
pub(crate) struct Backstage {
    pub(crate) orders: VecDeque<Order>,
    /// Whether a tick or an order is under way.
    pub(crate) is_busy: bool,
    /// Whether orders wait for a story that is being read for the first time.
    pub(crate) awaits_stories: bool,
    /// What the app has registered, so that a harness can do the same to its own directors.
    pub(crate) registrations: Vec<Registration>,
    pub(crate) listeners: Listeners,
    pub(crate) roll: Roll,
    pub(crate) shown: Shown,
    pub(crate) ears: Ears,
    pub(crate) assets: HeldAssets,
    pub(crate) hooks: skip::Hooks,
}

impl Backstage {
    #[track_caller]
    pub(crate) fn of(world: &mut World) -> &mut Self {
        let backstage = world.get_non_send_mut::<Self>();
        backstage.expect("`StagecuePlugin` has not been added to the app yet").into_inner()
    }
}

/// Carries `order` out now if it can, and otherwise as soon as it can, after any earlier one.
pub(crate) fn order(world: &mut World, order: impl FnOnce(&mut World) + 'static) {
    Backstage::of(world).orders.push_back(Box::new(order));
    exclusively(world, |_| {});
}

/// Does `work` and then the waiting orders, unless something of the kind is already under way.
pub(crate) fn exclusively(world: &mut World, work: impl FnOnce(&mut World)) {
    if std::mem::replace(&mut Backstage::of(world).is_busy, true) {
        return;
    }
    listening::connect(world);
    // The game may have used the director itself.
    listening::deliver(world);
    work(world);
    loop {
        listening::deliver(world);
        let backstage = Backstage::of(world);
        let next = (!backstage.awaits_stories).then(|| backstage.orders.pop_front()).flatten();
        let Some(order) = next else { break };
        order(world);
    }
    Backstage::of(world).is_busy = false;
}

/// Only for use within [`exclusively`].
pub(crate) fn lend<T>(world: &mut World, work: impl FnOnce(&mut Director, &mut World) -> T) -> T {
    /// Puts the director back after a panic too, which the explorer catches.
    struct Loan<'w>(&'w mut World, Option<Director>);

    impl Drop for Loan<'_> {
        fn drop(&mut self) {
            self.1.take().into_iter().for_each(|director| self.0.insert_non_send(director));
        }
    }

    let director = world.remove_non_send::<Director>();
    let mut loan = Loan(world, director);
    let output = work(loan.1.as_mut().expect("the director has left the world"), loan.0);
    drop(loan);
    world.flush();
    output
}

/// With no `dt`, scenes react but no frame passes.
pub(crate) fn tick(world: &mut World, dt: Option<Duration>) {
    exclusively(world, |world| run_scenes(world, dt));
}

/// A [`tick`] within [`exclusively`].
pub(crate) fn run_scenes(world: &mut World, dt: Option<Duration>) {
    skip::install_hooks(world);
    run::report_refusals(world);
    let ears = ears(world);
    lend(world, |director, world| {
        // A scene takes in one message or event a round.
        for dt in iter::once(dt).chain(iter::repeat_n(None, CATCH_UP_ROUNDS)) {
            ears.begin_tick(world);
            match dt {
                Some(dt) => director.tick(dt, world),
                None => director.settle(world),
            }
            ears.end_tick();
            if !ears.has_caught() {
                break;
            }
        }
        saving::record_moment(director, world);
    });
    request::despawn_finished(world);
    listening::deliver(world);
}

/// Lets scenes take in the messages and events that they have caught, which no save would hold.
pub(crate) fn prepare_to_save(world: &mut World) {
    let ears = ears(world);
    ears.listen(world);
    if ears.has_caught() {
        run_scenes(world, None);
    }
}

pub(crate) fn end_frame(world: &mut World) {
    // Bevy keeps a message for two frames, and the next tick may be further off.
    ears(world).listen(world);
    Backstage::of(world).shown.end_frame();
}

pub(crate) fn ears(world: &mut World) -> Ears {
    Backstage::of(world).ears.clone()
}
