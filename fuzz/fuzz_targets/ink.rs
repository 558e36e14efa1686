//! Reads any text as an ink export. A sound story is then outlined, played, saved at each cue, and
//! loaded both into itself and into an edit of itself.

#![no_main]

use libfuzzer_sys::fuzz_target;
use stagecue::Scene;
use stagecue_fuzz::playing::{check_saving, play};
use stagecue_fuzz::{edited, seed_of};
use stagecue_ink::{Functions, Story};
use stagecue_story::{AnyStory, PlaceId, Purpose};

fn load(export: &[u8]) -> Option<Story> {
    let mut functions = Functions::new();
    functions.add("ring_bell", |(), args| Ok(args.first().cloned()));
    functions.add_pure("tide", |(), args| Ok(args.last().cloned()));
    functions.add_async("toll", async |cx: Scene, args| {
        cx.say("Bell", "Dong.").await.map(|()| args.first().cloned())
    });
    let export = str::from_utf8(export).ok()?;
    let mut story = Story::load("a", export, functions).map_err(|error| error.to_string()).ok()?;
    story.set_step_limit(2_000);
    story.missing_functions().next().is_none().then(|| story.clone())
}

fuzz_target!(|export: &[u8]| {
    let (Some(story), seed) = (load(export), seed_of(export)) else { return };
    let place = PlaceId::new(seed % story.outline().places.len());
    let _probe =
        (seed % 2 == 0).then(|| story.probe(Purpose::Search { game_reads_variables: true }));
    let played = play(&story, story.start_at(place).unwrap_or(story.start(None)), seed);
    check_saving(&story, load(&edited(export, b',')).as_ref().map(|it| it as _), &played, seed);
});
