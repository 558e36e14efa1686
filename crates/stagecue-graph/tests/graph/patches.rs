//! What a save remembers, after a patch that gives it no help, or only `was`.

use serde_json::{Value as Json, json};
use stagecue::Save;
use stagecue_graph::{Format, Start};

use crate::stage::*;
use crate::support::*;

/// Plays `old` with `picks` for `cues` cues, and loads the save into `new`.
fn patch(mut old: Stage, picks: &str, cues: usize, mut new: Stage) -> Result<Stage, String> {
    assert_eq!(old.run(picks, cues, Loading::Never).len(), cues);
    new.load(&old.save()).map_err(|error| error.to_string())?;
    // What has been carried over is in the next save too, even before a tick.
    let again = new.save();
    new.load(&again).unwrap();
    Ok(new)
}

fn playing(graph: &Json) -> Stage {
    Stage::playing(&graph.to_string())
}

fn files<const N: usize>(files: [(&str, &Json); N]) -> Stage {
    Stage::playing_files(files.map(|(path, graph)| (path, graph.to_string())))
}

fn purse(name: &str, declaration: Json) -> Json {
    json!({ "vars": { name: declaration }, "nodes": [
        { "type": "set", "var": name, "value": 99 },
        { "id": "rest", "type": "say", "text": "Rest." },
        { "type": "say", "text": format!("{{{name}}}") },
    ] })
}

#[test]
fn a_variable_keeps_its_value_from_any_scope_to_any_other_and_under_a_new_name() {
    let scopes = ["run", "graph", "level", "global"];
    for (old, new) in scopes.into_iter().flat_map(|old| scopes.map(|new| (old, new))) {
        for (name, was) in [("gold", json!(null)), ("coins", json!(["gold"]))] {
            let before = purse("gold", json!({ "value": 1, "scope": old }));
            let after = purse(name, json!({ "value": 1, "scope": new, "was": was }));
            let mut stage = patch(playing(&before), "", 1, playing(&after)).unwrap();
            assert_eq!(stage.go(""), ["Rest.", "99", "= none"], "{old} to {new}, as {name}");
        }
    }
}

#[test]
fn a_result_that_a_node_has_gained_does_not_take_a_removed_variables_value() {
    let story = |name: &str, first: i64, result: Option<&str>| {
        playing(&json!({ "vars": { name: first }, "nodes": [
            { "id": "roll", "type": "action", "name": "roll", "result": result },
            { "id": "rest", "type": "say", "text": "Rest." },
        ] }))
    };
    let refused = patch(story("debt", 40, None), "", 2, story("luck", 0, Some("luck"))).err();
    assert!(refused.unwrap().contains("`debt` is gone, and there is no telling"));
}

/// Each variable is set to 99 by a node with the id beside it.
fn wages(scope: &str, variables: &[(&str, &str)]) -> Stage {
    let mut story = json!({ "vars": {}, "nodes": [] });
    let mut nodes = Vec::new();
    for (name, id) in variables {
        story["vars"][name] = json!({ "value": 1, "scope": scope });
        nodes.push(json!({ "id": id, "type": "set", "var": name, "value": 99 }));
    }
    nodes.push(json!({ "id": "rest", "type": "say", "text": "Rest." }));
    nodes.push(json!({ "type": "say", "text": format!("{{{}}}", variables[0].0) }));
    story["nodes"] = nodes.into();
    playing(&story)
}

#[test]
fn a_variable_that_is_renamed_without_was_is_known_by_the_node_that_set_it() {
    for scope in ["graph", "level", "global"] {
        let after = |old: &[_], new: &[_]| {
            patch(wages(scope, old), "", 1, wages(scope, new)).map(|mut it| it.go("").remove(1))
        };
        assert_eq!(after(&[("gold", "pay")], &[("coins", "pay")]).unwrap(), "99", "{scope}");
        assert_eq!(after(&[("gold", "pay")], &[("sacks", "mill")]).unwrap(), "1", "{scope}");
        let both =
            after(&[("gold", "pay"), ("ale", "pour")], &[("coins", "pay"), ("beer", "pour")]);
        assert!(both.unwrap_err().contains("is gone, and there is no telling"), "{scope}");
    }
}

