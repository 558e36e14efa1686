//! How a harness gets games, and copies of them. The traits are `pub` only since bounds name them.

use std::fmt;
use std::rc::Rc;

/// What a [`Harness`](crate::Harness) holds in place of a game: [`Cloned`] or [`Rebuilt`].
pub trait GameSource<G> {
    /// The game to start one test with.
    fn into_game(self) -> G;
}

/// A [`GameSource`] that can also copy a game, as the checks and the explorer must.
#[diagnostic::on_unimplemented(
    message = "the checks and the explorer must copy a `{G}`",
    note = "derive `Clone` for it, or see `Harness::rebuilt_by`"
)]
pub trait GameCopier<G>: GameSource<G> {
    /// All that matters of a game at one moment.
    type Copy: Clone;

    /// A game as it starts.
    fn new_game(&self) -> G;

    /// Copies a game.
    fn capture(&self, game: &mut G) -> Self::Copy;

    /// Makes `game` the one that was copied.
    fn restore(&self, game: &mut G, copy: &Self::Copy);
}

/// The game that a harness was given. Its copies are clones.
#[derive(Debug)]
pub struct Cloned<G>(pub(super) G);

impl<G> GameSource<G> for Cloned<G> {
    fn into_game(self) -> G {
        self.0
    }
}

impl<G: Clone> GameCopier<G> for Cloned<G> {
    type Copy = G;

    fn new_game(&self) -> G {
        self.0.clone()
    }

    fn capture(&self, game: &mut G) -> G {
        game.clone()
    }

    fn restore(&self, game: &mut G, copy: &G) {
        game.clone_from(copy);
    }
}

type Restore<G, S> = dyn Fn(&mut G, &S);

/// Games that a function makes, and that are copied as an `S`. See
/// [`Harness::rebuilt_by`](crate::Harness::rebuilt_by).
pub struct Rebuilt<G, S> {
    pub(super) make: Rc<dyn Fn() -> G>,
    pub(super) capture: Rc<dyn Fn(&mut G) -> S>,
    pub(super) restore: Rc<Restore<G, S>>,
}

impl<G, S> GameSource<G> for Rebuilt<G, S> {
    fn into_game(self) -> G {
        (self.make)()
    }
}

impl<G, S: Clone> GameCopier<G> for Rebuilt<G, S> {
    type Copy = S;

    fn new_game(&self) -> G {
        (self.make)()
    }

    fn capture(&self, game: &mut G) -> S {
        (self.capture)(game)
    }

    fn restore(&self, game: &mut G, copy: &S) {
        *game = self.new_game();
        (self.restore)(game, copy);
    }
}

impl<G, S> Clone for Rebuilt<G, S> {
    fn clone(&self) -> Self {
        Self {
            make: self.make.clone(),
            capture: self.capture.clone(),
            restore: self.restore.clone(),
        }
    }
}

impl<G, S> fmt::Debug for Rebuilt<G, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rebuilt").finish_non_exhaustive()
    }
}
