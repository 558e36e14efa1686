//! A save on disk.

use std::fs;
use std::path::Path;

use stagecue::{Error, Save};
use stagecue_host::{SaveFile, read_text, replace_file};

use crate::SceneResult;

const MOST_BYTES: usize = 1 << 30;

pub(crate) fn write(file: &Path, save: &Save) -> SceneResult {
    file.parent().map_or(Ok(()), fs::create_dir_all).map_err(|why| {
        Error::failed(format_args!("cannot make the folder of {}: {why}", file.display()))
    })?;
    let file = SaveFile::new(file).map_err(Error::failed)?;
    replace_file(file.path(), save.to_json().as_bytes()).map_err(Error::failed)
}

pub(crate) fn read(file: &Path) -> SceneResult<Save> {
    Save::from_json(&read_text(file, MOST_BYTES).map_err(Error::failed)?)
}
