use std::cell::Cell;
use std::rc::Rc;

use serde_json::{Value, json};
use stagecue::{Choice, Error, Lap, Outcome, Result, SceneFn, Timestamp, join, secs};
use stagecue_test::{FindingKind, Gap, Harness, Report, Script, Search, Trace};

use crate::{Cx, Fade, Game, Haggle, assert_says, failure_of, only_finding};

fn of<T: serde::Serialize + 'static, Shape>(
    scene: impl SceneFn<Game, (), T, Shape> + Clone,
) -> Harness<Game, T> {
    Harness::new(Game::default(), scene)
}

/// The results of the endings, sorted.
fn results(report: &Report) -> Value {
    let results = report.endings().iter().map(|ending| match ending.outcome() {
        Outcome::Finished(value) => value.clone(),
        other => panic!("{other:?}"),
    });
    let mut results: Vec<_> = results.collect();
    results.sort_by_key(Value::to_string);
    results.into()
}

/// Counts up for as long as the player likes, and runs `at` with each count.
async fn counting(cx: Cx, at: fn(u32) -> Result<bool>) -> Result<u32> {
    let lap = move |cx: Cx, count: u32| async move {
        if at(count)? {
            return Ok(Lap::Done(count));
        }
        let step = if cx.choose([("one", "One"), ("two", "Two")]).await? == "one" { 1 } else { 2 };
        Ok(Lap::Again(count + step))
    };
    cx.laps(0, lap).await
}

#[test]
fn every_option_timeout_draw_and_listed_reply_is_tried_and_each_trace_repeats_it() {
    async fn scene(cx: Cx) -> Result<String> {
        let choice = Choice::new().option("roll", "Roll").option("ask", "Ask");
        let picked = cx.choose(choice.option_if(false, "no", "No").time_limit(secs(3), "ask"));
        Ok(match picked.await? {
            picked if picked.timed_out() => "late".to_owned(),
            picked if picked == "ask" => format!("ask {}", cx.ask(Haggle { asking: 1 }).await?),
            _ if cx.chance(1e-12).await => format!("lucky {}", cx.random(7..=9).await),
            _ => "unlucky".to_owned(),
        })
    }
    let harness = || of(scene).handler::<Haggle>(Script::replies([4, 5]));
    let report = harness().explore();
    report.assert_sound();
    let all = json!(["ask 4", "ask 5", "late", "lucky 7", "lucky 8", "lucky 9", "unlucky"]);
    assert_eq!(results(&report), all);
    for ending in report.endings() {
        let trace = ending.trace().to_string();
        let result = harness().seed(9).run(async move |t| join(t.follow(&trace), t.end()).await.1);
        assert_eq!(*ending.outcome(), Outcome::Finished(result.into()));
    }
}

#[test]
fn a_line_can_be_answered_before_or_after_what_runs_beside_it() {
    async fn scene(cx: Cx) -> Result<(bool, bool)> {
        let late = cx.timeout(secs(2), cx.say("Guard", "Quick!")).await.is_err();
        let walk = cx.tween(secs(1), |game, along| game.x = along);
        let talk = async {
            cx.say("Guard", "Walk with me.").await?;
            Ok(cx.with(|game| game.x == 1.0).await)
        };
        let there: Result<bool> = join(walk, talk).await.1;
        Ok((late, there?))
    }
    let all = json!([[false, false], [false, true], [true, false], [true, true]]);
    assert_eq!(results(&of(scene).explore()), all);
}

#[test]
fn each_participant_gets_to_be_first() {
    let scene = async |cx: Cx| Ok(cx.ask_first(1, Fade).await?.remove(0).0);
    let harness = of(scene).participant::<Fade>("a", Script::reply(()).after(secs(9)));
    let harness = harness.participant::<Fade>("b", Script::reply(()));
    assert_eq!(results(&harness.explore()), json!(["a", "b"]));
}

