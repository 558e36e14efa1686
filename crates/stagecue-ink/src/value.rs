//! The values that pass between a story and the game, and how ink writes them in JSON.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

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

/// The value of every list item, by its `list.item`.
pub(crate) type ListItems = BTreeMap<String, i32>;

/// A value as exports and saves spell it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "an ink value")]
pub(crate) enum Stored {
    Bool(bool),
    Int(i32),
    Float(f32),
    /// Text after a `^`, a line break, or the `void` that a function returns.
    Text(String),
    List {
        list: ListItems,
        /// The lists that an empty one may take items from.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        origins: Vec<String>,
    },
    Target {
        #[serde(rename = "^->")]
        path: String,
    },
    /// A `ref` parameter.
    Reference {
        #[serde(rename = "^var")]
        name: String,
        /// 0 for a global, and otherwise the frame of the call stack, counted from 1.
        #[serde(rename = "ci")]
        frame: usize,
    },
    /// On its way into an option.
    Tag {
        #[serde(rename = "#")]
        tag: String,
    },
}

impl Stored {
    pub(crate) fn of(value: Value, items: &ListItems) -> Result<Self, String> {
        Ok(match value {
            Value::Bool(value) => Self::Bool(value),
            Value::Int(value) => Self::Int(value),
            Value::Float(value) if value.is_finite() => Self::Float(value),
            Value::Float(value) => return Err(format!("{value} is not a finite number")),
            Value::String(text) => Self::Text(format!("^{text}")),
            Value::List(names) => {
                let item = |name: String| match items.get(&name) {
                    Some(value) => Ok((name, *value)),
                    None => Err(format!("the story has no list item `{name}`; write `list.item`")),
                };
                let list = names.into_iter().map(item).collect::<Result<_, _>>()?;
                Self::List { list, origins: Vec::new() }
            }
        })
    }

    pub(crate) fn to_value(&self) -> Value {
        match self {
            Self::Bool(value) => Value::Bool(*value),
            Self::Int(value) => Value::Int(*value),
            Self::Float(value) => Value::Float(*value),
            Self::Text(text) => text.strip_prefix('^').unwrap_or(text).into(),
            Self::Target { path: text }
            | Self::Reference { name: text, .. }
            | Self::Tag { tag: text } => text.clone().into(),
            Self::List { list, .. } => {
                let mut names = Vec::from_iter(list.keys().cloned());
                names.sort_by_key(|name| list[name]);
                Value::List(names)
            }
        }
    }

    pub(crate) fn is_void(&self) -> bool {
        matches!(self, Self::Text(text) if text == "void")
    }

    /// Refuses what no variable can hold.
    pub(crate) fn check(&self) -> Result<(), String> {
        match self {
            Self::Float(value) if !value.is_finite() => Err("a number is too large".to_owned()),
            Self::Text(text) if !(text.starts_with('^') || text == "\n") => {
                Err(format!("`{text}` is not an ink value"))
            }
            Self::Tag { tag } => Err(format!("the tag `{tag}` is not an ink value")),
            Self::List { list, .. } => match list.keys().find(|name| !name.contains('.')) {
                Some(name) => Err(format!("the item `{name}` belongs to no list")),
                None => Ok(()),
            },
            _ => Ok(()),
        }
    }
}
