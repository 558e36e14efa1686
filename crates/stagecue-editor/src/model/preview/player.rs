//! A play-through that outlasts edits: what has happened, and the saves to go back to.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use stagecue_host::{Language, Project, SaveFile};
use stagecue_story::Owner;

use super::arrival::{Arrival, way_to};
use super::log::{Past, caption};
use super::take::{Cue, Moment, Take, Unplayable};
use super::{Move, Order, Prompt, Stage};
use crate::model::files::kind::language_of;
use crate::model::files::snapshot::{Snapshot, Spot};
use crate::model::work::analysis::StorySource;
use crate::model::work::explorer::Way;
use crate::model::work::job::Job;

const REWIND_DEPTH: usize = 1000;
const LOG_SHOWN: usize = 100;
/// How many actions and waits may pass before the writer is asked whether to go on.
const UNSEEN_TURNS: usize = 1000;

#[derive(Default)]
pub(super) struct Player {
    take: Option<Take>,
    breakpoints: Vec<Spot>,
    language: Option<Language>,
    tag: Option<String>,
    log: Vec<Past>,
    moments: VecDeque<Moment>,
    /// Why nothing is open.
    halt: Option<Prompt>,
    /// Where it has failed. A later version of the story would not know.
    failed_at: Option<Spot>,
    notice: Option<String>,
    /// Whether the writer goes from node to node, as a pick then does too.
    is_stepping: bool,
    /// The file that this play-through was loaded from, or last saved to.
    save_file: Option<SaveFile>,
    /// Each play draws anew.
    plays: u64,
}

impl Player {
    pub(super) fn obey(&mut self, order: Order) {
        self.notice = None;
        let obeyed = match order {
            Order::Play(source, snapshot) => self.play(source, snapshot, None),
            Order::PlayFrom(spot, source, snapshot, job) => {
                self.play_from(&spot, source, snapshot, &job)
            }
            Order::Follow(way) => self.follow(way),
            Order::Load(file, source, snapshot) => self.load(&file, source, snapshot),
            Order::Update(snapshot, breakpoints) => {
                self.breakpoints = breakpoints;
                self.update(snapshot)
            }
            Order::Move(it) => self.make(it),
        };
        if let Err(why) = obeyed {
            self.notice = Some(why.to_string());
        }
    }

    fn play(
        &mut self,
        source: StorySource,
        snapshot: Snapshot,
        from: Option<&Spot>,
    ) -> Result<(), Unplayable> {
        self.begin(Take::new(source, snapshot, from, self.plays)?);
        self.run_on();
        Ok(())
    }

    /// What no player can get to yet is played too, as it may be what the writer is working on.
    fn play_from(
        &mut self,
        spot: &Spot,
        source: StorySource,
        snapshot: Snapshot,
        job: &Arc<Job>,
    ) -> Result<(), Unplayable> {
        if let Some(way) = way_to(spot, &source, &snapshot, job)? {
            return self.follow(way);
        }
        self.play(source, snapshot, Some(spot))?;
        self.notice = Some("No way here was found, so each variable has its first value.".into());
        Ok(())
    }

    fn follow(&mut self, way: Way) -> Result<(), Unplayable> {
        let Arrival { take, log, moments, failure } = Arrival::by(&way)?;
        self.begin(take);
        (self.log, self.moments) = (log, moments);
        match failure {
            Some(why) => (self.halt, self.failed_at) = (Some(Prompt::Failed(why)), way.end),
            None => self.run_on(),
        }
        Ok(())
    }

    /// If the save is refused, what was playing plays on.
    fn load(
        &mut self,
        file: &Path,
        source: StorySource,
        snapshot: Snapshot,
    ) -> Result<(), Unplayable> {
        let mut take = Take::new(source, snapshot, None, self.plays)?;
        take.session.load_from(file).map_err(|why| match why {
            stagecue_host::Error::Load { cause, .. } => {
                Unplayable::Unloadable(name_of(file), cause)
            }
            other => other.into(),
        })?;
        self.begin(take);
        self.save_file = SaveFile::new(file).ok();
        self.save_file.iter_mut().for_each(|own| own.note_loaded(file));
        self.log.push(Past::Aside(format!("loaded {}", name_of(file))));
        self.run_on();
        Ok(())
    }

