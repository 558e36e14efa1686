//! Compiles any bytes as Yarn. A sound story is then outlined, translated, played, saved at each cue,
//! and loaded both into itself and into an edit of itself.

#![no_main]

use libfuzzer_sys::fuzz_target;
use stagecue_fuzz::playing::{check_saving, play, translated};
use stagecue_fuzz::{edited, seed_of, sound, yarn_files};
use stagecue_story::{AnyStory, Files};
use stagecue_yarn::{Library, Story};

fn load(files: Files) -> Option<Story> {
    let library = Library::stand_ins();
    let mut story = sound(Story::load("a", files.clone(), &["a.yarnproject"], library), &files)?;
    story.set_step_limit(2_000);
    Some(story)
}

fuzz_target!(|yarn: &[u8]| {
    let (Some(story), seed) = (load(yarn_files(yarn, b"", None)), seed_of(yarn)) else { return };
    story.outline();
    let story = load(yarn_files(yarn, story.to_csv().as_bytes(), None)).expect("it was sound");
    let table = story.translation("fr").expect("it is listed").expect("an export is sound");
    let Some(start) = story.nodes().first().map(|node| story.start(Some(node))) else { return };
    let played = play(&story, start, seed);
    translated(&played, &table);
    let edit = load(yarn_files(&edited(yarn, b'\n'), b"", None));
    check_saving(&story, edit.as_ref().map(|it| it as _), &played, seed);
});
