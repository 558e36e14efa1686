//! Collecting the faults of one file.

use super::Severity;
use super::code::Code;
use super::wording::{listed, nearest, quoted, unseen};
use crate::files::source::Span;

/// How many errors, and how many warnings, of one file are listed. The rest are only counted.
const LISTED: usize = 1_000;
/// How many names one file's suggestions may look at, which keeps checking linear.
const COMPARISONS: usize = 2_000_000;

/// Something wrong at a span of one file. A [`Report`](crate::Report) joins it to that file.
#[derive(Clone, Debug)]
pub struct Fault {
    pub(super) severity: Severity,
    pub(super) code: Option<Code>,
    pub(super) span: Span,
    pub(super) message: String,
    pub(super) help: Option<String>,
}

impl Fault {
    /// A fault that stops the story from playing.
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, code: None, span, message: message.into(), help: None }
    }

    /// A fault that does not.
    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    /// Says what kind of fault it is. Without this, it is [`Code::INVALID`].
    #[must_use]
    pub fn code(self, code: Code) -> Self {
        Self { code: Some(code), ..self }
    }

    /// Says what kind of fault it is, unless that is said already.
    #[must_use]
    pub fn or_code(self, code: Code) -> Self {
        Self { code: self.code.or(Some(code)), ..self }
    }

    /// Its kind.
    pub fn kind(&self) -> Code {
        self.code.unwrap_or(Code::INVALID)
    }

    /// Says what to try.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Says one more thing to try.
    #[must_use]
    pub fn and_help(self, more: &str) -> Self {
        let help = match &self.help {
            Some(help) if help.ends_with('?') => format!("{help} If not, {more}"),
            Some(help) => format!("{help}; {more}"),
            None => more.to_owned(),
        };
        self.help(help)
    }

    /// The same fault, but one that does not stop the story from playing.
    #[must_use]
    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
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

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.listed.is_empty()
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
        let fault = self.word_unknown(span, what, name, known);
        self.add(fault);
    }

    /// What [`unknown`](Self::unknown) would add, for a caller that has more to say.
    pub fn word_unknown<'a>(
        &mut self,
        span: Span,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Fault {
        let code = match what.rsplit(' ').next() {
            Some("node") => Code::UNKNOWN_NODE,
            Some("variable") => Code::UNKNOWN_VARIABLE,
            Some("speaker") => Code::UNKNOWN_SPEAKER,
            Some("variant") => Code::UNKNOWN_VARIANT,
            Some("action") => Code::UNKNOWN_ACTION,
            _ => Code::UNKNOWN_NAME,
        };
        let fault = Fault::error(span, format!("unknown {what} {}", quoted(name))).code(code);
        if self.is_full() || self.comparisons >= COMPARISONS {
            return fault;
        }
        let mut known: Vec<_> = known.into_iter().collect();
        self.comparisons += known.len();
        match (nearest(name, known.iter().copied()), name.chars().find_map(unseen)) {
            (Some(near), Some(unseen)) => {
                fault.help(format!("it has {unseen} in it; did you mean {}?", quoted(near)))
            }
            (Some(near), None) => fault.help(format!("did you mean {}?", quoted(near))),
            _ if known.is_empty() => fault.help(format!("there is no {what} to choose from")),
            _ if known.len() <= 24 => {
                known.sort_unstable();
                fault.help(format!("expected one of {}", listed(known)))
            }
            _ => fault,
        }
    }
}

impl From<Fault> for Faults {
    fn from(fault: Fault) -> Self {
        let mut faults = Self::default();
        faults.add(fault);
        faults
    }
}
