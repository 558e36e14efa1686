//! The full-screen player's state, and how time and keys change it.

use std::collections::VecDeque;
use std::time::Duration;

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyEventKind};
use serde_json::Value;
use stagecue::reveal::Typewriter;
use stagecue::{Line, Listener, Notice, Save, Timestamp, Upcoming};
use stagecue_host::{Game, ProjectFile, Watcher};

use stagecue_story::Report;

use super::dialogue::{Open, PER_LETTER};
use super::keys::{self, Command, Interlude};
use crate::console::args::{Assignment, PlayOptions};
use crate::console::failure::Failure;
use crate::play::Playing;
use crate::play::shown::Shown;

const REWIND_DEPTH: usize = 100;
const MOST_CAPTIONS: usize = 5;
/// A countdown shows tenths of a second.
const COUNTDOWN_STEP: Duration = Duration::from_millis(100);

/// What the player is told until the next key.
pub(super) enum Message {
    News(String),
    Trouble(String),
}

pub(super) struct App<'a, G> {
    pub(super) playing: Playing<G>,
    pub(super) options: &'a PlayOptions,
    /// The first is on screen. Parallel branches and other stages wait their turn.
    pub(super) waiting: VecDeque<Open>,
    /// The actions and inline events since the player last answered.
    pub(super) captions: VecDeque<String>,
    pub(super) message: Option<Message>,
    pub(super) ending: Option<Value>,
    pub(super) interlude: Option<Interlude>,
    /// How many rows the text in view is scrolled from where it began. Drawing keeps it in range.
    pub(super) scroll: isize,
    /// What has been typed towards changing a variable.
    pub(super) typed: String,
    pub(super) is_skipping: bool,
    pub(super) shows_debug: bool,
    pub(super) needs_drawing: bool,
    /// Whether a run has failed under `--watch`, so that what follows is no ending.
    pub(super) has_failed: bool,
    /// Skipped lines reach no text box, but their events still count.
    seen_lines: Listener<Notice<Line>>,
    latest_command: Option<Command>,
    quick_save: Option<Save>,
    story_files: Watcher,
    language_file: Watcher,
}

impl<'a, G: Game> App<'a, G> {
    pub(super) fn new(mut playing: Playing<G>, options: &'a PlayOptions) -> Result<Self, Failure> {
        playing.session.keep_history(REWIND_DEPTH)?;
        let (mut story_files, mut language_file) = (Watcher::default(), Watcher::default());
        story_files.follow(playing.session.watched(&playing.project.files()));
        language_file.follow(playing.language.watched());
        Ok(Self {
            seen_lines: playing.session.director_mut().observe()?,
            story_files,
            language_file,
            playing,
            options,
            waiting: VecDeque::new(),
            captions: VecDeque::new(),
            message: None,
            ending: None,
            interlude: None,
            scroll: 0,
            is_skipping: false,
            shows_debug: false,
            needs_drawing: true,
            has_failed: false,
            typed: String::new(),
            latest_command: None,
            quick_save: None,
        })
    }

    pub(super) fn take_needs_drawing(&mut self) -> bool {
        std::mem::take(&mut self.needs_drawing)
    }

    /// How soon the screen may change without a key, if it may at all.
    pub(super) fn next_change(&self) -> Option<Duration> {
        if self.interlude.is_some() {
            return None;
        }
        let (upcoming, open) = (self.playing.session.director().upcoming(), self.waiting.front());
        let counts_down =
            matches!(open, Some(Open::Choice { request, .. }) if request.time_left().is_some());
        let changes = [
            upcoming.ready.then_some(Duration::ZERO),
            (upcoming.frames || open.is_some_and(Open::is_typing)).then_some(Upcoming::FRAME),
            (counts_down || self.shows_debug).then_some(COUNTDOWN_STEP),
            upcoming.timer,
            upcoming.calendar.map(|at| at.since(self.playing.session.calendar())),
        ];
        changes.into_iter().flatten().min()
    }

    pub(super) fn update(&mut self, dt: Duration, calendar: Timestamp) -> Result<(), Failure> {
        if self.options.watch {
            self.take_in_edits();
        }
        if self.interlude.is_some() {
            return Ok(());
        }
        self.needs_drawing |= self.next_change().is_some_and(|soon| soon <= dt.max(COUNTDOWN_STEP));
        self.waiting.iter_mut().take(1).for_each(|open| open.tick(dt));
        self.steer_skipping();
        self.playing.session.tick(dt, calendar);
        self.take_in_cues()
    }

