//! The shapes of a catalog as plain data.

use stagecue_story::{Type, Value};

use crate::catalog::{Catalog, Field, Kind, Layout, Role, Setting, Shape};

/// A kind of block.
#[derive(Clone, Debug, Default)]
pub struct BlockKind {
    /// Its `type` in `.c11r`.
    pub name: String,
    /// Its `type` in JSON, if it can be a node there.
    pub json_name: Option<String>,
    /// What it does.
    pub doc: String,
    /// Whether it only computes a value.
    pub is_pure: bool,
    /// Whether its input 0 is an event.
    pub receives_event: bool,
    /// Its own fields, in port order.
    pub fields: Vec<FieldKind>,
    /// The fields that it repeats.
    pub rows: Option<RowsKind>,
}

/// Fields that a block repeats, such as a choice's options.
#[derive(Clone, Debug)]
pub struct RowsKind {
    /// The key in JSON.
    pub plural: &'static str,
    /// The element in `.c11r`.
    pub singular: &'static str,
    /// How JSON writes them.
    pub layout: RowLayout,
    /// The fields of each, in port order.
    pub fields: Vec<FieldKind>,
}

/// How JSON writes rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowLayout {
    /// A list of objects.
    Objects,
    /// A list of the one field's values.
    Values,
    /// An object from the first field to the second, or a list of the second alone.
    Named,
}

/// A port or a setting.
#[derive(Clone, Debug)]
pub struct FieldKind {
    /// Its key or attribute.
    pub name: String,
    /// What it is for.
    pub doc: String,
    /// The icon that the game gave it.
    pub icon: Option<String>,
    /// What is written in it.
    pub holds: Holds,
    /// Whether a block is at fault without it.
    pub is_required: bool,
    /// What it is unless given.
    pub default: Option<Value>,
}

/// What is written in a field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holds {
    /// A value input: an expression in JSON, a literal in `.c11r`.
    Input(Type),
    /// A value input that is text with `{expressions}`.
    Text,
    /// A value output, and the variable to store it in.
    Output(Type),
    /// An event output.
    Exit,
    /// Any string.
    Word,
    /// A list of strings.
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

impl BlockKind {
    /// Every kind in `catalog`.
    pub fn all(catalog: &Catalog) -> Vec<Self> {
        catalog.shapes().map(Self::of).collect()
    }

    fn of(shape: &Shape) -> Self {
        let fields = |fields: &[Field]| fields.iter().map(FieldKind::of).collect();
        Self {
            name: shape.short_name().to_owned(),
            json_name: shape.is_json_node().then(|| shape.json_name()),
            doc: shape.doc.clone(),
            is_pure: matches!(shape.kind, Kind::Pure(_)),
            receives_event: shape.kind.receives_event(),
            fields: fields(&shape.fields),
            rows: shape.rows.as_ref().map(|rows| RowsKind {
                plural: rows.plural,
                singular: rows.singular,
                layout: match rows.layout {
                    Layout::Objects => RowLayout::Objects,
                    Layout::Values => RowLayout::Values,
                    Layout::Named => RowLayout::Named,
                },
                fields: fields(&rows.fields),
            }),
        }
    }
}

impl FieldKind {
    fn of(field: &Field) -> Self {
        let holds = match field.role {
            Role::Input(ty) => Holds::Input(ty),
            Role::Text(_) => Holds::Text,
            Role::Output(ty) => Holds::Output(ty),
            Role::Exit => Holds::Exit,
            Role::Setting(Setting::OneOf(words)) => Holds::OneOf(words),
            Role::Setting(Setting::Flag) => Holds::Flag,
            Role::Setting(Setting::Literal) => Holds::Literal,
            Role::Setting(Setting::Variable) => Holds::Variable,
            Role::Setting(Setting::Node) => Holds::Node,
            Role::Setting(Setting::Words) => Holds::Words,
            Role::Setting(Setting::Word) => Holds::Word,
        };
        let Field { name, doc, icon, required, default, .. } = field.clone();
        Self { name, doc, icon, holds, is_required: required, default }
    }
}
