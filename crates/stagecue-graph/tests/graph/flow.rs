//! How control moves through a graph.

use crate::stage::*;
use crate::support::*;

#[test]
fn every_type_of_node_plays_alike_in_both_formats() {
    let xml = converted(EVERYTHING, stagecue_graph::Format::C11r).unwrap();
    let hello = "Ann [b]: 3 <&> {coins}\n\u{1b} _x001B_";
    let action = r#"! row [5,"it's","1",2.0,true]"#;
    for text in [EVERYTHING, &xml] {
        assert_eq!(
            play(text, "21"),
            [hello, "? Pay | Chat | Swim", hello, "? Pay | Swim", action, "= 12"]
        );
    }
}

#[test]
fn a_choice_whose_options_are_all_unavailable_falls_through() {
    let text = graph(
        "",
        r#"{ "id": "ask", "type": "choice", "options": [
             { "text": "Hidden", "if": false },
             { "text": "Shown", "if": false, "show": true },
             { "text": "Once", "once": true, "next": "ask" } ] },
           { "type": "say", "text": "Past it" }"#,
    );
    assert_eq!(play(&text, "1"), ["? (Shown) | Once", "Past it", "= none"]);
}

#[test]
fn a_hidden_or_disabled_option_cannot_be_picked() {
    let text = graph(
        "",
        r#"{ "type": "choice", "timeout": 1, "default": "hidden", "options": [
             { "id": "hidden", "text": "A", "if": false, "next": "cheat" },
             { "id": "shown", "text": "B", "if": false, "show": true, "next": "cheat" },
             { "id": "open", "text": "C", "next": "cheat" } ] },
           { "type": "end", "value": "'timed out'" },
           { "id": "cheat", "type": "end", "value": "'picked'" }"#,
    );
    let mut stage = Stage::playing(&text);
    assert_eq!(stage.go(""), ["? (B) | C"]);
    assert!(!stage.try_pick("hidden") && !stage.try_pick("shown"));
    assert_eq!(stage.go("t"), ["= timed out"]);
}

