//! Short ways to write graphs and to ask what is wrong with them.

use stagecue_graph::{Catalog, Files, Format, Report, Severity, check, convert};

/// The name that suits a graph's text.
pub(crate) fn name_of(text: &str) -> &'static str {
    if text.starts_with('<') { "g.c11r" } else { "g.json" }
}

pub(crate) fn files_of(text: &str) -> Files {
    Files::embedded([(name_of(text), text)])
}

/// A JSON graph from the insides of its `vars` and `nodes`.
pub(crate) fn graph(vars: &str, nodes: &str) -> String {
    format!(r#"{{ "vars": {{ {vars} }}, "nodes": [{nodes}] }}"#)
}

/// A `.c11r` script. Links are written as in `1.0>2.0 2.1>3.0`.
pub(crate) fn script(vars: &str, blocks: &str, links: &str) -> String {
    let link = |link: &str| {
        let [a, b, c, d] = link.split(['.', '>']).collect::<Vec<_>>()[..] else { panic!("{link}") };
        format!(r#"<link left_id="{a}" left_port="{b}" right_id="{c}" right_port="{d}"/>"#)
    };
    let links: String = links.split_whitespace().map(link).collect();
    format!(
        "<c11r><vars>{vars}</vars><blocks>{blocks}</blocks><connections>{links}</connections></c11r>"
    )
}

pub(crate) fn report(text: &str) -> Report {
    check(&files_of(text), &[name_of(text)], &Catalog::new())
}

/// Each message of one severity, followed by its suggestion.
pub(crate) fn messages(report: &Report, severity: Severity) -> Vec<String> {
    let found = report.diagnostics().iter().filter(|it| it.severity() == severity);
    found.map(|it| format!("{} | {}", it.message(), it.suggestion().unwrap_or_default())).collect()
}

#[track_caller]
pub(crate) fn assert_says(message: impl ToString, words: &[&str]) {
    let message = message.to_string();
    for word in words {
        assert!(message.contains(word), "{word:?} is not in: {message}");
    }
}

/// Asserts that there is exactly one error, and that it has these words.
#[track_caller]
pub(crate) fn assert_one_error(report: &Report, words: &[&str]) {
    let errors = messages(report, Severity::Error);
    assert_eq!(errors.len(), 1, "expected one error with {words:?}, but found: {report:?}");
    assert_says(&errors[0], words);
}

#[track_caller]
pub(crate) fn assert_refused(text: &str, words: &[&str]) {
    assert_one_error(&report(text), words);
}

#[track_caller]
pub(crate) fn assert_clean(text: &str) {
    assert_eq!(report(text).to_string(), "");
}

pub(crate) fn converted(text: &str, to: Format) -> Result<String, Report> {
    convert(&files_of(text), name_of(text), to, &Catalog::new())
}

/// A graph with every type of node, and most of their fields.
pub(crate) const EVERYTHING: &str = include_str!("everything.json");
