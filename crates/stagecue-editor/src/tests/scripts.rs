//! Editing `.c11r` scripts, and the game's own blocks.

use crate::model::{Edit, Port};
use egui::pos2;
use stagecue_graph::{Blocks, Done, Format, Signature, Type};

use super::desk::{Desk, Typewriter, changed_lines};

pub(crate) const KNOCK: &str = r#"<?xml version="1.0"?>
<c11r>
    <godot uid="02123"></godot>
    <vars>
        <item type="2" name="knocks" value="0" isconst="false"/>
    </vars>
    <blocks>
        <!-- The way in. -->
        <block id="0001" type="Event" name="knock"/>
        <block id="2" type="IfElse" predicate="true"/>
        <block id="3" type="Get" var="knocks"/>
        <block id="4" type="Greater" a="0" b='1'/>
        <block id="5" type="Choice" prompt="No answer after {knocks}.">
            <option id="again" text="Knock again"/>
            <option id="leave" text="Leave"/>
        </block>
        <block id="6" type="Jump" to="2"/>
        <block id="7" type="End"/>
    </blocks>
    <connections>
        <link left_id="1" left_port="0" right_id="2" right_port="0"/>
        <link left_id="2" left_port="0" right_id="5" right_port="0"/>
        <link left_id="5" left_port="1" right_id="6" right_port="0"/>
        <link left_id="5" left_port="2" right_id="7" right_port="0"/>
    </connections>
</c11r>
"#;

fn knock() -> Desk {
    Desk::new(&[("knock.c11r", KNOCK)])
}

fn link(desk: &Desk, (from, output): (usize, &str), (to, input): (usize, &str)) -> Edit {
    let port = |node: usize, name| Port { node, slot: desk.sheet().nodes[node].slot(None, name) };
    Edit::Connect { from: port(from, output), to: port(to, input), keeps_others: false }
}

#[test]
fn a_link_of_the_wrong_type_or_one_that_makes_a_cycle_is_refused() {
    let mut desk = knock();
    assert!(
        desk.refusal(link(&desk, (2, "result"), (1, "predicate")))
            .contains("takes a bool, but this is an int")
    );
    assert!(desk.refusal(link(&desk, (2, "result"), (1, "event"))).contains("an event cannot"));
    assert!(desk.refusal(link(&desk, (4, "next"), (1, "event"))).contains("cycle"));
    assert!(desk.refusal(link(&desk, (3, "result"), (3, "a"))).contains("cycle"));

    desk.edit(link(&desk, (2, "result"), (3, "a")));
    desk.edit(link(&desk, (3, "result"), (1, "predicate")));
    let added = [
        r#"+<link left_id="3" left_port="0" right_id="4" right_port="0"/>"#,
        r#"+<link left_id="4" left_port="0" right_id="2" right_port="1"/>"#,
    ];
    assert_eq!(
        (changed_lines(KNOCK, &desk.text()), desk.faults()),
        (added.map(String::from).into(), vec![])
    );
}

#[test]
fn links_stay_on_their_options_when_those_move_or_go() {
    let mut desk = knock();
    let leads = |desk: &Desk| {
        let option = |wire: &crate::model::graph::sheet::Wire| {
            desk.sheet().nodes[4].get(wire.from.slot.unwrap().row, "id").unwrap().to_owned()
        };
        Vec::from_iter(desk.sheet().wires_from(4).iter().map(|wire| (option(wire), wire.to.node)))
    };
    desk.edit(Edit::SwapRows { node: 4, upper: 0 });
    assert_eq!(desk.sheet().nodes[4].get(Some(0), "id"), Some("leave"));
    assert_eq!(leads(&desk), [("again".into(), 5), ("leave".into(), 6)]);
    desk.edit(Edit::RemoveRow { node: 4, row: 0 });
    assert_eq!(leads(&desk), [("again".into(), 5)]);
}

