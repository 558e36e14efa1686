//! Reading an export, and what there is to know of it before it runs.

mod containers;
mod digest;
mod document;
mod instruction;
mod survey;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt;

use self::containers::Containers;
pub(crate) use self::document::Document;
pub(crate) use self::instruction::Instruction;
use crate::value::ListItems;

const HOW_TO_EXPORT: &str = "export it as JSON with a current Inky (File > Export to JSON) or with \
                             `inklecate -o story.ink.json story.ink`";

#[derive(Default)]
pub(crate) struct Export {
    pub containers: Containers,
    pub items: ListItems,
    /// By knot. What comes before the first knot has an empty name.
    pub digests: BTreeMap<String, String>,
    /// The externals that have no ink function to fall back on.
    pub needed_functions: BTreeSet<String>,
    /// The variables that are passed by reference somewhere.
    pub referenced: HashSet<String>,
    /// The containers whose visits or turns something reads. To keep the others would only stop
    /// the explorer from seeing that a hub has come round.
    pub counted: HashSet<String>,
    pub reads_turns: bool,
    pub draws: bool,
    /// Each command and operator, with the first place that has it.
    pub commands: BTreeMap<String, String>,
    /// The places of the options that are taken, unseen, when there is no other.
    pub fallbacks: HashSet<String>,
}

impl Export {
    /// The runtime runs this container as it loads, where no step limit applies.
    pub(crate) const DECLARATIONS: &str = "global decl";

    pub(crate) fn read(text: &str) -> Result<(Self, Document), LoadError> {
        let document = Document::parse(text)?;
        Ok((survey::survey(&document).map_err(LoadError::damaged)?, document))
    }
}

/// The knot that a path is in, which is empty before the first knot.
pub(crate) fn knot_of(path: &str) -> &str {
    let first = path.split('.').next().unwrap_or_default();
    if first.parse::<usize>().is_ok() { "" } else { first }
}

pub(crate) fn shown_knot(knot: &str) -> String {
    if knot.is_empty() { "the story's opening".to_owned() } else { format!("the knot `{knot}`") }
}

/// Why a text cannot be played as an ink story. Its message says what to do.
#[derive(Clone, Debug)]
pub struct LoadError(String);

impl LoadError {
    pub(crate) fn damaged(why: impl fmt::Display) -> Self {
        Self(format!("the ink export is damaged: {why}; {HOW_TO_EXPORT}"))
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for LoadError {}

/// This lets a game's setup use `?` throughout.
impl From<LoadError> for stagecue::Error {
    fn from(error: LoadError) -> Self {
        Self::failed(error)
    }
}
