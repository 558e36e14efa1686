//! Saves and running graphs, when the files change under them.

use stagecue_graph::{Format, ReloadError};

use crate::stage::*;
use crate::support::*;

fn say(text: &str) -> String {
    format!(r#"{{ "type": "say", "text": "{text}" }}"#)
}

fn named(id: &str, text: &str) -> String {
    format!(r#"{{ "id": "{id}", "type": "say", "text": "{text}" }}"#)
}

/// Lines without ids, one for each character.
fn lines(texts: &str) -> String {
    graph("", &texts.chars().map(|text| say(&text.to_string())).collect::<Vec<_>>().join(","))
}

/// Saves `before` at its `cue`th cue, loads that into `after` in a new director, and plays on.
fn patched(before: &str, cue: usize, after: &str, picks: &str) -> Result<Vec<String>, String> {
    let mut old = Stage::playing(before);
    assert_eq!(old.cues(cue).len(), cue);
    let mut new = Stage::playing(after);
    new.load(&old.save()).map_err(|error| error.to_string())?;
    Ok(new.go(picks))
}

#[test]
fn a_save_survives_inserted_moved_and_reworded_nodes() {
    let before = graph("", &[named("a", "A"), named("b", "B"), named("c", "C")].join(","));
    let after = graph(
        "",
        &[say("New"), named("c", "C"), named("b", "Bee"), say("Tail"), named("a", "A")].join(","),
    );
    assert_eq!(patched(&before, 2, &after, "").unwrap(), ["Bee", "Tail", "A", "= none"]);
    let as_xml = |text| converted(text, Format::C11r).unwrap();
    assert_eq!(
        patched(&as_xml(&before), 2, &as_xml(&after), "").unwrap(),
        ["Bee", "Tail", "A", "= none"]
    );
}

#[test]
fn a_save_at_a_node_that_is_gone_is_refused_by_name() {
    let refused =
        patched(&graph("", &named("hello", "A")), 1, &graph("", &named("other", "A")), "");
    assert_says(refused.unwrap_err(), &["`hello`", "g.json"]);
}

#[test]
fn a_node_without_an_id_is_found_by_its_content_or_refused() {
    let resumed =
        |before, cue, after| patched(&lines(before), cue, &lines(after), "").map(|it| it.concat());
    assert_eq!(resumed("abc", 2, "xcyba").unwrap(), "ba= none");
    assert_says(resumed("abc", 2, "aBc").unwrap_err(), &["say b", "no id"]);
    // Twins are told apart by their neighbours, and never guessed at.
    assert_eq!(resumed("xxxx", 3, "xxxx").unwrap(), "xx= none");
    assert_eq!(resumed("axbxc", 4, "xnaxbxc").unwrap(), "xc= none");
    assert_eq!(resumed("axbxc", 4, "axbnxc").unwrap(), "xc= none");
    assert_eq!(resumed("axbxc", 4, "abxcx").unwrap(), "xcx= none");
    assert!(resumed("axbxc", 2, "aybxc").is_err());
    assert!(resumed("axbxc", 2, "abxcx").is_err());
    assert!(resumed("xx", 2, "xxx").is_err());
    assert!(resumed("xxxx", 2, "xxx").is_err());
}

#[test]
fn notes_change_no_save() {
    let noted = graph("", r#"{ "type": "say", "text": "a", "comment": "Hm", "pos": [1, 2] }"#);
    let saves = [lines("a"), noted].map(|text| {
        let mut stage = Stage::playing(&text);
        stage.cues(1);
        stage.save()
    });
    assert_eq!(saves[0], saves[1]);
}

fn menu(options: &[&str]) -> String {
    let option = |it: &&str| {
        format!(
            r#"{{ "id": "{}", "text": "{it}", "once": true, "next": "{}" }}"#,
            &it[..1],
            &it[..1]
        )
    };
    let options = options.iter().map(option).collect::<Vec<_>>().join(",");
    let targets = ["a", "b", "c"].map(|id| named(id, id) + r#", { "type": "repeat" }"#).join(",");
    graph(
        "",
        &format!(
            r#"{{ "id": "menu", "type": "choice", "options": [{options}], "next": "out" }}, {targets}, {{ "id": "out", "type": "end" }}"#
        ),
    )
}

#[test]
fn adding_or_moving_an_option_changes_neither_a_pick_on_its_way_nor_what_is_spent() {
    let mut stage = Stage::playing(&menu(&["a", "b"]));
    stage.go("");
    assert!(stage.try_pick("b"));
    stage.edit("g.json", &menu(&["b!", "c", "a"])).unwrap();
    assert_eq!(stage.go(""), ["b", "? c | a"]);
    stage.edit("g.json", &menu(&["a?", "c", "b"])).unwrap();
    assert_eq!(stage.go(""), ["? a? | c"]);
}

#[test]
fn a_pick_on_its_way_never_lands_on_another_option() {
    let mut stage = Stage::playing(&menu(&["a", "b"]));
    stage.go("");
    assert!(stage.try_pick("b"));
    stage.edit("g.json", &menu(&["a", "c"])).unwrap();
    assert_eq!(stage.go(""), ["? a | c"]);
}

#[test]
fn variables_may_come_and_go_but_not_change_type() {
    for scope in ["run", "graph", "level", "global"] {
        let var = |name, value| format!(r#""{name}": {{ "value": {value}, "scope": "{scope}" }}"#);
        let set = r#"{ "type": "set", "var": "kept", "value": 5 }"#;
        let before = graph(
            &[var("kept", "1"), var("old", "1")].join(","),
            &[set, &named("at", "")].join(","),
        );
        let after = graph(
            &[var("new", "2.0"), var("kept", "9")].join(","),
            &named("at", "{kept} {new / 4}"),
        );
        assert_eq!(patched(&before, 1, &after, "").unwrap()[0], "5 0.5");
        let retyped = graph(&var("kept", "true"), &named("at", ""));
        assert_says(
            patched(&before, 1, &retyped, "").unwrap_err(),
            &["`kept`", "an int", "a bool"],
        );
    }
}

#[test]
fn an_edited_constant_takes_effect_in_an_old_save() {
    let priced = |price| {
        graph(
            &format!(r#""price": {{ "value": {price}, "const": true }}"#),
            &named("at", "{price}"),
        )
    };
    assert_eq!(patched(&priced(3), 1, &priced(4), "").unwrap()[0], "4");
}

#[test]
fn a_save_inside_a_call_needs_the_call_to_be_there_still() {
    let with = |first: &str| {
        graph(
            "",
            &format!(r#"{first}, {}, {{ "type": "end" }}, {}"#, say("Back"), named("sub", "In")),
        )
    };
    let call = with(r#"{ "id": "go", "type": "call", "entry": "sub" }"#);
    assert_eq!(patched(&call, 1, &call, "").unwrap(), ["In", "Back", "= none"]);
    assert_says(patched(&call, 1, &with(&say("x")), "").unwrap_err(), &["`go`", "no longer in"]);
    assert_says(
        patched(&call, 1, &with(&named("go", "x")), "").unwrap_err(),
        &["`go`", "no longer a `call`"],
    );
}

#[test]
fn a_node_that_became_another_type_starts_afresh() {
    let action = graph("", r#"{ "id": "at", "type": "action", "name": "a" }"#);
    assert_eq!(
        patched(&action, 1, &graph("", &named("at", "Line")), "").unwrap(),
        ["Line", "= none"]
    );
}

#[test]
fn a_load_counts_no_visit_and_keeps_the_time_left() {
    let text = graph(
        "",
        r#"{ "id": "w", "type": "wait", "seconds": 3 }, { "id": "u", "type": "wait", "until": "now() + 2" },
                            { "id": "s", "type": "say", "text": "{visits('w')}{visits('u')}{visits('s')}" }"#,
    );
    let played = [Loading::Never, Loading::AtEveryWait].map(|loading| {
        let mut stage = Stage::playing(&text);
        (stage.run("", 1, loading), stage.frames)
    });
    assert_eq!(played[0], (vec!["111".to_owned()], 20));
    assert_eq!(played[1], played[0]);
}

#[test]
fn a_save_does_not_grow_with_play_time() {
    let text = graph(
        r#""n": 1000"#,
        r#"{ "id": "a", "type": "set", "var": "n", "value": "n + 1" },
                                        { "type": "action", "name": "step", "next": "a" }"#,
    );
    let mut stage = Stage::playing(&text);
    stage.cues(100);
    let early = stage.save().len();
    stage.cues(800);
    assert!(stage.save().len().abs_diff(early) < 8, "{early} became {}", stage.save().len());
}

#[test]
fn a_reload_stays_on_the_node_and_a_bad_edit_leaves_the_old_graph_playing() {
    let mut stage = Stage::playing(&graph("", &[named("a", "Old"), say("Then")].join(",")));
    assert_eq!(stage.cues(1), ["Old"]);
    stage
        .edit("g.json", &graph("", &[say("Before"), named("a", "New"), say("After")].join(",")))
        .unwrap();
    assert_eq!(stage.cues(1), ["New"]);

    let Err(ReloadError::Faulty(report)) = stage.edit("g.json", &graph("", &named("a", "{oops}")))
    else {
        panic!()
    };
    assert_one_error(&report, &["`oops`"]);
    let Err(ReloadError::Refused(error)) = stage.edit("g.json", &lines("z")) else { panic!() };
    assert_says(error, &["`a`"]);
    assert_eq!(stage.go(""), ["After", "= none"]);
    stage.start(stagecue_graph::Start::graph("g.json"));
    assert_eq!(stage.cues(1), ["Before"]);
}

#[test]
fn a_reload_brings_in_a_newly_called_file() {
    let mut stage =
        Stage::playing_files([("g.json", graph("", &named("a", "A"))), ("new.json", lines("n"))]);
    stage.cues(1);
    let call = r#"{ "type": "call", "graph": "new.json" }"#;
    stage.edit("g.json", &graph("", &[&named("a", "A"), call].join(","))).unwrap();
    assert_eq!(stage.go(""), ["A", "n", "= none"]);
    assert_eq!(stage.story.paths(), ["g.json", "new.json"]);
    stage.start(stagecue_graph::Start::graph("new.json"));
    assert_eq!(stage.go(""), ["n", "= none"]);
}

/// The save is that of `everything.json`, as `g.json`, with `--choices 2,1 --stop-after 5`.
#[test]
fn a_save_from_the_first_release_still_loads() {
    let mut stage = Stage::playing(EVERYTHING);
    stage.load(include_str!("everything.save.json")).unwrap();
    assert_eq!(stage.go(""), [r#"! row [5,"it's","1",2.0,true]"#, "= 12"]);
    stage.start(stagecue_graph::Start::graph("g.json").entry("ask"));
    assert_eq!(stage.go(""), ["? Pay | Swim"]);
}
