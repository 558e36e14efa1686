//! Where one run stands in its story. This is what a save holds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::export::Export;
use crate::value::Stored;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Flow {
    pub threads: Vec<Thread>,
    /// The options gathered so far, fallbacks included.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub offers: Vec<Offer>,
    /// The operands of an expression whose function is showing a line.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub operands: Vec<Stored>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Offer {
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    pub source: String,
    pub target: String,
    pub thread: Thread,
}

/// Spelled as in ink's own saves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Thread {
    callstack: Vec<Frame>,
    #[serde(rename = "previousContentObject", default, skip_serializing_if = "Option::is_none")]
    pub previous: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Frame {
    #[serde(rename = "cPath", default, skip_serializing_if = "Option::is_none")]
    container: Option<String>,
    #[serde(rename = "idx", default, skip_serializing_if = "Option::is_none")]
    index: Option<i32>,
    #[serde(rename = "exp")]
    in_expression: bool,
    #[serde(rename = "type")]
    kind: u8,
    #[serde(rename = "temp", default, skip_serializing_if = "BTreeMap::is_empty")]
    temporaries: BTreeMap<String, Stored>,
}

impl Flow {
    /// The offers that the player sees, with their indices. The runtime's own saves forget this.
    pub(crate) fn visible(&self, export: &Export) -> impl Iterator<Item = (usize, &Offer)> {
        self.offers
            .iter()
            .enumerate()
            .filter(|(_, offer)| !export.fallbacks.contains(&offer.source))
    }

    /// Every place that it may go on from.
    pub(crate) fn places(&self) -> impl Iterator<Item = &str> {
        let frames = self.all_threads().flat_map(|thread| &thread.callstack);
        let previous = self.all_threads().filter_map(|thread| thread.previous.as_deref());
        let offers = self.offers.iter().flat_map(|offer| [&*offer.source, &*offer.target]);
        frames.filter_map(|frame| frame.container.as_deref()).chain(previous).chain(offers)
    }

    /// Refuses a flow that the runtime would take in, and then fail on.
    pub(crate) fn check(&self, export: &Export) -> Result<(), String> {
        for thread in self.all_threads() {
            if thread.callstack.is_empty() {
                return Err("a thread has no call stack".to_owned());
            }
            thread.callstack.iter().try_for_each(|frame| frame.check(export))?;
        }
        self.operands.iter().filter(|it| !it.is_void()).try_for_each(Stored::check)?;
        self.check_references()
    }

    /// The runtime follows a chain of references to its end, so a ring would overflow the stack.
    pub(crate) fn check_references(&self) -> Result<(), String> {
        for Thread { callstack, .. } in self.all_threads() {
            let temporaries = || callstack.iter().flat_map(|frame| &frame.temporaries);
            let follow = |value: &&Stored| match value {
                Stored::Reference { name, frame } => {
                    callstack.get(frame.checked_sub(1)?)?.temporaries.get(name)
                }
                _ => None,
            };
            // A longer chain than there are variables has met one twice.
            let longest = temporaries().count();
            let is_ring = |value| std::iter::successors(Some(value), follow).nth(longest).is_some();
            if let Some((name, _)) = temporaries().find(|(_, value)| is_ring(value)) {
                return Err(format!(
                    "the `ref` parameter `{name}` refers to itself; give it another name than the \
                     temporary variable that is passed for it"
                ));
            }
        }
        Ok(())
    }

    fn all_threads(&self) -> impl Iterator<Item = &Thread> {
        self.threads.iter().chain(self.offers.iter().map(|offer| &offer.thread))
    }
}

impl Frame {
    fn check(&self, export: &Export) -> Result<(), String> {
        if let Some(path) = &self.container {
            let index = self.index.unwrap_or(-1);
            let fits = |length| index == -1 || usize::try_from(index).is_ok_and(|it| it <= length);
            if !export.containers.length(path).is_some_and(fits) {
                return Err(format!("the story has no place `{path}.{index}`"));
            }
        }
        self.temporaries.values().try_for_each(Stored::check)
    }
}
