//! The commands that work on graph files, run as a user runs them.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Folder, LIGHTHOUSE, attempt};

const GATE: &str = r#"{ "vars": { "n": 1 }, "nodes": [
    { "id": "halt", "type": "say", "speaker": "Guard", "text": "[b]Halt[/b] [[{n}]" },
    { "id": "ask", "type": "choice", "prompt": "[i]Well?[/i]", "options": [
        { "id": "in", "text": "[b]In[/b]" }, { "id": "out", "text": "Out", "next": "done" }] },
    { "type": "action", "name": "open", "args": ["n", 0.5], "result": "n", "all": true },
    { "id": "done", "type": "end", "value": "n" }
] }"#;

#[test]
fn both_formats_play_alike_and_without_their_markup() {
    let folder = Folder::with(&[("g.json", GATE)]);
    folder.attempt("convert g.json g.c11r").assert(0, &[]);
    let expected = |id| {
        [
            json!({ "event": "line", "speaker": "Guard", "text": "Halt [1]", "id": id }),
            json!({ "event": "choice", "options": ["In", "Out"], "prompt": "Well?" }),
            json!({ "event": "action", "name": "open", "args": [1, 0.5] }),
            json!({ "event": "end", "value": 1 }),
        ]
    };
    assert_eq!(folder.attempt("play g.json --jsonl --choices 1").events(), expected("g.json#halt"));
    assert_eq!(folder.attempt("play g.c11r --jsonl --choices 1").events(), expected("g.c11r#halt"));
    let plain =
        "Guard: Halt [1]\n\nWell?\n  1. In\n  2. Out\n> In\n\n    (open 1 0.5)\n\nThe end: 1\n";
    assert_eq!(folder.attempt("play g.json --choices 1").out, plain);
}

#[test]
fn an_entry_names_where_to_start() {
    let folder = Folder::with(&[("g.json", GATE)]);
    assert_eq!(
        folder.attempt("play g.json --jsonl --entry done").events(),
        [json!({ "event": "end", "value": 1 })]
    );
    folder.attempt("play g.json --jsonl --entry dnoe").assert(1, &["`dnoe`", "`done`"]);
    folder.attempt("play .").assert(1, &["it is a folder"]);
    folder.attempt("play --entry done").assert(2, &["FILE"]);
}

#[test]
fn a_save_loads_from_another_folder_after_an_edit() {
    let edited = GATE.replace("\"Out\"", "\"Away\"");
    let folder = Folder::with(&[("old/g.json", GATE), ("new/g.json", &edited)]);
    folder.attempt("play old/g.json --jsonl --save s").events();
    assert_eq!(
        folder.attempt("play new/g.json --jsonl --load s").events()[0]["options"],
        json!(["In", "Away"])
    );
}

