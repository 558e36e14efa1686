//! A director with a story and a player, which writes down what happens.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::time::Duration;

use stagecue::markup::Markup;
use stagecue::{
    Choice, Director, Line, Listener, Outcome, Request, Run, Save, Subscription, Timestamp,
};
use stagecue_graph::{Action, Blocks, Files, Start, Story, Value, Variables};

use crate::support::name_of;

const FRAME: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(crate) struct Game {
    pub gold: u8,
    pub log: Vec<String>,
}

enum Cue {
    Line(Request<Line>),
    Choice(Request<Choice>),
    Action(Request<Action>),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Loading {
    Never,
    AtEveryWait,
}

pub(crate) struct Stage {
    pub director: Director<Game>,
    pub story: Story<Game>,
    pub game: Game,
    pub run: Run<Option<Value>>,
    /// What every action is answered with.
    pub reply: Option<Value>,
    pub frames: u32,
    /// How many frames one call plays at most.
    pub patience: u32,
    files: Rc<RefCell<BTreeMap<String, String>>>,
    listener: Listener<Cue>,
    /// Cues that have been written down, but not answered.
    open: VecDeque<Cue>,
}

/// The transcript of a graph. Each of `picks` is an option's number, or `t` to let time run out.
pub(crate) fn play(text: &str, picks: &str) -> Vec<String> {
    Stage::playing(text).go(picks)
}

pub(crate) fn play_with_reloads(text: &str, picks: &str) -> Vec<String> {
    Stage::playing(text).run(picks, usize::MAX, Loading::AtEveryWait)
}

#[track_caller]
pub(crate) fn failure(text: &str) -> String {
    let last = play(text, "").pop().unwrap();
    assert!(last.starts_with("failed"), "{last}");
    last
}

impl Stage {
    pub(crate) fn playing(text: &str) -> Self {
        Self::playing_files([(name_of(text), text.to_owned())])
    }

    pub(crate) fn playing_files<const N: usize>(files: [(&str, String); N]) -> Self {
        Self::with_blocks(files, Blocks::new())
    }

    /// Plays the first file, from the next tick on.
    pub(crate) fn with_blocks<const N: usize>(
        files: [(&str, String); N],
        blocks: Blocks<Game>,
    ) -> Self {
        let first = files[0].0;
        let files = Rc::new(RefCell::new(BTreeMap::from(
            files.map(|(path, text)| (path.to_owned(), text)),
        )));
        let disk = files.clone();
        let read = move |path: &str| {
            Ok(disk.borrow().get(path).ok_or(std::io::ErrorKind::NotFound)?.clone().into())
        };
        let story = Story::load(Files::from_fn(read), &[first], blocks).unwrap();
        let mut director = Director::new();
        story.register(&mut director).unwrap();
        let player =
            Subscription::new("player").handle(Cue::Line).handle(Cue::Choice).handle(Cue::Action);
        let listener = director.connect(player).unwrap();
        let run = director.play(Start::graph(first)).unwrap();
        let (game, reply, frames, open) = Default::default();
        Self { director, story, game, run, reply, frames, patience: 1_000, files, listener, open }
    }

    pub(crate) fn start(&mut self, start: impl Into<stagecue::Play<Option<Value>>>) {
        self.run = self.director.play(start).unwrap();
    }

    pub(crate) fn variables(&mut self) -> &mut Variables {
        self.director.states_mut().get_mut().unwrap()
    }

    pub(crate) fn save(&mut self) -> String {
        self.director.save().unwrap().to_json()
    }

    pub(crate) fn load(&mut self, save: &str) -> stagecue::Result {
        self.director.load(&Save::from_json(save)?)?;
        self.after_load();
        Ok(())
    }

    /// Changes a file, and reloads the story.
    pub(crate) fn edit(
        &mut self,
        path: &str,
        text: &str,
    ) -> Result<(), stagecue_graph::ReloadError> {
        self.files.borrow_mut().insert(path.to_owned(), text.to_owned());
        self.story.reload(&mut self.director)?;
        self.after_load();
        Ok(())
    }

