//! The three things that every cutscene should satisfy.

mod route;

use std::fmt::{self, Debug};
use std::time::Duration;

use stagecue::{Outcome, Run, RunStatus};

use crate::checks::route::{Route, Walk};
use crate::harness::Harness;
use crate::harness::fault::Fault;
use crate::harness::games::GameCopier;
use crate::harness::transcript::{Entry, Transcript};
use crate::world::World;

/// How often each route is played with saves. A coin toss in its last step gets past 1 time in 65,536.
const REPLAYS: usize = 16;

/// A route with more awaits than this is taken to be endless, as the checks' work grows with its square.
const MOST_AWAITS: usize = 5_000;

/// How many steps the runs that a scene began get, to end after it.
const AFTERMATH_STEPS: usize = 10_000;

const DETERMINISM_ADVICE: &str = "a scene must take the same path when it is given the same \
    results; look for `select!`, the order of a `HashMap`, the system clock, or state that it \
    shares without `cx`";

/// A route as it goes when nothing disturbs it.
struct Watched<G, S> {
    route: Route,
    /// The steps after which to strike, each with a copy of the game as it then is.
    stops: Vec<(usize, S)>,
    /// The last step.
    end: usize,
    world: World<G>,
    /// A copy of the game at the end.
    game: S,
    /// The fingerprint of the director at the end, if it can be saved.
    story: Option<u128>,
}

/// # Checks
///
/// Each takes several [routes](Self::routes) through the scene, with different picks, replies,
/// timeouts and draws. It strikes before the start, at every await, after every reply, and at the
/// 1st, 2nd, 4th, 8th… frame of per-frame work.
impl<G: 'static, T, K: GameCopier<G, Copy: PartialEq + Debug>> Harness<G, T, K> {
    /// Checks that saving and loading at every await changes neither the game nor the transcript.
    ///
    /// Each load is from text into a new director, and each route is played 16 times, which exposes
    /// a scene whose path depends on something that is not journalled.
    ///
    /// # Errors
    ///
    /// The first difference or refused save. Also if the scene fails or does not end when watched.
    pub fn check_saving(&self) -> Result<(), Fault> {
        for watched in self.watch_routes(false)? {
            (0..REPLAYS).try_for_each(|_| self.replay_with_saves(&watched))?;
        }
        Ok(())
    }

    /// Checks that skipping from every await leaves the same game, state slots, lasting cues and
    /// result as watching does.
    ///
    /// # Errors
    ///
    /// The first difference. Also if the scene fails or does not end when watched.
    pub fn check_skipping(&self) -> Result<(), Fault> {
        for Watched { route, stops, end, world, .. } in self.watch_routes(true)? {
            if world.outcome.is_none() {
                return Err(world.fault("a scene that does not end cannot be skipped to its end"));
            }
            let mut watched = self.walk(route)?;
            watched.go_to(end)?;
            let (story, game) = (aftermath(&mut watched)?, self.copy(&mut watched));
            for (stop, _) in stops {
                let mut skipped = self.walk(route)?;
                skipped.go_to(stop)?;
                let from = place(&skipped.world.transcript);
                skipped.skip_to_end()?;
                let same_story = aftermath(&mut skipped)? == story;
                let (skipped_game, watched, skipped) =
                    (self.copy(&mut skipped), &watched.world, &skipped.world);
                let differs = contrast("the result", &watched.outcome, &skipped.outcome)
                    .or_else(|| contrast("the game", &game, &skipped_game))
                    .or((!same_story).then(|| "a state slot or a lasting cue".to_owned()));
                if let Some(what) = differs {
                    return Err(skipped.fault(format_args!("skipping {from} changes {what}")));
                }
            }
        }
        Ok(())
    }

    /// Checks that cancelling at every await ends the run cleanly, gives back the stages that it
    /// borrowed, and a frame later leaves a game for which `is_released` is true.
    ///
    /// Say there what the scene may lock or claim, as in `|game| !game.input_locked`.
    ///
    /// # Errors
    ///
    /// The first thing left behind. Also if the scene fails or does not end when watched.
    pub fn check_cancelling(&self, is_released: impl Fn(&G) -> bool) -> Result<(), Fault> {
        for Watched { route, stops, .. } in self.watch_routes(false)? {
            for (stop, _) in stops {
                let mut walk = self.walk(route)?;
                walk.go_to(stop)?;
                let world = &mut walk.world;
                let at = place(&world.transcript);
                world.run.cancel();
                last_frame(world)?;
                let loan = RunStatus::BorrowedBy(world.run.id());
                let wrong = match &world.outcome {
                    Some(Outcome::Failed(error)) => format!("fails: {error}"),
                    None => "does not end the run".to_owned(),
                    _ if world.director.inspect().runs.iter().any(|run| run.status == loan) => {
                        "leaves a stage borrowed".to_owned()
                    }
                    _ if is_released(&world.game) => continue,
                    _ => format!(
                        "leaves a lock or a claim behind: {:?}",
                        self.game.capture(&mut world.game)
                    ),
                };
                return Err(world.fault(format_args!("cancelling {at} {wrong}")));
            }
        }
        Ok(())
    }

    fn walk(&self, route: Route) -> Result<Walk<G>, Fault> {
        Walk::new(&self.plan, self.game.new_game(), route)
    }

    fn copy(&self, walk: &mut Walk<G>) -> K::Copy {
        self.game.capture(&mut walk.world.game)
    }

    /// The routes that differ from each other.
    fn watch_routes(&self, as_skip_would: bool) -> Result<Vec<Watched<G, K::Copy>>, Fault> {
        let mut all: Vec<Watched<G, K::Copy>> = Vec::new();
        for number in 0..self.plan.routes {
            let new = self.watch(Route { number, as_skip_would })?;
            let same = |old: &Watched<G, K::Copy>| {
                old.world.transcript == new.world.transcript && old.stops == new.stops
            };
            if !all.iter().any(same) {
                all.push(new);
            }
        }
        Ok(all)
    }

    fn watch(&self, route: Route) -> Result<Watched<G, K::Copy>, Fault> {
        let mut walk = self.walk(route)?;
        let (mut stops, mut before, mut quiet) = (Vec::new(), None, 0_u64);
        while walk.world.outcome.is_none() {
            let now = Some((walk.world.waits(), walk.world.director.upcoming().ready));
            quiet = if now == before { quiet + 1 } else { 0 };
            if quiet == 0 || quiet.is_power_of_two() {
                if self.plan.first_awaits.is_some_and(|first| stops.len() >= first) {
                    break;
                }
                stops.push((walk.steps, self.copy(&mut walk)));
            }
            if stops.len() > self.plan.first_awaits.unwrap_or(MOST_AWAITS) {
                return Err(walk.world.stalled(format_args!(
                    "the scene has not ended after {MOST_AWAITS} awaits; if it is not meant to, \
                     see `Harness::first_awaits`"
                )));
            }
            before = now;
            walk.step()?;
        }
        if let Some(error) = &walk.world.failure {
            return Err(walk.world.fault(format_args!("it fails when watched: {error}")));
        }
        let (story, game) = (story(&mut walk.world), self.copy(&mut walk));
        Ok(Watched { route, stops, game, end: walk.steps, world: walk.world, story })
    }

    fn replay_with_saves(&self, watched: &Watched<G, K::Copy>) -> Result<(), Fault> {
        let advise = |fault: Fault| {
            Fault::new(
                format_args!("{}\n{DETERMINISM_ADVICE}", fault.message()),
                fault.transcript(),
            )
        };
        let changed = |world: &World<G>, what: Option<String>| match what {
            Some(what) => {
                Err(advise(world.fault(format_args!("saving and loading changes {what}"))))
            }
            None => Ok(()),
        };
        let mut walk = self.walk(watched.route)?;
        for (stop, game) in &watched.stops {
            walk.go_to(*stop).map_err(advise)?;
            let differs = contrast("the game", game, &self.copy(&mut walk));
            changed(&walk.world, differs)?;
            // A load settles, which took the watched scene a step.
            walk.steps += usize::from(walk.world.director.upcoming().ready);
            walk.world
                .reload(|game| {
                    let copy = self.game.capture(game);
                    self.game.restore(game, &copy)
                })
                .map_err(advise)?;
        }
        walk.go_to(watched.end).map_err(advise)?;
        let (game, before, after) = (self.copy(&mut walk), &watched.world, &walk.world);
        changed(after, first_difference(&before.transcript, &after.transcript))?;
        changed(after, contrast("the game", &watched.game, &game))?;
        let same_story = watched.story == story(&mut walk.world);
        changed(&walk.world, (!same_story).then(|| "a state slot or another run".to_owned()))
    }
}

