//! Reads any bytes as a `.c11r` graph. One that only parses can still be written again.

#![no_main]

use libfuzzer_sys::fuzz_target;
use stagecue_fuzz::{graphs, sound};
use stagecue_graph::{Catalog, Files, Format, convert};

fn rewritten(graph: &[u8]) -> Option<String> {
    let files = Files::embedded([("a.c11r", graph)]);
    sound(convert(&files, "a.c11r", Format::C11r, &Catalog::new()), &files)
}

fuzz_target!(|graph: &[u8]| {
    let Some(text) = rewritten(graph) else { return };
    assert_eq!(rewritten(text.as_bytes()).as_ref(), Some(&text), "each rewrite changes the file");
    if let Some(played) = graphs::check(graph, Format::Json, &Catalog::new()) {
        graphs::assert_plays(&text, &Catalog::new(), &played, stagecue_fuzz::seed_of(graph));
    }
});