    pub(crate) fn after_load(&mut self) {
        self.open.clear();
        if let Some(run) = self.director.run(self.run.id()) {
            self.run = run.returning();
        }
    }

    /// Plays until the run ends or a choice has no pick left.
    pub(crate) fn go(&mut self, picks: &str) -> Vec<String> {
        self.run(picks, usize::MAX, Loading::Never)
    }

    /// Plays until `count` more cues have come, and leaves the last of them open.
    pub(crate) fn cues(&mut self, count: usize) -> Vec<String> {
        self.run("", count, Loading::Never)
    }

    pub(crate) fn try_pick(&mut self, key: &str) -> bool {
        let Some(Cue::Choice(choice)) = self.open.pop_front() else { panic!("no choice is open") };
        choice.pick(key).map_err(|refused| self.open.push_front(Cue::Choice(refused.0))).is_ok()
    }

    pub(crate) fn tick(&mut self) {
        self.frames += 1;
        self.director.set_calendar(Timestamp::default() + FRAME * self.frames);
        self.director.tick(FRAME, &mut self.game);
    }

    pub(crate) fn run(&mut self, picks: &str, most_cues: usize, loading: Loading) -> Vec<String> {
        let (mut picks, mut transcript, mut timing_out) = (picks.chars(), Vec::new(), Vec::new());
        for _ in 0..self.patience {
            while let Some(cue) = self.open.pop_front() {
                match cue {
                    Cue::Line(line) => line.respond(()),
                    Cue::Action(action) => action.respond(self.reply.clone()),
                    Cue::Choice(choice) => match picks.next().map(|pick| pick.to_digit(10)) {
                        Some(Some(number)) => {
                            let enabled = choice.options.iter().filter(|option| option.enabled);
                            let key = enabled.map(|it| it.key.clone()).nth(number as usize - 1);
                            choice.pick(&key.unwrap()).unwrap();
                        }
                        Some(None) => timing_out.push(choice),
                        None => {
                            self.open.push_front(Cue::Choice(choice));
                            return transcript;
                        }
                    },
                }
            }
            // Once with replies on their way, and once with cues open.
            self.maybe_reload(loading);
            self.tick();
            self.maybe_reload(loading);
            self.director.settle(&mut self.game);
            while let Some(cue) = self.listener.try_next() {
                transcript.extend(cue.describe());
                self.open.extend(cue.describe().map(|_| cue));
            }
            match self.run.outcome() {
                Some(Outcome::Finished(value)) => {
                    transcript.push(format!("= {}", value.unwrap_or("none".into())))
                }
                Some(Outcome::Failed(error)) => transcript.push(format!("failed: {error}")),
                Some(Outcome::Cancelled) => transcript.push("cancelled".to_owned()),
                None if transcript.len() < most_cues => continue,
                None => {}
            }
            break;
        }
        transcript
    }

    fn maybe_reload(&mut self, loading: Loading) {
        if loading == Loading::AtEveryWait && !self.run.has_ended() {
            let save = self.save();
            self.load(&save).unwrap();
        }
    }
}

impl Cue {
    /// Nothing, if the cue has been withdrawn.
    fn describe(&self) -> Option<String> {
        let plain = |text: &str| Markup::parse(text).unwrap().text().to_owned();
        match self {
            Self::Line(line) => line.is_open().then(|| {
                line.speaker
                    .iter()
                    .fold(plain(&line.text), |text, speaker| format!("{speaker}: {text}"))
            }),
            Self::Choice(choice) => choice.is_open().then(|| {
                let shown = |it: &stagecue::ChoiceOption| {
                    if it.enabled { plain(&it.text) } else { format!("({})", plain(&it.text)) }
                };
                format!("? {}", choice.options.iter().map(shown).collect::<Vec<_>>().join(" | "))
            }),
            Self::Action(action) => action
                .is_open()
                .then(|| format!("! {} {}", action.name(), serde_json::json!(action.args()))),
        }
    }
}