#[test]
fn a_hub_in_laps_is_explored_to_its_end_because_equal_states_merge() {
    let hub = |cx: Cx| {
        cx.laps(0, async |cx: Cx, mood: u8| {
            cx.wait(secs(1)).await;
            Ok(match cx.choose([("chat", "Chat"), ("go", "Go")]).await?.key() {
                "chat" => Lap::Again((mood + 1) % 3),
                _ => Lap::Done(mood),
            })
        })
    };
    let report = of(hub).explore();
    report.assert_sound();
    assert_eq!((report.states(), results(&report)), (3, json!([0, 1, 2])));
}

#[test]
fn states_that_differ_only_in_the_game_or_the_calendar_do_not_merge() {
    let scene = |cx: Cx| {
        cx.laps((), async |cx: Cx, ()| {
            match cx.choose([("earn", "Earn"), ("rest", "Rest")]).await?.key() {
                "earn" => cx.apply(|game| game.gold = (game.gold + 1).min(3)),
                _ => cx.wait(secs(60)).await,
            }
            let (gold, now) = (cx.with(|game| game.gold).await, cx.now().await.unix_millis());
            match (gold, now) {
                (3, 120_000) => Err(Error::failed("robbed")),
                (_, 180_000) => Ok(Lap::Done(())),
                _ => Ok(Lap::Again(())),
            }
        })
    };
    let report = of(scene).calendar(Timestamp::default()).explore();
    assert_eq!(only_finding(&report, FindingKind::Error).trace().to_string(), "1,1,1,2,2");
}

#[test]
fn a_failure_comes_once_with_a_shortest_trace() {
    let at = |count| if count >= 6 { Err(Error::failed("too many")) } else { Ok(false) };
    let report = of(move |cx: Cx| counting(cx, at)).explore();
    assert_eq!(only_finding(&report, FindingKind::Error).trace().to_string(), "2,2,2");
    assert!(report.is_exhaustive() && report.has_faults());
    assert_says(failure_of(|| report.assert_sound()), &["too many", "trace: \"2,2,2\""]);
}

#[test]
fn panics_in_scenes_and_in_scripts_are_findings() {
    let report = of(|cx: Cx| counting(cx, |count| Ok([false; 3][count as usize]))).explore();
    assert_eq!(report.findings()[0].kind(), FindingKind::Panic, "{report}");
    let harness = of(async |cx: Cx| cx.ask(Fade).await);
    let report = harness.handler(Script::with(|_: &Fade, _| panic!("no screen"))).explore();
    assert_says(only_finding(&report, FindingKind::Panic), &["no screen"]);
}

#[test]
fn a_silent_listener_and_a_loop_with_no_way_out_are_stuck() {
    let silent = of(async |cx: Cx| cx.ask(Fade).await).handler::<Fade>(Script::silent());
    assert_says(only_finding(&silent.explore(), FindingKind::Stuck), &["fade for"]);
    let parrot =
        |cx: Cx| cx.laps((), async |cx: Cx, ()| cx.say("Parrot", "Again!").await.map(Lap::Again));
    only_finding(&of(parrot).explore(), FindingKind::Stuck);
}

#[test]
fn no_bound_makes_a_sound_story_look_stuck_or_fully_explored() {
    let harness = of(|cx: Cx| counting(cx, |count| Ok(count >= 12)));
    for bound in 0..15 {
        let search = Search::new().max_states(bound).samples(2).expect_lines(["never"]);
        let report = harness.explore_with(search);
        assert!(!report.has_faults(), "{report}");
        assert_eq!(report.is_exhaustive(), bound >= 12, "{report}");
        assert_eq!(report.findings().len(), usize::from(bound >= 12), "{report}");
    }
}

