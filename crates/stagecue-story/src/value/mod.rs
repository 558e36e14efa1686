//! The values that pass between a story and the game, and their types.

pub(crate) mod action;
pub(crate) mod scalar;

use std::fmt;
use std::sync::Arc;

use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize, Serializer};

use self::scalar::Scalar;
use crate::report::wording::quoted;

/// What a variable holds or an expression gives. In JSON it is the bare value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A finite number. A story refuses NaN and the infinities, which a save could not hold.
    Float(f64),
    /// Text, shared so that it is cheap to pass around.
    String(Arc<str>),
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Int(value) => serializer.serialize_i64(*value),
            Self::Float(value) => serializer.serialize_f64(*value),
            Self::String(value) => serializer.serialize_str(value),
        }
    }
}

/// By hand, as the derived one words an error for each variant that it tries.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(BareValue)
    }
}

struct BareValue;

impl Visitor<'_> for BareValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a bool, an int, a float or a string")
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Int(value))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Value, E> {
        Ok(value.try_into().map_or(Value::Float(value as f64), Value::Int))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Value, E> {
        Ok(Value::Float(value))
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Value, E> {
        Ok(Value::String(value.into()))
    }
}

/// The type of a variable or a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Type {
    /// [`Value::Bool`].
    Bool,
    /// [`Value::Int`].
    Int,
    /// [`Value::Float`]. An int is accepted too, and converted.
    Float,
    /// [`Value::String`].
    String,
    /// Any value. Whatever uses it checks its type while running.
    Any,
}

/// A value that is not of the type that was wanted, or is not finite.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unfit {
    /// The value.
    pub value: Value,
    /// The type that was wanted.
    pub wanted: Type,
}

impl Value {
    /// The value as a Rust type, unless it is of another type or out of range.
    pub fn get<T: Scalar>(&self) -> Option<T> {
        T::from_value(self)
    }

    /// The text of a string.
    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// Its type, which is never [`Type::Any`].
    #[inline]
    pub fn ty(&self) -> Type {
        match self {
            Self::Bool(_) => Type::Bool,
            Self::Int(_) => Type::Int,
            Self::Float(_) => Type::Float,
            Self::String(_) => Type::String,
        }
    }

    /// The value as a variable or port of type `wanted` holds it.
    ///
    /// # Errors
    ///
    /// If that type does not [accept](Type::accepts) it, or it is not finite.
    #[inline]
    pub fn fit(self, wanted: Type) -> Result<Self, Unfit> {
        match self {
            Self::Float(number) if !number.is_finite() => Err(Unfit { value: self, wanted }),
            Self::Int(number) if wanted == Type::Float => Ok(Self::Float(number as f64)),
            _ if wanted.accepts(self.ty()) => Ok(self),
            _ => Err(Unfit { value: self, wanted }),
        }
    }

    /// Like [`get`](Self::get), with an error to show.
    ///
    /// # Errors
    ///
    /// If it is of another type or out of range.
    #[inline]
    pub fn expect<T: Scalar>(&self) -> Result<T, Unfit> {
        self.get().ok_or_else(|| Unfit { value: self.clone(), wanted: T::TYPE })
    }

    /// Like [`as_str`](Self::as_str), with an error to show.
    ///
    /// # Errors
    ///
    /// If it is not a string.
    #[inline]
    pub fn expect_str(&self) -> Result<&str, Unfit> {
        self.as_str().ok_or_else(|| Unfit { value: self.clone(), wanted: Type::String })
    }
}

/// A float holds 15 decimal digits for certain. Those after them make 0.1 + 0.2 another number than 0.3.
fn without_noise(number: f64) -> f64 {
    format!("{number:.14e}").parse().ok().filter(|it: &f64| it.is_finite()).unwrap_or(number)
}

/// The value as text shows it: `true`, `3`, `0.5` to 15 significant digits, or the string itself.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Float(value) => without_noise(*value).fmt(f),
            Self::String(value) => value.fmt(f),
        }
    }
}

impl Type {
    /// Whether a value of type `given` may stand where this type is wanted.
    #[inline]
    pub fn accepts(self, given: Self) -> bool {
        self == given
            || matches!((self, given), (Self::Any, _) | (_, Self::Any) | (Self::Float, Self::Int))
    }
}

/// The type as a message names it, such as `an int`.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bool => "a bool",
            Self::Int => "an int",
            Self::Float => "a float",
            Self::String => "a string",
            Self::Any => "a value",
        })
    }
}

impl fmt::Display for Unfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Value::Float(number) if !number.is_finite() => {
                write!(f, "{number} is not a finite number")
            }
            value => {
                let shown = quoted(&value.to_string());
                write!(f, "expected {}, but {shown} is {}", self.wanted, value.ty())
            }
        }
    }
}

impl std::error::Error for Unfit {}
