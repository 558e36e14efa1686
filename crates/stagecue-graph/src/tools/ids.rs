//! Making up an id for each node and option that lacks one.

use foldhash::{HashMap, HashSet};
use stagecue::markup::strip;
use stagecue_story::{Edit, Span};

use crate::catalog::Kind;
use crate::document::graph::Graph;
use crate::document::identity::Fingerprint;
use crate::document::renames::Named;
use crate::document::{Block, BlockId, Cell};
use crate::format::{Format, NewIds, c11r, json};

const WORDS: usize = 3;
const WORD_CHARS: usize = 12;

pub(crate) fn missing(graph: &Graph) -> Vec<Edit> {
    let (mut ids, mut twins) = (NewIds::default(), HashMap::default());
    let mut taken = HashSet::from_iter(
        graph.node_ids().chain(graph.former_nodes.keys().map(String::as_str)).map(str::to_owned),
    );
    for (node, block) in graph.script.nodes() {
        if block.name.is_none() && !matches!(block.kind(), Kind::Event) {
            let (content, words) = (graph.identity(node), words_for(graph, block));
            let twin = twins.entry(content).or_insert(0);
            ids.insert(
                block.span.start,
                unused(&mut taken, twin, |twin| content.marked_id(&words, twin)),
            );
        }
        if matches!(block.kind(), Kind::Choice) {
            name_options(graph, node, &mut ids);
        }
    }
    let text = graph.source.text();
    let places: Vec<(Span, String)> = match Format::of(&graph.path, text) {
        _ if ids.is_empty() => Vec::new(),
        Format::Json => json::place_ids(text, &ids),
        Format::C11r => c11r::place_ids(text, &ids),
    };
    places.into_iter().map(|(span, text)| Edit::new(&graph.path, span, text)).collect()
}

fn name_options(graph: &Graph, choice: BlockId, ids: &mut NewIds) {
    let block = &graph.script[choice];
    let former =
        (0..block.rows().len()).flat_map(|row| graph.script.renames.of(Named::Option(choice, row)));
    let own = block.rows().filter_map(|row| row.get("id").word());
    let mut taken = HashSet::from_iter(own.chain(former.map(|it| &*it.text)).map(str::to_owned));
    let (mut twins, mut namesakes) = (HashMap::<Fingerprint, _>::default(), HashMap::default());
    for row in block.rows().filter(|row| row.get("id").is_empty()) {
        // To `--choices`, a number or `t` is no id.
        let words =
            slug(graph, row.get("text")).filter(|it| it != "t" && it.parse::<usize>().is_err());
        let (words, content) =
            (words.unwrap_or_else(|| "option".to_owned()), graph.option_identity(row));
        // Only what a save remembers needs the mark.
        let id = match row.get("once").is_true() {
            true => unused(&mut taken, twins.entry(content).or_insert(0), |twin| {
                content.marked_id(&words, twin)
            }),
            false => {
                let numbered =
                    |twin| if twin == 0 { words.clone() } else { format!("{words}-{}", twin + 1) };
                unused(&mut taken, namesakes.entry(words.clone()).or_insert(0), numbered)
            }
        };
        ids.insert(row.get("id").span.start, id);
    }
}

fn unused(
    taken: &mut HashSet<String>,
    next: &mut usize,
    spell: impl Fn(usize) -> String,
) -> String {
    loop {
        let id = spell(*next);
        *next += 1;
        if taken.insert(id.clone()) {
            return id;
        }
    }
}

fn words_for(graph: &Graph, block: &Block) -> String {
    let telling = ["text", "prompt", "name", "var", "graph", "scene"]
        .into_iter()
        .find_map(|field| slug(graph, block.get(field)));
    telling.unwrap_or_else(|| {
        block.shape.json_name().replace(|c: char| !c.is_ascii_alphanumeric(), "-")
    })
}

/// The first words of a text, of those that Fluent and a file's name can hold as they are.
fn slug(graph: &Graph, cell: &Cell) -> Option<String> {
    let text =
        cell.pulls().map_or(cell, |output| graph.script[output.block].get("template")).word()?;
    let text = strip(text).replace(['\'', '’'], "").to_lowercase();
    let words = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| word.is_ascii() && !word.is_empty());
    let words = Vec::from_iter(words.take(WORDS).map(|word| &word[..word.len().min(WORD_CHARS)]));
    (!words.is_empty()).then(|| words.join("-"))
}
