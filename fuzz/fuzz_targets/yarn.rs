//! Compiles any bytes as Yarn. A sound story is then outlined, translated, played, saved at each cue,
//! and loaded both into itself and into an edit of itself.

#![no_main]

use libfuzzer_sys::fuzz_target;
use stagecue::markup::Markup;
use stagecue::{Choice, Director, ErrorKind, Line, Outcome, Save, secs};
use stagecue_story::{AnyStory, Report};
use stagecue_yarn::{Action, Files, Library, Start, Story};

const CUES: usize = 12;
const PROJECT: &str =
    r#"{"sourceFiles": ["a.yarn"], "localisation": {"pl": {"strings": "pl.csv"}}}"#;

fn load(yarn: &[u8], table: &[u8]) -> Result<Story, Report> {
    let mut library = Library::new();
    library.stand_in_for_missing_functions();
    let files = [("a.yarnproject", PROJECT.as_bytes()), ("a.yarn", yarn), ("pl.csv", table)];
    let mut story = Story::load("a", Files::embedded(files), &["a.yarnproject"], library)?;
    story.set_step_limit(2_000);
    Ok(story)
}

/// Gives a save from each cue.
fn play(story: &Story, from: Option<&Save>, pick: usize) -> stagecue::Result<Vec<Save>> {
    let mut director = Director::new();
    story.register(&mut director)?;
    let (lines, choices) = (director.listen::<Line>()?, director.listen::<Choice>()?);
    let actions = director.listen::<Action>()?;
    match (from, story.nodes().first()) {
        (Some(save), _) => drop(director.load(save)?),
        (None, Some(node)) => drop(director.play(Start::story("a").node(node))?),
        (None, None) => {}
    }
    let (runs, mut saves) = (director.runs(), Vec::new());
    let table = story.string_table("pl").and_then(Result::ok);
    for _ in 0..if from.is_some() { 2 } else { CUES } {
        director.tick(secs(10), &mut ());
        saves.push(director.save().expect("a story can always be saved"));
        if let Some(line) = lines.try_next() {
            let translated = table.iter().map(|table| table.line(&line).text);
            for text in translated.chain([line.text.clone()]) {
                Markup::parse(&text).expect("listeners get sound markup");
            }
            line.respond(());
        } else if let Some(choice) = choices.try_next() {
            let keys: Vec<_> = choice.pickable().map(|option| option.key.clone()).collect();
            choice.pick(&keys[pick % keys.len()]).expect("it is enabled");
        } else if let Some(action) = actions.try_next() {
            action.respond(None);
        } else if director.runs().is_empty() {
            break;
        }
    }
    for run in runs {
        if let Some(Outcome::Failed(error)) = run.outcome() {
            assert!(matches!(error.kind(), ErrorKind::Failed { .. }), "{error}");
        }
    }
    Ok(saves)
}

/// The text with one line removed, and another said twice.
fn edited(yarn: &[u8], seed: usize) -> Vec<u8> {
    let mut lines: Vec<_> = yarn.split(|byte| *byte == b'\n').collect();
    lines.insert(seed / 7 % lines.len(), lines[seed / 3 % lines.len()]);
    lines.remove(seed % lines.len());
    lines.join(&b'\n')
}

fuzz_target!(|bytes: &[u8]| {
    let seed = bytes.iter().map(|byte| usize::from(*byte)).sum();
    let story = match load(bytes, b"") {
        Ok(story) => story,
        Err(report) => return drop(report.diagnostics().first().map(ToString::to_string)),
    };
    story.outline();
    let csv = story.to_csv();
    let story = load(bytes, csv.as_bytes()).expect("it was sound before");
    story.string_table("pl").expect("it is listed").expect("an exported table is sound");
    let saves = play(&story, None, seed).expect("it starts");
    let save = &saves[seed % saves.len()];
    play(&story, Some(save), seed).expect("a save fits its own story");
    if let Ok(story) = load(&edited(bytes, seed), &edited(csv.as_bytes(), seed))
        && let Err(error) = play(&story, Some(save), seed)
    {
        assert!(matches!(error.kind(), ErrorKind::Mismatch { .. }), "{error}");
    }
});
