//! The values that pass between a story and the game.

use serde::{Deserialize, Serialize};

use crate::export::{List, Program};
use crate::machine::Val;

/// What a variable holds, or a function takes or returns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a bool, an int, a float, a string or a list of items")]
#[non_exhaustive]
pub enum Value {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Int(i32),
    /// A finite number.
    Float(f32),
    /// Text. A divert target also reads as one: its path.
    String(String),
    /// The items of a list in the order of their values, each as `list.item`.
    List(Vec<String>),
}

macro_rules! values_from {
    ($($type:ty => $variant:ident,)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

values_from! {
    bool => Bool,
    i32 => Int,
    f32 => Float,
    String => String,
    &str => String,
}

impl Value {
    /// What a function that returned nothing left in a variable reads as 0, as an unset one does.
    pub(crate) fn of(value: &Val, program: &Program) -> Self {
        match value {
            Val::Bool(value) => Self::Bool(*value),
            Val::Int(value) => Self::Int(*value),
            Val::Float(value) => Self::Float(*value),
            Val::String(text) | Val::LostTarget(text) | Val::Tag(text) => Self::from(&**text),
            Val::Target(pc) => Self::String(program.path_to(*pc)),
            Val::List(list) => {
                Self::List(list.sorted().iter().map(|it| program.lists.full_name(*it)).collect())
            }
            Val::Void | Val::Reference(_) => Self::Int(0),
        }
    }

    pub(crate) fn to_val(&self, program: &Program) -> Result<Val, Unfit> {
        Ok(match self {
            Self::Bool(value) => Val::Bool(*value),
            Self::Int(value) => Val::Int(*value),
            Self::Float(value) if value.is_finite() => Val::Float(*value),
            Self::Float(value) => return Err(Unfit::NotFinite(*value)),
            Self::String(text) => Val::String(text.as_str().into()),
            Self::List(names) => {
                let item = |name: &String| {
                    program.lists.item_by_any_name(name).ok_or_else(|| Unfit::NoItem(name.clone()))
                };
                Val::List(List::new(names.iter().map(item).collect::<Result<_, _>>()?))
            }
        })
    }
}

/// Why a story cannot take a value.
pub(crate) enum Unfit {
    NotFinite(f32),
    NoItem(String),
}

impl std::fmt::Display for Unfit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::NotFinite(value) => write!(f, "{value} is not a finite number"),
            Self::NoItem(name) => {
                write!(f, "the story has no list item `{name}`; write `list.item`")
            }
        }
    }
}
