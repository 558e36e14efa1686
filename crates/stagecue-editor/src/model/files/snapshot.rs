//! The project as it is at one moment, unsaved text too, for work on another thread.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use stagecue_host::ProjectFile;
use stagecue_story::{FileError, Files, Location, NamedBy};

use super::buffer::Revision;

/// A byte of a file, as of some revision. The workspace can tell where it is now.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Spot {
    /// The file, from the project's root.
    pub path: Arc<str>,
    pub offset: usize,
    pub revision: Revision,
}

#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    pub root: PathBuf,
    pub paths: Arc<Vec<Arc<str>>>,
    pub(super) open: BTreeMap<Arc<str>, (Arc<str>, Revision)>,
}

impl Snapshot {
    pub(crate) fn files(&self) -> Files {
        let (Self { root, paths, open }, disk) = (self.clone(), Files::folder(&self.root));
        let read = move |path: &str| match open.get(path) {
            Some((text, _)) => Ok(text.as_bytes().to_vec()),
            None => read_inside(&disk, &root, path),
        };
        Files::from_fns(read, move || Ok(paths.iter().map(|path| path.to_string()).collect()))
    }

    /// How many times in a row a search plays a story of the project.
    pub(crate) fn plays(&self) -> u32 {
        ProjectFile::read(&self.files()).unwrap_or_default().plays()
    }

    pub(crate) fn spot(&self, path: &Arc<str>, offset: usize) -> Spot {
        let revision = self.open.get(path).map(|open| open.1).unwrap_or_default();
        Spot { path: path.clone(), offset, revision }
    }

    pub(crate) fn spot_of(&self, location: &Location) -> Spot {
        self.spot(&location.path, location.span.range().start)
    }
}

/// A file's bytes, by the rules for a file that a story names.
fn read_inside(disk: &Files, root: &Path, path: &str) -> io::Result<Vec<u8>> {
    match disk.reader().read(path, NamedBy::Story) {
        Ok(source) => Ok(source.into_text().into_bytes()),
        // Whoever reads these will find the same fault, and show where it is.
        Err(FileError::NotText(_)) => std::fs::read(root.join(path)),
        Err(FileError::Missing { .. }) => Err(io::ErrorKind::NotFound.into()),
        Err(FileError::Unreadable { cause, .. }) => Err(cause),
        Err(other) => Err(io::Error::other(other.to_string())),
    }
}
