//! A save on disk.

use std::path::Path;

use bevy_ecs::prelude::*;
use stagecue::{Error, OnMismatch, Save};
use stagecue_host::{SaveFile, SaveSlots, read_text};
use tracing::warn;

use crate::SceneResult;

#[derive(Resource, Default)]
struct Slots(SaveSlots);

pub(crate) fn write(world: &mut World, file: &Path, save: &Save) -> SceneResult {
    let written = world.get_resource_or_init::<Slots>().0.write(file, &save.to_json());
    if let Some(copy) = written.map_err(Error::failed)? {
        warn!("{} did not load, so it is kept as {}", file.display(), copy.display());
    }
    Ok(())
}

pub(crate) fn load(world: &mut World, file: &Path) {
    let text = read_text(file, SaveFile::MOST_BYTES).map_err(Error::failed);
    let save = text.and_then(|text| Save::from_json(&text));
    let loaded = save.and_then(|save| super::load(world, &save, OnMismatch::Refuse));
    world.get_resource_or_init::<Slots>().0.note_load(file, &loaded);
    super::report_load(world, file.display(), loaded);
}
