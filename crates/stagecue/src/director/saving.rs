//! Saving and loading.

use std::sync::Arc;

use super::host::Director;
use crate::base::error::Result;
use crate::engine::load::build::{Misfit, OnMismatch};
use crate::engine::save::Purpose;
use crate::run::handle::Run;
use crate::save::envelope::Save;
use crate::save::format::SavedDirector;

/// # Saving
impl<G: 'static> Director<G> {
    /// Saves everything that the director owns. Save the game at the same moment.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::ForeignAwait`](crate::ErrorKind) if a run awaits something that is not a step,
    /// [`WillNotReplay`](crate::ErrorKind) if a load would not bring it back as it is, or an error
    /// if some state cannot be written and read back. Each names the place, and no run is harmed.
    pub fn save(&mut self) -> Result<Save> {
        Ok(Save(Arc::new(self.engine.save(Purpose::Storage)?)))
    }

    /// Replaces every run with those in `save`, and gives their handles. Restore the game too.
    ///
    /// Register the scenes and state slots first. Listeners stay connected: they get
    /// [`Event::Loaded`](crate::Event), then the lasting cues, the open ones and the unread ones, in
    /// the order in which they were first sent. The old runs end as cancelled, without their
    /// cleanup, and the calendar reads as in the save.
    ///
    /// # Errors
    ///
    /// If the save is damaged or no longer fits the scenes. The director is then as it was.
    pub fn load(&mut self, save: &Save) -> Result<Vec<Run>> {
        self.load_with(save, OnMismatch::Refuse)?;
        Ok(self.runs())
    }

    /// Like [`load`](Self::load), but can restart or drop the runs that no longer fit, and tells
    /// which those were. Get the handles from [`runs`](Self::runs).
    ///
    /// # Errors
    ///
    /// As for `load`, except for what `on_mismatch` forgives.
    pub fn load_with(&mut self, save: &Save, on_mismatch: OnMismatch) -> Result<Vec<Misfit>> {
        self.engine.load(&save.0, on_mismatch)
    }

    /// Begins a new game, as if an empty save were loaded: no runs, no backlog, fresh state slots.
    ///
    /// # Errors
    ///
    /// Only if a slot's [`State::loaded`](crate::State::loaded) refuses.
    pub fn reset(&mut self, seed: u64) -> Result {
        self.engine.load(&SavedDirector::new_game(seed), OnMismatch::Refuse).map(drop)
    }
}
