//! A player who writes down all that a story shows.

use stagecue::markup::strip;
use stagecue::{
    Choice, Director, Line, Listener, Notice, Outcome, Request, Run, Save, Subscription,
};
use stagecue_ink::{Start, Story, Tags};

use crate::{Game, director};

enum Cue {
    Line(Request<Line>),
    Choice(Request<Choice>),
}

pub(crate) struct Player {
    pub director: Director<Game>,
    cues: Listener<Cue>,
    tags: Listener<Notice<Tags>>,
    run: Run,
    open: Option<Cue>,
}

fn tagged(text: &str, tags: &[String]) -> String {
    let text = strip(text).replace('\n', "\\n");
    tags.iter().fold(text, |text, tag| format!("{text} #{tag}"))
}

impl Player {
    pub(crate) fn start(story: &Story<Game>, start: Start) -> Self {
        Self::seeded(story, start, 0)
    }

    pub(crate) fn seeded(story: &Story<Game>, start: Start, seed: u64) -> Self {
        let play = |it: &mut Director<Game>| it.reset(seed).and_then(|()| it.play(start));
        Self::new(story, |director| play(director).map(|run| run.returning())).unwrap()
    }

    pub(crate) fn load(story: &Story<Game>, save: &Save) -> stagecue::Result<Self> {
        let save = Save::from_json(&save.to_json())?;
        Self::new(story, |director| Ok(director.load(&save)?.remove(0)))
    }

    fn new(
        story: &Story<Game>,
        begin: impl FnOnce(&mut Director<Game>) -> stagecue::Result<Run>,
    ) -> stagecue::Result<Self> {
        let mut director = director(story);
        let cues =
            director.connect(Subscription::new("player").handle(Cue::Line).handle(Cue::Choice))?;
        let (tags, run) = (director.observe()?, begin(&mut director)?);
        Ok(Self { director, cues, tags, run, open: None })
    }

    /// Answers what is open, with the first option if it is a choice, and gives what comes next.
    pub(crate) fn next(&mut self) -> String {
        match self.open.take() {
            Some(Cue::Line(line)) => line.respond(()),
            Some(Cue::Choice(choice)) => choice.pick_index(0).unwrap(),
            None => {}
        }
        self.director.settle(&mut Game::default());
        if let Some(notice) = self.tags.try_next() {
            return tagged("", &notice.tags);
        }
        self.open = self.cues.try_next();
        match (&self.open, self.run.outcome()) {
            (Some(Cue::Line(line)), _) => tagged(&line.text, &line.tags),
            (Some(Cue::Choice(choice)), _) => {
                let options = choice.options.iter().map(|it| tagged(&it.text, &it.tags));
                format!("? {}", Vec::from_iter(options).join(" | "))
            }
            (None, Some(Outcome::Failed(error))) => format!("failed: {error}"),
            (None, _) => "end".to_owned(),
        }
    }

    pub(crate) fn take(&mut self, count: usize) -> Vec<String> {
        (0..count).map(|_| self.next()).collect()
    }

    /// Goes on to the next choice, unless one is open, and picks an option.
    pub(crate) fn pick(&mut self, key: &str) {
        while !matches!(self.open, Some(Cue::Choice(_))) {
            assert!(self.next() != "end" && self.open.is_some(), "`{key}` is never offered");
        }
        let Some(Cue::Choice(choice)) = self.open.take() else { unreachable!() };
        choice.pick(key).unwrap();
    }

    pub(crate) fn save(&mut self) -> Save {
        self.director.save().unwrap()
    }
}