#[test]
fn check_reports_each_fault_once_and_fails_only_for_errors() {
    let calling = r#"{ "nodes": [{ "type": "call", "graph": "bad.json" }] }"#;
    let folder = Folder::with(&[
        ("a.json", calling),
        ("bad.json", r#"{ "nodes": [{ "type": "say", "text": "{x}" }] }"#),
        ("odd.json", r#"{ "nodes": [{ "type": "end" }, { "type": "end" }] }"#),
    ]);
    let all = folder.attempt("check a.json bad.json odd.json gone.json");
    all.assert(
        1,
        &["bad.json:1:40", "odd.json:1:32", "no file `gone.json`", "2 errors and 1 warning"],
    );
    assert_eq!((all.err.matches("unknown variable").count(), &*all.out), (1, ""));
    folder.attempt("check odd.json").assert(0, &["unreachable"]);
    folder.attempt("play a.json --jsonl").assert(1, &["bad.json:1:40"]);
}

#[test]
fn a_root_lets_a_graph_call_above_its_own_folder() {
    let calling = r#"{ "nodes": [{ "type": "call", "graph": "../g.json", "entry": "done" }] }"#;
    let folder = Folder::with(&[("g.json", GATE), ("sub/a.json", calling)]);
    folder.attempt("check sub/a.json").assert(1, &["outside"]);
    folder.attempt("check sub/a.json --root .").assert(0, &[]);
    assert_eq!(folder.attempt("play sub/a.json --jsonl --root .").events().len(), 1);
    folder.attempt("check g.json --root sub").assert(2, &["not below"]);
}

#[test]
fn a_refused_conversion_leaves_the_target_as_it_was() {
    let folder = Folder::with(&[("bad.json", "{"), ("out.c11r", "kept")]);
    folder.attempt("convert bad.json out.c11r").assert(1, &["bad.json:1:2"]);
    folder.attempt("convert bad.json out.xml").assert(2, &[".c11r"]);
    assert_eq!(folder.read("out.c11r"), "kept");
}

#[test]
fn draw_picks_the_picture_by_extension() {
    let folder = Folder::with(&[("g.json", GATE)]);
    for (name, start) in
        [("g.svg", "<svg "), ("g.mmd", "flowchart"), ("g.md", "```mermaid\nflowchart")]
    {
        folder.attempt(&format!("draw g.json -o {name}")).assert(0, &[]);
        assert!(folder.read(name).starts_with(start) && folder.read(name).contains("Guard"));
    }
    folder.attempt("draw g.json -o g.png").assert(2, &[".svg"]);
}

#[test]
fn a_list_of_blocks_teaches_the_tools_a_games_own() {
    let list = r#"{ "blocks": [{ "name": "fx.flash", "inputs": [{ "name": "times", "type": "int" }], "outputs": [] }] }"#;
    let folder = Folder::with(&[
        ("blocks.json", list),
        ("g.json", r#"{ "nodes": [{ "type": "fx.flash", "times": 2 }] }"#),
    ]);
    folder.attempt("check g.json").assert(1, &["fx.flash"]);
    folder.attempt("check g.json --blocks blocks.json").assert(0, &[]);
    folder.attempt("check g.json --blocks g.json").assert(1, &["not a list of blocks"]);
    for command in ["schema", "blocks"] {
        assert!(
            folder.attempt(&format!("{command} --blocks blocks.json")).out.contains("\"fx.flash\"")
        );
    }
}

#[test]
fn the_example_story_is_sound_and_each_ending_can_be_reached() {
    assert_eq!(attempt(LIGHTHOUSE, "check main.json").err, "Nothing to mend.\n");
    let endings = [
        ("1,3,1,1,1,3,1", "bright"),
        ("1,1,1,4,2", "smoky"),
        ("1,1,1,4,t", "aground"),
        ("1,1,1,2,2,2,4", "smoky"),
    ];
    for (picks, ending) in endings {
        let events =
            attempt(LIGHTHOUSE, &format!("play main.json --jsonl --choices {picks}")).events();
        assert_eq!(events.last().unwrap()["value"], ending, "{picks}: {events:#?}");
    }
}

#[test]
fn the_manuals_picture_is_up_to_date_and_its_graphs_are_sound() {
    let docs = Path::new(LIGHTHOUSE).join("../../docs");
    let read = |path: &Path| std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let folder =
        Folder::with(&[("crossing.json", &read(&Path::new(LIGHTHOUSE).join("crossing.json")))]);
    folder.attempt("draw crossing.json -o out.svg").assert(0, &[]);
    assert_eq!(folder.read("out.svg"), read(&docs.join("images/crossing.svg")));

    for (page, fence, name) in
        [("graphs.md", "```json\n", "g.json"), ("c11r.md", "```xml\n", "g.c11r")]
    {
        let page = read(&docs.join(page));
        let graphs: Vec<_> =
            page.split(fence).skip(1).filter_map(|rest| rest.split("```").next()).collect();
        assert!(!graphs.is_empty());
        for graph in graphs {
            assert_eq!(
                Folder::with(&[(name, graph)]).attempt(&format!("check {name}")).err,
                "Nothing to mend.\n"
            );
        }
    }
}

/// Fails after a timeout and one draw, and is stuck after the second option.
const PIT: &str = r#"{ "vars": { "n": 0 }, "nodes": [
    { "id": "edge", "type": "choice", "timeout": 3, "options": [
        { "text": "Leave", "next": "out" }, { "text": "Jump", "next": "pit" }] },
    { "type": "random", "branches": [{ "weight": 1000000, "next": "out" }, { "next": "slip" }] },
    { "id": "slip", "type": "action", "name": "shake", "args": [2] },
    { "id": "fall", "type": "set", "var": "n", "value": "1 / n" },
    { "id": "never", "type": "say", "text": "Ouch." },
    { "id": "pit", "type": "choice", "options": [
        { "text": "Shout", "next": "pit" }, { "text": "Climb", "next": "pit" }] },
    { "id": "out", "type": "end", "value": 1 }
] }"#;

#[test]
fn explore_reports_findings_whose_traces_play_again() {
    let folder = Folder::with(&[("g.json", PIT)]);
    let ran = folder.attempt("explore g.json --json");
    ran.assert(1, &["--trace"]);
    let report: Value = serde_json::from_str(&ran.out).unwrap();
    let brief = |it: &Value| json!([it["kind"], it["node"], it["choices"], it["trace"]]);
    let findings: Value = report["findings"].as_array().unwrap().iter().map(brief).collect();
    let expected = json!([
        ["error", "fall", ["t"], "t,r1,1"],
        ["stuck", "pit", [2], "2"],
        ["unreached", "never", [], null],
    ]);
    assert_eq!((&report["exhaustive"], findings), (&json!(true), expected));
    assert_eq!(report["endings"], json!([{ "value": 1, "node": "out", "trace": "1" }]));

    let failed = folder.attempt("play g.json --jsonl --trace t,r1,1");
    failed.assert(1, &["`fall`", "zero"]);
    assert!(failed.out.ends_with("{\"event\":\"action\",\"name\":\"shake\",\"args\":[2]}\n"));
    let last =
        |trace| folder.attempt(&format!("play g.json --jsonl --trace {trace}")).events().pop();
    assert_eq!(last("2"), Some(json!({ "event": "stopped" })));
    assert_eq!(last("t,r0"), Some(json!({ "event": "end", "value": 1 })));
    assert!(folder.attempt("explore g.json").out.contains("stuck: node `pit` at g.json:8:"));
}

#[test]
fn explore_passes_a_story_with_only_warnings_and_says_when_it_was_bounded() {
    let nodes = r#"[{ "type": "if", "branches": [{ "if": "true", "next": "out" }] },
        { "type": "say", "text": "Never." }, { "id": "out", "type": "end" }]"#;
    let ran =
        Folder::with(&[("g.json", &format!("{{ \"nodes\": {nodes} }}"))]).attempt("explore g.json");
    assert!(ran.status == 0 && ran.out.contains("unreached: the `say` node"), "{}", ran.out);

    let bounded = attempt(LIGHTHOUSE, "explore main.json --json --state-by-state --max-states 3");
    bounded.assert(3, &["no verdict"]);
    let report: Value = serde_json::from_str(&bounded.out).unwrap();
    assert_eq!((&report["exhaustive"], &report["findings"]), (&json!(false), &json!([])));
}

