//! Faults anywhere in a story, sorted into their files.

use stagecue_story::Report;
use stagecue_story::wording::{nearest, quoted, too_many};

use crate::program::{Source, Span, limits};

/// How many names all suggestions together may look at, which keeps checking linear.
const COMPARISONS: usize = 500_000;

pub(crate) struct Fault {
    span: Span,
    message: String,
    help: Option<String>,
}

impl Fault {
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Suggests a name in place of any other help, if there is one.
    pub(crate) fn or_rather(self, name: Option<&str>) -> Self {
        match name {
            Some(name) => self.help(format!("did you mean {}?", quoted(name))),
            None => self,
        }
    }

    pub(super) fn too_many_parts(span: Span) -> Self {
        let message = format!("the story has {}", too_many("parts", limits::PARTS));
        Self::new(span, message).help("split it into several stories")
    }
}

pub(crate) struct Faults {
    /// Each with the start of its file.
    files: Vec<(usize, stagecue_story::Faults)>,
    comparisons: usize,
}

type Severity = fn(stagecue_story::Span, String) -> stagecue_story::Fault;

impl Faults {
    pub(crate) fn of(source: &Source) -> Self {
        let files = source.files().iter().map(|file| (file.span.start(), Default::default()));
        Self { files: files.collect(), comparisons: 0 }
    }

    pub(crate) fn error(&mut self, fault: Fault) {
        self.add(stagecue_story::Fault::error, fault);
    }

    pub(crate) fn warning(&mut self, fault: Fault) {
        self.add(stagecue_story::Fault::warning, fault);
    }

    fn add(&mut self, severity: Severity, Fault { span, message, help }: Fault) {
        let file = self.files.partition_point(|(start, _)| *start <= span.start()) - 1;
        let (start, faults) = &mut self.files[file];
        let fault = severity((span.start() - *start..span.end() - *start).into(), message);
        faults.add(help.into_iter().fold(fault, stagecue_story::Fault::help));
    }

    /// The other name that `name` is most likely a slip for.
    pub(crate) fn nearest<'a>(
        &mut self,
        name: &str,
        known: impl Iterator<Item = &'a str>,
    ) -> Option<&'a str> {
        let known = known.take(COMPARISONS - self.comparisons).inspect(|_| self.comparisons += 1);
        nearest(name, known.filter(|known| *known != name))
    }

    pub(crate) fn add_to(self, report: &mut Report, source: &Source) {
        for (file, (_, faults)) in source.files().iter().zip(self.files) {
            report.add(&file.source, faults);
        }
    }
}
