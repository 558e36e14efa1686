//! A session and its save file.

use std::fs;

use stagecue::Line;
use stagecue_host::{Error, Formats, SaveFile, Session};
use stagecue_story::Files;

fn session(game: u32) -> Session<u32> {
    let files =
        Files::embedded([("g.json", r#"{ "nodes": [{ "type": "say", "text": "Halt!" }] }"#)]);
    Session::of_story(Formats::standard().load(&files, "g.json").unwrap(), None, game, 0).unwrap()
}

#[test]
fn a_save_file_brings_back_the_game_and_a_damaged_one_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut later) = (folder.path().join("save"), session(0));
    let lines = later.director_mut().listen::<Line>().unwrap();
    SaveFile::new(&path).unwrap().write(&session(7).save().unwrap()).unwrap();
    later.load_from(&path).unwrap();

    fs::write(&path, fs::read_to_string(&path).unwrap().replace("\"game\":7", "\"game\":8"))
        .unwrap();
    assert!(matches!(later.load_from(&path), Err(Error::Load { .. })));
    later.settle();
    assert_eq!((*later.game(), &*lines.try_next().unwrap().text), (7, "Halt!"));
}

#[test]
fn a_new_game_keeps_a_copy_of_the_save_that_it_replaces() {
    let folder = tempfile::tempdir().unwrap();
    let mut file = SaveFile::new(folder.path().join("save")).unwrap();
    for game in [1, 2] {
        assert_eq!(file.write(&session(game).save().unwrap()).unwrap(), None);
    }
    file.note_restarted();
    let (copy, mut loaded) = (file.write(&session(3).save().unwrap()).unwrap(), session(0));
    loaded.load_from(&copy.unwrap()).unwrap();
    assert_eq!(*loaded.game(), 2);
}
