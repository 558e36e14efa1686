//! A story's folder on disk.

pub(crate) mod disk;
pub(crate) mod watch;

use std::io;
use std::path::{Component, Path, PathBuf};

use stagecue_story::Files;

use crate::error::Error;

/// The folder that a story's paths start from, and that it may not leave.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Project {
    root: PathBuf,
}

impl Project {
    /// The project in this folder. The default is the working folder.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    /// The project of `file`, which is in the file's own folder unless `root` is given, and the
    /// file's path from there.
    ///
    /// # Errors
    ///
    /// If the file is outside `root`, or its name is not Unicode.
    pub fn around(file: &Path, root: Option<&Path>) -> Result<(Self, String), Error> {
        let refuse = |why: String| Error::Read { file: file.into(), cause: io::Error::other(why) };
        let (folder, name) =
            file.parent().zip(file.file_name()).ok_or_else(|| refuse("it is not a file".into()))?;
        // Joining "." makes an empty path mean the working folder.
        let real = |folder: &Path| {
            let real = folder.join(".").canonicalize();
            real.map_err(|error| refuse(format!("{}: {error}", folder.display())))
        };
        let path = match root {
            None => name.into(),
            Some(root) => {
                let outside = |_| Error::OutsideRoot { file: file.into(), root: root.into() };
                real(folder)?.strip_prefix(real(root)?).map_err(outside)?.join(name)
            }
        };
        let parts: Option<Vec<_>> =
            path.components().map(Component::as_os_str).map(|it| it.to_str()).collect();
        let parts = parts.ok_or_else(|| refuse("its name is not Unicode".into()))?;
        Ok((Self::new(root.unwrap_or(folder)), parts.join("/")))
    }

    /// Its folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Its files, for a format to read.
    pub fn files(&self) -> Files {
        Files::folder(&self.root)
    }
}
