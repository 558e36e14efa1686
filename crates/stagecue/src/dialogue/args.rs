//! The values in a text.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::markup::escape;
use crate::codec::shortest;

/// Names the value that holds the other variables which a translation has read for a text.
pub(crate) const VARIABLES: &str = "@variables";

/// The values that went into a text, by name, so that a listener can word it again.
///
/// ```
/// let line = stagecue::Line::new("{gold} coins.").id("purse").arg("gold", 3);
/// assert_eq!((line.text.as_str(), line.args.get("gold")), ("3 coins.", Some(&3.into())));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Args {
    /// A list, as a text has few and a map costs more to make and to copy into the backlog.
    values: Vec<Arg>,
    filled: Option<Box<Filled>>,
}

#[derive(Clone, Debug)]
struct Arg {
    name: String,
    value: Value,
    /// Whether its numbers were `f32`. It is written so again, as a line's identity depends on it.
    single: bool,
}

/// A text before and after its values were put in.
#[derive(Clone, Debug)]
struct Filled {
    template: String,
    text: String,
}

impl Args {
    /// Adds a value, and leaves the text alone. If a name is given twice, the later value counts.
    pub fn push<V: Into<Value>>(&mut self, name: impl Into<String>, value: V) {
        // `Value` widens an `f32` as it is, so that 0.1 would show as 0.10000000149011612.
        let mut words = std::any::type_name::<V>().split(|c: char| !c.is_alphanumeric());
        let (mut value, single) = (value.into(), words.any(|word| word == "f32"));
        if single {
            shorten(&mut value);
        }
        self.values.push(Arg { name: name.into(), value, single });
    }

    /// The value with this name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.values.iter().rfind(|arg| arg.name == name).map(|arg| &arg.value)
    }

    /// Each name and value, in the order given.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.values.iter().map(|arg| (arg.name.as_str(), &arg.value))
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Takes the place of any earlier [`VARIABLES`].
    pub(crate) fn note_variables(&mut self, variables: Value) {
        self.values.retain(|arg| arg.name != VARIABLES);
        self.push(VARIABLES, variables);
    }

    /// `text` as it was before [`fill`](Self::fill) changed it, if that did.
    #[inline]
    pub(crate) fn template_of(&self, text: &str) -> Option<&str> {
        self.filled.as_ref().filter(|it| it.text == text).map(|filled| filled.template.as_str())
    }

    /// Always from the template, and in one pass, so that a value's own braces stay as they are.
    pub(super) fn fill(&mut self, text: &mut String) {
        let earlier = self.filled.take().filter(|filled| filled.text == *text);
        let template = earlier.map_or_else(|| text.clone(), |filled| filled.template);
        let mut pieces = template.split('{');
        *text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.split_once('}').and_then(|(name, rest)| Some((self.get(name)?, rest))) {
                Some((value, rest)) => text.extend([&*escape(&shown(value)), rest]),
                None => text.extend(["{", piece]),
            }
        }
        if *text != template {
            self.filled = Some(Box::new(Filled { template, text: text.clone() }));
        }
    }
}

/// As `format!` would show it.
fn shown(value: &Value) -> Cow<'_, str> {
    match (value, value.as_f64()) {
        (Value::String(text), _) => text.into(),
        (_, Some(number)) if value.is_f64() => number.to_string().into(),
        _ => value.to_string().into(),
    }
}

fn shorten(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(shorten),
        _ => *value = value.as_f64().map_or_else(|| value.take(), |it| shortest(it as f32).into()),
    }
}

struct Single<'a>(&'a Value);

impl Serialize for Single<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.0, self.0.as_f64()) {
            (Value::Array(items), _) => serializer.collect_seq(items.iter().map(Single)),
            (_, Some(number)) => serializer.serialize_f32(number as f32),
            (other, None) => other.serialize(serializer),
        }
    }
}

impl Serialize for Arg {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.single {
            true => (&self.name, Single(&self.value)).serialize(serializer),
            false => (&self.name, &self.value).serialize(serializer),
        }
    }
}

impl Serialize for Args {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.values.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Args {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let pairs = Vec::<(String, Value)>::deserialize(deserializer)?.into_iter();
        let values = pairs.map(|(name, value)| Arg { name, value, single: false });
        Ok(Self { values: values.collect(), filled: None })
    }
}

impl PartialEq for Args {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}
