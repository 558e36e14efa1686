//! Noticing that files have been edited.

use std::path::PathBuf;
use std::time::SystemTime;

use stagecue::Director;

use crate::failure::Failure;

/// A story whose files can be swapped in while it plays.
pub(crate) trait Reload<G> {
    /// The files, and folders, in which a change calls for a reload.
    fn files(&self) -> Vec<PathBuf>;

    /// On failure, the story plays on as it was.
    fn reload(&mut self, director: &mut Director<G>) -> Result<(), Failure>;
}

/// Some files as they last were. It goes by path, so it follows an editor that saves by renaming.
#[derive(Default)]
pub(crate) struct Stamps(Vec<(PathBuf, Option<(SystemTime, u64)>)>);

impl Stamps {
    pub(crate) fn of(files: impl IntoIterator<Item = PathBuf>) -> Self {
        let stamped = files.into_iter().map(|file| {
            let stamp = file.metadata().and_then(|it| Ok((it.modified()?, it.len())));
            (file, stamp.ok())
        });
        Self(stamped.collect())
    }

    /// Whether any has changed since the last look.
    pub(crate) fn have_changed(&mut self) -> bool {
        let now = Self::of(self.0.iter().map(|(file, _)| file.clone()));
        std::mem::replace(self, now).0 != self.0
    }

    /// Looks at `files` from now on. Those already known keep their stamp, so no edit is missed.
    pub(crate) fn follow(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        let known = std::mem::replace(self, Self::of(files));
        for (file, stamp) in &mut self.0 {
            *stamp = known.0.iter().find(|(it, _)| it == file).map_or(*stamp, |(_, old)| *old);
        }
    }
}
