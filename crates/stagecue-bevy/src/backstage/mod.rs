//! The one place that lends the director out: for a tick, or for an order that a command gave.
//!
//! A tick borrows the director and the world, so the director is then out of the world. An order
//! that comes meanwhile, or while events are being delivered, waits its turn.

pub(crate) mod listening;
pub(crate) mod orders;

use std::iter;
use std::rc::Rc;
use std::time::Duration;

use bevy_ecs::prelude::*;

use self::listening::Listeners;
use self::orders::{Kind, Orders};
use crate::request::shown::{self, Shown};
use crate::run::roll::{self, Roll};
use crate::saving::history;
use crate::scene::hearing::Ears;
use crate::{Director, SceneResult, skip};

/// A scene that keeps setting off its own event goes on in the next frame.
const CATCH_UP_ROUNDS: usize = 1_000;

pub(crate) type Registration = Rc<dyn Fn(&mut Director) -> SceneResult>;

#[derive(Default)]
pub(crate) struct Backstage {
    pub(crate) orders: Orders,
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
    pub(crate) hooks: skip::Hooks,
    /// That of the load which is about to be delivered.
    pub(crate) continuity: Continuity,
}

/// How the game after a load stands to the game before it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Continuity {
    #[default]
    AnotherGame,
    /// A rewind. Runs keep their entities.
    EarlierMoment,
    /// A story's reload, or a load that was taken back. Told cues stay too.
    SameMoment,
}

impl Backstage {
    #[track_caller]
    pub(crate) fn of(world: &mut World) -> &mut Self {
        let backstage = world.get_non_send_mut::<Self>();
        backstage.expect("`StagecuePlugin` has not been added to the app yet").into_inner()
    }
}

/// Carries `order` out now if it can, and otherwise as soon as it can.
pub(crate) fn order(world: &mut World, kind: Kind, order: impl FnOnce(&mut World) + 'static) {
    Backstage::of(world).orders.push(kind, Box::new(order));
    catch_up(world);
}

/// Delivers what the director has sent, and carries out the orders that need wait no longer.
pub(crate) fn catch_up(world: &mut World) {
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
        if Backstage::of(world).awaits_stories || is_save_waiting(world) {
            break;
        }
        let Some(order) = Backstage::of(world).orders.pop() else { break };
        order(world);
    }
    Backstage::of(world).is_busy = false;
}

fn is_save_waiting(world: &mut World) -> bool {
    Backstage::of(world).orders.next_kind() == Some(Kind::Save) && shown::has_unseen(world)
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
    // A save goes first, and scenes wait with it, or they could keep it waiting for good.
    catch_up(world);
    exclusively(world, |world| {
        if !is_save_waiting(world) {
            run_scenes(world, dt);
        }
    });
    // Last, so that the moment holds all that the game has done about this tick.
    exclusively(world, history::record);
}

/// Only for use within [`exclusively`]. What the scenes send stays unread until it is delivered.
pub(crate) fn run_scenes(world: &mut World, dt: Option<Duration>) {
    skip::install_hooks(world);
    roll::dismiss_unplayed(world);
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
    });
    shown::despawn_finished(world);
}

/// Lets scenes take in the messages and events that they have caught, which no save would hold.
pub(crate) fn prepare_to_save(world: &mut World) {
    if has_caught(world) {
        run_scenes(world, None);
    }
}

pub(crate) fn has_caught(world: &mut World) -> bool {
    let ears = ears(world);
    ears.listen(world);
    ears.has_caught()
}

pub(crate) fn end_frame(world: &mut World) {
    // Bevy keeps a message for two frames, and the next tick may be further off.
    ears(world).listen(world);
    shown::end_frame(world);
    catch_up(world);
}

pub(crate) fn ears(world: &mut World) -> Ears {
    Backstage::of(world).ears.clone()
}

/// The game is free to have despawned it first.
pub(crate) fn despawn(world: &mut World, entity: Entity) {
    if let Ok(entity) = world.get_entity_mut(entity) {
        entity.despawn();
    }
}
