//! The preview, the explorer and the map, for every format.

use crate::model::{Edit, Joining, Mark, Move, Prompt, Told};
use stagecue_story::Severity;
use stagecue_test::FindingKind;

use super::desk::{Desk, Typewriter, copy_of};

pub(crate) const CELL: &str = r#"{
  "vars": { "keys": 0 },
  "nodes": [
    { "id": "hello", "type": "say", "text": "A cell." },
    { "id": "count", "type": "set", "var": "keys", "value": "keys * 2" },
    { "id": "told", "type": "say", "text": "{keys} keys." },
    { "id": "door", "type": "choice", "options": [
      { "id": "leave", "text": "Leave", "next": "out" },
      { "id": "enter", "text": "Step in", "next": "cell" },
      { "id": "open", "text": "Unlock", "if": "keys > 0", "next": "secret" }
    ] },
    { "id": "cell", "type": "choice", "options": [{ "id": "knock", "text": "Knock", "next": "cell" }] },
    { "id": "secret", "type": "say", "text": "Gold!" },
    { "id": "out", "type": "end" }
  ]
}"#;

impl Desk {
    /// What the preview waits for, once it has made these moves.
    fn after(&mut self, moves: &[Move]) -> String {
        moves.iter().for_each(|it| self.editor.make(it.clone()));
        self.settle();
        match self.editor.stage().prompt.clone().unwrap() {
            Prompt::Line(line) => line.text,
            Prompt::Choice(choice, _) => {
                Vec::from_iter(choice.options.into_iter().map(|it| it.text)).join(" | ")
            }
            Prompt::Breakpoint(place) => format!("before {place}"),
            other => format!("{other:?}"),
        }
    }

    fn playing(mut self) -> Self {
        self.settle();
        self.editor.play();
        self
    }

    fn play_from(&mut self, id: &str) {
        self.settle();
        self.editor.play_from(&self.editor.spot_of(self.node(id)).unwrap());
    }

    /// The ids of the nodes that have such a mark.
    fn marked(&self, is_it: impl Fn(Mark) -> bool) -> Vec<&str> {
        let node = |offset| {
            self.sheet().nodes.iter().find(|node| node.range.contains(&offset))?.name.as_deref()
        };
        self.editor
            .marks()
            .into_iter()
            .filter(|it| is_it(it.2))
            .filter_map(|it| node(it.1))
            .collect()
    }
}

fn cell() -> Desk {
    Desk::new(&[("cell.json", CELL)]).playing()
}

#[test]
fn it_plays_with_changed_variables_and_rewinds() {
    let mut desk = cell();
    assert_eq!(desk.after(&[]), "A cell.");
    let keys = desk.editor.stage().variables[0].clone();
    assert_eq!(desk.after(&[Move::Set(keys.clone(), "4".into()), Move::Advance]), "8 keys.");
    assert_eq!(desk.marked(|mark| mark == Mark::Playing), ["told"]);
    assert_eq!(desk.after(&[Move::Advance, Move::Pick(2), Move::Advance]), "Ended(Null)");
    assert_eq!(desk.after(&[Move::Rewind, Move::Rewind]), "Leave | Step in | Unlock");
    assert_eq!(desk.editor.stage().log.len(), 2);
    desk.after(&[Move::Set(keys, "many".into())]);
    assert!(desk.editor.stage().notice.as_ref().unwrap().contains("an int"));
}

#[test]
fn it_stops_at_a_breakpoint_that_has_moved_and_steps_on() {
    let mut desk = cell();
    desk.editor.toggle_breakpoint(&desk.editor.spot_of(desk.node("count")).unwrap());
    desk.set("hello", None, "text", "A cold, damp cell.");
    assert_eq!(desk.after(&[]), "A cold, damp cell.");
    assert_eq!(desk.after(&[Move::Advance]), "before node `count`");
    assert_eq!(desk.after(&[Move::Step]), "before node `told`");
    assert_eq!(desk.after(&[Move::Step]), "0 keys.");
    assert_eq!(desk.after(&[Move::Rewind]), "before node `told`");
    assert_eq!(desk.after(&[Move::Advance, Move::Advance]), "Leave | Step in");
}

#[test]
fn it_takes_edits_as_it_plays_and_outlasts_faulty_ones() {
    let mut desk = cell();
    desk.after(&[Move::Advance]);
    desk.set("told", None, "text", "{kees} left.");
    assert_eq!(desk.after(&[]), "0 keys.");
    assert!(desk.editor.stage().notice.as_ref().unwrap().contains("errors"));
    assert_eq!(desk.marked(|mark| matches!(mark, Mark::Fault(..))), ["told"]);
    desk.set("told", None, "text", "{keys} left.");
    assert_eq!(desk.after(&[]), "0 left.");
    assert_eq!(desk.after(&[Move::Rewind]), "A cell.");
}

