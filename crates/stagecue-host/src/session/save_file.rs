//! A save on disk.

use std::path::{Path, PathBuf};

use stagecue::Save;

use super::Session;
use super::progress::Game;
use crate::error::Error;
use crate::project::disk::{back_up, check_writable, read_text, replace_file};

/// The file that a session saves to. It never overwrites anything but a save, and keeps a copy of
/// any save that the session neither loaded nor wrote.
#[derive(Debug)]
pub struct SaveFile {
    path: PathBuf,
    is_ours: bool,
}

impl SaveFile {
    /// The largest save that is read from a file.
    pub const MOST_BYTES: usize = 1 << 30;

    /// Makes sure, before any progress is at stake, that a save can go there.
    ///
    /// # Errors
    ///
    /// If it cannot be written, or holds something other than a save.
    pub fn new(path: impl Into<PathBuf>) -> Result<Self, Error> {
        let path = path.into();

        if path.is_file() && !read_text(&path, Self::MOST_BYTES).is_ok_and(|text| is_save(&text)) {
            return Err(Error::NotASave(path));
        }
        check_writable(&path).map(|()| Self { path, is_ours: false })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Notes that the session has loaded `file`. If that is this one, saving carries its progress
    /// on, and needs no copy.
    pub fn note_loaded(&mut self, file: &Path) {
        self.is_ours |=
            file.canonicalize().is_ok_and(|it| self.path.canonicalize().ok() == Some(it));
    }

    /// Notes that the session has begun a new game, so that the next save keeps a copy of the old one.
    pub fn note_restarted(&mut self) {
        self.is_ours = false;
    }

    /// Writes the save in one step, and gives the path of the copy if it kept one.
    ///
    /// # Errors
    ///
    /// If it cannot be written. The file is then as it was.
    pub fn write(&mut self, save: &Save) -> Result<Option<PathBuf>, Error> {
        let json = save.to_json();
        let copy = if self.is_ours { None } else { back_up(&self.path, json.as_bytes())? };
        replace_file(&self.path, json.as_bytes())?;
        self.is_ours = true;
        Ok(copy)
    }
}

/// One that is damaged, or from a later release, is a save all the same.
fn is_save(text: &str) -> bool {
    let opening = text.split(',').nth(1).unwrap_or_default();
    "{\"format\":".starts_with(text)
        || opening.trim_start().starts_with("\"checksum\"")
        || Save::from_json(text).is_ok()
}

impl<G: Game> Session<G> {
    /// Goes on from the save in `file`.
    ///
    /// # Errors
    ///
    /// If it cannot be read or [loaded](Self::load). The session is then as it was.
    pub fn load_from(&mut self, file: &Path) -> Result<(), Error> {
        let save = Save::from_json(&read_text(file, SaveFile::MOST_BYTES)?);
        save.and_then(|save| self.load(&save))
            .map_err(|cause| Error::Load { file: file.into(), cause })
    }
}
