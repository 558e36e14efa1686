use stagecue::markup::strip;
use stagecue::{Choice, Director, Line, Scene};
use stagecue_ink::{Functions, Story, Tags};
use stagecue_test::{FindingKind, Harness};

use crate::{FERRY, Game, MISHAPS, assert_says, failure, harness, load, top};

#[test]
fn lines_and_choices_come_with_their_tags() {
    harness(&load(FERRY), top()).run(async |t| {
        assert_eq!(t.peek::<Line>().await.tags, ["sfx: gulls"]);
        t.line("The ferry is in.").await;
        t.choice(&["Look", "Pay the fare", "Sell the rope", "Walk home"]).await;
        assert_eq!(t.peek::<Choice>().await.options[0].tags, ["hint: free"]);
        t.pick("Walk home").await;
        t.end().await;
    });
}

#[test]
fn tags_with_no_line_are_a_cue_of_their_own() {
    harness(&load(FERRY), top().knot("drift.landing")).run(async |t| {
        let tags = t.director_mut().observe::<Tags>().unwrap();
        t.line("You land.").await;
        t.end().await;
        assert_eq!(tags.try_next().unwrap().tags, ["fade out"]);
    });
}

#[test]
fn glue_follows_any_script_and_brackets_stay_text() {
    harness(&load(FERRY), top().knot("crossing").arg("船長")).run(async |t| {
        let line = t.peek::<Line>().await;
        assert_eq!(strip(&line.text), "Welcome aboard, 船長, and mind the [wet] deck.");
    });
}

#[test]
fn a_whole_float_stays_a_float_from_line_to_line() {
    harness(&load(FERRY), top().knot("crossing").arg("Al")).run(async |t| {
        t.answer::<Line>(()).await;
        t.line("It takes 0.5 hours.").await;
    });
}

#[test]
fn a_function_acts_once_and_only_after_the_line_before_it() {
    harness(&load(FERRY), top().knot("dock")).run(async |t| {
        t.pick("Pay the fare").await;
        assert_eq!(t.peek::<Line>().await.text, "You have 1 left.");
        assert_eq!(t.game().rings, 0);
        t.lines().await;
        assert_eq!(t.game().rings, 2);
    });
}

#[test]
fn the_game_s_function_takes_the_place_of_the_ink_one() {
    let mut functions = Functions::<Game>::new();
    functions.add("ring_bell", |_, _| Ok(None));
    functions.add_pure("tide", |game, _| Ok(Some(format!("{} ebbé", game.rings).into())));
    let own = Story::load("story", FERRY, functions).unwrap();
    for (story, line) in [(own, "The tide is 0 ebbé."), (load(FERRY), "The tide is slack.")] {
        harness(&story, top().knot("dock")).run(async move |t| {
            t.pick("Look").await;
            t.line(line).await;
        });
    }
}

#[test]
fn a_function_that_nothing_supplies_is_refused_before_play() {
    let story = Story::<()>::load("story", FERRY, Functions::new()).unwrap();
    assert_eq!(Vec::from_iter(story.missing_functions()), ["ring_bell"]);
    assert_says(&story.register(&mut Director::new()).unwrap_err().to_string(), &["`ring_bell`"]);
}

#[test]
fn a_function_s_error_fails_the_run_at_its_place() {
    let story = load(&FERRY.replace(r#"2,{"x()""#, r#"true,{"x()""#));
    let report = harness(&story, top()).explore();
    assert_says(report.findings()[0].message(), &["`dock`", "`ring_bell`", "takes an int"]);
}

#[test]
fn fallbacks_stay_hidden_and_like_options_stay_apart() {
    harness(&load(FERRY), top().knot("market")).run(async |t| {
        t.line("A bell rings somewhere.").await;
        t.choice(&["Buy bread", "Wait", "Wait (3)"]).await;
        t.pick("Wait (3)").await;
        t.line("The market shuts.").await;
    });
}

#[test]
fn a_fallback_from_before_a_line_is_taken_after_it() {
    harness(&load(FERRY), top().knot("drift")).run(async |t| {
        t.line("The oars are gone.").await;
        t.line("You land.").await;
    });
}

#[test]
fn a_start_that_does_not_fit_fails_the_run() {
    let story = load(FERRY);
    assert_says(&failure(&story, top().knot("harbour")), &["no knot `harbour`"]);
    assert_says(&failure(&story, top().knot("crossing")), &["`crossing` is 1, not 0"]);
}

#[test]
fn a_rust_scene_calls_a_knot() {
    let (story, scene) = (load(FERRY), async |cx: Scene<Game>| {
        cx.call(top().knot("market.shut")).await?;
        cx.say("Owl", "Hoo.").await
    });
    let harness = Harness::new(Game::default(), scene).register(move |it| story.register(it));
    harness.run(async |t| {
        t.line("The market shuts.").await;
        t.line("Owl: Hoo.").await;
    });
}

#[test]
fn the_director_s_seed_decides_the_draws() {
    let drawn = |seed| {
        let harness = harness(&load(MISHAPS), top().knot("dice")).seed(seed);
        harness.run(async |t| t.peek::<Line>().await.text.clone())
    };
    assert_eq!(drawn(1), drawn(1));
    assert_ne!(drawn(1), drawn(2));
}

#[test]
fn the_explorer_sees_that_a_hub_has_come_round() {
    harness(&load(FERRY), top()).explore().assert_sound();
    harness(&load(FERRY), top().knot("market")).explore().assert_sound();
}

#[test]
fn the_explorer_finds_a_soft_lock() {
    let report = harness(&load(MISHAPS), top().knot("trap")).explore();
    assert_eq!(report.findings()[0].kind(), FindingKind::Stuck);
    let transcript = report.findings()[0].transcript().to_string();
    assert_eq!(transcript, "? Enter | Leave\n> Enter\n? Knock\n");
    assert!(report.is_exhaustive());
}

#[test]
fn turns_are_counted_in_a_story_that_reads_them() {
    let story = load(&FERRY.replace(r#"{"x()":"tide"}"#, r#""turn""#));
    harness(&story, top()).run(async |t| {
        t.lines().await;
        for turn in 1..=3 {
            t.pick("Look").await;
            t.line(&format!("The tide is {turn}.")).await;
        }
    });
}
