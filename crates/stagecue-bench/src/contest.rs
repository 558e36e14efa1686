//! How a workload is measured: everyone takes turns, and each keeps their best run.

use std::time::{Duration, Instant};

const FEWEST_ROUNDS: usize = 3;
const TIME_PER_WORKLOAD: Duration = Duration::from_secs(2);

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
}

pub(crate) struct Row<'a> {
    pub(crate) workload: &'a Workload,
    pub(crate) ours: f64,
    /// The best peer's name and figure.
    pub(crate) peer: Option<(&'a str, f64)>,
    pub(crate) floor: Option<f64>,
}

impl Workload {
    pub(crate) fn against_peers(
        name: &str,
        unit: Unit,
        goal: f64,
        ours: fn() -> f64,
        peers: Vec<Entrant>,
    ) -> Self {
        let ours = Entrant::new("stagecue", ours);
        Self { name: name.into(), unit, goal: Some(goal), ours, peers, floor: None }
    }

    pub(crate) fn with_floor(self, floor: fn() -> f64) -> Self {
        Self { floor: Some(floor), ..self }
    }

    pub(crate) fn hold(&self, field: Field) -> Row<'_> {
        let peers = self.peers.iter().filter(|_| field == Field::Everyone);
        let mut peers: Vec<_> = peers.map(|peer| (peer, f64::INFINITY)).collect();
        let (mut ours, started) = (f64::INFINITY, Instant::now());
        for round in 1.. {
            ours = ours.min((self.ours.run)());
            peers.iter_mut().for_each(|(peer, best)| *best = best.min((peer.run)()));
            let lead = peers.iter().map(|(_, best)| *best).fold(f64::INFINITY, f64::min);
            peers.retain(|(_, best)| *best <= lead * HOPELESS);
            let is_exact = self.unit == Unit::Bytes;
            if is_exact || (round >= FEWEST_ROUNDS && started.elapsed() > TIME_PER_WORKLOAD) {
                break;
            }
        }
        let peer = peers.into_iter().min_by(|a, b| a.1.total_cmp(&b.1));
        let floor = self.floor.map(|run| (0..10).map(|_| run()).fold(f64::INFINITY, f64::min));
        Row { workload: self, ours, peer: peer.map(|(peer, best)| (&*peer.name, best)), floor }
    }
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
