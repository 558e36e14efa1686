use serde_json::{Value as Json, json};
use stagecue::{Result, Scene};
use stagecue_graph::{Action, Blocks, Files, Start, Story, Value, Variables};
use stagecue_test::{FindingKind, Harness, Report, Script, Search};

use crate::{assert_says, only_finding};

pub(crate) fn graph(vars: Json, nodes: Json) -> Harness<(), Option<Value>> {
    let text: &str = json!({ "vars": vars, "nodes": nodes }).to_string().leak();
    let story = Story::load(Files::embedded([("g.json", text)]), &["g.json"], Blocks::new());
    Harness::graph((), story.unwrap(), Start::graph("g.json"))
}

/// A hub that counts its rounds in `n`, and can be left once `way_out` holds.
fn hub(way_out: &str) -> Harness<(), Option<Value>> {
    let nodes = json!([
        { "id": "hub", "type": "choice", "options": [
            { "text": "Chat" }, { "text": "Nod" }, { "text": "Go", "if": way_out, "next": "out" }] },
        { "id": "count", "type": "set", "var": "n", "value": "n + 1" },
        { "type": "wait", "seconds": 30, "next": "hub" },
        { "id": "out", "type": "end" },
    ]);
    graph(json!({ "n": 0 }), nodes)
}

fn explore_briefly(harness: &Harness<(), Option<Value>>) -> Report {
    harness.explore_with(
        Search::new().state_by_state().max_states(50).samples(0).ignore_unread_variables(),
    )
}

#[test]
fn counts_matter_only_as_far_as_an_expression_can_tell() {
    for (way_out, states) in [("true", 1), ("visits('hub') > 3", 4), ("2 == visits('count')", 4)] {
        let report = explore_briefly(&hub(way_out));
        assert!(report.is_exhaustive(), "{way_out}: {report}");
        assert_eq!((report.states(), report.endings().len()), (states, 1), "{way_out}: {report}");
    }
    let missed = explore_briefly(&hub("visits('hub') == 2"));
    assert_eq!(only_finding(&missed, FindingKind::Stuck).trace().to_string(), "1,1");
}

#[test]
fn a_count_or_a_clock_that_is_read_keeps_states_apart() {
    for way_out in ["n == 7", "visits('count') % 8 == 7", "now() == 210"] {
        let report = explore_briefly(&hub(way_out));
        assert!(!report.is_exhaustive() && report.findings().is_empty(), "{way_out}: {report}");
        assert_eq!(report.endings()[0].trace().to_string(), "1,1,1,1,1,1,1,3", "{way_out}");
    }
}

#[test]
fn an_invariant_sees_a_variable_that_no_graph_reads() {
    let harness = hub("true").invariant("few chats", |(), states| {
        states.get::<Variables>().and_then(|variables| variables.get("n")) != Ok(3.into())
    });
    let report = harness.explore();
    assert_eq!(only_finding(&report, FindingKind::Invariant).trace().to_string(), "1,1,1");
}

#[test]
fn an_unread_counter_still_overflows() {
    let nodes = json!([
        { "id": "up", "type": "set", "var": "n", "value": "n + 1" },
        { "type": "choice", "options": [{ "text": "More", "next": "up" }, { "text": "Stop" }] },
    ]);
    let report = explore_briefly(&graph(json!({ "n": i64::MAX - 2 }), nodes));
    assert_eq!(only_finding(&report, FindingKind::Error).node(), Some("up"));
}

#[test]
fn visits_are_counted_again_after_a_search() {
    let harness = hub("true");
    explore_briefly(&harness).assert_sound();
    harness.run(async |t| {
        t.follow("1,1").await;
        assert_eq!(
            t.director().states().get::<Variables>().unwrap().visits("g.json", "hub"),
            Ok(3)
        );
    });
}

#[test]
fn each_action_gets_the_replies_that_are_listed_for_it() {
    let nodes = json!([
        { "type": "action", "name": "shake" },
        { "type": "action", "name": "roll", "result": "n" },
        { "id": "share", "type": "end", "value": "6 / n" },
    ]);
    let replies = Script::replies_to(|action: &Action| match action.name() {
        "roll" => vec![Some(2.into()), Some(0.into())],
        _ => vec![None],
    });
    let report = graph(json!({ "n": 1 }), nodes).handler(replies).explore();
    let finding = only_finding(&report, FindingKind::Error);
    assert_eq!((finding.node(), report.endings().len()), (Some("share"), 1));
    assert_says(finding.transcript(), &["! roll []\n< stagecue.action: 0\n"]);
}

#[test]
fn branches_side_by_side_are_tried_in_every_order_and_traces_repeat_them() {
    let nodes = json!([
        { "type": "parallel", "branches": ["line", "act", "timer"], "next": "done" },
        { "id": "line", "type": "say", "text": "Hm." },
        { "type": "set", "var": "order", "value": "order + 'l'", "next": "back" },
        { "id": "act", "type": "action", "name": "nod" },
        { "type": "set", "var": "order", "value": "order + 'a'", "next": "back" },
        { "id": "timer", "type": "wait", "seconds": 1 },
        { "type": "set", "var": "order", "value": "order + 't'" },
        { "id": "back", "type": "end" },
        { "id": "done", "type": "end", "value": "order" },
    ]);
    let harness = || graph(json!({ "order": "" }), nodes.clone());
    let report = harness().explore();
    assert_eq!(report.endings().len(), 6, "{report}");
    for ending in report.endings() {
        let stagecue::Outcome::Finished(order) = ending.outcome() else { panic!("{report}") };
        assert_says(harness().replay(ending.trace()).unwrap(), &[&format!("= g.json: {order}")]);
    }
}

