//! Reading the files of one story: each once, and not too much in all.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::{fmt, io};

use super::Files;
use super::source::{Source, Span};
use crate::report::Report;
use crate::report::code::Code;
use crate::report::faults::Fault;
use crate::report::wording::quoted;

/// What the smallest file counts as, since keeping any file takes some memory.
const LEAST_BYTES: usize = 1 << 10;

/// Reads the files of one story. Get it from [`Files::reader`].
#[derive(Debug)]
pub struct Reader<'a> {
    files: &'a Files,
    bytes_left: usize,
    first_names: HashMap<Sameness, String>,
    hasher: RandomState,
}

/// What two names of one file have in common.
#[derive(Debug, PartialEq, Eq, Hash)]
enum Sameness {
    RealPath(PathBuf),
    /// An archive or an asset system may ignore letter case too.
    Caseless {
        path: String,
        content: u64,
    },
}

/// Who asked for a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NamedBy {
    /// The game or the user, who may name a link or a pipe.
    Host,
    /// Another file, which may name only a regular file that is truly below the root.
    Story,
}

/// Why a file gave no text.
#[derive(Debug)]
#[non_exhaustive]
pub enum FileError {
    /// The path leaves the story's root.
    Outside {
        /// The path as it was written.
        path: String,
    },
    /// There is no such file.
    Missing {
        /// The file's name.
        file: String,
    },
    /// It could not be read.
    Unreadable {
        /// The file's name.
        file: String,
        /// What the system said.
        cause: io::Error,
    },
    /// It is over [`Files::FILE_BYTES`].
    TooLarge {
        /// The file's name.
        file: String,
    },
    /// It takes the story's files over 128 MiB in all.
    StoryTooLarge {
        /// The file's name.
        file: String,
    },
    /// The story has read this file under another path, by a link or in other letter case.
    SecondName {
        /// The path that was asked for.
        path: String,
        /// The path that it was first read by.
        first: String,
    },
    /// Its bytes are not text. The report shows where.
    NotText(Report),
}

impl<'a> Reader<'a> {
    pub(super) fn new(files: &'a Files) -> Self {
        let (first_names, hasher) = Default::default();
        Self { files, bytes_left: Files::STORY_BYTES, first_names, hasher }
    }

    /// The text of the file at `path` from the root.
    ///
    /// # Errors
    ///
    /// See [`FileError`].
    pub fn read(&mut self, path: &str, named_by: NamedBy) -> Result<Source, FileError> {
        let path = Files::resolve("", path)?;
        let file = self.files.shown(&path);
        if self.bytes_left == 0 {
            return Err(FileError::StoryTooLarge { file });
        }
        let bytes = match self.files.bytes(&path, named_by) {
            Ok(bytes) => bytes,
            Err(cause) => return Err(FileError::of(file, cause)),
        };
        let left = self.bytes_left.checked_sub(bytes.len().max(LEAST_BYTES));
        self.bytes_left = left.unwrap_or(0);
        match left {
            _ if bytes.len() > Files::FILE_BYTES => return Err(FileError::TooLarge { file }),
            None => return Err(FileError::StoryTooLarge { file }),
            Some(_) => self.claim(&path, &bytes)?,
        }
        Source::decode(&file, &bytes).map(|source| source.at(&path)).map_err(FileError::NotText)
    }

    fn claim(&mut self, path: &str, bytes: &[u8]) -> Result<(), FileError> {
        let real = self.files.on_disk(path).and_then(|file| file.canonicalize().ok());
        let caseless =
            Sameness::Caseless { path: path.to_lowercase(), content: self.hasher.hash_one(bytes) };
        for sameness in real.map(Sameness::RealPath).into_iter().chain([caseless]) {
            let first = self.first_names.entry(sameness).or_insert_with(|| path.to_owned());
            if first != path {
                return Err(FileError::SecondName { path: path.to_owned(), first: first.clone() });
            }
        }
        Ok(())
    }
}

impl FileError {
    pub(super) fn of(file: String, cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::NotFound => Self::Missing { file },
            _ => Self::Unreadable { file, cause },
        }
    }

    /// As a report on the file at `path` itself, for when no other file named it.
    pub fn into_report(self, files: &Files, path: &str) -> Report {
        if let Self::NotText(report) = self {
            return report;
        }
        let source = Source::new(&files.shown(path), String::new()).at(path);
        Report::of(&source, Fault::error(Span::default(), self.to_string()).code(Code::FILE))
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Outside { path } => {
                write!(f, "{} is outside the story's root folder", quoted(path))
            }
            Self::Missing { file } => write!(f, "there is no file {}", quoted(file)),
            Self::Unreadable { file, cause } => write!(f, "cannot read {}: {cause}", quoted(file)),
            Self::TooLarge { file } => {
                write!(f, "{} is over the limit of {} MiB", quoted(file), Files::FILE_BYTES >> 20)
            }
            Self::StoryTooLarge { file } => write!(
                f,
                "with {}, the story's files are over the limit of {} MiB in all",
                quoted(file),
                Files::STORY_BYTES >> 20
            ),
            Self::SecondName { path, first } => write!(
                f,
                "{} is the same file as {}; call it by one name everywhere",
                quoted(path),
                quoted(first)
            ),
            Self::NotText(report) => report.fmt(f),
        }
    }
}

impl std::error::Error for FileError {}
