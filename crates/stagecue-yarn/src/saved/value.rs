//! A value as a save holds it.

use serde::{Deserialize, Serialize};

use crate::program::{Origin, Value};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum SavedValue {
    Bool(bool),
    Number(f32),
    String(String),
    /// A string from the game, which is never read as markup.
    Text(String),
    /// By name, as an edit may change its raw value.
    Case(String),
}

impl SavedValue {
    pub(super) fn of(value: &Value) -> Self {
        match value {
            Value::Bool(truth) => Self::Bool(*truth),
            Value::Number(number) => Self::Number(*number),
            Value::String(text, Origin::Script) => Self::String(text.to_string()),
            Value::String(text, Origin::Game) => Self::Text(text.to_string()),
        }
    }

    /// A case means nothing without its enum.
    pub(super) fn to_raw(&self) -> Option<Value> {
        Some(match self {
            Self::Bool(truth) => Value::Bool(*truth),
            Self::Number(number) => Value::Number(*number),
            Self::String(text) => Value::written(&**text),
            Self::Text(text) => Value::String((**text).into(), Origin::Game),
            Self::Case(_) => return None,
        })
    }
}
