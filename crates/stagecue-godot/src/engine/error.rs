//! What goes wrong, and how Godot is told.

use godot::global::{self, PrintLevel, PrintRecord, PrintSource, print_custom};
use godot::prelude::*;
use stagecue::ErrorKind;
use stagecue_story::wording::{nearest, quoted};
use stagecue_story::{Diagnostic, Report, Severity};

use super::files::Folder;

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{}", first_error(.root, .report))]
    Faulty { root: Folder, report: Report },
    #[error("there is no file {file}{hint}")]
    Missing { file: String, hint: String },
    #[error("there is no story or Rust scene {}{hint}", quoted(.name))]
    Unknown { name: String, hint: String },
    #[error("{0}")]
    Misuse(String),
    #[error(
        "the director cannot be called while a story is working something out, as from a \
         function; pass what the function needs as an argument, or make it an action"
    )]
    MidStep,
    #[error(transparent)]
    Director(#[from] stagecue::Error),
    #[error(transparent)]
    Host(#[from] stagecue_host::Error),
}

impl Error {
    pub(crate) fn misuse(message: impl std::fmt::Display) -> Self {
        Self::Misuse(message.to_string())
    }

    pub(crate) fn code(&self) -> global::Error {
        match self {
            Self::Faulty { .. } => global::Error::ERR_PARSE_ERROR,
            Self::Missing { .. } => global::Error::ERR_FILE_NOT_FOUND,
            Self::Unknown { .. } => global::Error::ERR_DOES_NOT_EXIST,
            Self::Misuse(_) => global::Error::ERR_INVALID_PARAMETER,
            Self::MidStep => global::Error::ERR_LOCKED,
            Self::Director(error) => match error.kind() {
                ErrorKind::Busy { .. } => global::Error::ERR_BUSY,
                ErrorKind::NotRegistered { .. } => global::Error::ERR_DOES_NOT_EXIST,
                ErrorKind::CorruptSave { .. } => global::Error::ERR_FILE_CORRUPT,
                ErrorKind::NewerSave { .. } => global::Error::ERR_FILE_UNRECOGNIZED,
                ErrorKind::Mismatch { .. } => global::Error::ERR_INVALID_DATA,
                _ => global::Error::FAILED,
            },
            Self::Host(_) => global::Error::FAILED,
        }
    }

    /// Sends it to Godot's output and debugger.
    pub(crate) fn show(&self) {
        match self {
            Self::Faulty { root, report } => errors(report).for_each(|it| show_fault(root, it)),
            _ => show_error(self),
        }
    }
}

impl From<Error> for stagecue::Error {
    fn from(error: Error) -> Self {
        if let Error::Director(error) = error { error } else { Self::failed(error) }
    }
}

/// The end of a message about a `name` that is not among `known`. It may be empty.
pub(crate) fn hint<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    did_you_mean(nearest(name, known))
}

pub(crate) fn did_you_mean(name: Option<&str>) -> String {
    name.map(|it| format!("; did you mean {}?", quoted(it))).unwrap_or_default()
}

pub(crate) fn show_error(message: impl std::fmt::Display) {
    global::push_error(vslice![format!("stagecue: {message}")]);
}

pub(crate) fn show_warning(message: impl std::fmt::Display) {
    global::push_warning(vslice![format!("stagecue: {message}")]);
}

/// Shows a fault at its own file and line, which makes it a link in the editor.
pub(crate) fn show_fault(root: &Folder, fault: &Diagnostic) {
    let (file, line) = (root.join(&fault.location().path), fault.line() as u32);
    print_custom(PrintRecord {
        level: match fault.severity() {
            Severity::Warning => PrintLevel::Warn,
            _ => PrintLevel::Error,
        },
        message: &advice(fault),
        rationale: None,
        source: Some(PrintSource { function: "stagecue", file: &file, line }),
        editor_notify: fault.severity() == Severity::Error,
    });
}

pub(crate) fn errors(report: &Report) -> impl Iterator<Item = &Diagnostic> {
    report.diagnostics().iter().filter(|it| it.severity() == Severity::Error)
}

fn advice(fault: &Diagnostic) -> String {
    let help = fault.suggestion().map(|help| format!("; {help}")).unwrap_or_default();
    format!("{}{help}", fault.message())
}

fn first_error(root: &Folder, report: &Report) -> String {
    let placed = |it: &Diagnostic| {
        format!("{}:{}:{}: {}", root.join(&it.location().path), it.line(), it.column(), advice(it))
    };
    errors(report).next().map(placed).unwrap_or_default()
}
