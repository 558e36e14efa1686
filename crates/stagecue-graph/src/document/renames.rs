//! `was`: the earlier names of a file, its nodes, options and variables.

use std::collections::BTreeMap;

use stagecue_story::Span;

use super::BlockId;

/// Something that has a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Named {
    File,
    /// By its position among the script's.
    Variable(usize),
    Node(BlockId),
    /// A choice, and the position of the option.
    Option(BlockId, usize),
}

#[derive(Clone, Debug)]
pub(crate) struct FormerName {
    pub text: String,
    pub span: Span,
}

#[derive(Debug, Default)]
pub(crate) struct Renames(BTreeMap<Named, Vec<FormerName>>);

impl Renames {
    pub(crate) fn add(&mut self, named: Named, names: Vec<FormerName>) {
        if !names.is_empty() {
            self.0.insert(named, names);
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn of(&self, named: Named) -> &[FormerName] {
        self.0.get(&named).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Named, &FormerName)> {
        self.0.iter().flat_map(|(named, names)| names.iter().map(move |name| (*named, name)))
    }

    /// The names as a JSON list, which is how both formats write several.
    pub(crate) fn to_json(&self, named: Named) -> Option<String> {
        let quoted = |name: &FormerName| serde_json::Value::from(&*name.text).to_string();
        Some(format!("[{}]", Vec::from_iter(self.0.get(&named)?.iter().map(quoted)).join(", ")))
    }
}
