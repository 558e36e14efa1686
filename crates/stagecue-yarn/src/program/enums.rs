//! An enum, whose cases are found by name and by raw value.

use std::collections::HashMap;

use super::{Source, Span, Value};

#[derive(Debug)]
pub(crate) struct Enum {
    pub name: Span,
    /// Each name with its raw value. There is at least one.
    pub cases: Vec<(Span, Value)>,
    by_name: HashMap<String, usize>,
    by_spelling: HashMap<String, usize>,
}

impl Enum {
    pub(crate) fn new(source: &Source, name: Span, cases: Vec<(Span, Value)>) -> Self {
        let by_name = cases.iter().map(|(name, _)| source[*name].to_owned()).zip(0..).collect();
        let by_spelling = cases.iter().map(|(_, raw)| raw.to_string()).zip(0..).collect();
        Self { name, cases, by_name, by_spelling }
    }

    pub(crate) fn value_of(&self, case: &str) -> Option<&Value> {
        Some(&self.cases[*self.by_name.get(case)?].1)
    }

    pub(super) fn case_of(&self, raw: &Value) -> Option<&(Span, Value)> {
        let case = &self.cases[*self.by_spelling.get(&raw.to_string())?];
        Some(case).filter(|(_, value)| value == raw)
    }
}
