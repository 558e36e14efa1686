//! Values as attributes. Where the type is open, the spelling decides it.

use stagecue_story::{Type, Value};

use crate::document::problem::Problem;
use crate::document::value::{read_number, spelled};

/// Reads a value for a place of type `ty`. Whether it fits there is for the checker to say.
pub(super) fn read(text: &str, ty: Type) -> Result<Value, Problem> {
    if ty == Type::String {
        return Ok(text.into());
    }
    let bare = text.trim();
    let digits = bare.trim_start_matches(['-', '+']).trim_start_matches('.');
    Ok(match bare {
        _ if bare.eq_ignore_ascii_case("true") || (ty, bare) == (Type::Bool, "1") => true.into(),
        _ if bare.eq_ignore_ascii_case("false") || (ty, bare) == (Type::Bool, "0") => false.into(),
        _ if digits.starts_with(|c: char| c.is_ascii_digit()) && bare.parse::<f64>().is_ok() => {
            read_number(bare)?
        }
        _ => text.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')).unwrap_or(text).into(),
    })
}

/// Reads a value that must have type `ty`.
pub(super) fn read_exactly(text: &str, ty: Type) -> Result<Value, Problem> {
    Ok(read(text, ty)?.fit(ty)?)
}

pub(super) fn write(value: &Value, ty: Type) -> String {
    match value {
        Value::String(text) if ty != Type::String => format!("'{text}'"),
        other => spelled(other),
    }
}

/// Reads a block's id or a port's number.
pub(super) fn decimal(text: &str) -> Option<u64> {
    text.trim().parse().ok()
}
