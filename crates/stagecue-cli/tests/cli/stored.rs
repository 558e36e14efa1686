//! What the second release wrote opens whole. Nothing in `tests/stored` may change.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{Folder, NONE, assert_has};

const VOYAGE: &str = include_str!("../../../stagecue-ink/tests/ink/released/voyage.ink.json");

/// A way through a story. `plays` has what was shown on it, and `saves` a save from each cue.
struct Way {
    story: &'static str,
    picks: &'static [&'static str],
    /// A text of the story, and the same with a new first line.
    patch: [&'static str; 2],
}

const MILL: Way = Way {
    story: "mill.json",
    picks: &["2", "1", "2"],
    patch: [r#""nodes": ["#, r#""nodes": [{ "type": "say", "text": "New." },"#],
};
const LOFT: Way =
    Way { story: "loft.yarn", picks: &["1", "1", "2"], patch: ["Owl: Who", "New.\nOwl: Who"] };
const INK: Way = Way {
    story: "voyage.ink.json",
    picks: &["1", "2", "2", "2", "2"],
    patch: [r#""^We cast off"#, r#""^New.","\n","^We cast off"#],
};

impl Way {
    fn stored(&self, kind: &str) -> String {
        stored(&format!("{kind}/{}.jsonl", self.story.split('.').next().unwrap()))
    }

    fn play(&self, folder: &Folder, picks_made: usize, flags: &str) -> String {
        let picks = self.picks[picks_made..].join(",");
        folder.out(&format!("play {} --choices={picks} {flags}", self.story))
    }
}

fn stored(name: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name);
    fs::read_to_string(path).unwrap()
}

fn folder_of(names: &[&str]) -> Folder {
    let folder = Folder::with(&[]);
    names.iter().for_each(|name| folder.write(name, stored(name)));
    folder
}

fn stories() -> Folder {
    let folder = folder_of(&[MILL.story, LOFT.story]);
    folder.write(INK.story, VOYAGE);
    folder
}

fn values(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A later release may add keys.
#[track_caller]
fn assert_shows(played: &str, expected: &[Value]) {
    let events = values(played);
    assert_eq!(events.len(), expected.len(), "{played}");
    for (event, expected) in events.iter().zip(expected) {
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&event[key], value, "{key} of {event}");
        }
    }
}

#[test]
fn a_save_from_each_cue_plays_on_also_after_a_patch() {
    for way in [MILL, LOFT, INK] {
        let (events, saves) = (values(&way.stored("plays")), way.stored("saves"));
        assert_eq!(saves.lines().count(), events.len() - 1);
        let patched = stories();
        patched.edit(way.story, way.patch[0], way.patch[1]);
        for folder in [stories(), patched] {
            for (cue, save) in saves.lines().enumerate() {
                folder.write("save", save);
                let picks_made = events[..cue].iter().filter(|it| it["event"] == "choice").count();
                assert_shows(&way.play(&folder, picks_made, "--jsonl --load save"), &events[cue..]);
            }
        }
    }
}

#[test]
fn a_converted_graph_plays_as_its_source_and_keeps_its_notes_and_earlier_names() {
    for name in ["mill.c11r", "mill.json"] {
        let folder = Folder::with(&[(name, &stored(&format!("converted/{name}")))]);
        let played = Way { story: name, ..MILL }.play(&folder, 0, "--jsonl");
        assert_shows(&played.replace(name, MILL.story), &values(&MILL.stored("plays")));
        folder.run(&format!("convert {name} again.json"), 0);
        let kept = ["Over the noise.", "windmill.json", "bags", "hello", "vanes"];
        assert_has(&folder.read("again.json"), &kept);
    }
}

#[test]
fn a_trace_leads_where_it_did() {
    let (folder, traces) = (stories(), values(&stored("traces.jsonl")));
    assert_eq!(traces.len(), 4);
    for way in traces {
        let [story, trace] = ["story", "trace"].map(|key| way[key].as_str().unwrap());
        let played = folder.out(&format!("play {story} --jsonl --trace {trace}"));
        assert_shows(&played, way["events"].as_array().unwrap());
    }
}

/// The translation puts each text between guillemets, but for the bill, which is still `@new`.
fn assert_translated(folder: &Folder) {
    for way in [MILL, LOFT] {
        let played = way.play(folder, 0, "--jsonl --lang fr");
        let in_english = played.replace(['«', '»'], "").replace("2,5", "2.5");
        assert_shows(&in_english, &values(&way.stored("plays")));
        for event in values(&played) {
            let options = event["options"].as_array().into_iter().flatten();
            let texts = options.chain(["speaker", "text", "prompt"].map(|key| &event[key]));
            for text in texts.filter_map(Value::as_str) {
                assert_eq!(text.starts_with('«'), !text.starts_with("A bill"), "{text}");
            }
        }
    }
}

#[test]
fn a_fluent_file_keeps_its_words_and_its_marks() {
    let folder = folder_of(&[MILL.story, LOFT.story, "lang/fr.ftl"]);
    assert_translated(&folder);
    let mut codes = folder.codes(". --lang fr", 0);
    codes.sort();
    // Its `@unused` keeps a third warning quiet.
    assert_eq!(codes, ["reworded", "untranslated"]);
}

#[test]
fn a_sheet_is_imported_whole() {
    let folder = folder_of(&[MILL.story, LOFT.story, "fr.csv"]);
    folder.run("strings . --import fr.csv --lang fr", 0);
    assert_translated(&folder);
}

#[test]
fn a_yarn_table_keeps_its_ids_and_locks() {
    let folder = folder_of(&[LOFT.story, "table.csv"]);
    folder.write(
        "loft.yarnproject",
        r#"{ "localisation": { "en-GB": { "strings": "table.csv" } } }"#,
    );
    folder.edit("table.csv", "Stars, at last.", "Stars, finally.");
    assert_eq!(folder.codes("loft.yarnproject --lang en-GB", 0), NONE);
    assert_has(&folder.out("play loft.yarnproject --lang en-GB --choices 1"), &["Stars, finally."]);
}

#[test]
fn a_list_of_blocks_keeps_its_ports_and_defaults() {
    let folder = folder_of(&["blocks.json"]);
    let pan = r#"{ "nodes": [{ "type": "game.pan_to", "target": "'Gate'", "seconds": 2 }] }"#;
    folder.write("pan.json", pan);
    assert_eq!(folder.codes("pan.json --blocks blocks.json", 0), NONE);
    folder.edit("pan.json", "2", "true");
    assert_eq!(folder.codes("pan.json --blocks blocks.json", 1), ["type"]);
}
