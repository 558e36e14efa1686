//! The file is the truth: saving, changes from outside, and work that outlives a kill.

use std::fs;

use crate::model::{Edit, Editor, Joining, Keep, Setup};

use super::desk::{Desk, Typewriter, copy_of, folder, wait_until};

const GATE: &str = "{\r\n\t// The gate.\r\n\t\"nodes\": [ { \"id\": \"a\", \"type\": \"SAY\", \"text\": \"Halt\\u0021\" }, ],\r\n}";

fn gate() -> Desk {
    Desk::new(&[("gate.json", GATE)])
}

#[test]
fn opening_and_saving_writes_nothing() {
    let mut desk = Desk::at(copy_of("examples/lighthouse"), "main.json");
    let paths = desk.editor.workspace().paths().to_vec();
    let stamps = |desk: &Desk| {
        Vec::from_iter(
            paths
                .iter()
                .map(|it| desk.folder.path().join(&**it).metadata().unwrap().modified().unwrap()),
        )
    };
    let before = stamps(&desk);
    for path in &paths {
        desk.editor.show(path).unwrap();
        desk.editor.arrange(&mut Typewriter);
    }
    desk.editor.save().unwrap();
    assert_eq!((stamps(&desk), desk.editor.workspace().unsaved().count()), (before, 0));
}

#[test]
fn a_file_keeps_its_encoding_and_its_line_ends() {
    type Encode<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        Vec::from_iter(format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes))
    };
    let encodings: [Encode<'_>; 4] = [
        &|text| text.into(),
        &|text| format!("\u{FEFF}{text}").into(),
        &|text| utf16(text, u16::to_le_bytes),
        &|text| utf16(text, u16::to_be_bytes),
    ];
    for encode in encodings {
        let folder = folder(&[]);
        fs::write(folder.path().join("gate.json"), encode(GATE)).unwrap();
        let mut desk = Desk::at(folder, "gate.json");
        desk.set("a", None, "text", "止まれ\"");
        desk.editor.save().unwrap();
        let expected = encode(&GATE.replace("Halt\\u0021", "止まれ\\\""));
        assert_eq!(fs::read(desk.folder.path().join("gate.json")).unwrap(), expected);
    }
}

#[test]
fn a_change_from_outside_is_followed_and_can_be_undone() {
    let mut desk = gate();
    let edited = GATE.replace("Halt", "Who goes");
    fs::write(desk.folder.path().join("gate.json"), &edited).unwrap();
    fs::write(desk.folder.path().join("new.yarn"), "title: Start\n---\n===\n").unwrap();
    wait_until(&mut desk.editor, |it| {
        **it.buffer().unwrap().text() == *edited && it.workspace().paths().len() == 2
    });
    assert_eq!(desk.sheet().nodes[0].get(None, "text"), Some("Who goes!"));
    assert_eq!(desk.editor.workspace().unsaved().count(), 0);
    desk.editor.undo();
    assert_eq!(desk.text(), GATE);
}

#[test]
fn neither_side_of_a_conflict_is_lost_unasked() {
    for keep in [Keep::Mine, Keep::Theirs] {
        let mut desk = gate();
        desk.set("a", None, "text", "Mine");
        let (mine, theirs) = (desk.text(), GATE.replace("Halt", "Theirs"));
        fs::write(desk.folder.path().join("gate.json"), &theirs).unwrap();

        // The save comes before the watcher has looked.
        assert!(desk.editor.save().unwrap_err().to_string().contains("has changed on disk"));
        assert_eq!((desk.text(), desk.on_disk("gate.json")), (mine.clone(), theirs.clone()));

        desk.editor.resolve(keep);
        desk.editor.save().unwrap();
        assert_eq!(&desk.on_disk("gate.json"), if keep == Keep::Mine { &mine } else { &theirs });
        if keep == Keep::Theirs {
            desk.editor.undo();
            assert_eq!(desk.text(), mine);
        }
    }
}

#[test]
fn a_file_that_is_deleted_outside_stays_open_and_unsaved() {
    let mut desk = gate();
    fs::remove_file(desk.folder.path().join("gate.json")).unwrap();
    wait_until(&mut desk.editor, |it| it.workspace().unsaved().count() == 1);
    desk.editor.save().unwrap();
    assert_eq!(desk.on_disk("gate.json"), GATE);
}

