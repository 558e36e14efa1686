//! The project file: who may speak, what the game can do, and its blocks.

mod check;
mod read;

use std::collections::BTreeMap;

use stagecue_graph::Catalog;
use stagecue_story::{Code, Fault, FileError, Files, NamedBy, Report, Source, Span, Type};

/// What `stagecue.json` in a story's root says. Without that file, it allows everything.
///
/// ```
/// use stagecue_host::ProjectFile;
/// use stagecue_story::Files;
///
/// let files = Files::embedded([("stagecue.json", r#"{ "cast": { "Mara": { "variants": ["sad"] } } }"#)]);
/// assert_eq!(ProjectFile::read(&files)?.cast().unwrap()["Mara"].variants, ["sad"]);
/// # Ok::<(), stagecue_story::Report>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ProjectFile {
    cast: Option<BTreeMap<String, Speaker>>,
    actions: Option<BTreeMap<String, ActionSignature>>,
    blocks: Option<(String, Catalog)>,
    plays: Option<u32>,
}

/// One of a project's cast.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Speaker {
    /// The portraits or voices that a line may ask for.
    pub variants: Vec<String>,
    /// Who this is, for translators and actors.
    pub doc: Option<String>,
}

/// What one of a project's actions takes and gives.
#[derive(Clone, Debug, Default)]
struct ActionSignature {
    args: Vec<Type>,
    result: Option<Type>,
}

impl ProjectFile {
    /// Its path from the story's root.
    pub const PATH: &str = "stagecue.json";

    /// Reads the project file of these files, and the list of blocks that it names.
    ///
    /// # Errors
    ///
    /// If either is faulty.
    pub fn read(files: &Files) -> Result<Self, Report> {
        match files.reader().read(Self::PATH, NamedBy::Story) {
            Ok(source) => read::settings(files, &source),
            Err(FileError::Missing { .. }) => Ok(Self::default()),
            Err(error) => Err(error.into_report(files, Self::PATH)),
        }
    }

    /// The speakers by name, if it lists them.
    pub fn cast(&self) -> Option<&BTreeMap<String, Speaker>> {
        self.cast.as_ref()
    }

    /// The names of its actions, if it lists them.
    pub fn actions(&self) -> Option<impl Iterator<Item = &str>> {
        self.actions.as_ref().map(|actions| actions.keys().map(String::as_str))
    }

    /// The game's own blocks, if it names a list of them.
    pub fn blocks(&self) -> Option<&Catalog> {
        self.blocks.as_ref().map(|(_, catalog)| catalog)
    }

    /// How many times in a row a search plays a story, as a player who comes back does. Once, unless it
    /// says otherwise.
    pub fn plays(&self) -> u32 {
        self.plays.unwrap_or(1)
    }

    /// The paths that it was read from, or would have been. None of them is a story.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        [Self::PATH].into_iter().chain(self.blocks.iter().map(|(path, _)| path.as_str()))
    }
}

fn read_blocks(
    files: &Files,
    project: &Source,
    path: &str,
    span: Span,
) -> Result<(String, Catalog), Report> {
    let source = files.reader().read(path, NamedBy::Story).map_err(|error| match error {
        FileError::NotText(report) => report,
        error => Report::of(project, Fault::error(span, error.to_string()).code(Code::FILE)),
    })?;
    match Catalog::from_json(source.text()) {
        Ok(catalog) => Ok((source.path().to_owned(), catalog)),
        Err(why) => Err(Report::of(&source, Fault::error(Span::default(), why.to_string()))),
    }
}
