//! Saves that commit 435c028 wrote, inside tunnels, threads, functions and choices. Every later
//! release must open them, and play on as that commit did.

use serde::Deserialize;
use serde_json::Value as Json;
use stagecue::{Choice, Director, Line, Outcome, Save};
use stagecue_ink::{Functions, Story};

const VOYAGE: &str = include_str!("released/voyage.ink.json");

/// One line or choice of a play, with the saves that were made at it.
#[derive(Deserialize)]
struct Moment {
    shows: String,
    #[serde(default)]
    tags: Vec<String>,
    pick: Option<String>,
    save: Option<Json>,
    /// The pick is sent, and the story has not yet taken it.
    save_after_pick: Option<Json>,
}

fn director() -> Director<u32> {
    let mut functions = Functions::new();
    functions.add("toll", |tolls, _| {
        *tolls += 1;
        Ok(None)
    });
    let mut director = Director::new();
    Story::load("voyage", VOYAGE, functions).unwrap().register(&mut director).unwrap();
    director
}

fn assert_plays_on(save: &Save, moments: &[Moment]) {
    let (mut director, mut tolls) = (director(), 0);
    let (lines, choices) =
        (director.listen::<Line>().unwrap(), director.listen::<Choice>().unwrap());
    let run = director.load(save).unwrap().remove(0);
    for moment in moments {
        director.settle(&mut tolls);
        if let Some(pick) = &moment.pick {
            let choice = choices.try_next().unwrap();
            let keys = Vec::from_iter(choice.options.iter().map(|option| option.key.as_str()));
            assert_eq!(format!("? {}", keys.join(" | ")), moment.shows);
            choice.pick(pick).unwrap();
        } else {
            let line = lines.try_next().unwrap();
            assert_eq!((&line.text, &line.tags), (&moment.shows, &moment.tags));
            line.respond(());
        }
    }
    director.settle(&mut tolls);
    assert!(matches!(run.outcome(), Some(Outcome::Finished(_))));
    // The toll is taken just before the last two lines.
    assert_eq!(tolls, u32::from(moments.len() > 2));
}

#[test]
fn every_released_save_plays_on_as_it_did_and_again_once_it_is_saved_anew() {
    let plays: Vec<Vec<Moment>> =
        serde_json::from_str(include_str!("released/plays.json")).unwrap();
    let mut opened = 0;
    for play in &plays {
        for (index, moment) in play.iter().enumerate() {
            for (save, from) in [(&moment.save, index), (&moment.save_after_pick, index + 1)] {
                let Some(save) = save else { continue };
                let save = Save::from_json(&save.to_string()).unwrap();
                assert_plays_on(&save, &play[from..]);

                let mut director = director();
                director.load(&save).unwrap();
                assert_plays_on(&director.save().unwrap(), &play[from..]);
                opened += 1;
            }
        }
    }
    assert_eq!(opened, 72);
}
