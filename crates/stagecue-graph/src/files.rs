//! Where graph files come from.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::limits;
use crate::report::quoted;

/// The root that graphs are read from. Graphs are named by their path from it, with `/` between
/// folders, and a `call` cannot leave it.
#[derive(Clone)]
pub struct Files(Root);

type Reader = dyn Fn(&str) -> io::Result<Vec<u8>>;

#[derive(Clone)]
enum Root {
    Folder(PathBuf),
    Custom(Rc<Reader>),
}

/// Who asked for a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NamedBy {
    Host,
    Graph,
}

impl Files {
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
        Self::from_fn(move |path| files.get(path).cloned().ok_or(io::ErrorKind::NotFound.into()))
    }

    /// Files that `read` supplies, from an archive or an asset system. The paths it is given are
    /// relative and never contain `..`.
    pub fn from_fn(read: impl Fn(&str) -> io::Result<Vec<u8>> + 'static) -> Self {
        Self(Root::Custom(Rc::new(read)))
    }

    /// The name under which messages show `path`.
    pub(crate) fn shown(&self, path: &str) -> String {
        match &self.0 {
            Root::Folder(root) => root.join(path).display().to_string(),
            Root::Custom(_) => path.to_owned(),
        }
    }

    pub(crate) fn read(&self, path: &str, named_by: NamedBy) -> Result<Vec<u8>, String> {
        match &self.0 {
            Root::Folder(root) => read_below(root, path, named_by),
            Root::Custom(read) => read(path),
        }
        .map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => format!("there is no file {}", quoted(&self.shown(path))),
            _ => format!("cannot read {}: {error}", quoted(&self.shown(path))),
        })
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Root::Folder(root) => f.debug_tuple("Files").field(root).finish(),
            Root::Custom(_) => f.debug_struct("Files").finish_non_exhaustive(),
        }
    }
}

fn read_below(root: &Path, path: &str, named_by: NamedBy) -> io::Result<Vec<u8>> {
    let file = root.join(path);
    if named_by == NamedBy::Graph {
        // Joining "." makes an empty root mean the working folder.
        if !file.canonicalize()?.starts_with(root.join(".").canonicalize()?) {
            return Err(io::Error::other("a link leads it outside the story's root folder"));
        }
        if !file.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
    }
    let mut bytes = Vec::new();
    File::open(file)?.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The path from the root of the file that the graph at `from` calls `path`.
pub(crate) fn resolve(from: &str, path: &str) -> Result<String, String> {
    let outside = || format!("{} is outside the story's root folder", quoted(path));
    let has_drive = matches!(path.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', ..]);
    if path.starts_with(['/', '\\']) || has_drive {
        return Err(outside());
    }
    let mut parts: Vec<_> = from.split('/').collect();
    parts.pop();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop().ok_or_else(outside)?),
            _ => parts.push(part),
        }
    }
    Ok(parts.join("/"))
}
