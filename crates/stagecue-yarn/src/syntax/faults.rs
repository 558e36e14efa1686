//! Faults anywhere in a story, sorted into their files.

use stagecue_story::wording::{nearest, quoted, too_many};
use stagecue_story::{Code, Report};

use crate::program::{Source, Span, limits};

/// How many names all suggestions together may look at, which keeps checking linear.
const COMPARISONS: usize = 500_000;

pub(crate) struct Fault {
    span: Span,
    message: String,
    help: Option<String>,
    code: Option<Code>,
}

impl Fault {
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None, code: None }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(crate) fn code(self, code: Code) -> Self {
        Self { code: Some(code), ..self }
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
        Self::new(span, message).code(Code::LIMIT).help("split it into several stories")
    }
}

pub(crate) struct Faults {
    /// Each with the start of its file.
    files: Vec<(usize, stagecue_story::Faults)>,
    comparisons: usize,
    /// The kind of each fault that does not say its own.
    pub code: Code,
}

type Severity = fn(stagecue_story::Span, String) -> stagecue_story::Fault;

impl Faults {
    pub(crate) fn of(source: &Source) -> Self {
        let files = source.files().iter().map(|file| (file.span.start(), Default::default()));
        Self { files: files.collect(), comparisons: 0, code: Code::SYNTAX }
    }

    pub(crate) fn error(&mut self, fault: Fault) {
        self.add(stagecue_story::Fault::error, fault);
    }

    pub(crate) fn warning(&mut self, fault: Fault) {
        self.add(stagecue_story::Fault::warning, fault);
    }

    fn add(&mut self, severity: Severity, Fault { span, message, help, code }: Fault) {
        let code = code.unwrap_or(self.code);
        self.add_at(span, |span| {
            Some(
                help.into_iter()
                    .fold(severity(span, message).code(code), stagecue_story::Fault::help),
            )
        });
    }

    /// `word` is given the span within its file.
    pub(crate) fn add_at(
        &mut self,
        span: Span,
        word: impl FnOnce(stagecue_story::Span) -> Option<stagecue_story::Fault>,
    ) {
        let file = self.file_of(span);
        let (start, faults) = &mut self.files[file];
        word((span.start() - *start..span.end() - *start).into())
            .into_iter()
            .for_each(|it| faults.add(it));
    }

    /// Whether a further error at this place would not be listed.
    pub(crate) fn is_full(&self, span: Span) -> bool {
        self.files[self.file_of(span)].1.is_full()
    }

    fn file_of(&self, span: Span) -> usize {
        self.files.partition_point(|(start, _)| *start <= span.start()) - 1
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
