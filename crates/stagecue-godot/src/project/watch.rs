//! Noticing that a writer has saved.

use std::time::{Duration, Instant};

use stagecue_host::Watcher;

use super::kinds::is_source;
use crate::engine::files::Folder;
use crate::engine::on_disk;

const INTERVAL: Duration = Duration::from_millis(300);

#[derive(Debug)]
pub(crate) struct Watch {
    root: Folder,
    sources: Vec<String>,
    files: Watcher,
    /// A folder changes when a file in it is made, moved or deleted.
    folders: Watcher,
    last_look: Instant,
}

impl Watch {
    pub(crate) fn new(root: Folder) -> Self {
        let (sources, files, folders) = Default::default();
        let mut watch = Self { root, sources, files, folders, last_look: Instant::now() };
        watch.list_anew();
        watch
    }

    /// It looks only now and then, so ask in every frame.
    pub(crate) fn has_changed(&mut self) -> bool {
        if self.last_look.elapsed() < INTERVAL {
            return false;
        }
        self.last_look = Instant::now();
        self.files.has_changed() | (self.folders.has_changed() && self.list_anew())
    }

    fn list_anew(&mut self) -> bool {
        let (mut listing, root) = (self.root.list(), on_disk(&self.root.join("")));
        listing.files.retain(|path| is_source(path));
        self.folders.follow(listing.folders.iter().map(|path| root.join(path)));
        self.files.follow(listing.files.iter().map(|path| root.join(path)));
        std::mem::replace(&mut self.sources, listing.files) != self.sources
    }
}