#[test]
fn a_timeout_takes_the_default_or_else_the_choices_next() {
    let timed = |default: &str| {
        let choice = r#""type": "choice", "timeout": 2, "options": [{ "id": "a", "text": "A", "next": "a" }]"#;
        graph(
            "",
            &format!(
                r#"{{ {choice} {default} }}, {{ "type": "end", "value": 0 }}, {{ "id": "a", "type": "end", "value": 1 }}"#
            ),
        )
    };
    assert_eq!(play(&timed(r#", "default": "a""#), "t"), ["? A", "= 1"]);
    assert_eq!(play(&timed(""), "t"), ["? A", "= 0"]);
    assert_eq!(play(&timed(""), "1"), ["? A", "= 1"]);
}

#[test]
fn a_loop_that_never_waits_fails_by_name_and_the_game_goes_on() {
    let text = graph(
        r#""n": 0"#,
        r#"{ "id": "spin", "type": "set", "var": "n", "value": "n + 1", "next": "spin" },
           { "id": "calm", "type": "say", "text": "{n}" }"#,
    );
    let mut stage = Stage::playing(&text);
    assert_says(&stage.go("")[0], &["failed", "`spin`", "1,000,000"]);
    stage.start(stagecue_graph::Start::graph("g.json").entry("calm"));
    assert_eq!(stage.go(""), ["999999", "= none"]);
}

#[test]
fn the_host_can_change_the_step_limit_and_waiting_renews_it() {
    let looping = |body: &str| {
        let nodes = format!(
            r#"{{ "id": "again", "type": "set", "var": "n", "value": "n + 1" }}, {body}
               {{ "type": "if", "branches": [{{ "if": "n < 100", "next": "again" }}] }}"#
        );
        let mut stage = Stage::playing(&graph(r#""n": 0"#, &nodes));
        stage.story.set_step_limit(50);
        stage.go("").concat()
    };
    assert_says(looping(""), &["limit of 50"]);
    assert_eq!(looping(r#"{ "type": "wait", "seconds": 0.01 },"#), "= none");
}

#[test]
fn loops_that_grow_a_string_or_fork_are_stopped() {
    let growing = |value: &str| {
        let node = format!(
            r#"{{ "id": "grow", "type": "set", "var": "s", "value": "{value}", "next": "grow" }}"#
        );
        failure(&graph(r#""s": "ab""#, &node))
    };
    assert_says(growing("s + s"), &["`grow`", "1 MiB"]);
    assert_says(growing("replace(s, '', s)"), &["`grow`", "1 MiB"]);
    assert_says(growing("s + 'x'"), &["`grow`", "without waiting"]);
    let fork = r#"{ "id": "fork", "type": "wait", "seconds": 1 },
                  { "type": "parallel", "branches": ["fork", "fork", "fork", "fork", "fork", "fork", "fork", "fork", "fork", "fork", "fork"] }"#;
    assert_says(failure(&graph("", fork)), &["branches", "10,000"]);
}

#[test]
fn a_call_that_is_the_last_node_of_a_called_graph_returns_all_the_way_out() {
    let call = |path: &str| format!(r#"{{ "type": "call", "graph": "{path}" }}"#);
    let files = [
        ("g.json", graph("", &(call("sub/a.json") + r#", { "type": "say", "text": "Back" }"#))),
        ("sub/a.json", graph("", &call("../b.json"))),
        ("b.json", graph("", r#"{ "type": "say", "text": "Deep" }"#)),
    ];
    assert_eq!(Stage::playing_files(files).go(""), ["Deep", "Back", "= none"]);
}

#[test]
fn calls_nest_256_deep_and_no_deeper() {
    let recursing = |depth: usize| {
        let nodes = format!(
            r#"{{ "type": "if", "branches": [{{ "if": "n == {depth}", "next": "bottom" }}] }},
               {{ "id": "down", "type": "call", "args": {{ "n": "n + 1" }} }}, {{ "type": "end" }},
               {{ "id": "bottom", "type": "say", "text": "{{n}}" }}"#
        );
        graph(r#""n": 0"#, &nodes)
    };
    assert_eq!(play_with_reloads(&recursing(256), ""), ["256", "= none"]);
    assert_says(failure(&recursing(257)), &["`down`", "limit of 256"]);
}

#[test]
fn arguments_are_all_computed_before_any_is_set() {
    let text = graph(
        r#""a": 1, "b": 2, "r": 7"#,
        r#"{ "type": "call", "entry": "f", "args": { "a": "b", "b": "a" }, "result": "r" },
           { "type": "end", "value": "r" }, { "id": "f", "type": "say", "text": "{a}{b}" }"#,
    );
    assert_eq!(play(&text, ""), ["21", "= 7"]);
}

#[test]
fn a_value_of_the_wrong_type_from_a_call_fails_the_run() {
    let nodes = r#"{ "id": "ask", "type": "call", "entry": "f", "result": "n" }, { "id": "f", "type": "end", "value": "'x'" }"#;
    assert_says(failure(&graph(r#""n": 0"#, nodes)), &["`ask`", "`n`", "an int"]);
}

fn two_branches(until: &str, fast_ends: &str) -> String {
    let nodes = format!(
        r#"{{ "type": "parallel", "branches": ["slow", "fast"], "until": "{until}" }},
           {{ "type": "say", "text": "After" }}, {{ "type": "wait", "seconds": 9 }}, {{ "type": "end" }},
           {{ "id": "slow", "type": "parallel", "branches": ["inner"] }}, {{ "type": "end" }},
           {{ "id": "inner", "type": "wait", "seconds": 2 }}, {{ "type": "say", "text": "Slow" }}, {{ "type": "end" }},
           {{ "id": "fast", "type": "wait", "seconds": 1 }}, {{ "type": "say", "text": "Fast" }}, {fast_ends}"#
    );
    graph("", &nodes)
}

#[test]
fn parallel_waits_for_all_or_cancels_the_rest_after_the_first() {
    let end = r#"{ "type": "end" }"#;
    assert_eq!(
        play_with_reloads(&two_branches("all", end), ""),
        ["Fast", "Slow", "After", "= none"]
    );
    assert_eq!(play_with_reloads(&two_branches("first", end), ""), ["Fast", "After", "= none"]);
}

#[test]
fn an_end_with_all_ends_the_run_from_inside_a_branch() {
    let end = r#"{ "type": "end", "all": true, "value": 4 }"#;
    assert_eq!(play(&two_branches("all", end), ""), ["Fast", "= 4"]);
}

#[test]
fn a_race_that_is_won_at_once_starts_no_other_branch() {
    let nodes = r#"{ "type": "parallel", "branches": [] },
                   { "type": "parallel", "branches": ["a", "b"], "until": "first" },
                   { "id": "a", "type": "end" }, { "id": "b", "type": "say", "text": "Never" }"#;
    assert_eq!(play(&graph("", nodes), ""), ["= none"]);
}

#[test]
fn repeat_goes_back_to_the_latest_choice_of_its_own_call() {
    let text = graph(
        "",
        r#"{ "id": "hub", "type": "choice", "options": [{ "text": "In", "next": "in" }, { "text": "Out" }] },
           { "type": "end", "value": "visits('hub')" },
           { "id": "in", "type": "call", "entry": "sub" }, { "type": "repeat" },
           { "id": "sub", "type": "choice", "options": [{ "text": "Sub" }] }"#,
    );
    assert_eq!(play_with_reloads(&text, "112"), ["? In | Out", "? Sub", "? In | Out", "= 2"]);
    assert_says(failure(&graph("", r#"{ "id": "r", "type": "repeat" }"#)), &["`r`", "no choice"]);
}

#[test]
fn random_follows_the_weights_and_never_draws_an_ineligible_branch() {
    let text = graph(
        r#""a": 0"#,
        r#"{ "id": "draw", "type": "random", "branches": [
             { "weight": 3, "next": "a" }, { "next": "again" },
             { "weight": 0, "next": "never" }, { "if": false, "next": "never" } ] },
           { "id": "never", "type": "end", "value": -1 },
           { "id": "a", "type": "set", "var": "a", "value": "a + 1" },
           { "id": "again", "type": "if", "branches": [{ "if": "visits('draw') < 4000", "next": "draw" }] },
           { "type": "random", "branches": [{ "weight": 0, "next": "never" }] },
           { "type": "end", "value": "abs(a - 3000) < 150" }"#,
    );
    assert_eq!(play(&text, ""), ["= true"]);
}

#[test]
fn a_very_long_chain_of_nodes_overflows_no_stack() {
    let nodes = r#"{ "type": "set", "var": "n", "value": "n + 1" },"#.repeat(30_000);
    assert_eq!(
        play(&graph(r#""n": 0"#, &(nodes + r#"{ "type": "end", "value": "n" }"#)), ""),
        ["= 30000"]
    );
}

#[test]
fn links_from_one_event_output_run_in_file_order_depth_first() {
    let says: String =
        (2..6).map(|id| format!(r#"<block id="{id}" type="core.Say" text="{id}"/>"#)).collect();
    let text = script(
        "",
        &format!(r#"<block id="1" type="Event" name="go"/>{says}"#),
        "1.0>4.0 1.0>2.0 4.0>5.0 4.0>3.0 2.0>3.0",
    );
    assert_eq!(play_with_reloads(&text, ""), ["4", "5", "3", "2", "3", "= none"]);
}

#[test]
fn a_script_starts_at_its_first_event_or_at_a_named_one() {
    let blocks = r#"<block id="1" type="Event" name="a"/><block id="2" type="Event" name="b"/>
        <block id="3" type="IfElse" predicate="false"/><block id="4" type="End" value="'a'"/><block id="5" type="End" value="b"/>"#;
    let text = script("", blocks, "1.0>4.0 2.0>3.0 3.0>4.0 3.1>5.0");
    for text in [converted(&text, stagecue_graph::Format::Json).unwrap(), text] {
        let mut stage = Stage::playing(&text);
        assert_eq!(stage.go(""), ["= a"]);
        stage.start(stagecue_graph::Start::graph(name_of(&text)).entry("b"));
        assert_eq!(stage.go(""), ["= b"]);
    }
}

#[test]
fn a_read_after_a_set_is_fresh_and_a_shared_block_is_computed_once() {
    // Each `Add` doubles the one before, so without remembering there would be 2^40 pulls.
    let adds: String = (11..=50).map(|id| format!(r#"<block id="{id}" type="Add"/>"#)).collect();
    let doubling: String =
        (11..=50).map(|id| format!(" {0}.0>{id}.0 {0}.0>{id}.1", id - 1)).collect();
    let blocks = format!(
        r#"<block id="1" type="Event" name="go"/><block id="2" type="Say"/><block id="3" type="Set" var="n" value="2"/>
           <block id="4" type="Say"/><block id="10" type="Get" var="n"/>{adds}"#
    );
    let links = format!("1.0>2.0 2.0>3.0 3.0>4.0 50.0>2.2 50.0>4.2{doubling}");
    let text = script(r#"<item name="n" value="1"/>"#, &blocks, &links);
    assert_eq!(play(&text, ""), ["1099511627776", "2199023255552", "= none"]);
}

#[test]
fn an_event_blocks_output_lasts_until_the_event_ends() {
    let blocks = r#"<block id="1" type="Event" name="go"/><block id="2" type="Call" entry="5"/>
        <block id="3" type="Say" text="Between"/><block id="4" type="End"/><block id="5" type="End" value="7"/>"#;
    let text = script("", blocks, "1.0>2.0 2.0>3.0 3.0>4.0 2.1>4.1");
    assert_eq!(play_with_reloads(&text, ""), ["Between", "= 7"]);
    let mut stage = Stage::playing(&text);
    stage.go("");
    stage.start(stagecue_graph::Start::graph("g.c11r").entry("4"));
    assert_says(&stage.go("")[0], &["`result` of block 2", "no value yet"]);
}

#[test]
fn a_block_id_is_decimal_wherever_it_is_written() {
    let blocks = r#"<block id="1" type="Event" name="go"/><block id="2" type="Call" entry="004"/>
        <block id="3" type="Jump" to="05"/><block id="04" type="Say" text="{visits('0004')}"/><block id="5" type="End" value="5"/>"#;
    let text = script("", blocks, "01.0>002.0 2.0>3.0");
    for text in [converted(&text, stagecue_graph::Format::Json).unwrap(), text] {
        assert_eq!(play(&text, ""), ["1", "= 5"]);
    }
}
