//! The operators and functions of the `core` library: how each is written, typed and computed.

use std::cmp::Ordering;

use stagecue_story::{Type, Value};

use crate::document::limits;
use crate::document::problem::{Cause, Problem};
use crate::document::value::{are_comparable, compare, read_number};

type Computed = Result<Value, Problem>;

#[derive(Debug)]
pub(crate) struct Function {
    pub block: &'static str,
    /// The operator or the function's name in an expression.
    pub written: &'static str,
    pub doc: &'static str,
    pub inputs: &'static [(&'static str, Type)],
    pub gives: Gives,
    /// Takes one value for each input.
    pub compute: fn(&[Value]) -> Computed,
}

/// How a function's type follows from its inputs' types.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Gives {
    Always(Type),
    /// An int if all inputs are ints, otherwise a float.
    Number,
    /// Like `Number`, but two strings give a string.
    Sum,
    /// A bool, from two inputs of like types.
    Equality,
    /// A bool, from two numbers or two strings.
    Order,
}

impl Gives {
    pub(crate) fn port(self) -> Type {
        match self {
            Self::Always(ty) => ty,
            Self::Number | Self::Sum => Type::Any,
            Self::Equality | Self::Order => Type::Bool,
        }
    }

    /// The type of the result, unless the inputs do not go together.
    pub(crate) fn apply(self, inputs: &[Type]) -> Option<Type> {
        let alike = || are_comparable(inputs[0], inputs[1]);
        let ordered = || alike() && !inputs.contains(&Type::Bool);
        let widest = |among: &[Type]| among.iter().copied().find(|ty| inputs.contains(ty));
        match self {
            Self::Always(ty) => Some(ty),
            Self::Number => widest(&[Type::Float, Type::Any, Type::Int]).or(Some(Type::Any)),
            Self::Sum if ordered() => widest(&[Type::String, Type::Float, Type::Any, Type::Int]),
            Self::Equality if alike() => Some(Type::Bool),
            Self::Order if ordered() => Some(Type::Bool),
            _ => None,
        }
    }
}

const ANY: &[(&str, Type)] = &[("value", Type::Any)];
const TWO_VALUES: &[(&str, Type)] = &[("a", Type::Any), ("b", Type::Any)];
const NUMBER: &[(&str, Type)] = &[("value", Type::Float)];
const TWO_NUMBERS: &[(&str, Type)] = &[("a", Type::Float), ("b", Type::Float)];
const BOUNDED: &[(&str, Type)] =
    &[("value", Type::Float), ("low", Type::Float), ("high", Type::Float)];
const TRUTH: &[(&str, Type)] = &[("value", Type::Bool)];
const TEXT: &[(&str, Type)] = &[("text", Type::String)];
const SEARCH: &[(&str, Type)] = &[("text", Type::String), ("part", Type::String)];
const SWAP: &[(&str, Type)] =
    &[("text", Type::String), ("from", Type::String), ("to", Type::String)];
const SLICE: &[(&str, Type)] =
    &[("text", Type::String), ("start", Type::Int), ("length", Type::Int)];

macro_rules! functions {
    ($(#[doc = $doc:literal] $block:ident $written:literal $inputs:ident -> $gives:expr, $compute:expr;)*) => {{
        use Gives::{Always, Equality, Number, Order, Sum};
        &[$(Function {
            block: stringify!($block),
            written: $written,
            doc: $doc.trim_ascii(),
            inputs: $inputs,
            gives: $gives,
            compute: $compute,
        }),*]
    }};
}

