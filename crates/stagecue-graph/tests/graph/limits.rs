//! Each limit on a file holds, and says what it is.

use stagecue_graph::{Catalog, Files, check};

use crate::support::*;

fn nested(open: &str, inside: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), inside.to_owned(), close.repeat(depth)].concat()
}

#[test]
fn a_file_over_64_mib_is_refused() {
    assert_refused(&" ".repeat((64 << 20) + 1), &["64 MiB"]);
}

#[test]
fn more_than_a_million_nodes_are_refused() {
    assert_refused(&graph("", &"0,".repeat(1_000_001)), &["nodes", "1,000,000"]);
}

#[test]
fn json_and_xml_nest_128_deep_and_no_deeper() {
    let json = |depth| format!(r#"{{ "nodes": [], "x": {} }}"#, nested("[", "", "]", depth - 1));
    let xml = |depth: usize| {
        let blocks = r#"<blocks><block id="1" type="Event" name="a"/></blocks>"#;
        format!(
            "<c11r>{blocks}<godot>{}</godot></c11r>",
            nested("<a b='/>'>", "", "</a>", depth - 2)
        )
    };
    assert_refused(&json(128), &["unknown field"]);
    assert_clean(&xml(128));
    for depth in [129, 200_000] {
        assert_refused(&json(depth), &["limit of 128"]);
        assert_refused(&xml(depth), &["limit of 128"]);
    }
}

#[test]
fn expressions_and_markup_nest_128_deep_and_no_deeper() {
    let forms = [
        ("{", "(", "1", ")", "}"),
        ("{", "abs(", "1", ")", "}"),
        ("{", "not ", "true", "", "}"),
        ("{", "-", "n", "", "}"),
        ("{", "(false or true and true == ", "true", ")", "}"),
        ("", "[b]", "A", "[/b]", ""),
    ];
    for (before, open, inside, close, after) in forms {
        let say = |depth| {
            let text = nested(open, inside, close, depth);
            graph(r#""n": 1"#, &format!(r#"{{ "type": "say", "text": "{before}{text}{after}" }}"#))
        };
        assert_clean(&say(128));
        assert_refused(&say(129), &["limit of 128"]);
        assert_refused(&say(50_000), &["limit of 128"]);
    }
}

#[test]
fn a_flood_of_faults_is_counted_rather_than_listed() {
    let found = report(&graph("", &"0,".repeat(1_500)));
    assert_eq!(found.diagnostics().len(), 1_000);
    assert!(found.to_string().ends_with("and 500 more, not listed"));
}

#[test]
fn a_call_cannot_leave_the_root() {
    let folder = tempfile::tempdir().unwrap();
    let (root, outside) = (folder.path().join("story"), folder.path().join("outside.json"));
    std::fs::create_dir_all(root.join("sub")).unwrap();
    std::fs::write(&outside, graph("", "")).unwrap();
    std::fs::write(root.join("inside.json"), graph("", "")).unwrap();
    let calling = |path: &str| {
        let call = serde_json::json!({ "type": "call", "graph": path }).to_string();
        std::fs::write(root.join("sub/g.json"), graph("", &call)).unwrap();
        check(&Files::folder(&root), &["sub/g.json"], &Catalog::new())
    };
    assert_eq!(calling(r"..\inside.json").to_string(), "");
    for path in
        ["../../outside.json", r"..\..\outside.json", outside.to_str().unwrap(), r"C:\a.json"]
    {
        assert_one_error(&calling(path), &["outside the story's root"]);
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, root.join("link.json")).unwrap();
        assert_one_error(&calling("../link.json"), &["outside the story's root"]);
    }
}

#[test]
fn a_file_of_more_than_four_million_parts_is_refused_before_it_fills_the_memory() {
    let action =
        format!(r#"{{ "type": "action", "name": "a", "args": [{}] }}"#, "0,".repeat(4_000_001));
    assert_refused(&graph("", &action), &["4,000,000"]);
}

#[test]
fn the_limit_on_parts_holds_for_all_the_files_of_a_story_together() {
    let action =
        format!(r#"{{ "type": "action", "name": "a", "args": [{}] }}"#, "0,".repeat(2_000_001));
    let files = Files::embedded(["a.json", "b.json"].map(|path| (path, graph("", &action))));
    let report = check(&files, &["a.json", "b.json"], &Catalog::new());
    assert_one_error(&report, &["4,000,000", "in the story"]);
    assert_eq!(report.diagnostics()[0].file(), "b.json");
}

#[test]
fn what_variables_and_runs_hold_has_a_limit() {
    let grow = r#"{ "id": "grow", "type": "set", "var": "page", "value": "page + page" },
        { "type": "if", "branches": [{ "if": "len(page) < 1048576", "next": "grow" }] }"#;
    let each = |piece: &str| {
        Vec::from_iter((0..300).map(|n| piece.replace('N', &n.to_string()))).join(",")
    };
    let sets = each(r#"{ "type": "set", "var": "vN", "value": "page" }"#);
    let branches = format!(r#"{{ "type": "parallel", "branches": [{}] }}"#, each(r#""own""#));
    for (scope, nodes) in [
        ("graph", sets.clone()),
        ("run", sets),
        ("run", each(r#"{ "type": "schedule", "at": 999, "args": { "v0": "page" } }"#)),
        ("run", format!(r#"{{ "type": "action", "name": "a", "args": [{}] }}"#, each(r#""page""#))),
        (
            "run",
            format!(
                r#"{branches}, {{ "id": "own", "type": "action", "name": "a", "args": ["page"] }}"#
            ),
        ),
        (
            "run",
            format!(
                r#"{branches}, {{ "id": "own", "type": "call", "entry": "nap", "args": {{ "v0": "page" }} }},
                           {{ "id": "nap", "type": "wait", "seconds": 1 }}"#
            ),
        ),
    ] {
        let vars = each(&format!(r#""vN": {{ "value": "", "scope": "{scope}" }}"#));
        let text = graph(&format!(r#""page": "x", {vars}"#), &format!("{grow}, {nodes}"));
        assert_says(crate::stage::failure(&text), &["limit of 128 MiB"]);
    }
}
