//! What comes before any cue goes out, and the sending of one that nobody waits for.

use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::codec::Encoded;
use crate::cue::erased::AnyTicket;
use crate::cue::hooks::OnSkip;
use crate::cue::switchboard::To;
use crate::cue::ticket::Keeping;
use crate::engine::parts::bundle::Parts;
use crate::engine::run_record::RunRecord;

pub(super) enum Sending {
    /// With the serial of its step.
    New(u64),
    /// It was open in a save, with this memo.
    Restored(Encoded),
}

#[inline]
pub(super) fn unsent(ticket: &mut Arc<dyn AnyTicket>) -> Result<&mut dyn AnyTicket> {
    Arc::get_mut(ticket).ok_or_else(|| Error::failed("the cue is already sent"))
}

/// Runs the cue's hook, records it if it lasts, and gives its memo.
#[inline]
pub(super) fn prepare(
    parts: &mut Parts,
    run: &RunRecord,
    ticket: &mut dyn AnyTicket,
    sending: Sending,
) -> Result<Encoded> {
    let mut context = run.cue_context(&mut parts.states, &parts.limits);
    let serial = match sending {
        Sending::New(serial) => Some(serial),
        Sending::Restored(memo) => {
            (context.restored, context.memo) = (true, memo);
            None
        }
    };
    let is_lasting = ticket.on_send(&mut context)?;
    if let (true, Some(serial)) = (is_lasting, serial) {
        parts.post.record_lasting(serial, ticket)?;
    }
    Ok(context.memo)
}

/// Asks a cue what skip should do with it, and stops skipping if that is its answer.
#[inline]
pub(super) fn skip_answer(
    parts: &mut Parts,
    run: &RunRecord,
    ticket: &dyn AnyTicket,
) -> Result<Option<Encoded>> {
    if run.skip().is_none() {
        return Ok(None);
    }
    match ticket.on_skip(&run.cue_context(&mut parts.states, &parts.limits))? {
        OnSkip::Answer(reply) => return Ok(Some(reply)),
        OnSkip::Deliver => {}
        OnSkip::Stop => {
            ticket.status().skipping.set(false);
            run.stop_skipping();
        }
    }
    Ok(None)
}

pub(crate) fn tell(
    parts: &mut Parts,
    run: &RunRecord,
    mut ticket: Arc<dyn AnyTicket>,
    serial: u64,
) -> Result {
    let fresh = unsent(&mut ticket)?;
    fresh.status_mut().keeping = Keeping::Told(serial);
    prepare(parts, run, fresh, Sending::New(serial))?;
    let audience = parts.post.audience(&*ticket, To::Everyone)?;
    match skip_answer(parts, run, &*ticket)? {
        Some(_) => audience.notify(&ticket),
        None => parts.post.tell(&ticket, &audience),
    }
    Ok(())
}
