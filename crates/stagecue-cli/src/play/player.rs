//! The player as a library, for scenes written in Rust.

use std::ffi::OsString;
use std::fmt::{self, Display};
use std::process::ExitCode;

use serde::Serialize;
use serde::de::DeserializeOwned;
use stagecue::{Cue, Director, Listener, Play, Result, SceneFn, Subscription};
use stagecue_host::Session;

use crate::console::args::PlayOptions;
use crate::console::failure::{Failure, status};
use crate::play::screen::canvas::Canvas;
use crate::play::shown::Shown;
use crate::play::{Playing, Scenery, play};

/// The name of the opening scene, in saves and for `Play::named`.
const OPENING: &str = "main";

type Setup<G> = Box<dyn FnOnce(&mut Director<G>) -> Result<Option<Listener<Shown>>>>;

/// Plays your own scenes in the terminal, with all that `stagecue play` can do.
///
/// ```no_run
/// use stagecue::{Result, Scene};
///
/// async fn hello(cx: Scene) -> Result {
///     cx.say("Guard", "Who goes there?").await
/// }
///
/// fn main() -> std::process::ExitCode {
///     stagecue_cli::Player::new((), hello).run()
/// }
/// ```
#[must_use = "a player does nothing until it is run"]
pub struct Player<G> {
    game: G,
    setups: Vec<Setup<G>>,
    scenery: Option<Scenery<G>>,
}

impl<G: Clone + Serialize + DeserializeOwned + 'static> Player<G> {
    /// A player that opens with `scene`, which it registers as `main`. It saves and rewinds `game`
    /// together with the scenes.
    pub fn new<T: Serialize, Shape>(game: G, scene: impl SceneFn<G, (), T, Shape>) -> Self {
        Self { game, setups: Vec::new(), scenery: None }
            .register(move |director| director.register(OPENING, scene).map(drop))
    }

    /// Prepares the director before play, as to register more scenes or state slots.
    pub fn register(mut self, setup: impl FnOnce(&mut Director<G>) -> Result + 'static) -> Self {
        self.setups.push(Box::new(|director| setup(director).map(|()| None)));
        self
    }

    /// Shows each `C` as a caption and answers it at once, as its handler and as a participant.
    pub fn caption<C: Cue<Reply = ()> + Display>(mut self) -> Self {
        let listener = Subscription::new("player").handle(Shown::action::<C>);
        let listener = listener.participate(Shown::action::<C>);
        self.setups.push(Box::new(|director| director.connect(listener).map(Some)));
        self
    }

    /// Adds a picture above the text, on which `draw` shows the game in each frame.
    pub fn scenery(mut self, draw: impl Fn(&G, &mut Canvas<'_>) + 'static) -> Self {
        self.scenery = Some(Box::new(draw));
        self
    }

    /// Plays, taking the flags of `stagecue play` from this process's arguments. Errors go to
    /// stderr. Return the status from `main`.
    pub fn run(self) -> ExitCode {
        self.run_with(std::env::args_os().skip(1))
    }

    /// Like [`run`](Self::run), with these flags in place of the process's own.
    pub fn run_with(self, flags: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        let options = PlayOptions::without_file(flags).map_err(Failure::Grammar);
        status(options.and_then(|options| play(self.playing(options.seed)?, &options)))
    }

    fn playing(self, seed: u64) -> Result<Playing<G>> {
        let Self { game, setups, scenery } = self;
        let (mut director, mut listeners) = (Director::with_seed(seed), Vec::new());
        for setup in setups {
            listeners.extend(setup(&mut director)?);
        }
        // Captions come first, so that one that was told before a line is also shown before it.
        let dialogue = Subscription::new("player").handle(Shown::Line).handle(Shown::Choice);
        listeners.push(director.connect(dialogue)?);
        let session = Session::new(director, Play::named(OPENING, ()), game, seed)?;
        Ok(Playing { scenery, ..Playing::new(session, listeners) })
    }
}

impl<G> fmt::Debug for Player<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Player").finish_non_exhaustive()
    }
}
