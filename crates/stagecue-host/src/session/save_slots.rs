//! The save files of a game that has several.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::save_file::SaveFile;
use crate::error::Error;
use crate::project::disk::{back_up, replace_file};

/// Writes saves wherever the game says. A save that did not load may load after a later patch, so
/// an autosave must not destroy it.
#[derive(Debug, Default)]
pub struct SaveSlots {
    refused: BTreeSet<PathBuf>,
}

impl SaveSlots {
    /// Notes what came of loading `file`.
    pub fn note_load<T, E>(&mut self, file: &Path, outcome: &Result<T, E>) {
        let Ok(file) = file.canonicalize() else { return };
        match outcome {
            Ok(_) => self.refused.remove(&file),
            Err(_) => self.refused.insert(file),
        };
    }

    /// Writes a save's text in one step, and makes its folder if need be. If the file held a save
    /// that did not load, it gives the path of a copy of that.
    ///
    /// # Errors
    ///
    /// If it cannot be written, or holds something other than a save. It is then as it was.
    pub fn write(&mut self, file: &Path, save: &str) -> Result<Option<PathBuf>, Error> {
        let made = file.parent().map_or(Ok(()), fs::create_dir_all);
        made.map_err(|cause| Error::Write { file: file.into(), cause })?;
        SaveFile::new(file)?;
        let refused = file.canonicalize().ok().filter(|file| self.refused.contains(file));
        let copy = if refused.is_some() { back_up(file, save.as_bytes())? } else { None };
        replace_file(file, save.as_bytes())?;
        refused.iter().for_each(|file| _ = self.refused.remove(file));
        Ok(copy)
    }
}
