//! One format's version of the story, and a player for it.

use stagecue::{Choice, Line, Listener, Request, Save, Subscription};
use stagecue_host::{Formats, Session};
use stagecue_story::{AnyStory, Breakpoint, Files, PlaceId};

use crate::tale::Tales;

pub(crate) struct Subject {
    pub path: &'static str,
    pub text: &'static str,
    /// A part of the text, and what makes it faulty.
    pub fault: (&'static str, &'static str),
}

/// The whole story, for the picks 1, 1, 2.
pub(crate) const WHOLE: [&str; 9] = [
    "Welcome.",
    "You have 3 coins.",
    "? Drink | Go down | Leave",
    "That leaves 2.",
    "? Drink | Go down | Leave",
    "That leaves 1.",
    "? Go down | Leave",
    "Goodbye.",
    "end",
];

pub(crate) fn formats() -> Formats {
    Formats::standard().with(Tales)
}

impl Subject {
    pub(crate) fn load_from(&self, files: &Files) -> Box<dyn AnyStory> {
        formats().load(files, self.path).unwrap()
    }

    pub(crate) fn load(&self) -> Box<dyn AnyStory> {
        self.load_from(&Files::embedded([(self.path, self.text)]))
    }

    pub(crate) fn play(&self) -> Player {
        Player::new(self.load(), None)
    }

    pub(crate) fn faulty(&self) -> String {
        assert!(self.text.contains(self.fault.0));
        self.text.replace(self.fault.0, self.fault.1)
    }
}

pub(crate) fn place(story: &dyn AnyStory, name: &str) -> PlaceId {
    story.outline().iter().find(|(_, place)| place.name.as_deref() == Some(name)).unwrap().0
}

pub(crate) enum Cue {
    Line(Request<Line>),
    Choice(Request<Choice>),
    Breakpoint(Request<Breakpoint>),
}

pub(crate) struct Player {
    pub session: Session,
    pub open: Option<Cue>,
    listener: Listener<Cue>,
}

impl Player {
    pub(crate) fn new(story: Box<dyn AnyStory>, entry: Option<&str>) -> Self {
        let mut session = Session::of_story(story, entry, (), 0).unwrap();
        let cues = Subscription::new("player").handle(Cue::Line).handle(Cue::Choice);
        let listener = session.director_mut().connect(cues.handle(Cue::Breakpoint)).unwrap();
        Self { session, open: None, listener }
    }

    /// What comes next. It is left open.
    pub(crate) fn look(&mut self) -> String {
        self.session.settle();
        self.open = self.listener.try_next();
        match &self.open {
            Some(Cue::Line(line)) => line.text.clone(),
            Some(Cue::Choice(choice)) => {
                format!("? {}", Vec::from_iter(choice.pickable().map(|it| &*it.text)).join(" | "))
            }
            Some(Cue::Breakpoint(_)) => "breakpoint".to_owned(),
            None => match self.session.ending() {
                Ok(ending) => ending.map_or("nothing", |_| "end").to_owned(),
                Err(error) => format!("failed: {error}"),
            },
        }
    }

    /// Goes on, drinks for as long as it can, and then leaves.
    pub(crate) fn answer(&mut self) {
        match self.open.take() {
            Some(Cue::Line(line)) => line.respond(()),
            Some(Cue::Breakpoint(breakpoint)) => breakpoint.respond(()),
            Some(Cue::Choice(choice)) => {
                let wanted = choice.pickable().find(|it| ["Drink", "Leave"].contains(&&*it.text));
                let key = wanted.unwrap().key.clone();
                choice.pick(&key).unwrap();
            }
            None => {}
        }
    }

    /// Answers what is open, and gives the next `count` cues. The last is left open.
    pub(crate) fn cues(&mut self, count: usize) -> Vec<String> {
        let next = |_| {
            self.answer();
            self.look()
        };
        (0..count).map(next).collect()
    }

    /// Saves to text, and goes on in a new session.
    pub(crate) fn resumed(&mut self, subject: &Subject) -> Self {
        let (save, mut player) = (self.session.save().unwrap().to_json(), subject.play());
        player.session.load(&Save::from_json(&save).unwrap()).unwrap();
        player
    }
}
