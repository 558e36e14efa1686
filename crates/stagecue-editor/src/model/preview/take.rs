//! One version of a story, while it plays.

use std::collections::VecDeque;

use stagecue::{Choice, Line, Listener, Request, Save, Subscription};
use stagecue_host::Session;
use stagecue_story::{Action, Breakpoint, Outline, PlaceId, Probe, Purpose, Report, Tags, Value};

use crate::model::files::snapshot::{Snapshot, Spot};
use crate::model::work::analysis::StorySource;

pub(super) enum Cue {
    Line(Request<Line>),
    Choice(Request<Choice>),
    Action(Request<Action>),
    Tags(Request<Tags>),
    Breakpoint(Request<Breakpoint>),
}

pub(super) struct Take {
    pub source: StorySource,
    pub snapshot: Snapshot,
    pub session: Session,
    pub outline: Outline,
    pub probe: Probe,
    listener: Listener<Cue>,
    /// The cues that wait for an answer, each with the place that sent it.
    pub open: VecDeque<(Cue, Option<PlaceId>)>,
}

/// What a rewind goes back to.
pub(super) struct Moment {
    pub save: Save,
    /// How long the log was.
    pub log: usize,
    pub is_at_breakpoint: bool,
}

/// Why a story does not play.
#[derive(Debug, thiserror::Error)]
pub(super) enum Unplayable {
    #[error("The story has errors.")]
    Faulty(#[from] Report),
    #[error("No run can start there.")]
    NoStart,
    #[error("{0}")]
    Refused(#[from] stagecue::Error),
    #[error("{0}")]
    Host(#[from] stagecue_host::Error),
    #[error("`{0}` is refused: {1}")]
    Unloadable(String, stagecue::Error),
    #[error("The way there cannot be played: {}", .0.message())]
    Stray(#[from] stagecue_test::Fault),
}

impl Take {
    pub(super) fn new(
        source: StorySource,
        snapshot: Snapshot,
        from: Option<&Spot>,
        seed: u64,
    ) -> Result<Self, Unplayable> {
        let story = source.load(&snapshot.files())?;
        let outline = story.outline();
        let opening = match from {
            None => story.start(None),
            Some(spot) => {
                let mut around =
                    outline.ancestry(place_from(&outline, spot).ok_or(Unplayable::NoStart)?);
                around.find_map(|(place, _)| story.start_at(place)).ok_or(Unplayable::NoStart)?
            }
        };
        let probe = story.probe(Purpose::Debug);
        let mut session = Session::of_story_at(story, opening, (), seed)?;
        let cues =
            Subscription::new("preview").handle(Cue::Line).handle(Cue::Choice).handle(Cue::Tags);
        let cues = cues.handle(Cue::Action).participate(Cue::Action).handle(Cue::Breakpoint);
        let listener = session.director_mut().connect(cues)?;
        Ok(Self { source, snapshot, session, outline, probe, listener, open: VecDeque::new() })
    }

    pub(super) fn moment(&mut self, log: usize) -> Result<Moment, Unplayable> {
        let is_at_breakpoint = matches!(self.open.front(), Some((Cue::Breakpoint(_), _)));
        Ok(Moment { save: self.session.save()?, log, is_at_breakpoint })
    }

    pub(super) fn stop_at(&self, spots: &[Spot]) {
        // A spot of another revision means nothing in this text, so those in force stay.
        if spots.iter().all(|spot| *spot == self.snapshot.spot(&spot.path, spot.offset)) {
            self.probe
                .set_breakpoints(spots.iter().filter_map(|spot| place_from(&self.outline, spot)));
        }
    }

    pub(super) fn spot(&self, place: Option<PlaceId>) -> Option<Spot> {
        Some(self.snapshot.spot_of(&self.outline.places.get(place?.index())?.location))
    }

    /// Lets the story react, and takes in its cues.
    pub(super) fn listen(&mut self) {
        self.session.settle();
        while let Some(cue) = self.listener.try_next() {
            let run = match &cue {
                Cue::Line(it) => it.run(),
                Cue::Choice(it) => it.run(),
                Cue::Action(it) => it.run(),
                Cue::Tags(it) => it.run(),
                Cue::Breakpoint(it) => it.run(),
            };
            let place = match &cue {
                Cue::Breakpoint(stop) => Some(stop.place()),
                Cue::Line(line) => self.place_of_line(line),
                _ => None,
            };
            self.open.push_back((cue, place.or_else(|| self.probe.place_of(run?))));
        }
        self.open.retain(|(cue, _)| match cue {
            Cue::Line(it) => it.is_open(),
            Cue::Choice(it) => it.is_open(),
            Cue::Action(it) => it.is_open(),
            Cue::Tags(_) => true,
            Cue::Breakpoint(it) => it.is_open(),
        });
    }

    /// The probe knows only where a run last moved, which may be in another of its branches.
    fn place_of_line(&self, line: &Line) -> Option<PlaceId> {
        let id = line.id.as_ref()?;
        let has_id = |words: &_| matches!(words, stagecue_story::Words::Line(it) if it.id.as_ref() == Some(id));
        let mut texts = self.outline.texts.iter().filter(|text| has_id(&text.words));
        texts.find(|text| self.probe.has_reached(text.place)).map(|text| text.place)
    }

    /// The replies to an action that the story can tell apart.
    pub(super) fn results(&self, action: &Action, place: Option<PlaceId>) -> Vec<Value> {
        let mut uses = self.outline.actions.iter();
        let found = uses.find(|it| it.name == action.name() && Some(it.place) == place);
        found.map(|it| it.results.clone()).unwrap_or_default()
    }
}

/// The first place that starts at a spot or after it.
pub(super) fn place_from(outline: &Outline, spot: &Spot) -> Option<PlaceId> {
    let start = |place: &stagecue_story::Place| place.location.span.range().start;
    let later =
        outline.iter().filter(|(_, it)| it.location.path == spot.path && start(it) >= spot.offset);
    later.min_by_key(|(_, place)| start(place)).map(|(id, _)| id)
}
