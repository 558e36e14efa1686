//! One way through a scene that the checks can take again and again.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use stagecue::{Choice, Skip, Timestamp};

use crate::harness::fault::Fault;
use crate::harness::plan::Plan;
use crate::world::arrival::shown;
use crate::world::{Halt, Open, World, random};

/// The first routes take the first option everywhere, then the second, and so on. The rest mix them.
const UNMIXED_ROUTES: u64 = 4;

/// Decides every reply from the route's number, the cue and how often that has come, so that
/// skipping some cues does not change the answers to others.
#[derive(Clone, Copy)]
pub(crate) struct Route {
    pub(crate) number: u64,
    /// Whether a choice that skip would answer gets that same answer when it is watched.
    pub(crate) as_skip_would: bool,
}

/// A world on its way along a route.
pub(crate) struct Walk<G> {
    pub(crate) world: World<G>,
    pub(crate) steps: usize,
    route: Route,
    signals_sent: u64,
    /// The lines of code that have awaited a signal while time could pass.
    met: HashSet<Option<String>>,
    times_asked: HashMap<(String, String), u64>,
}

impl<G: 'static> Walk<G> {
    pub(crate) fn new(plan: &Plan<G>, game: G, route: Route) -> Result<Self, Fault> {
        let plan = Plan { seed: plan.seed.wrapping_add(route.number), ..plan.clone() };
        Ok(Self {
            world: World::new(plan, game)?,
            steps: 0,
            route,
            signals_sent: 0,
            met: HashSet::new(),
            times_asked: HashMap::new(),
        })
    }

    /// Settles, gives one reply or lets one tick pass. A reply is its own step, so that the checks
    /// also strike between it and the scene's seeing it.
    pub(crate) fn step(&mut self) -> Result<(), Fault> {
        match self.try_step() {
            Ok(true) => Ok(()),
            Ok(false) => Err(self.world.stalled("nothing can move")),
            Err(halt) => Err(self.world.stalled(halt)),
        }
    }

    pub(crate) fn try_step(&mut self) -> Result<bool, Halt> {
        self.steps += 1;
        if self.world.director.upcoming().ready {
            return self.world.settle().map(|()| true);
        }
        while let Some(&(index, _)) = self.world.due().first() {
            match self.reply_to(index) {
                Some(reply) => {
                    self.world.respond(index, reply);
                    return Ok(true);
                }
                None => self.world.open[index].due = Duration::MAX,
            }
        }
        let samples = self.signals_due();
        let Some(turn) = (self.route.number + self.signals_sent).checked_rem(samples.len() as u64)
        else {
            return self.world.pass_time(None);
        };
        self.signals_sent += 1;
        self.world.send_sample(samples[turn as usize]).map(|()| true)
    }

    /// The samples of which one is to be sent now: when nothing else can move, or, on some routes,
    /// the first time that a line of code awaits one. So a time limit beside it goes both ways.
    fn signals_due(&mut self) -> Vec<u32> {
        let Self { world, route, met, .. } = self;
        if world.plan.signals.is_empty() || !world.open.is_empty() {
            return Vec::new();
        }
        if world.director.upcoming().stride(Timestamp::default()).is_none() {
            return world.samples_of(&world.awaited_signals());
        }
        if route.number < UNMIXED_ROUTES {
            return Vec::new();
        }
        let mut waits = world.director.inspect().runs.into_iter().flat_map(|run| run.waits);
        let early = waits.find_map(|wait| {
            let samples = world.samples_of(&[wait.signal?]);
            (!samples.is_empty() && met.insert(wait.source)).then_some(())?;
            // Each toss serves two routes, which take its two sides.
            let side = route.number % 2;
            let toss = random::up_to(1, (world.plan.seed.wrapping_sub(side), met.len()));
            (toss == side).then_some(samples)
        });
        early.unwrap_or_default()
    }

    pub(crate) fn go_to(&mut self, step: usize) -> Result<(), Fault> {
        while self.steps < step && self.world.outcome.is_none() {
            self.step()?;
        }
        Ok(())
    }

    /// Skips to the end, beginning again after each choice as a player would.
    pub(crate) fn skip_to_end(&mut self) -> Result<(), Fault> {
        while self.world.outcome.is_none() {
            if !self.world.run.is_skipping() {
                self.world.run.skip(Skip::All);
                self.step()?;
            }
            if self.world.outcome.is_none() {
                self.step()?;
            }
        }
        Ok(())
    }

    /// `None` lets its time run out.
    fn reply_to(&mut self, index: usize) -> Option<usize> {
        let open = &self.world.open[index];
        let replies = open.replies() as u64;
        let may_lapse = open.role.is_manual() && open.request.time_left().is_some();
        let ways = replies + u64::from(may_lapse);
        if ways == 1 {
            return Some(0);
        }
        if let Some(reply) = self.route.as_skip_would.then(|| skip_answer(open)).flatten() {
            return Some(reply);
        }
        let (_, listener, cue) = open.label();
        let first = match self.route.number {
            number @ ..UNMIXED_ROUTES => number,
            _ => random::up_to(ways - 1, (self.world.plan.seed, &listener, &cue)),
        };
        // Taking the next way each time leads out of a hub.
        let times = self.times_asked.entry((listener, cue)).or_default();
        let way = (first + *times) % ways;
        *times += 1;
        (way < replies).then_some(way as usize)
    }
}

fn skip_answer<G>(open: &Open<G>) -> Option<usize> {
    let choice = open.request.of::<Choice>().filter(|_| open.role.is_manual())?;
    let fields = shown(choice.cue());
    choice.pickable().position(|option| fields["skip_answer"] == *option.key)
}
