//! Why an export is refused.

use std::fmt;

use stagecue_story::{Code, Fault, Source, Span};

use super::{LARGEST_EXPORT, VERSIONS};

const HOW_TO_EXPORT: &str = "export it as JSON with a current Inky (File > Export to JSON) or with \
                             `inklecate -o story.ink.json story.ink`";

/// Why a text cannot be played as an ink story. Its message says where, and what to do.
#[derive(Clone, Debug)]
pub struct LoadError {
    refusal: Refusal,
    line: usize,
    column: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Refusal {
    NotAnExport,
    TooLarge,
    Version(i32),
    Damaged(Box<Damage>),
}

#[derive(Clone, Debug)]
pub(crate) struct Damage {
    pub why: String,
    /// In bytes.
    pub offset: usize,
    /// The ink path of the instruction, if it is in one.
    pub path: Option<String>,
}

impl Refusal {
    #[cold]
    pub(crate) fn damaged(offset: usize, why: impl fmt::Display) -> Self {
        Self::Damaged(Box::new(Damage { why: why.to_string(), offset, path: None }))
    }

    pub(crate) fn at(mut self, path: String) -> Self {
        if let Self::Damaged(damage) = &mut self {
            damage.path = Some(path);
        }
        self
    }

    pub(crate) fn locate(self, export: &str) -> LoadError {
        let location = Source::new("", export).locate(self.span());
        LoadError { refusal: self, line: location.line, column: location.column }
    }

    pub(crate) fn to_fault(&self) -> Fault {
        Fault::error(self.span(), self.to_string()).code(Code::SYNTAX).help(self.help())
    }

    fn span(&self) -> Span {
        let offset = if let Self::Damaged(damage) = self { damage.offset } else { 0 };
        (offset..offset).into()
    }

    fn help(&self) -> &'static str {
        match self {
            Self::TooLarge => "split it into several stories",
            Self::Version(version) if version > VERSIONS.end() => {
                "export it as JSON with ink 1.1 or 1.2"
            }
            _ => HOW_TO_EXPORT,
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAnExport => f.write_str(
                "it is not an exported ink story, and ink source cannot be played as it is",
            ),
            Self::TooLarge => {
                write!(f, "the export is over the limit of {} MiB", LARGEST_EXPORT >> 20)
            }
            Self::Version(version) => {
                let (oldest, newest) = VERSIONS.into_inner();
                let age = if *version < oldest { "old" } else { "new" };
                write!(
                    f,
                    "the export is too {age}: it has ink version {version}, and {oldest} to \
                     {newest} can be played"
                )
            }
            Self::Damaged(damage) => {
                f.write_str("the ink export is damaged: ")?;
                damage.path.iter().try_for_each(|path| write!(f, "at `{path}`, "))?;
                f.write_str(&damage.why)
            }
        }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.refusal.fmt(f)?;
        if let Refusal::Damaged(_) = self.refusal {
            write!(f, " (line {} column {})", self.line, self.column)?;
        }
        write!(f, "; {}", self.refusal.help())
    }
}

impl std::error::Error for LoadError {}

/// This lets a game's setup use `?` throughout.
impl From<LoadError> for stagecue::Error {
    fn from(error: LoadError) -> Self {
        Self::failed(error)
    }
}
