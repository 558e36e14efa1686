//! A story's variables, as tools see them.

use std::fmt;

use stagecue::RunId;

use crate::report::wording::quoted;

/// One variable and its value. It displays as a row of a debugger: `gold = 3`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variable {
    /// Which it is.
    pub id: VariableId,
    /// Its value. This is JSON because a format may have types of its own, such as ink's lists.
    pub value: serde_json::Value,
}

/// Names one variable of a story.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VariableId {
    /// Its name as the writer spells it, with any sigil.
    pub name: String,
    /// Who has it.
    pub owner: Owner,
}

/// Who has a variable.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Owner {
    /// All of the story shares it.
    Story,
    /// The file at this path has its own.
    File(String),
    /// This run has its own.
    Run(RunId),
}

/// Why a variable kept its value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SetError {
    /// The story has no such variable on this director.
    Unknown(VariableId),
    /// It is a constant, or is worked out from others.
    ReadOnly(VariableId),
    /// It cannot hold the value.
    Unfit {
        /// The variable.
        variable: VariableId,
        /// What it can hold, such as `an int`.
        wanted: String,
    },
}

impl Variable {
    /// A variable with this value.
    pub fn new(id: VariableId, value: impl Into<serde_json::Value>) -> Self {
        Self { id, value: value.into() }
    }
}

impl VariableId {
    /// The variable of this name that `owner` has.
    pub fn new(owner: Owner, name: impl Into<String>) -> Self {
        Self { name: name.into(), owner }
    }
}

/// The variable of this name that all of the story shares.
impl From<&str> for VariableId {
    fn from(name: &str) -> Self {
        Self::new(Owner::Story, name)
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.id.name, self.value)?;
        if let Owner::File(path) = &self.id.owner { write!(f, " ({path})") } else { Ok(()) }
    }
}

impl fmt::Display for SetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown(id) => write!(f, "the story has no variable {}", quoted(&id.name)),
            Self::ReadOnly(id) => write!(f, "{} cannot be changed", quoted(&id.name)),
            Self::Unfit { variable, wanted } => {
                write!(f, "{} can only be set to {wanted}", quoted(&variable.name))
            }
        }
    }
}

impl std::error::Error for SetError {}

impl From<SetError> for stagecue::Error {
    fn from(error: SetError) -> Self {
        Self::failed(error)
    }
}
