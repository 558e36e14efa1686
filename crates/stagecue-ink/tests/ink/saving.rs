use stagecue::{Choice, ErrorKind, History, Line, Save};
use stagecue_ink::Variables;

use crate::{FERRY, Game, MISHAPS, assert_says, director, harness, load, top};

/// At the dock's choice in `ferry.ink`, once the rope is sold. Every later release must open it.
pub(crate) const SAVE: &str = include_str!("ferry.save.json");

#[test]
fn saving_skipping_and_cancelling_are_safe_at_every_await() {
    for start in [top(), top().knot("market"), top().knot("drift")] {
        let harness = harness(&load(FERRY), start).routes(6);
        harness.check_saving().unwrap();
        harness.check_skipping().unwrap();
        harness.check_cancelling(|_| true).unwrap();
    }
    harness(&load(MISHAPS), top().knot("dice")).routes(4).check_saving().unwrap();
}

#[test]
fn a_save_from_the_first_release_plays_on() {
    let (story, mut game) = (load(FERRY), Game::default());
    let mut director = director(&story);
    let (lines, choices) =
        (director.listen::<Line>().unwrap(), director.listen::<Choice>().unwrap());
    director.load(&Save::from_json(SAVE).unwrap()).unwrap();
    director.settle(&mut game);
    let choice = choices.try_next().unwrap();
    let keys = Vec::from_iter(choice.options.iter().map(|option| option.key.as_str()));
    assert_eq!(keys, ["Look", "Pay the fare", "Walk home"]);
    choice.pick("Pay the fare").unwrap();
    director.settle(&mut game);
    assert_eq!(lines.try_next().unwrap().text, "You have 2 left.");
}

#[test]
fn a_save_survives_edits_to_other_knots_and_is_refused_by_name_in_its_own() {
    let save = Save::from_json(SAVE).unwrap();
    let load_after = |from, to| {
        assert!(FERRY.contains(from));
        director(&load(&FERRY.replace(from, to))).load(&save)
    };
    load_after("The market shuts.", r#"It shuts.","\n","^For good."#).unwrap();
    load_after("\"#f\":1", "\"#f\":3").unwrap();
    let error = load_after("Walk home", "Burn the boat").unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Mismatch { .. }));
    assert_says(&error.to_string(), &["`dock`", "edited"]);
}

#[test]
fn a_save_does_not_grow_with_play() {
    harness(&load(FERRY), top().knot("dock")).run(async |t| {
        t.director_mut().limits_mut().backlog = 0;
        let mut sizes = Vec::new();
        for _ in 0..200 {
            t.pick("Look").await;
            t.lines().await;
            sizes.push(t.director_mut().save().unwrap().to_json().len());
        }
        assert!(sizes[199] < sizes[0] + 20, "{sizes:?}");
    });
}

#[test]
fn rewinding_takes_back_a_pick_and_what_it_changed() {
    let (story, mut game) = (load(FERRY), Game::default());
    let mut director = director(&story);
    let (_lines, choices) =
        (director.listen::<Line>().unwrap(), director.listen::<Choice>().unwrap());
    let mut history = History::new(&mut director, "main", 10).unwrap();
    director.play(top().knot("dock")).unwrap();
    director.settle(&mut game);
    history.record(&mut director, || game.clone()).unwrap();
    choices.try_next().unwrap().pick("Sell the rope").unwrap();
    director.settle(&mut game);
    history.record(&mut director, || game.clone()).unwrap();

    game = history.rewind(&mut director, 1).unwrap().unwrap();
    director.settle(&mut game);
    assert_eq!(choices.try_next().unwrap().options.len(), 4);
    let gold = director.states().get::<Variables>().unwrap().get(&story, "gold");
    assert_eq!(gold, Some(3.into()));
}
