//! Where a run has stopped, as a save holds it. Threads are spelled as in ink's own saves.

use std::collections::BTreeSet;
use std::ops::Not;

use serde::{Deserialize, Serialize};
use stagecue::Line;

use super::Script;
use super::value::Stored;
use crate::Value;
use crate::entries::Entries;
use crate::export::{CallKind, ContainerId, Op, Pc};
use crate::machine::{Kind, Offer, Run, Thread};

/// With no line or call, and not paused, it is at a choice.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stop {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<Line>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<Awaited>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub is_paused: bool,
    pub(super) flow: SavedFlow,
    /// The digests of the knots that the flow is in. While those hold, so do its positions.
    pub(super) knots: Entries<String>,
}

/// A call of one of the game's functions that has not returned.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Awaited {
    pub function: String,
    pub args: Vec<Value>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedFlow {
    /// The running one is the last.
    pub threads: Vec<SavedThread>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub offers: Vec<SavedOffer>,
    /// A clue to each option that was left out of the choice. Any other has been added since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub withheld: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub operands: Vec<Stored>,
    /// The pieces of an unfinished line, as an export would spell them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub output: Vec<String>,
    /// Each is an outcome, and the highest that it could have been.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drawn: Vec<(u32, u32)>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedOffer {
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    pub source: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<String>,
    /// Only the first release wrote it.
    #[serde(default, skip_serializing)]
    pub target: Option<String>,
    /// Without one, it has the running thread.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thread: Option<SavedThread>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedThread {
    pub callstack: Vec<Frame>,
}

/// The running frame stands at its next instruction, and any other at the call that it made.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Frame {
    #[serde(rename = "cPath", default, skip_serializing_if = "Option::is_none")]
    pub container: Option<String>,
    #[serde(rename = "idx", default, skip_serializing_if = "Option::is_none")]
    pub index: Option<i32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<String>,
    #[serde(rename = "exp", default, skip_serializing_if = "Not::not")]
    pub in_expression: bool,
    #[serde(rename = "type")]
    pub kind: u8,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub silent_since: Option<usize>,
    #[serde(rename = "temp", default, skip_serializing_if = "Entries::is_empty")]
    pub temporaries: Entries<Stored>,
}

/// The [`Frame::kind`] of a function. Any other frame has 0.
pub(super) const FUNCTION: u8 = 1;

/// The pieces of output that are not text.
pub(super) const SIGNS: [(Kind, &str); 4] =
    [(Kind::Glue, "<>"), (Kind::BeginString, "str"), (Kind::BeginTag, "#"), (Kind::EndTag, "/#")];

/// Where the innermost frame of a thread stands.
#[derive(Clone, Copy)]
enum Standing {
    Nowhere,
    Before { pc: Pc, in_expression: bool },
    AtCall { return_to: Pc, in_expression: bool },
}

struct Writer<'a> {
    script: &'a Script,
    knots: BTreeSet<ContainerId>,
}

impl Script {
    /// A stop at a choice. The caller says if it is at anything else.
    pub(crate) fn save_run(&self, Run { flow, output, unseen, .. }: &Run) -> Stop {
        let mut writer = Writer { script: self, knots: BTreeSet::new() };
        let mut threads = Vec::from_iter(flow.waiting.iter().map(|(thread, return_to)| {
            writer.thread(thread, Standing::AtCall { return_to: *return_to, in_expression: false })
        }));
        let running = match (flow.pc, flow.offers.first()) {
            // A pick will replace the thread, so any will do.
            (Pc::HALT, Some(first)) => writer.thread(&first.thread, Standing::Nowhere),
            (Pc::HALT, None) => writer.thread(&flow.thread, Standing::Nowhere),
            (pc, _) => writer
                .thread(&flow.thread, Standing::Before { pc, in_expression: flow.in_expression }),
        };
        let offers = flow.offers.iter().map(|offer| writer.offer(offer, &running)).collect();
        threads.push(running);
        let piece = |(kind, text): (Kind, &str)| match SIGNS.iter().find(|it| it.0 == kind) {
            Some((_, sign)) => (*sign).to_owned(),
            None => ["^", text].concat(),
        };
        let digest = |knot| (self.program.name_of(knot), self.digest(knot).to_owned());
        Stop {
            flow: SavedFlow {
                threads,
                offers,
                withheld: (flow.pc == Pc::HALT).then(|| {
                    self.option_clues(
                        flow.withheld(&self.program).filter(|pc| !unseen.contains(pc)),
                    )
                }),
                operands: flow.operands.iter().map(|value| self.store(value)).collect(),
                output: output.pieces().map(piece).collect(),
                drawn: flow.drawn.iter().map(|draw| (draw.outcome, draw.last)).collect(),
            },
            knots: Entries::sorted(writer.knots.into_iter().map(digest)),
            ..Stop::default()
        }
    }
}

impl Writer<'_> {
    fn offer(&mut self, offer: &Offer, running: &SavedThread) -> SavedOffer {
        let script = self.script;
        self.knots.insert(script.program.knot_at(offer.source));
        SavedOffer {
            text: offer.text.to_string(),
            tags: offer.tags.clone(),
            source: script.program.path_to(offer.source),
            mark: script.mark_of(offer.source),
            target: None,
            thread: Some(self.thread(&offer.thread, Standing::Nowhere)).filter(|it| it != running),
        }
    }

    fn thread(&mut self, thread: &Thread, innermost: Standing) -> SavedThread {
        let frame = |depth: usize| {
            let standing = thread.calls.get(depth - 1).map_or(innermost, |call| Standing::AtCall {
                return_to: call.return_to,
                in_expression: call.was_in_expression,
            });
            let entered_by = thread.calls.get(depth.wrapping_sub(2));
            Frame {
                kind: entered_by.filter(|it| it.kind == CallKind::Function).map_or(0, |_| FUNCTION),
                silent_since: entered_by.and_then(|call| call.silent_since),
                ..self.frame(thread, depth, standing)
            }
        };
        SavedThread { callstack: (1..=thread.depth()).map(frame).collect() }
    }

    fn frame(&mut self, thread: &Thread, depth: usize, standing: Standing) -> Frame {
        let (script, program) = (self.script, &self.script.program);
        let (place, in_expression) = match standing {
            Standing::Nowhere => (None, false),
            Standing::Before { pc, in_expression } => (Some((pc, pc)), in_expression),
            Standing::AtCall { return_to, in_expression } => {
                (Some((return_to.previous(), return_to)), in_expression)
            }
        };
        // Anywhere else the compiler's temporary is dead, and would only tie the save to a position.
        let is_in_opening =
            |(pc, _)| program.ancestry(program.owner(pc)).any(|it| program.is_opening(it));
        let temporaries = thread.temporaries[thread.frame(depth)].iter();
        let temporaries = temporaries
            .filter(|(name, _)| {
                Some(*name) != program.option_return || place.is_some_and(is_in_opening)
            })
            .map(|(name, value)| (&program.names[*name], script.store(value)));
        let frame =
            Frame { in_expression, temporaries: Entries::sorted(temporaries), ..Frame::default() };
        let Some((pc, next)) = place else { return frame };

        self.knots.insert(program.knot_at(pc));
        let (container, index) = match program.ops[pc] {
            Op::Enter(inner) if !program.containers[inner].is_inline => (inner, -1),
            _ => (program.owner(pc), program.index_of(pc) as i32),
        };
        let container = Some(program.path(container));
        Frame { container, index: Some(index), mark: script.mark_before(next), ..frame }
    }
}
