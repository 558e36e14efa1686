//! The explorer against a model that works the same answers out directly, on random graphs.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use stagecue_test::{Entry, FindingKind, Search};

use crate::graphs::graph;

const NODES: usize = 7;

/// Each has the indexes of the nodes that it leads to. The one variable `n` is from 0 to 2.
#[derive(Clone, Copy, Debug)]
enum Node {
    /// The third option is there only if `n` is 2.
    Choice([usize; 3]),
    Random([usize; 2]),
    Count(usize),
    /// Fails if `n` is 1.
    Divide(usize),
    End,
}

/// A node and the value of `n`.
type State = (usize, i64);

impl Node {
    fn any() -> impl Strategy<Value = Self> {
        let to = || 0..NODES;
        prop_oneof![
            5 => [to(), to(), to()].prop_map(Self::Choice),
            2 => [to(), to()].prop_map(Self::Random),
            3 => to().prop_map(Self::Count),
            1 => to().prop_map(Self::Divide),
            1 => Just(Self::End),
        ]
    }

    /// A line with the node's id, so that every loop waits, and then the node itself.
    fn json(self, index: usize) -> [Value; 2] {
        let id = |index: usize| format!("n{index}");
        let node = match self {
            Self::Choice([a, b, c]) => json!({ "type": "choice", "options": [
                { "text": "A", "next": id(a) },
                { "text": "B", "next": id(b) },
                { "text": "C", "next": id(c), "if": "n == 2" }] }),
            Self::Random(to) => {
                json!({ "type": "random", "branches": to.map(|to| json!({ "next": id(to) })) })
            }
            Self::Count(to) => {
                json!({ "type": "set", "var": "n", "value": "(n + 1) % 3", "next": id(to) })
            }
            Self::Divide(to) => {
                json!({ "type": "set", "var": "n", "value": "n + 0 / (n - 1)", "next": id(to) })
            }
            Self::End => json!({ "type": "end" }),
        };
        [json!({ "id": id(index), "type": "say", "text": format!("{index} {{n}}") }), node]
    }

    /// `None` if the run ends or fails here.
    fn successors(self, n: i64) -> Option<Vec<State>> {
        Some(match self {
            Self::Choice(to) => {
                to[..if n == 2 { 3 } else { 2 }].iter().map(|&to| (to, n)).collect()
            }
            Self::Random(to) => to.map(|to| (to, n)).into(),
            Self::Count(to) => vec![(to, (n + 1) % 3)],
            Self::Divide(to) if n != 1 => vec![(to, n)],
            Self::Divide(_) | Self::End => return None,
        })
    }
}

fn reachable(nodes: &[Node], from: State) -> BTreeMap<State, bool> {
    let (mut is_last, mut queue) = (BTreeMap::new(), VecDeque::from([from]));
    while let Some(state) = queue.pop_front() {
        let next = nodes[state.0].successors(state.1);
        if is_last.insert(state, next.is_none()).is_none() {
            queue.extend(next.into_iter().flatten());
        }
    }
    is_last
}

fn is_stuck(nodes: &[Node], state: State) -> bool {
    !reachable(nodes, state).into_values().any(|is_last| is_last)
}

proptest! {
    #![proptest_config(Config {
        cases: 120, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn the_explorer_finds_just_what_the_model_does(nodes in prop::collection::vec(Node::any(), NODES), in_sets: bool) {
        let json = Vec::from_iter(nodes.iter().enumerate().flat_map(|(index, it)| it.json(index)));
        let search = if in_sets { Search::new() } else { Search::new().state_by_state() };
        let report = graph(json!({ "n": 0 }), json.into()).explore_with(search);
        prop_assert!(report.is_exhaustive());
        let found = |kind| report.findings().iter().filter(move |it| it.kind() == kind);
        let states = reachable(&nodes, (0, 0));

        let unreached = (0..NODES).filter(|node| states.keys().all(|state| state.0 != *node));
        prop_assert_eq!(
            Vec::from_iter(found(FindingKind::Unreached).filter_map(|it| it.node())),
            Vec::from_iter(unreached.map(|node| format!("n{node}")))
        );
        let last = BTreeSet::from_iter(states.iter().filter(|it| *it.1).map(|it| it.0.0));
        let ends = last.iter().filter(|node| matches!(nodes[**node], Node::End)).count();
        prop_assert_eq!(report.endings().len(), ends);
        prop_assert_eq!(found(FindingKind::Error).count(), last.len() - ends);

        let any_stuck = states.keys().any(|state| is_stuck(&nodes, *state));
        prop_assert_eq!(found(FindingKind::Stuck).count() > 0, any_stuck, "{}", report);
        for finding in found(FindingKind::Stuck) {
            let shown = finding.transcript().entries().iter().rev().find_map(|entry| match entry {
                Entry::Line(line) => line.text.split_once(' '),
                _ => None,
            });
            let (node, n) = shown.unwrap();
            prop_assert!(is_stuck(&nodes, (node.parse()?, n.parse()?)), "{}", report);
        }
    }
}
