//! Keeping the progress that `--save` is to keep, whichever way play stops.

use std::path::Path;

use stagecue::Save;
use stagecue_host::Game;

use super::Playing;
use crate::console::failure::Failure;

impl<G: Game> Playing<G> {
    pub(crate) fn load_from(&mut self, file: &Path) -> Result<(), Failure> {
        self.session.load_from(file)?;
        self.save_file.iter_mut().for_each(|own| own.note_loaded(file));
        Ok(())
    }

    /// Notes where the player is, as a run that fails leaves nothing to save.
    pub(crate) fn note_progress(&mut self) {
        if self.save_file.is_some() {
            self.checkpoint = self.session.save().ok().or(self.checkpoint.take());
        }
    }

    /// Writes the save file, if there is one, and gives the news of that. The open cues must still
    /// be held, as dropping one answers it.
    pub(crate) fn keep_progress(&mut self) -> Result<Option<String>, Failure> {
        if self.save_file.is_none() {
            return Ok(None);
        }
        let save = self.session.save()?;
        self.write(&save)
    }

    /// Like `keep_progress`, with the progress that was last noted.
    pub(crate) fn keep_noted_progress(&mut self) -> Result<Option<String>, Failure> {
        self.checkpoint.take().map_or(Ok(None), |save| self.write(&save))
    }

    /// Keeps what can be kept after play has stopped, early or by `failure`.
    pub(crate) fn keep_after(
        &mut self,
        failure: Option<&Failure>,
    ) -> Result<Option<String>, Failure> {
        let has_failed = matches!(failure, Some(Failure::Story(_)));
        if has_failed || self.session.director().runs().is_empty() {
            return self.keep_noted_progress();
        }
        self.keep_progress()
    }

    fn write(&mut self, save: &Save) -> Result<Option<String>, Failure> {
        let Some(file) = &mut self.save_file else { return Ok(None) };
        let copy = file.write(save)?;
        let copy = copy.map(|copy| format!(" The earlier save is kept as {}.", copy.display()));
        self.checkpoint = None;
        Ok(Some(format!("Saved to {}.{}", file.path().display(), copy.unwrap_or_default())))
    }
}
