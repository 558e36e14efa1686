//! Whatever is edited, the file still reads as the canvas shows it, and undoing gives back its bytes.

use std::collections::BTreeSet;

use crate::model::{Comment, Document, Edit, Joining, Node, Port, Refusal, Scope, Sheet, Variable};
use egui::pos2;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use stagecue_graph::editing::Role;
use stagecue_graph::{Blocks, Files, GraphFormat};
use stagecue_story::StoryFormat;

use super::desk::{Desk, Typewriter};

const AWKWARD: &str = "/* a */{\"vars\":{\"n\":1 /* b */,\"s\":{\"value\":\"é\",},},\r\n\t\"comment\":\"note\",\"nodes\":[ // c\r\n\t\t{\"type\":\"say\",\"text\":\"{n}\"} // d\r\n\t\t,{\"id\":\"x\",\"type\":\"choice\",\"options\":[{\"text\":\"a\",},{\"text\":\"b\",\"next\":\"x\"}],\"pos\":{\"x\":1,\"y\":2}},{\"type\":\"end\"},\r\n\t\t{\r\n\t\t\t\"id\": \"y\",\r\n\t\t\t\"type\": \"call\", \"entry\": \"x\",\r\n\t\t\t\"args\": { \"n\": 2 } // e\r\n\t\t},\r\n]}";
const FILES: [(&str, &str); 5] = [
    ("awkward.json", AWKWARD),
    ("empty.json", r#"{"nodes":[]}"#),
    ("crossing.json", include_str!("../../../../examples/lighthouse/crossing.json")),
    ("lamp.c11r", include_str!("../../../../examples/lighthouse/lamp.c11r")),
    ("knock.c11r", super::scripts::KNOCK),
];
const TEXTS: [&str; 9] = ["", "1", "true", "n + 1", "x", "語 \"<&>\" \\", " a\n", "'1'", "// ]"];

/// With a long comment in its middle, so that changes on either side are read apart.
fn stretched(text: &str) -> String {
    let words = String::from_iter((0..2500).map(|number| format!("{number} ")));
    let xml = format!("<!-- {words}--><connections>");
    let json = format!(r#"/* {words}*/ {{ "id": "held""#);
    text.replace("<connections>", &xml).replace(r#"{ "id": "held""#, &json)
}

/// The edit that four numbers stand for in this graph, unless it has nothing for them to name.
fn edit(desk: &mut Desk, [which, a, b, c]: [usize; 4]) -> Option<Edit> {
    desk.editor.arrange(&mut Typewriter);
    let sheet = desk.sheet().clone();
    let nodes = Vec::from_iter((0..sheet.nodes.len()).filter(|&it| !sheet.nodes[it].is_stop));
    let pick = |among: &[usize], by: usize| among.get(by % among.len().max(1)).copied();
    let port = |node: usize, by: usize, is_it: &dyn Fn(Role) -> bool| {
        let slots =
            Vec::from_iter(sheet.nodes[node].slots().filter(|(_, field)| is_it(field.role)));
        Some(Port::at(node, slots.get(by % slots.len().max(1))?.0))
    };
    let (node, other) = (pick(&nodes, a), pick(&nodes, b));
    let output = || port(node?, c, &|it| matches!(it, Role::Exit | Role::Output(_)));
    let (text, at, name) =
        (TEXTS[c % TEXTS.len()].to_owned(), pos2(b as f32, c as f32), format!("n{}", c % 4));
    Some(match which {
        0 | 1 => {
            Edit::Set { node: node?, slot: port(node?, b, &|it| it != Role::Exit)?.slot?, text }
        }
        2..=4 => {
            let kinds = Vec::from_iter(desk.editor.kinds().of(sheet.format).take(20));
            Edit::Add {
                kind: kinds[b % kinds.len()].name.clone(),
                at,
                beside: output().filter(|_| which > 2),
            }
        }
        5 => Edit::AddLine { after: node? },
        6 => Edit::AddRow { node: node? },
        7 => Edit::RemoveRow { node: node?, row: b % 2 },
        8 => Edit::SwapRows { node: node?, upper: 0 },
        9 => Edit::Remove {
            nodes: vec![node?, other?],
            comments: Vec::from_iter(0..sheet.comments.len().min(c % 2)),
        },
        10 => Edit::Move {
            nodes: vec![(node?, at), (other?, at)],
            comments: Vec::from_iter(sheet.comments.first().map(|_| (0, at))),
        },
        11 | 12 => {
            Edit::Connect { from: output()?, to: Port::entrance(other?), keeps_others: c % 3 == 0 }
        }
        13 => Edit::Connect {
            from: output()?,
            to: port(other?, a, &|it| matches!(it, Role::Input(_)))?,
            keeps_others: false,
        },
        14 => Edit::Disconnect(output()?),
        15 => Edit::RenameNode { node: node?, to: name },
        16 => Edit::RenameOption { node: node?, row: 0, to: name },
        17 => Edit::RenameVariable { variable: a % 2, to: name },
        18 => Edit::Declare(Variable {
            name,
            was: vec![],
            value: Some(text.into()),
            scope: Scope::Level,
            is_constant: a % 2 == 0,
        }),
        19 => Edit::Undeclare(a % 2),
        20 => Edit::AddComment(Comment { text, position: Some(at) }),
        21 => Edit::Reword { comment: 0, text },
        22 => Edit::Document { node: node?, text },
        23 => Edit::StartAt(node?),
        24 => Edit::WriteLines { node: node?, script: format!("Ann: {text}\n{name}\n{text}") },
        25 => Edit::Inherit { node: node?, was: vec![name] },
        _ => {
            desk.editor.document_mut()?.select(&[node?, other?]);
            Edit::Paste { text: desk.editor.document()?.copy()?, at }
        }
    })
}

/// The wires between nodes that have an id.
fn ways(sheet: &Sheet) -> BTreeSet<(String, String)> {
    let name = |port: Port| sheet.nodes[port.node].name.clone();
    sheet.wires.iter().filter_map(|wire| name(wire.from).zip(name(wire.to))).collect()
}

/// The same as the runtime has them, if it finds no error.
fn ways_in_play(path: &str, text: &str) -> Option<BTreeSet<(String, String)>> {
    let outline = GraphFormat::<()>::new(Blocks::new())
        .outline(&Files::embedded([(path, text)]), path)
        .ok()?;
    let name = |place: stagecue_story::PlaceId| outline.places[place.index()].name.clone();
    Some(outline.links.iter().filter_map(|link| name(link.from).zip(name(link.to?))).collect())
}

/// An edit reads only a part of the file again, and keeps the cards that it does not change.
fn assert_is_as_if_just_opened(desk: &mut Desk) {
    desk.editor.arrange(&mut Typewriter);
    let (path, buffer) = (desk.editor.current().unwrap(), desk.editor.buffer().unwrap());
    let mut fresh = Document::read(path, buffer, desk.sheet().format, desk.editor.kinds()).unwrap();
    fresh.arrange(&mut Typewriter);
    let shown = |document: &Document| {
        let (Sheet { nodes, wires, variables, comments, .. }, cards) =
            (document.sheet(), &document.board().cards);
        let nodes = nodes.iter().map(|it| {
            let Node {
                range,
                kind,
                name,
                was,
                number,
                head,
                rows,
                position,
                doc,
                remarks,
                is_stop,
                digest: _,
            } = it;
            format!(
                "{:?}",
                (range, &kind.name, name, was, number, head, rows, position, doc, remarks, is_stop)
            )
        });
        let cards = cards.iter().map(|it| {
            format!(
                "{:?}",
                (
                    &it.nodes,
                    &it.parts,
                    &it.sockets,
                    &it.door,
                    &it.subtitle,
                    it.is_start,
                    it.is_placed
                )
            )
        });
        let strands = document.board().strands.iter().map(|it| (it.output.port, it.to, it.input));
        let rest = format!("{:?}", (wires, variables, comments, Vec::from_iter(strands)));
        Vec::from_iter(nodes.chain(cards).chain([rest]))
    };
    assert_eq!(shown(desk.editor.document().unwrap()), shown(&fresh), "{}", desk.text());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(19),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_edits_undone_give_back_the_same_bytes(
        file in 0..FILES.len(),
        is_stretched: bool,
        numbers in prop::collection::vec([0..27_usize, 0..64, 0..64, 0..64], 1..14),
    ) {
        let (path, original) = FILES[file];
        let original = &*if is_stretched { stretched(original) } else { original.to_owned() };
        let mut desk = Desk::new(&[(path, original)]);
        let mut texts = vec![desk.text()];
        for numbers in numbers {
            let Some(edit) = edit(&mut desk, numbers) else { continue };
            let (before, revision) = (ways(desk.sheet()), desk.editor.buffer().unwrap().revision());
            let named = BTreeSet::from_iter(desk.sheet().nodes.iter().filter_map(|it| it.name.clone()));
            let key = |port: &Port| Some(desk.editor.document().unwrap().key(port.node));
            let ends = if let Edit::Connect { from, to, .. } = &edit { [key(from), key(to)] } else { [None; 2] };
            let done = desk.editor.edit(&edit, Joining::Alone);
            prop_assert!(!matches!(done, Err(Refusal::Malformed)), "{edit:?} breaks\n{}", desk.text());
            assert_is_as_if_just_opened(&mut desk);
            if desk.editor.buffer().unwrap().revision() == revision {
                continue;
            }
            let (text, sheet) = (desk.text(), desk.sheet());
            match edit {
                Edit::Connect { .. } => {
                    let [from, to] = ends.map(|key| desk.editor.document().unwrap().node(key.unwrap()).unwrap());
                    let is_drawn = sheet.wires_from(from).iter().any(|wire| wire.to.node == to);
                    // A bare `end` below a node is shown as no wire, and so is a `next` that no run takes.
                    let is_hidden = sheet.nodes[to].is_stop || (to == from + 1 && !sheet.nodes[from].rows.is_empty());
                    prop_assert!(is_drawn || is_hidden, "{edit:?} drew nothing in\n{text}");
                }
                Edit::Add { beside: None, .. } | Edit::Paste { .. } | Edit::Move { .. } | Edit::AddRow { .. } => {
                    let old = BTreeSet::from_iter(before.iter().flat_map(|(from, to)| [from, to]));
                    let is_old = |(from, to): &(String, String)| old.contains(from) && (named.contains(to) || !matches!(edit, Edit::AddRow { .. }));
                    let kept = BTreeSet::from_iter(ways(sheet).into_iter().filter(is_old));
                    prop_assert_eq!(kept, before, "{:?} changed a wire in\n{}", edit, text);
                }
                _ => {}
            }
            if let Some(played) = ways_in_play(path, &text).filter(|_| path.ends_with(".json")) {
                prop_assert!(played.is_subset(&ways(sheet)), "a way is not shown in\n{text}");
            }
            for comment in ["/* a */", "/* b */", "// c", "// d", "// The oars", "<!-- The way in. -->"] {
                prop_assert_eq!(text.contains(comment), original.contains(comment), "{:?}", edit);
            }
            prop_assert!(!original.contains('\r') || !text.replace("\r\n", "").contains('\n'));
            texts.push(text);
        }
        for text in texts.iter().rev().skip(1) {
            desk.editor.undo();
            assert_is_as_if_just_opened(&mut desk);
            prop_assert_eq!(&desk.text(), text);
        }
        prop_assert_eq!(desk.text(), original);
        prop_assert!(!desk.editor.workspace().can_undo());
        for text in &texts[1..] {
            desk.editor.redo();
            prop_assert_eq!(&desk.text(), text);
        }
    }
}
