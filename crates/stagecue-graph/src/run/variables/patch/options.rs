//! Following `once` marks to options that have been reworded, renamed or moved.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use stagecue_story::wording::quoted;

use super::only;
use crate::document::BlockId;
use crate::document::identity::{Fingerprint, NodeRef, mark_in};
use crate::document::problem::{Cause, Problem};
use crate::document::renames::Named;
use crate::program::Program;
use crate::run::variables::saved::SavedGraph;

/// As much of an option's text as a save holds.
const TEXT_CHARS: usize = 200;

/// A choice, and the position of one of its options.
type OptionId = (BlockId, usize);

/// What a save notes of a spent option, besides its choice and its key.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Trace {
    text: String,
    /// The node that it leads to, and whether that has an id.
    target: Option<(Fingerprint, bool)>,
    /// Which it is of the graph's options that have its key and its text.
    #[serde(default, skip_serializing_if = "is_first")]
    twin: usize,
}

impl Trace {
    /// Whether two options read the same, or lead to the same node.
    pub(super) fn resembles(&self, other: &Self) -> bool {
        self.text == other.text || (self.target.is_some() && self.target == other.target)
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }
}

fn is_first(twin: &usize) -> bool {
    *twin == 0
}

/// The `once` options of one graph.
#[derive(Debug, Default)]
pub(crate) struct OnceOptions {
    options: Vec<Known>,
    by_key: HashMap<(BlockId, String), OptionId>,
    /// A word for each, by which a load tells those that a patch has added or changed.
    pub(crate) words: String,
}

#[derive(Debug)]
struct Known {
    id: OptionId,
    /// Its key, its earlier ids, and the key that it had or would have without an id.
    keys: Vec<String>,
    has_id: bool,
    word: String,
    trace: Trace,
}

fn word(key: &str, text: &str) -> String {
    Fingerprint::default().with_text(key).with_text(text).brief()
}

impl OnceOptions {
    pub(crate) fn of(program: &Program) -> Self {
        let (graph, mut all, mut twins) = (&program.graph, Self::default(), HashMap::default());
        for (node, block) in graph.script.nodes() {
            let options = program.choice(node).into_iter().flat_map(|choice| &choice.options);
            for (index, (option, row)) in
                options.zip(block.rows()).enumerate().filter(|(_, it)| it.0.once)
            {
                let former = graph.script.renames.of(Named::Option(node, index)).iter();
                let mut keys: Vec<_> =
                    [&option.key].into_iter().chain(former.map(|it| &it.text)).cloned().collect();
                all.by_key.extend(keys.iter().map(|key| ((node, key.clone()), (node, index))));
                let marked = mark_in(&option.key).map(|(mark, twin)| format!("#{mark}.{twin}"));
                all.by_key.extend(marked.map(|key| ((node, key), (node, index))));
                keys.push(format!("#{}.0", String::from(graph.option_identity(row))));

                let text = graph.option_text(row, TEXT_CHARS);
                let word = word(&option.key, &text);
                let twin = *twins.entry(word.clone()).and_modify(|it| *it += 1).or_insert(0);
                let target = option.next.first().map(|&to| graph.landmark(to));
                let (has_id, trace) = (!row.get("id").is_empty(), Trace { text, target, twin });
                all.options.push(Known { id: (node, index), keys, has_id, word, trace });
            }
        }
        all.words = Vec::from_iter(all.options.iter().map(|it| &*it.word)).join(" ");
        all
    }

    pub(in crate::run::variables) fn all(&self) -> impl Iterator<Item = (OptionId, &Trace)> {
        self.options.iter().map(|it| (it.id, &it.trace))
    }

    pub(crate) fn trace(&self, option: OptionId) -> Option<&Trace> {
        let at = self.options.binary_search_by_key(&option, |it| it.id).ok()?;
        Some(&self.options[at].trace)
    }
}

/// The marks of options that are gone are dropped.
pub(in crate::run::variables) fn spent(
    saved: &SavedGraph,
    program: &Program,
) -> Result<BTreeSet<OptionId>, Problem> {
    let (mut spent, mut strays) = (BTreeSet::new(), Vec::new());
    for (index, (node, key)) in saved.once.iter().enumerate() {
        let choice = program.graph.find(node).ok();
        let find = |key: String| program.once_options().by_key.get(&(choice?, key));
        match find(key.clone()).or_else(|| find(as_marked(key)?)) {
            Some(&option) => drop(spent.insert(option)),
            None => strays.push(Stray { node, choice, key, trace: saved.traces.get(index) }),
        }
    }
    if strays.is_empty() {
        return Ok(spent);
    }
    let words: Vec<_> = saved.offered.split(' ').collect();
    let (old, options) =
        (HashSet::from_iter(words.iter().copied()), &program.once_options().options);
    for stray in strays {
        let free: Vec<_> = options.iter().filter(|it| !spent.contains(&it.id)).collect();
        let verdict = match stray.trace {
            Some(trace) => stray.unchanged(trace, &words, options).unwrap_or_else(|| {
                stray
                    .edited(trace, free.into_iter().filter(|it| !old.contains(&*it.word)).collect())
            }),
            None => stray.untraced(&free, program),
        };
        match verdict {
            Verdict::Is(option) => drop(spent.insert(option.id)),
            Verdict::Removed => {}
            Verdict::MayBe(option) => return Err(stray.uncertain(option, program)),
        }
    }
    Ok(spent)
}