    fn begin(&mut self, take: Take) {
        self.plays += 1;
        (self.log, self.moments, self.halt, self.is_stepping, self.save_file) = Default::default();
        self.install(take);
    }

    fn install(&mut self, take: Take) {
        take.stop_at(&self.breakpoints);
        let mut language = Language::new(Project::with_files(take.snapshot.files()));
        let selected = self
            .tag
            .iter()
            .try_for_each(|tag| language.select(Path::new(tag), take.session.story()));
        self.notice = selected.err().map(|why| why.to_string());
        (self.take, self.language) = (Some(take), Some(language));
    }

    /// Goes on in the edited story, as a player's save would.
    fn update(&mut self, snapshot: Snapshot) -> Result<(), Unplayable> {
        let Some(old) = &mut self.take else { return Ok(()) };
        old.stop_at(&self.breakpoints);
        let (source, now) = (old.source.clone(), old.moment(self.log.len())?);
        let loaded = Take::new(source, snapshot, None, 0).and_then(|mut take| {
            take.stop_at(&self.breakpoints);
            take.probe.set_stepping(now.is_at_breakpoint);
            take.session.load(&now.save)?;
            Ok(take)
        });
        match loaded {
            Ok(take) => {
                self.install(take);
                if self.halt.is_none() {
                    self.run_on();
                }
            }
            Err(Unplayable::Faulty(_)) => {
                self.notice = Some("The story has errors, so it plays on as it was.".into())
            }
            Err(why) => self.notice = Some(format!("Play again to take up this edit: {why}")),
        }
        Ok(())
    }

    fn make(&mut self, it: Move) -> Result<(), Unplayable> {
        let Some(take) = &mut self.take else { return Ok(()) };
        match it {
            Move::Stop => self.take = None,
            Move::Translate(tag) => {
                self.tag = tag;
                self.take.take().into_iter().for_each(|take| self.install(take));
            }
            Move::Set(variable, text) => {
                let file = if let Owner::File(path) = &variable.id.owner {
                    format!("{path}#")
                } else {
                    String::new()
                };
                take.session.set_variable(&(file + &variable.id.name), &text)?;
            }
            Move::Save(path) => {
                let known = self.save_file.take().filter(|it| it.path() == path);
                let file = self.save_file.insert(known.map_or_else(|| SaveFile::new(&path), Ok)?);
                let copy = file.write(&take.session.save()?)?;
                let copy =
                    copy.map(|it| format!(" The earlier save is kept as `{}`.", name_of(&it)));
                self.notice =
                    Some(format!("Saved to `{}`.{}", name_of(&path), copy.unwrap_or_default()));
            }
            Move::Rewind => {
                let Some(moment) = self.moments.pop_back() else { return Ok(()) };
                take.probe.set_stepping(moment.is_at_breakpoint);
                take.session.load(&moment.save)?;
                self.log.truncate(moment.log);
                self.run_on();
            }
            answer => {
                let before = take.moment(self.log.len())?;
                self.is_stepping = match answer {
                    Move::Step => true,
                    Move::Advance => false,
                    _ => self.is_stepping,
                };
                take.probe.set_stepping(self.is_stepping);
                if self.answer(answer) {
                    self.moments.drain(..(self.moments.len() + 1).saturating_sub(REWIND_DEPTH));
                    self.moments.push_back(before);
                    self.run_on();
                }
            }
        }
        Ok(())
    }

