//! The dialogue workloads in Yarn, on our compiler and on the `yarnspinner` crate.

use std::fmt::Write;

use stagecue::{Director, Line};
use stagecue_yarn::{Files, Library, Start, Story};
use yarnspinner::compiler::{Compilation, Compiler, File};
use yarnspinner::runtime::{
    Dialogue, DialogueEvent, MemoryVariableStorage, StringTableTextProvider,
};

use super::{LINES, LOADED_LINES, line_text};
use crate::contest::{Entrant, Unit, Workload, time_each};

const PATH: &str = "story.yarn";
const NODE_LINES: usize = 50;

fn row(name: &str, unit: Unit, goal: f64, ours: fn() -> f64, peer: fn() -> f64) -> Workload {
    Workload::against_peers(name, unit, goal, ours, vec![Entrant::new("yarnspinner", peer)])
}

pub(crate) fn line_row() -> Workload {
    row("yarn_line", Unit::Nanoseconds, 3.0, || play(lines()), || play_on_peer(lines()))
}

pub(crate) fn loop_row() -> Workload {
    row("yarn_loop", Unit::Nanoseconds, 3.0, || play(looped()), || play_on_peer(looped()))
}

pub(crate) fn load_row() -> Workload {
    row("yarn_load", Unit::Milliseconds, 10.0, load, load_on_peer)
}

/// A story that says [`LINES`] lines, and the last of them.
struct Script {
    source: String,
    last: String,
}

/// In nodes of a usual size, since a line costs the peer more in a longer node.
fn lines() -> Script {
    let mut source = "title: Start\n---\n".to_owned();
    for line in 0..LINES {
        if line > 0 && line % NODE_LINES == 0 {
            let _ = writeln!(source, "<<jump N{line}>>\n===\ntitle: N{line}\n---");
        }
        let _ = writeln!(source, "{}", line_text(line));
    }
    Script { source: source + "===\n", last: line_text(LINES - 1) }
}

fn looped() -> Script {
    let body = format!(
        "<<declare $n = 0>>\n<<set $n += 1>>\nLap {{$n}}\n<<if $n < {LINES}>>\n<<jump Start>>\n<<endif>>"
    );
    Script { source: format!("title: Start\n---\n{body}\n===\n"), last: format!("Lap {LINES}") }
}

/// [`LOADED_LINES`] lines and options in nodes, of which one in ten has a condition and a value.
fn long_story() -> String {
    let mut source = String::new();
    for node in 0..LOADED_LINES / NODE_LINES {
        let _ = writeln!(source, "title: N{node}\n---\n<<declare $v{node} = 0>>");
        for line in 0..NODE_LINES {
            let text = line_text(node * NODE_LINES + line);
            let _ = match line % 10 {
                0 => writeln!(source, "<<if $v{node} < 3>>\nAnn: {{$v{node}}} {text}\n<<endif>>"),
                5 | 6 => writeln!(source, "-> {text}\n    <<set $v{node} += 1>>"),
                _ => writeln!(source, "Bob: {text}"),
            };
        }
        source += "<<jump N0>>\n===\n";
    }
    source
}

fn compile(files: Files) -> Story {
    Story::load(PATH, files, &[PATH], Library::new()).expect("the story is sound")
}

fn compile_on_peer(source: String) -> Compilation {
    let file = File { file_name: PATH.to_owned(), source };
    Compiler::new().add_file(file).compile().expect("the story is sound")
}

fn play(Script { source, last }: Script) -> f64 {
    let mut director = Director::new();
    compile(Files::embedded([(PATH, source)])).register(&mut director).expect("it is the first");
    let lines = director.listen::<Line>().expect("lines have no handler");
    let (mut count, mut ends_well) = (0, false);
    let took = time_each(LINES, || {
        director.play(Start::story(PATH)).expect("the stage is free");
        director.settle(&mut ());
        while let Some(line) = lines.try_next() {
            (count, ends_well) = (count + 1, line.text == last);
            line.respond(());
            director.settle(&mut ());
        }
    });
    assert_eq!((count, ends_well, director.runs().len()), (LINES, true, 0));
    took
}

fn play_on_peer(Script { source, last }: Script) -> f64 {
    let (compilation, mut texts) = (compile_on_peer(source), StringTableTextProvider::new());
    texts.extend_base_language(compilation.string_table.into_iter().map(|(id, it)| (id, it.text)));
    let mut dialogue = Dialogue::new(Box::new(MemoryVariableStorage::new()), Box::new(texts));
    dialogue.add_program(compilation.program.expect("it was compiled"));
    let (mut count, mut ends_well) = (0, false);
    let took = time_each(LINES, || {
        dialogue.set_node("Start").expect("it has that node");
        while dialogue.can_continue() {
            for event in dialogue.continue_().expect("the story is sound") {
                if let DialogueEvent::Line(line) = event {
                    (count, ends_well) = (count + 1, line.text == last);
                }
            }
        }
    });
    assert_eq!((count, ends_well), (LINES, true));
    took
}

fn load() -> f64 {
    let (files, mut story) = (Files::embedded([(PATH, long_story())]), None);
    let took = time_each(1, || story = Some(compile(files)));
    assert_eq!(story.map(|story| story.nodes().len()), Some(LOADED_LINES / NODE_LINES));
    took
}

fn load_on_peer() -> f64 {
    let (source, mut compilation) = (long_story(), None);
    let took = time_each(1, || compilation = Some(compile_on_peer(source)));
    assert_eq!(compilation.map(|it| it.string_table.len()), Some(LOADED_LINES));
    took
}
