//! Catching what goes wrong in a turn, and making a finding of it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::chart::Chart;
use super::report::{Finding, FindingKind};
use crate::harness::plan::Plan;
use crate::world::trace::Trace;
use crate::world::{Halt, World};

/// A fault, before it has been played again for its transcript.
pub(super) type Trouble = (FindingKind, String);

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
pub(super) fn reenact<G: 'static>(
    plan: &Plan<G>,
    game: G,
    chart: Option<&Chart>,
    trouble: Trouble,
    trace: Trace,
) -> Finding {
    let mut finding = Finding::new(trouble.0, trouble.1, trace);
    let Ok(mut world) = World::new(plan.clone(), game) else { return finding };
    // It ends as it did in the search, which has already said how.
    let _ = catch_unwind(AssertUnwindSafe(|| world.follow(&finding.trace).is_ok()));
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