fn story<G: 'static>(world: &mut World<G>) -> Option<u128> {
    world.director.save().and_then(|save| save.fingerprint(&())).ok()
}

/// Lets the runs that the scene began end too, and gives the fingerprint of what is left.
fn aftermath<G: 'static>(walk: &mut Walk<G>) -> Result<u128, Fault> {
    for _ in 0..AFTERMATH_STEPS {
        let over = walk.world.director.runs().is_empty();
        if over || !walk.try_step().map_err(|halt| walk.world.stalled(halt))? {
            break;
        }
    }
    walk.world.director.runs().iter().for_each(Run::cancel);
    last_frame(&mut walk.world)?;
    Ok(walk.world.director.save()?.fingerprint(&())?)
}

/// Runs cleanup, and lets the game's systems see its result.
fn last_frame<G: 'static>(world: &mut World<G>) -> Result<(), Fault> {
    world.tick(Duration::ZERO).map_err(|halt| world.stalled(halt))
}

fn place(transcript: &Transcript) -> String {
    let last = transcript.entries().last();
    last.map_or_else(|| "at the start".to_owned(), |entry| format!("after `{entry}`"))
}

fn contrast<V: PartialEq + Debug>(what: impl fmt::Display, watched: &V, now: &V) -> Option<String> {
    (watched != now).then(|| format!("{what}\n  watched: {watched:?}\n      now: {now:?}"))
}

fn first_difference(watched: &Transcript, now: &Transcript) -> Option<String> {
    let text =
        |transcript: &Transcript, index| transcript.entries().get(index).map(Entry::to_string);
    (0..watched.entries().len().max(now.entries().len())).find_map(|index| {
        let (watched, now) = (text(watched, index), text(now, index));
        let what = format!("entry {} of the transcript", index + 1);
        contrast(what, &watched.unwrap_or_default(), &now.unwrap_or_default())
    })
}
