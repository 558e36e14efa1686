//! What goes wrong around a story.

use std::io;
use std::path::PathBuf;

use stagecue_story::wording::quoted;
use stagecue_story::{Report, SetError};

/// Why a file could not be used, or a session could not do as it was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Files have faults, which the report shows in place.
    #[error(transparent)]
    Faulty(#[from] Report),
    /// A file could not be read.
    #[error("cannot read {}: {cause}", .file.display())]
    Read {
        /// The file.
        file: PathBuf,
        /// Why not.
        cause: io::Error,
    },
    /// A file could not be written, and is as it was.
    #[error("cannot write {}: {cause}", .file.display())]
    Write {
        /// The file.
        file: PathBuf,
        /// Why not.
        cause: io::Error,
    },
    /// A story's file is not in or below its root.
    #[error("{} is not below the root {}", .file.display(), .root.display())]
    OutsideRoot {
        /// The file.
        file: PathBuf,
        /// The root.
        root: PathBuf,
    },
    /// Saving there would destroy a file of another kind.
    #[error("{} is not a save, so it will not be overwritten; save under another name", .0.display())]
    NotASave(PathBuf),
    /// A save is damaged, or does not fit the story.
    #[error("cannot load {}: {cause}", .file.display())]
    Load {
        /// The save.
        file: PathBuf,
        /// What is wrong with it.
        cause: stagecue::Error,
    },
    /// The story has no translation into a language.
    #[error("there is no {tag}.ftl in {}; its translations: {}", .folder.display(), if .known.is_empty() { "none".to_owned() } else { .known.join(", ") })]
    NoSuchLanguage {
        /// The language that was asked for.
        tag: String,
        /// Where Fluent files are looked for.
        folder: PathBuf,
        /// The languages that it has.
        known: Vec<String>,
    },
    /// The story has no translation at all.
    #[error("there are no translations in {}", .0.display())]
    NoLanguages(PathBuf),
    /// The story has no variable of a name.
    #[error("the story has no variable {}{}", quoted(.name), .nearest.iter().map(|it| format!("; did you mean {}?", quoted(it))).collect::<String>())]
    NoSuchVariable {
        /// The name that was given.
        name: String,
        /// The one that it may be a slip for.
        nearest: Option<String>,
    },
    /// Several files each have their own variable of a name.
    #[error("several files have their own {}; write it like {}", quoted(.name), quoted(&format!("{}#{}", .path, .name)))]
    AmbiguousVariable {
        /// The name that was given.
        name: String,
        /// One of the files.
        path: String,
    },
    /// A variable refused a value.
    #[error(transparent)]
    Set(#[from] SetError),
}
