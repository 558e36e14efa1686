//! Where a story's files come from.

pub(crate) mod reader;
#[cfg(feature = "sheet")]
pub(crate) mod sheet;
pub(crate) mod source;

use std::collections::BTreeMap;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use self::reader::{FileError, NamedBy, Reader};
use self::source::Source;
use crate::report::Report;

/// The root that a story is read from. Its files are named by their path from there, with `/`
/// between folders, and the story cannot reach outside it.
#[derive(Clone)]
pub struct Files(Root);

type ReadFn = dyn Fn(&str) -> io::Result<Vec<u8>>;
type ListFn = dyn Fn() -> io::Result<Vec<String>>;

#[derive(Clone)]
enum Root {
    Folder(PathBuf),
    Custom { read: Rc<ReadFn>, list: Rc<ListFn> },
}

impl Files {
    /// The size of the largest file that is read.
    pub const FILE_BYTES: usize = 64 << 20;

    /// The most that one [`Reader`] reads in all. Each file counts as at least 1 KiB.
    const STORY_BYTES: usize = 128 << 20;

    /// The files in and below a folder on disk.
    pub fn folder(root: impl Into<PathBuf>) -> Self {
        Self(Root::Folder(root.into()))
    }

    /// Files held in memory, as pairs of path and content. It suits `include_str!`.
    pub fn embedded<P: Into<String>, C: Into<Vec<u8>>>(
        files: impl IntoIterator<Item = (P, C)>,
    ) -> Self {
        let files: BTreeMap<String, Vec<u8>> =
            files.into_iter().map(|(path, content)| (path.into(), content.into())).collect();
        let paths = Vec::from_iter(files.keys().cloned());
        Self::from_fns(
            move |path| files.get(path).cloned().ok_or(io::ErrorKind::NotFound.into()),
            move || Ok(paths.clone()),
        )
    }

    /// Files that `read` supplies, from an archive or an asset system. The paths it is given are
    /// relative and never contain `..`. They cannot be [listed](Self::list).
    pub fn from_fn(read: impl Fn(&str) -> io::Result<Vec<u8>> + 'static) -> Self {
        Self::from_fns(read, || Err(io::Error::other("`Files::from_fn` cannot list its files")))
    }

    /// Like [`from_fn`](Self::from_fn), with `list` to give the path of every file.
    pub fn from_fns(
        read: impl Fn(&str) -> io::Result<Vec<u8>> + 'static,
        list: impl Fn() -> io::Result<Vec<String>> + 'static,
    ) -> Self {
        Self(Root::Custom { read: Rc::new(read), list: Rc::new(list) })
    }

    /// The path from the root of the file that the file at `from` calls `path`. For a path that
    /// starts at the root, `from` is empty.
    ///
    /// # Errors
    ///
    /// [`FileError::Outside`] if it leaves the root, on any system.
    pub fn resolve(from: &str, path: &str) -> Result<String, FileError> {
        let outside = || FileError::Outside { path: path.to_owned() };
        if path.starts_with(['/', '\\']) {
            return Err(outside());
        }
        let mut parts: Vec<_> = from.split('/').collect();
        parts.pop();
        for part in path.split(['/', '\\']) {
            match part.as_bytes() {
                b"" | b"." => {}
                b".." => drop(parts.pop().ok_or_else(outside)?),
                // Windows reads it as a drive, once `..` has taken away what stands before it.
                [b'A'..=b'Z' | b'a'..=b'z', b':', ..] => return Err(outside()),
                _ => parts.push(part),
            }
        }
        Ok(parts.join("/"))
    }

    /// Begins to read the files of one story.
    pub fn reader(&self) -> Reader<'_> {
        Reader::new(self)
    }

    /// The text of one file that the game or the user has named.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is too large, or is not text.
    pub fn read(&self, path: &str) -> Result<Source, Report> {
        let read = self.reader().read(path, NamedBy::Host);
        read.map_err(|error| error.into_report(self, path))
    }

    /// The path of every file, sorted. On disk it leaves out hidden files and folders, and does not
    /// follow links to folders.
    ///
    /// # Errors
    ///
    /// If a folder cannot be read, or these files cannot be listed.
    pub fn list(&self) -> Result<Vec<String>, FileError> {
        let listed = match &self.0 {
            Root::Folder(root) => list_below(root),
            Root::Custom { list, .. } => list(),
        };
        let mut paths = listed.map_err(|cause| FileError::of(self.shown("."), cause))?;
        paths.sort_unstable();
        Ok(paths)
    }

    /// The name under which messages show `path`.
    pub fn shown(&self, path: &str) -> String {
        self.on_disk(path).map_or_else(|| path.to_owned(), |file| file.display().to_string())
    }

    /// Where `path` is on disk, if these files are those of a [`folder`](Self::folder).
    pub fn on_disk(&self, path: &str) -> Option<PathBuf> {
        if let Root::Folder(root) = &self.0 { Some(root.join(path)) } else { None }
    }

    fn bytes(&self, path: &str, named_by: NamedBy) -> io::Result<Vec<u8>> {
        match &self.0 {
            Root::Folder(root) => read_below(root, path, named_by),
            Root::Custom { read, .. } => read(path),
        }
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Root::Folder(root) => f.debug_tuple("Files").field(root).finish(),
            Root::Custom { .. } => f.debug_struct("Files").finish_non_exhaustive(),
        }
    }
}

fn read_below(root: &Path, path: &str, named_by: NamedBy) -> io::Result<Vec<u8>> {
    let file = root.join(path);
    if named_by == NamedBy::Story {
        // Joining "." makes an empty root mean the working folder.
        if !file.canonicalize()?.starts_with(root.join(".").canonicalize()?) {
            return Err(io::Error::other("a link leads it outside the story's root folder"));
        }
        if !file.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
    }
    let mut bytes = Vec::new();
    File::open(file)?.take(Files::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn list_below(root: &Path) -> io::Result<Vec<String>> {
    let (mut paths, mut folders) = (Vec::new(), vec![String::new()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(root.join(&folder).join("."))? {
            let entry = entry?;
            let name = entry.file_name();
            match name.to_string_lossy() {
                name if name.starts_with('.') => {}
                name if entry.file_type()?.is_dir() => folders.push(format!("{folder}{name}/")),
                name if entry.path().is_file() => paths.push(format!("{folder}{name}")),
                _ => {}
            }
        }
    }
    Ok(paths)
}
