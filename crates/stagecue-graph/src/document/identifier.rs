//! What a variable, a port or a function may be called.

use unicode_ident::{is_xid_continue, is_xid_start};

pub(crate) const KEYWORDS: [&str; 5] = ["and", "or", "not", "true", "false"];

/// Whether an expression could refer to a variable of this name.
pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(starts_name) && name.chars().all(is_xid_continue) && !KEYWORDS.contains(&name)
}

pub(crate) fn starts_name(c: char) -> bool {
    c == '_' || is_xid_start(c)
}
