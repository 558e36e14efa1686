use std::future::pending;

use stagecue::{Choice, Error, Line, Outcome, Result, Skip, Timestamp, Winner, join, race, secs};
use stagecue_test::{Harness, Script};

use crate::{Cx, Game, Haggle, assert_says, failure_of};

async fn toll(cx: Cx) -> Result<String> {
    cx.say("Guard", "Halt!").await?;
    cx.tween(secs(1.5), |game, along| game.x = along).await;
    let choice = Choice::new().option("pay", "Pay").option("run", "Run");
    let picked = cx.choose(choice.option_if(false, "bribe", "Bribe").time_limit(secs(5), "run"));
    let picked = picked.await?;
    if picked == "pay" {
        let price = cx.ask(Haggle { asking: 3 }).await?;
        cx.apply(move |game| game.gold -= price);
    }
    Ok(picked.key().to_owned())
}

fn gate() -> Harness<Game, String> {
    Harness::new(Game::default(), toll).handler::<Haggle>(Script::manual())
}

#[test]
fn a_test_reads_picks_answers_and_looks_at_the_game() {
    let transcript = gate().run(async |t| {
        t.line("Guard: Halt!").await;
        t.choice(&["pay", "run"]).await;
        t.pick("pay").await;
        assert_eq!(t.answer::<Haggle>(2).await.asking, 3);
        assert_eq!(t.game().gold, -2);
        assert_eq!(t.end().await, "pay");
        t.transcript().to_string()
    });
    let expected = "Guard: Halt!\n(1.5s)\n? Pay | Run | (Bribe)\n> Pay\n\
                    ! haggle {\"asking\":3}\n< haggle: 2\n= scene: \"pay\"\n";
    assert_eq!(transcript, expected);
}

#[test]
fn waiting_passes_exactly_that_time_and_lets_a_choice_run_out() {
    gate().run(async |t| {
        t.lines().await;
        let choice = t.peek::<Choice>().await;
        t.wait(secs(4)).await;
        assert_eq!(choice.time_left(), Some(secs(1)));
        t.wait(secs(1)).await;
        assert_says(t.transcript(), &["(5s)\n> (time runs out)\n= scene: \"run\""]);
    });
}

#[test]
fn ten_minutes_and_a_calendar_year_take_a_few_ticks() {
    let year = Timestamp::from_unix_secs(365 * 86_400);
    let scene = move |cx: Cx| async move {
        cx.wait(secs(600)).await;
        cx.sleep_until(year).await;
        Ok(cx.now().await)
    };
    let woke = Harness::new(Game::default(), scene).tick_limit(5).run(async |t| t.end().await);
    assert_eq!(woke, year);
}

#[test]
fn a_calendar_that_is_set_moves_with_game_time() {
    let scene = async |cx: Cx| {
        cx.tween(secs(3), |_, _| ()).await;
        Ok(cx.now().await)
    };
    let harness = Harness::new(Game::default(), scene).calendar(Timestamp::from_unix_secs(100));
    assert_eq!(harness.run(async |t| t.end().await), Timestamp::from_unix_secs(103));
}

#[test]
fn a_failed_expectation_names_its_own_line_and_shows_the_transcript() {
    let site = format!("{}:{}:", file!(), line!() + 4);
    let message = failure_of(|| {
        gate().run(async |t| {
            t.line("Guard: Halt!").await;
            t.line("Guard: Who goes there?").await;
        })
    });
    let expected = "expected the line `Guard: Who goes there?`, but got `? Pay | Run | (Bribe)`";
    assert_says(message, &[&site, expected, "transcript so far:\n  Guard: Halt!\n  (1.5s)"]);
}

