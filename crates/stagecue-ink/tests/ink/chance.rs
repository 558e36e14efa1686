//! `RANDOM`, shuffles and seeds.

use std::collections::BTreeSet;

use crate::player::Player;
use crate::{CHANCE, load, top};

#[test]
fn a_shuffle_shows_each_part_once_a_round_through_any_load() {
    let story = load(CHANCE);
    let (mut player, mut rounds) = (Player::start(&story, top().knot("deal")), BTreeSet::new());
    for _ in 0..8 {
        let mut round = player.take(2);
        player = Player::load(&story, &player.save()).unwrap();
        round.extend(player.take(3).split_off(1));
        assert_eq!(BTreeSet::from_iter(&round).len(), 4, "{round:?}");
        rounds.insert(round);
    }
    assert!(rounds.len() > 2);
}

#[test]
fn a_seed_that_the_story_picks_decides_its_draws_for_good() {
    let story = load(CHANCE);
    let drawn =
        |own: i32, director| Player::seeded(&story, top().knot("seeded").arg(own), director).next();
    assert_eq!([drawn(1, 0), drawn(1, 7)], ["274 907 602"; 2]);
    let first = drawn(1, 0);
    assert!(drawn(2, 0).split(' ').all(|number| !first.split(' ').any(|it| it == number)));
}

#[test]
fn the_draw_that_decided_against_glue_is_the_one_that_the_story_gets() {
    let story = load(CHANCE);
    let plays = BTreeSet::from_iter((0..24).map(|seed| {
        let mut player = Player::seeded(&story, top().knot("glued_by_chance"), seed);
        player.next();
        Player::load(&story, &player.save()).unwrap().take(2).join(" / ")
    }));
    assert_eq!(Vec::from_iter(plays), ["Heads / Rolled 0.", "Heads up / Rolled 1."]);
}