#[test]
fn two_values_are_merged_into_one_variable_only_if_one_is_untouched() {
    let story = |scope: &str, other: i64| {
        let vars = json!({ "gold": { "value": 1, "scope": scope } });
        let mut main = purse("gold", vars["gold"].clone());
        main["nodes"]
            .as_array_mut()
            .unwrap()
            .insert(0, json!({ "type": "call", "graph": "b.json" }));
        let called =
            json!({ "vars": vars, "nodes": [{ "type": "set", "var": "gold", "value": other }] });
        files([("g.json", &main), ("b.json", &called)])
    };
    assert_eq!(patch(story("graph", 1), "", 1, story("global", 1)).unwrap().go("")[1], "99");
    assert_says(
        patch(story("graph", 5), "", 1, story("global", 5)).err().unwrap(),
        &["`gold`", "several values"],
    );
}

#[test]
fn a_new_variable_of_a_graph_does_not_take_the_value_of_a_shared_namesake() {
    let story = |vars: Json, text: &str| {
        let mut main = purse("gold", json!({ "value": 1, "scope": "global" }));
        main["nodes"][2] = json!({ "type": "call", "graph": "b.json" });
        let called = json!({ "vars": vars, "nodes": [{ "type": "say", "text": text }] });
        files([("g.json", &main), ("b.json", &called)])
    };
    let mut stage =
        patch(story(json!({}), ""), "", 1, story(json!({ "gold": 7 }), "{gold}")).unwrap();
    assert_eq!(stage.go("")[1], "7");
}

#[test]
fn a_whole_number_in_a_save_fits_a_float() {
    let mut stage =
        patch(playing(&purse("hp", json!(1))), "", 1, playing(&purse("hp", json!(1.0)))).unwrap();
    assert_eq!(stage.variables().get("hp").unwrap(), 99.0.into());
}

fn inn() -> Json {
    json!({ "vars": { "nights": 0 }, "nodes": [
        { "id": "sleep", "type": "set", "var": "nights", "value": "nights + 1" },
        { "id": "keeper", "type": "choice", "options": [{ "id": "gift", "text": "Gift", "once": true }, { "id": "bye", "text": "Bye" }] },
        { "id": "bill", "type": "say", "text": "{nights} {visits('keeper')}" },
    ] })
}

fn journey(path: &str, inn: &Json) -> Stage {
    let main = json!({ "nodes": [
        { "id": "first", "type": "call", "graph": path },
        { "id": "road", "type": "say", "text": "Road." },
        { "id": "second", "type": "call", "graph": path },
    ] });
    files([("g.json", &main), (path, inn)])
}

#[test]
fn a_moved_file_keeps_its_memory_and_the_runs_inside_it() {
    let rest = ["1 1", "Road.", "? Bye", "2 2", "= none"];
    let mut renamed = inn();
    (renamed["was"], renamed["nodes"][0]["value"]) = (json!(["inn.json"]), json!("1 + nights"));
    for (path, inn) in [("town/inn.json", inn()), ("tavern.json", inn()), ("tavern.json", renamed)]
    {
        for cues in [2, 3] {
            let mut stage =
                patch(journey("inn.json", &self::inn()), "1", cues, journey(path, &inn)).unwrap();
            assert_eq!(stage.go("1"), rest[cues - 2..], "{path}");
        }
    }
}

#[test]
fn a_run_of_a_moved_file_goes_on_whether_or_not_it_has_started() {
    let mut stage =
        patch(files([("inn.json", &inn())]), "1", 2, files([("tavern.json", &inn())])).unwrap();
    assert_eq!(stage.go(""), ["1 1", "= none"]);

    let booking = |path: &str| {
        let wait = json!({ "type": "wait", "seconds": 9 });
        let schedule =
            json!({ "id": "book", "type": "schedule", "graph": path, "stage": "inn", "at": 5 });
        files([
            ("g.json", &json!({ "nodes": [schedule, { "type": "say", "text": "Booked." }, wait] })),
            (path, &inn()),
        ])
    };
    let mut stage = patch(booking("inn.json"), "", 1, booking("town/inn.json")).unwrap();
    assert_eq!(stage.go("1"), ["Booked.", "? Gift | Bye", "1 1", "= none"]);
}

