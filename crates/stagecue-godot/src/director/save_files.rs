//! Saves on disk.

use std::cell::RefCell;

use godot::classes::FileAccess;
use stagecue_host::{SaveFile, SaveSlots};
use stagecue_story::Source;

use super::conductor::Conductor;
use crate::engine::error::{Error, Result, show_warning};
use crate::engine::files::{Folder, read};
use crate::engine::on_disk;

thread_local! {
    /// The director that saves may be another level's than the one that loaded.
    static SLOTS: RefCell<SaveSlots> = RefCell::default();
}

impl Conductor {
    pub(super) fn save_file(&self, file: &str) -> Result {
        let path = on_disk(file);
        if file.starts_with("res://") || !path.is_absolute() {
            let why = "an exported game could not; use a path such as user://slot.save";
            return Err(Error::misuse(format!("cannot save to `{file}`, as {why}")));
        }
        let save = self.save()?;
        if let Some(copy) = SLOTS.with_borrow_mut(|slots| slots.write(&path, &save))? {
            show_warning(format_args!("{file} did not load, so it is kept as {}", copy.display()));
        }
        Ok(())
    }

    pub(super) fn load_file(&self, file: &str) -> Result {
        if !FileAccess::file_exists(file) {
            return Err(Error::Missing { file: file.to_owned(), hint: String::new() });
        }
        let loaded = text_of(file).and_then(|text| self.load(&text));
        SLOTS.with_borrow_mut(|slots| slots.note_load(&on_disk(file), &loaded));
        loaded
    }
}

fn text_of(file: &str) -> Result<String> {
    let bytes = read(file, SaveFile::MOST_BYTES)
        .map_err(|why| Error::misuse(format!("cannot read {file}: {why}")))?;
    let source = Source::decode(file, &bytes);
    Ok(source.map_err(|report| Folder::NONE.faulty(report))?.into_text())
}
