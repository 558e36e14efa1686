//! The `$` tags, which saves hold, so they must never change.

use super::encoded::Node;
use crate::base::error::{Error, ErrorKind};

pub(super) const FLOAT: &str = "$float";
pub(super) const INT: &str = "$int";
pub(super) const MAP: &str = "$map";
pub(super) const SOME: &str = "$some";

/// If any crate turns on serde_json's `arbitrary_precision`, a number is a struct with this field.
pub(super) const WRAPPED_NUMBER: &str = "$serde_json::private::Number";

pub(super) type Fault = serde_json::Error;

/// The key and the value of an object that has one key, if that begins with `$`.
#[inline]
fn dollar_entry(node: Node<'_>) -> Option<(&str, Node<'_>)> {
    let Node::Object(mut items) = node else { return None };
    let key = items.next()?.as_text().filter(|key| key.starts_with('$'))?;
    let content = items.next()?;
    items.is_empty().then_some((key, content))
}

/// The tag and content of a value from the table above.
#[inline]
pub(super) fn tagged(node: Node<'_>) -> Option<(&str, Node<'_>)> {
    dollar_entry(node).filter(|(tag, _)| [FLOAT, INT, MAP, SOME].contains(tag))
}

/// The number that an object with a [`WRAPPED_NUMBER`] stands for.
pub(super) fn unwrapped_number(node: Node<'_>) -> Option<Node<'static>> {
    let digits = dollar_entry(node).filter(|(key, _)| *key == WRAPPED_NUMBER)?.1.as_text()?;
    let whole = digits.parse().map(Node::Unsigned).or_else(|_| digits.parse().map(Node::signed));
    whole.ok().or_else(|| digits.parse().ok().filter(|it: &f64| it.is_finite()).map(Node::Float))
}

#[cold]
pub(super) fn bad_value(fault: Fault) -> Error {
    ErrorKind::BadValue { reason: fault.to_string() }.into()
}
