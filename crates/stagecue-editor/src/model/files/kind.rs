//! What a file of a project is.

use stagecue_graph::Format;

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