    /// Tells whether the answer fits what is open.
    fn answer(&mut self, answer: Move) -> bool {
        let Some(take) = &mut self.take else { return false };
        let Some((cue, place)) = take.open.pop_front() else {
            return self.halt == Some(Prompt::Busy);
        };
        match (cue, answer) {
            (Cue::Line(line), Move::Advance | Move::Step) => {
                self.log.push(Past::Line(line.cue().clone()));
                line.respond(());
            }
            (Cue::Breakpoint(stop), Move::Advance | Move::Step) => stop.respond(()),
            (Cue::Action(action), Move::Reply(reply)) => {
                let gave = reply.as_ref().map(|it| format!(" gives {it}")).unwrap_or_default();
                self.log.push(Past::Aside(caption(&action) + &gave));
                action.respond(reply);
            }
            (Cue::Choice(choice), Move::Pick(at))
                if choice.options.get(at).is_some_and(|it| it.enabled) =>
            {
                let key = choice.options[at].key.clone();
                self.log.push(Past::Pick(choice.cue().clone(), key.clone()));
                return choice.pick(&key).is_ok();
            }
            (Cue::Choice(choice), Move::TimeOut) if choice.time_left().is_some() => {
                self.log.push(Past::timed_out());
                let left = choice.time_left().unwrap_or_default();
                take.session.tick(left, take.session.calendar() + left);
                take.open.push_front((Cue::Choice(choice), place));
            }
            (cue, _) => {
                take.open.push_front((cue, place));
                return false;
            }
        }
        true
    }

    /// Plays until the writer has something to answer.
    fn run_on(&mut self) {
        let Some(take) = &mut self.take else { return };
        (self.halt, self.failed_at) = (None, None);
        let mut waited = Duration::ZERO;
        for _ in 0..UNSEEN_TURNS {
            take.listen();
            let ending = take.session.ending();
            if (!take.open.is_empty() || !matches!(ending, Ok(None))) && !waited.is_zero() {
                self.log.push(Past::waited(std::mem::take(&mut waited)));
            }
            self.halt = match ending {
                Ok(ending) => ending.map(Prompt::Ended),
                Err(error) => {
                    self.failed_at = take.spot(take.probe.latest());
                    Some(Prompt::Failed(error.to_string()))
                }
            };
            match take.open.pop_front() {
                Some((Cue::Tags(tags), _)) => {
                    self.log.push(Past::Aside(format!("#{}", tags.tags.join("  #"))))
                }
                Some((Cue::Action(action), place)) if take.results(&action, place).is_empty() => {
                    self.log.push(Past::Aside(caption(&action)));
                    action.respond(None);
                }
                Some(asked) => return take.open.push_front(asked),
                None if self.halt.is_some() => return,
                None => {
                    let before = take.session.calendar();
                    if !take.session.jump_ahead() {
                        self.halt = Some(Prompt::Failed("Nothing can move.".to_owned()));
                        return;
                    }
                    waited += take.session.calendar().since(before);
                }
            }
        }
        self.halt = Some(Prompt::Busy);
    }

    pub(super) fn stage(&mut self) -> Stage {
        let notice = self.notice.clone();
        let Some((take, language)) = self.take.as_ref().zip(self.language.as_mut()) else {
            return Stage { notice, ..Stage::default() };
        };
        let variables = take.session.variables();
        language.note_variables(|| variables.clone());
        let shown = &self.log[self.log.len().saturating_sub(LOG_SHOWN)..];
        let open = take.open.front().filter(|_| self.halt.is_none());
        let place = open.and_then(|(_, place)| *place).or(take.probe.latest());
        let at = self.failed_at.clone().or(take.spot(place));
        let place = place.and_then(|place| take.outline.places.get(place.index()));
        let prompt = open.map(|(cue, from)| match cue {
            Cue::Line(line) => Prompt::Line(language.line(line).into_owned()),
            Cue::Choice(choice) => {
                Prompt::Choice(language.choice(choice).into_owned(), choice.time_left())
            }
            Cue::Action(action) => Prompt::Action(caption(action), take.results(action, *from)),
            Cue::Breakpoint(_) => {
                Prompt::Breakpoint(place.map(|it| it.label.clone()).unwrap_or_default())
            }
            Cue::Tags(_) => Prompt::Busy,
        });
        let fluent = take.snapshot.paths.iter().filter_map(|path| language_of(path));
        let own = take.session.story().map(|story| story.languages()).unwrap_or_default();
        Stage {
            log: shown.iter().map(|past| past.told_in(language)).collect(),
            prompt: prompt.or(self.halt.clone()),
            at,
            variables,
            languages: own.into_iter().chain(fluent.map(str::to_owned)).collect(),
            language: language.tag().map(Into::into),
            can_rewind: !self.moments.is_empty(),
            notice,
        }
    }
}

fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