#[test]
fn each_kind_of_expectation_can_fail() {
    let at_choice = |then: fn(&stagecue_test::Test<Game, String>) -> Next| {
        failure_of(|| {
            gate().run(async move |t| {
                t.lines().await;
                then(&t).await
            })
        })
    };
    type Next = std::pin::Pin<Box<dyn Future<Output = ()>>>;
    fn next<R>(future: impl Future<Output = R> + 'static) -> Next {
        Box::pin(async { drop(future.await) })
    }
    assert_says(at_choice(|t| next(t.pick("bribe"))), &[r#"the choice is of ["pay", "run"]"#]);
    assert_says(at_choice(|t| next(t.choice(&["run", "pay"]))), &["expected a choice of"]);
    assert_says(at_choice(|t| next(t.peek::<Line>())), &["the cue `line`, but got `? Pay"]);
    assert_says(at_choice(|t| next(t.answer::<Haggle>(1))), &["the cue `haggle`, but got"]);
    assert_says(at_choice(|t| next(t.end())), &["the scene to finish, but got"]);
    assert_says(at_choice(|t| next(t.follow("1"))), &["has already begun"]);
}

#[test]
fn a_failed_assertion_in_the_body_also_shows_the_transcript() {
    let message = failure_of(|| {
        gate().run(async |t| {
            t.lines().await;
            assert_eq!(t.game().gold, 7, "too poor");
        })
    });
    assert_says(message, &["too poor", "Guard: Halt!"]);
}

#[test]
fn a_test_that_nothing_can_move_says_what_each_run_waits_for() {
    let message = failure_of(|| {
        gate().handler::<Haggle>(Script::silent()).run(async |t| {
            t.lines().await;
            t.pick("pay").await;
            t.end().await;
        })
    });
    assert_says(message, &["nothing can move", "run 1 `scene`", r#"haggle {"asking":3} for"#]);
}

#[test]
fn a_body_that_awaits_something_else_for_ever_fails() {
    assert_says(failure_of(|| gate().run(async |_| pending().await)), &["nothing can move"]);
    let spin = || {
        std::future::poll_fn(|cx| {
            cx.waker().wake_by_ref();
            std::task::Poll::Pending
        })
    };
    let message = failure_of(|| gate().tick_limit(50).run(async move |_| spin().await));
    assert_says(message, &["still going after 50 ticks"]);
}

#[test]
fn endless_frames_and_endless_lines_fail_at_the_tick_limit() {
    let frames = async |cx: Cx| {
        cx.until(|game| game.locked).await;
        Ok(())
    };
    let harness = Harness::new(Game::default(), frames).tick_limit(100);
    assert_says(failure_of(|| harness.run(async |t| t.end().await)), &["100 ticks", "until for"]);

    async fn chatter(cx: Cx) -> Result {
        loop {
            cx.say("Parrot", "Again!").await?;
        }
    }
    let harness = Harness::new(Game::default(), chatter).tick_limit(100);
    assert_says(failure_of(|| harness.run(async |t| t.lines().await)), &["earlier entries"]);
}

#[test]
fn a_scene_that_fails_unnoticed_fails_the_test() {
    async fn doomed(cx: Cx) -> Result {
        cx.say("Hero", "Oops.").await?;
        Err(Error::failed("the bridge is out"))
    }
    let doomed = || Harness::new(Game::default(), doomed);
    assert_says(failure_of(|| doomed().run(async |t| t.lines().await)), &["the bridge is out"]);
    let outcome = doomed().run(async |t| join(t.lines(), t.outcome()).await.1);
    assert!(matches!(outcome, Outcome::Failed(_)));
}

#[test]
fn expectations_can_race_and_the_run_itself_can_be_awaited() {
    gate().run(async |t| {
        t.line("Guard: Halt!").await;
        assert!(matches!(race(t.pick("pay"), t.wait(secs(1))).await, Winner::Second(())));
        assert_eq!(t.run().await, Outcome::Finished("run".to_owned()));
    });
}

#[test]
fn a_test_can_reload_skip_and_cancel() {
    gate().run(async |t| {
        t.reload().await;
        t.line("Guard: Halt!").await;
        t.run().skip(Skip::All);
        t.choice(&["pay", "run"]).await;
        assert_eq!((t.game().x, t.director().time()), (1.0, secs(0)));
        t.run().cancel();
        assert_eq!(t.outcome().await, Outcome::Cancelled);
    });
}

#[test]
fn holding_the_game_across_an_await_is_explained() {
    #[expect(clippy::await_holding_refcell_ref, reason = "this is the mistake under test")]
    async fn careless(t: stagecue_test::Test<Game, String>) {
        let _game = t.game();
        t.lines().await;
    }
    assert_says(failure_of(|| gate().run(careless)), &["holds the game"]);
}

#[test]
fn a_broken_invariant_and_a_bad_setup_fail_the_test() {
    let harness = gate().invariant("stays near", |game, _| game.x < 0.5);
    assert_says(failure_of(|| harness.run(async |t| t.lines().await)), &["`stays near` does not"]);
    let missing = Harness::with_setup((), |_| Ok(stagecue::Play::named("nowhere", ())));
    assert_says(failure_of(|| missing.run(async |_| ())), &["`nowhere` is not registered"]);
}

#[test]
fn a_save_of_the_real_game_is_resumed_under_the_name_that_it_has() -> Result {
    let gate = |cx: stagecue::Scene| cx.say("Guard", "Halt!");
    let named = || Harness::with_setup((), move |director| director.register("gate", gate));
    let save = named().run(async |t| {
        t.peek::<Line>().await;
        t.director_mut().save()
    })?;
    named().resuming(save.clone()).run(async |t| t.line("Guard: Halt!").await);
    let unnamed = Harness::new((), gate).resuming(save).check_saving().unwrap_err();
    assert_says(unnamed, &[r#"director.register("gate", "#]);
    Ok(())
}
