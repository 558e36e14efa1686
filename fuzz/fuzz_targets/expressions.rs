//! Puts any text into a graph: as an expression, as a line with expressions in it, and as the value
//! of a variable, which a line must show as it is.

#![no_main]

use libfuzzer_sys::fuzz_target;
use serde_json::{Value, json};
use stagecue::markup::Markup;
use stagecue_fuzz::graphs;
use stagecue_fuzz::playing::Moment;
use stagecue_graph::{Catalog, Format};

fn check(node: Value, name: &str) -> Option<Vec<Moment>> {
    let vars = json!({ "gold": 3, "most": i64::MAX, "rate": 0.5, "met": true, "name": name });
    let graph = json!({ "vars": vars, "nodes": [node] });
    graphs::check(graph.to_string().as_bytes(), Format::C11r, &Catalog::new())
}

fuzz_target!(|text: &str| {
    if let Some(name) = text.strip_prefix('=') {
        let played = check(json!({ "id": "a", "type": "say", "text": "[b]{name}[/b]" }), name);
        let line = &played.expect("any string is a sound value")[0].lines[0];
        assert_eq!(Markup::parse(&line.text).expect("a value is escaped").text(), name);
    } else if let Some(line) = text.strip_prefix(':') {
        check(json!({ "id": "a", "type": "say", "speaker": line, "text": line }), "Ann [b]");
    } else {
        check(json!({ "id": "a", "type": "action", "name": "show", "args": [text] }), "Ann");
    }
});
