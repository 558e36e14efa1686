//! The faults of a story's files, as people are shown them.

mod allowed;
pub(crate) mod code;
mod doubts;
pub(crate) mod faults;
pub mod wording;

use std::cell::LazyCell;
use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use self::allowed::Allowed;
use self::code::Code;
use self::faults::{Fault, Faults, Tally};
use crate::files::Files;
use crate::files::source::{Location, Source};

/// How many errors, and how many warnings, of a whole story are listed.
const LISTED: usize = 10_000;
/// How many characters are shown on each side of a fault, since a file may be one long line.
const CONTEXT: usize = 100;

/// Everything that a check found, in file order. It displays as a compiler's messages do.
#[derive(Clone, Default)]
pub struct Report {
    diagnostics: Vec<Diagnostic>,
    listed: Tally,
    unlisted: usize,
}

/// Whether a fault stops a story from playing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The story is refused.
    Error,
    /// The story plays, but perhaps not as its writer meant.
    Warning,
}

/// One fault, and its place.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    fault: Fault,
    location: Location,
    excerpt: String,
    marked: Range<usize>,
}

impl Report {
    /// A report on one file.
    pub fn of(source: &Source, faults: impl Into<Faults>) -> Self {
        let mut report = Self::default();
        report.add(source, faults);
        report
    }

    /// A report on files that are read again for it, each by its path.
    pub fn of_files(
        files: &Files,
        faults: impl IntoIterator<Item = (impl AsRef<str>, Faults)>,
    ) -> Self {
        let mut report = Self::default();
        for (path, faults) in faults.into_iter().filter(|(_, faults)| !faults.is_empty()) {
            // A pipe cannot be read twice, and its faults are then shown without their lines.
            let can_read = files.on_disk(path.as_ref()).is_none_or(|file| file.is_file());
            let source = can_read.then(|| files.read(path.as_ref()).ok()).flatten();
            report.add(
                &source.unwrap_or_else(|| Source::new(&files.shown(path.as_ref()), "")),
                faults,
            );
        }
        report
    }

    /// Adds the faults of one more file, but for the warnings that it [allows](Code).
    pub fn add(&mut self, source: &Source, faults: impl Into<Faults>) {
        let (faults, unlisted) = faults.into().into_sorted();
        self.unlisted += unlisted;
        let allowed = LazyCell::new(|| Allowed::of(source.text()));
        for fault in faults {
            let location = source.locate(fault.span);
            let is_allowed =
                fault.severity == Severity::Warning && allowed.has(location.line, fault.kind());
            if !is_allowed && self.has_room(fault.severity) {
                let (excerpt, marked) = excerpt(source.text(), fault.span.range());
                self.diagnostics.push(Diagnostic { fault, location, excerpt, marked });
            }
        }
    }

    /// Adds all that another report holds.
    pub fn append(&mut self, other: Self) {
        self.unlisted += other.unlisted;
        for diagnostic in other.diagnostics {
            if self.has_room(diagnostic.severity()) {
                self.diagnostics.push(diagnostic);
            }
        }
    }

    /// The errors and warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// How many more faults there are. Only the first 1,000 errors and 1,000 warnings of a file are
    /// listed, and 10,000 of each in all.
    pub fn unlisted(&self) -> usize {
        self.unlisted
    }

    /// Whether anything was found that stops the story from playing.
    pub fn has_errors(&self) -> bool {
        self.listed.errors > 0
    }

    fn has_room(&mut self, severity: Severity) -> bool {
        let has_room = self.listed.count(severity) <= LISTED;
        self.unlisted += usize::from(!has_room);
        has_room
    }
}

impl Diagnostic {
    /// Error or warning.
    pub fn severity(&self) -> Severity {
        self.fault.severity
    }

    /// What kind of fault it is.
    pub fn code(&self) -> Code {
        self.fault.kind()
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.fault.message
    }

    /// What to try.
    pub fn suggestion(&self) -> Option<&str> {
        self.fault.help.as_deref()
    }

    /// The file and the span.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// The file's name.
    pub fn file(&self) -> &str {
        &self.location.file
    }

    /// The line, counting from 1.
    pub fn line(&self) -> usize {
        self.location.line
    }

    /// The column, counting characters from 1.
    pub fn column(&self) -> usize {
        self.location.column
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity() {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let title =
            Group::with_title(level.primary_title(format!("{} [{}]", self.message(), self.code())));
        let help = self.suggestion().map(|help| Level::HELP.message(help));
        let render = |group| Renderer::plain().render(&[Group::elements(group, help)]);
        if self.excerpt.is_empty() {
            return f.write_str(&render(title.element(Origin::path(self.file()))));
        }
        let mark = AnnotationKind::Primary.span(self.marked.clone());
        let snippet = Snippet::source(&self.excerpt).line_start(self.line()).path(self.file());
        // The renderer counts the column within the excerpt, which may start in mid-line.
        let counted = self.excerpt[..self.marked.start].chars().count() + 1;
        let place = |column| format!(":{}:{column}\n", self.line());
        let shown = render(title.element(snippet.annotation(mark)));
        f.write_str(&shown.replacen(&place(counted), &place(self.column()), 1))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.diagnostics.iter().enumerate() {
            write!(f, "{}{diagnostic}", if index == 0 { "" } else { "\n\n" })?;
        }
        if self.unlisted > 0 {
            write!(f, "\n\nand {} more, not listed", self.unlisted)?;
        }
        Ok(())
    }
}

// `unwrap` and `?` in `main` print this, and a writer should be able to read what they print.
impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Report {}

// This lets a game's setup use `?` throughout.
impl From<Report> for stagecue::Error {
    fn from(report: Report) -> Self {
        Self::failed(format_args!("the story has errors\n{report}"))
    }
}

/// The part of a line around `range`, and where `range` lies in it.
fn excerpt(text: &str, range: Range<usize>) -> (String, Range<usize>) {
    let (before, after) = text.split_at_checked(range.start).unwrap_or((text, ""));
    let reach = |chars: &mut dyn Iterator<Item = char>| -> usize {
        chars.take(CONTEXT).take_while(|c| !matches!(c, '\n' | '\r')).map(char::len_utf8).sum()
    };
    let before = &before[before.len() - reach(&mut before.chars().rev())..];
    let after = &after[..reach(&mut after.chars())];
    let marked = after.get(..range.len()).unwrap_or(after);
    let printable = |part: &str| part.replace(|c: char| c.is_control() && c != '\t', "\u{FFFD}");
    let start = printable(before).len();
    (printable(before) + &printable(after), start..start + printable(marked).len())
}
