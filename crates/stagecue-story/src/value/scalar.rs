//! The Rust types that stand for values.

use super::{Type, Value};

/// A Rust type that stands for one [`Type`] of value.
pub trait Scalar: Sized {
    /// The type that stories see.
    const TYPE: Type;

    /// This as a value.
    fn to_value(&self) -> Value;

    /// The value as this type, unless it is of another type or out of range.
    fn from_value(value: &Value) -> Option<Self>;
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

            #[inline]
            fn to_value(&self) -> Value {
                Value::$variant(self.to_owned().into())
            }

            #[inline]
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
}

impl Scalar for f32 {
    const TYPE: Type = Type::Float;

    /// By way of its shortest spelling, so that the game's 0.1 is the writer's 0.1.
    fn to_value(&self) -> Value {
        Value::Float(self.to_string().parse().unwrap_or(f64::from(*self)))
    }

    fn from_value(value: &Value) -> Option<Self> {
        as_float(value).map(|wide| wide as f32).filter(|narrow| narrow.is_finite())
    }
}

#[inline]
fn as_float(value: &Value) -> Option<f64> {
    match *value {
        Value::Int(number) => Some(number as f64),
        Value::Float(number) => Some(number),
        _ => None,
    }
}
