//! The stories that actions under way have played.
//!
//! A load calls such an action again. Its `play` then gives the run that it had, or how that ended.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use serde::{Deserialize, Serialize};
use stagecue::{Outcome, Run, RunId, Stage};

use crate::cues::open::Open;

#[derive(Default)]
pub(super) struct Plays(RefCell<Vec<Played>>);

struct Played {
    saved: SavedPlay,
    /// Nothing from a load until the action plays it again.
    action: Option<Weak<Open>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedPlay {
    by: Caller,
    /// What `play` was given.
    story: String,
    pub run: RunId,
    pub scene: String,
    pub stage: Stage,
    pub outcome: Option<Outcome>,
}

/// An action, as it is known after a load.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Caller {
    run: RunId,
    action: String,
}

impl Caller {
    fn of(open: &Open) -> Option<Self> {
        let asked = open.asked()?;
        Some(Self { run: asked.run()?, action: asked.call()?.0.to_owned() })
    }
}

impl Plays {
    pub(super) fn note(&self, action: &Rc<Open>, story: &str, run: &Run) {
        let Some(by) = Caller::of(action) else { return };
        let (story, scene, stage) = (story.to_owned(), run.scene().to_owned(), run.stage().clone());
        let saved = SavedPlay { by, story, run: run.id(), scene, stage, outcome: None };
        self.0.borrow_mut().push(Played { saved, action: Some(Rc::downgrade(action)) });
    }

    pub(super) fn note_end(&self, run: RunId, outcome: &Outcome) {
        self.0.borrow_mut().retain_mut(|it| {
            if it.saved.run == run {
                it.saved.outcome = Some(outcome.clone());
            }
            it.saved.by.run != run && it.is_needed()
        });
    }

    /// A new call has no claim on what an earlier one has not played again.
    pub(super) fn note_new_call(&self, action: &Open) {
        if let Some(by) = Caller::of(action) {
            self.0.borrow_mut().retain(|it| it.action.is_some() || it.saved.by != by);
        }
    }

    /// The first play of `story` that `action` had made before the load, and has not made since.
    pub(super) fn take_up(&self, action: &Rc<Open>, story: &str) -> Option<SavedPlay> {
        let (by, mut plays) = (Caller::of(action)?, self.0.borrow_mut());
        let mut left = plays.iter_mut().filter(|it| it.action.is_none());
        let played = left.find(|it| it.saved.by == by && it.saved.story == story)?;
        played.action = Some(Rc::downgrade(action));
        Some(played.saved.clone())
    }

    pub(super) fn save(&self) -> Vec<SavedPlay> {
        self.0.borrow().iter().filter(|it| it.is_needed()).map(|it| it.saved.clone()).collect()
    }

    pub(super) fn load(&self, saved: Vec<SavedPlay>) {
        self.0.replace(saved.into_iter().map(|saved| Played { saved, action: None }).collect());
    }
}

impl Played {
    fn is_needed(&self) -> bool {
        self.action.as_ref().is_none_or(|it| it.upgrade().is_some_and(|it| it.is_tracked()))
    }
}
