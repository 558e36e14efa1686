//! Playing a trace as far as a place, and handing the game over there.

use stagecue::{Listener, Request, RunId, Save, Timestamp};
use stagecue_story::{Breakpoint, PlaceId, Probe};

use super::World;
use super::trace::Trace;
use crate::harness::Harness;
use crate::harness::fault::Fault;
use crate::harness::games::GameSource;
use crate::harness::transcript::Transcript;

/// A moment on a trace, from which a director with the same story can go on. Get it from
/// [`Harness::play_to`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stopover {
    /// The director as it then was, with every variable and visit count.
    pub save: Save,
    /// The run that the story was started as.
    pub run: RunId,
    /// The calendar's reading.
    pub calendar: Timestamp,
    /// What happened on the way.
    pub transcript: Transcript,
    /// Whether its last entry is a cue that is still open, which a load sends again.
    pub ends_with_open_cue: bool,
}

/// Notes the moment before a run enters one of some places.
pub(super) struct Lookout {
    places: Vec<PlaceId>,
    probe: Probe,
    breakpoints: Listener<Request<Breakpoint>>,
    /// A run also stops before a line whose condition then fails, so the latest is the one.
    latest: Option<stagecue::Result<Stopover>>,
}

impl Lookout {
    fn has_arrived(&self) -> bool {
        self.places.iter().any(|place| self.probe.has_reached(*place))
    }
}

impl<G: 'static> World<G> {
    fn stopover(&mut self) -> stagecue::Result<Stopover> {
        let (run, calendar, transcript) = (self.run.id(), self.calendar, self.transcript.clone());
        let last = self.transcript.entries().last();
        let ends_with_open_cue = self.open.iter().any(|open| Some(&open.request.entry()) == last);
        Ok(Stopover { save: self.director.save()?, run, calendar, transcript, ends_with_open_cue })
    }

    /// Lets a run that has stopped before a place go on, and tells whether there was one.
    pub(super) fn pass_breakpoint(&mut self) -> bool {
        let stopped = self.lookout.as_ref().and_then(|it| it.breakpoints.try_next());
        let Some((stopped, mut lookout)) = stopped.and_then(|it| Some((it, self.lookout.take()?)))
        else {
            return false;
        };
        match lookout.has_arrived() {
            true => lookout.probe.set_breakpoints([]),
            false => lookout.latest = Some(self.stopover()),
        }
        self.lookout = Some(lookout);
        stopped.respond(());
        true
    }
}

impl<G: 'static, T, K: GameSource<G>> Harness<G, T, K> {
    /// Plays `trace` until a run is about to enter one of `places`, or to its end if none is given.
    ///
    /// # Errors
    ///
    /// As for [`replay`](Self::replay), and if the trace does not lead there.
    pub fn play_to(self, trace: &Trace, places: &[PlaceId]) -> Result<Stopover, Fault> {
        let mut world = World::new(self.plan, self.game.into_game())?;
        let probe = world.replay_probe();
        if let Some((probe, story)) = probe.clone().zip(world.plan.story.as_ref()) {
            let places = story.outline.with_their_parts(places);
            probe.set_breakpoints(places.iter().copied());
            let breakpoints = world.director.listen()?;
            world.lookout = Some(Lookout { places, probe, breakpoints, latest: None });
        }
        let followed = world.follow_watching(trace, |_, _, _| ());
        if let Some(stopover) = world.lookout.take().filter(Lookout::has_arrived) {
            return Ok(stopover.latest.unwrap_or_else(|| world.stopover())?);
        }
        match (&world.failure, followed) {
            (Some(error), _) => Err(world.fault(error)),
            (None, Err(stray)) => Err(world.fault(stray)),
            (None, Ok(())) if places.is_empty() => Ok(world.stopover()?),
            (None, Ok(())) => Err(world.fault("the trace does not lead to that place")),
        }
    }
}
