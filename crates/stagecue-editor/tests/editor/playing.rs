//! The preview, the explorer and the map, for every format.

use stagecue_editor::model::{Joining, Mark, Move, Prompt, Told};
use stagecue_test::FindingKind;

use crate::desk::{Desk, Typewriter, copy_of};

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
        self.editor.play(None);
        self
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
    desk.settle();
    desk.editor.play(desk.editor.spot_of(desk.node("wave")).as_ref());
    let english = desk.after(&[]);
    assert_eq!(english, "Hold on to the marker post | Run for it | Stand and stare");
    assert_eq!(desk.editor.stage().languages, ["fr"]);
    assert_ne!(desk.after(&[Move::Translate(Some("fr".into()))]), english);
    assert!(desk.after(&[Move::Translate(None), Move::TimeOut]).starts_with("You crawl out"));
    assert_eq!(desk.editor.stage().log.last(), Some(&Told::Aside("shake 2".into())));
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
    desk.editor.play_to(&stuck);
    assert_eq!(desk.after(&[]), "Knock");
    assert_eq!(desk.editor.stage().log.last(), Some(&Told::Pick("Step in".into())));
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