#[test]
fn explore_finds_a_way_to_a_place_and_play_goes_on_from_there() {
    let folder = Folder::with(&[("g.json", PIT)]);
    let way = |place: &str| {
        let ran = folder.attempt(&format!("explore g.json --json --to {place}"));
        (ran.status, serde_json::from_str::<Value>(&ran.out).unwrap()["trace"].clone())
    };
    assert_eq!(way("slip"), (0, json!("t,r1")));
    assert_eq!(way("g.json:8"), (0, json!("2")));
    assert_eq!(way("never"), (1, json!(null)));
    folder.attempt("explore g.json --to pitt").assert(2, &["`pit`"]);

    let events = folder.attempt("play g.json --jsonl --to pit --choices 2 --save s").events();
    let kinds = Vec::from_iter(events.iter().map(|it| it["event"].as_str().unwrap()));
    assert_eq!(kinds, ["choice", "choice", "choice", "stopped"]);
    assert_eq!(folder.attempt("play g.json --jsonl --trace 2 --choices 2").events(), events);
    assert_eq!(folder.attempt("play g.json --jsonl --load s").events(), events[2..]);
}

#[test]
fn a_trace_that_is_malformed_or_does_not_fit_is_refused() {
    let folder = Folder::with(&[("g.json", PIT)]);
    folder.attempt("play g.json --trace 1,x").assert(2, &["item 2"]);
    folder.attempt("play g.json --trace 2 --load s").assert(2, &["--load"]);
    folder.attempt("play g.json --trace 2,3").assert(1, &["item 2", "does not fit"]);
}

