//! What is wrong with a Fluent file, shown in place as any other fault is.

use stagecue::translation::{Problem, Translation};
use stagecue_story::{Code, Fault, Faults, Report, Source, Span};

/// Problems that are on lines of `source`, or on none, as a report.
pub fn report_of(source: &Source, problems: impl IntoIterator<Item = Problem>) -> Report {
    let text = source.text();
    let ends = text.match_indices(['\n', '\r']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
    let starts = Vec::from_iter([0].into_iter().chain(ends.map(|(at, _)| at + 1)));
    let (mut placed, mut placeless) = (Faults::default(), Faults::default());
    for problem in problems {
        let start = problem.line().and_then(|line| starts.get(line.checked_sub(1)?)).copied();
        let span = start.map_or(Span::default(), |start| {
            let line = text[start..].split(['\n', '\r']).next().unwrap_or_default();
            let name =
                line.trim_start().split([' ', '=', ',', ';', '\t']).next().unwrap_or_default();
            let start = start + line.len() - line.trim_start().len();
            (start..start + name.len()).into()
        });
        let fault = Fault::error(span, problem.message()).code(Code::new(problem.code()));
        let faults = if start.is_some() { &mut placed } else { &mut placeless };
        faults.add(if problem.is_error() { fault } else { fault.into_warning() });
    }
    let mut report = Report::of(source, placed);
    report.add(&Source::new(source.name(), ""), placeless);
    report
}

/// For a translation that a format keeps in `file`: a warning if CLDR does not know its language.
pub(super) fn unknown_language(tag: &str, file: &str) -> Report {
    let problems = Translation::parse(tag, "").map(|it| it.take_problems()).unwrap_or_default();
    report_of(&Source::new(file, ""), problems)
}
