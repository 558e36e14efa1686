//! The core director with its stories. Another takes its place whenever those are read anew.

use std::rc::Rc;

use stagecue::{Director, Event, History, Listener, Notice, Stage, Subscription};
use stagecue_story::Tags;

use super::beside::{Beside, Point, Slot};
use super::scenes::SetUps;
use crate::calls::formats::formats;
use crate::calls::registry::Registry;
use crate::calls::signature::Signature;
use crate::cues::asked::Asked;
use crate::engine::error::{Error, Result};
use crate::engine::files::Folder;
use crate::engine::locale;
use crate::game::Game;
use crate::project::blocks::{project_file, with_listed};
use crate::project::language::{Language, Translator};
use crate::project::stories::Stories;

pub(super) struct Runtime {
    pub director: Director<Game>,
    pub stories: Stories,
    language: Language,
    pub listener: Listener<Heard>,
    pub history: Option<History<Point>>,
    /// What it was built with, listed or added.
    pub signatures: Vec<Signature>,
    pub settings: Settings,
}

/// The properties of the node that a runtime is built on.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Settings {
    pub root: String,
    pub rewind_depth: usize,
}

pub(super) enum Heard {
    Asked(Asked),
    Tags(Notice<Tags>),
    Event(Notice<Event>),
}

impl Runtime {
    pub(super) fn new(
        root: Folder,
        settings: Settings,
        seed: u64,
        registry: &Rc<Registry>,
        set_ups: &SetUps,
    ) -> Result<Self> {
        let mut director = Director::with_seed(seed);
        director.register_state::<Slot>()?;
        let listener = director.connect(subscription())?;
        set_ups.apply(&mut director)?;
        let project = project_file(&root).inspect_err(Error::show).unwrap_or_default();
        let signatures = with_listed(&project, registry.signatures());
        let stories = Stories::load(root, &formats(&signatures, registry), &mut director);
        let language = Language::for_locale(locale(), &stories);
        Ok(Self { director, stories, language, listener, history: None, signatures, settings })
    }

    /// Goes on with the runs of `old`, and with what it can rewind to.
    pub(super) fn take_over(&mut self, old: &mut Self) -> stagecue::Result {
        let save = old.director.save()?;
        let has_same_depth = old.settings.rewind_depth == self.settings.rewind_depth;
        match old.history.as_mut().filter(|_| has_same_depth) {
            Some(history) => {
                history.hand_over(&mut self.director, &save)?;
                self.history = old.history.take();
            }
            None => {
                self.forget_history()?;
                self.director.load(&save)?;
            }
        }
        Ok(())
    }

    pub(super) fn forget_history(&mut self) -> stagecue::Result {
        let depth = Some(self.settings.rewind_depth).filter(|depth| *depth > 0);
        self.history =
            depth.map(|it| History::new(&mut self.director, Stage::main(), it)).transpose()?;
        Ok(())
    }

    /// For Godot's locale as it now is.
    pub(super) fn translator(&mut self) -> Translator<'_> {
        let locale = locale();
        if locale != self.language.locale {
            self.language = Language::for_locale(locale, &self.stories);
        }
        Translator {
            language: &mut self.language,
            stories: &self.stories,
            director: &mut self.director,
        }
    }

    pub(super) fn slot(&mut self) -> Result<&mut Option<Beside>> {
        Ok(&mut self.director.states_mut().get_mut::<Slot>()?.0)
    }
}

fn subscription() -> Subscription<Heard> {
    Subscription::new("StagecueDirector")
        .handle(|it| Heard::Asked(Asked::Line(it)))
        .participate(|it| Heard::Asked(Asked::Line(it)))
        .handle(|it| Heard::Asked(Asked::Choice(it)))
        .handle(|it| Heard::Asked(Asked::Action(it)))
        .participate(|it| Heard::Asked(Asked::Everyone(it)))
        .handle(|it| Heard::Asked(Asked::Block(it)))
        .observe(Heard::Tags)
        .observe(Heard::Event)
}
