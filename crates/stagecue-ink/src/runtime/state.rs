//! ink's own save format, which holds a [`Flow`] and a [`Memory`] in one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::flow::{Flow, Offer, Thread};
use crate::memory::{Memory, Random};
use crate::value::Stored;

const SAVE_VERSION: u32 = 10;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct InkState {
    ink_save_version: u32,
    flows: Flows,
    current_flow_name: String,
    variables_state: BTreeMap<String, Stored>,
    eval_stack: Vec<Stored>,
    visit_counts: BTreeMap<String, i32>,
    turn_indices: BTreeMap<String, i32>,
    turn_idx: i32,
    story_seed: u16,
    previous_random: i32,
}

#[derive(Serialize, Deserialize)]
struct Flows {
    #[serde(rename = "DEFAULT_FLOW")]
    only: InkFlow,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct InkFlow {
    callstack: Callstack,
    #[serde(skip_deserializing)]
    output_stream: [(); 0],
    current_choices: Vec<InkChoice>,
    #[serde(default)]
    choice_threads: BTreeMap<usize, NumberedThread>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Callstack {
    threads: Vec<NumberedThread>,
    thread_counter: usize,
}

/// The numbers only grow, so a flow leaves them out: it could never be the same twice.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct NumberedThread {
    thread_index: usize,
    #[serde(flatten)]
    thread: Thread,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct InkChoice {
    text: String,
    tags: Vec<String>,
    original_choice_path: String,
    target_path: String,
    original_thread_index: usize,
}

impl InkState {
    pub(super) fn join(flow: Flow, memory: Memory) -> Self {
        let numbered = |(thread_index, thread)| NumberedThread { thread_index, thread };
        let threads = Vec::from_iter(flow.threads.into_iter().enumerate().map(numbered));
        let (mut current_choices, mut choice_threads) = (Vec::new(), BTreeMap::new());
        for (number, Offer { text, tags, source, target, thread }) in
            (threads.len()..).zip(flow.offers)
        {
            choice_threads.insert(number, numbered((number, thread)));
            current_choices.push(InkChoice {
                text,
                tags,
                original_choice_path: source,
                target_path: target,
                original_thread_index: number,
            });
        }
        let callstack = Callstack { thread_counter: threads.len() + choice_threads.len(), threads };
        let only = InkFlow { callstack, output_stream: [], current_choices, choice_threads };
        let random = memory.random.unwrap_or_default();
        Self {
            ink_save_version: SAVE_VERSION,
            flows: Flows { only },
            current_flow_name: "DEFAULT_FLOW".to_owned(),
            variables_state: memory.variables,
            eval_stack: flow.operands,
            visit_counts: memory.visits,
            turn_indices: memory.last_turns,
            turn_idx: memory.turns_taken - 1,
            story_seed: random.seed,
            previous_random: random.previous,
        }
    }

    pub(super) fn split(self) -> Result<(Flow, Memory), String> {
        let InkFlow { callstack, current_choices, mut choice_threads, .. } = self.flows.only;
        let offer = |choice: InkChoice| {
            let numbered = choice_threads.remove(&choice.original_thread_index);
            let thread = numbered.ok_or("an option has lost its thread")?.thread;
            let (source, target) = (choice.original_choice_path, choice.target_path);
            Ok(Offer { text: choice.text, tags: choice.tags, source, target, thread })
        };
        let flow = Flow {
            offers: current_choices.into_iter().map(offer).collect::<Result<_, String>>()?,
            threads: callstack.threads.into_iter().map(|numbered| numbered.thread).collect(),
            operands: self.eval_stack,
        };
        let memory = Memory {
            variables: self.variables_state,
            visits: self.visit_counts,
            last_turns: self.turn_indices,
            turns_taken: self.turn_idx + 1,
            random: Some(Random { seed: self.story_seed, previous: self.previous_random }),
        };
        Ok((flow, memory))
    }
}