#[test]
fn a_rust_scene_that_a_graph_calls_is_explored_with_it() {
    async fn coin(cx: Scene) -> Result<bool> {
        Ok(cx.choose([("heads", "Heads"), ("tails", "Tails")]).await? == "heads")
    }
    let nodes = json!([
        { "type": "call", "scene": "coin", "result": "won" },
        { "type": "end", "value": "won" },
    ]);
    let harness = graph(json!({ "won": false }), nodes);
    let report = harness.register(|director| director.register("coin", coin).map(drop)).explore();
    report.assert_sound();
    assert_eq!(report.endings().len(), 2);
}

#[test]
fn the_way_to_a_soft_lock_does_not_go_round_its_loop() {
    let way_to = |cell: Json| {
        let door = json!({ "id": "door", "type": "choice", "options": [
            { "text": "Wait", "next": "count" },
            { "text": "Go", "next": "out" }] });
        let nodes = json!([
            door,
            { "id": "count", "type": "if", "branches": [{ "if": "visits('door') < 4", "next": "door" }] },
            cell,
            { "id": "out", "type": "end" },
        ]);
        let report = graph(json!({}), nodes).explore();
        only_finding(&report, FindingKind::Stuck).transcript().to_string()
    };
    let decisions = "? Wait | Go\n> Wait\n".repeat(4);
    let knock =
        json!({ "id": "cell", "type": "choice", "options": [{ "text": "Knock" }], "next": "cell" });
    assert_eq!(way_to(knock), format!("{decisions}? Knock\n"));
    let drip = json!({ "id": "cell", "type": "say", "text": "Drip.", "next": "cell" });
    assert_eq!(way_to(drip), format!("{decisions}Drip.\n"));
}

#[test]
fn a_save_from_before_an_edit_can_be_played_checked_and_explored() {
    let shop = |price: i32, farewell: &str| {
        let nodes = json!([
            { "type": "set", "var": "gold", "value": "3" },
            { "id": "buy", "type": "choice", "options": [
                { "id": "look", "text": "Look", "next": "buy" },
                { "id": "pay", "text": "Pay", "if": format!("gold >= {price}") }] },
            { "type": "say", "text": farewell },
        ]);
        graph(json!({ "gold": 9 }), nodes)
    };
    let save = shop(2, "Bye.").run(async |t| {
        t.choice(&["look", "pay"]).await;
        t.director_mut().save().unwrap()
    });
    shop(3, "You have {gold}.").resuming(save.clone()).run(async |t| {
        t.pick("pay").await;
        t.line("You have 3.").await;
        t.end().await;
    });
    shop(3, "Bye.").resuming(save.clone()).check_saving().unwrap();
    let too_dear = shop(4, "Bye.").resuming(save.clone()).explore();
    assert_eq!(too_dear.findings()[0].kind(), FindingKind::Stuck, "{too_dear}");

    let gone = graph(json!({}), json!([{ "type": "end" }])).resuming(save);
    assert_says(gone.check_saving().unwrap_err(), &["does not fit", "`buy`"]);
}

#[test]
fn a_save_without_the_scene_is_refused() {
    let save = stagecue::Director::<()>::new().save().unwrap();
    let harness = graph(json!({}), json!([{ "type": "end" }])).resuming(save);
    assert_says(harness.explore(), &["no run of `g.json`", "could not be set up"]);
}

#[test]
fn a_search_of_a_hub_loads_for_few_of_its_moves() {
    thread_local!(static LOADS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });
    #[derive(Default, serde::Serialize, serde::Deserialize)]
    struct Counter;
    impl stagecue::State for Counter {
        const NAME: &str = "counter";
        fn loaded(&mut self, _: &Self) -> Result {
            LOADS.set(LOADS.get() + 1);
            Ok(())
        }
    }
    let nodes = json!([
        { "id": "dials", "type": "choice", "options": [
            { "text": "A", "next": "a" }, { "text": "B", "next": "b" },
            { "text": "Open", "if": "a == 9 and b == 9", "next": "open" }] },
        { "id": "a", "type": "set", "var": "a", "value": "(a + 1) % 10", "next": "dials" },
        { "id": "b", "type": "set", "var": "b", "value": "(b + 1) % 10", "next": "dials" },
        { "id": "open", "type": "end" },
    ]);
    let harness = graph(json!({ "a": 0, "b": 0 }), nodes);
    let report = harness.register(stagecue::Director::register_state::<Counter>).explore();
    report.assert_sound();
    let shortest = ["1"; 9].into_iter().chain(["2"; 9]).chain(["3"]);
    assert_eq!(report.endings()[0].trace().to_string(), Vec::from_iter(shortest).join(","));
    assert_eq!(report.states(), 100);
    assert!((1..20).contains(&LOADS.get()), "{} loads for 201 moves", LOADS.get());
}