#[test]
fn unsaved_work_is_recovered_once_its_editor_is_gone() {
    let (project, shelf) = (folder(&[("gate.json", GATE)]), folder(&[]));
    let setup = Setup { drafts: Some(shelf.path().into()), ..Setup::default() };
    let open = || Editor::open(project.path(), &setup).unwrap();
    let mut first = open();
    first.write(0..0, "// Mine.\n", Joining::Alone);
    first.create("inn.yarn").unwrap();
    wait_until(&mut first, |_| true);
    assert_eq!(open().workspace().unsaved().count(), 0, "the first editor still lives");

    first.finish();
    fs::write(project.path().join("gate.json"), "{ \"nodes\": [] }").unwrap();
    let mut second = open();
    assert_eq!(second.take_news().len(), 2);
    assert_eq!(
        **second.workspace().buffer("gate.json").unwrap().text(),
        format!("// Mine.\n{GATE}")
    );
    assert_eq!(second.workspace().conflict().map(|it| &**it), Some("gate.json"));

    second.discard();
    assert_eq!(open().workspace().unsaved().count(), 0);
}

#[test]
fn a_file_that_does_not_parse_opens_and_can_be_mended() {
    let mut desk =
        Desk::new(&[("gate.json", r#"{ "nodes": [{ "type": "say" "text": "Halt!" }] }"#)]);
    assert!(desk.faults()[0].contains("expected `,`"));
    assert!(desk.editor.document().is_none());
    desk.editor.write(27..27, ",", Joining::Alone);
    assert_eq!((desk.faults().len(), desk.sheet().nodes.len()), (0, 1));
}

#[test]
fn a_new_file_replaces_none_and_stays_in_the_project() {
    let mut desk = gate();
    for (path, why) in
        [("gate.json", "already"), ("../gate.json", "outside"), ("gate.txt", ".yarn")]
    {
        assert!(desk.editor.create(path).unwrap_err().to_string().contains(why), "{path}");
    }
    desk.editor.create("town/inn.c11r").unwrap();
    desk.editor.save().unwrap();
    assert_eq!((desk.faults().len(), desk.on_disk("town/inn.c11r")), (0, desk.text()));
}

#[test]
fn a_folder_opens_in_its_project_and_on_a_story() {
    let files = [("stagecue.json", "{}"), ("main.json", GATE), ("town/inn.json", GATE)];
    let (project, other) = (folder(&files), folder(&[("package.json", "{}")]));
    let open = |path: &std::path::Path| Editor::open(path, &Setup::default());
    let town = open(&project.path().join("town")).unwrap();
    assert_eq!(town.current().map(|it| &**it), Some("town/inn.json"));
    assert_eq!(open(other.path()).unwrap().current(), None);
    let why = open(&project.path().join("twon")).unwrap_err().to_string();
    assert!(why.contains("no file or folder"), "{why}");
}

#[test]
fn a_search_covers_every_file_and_unsaved_text() {
    let mut desk = Desk::at(copy_of("examples/lighthouse"), "main.json");
    desk.set("dark", None, "text", "TAMSIN sleeps.");
    desk.editor.search("tamsin s");
    desk.settle();
    let hit = &desk.editor.hits()[0];
    assert_eq!(
        (&*hit.spot.path, hit.line, &hit.excerpt[hit.marked.clone()]),
        ("main.json", 16, "TAMSIN s")
    );
    desk.editor.search("Tamsin");
    desk.settle();
    assert!(desk.editor.hits().iter().any(|hit| &*hit.spot.path == "village/inn.json"));
}

#[test]
fn a_project_in_a_folder_below_is_neither_checked_nor_changed() {
    let story = r#"{ "vars": { "n": { "value": 1, "scope": "global" } },
      "nodes": [{ "id": "a", "type": "say", "speaker": "Ann", "text": "{n}" }] }"#;
    let mut desk = Desk::new(&[
        ("main.json", story),
        ("stagecue.json", r#"{ "cast": { "Ann": {} } }"#),
        ("old/main.json", &story.replace("Ann", "Bob")),
        ("old/stagecue.json", "{}"),
    ]);
    desk.edit(Edit::RenameVariable { variable: 0, to: "count".into() });
    assert_eq!((desk.faults(), desk.editor.workspace().unsaved().count()), (vec![], 1));
}
