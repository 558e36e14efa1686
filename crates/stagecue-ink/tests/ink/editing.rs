//! Saves of `editions/first.ink`, loaded into edits of it.

use stagecue::{Choice, ErrorKind, Line, Save};
use stagecue_ink::Variables;

use crate::player::Player;
use crate::{FERRY, assert_says, load, top};

const FIRST: &str = include_str!("editions/first.ink.json");
const GROWN: &str = include_str!("editions/grown.ink.json");
const REWORDED: &str = include_str!("editions/reworded.ink.json");
const DOUBTFUL: &str = include_str!("editions/doubtful.ink.json");

const ROAD: &str = "Ask about the rode.";
const SEA: &str = "Ask about the sea";

/// After these picks, at the cue of this number.
fn saved(picks: &[&str], cue: usize) -> Save {
    let mut player = Player::start(&load(FIRST), top());
    picks.iter().for_each(|key| player.pick(key));
    player.take(cue);
    player.save()
}

fn loaded(export: &str, save: &Save) -> Player {
    Player::load(&load(export), save).unwrap()
}

fn refusal(export: &str, save: &Save) -> String {
    let error = Player::load(&load(export), save).err().unwrap();
    assert!(matches!(error.kind(), ErrorKind::Mismatch { .. }), "{error}");
    error.to_string()
}

#[test]
fn a_line_is_found_again_among_new_ones() {
    let shown = loaded(GROWN, &saved(&[ROAD], 2)).take(3);
    assert_eq!(shown, ["It is long.", "It is steep.", "It smells."]);
}

#[test]
fn a_tunnel_returns_to_where_its_call_has_moved() {
    let shown = loaded(GROWN, &saved(&[ROAD], 3)).take(3);
    assert_eq!(shown, ["A rat runs by.", "It is gone.", "And it is dark."]);
}

#[test]
fn lines_that_are_alike_are_told_apart_by_their_neighbours() {
    assert_eq!(loaded(GROWN, &saved(&["Wait"], 1)).take(2), ["Time passes.", "Time passes."]);
    assert_eq!(loaded(GROWN, &saved(&["Wait"], 2)).take(2), ["Time passes.", "Still nothing."]);
}

#[test]
fn what_was_used_up_stays_with_its_content() {
    let shown = loaded(GROWN, &saved(&[SEA], 1)).take(3);
    let choice = "? Order ale | Ask about the rode. | Wait | Go";
    assert_eq!(shown, ["It is wet.", "A cat sleeps. The fire is low.", choice]);
}

#[test]
fn what_was_used_up_stays_so_when_it_is_reworded() {
    let shown = loaded(REWORDED, &saved(&[ROAD], 4)).take(3);
    assert_eq!(shown, ["And it is dark.", "The fire is low.", "? Ask about the sea | Wait | Go"]);
}

#[test]
fn an_open_choice_gains_the_options_that_were_added() {
    let mut player = loaded(GROWN, &saved(&[SEA], 3));
    // A save before the first tick must not forget that.
    player = loaded(GROWN, &player.save());
    assert_eq!(
        player.take(2),
        [
            "? Order ale | Ask about the rode. | Wait | Go",
            "You drink. A cat sleeps. The fire is out."
        ]
    );
}

#[test]
fn a_pick_that_was_made_is_kept_through_an_edit() {
    assert_eq!(loaded(GROWN, &saved(&[SEA], 0)).next(), "It is wet.");
}

#[test]
fn labels_targets_and_list_items_go_by_their_names() {
    let mut player = loaded(GROWN, &saved(&[SEA], 3));
    player.pick("Go");
    assert_eq!(player.next(), "You leave with lamp after 2 rounds.");
}

#[test]
fn where_there_is_a_doubt_the_save_is_refused_by_name() {
    assert_says(&refusal(REWORDED, &saved(&[SEA], 1)), &["`inn`", "edited", "doubt"]);
    assert_says(&refusal(REWORDED, &saved(&[], 2)), &["`inn`", ROAD]);
    assert_says(&refusal(DOUBTFUL, &saved(&[ROAD], 3)), &["`inn`", "doubt"]);
    assert_says(&refusal(DOUBTFUL, &saved(&[SEA], 1)), &["`inn`", "`depth` would have no value"]);
    let without_inn = FIRST.replace("inn", "pub");
    assert_says(&refusal(&without_inn, &saved(&[SEA], 1)), &["`inn`", "removed"]);
    let twice =
        FIRST.replace(r#""^It is wet.","\n","#, r#""^It is wet.","\n","^It is wet.","\n","#);
    assert_says(&refusal(&twice, &saved(&[SEA], 1)), &["`inn`", "doubt"]);
}

/// The marks in this save must lead to the same places in every later release.
#[test]
fn a_stored_save_finds_its_marks() {
    let save = Save::from_json(include_str!("editions/first.save.json")).unwrap();
    let shown = loaded(GROWN, &save).take(5);
    assert_eq!(
        shown[2..],
        ["And it is dark.", "A cat sleeps. The fire is out.", "? Order ale | Wait | Go"]
    );
}

#[test]
fn an_option_that_was_left_out_stays_out_though_it_would_now_be_offered() {
    let story = load(FERRY);
    let mut player = Player::start(&story, top().knot("dock"));
    let set_gold = |player: &mut Player, gold: i32| {
        let variables = player.director.states_mut().get_mut::<Variables>().unwrap();
        variables.set(&story, "gold", gold).unwrap();
    };
    set_gold(&mut player, 0);
    let shown = player.next();
    assert!(!shown.contains("Pay the fare"));
    set_gold(&mut player, 9);
    assert_eq!(loaded(&FERRY.replace("Sold.", "Gone."), &player.save()).next(), shown);
}

#[test]
fn a_renamed_variable_and_knot_keep_their_value_and_what_was_used_up() {
    let mut player = Player::start(&load(FERRY), top());
    player.pick("Sell the rope");
    player.pick("Walk home");
    assert_eq!(player.next(), "end");
    let save = player.save();
    let afterwards = |export: &str| {
        let story = load(export);
        let mut director = crate::director(&story);
        director.load(&Save::from_json(&save.to_json()).unwrap()).unwrap();
        let coins = director.states().get::<Variables>().unwrap().get(&story, "coins");
        let (_lines, choices) = (director.listen::<Line>().unwrap(), director.listen::<Choice>());
        director.play(top().knot("pier")).unwrap();
        director.settle(&mut crate::Game::default());
        let choice = choices.unwrap().try_next().unwrap();
        (coins.unwrap(), Vec::from_iter(choice.options.iter().map(|it| &*it.key)).join(" | "))
    };
    let renamed = FERRY.replace("dock", "pier").replace(r#""gold""#, r#""coins""#);
    assert_eq!(afterwards(&renamed), (4.into(), "Look | Pay the fare".to_owned()));
    // With other words, they are another variable and another knot.
    let (coins, options) = afterwards(&renamed.replace("^Pay the fare", "^Pay"));
    assert_eq!((coins, &*options), (3.into(), "Look | Pay | Sell the rope | Walk home"));
}
