//! JSON as Yarn's tools read it: with comments, trailing commas and keys in any case.

use serde_json::Value;
use stagecue_story::wording::{quoted, too_many};
use stagecue_story::{Code, Fault, Source, Span};

/// The parser recurses, and has no limit of its own.
const DEPTH: usize = 64;

pub(super) fn parse(source: &Source) -> Result<Value, Fault> {
    let text = source.text();
    let mut deserializer = json5::Deserializer::from_str(text);
    let checked = serde::de::DeserializeSeed::deserialize(Shallow(DEPTH), &mut deserializer);
    let value = checked.and_then(|()| json5::from_str::<Value>(text)).map_err(|error| {
        let at = error.position().map_or(0, |position| {
            let line: usize = text.split_inclusive('\n').take(position.line).map(str::len).sum();
            text[line..].char_indices().nth(position.column).map_or(text.len(), |(at, _)| line + at)
        });
        let problem = error.code().map_or_else(|| error.to_string(), |code| code.to_string());
        Fault::error((at..at).into(), format!("this is not JSON: {problem}"))
            .code(Code::SYNTAX)
            .help("look for a missing comma, quote or bracket")
    })?;
    let fault = || Fault::error(Span::default(), "expected a JSON object").help("write `{ … }`");
    Some(value).filter(Value::is_object).ok_or_else(fault)
}

/// Reads past a value, unless it nests deeper than this.
#[derive(Clone, Copy)]
struct Shallow(usize);

impl Shallow {
    fn inner<E: serde::de::Error>(self) -> Result<Self, E> {
        self.0.checked_sub(1).map(Self).ok_or_else(|| E::custom(too_many("nesting", DEPTH)))
    }
}

impl<'de> serde::de::DeserializeSeed<'de> for Shallow {
    type Value = ();

    fn deserialize<D: serde::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! accept {
    ($($visit:ident($($ty:ty)?)),*) => {$(
        fn $visit<E>(self $(, _: $ty)?) -> Result<(), E> {
            Ok(())
        }
    )*};
}

impl<'de> serde::de::Visitor<'de> for Shallow {
    type Value = ();

    accept!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("JSON")
    }

    fn visit_seq<A: serde::de::SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(self.inner()?)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: serde::de::MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while entries.next_entry_seed(self, self.inner()?)?.is_some() {}
        Ok(())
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
