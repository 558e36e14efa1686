//! What the card of a node, or of a run of lines, has on it.

use std::hash::{BuildHasher, Hash, Hasher};

use emath::Rect;
use foldhash::HashSet;
use foldhash::quality::FixedState;
use stagecue_graph::Format;
use stagecue_graph::editing::{Field, Role, Setting};
use stagecue_story::wording::shorten;

use super::style::style;
use super::{
    Card, CardKey, Content, Edge, GIST_CHARS, HEADER, LINE, Look, PAD, Part, Ruler, Socket, Tone,
    WIDTH,
};
use crate::model::graph::ids::hash;
use crate::model::graph::kinds::title;
use crate::model::graph::sheet::{Node, Port, Sheet, Slot};

const VALUE_WIDTH: f32 = 200.0;
/// The room for a field's name.
const LABEL: f32 = 62.0;
const GAP: f32 = 5.0;

pub(super) struct Builder<'a> {
    pub sheet: &'a Sheet,
    /// The ports with a wire, at least of the nodes whose cards it is asked for.
    pub wired: HashSet<Port>,
    /// A field that is shown even if it is empty.
    pub pinned: Option<Port>,
    pub ruler: &'a mut dyn Ruler,
}

/// Hashes all that a card reads. Nodes count from its first, as an edit above renumbers them.
pub(super) fn digester(sheet: &Sheet, pinned: Option<Port>) -> impl Fn(&[usize]) -> u64 {
    let mut wiring = vec![0_u64; sheet.nodes.len()];
    for Port { node, slot } in sheet.wires.iter().flat_map(|wire| [&wire.from, &wire.to]) {
        wiring[*node] = wiring[*node].wrapping_add(hash(slot));
    }
    move |nodes| {
        let mut hasher = FixedState::default().build_hasher();
        for &node in nodes {
            let Node { digest, doc, remarks, .. } = &sheet.nodes[node];
            let pinned = pinned.filter(|it| it.node == node).map(|it| it.slot);
            (node.wrapping_sub(nodes[0]), wiring[node], pinned, digest, doc, remarks)
                .hash(&mut hasher);
        }
        hasher.finish()
    }
}

impl Builder<'_> {
    pub(super) fn card(&mut self, key: CardKey, nodes: Vec<usize>) -> Card {
        let (index, last) = (nodes[0], nodes[nodes.len() - 1]);
        let first = &self.sheet.nodes[index];
        let (tone, icon) = style(&first.kind);
        let width = if tone == Tone::Value { VALUE_WIDTH } else { WIDTH };
        let mut card = Card::new(key, tone, title(&first.kind), width);
        (card.icon, card.subtitle) = (icon.to_owned(), first.name.clone().unwrap_or_default());
        if first.kind.receives_event {
            self.socket(&mut card, Edge::Top, Port::entrance(index), Role::Exit);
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
            self.socket(&mut card, Edge::Bottom, Port::at(last, next), Role::Exit);
        }
        let gist =
            ["text", "prompt", "name", "var", "graph"].iter().find_map(|it| first.get(None, it));
        let gist = gist.or(first.get(Some(0), "text")).or(first.get(Some(0), "if"));
        card.gist = shorten(gist.unwrap_or(&card.title), GIST_CHARS);
        card.sockets.sort_by_key(Socket::rank);
        Card { nodes, ..card }
    }

    fn socket(&self, card: &mut Card, edge: Edge, port: Port, role: Role) {
        card.socket(edge, port, role, self.wired.contains(&port));
    }

    /// The socket of a value input, which only a script has.
    fn input(&self, card: &mut Card, port: Port, role: Role) {
        if self.sheet.format != Format::Json && matches!(role, Role::Input(_) | Role::Text(_)) {
            self.socket(card, Edge::Left, port, role);
        }
    }

    fn line(&mut self, card: &mut Card, node: usize) {
        let own = &self.sheet.nodes[node];
        let [Some(speaker), Some(variant)] =
            ["speaker", "variant"].map(|name| own.slot(None, name))
        else {
            return;
        };
        self.input(card, Port::at(node, speaker), own.kind.fields[speaker.field].role);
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

    fn is_shown(&self, node: usize, slot: Slot, field: &Field) -> bool {
        let (own, port) = (&self.sheet.nodes[node], Port::at(node, slot));
        let is_script = self.sheet.format != Format::Json;
        let is_port = matches!(field.role, Role::Input(_) | Role::Text(_) | Role::Output(_));
        match (&*own.kind.name, &*field.name) {
            ("Say", "variant") => self.wired.contains(&port),
            ("Say", "speaker") | ("Choice", "id") | (_, "next") => false,
            _ if field.role == Role::Setting(Setting::Flag) => false,
            _ if own.text(slot).is_some()
                || self.wired.contains(&port)
                || self.pinned == Some(port) =>
            {
                true
            }
            ("Choice", "prompt") | ("End", "value") | ("Random", "weight") => true,
            ("Call" | "Schedule", "graph") => own.get(None, "scene").is_none(),
            ("Wait", "seconds") => own.get(None, "until").is_none(),
            ("Say", _) => field.required,
            (kind, _) => {
                field.required
                    || field.role == Role::Exit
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
            let is_output = matches!(field.role, Role::Output(_));
            if field.role == Role::Exit || (is_output && is_script) {
                self.socket(card, Edge::Right, port, field.role);
            }
            self.input(card, port, field.role);
            let is_fed = !is_output && self.wired.contains(&port);
            let is_outlet =
                field.role == Role::Exit || (is_output && is_script && own.kind.is_pure);
            let is_bare = is_outlet || is_fed;
            let is_prose = matches!(field.role, Role::Text(_)) && !is_bare;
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
        let flags = own
            .slots_of(row)
            .filter(|(_, it)| it.role == Role::Setting(Setting::Flag) && own.is_on(row, &it.name));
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
        let leads_on = kind.fields.iter().any(|field| field.role == Role::Exit);
        for row in 0..own.rows.len() {
            card.grow(if leads_on { 3.0 } else { 0.0 });
            let (top, at) = (card.end(), card.parts.len());
            card.grow(if leads_on { 4.0 } else { 0.0 });
            if let Some(next) = own.slot(Some(row), "next") {
                self.socket(card, Edge::Right, Port::at(node, next), Role::Exit);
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
