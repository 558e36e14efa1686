//! The search over sets of states, which proves a story without playing each of them.
//!
//! | Step | File |
//! |---|---|
//! | The story's model becomes stops and moves | `tallies`, `map` |
//! | Its variables become bits, and its moves relations | `liveness`, `order`, `layout`, `space`, `sets` |
//! | What is reached, and what can still end | `reach`, `schedule`, `runaway` |
//! | A shortest way to each finding | `net`, `bundle`, `routes` |
//! | That way, on the real interpreter | `enact`, `verdict` |

mod bundle;
mod enact;
mod layout;
mod liveness;
mod map;
mod net;
mod order;
mod reach;
mod routes;
mod runaway;
mod schedule;
mod sets;
mod space;
mod tallies;
mod verdict;

use std::rc::Rc;

use stagecue_story::PlaceId;
use stagecue_story::model::{Datum, LONGEST_STRING, Obstacle, Term};

use self::layout::Layout;
use self::map::Map;
use self::sets::{Halt, Sets, Step};
use self::space::Space;
use super::Search;
use super::progress::{Phase, Progress};
use super::report::{Gap, Report};
use super::way::Way;
use crate::harness::games::GameCopier;
use crate::harness::plan::{Outlined, Plan};

/// How many pairs of nodes a proof may go through, for each state that is allowed and at the least.
const WORK_PER_STATE: u64 = 2_000;
const LEAST_WORK: u64 = 500_000_000;
/// The share of that which it may spend besides, so that traces are the shortest.
const SHARE_FOR_LAYERS: u64 = 4;

/// The story, and how to play it.
struct Subject<'a, G, K> {
    plan: &'a Plan<G>,
    story: &'a Outlined<G>,
    games: &'a K,
    game_reads_variables: bool,
    work_on_layers: u64,
}

fn obstacle(construct: impl Into<String>) -> Halt {
    Halt::Obstacle(Obstacle::new(construct, None))
}

fn disagreement(how: &str) -> Halt {
    obstacle(format!("a fault in stagecue, whose model of the story is wrong ({how})"))
}

/// What the test does that no model knows of.
fn of_the_test<G>(plan: &Plan<G>, story: &Outlined<G>, search: &Search) -> Option<&'static str> {
    let Plan {
        setup,
        save,
        roles,
        signals,
        systems,
        invariants,
        tick,
        tick_limit,
        // No model reads the game or the calendar, and it takes every draw.
        rebuild: _,
        calendar: _,
        seed: _,
        story: _,
        on_cue: _,
        sampled_actions: _,
        routes: _,
        first_awaits: _,
    } = plan;
    let Some(plain) = story.plain.get() else { return Some("a start with arguments") };
    let is_same = |role| plain.roles.iter().any(|it| Rc::ptr_eq(it, role));
    [
        (!plain.setup.ptr_eq(&Rc::downgrade(setup)), "what the test registers"),
        (save.is_some(), "the save that the test goes on from"),
        (!roles.iter().all(is_same), "the test's own listeners"),
        (!signals.is_empty(), "the test's signals"),
        (!systems.is_empty(), "the test's systems"),
        (!Rc::ptr_eq(tick, &plain.tick), "the engine that ticks the director"),
        (!invariants.is_empty(), "the test's invariants"),
        (*tick_limit < plain.tick_limit, "the test's limit on ticks"),
        (!search.lines.is_empty(), "the lines that the test expects"),
    ]
    .into_iter()
    .find_map(|(applies, what)| applies.then_some(what))
}

/// With `goals`, which are in order, it looks only for a way to one of them.
pub(super) fn search<G: 'static, K: GameCopier<G>>(
    (plan, story): (&Plan<G>, &Outlined<G>),
    games: &K,
    search: &mut Search,
    goals: &[PlaceId],
) -> Result<(Report, Way), Obstacle> {
    let places = story.outline.places.len();
    let mut covered = Progress { phase: Phase::Reaching, places, ..Progress::default() };
    let construct = match prove((plan, story), games, search, goals, &mut covered) {
        Ok(found) => return Ok(found),
        Err(Halt::Stopped) => {
            let gaps = vec![Gap::Stopped];
            let way = Way { gaps: gaps.clone(), ..Way::default() };
            return Ok((Report { covered, gaps, ..Report::default() }, way));
        }
        Err(Halt::Obstacle(obstacle)) => return Err(obstacle),
        Err(Halt::OutOfMemory) => {
            format!("sets of states that take over {} MiB", search.max_memory >> 20)
        }
        Err(Halt::OutOfWork) => "sets of states that take too long to work out".to_owned(),
    };
    Err(Obstacle::new(construct, None))
}

fn prove<G: 'static, K: GameCopier<G>>(
    (plan, story): (&Plan<G>, &Outlined<G>),
    games: &K,
    search: &mut Search,
    goals: &[PlaceId],
    covered: &mut Progress,
) -> Step<(Report, Way)> {
    of_the_test(plan, story, search).map_or(Ok(()), |what| Err(obstacle(what)))?;
    let model = story.plain.get().and_then(|plain| story.story.model(&plain.premises));
    let mut model = model.ok_or_else(|| obstacle("its format, which has no model for proofs"))?;
    if model
        .terms
        .iter()
        .any(|it| matches!(it, Term::Constant(Datum(value)) if Datum::is_long(value)))
    {
        return Err(obstacle(format!("a string of over {LONGEST_STRING} bytes")));
    }
    tallies::bound(&mut model);
    let too_large = || obstacle("the number of its variables and branches");
    let mut map = Map::of(&mut model, search.plays, goals).ok_or_else(too_large)?;
    let variables = model.variables.len();
    let bytes_left = search.max_memory.checked_sub(map.stops.len() * variables / 8);
    let bytes_left = bytes_left.ok_or(Halt::OutOfMemory)?;
    let live = liveness::prune(&mut map, &model.terms, variables);
    let mut is_used = vec![false; variables];
    live.iter().flat_map(|it| it.ones()).for_each(|variable| is_used[variable] = true);
    (is_used.iter().filter(|it| **it).count() <= sets::MOST_BITS / 2)
        .then_some(())
        .ok_or_else(too_large)?;
    let layout = Layout::new(&model, &map, &order::of(&map, &model.terms, &is_used))
        .ok_or_else(too_large)?;

    let most_work = (search.max_states as u64 * WORK_PER_STATE).max(LEAST_WORK);
    let (game_reads_variables, work_on_layers) =
        (!search.ignore_unread_variables, most_work / SHARE_FOR_LAYERS);
    let subject = Subject { plan, story, games, game_reads_variables, work_on_layers };
    let sets = Sets::new(layout.bits(), bytes_left, most_work, &mut *search.progress);
    sets.progress.set(*covered);
    let mut space = Space::new(&model, &map, &live, layout, &sets);
    let found = match goals {
        [] => subject.report(&mut space).map(|report| (report, Way::default())),
        _ => subject.way(&mut space, goals).map(|way| (Report::default(), way)),
    };
    *covered = sets.progress.get();
    found
}