#[test]
fn it_plays_from_a_node_of_a_called_file_in_another_language() {
    let mut desk = Desk::at(copy_of("examples/lighthouse"), "crossing.json");
    desk.play_from("wave");
    let english = desk.after(&[]);
    assert_eq!(english, "Hold on to the marker post | Run for it | Stand and stare");
    let oil = desk.editor.stage().variables.iter().find(|it| it.id.name == "has_oil");
    assert_eq!(oil.unwrap().value, true, "no player sets out without it");
    assert_eq!(desk.editor.stage().languages, ["fr"]);
    assert_ne!(desk.after(&[Move::Translate(Some("fr".into()))]), english);
    assert!(desk.after(&[Move::Translate(None), Move::TimeOut]).starts_with("You crawl out"));
    assert_eq!(desk.editor.stage().log.last(), Some(&Told::Aside("shake 2".into())));
}

/// A hub whose topics can each be asked once, and a door that opens after the last two.
fn hub(topics: usize) -> String {
    let each = |part: &dyn Fn(usize) -> String| String::from_iter((0..topics).map(part));
    let options = each(&|n| {
        format!(r#"{{ "id": "t{n}", "text": "Ask {n}", "once": true, "next": "t{n}" }},"#)
    });
    let answers = each(&|n| {
        format!(
            r#"{{ "id": "t{n}", "type": "set", "var": "last", "value": "{n}", "next": "hub" }},"#
        )
    });
    let condition = format!("visits('t0') > 0 and last == {}", topics - 1);
    format!(
        r#"{{ "vars": {{ "last": 0 }}, "nodes": [
          {{ "id": "hub", "type": "choice", "options": [{options}
            {{ "id": "open", "text": "Open", "if": "{condition}", "next": "door" }},
            {{ "id": "leave", "text": "Leave", "next": "out" }}] }},
          {answers}
          {{ "id": "door", "type": "say", "text": "After {{last}}." }},
          {{ "id": "out", "type": "end" }}] }}"#
    )
}

#[test]
fn a_story_with_too_many_states_to_play_is_proved_and_played_from_any_node() {
    let mut desk = Desk::new(&[("hub.json", &hub(24))]);
    desk.play_from("door");
    assert_eq!(desk.after(&[]), "After 23.");
    let picks = ["Ask 0", "Ask 23", "Open"].map(|text| Told::Pick(text.into()));
    assert_eq!((&desk.editor.stage().log[..], &desk.editor.stage().notice), (&picks[..], &None));
    assert!(desk.after(&[Move::Rewind]).ends_with("Ask 22 | Open | Leave"));

    desk.editor.explore();
    desk.settle();
    let verdict = desk.editor.explorer().verdict().unwrap();
    assert_eq!((&verdict.obstacle, verdict.gaps.len(), verdict.findings.len()), (&None, 0, 0));
}

#[test]
fn a_node_that_no_player_can_reach_is_played_with_the_first_values() {
    let mut desk = cell();
    desk.play_from("secret");
    assert_eq!(desk.after(&[]), "Gold!");
    assert!(desk.editor.stage().notice.as_ref().unwrap().contains("first value"));
}

#[test]
fn the_search_for_a_way_can_be_skipped() {
    // `now()` keeps it from being proved, and the states are too many to play.
    let story = hub(40).replace("visits('t0') > 0", "now() < 0");
    let mut desk = Desk::new(&[("hub.json", &story)]);
    desk.play_from("door");
    assert!(desk.editor.way_progress().is_some());
    desk.editor.skip_way();
    assert_eq!((desk.after(&[]), desk.editor.way_progress()), ("After 0.".into(), None));
}

#[test]
fn yarn_plays_from_the_line_of_the_caret_with_its_variables_right() {
    let yarn = "title: Start\n---\n<<declare $fish = 0>>\n-> Wait\n-> Fish\n    <<set $fish to 3>>\n\
                Dusk.\n<<if $fish > 0>>\n    You have {$fish}.\n<<endif>>\n===\n";
    let mut desk = Desk::new(&[("pond.yarn", yarn)]);
    desk.settle();
    desk.editor.play_from(&desk.editor.spot(yarn.find("You have").unwrap()).unwrap());
    assert_eq!(desk.after(&[]), "You have 3.");
}

