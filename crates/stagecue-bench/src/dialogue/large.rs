//! Reading, checking and compiling a large graph, per node.

use stagecue_graph::{Blocks, Catalog, Files, Format, Story, convert};

use crate::contest::time_each;

/// Lines, sets, conditions and choices in equal parts, all with ids.
fn mixed(nodes: usize) -> String {
    let node = |n: usize| {
        let back = n / 2;
        let body = match n % 4 {
            0 => format!(r#""say", "speaker": "Ann", "text": "Line {n}: [b]{{gold}}[/b] coins""#),
            1 => r#""set", "var": "gold", "value": "gold + 1""#.to_owned(),
            2 => format!(r#""if", "branches": [{{ "if": "gold < 0", "next": "n{back}" }}]"#),
            _ => format!(
                r#""choice", "options": [{{ "text": "On" }}, {{ "text": "Back", "next": "n{back}" }}]"#
            ),
        };
        format!(r#"{{ "id": "n{n}", "type": {body} }}"#)
    };
    let nodes: Vec<_> = (0..nodes).map(node).collect();
    format!(r#"{{ "vars": {{ "gold": 0 }}, "nodes": [{}] }}"#, nodes.join(",\n"))
}

fn time_load(path: &str, text: String, nodes: usize) -> f64 {
    let (files, mut story) = (Files::embedded([(path, text)]), None);
    let took = time_each(nodes, || story = Story::<()>::load(files, &[path], Blocks::new()).ok());
    assert!(story.is_some_and(|story| story.warnings().diagnostics().is_empty()));
    took
}

pub(crate) fn json(nodes: usize) -> f64 {
    time_load("g.json", mixed(nodes), nodes)
}

pub(crate) fn c11r(nodes: usize) -> f64 {
    let json = Files::embedded([("g.json", mixed(nodes))]);
    let xml = convert(&json, "g.json", Format::C11r, &Catalog::new()).expect("the graph is sound");
    time_load("g.c11r", xml, nodes)
}
