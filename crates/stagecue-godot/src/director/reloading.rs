//! Reading the stories: at first need, when the game adds to them, and after an edit.

use std::cell::RefMut;

use super::conductor::Conductor;
use super::runtime::{Runtime, Settings};
use super::showing::OnShow;
use crate::engine::error::{Error, Result};
use crate::engine::is_in_development;
use crate::project::root;
use crate::project::watch::Watch;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reason {
    /// A story that the edit has broken keeps the old ones playing.
    Edit,
    Addition,
}

impl Conductor {
    /// The runtime, with all that the game has added.
    pub(super) fn runtime(&self) -> Result<RefMut<'_, Runtime>> {
        let is_stale = self.built()?.map(|runtime| self.is_stale(&runtime));
        match is_stale {
            None => self.rebuild(Reason::Addition)?,
            Some(true) => self.rebuild(Reason::Addition).unwrap_or_else(|error| error.show()),
            Some(false) => {}
        }
        self.built()?.ok_or_else(freed)
    }

    fn is_stale(&self, runtime: &Runtime) -> bool {
        let has_more = self.registry.take_change()
            && !self.registry.signatures().iter().all(|it| runtime.signatures.contains(it));
        self.set_ups.take_change()
            || has_more
            || self.settings().is_ok_and(|it| it != runtime.settings)
    }

    fn settings(&self) -> Result<Settings> {
        Ok(self.node().ok_or_else(freed)?.bind().settings())
    }

    /// Reads the stories anew, and moves every run over to them. The game hears only of a line or
    /// a choice that has changed: open cues keep their responders, and no action is called twice.
    pub(super) fn rebuild(&self, reason: Reason) -> Result {
        self.built()?;
        self.deliver_answers();
        let (node, settings) = (self.node().ok_or_else(freed)?, self.settings()?);
        let mut slot = self.runtime.borrow_mut();
        let root = match slot.as_mut() {
            Some(old) if old.settings.root == settings.root => old.stories.root.clone(),
            _ => root::find(&settings.root)?,
        };
        self.watch.replace(is_in_development().then(|| Watch::new(root.clone())));
        self.registry.take_change();
        self.set_ups.take_change();
        let seed = node.bind().seed();
        let mut new = Runtime::new(root, settings, seed, &self.registry, &self.set_ups)?;
        if let Some(old) = slot.as_mut() {
            if let Some(faults) =
                new.stories.broken_since(&old.stories).filter(|_| reason == Reason::Edit)
            {
                return Err(faults);
            }
            let refused = |why| Error::misuse(format!("the stories play on as they were: {why}"));
            new.take_over(old).map_err(refused)?;
        } else {
            new.forget_history()?;
        }
        for run in new.director.runs() {
            self.run_object(&run).bind_mut().follow(run);
        }
        // Dropping the old one withdraws its requests, which those sent again then replace.
        let had_runs = slot.replace(new).is_some_and(|old| !old.director.runs().is_empty());
        drop(slot);
        if had_runs {
            self.advance(None)?;
        }
        self.may_have_changed.set(true);
        self.on_show.borrow_mut().iter_mut().for_each(OnShow::forget_locale);
        Ok(())
    }

    pub(super) fn take_up_edits(&self) {
        let watches = self.node().is_some_and(|node| node.bind().watches());
        if watches && self.watch.borrow_mut().as_mut().is_some_and(Watch::has_changed) {
            self.rebuild(Reason::Edit).unwrap_or_else(|error| error.show());
        }
    }
}

fn freed() -> Error {
    Error::misuse("the director has been freed")
}
