//! What `check` says of slips, and what it takes a folder to hold.

use crate::support::{Folder, NONE, assert_has, yarn};

const SOUND: &str = r#"{ "nodes": [{ "id": "a", "type": "say", "text": "Hi." }] }"#;

#[test]
fn a_graph_s_slips_are_named() {
    for (node, status, says) in [
        (r#"{ "type": "say", "text": "Hi.", "speaker": Guard }"#, 1, "needs double quotes"),
        (r#"{ "type": "say", "text": "Hi.", "tags": [soft] }"#, 1, "needs double quotes"),
        (r#"{ "type": "say", "text": "A[pause=0/] b" }"#, 0, "[dead-pause]"),
        (r#"{ "type": "say", "text": "A[Pause=1/] b" }"#, 0, "lower case"),
        (r#"{ "type": "say", "text": "Hi.", "variant": "sadd" }"#, 1, "did you mean `sad`"),
        (r#"{ "type": "match", "value": "1 + 1", "branches": [{ "is": 1.5 }] }"#, 0, "no fraction"),
    ] {
        let cast = r#"{ "cast": { "Guard": { "variants": ["sad"] } } }"#;
        let graph = format!(r#"{{ "nodes": [{node}] }}"#);
        let folder = Folder::with(&[("stagecue.json", cast), ("g.json", &graph)]);
        assert_has(&folder.run("check g.json", status), &[says]);
    }
}

#[test]
fn so_are_those_of_yarn() {
    for (line, says) in [
        ("Maud:", "[empty-text]"),
        ("Maud: [b][/b] #line:a", "[empty-text]"),
        ("Wait.[pause=3][/pause] Now.", "[dead-pause]"),
        ("Wait.[pause=500] Now.", "ends in a slash"),
        (
            "-> Maud:\nMaud: [nod/]\nMaud: Listen:\nShe grinned, and then she spoke:",
            "Nothing to mend",
        ),
    ] {
        assert_has(&Folder::with(&[("s.yarn", &yarn(line))]).run("check s.yarn", 0), &[says]);
    }
}

#[test]
fn a_graph_whose_nodes_are_misspelt_is_not_passed_over() {
    let folder = Folder::with(&[("a.json", SOUND), ("b.json", &SOUND.replace("nodes", "node"))]);
    folder.write("blocks.json", folder.out("blocks"));
    let found = folder.run("check .", 1);
    assert!(found.contains("b.json") && !found.contains("blocks.json"), "{found}");
}

#[test]
fn the_project_file_is_no_story_even_if_it_is_named() {
    let folder = Folder::with(&[("a.json", SOUND), ("stagecue.json", r#"{ "cast": {} }"#)]);
    assert_eq!(folder.codes("a.json stagecue.json", 0), NONE);
    folder.edit("a.json", "\"text\"", "\"speaker\": \"Ann\", \"text\"");
    assert_eq!(folder.codes("stagecue.json", 1), ["unknown-speaker"]);
}

#[test]
fn yarn_files_that_each_have_a_start_are_stories_apart() {
    let (one, two) = (yarn("-> One\n<<jump Inn>>"), yarn("-> Two\n<<jump Inn>>"));
    let inn = "title: Inn\n---\nAle?\n===\n";
    let folder = Folder::with(&[("one.yarn", &one), ("two.yarn", &two), ("inn.yarn", inn)]);
    assert_eq!(folder.codes(".", 0), NONE);
    folder.write("copy.yarn", inn);
    assert_eq!(folder.codes(".", 1), ["duplicate"]);
}
