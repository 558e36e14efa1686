//! The kinds of block that graphs may use.

pub(crate) mod blocks;
mod core;
mod functions;
mod listing;
mod shape;
mod signature;

use std::fmt;
use std::sync::{Arc, LazyLock};

use foldhash::HashMap;
use stagecue_story::wording::quoted;

pub(crate) use functions::{FUNCTIONS, allow_string};
pub use shape::{Field, Layout, Role, Rows, Setting, Styling};
pub(crate) use shape::{Kind, Pure, Shape, Side};
pub use signature::{CatalogError, Port, Signature};

static CORE: LazyLock<Catalog> = LazyLock::new(|| {
    let mut catalog = Catalog { shapes: Vec::new(), by_name: HashMap::default() };
    core::shapes().into_iter().for_each(|shape| catalog.insert(shape));
    catalog
});

/// The names and ports of the `core` library and of a game's own blocks, without their behaviour.
/// It is all that checking, converting and drawing need.
#[derive(Clone)]
pub struct Catalog {
    shapes: Vec<Arc<Shape>>,
    /// By every usual spelling, and always by the full name in lower case.
    by_name: HashMap<String, Arc<Shape>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Purity {
    Pure,
    Awaits,
}

impl Catalog {
    /// The `core` library alone.
    pub fn new() -> Self {
        CORE.clone()
    }

    /// Adds a block. Pure blocks and the others are each numbered from 0 as they are added.
    pub(crate) fn register(
        &mut self,
        signature: Signature,
        purity: Purity,
    ) -> Result<(), CatalogError> {
        let count = |like: fn(Kind) -> bool| self.shapes().filter(|it| like(it.kind)).count();
        let shape = signature.into_shape(match purity {
            Purity::Pure => {
                Kind::Pure(Pure::Custom(count(|it| matches!(it, Kind::Pure(Pure::Custom(_))))))
            }
            Purity::Awaits => Kind::Custom(count(|it| matches!(it, Kind::Custom(_)))),
        })?;
        if self.find(&shape.name).is_some() {
            return Err(CatalogError(format!("{} is already registered", quoted(&shape.name))));
        }
        self.insert(shape);
        Ok(())
    }

    fn insert(&mut self, shape: Shape) {
        let shape = Arc::new(shape);
        for name in [shape.name.to_lowercase(), shape.short_name().to_owned(), shape.json_name()] {
            self.by_name.insert(name, shape.clone());
        }
        self.shapes.push(shape);
    }

    /// Finds a block in any letter case. A bare name is in `core`.
    pub(crate) fn find(&self, name: &str) -> Option<&Arc<Shape>> {
        self.by_name.get(name).or_else(|| self.by_name.get(&name.to_lowercase()))
    }

    pub(crate) fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.shapes.iter().map(|shape| &**shape)
    }
}

/// A block of the `core` library, named in this crate's own code.
pub(crate) fn core_shape(name: &str) -> &'static Arc<Shape> {
    &CORE.by_name[name]
}

pub(crate) fn unknown_shape() -> &'static Arc<Shape> {
    static UNKNOWN: LazyLock<Arc<Shape>> = LazyLock::new(|| Arc::new(core::unknown()));
    &UNKNOWN
}

impl Default for Catalog {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Catalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.shapes().map(|shape| &shape.name)).finish()
    }
}
