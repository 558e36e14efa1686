//! The cards of a graph.

use std::collections::{HashMap, HashSet};

use emath::Rect;
use stagecue_graph::editing::{BlockKind, FieldKind, Holds};
use stagecue_graph::{Files, Format};
use stagecue_story::PlaceKind;

use super::{
    Board, Card, CardKey, Content, Door, Edge, HEADER, LINE, Look, NodeKey, PAD, Part, Ruler,
    Strand, Tone, WIDTH,
};
use crate::model::graph::kinds::title;
use crate::model::graph::sheet::{Node, Port, Sheet, Slot};

const VALUE_WIDTH: f32 = 200.0;
const COMMENT_WIDTH: f32 = 240.0;
/// The room for a field's name.
const LABEL: f32 = 62.0;
const GAP: f32 = 5.0;

struct Builder<'a> {
    sheet: &'a Sheet,
    wired: HashSet<Port>,
    pinned: Option<Port>,
    ruler: &'a mut dyn Ruler,
}

/// The cards of the file at `path`, not yet laid out. The field `pinned` is shown even if empty.
pub(crate) fn board(
    path: &str,
    sheet: &Sheet,
    keys: &[NodeKey],
    pinned: Option<Port>,
    ruler: &mut dyn Ruler,
) -> Board {
    let ends = sheet.wires.iter().flat_map(|wire| [wire.from, wire.to]);
    let mut builder = Builder { sheet, wired: ends.collect(), pinned, ruler };
    let mut board = Board { card_of_node: vec![None; sheet.nodes.len()], ..Board::default() };
    let start = sheet.start();
    for run in runs(sheet) {
        run.iter().for_each(|&node| board.card_of_node[node] = Some(board.cards.len()));
        let door = door(path, &sheet.nodes[run[0]]);
        board.cards.push(Card {
            is_start: Some(run[0]) == start,
            door,
            ..builder.card(keys[run[0]], run)
        });
    }
    for (index, comment) in sheet.comments.iter().enumerate() {
        let mut card = Card::new(CardKey::Comment(index), Tone::Comment, "Comment", COMMENT_WIDTH);
        let lines = builder.ruler.lines(&comment.text, Look::Prose, COMMENT_WIDTH - 2.0 * PAD);
        card.put(Content::Comment(index), [PAD, PAD], LINE * lines as f32);
        card.grow(LINE * lines as f32 + PAD);
        (card.icon, card.gist, card.is_placed) =
            ("sticky-note".into(), comment.text.clone(), comment.position.is_some());
        comment.position.into_iter().for_each(|at| card.put_at(at));
        board.cards.push(card);
    }
    let cards = board.cards.iter().enumerate();
    let sockets =
        cards.flat_map(|(index, card)| card.sockets.iter().map(move |it| (it.port, (index, *it))));
    let sockets = HashMap::<_, _>::from_iter(sockets);
    let strands = sheet.wires.iter().filter_map(|wire| {
        let (from, output) = *sockets.get(&wire.from)?;
        let input = wire.to.slot.and(sockets.get(&wire.to)).map(|(_, socket)| *socket);
        Some(Strand {
            from,
            to: board.card_of_node[wire.to.node]?,
            output,
            input,
            is_dashed: wire.is_implied,
            is_clear: false,
            lane: 0,
        })
    });
    board.strands = strands.collect();
    board
}

