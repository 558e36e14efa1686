//! Which files a project has, and which of them have changed.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use stagecue_graph::Format;
use stagecue_story::{FileError, Files};

/// What a file is, going by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Graph(Format),
    Yarn,
    YarnProject,
    /// What ink's compiler writes.
    InkExport,
    /// A translation, the project file, or ink's source.
    Text,
}

impl FileKind {
    pub(crate) fn of(path: &str) -> Option<Self> {
        let lower = path.to_ascii_lowercase();
        Some(match lower.rsplit_once('.')? {
            ("stagecue", "json") | (_, "ftl" | "csv" | "ink") => Self::Text,
            (stem, "json") if stem.ends_with(".ink") => Self::InkExport,
            (_, "yarn") => Self::Yarn,
            (_, "yarnproject") => Self::YarnProject,
            _ => Self::Graph(Format::from_path(path)?),
        })
    }

    /// The same, once its text tells a graph from other JSON.
    pub(crate) fn of_text(path: &str, text: &str) -> Self {
        match Self::of(path).unwrap_or(Self::Text) {
            Self::Graph(Format::Json) if text.contains("\"inkVersion\"") => Self::InkExport,
            Self::Graph(Format::Json)
                if !text.contains("\"nodes\"") || text.contains("\"$defs\"") =>
            {
                Self::Text
            }
            kind => kind,
        }
    }
}

/// The tag of the translation in this file, if it holds one.
pub(crate) fn language_of(path: &str) -> Option<&str> {
    let (tag, extension) = path.strip_prefix("lang/")?.rsplit_once('.')?;
    (extension.eq_ignore_ascii_case("ftl") && !tag.contains('/')).then_some(tag)
}

pub(crate) fn list(root: &Path) -> Result<Vec<Arc<str>>, FileError> {
    let paths = Files::folder(root).list()?.into_iter();
    Ok(paths.filter(|path| FileKind::of(path).is_some()).map(Arc::from).collect())
}

/// What a look at the disk found.
#[derive(Debug, Default)]
pub(crate) struct Look {
    pub paths: Option<Vec<Arc<str>>>,
    pub changed: Vec<Arc<str>>,
}

/// The files as they were at the last look.
#[derive(Debug, Default)]
pub(crate) struct Stamps(HashMap<Arc<str>, Option<(SystemTime, u64)>>);

impl Stamps {
    /// It looks at the `open` files too, which may be hidden or of another kind.
    pub(crate) fn look(&mut self, root: &Path, open: Vec<Arc<str>>) -> Look {
        let paths = list(root).ok();
        let stamp = |path: Arc<str>| {
            let stamp = root.join(&*path).metadata().and_then(|it| Ok((it.modified()?, it.len())));
            (path, stamp.ok())
        };
        let now = HashMap::from_iter(paths.iter().flatten().cloned().chain(open).map(stamp));
        let changed = now.iter().filter(|(path, stamp)| self.0.get(*path) != Some(stamp));
        let changed = changed.map(|(path, _)| path.clone()).collect();
        self.0 = now;
        Look { paths, changed }
    }
}