#[test]
fn a_rename_changes_jumps_and_texts() {
    let mut desk = knock();
    desk.edit(Edit::RenameNode { node: 1, to: "door".into() });
    desk.edit(Edit::RenameVariable { variable: 0, to: "raps".into() });
    let expected = KNOCK
        .replace("knocks", "raps")
        .replace(r#"isconst="false""#, r#"isconst="false" was="knocks""#)
        .replace(r#"predicate="true""#, r#"predicate="true" node="door" was="2""#)
        .replace(r#"to="2""#, r#"to="door""#);
    assert_eq!((desk.text(), desk.faults()), (expected, vec![]));
}

#[test]
fn text_stays_text_and_a_place_gets_its_section() {
    let mut desk = knock();
    desk.set("5", Some(0), "text", "<\"a\" & 'b'>\n\u{1b}");
    desk.edit(Edit::Move { nodes: vec![(0, pos2(3.0, 4.0))], comments: vec![] });
    assert_eq!(desk.sheet().nodes[4].get(Some(0), "text"), Some("<\"a\" & 'b'>\n\u{1b}"));
    assert!(desk.text().ends_with(
        "    <metadata>\n        <gui id=\"1\" pos=\"3;4\"/>\n    </metadata>\n</c11r>\n"
    ));
    assert_eq!(desk.faults(), [""; 0]);
}

#[test]
fn a_copy_has_new_numbers_and_its_own_links() {
    let mut desk = knock();
    desk.editor.arrange(&mut Typewriter);
    desk.editor.document_mut().unwrap().select(&[1, 4, 5]);
    let text = desk.editor.document().unwrap().copy().unwrap();
    assert_eq!(desk.edit(Edit::Paste { text, at: pos2(0.0, 900.0) }), [7, 8, 9]);
    let sheet = desk.sheet();
    assert_eq!(
        Vec::from_iter(sheet.wires[4..].iter().map(|it| (it.from.node, it.to.node))),
        [(7, 8), (8, 9)]
    );
    assert_eq!(sheet.nodes[9].get(None, "to"), sheet.nodes[7].name.as_deref());
}

#[test]
fn the_games_own_blocks_come_from_the_project_file() {
    let mut blocks = Blocks::<()>::new();
    let item = stagecue_graph::Port::value("item", Type::String).icon("gift");
    let give = Signature::new("game.Give").doc("Hands over a present.").input(item);
    blocks
        .add_fn(give.output(stagecue_graph::Port::event("full")), async |_, _| Ok(Done::next()))
        .unwrap();
    let (listing, graph) = (
        blocks.catalog().to_json(),
        r#"{ "nodes": [{ "id": "a", "type": "say", "text": "Here." }] }"#,
    );
    let mut desk = Desk::new(&[
        ("a.json", graph),
        ("stagecue.json", r#"{ "blocks": "blocks.json" }"#),
        ("blocks.json", &listing),
    ]);

    let found = desk.editor.kinds().search(Format::Json, "present");
    assert_eq!(found[0].fields.iter().find_map(|field| field.icon.as_deref()), Some("gift"));
    let beside = Some(desk.port("a", None, "next"));
    let new = desk.edit(Edit::Add { kind: found[0].name.clone(), at: pos2(0.0, 0.0), beside });
    assert_eq!((desk.sheet().after(0), desk.faults()), (Some(new[0]), vec![]));
    assert!(desk.sheet().nodes[new[0]].slot(None, "full").is_some());
}

#[test]
fn a_block_that_goes_in_between_keeps_the_order_of_an_event_s_links() {
    let mut desk = knock();
    let from = Port { node: 0, slot: desk.sheet().nodes[0].next() };
    desk.edit(Edit::Connect { from, to: Port::entrance(6), keeps_others: true });
    desk.edit(Edit::Add { kind: "Say".into(), at: pos2(0.0, 0.0), beside: Some(from) });
    let sheet = desk.sheet();
    let reached = sheet.wires_from(0).iter().map(|wire| &sheet.nodes[wire.to.node].kind.name);
    assert_eq!(Vec::from_iter(reached), ["Say", "End"]);
}
