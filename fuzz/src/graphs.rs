//! What holds of every graph, in either format.

use stagecue::translation::{Strings, Translation};
use stagecue_graph::{Blocks, Catalog, Files, Format, Picture, Report, Story, convert};
use stagecue_story::AnyStory;

use crate::playing::{Moment, assert_same, check_saving, play};
use crate::{check_places, edited, seed_of, sound};

/// With no extension, the graph has one name in both formats, and so the same random draws.
pub const PATH: &str = "a";
const CALLED: &str = r#"{ "vars": { "gold": 1 }, "nodes": [
    { "type": "say", "text": "{gold}" }, { "type": "end", "value": "gold" }
] }"#;

fn files_of(graph: &[u8]) -> Files {
    Files::embedded([(PATH, graph), ("b.json", CALLED.as_bytes())])
}

fn load(graph: &[u8], catalog: &Catalog) -> Result<Story, Report> {
    let mut story = Story::load(files_of(graph), &[PATH], Blocks::stand_ins(catalog.clone()))?;
    story.set_step_limit(300);
    Ok(story)
}

/// Plays the graph if it is sound, and checks all that can be done with it.
pub fn check(graph: &[u8], other: Format, catalog: &Catalog) -> Option<Vec<Moment>> {
    let (files, seed) = (files_of(graph), seed_of(graph));
    let story = sound(load(graph, catalog), &files)?;
    check_places(story.warnings(), &files);
    let played = play(&story, story.start(None), seed);
    let edit = load(&edited(graph, b'\n'), catalog).ok();
    check_saving(&story, edit.as_ref().map(|it| it as _), &played, seed);
    check_outline(&story);
    check_ids(&story, &files, catalog);

    let back = if other == Format::Json { Format::C11r } else { Format::Json };
    let Some(there) = converted(graph, other, catalog) else { return Some(played) };
    let here = converted(there.as_bytes(), back, catalog);
    for text in here.iter().chain([&there]) {
        assert_plays(text, catalog, &played, seed);
    }
    if let Some(here) = here.filter(|_| back == Format::Json) {
        let again = converted(here.as_bytes(), other, catalog).expect("it converted before");
        let here_again = converted(again.as_bytes(), back, catalog);
        assert_eq!(here_again, Some(here), "each round trip changes the file");
    }
    Some(played)
}

/// A graph that was written from another plays as that did.
pub fn assert_plays(written: &str, catalog: &Catalog, played: &[Moment], seed: usize) {
    let story = load(written.as_bytes(), catalog).expect("a written graph is sound");
    assert_same(&play(&story, story.start(None), seed), played, written);
}

/// JSON cannot express all that `.c11r` can, and either may be over a limit that the other is not.
fn converted(graph: &[u8], to: Format, catalog: &Catalog) -> Option<String> {
    let files = files_of(graph);
    let text = convert(&files, PATH, to, catalog);
    if let Err(report) = &text {
        let why = report.to_string();
        let is_unreadable = why.contains("could not be read again");
        assert!(why.contains("limit") || to == Format::Json && !is_unreadable, "{why}");
    }
    sound(text, &files)
}

fn check_outline(story: &Story) {
    let (outline, mut strings) = (story.outline(), Strings::new());
    story.flow();
    outline.draw(Picture::Mermaid).expect("a small graph can be drawn");
    outline.gather(&mut strings);
    let fluent = strings.to_fluent();
    Translation::parse("en", &fluent).unwrap_or_else(|problem| panic!("{problem}\n{fluent}"));
}

/// With the ids that it lacks written in, it lacks none, and takes every save from before.
fn check_ids(story: &Story, files: &Files, catalog: &Catalog) {
    let own_edits = |story: &Story| {
        Vec::from_iter(story.missing_ids().into_iter().flatten().filter(|it| it.path == PATH))
    };
    let (mut edits, mut text) =
        (own_edits(story), files.read(PATH).expect("it loaded").into_text());
    if edits.is_empty() {
        return;
    }
    edits.sort_by_key(|edit| edit.span);
    edits.iter().rev().for_each(|edit| text.replace_range(edit.span.range(), &edit.text));
    let named = load(text.as_bytes(), catalog).expect("ids keep a graph sound");
    assert_eq!(own_edits(&named), [], "{text}");
    let report = story.check_patch(&files_of(text.as_bytes()), &[PATH]).expect("graphs can tell");
    assert!(!report.has_errors(), "{report}");
}