#[test]
fn set_reaches_a_variable_of_any_scope_in_a_new_game_or_a_loaded_one() {
    let main = r#"{ "vars": { "name": { "value": "Ann", "scope": "run" }, "n": 1, "cap": { "value": 1, "const": true } },
        "nodes": [{ "type": "say", "text": "Hi" }, { "type": "say", "text": "{name} {n}" }, { "type": "call", "graph": "b.json" }] }"#;
    let called = r#"{ "vars": { "n": 0.5 }, "nodes": [{ "type": "say", "text": "{n}" }] }"#;
    let folder = Folder::with(&[("g.json", main), ("b.json", called)]);
    folder.attempt("play g.json --stop-after 1 --save s").assert(0, &[]);
    for start in ["play g.json", "play g.json --load s"] {
        let played = folder.attempt(&format!("{start} --set name=007 --set n=2 --set b.json#n=3"));
        assert_eq!(played.out, "Hi\n007 2\n3\n\nThe end.\n");
    }
    for (set, says) in
        [("nmae=x", "`name`"), ("n=x", "an int"), ("cap=2", "cannot be changed"), ("n", "gold=40")]
    {
        folder.attempt(&format!("play g.json --set {set}")).assert(2, &[says]);
    }
}

#[test]
fn a_translation_follows_earlier_names() {
    let moved = GATE
        .replacen('{', r#"{ "was": "gate.json","#, 1)
        .replace(r#""id": "in""#, r#""id": "enter", "was": "in""#);
    let moved = moved.replace(r#""id": "halt""#, r#""id": "stop", "was": "halt""#);
    let french = "gate-json-halt = Halte { $n }\ngate-json-ask = Alors ?\n    .in = Entrer\ng-json-ask =\n    .out = Sortir";
    let folder = Folder::with(&[("g.json", &moved), ("lang/fr.ftl", french)]);
    assert_eq!(
        folder.attempt("play g.json --lang fr").out,
        "Guard: Halte 1\n\nAlors ?\n  1. Entrer\n  2. Sortir\nStopped.\n"
    );
}

#[test]
fn json_output_escapes_what_a_terminal_acts_on() {
    let text = "\u{1b}\u{7f}\u{9b}\u{2028}";
    let story = json!({ "nodes": [{ "id": text, "type": "say", "text": text }] }).to_string();
    let folder = Folder::with(&[("g.json", &story)]);
    assert_eq!(folder.attempt("play g.json --jsonl").events()[0]["text"], text);
    for command in [
        "play g.json --jsonl",
        "explore g.json --json",
        "play g.json",
        "explore g.json",
        "strings g.json",
    ] {
        let out = folder.attempt(command).out;
        assert!(!out.contains(['\u{1b}', '\u{7f}', '\u{9b}']), "{command}: {out:?}");
    }
}

#[test]
fn draw_says_when_mermaid_would_refuse_the_chart() {
    let story = json!({ "nodes": vec![json!({ "type": "say", "text": "A" }); 600] }).to_string();
    Folder::with(&[("g.json", &story)]).attempt("draw g.json -o g.mmd").assert(0, &["maxEdges"]);
}

#[test]
fn skip_gets_through_many_waits_on_the_calendar() {
    let days = r#"{ "vars": { "day": 0 }, "nodes": [{ "id": "dawn", "type": "set", "var": "day", "value": "day + 1" },
        { "type": "say", "text": "Dawn." }, { "type": "wait", "until": "day * 86400" },
        { "type": "if", "branches": [{ "if": "day < 730", "next": "dawn" }] }] }"#;
    assert_eq!(Folder::with(&[("g.json", days)]).attempt("play g.json --skip").out, "\nThe end.\n");
}