#[test]
fn a_translation_chooses_by_the_variables_and_its_errors_are_listed() {
    let french = "cell-json-told = { $keys ->\n    [0] Rien.\n   *[other] Des clés.\n}\n\
                  cell-json-hello = { $keys ->\n    [0] Enfermé.\n   *[other] Libre.\n}\n";
    let mut desk = Desk::new(&[("cell.json", CELL), ("lang/fr.ftl", french)]).playing();
    assert_eq!(desk.after(&[Move::Translate(Some("fr".into()))]), "Enfermé.");
    desk.edit(Edit::RenameVariable { variable: 0, to: "picks".into() });
    desk.edit(Edit::RenameNode { node: 0, to: "opening".into() });
    assert_eq!((desk.after(&[]), desk.faults()), ("Enfermé.".into(), vec![]));

    desk.editor.show("lang/fr.ftl").unwrap();
    desk.editor.write(0..0, "cell-json-secret = { $kees }\n", Joining::Alone);
    assert!(desk.faults()[0].contains("kees"));
    assert_eq!(&*desk.editor.analysis().faults[0].spot.path, "lang/fr.ftl");
}

#[test]
fn a_pick_that_is_made_while_stepping_stops_at_the_next_node() {
    let mut desk = cell();
    desk.play_from("door");
    assert_eq!(desk.after(&[Move::Step, Move::Pick(1)]), "before node `cell`");
}

#[test]
fn a_story_that_never_stops_does_not_hold_the_preview() {
    let endless = r#"{ "nodes": [{ "id": "a", "type": "wait", "seconds": 1, "next": "a" }] }"#;
    assert_eq!(Desk::new(&[("a.json", endless)]).playing().after(&[Move::Advance]), "Busy");
}

#[test]
fn the_explorer_marks_what_it_finds_and_its_way_is_played() {
    let mut desk = cell();
    desk.editor.explore();
    desk.settle();
    assert_eq!(desk.marked(|mark| matches!(mark, Mark::Finding(_, FindingKind::Stuck))), ["cell"]);
    assert_eq!(
        desk.marked(|mark| matches!(mark, Mark::Finding(_, FindingKind::Unreached))),
        ["secret"]
    );

    let stuck = desk.editor.explorer().verdict().unwrap().findings[0].clone();
    assert_eq!(stuck.message, "soft-lock at node `cell`");
    assert_eq!(
        stuck.help.as_deref(),
        Some("it could still end before picking “Step in” in `door`")
    );
    desk.editor.play_to(&stuck);
    assert_eq!(desk.after(&[]), "Knock");
    assert_eq!(desk.editor.stage().log[2..], [Told::Pick("Step in".into())]);
    assert_eq!(desk.after(&[Move::Rewind]), "Leave | Step in");

    desk.set("cell", Some(0), "next", "secret");
    desk.settle();
    assert_eq!(
        desk.marked(|mark| matches!(
            mark,
            Mark::Finding(_, FindingKind::Stuck | FindingKind::Unreached)
        )),
        [""; 0]
    );
}

#[test]
fn the_way_to_a_failure_ends_with_that() {
    let mut desk = cell();
    desk.set("out", None, "value", "1 / keys");
    desk.editor.explore();
    desk.settle();
    let findings = desk.editor.explorer().verdict().unwrap().findings.clone();
    desk.editor.play_to(findings.iter().find(|it| it.kind == FindingKind::Error).unwrap());
    assert!(desk.after(&[]).contains("by zero"));
    assert_eq!(desk.after(&[Move::Rewind]), "Leave | Step in");
}

#[test]
fn yarn_has_a_map_across_its_files_and_plays_as_it_is_typed() {
    let mut desk = Desk::at(copy_of("examples/night_bakery"), "bakery.yarn").playing();
    assert!(desk.after(&[]).starts_with("Four in the morning"));
    let map = desk.editor.map(&mut Typewriter).unwrap();
    let title = |card: usize| map.board.cards[card].title.as_str();
    assert!(
        map.board.strands.iter().any(|it| (title(it.from), title(it.to)) == ("Kitchen", "Door"))
    );

    let at = desk.text().find("Four").unwrap();
    desk.editor.write(at..at + 4, "Five", Joining::Alone);
    assert!(desk.after(&[]).starts_with("Five in the morning"));
    desk.editor.toggle_breakpoint(
        &desk.editor.spot(desk.text().find("Berthe: {$name}").unwrap()).unwrap(),
    );
    assert!(desk.after(&[Move::Advance]).starts_with("before line `Berthe"));

    desk.editor.write(at..at, "<<jump Nowhere>>\n", Joining::Alone);
    assert!(desk.faults()[0].contains("Nowhere"));
    assert!(desk.editor.map(&mut Typewriter).is_some(), "the last sound map stays");
}

