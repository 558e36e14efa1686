//! The shapes of a catalog as plain data.

use crate::catalog::{Catalog, Field, Kind, Rows, Shape};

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
    pub fields: Vec<Field>,
    /// The fields that it repeats.
    pub rows: Option<Rows>,
}

impl BlockKind {
    /// Every kind in `catalog`.
    pub fn all(catalog: &Catalog) -> Vec<Self> {
        catalog.shapes().map(Self::of).collect()
    }

    fn of(shape: &Shape) -> Self {
        Self {
            name: shape.short_name().to_owned(),
            json_name: shape.is_json_node().then(|| shape.json_name()),
            doc: shape.doc.clone(),
            is_pure: matches!(shape.kind, Kind::Pure(_)),
            receives_event: shape.kind.receives_event(),
            fields: shape.fields.clone(),
            rows: shape.rows.clone(),
        }
    }
}
