//! A small game for the tests to run scenes in.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use stagecue::{
    Arbiter, Choice, Cue, Director, Error, Guard, Line, Listener, OnSkip, Outcome, Request, Run,
    Save, Scene, SceneFn, Subscription,
};

pub(crate) const FRAME: Duration = Duration::from_millis(100);

pub(crate) type Cx = Scene<Game>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Game {
    pub(crate) log: Vec<String>,
    pub(crate) locked: bool,
    pub(crate) x: f32,
    pub(crate) pose: Arbiter<String>,
}

/// A scene that a test can register more than once.
pub(crate) trait Script: SceneFn<Game, (), (), fn()> + Copy {}

impl<S: SceneFn<Game, (), (), fn()> + Copy> Script for S {}

#[track_caller]
pub(crate) fn note(cx: &Cx, what: impl ToString) {
    let what = what.to_string();
    cx.apply(|game| game.log.push(what));
}

pub(crate) fn note_on_exit(cx: &Cx, what: &'static str) -> Guard {
    cx.defer(|game| game.log.push(what.to_owned()))
}

pub(crate) fn lock_input(cx: &Cx) -> Guard {
    cx.apply(|game| game.locked = true);
    cx.defer(|game| game.locked = false)
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Fade;

impl Cue for Fade {
    const NAME: &str = "fade";
    type Reply = u32;
}

/// Lasting, and answered by skip.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Music(pub(crate) String);

impl Cue for Music {
    const NAME: &str = "music";
    type Reply = ();

    fn slot(&self) -> Option<String> {
        Some("music".to_owned())
    }

    fn on_skip(&self, _: &stagecue::CueContext<'_>) -> OnSkip<()> {
        OnSkip::Answer(())
    }
}

pub(crate) struct Rig {
    pub(crate) director: Director<Game>,
    pub(crate) game: Game,
    pub(crate) lines: Listener<Request<Line>>,
    pub(crate) choices: Listener<Request<Choice>>,
}

impl Rig {
    pub(crate) fn new() -> Self {
        let mut director = Director::new();
        let lines = director.connect(Subscription::new("text box").handle(|line| line)).unwrap();
        Self { choices: director.listen().unwrap(), lines, director, game: Game::default() }
    }

    /// With `scene` registered as `scene`, and not played.
    pub(crate) fn with<T: Serialize, Shape>(scene: impl SceneFn<Game, (), T, Shape>) -> Self {
        let mut rig = Self::new();
        rig.director.register("scene", scene).unwrap();
        rig
    }

    /// With `scene` played as far as it goes without a frame.
    pub(crate) fn playing<T: Serialize, Shape>(
        scene: impl SceneFn<Game, (), T, Shape>,
    ) -> (Self, Run<T>) {
        let mut rig = Self::with(scene);
        let run = rig.play();
        (rig, run)
    }

    pub(crate) fn play<T>(&mut self) -> Run<T> {
        let run = self.director.play(stagecue::Play::named("scene", ()).returning()).unwrap();
        self.settle();
        run
    }

    pub(crate) fn settle(&mut self) {
        self.director.settle(&mut self.game);
    }

    pub(crate) fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.director.tick(FRAME, &mut self.game));
    }

    #[track_caller]
    pub(crate) fn line(&self) -> Request<Line> {
        self.lines.try_next().unwrap_or_else(|| panic!("no line in\n{}", self.director.inspect()))
    }

    #[track_caller]
    pub(crate) fn choice(&self) -> Request<Choice> {
        self.choices
            .try_next()
            .unwrap_or_else(|| panic!("no choice in\n{}", self.director.inspect()))
    }

    /// Answers the next line, and gives its text.
    #[track_caller]
    pub(crate) fn advance(&mut self) -> String {
        let line = self.line();
        let text = line.text.clone();
        line.respond(());
        self.settle();
        text
    }

    #[track_caller]
    pub(crate) fn pick(&mut self, key: &str) {
        self.choice().pick(key).unwrap();
        self.settle();
    }

    /// Through text, as it would come back from a file.
    #[track_caller]
    pub(crate) fn save(&mut self) -> (Save, Game) {
        (Save::from_json(&self.director.save().unwrap().to_json()).unwrap(), self.game.clone())
    }

    #[track_caller]
    pub(crate) fn loading(mut self, (save, game): &(Save, Game)) -> Self {
        self.director.load(save).unwrap();
        self.game = game.clone();
        self
    }
}

#[track_caller]
pub(crate) fn failure<T: DeserializeOwned + std::fmt::Debug>(run: &Run<T>) -> Error {
    match run.outcome() {
        Some(Outcome::Failed(error)) => error,
        other => panic!("expected a failure, not {other:?}"),
    }
}

#[track_caller]
pub(crate) fn assert_mentions(message: &impl ToString, parts: &[&str]) {
    let message = message.to_string();
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in {message:?}");
    }
}

pub(crate) fn drain<M>(listener: &Listener<M>) -> Vec<M> {
    std::iter::from_fn(|| listener.try_next()).collect()
}
