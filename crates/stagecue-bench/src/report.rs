//! A row as Markdown or as JSON.

use serde::Serialize;

use crate::contest::{Row, Unit};

pub(crate) const PEERS: &str = "\
| Workload | Ours | Best peer | Peer | Peer ÷ ours | Goal |
|---|--:|--:|---|--:|---|";

pub(crate) const GROWTH: &str = "
| Workload | Ours | Baseline | Baseline is | Baseline ÷ ours | Goal |
|---|--:|--:|---|--:|---|";

pub(crate) const PROOFS: &str = "
| Workload | Ours |
|---|--:|";

impl Unit {
    fn symbol(self) -> &'static str {
        match self {
            Self::Nanoseconds => "ns",
            Self::Microseconds => "µs",
            Self::Milliseconds => "ms",
            Self::Bytes => "B",
        }
    }

    /// From nanoseconds or bytes, to three significant digits or the whole number.
    fn convert(self, figure: f64) -> f64 {
        let figure = match self {
            Self::Nanoseconds | Self::Bytes => figure,
            Self::Microseconds => figure / 1e3,
            Self::Milliseconds => figure / 1e6,
        };
        let scale = [(10.0, 100.0), (100.0, 10.0)].into_iter().find(|(below, _)| figure < *below);
        let scale = scale.map_or(1.0, |(_, scale)| scale);
        (figure * scale).round() / scale
    }

    fn show(self, figure: f64) -> String {
        format!("{} {}", self.convert(figure), self.symbol())
    }
}

pub(crate) fn markdown(row @ Row { workload, ours, floor, .. }: &Row) -> String {
    let unit = workload.unit;
    let floor = floor.map(|it| format!(" (floor {})", unit.show(it))).unwrap_or_default();
    let start = format!("| `{}` | {}{floor} |", workload.name, unit.show(*ours));
    let Some((name, peer)) = row.peer() else { return start };
    let ratio = peer / ours;
    let verdict = |goal| format!("{goal:.2}, {}", if ratio >= goal { "met" } else { "missed" });
    let goal = workload.goal.map(verdict).unwrap_or_default();
    format!("{start} {} | {name} | {ratio:.2} | {goal} |", unit.show(peer))
}

pub(crate) fn json(row @ Row { workload, ours, floor, .. }: &Row) -> String {
    #[derive(Serialize)]
    struct Line<'a> {
        workload: &'a str,
        ours: f64,
        peer: Option<f64>,
        peer_name: Option<&'a str>,
        unit: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        floor: Option<f64>,
    }
    let unit = workload.unit;
    let line = Line {
        workload: &workload.name,
        ours: unit.convert(*ours),
        peer: row.peer().map(|(_, figure)| unit.convert(figure)),
        peer_name: row.peer().map(|(name, _)| name),
        unit: unit.symbol(),
        floor: floor.map(|figure| unit.convert(figure)),
    };
    serde_json::to_string(&line).expect("a row has only strings and numbers")
}