    /// Tells whether play goes on.
    pub(super) fn press(&mut self, key: KeyEvent) -> Result<bool, Failure> {
        let command = keys::command(key);
        let is_typing =
            self.interlude == Some(Interlude::Setting) && key.kind != KeyEventKind::Release;
        match (key.code, command) {
            (KeyCode::Char('c' | 'C'), Some(Command::Quit)) => return Ok(false),
            (KeyCode::Char(c), _) if is_typing => self.typed.push(c),
            (KeyCode::Backspace, _) if is_typing => drop(self.typed.pop()),
            (KeyCode::Enter, _) if is_typing => {
                let outcome = self.set_variable();
                self.report(outcome);
            }
            (_, Some(Command::Quit)) => return Ok(false),
            (_, Some(command)) if !is_typing || command == Command::Back => self.obey(command)?,
            _ => {}
        }
        self.needs_drawing = true;
        Ok(true)
    }

    /// A slip leaves what was typed, to be mended.
    fn set_variable(&mut self) -> Result<(), Failure> {
        let Assignment { name, value } =
            self.typed.parse().map_err(|why: &str| Failure::Usage(why.to_owned()))?;
        self.playing.session.set_variable(&name, value.trim())?;
        self.set_interlude(None);
        self.show_language();
        self.tell(format!("Set {name}."));
        Ok(())
    }

    fn restart(&mut self) -> Result<(), Failure> {
        if self.ending.is_none() && self.latest_command != Some(Command::Restart) {
            self.tell("Press n again to start from the beginning.");
            return Ok(());
        }
        self.clear();
        self.playing.restart(self.options)
    }

    pub(super) fn obey(&mut self, command: Command) -> Result<(), Failure> {
        (self.message, self.needs_drawing) = (None, true);
        let outcome = self.carry_out(command);
        self.report(outcome);
        self.latest_command = Some(command).filter(|_| self.message.is_some());
        // Settling now shows the next cue in the same frame, so the text box does not blink.
        if self.interlude.is_some() {
            return Ok(());
        }
        self.steer_skipping();
        self.playing.session.settle();
        self.take_in_cues()
    }

    fn carry_out(&mut self, command: Command) -> Result<(), Failure> {
        let at_choice = matches!(self.waiting.front(), Some(Open::Choice { .. }));
        match command {
            Command::Toggle(Interlude::Setting) => {
                (self.typed, self.shows_debug) = (String::new(), true);
                self.set_interlude(Some(Interlude::Setting));
            }
            Command::Toggle(it) => self.set_interlude((self.interlude != Some(it)).then_some(it)),
            Command::Back | Command::Quit => self.set_interlude(None),
            Command::Confirm if self.interlude.is_some() => self.set_interlude(None),
            Command::Pick(_) if self.interlude.is_some() => {}
            Command::Move(by) if self.interlude.is_some() || !at_choice => self.scroll += by,
            Command::Confirm | Command::Pick(_) | Command::Move(_) => self.answer(command),
            Command::Skip if at_choice => self.tell("Skipping stops at a choice."),
            Command::Skip => (self.is_skipping, self.interlude) = (!self.is_skipping, None),
            Command::Rewind => self.rewind()?,
            Command::Restart => self.restart()?,
            Command::Save => self.quick_save()?,
            Command::Load => self.quick_load()?,
            Command::Debug => self.shows_debug = !self.shows_debug,
            Command::Translate => {
                let changed = self.playing.language.select_next(self.playing.session.story());
                self.show_language();
                changed?;
            }
        }
        Ok(())
    }

    fn set_interlude(&mut self, interlude: Option<Interlude>) {
        (self.interlude, self.scroll) = (interlude, 0);
    }

    fn answer(&mut self, command: Command) {
        match self.waiting.pop_front().map(|open| open.obey(command)) {
            Some(Some(still_open)) => self.waiting.push_front(still_open),
            Some(None) => (self.captions, self.scroll) = Default::default(),
            None => {}
        }
    }

    /// A load and a choice both change whether a run skips, so this is said anew before each tick.
    fn steer_skipping(&mut self) {
        let has_choice = self.waiting.iter().any(|open| matches!(open, Open::Choice { .. }));
        self.is_skipping &= !has_choice;
        self.playing.session.set_skipping(self.is_skipping || (self.options.skip && !has_choice));
    }

