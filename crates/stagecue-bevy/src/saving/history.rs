//! Rewinding.

use std::fmt;

use bevy_ecs::prelude::*;
use stagecue::{Error, Moment, Stage};
use tracing::error;

use super::snapshot::{self, Snapshot};
use super::{Present, report_load};
use crate::backstage::{self, Backstage, Continuity, lend};
use crate::request::shown;
use crate::{Director, SceneResult};

/// What [`rewind`](crate::StagecueCommands::rewind) can go back to. Read it as `NonSend<History>`.
pub struct History(pub(crate) stagecue::History<SceneResult<Option<Snapshot>>>);

impl History {
    pub(crate) fn new(director: &mut Director, stage: &Stage, capacity: usize) -> Self {
        let history = stagecue::History::new(director, stage, capacity);
        Self(history.expect("a new director has no role taken"))
    }

    /// The earlier lines and choices, latest first.
    pub fn moments(&self) -> impl Iterator<Item = &Moment> {
        self.0.moments()
    }
}

impl fmt::Debug for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Notes the open line or choice, once nothing is on its way between the scenes and the game.
pub(crate) fn record(world: &mut World) {
    if !world.contains_non_send::<History>()
        || Backstage::of(world).orders.next_kind().is_some()
        || shown::has_unseen(world)
        || backstage::has_caught(world)
    {
        return;
    }
    let Some(mut history) = world.remove_non_send::<History>() else { return };
    let recorded =
        lend(world, |director, world| history.0.record(director, || snapshot::capture(world)));
    world.insert_non_send(history);
    if let Err(error) = recorded {
        error!("there is no rewinding to this line: {error}");
    }
}

pub(crate) fn rewind(world: &mut World, count: usize) {
    let present = Present::of(world);
    let rewound = lend(world, |director, world| match world.get_non_send_mut::<History>() {
        Some(mut history) => history.0.rewind(director, count),
        None => Err(Error::failed("to rewind, add `StagecuePlugin::default().with_rewind(…)`")),
    });
    let Some(rewound) = rewound.transpose() else { return };
    let done = rewound.and_then(|it| present.give_way_to(world, it, Continuity::EarlierMoment));
    report_load(world, "the earlier line", done.map(|()| Vec::new()));
}
