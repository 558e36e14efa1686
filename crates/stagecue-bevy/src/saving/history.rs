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

/// The world's snapshot, if the app has one, or why it could not be taken.
pub(super) type Captured = SceneResult<Option<Snapshot>>;
pub(super) type Points = stagecue::History<Captured>;

/// What [`rewind`](crate::StagecueCommands::rewind) can go back to. Read it as `NonSend<History>`.
pub struct History(pub(crate) Points);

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
    let lacking = || Error::failed("to rewind, add `StagecuePlugin::default().with_rewind(…)`");
    let present = Present::of(world);
    let rewound = present.give_way(world, Continuity::EarlierMoment, |director, _, points| {
        points.ok_or_else(lacking)?.rewind(director, count)
    });
    if !matches!(rewound, Ok(false)) {
        report_load(world, "the earlier line", rewound.map(|_| Vec::new()));
    }
}