#[test]
fn yarn_files_that_jump_to_each_other_are_one_story() {
    let files = [
        ("a.yarn", "title: Start\n---\n<<jump Inn>>\n===\n"),
        ("b.yarn", "title: Inn\n---\nWarm.\n===\n"),
    ];
    let mut desk = Desk::new(&files).playing();
    assert_eq!((desk.after(&[]), desk.faults()), ("Warm.".into(), vec![]));
}

#[test]
fn ink_has_a_map_and_plays() {
    let export = include_str!("../../../../tests/conformance/inn/inn.ink.json");
    let mut desk = Desk::new(&[("inn.ink.json", export)]).playing();
    desk.settle();
    assert!(matches!(desk.editor.stage().prompt, Some(Prompt::Line(_))));
    assert!(!desk.editor.map(&mut Typewriter).unwrap().board.strands.is_empty());
}

#[test]
fn a_function_that_only_the_game_has_is_a_warning_as_on_the_command_line() {
    let yarn = "title: Start\n---\n<<if has_item(\"key\")>>\nOpen.\n<<endif>>\nShut.\n===\n";
    let mut desk = Desk::new(&[("door.yarn", yarn)]).playing();
    assert_eq!(desk.after(&[]), "Shut.");
    assert_eq!(
        Vec::from_iter(desk.editor.analysis().faults.iter().map(|it| it.severity)),
        [Severity::Warning]
    );
}

#[test]
fn a_save_at_a_node_without_an_id_outlasts_every_edit_of_that() {
    let story = r#"{ "vars": { "n": 1 }, "nodes": [{ "type": "say", "text": "Hm {n}." },
      { "type": "say", "text": "Well?" }, { "type": "say", "text": "Hm {n}." }] }"#;
    type Change = fn(&Desk) -> Edit;
    fn reword(desk: &Desk, node: usize) -> Edit {
        Edit::Set {
            node,
            slot: desk.sheet().nodes[node].slot(None, "text").unwrap(),
            text: "Ah.".into(),
        }
    }
    let edits: [(Change, &str); 4] = [
        (|desk| reword(desk, 2), "Ah."),
        (|desk| reword(desk, 0), "Hm 1."),
        (|_| Edit::RenameNode { node: 2, to: "last".into() }, "Hm 1."),
        (|_| Edit::RenameVariable { variable: 0, to: "count".into() }, "Hm 1."),
    ];
    for (edit, expected) in edits {
        let mut desk = Desk::new(&[("a.json", story)]).playing();
        let file = desk.folder.path().join("old.save");
        desk.after(&[Move::Advance, Move::Advance, Move::Save(file.clone())]);
        desk.editor.make(Move::Stop);
        desk.edit(edit(&desk));
        desk.editor.load_game(file);
        assert_eq!(
            (desk.after(&[]), desk.after(&[Move::Advance])),
            (expected.into(), "Ended(Null)".into())
        );
        assert_eq!(desk.sheet().nodes[1].name, None, "no other line changes");
    }
}

#[test]
fn a_saved_game_replaces_no_story_and_no_other_progress() {
    let mut desk = cell();
    let [story, save] =
        ["cell.json", "a.save"].map(|name| Move::Save(desk.folder.path().join(name)));
    desk.after(&[story]);
    assert!(desk.editor.stage().notice.as_ref().unwrap().contains("is not a save"));
    desk.after(&[save.clone(), Move::Advance, save.clone()]);
    let later = desk.on_disk("a.save");
    desk.editor.play();
    desk.after(&[save]);
    assert_eq!((desk.on_disk("cell.json"), desk.on_disk("a.save.bak")), (CELL.into(), later));
}

#[test]
fn a_search_plays_as_many_times_as_the_project_says() {
    let story = r#"{ "nodes": [
      { "id": "door", "type": "if", "branches": [{ "if": "visits('hello') > 0", "next": "again" }] },
      { "id": "hello", "type": "say", "text": "Hello." }, { "type": "end" },
      { "id": "again", "type": "say", "text": "You again." }] }"#;
    for (project, unreached) in [("{}", &["again"][..]), (r#"{ "plays": 2 }"#, &[])] {
        let mut desk = Desk::new(&[("inn.json", story), ("stagecue.json", project)]);
        desk.editor.explore();
        desk.play_from("again");
        assert_eq!(desk.after(&[]), "You again.");
        assert_eq!(
            desk.marked(|mark| matches!(mark, Mark::Finding(_, FindingKind::Unreached))),
            unreached
        );
        assert_eq!(desk.editor.stage().notice.is_none(), unreached.is_empty(), "a way was found");
    }
}
