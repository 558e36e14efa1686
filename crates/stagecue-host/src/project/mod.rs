//! A story's folder on disk.

pub(crate) mod disk;
pub(crate) mod settings;
pub(crate) mod watch;

use std::io;
use std::path::{Component, Path, PathBuf};

use stagecue_story::Files;

use self::settings::ProjectFile;
use crate::error::Error;

/// The folder that a story's paths start from, and that it may not leave.
#[derive(Clone, Debug, Default)]
pub struct Project {
    root: PathBuf,
    /// For one that is not on disk.
    packed: Option<Files>,
}

impl Project {
    /// The project in this folder. The default is the working folder.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), packed: None }
    }

    /// The project that `files` hold, such as those of a game's pack. Its translations are found only if
    /// they can be [listed](Files::list).
    pub fn with_files(files: Files) -> Self {
        files.on_disk("").map_or(Self { root: PathBuf::new(), packed: Some(files) }, Self::new)
    }

    /// The project of `file`, and the file's path from there. Unless `root` is given, that is the
    /// nearest folder around the file that has a [project file](ProjectFile), or else the file's own.
    ///
    /// # Errors
    ///
    /// If the file is a folder, or is outside `root`, or its name is not Unicode.
    pub fn around(file: &Path, root: Option<&Path>) -> Result<(Self, String), Error> {
        let refuse = |why: String| Error::Read { file: file.into(), cause: io::Error::other(why) };
        if file.is_dir() {
            return Err(refuse(
                "it is a folder; name the file in it that the story starts in".into(),
            ));
        }
        let (folder, name) =
            file.parent().zip(file.file_name()).ok_or_else(|| refuse("it is not a file".into()))?;
        // Joining "." makes an empty path mean the working folder.
        let real = |folder: &Path| {
            let real = folder.join(".").canonicalize();
            real.map_err(|error| refuse(format!("{}: {error}", folder.display())))
        };
        let found = root.is_none().then(|| Self::above(folder)).flatten();
        let root = root.or(found.as_deref());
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

    /// The project that `folder` is, or is a part of, and then each other project below it. Each comes
    /// with the paths of its files in the folder, those nearest to its root first.
    ///
    /// # Errors
    ///
    /// As for [`around`](Self::around), and if the folder cannot be listed.
    pub fn within(folder: &Path, root: Option<&Path>) -> Result<Vec<(Self, Vec<String>)>, Error> {
        let (project, inside) = Self::around(&folder.join(ProjectFile::PATH), root)?;
        let prefix = inside.trim_end_matches(ProjectFile::PATH);
        let listed = Files::folder(folder).list();
        let mut paths = listed
            .map_err(|why| Error::Read { file: folder.into(), cause: io::Error::other(why) })?;
        paths.sort_by_key(|path| (path.matches('/').count(), !path.starts_with("main.")));
        let roots = paths
            .iter()
            .filter_map(|path| path.strip_suffix(ProjectFile::PATH))
            .filter(|it| it.ends_with('/'));
        let roots = Vec::from_iter(roots);
        let mut projects = vec![(project, Vec::new())];
        projects.extend(roots.iter().map(|root| (Self::new(folder.join(root)), Vec::new())));
        for path in &paths {
            match roots.iter().rposition(|root| path.starts_with(root)) {
                Some(at) => projects[at + 1].1.push(path[roots[at].len()..].to_owned()),
                None => projects[0].1.push(format!("{prefix}{path}")),
            }
        }
        Ok(projects)
    }

    /// The nearest folder above `folder` that has a project file, unless `folder` has one itself.
    fn above(folder: &Path) -> Option<PathBuf> {
        let real = folder.join(".").canonicalize().ok()?;
        let (steps, root) =
            real.ancestors().enumerate().find(|(_, it)| it.join(ProjectFile::PATH).is_file())?;
        // Messages keep the spelling that the user gave, where that reaches so far.
        let is_root = |it: &&Path| it.join(".").canonicalize().is_ok_and(|it| it == root);
        let spelled = folder.ancestors().nth(steps).filter(is_root).map(Path::to_owned);
        (steps > 0).then(|| spelled.unwrap_or_else(|| folder.join("../".repeat(steps))))
    }

    /// Its folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Its files, for a format to read.
    pub fn files(&self) -> Files {
        self.packed.clone().unwrap_or_else(|| Files::folder(&self.root))
    }
}
