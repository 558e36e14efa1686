//! How a workload is measured: everyone takes turns, and each keeps their best run, or their worst.

use std::time::{Duration, Instant};

/// Each workload has several turns, far apart, since a busy neighbour can last for seconds.
#[derive(Clone, Copy)]
pub(crate) struct Turns {
    pub(crate) count: usize,
    /// Rounds are played until this has passed.
    pub(crate) length: Duration,
}

/// A peer this many times behind the best peer is not run again.
const HOPELESS: f64 = 4.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unit {
    Nanoseconds,
    Microseconds,
    Milliseconds,
    Bytes,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Field {
    Everyone,
    OursAlone,
}

/// Which of our runs counts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Keep {
    Best,
    Worst,
}

/// One run of a workload, which checks its own work and gives nanoseconds or bytes.
pub(crate) struct Entrant {
    name: String,
    run: Box<dyn Fn() -> f64>,
}

impl Entrant {
    pub(crate) fn new(name: impl Into<String>, run: impl Fn() -> f64 + 'static) -> Self {
        Self { name: name.into(), run: Box::new(run) }
    }
}

pub(crate) struct Workload {
    pub(crate) name: String,
    pub(crate) unit: Unit,
    /// The least that the best peer's figure should be, divided by ours.
    pub(crate) goal: Option<f64>,
    pub(crate) ours: Entrant,
    pub(crate) peers: Vec<Entrant>,
    pub(crate) floor: Option<fn() -> f64>,
    pub(crate) keep: Keep,
}

impl Workload {
    pub(crate) fn against_peers(
        name: &str,
        unit: Unit,
        goal: impl Into<Option<f64>>,
        ours: impl Fn() -> f64 + 'static,
        peers: Vec<Entrant>,
    ) -> Self {
        let ours = Entrant::new("stagecue", ours);
        Self {
            name: name.into(),
            unit,
            goal: goal.into(),
            ours,
            peers,
            floor: None,
            keep: Keep::Best,
        }
    }

    pub(crate) fn with_floor(self, floor: fn() -> f64) -> Self {
        Self { floor: Some(floor), ..self }
    }
}

/// The best figures of one workload so far.
pub(crate) struct Row<'a> {
    pub(crate) workload: &'a Workload,
    pub(crate) ours: f64,
    peers: Vec<(&'a Entrant, f64)>,
    pub(crate) floor: Option<f64>,
}

impl<'a> Row<'a> {
    fn new(workload: &'a Workload, field: Field) -> Self {
        let peers = workload.peers.iter().filter(|_| field == Field::Everyone);
        let peers = peers.map(|peer| (peer, f64::INFINITY)).collect();
        Self { workload, ours: f64::NAN, peers, floor: None }
    }

    /// The best peer's name and figure.
    pub(crate) fn peer(&self) -> Option<(&'a str, f64)> {
        let best = self.peers.iter().min_by(|a, b| a.1.total_cmp(&b.1));
        best.map(|(peer, figure)| (&*peer.name, *figure))
    }

    fn play_round(&mut self) {
        let keep = if self.workload.keep == Keep::Best { f64::min } else { f64::max };
        self.ours = keep(self.ours, (self.workload.ours.run)());
        self.peers.iter_mut().for_each(|(peer, best)| *best = best.min((peer.run)()));
        let lead = self.peer().map_or(f64::INFINITY, |(_, figure)| figure);
        self.peers.retain(|(_, best)| *best <= lead * HOPELESS);
        self.floor = self.workload.floor.map(|run| run().min(self.floor.unwrap_or(f64::INFINITY)));
    }
}

pub(crate) fn hold(workloads: &[Workload], field: Field, turns: Turns) -> Vec<Row<'_>> {
    let mut rows: Vec<_> = workloads.iter().map(|workload| Row::new(workload, field)).collect();
    // Sizes are exact, so one round tells all.
    let (exact, mut timed): (Vec<_>, Vec<_>) =
        rows.iter_mut().partition(|row| row.workload.unit == Unit::Bytes);
    exact.into_iter().for_each(Row::play_round);
    for _ in 0..turns.count {
        for row in &mut timed {
            let started = Instant::now();
            row.play_round();
            while started.elapsed() < turns.length {
                row.play_round();
            }
        }
    }
    rows
}

/// The nanoseconds that `work` takes, divided among `count` items.
pub(crate) fn time_each(count: usize, work: impl FnOnce()) -> f64 {
    let mut took = Duration::ZERO;
    allocation_counter::opt_out(|| took = timed(work));
    took.as_secs_f64() * 1e9 / count as f64
}

/// Not inlined, so that a profiler can leave out everything else.
#[inline(never)]
fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// The bytes that `work` leaves allocated, divided among `count` items.
pub(crate) fn weigh_each(count: usize, work: impl FnOnce()) -> f64 {
    allocation_counter::measure(work).bytes_current as f64 / count as f64
}