#[test]
fn seeded_samples_find_a_failure_past_the_bound() {
    let at = |count| if count == 40 { Err(Error::failed("forty")) } else { Ok(false) };
    let harness = |seed| of(move |cx: Cx| counting(cx, at)).seed(seed);
    let explore =
        |seed, samples| harness(seed).explore_with(Search::new().max_states(5).samples(samples));
    assert!(explore(0, 0).findings().is_empty());
    let trace = |seed| only_finding(&explore(seed, 10), FindingKind::Error).trace().clone();
    assert_eq!(trace(0), trace(0));
    assert_ne!(trace(0), trace(1));
    assert_says(harness(0).replay(&trace(0)).unwrap_err(), &["forty"]);
    assert_eq!(explore(0, 10).gaps(), [Gap::States(5)]);
}

#[test]
fn what_cannot_all_be_tried_is_a_gap_and_never_stuck() {
    let assert_gap = |report: Report, gap| {
        assert!(report.findings().is_empty() && report.gaps() == [gap], "{report}");
    };
    let needle = async |cx: Cx| {
        let found = cx.random(0..1_000_000).await == 123_456;
        cx.apply(move |game| game.locked = found);
        Ok(())
    };
    assert_gap(of(needle).explore(), Gap::Draws);
    let until_lucky = async |cx: Cx| {
        while !cx.chance(0.5).await {}
        Ok(())
    };
    assert_gap(of(until_lucky).explore(), Gap::Draws);
    let manual = of(async |cx: Cx| cx.ask(Fade).await).handler::<Fade>(Script::manual());
    assert_gap(manual.explore(), Gap::Replies("fade"));
    async fn chatter(cx: Cx) -> Result {
        loop {
            cx.say("Parrot", "Again!").await?;
        }
    }
    assert_gap(of(chatter).explore(), Gap::LongJournal);
}

#[test]
fn both_ends_of_a_wide_range_are_tried() {
    let scene = async |cx: Cx| Ok((cx.random(0.0..1.0_f64).await * 1e9) as u32);
    let results = results(&of(scene).explore());
    assert!([0, 999_999_999].iter().all(|end| results.as_array().unwrap().contains(&json!(end))));
}

#[test]
fn expected_lines_that_never_show_are_warnings() {
    let scene = async |cx: Cx| {
        let rich = cx.with(|game| game.gold > 0).await;
        cx.say("Trader", if rich { "Welcome!" } else { "Out." }).await
    };
    let report = of(scene).explore_with(Search::new().expect_lines(["Out.", "Welcome!"]));
    assert_says(only_finding(&report, FindingKind::Unreached), &["Welcome!"]);
    assert!(!report.has_faults());
}

#[test]
fn progress_is_told_of_the_states_so_far() {
    let latest = Rc::new(Cell::new(0));
    let seen = latest.clone();
    let search = Search::new().on_progress(move |progress| {
        seen.set(progress.states as usize);
        std::ops::ControlFlow::Continue(())
    });
    let report = of(|cx: Cx| counting(cx, |count| Ok(count >= 5))).explore_with(search);
    assert_eq!((latest.get(), report.states()), (5, 5));
}

#[test]
fn a_trace_prints_as_it_parses_and_a_bad_one_names_its_item() {
    for text in ["", "2,r0,t,3:1"] {
        assert_eq!(text.parse::<Trace>().unwrap().to_string(), text);
    }
    for text in ["1,0", "1,x", "1,,2", "1,r-1", "1,2:", "1,99999999999"] {
        assert_says(text.parse::<Trace>().unwrap_err(), &["item 2"]);
    }
    let scene = async |cx: Cx| {
        cx.choose([("a", "A"), ("b", "B")]).await?;
        Ok(cx.random(0..2).await)
    };
    for (text, item) in [("3", 1), ("t", 1), ("r0", 1), ("1,r2", 2), ("1,r0,r0", 3), ("1,r0,1", 3)]
    {
        let fault = of(scene).replay(&text.parse().unwrap()).unwrap_err();
        assert_says(fault, &[&format!("item {item} of the trace"), "does not fit"]);
    }
}