#[test]
fn a_file_that_is_renamed_and_edited_is_refused_until_it_says_what_it_was() {
    let mut edited = inn();
    edited["nodes"][2]["text"] = json!("{nights} nights");
    let patched = |path| patch(journey("inn.json", &inn()), "1", 3, journey(path, &edited));
    assert_says(
        patched("tavern.json").err().unwrap(),
        &["`inn.json`", "`tavern.json`", r#""was": ["inn.json"]"#],
    );
    assert_eq!(patched("town/inn.json").unwrap().go("1")[1..3], ["? Bye", "2 nights"]);
}

#[test]
fn a_copy_in_another_chapter_is_not_taken_for_a_move() {
    let chapter = |name: &str| {
        let call = json!({ "type": "call", "graph": "inn.json" });
        let main = json!({ "nodes": [call, { "type": "say", "text": name }] });
        files([(&format!("{name}/main.json"), &main), (&format!("{name}/inn.json"), &inn())])
    };
    let (mut first, mut second) = (chapter("one"), chapter("two"));
    first.go("1");
    second.load(&first.save()).unwrap();
    second.start(Start::graph("two/main.json"));
    assert_eq!(second.go("1")[..2], ["? Gift | Bye", "1 1"]);
    first.load(&second.save()).unwrap();
    first.start(Start::graph("one/main.json"));
    assert_eq!(first.go("1")[..2], ["? Bye", "2 2"]);
}

#[test]
fn a_renamed_node_keeps_its_visits_and_the_time_left_on_its_wait() {
    let napping = |path: &str, file_was: Json, id: &str, was: Json| {
        let graph = json!({ "was": file_was, "nodes": [
            { "id": id, "was": was, "type": "wait", "seconds": 3 },
            { "type": "say", "text": format!("{{visits('{id}')}}") },
        ] });
        files([(path, &graph)])
    };
    let mut old = napping("g.json", json!(null), "nap", json!(null));
    (0..9).for_each(|_| old.tick());
    let mut new = napping("h.json", json!("g.json"), "doze", json!("nap"));
    new.load(&old.save()).unwrap();
    new.tick();
    assert_eq!(new.run("", 1, Loading::AtEveryWait), ["1"]);
    assert_eq!(new.frames, 4);
}

#[test]
fn visits_that_may_belong_to_a_renamed_node_are_refused_and_not_dropped() {
    let counting = |id: &str, shown: &str| {
        let graph = json!({ "nodes": [
            { "id": id, "type": "event" },
            { "id": "nap", "type": "wait", "seconds": 3 },
            { "type": "say", "text": shown },
        ] });
        files([("g.json", &graph)])
    };
    let mut old = counting("door", "{visits('door')}");
    old.tick();
    let refusal = counting("gate", "{visits('gate')}").load(&old.save()).unwrap_err();
    assert_says(refusal, &["`door`", "`gate`", "was"]);
    counting("gate", "{visits('nap')}").load(&old.save()).unwrap();
}

fn hub(id: Json, options: Json) -> Json {
    json!({ "nodes": [
        { "id": "top", "type": "event" },
        { "id": id, "type": "choice", "options": options },
        { "id": "pay", "type": "action", "name": "pay", "next": "top" },
        { "id": "ask", "type": "action", "name": "ask", "next": "top" },
    ] })
}

#[test]
fn a_spent_option_stays_spent_however_it_is_edited() {
    let (leave, other) = (
        json!({ "text": "Leave" }),
        json!({ "text": "Take the rewind", "once": true, "next": "ask" }),
    );
    let option = |text: &str| json!({ "text": text, "once": true, "next": "pay" });
    let with = |key: &str, value: Json| {
        let mut option = option("Take the rewrad");
        option[key] = value;
        option
    };
    let edits = [
        option("Take the reward"),
        option("Pocket the money"),
        with("if", json!("true")),
        with("id", json!("take")),
    ];
    for (id, edited) in
        [json!("hub"), json!(null)].iter().flat_map(|id| edits.iter().map(move |it| (id, it)))
    {
        let before = hub(id.clone(), json!([option("Take the rewrad"), other, leave]));
        let after = hub(id.clone(), json!([other, leave, edited]));
        let mut stage = patch(playing(&before), "1", 3, playing(&after)).unwrap();
        assert_eq!(stage.go(""), ["? Take the rewind | Leave"], "{id}: {edited}");
    }
}

#[test]
fn a_mark_never_lands_on_another_option_in_silence() {
    let ask = |id: Json, name: &str, next: &str| json!({ "id": id, "text": format!("Ask about {name}"), "once": true, "next": next });
    let patched = |old: Json, new: Json| {
        let [old, new] = [old, new].map(|it| playing(&hub(json!("hub"), it)));
        patch(old, "1", 2, new).map(|mut stage| stage.go("").pop().unwrap())
    };
    let (ann, dan) = (ask(json!(null), "Ann", "pay"), ask(json!(null), "Dan", "ask"));
    assert_eq!(patched(json!([ann, dan]), json!([dan])).unwrap(), "? Ask about Dan");
    assert_says(
        patched(json!([ann]), json!([dan])).unwrap_err(),
        &["`Ask about Ann`", "`hub`", "`Ask about Dan`"],
    );
    let mut dan = ask(json!("dan"), "Dan", "ask");
    assert_eq!(patched(json!([ann]), json!([dan])).unwrap(), "? Ask about Dan");
    dan["was"] = json!(["ann"]);
    let after = json!([dan, { "text": "Leave" }]);
    assert_eq!(patched(json!([ask(json!("ann"), "Ann", "pay")]), after).unwrap(), "? Leave");
}

#[test]
fn a_reworded_option_of_a_format_1_save_is_refused_by_its_key() {
    let mut stage = Stage::playing(&EVERYTHING.replace("Chat", "Chatter"));
    let save = Save::from_json(include_str!("everything.save.json")).unwrap();
    let refusal = stage.director.load(&save).unwrap_err().to_string();
    assert_says(&refusal, &["`ask`", "`Chatter`"]);
    let was = &refusal[refusal.find("\"was\"").unwrap()..=refusal.rfind(']').unwrap()];
    let mut stage = Stage::playing(&EVERYTHING.replace("\"Chat\"", &format!("\"Chatter\", {was}")));
    stage.director.load(&save).unwrap();
}

/// Lines in a row, numbered from 2. The last shows the visits to the first that says `b`.
fn numbered(texts: &str) -> Stage {
    let say = |(text, id)| format!(r#"<block id="{id}" type="Say" text="{text}"/>"#);
    let mut lines: Vec<_> = texts.chars().map(String::from).collect();
    lines.push(format!("{{visits('{}')}}", 2 + texts.find(['b', 'B']).unwrap()));
    let blocks: String = lines.iter().zip(2..).map(say).collect();
    let links: String = (1..=lines.len()).map(|id| format!("{id}.0>{}.0 ", id + 1)).collect();
    Stage::playing(&script("", &format!(r#"<block id="1" type="Event"/>{blocks}"#), &links))
}

#[test]
fn a_numbered_block_is_followed_by_its_content_once_the_numbers_have_changed() {
    let resumed = |cues, after| {
        patch(numbered("abcd"), "", cues, numbered(after)).map(|mut it| it.go("").concat())
    };
    assert_eq!(resumed(3, "xyabcd").unwrap(), "cd1= none");
    assert_eq!(resumed(3, "bcd").unwrap(), "cd1= none");
    assert_eq!(resumed(3, "aBCd").unwrap(), "Cd1= none");
    assert_says(resumed(3, "xabCd").unwrap_err(), &["block 4", "say c"]);
    assert_says(resumed(4, "xaBcd").unwrap_err(), &["visits to block 3"]);
}

#[test]
fn earlier_names_survive_conversion_and_may_not_be_in_use() {
    let graph = json!({ "was": ["a b.json", "c.json"], "vars": { "n": { "value": 1, "was": ["m"] } }, "nodes": [
        { "id": "hub", "was": ["[menu]"], "type": "choice", "options": [{ "id": "a", "text": "A", "was": ["z"] }] },
    ] });
    let (text, mut expected) = (graph.to_string(), graph);
    let back = converted(&converted(&text, Format::C11r).unwrap(), Format::Json).unwrap();
    expected["format"] = json!(2);
    assert_eq!(serde_json::from_str::<Json>(&back).unwrap(), expected);
    for (former, in_use) in [("c.json", "g.json"), ("m", "n"), ("[menu]", "hub"), ("z", "a")] {
        assert_refused(
            &text.replace(&format!("\"{former}\""), &format!("\"{in_use}\"")),
            &[in_use, "still in use"],
        );
    }
}
