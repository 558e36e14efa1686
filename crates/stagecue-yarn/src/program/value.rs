//! What an expression gives, and its type.

use std::fmt;
use std::rc::Rc;

use super::EnumId;

/// An enum's case is held as its raw value.
#[derive(Clone, Debug)]
pub(crate) enum Value {
    Bool(bool),
    Number(f32),
    String(Rc<str>, Origin),
}

/// Who made a string. Only what a writer made may supply markup, a speaker, or several words of a
/// command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    Script,
    Game,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Bool,
    Number,
    String,
    Enum(EnumId),
}

impl Value {
    pub(crate) fn written(text: impl Into<Rc<str>>) -> Self {
        Self::String(text.into(), Origin::Script)
    }

    pub(crate) fn raw_type(&self) -> Type {
        match self {
            Self::Bool(_) => Type::Bool,
            Self::Number(_) => Type::Number,
            Self::String(..) => Type::String,
        }
    }

    pub(crate) fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true))
    }

    /// The check has made sure that it is a number.
    pub(crate) fn number(&self) -> f32 {
        if let Self::Number(number) = self { *number } else { f32::NAN }
    }

    /// 0 and -0 are equal, but are shown apart, and divide to opposite infinities.
    pub(crate) fn is_identical_to(&self, other: &Self) -> bool {
        self == other && self.number().to_bits() == other.number().to_bits()
    }

    /// The text of a string, and nothing for any other value.
    pub(crate) fn text(&self) -> &str {
        if let Self::String(text, _) = self { text } else { "" }
    }
}

/// # As the game and the tools see values
impl Value {
    pub(crate) fn from_game(value: &stagecue_story::Value) -> Self {
        match value {
            stagecue_story::Value::Bool(truth) => Self::Bool(*truth),
            stagecue_story::Value::String(text) => Self::String((**text).into(), Origin::Game),
            number => Self::Number(number.get::<f64>().map_or(f32::NAN, |wide| wide as f32)),
        }
    }

    /// A whole number is an int, so that it fits a Rust integer as well as a float.
    pub(crate) fn to_game(&self) -> stagecue_story::Value {
        match self {
            Self::Bool(truth) => (*truth).into(),
            Self::Number(number) if number.abs() < 1e18 && (*number as i64) as f32 == *number => {
                (*number as i64).into()
            }
            Self::Number(number) => (*number).into(),
            Self::String(text, _) => (**text).into(),
        }
    }

    pub(crate) fn from_json(json: &serde_json::Value) -> Option<Self> {
        match json {
            serde_json::Value::Bool(truth) => Some(Self::Bool(*truth)),
            serde_json::Value::String(text) => Some(Self::String((**text).into(), Origin::Game)),
            number => number.as_f64().map(|wide| Self::Number(wide as f32)),
        }
    }

    /// A number that is not finite becomes its name.
    pub(crate) fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Bool(truth) => (*truth).into(),
            Self::Number(number) if number.is_finite() => match self.to_game() {
                stagecue_story::Value::Int(whole) => whole.into(),
                fraction => fraction.get::<f64>().into(),
            },
            Self::Number(_) | Self::String(..) => self.to_string().into(),
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::String(a, _), Self::String(b, _)) => a == b,
            _ => false,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(true) => f.write_str("True"),
            Self::Bool(false) => f.write_str("False"),
            Self::Number(number) => write_number(*number, f),
            Self::String(text, _) => f.write_str(text),
        }
    }
}

/// As .NET prints a float, since that is what writers see in their editors.
fn write_number(number: f32, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    /// Up to here every whole number has an `f32` of its own.
    const EXACT: f32 = 16_777_216.0;
    let (size, whole) = (number.abs(), number as i32);
    if whole != 0 && size <= EXACT && whole as f32 == number {
        return fmt::Display::fmt(&whole, f);
    }
    if number.is_infinite() {
        return f.write_str(if number < 0.0 { "-Infinity" } else { "Infinity" });
    }
    if number.is_nan() || size == 0.0 || (1e-4..1e9).contains(&size) {
        return fmt::Display::fmt(&number, f);
    }
    let scientific = format!("{number:e}");
    let (digits, exponent) = scientific.split_once('e').ok_or(fmt::Error)?;
    write!(f, "{digits}E{:+03}", exponent.parse::<i32>().map_err(|_| fmt::Error)?)
}
