//! The explorer calls no sound story stuck, and no search exhaustive that left something out.

use serde_json::{Value as Json, json};
use stagecue_graph::{Blocks, Files, Story};
use stagecue_test::{FindingKind, Gap, Harness, Report, Search};

fn story(vars: Json, nodes: Json) -> Harness<(), Json> {
    let text = json!({ "vars": vars, "nodes": nodes }).to_string();
    let story = Story::load(Files::embedded([("g.json", text)]), &["g.json"], Blocks::new());
    Harness::story((), Box::new(story.unwrap()), None)
}

fn found(report: &Report) -> Vec<(FindingKind, &str)> {
    report.findings().iter().map(|it| (it.kind(), it.node().unwrap_or_default())).collect()
}

trait BothWays {
    fn explore_both_ways(&self) -> Report;
}

impl BothWays for Harness<(), Json> {
    #[track_caller]
    fn explore_both_ways(&self) -> Report {
        let report = self.explore();
        if report.obstacle().is_none() {
            assert_eq!(found(&report), found(&self.explore_with(Search::new().state_by_state())));
        }
        report
    }
}

fn cell() -> Json {
    json!({ "id": "cell", "type": "choice", "options": [{ "text": "Knock", "next": "cell" }] })
}

#[test]
fn a_scheduled_run_can_be_a_soft_lock_but_one_in_the_background_is_none() {
    let scheduling = |first: Json, second: Json| {
        let schedule = json!({ "type": "schedule", "entry": "later", "stage": "other" });
        story(json!({}), json!([schedule, { "type": "end" }, first, second])).explore_both_ways()
    };
    let nap = json!({ "id": "later", "type": "wait", "seconds": 1 });
    let mut slow_cell = cell();
    slow_cell["options"][0]["next"] = json!("later");
    for cell in [cell(), slow_cell] {
        let report = scheduling(nap.clone(), cell);
        assert_eq!(Vec::from_iter(found(&report).iter().map(|it| it.0)), [FindingKind::Stuck]);
    }
    scheduling(nap, json!({ "type": "say", "text": "Fish!", "next": "later" })).assert_sound();
}

/// The gate falls after `falls` seconds. It pins whoever is in the second of three stretches.
fn gate(falls: f64, stretches: [f64; 3]) -> Harness<(), Json> {
    let wait = |seconds: f64| json!({ "type": "wait", "seconds": seconds });
    let under = |value: bool| json!({ "type": "set", "var": "under", "value": value });
    story(
        json!({ "under": false, "pinned": false }),
        json!([
            { "type": "parallel", "branches": ["warn", "timer"] },
            { "type": "if", "branches": [{ "if": "not pinned", "next": "out" }] }, cell(),
            { "id": "warn", "type": "say", "text": "The gate!" },
            wait(stretches[0]), under(true), wait(stretches[1]), under(false), wait(stretches[2]),
            { "id": "out", "type": "end" },
            { "id": "timer", "type": "wait", "seconds": falls },
            { "type": "set", "var": "pinned", "value": "under" },
        ]),
    )
}

#[test]
fn a_soft_lock_that_needs_a_slow_reader_is_found_and_its_trace_plays() {
    for falls in [10.0, 86_400.0] {
        let report = gate(falls, [2.0, 1.0, 2.0]).explore_both_ways();
        assert!(report.is_exhaustive(), "{report}");
        assert_eq!(found(&report), [(FindingKind::Stuck, "cell")]);
        let trace = report.findings()[0].trace().to_string().parse().unwrap();
        assert!(gate(falls, [2.0, 1.0, 2.0]).replay(&trace).unwrap().to_string().contains("Knock"));
    }
    assert!(gate(10.0, [5.0, 0.001, 1.0]).explore_both_ways().gaps().contains(&Gap::Timing));
}

#[test]
fn waiting_for_the_calendar_is_a_gap_and_no_soft_lock() {
    let options =
        json!([{ "text": "Wait", "next": "bench" }, { "text": "Board", "if": "now() >= 30" }]);
    let report = story(json!({}), json!([{ "id": "bench", "type": "choice", "options": options }]))
        .explore_both_ways();
    assert_eq!((found(&report), report.gaps()), (vec![], &[Gap::Calendar][..]));
    story(json!({}), json!([{ "type": "wait", "until": "now() + 30" }]))
        .explore_both_ways()
        .assert_sound();
}

