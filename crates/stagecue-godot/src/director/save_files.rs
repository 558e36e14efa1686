//! Saves on disk.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::PathBuf;

use godot::classes::FileAccess;
use stagecue_host::{SaveFile, back_up, replace_file};
use stagecue_story::Source;

use super::conductor::Conductor;
use crate::engine::error::{Error, Result, show_warning};
use crate::engine::files::{Folder, read};
use crate::engine::on_disk;

const MOST_BYTES: usize = 1 << 30;

thread_local! {
    /// The saves that did not load. A later patch may load them, so an autosave must not destroy them.
    /// The director that saves may be another level's.
    static REFUSED: RefCell<BTreeSet<PathBuf>> = RefCell::default();
}

impl Conductor {
    pub(super) fn save_file(&self, file: &str) -> Result {
        let path = on_disk(file);
        if file.starts_with("res://") || !path.is_absolute() {
            let why = "an exported game could not; use a path such as user://slot.save";
            return Err(Error::misuse(format!("cannot save to `{file}`, as {why}")));
        }
        let save = self.save()?;
        let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        made.map_err(|why| Error::misuse(format!("cannot make the folder of {file}: {why}")))?;
        SaveFile::new(&path)?;
        if REFUSED.with_borrow(|it| it.contains(&path))
            && let Some(copy) = back_up(&path, save.as_bytes())?
        {
            show_warning(format_args!("{file} did not load, so it is kept as {}", copy.display()));
        }
        replace_file(&path, save.as_bytes())?;
        REFUSED.with_borrow_mut(|it| it.remove(&path));
        Ok(())
    }

    pub(super) fn load_file(&self, file: &str) -> Result {
        if !FileAccess::file_exists(file) {
            return Err(Error::Missing { file: file.to_owned(), hint: String::new() });
        }
        let loaded = text_of(file).and_then(|text| self.load(&text));
        REFUSED.with_borrow_mut(|refused| match loaded {
            Ok(()) => refused.remove(&on_disk(file)),
            Err(_) => refused.insert(on_disk(file)),
        });
        loaded
    }
}

fn text_of(file: &str) -> Result<String> {
    let bytes = read(file, MOST_BYTES)
        .map_err(|why| Error::misuse(format!("cannot read {file}: {why}")))?;
    let source = Source::decode(file, &bytes);
    Ok(source.map_err(|report| Folder::NONE.faulty(report))?.into_text())
}
