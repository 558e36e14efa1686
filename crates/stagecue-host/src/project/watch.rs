//! Noticing that files have been edited.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

type Stamp = Option<(SystemTime, u64)>;

/// Some files and folders as they last were. It goes by path, so it follows an editor that saves
/// by renaming, and notices a file that was missing.
#[derive(Debug, Default)]
pub struct Watcher(HashMap<PathBuf, Stamp>);

impl Watcher {
    /// Looks at `files` from now on, and no others. Those already known keep their stamp, so no
    /// edit is missed.
    pub fn follow(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        let stamped = files.into_iter().map(|file| {
            let stamp = self.0.get(&file).copied().unwrap_or_else(|| stamp(&file));
            (file, stamp)
        });
        self.0 = stamped.collect();
    }

    /// Whether any has changed since the last look.
    pub fn has_changed(&mut self) -> bool {
        let mut has_changed = false;
        for (file, known) in &mut self.0 {
            has_changed |= std::mem::replace(known, stamp(file)) != *known;
        }
        has_changed
    }
}

fn stamp(file: &Path) -> Stamp {
    file.metadata().and_then(|it| Ok((it.modified()?, it.len()))).ok()
}
