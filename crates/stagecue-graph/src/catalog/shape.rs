//! What a kind of block looks like. The readers, the writers, the checker and the schema all work
//! from these descriptions.

use stagecue_story::{Type, Value};

use super::functions::Function;

#[derive(Debug)]
pub(crate) struct Shape {
    /// With its namespace, as in `core.Say`.
    pub name: String,
    pub doc: String,
    pub kind: Kind,
    /// In port order. The last field of a pure block is its output.
    pub fields: Vec<Field>,
    pub rows: Option<Rows>,
}

/// What a block does.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Event,
    Jump,
    Say,
    Choice,
    If,
    IfElse,
    Match,
    Random,
    Set,
    Action,
    Wait,
    Schedule,
    Call,
    Parallel,
    Repeat,
    End,
    /// A game's own block, by its position among those that are not pure.
    Custom(usize),
    /// Stands in for a block of an unknown type, so that one fault causes no others.
    Unknown,
    Pure(Pure),
}

/// What a pure block computes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pure {
    Get,
    Visits,
    Now,
    Text,
    And,
    Or,
    Function(&'static Function),
    /// A game's own block, by its position among the pure ones.
    Custom(usize),
}

impl Kind {
    /// Whether a run can stand at such a block. A jump is only a link in disguise.
    pub(crate) fn is_node(self) -> bool {
        !matches!(self, Self::Jump | Self::Pure(_))
    }

    /// Whether its input 0 is an event.
    pub(crate) fn receives_event(self) -> bool {
        !matches!(self, Self::Event | Self::Pure(_))
    }
}

/// A port or a setting.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its key or attribute.
    pub name: String,
    /// What it is for.
    pub doc: String,
    /// The icon that the game gave it.
    pub icon: Option<String>,
    /// What is written in it.
    pub role: Role,
    /// Whether a block is at fault without it.
    pub required: bool,
    /// What it is unless given.
    pub default: Option<Value>,
}

/// What is written in a field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// A value input, which JSON gives as an expression.
    Input(Type),
    /// A value input that both formats give as text with `{expressions}` in it.
    Text(Styling),
    /// A value output. Its literal names a variable to store it in.
    Output(Type),
    /// An event output.
    Exit,
    /// No port: fixed when the file is read.
    Setting(Setting),
}

/// What brackets mean in a text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Styling {
    /// They are tags.
    Markup,
    /// They are themselves.
    Plain,
}

/// What a setting holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
    /// Any string.
    Word,
    /// Several words, which the cell holds as the text of a JSON list.
    Words,
    /// One of these strings.
    OneOf(&'static [&'static str]),
    /// A bool.
    Flag,
    /// A plain value.
    Literal,
    /// A variable's name.
    Variable,
    /// A node's id.
    Node,
}

/// Fields that a block repeats, such as a choice's options.
#[derive(Clone, Debug)]
pub struct Rows {
    /// The key in JSON.
    pub plural: &'static str,
    /// The element in `.c11r`.
    pub singular: &'static str,
    /// What they are for.
    pub doc: &'static str,
    /// How JSON writes them.
    pub layout: Layout,
    /// The fields of each, in port order.
    pub fields: Vec<Field>,
}

/// How JSON writes rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// A list of objects.
    Objects,
    /// A list of the one field's values.
    Values,
    /// An object from the first field to the second, or a list of the second alone.
    Named,
}

/// The side of a block that a port is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Side {
    Input,
    Output,
}

impl Field {
    pub(crate) fn new(name: &str, role: Role, doc: &str) -> Self {
        let (name, doc) = (name.to_owned(), doc.to_owned());
        Self { name, doc, icon: None, role, required: false, default: None }
    }

    pub(crate) fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub(crate) fn side(&self) -> Option<Side> {
        match self.role {
            Role::Input(_) | Role::Text(_) => Some(Side::Input),
            Role::Output(_) | Role::Exit => Some(Side::Output),
            Role::Setting(_) => None,
        }
    }

    /// The type of the values that pass through, or that a setting holds.
    pub(crate) fn ty(&self) -> Type {
        match self.role {
            Role::Input(ty) | Role::Output(ty) => ty,
            Role::Text(_) | Role::Exit | Role::Setting(Setting::Literal) => Type::Any,
            Role::Setting(Setting::Flag) => Type::Bool,
            Role::Setting(_) => Type::String,
        }
    }
}

impl Shape {
    /// The name in `.c11r`, where `core.` goes without saying.
    pub(crate) fn short_name(&self) -> &str {
        self.name.strip_prefix("core.").unwrap_or(&self.name)
    }

    /// The `type` in JSON.
    pub(crate) fn json_name(&self) -> String {
        self.name.strip_prefix("core.").map_or_else(|| self.name.clone(), str::to_lowercase)
    }

    /// Whether a JSON node can have this `type`. The other core blocks are written as `next`, `if`
    /// and expressions.
    pub(crate) fn is_json_node(&self) -> bool {
        match self.kind {
            Kind::Jump | Kind::IfElse | Kind::Unknown => false,
            Kind::Pure(pure) => matches!(pure, Pure::Custom(_)),
            _ => true,
        }
    }

    pub(crate) fn row_fields(&self) -> &[Field] {
        self.rows.as_ref().map_or(&[], |rows| &rows.fields)
    }

    /// The rows that lead somewhere. JSON must give them, if only as an empty list.
    pub(crate) fn essential_rows(&self) -> Option<&Rows> {
        self.rows.as_ref().filter(|rows| rows.fields.iter().any(|it| it.role == Role::Exit))
    }

    /// The field that a cell belongs to.
    pub(crate) fn field(&self, cell: usize) -> &Field {
        self.fields.get(cell).unwrap_or_else(|| {
            let row = self.row_fields();
            &row[(cell - self.fields.len()) % row.len()]
        })
    }

    /// The field of each cell in turn. With rows it never ends.
    pub(crate) fn cell_fields(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().chain(self.row_fields().iter().cycle())
    }

    pub(crate) fn position(&self, field: &str) -> Option<usize> {
        self.fields.iter().position(|it| it.name == field)
    }

    /// The number of the first port that has a cell: input 0 of most blocks is their event.
    pub(crate) fn first_port(&self, side: Side) -> usize {
        usize::from(side == Side::Input && self.kind.receives_event())
    }

    /// The cell behind a port, if a block had rows enough.
    pub(crate) fn cell_of_port(&self, side: Side, port: usize) -> Option<usize> {
        let index = port.checked_sub(self.first_port(side))?;
        let Some(index) = index.checked_sub(ports(&self.fields, side).count()) else {
            return ports(&self.fields, side).nth(index);
        };
        let row = self.row_fields();
        let per_row = ports(row, side).count();
        let rows_before = index.checked_div(per_row)?.checked_mul(row.len())?;
        rows_before.checked_add(self.fields.len() + ports(row, side).nth(index % per_row)?)
    }

    /// The port number of one of the cells that are in no row.
    pub(crate) fn output_port(&self, cell: usize) -> usize {
        ports(&self.fields[..cell], Side::Output).count()
    }
}

/// The positions of the fields that are ports on one side.
fn ports(fields: &[Field], side: Side) -> impl Iterator<Item = usize> {
    (0..fields.len()).filter(move |&index| fields[index].side() == Some(side))
}
