//! The values that graphs compute with, and their types.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize};

use crate::report::quoted;

/// What a variable holds or an expression gives. In JSON it is the bare value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
// With a one-byte tag, each move would copy in odd pieces, which stalls the processor.
#[repr(u64)]
pub enum Value {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A finite number. A graph refuses NaN and the infinities, which a save could not hold.
    Float(f64),
    /// Text, shared so that it is cheap to pass around.
    String(Arc<str>),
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

/// A Rust type that stands for one [`Type`] of value.
pub trait Scalar: Sized {
    /// The type that graphs see.
    const TYPE: Type;

    /// This as a value.
    fn to_value(&self) -> Value;

    /// The value as this type, unless it is of another type or out of range.
    fn from_value(value: &Value) -> Option<Self>;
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

    #[inline]
    pub(crate) fn ty(&self) -> Type {
        match self {
            Self::Bool(_) => Type::Bool,
            Self::Int(_) => Type::Int,
            Self::Float(_) => Type::Float,
            Self::String(_) => Type::String,
        }
    }

    /// The value as a variable or port of type `ty` holds it.
    #[inline]
    pub(crate) fn fit(self, ty: Type) -> Result<Self, String> {
        match self {
            Self::Float(number) if !number.is_finite() => {
                Err(format!("{number} is not a finite number"))
            }
            Self::Int(number) if ty == Type::Float => Ok(Self::Float(number as f64)),
            _ if ty.accepts(self.ty()) => Ok(self),
            _ => Err(self.mismatch(ty)),
        }
    }

    pub(crate) fn expect<T: Scalar>(&self) -> Result<T, String> {
        self.get().ok_or_else(|| self.mismatch(T::TYPE))
    }

    pub(crate) fn expect_str(&self) -> Result<&str, String> {
        self.as_str().ok_or_else(|| self.mismatch(Type::String))
    }

    #[cold]
    fn mismatch(&self, wanted: Type) -> String {
        format!("expected {wanted}, but {} is {}", quoted(&self.to_string()), self.ty())
    }

    /// Orders two values, unless their types cannot be compared.
    #[inline]
    pub(crate) fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => Some(a.cmp(b)),
            (Self::Int(a), Self::Int(b)) => Some(a.cmp(b)),
            (Self::String(a), Self::String(b)) => Some(a.cmp(b)),
            _ => self.get::<f64>()?.partial_cmp(&other.get()?),
        }
    }

    /// Reads a number as JSON, XML and expressions all write it: a point or an exponent makes it a
    /// float.
    pub(crate) fn number(digits: &str) -> Result<Self, String> {
        if !digits.contains(['.', 'e', 'E']) {
            return digits
                .parse()
                .map(Self::Int)
                .map_err(|_| format!("{} does not fit a 64-bit int", quoted(digits)));
        }
        let float = digits.parse().ok().filter(|float: &f64| float.is_finite());
        float.map(Self::Float).ok_or_else(|| format!("{} does not fit a float", quoted(digits)))
    }

    /// Like `to_string`, but quicker for a string.
    #[inline]
    pub(crate) fn shown(&self) -> String {
        self.as_str().map_or_else(|| self.to_string(), str::to_owned)
    }

    /// Like `to_string`, but a float always looks like one, so that it reads back as it was.
    pub(crate) fn spelled(&self) -> String {
        if let Self::Float(number) = self { format!("{number:?}") } else { self.to_string() }
    }
}

/// The value as text shows it: `true`, `3`, `0.5`, or the string itself.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Float(value) => value.fmt(f),
            Self::String(value) => value.fmt(f),
        }
    }
}

impl Type {
    #[inline]
    pub(crate) fn accepts(self, given: Self) -> bool {
        self == given
            || matches!((self, given), (Self::Any, _) | (_, Self::Any) | (Self::Float, Self::Int))
    }

    pub(crate) fn compares_with(self, other: Self) -> bool {
        self.accepts(other) || other.accepts(self)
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

impl<T: Scalar> From<T> for Value {
    fn from(scalar: T) -> Self {
        scalar.to_value()
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

macro_rules! scalars {
    ($($rust:ty: $variant:ident, $from:pat => $converted:expr;)*) => {$(
        impl Scalar for $rust {
            const TYPE: Type = Type::$variant;

            fn to_value(&self) -> Value {
                Value::$variant(self.to_owned().into())
            }

            fn from_value(value: &Value) -> Option<Self> {
                match value {
                    $from => $converted,
                    #[allow(unreachable_patterns)]
                    _ => None,
                }
            }
        }
    )*};
    ($($int:ty),*) => {
        scalars!($($int: Int, Value::Int(number) => (*number).try_into().ok();)*);
    };
}

scalars!(i8, i16, i32, u8, u16, u32);
scalars! {
    i64: Int, Value::Int(number) => Some(*number);
    bool: Bool, Value::Bool(truth) => Some(*truth);
    String: String, Value::String(text) => Some(text.to_string());
    f64: Float, number => as_float(number);
    f32: Float, number => as_float(number).map(|wide| wide as f32).filter(|it| it.is_finite());
}

fn as_float(value: &Value) -> Option<f64> {
    match *value {
        Value::Int(number) => Some(number as f64),
        Value::Float(number) => Some(number),
        _ => None,
    }
}
