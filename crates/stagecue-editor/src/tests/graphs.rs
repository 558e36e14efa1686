//! Editing JSON graphs: each edit changes its own lines, and no wire but its own.

use crate::model::{Comment, Edit, Port, Scope, Variable};
use egui::pos2;

use super::desk::{Desk, Typewriter, changed_lines, copy_of};

const GATE: &str = r#"{
  "format": 1,
  "vars": { "gold": 3 }, // In the purse.
  "nodes": [
    // He is bored.
    { "id": "halt", "type": "say", "speaker": "Guard", "text": "Halt! {gold} gold?" }, // Loud.
    { "id": "more", "type": "say", "text": "Well?" },
    { "id": "ask", "type": "choice", "options": [
      { "id": "pay", "text": "Pay", "if": "gold > 0 and visits('halt') < 9", "next": "pay" },
      { "id": "again", "text": "What?", "next": "halt" }
    ] },
    { "id": "pay", "type": "set", "var": "gold", "value": "gold - 1" },
    { "type": "say", "text": "In you go." }
  ]
}
"#;

fn gate() -> Desk {
    Desk::new(&[("gate.json", GATE)])
}

#[track_caller]
fn assert_changes(edit: impl FnOnce(&Desk) -> Edit, expected: &[&str]) -> Desk {
    let mut desk = gate();
    desk.edit(edit(&desk));
    assert_eq!(changed_lines(GATE, &desk.text()), expected);
    desk
}

#[test]
fn a_move_adds_a_position_to_its_own_line() {
    assert_changes(
        |desk| Edit::Move { nodes: vec![(desk.node("more"), pos2(40.4, -8.0))], comments: vec![] },
        &[
            r#"-{ "id": "more", "type": "say", "text": "Well?" },"#,
            r#"+{ "id": "more", "type": "say", "text": "Well?", "pos": [40, -8] },"#,
        ],
    );
}

