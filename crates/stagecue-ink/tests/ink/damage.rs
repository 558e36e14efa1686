//! Exports and saves that are not as they should be.

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value as Json, json};
use stagecue::{Choice, Director, ErrorKind, Line, Outcome, Run, Save};
use stagecue_ink::{Functions, Story};

use crate::saving::SAVE;
use crate::{FERRY, Game, MISHAPS, assert_says, director, harness, load, top};

fn refusal(export: &str) -> String {
    Story::<()>::load("story", export, Functions::new()).unwrap_err().to_string()
}

fn export(root: Json) -> String {
    json!({ "inkVersion": 21, "root": root, "listDefs": {} }).to_string()
}

#[test]
fn an_export_is_read_as_tools_and_editors_leave_it() {
    let tidied =
        format!("{:#}", serde_json::from_str::<Json>(FERRY).unwrap()).replace('\n', "\r\n");
    for export in [format!("\u{feff}{FERRY}"), format!("var storyContent = {FERRY};\n"), tidied] {
        let story = load(&export);
        harness(&story, top()).run(async |t| t.line("The ferry is in.").await);
        assert_eq!(director(&story).load(&Save::from_json(SAVE).unwrap()).unwrap().len(), 1);
    }
}

#[test]
fn source_and_other_versions_are_told_how_to_export() {
    assert_says(&refusal(include_str!("ferry.ink")), &["source", "Export to JSON", "inklecate"]);
    assert_says(&refusal(r#"{"inkVersion":12,"root":{}}"#), &["too old", "12", "Export to JSON"]);
    assert_says(&refusal(&FERRY.replace(":21,", ":22,")), &["too new", "22"]);
}

#[test]
fn a_damaged_export_is_refused_with_the_place() {
    assert_says(&refusal(&FERRY[..200]), &["damaged", "line 1 column 200"]);
    for (instruction, why) in [
        (json!({ "->": "moon" }), "`moon` leads nowhere"),
        (json!("jump"), "`jump` is not an ink instruction"),
        (json!({ "list": { "rope": 1 } }), "belongs to no list"),
        (json!({ "x()": "f", "exArgs": 2_000_000_000 }), "exArgs"),
        (json!(1_u64 << 40), "32 bits"),
        (json!([]), "does not end"),
    ] {
        let damaged = export(json!(["done", { "dock": ["nop", instruction, null] }]));
        assert_says(&refusal(&damaged), &["`dock.1`", why]);
    }
}

#[test]
fn a_list_whose_items_no_save_could_name_is_refused() {
    let dotted = export(json!(["done", null])).replace("{}", r#"{"a.b":{"lamp":1}}"#);
    assert_says(&refusal(&dotted), &["damaged", "line 1", "`a.b` has a dot"]);
}

#[test]
fn a_loop_among_the_declarations_is_refused_before_it_runs() {
    let looping = export(json!(["done", { "global decl": [{ "->": "global decl" }, null] }]));
    assert_says(&refusal(&looping), &["`global decl.0`"]);
}

fn unsealed_save() -> Json {
    let mut save: Json = serde_json::from_str(SAVE).unwrap();
    save["checksum"] = Json::Null;
    save
}

#[test]
fn a_damaged_save_is_refused_as_it_loads() {
    let ring = r#""exp":false,"temp":{"a":{"^var":"a","ci":1}}"#;
    for (from, to, why) in [
        (r#""exp":false"#, ring, "refers to itself"),
        (r#""gold":4"#, r#""gold":"ev""#, "`gold`"),
        (r#""gold":4"#, r#""gold":{"^var":"gold","ci":0}"#, "`gold`"),
        ("dock.0.c-0", "dock.0.c-9", "does not resolve"),
        (r#""turns_taken":0"#, r#""turns_taken":-1"#, "-1 is not a count"),
        (r#""dock.0.c-2":1"#, r#""dock.0.c-2":-1"#, "-1 is not a count"),
    ] {
        let text = unsealed_save().to_string();
        assert!(text.contains(from));
        let save = Save::from_json(&text.replace(from, to)).unwrap();
        let error = director(&load(FERRY)).load(&save).unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::CorruptSave { .. }), "{error}");
        assert_says(&error.to_string(), &[why]);
    }
}

fn pointers(json: &Json, at: String, all: &mut Vec<String>) {
    let items = json.as_array().into_iter().flatten().zip(0..).map(|(it, n)| (n.to_string(), it));
    let fields = json.as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it));
    items.chain(fields).for_each(|(key, inner)| pointers(inner, format!("{at}/{key}"), all));
    all.push(at);
}

/// Overwrites parts of `json` with other parts of it, or with awkward values.
fn scramble(mut json: Json, edits: &[(Index, Index)]) -> String {
    let awkward = json!([0, -1, i32::MAX, i32::MIN, 1e30, "", "^", "void", "seq", "du", "thread"]);
    let sources = json!([json, vec![awkward; 8]]);
    let (mut from, mut to) = (Vec::new(), Vec::new());
    pointers(&sources, String::new(), &mut from);
    pointers(&json, String::new(), &mut to);
    for (source, target) in edits {
        if let Some(target) = json.pointer_mut(target.get::<String>(&to)) {
            target.clone_from(sources.pointer(source.get::<String>(&from)).unwrap());
        }
    }
    json.to_string()
}

/// Plays a while, and fails the test if the director caught a panic.
fn assert_no_breakdown(
    story: &mut Story<Game>,
    picks: &[Index],
    begin: impl FnOnce(&mut Director<Game>) -> stagecue::Result<Vec<Run>>,
) {
    story.set_step_limit(1_000);
    let mut director = Director::new();
    let (lines, choices) =
        (director.listen::<Line>().unwrap(), director.listen::<Choice>().unwrap());
    let runs = story.register(&mut director).and_then(|()| begin(&mut director));
    for pick in picks {
        director.settle(&mut Game::default());
        lines.try_next().into_iter().for_each(|line| line.respond(()));
        if let Some(choice) = choices.try_next() {
            let index = pick.index(choice.options.len());
            choice.pick_index(index).unwrap();
        }
    }
    let failed = |run: &Run| match run.outcome() {
        Some(Outcome::Failed(error)) => Some(error),
        _ => None,
    };
    if let Some(error) = runs.map_or_else(Some, |runs| runs.iter().find_map(failed)) {
        let panicked = matches!(error.kind(), ErrorKind::Panicked { .. });
        assert!(!panicked, "{error}");
    }
}

proptest! {
    #[test]
    fn no_damage_to_an_export_causes_a_panic(
        (export, knot) in prop::sample::select(vec![
            (FERRY, ""), (FERRY, "market"), (FERRY, "drift"), (MISHAPS, "dice"), (MISHAPS, "wrapping"),
        ]),
        edits in prop::collection::vec(any::<(Index, Index)>(), 1..4),
        picks: [Index; 12],
    ) {
        let mut functions = Functions::new();
        functions.add("ring_bell", |_, args| Ok(args.first().cloned()));
        let export = scramble(serde_json::from_str(export).unwrap(), &edits);
        match Story::load("story", &export, functions) {
            Ok(mut story) => assert_no_breakdown(&mut story, &picks, |director| {
                Ok(vec![director.play(top().knot(knot))?.returning()])
            }),
            Err(error) => assert!(error.to_string().contains("export"), "{error}"),
        }
    }

    #[test]
    fn no_damage_to_a_save_causes_a_panic(edit: (Index, Index), picks: [Index; 6]) {
        let text = scramble(unsealed_save(), &[edit]);
        let load_save = |director: &mut Director<Game>| director.load(&Save::from_json(&text)?);
        assert_no_breakdown(&mut load(FERRY), &picks, load_save);
    }
}
