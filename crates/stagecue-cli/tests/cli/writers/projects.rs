//! `new`, the project file, and checking a folder.

use crate::support::{Folder, NONE, assert_has, yarn};

const PROJECT: &str = r#"{ // with a comment
  "cast": { "Guard": { "variants": ["angry"] }, "Mara": {} },
  "actions": { "open": { "args": ["int"] }, "roll": { "result": "int" }, }
}"#;

#[test]
fn a_new_story_checks_and_explores_clean_and_overwrites_nothing() {
    let folder = Folder::with(&[]);
    folder.run("new s", 0);
    assert_eq!(folder.run("check s", 0), "Nothing to mend.\n");
    assert_has(&folder.out("explore s/main.json --json"), &[r#""findings":[]"#]);
    assert_has(
        &folder.out("play s/main.json --choices haggle,pay"),
        &["Ferryman (sour): One", "The end: dry"],
    );
    assert_has(&folder.run("play s/main.json --choices fly", 2), &["`pay`, `haggle`, `swim`"]);
    folder.write("s/main.json", "mine");
    assert_has(&folder.run("new s", 2), &["nothing was written"]);
    assert_eq!(folder.read("s/main.json"), "mine");
}

#[test]
fn a_graph_is_held_to_its_cast_and_actions() {
    for (node, code, says) in [
        (r#""say", "speaker": "Gaurd", "text": "x""#, "unknown-speaker", "did you mean `Guard`"),
        (
            r#""say", "speaker": "Guard", "variant": "angy", "text": "x""#,
            "unknown-variant",
            "`angry`",
        ),
        (
            r#""say", "speaker": "Mara", "variant": "angry", "text": "x""#,
            "unknown-variant",
            "g.json:1:",
        ),
        (r#""action", "name": "opn""#, "unknown-action", "`open`"),
        (r#""action", "name": "open""#, "action-misfit", "takes 1 argument, but is given 0"),
        (r#""action", "name": "open", "args": [0.5]"#, "action-misfit", "an int"),
        (r#""action", "name": "open", "args": [1], "result": "s""#, "action-misfit", "no result"),
        (r#""action", "name": "roll", "result": "s""#, "action-misfit", "is a string"),
    ] {
        let graph = format!(r#"{{ "vars": {{ "s": "" }}, "nodes": [{{ "type": {node} }}] }}"#);
        let folder = Folder::with(&[("stagecue.json", PROJECT), ("town/g.json", &graph)]);
        assert_eq!(folder.codes("town/g.json", 1), [code]);
        assert_has(&folder.run("play town/g.json", 1), &[says]);
    }
}

#[test]
fn a_name_or_a_variant_that_comes_through_a_variable_is_warned_of() {
    let graph = r#"{ "vars": { "who": "Mara", "mood": "", "hero": "Ann" }, "nodes": [
        { "type": "set", "var": "who", "value": "'Gaurd'" }, { "type": "set", "var": "mood", "value": "'angy'" },
        { "id": "a", "type": "say", "speaker": "{who}", "variant": "{mood}", "text": "x" },
        { "id": "b", "type": "say", "speaker": "{hero}", "text": "x" }] }"#;
    let folder = Folder::with(&[("stagecue.json", PROJECT), ("g.json", graph)]);
    assert_eq!(folder.codes(".", 0), ["unknown-speaker", "unknown-variant"]);
}

#[test]
fn yarn_is_held_to_them_too() {
    let sound =
        "<<declare $n = 1>>\nGuard: Halt.\nNo speaker.\n<<open 2>>\n<<open {$n}>>\n<<wait 1>>";
    let folder = Folder::with(&[("stagecue.json", PROJECT), ("s.yarn", &yarn(sound))]);
    assert_eq!(folder.codes(".", 0), NONE);
    folder.write(
        "s.yarn",
        yarn("Gaurd: Halt.\n<<open two>>\n<<shut>>\nA[pause=x/]\nB[pause=x/] // allow(dead-pause)"),
    );
    assert_eq!(
        folder.codes(".", 1),
        ["unknown-speaker", "action-misfit", "unknown-action", "dead-pause"]
    );
}

#[test]
fn a_faulty_project_file_is_shown_in_place() {
    for (project, says) in [
        (r#"{ "casts": {} }"#, "did you mean `cast`"),
        (r#"{ "actions": { "a": { "args": ["integer"] } } }"#, "stagecue.json:1:32"),
        (r#"{ "cast": ["Ann"] }"#, "expected an object"),
        (r#"{ "blocks": "../blocks.json" }"#, "outside"),
        ("{", "not JSON"),
        (r#"{ "blocks": "game\list.json" }"#, "stagecue.json:1:18"),
    ] {
        assert_has(
            &Folder::with(&[("stagecue.json", project), ("g.json", r#"{ "nodes": [] }"#)])
                .run("check .", 1),
            &[says],
        );
    }
}

#[test]
fn every_command_knows_the_project_s_blocks() {
    let blocks = r#"{ "blocks": [{ "name": "camera.pan", "inputs": [], "outputs": [] }] }"#;
    let graph = r#"{ "nodes": [{ "type": "say", "text": "Look." }, { "type": "camera.pan" }] }"#;
    let folder = Folder::with(&[
        ("stagecue.json", r#"{ "blocks": "b.json" }"#),
        ("b.json", blocks),
        ("g.json", graph),
    ]);
    for command in [
        "check .",
        "strings .",
        "draw g.json -o g.mmd",
        "ids .",
        "play g.json --stop-after 1",
        "convert g.json g.c11r",
    ] {
        folder.run(command, 0);
    }
    assert_has(&folder.out("schema"), &["camera.pan"]);
}

#[test]
fn a_folder_is_its_stories_and_nothing_else() {
    let folder = Folder::with(&[
        ("package.json", "{}"),
        ("notes.md", "\"nodes\"\n-> x"),
        ("draft.ink", "Hello."),
        ("a.yarn", &yarn("<<jump Far>>")),
        ("far/b.yarn", "title: Far\n---\nHere.\n===\n"),
        ("dlc/stagecue.json", r#"{ "cast": {} }"#),
        ("dlc/g.json", r#"{ "nodes": [{ "type": "say", "speaker": "Ann", "text": "x" }] }"#),
    ]);
    assert_eq!(folder.codes(".", 1), ["unknown-speaker"]);
    assert_has(&Folder::with(&[("package.json", "{}")]).run("check .", 1), &["no story"]);
}

#[test]
fn a_search_plays_as_many_times_as_the_project_says() {
    let story = r#"{ "nodes": [
      { "id": "door", "type": "if", "branches": [{ "if": "visits('hello') > 0", "next": "again" }] },
      { "id": "hello", "type": "say", "text": "Hello." }, { "type": "end" },
      { "id": "again", "type": "say", "text": "You again." }] }"#;
    let folder = Folder::with(&[("inn.json", story), ("stagecue.json", r#"{ "plays": 2 }"#)]);
    assert_has(&folder.out("explore inn.json --json"), &[r#""findings":[]"#]);
    assert_has(&folder.out("explore inn.json --json --plays 1"), &["unreached"]);
    assert_has(&folder.out("play inn.json --to again"), &["Hello.", "You again."]);
    folder.write("stagecue.json", r#"{ "plays": 0 }"#);
    assert_has(
        &folder.run("explore inn.json", 1),
        &["a whole number from 1", "stagecue.json:1:12"],
    );
}
