//! Drawing a graph as a flowchart.

mod mermaid;
#[cfg(feature = "svg")]
mod svg;

use std::collections::HashMap;

use crate::catalog::{Catalog, Kind, Role};
use crate::files::Files;
use crate::graph::Graph;
use crate::graph::describe::shorten;
use crate::model::{Block, BlockId, Cell};
use crate::reading::{checked, open};
use crate::report::Report;

/// The most characters in one part of a node, and on one arrow.
const CARD_CHARS: usize = 400;
const ARROW_CHARS: usize = 120;

/// A kind of picture. Text stays text in each, so it can be searched and selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Picture {
    /// The source of a Mermaid flowchart.
    Mermaid,
    /// A finished SVG image. It needs the `svg` feature.
    #[cfg(feature = "svg")]
    Svg,
}

/// Draws the graph at `path`: a box for each node, and an arrow for each way on from it.
///
/// # Errors
///
/// Fails if the graph has errors, or is too large to lay out as SVG.
pub fn draw(
    files: &Files,
    path: &str,
    picture: Picture,
    catalog: &Catalog,
) -> Result<String, Report> {
    let graph = checked(path, open(files, path)?, catalog)?;
    let chart = Chart::of(&graph);
    match picture {
        Picture::Mermaid => Ok(mermaid::write(&chart)),
        #[cfg(feature = "svg")]
        Picture::Svg => svg::write(&chart).map_err(|problem| {
            let fault = crate::report::Fault::error(graph.script[graph.start].span, problem);
            Report::of(
                &graph.source,
                fault.help("split the graph with `call`, or draw it as Mermaid").into(),
            )
        }),
    }
}

struct Chart {
    cards: Vec<Card>,
    arrows: Vec<Arrow>,
}

struct Card {
    title: String,
    lines: Vec<String>,
    tone: Tone,
}

/// Joins two cards, given by position.
struct Arrow {
    from: usize,
    to: usize,
    label: String,
}

/// The family of a node, which picks its colour.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tone {
    Speech,
    Question,
    Logic,
    Effect,
    Terminal,
}

impl Tone {
    const ALL: [Self; 5] =
        [Self::Speech, Self::Question, Self::Logic, Self::Effect, Self::Terminal];

    fn of(kind: Kind) -> Self {
        match kind {
            Kind::Say => Self::Speech,
            Kind::Choice | Kind::Repeat => Self::Question,
            Kind::If | Kind::IfElse | Kind::Match | Kind::Random | Kind::Set | Kind::Parallel => {
                Self::Logic
            }
            Kind::Event | Kind::End => Self::Terminal,
            _ => Self::Effect,
        }
    }

    /// A class name, a fill and an outline.
    fn style(self) -> [&'static str; 3] {
        match self {
            Self::Speech => ["speech", "#eaf2fd", "#4a7dc0"],
            Self::Question => ["question", "#fff4d9", "#c08a1e"],
            Self::Logic => ["logic", "#f1ecfa", "#8265b8"],
            Self::Effect => ["effect", "#e6f6ec", "#3f9562"],
            Self::Terminal => ["terminal", "#eeeeee", "#666666"],
        }
    }
}

impl Chart {
    fn of(graph: &Graph) -> Self {
        let nodes = || graph.script.nodes();
        let position: HashMap<_, _> =
            nodes().enumerate().map(|(index, (id, _))| (id, index)).collect();
        let mut cards: Vec<_> = nodes().map(|(id, block)| card(graph, id, block)).collect();
        let (mut arrows, end) = (Vec::new(), cards.len());
        for (from, (_, block)) in nodes().enumerate() {
            let mut loops = Vec::new();
            for (label, exit) in exits(graph, block) {
                let targets = exit.pushes();
                if targets.is_empty() {
                    arrows.push(Arrow { from, to: end, label: label.clone() });
                }
                for (index, &to) in targets.iter().enumerate() {
                    let label = if targets.len() > 1 {
                        format!("{label} ({})", index + 1)
                    } else {
                        label.clone()
                    };
                    match position[&graph.through_jump(to)] {
                        to if to == from => loops.push(label),
                        to => arrows.push(Arrow { from, to, label }),
                    }
                }
            }
            // Several arrows from a box to itself would be drawn over each other.
            if !loops.is_empty() {
                arrows.push(Arrow { from, to: from, label: loops.join(" / ") });
            }
        }
        if arrows.iter().any(|arrow| arrow.to == end) {
            cards.push(Card { title: "end".to_owned(), lines: Vec::new(), tone: Tone::Terminal });
        }
        Self { cards, arrows }
    }
}

fn card(graph: &Graph, id: BlockId, block: &Block) -> Card {
    let kind = if id == graph.start { "start".to_owned() } else { block.shape.json_name() };
    let title =
        block.name.iter().fold(kind, |kind, name| format!("{kind} · {}", shorten(name, 60)));
    Card { title, lines: graph.content(id, CARD_CHARS), tone: Tone::of(block.kind()) }
}

/// The exits that a run can take, each with when it does.
fn exits<'a>(graph: &Graph, block: &'a Block) -> Vec<(String, &'a Cell)> {
    let mut exits = Vec::new();
    for row in block.rows() {
        let exit = row.iter().find(|(field, _)| field.role == Role::Exit);
        exits.extend(exit.map(|(_, cell)| (graph.describe_row(row, ARROW_CHARS), cell)));
    }
    let has_branches = !exits.is_empty();
    for (field, cell) in block.head().iter().filter(|(field, _)| field.role == Role::Exit) {
        let label = match field.name.as_str() {
            "next" if !block.can_fall_through() => continue,
            "next" if matches!(block.kind(), Kind::Parallel) => "afterwards",
            "next" if has_branches => "otherwise",
            "next" => "",
            name => name,
        };
        exits.push((label.to_owned(), cell));
    }
    exits
}