    fn take_in_cues(&mut self) -> Result<(), Failure> {
        self.take_in_events();
        let before = self.waiting.len();
        self.waiting.retain(|open| !open.is_withdrawn());
        self.needs_drawing |= self.waiting.len() != before;
        while let Some(cue) = self.playing.next_cue() {
            self.needs_drawing = true;
            if matches!(cue, Shown::Line(_) | Shown::Choice(_)) && !self.has_failed {
                self.playing.note_progress();
            }
            let language = &self.playing.language;
            match cue {
                Shown::Line(line) => self.waiting.push_back(Open::line(line, language)),
                Shown::Choice(choice) => {
                    self.waiting.push_back(Open::choice(choice, language));
                    self.is_skipping = false;
                }
                Shown::Action(action) => {
                    self.captions.push_back(action.caption);
                    (action.respond)();
                }
                Shown::Tags(tags) => {
                    self.captions.push_back(format!("# {}", tags.tags.join(" # ")));
                    tags.respond(());
                }
            }
        }
        self.captions.drain(..self.captions.len().saturating_sub(MOST_CAPTIONS));
        let fallen_back = self.playing.language.take_problems();
        self.report_all(fallen_back);
        match self.playing.session.ending() {
            Ok(ending) => self.ending = ending.filter(|_| !self.has_failed),
            // The writer is there to mend it.
            Err(failure) if self.options.watch => {
                self.has_failed = true;
                self.report(Err(failure.into()));
            }
            Err(failure) => return Err(failure.into()),
        }
        self.is_skipping &= self.ending.is_none();
        Ok(())
    }

    fn take_in_events(&mut self) {
        let mut caption_events = |typewriter: &mut Typewriter| {
            while let Some(event) = typewriter.next_event() {
                let words: Vec<_> = [event.name()].into_iter().chain(event.value()).collect();
                self.captions.push_back(words.join(" "));
            }
        };
        for open in &mut self.waiting {
            if let Open::Line { request, typewriter, .. } = open {
                if request.is_skipping() {
                    typewriter.hurry();
                }
                caption_events(typewriter);
            }
        }
        for line in std::iter::from_fn(|| self.seen_lines.try_next()).filter(Notice::is_skipping) {
            let mut passed = Typewriter::new(&self.playing.language.line(&line).text, PER_LETTER);
            passed.hurry();
            caption_events(&mut passed);
        }
    }

    fn rewind(&mut self) -> Result<(), Failure> {
        if self.playing.session.rewind()? {
            self.clear()
        } else {
            self.tell("There is nothing to rewind to.")
        }
        Ok(())
    }

    fn quick_save(&mut self) -> Result<(), Failure> {
        if let Some(news) = self.playing.keep_progress()? {
            self.tell(news);
        } else {
            self.quick_save = Some(self.playing.session.save()?);
            self.tell("Saved until you quit. To keep saves, play with --save PATH.");
        }
        Ok(())
    }

    fn quick_load(&mut self) -> Result<(), Failure> {
        let file = self.options.save.as_ref().filter(|path| path.exists());
        match (&self.quick_save, file.or(self.options.load.as_ref())) {
            (Some(save), _) => self.playing.session.load(save)?,
            (None, Some(path)) => self.playing.load_from(path)?,
            (None, None) => return Err(Failure::Story("nothing is saved yet".to_owned())),
        }
        self.clear();
        self.tell("Loaded.");
        Ok(())
    }

    fn take_in_edits(&mut self) {
        if self.language_file.has_changed() {
            let outcome = self.playing.language.reload(self.playing.session.story());
            self.show_language();
            self.report(outcome.map_err(Failure::from));
        }
        if self.story_files.has_changed() {
            let outcome = self.playing.session.reload().map_err(Failure::from);
            self.story_files.follow(self.playing.session.watched(&self.playing.project.files()));
            if outcome.is_ok() {
                // A faulty translation has been reported already, and stays as it was.
                let _faulty = self.playing.language.reload(self.playing.session.story());
                self.clear();
                self.tell("Reloaded.");
                let files = self.playing.project.files();
                let check = |project: ProjectFile| {
                    self.playing
                        .session
                        .story()
                        .map(|it| project.check(&files, it))
                        .unwrap_or_default()
                };
                self.report_all(ProjectFile::read(&files).map_or_else(|faults| faults, check));
            }
            self.report(outcome);
        }
    }

    fn show_language(&mut self) {
        self.playing.note_variables();
        let language = &self.playing.language;
        self.waiting.iter_mut().for_each(|open| open.translate(language));
        self.language_file.follow(language.watched());
        let name = language.tag().unwrap_or("the story's own".into());
        self.tell(format!("Language: {name}."));
    }

    /// After a load, which sends again whatever should be on screen.
    fn clear(&mut self) {
        self.waiting.clear();
        self.captions.clear();
        (self.is_skipping, self.has_failed) = (false, false);
        self.set_interlude(None);
    }

    fn tell(&mut self, news: impl Into<String>) {
        (self.message, self.needs_drawing) = (Some(Message::News(news.into())), true);
    }

    fn report_all(&mut self, faults: Report) {
        if !faults.diagnostics().is_empty() {
            self.report(Err(faults.into()));
        }
    }

    fn report(&mut self, outcome: Result<(), Failure>) {
        if let Err(failure) = outcome {
            (self.message, self.needs_drawing) =
                (Some(Message::Trouble(failure.to_string())), true);
        }
    }
}
