use stagecue::{Arbiter, Change, ClaimKind, CommandEnd, Outcome, Priority, Result, Skip};

use crate::rig::{Cx, Rig};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Movement,
    Cutscene,
    Fall,
}

#[test]
fn the_highest_wins_and_a_loser_wins_again_when_it_stops() {
    let mut pose = Arbiter::new();
    let mut frame = |falling: bool| {
        pose.submit("movement", "walk", Rank::Movement);
        if falling {
            pose.submit("physics", "fall", Rank::Fall);
        }
        format!("{:?}", pose.resolve())
    };
    let changes = [false, false, true, true, false].map(&mut frame);
    assert_eq!(
        changes.join(" "),
        r#"Some(Set("walk")) None Some(Set("fall")) None Some(Set("walk"))"#
    );
    assert_eq!(pose.resolve(), Some(Change::Clear));
}

#[test]
fn it_explains_who_won_and_who_lost() {
    let mut pose = Arbiter::new();
    pose.submit("movement", "walk", Rank::Movement);
    let _claim = pose.hold("item_get", "arms up", Rank::Cutscene);
    pose.resolve();
    let told: Vec<_> =
        pose.standings().iter().map(|it| (it.source(), it.priority(), it.kind())).collect();
    let movement = ("movement", Rank::Movement, ClaimKind::Submission);
    assert_eq!(told, [("item_get", Rank::Cutscene, ClaimKind::Hold), movement]);
}

#[test]
fn the_sender_of_a_command_learns_how_it_ended() {
    type Interference = fn(&mut Arbiter<&str, Rank>);
    let cases: [(Interference, _); 5] = [
        (|pose| pose.complete(), Some(CommandEnd::Completed)),
        (|pose| pose.rescind("cutscene"), Some(CommandEnd::Rescinded)),
        (|pose| pose.submit("physics", "fall", Rank::Fall), Some(CommandEnd::PushedOff)),
        (|pose| pose.submit("an equal", "wave", Rank::Cutscene), None),
        (|pose| pose.submit("movement", "walk", Rank::Movement), None),
    ];
    for (interfere, end) in cases {
        let mut pose = Arbiter::new();
        let mut command = pose.command("cutscene", "cheer", Rank::Cutscene);
        assert_eq!(pose.resolve(), Some(Change::Play(&"cheer")));
        interfere(&mut pose);
        assert_eq!(pose.resolve().is_some(), end.is_some());
        assert_eq!([command.outcome(), command.outcome()], [end, end]);
    }
}

#[test]
fn the_same_command_sent_again_plays_again() {
    let mut pose = Arbiter::new();
    for _ in 0..2 {
        let _command = pose.command("cutscene", "cheer", Rank::Cutscene);
        assert_eq!(pose.resolve(), Some(Change::Play(&"cheer")));
        pose.complete();
    }
}

#[test]
fn the_result_does_not_depend_on_the_order_in_which_systems_run() {
    const SYSTEMS: [&str; 5] = ["carry", "cutscene", "fall", "movement", "swim"];
    let play = |seed: u64, order_seed: u64| {
        let (mut rng, mut order) =
            (fastrand::Rng::with_seed(seed), fastrand::Rng::with_seed(order_seed));
        let (mut pose, mut claims, mut told) = (Arbiter::new(), [const { None }; 5], Vec::new());
        for _ in 0..20 {
            let mut acts: Vec<_> =
                (0..5).map(|at| (at, rng.u8(0..9), rng.u8(..), rng.u8(0..2))).collect();
            order.shuffle(&mut acts);
            for (at, act, value, priority) in acts {
                match act {
                    0 => claims[at] = Some(pose.hold(SYSTEMS[at], value, priority)),
                    1 => claims[at] = Some(pose.command(SYSTEMS[at], value, priority)),
                    2 => claims[at] = None,
                    3..6 => pose.submit(SYSTEMS[at], value, priority),
                    _ => {}
                }
            }
            told.push(format!("{:?}", pose.resolve()));
            let ends: Vec<_> = claims.iter_mut().flatten().map(|claim| claim.outcome()).collect();
            told.push(format!("{ends:?} {:?}", pose.standings()));
            if rng.u8(0..4) == 0 {
                pose.complete();
            }
        }
        told
    };
    (0..300).for_each(|seed| assert_eq!(play(seed, 1), play(seed, seed + 2), "seed {seed}"));
}

async fn cheer(cx: Cx) -> Result<CommandEnd> {
    let _pose = cx.hold(|game| &mut game.pose, "arms up".into(), Priority(5));
    cx.say("Hero", "A key!").await?;
    Ok(cx.command(|game| &mut game.pose, "cheer".into(), Priority(5)).await)
}

fn claims(rig: &mut Rig) -> usize {
    rig.game.pose.resolve();
    rig.game.pose.standings().len()
}

#[test]
fn a_scene_s_claim_is_back_once_after_a_load_whether_or_not_the_world_was_restored() {
    for restore_world in [true, false] {
        let (mut rig, _) = Rig::playing(cheer);
        assert_eq!(claims(&mut rig), 1);
        let (save, game) = rig.save();
        let run = rig.director.load(&save).unwrap().remove(0);
        if restore_world {
            rig.game = game;
        }
        rig.frames(1);
        assert_eq!((claims(&mut rig), rig.game.pose.value()), (1, Some(&"arms up".into())));
        run.cancel();
        rig.frames(1);
        assert_eq!(claims(&mut rig), 0);
    }
}

#[test]
fn a_command_that_completes_between_a_load_and_its_first_tick_is_not_lost() {
    let (mut rig, _) = Rig::playing(cheer);
    rig.advance();
    assert_eq!(rig.game.pose.resolve(), Some(Change::Play(&"cheer".into())));
    let mut loaded = Rig::with(cheer).loading(&rig.save());
    let run = loaded.director.runs()[0].returning();
    loaded.game.pose.complete();
    loaded.frames(1);
    assert_eq!(
        (run.outcome(), claims(&mut loaded)),
        (Some(Outcome::Finished(CommandEnd::Completed)), 0)
    );
}

#[test]
fn skip_completes_a_command_and_leaves_no_claim() {
    let (mut rig, run) = Rig::playing(cheer);
    run.skip(Skip::All);
    rig.frames(1);
    assert_eq!(
        (run.outcome(), claims(&mut rig)),
        (Some(Outcome::Finished(CommandEnd::Completed)), 0)
    );
}