pub(crate) static FUNCTIONS: &[Function] = functions! {
    /// Adds numbers, or joins strings.
    Add "+" TWO_VALUES -> Sum, add;
    /// Takes `b` from `a`.
    Subtract "-" TWO_NUMBERS -> Number, |v| arithmetic(v, i64::checked_sub, |a, b| a - b);
    /// Multiplies.
    Multiply "*" TWO_NUMBERS -> Number, |v| arithmetic(v, i64::checked_mul, |a, b| a * b);
    /// Divides. Ints truncate toward zero.
    Divide "/" TWO_NUMBERS -> Number, |v| divide(v, i64::checked_div, |a, b| a / b);
    /// What division leaves, with the sign of `a`.
    Remainder "%" TWO_NUMBERS -> Number, |v| divide(v, |a, b| Some(a.wrapping_rem(b)), |a, b| a % b);
    /// Changes the sign.
    Negate "-" NUMBER -> Number, |v| unary(&v[0], i64::checked_neg, |a| -a);
    /// Whether two values are equal.
    Equal "==" TWO_VALUES -> Equality, |v| Ok(order(v)?.is_eq().into());
    /// Whether two values differ.
    NotEqual "!=" TWO_VALUES -> Equality, |v| Ok(order(v)?.is_ne().into());
    /// Whether `a` comes before `b`.
    Less "<" TWO_VALUES -> Order, |v| Ok(order(v)?.is_lt().into());
    /// Whether `a` does not come after `b`.
    LessOrEqual "<=" TWO_VALUES -> Order, |v| Ok(order(v)?.is_le().into());
    /// Whether `a` comes after `b`.
    Greater ">" TWO_VALUES -> Order, |v| Ok(order(v)?.is_gt().into());
    /// Whether `a` does not come before `b`.
    GreaterOrEqual ">=" TWO_VALUES -> Order, |v| Ok(order(v)?.is_ge().into());
    /// The opposite.
    Not "not" TRUTH -> Always(Type::Bool), |v| Ok((!v[0].expect::<bool>()?).into());
    /// The number without its sign.
    Abs "abs" NUMBER -> Number, |v| unary(&v[0], i64::checked_abs, f64::abs);
    /// The smaller number.
    Min "min" TWO_NUMBERS -> Number, min;
    /// The larger number.
    Max "max" TWO_NUMBERS -> Number, max;
    /// The number, held between two bounds.
    Clamp "clamp" BOUNDED -> Number, clamp;
    /// Rounds down to an int.
    Floor "floor" NUMBER -> Always(Type::Int), |v| whole(&v[0], f64::floor);
    /// Rounds up to an int.
    Ceil "ceil" NUMBER -> Always(Type::Int), |v| whole(&v[0], f64::ceil);
    /// Rounds to the nearest int, and halves away from zero.
    Round "round" NUMBER -> Always(Type::Int), |v| whole(&v[0], f64::round);
    /// The square root.
    Sqrt "sqrt" NUMBER -> Always(Type::Float), |v| finite(v[0].expect::<f64>()?.sqrt());
    /// `a` to the power of `b`.
    Pow "pow" TWO_NUMBERS -> Number, pow;
    /// Converts to an int, dropping any fraction.
    Int "int" ANY -> Always(Type::Int), |v| whole(&numeric(&v[0])?, f64::trunc);
    /// Converts to a float.
    Float "float" ANY -> Always(Type::Float), |v| Ok(numeric(&v[0])?.fit(Type::Float)?);
    /// Converts to a string.
    Str "str" ANY -> Always(Type::String), |v| Ok(v[0].to_string().into());
    /// How many characters a string has.
    Len "len" TEXT -> Always(Type::Int), |v| Ok((v[0].expect_str()?.chars().count() as i64).into());
    /// In upper case.
    Upper "upper" TEXT -> Always(Type::String), |v| Ok(v[0].expect_str()?.to_uppercase().into());
    /// In lower case.
    Lower "lower" TEXT -> Always(Type::String), |v| Ok(v[0].expect_str()?.to_lowercase().into());
    /// Without white space at either end.
    Trim "trim" TEXT -> Always(Type::String), |v| Ok(v[0].expect_str()?.trim().into());
    /// Whether the part is in the text.
    Contains "contains" SEARCH -> Always(Type::Bool), |v| search(v, |a, b| a.contains(b));
    /// Whether the text starts with the part.
    StartsWith "starts_with" SEARCH -> Always(Type::Bool), |v| search(v, |a, b| a.starts_with(b));
    /// Whether the text ends with the part.
    EndsWith "ends_with" SEARCH -> Always(Type::Bool), |v| search(v, |a, b| a.ends_with(b));
    /// The text with every `from` changed to `to`.
    Replace "replace" SWAP -> Always(Type::String), replace;
    /// At most `length` characters from `start`, counting from 0.
    Substring "substring" SLICE -> Always(Type::String), substring;
};

/// Refuses a string before it is built, since a loop that doubles one soon takes all memory.
#[inline]
pub(crate) fn allow_string(bytes: usize) -> Result<(), Problem> {
    if bytes > limits::STRING_BYTES {
        return Err(Cause::LongString.into());
    }
    Ok(())
}

