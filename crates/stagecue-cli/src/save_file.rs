//! The player's save file: the library's save, with the player's own state under `player`.

use std::fmt::Display;
use std::fs;
use std::io;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use stagecue::Save;

use crate::failure::Failure;
use crate::whole_file;

#[derive(Serialize)]
struct File<'a, P> {
    #[serde(flatten)]
    save: &'a Save,
    player: &'a P,
}

pub(crate) fn write(path: &Path, save: &Save, player: &impl Serialize) -> Result<(), Failure> {
    let bytes = serde_json::to_vec(&File { save, player }).map_err(io::Error::from);
    bytes
        .and_then(|bytes| whole_file::replace(path, &bytes))
        .map_err(|error| Failure::Story(format!("cannot save to {}: {error}", path.display())))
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
