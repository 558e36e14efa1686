//! A graph file as the writer sees it, whichever format it has and whatever faults.

use std::ops::Range;
use std::sync::Arc;

use emath::Pos2;
use stagecue_graph::editing::{BlockKind, Field, Role};
use stagecue_graph::{Format, Value};

use super::ids::hash;
use super::kinds::is_passed_through;

/// What a graph file holds.
#[derive(Clone, Debug)]
pub(crate) struct Sheet {
    /// The file's format.
    pub format: Format,
    /// Its nodes in file order. Elsewhere a node is its position here.
    pub nodes: Vec<Node>,
    /// Its wires, in the order of the nodes that they leave.
    pub wires: Vec<Wire>,
    /// Its variables.
    pub variables: Vec<Variable>,
    /// The comments that stand on the canvas.
    pub comments: Vec<Comment>,
}

/// A node of JSON, or a block of `.c11r`.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    /// Its bytes.
    pub range: Range<usize>,
    /// Its kind, which is made up if the catalog has none of that name.
    pub kind: Arc<BlockKind>,
    /// The id that jumps and saves know it by.
    pub name: Option<String>,
    /// Its earlier ids.
    pub was: Vec<String>,
    /// Its number in `.c11r`.
    pub number: Option<u64>,
    /// What is written in each of its own fields.
    pub head: Record,
    /// The same for each of its rows.
    pub rows: Vec<Record>,
    /// Where the file puts it.
    pub position: Option<Pos2>,
    /// The writer's note on it.
    pub doc: Option<String>,
    /// The comments that stand with it in the text.
    pub remarks: Vec<String>,
    /// Whether it is a bare `end` that only keeps the node above from running on. JSON has no other
    /// way to say "nowhere", so it is shown as a port without a wire.
    pub is_stop: bool,
    /// A hash of its kind, name and fields.
    pub digest: u64,
}

/// The text of each field, in the order of its kind's.
pub(crate) type Record = Vec<Option<String>>;

/// One field of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Slot {
    /// The row that it is in, if any.
    pub row: Option<usize>,
    /// Its position among the fields of the node or the row.
    pub field: usize,
}

/// Where a wire can end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Port {
    /// The node.
    pub node: usize,
    /// The field, or nothing for the way into the node.
    pub slot: Option<Slot>,
}

/// A way on, or a value's way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wire {
    /// An output.
    pub from: Port,
    /// An input.
    pub to: Port,
    /// Whether this is a branch that names no node, and so goes where its node does.
    pub is_implied: bool,
}

/// A variable's declaration.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Variable {
    /// Its name.
    pub name: String,
    /// Its earlier names.
    pub was: Vec<String>,
    /// Its first value, unless that is at fault.
    pub value: Option<Value>,
    /// Who shares it.
    pub scope: Scope,
    /// Whether it never changes.
    pub is_constant: bool,
}

/// Who shares a variable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Scope {
    /// Every graph of one run.
    Run,
    /// Every run of this file.
    #[default]
    Graph,
    /// Every graph, until the level is cleared.
    Level,
    /// Every graph, for good.
    Global,
}

/// A comment on the canvas.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Comment {
    /// Its words.
    pub text: String,
    /// Where the file puts it.
    pub position: Option<Pos2>,
}

impl Scope {
    pub(crate) const ALL: [Self; 4] = [Self::Graph, Self::Run, Self::Level, Self::Global];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Run => "run",
            Self::Graph => "graph",
            Self::Level => "level",
            Self::Global => "global",
        }
    }

    pub(super) fn read(name: Option<&str>) -> Self {
        let is_meant = |it: &Self| name.is_some_and(|name| it.name().eq_ignore_ascii_case(name));
        Self::ALL.into_iter().find(is_meant).unwrap_or_default()
    }
}

impl Port {
    /// The way into a node.
    pub(crate) fn entrance(node: usize) -> Self {
        Self { node, slot: None }
    }

    /// A field of a node.
    pub(crate) fn at(node: usize, slot: Slot) -> Self {
        Self { node, slot: Some(slot) }
    }
}

impl Node {
    pub(super) fn new(kind: Arc<BlockKind>) -> Self {
        let (range, name, was, number, head, rows, position, doc, remarks, is_stop, digest) =
            Default::default();
        Self { range, kind, name, was, number, head, rows, position, doc, remarks, is_stop, digest }
    }

    /// Completes one that has been read from these bytes.
    pub(super) fn written_at(self, range: &Range<usize>) -> Self {
        let digest = hash((&self.kind.name, &self.name, &self.head, &self.rows));
        Self { range: range.clone(), digest, ..self }
    }

    /// Its id and its earlier ones.
    pub(super) fn ids(&self) -> impl Iterator<Item = &String> {
        self.name.iter().chain(&self.was)
    }

    /// Whether it is of the kind that `.c11r` calls `name`.
    pub(crate) fn is(&self, name: &str) -> bool {
        self.kind.name == name
    }

    /// The fields of its head, or of any row.
    pub(crate) fn fields(&self, row: Option<usize>) -> &[Field] {
        match (row, &self.kind.rows) {
            (None, _) => &self.kind.fields,
            (Some(row), Some(rows)) if row < self.rows.len() => &rows.fields,
            _ => &[],
        }
    }