#[test]
fn an_action_gets_every_result_that_the_story_can_tell_apart() {
    let rolling = |first: Json, wins: &str| {
        story(
            json!({ "roll": first }),
            json!([
                { "id": "try", "type": "action", "name": "roll", "result": "roll" },
                { "type": "if", "branches": [{ "if": wins, "next": "won" }] },
                { "type": "say", "text": "Only {roll}.", "next": "try" },
                { "id": "won", "type": "end" },
            ]),
        )
        .explore_both_ways()
    };
    for (first, wins) in [
        (json!(false), "roll"),
        (json!(0), "3 < roll < 5"),
        (json!(0.0), "0.1 < roll < 0.2"),
        (json!("a"), "roll != 'a' and roll != 'b'"),
    ] {
        rolling(first, wins).assert_sound();
    }
    let report = rolling(json!(0), "roll * 2 == 14");
    assert_eq!((found(&report), report.gaps()), (vec![], &[Gap::Results][..]));
    assert_eq!(found(&rolling(json!(0), "3 < roll < 4"))[0].0, FindingKind::Stuck);
}

#[test]
fn every_event_is_a_way_in_and_a_story_can_be_played_again() {
    let guard = || {
        story(
            json!({ "bumped": false }),
            json!([
                { "id": "talk", "type": "event" },
                { "type": "if", "branches": [{ "if": "bumped", "next": "cell" }] }, { "type": "end" },
                { "id": "bump", "type": "event" }, { "type": "set", "var": "bumped", "value": true }, { "type": "end" },
                cell(),
            ]),
        )
    };
    assert_eq!(found(&guard().explore_both_ways()), [(FindingKind::Unreached, "cell")]);
    let report = guard().explore_with(Search::new().plays(2));
    assert_eq!(found(&report), [(FindingKind::Stuck, "cell")]);
    assert_eq!(report.findings()[0].trace().to_string(), "e1,a0");
    assert!(guard().replay(&"e1,a0".parse().unwrap()).unwrap().to_string().contains("Knock"));
}

#[test]
fn an_option_that_nobody_can_pick_is_a_warning() {
    let options = json!([{ "text": "Bribe {gold}", "if": "gold > 9" }, { "text": "Ask {gold}" }]);
    let report = story(
        json!({ "gold": 3 }),
        json!([{ "id": "gate", "type": "choice", "options": options }]),
    )
    .explore_both_ways();
    assert_eq!(found(&report), [(FindingKind::Unpicked, "gate")]);
    assert!(!report.has_faults() && report.to_string().contains("`Bribe {gold}`"), "{report}");
}

#[test]
fn large_states_end_a_search_at_its_bound_on_memory() {
    let options = Vec::from_iter(
        (0..40).map(|n| json!({ "text": n.to_string(), "once": true, "next": "hub" })),
    );
    let hub = story(
        json!({ "page": "x".repeat(100_000) }),
        json!([{ "id": "hub", "type": "choice", "options": options }]),
    );
    let report = hub.explore_with(Search::new().state_by_state().max_memory(2 << 20).samples(0));
    assert_eq!((found(&report), report.gaps()), (vec![], &[Gap::Memory(2 << 20)][..]));
    assert!(report.states() < 20);
}

#[test]
fn an_option_is_not_taken_for_its_like_in_another_choice() {
    let choice =
        json!({ "type": "choice", "options": [{ "text": "Pay", "if": "rich" }, { "text": "Go" }] });
    let spend = json!({ "type": "set", "var": "rich", "value": false });
    let report = story(json!({ "rich": true }), json!([choice, spend, choice])).explore_both_ways();
    assert_eq!(found(&report), [(FindingKind::Unpicked, "")]);
}

#[test]
fn an_action_for_all_participants_is_answered_once() {
    let nodes = json!([
        { "type": "action", "name": "fade", "all": true, "result": "dark" },
        { "type": "action", "name": "bow" },
        { "type": "end", "value": "dark" },
    ]);
    let fading = || story(json!({ "dark": false }), nodes.clone());
    let report = fading().explore_both_ways();
    report.assert_sound();
    assert_eq!(report.endings().len(), 2);
    let played = fading().replay(&"1".parse().unwrap()).unwrap().to_string();
    assert_eq!(
        (played.matches("! fade").count(), played.matches("! bow").count()),
        (1, 1),
        "{played}"
    );
}

#[test]
fn a_line_with_a_condition_is_reached_only_when_it_is_shown() {
    let greeter = story(
        json!({}),
        json!([{ "id": "again", "type": "say", "text": "You again.", "if": "visits('again') > 1" }]),
    );
    assert_eq!(found(&greeter.explore_both_ways()), [(FindingKind::Unreached, "again")]);
    greeter.explore_with(Search::new().plays(2)).assert_sound();
}
