//! Reads any bytes as a CSV file, then a Fluent file, then a `.yarnproject`. The first two translate
//! a graph, and the first is also the string table of a Yarn story.

#![no_main]

#[path = "../../crates/stagecue-cli/src/commands/strings/sheet.rs"]
mod sheet;

use libfuzzer_sys::fuzz_target;
use stagecue::translation::{Problem, Row, Strings, Translation};
use stagecue_fuzz::playing::{Moment, play, translated};
use stagecue_fuzz::{check_places, files_in, sound, yarn_files};
use stagecue_graph::Blocks;
use stagecue_story::{AnyStory, Files, Sheet};
use stagecue_yarn::Library;

const GRAPH: &str = r#"{ "vars": { "gold": 1, "name": "[Ann]" }, "nodes": [
    { "id": "hi", "was": ["hello"], "type": "say", "speaker": "Mara", "text": "- [b]{name}[/b],\n{gold + 1}" },
    { "id": "ask", "type": "choice", "prompt": "{gold}?", "options": [{ "id": "y", "text": "Yes" }] },
    { "type": "say", "text": "Bye {{" }
] }"#;
const YARN: &str = "title: Start\n---
Mara: {\"[Ann]\"} has [plural value={2} one=\"a fig\" other=\"% figs\"/]. #line:hi
-> [b]Yes[/b] #line:y
===";

thread_local! {
    static SOURCE: (Strings, Vec<Moment>) = {
        let files = Files::embedded([("a.json", GRAPH)]);
        let story = stagecue_graph::Story::load(files, &["a.json"], Blocks::new()).expect("sound");
        let mut strings = Strings::new();
        story.outline().gather(&mut strings);
        (strings, play(&story, story.start(None), 0))
    };
}

fn check_lines(problems: &[Problem], text: &str) {
    let lines = 1..=text.split(['\n', '\r']).count();
    for problem in problems {
        assert!(problem.line().is_none_or(|line| lines.contains(&line)), "{problem}");
    }
}

fn parse_written(fluent: &str) -> Translation {
    Translation::parse("fr", fluent).unwrap_or_else(|problem| panic!("{problem}\n{fluent}"))
}

fn rows_of(files: &Files) -> Option<Vec<Row>> {
    sound(files.read("fr.csv").and_then(|source| sheet::read(&source, "fr")), files)
}

/// Neither an update nor a trip through a spreadsheet changes what players see.
fn check_translation(fluent: &str, strings: &Strings, played: &[Moment]) {
    let shown = |fluent: &str| {
        let mut translation = parse_written(fluent);
        strings.fit(&mut translation).expect("no two texts share a name");
        translated(played, &translation)
    };
    let (translation, before) = (parse_written(fluent), shown(fluent));
    let problems = strings.check(&translation);
    check_lines(&problems, fluent);
    let updated = strings.update(&translation).text;
    let after = shown(&updated);
    // An update may add the very message that a broken one refers to.
    assert!(after == before || problems.iter().any(Problem::is_error), "{before:?}\n{updated}");
    assert_eq!(strings.update(&parse_written(&updated)).text, updated, "each update changes it");

    let csv = sheet::export(strings, Some(&translation));
    let rows = rows_of(&Files::embedded([("fr.csv", &*csv)])).expect("it is ours");
    // An import refuses what is broken, or looks like a spreadsheet's error.
    if let Ok(imported) = strings.import(&translation, &rows) {
        assert_eq!(shown(&imported.text), after, "{csv}");
    }
}

fn check_fluent(files: &Files, strings: &Strings, played: &[Moment]) {
    let Some(source) = sound(files.read("fr.ftl"), files) else { return };
    let old = match Translation::parse("fr", source.text()) {
        Ok(old) => old,
        Err(problem) => {
            assert!(problem.line().is_some(), "{problem}");
            return check_lines(&[problem], source.text());
        }
    };
    match rows_of(files).map(|rows| strings.import(&old, &rows)) {
        Some(Ok(update)) => check_translation(&update.text, strings, played),
        Some(Err(problems)) => check_lines(&problems, files.read("fr.csv").expect("read").text()),
        None if source.text().is_empty() => {}
        None => check_translation(source.text(), strings, played),
    }
}

fn check_yarn(files: &Files) {
    let story = stagecue_yarn::Story::load("a", files.clone(), &["a.yarnproject"], Library::new());
    let Some(story) = sound(story, files) else { return };
    for language in AnyStory::<()>::languages(&story) {
        if let Some(table) =
            sound(AnyStory::<()>::translation(&story, &language).expect("it is listed"), files)
        {
            check_places(&table.warnings(), files);
            translated(&play(&story, story.start(None), 0), &*table);
        }
    }
}

/// Any text comes back from a cell as it was, and no spreadsheet takes it for a formula.
fn check_cell(text: &str) {
    let csv = Sheet::write([["id", "text"], ["a", text]].map(|row| row.map(Into::into)));
    let rows = Vec::from_iter(Sheet::find(&csv, &[&["id"], &["text"]]).expect("it has them"));
    assert!(matches!(&rows[..], [Ok(row)] if row.cell(1) == text), "{rows:?}");
    let cell = csv["id,text\na,".len()..].trim_start_matches('"');
    assert!(text.starts_with('"') || !cell.starts_with(['=', '+', '-', '@', '\t', '\r']), "{csv}");
}

fuzz_target!(|input: &[u8]| {
    let [csv, fluent, project] = files_in(input);
    let files = Files::embedded([("fr.csv", csv), ("fr.ftl", fluent)]);
    check_cell(&String::from_utf8_lossy(csv));
    SOURCE.with(|(strings, played)| check_fluent(&files, strings, played));
    if fluent.is_empty() {
        check_yarn(&yarn_files(YARN.as_bytes(), csv, Some(project).filter(|it| !it.is_empty())));
    }
});
