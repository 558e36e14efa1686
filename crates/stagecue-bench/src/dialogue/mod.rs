//! The dialogue workloads: the same stories as a graph and as ink.

pub(crate) mod graph;
pub(crate) mod ink;
pub(crate) mod large;
pub(crate) mod market;
pub(crate) mod yarn;

const LINES: usize = 1_000;
const LOADED_LINES: usize = 10_000;
const VARIABLES: usize = 100;
const SAVES: usize = 50;

fn line_text(number: usize) -> String {
    format!("This is line {number} of the story, which is about as long as most are.")
}

fn joined(count: usize, item: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(item)).join(",")
}
