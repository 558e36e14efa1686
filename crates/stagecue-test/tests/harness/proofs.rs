//! Stories that are too large to play out, and what keeps one from being proved.

use std::ops::ControlFlow;

use serde_json::{Value as Json, json};
use stagecue_graph::{Blocks, Files, Start, Story};
use stagecue_story::{Action, AnyStory, PlaceId};
use stagecue_test::{FindingKind, Gap, Harness, Report, Script, Search};

use crate::{assert_says, only_finding};

/// Each node is on a line of its own, from the second.
fn load(vars: &Json, nodes: &Json) -> Story {
    let nodes = Vec::from_iter(nodes.as_array().unwrap().iter().map(Json::to_string)).join(",\n");
    let text = format!("{{ \"vars\": {vars}, \"nodes\": [\n{nodes}\n] }}");
    Story::load(Files::embedded([("g.json", text)]), &["g.json"], Blocks::new()).unwrap()
}

fn harness(story: Story) -> Harness<(), Json> {
    Harness::story((), Box::new(story), None)
}

fn explore(vars: Json, nodes: Json) -> Report {
    harness(load(&vars, &nodes)).explore_with(Search::new().max_states(50).samples(0))
}

/// Of 44 once-only topics, the last four pay a coin each. The ship costs three, and the dice two.
fn harbour() -> Story {
    let topic = |n| json!({ "text": format!("Topic {n}"), "once": true, "next": if n < 40 { "hub" } else { "pay" } });
    let mut options = Vec::from_iter((0..44).map(topic));
    options.extend([
        json!({ "text": "Wait", "next": "hub" }),
        json!({ "text": "Gamble", "if": "coins >= 2", "next": "lose" }),
        json!({ "text": "Sail", "if": "coins >= 3", "next": "sail" }),
        json!({ "text": "Buy the town", "if": "coins > 4", "next": "mayor" }),
    ]);
    let nodes = json!([
        { "id": "hub", "type": "choice", "options": options },
        { "id": "pay", "type": "set", "var": "coins", "value": "coins + 1", "next": "hub" },
        { "id": "lose", "type": "set", "var": "coins", "value": "coins - 2", "next": "hub" },
        { "id": "sail", "type": "say", "text": "Aboard!" },
        { "id": "wave", "type": "say", "text": "You wave, with {coins} coins." },
        { "id": "gone", "type": "end" },
        { "id": "mayor", "type": "end" },
    ]);
    load(&json!({ "coins": 0 }), &nodes)
}

fn place(name: &str) -> Vec<PlaceId> {
    harbour().outline().find(name)
}

#[test]
fn a_quest_of_trillions_of_states_gets_its_findings_with_the_shortest_traces() {
    let report = harness(harbour()).explore();
    assert!(report.is_exhaustive() && report.obstacle().is_none(), "{report}");
    // With 0 to 4 topics paid, there are 1, 1, 2, 2 and 3 purses.
    assert_eq!(report.covered().states, 2_f64.powi(40) * f64::from(1 + 4 + 6 * 2 + 4 * 2 + 3));
    let found = Vec::from_iter(report.findings().iter().map(|it| (it.kind(), it.node().unwrap())));
    use FindingKind::{Stuck, Unpicked, Unreached};
    assert_eq!(found, [(Stuck, "hub"), (Unreached, "mayor"), (Unpicked, "hub")]);

    let soft_lock = &report.findings()[0];
    assert_eq!(soft_lock.trace().to_string(), "41,41,44");
    let pick = soft_lock.last_pick().unwrap();
    assert_eq!(
        (pick.option(), pick.node(), &*pick.trace().to_string()),
        (Some("Gamble"), Some("hub"), "41,41")
    );
    assert_eq!(report.endings()[0].trace().to_string(), "41,41,41,44");
}

#[test]
fn a_way_leads_to_any_place_and_play_stops_just_before_it() {
    let way = harness(harbour()).way_to(&place("wave"), Search::new());
    assert!(way.is_shortest());
    let stopover = harness(harbour()).play_to(way.trace().unwrap(), &place("g.json:6")).unwrap();
    assert!(
        stopover.transcript.to_string().ends_with("> Sail\nAboard!\n"),
        "{}",
        stopover.transcript
    );
    harness(harbour())
        .resuming(stopover.save)
        .run(async |t| t.line("You wave, with 3 coins.").await);

    assert!(harness(harbour()).way_to(&place("mayor"), Search::new()).is_impossible());
    let misspelt = harness(harbour()).way_to(&place("mayer"), Search::new());
    assert_eq!((misspelt.is_impossible(), misspelt.gaps()), (false, &[Gap::NoPlace][..]));
    let bounded = harness(harbour())
        .way_to(&place("mayor"), Search::new().state_by_state().max_states(9).samples(0));
    assert_eq!((bounded.is_impossible(), bounded.gaps()), (false, &[Gap::States(9)][..]));
    assert_says(
        harness(harbour()).play_to(&"1".parse().unwrap(), &place("wave")).unwrap_err(),
        &["does not lead"],
    );
}

