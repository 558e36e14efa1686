//! Reads any text as an ink export. A sound story is then outlined, played, saved at each cue, and
//! loaded both into itself and into an edit of itself.

#![no_main]

use libfuzzer_sys::fuzz_target;
use stagecue::{Choice, Director, ErrorKind, Line, Outcome, Save, Scene};
use stagecue_ink::{Functions, Story};
use stagecue_story::{AnyStory, PlaceId, Purpose};

const CUES: usize = 10;

fn load(export: &str) -> Option<Story> {
    let mut functions = Functions::new();
    functions.add("ring_bell", |(), args| Ok(args.first().cloned()));
    functions.add_pure("tide", |(), args| Ok(args.last().cloned()));
    functions.add_async("toll", async |cx: Scene, args| {
        cx.say("Bell", "Dong.").await.map(|()| args.first().cloned())
    });
    let mut story = Story::load("a", export, functions).map_err(|error| error.to_string()).ok()?;
    story.set_step_limit(2_000);
    story.missing_functions().next().is_none().then(|| story.clone())
}

enum Begin<'a> {
    At(PlaceId),
    From(&'a Save),
}

/// Gives what each cue shows, and a save from there.
fn play(
    story: &Story,
    begin: Begin,
    cues: usize,
    pick: usize,
) -> stagecue::Result<Vec<(String, Save)>> {
    let mut director = Director::new();
    story.register(&mut director)?;
    let (lines, choices) = (director.listen::<Line>()?, director.listen::<Choice>()?);
    match begin {
        Begin::From(save) => drop(director.load(save)?),
        Begin::At(place) => {
            drop(director.play(story.start_at(place).unwrap_or(story.start(None)))?)
        }
    }
    let (runs, mut shown) = (director.runs(), Vec::new());
    for _ in 0..cues {
        director.settle(&mut ());
        if let Some(line) = lines.try_next() {
            let save = director.save().expect("a story can always be saved");
            shown.push((format!("{:?}", (&line.text, &line.tags)), save));
            line.respond(());
        } else if let Some(choice) = choices.try_next() {
            let save = director.save().expect("a story can always be saved");
            shown.push((format!("{:?}", choice.options), save));
            let index = pick % choice.options.len();
            choice.pick_index(index).expect("it is enabled");
        } else {
            break;
        }
    }
    for run in runs {
        if let Some(Outcome::Failed(error)) = run.outcome() {
            assert!(!matches!(error.kind(), ErrorKind::Panicked { .. }), "{error}");
        }
    }
    Ok(shown)
}

/// The text with one element removed, and another there twice.
fn edited(export: &str, seed: usize) -> String {
    let mut parts: Vec<_> = export.split(',').collect();
    parts.insert(seed / 7 % parts.len(), parts[seed / 3 % parts.len()]);
    parts.remove(seed % parts.len());
    parts.join(",")
}

fuzz_target!(|export: &str| {
    let seed = export.bytes().map(usize::from).sum::<usize>();
    let Some(story) = load(export) else { return };
    let place = PlaceId::new(seed % story.outline().places.len());
    let _probe =
        (seed % 2 == 0).then(|| story.probe(Purpose::Search { game_reads_variables: true }));
    let shown = play(&story, Begin::At(place), CUES, seed).expect("it starts");
    let Some(from) = seed.checked_rem(shown.len()) else { return };

    let save = Save::from_json(&shown[from].1.to_json()).expect("a save can be read");
    let again = play(&story, Begin::From(&save), CUES - from, seed).expect("it fits its own story");
    assert!(again.iter().map(|it| &it.0).eq(shown[from..].iter().map(|it| &it.0)));
    if let Some(story) = load(&edited(export, seed))
        && let Err(error) = play(&story, Begin::From(&save), 3, seed)
    {
        assert!(matches!(error.kind(), ErrorKind::Mismatch { .. }), "{error}");
    }
});
