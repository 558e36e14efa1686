use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The values that went into a text, by name, so that a listener can word it again.
///
/// ```
/// let gold = 3;
/// let line = stagecue::Line::new(format!("{gold} coins.")).id("purse").arg("gold", gold);
/// assert_eq!(line.args.get("gold"), Some(&3.into()));
/// ```
// A list, as a text has few and a map costs more to make and to copy into the backlog.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Args(Vec<(String, Value)>);

impl Args {
    /// Adds a value. If a name is given twice, the later value counts.
    pub fn push(&mut self, name: impl Into<String>, value: impl Into<Value>) {
        self.0.push((name.into(), value.into()));
    }

    /// The value with this name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.iter().filter(|(known, _)| *known == name).last().map(|(_, value)| value)
    }

    /// Each name and value, in the order given.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
