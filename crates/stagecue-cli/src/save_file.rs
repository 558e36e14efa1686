//! Reading and writing a save on disk.

use std::fmt::Display;
use std::path::Path;

use stagecue::Save;

use crate::bounded_file::Limit;
use crate::failure::Failure;
use crate::whole_file;

pub(crate) fn write(path: &Path, save: &Save) -> Result<(), Failure> {
    whole_file::replace(path, save.to_json().as_bytes())
        .map_err(|error| Failure::Story(format!("cannot save to {}: {error}", path.display())))
}

/// Hands the save to `load`, so that its error names the file too.
pub(crate) fn read(
    path: &Path,
    load: impl FnOnce(&Save) -> stagecue::Result,
) -> Result<(), Failure> {
    let refuse =
        |why: &dyn Display| Failure::Story(format!("cannot load {}: {why}", path.display()));
    let text = Limit::SAVE.read_text(path).map_err(|error| refuse(&error))?;
    Save::from_json(&text).and_then(|save| load(&save)).map_err(|error| refuse(&error))
}