/// The nodes of each card. A line joins the one before it if that is the only way to it, and it
/// has no place of its own.
fn runs(sheet: &Sheet) -> Vec<Vec<usize>> {
    let mut ways_in = vec![0; sheet.nodes.len()];
    let entrances = sheet.wires.iter().filter(|it| it.to.slot.is_none()).map(|it| it.to.node);
    entrances.chain(sheet.start()).for_each(|node| ways_in[node] += 1);
    let jumps = sheet.nodes.iter().filter(|node| node.is("Jump"));
    let jumped_to = HashSet::<&str>::from_iter(jumps.filter_map(|jump| jump.get(None, "to")));
    let follower = |node: usize| {
        let next = sheet.after(node).filter(|_| sheet.wires_from(node).len() == 1)?;
        let line = &sheet.nodes[next];
        let is_entered =
            ways_in[next] > 1 || line.name.as_deref().is_some_and(|it| jumped_to.contains(it));
        (sheet.nodes[node].is("Say") && line.is("Say") && !is_entered && line.position.is_none())
            .then_some(next)
    };
    let shown = (0..sheet.nodes.len()).filter(|&node| !sheet.nodes[node].is_stop);
    let followers = HashSet::<usize>::from_iter(shown.clone().filter_map(follower));
    let mut is_taken = vec![false; sheet.nodes.len()];
    // Lines that go round in a ring all follow one, and come last.
    let firsts = shown.clone().filter(|node| !followers.contains(node)).chain(shown);
    let run_from = |first| {
        let run = std::iter::successors(Some(first), |&node| follower(node));
        Vec::from_iter(run.take_while(|&node| !std::mem::replace(&mut is_taken[node], true)))
    };
    firsts.map(run_from).filter(|run| !run.is_empty()).collect()
}

fn door(path: &str, node: &Node) -> Option<Door> {
    let entry = node.get(None, "entry").or(node.get(None, "to")).map(str::to_owned);
    match node.get(None, "graph") {
        _ if !["Call", "Schedule", "Jump"].iter().any(|kind| node.is(kind)) => None,
        Some(graph) => Some(Door::Call(Files::resolve(path, graph).ok()?.into(), entry)),
        None => entry.is_some().then(|| Door::Call(path.into(), entry)),
    }
}

/// The colour and the icon of a kind.
pub(crate) fn style(kind: &BlockKind) -> (Tone, &str) {
    let (place, icon) = match &*kind.name {
        "Say" => (PlaceKind::Speech, "message-square-text"),
        "Choice" => (PlaceKind::Question, "list-checks"),
        "Repeat" => (PlaceKind::Question, "repeat"),
        "If" | "IfElse" => (PlaceKind::Logic, "split"),
        "Match" => (PlaceKind::Logic, "equal"),
        "Random" => (PlaceKind::Logic, "dices"),
        "Set" => (PlaceKind::Logic, "variable"),
        "Parallel" => (PlaceKind::Logic, "columns-2"),
        "Jump" => (PlaceKind::Logic, "corner-up-left"),
        "Action" => (PlaceKind::Effect, "zap"),
        "Wait" => (PlaceKind::Effect, "hourglass"),
        "Call" => (PlaceKind::Effect, "file-symlink"),
        "Schedule" => (PlaceKind::Effect, "calendar-clock"),
        "Event" => (PlaceKind::Terminal, "log-in"),
        "End" => (PlaceKind::Terminal, "flag"),
        name if kind.is_pure && !name.contains('.') => return (Tone::Value, "sigma"),
        _ => {
            return (
                Tone::Custom,
                kind.fields.iter().find_map(|it| it.icon.as_deref()).unwrap_or("puzzle"),
            );
        }
    };
    (Tone::Place(place), icon)
}

