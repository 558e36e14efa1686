//! JSON as Yarn's tools read it: with comments, trailing commas and keys in any case.

use jsonc_parser::ast::Value as Json;
use jsonc_parser::{ParseOptions, parse_to_ast};
use serde_json::Value;
use stagecue_story::wording::quoted;
use stagecue_story::{Code, Fault, Source, Span};

pub(super) fn parse(source: &Source) -> Result<Value, Fault> {
    // JSON5's escapes would drop the backslashes of a Windows path.
    let options = ParseOptions {
        allow_missing_commas: false,
        allow_extended_string_escapes: false,
        ..ParseOptions::default()
    };
    let parsed = parse_to_ast(source.text(), &Default::default(), &options).map_err(|error| {
        let at = error.range().start;
        Fault::error((at..at).into(), format!("this is not JSON: {}", error.kind()))
            .code(Code::SYNTAX)
            .help("look for a missing comma, quote or bracket; in a path, write `/`")
    })?;
    let fault = || Fault::error(Span::default(), "expected a JSON object").help("write `{ … }`");
    parsed.value.map(plain).filter(Value::is_object).ok_or_else(fault)
}

/// The parser has refused what nests too deep for this.
fn plain(json: Json<'_>) -> Value {
    match json {
        Json::Object(it) => {
            it.properties.into_iter().map(|it| (it.name.into_string(), plain(it.value))).collect()
        }
        Json::Array(it) => it.elements.into_iter().map(plain).collect(),
        Json::StringLit(it) => it.value.into(),
        Json::NumberLit(it) => it.value.parse().unwrap_or_else(|_| it.value.into()),
        Json::BooleanLit(it) => it.value.into(),
        Json::NullKeyword(_) => Value::Null,
    }
}

/// A key that holds `null` counts as left out.
pub(super) fn field<'a>(object: &'a Value, key: &str) -> Option<&'a Value> {
    let mut fields = object.as_object()?.iter();
    fields.find(|(name, value)| name.eq_ignore_ascii_case(key) && !value.is_null()).map(|it| it.1)
}

/// Where a key or a string first stands, to point at.
pub(super) fn span_of(source: &Source, text: &str) -> Span {
    let wanted = format!("\"{text}\"").to_ascii_lowercase();
    let found = source.text().to_ascii_lowercase().find(&wanted);
    found.map_or(Span::default(), |at| (at..at + wanted.len()).into())
}

pub(super) fn unfit(source: &Source, key: &str, wanted: &str) -> Fault {
    Fault::error(span_of(source, key), format!("{} has a value of the wrong kind", quoted(key)))
        .help(format!("write {wanted}"))
}

/// One string, or a list of them.
pub(super) fn strings<'a>(
    source: &Source,
    object: &'a Value,
    key: &str,
) -> Result<Option<Vec<&'a str>>, Fault> {
    let Some(value) = field(object, key) else { return Ok(None) };
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let strings: Option<_> = items.iter().map(Value::as_str).collect();
    strings.map(Some).ok_or_else(|| unfit(source, key, "a list of strings"))
}
