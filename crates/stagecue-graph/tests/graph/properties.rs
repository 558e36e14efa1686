//! What holds for any graph, and for any bytes.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};
use stagecue::markup::{self, Markup};
use stagecue_graph::Format::{C11r, Json as JsonFormat};
use stagecue_graph::{Catalog, Files, check};

use crate::stage::*;
use crate::support::*;

const NODES: usize = 8;

/// `PROPTEST_CASES` turns these tests into a longer search.
pub(crate) fn config() -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(96, |cases| cases.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() }
}

fn number() -> impl Strategy<Value = String> {
    let leaf = select(&["0", "1", "-2", "7", "n", "visits('n0')", "len(s)", "int(f)"][..])
        .prop_map(String::from);
    leaf.prop_recursive(4, 12, 2, |inner| {
        let forms =
            select(&["A + B", "A - B", "A * B", "A / B", "A % B", "(A)", "-A", "min(A, B)"][..]);
        (forms, inner.clone(), inner)
            .prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b))
    })
}

fn condition() -> impl Strategy<Value = String> {
    let forms = select(&["A < B", "A == B", "A != B", "0 <= A < B", "true"][..]);
    let leaf =
        (forms, number(), number()).prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b));
    leaf.prop_recursive(3, 6, 2, |inner| {
        let forms = select(&["A and B", "A || B", "not A", "(A)", "(A) == (B)"][..]);
        (forms, inner.clone(), inner)
            .prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b))
    })
}

fn awkward_string() -> impl Strategy<Value = String> {
    let pieces = [
        "a", " ", "\n", "\r", "\t", "\0", "'", "\"", "\\", "<", "&", "_x0000", "_", "[", "{", "}",
        "1", "true", "🦀", "\u{FFFF}",
    ];
    prop::collection::vec(select(pieces.to_vec()), 0..5).prop_map(|pieces| pieces.concat())
}

fn text() -> impl Strategy<Value = String> {
    let literal =
        awkward_string().prop_map(|it| markup::escape(&it).replace('{', "{{").replace('}', "}}"));
    let piece = prop_oneof![
        literal,
        number().prop_map(|it| format!("{{{it}}}")),
        Just("[b]{s}[/b]".to_owned())
    ];
    prop::collection::vec(piece, 0..3).prop_map(|pieces| pieces.concat())
}

fn node() -> impl Strategy<Value = Json> {
    let target = || (0..NODES / 2).prop_map(|index| format!("n{}", 2 * index));
    let next = move || prop::option::of(target());
    let option = (text(), prop::option::of(condition()), any::<[bool; 2]>(), next()).prop_map(
        |(text, condition, [once, show], next)| json!({ "text": text, "if": condition, "once": once, "show": show, "next": next }),
    );
    let body = prop_oneof![
        3 => text().prop_map(|text| json!({ "type": "say", "text": text })),
        2 => prop::collection::vec(option, 1..4).prop_map(|options| json!({ "type": "choice", "options": options })),
        1 => number().prop_map(|value| json!({ "type": "set", "var": "n", "value": value })),
        1 => (condition(), next()).prop_map(|(test, to)| json!({ "type": "if", "branches": [{ "if": test, "next": to }] })),
        1 => (awkward_string(), next()).prop_map(|(is, to)| json!({ "type": "match", "value": "s", "branches": [{ "is": is, "next": to }] })),
        1 => (next(), next()).prop_map(|(a, b)| json!({ "type": "random", "branches": [{ "next": a }, { "weight": 2, "next": b }] })),
        1 => (awkward_string(), number()).prop_map(|(name, n)| json!({ "type": "action", "name": name, "args": [n, "s", "f"] })),
        1 => target().prop_map(|entry| json!({ "type": "call", "entry": entry, "result": "n" })),
        1 => Just(json!({ "type": "wait", "seconds": 1.5 })),
        1 => Just(json!({ "type": "repeat" })),
        1 => number().prop_map(|value| json!({ "type": "end", "value": value })),
    ];
    (body, prop::option::weighted(0.2, target())).prop_map(|(mut node, next)| {
        node["next"] = next.into();
        node
    })
}

