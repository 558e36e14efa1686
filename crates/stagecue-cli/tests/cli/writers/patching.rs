//! `ids`, and `check --against`.

use crate::support::{Folder, NONE, assert_has, yarn};

const DRAFT: &str = r#"{
  "nodes": [
    { "type": "say", "text": "Hm." }, // first
    { "type": "say", "text": "Hm.", "id": null },
    {
      "id": "hub",
      "type": "choice",
      "options": [
        { "text": "Ask", "once": true, "next": "hub" },
        { "text": "Ask", "once": true, "next": "more" },
        { "text": "Go", "next": "end" }
      ]
    },
    { "id": "more", "type": "say", "text": "More.", "next": "hub" },
    { "id": "end", "type": "action", "name": "bow" },
    {
      "type": "say",
      "text": "Hm."
    }
  ]
}"#;

#[test]
fn every_save_and_translation_of_a_draft_fits_it_once_it_has_ids() {
    let script = yarn("Hm.\nHm. // again\n<<jump Hub>>")
        + "title: Hub\n---\n-> Ask <<once>> #tag\n    <<jump Hub>>\n-> Ask <<once if true>>\n    More.\n    <<jump Hub>>\n-> Go\nHm.\n===\n";
    for name in ["g.json", "g.c11r", "s.yarn"] {
        let folder = Folder::with(&[("g.json", DRAFT), ("s.yarn", &script)]);
        folder.run("convert g.json g.c11r", 0);
        folder.write("lang/fr.ftl", folder.out(&format!("strings {name}")).replace(" = ", " = ~"));
        let rest =
            |stop| folder.out(&format!("play {name} --lang fr --load {stop} --choices 1,1,1"));
        for stop in 1..=7 {
            folder
                .run(&format!("play {name} --choices 1,1,1 --stop-after {stop} --save {stop}"), 0);
        }
        let before = Vec::from_iter((1..=7).map(rest));
        assert_has(&before[0], &["~Hm.\n~Hm.\n", "1. ~Ask"]);
        folder.run(&format!("ids {name}"), 0);
        assert_eq!(Vec::from_iter((1..=7).map(rest)), before, "{}", folder.read(name));
        assert_eq!(folder.run(&format!("ids {name}"), 0), "No id was added.\n");
        assert_has(
            &folder.run(&format!("strings {name} --update lang/fr.ftl"), 0),
            &["nothing is left"],
        );
        assert_eq!(Vec::from_iter((1..=7).map(rest)), before, "{}", folder.read("lang/fr.ftl"));
    }
}

#[test]
fn a_line_may_be_reworded_in_the_patch_that_gives_it_its_id() {
    let folder = Folder::with(&[("g.json", DRAFT), ("old/g.json", DRAFT)]);
    folder.run("play g.json --stop-after 2 --save line", 0);
    folder.run("play g.json --choices 1 --stop-after 4 --save spent", 0);
    folder.run("ids g.json", 0);
    assert_has(&folder.read("g.json"), &["// first", "{\n      \"id\": \"hm-"]);
    folder.edit("g.json", "\"Hm.\"", "\"Well now.\"");
    folder.edit("g.json", "\"Ask\"", "\"Enquire of him\"");
    assert_eq!(folder.out("play g.json --load line").matches("Well now.").count(), 1);
    assert_has(&folder.out("play g.json --load spent"), &["1. Enquire of him\n  2. Go"]);
    assert_eq!(folder.codes("g.json --against old", 0), NONE);
}

#[test]
fn ids_leave_a_file_in_its_encoding() {
    let wide = |text: &str| {
        Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes))
    };
    let (plain, folder) = (Folder::with(&[("g.json", DRAFT)]), Folder::with(&[]));
    folder.write("g.json", wide(&DRAFT.replace('\n', "\r\n")));
    plain.run("ids .", 0);
    folder.run("ids .", 0);
    assert_eq!(folder.bytes("g.json"), wide(&plain.read("g.json").replace('\n', "\r\n")));
}

/// Each edit comes with the codes that it should give, and a word of the message.
fn assert_patches(name: &str, story: &str, edits: &[(&str, &str, &[&str], &str)]) {
    for &(from, to, codes, says) in edits {
        let folder =
            Folder::with(&[(&format!("old/{name}"), story), (&format!("new/{name}"), story)]);
        folder.edit(&format!("new/{name}"), from, to);
        let status = i32::from(!codes.is_empty());
        assert_has(&folder.run("check new --against old", status), &[says]);
        assert_eq!(folder.codes("new --against old", status), codes, "{from} to {to}");
    }
}

