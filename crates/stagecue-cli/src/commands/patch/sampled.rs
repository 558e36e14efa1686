//! For a format that cannot tell by itself: playing the released story, and loading a save from each
//! place into the patched one.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use stagecue::{Choice, Line, Listener, Request, Subscription};
use stagecue_host::Session;
use stagecue_story::wording::quoted;
use stagecue_story::{
    Action, AnyStory, Code, Fault, Faults, Files, Outline, PlaceId, PlaceKind, Probe, Purpose,
    Report, Source, Span,
};

use crate::console::counted;
use crate::console::failure::Failure;

/// It stops after so many plays in a row that came to no new place, or so many cues in all.
const IDLE_PLAYS: usize = 100;
const CUES_OF_A_PLAY: usize = 2_000;
const CUES: usize = 300_000;

enum Cue {
    Line(Request<Line>),
    Choice(Request<Choice>),
    Action(Request<Action>),
}

struct Sampler {
    old: Session,
    new: Session,
    cues: Listener<Cue>,
    /// Kept, so that what a load sends again is not lost for want of a listener.
    new_cues: Listener<Cue>,
    probe: Probe,
    /// The places that a save was tried at, each with whether that was at a choice, and any refusal.
    tried: BTreeMap<(PlaceId, bool), Option<String>>,
    picks: HashMap<(Option<PlaceId>, String), usize>,
    cues_left: usize,
}

pub(super) fn check(
    files: &Files,
    old: Box<dyn AnyStory>,
    new: Box<dyn AnyStory>,
) -> Result<Report, Failure> {
    let (outline, kept) =
        (old.outline(), BTreeSet::from_iter(new.outline().variables.into_iter().map(|it| it.name)));
    let (probe, first_path) =
        (old.probe(Purpose::Debug), old.paths().into_iter().next().unwrap_or_default());
    let ((old, cues), (new, new_cues)) = (listening(old)?, listening(new)?);
    let (tried, picks) = Default::default();
    let mut sampler = Sampler { old, new, cues, new_cues, probe, tried, picks, cues_left: CUES };
    let mut idle = 0;
    while idle < IDLE_PLAYS && sampler.cues_left > 0 {
        let before = sampler.tried.len();
        sampler.play()?;
        idle = if sampler.tried.len() > before { 0 } else { idle + 1 };
    }
    let mut general = Faults::default();
    for lost in outline.variables.iter().filter(|it| !kept.contains(&it.name)) {
        if sampler.has_heir(&lost.name)? {
            continue;
        }
        let message = format!(
            "a save would lose the value of {}, which the story no longer has",
            quoted(&lost.name)
        );
        general.add(Fault::error(Span::default(), message).code(Code::SAVE_DAMAGED));
    }
    let mut lines = outline
        .iter()
        .filter(|(id, place)| place.kind == PlaceKind::Speech && !sampler.probe.has_reached(*id));
    if let Some((_, first)) = lines.next() {
        let message = format!(
            "no save was tried at {} that no play came to, such as {}",
            counted(1 + lines.count(), "line"),
            first.label
        );
        general.add(Fault::warning(Span::default(), message).code(Code::new("not-tried")));
    }
    let mut report = sampler.refusals(files, &outline);
    report.add(&Source::new(&files.shown(&first_path), ""), general);
    Ok(report)
}

fn listening(story: Box<dyn AnyStory>) -> Result<(Session, Listener<Cue>), Failure> {
    let mut session = Session::of_story(story, None, (), 0)?;
    let all = Subscription::new("player").handle(Cue::Line).handle(Cue::Choice).handle(Cue::Action);
    let cues = session.director_mut().connect(all)?;
    Ok((session, cues))
}

impl Sampler {
    /// It picks what it has picked least.
    fn play(&mut self) -> Result<(), Failure> {
        for turn in 0..CUES_OF_A_PLAY.min(self.cues_left) {
            self.cues_left -= 1;
            let Some(cue) = self.cues.try_next() else {
                if self.old.jump_ahead() { continue } else { break }
            };
            let place = self.probe.latest();
            if let Some(key) = place
                .map(|it| (it, matches!(cue, Cue::Choice(_))))
                .filter(|it| !self.tried.contains_key(it))
            {
                let refusal = self.new.load(&self.old.save()?).err();
                while self.new_cues.try_next().is_some() {}
                self.tried.insert(key, refusal.map(|error| error.to_string()));
            }
            match cue {
                Cue::Line(line) => line.respond(()),
                Cue::Action(action) => action.respond(None),
                Cue::Choice(choice) => {
                    let mut keys =
                        Vec::from_iter(choice.pickable().map(|it| (place, it.key.clone())));
                    let shift = (turn + self.cues_left) % keys.len().max(1);
                    keys.rotate_left(shift);
                    let Some(key) = keys.into_iter().min_by_key(|key| self.picks.get(key).copied())
                    else {
                        break;
                    };
                    drop(choice.pick(&key.1));
                    *self.picks.entry(key).or_default() += 1;
                }
            }
        }
        Ok(self.old.restart_with_seed(self.cues_left as u64)?)
    }

    /// Whether another value of a variable that is gone makes a difference to the patched story.
    fn has_heir(&mut self, name: &str) -> Result<bool, Failure> {
        let mut loaded = Vec::new();
        for value in ["true", "false", "71", "72"] {
            if self.old.set_variable(name, value).is_ok()
                && self.new.load(&self.old.save()?).is_ok()
            {
                loaded.push(Vec::from_iter(self.new.variables().into_iter().map(|it| it.value)));
            }
        }
        self.old.restart()?;
        Ok(loaded.windows(2).any(|pair| pair[0] != pair[1]))
    }

    fn refusals(&self, files: &Files, outline: &Outline) -> Report {
        let mut by_path = BTreeMap::<Arc<str>, Faults>::new();
        for (&(place, is_choice), why) in &self.tried {
            let Some((place, why)) = outline.places.get(place.index()).zip(why.as_ref()) else {
                continue;
            };
            let at = if is_choice { "the choice after " } else { "" };
            let fault = Fault::error(
                place.location.span,
                format!("a save at {at}{} would be refused: {why}", place.label),
            );
            by_path
                .entry(place.location.path.clone())
                .or_default()
                .add(fault.code(Code::SAVE_REFUSED));
        }
        Report::of_files(files, by_path)
    }
}
