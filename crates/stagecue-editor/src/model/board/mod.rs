//! What the canvas shows: cards with their fields and sockets, and the strands between them. It is
//! plain geometry, in units that are points at a zoom of one.

mod content;
pub(crate) mod graph;
pub(crate) mod layout;
pub(crate) mod map;
pub(crate) mod route;
pub(crate) mod style;
mod taken;

use std::sync::Arc;

use emath::{Pos2, Rect, Vec2, pos2, vec2};
use stagecue_graph::editing::Role;
use stagecue_story::PlaceKind;

use super::files::snapshot::Spot;
use super::graph::sheet::{Port, Slot};

pub(crate) const WIDTH: f32 = 280.0;
pub(crate) const HEADER: f32 = 28.0;
pub(crate) const LINE: f32 = 19.0;
pub(crate) const PAD: f32 = 12.0;
/// No more than this fits on a card that is too small to show all.
const GIST_CHARS: usize = 90;

/// Tells how text wraps. The model knows no fonts.
pub(crate) trait Ruler {
    /// How many lines `text` takes in a field of this width and look.
    fn lines(&mut self, text: &str, look: Look, width: f32) -> usize;
}

/// One canvas's worth of cards.
#[derive(Debug, Default)]
pub(crate) struct Board {
    /// Its cards. Elsewhere a card is its position here.
    pub cards: Vec<Card>,
    /// The wires between them.
    pub strands: Vec<Strand>,
    /// The card of each node of a graph.
    pub card_of_node: Vec<Option<usize>>,
}

/// Names a card for as long as its content is in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CardKey {
    /// That of its first node.
    Node(NodeKey),
    /// A comment, by its position.
    Comment(usize),
    /// A place on a map, by its position.
    Place(usize),
}

/// Names a node through edits of the text around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeKey(pub(crate) u64);

/// A node, a run of lines, a comment or a place.
#[derive(Debug)]
pub(crate) struct Card {
    /// Its name.
    pub key: CardKey,
    /// Where it is.
    pub rect: Rect,
    /// Its heading.
    pub title: String,
    /// The nodes of a graph that it shows.
    pub nodes: Vec<usize>,
    pub subtitle: String,
    /// Its first words, for when it is too small to show all.
    pub gist: String,
    pub icon: String,
    pub tone: Tone,
    /// Whether the file says where it goes.
    pub is_placed: bool,
    pub is_start: bool,
    pub parts: Vec<Part>,
    pub sockets: Vec<Socket>,
    /// What opening it leads to.
    pub door: Option<Door>,
    /// A hash of what it shows of its nodes.
    digest: u64,
}

/// Somewhere else in the project.
#[derive(Clone, Debug)]
pub(crate) enum Door {
    Spot(Spot),
    /// A graph, and the id of a node in it.
    Call(Arc<str>, Option<String>),
}

/// What a card's colour tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Place(PlaceKind),
    Value,
    Custom,
    Comment,
}

/// How a text is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Look {
    /// What the player reads.
    Prose,
    /// Who says it.
    Speaker,
    /// An expression or a name.
    Code,
    /// A label or a remark.
    Aside,
}

/// Something on a card, at a place from its top left corner.
#[derive(Debug)]
pub(crate) struct Part {
    pub rect: Rect,
    pub content: Content,
}

#[derive(Debug)]
pub(crate) enum Content {
    Field {
        node: usize,
        slot: Slot,
        look: Look,
        hint: &'static str,
    },
    Label(String, Look),
    /// The name of an output, which stands beside its socket.
    Outlet(String),
    /// A port's icon, by its name.
    Icon(String),
    /// All of one line of a run.
    Line(usize),
    /// All of an option or a branch.
    Row {
        node: usize,
        row: usize,
    },
    AddRow {
        node: usize,
        noun: &'static str,
    },
    Comment(usize),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Socket {
    pub at: Vec2,
    pub edge: Edge,
    pub port: Port,
    pub role: Role,
    pub is_wired: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edge {
    Top,
    Left,
    Right,
    Bottom,
}

/// A wire as it is drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strand {
    /// The card that it leaves.
    pub from: usize,
    /// The card that it reaches.
    pub to: usize,
    pub output: Socket,
    /// A value input. Otherwise it comes in by whichever side is nearest.
    pub input: Option<Socket>,
    /// Whether it is a call, or a way that the file does not spell out.
    pub is_dashed: bool,
    /// Whether nothing lies in its way straight down.
    pub is_clear: bool,
    /// How many others may run between it and the cards, along its gutter.
    pub lane: u8,
}

impl Board {
    /// The room that all cards take.
    pub(crate) fn bounds(&self) -> Rect {
        self.cards.iter().fold(Rect::NOTHING, |all, card| all.union(card.rect))
    }