#[test]
fn a_graph_s_patch_is_told_what_it_would_refuse_or_lose() {
    let story = r#"{ "vars": { "gold": 3 }, "nodes": [
        { "id": "hello", "type": "say", "text": "Hello." },
        { "type": "say", "text": "No id." },
        { "id": "ask", "type": "choice", "options": [{ "id": "gift", "text": "A gift?", "once": true }] },
        { "id": "mark", "type": "if", "branches": [{ "if": "visits('mark') > 1" }] }] }"#;
    let (refused, damaged): (&[_], &[_]) = (&["save-refused"], &["save-damaged"]);
    assert_patches(
        "g.json",
        story,
        &[
            ("Hello.", "Good day.", &[], "no save"),
            ("\"hello\"", "\"hi\"", refused, "\"was\": [\"hello\"]"),
            ("\"hello\"", "\"hi\", \"was\": \"hello\"", &[], "no save"),
            ("No id.", "Changed.", refused, "No id."),
            ("\"No id.\"", "\"No id.\", \"id\": \"by_hand\"", &[], "no save"),
            ("\"gold\": 3", "\"coins\": 3", damaged, "`gold`"),
            ("\"gold\": 3", "\"coins\": { \"value\": 3, \"was\": \"gold\" }", &[], "no save"),
            ("\"gold\": 3", "\"gold\": { \"value\": 3.5, \"scope\": \"global\" }", &[], "no save"),
            ("\"gold\": 3", "\"gold\": \"3\"", refused, "`gold`"),
            (
                "\"gift\", \"text\": \"A gift?\"",
                "\"present\", \"text\": \"Anything for me?\"",
                damaged,
                "A gift?",
            ),
            ("mark", "spot", refused, "the visited node `mark`"),
        ],
    );
}

#[test]
fn so_is_a_patch_of_yarn() {
    let story = yarn(
        "<<declare $gold = 3>>\n<<declare $name = \"Ann\">>\nHello. #line:a\nWell, then. #line:b\nBye. #line:c",
    );
    assert_patches(
        "s.yarn",
        &story,
        &[
            ("Hello.", "Good day.", &[], "no save"),
            ("Well, then. #line:b\n", "", &["save-refused"], "Well, then."),
            ("$gold = 3", "$gold = true", &["save-refused"], "$gold"),
            ("<<declare $gold = 3>>\n", "", &["save-damaged"], "$gold"),
        ],
    );
}

#[test]
fn a_patch_of_ink_is_tried_with_real_saves() {
    let story = r#"{"inkVersion":21,"root":["^One.","\n","^Two.","\n","^Three.","\n","end",null],"listDefs":{}}"#;
    assert_patches(
        "s.json",
        story,
        &[
            (r#""^Two.","#, r#""^New.","\n","^Two.","#, &[], "no save"),
            (r#""^Two.","\n","#, "", &["save-refused"], "line `Two.`"),
        ],
    );
}

#[test]
fn an_ink_variable_that_a_save_follows_to_its_new_name_is_not_lost() {
    let story = r#"{"inkVersion":21,"root":["^Paid.","\n","ev",1,"/ev",{"VAR=":"gold","re":true},"end",
        {"global decl":["ev",3,{"VAR=":"gold"},0,{"VAR=":"unused"},"/ev","end",null]}],"listDefs":{}}"#;
    assert_patches(
        "s.json",
        story,
        &[("gold", "coins", &[], "no save"), ("unused", "spare", &["save-damaged"], "`unused`")],
    );
}

#[test]
fn the_released_story_is_found_for_each_project_and_is_no_part_of_the_new_one() {
    let lost = r#"{ "vars": { "gold": { "value": 1, "scope": "global" } }, "nodes": [] }"#;
    let kept = r#"{ "nodes": [{ "type": "end" }] }"#;
    let lost = &lost.replace("[]", r#"[{ "type": "end" }]"#);
    let inside = Folder::with(&[("g.json", kept), ("old/g.json", lost)]);
    assert_eq!(inside.codes(". --against old", 1), ["save-damaged"]);

    let folder = Folder::with(&[("old/b/ch/g.json", lost), ("new/b/ch/g.json", kept)]);
    for root in ["old/a", "old/b", "new/a", "new/b", "new/c"] {
        folder.write(&format!("{root}/stagecue.json"), "{}");
        folder.write(&format!("{root}/main.json"), DRAFT);
    }
    for pair in ["new --against old", "new/b/ch --against old/b/ch", "new/b/ch --against old/b"] {
        assert_eq!(folder.codes(pair, 1), ["save-damaged"], "{pair}");
    }
}