#[cold]
fn overflow(ty: Type) -> Problem {
    Cause::TooLarge { what: "overflow: the result".to_owned(), ty }.into()
}

fn checked(result: Option<i64>) -> Computed {
    result.map(Value::Int).ok_or_else(|| overflow(Type::Int))
}

fn finite(result: f64) -> Computed {
    match result {
        _ if result.is_nan() => Err(Cause::NotReal.into()),
        _ if result.is_infinite() => Err(overflow(Type::Float)),
        // Adding zero turns -0, which no player should see, into 0.
        _ => Ok(Value::Float(result + 0.0)),
    }
}

fn unary(value: &Value, int: fn(i64) -> Option<i64>, float: fn(f64) -> f64) -> Computed {
    if let Value::Int(a) = *value { checked(int(a)) } else { finite(float(value.expect()?)) }
}

fn arithmetic(
    v: &[Value],
    int: fn(i64, i64) -> Option<i64>,
    float: fn(f64, f64) -> f64,
) -> Computed {
    match (&v[0], &v[1]) {
        (&Value::Int(a), &Value::Int(b)) => checked(int(a, b)),
        (a, b) => finite(float(a.expect()?, b.expect()?)),
    }
}

fn add(v: &[Value]) -> Computed {
    let Value::String(a) = &v[0] else { return arithmetic(v, i64::checked_add, |a, b| a + b) };
    let b = v[1].expect_str()?;
    allow_string(a.len() + b.len())?;
    Ok(Value::String([a, b].concat().into()))
}

fn divide(v: &[Value], int: fn(i64, i64) -> Option<i64>, float: fn(f64, f64) -> f64) -> Computed {
    if v[1].expect::<f64>()? == 0.0 {
        return Err(Cause::DivisionByZero.into());
    }
    arithmetic(v, int, float)
}

fn order(v: &[Value]) -> Result<Ordering, Problem> {
    compare(&v[0], &v[1]).ok_or_else(|| Cause::Incomparable(v[0].ty(), v[1].ty()).into())
}

fn min(v: &[Value]) -> Computed {
    arithmetic(v, |a, b| Some(a.min(b)), f64::min)
}

fn max(v: &[Value]) -> Computed {
    arithmetic(v, |a, b| Some(a.max(b)), f64::max)
}

fn clamp(v: &[Value]) -> Computed {
    if order(&v[1..])?.is_gt() {
        return Err(Cause::ReversedBounds(v[1].clone(), v[2].clone()).into());
    }
    min(&[max(v)?, v[2].clone()])
}

fn pow(v: &[Value]) -> Computed {
    if let [Value::Int(_), Value::Int(..0)] = v {
        return Err(Cause::NegativePower.into());
    }
    arithmetic(v, |a, b| a.checked_pow(b.try_into().ok()?), f64::powf)
}

fn whole(value: &Value, round: fn(f64) -> f64) -> Computed {
    if let Value::Int(_) = value {
        return Ok(value.clone());
    }
    let rounded = round(value.expect()?);
    checked((i64::MIN as f64..i64::MAX as f64).contains(&rounded).then_some(rounded as i64))
}

fn numeric(value: &Value) -> Computed {
    match value {
        Value::Bool(truth) => Ok(Value::Int(i64::from(*truth))),
        Value::String(text) => read_number(text.trim())
            .map_err(|_| Cause::Misspelt { text: text.to_string(), wanted: "a number" }.into()),
        number => Ok(number.clone()),
    }
}

fn search(v: &[Value], test: fn(&str, &str) -> bool) -> Computed {
    Ok(test(v[0].expect_str()?, v[1].expect_str()?).into())
}

fn replace(v: &[Value]) -> Computed {
    let (text, from, to) = (v[0].expect_str()?, v[1].expect_str()?, v[2].expect_str()?);
    let matches = text.matches(from).count();
    allow_string(
        matches.saturating_mul(to.len()).saturating_add(text.len() - matches * from.len()),
    )?;
    Ok(text.replace(from, to).into())
}

fn substring(v: &[Value]) -> Computed {
    let count = |value: &Value| match value.expect::<i64>()? {
        ..0 => Err(Problem::from(Cause::Negative("a number for `substring`", value.clone()))),
        count => Ok(usize::try_from(count).unwrap_or(usize::MAX)),
    };
    let part: String = v[0].expect_str()?.chars().skip(count(&v[1])?).take(count(&v[2])?).collect();
    Ok(part.into())
}