/// The key of an option without an id, cut to what the id that it was given since has of it.
fn as_marked(key: &str) -> Option<String> {
    let (content, twin) = key.strip_prefix('#')?.split_once('.')?;
    Some(format!("#{}.{twin}", Fingerprint::try_from(content.to_owned()).ok()?.mark()))
}

/// A mark whose option is not where the save left it.
struct Stray<'a> {
    node: &'a NodeRef,
    choice: Option<BlockId>,
    key: &'a str,
    /// A save of format 1 has none.
    trace: Option<&'a Trace>,
}

enum Verdict<'a> {
    Is(&'a Known),
    MayBe(&'a Known),
    Removed,
}

/// Nothing if there are no candidates.
fn verdict<'a>(candidates: impl IntoIterator<Item = &'a Known>) -> Option<Verdict<'a>> {
    let mut candidates = candidates.into_iter();
    let first = candidates.next()?;
    Some(if candidates.next().is_none() { Verdict::Is(first) } else { Verdict::MayBe(first) })
}

impl Stray<'_> {
    /// The option is as it was, and only its choice is another.
    fn unchanged<'a>(
        &self,
        trace: &Trace,
        words: &[&str],
        options: &'a [Known],
    ) -> Option<Verdict<'a>> {
        let own = word(self.key, &trace.text);
        let same: Vec<_> = options.iter().filter(|it| it.word == own).collect();
        if same.len() == words.iter().filter(|word| **word == own).count() {
            return same.get(trace.twin).map(|option| Verdict::Is(option));
        }
        let renamed = options
            .iter()
            .filter(|it| it.keys[1..].iter().any(|key| key == self.key) && it.word != own);
        let alike = same.into_iter().filter(|it| it.trace.target == trace.target);
        verdict(alike.chain(renamed).filter(|_| self.choice.is_none()))
    }

    /// `new` are the options that the saved story did not have.
    fn edited<'a>(&self, trace: &Trace, new: Vec<&'a Known>) -> Verdict<'a> {
        let is_here = |option: &&Known| Some(option.id.0) == self.choice;
        let slips = |option: &Known| strsim::osa_distance(&option.trace.text, &trace.text);
        let length = trace.text.chars().count();
        let mut near = new.clone();
        near.retain(|option| slips(option) <= (length / 5).max(2).min(length / 2));
        if near.iter().any(is_here) {
            near.retain(is_here);
        }
        let least = near.iter().map(|option| slips(option)).min();
        near.retain(|option| Some(slips(option)) == least);
        let leads_there = |option: &&Known| option.trace.target == trace.target;
        // A node without an id may have been reworded in the same patch.
        let may_lead_there = |option: &&Known| {
            least == Some(0)
                || matches!(
                    (option.trace.target, trace.target),
                    (Some((_, false)), Some((_, false)))
                )
        };
        // With an id, the writer has said which option it is.
        let had_no_id = self.key.starts_with('#');
        let is_anonymous = |option: &&Known| had_no_id && !option.has_id;
        let rewritten = new
            .iter()
            .copied()
            .filter(is_anonymous)
            .filter(|it| is_here(it) || self.choice.is_none());
        verdict(near.iter().copied().filter(leads_there))
            .or_else(|| verdict(near.iter().copied().filter(may_lead_there)))
            .or_else(|| verdict(rewritten.clone().filter(leads_there)))
            .or_else(|| {
                near.iter()
                    .copied()
                    .find(is_anonymous)
                    .or(rewritten.clone().find(is_here))
                    .map(Verdict::MayBe)
            })
            .unwrap_or(Verdict::Removed)
    }

    /// With only the key to go by, a rewording cannot be told from a removal.
    fn untraced<'a>(&self, free: &[&'a Known], program: &Program) -> Verdict<'a> {
        let is_lost = |node: BlockId| {
            program.graph.script[node].name.is_none() && matches!(self.node, NodeRef::Unnamed(_))
        };
        let near = free
            .iter()
            .copied()
            .filter(|it| self.choice.map_or_else(|| is_lost(it.id.0), |choice| choice == it.id.0));
        let by_key = only(near.clone().filter(|it| it.keys.iter().any(|key| key == self.key)));
        let rival = near.clone().find(|it| self.key.starts_with('#') && !it.has_id);
        by_key.map(Verdict::Is).or(rival.map(Verdict::MayBe)).unwrap_or(Verdict::Removed)
    }

    fn uncertain(&self, option: &Known, program: &Program) -> Problem {
        let (name, path) =
            (self.trace.map_or(self.key, |it| &it.text), quoted(&program.graph.path));
        let what =
            format!("the spent option {} of {} in {path}", quoted(name), quoted(self.node.about()));
        let candidate = format!("{} (if not, give that an id)", quoted(&option.trace.text));
        Cause::Uncertain { what, candidate, former: self.key.to_owned() }.into()
    }
}
