//! Catching what goes wrong in a turn, and making a finding of it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use stagecue::{Choice, Error, ErrorKind};

use super::chart::Chart;
use super::report::{Finding, FindingKind, LastPick};
use crate::harness::plan::Plan;
use crate::world::trace::{Move, Trace};
use crate::world::{Halt, World};

/// A fault, before it has been played again for its transcript.
pub(super) type Trouble = (FindingKind, String);

pub(super) fn stuck() -> Trouble {
    (FindingKind::Stuck, "from here the run can neither end nor fail".to_owned())
}

pub(super) fn of_failure(error: &Error) -> Trouble {
    match error.kind() {
        kind @ ErrorKind::Panicked { .. } => (FindingKind::Panic, kind.to_string()),
        kind => (FindingKind::Error, kind.to_string()),
    }
}

/// Turns a halt, or a panic in a script, a system or an invariant, into a trouble.
pub(super) fn contain(play: impl FnOnce() -> Result<(), Halt>) -> Result<(), Trouble> {
    match catch_unwind(AssertUnwindSafe(play)) {
        Ok(Ok(())) => Ok(()),
        Ok(Err(halt @ Halt::Broken { .. })) => Err((FindingKind::Invariant, halt.to_string())),
        Ok(Err(halt)) => Err((FindingKind::Error, halt.to_string())),
        Err(payload) => {
            let text = payload.downcast_ref::<&str>().copied();
            let text = text.or(payload.downcast_ref::<String>().map(String::as_str));
            Err((FindingKind::Panic, format!("panicked: {}", text.unwrap_or("(no message)"))))
        }
    }
}

/// Plays a trace from the start, for the transcript and the place of its finding.
///
/// `could_end` says that the story could still end when the trace's last turn began.
pub(super) fn reenact<G: 'static>(
    plan: &Plan<G>,
    game: G,
    chart: Option<&Chart>,
    trouble: Trouble,
    (trace, could_end): (Trace, bool),
) -> Finding {
    let mut finding = Finding::new(trouble.0, trouble.1, trace);
    let Ok(mut world) = World::new(plan.clone(), game) else { return finding };
    let (trace, mut last_pick) = (&finding.trace, None);
    let watch = |world: &World<G>, index, next| {
        last_pick = match next {
            Move::Again(_) => None,
            _ => pick(world, chart, next, || trace.until(index)).or(last_pick.take()),
        };
    };
    // It ends as it did in the search, which has already said how.
    let _ = catch_unwind(AssertUnwindSafe(|| world.follow_watching(trace, watch).is_ok()));
    finding.last_pick = last_pick.filter(|_| could_end && finding.kind == FindingKind::Stuck);
    finding.node = chart.and_then(|chart| chart.node(chart.position()?));
    match (&world.failure, &finding.node) {
        (Some(error), None) => finding.message = error.to_string(),
        (None, None) if matches!(finding.kind, FindingKind::Stuck | FindingKind::Unsaveable) => {
            finding.message += &format!("\n{}", world.director.inspect().to_string().trim_end());
        }
        _ => {}
    }
    finding.transcript = world.transcript;
    if finding.kind == FindingKind::Stuck {
        // A turn goes round such a loop many times before it ends.
        finding.transcript.cut_final_loop();
    }
    finding
}

/// What the player decides by `next`, if that is a pick and there was another way.
fn pick<G: 'static>(
    world: &World<G>,
    chart: Option<&Chart>,
    next: Move,
    trace: impl FnOnce() -> Trace,
) -> Option<LastPick> {
    let choice_of = |cue: usize| world.open.get(cue)?.request.of::<Choice>();
    let (choice, option) = match next {
        Move::Answer { cue, reply } if world.open.get(cue as usize)?.role.is_manual() => {
            let choice = choice_of(cue as usize)?;
            let has_other = choice.pickable().nth(1).is_some() || choice.time_left().is_some();
            (choice, Some(choice.pickable().nth(reply as usize).filter(|_| has_other)?))
        }
        Move::Wait => {
            let mut choices = (0..world.open.len()).filter_map(choice_of);
            (choices.find(|it| it.time_left().is_some_and(|it| Some(it) <= world.stride()))?, None)
        }
        _ => return None,
    };
    let node = chart.and_then(|chart| chart.node(chart.place_of(choice)?));
    Some(LastPick { option: option.map(|it| it.text.clone()), node, trace: trace() })
}
