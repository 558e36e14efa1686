//! What the checker finds in JSON graphs, and how it says so.

use stagecue_graph::{Catalog, Files, Report, Severity, check};

use crate::support::*;

fn check_files<const N: usize>(files: [(&str, String); N]) -> Report {
    check(&Files::embedded(files.clone()), &[files[0].0], &Catalog::new())
}

#[test]
fn a_sound_graph_has_nothing_to_report() {
    assert_clean(EVERYTHING);
    assert_clean(r#"{ "nodes": [] }"#);
}

#[test]
fn a_fault_shows_its_place_its_line_and_a_suggestion() {
    let text = "{\n  \"vars\": { \"gold\": 1 },\n  \"nodes\": [{ \"type\": \"say\", \"text\": \"Ça {glod}\" }]\n}";
    let expected = r#"error: unknown variable `glod` [unknown-variable]
 --> g.json:3:43
  |
3 |   "nodes": [{ "type": "say", "text": "Ça {glod}" }]
  |                                           ^^^^
  |
  = help: did you mean `gold`?"#;
    assert_eq!(report(text).to_string(), expected);
}

#[test]
fn every_fault_is_reported_in_one_pass_in_file_order() {
    let found = report(&graph(
        r#""gold": 1, "max": { "value": 9, "const": true }"#,
        r#"{ "id": "a", "type": "say", "text": "{glod}", "next": "bee" },
           { "id": "be", "type": "set", "var": "max", "value": 1, "nxet": "a" },
           { "type": "set", "var": "gold", "value": "'x'" },
           { "type": "call", "graph": "gone.json" },
           { "type": "sya", "text": "?" }"#,
    ));
    let expected: [&[&str]; 7] = [
        &["unknown variable `glod`", "`gold`"],
        &["unknown node `bee`", "`be`"],
        &["constant `max`"],
        &["unknown field `nxet`", "`next`"],
        &["type mismatch", "an int", "a string"],
        &["no file `gone.json`"],
        &["unknown node type `sya`", "`say`"],
    ];
    let errors = messages(&found, Severity::Error);
    assert_eq!(errors.len(), expected.len(), "{found}");
    errors.iter().zip(expected).for_each(|(error, words)| assert_says(error, words));
}

#[test]
fn each_kind_of_bad_node_gets_one_error_that_names_it() {
    let cases: &[(&str, &[&str])] = &[
        (r#"3"#, &["expected a node", "a number"]),
        (r#"{ "text": "A" }"#, &["no `type`"]),
        (r#"{ "type": "say" }"#, &["`text` is missing"]),
        (r#"{ "type": "say", "text": 4 }"#, &["expected a string"]),
        (r#"{ "type": "say", "text": "A", "text": "B" }"#, &["duplicate key `text`"]),
        (r#"{ "type": "say", "text": "A", "tags": "x" }"#, &["expected a list"]),
        (r#"{ "type": "say", "text": "A", "pos": [1] }"#, &["position"]),
        (r#"{ "type": "say", "text": "[laughs] A" }"#, &["never closed", "[["]),
        (r#"{ "type": "say", "text": "[b]{n}[/i]" }"#, &["`[/i]`"]),
        (r#"{ "type": "say", "text": "[c={n}]A[/c]" }"#, &["inside a tag"]),
        (r#"{ "type": "say", "text": "A {n" }"#, &["`}`", "{{"]),
        (
            r#"{ "id": "a", "type": "end" }, { "id": "a", "type": "end" }"#,
            &["duplicate node id `a`"],
        ),
        (r#"{ "id": "", "type": "end" }"#, &["empty"]),
        (r#"{ "type": "event" }"#, &["needs an `id`"]),
        (r#"{ "type": "end", "all": "yes" }"#, &["`true` or `false`"]),
        (r#"{ "type": "wait" }"#, &["`seconds` or `until`"]),
        (r#"{ "type": "wait", "seconds": 1, "until": 2 }"#, &["`seconds` or `until`"]),
        (r#"{ "type": "wait", "seconds": -1 }"#, &["negative"]),
        (r#"{ "type": "set", "var": "n", "value": 0.5 }"#, &["an int", "a float"]),
        (r#"{ "type": "set", "var": "m", "value": 1 }"#, &["unknown variable `m`"]),
        (r#"{ "type": "action", "name": "a", "result": "m" }"#, &["unknown variable `m`"]),
        (r#"{ "type": "if", "branches": [{ "if": "n" }] }"#, &["a bool", "an int"]),
        (r#"{ "type": "if", "branches": [{ "iff": true, "if": true }] }"#, &["`iff`"]),
        (r#"{ "type": "match", "value": "n", "branches": [{ "is": "1" }] }"#, &["never equal"]),
        (r#"{ "type": "parallel", "until": "frist", "branches": [] }"#, &["`first`"]),
        (r#"{ "type": "call", "entry": "x" }"#, &["unknown entry node `x`"]),
        (r#"{ "type": "call", "graph": "g.json", "scene": "s" }"#, &["not both"]),
        (r#"{ "type": "call", "args": [1] }"#, &["by name"]),
        (
            r#"{ "type": "choice", "options": [{ "id": "a", "text": "A" }, { "id": "a", "text": "B" }] }"#,
            &["duplicate option id `a`"],
        ),
        (
            r#"{ "type": "choice", "timeout": 1, "default": "sta", "options": [{ "id": "stay", "text": "A" }] }"#,
            &["unknown option `sta`", "`stay`"],
        ),
    ];
    for (nodes, words) in cases {
        assert_refused(&graph(r#""n": 1"#, nodes), words);
    }
}

#[test]
fn a_node_that_branches_needs_its_branches() {
    for (kind, rows) in [
        ("if", "branches"),
        ("random", "branches"),
        ("parallel", "branches"),
        ("choice", "options"),
    ] {
        assert_refused(&graph("", &format!(r#"{{ "type": "{kind}" }}"#)), &[rows, "missing"]);
    }
}

#[test]
fn each_kind_of_bad_expression_gets_one_error_that_names_it() {
    let cases: &[(&str, &[&str])] = &[
        ("", &["expected a value"]),
        ("1 +", &["expected a value"]),
        ("(1", &["`)`"]),
        ("1 2", &["expected an operator"]),
        ("n = 1", &["`==`"]),
        ("'open", &["closing quote"]),
        ("‘curly’", &["straight quotes"]),
        ("9223372036854775808", &["64-bit"]),
        ("1e999", &["float"]),
        ("'a' + 1", &["a string and an int", "str()"]),
        ("'a' * 2", &["`*` takes a number"]),
        ("n == 'a'", &["an int and a string"]),
        ("true < false", &["a bool and a bool"]),
        ("not n", &["`not` takes a bool"]),
        ("n and true", &["`and` takes a bool"]),
        ("flor(1.5)", &["unknown function `flor`", "`floor`"]),
        ("clamp(1)", &["clamp(value, low, high)"]),
        ("visits(n)", &["in quotes"]),
        ("visits('x')", &["unknown node `x`"]),
    ];
    for (expression, words) in cases {
        let node = format!(r#"{{ "type": "end", "value": "{expression}" }}"#);
        assert_refused(&graph(r#""n": 1"#, &node), words);
    }
}

#[test]
fn each_kind_of_bad_variable_gets_one_error_that_names_it() {
    let cases: &[(&str, &[&str])] = &[
        (r#""a": null"#, &["found null"]),
        (r#""a": [1]"#, &["found a list"]),
        (r#""a": { "scope": "run" }"#, &["needs a `value`"]),
        (r#""a": { "value": 1, "scope": "globl" }"#, &["`global`"]),
        (r#""a": { "value": 1, "cosnt": true }"#, &["`const`"]),
        (r#""a": 99999999999999999999"#, &["64-bit"]),
        (r#""my gold": 1"#, &["cannot be called"]),
        (r#""not": 1"#, &["cannot be called"]),
        (r#""a": 1, "a": 2"#, &["duplicate key `a`"]),
    ];
    for (vars, words) in cases {
        assert_refused(&graph(vars, ""), words);
    }
}

#[test]
fn what_is_not_a_graph_is_refused_with_the_cause() {
    let cases: &[(&str, &[&str])] = &[
        ("", &["empty"]),
        ("[]", &["`nodes`"]),
        ("{}", &["no `nodes`"]),
        (r#"{ "nodes": {} }"#, &["a list of nodes"]),
        (r#"{ "nodes": [] } x"#, &["end of the file"]),
        (r#"{ "nodes": [{ "type": "end" }"#, &["the file ends"]),
        (r#"{ "nodes": [{ "type": "end" } { "type": "end" }] }"#, &["`,` or `]`"]),
        (r#"{ nodes: [] }"#, &["double quotes"]),
        ("{ \"nodes\": [{ \"type\": \"say\", \"text\": \"open }\n, \"x\"] }", &["end of its line"]),
        (r#"{ "format": 3, "nodes": [] }"#, &["format `3`", "formats 1 to 2"]),
    ];
    for (text, words) in cases {
        assert_refused(text, words);
    }
}

#[test]
fn an_unreachable_node_is_a_warning() {
    let found = report(&graph(
        "",
        r#"{ "type": "choice", "options": [{ "text": "A", "next": "last" }] },
           { "id": "lost", "type": "say", "text": "B" },
           { "id": "last", "type": "end" }"#,
    ));
    assert!(!found.has_errors());
    let warnings = messages(&found, Severity::Warning);
    assert_eq!(warnings.len(), 1);
    assert_says(&warnings[0], &["`lost` is unreachable"]);
}

#[test]
fn a_node_that_another_file_starts_at_is_reachable() {
    let caller = graph("", r#"{ "type": "call", "graph": "b.json", "entry": "side" }"#);
    let callee = graph("", r#"{ "type": "end" }, { "id": "side", "type": "end" }"#);
    assert_eq!(check_files([("a.json", caller), ("b.json", callee)]).to_string(), "");
}

#[test]
fn a_call_is_checked_against_the_file_that_it_calls() {
    let callee =
        graph(r#""price": 1, "cap": { "value": 1, "const": true }"#, r#"{ "type": "say" }"#);
    let call = r#"{ "type": "call", "graph": "sub/b.json", "args": { "prise": 1, "cap": 2, "price": "'x'" } }"#;
    let found = check_files([("a.json", graph("", call)), ("sub/b.json", callee)]);
    let files: Vec<_> = found.diagnostics().iter().map(|it| it.file()).collect();
    assert_eq!(files, ["a.json", "a.json", "a.json", "sub/b.json"]);
    assert_says(found, &["`price`?", "constant `cap`", "type mismatch", "`text` is missing"]);
}

#[test]
fn graphs_must_agree_on_a_shared_variable() {
    let with = |declaration: &str| {
        let call = r#"{ "type": "call", "graph": "b.json" }"#;
        let first = graph(r#""x": { "value": 1, "scope": "global" }"#, call);
        check_files([("a.json", first), ("b.json", graph(declaration, ""))])
    };
    assert_one_error(&with(r#""x": { "value": true, "scope": "global" }"#), &["`x`", "`a.json`"]);
    assert_one_error(&with(r#""x": { "value": 1, "scope": "level" }"#), &["`level`", "`global`"]);
    assert_says(with(r#""x": { "value": 2, "scope": "global" }"#), &["warning", "first value"]);
    assert_eq!(with(r#""x": "its own""#).to_string(), "");
}

#[test]
fn control_characters_in_a_file_do_not_reach_the_terminal() {
    let shown = report(&graph(
        "",
        "{ \"type\": \"say\", \"text\": \"\u{1b}[[2J\u{9b}\", \"\\u001b[2J\": 1 }",
    ))
    .to_string();
    assert_says(&shown, &["unknown field"]);
    assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{shown:?}");
}

#[test]
fn a_fault_far_along_one_line_has_its_true_column_and_a_short_excerpt() {
    let text = graph("", &(r#"{ "type": "say", "text": "é" },"#.repeat(500) + "7"));
    let column = text.chars().position(|c| c == '7').unwrap() + 1;
    let shown = report(&text).to_string();
    assert_says(&shown, &[&format!("g.json:1:{column}\n")]);
    assert!(shown.len() < 600, "{shown}");
}
