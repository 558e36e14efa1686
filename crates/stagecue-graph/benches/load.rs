//! How long checking and loading take as a graph grows: `cargo bench -p stagecue-graph`.

use std::time::Instant;

use stagecue_graph::{Blocks, Catalog, Files, Format, Report, Story, check, convert};

/// Lines, sets, conditions and choices in equal parts, all with ids.
fn graph(nodes: usize) -> String {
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

/// In milliseconds.
fn fastest(work: impl Fn() -> bool) -> u128 {
    let time = |_| {
        let start = Instant::now();
        assert!(work(), "the graph has faults");
        start.elapsed().as_millis()
    };
    (0..7).map(time).min().unwrap_or_default()
}

fn main() -> Result<(), Report> {
    let catalog = Catalog::new();
    println!("| Format | Nodes | Size | Check | Load |\n|---|---|---|---|---|");
    for nodes in [10_000, 100_000] {
        let json = graph(nodes);
        let xml =
            convert(&Files::embedded([("g.json", &*json)]), "g.json", Format::C11r, &catalog)?;
        for (path, text) in [("g.json", json), ("g.c11r", xml)] {
            let megabytes = text.len() as f64 / 1e6;
            let files = Files::embedded([(path, text)]);
            let checking = fastest(|| check(&files, &[path], &catalog).diagnostics().is_empty());
            let loading =
                fastest(|| Story::<()>::load(files.clone(), &[path], Blocks::new()).is_ok());
            println!(
                "| `{}` | {nodes} | {megabytes:.1} MB | {checking} ms | {loading} ms |",
                &path[1..]
            );
        }
    }
    Ok(())
}
