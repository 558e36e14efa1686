use stagecue::{ErrorKind, Line, Outcome, Result, secs};
use stagecue_test::{Harness, Script};

use crate::{Cx, Fade, Game, Haggle};

async fn fade_all(cx: Cx) -> Result<usize> {
    Ok(cx.ask_all(Fade).await?.len())
}

fn fading(scripts: [Script<Fade, Game>; 3]) -> Harness<Game, usize> {
    let cast = ["screen", "music", "rumble"].into_iter().zip(scripts);
    let harness = Harness::new(Game::default(), fade_all);
    cast.fold(harness, |harness, (name, script)| harness.participant(name, script))
}

#[test]
fn slow_participants_answer_in_the_order_of_their_delays() {
    let after = |seconds| Script::reply(()).after(secs(seconds));
    let transcript = fading([after(3), after(0), after(1)]).run(async |t| {
        assert_eq!(t.end().await, 3);
        t.transcript().to_string()
    });
    assert_eq!(transcript, "! fade\n< music\n(1s)\n< rumble\n(2s)\n< screen\n= scene: 3\n");
}

#[test]
fn the_test_can_answer_for_participants_in_any_order() {
    fading([Script::manual(), Script::manual(), Script::manual()]).run(async |t| {
        for name in ["rumble", "screen", "music"] {
            assert!(!t.run().has_ended());
            t.answer_as::<Fade>(name, ()).await;
        }
        assert_eq!(t.end().await, 3);
    });
}

#[test]
fn a_dropping_listener_fails_the_await_by_name() {
    let harness = fading([Script::reply(()), Script::dropping(), Script::silent()]);
    let Outcome::Failed(error) = harness.run(async |t| t.outcome().await) else { panic!() };
    assert!(matches!(error.kind(), ErrorKind::Unanswered { listener, .. } if listener == "music"));
}

#[test]
fn a_silent_listener_lets_a_timeout_pass() {
    let scene = async |cx: Cx| Ok(cx.timeout(secs(9), cx.ask(Fade)).await.is_err());
    Harness::new(Game::default(), scene).handler::<Fade>(Script::silent()).run(async |t| {
        assert!(t.end().await);
        assert_eq!(t.director().time(), secs(9));
    });
}

#[test]
fn a_script_acts_on_the_game_for_asked_and_told_cues_alike() {
    let scene = async |cx: Cx| {
        cx.tell(Haggle { asking: 1 });
        cx.say("Trader", "Well?").await?;
        cx.ask(Haggle { asking: 10 }).await
    };
    let pay = Script::with(|cue: &Haggle, game: &mut Game| {
        game.gold -= cue.asking;
        game.gold
    });
    let harness = Harness::new(Game::default(), scene).handler(pay);
    assert_eq!(harness.handler::<Line>(Script::reply(())).run(async |t| t.end().await), -11);
}

#[test]
fn a_slow_listener_keeps_its_deadline_across_a_reload() {
    let slow = Script::reply(()).after(secs(3));
    fading([slow, Script::reply(()), Script::reply(())]).run(async |t| {
        t.wait(secs(2)).await;
        t.reload().await;
        t.end().await;
        assert_eq!(t.director().time(), secs(3));
    });
}
