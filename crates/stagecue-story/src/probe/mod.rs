//! Following the runs of a story, for the explorer and for debuggers.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::{Rc, Weak};

use serde::{Deserialize, Serialize};
use stagecue::{Cue, RunId};

use crate::outline::PlaceId;

/// Why a story is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// To show or stop its runs. It plays and saves exactly as it would have.
    Debug,
    /// To try every way through it. It counts visits and turns only as far as it can itself tell
    /// the difference, so that a hub comes to save alike each time round.
    Search {
        /// Whether Rust code may read its variables. If not, it may also stop counting in a
        /// variable that it reads for nothing else.
        game_reads_variables: bool,
    },
    /// To play a way that a search has found. It makes the draws that it made then, and otherwise
    /// plays and counts as it would have.
    Replay,
}

/// Notes the places that the runs of a story reach, until its last clone is dropped. Get it from
/// [`AnyStory::probe`](crate::AnyStory::probe).
#[derive(Clone, Debug)]
pub struct Probe(Rc<Shared>);

#[derive(Debug)]
struct Shared {
    purpose: Purpose,
    notes: RefCell<Notes>,
}

#[derive(Debug, Default)]
struct Notes {
    reached: Vec<bool>,
    places_reached: usize,
    picked: BTreeSet<(PlaceId, usize)>,
    latest: Option<PlaceId>,
    runs: BTreeMap<RunId, PlaceId>,
    breakpoints: BTreeSet<PlaceId>,
    is_stepping: bool,
    calendar_readings: u64,
}

/// # For tools
impl Probe {
    /// Whether any run has been at `place` itself.
    pub fn has_reached(&self, place: PlaceId) -> bool {
        self.0.notes.borrow().reached.get(place.index()) == Some(&true)
    }

    /// At how many places any run has been.
    pub fn places_reached(&self) -> usize {
        self.0.notes.borrow().places_reached
    }

    /// Whether the option at this position of the choice at `place` has been picked. Only a format
    /// that [notes picks](crate::Outline::notes_picks) tells.
    pub fn was_picked(&self, place: PlaceId, option: usize) -> bool {
        self.0.notes.borrow().picked.contains(&(place, option))
    }

    /// The place at which any run last moved.
    pub fn latest(&self) -> Option<PlaceId> {
        self.0.notes.borrow().latest
    }

    /// The place at which this run last moved. A search does not keep these.
    pub fn place_of(&self, run: RunId) -> Option<PlaceId> {
        self.0.notes.borrow().runs.get(&run).copied()
    }

    /// How often the story has [gone by the calendar](Self::note_calendar_reading).
    pub fn calendar_readings(&self) -> u64 {
        self.0.notes.borrow().calendar_readings
    }

    /// Has runs send a [`Breakpoint`] before they enter any of `places`, and no others.
    pub fn set_breakpoints(&self, places: impl IntoIterator<Item = PlaceId>) {
        self.0.notes.borrow_mut().breakpoints = places.into_iter().collect();
    }

    /// Makes every place a breakpoint, or ends that.
    pub fn set_stepping(&self, is_stepping: bool) {
        self.0.notes.borrow_mut().is_stepping = is_stepping;
    }
}

/// # For formats
impl Probe {
    /// Why the story is followed.
    #[inline]
    pub fn purpose(&self) -> Purpose {
        self.0.purpose
    }

    /// Notes that `run` is at `place`. Call it when a run enters a place, when it goes on there
    /// after a load, and when what it waited for there has ended.
    pub fn touch(&self, run: RunId, place: PlaceId) {
        self.come_by(run, place);
        let mut notes = self.0.notes.borrow_mut();
        if notes.reached.len() <= place.index() {
            notes.reached.resize(place.index() + 1, false);
        }
        let is_new = !std::mem::replace(&mut notes.reached[place.index()], true);
        notes.places_reached += usize::from(is_new);
    }

    /// Notes that `run` is at `place`, which does not count as reached, as at a line that may be left out.
    pub fn come_by(&self, run: RunId, place: PlaceId) {
        let mut notes = self.0.notes.borrow_mut();
        notes.latest = Some(place);
        if self.purpose() == Purpose::Debug {
            notes.runs.insert(run, place);
        }
    }

    /// Notes that the option at this position of the choice at `place` has been picked.
    pub fn note_pick(&self, place: PlaceId, option: usize) {
        self.0.notes.borrow_mut().picked.insert((place, option));
    }

    /// Notes that a run has read the calendar, for anything but to wait or to schedule by it. A slower
    /// player might have had it go another way.
    pub fn note_calendar_reading(&self) {
        self.0.notes.borrow_mut().calendar_readings += 1;
    }

    /// The cue to ask before a run enters `place`, if it is to stop there.
    pub fn breakpoint(&self, place: PlaceId) -> Option<Breakpoint> {
        let notes = self.0.notes.borrow();
        (notes.is_stepping || notes.breakpoints.contains(&place)).then_some(Breakpoint { place })
    }
}

/// Where a story keeps its probe. A story has one, and its runs look there.
#[derive(Debug, Default)]
pub struct ProbeSocket(RefCell<Weak<Shared>>);

impl ProbeSocket {
    /// A new probe, in place of any earlier one.
    pub fn attach(&self, purpose: Purpose) -> Probe {
        let shared = Rc::new(Shared { purpose, notes: RefCell::default() });
        self.0.replace(Rc::downgrade(&shared));
        Probe(shared)
    }

    /// Ends the probe. A reload must, as it numbers the places anew.
    pub fn detach(&self) {
        self.0.take();
    }

    /// The probe, if anyone still holds it.
    #[inline]
    pub fn probe(&self) -> Option<Probe> {
        self.0.borrow().upgrade().map(Probe)
    }
}

/// The cue of a run that has stopped before a place. The reply lets it enter.
///
/// A run that is saved here has not entered yet. After a load it stops again only if a probe still
/// asks for that, so the save also opens in a game with no debugger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Breakpoint {
    place: PlaceId,
}

impl Breakpoint {
    /// The place that the run is about to enter.
    pub fn place(&self) -> PlaceId {
        self.place
    }
}

impl Cue for Breakpoint {
    const NAME: &'static str = "stagecue.breakpoint";
    type Reply = ();
}
