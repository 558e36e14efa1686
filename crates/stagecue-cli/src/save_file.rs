//! The player's save file: the library's save, with the player's own state under `player`.

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use stagecue::Save;

use crate::failure::Failure;

#[derive(Serialize)]
struct File<'a, P> {
    #[serde(flatten)]
    save: &'a Save,
    player: &'a P,
}

pub(crate) fn write(path: &Path, save: &Save, player: &impl Serialize) -> Result<(), Failure> {
    let bytes = serde_json::to_vec(&File { save, player }).map_err(io::Error::from);
    bytes
        .and_then(|bytes| replace(path, &bytes))
        .map_err(|error| Failure::Story(format!("cannot save to {}: {error}", path.display())))
}

/// Writes beside the target and renames, so that a kill or a full disk leaves the old save whole.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A rename would replace a link, not the file that it points to.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let existing = fs::metadata(&path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))
        .map_err(|error| io::Error::from(error.kind()))?;
    draft.write_all(bytes)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}

/// Hands the director's part to `load`, and gives the player's.
pub(crate) fn read<P: DeserializeOwned>(
    path: &Path,
    load: impl FnOnce(&Save) -> stagecue::Result,
) -> Result<P, Failure> {
    let refuse =
        |why: &dyn Display| Failure::Story(format!("cannot load {}: {why}", path.display()));
    let text = fs::read_to_string(path).map_err(|error| match error.kind() {
        io::ErrorKind::InvalidData => refuse(&"it is not UTF-8 text, as every save is"),
        _ => refuse(&error),
    })?;
    let save = Save::from_json(&text).map_err(|error| refuse(&error))?;
    load(&save).map_err(|error| refuse(&error))?;
    serde_json::from_str::<Value>(text.trim_start_matches('\u{feff}'))
        .and_then(|file| P::deserialize(&file["player"]))
        .map_err(|error| refuse(&format!("its `player` part is missing or damaged: {error}")))
}