impl Builder<'_> {
    fn card(&mut self, key: NodeKey, nodes: Vec<usize>) -> Card {
        let (index, last) = (nodes[0], nodes[nodes.len() - 1]);
        let first = &self.sheet.nodes[index];
        let (tone, icon) = style(&first.kind);
        let width = if tone == Tone::Value { VALUE_WIDTH } else { WIDTH };
        let mut card = Card::new(CardKey::Node(key), tone, title(&first.kind), width);
        (card.icon, card.subtitle) = (icon.to_owned(), first.name.clone().unwrap_or_default());
        if first.kind.receives_event {
            self.socket(&mut card, Edge::Top, Port::entrance(index), Holds::Exit);
        }
        card.grow(GAP);
        for &node in &nodes {
            let top = card.end();
            let own = &self.sheet.nodes[node];
            for remark in own.doc.iter().chain(&own.remarks) {
                card.label(remark, Look::Aside, [PAD, PAD], self.ruler);
            }
            if own.is("Say") {
                self.line(&mut card, node);
                let rect = Rect::from_x_y_ranges(0.0..=width, top..=card.end());
                card.parts.push(Part { rect, content: Content::Line(node) });
            } else {
                self.fields(&mut card, node, None, PAD);
                self.rows(&mut card, node);
            }
        }
        card.grow(if card.parts.is_empty() { HEADER - card.end() } else { GAP });
        let own = &self.sheet.nodes[last];
        if let Some(next) =
            own.next().filter(|&it| own.uses_next(self.sheet.format) || own.text(it).is_some())
        {
            self.socket(&mut card, Edge::Bottom, Port::at(last, next), Holds::Exit);
        }
        let gist =
            ["text", "prompt", "name", "var", "graph"].iter().find_map(|it| first.get(None, it));
        card.gist = gist
            .or(first.get(Some(0), "text"))
            .or(first.get(Some(0), "if"))
            .unwrap_or(&card.title)
            .to_owned();
        card.is_placed = first.position.is_some();
        first.position.into_iter().for_each(|at| card.put_at(at));
        Card { nodes, ..card }
    }

    fn socket(&self, card: &mut Card, edge: Edge, port: Port, holds: Holds) {
        card.socket(edge, port, holds, self.wired.contains(&port));
    }

    /// The socket of a value input, which only a script has.
    fn input(&self, card: &mut Card, port: Port, holds: Holds) {
        if self.sheet.format != Format::Json && matches!(holds, Holds::Input(_) | Holds::Text) {
            self.socket(card, Edge::Left, port, holds);
        }
    }

    fn line(&mut self, card: &mut Card, node: usize) {
        let own = &self.sheet.nodes[node];
        let [Some(speaker), Some(variant)] =
            ["speaker", "variant"].map(|name| own.slot(None, name))
        else {
            return;
        };
        self.input(card, Port::at(node, speaker), Holds::Text);
        let middle = WIDTH * 0.6;
        card.put(
            Content::Field { node, slot: speaker, look: Look::Speaker, hint: "Narrator" },
            [PAD, WIDTH - middle],
            LINE,
        );
        if !self.wired.contains(&Port::at(node, variant)) {
            card.put(
                Content::Field { node, slot: variant, look: Look::Aside, hint: "variant" },
                [middle, PAD],
                LINE,
            );
        }
        card.grow(LINE);
        self.fields(card, node, None, PAD);
        let tags = Vec::from_iter(own.rows.iter().flatten().flatten().map(|tag| format!("#{tag}")));
        if !tags.is_empty() {
            card.label(&tags.join("  "), Look::Aside, [PAD, PAD], self.ruler);
        }
        card.grow(GAP);
    }

    fn is_shown(&self, node: usize, slot: Slot, field: &FieldKind) -> bool {
        let (own, port) = (&self.sheet.nodes[node], Port::at(node, slot));
        let is_script = self.sheet.format != Format::Json;
        let is_port = matches!(field.holds, Holds::Input(_) | Holds::Text | Holds::Output(_));
        match (&*own.kind.name, &*field.name) {
            ("Say", "variant") => self.wired.contains(&port),
            ("Say", "speaker") | ("Choice", "id") | (_, "next") => false,
            _ if field.holds == Holds::Flag => false,
            _ if own.text(slot).is_some()
                || self.wired.contains(&port)
                || self.pinned == Some(port) =>
            {
                true
            }
            ("Choice", "prompt") | ("End", "value") | ("Random", "weight") => true,
            ("Call" | "Schedule", "graph") => own.get(None, "scene").is_none(),
            ("Wait", "seconds") => own.get(None, "until").is_none(),
            ("Say", _) => field.is_required,
            (kind, _) => {
                field.is_required
                    || field.holds == Holds::Exit
                    || kind.contains('.')
                    || (is_script && is_port)
            }
        }
    }

    fn fields(&mut self, card: &mut Card, node: usize, row: Option<usize>, margin: f32) {
        let own = &self.sheet.nodes[node];
        let is_script = self.sheet.format != Format::Json;
        for (slot, field) in own.slots_of(row) {
            if !self.is_shown(node, slot, field) {
                continue;
            }
            let (port, text) = (Port::at(node, slot), own.text(slot).unwrap_or_default());
            let is_output = matches!(field.holds, Holds::Output(_));
            if field.holds == Holds::Exit || (is_output && is_script) {
                self.socket(card, Edge::Right, port, field.holds);
            }
            self.input(card, port, field.holds);
            let is_fed = !is_output && self.wired.contains(&port);
            let is_outlet =
                field.holds == Holds::Exit || (is_output && is_script && own.kind.is_pure);
            let is_bare = is_outlet || is_fed;
            let is_prose = field.holds == Holds::Text && !is_bare;
            let (mut left, mut right) = (margin, margin);
            if let Some(icon) = &field.icon {
                let far = card.rect.width() - margin - LINE;
                card.put(
                    Content::Icon(icon.clone()),
                    if is_outlet { [far + GAP, margin] } else { [margin, far] },
                    LINE,
                );
                *(if is_outlet { &mut right } else { &mut left }) += LINE;
            }
            if is_outlet {
                card.put(Content::Outlet(field.name.clone()), [left, right], LINE);
            } else if !is_prose {
                let name = if own.is("Set") && field.name == "value" { "to" } else { &field.name };
                let room = if name.len() <= 2 && row.is_some() {
                    LINE
                } else {
                    LABEL.max(7.0 * name.len() as f32).min(WIDTH / 2.0)
                };
                let right = if is_bare { margin } else { card.rect.width() - left - room };
                card.put(Content::Label(name.to_owned(), Look::Aside), [left, right], LINE);
                left += room;
            }
            let look = if is_prose { Look::Prose } else { Look::Code };
            let lines = if is_bare {
                1
            } else {
                self.ruler.lines(text, look, card.rect.width() - left - margin)
            };
            if !is_bare {
                let hint = match (&*field.name, row) {
                    ("text", None) => "What is said?",
                    ("text", _) => "What can the player pick?",
                    ("prompt", _) => "A question, if any",
                    ("weight", _) => "1",
                    _ => "…",
                };
                card.put(
                    Content::Field { node, slot, look, hint },
                    [left, margin],
                    LINE * lines as f32,
                );
            }
            card.grow(LINE * lines as f32 + 1.0);
        }
        let flags =
            own.slots_of(row).filter(|(_, it)| it.holds == Holds::Flag && own.is_on(row, &it.name));
        let flags = Vec::from_iter(flags.map(|(_, field)| match &*field.name {
            "once" => "only once",
            "show" => "greyed out while that is false",
            name => name,
        }));
        if !flags.is_empty() {
            card.label(&flags.join(" · "), Look::Aside, [margin, margin], self.ruler);
        }
    }

    fn rows(&mut self, card: &mut Card, node: usize) {
        let own = &self.sheet.nodes[node];
        let Some(kind) = &own.kind.rows else { return };
        let leads_on = kind.fields.iter().any(|field| field.holds == Holds::Exit);
        for row in 0..own.rows.len() {
            card.grow(if leads_on { 3.0 } else { 0.0 });
            let (top, at) = (card.end(), card.parts.len());
            card.grow(if leads_on { 4.0 } else { 0.0 });
            if let Some(next) = own.slot(Some(row), "next") {
                self.socket(card, Edge::Right, Port::at(node, next), Holds::Exit);
            }
            self.fields(card, node, Some(row), if leads_on { PAD + 4.0 } else { PAD });
            if leads_on {
                card.grow(3.0);
                let rect = Rect::from_x_y_ranges(8.0..=card.rect.width() - 8.0, top..=card.end());
                card.parts.insert(at, Part { rect, content: Content::Row { node, row } });
            }
        }
        if leads_on {
            card.grow(3.0);
            card.put(Content::AddRow { node, noun: kind.singular }, [PAD, WIDTH * 0.66], LINE);
            if own.uses_next(self.sheet.format) {
                let when = if own.is("Parallel") { "afterwards" } else { "otherwise" };
                card.put(
                    Content::Label(when.to_owned(), Look::Aside),
                    [WIDTH / 2.0 - 27.0, PAD],
                    LINE,
                );
            }
            card.grow(LINE);
        }
    }
}
