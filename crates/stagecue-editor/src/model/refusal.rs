//! Why something that the writer asked for was not done.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use stagecue_story::FileError;

/// Nothing has changed when one of these is given. Each displays as a sentence for the writer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says it")]
pub enum Refusal {
    #[error("{0}")]
    File(#[from] FileError),
    #[error("{0}")]
    Host(#[from] stagecue_host::Error),
    #[error("cannot use the folder {}: {}", .0.display(), .1)]
    Folder(PathBuf, io::Error),
    #[error(
        "there is no file or folder {}; to begin a story, end its name with .json, .c11r or .yarn",
        .0.display()
    )]
    NoSuchTarget(PathBuf),
    #[error("there is a file `{0}` already")]
    FileExists(Arc<str>),
    #[error("end the file's name with .json, .c11r or .yarn")]
    UnknownExtension,
    #[error("`{0}` has changed on disk, and was not saved")]
    ChangedOnDisk(Arc<str>),
    #[error("mend the text of `{0}` first, as it cannot be read as a graph")]
    Unreadable(Arc<str>),
    #[error("that is not written as a graph has it; mend it in the text")]
    Malformed,
    #[error("that is no longer there")]
    Gone,
    #[error("there is no kind of node `{0}` in this format")]
    UnknownKind(String),
    #[error("the name `{0}` is taken, or was used earlier")]
    NameTaken(String),
    #[error("an id cannot be empty")]
    EmptyId,
    #[error(
        "a variable cannot be called `{0}`; use letters, digits and `_`, and start with a letter"
    )]
    BadVariableName(String),
    #[error("an event cannot be linked to a value")]
    EventAndValue,
    #[error("that node has no input for this wire")]
    NoInput,
    #[error("that link would make a cycle; to loop, link to a Jump block")]
    Cycle,
    #[error("{0}")]
    WrongType(String),
    #[error("the clipboard holds no nodes of this file's format")]
    NothingToPaste,
}
