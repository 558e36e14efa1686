//! Warnings of what is almost never meant, and advice that names the real cause.

use stagecue_graph::{Catalog, Files, Format, check};

use crate::support::{assert_refused, converted, graph, report};

fn codes(vars: &str, nodes: &str) -> Vec<&'static str> {
    report(&graph(vars, nodes)).diagnostics().iter().map(|it| it.code().as_str()).collect()
}

fn say(id: &str, more: &str) -> String {
    format!(r#"{{ "id": "{id}", "type": "say", "text": "Words."{more} }}"#)
}

const FORKS: [&str; 4] = [
    r#"{ "type": "choice", "options": [{ "text": "A", "next": "a" }, { "text": "B", "next": "b" }] }"#,
    r#"{ "type": "random", "branches": [{ "next": "a" }, { "next": "b" }] }"#,
    r#"{ "type": "if", "branches": [{ "if": "n > 0", "next": "a" }, { "if": "n < 1", "next": "b" }] }"#,
    r#"{ "type": "parallel", "branches": ["a", "b"], "next": "done" }"#,
];

#[test]
fn a_branch_that_falls_into_its_sibling_is_warned_of_unless_the_join_is_written() {
    for fork in FORKS {
        let story = |last_of_a| {
            let nodes = [fork, &say("a", ""), &say("a2", last_of_a), &say("b", "")].join(",\n");
            codes(r#""n": 0"#, &(nodes + r#", { "id": "done", "type": "end" }"#))
        };
        assert_eq!(story(""), ["runs-on"], "{fork}");
        for meant in [r#", "next": "b""#, r#", "next": "done""#, r#", "comment": "allow(runs-on)""#]
        {
            assert_eq!(story(meant), [""; 0], "{fork} {meant}");
        }
    }
}

#[test]
fn joins_that_show_for_what_they_are_pass_in_silence() {
    let (a, b) = (say("a", ""), say("b", ""));
    for nodes in [
        format!(r#"{}, {a}, {{ "id": "b", "type": "end" }}"#, FORKS[0]),
        format!(
            r#"{{ "type": "if", "branches": [{{ "if": "true", "next": "a" }}], "next": "b" }}, {a}, {b}"#
        ),
        format!(
            r#"{{ "type": "choice", "options": [{{ "text": "More" }}, {{ "text": "Skip", "next": "b" }}] }}, {a}, {b}"#
        ),
        format!(
            r#"{{ "type": "random", "branches": [{{ "next": "a" }}, {{ "next": "b" }}, {{ "next": "b" }}] }}, {a}, {b}"#
        ),
        format!(r#"{a}, {}, {b}"#, FORKS[0]),
    ] {
        assert_eq!(codes("", &nodes), [""; 0], "{nodes}");
    }
}

#[test]
fn a_comment_silences_one_warning_and_survives_conversion() {
    let empty = r#"{ "type": "say", "text": "" }"#;
    let nodes = format!(
        "\n// allow(empty-text)\n{empty},\n{empty}, // allow(runs-on)\n{empty} // allow(dead-pause, empty-text)\n"
    );
    let found = report(&graph("", &nodes));
    assert_eq!(Vec::from_iter(found.diagnostics().iter().map(|it| it.line())), [4]);
    assert_eq!(
        report(&converted(&graph("", &nodes), Format::C11r).unwrap()).diagnostics().len(),
        1
    );
    assert_eq!(
        codes("", r#"{ "type": "say", "text": "{x}" } /* allow(unknown-variable) */"#),
        ["unknown-variable"]
    );
}

#[test]
fn a_match_is_held_to_the_values_that_the_story_sets() {
    let set = r#"{ "type": "set", "var": "s", "value": "'home'" },"#;
    let asks = r#"{ "type": "action", "name": "ask", "result": "s" },"#;
    let (own, shared) = (r#""s": "loose""#, r#""s": { "value": "loose", "scope": "global" }"#);
    for (vars, before, case, is_dead) in [
        (own, set, "home", false),
        (own, set, "away", true),
        (own, "", "away", false),
        (own, "", "'away'", true),
        (own, &format!("{set}{asks}"), "away", false),
        (shared, set, "away", false),
        (shared, set, "Home", true),
        (own, set, r#"home" }, { "is": "home"#, true),
    ] {
        let nodes = format!(
            r#"{before} {{ "type": "match", "value": "s", "branches": [{{ "is": "{case}" }}] }}"#
        );
        assert_eq!(
            codes(vars, &nodes),
            Vec::from_iter(is_dead.then_some("dead-branch")),
            "{nodes}"
        );
    }
}

#[test]
fn a_private_twin_is_warned_of_unless_a_call_hands_it_over() {
    for (args, warnings) in [("", 1), (r#", "args": { "gold": "gold" }"#, 0)] {
        let call = format!(r#"{{ "type": "call", "graph": "shop.json"{args} }}"#);
        let main = graph(r#""gold": { "value": 5, "scope": "global" }"#, &call);
        let files = Files::embedded([("g.json", main), ("shop.json", graph(r#""gold": 5"#, ""))]);
        assert_eq!(check(&files, &["g.json"], &Catalog::new()).diagnostics().len(), warnings);
    }
}

#[test]
fn texts_that_show_nothing_and_pauses_that_cannot_pause_are_warned_of() {
    for (text, code) in [
        (" ", Some("empty-text")),
        ("[b][/b]", Some("empty-text")),
        ("[shake/]", None),
        ("a[pause=0.5/]", None),
        ("a[pause=0,5/]", Some("dead-pause")),
        ("a[pause/]", Some("dead-pause")),
        ("a[pause=-1/]", Some("dead-pause")),
        ("[speed=0]a[/speed]", Some("dead-pause")),
    ] {
        assert_eq!(
            codes("", &format!(r#"{{ "type": "say", "text": "{text}" }}"#)),
            Vec::from_iter(code),
            "{text}"
        );
    }
}

#[test]
fn a_stray_quotation_mark_is_named_and_a_missing_comma_is_not_taken_for_one() {
    for text in [
        r#"She said "no" to me."#,
        r#""No," she said."#,
        r#"He is 6" tall"#,
        r#"Say "¡hola!""#,
        r#"A 5", she said"#,
    ] {
        assert_refused(
            &graph("", &format!(r#"{{ "type": "say", "text": "{text}" }}"#)),
            &["quotation mark", r#"`\"`"#],
        );
    }
    for node in [
        r#"{ "type": "say" "text": "Hi" }"#,
        r#"{ "type": "say", text: "Hi" }"#,
        r#"{ "type": "say""text": "Hi" }"#,
    ] {
        assert!(!report(&graph("", node)).to_string().contains("quotation"), "{node}");
    }
}

#[test]
fn a_bare_word_and_an_unseen_space_are_named() {
    let action = |argument| {
        graph(
            "",
            &format!(r#"{{ "id": "a", "type": "action", "name": "pan", "args": ["{argument}"] }}"#),
        )
    };
    assert_refused(&action("hives"), &["`'hives'`"]);
    assert_refused(&action("the far gate"), &["`'the far gate'`"]);
    assert_refused(&graph("", &say("a", ", \"next\": \"a\u{a0}\"")), &["no-break space"]);
}
