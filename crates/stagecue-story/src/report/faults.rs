//! Collecting the faults of one file.

use super::Severity;
use super::wording::{listed, nearest, quoted};
use crate::files::source::Span;

/// How many errors, and how many warnings, of one file are listed. The rest are only counted.
const LISTED: usize = 1_000;
/// How many names one file's suggestions may look at, which keeps checking linear.
const COMPARISONS: usize = 2_000_000;

/// Something wrong at a span of one file. A [`Report`](crate::Report) joins it to that file.
#[derive(Clone, Debug)]
pub struct Fault {
    pub(super) severity: Severity,
    pub(super) span: Span,
    pub(super) message: String,
    pub(super) help: Option<String>,
}

impl Fault {
    /// A fault that stops the story from playing.
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, span, message: message.into(), help: None }
    }

    /// A fault that does not.
    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    /// Says what to try.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Says what to try, unless that is said already.
    #[must_use]
    pub fn or_help(self, help: &str) -> Self {
        if self.help.is_some() { self } else { self.help(help) }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub(super) errors: usize,
    warnings: usize,
}

impl Tally {
    /// Counts one more, and gives how many there now are of its kind.
    pub(super) fn count(&mut self, severity: Severity) -> usize {
        let count = match severity {
            Severity::Error => &mut self.errors,
            Severity::Warning => &mut self.warnings,
        };
        *count += 1;
        *count
    }
}

/// The faults of one file, in any order. However many there are, they take bounded memory.
#[derive(Debug, Default)]
pub struct Faults {
    listed: Vec<Fault>,
    found: Tally,
    comparisons: usize,
}

impl Faults {
    /// Adds a fault.
    pub fn add(&mut self, fault: Fault) {
        if self.found.count(fault.severity) <= LISTED {
            self.listed.push(fault);
        }
    }

    /// Adds an error.
    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.add(Fault::error(span, message));
    }

    /// Whether any is an error.
    pub fn has_errors(&self) -> bool {
        self.found.errors > 0
    }

    /// Whether further errors are only counted, so that their wording is not worth any work.
    pub fn is_full(&self) -> bool {
        self.found.errors >= LISTED
    }

    /// Those that are listed, in file order, and how many are not.
    pub(super) fn into_sorted(mut self) -> (Vec<Fault>, usize) {
        self.listed.sort_by_key(|fault| fault.span.start);
        let unlisted = self.found.errors + self.found.warnings - self.listed.len();
        (self.listed, unlisted)
    }

    /// Reports a name that is none of `known`, suggesting the nearest or else listing a few.
    pub fn unknown<'a>(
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