    /// The card that shows a node of the graph.
    pub(crate) fn card_of(&self, node: usize) -> Option<&Card> {
        Some(&self.cards[(*self.card_of_node.get(node)?)?])
    }

    /// The topmost card at a point.
    pub(crate) fn card_at(&self, point: Pos2) -> Option<usize> {
        self.cards.iter().rposition(|card| card.rect.contains(point))
    }
}

impl Socket {
    /// Its order on the card of a graph, where the way on comes last.
    fn rank(&self) -> (bool, Port) {
        (self.edge == Edge::Bottom, self.port)
    }
}

impl Strand {
    fn new(from: usize, to: usize, output: Socket) -> Self {
        Self { from, to, output, input: None, is_dashed: false, is_clear: false, lane: 0 }
    }
}

impl Card {
    fn new(key: CardKey, tone: Tone, title: &str, width: f32) -> Self {
        let rect = Rect::from_min_size(Pos2::ZERO, vec2(width, HEADER));
        let (subtitle, gist, icon, nodes, parts, sockets, door) = Default::default();
        let (title, is_placed, is_start) = (title.to_owned(), false, false);
        Self {
            key,
            rect,
            title,
            nodes,
            subtitle,
            gist,
            icon,
            tone,
            is_placed,
            is_start,
            parts,
            sockets,
            door,
            digest: 0,
        }
    }

    /// The part that holds all of one line of a run, from the card's corner.
    pub(crate) fn line(&self, node: usize) -> Option<Rect> {
        let is_it = |part: &&Part| matches!(part.content, Content::Line(it) if it == node);
        self.parts.iter().find(is_it).map(|part| part.rect)
    }

    fn socket_of(&self, port: Port) -> Option<Socket> {
        let found = self.sockets.binary_search_by_key(&(false, port), Socket::rank);
        self.sockets
            .get(found.unwrap_or(self.sockets.len().wrapping_sub(1)))
            .filter(|it| it.port == port)
            .copied()
    }

    /// Counts its nodes from `first`.
    fn renumber(&mut self, first: usize) {
        let by = first.wrapping_sub(self.nodes[0]);
        if by == 0 {
            return;
        }
        let parts = self.parts.iter_mut().filter_map(|part| match &mut part.content {
            Content::Field { node, .. }
            | Content::Line(node)
            | Content::Row { node, .. }
            | Content::AddRow { node, .. } => Some(node),
            _ => None,
        });
        let sockets = self.sockets.iter_mut().map(|socket| &mut socket.port.node);
        parts.chain(sockets).chain(&mut self.nodes).for_each(|node| *node = node.wrapping_add(by));
    }

    /// Puts it where the file does, if that has a place for it.
    fn place(&mut self, position: Option<Pos2>) {
        self.is_placed = position.is_some();
        self.put_at(position.unwrap_or_default());
    }

    /// Where the next part goes, while the card is being filled.
    fn end(&self) -> f32 {
        self.rect.height()
    }

    fn grow(&mut self, by: f32) {
        self.rect.max.y += by;
    }

    /// Puts a part at the end, between two margins, without growing.
    fn put(&mut self, content: Content, [left, right]: [f32; 2], height: f32) {
        let rect = Rect::from_min_max(
            pos2(left, self.end()),
            pos2(self.rect.width() - right, self.end() + height),
        );
        self.parts.push(Part { rect, content });
    }

    fn label(&mut self, text: &str, look: Look, margins: [f32; 2], ruler: &mut dyn Ruler) {
        let height =
            LINE * ruler.lines(text, look, self.rect.width() - margins[0] - margins[1]) as f32;
        self.put(Content::Label(text.to_owned(), look), margins, height);
        self.grow(height);
    }

    /// Adds a socket beside the line that comes next, or at the top or the bottom.
    fn socket(&mut self, edge: Edge, port: Port, role: Role, is_wired: bool) -> Socket {
        let (width, middle) = (self.rect.width(), self.end() + LINE / 2.0);
        let at = match edge {
            Edge::Top => vec2(width / 2.0, 0.0),
            Edge::Left => vec2(0.0, middle),
            Edge::Right => vec2(width, middle),
            Edge::Bottom => vec2(width / 2.0, self.end()),
        };
        let socket = Socket { at, edge, port, role, is_wired };
        self.sockets.push(socket);
        socket
    }

    fn put_at(&mut self, corner: Pos2) {
        self.rect = Rect::from_min_size(corner, self.rect.size());
    }
}
