//! The nodes of one graph and the ways between them, as an outline has them.

use stagecue_story::wording::shorten;
use stagecue_story::{
    Fault, Files, Link, LinkKind, Outline, Picture, Place, PlaceId, PlaceKind, Report,
};

use crate::catalog::{Catalog, Kind, Role};
use crate::document::graph::Graph;
use crate::document::{Block, BlockId, Cell};
use crate::format::reading::checked;

/// The most characters in one part of a node, and on one arrow.
const CARD_CHARS: usize = 400;
const ARROW_CHARS: usize = 120;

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
    let graph = checked(files.read(path)?, catalog)?;
    let drawn = outline_alone(&graph).draw(picture);
    drawn.map(|drawing| drawing.text).map_err(|error| {
        let fault = Fault::error(graph.script[graph.start].span, error.to_string());
        Report::of(&graph.source, fault.help("split the graph with `call`, or draw it as Mermaid"))
    })
}

/// The places and links of a graph, without the graphs that it calls.
pub(crate) fn outline_alone(graph: &Graph) -> Outline {
    let mut outline = Outline::default();
    add(graph, &mut outline);
    outline
}

/// Adds a place for each node, in order, and a link for each exit that a run can take.
pub(super) fn add(graph: &Graph, outline: &mut Outline) {
    let first = outline.places.len();
    let place_of = |node| PlaceId::new(first + graph.position(node));
    for (node, block) in graph.script.nodes() {
        let from = outline.add(place(graph, node, block));
        for (label, exit) in exits(graph, block) {
            let link = |to: Option<&BlockId>| {
                Link::new(LinkKind::Jump, from, to.map(|&to| place_of(graph.through_jump(to))))
            };
            match exit.pushes() {
                few @ ([] | [_]) => outline.links.push(link(few.first()).labelled(label)),
                several => outline.links.extend(
                    several
                        .iter()
                        .zip(1..)
                        .map(|(to, turn)| link(Some(to)).labelled(format!("{label} ({turn})"))),
                ),
            }
        }
    }
}

fn place(graph: &Graph, node: BlockId, block: &Block) -> Place {
    let kind = if node == graph.start { "start".to_owned() } else { block.shape.json_name() };
    let heading =
        block.name.iter().fold(kind, |kind, name| format!("{kind} · {}", shorten(name, 60)));
    let mut place = Place::new(kind_of(block), block.label(), graph.source.locate(block.span));
    place.name = block.name.as_deref().map(str::to_owned);
    place.caption = [heading].into_iter().chain(graph.content(node, CARD_CHARS)).collect();
    place.is_entry = matches!(block.kind(), Kind::Event) && node != graph.start;
    place
}

fn kind_of(block: &Block) -> PlaceKind {
    match block.kind() {
        Kind::Say => PlaceKind::Speech,
        Kind::Choice | Kind::Repeat => PlaceKind::Question,
        Kind::If | Kind::IfElse | Kind::Match | Kind::Random | Kind::Set | Kind::Parallel => {
            PlaceKind::Logic
        }
        Kind::Event | Kind::End => PlaceKind::Terminal,
        _ => PlaceKind::Effect,
    }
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
