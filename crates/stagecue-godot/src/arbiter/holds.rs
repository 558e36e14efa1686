//! The holds that actions have returned. Each lasts as long as its run, and is saved with it.

use std::cell::{OnceCell, RefCell};

use godot::prelude::*;
use serde::{Deserialize, Serialize};
use stagecue::RunId;

use super::claim::StagecueClaim;
use super::node::StagecueArbiter;
use crate::engine::error::{Error, Result, show_error};
use crate::engine::values::{pack, unpack};

#[derive(Default)]
pub(crate) struct Holds {
    /// Paths start from it.
    pub director: OnceCell<InstanceId>,
    held: RefCell<Vec<Held>>,
}

struct Held {
    saved: SavedHold,
    /// Nothing between a load and the next tick.
    claim: Option<Gd<StagecueClaim>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedHold {
    run: RunId,
    arbiter: String,
    source: String,
    value: String,
    priority: i32,
}

impl Holds {
    pub(crate) fn keep(&self, run: RunId, claim: Gd<StagecueClaim>) -> Result {
        let Some((arbiter, offer)) = claim.bind().hold.clone() else { return Ok(()) };
        let nodes = self.director().zip(Gd::<Node>::try_from_instance_id(arbiter).ok());
        let (director, arbiter) = nodes
            .filter(|(director, arbiter)| director.is_inside_tree() && arbiter.is_inside_tree())
            .ok_or_else(|| {
                Error::misuse("its hold needs the director and the arbiter in the tree")
            })?;
        let saved = SavedHold {
            run,
            arbiter: director.get_path_to(&arbiter).to_string(),
            source: offer.source.to_owned(),
            value: pack(&offer.value).map_err(|why| Error::misuse(format!("its hold: {why}")))?,
            priority: offer.priority,
        };
        self.held.borrow_mut().push(Held { saved, claim: Some(claim) });
        Ok(())
    }

    pub(crate) fn end_with(&self, run: RunId) {
        self.held.borrow_mut().retain(|it| it.saved.run != run);
    }

    pub(crate) fn save(&self) -> Vec<SavedHold> {
        let mut held = self.held.borrow_mut();
        held.retain_mut(|it| it.claim.as_mut().is_none_or(|claim| !claim.bind_mut().has_ended()));
        held.iter().map(|it| it.saved.clone()).collect()
    }

    /// Rescinds all, and has `claim_loaded` make these.
    pub(crate) fn load(&self, saved: Vec<SavedHold>) {
        self.held.replace(saved.into_iter().map(|saved| Held { saved, claim: None }).collect());
    }

    /// It waits for a tick, as the game may make its nodes anew after a load.
    pub(crate) fn claim_loaded(&self) {
        self.held.borrow_mut().retain_mut(|Held { saved, claim }| {
            *claim = claim.take().or_else(|| self.claim(saved));
            claim.is_some()
        });
    }

    fn claim(&self, saved: &SavedHold) -> Option<Gd<StagecueClaim>> {
        let SavedHold { arbiter: path, source, value, priority, .. } = saved;
        let Some(mut arbiter) = self.director()?.try_get_node_as::<StagecueArbiter>(path) else {
            show_error(format_args!("the save has a hold on `{path}`, but no arbiter is there"));
            return None;
        };
        Some(arbiter.bind_mut().hold(source.clone(), unpack(value), *priority))
    }

    fn director(&self) -> Option<Gd<Node>> {
        Gd::try_from_instance_id(*self.director.get()?).ok()
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.claim.iter_mut().for_each(|claim| claim.bind_mut().rescind());
    }
}