    pub(crate) fn field(&self, slot: Slot) -> Option<&Field> {
        self.fields(slot.row).get(slot.field)
    }

    /// The field of this name, in its head or in a row.
    pub(crate) fn slot(&self, row: Option<usize>, name: &str) -> Option<Slot> {
        let field = self.fields(row).iter().position(|field| field.name == name)?;
        Some(Slot { row, field })
    }

    /// Every field, its own first.
    pub(crate) fn slots(&self) -> impl Iterator<Item = (Slot, &Field)> {
        let rows = [None].into_iter().chain((0..self.rows.len()).map(Some));
        rows.flat_map(|row| self.slots_of(row))
    }

    pub(crate) fn slots_of(&self, row: Option<usize>) -> impl Iterator<Item = (Slot, &Field)> {
        self.fields(row).iter().enumerate().map(move |(field, kind)| (Slot { row, field }, kind))
    }

    /// What is written in a field.
    pub(crate) fn text(&self, slot: Slot) -> Option<&str> {
        let record = slot.row.map_or(Some(&self.head), |row| self.rows.get(row))?;
        record.get(slot.field)?.as_deref()
    }

    /// What is written in the field of this name.
    pub(crate) fn get(&self, row: Option<usize>, name: &str) -> Option<&str> {
        self.text(self.slot(row, name)?)
    }

    pub(crate) fn is_on(&self, row: Option<usize>, flag: &str) -> bool {
        self.get(row, flag).is_some_and(|it| it.trim().eq_ignore_ascii_case("true") || it == "1")
    }

    /// Its own way on.
    pub(crate) fn next(&self) -> Option<Slot> {
        self.slot(None, "next")
    }

    pub(crate) fn exits(&self) -> impl Iterator<Item = Slot> {
        self.slots().filter(|(_, field)| field.role == Role::Exit).map(|(slot, _)| slot)
    }

    /// Whether a run can take its `next`. It cannot if a row that leads elsewhere always applies.
    pub(crate) fn uses_next(&self, format: Format) -> bool {
        let mut branches = self.exits().filter(|&exit| Some(exit) != self.next());
        if format == Format::Json && branches.any(|exit| self.text(exit).is_none()) {
            return true;
        }
        let is_certain = |row: &Option<usize>| {
            format == Format::Json && self.get(*row, "if").is_none() && !self.is_on(*row, "once")
        };
        let mut certain = (0..self.rows.len()).map(Some).filter(is_certain);
        let is_drawn = |weight: &str| weight.parse().is_ok_and(|it: f64| it > 0.0);
        match (&*self.kind.name, self.get(None, "timeout"), self.get(None, "default")) {
            ("Choice", None, _) => certain.next().is_none(),
            ("Choice", _, Some(id)) => !certain.any(|row| self.get(row, "id") == Some(id)),
            ("Random", ..) => !certain.any(|row| self.get(row, "weight").is_none_or(is_drawn)),
            _ => self.next().is_some(),
        }
    }
}

impl Sheet {
    pub(super) fn new(format: Format) -> Self {
        let (nodes, wires, variables, comments) = Default::default();
        Self { format, nodes, wires, variables, comments }
    }

    /// Whether a node of this kind can have an id here.
    pub(crate) fn takes_id(&self, kind: &BlockKind) -> bool {
        self.format == Format::Json || !is_passed_through(kind)
    }

    /// The node with this id.
    pub(crate) fn named(&self, name: &str) -> Option<usize> {
        self.nodes.iter().position(|node| node.name.as_deref() == Some(name))
    }

    /// The wires that leave a node.
    pub(crate) fn wires_from(&self, node: usize) -> &[Wire] {
        let first = self.wires.partition_point(|wire| wire.from.node < node);
        let length = self.wires[first..].partition_point(|wire| wire.from.node == node);
        &self.wires[first..first + length]
    }

    /// The first wire that leaves a port.
    pub(crate) fn wire_from(&self, port: Port) -> Option<&Wire> {
        self.wires_from(port.node).iter().find(|wire| wire.from == port)
    }

    /// Where a node's own way on leads.
    pub(crate) fn after(&self, node: usize) -> Option<usize> {
        Some(self.wire_from(Port::at(node, self.nodes[node].next()?))?.to.node)
    }

    /// Where a run starts.
    pub(crate) fn start(&self) -> Option<usize> {
        self.nodes.iter().position(|node| self.format == Format::Json || node.is("Event"))
    }

    /// The node in which a byte lies.
    pub(crate) fn node_at(&self, offset: usize) -> Option<usize> {
        let index = self.nodes.partition_point(|node| node.range.start <= offset).checked_sub(1)?;
        let node = &self.nodes[index];
        node.range.contains(&offset).then(|| index - usize::from(node.is_stop))
    }

    /// What a port carries, where the way into a node counts as an exit.
    pub(crate) fn role(&self, port: Port) -> Option<Role> {
        let node = self.nodes.get(port.node)?;
        port.slot.map_or(Some(Role::Exit), |slot| Some(node.field(slot)?.role))
    }

    /// Every id that a node has, or had.
    pub(super) fn ids(&self) -> impl Iterator<Item = &String> {
        self.nodes.iter().flat_map(Node::ids)
    }
}
