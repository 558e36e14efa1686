//! Compares stagecue with its peers: `cargo run --release -p stagecue-bench`.
//!
//! `docs/performance.md` describes the method and holds the current table.

mod colony;
mod contest;
mod dialogue;
mod growth;
mod ours;
mod peers;
mod proofs;
mod report;
mod rewind;
mod scenes;
mod work;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;

use crate::contest::{Entrant, Field, Turns, Unit, Workload};
use crate::peers::{by_hand, every_executor};
use crate::work::CROWD;

/// Compares stagecue with its peers.
#[derive(Parser)]
struct Arguments {
    /// Run only the workloads whose names begin like this.
    only: Vec<String>,
    /// Print one JSON object a row.
    #[arg(long)]
    jsonl: bool,
    /// Leave the peers out, as for a profiler.
    #[arg(long)]
    alone: bool,
}

fn against_peers() -> Vec<Workload> {
    use Unit::{Bytes, Microseconds, Milliseconds, Nanoseconds};
    let ink = |run: fn() -> f64| vec![Entrant::new("bladeink", run)];
    let row = |name, unit, goal: f64, ours: fn() -> f64, peers| {
        Workload::against_peers(name, unit, goal, ours, peers)
    };
    let beside = |name, unit, ours: fn() -> f64, peers| {
        Workload::against_peers(name, unit, None, ours, peers)
    };
    let crowd = |name, unit, goal: Option<f64>, [ours, peer]: [fn(usize) -> f64; 2]| {
        let peer = vec![Entrant::new("by hand", move || peer(CROWD))];
        Workload::against_peers(name, unit, goal, move || ours(CROWD), peer)
    };
    let machines = vec![Entrant::new("by hand", peers::state_machines)];
    vec![
        row("resume", Nanoseconds, 5.0, ours::resume, every_executor!(resume))
            .with_floor(peers::state_machines),
        row("spawn", Nanoseconds, 3.0, ours::spawn, every_executor!(spawn)),
        row("timers", Nanoseconds, 1.5, ours::timers, every_executor!(timers)),
        row("cue", Nanoseconds, 1.4, ours::cue, peers::cues()),
        row("idle", Nanoseconds, 1.0, ours::idle, every_executor!(idle)),
        row("parked_bytes", Bytes, 0.75, ours::parked_bytes, every_executor!(parked_bytes)),
        beside("scene_resume", Nanoseconds, scenes::resume, every_executor!(resume)),
        beside("scene_each_frame", Nanoseconds, scenes::each_frame, machines),
        row("scene_cue", Nanoseconds, 1.0, scenes::cue, peers::cues()),
        beside("scene_play", Nanoseconds, scenes::play, every_executor!(spawn)),
        beside("scene_bytes", Bytes, scenes::parked_bytes, every_executor!(parked_bytes)),
        crowd("crowd_tick", Nanoseconds, None, [colony::tick, by_hand::tick]),
        crowd("crowd_save", Nanoseconds, Some(1.0 / 6.0), [colony::save, by_hand::save]),
        crowd("crowd_load", Nanoseconds, Some(0.1), [colony::load, by_hand::load]),
        crowd("crowd_save_bytes", Bytes, None, [colony::save_bytes, by_hand::save_bytes]),
        dialogue::market::line_row(),
        dialogue::market::load_row(),
        dialogue::market::save_row(),
        dialogue::market::choice_save_row(),
        dialogue::yarn::line_row(),
        dialogue::yarn::loop_row(),
        dialogue::yarn::load_row(),
        row("graph_line", Nanoseconds, 2.0, dialogue::graph::line, ink(dialogue::ink::line)),
        row("graph_loop", Nanoseconds, 5.0, dialogue::graph::looped, ink(dialogue::ink::looped)),
        row("graph_load", Milliseconds, 1.0, dialogue::graph::load, ink(dialogue::ink::load)),
        row("graph_save", Microseconds, 2.0, dialogue::graph::save, ink(dialogue::ink::save)),
    ]
}

fn run(Arguments { only, jsonl, alone }: Arguments) -> io::Result<()> {
    let mut out = io::stdout().lock();
    let field = if alone { Field::OursAlone } else { Field::Everyone };
    let is_wanted = |name: &str| only.is_empty() || only.iter().any(|it| name.starts_with(it));
    for (heading, mut workloads, turns) in [
        (report::PEERS, against_peers(), Turns { count: 8, length: Duration::from_millis(500) }),
        (
            report::GROWTH,
            growth::workloads(),
            Turns { count: 2, length: Duration::from_millis(300) },
        ),
        (report::PROOFS, proofs::workloads(), Turns { count: 2, length: Duration::ZERO }),
    ] {
        workloads.retain(|workload| is_wanted(&workload.name));
        if !jsonl && !workloads.is_empty() {
            writeln!(out, "{heading}")?;
        }
        for row in contest::hold(&workloads, field, turns) {
            writeln!(out, "{}", if jsonl { report::json(&row) } else { report::markdown(&row) })?;
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    if cfg!(debug_assertions) {
        eprintln!("warning: these figures mean little without `--release`");
    }
    match run(Arguments::parse()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            eprintln!("error: cannot print the results: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