#[test]
fn a_search_that_is_stopped_gives_no_verdict_and_says_what_it_covered() {
    for (search, phase) in
        [(Search::new(), "finding the ways out"), (Search::new().state_by_state(), "playing each")]
    {
        let stop =
            search.on_progress(move |progress| match progress.to_string().starts_with(phase) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            });
        let report = harness(harbour()).explore_with(stop);
        assert_eq!((report.gaps(), report.findings().len()), (&[Gap::Stopped][..], 0));
        assert!(report.states() > 0 && report.covered().places_reached > 0);
        assert_says(report, &["NOT exhaustive", "stopped", "of 8 places"]);
    }
}

#[test]
fn a_proof_that_runs_out_of_memory_at_any_point_claims_nothing_wrong() {
    let (mut proved, mut refused) = (0, 0);
    for bytes in (10..20).map(|power| 1 << power) {
        let report = harness(harbour())
            .explore_with(Search::new().max_memory(bytes).max_states(1).samples(0));
        if let Some(obstacle) = report.obstacle() {
            assert_says(obstacle, &["MiB"]);
            refused += usize::from(!report.is_exhaustive());
        } else {
            proved += usize::from(report.findings().len() == 3 && report.endings().len() == 1);
        }
    }
    assert!(proved > 0 && refused > 0 && proved + refused == 10, "{proved} and {refused}");
}

#[test]
fn what_the_model_cannot_express_is_named_with_its_line_and_then_played() {
    let end = json!({ "id": "end", "type": "end" });
    for (node, construct) in [
        (json!({ "type": "parallel", "branches": ["end", "end"] }), "side by side"),
        (json!({ "type": "schedule", "entry": "end" }), "scheduled"),
        (json!({ "type": "wait", "until": 5 }), "calendar"),
        (json!({ "type": "set", "var": "n", "value": "now()" }), "`now()`"),
        (json!({ "id": "again", "type": "call", "entry": "again" }), "back to itself"),
        (json!({ "type": "call", "scene": "boss" }), "Rust scene"),
    ] {
        let report =
            explore(json!({ "n": 0 }), json!([{ "type": "say", "text": "Hi" }, node, end]));
        assert_says(report.obstacle().unwrap(), &[construct, "g.json:3:"]);
        assert_says(&report, &["state by state", construct]);
        assert!(!report.endings().is_empty() || report.has_faults(), "{report}");

        let unreached = explore(json!({ "n": 0 }), json!([{ "type": "end" }, node, end]));
        assert_eq!(unreached.obstacle(), None);
    }
}

#[test]
fn a_loop_that_outlasts_the_limit_on_steps_is_not_proved_sound() {
    let counting = |limit| {
        let nodes = json!([
            { "id": "count", "type": "set", "var": "n", "value": "n + 1" },
            { "type": "if", "branches": [{ "if": "n < 300", "next": "count" }] },
        ]);
        let mut story = load(&json!({ "n": 0 }), &nodes);
        story.set_step_limit(limit);
        harness(story).explore()
    };
    assert_says(only_finding(&counting(500), FindingKind::Error), &["500"]);
    let sound = counting(1_000_000);
    sound.assert_sound();
    assert_eq!(sound.obstacle(), None);
}

#[test]
fn a_counter_is_proved_if_it_goes_one_way_or_is_bounded() {
    let working = |earn: &str, spend: &str| {
        let options = json!([
            { "text": "Work", "next": "earn" },
            { "text": "Drink", "if": "gold > 0", "next": "spend" },
            { "text": "Leave", "if": "gold >= 20", "next": "out" },
        ]);
        explore(
            json!({ "gold": 0 }),
            json!([
                { "id": "hub", "type": "choice", "prompt": "{gold} gold", "options": options },
                { "id": "earn", "type": "set", "var": "gold", "value": earn, "next": "hub" },
                { "id": "spend", "type": "set", "var": "gold", "value": spend, "next": "hub" },
                { "id": "out", "type": "end" },
            ]),
        )
    };
    working("gold + 1", "0").assert_sound();
    working("min(gold + 1, 20)", "gold - 1").assert_sound();
    assert_eq!(working("min(gold + 1, 19)", "gold - 1").findings()[0].kind(), FindingKind::Stuck);
    let endless = working("gold + 1", "gold - 1");
    assert_says(endless.obstacle().unwrap(), &["`gold`", "too many values", "g.json:3:"]);
    assert!(!endless.is_exhaustive());
}

#[test]
fn nothing_that_a_test_adds_to_a_story_is_left_out() {
    let nodes = json!([{ "type": "action", "name": "bow" }, { "type": "end", "value": "1 / n" }]);
    let story = || load(&json!({ "n": 1 }), &nodes);
    assert_eq!(Harness::graph((), story(), Start::graph("g.json")).explore().obstacle(), None);
    let refusing = harness(story()).register(move |_| Err(stagecue::Error::failed("no")));
    for report in [
        harness(story()).handler::<Action>(Script::silent()).explore(),
        harness(story()).invariant("never", |(), _| false).explore(),
        refusing.explore(),
        Harness::graph((), story(), Start::graph("g.json").arg("n", 0)).explore(),
    ] {
        assert!(report.has_faults() && report.obstacle().is_some(), "{report}");
    }
}