fn any_graph() -> impl Strategy<Value = String> {
    let finite = any::<f64>().prop_map(|it| if it.abs() < 1e9 { it } else { 0.25 });
    (prop::collection::vec(node(), NODES), awkward_string(), finite).prop_map(|(mut nodes, s, f)| {
        for (index, node) in nodes.iter_mut().enumerate().step_by(2) {
            node["id"] = format!("n{index}").into();
        }
        json!({ "vars": { "n": { "value": 1, "scope": "run" }, "s": s, "f": f }, "nodes": nodes }).to_string()
    })
}

/// The start of a transcript, without the place of a failure, which differs between formats.
fn opening(text: &str, loading: Loading) -> Vec<String> {
    let mut stage = Stage::playing(text);
    stage.story.set_step_limit(200);
    stage.patience = 20;
    let cause = |event: String| match event.strip_prefix("failed") {
        Some(failure) => failure.rsplit(": ").next().unwrap().to_owned(),
        None => event,
    };
    stage.run("111111111111", 12, loading).into_iter().map(cause).collect()
}

fn soup() -> impl Strategy<Value = String> {
    let pieces = "{ } {{ }} [ ] [[ [b] [/b] [a=1/] / = ( ) , ' \" \\ n s f 1 0 . e 9223372036854775807 1e308 - + * % < == ! && not or true \
                  min( pow( len( int( str( visits( substring( replace( 'a' é 🦀";
    let piece = prop_oneof![20 => select(pieces.split(' ').chain([" "]).collect::<Vec<_>>()).prop_map(String::from), 1 => ".{0,2}"];
    prop::collection::vec(piece, 0..10).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_graph_plays_the_same_after_converting_and_converts_stably(text in any_graph()) {
        let xml = converted(&text, C11r).unwrap();
        let json = converted(&xml, JsonFormat).unwrap();
        let expected = opening(&text, Loading::Never);
        prop_assert_eq!(&opening(&xml, Loading::Never), &expected);
        prop_assert_eq!(&opening(&json, Loading::Never), &expected);
        prop_assert_eq!(converted(&converted(&json, C11r).unwrap(), JsonFormat).unwrap(), json);
    }

    #[test]
    fn saving_and_loading_at_every_wait_changes_nothing(text in any_graph()) {
        prop_assert_eq!(opening(&text, Loading::AtEveryWait), opening(&text, Loading::Never));
    }

    #[test]
    fn any_text_is_refused_at_a_place_or_plays_the_same_after_converting(soup in soup(), is_expression: bool) {
        let node = if is_expression { json!({ "type": "end", "value": soup }) } else { json!({ "type": "say", "text": soup }) };
        let text = graph(r#""n": 1, "s": "[", "f": 0.5"#, &node.to_string());
        match converted(&text, JsonFormat) {
            Ok(json) => prop_assert_eq!(opening(&json, Loading::Never), opening(&text, Loading::Never)),
            Err(report) => prop_assert!(report.to_string().contains("g.json:1:"), "{report}"),
        }
    }

    #[test]
    fn a_damaged_file_is_refused_or_still_converts(as_xml: bool, edits in prop::collection::vec(any::<(Index, Index, u8)>(), 1..4)) {
        let text = if as_xml { converted(EVERYTHING, C11r).unwrap() } else { EVERYTHING.to_owned() };
        let (name, mut bytes) = (name_of(&text), text.into_bytes());
        for (at, from, byte) in edits {
            let (at, from) = (at.index(bytes.len()), from.index(bytes.len()));
            match byte % 4 {
                0 => bytes[at] = byte,
                1 => bytes[at] = bytes[from],
                2 => drop(bytes.remove(at)),
                _ => bytes.insert(at, bytes[from]),
            }
        }
        let files = Files::embedded([(name, bytes)]);
        let report = check(&files, &[name], &Catalog::new());
        if report.has_errors() {
            prop_assert!(report.to_string().contains(name));
        } else {
            stagecue_graph::convert(&files, name, C11r, &Catalog::new()).unwrap();
        }
    }

    #[test]
    fn markup_ranges_lie_on_the_text_and_escaping_is_exact(soup in soup()) {
        prop_assert_eq!(Markup::parse(&markup::escape(&soup)).unwrap().text().to_owned(), &*soup);
        match Markup::parse(&soup) {
            Ok(markup) => prop_assert!(markup.tags().iter().all(|tag| markup.text().get(tag.range()).is_some())),
            Err(error) => prop_assert!(soup[error.range()].starts_with('[')),
        }
    }
}
