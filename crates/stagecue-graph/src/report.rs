//! Faults found in graph files: collecting them, and showing them.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::source::{Cursor, Source, Span};

/// How many errors, and how many warnings, of one file are listed. The rest are only counted.
const LISTED: usize = 1_000;
/// How many names one file's suggestions may look at, which keeps checking linear.
const COMPARISONS: usize = 2_000_000;
/// How many characters are shown on each side of a fault, since a file may be one long line.
const CONTEXT: usize = 100;

/// Everything that a check found, in file order. It displays as a compiler's messages do.
#[derive(Clone, Default)]
pub struct Report {
    diagnostics: Vec<Diagnostic>,
    unlisted: usize,
}

/// Whether a fault stops a graph from playing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The graph is refused.
    Error,
    /// The graph plays, but perhaps not as its writer meant.
    Warning,
}

/// One fault, and its place.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    fault: Fault,
    file: String,
    line: usize,
    column: usize,
    excerpt: String,
    marked: Range<usize>,
}

impl Report {
    /// The errors and warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// How many more faults there are. Only the first 1,000 errors and 1,000 warnings of a file are
    /// listed.
    pub fn unlisted(&self) -> usize {
        self.unlisted
    }

    /// Whether anything was found that stops a graph from playing.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|found| found.severity() == Severity::Error)
    }

    pub(crate) fn add(&mut self, source: &Source, mut faults: Faults) {
        self.unlisted += faults.errors.saturating_sub(LISTED);
        self.unlisted += faults.warnings.saturating_sub(LISTED);
        faults.listed.sort_by_key(|fault| fault.span.start);
        let mut cursor = Cursor::START;
        for fault in faults.listed {
            cursor = cursor.advance(&source.text, fault.span.range().start);
            let (excerpt, marked) = excerpt(&source.text, fault.span.range());
            let Cursor { line, column, .. } = cursor;
            let file = source.name.clone();
            self.diagnostics.push(Diagnostic { fault, file, line, column, excerpt, marked });
        }
    }

    pub(crate) fn of(source: &Source, faults: Faults) -> Self {
        let mut report = Self::default();
        report.add(source, faults);
        report
    }
}

impl Diagnostic {
    /// Error or warning.
    pub fn severity(&self) -> Severity {
        self.fault.severity
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.fault.message
    }

    /// What to try.
    pub fn suggestion(&self) -> Option<&str> {
        self.fault.help.as_deref()
    }

    /// The file's name.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, counting from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column, counting characters from 1.
    pub fn column(&self) -> usize {
        self.column
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity() {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let title = Group::with_title(level.primary_title(self.message()));
        let help = self.suggestion().map(|help| Level::HELP.message(help));
        let render = |group| Renderer::plain().render(&[Group::elements(group, help)]);
        if self.excerpt.is_empty() {
            return f.write_str(&render(title.element(Origin::path(&self.file))));
        }
        let mark = AnnotationKind::Primary.span(self.marked.clone());
        let snippet = Snippet::source(&self.excerpt).line_start(self.line).path(&self.file);
        // The renderer counts the column within the excerpt, which may start in mid-line.
        let counted = self.excerpt[..self.marked.start].chars().count() + 1;
        let place = |column| format!(":{}:{column}\n", self.line);
        let shown = render(title.element(snippet.annotation(mark)));
        f.write_str(&shown.replacen(&place(counted), &place(self.column), 1))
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

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    severity: Severity,
    span: Span,
    message: String,
    help: Option<String>,
}

impl Fault {
    pub(crate) fn error(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, span, message: message.into(), help: None }
    }

    pub(crate) fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(crate) fn or_help(self, help: &str) -> Self {
        if self.help.is_some() { self } else { self.help(help) }
    }
}

/// The faults of one file.
#[derive(Debug, Default)]
pub(crate) struct Faults {
    listed: Vec<Fault>,
    errors: usize,
    warnings: usize,
    comparisons: usize,
}

impl Faults {
    pub(crate) fn add(&mut self, fault: Fault) {
        let count = match fault.severity {
            Severity::Error => &mut self.errors,
            Severity::Warning => &mut self.warnings,
        };
        *count += 1;
        if *count <= LISTED {
            self.listed.push(fault);
        }
    }

    pub(crate) fn error(&mut self, span: Span, message: impl Into<String>) {
        self.add(Fault::error(span, message));
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether further errors are only counted, so that their wording is not worth any work.
    pub(crate) fn is_full(&self) -> bool {
        self.errors >= LISTED
    }

    /// Reports a name that is none of `known`, suggesting the nearest or else listing a few.
    pub(crate) fn unknown<'a>(
        &mut self,
        span: Span,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) {
        let fault = Fault::error(span, format!("unknown {what} {}", quoted(name)));
        if self.is_full() || self.comparisons >= COMPARISONS {
            return self.add(fault);
        }
        let mut known: Vec<_> = known.into_iter().collect();
        self.comparisons += known.len();
        self.add(match nearest(name, known.iter().copied()) {
            Some(near) => fault.help(format!("did you mean {}?", quoted(near))),
            None if known.is_empty() => fault.help(format!("there is no {what} to choose from")),
            None if known.len() <= 24 => {
                known.sort_unstable();
                fault.help(format!("expected one of {}", listed(known)))
            }
            None => fault,
        });
    }
}

impl From<Fault> for Faults {
    fn from(fault: Fault) -> Self {
        let mut faults = Self::default();
        faults.add(fault);
        faults
    }
}

/// The one of `known` that `name` is most likely a slip for.
pub(crate) fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let (name, length) = (name.to_lowercase(), name.chars().count());
    let slips = length.div_ceil(3);
    known
        .filter(|it| length <= 64 && it.len().abs_diff(name.len()) <= 4 * slips)
        .map(|it| (strsim::osa_distance(&name, &it.to_lowercase()), it))
        .filter(|&(distance, _)| distance <= slips)
        .min()
        .map(|(_, it)| it)
}

/// A name from a file as a message shows it: in backticks, short, and safe for a terminal.
pub(crate) fn quoted(name: &str) -> String {
    let mut shown = String::from('`');
    for (index, c) in name.chars().take(121).enumerate() {
        match c {
            _ if index == 120 => shown.push('…'),
            _ if c.is_control() => shown.extend(c.escape_default()),
            _ => shown.push(c),
        }
    }
    shown + "`"
}

fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(quoted).collect::<Vec<_>>().join(", ")
}

/// A suggestion to put at the end of a one-line message, or nothing.
pub(crate) fn hint<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    nearest(name, known).map(|it| format!("; did you mean {}?", quoted(it))).unwrap_or_default()
}