#[test]
fn a_new_line_is_one_new_line_with_an_id_and_the_same_speaker() {
    let mut desk = gate();
    let new = desk.edit(Edit::AddLine { after: desk.node("halt") });
    let id = desk.sheet().nodes[new[0]].name.clone().unwrap();
    let line = format!(r#"{{ "id": "{id}", "type": "say", "speaker": "Guard", "text": "" }},"#);
    assert_eq!(desk.text(), GATE.replace("// Loud.\n", &format!("// Loud.\n    {line}\n")));
    desk.editor.arrange(&mut Typewriter);
    assert_eq!(desk.editor.document().unwrap().board().cards[0].nodes, [0, 1, 2]);
}

#[test]
fn a_script_becomes_a_run_of_lines_in_either_format() {
    let script = "Mara: Evening.\r\n\r\nThe rain stops.\n衛兵：止まれ\n".to_owned();
    let run = r#"<c11r><blocks><block id="1" type="Event" name="start"/>
        <block id="2" type="Say" node="halt" text="Halt!"/><block id="3" type="Say" node="more" text="Well?"/>
        </blocks><connections><link left_id="1" left_port="0" right_id="2" right_port="0"/>
        <link left_id="2" left_port="0" right_id="3" right_port="0"/></connections></c11r>"#;
    for mut desk in [gate(), Desk::new(&[("gate.c11r", run)])] {
        desk.edit(Edit::WriteLines { node: desk.node("halt"), script: script.clone() });
        let sheet = desk.sheet();
        let lines = std::iter::successors(Some(desk.node("halt")), |&it| sheet.after(it)).take(4);
        let said = |it: usize| ["speaker", "text"].map(|name| sheet.nodes[it].get(None, name));
        let expected = [
            [Some("Mara"), Some("Evening.")],
            [None, Some("The rain stops.")],
            [Some("衛兵"), Some("止まれ")],
            [None, Some("Well?")],
        ];
        assert_eq!(Vec::from_iter(lines.map(said)), expected);
        assert_eq!(desk.faults(), [""; 0]);
    }
}

#[test]
fn removing_a_node_keeps_the_comments_and_joins_its_neighbours() {
    let desk = assert_changes(
        |desk| Edit::Remove { nodes: vec![desk.node("halt")], comments: vec![] },
        &[
            r#"-{ "id": "halt", "type": "say", "speaker": "Guard", "text": "Halt! {gold} gold?" }, // Loud."#,
            r#"-{ "id": "again", "text": "What?", "next": "halt" }"#,
            "+// Loud.",
            r#"+{ "id": "again", "text": "What?", "next": "more" }"#,
        ],
    );
    assert_eq!(desk.sheet().start(), Some(desk.node("more")));
}

#[test]
fn a_wire_that_is_cut_and_drawn_again_leaves_the_file_as_it_was() {
    let mut desk = assert_changes(
        |desk| Edit::Disconnect(desk.port("halt", None, "next")),
        &[r#"+{ "type": "end" },"#],
    );
    assert_eq!(desk.sheet().after(desk.node("halt")), None);
    let (from, to) = (desk.port("halt", None, "next"), Port::entrance(desk.node("more")));
    desk.edit(Edit::Connect { from, to, keeps_others: false });
    assert_eq!(desk.text(), GATE);
}

#[test]
fn a_node_gets_an_id_when_a_wire_needs_one() {
    let mut desk = gate();
    desk.edit(Edit::Connect {
        from: desk.port("ask", Some(1), "next"),
        to: Port::entrance(4),
        keeps_others: false,
    });
    assert_eq!(
        desk.sheet().nodes[2].get(Some(1), "next"),
        Some(&**desk.sheet().nodes[4].name.as_ref().unwrap())
    );
    assert_eq!(desk.faults(), [""; 0], "the join that was drawn is not taken for a slip");
}

#[test]
fn nothing_runs_on_into_a_new_node_and_no_new_option_into_another() {
    let mut desk = gate();
    desk.edit(Edit::Add { kind: "Wait".into(), at: pos2(0.0, 0.0), beside: None });
    assert_eq!(desk.sheet().after(4), None);
    desk.edit(Edit::AddRow { node: desk.node("ask") });
    assert_eq!(desk.sheet().wire_from(desk.port("ask", Some(2), "next")), None);
}

#[test]
fn renaming_a_node_changes_every_use_and_adds_was() {
    let mut desk = gate();
    desk.edit(Edit::RenameNode { node: 0, to: "it's".into() });
    let expected = GATE
        .replace(r#""format": 1"#, r#""format": 2"#)
        .replace(r#""halt""#, r#""it's""#)
        .replace("'halt'", r"'it\\'s'")
        .replace(r#"gold?" }"#, r#"gold?", "was": ["halt"] }"#);
    assert_eq!((desk.text(), desk.faults()), (expected, vec![]));
    assert!(desk.refusal(Edit::RenameNode { node: 1, to: "halt".into() }).contains("used earlier"));
    desk.edit(Edit::RenameNode { node: 0, to: "halt".into() });
    assert_eq!(desk.sheet().nodes[0].was, ["it's"]);
}

#[test]
fn renaming_a_variable_changes_its_uses_and_no_prose() {
    let mut desk = gate();
    assert!(
        desk.refusal(Edit::RenameVariable { variable: 0, to: "my gold".into() })
            .contains("cannot be called")
    );
    desk.edit(Edit::RenameVariable { variable: 0, to: "coins".into() });
    assert!(desk.text().contains(r#"{ "coins": { "value": 3, "was": ["gold"] } }, // In"#));
    assert!(desk.text().contains("Halt! {coins} gold?"));
    assert_eq!((desk.text().matches("gold").count(), desk.faults()), (2, vec![]));
}

#[test]
fn a_rename_reaches_other_files_and_is_undone_in_one_step() {
    let mut desk = Desk::at(copy_of("examples/lighthouse"), "lamp.c11r");
    desk.edit(Edit::RenameNode { node: desk.node("light"), to: "kindle".into() });
    assert!(
        desk.text_of("main.json").contains(
            r#"{ "id": "light", "type": "call", "graph": "lamp.c11r", "entry": "kindle""#
        )
    );
    desk.edit(Edit::RenameVariable { variable: 0, to: "has_fuel".into() });
    assert_eq!((desk.editor.workspace().unsaved().count(), desk.faults()), (4, vec![]));
    assert_eq!(desk.text_of("crossing.json").matches("has_oil").count(), 1, "only its `was`");
    desk.editor.undo();
    assert_eq!(desk.editor.workspace().unsaved().count(), 2);
}

#[test]
fn renaming_a_variable_changes_the_arguments_of_its_callers() {
    let caller = r#"{ "nodes": [{ "id": "a", "type": "call", "graph": "gate.json", "args": { "gold": 9 } }] }"#;
    let mut desk = Desk::new(&[("gate.json", GATE), ("main.json", caller)]);
    desk.edit(Edit::RenameVariable { variable: 0, to: "coins".into() });
    assert_eq!(desk.text_of("main.json"), caller.replace("gold", "coins"));
}

#[test]
fn a_copy_keeps_its_inner_wires_under_new_ids() {
    let mut desk = gate();
    desk.editor.arrange(&mut Typewriter);
    desk.editor.document_mut().unwrap().select(&[0, 2]);
    let text = desk.editor.document().unwrap().copy().unwrap();
    let new = desk.edit(Edit::Paste { text, at: pos2(900.0, 0.0) });
    let (sheet, [first, second, choice]) = (desk.sheet(), new[..].try_into().unwrap());
    assert_eq!(
        (sheet.after(first), sheet.after(second), sheet.after(4)),
        (Some(second), Some(choice), None)
    );
    assert_eq!(Vec::from_iter(sheet.wires_from(choice).iter().map(|wire| wire.to.node)), [first]);
    assert_eq!(sheet.nodes[first].position, Some(pos2(900.0, 0.0)));
    assert!(desk.faults().iter().all(|fault| fault.contains("unreachable")), "{:?}", desk.faults());
    assert!(
        desk.refusal(Edit::Paste { text: "Halt!".into(), at: pos2(0.0, 0.0) }).contains("no nodes")
    );
}

#[test]
fn variables_and_comments_get_sections_of_their_own() {
    let mut desk = Desk::new(&[("a.json", "{\n  \"nodes\": []\n}\n")]);
    let (name, value) = ("speed".to_owned(), Some(1.0.into()));
    desk.edit(Edit::Declare(Variable {
        name,
        was: vec![],
        value,
        scope: Scope::Run,
        is_constant: false,
    }));
    desk.edit(Edit::AddComment(Comment { text: "Act one".into(), position: Some(pos2(1.0, 2.0)) }));
    let expected = r#"{
  "vars": {
    "speed": { "value": 1.0, "scope": "run" }
  },
  "comment": [
    { "text": "Act one", "pos": [1, 2] }
  ],
  "nodes": []
}
"#;
    assert_eq!(desk.text(), expected);
}

#[test]
fn a_graph_with_faults_is_shown_and_can_be_mended() {
    let faulty =
        GATE.replace(r#""next": "pay""#, r#""next": "pya""#).replace(r#""set""#, r#""sett""#);
    let mut desk = Desk::new(&[("gate.json", &faulty)]);
    assert_eq!(desk.faults().len(), 2);
    desk.edit(Edit::Remove { nodes: vec![desk.node("pay")], comments: vec![] });
    desk.edit(Edit::Connect {
        from: desk.port("ask", Some(0), "next"),
        to: Port::entrance(3),
        keeps_others: false,
    });
    assert_eq!(desk.faults(), [""; 0]);
}

#[test]
fn fields_complete_variables_speakers_and_variants() {
    let project = r#"{ "cast": { "Guard": { "variants": ["angry", "sleepy"] }, "Gardener": {} } }"#;
    let mut desk = Desk::new(&[("gate.json", GATE), ("stagecue.json", project)]);
    desk.settle();
    let complete = |port: Port, text: &str| {
        let found = desk.editor.complete(port.node, port.slot.unwrap(), text, text.len());
        (found.range, Vec::from_iter(found.words.into_iter().map(|(word, _)| word)))
    };
    assert_eq!(complete(desk.port("ask", Some(0), "if"), "1 < gol"), (4..7, vec!["gold".into()]));
    assert_eq!(complete(desk.port("halt", None, "text"), "gold {go"), (6..8, vec!["gold".into()]));
    assert_eq!(complete(desk.port("halt", None, "text"), "go").1, [""; 0]);
    assert_eq!(complete(desk.port("more", None, "speaker"), "g").1, ["Gardener", "Guard"]);
    assert_eq!(complete(desk.port("halt", None, "variant"), "").1, ["angry", "sleepy"]);
}

#[test]
fn a_start_without_a_place_stays_above_what_follows_it_though_a_wire_leads_back() {
    let story = r#"{ "nodes": [{ "id": "hi", "type": "say", "text": "Halt!" },
      { "type": "choice", "pos": [40, 500], "options": [{ "text": "What?", "next": "hi" }] }] }"#;
    let mut desk = Desk::new(&[("gate.json", story)]);
    desk.editor.arrange(&mut Typewriter);
    assert_eq!(
        desk.editor.document().unwrap().board().cards[0].rect.left_bottom(),
        pos2(40.0, 460.0)
    );
}

#[test]
fn no_cards_overlap_and_an_edit_moves_none_that_it_need_not() {
    let mut desk = Desk::at(copy_of("examples/lighthouse"), "main.json");
    let rects = |desk: &mut Desk| {
        desk.editor.arrange(&mut Typewriter);
        Vec::from_iter(desk.editor.document().unwrap().board().cards.iter().map(|card| card.rect))
    };
    for path in ["lamp.c11r", "village/inn.json", "crossing.json", "main.json"] {
        desk.editor.show(path).unwrap();
        let all = rects(&mut desk);
        assert!(
            all.iter().enumerate().all(|(at, a)| all[..at].iter().all(|b| !a.intersects(*b))),
            "{path}"
        );
    }
    let board = desk.editor.document().unwrap().board();
    let rect = |id| board.card_of(desk.node(id)).unwrap().rect;
    assert_eq!(
        rect("climb").min - rect("cross").left_bottom(),
        egui::vec2(0.0, 40.0),
        "a sequence stays together"
    );
    let before = rects(&mut desk);
    desk.edit(Edit::Disconnect(desk.port("quay", Some(0), "next")));
    desk.editor.undo();
    desk.edit(Edit::RenameNode { node: desk.node("quay"), to: "harbour".into() });
    assert_eq!(rects(&mut desk), before);
}
