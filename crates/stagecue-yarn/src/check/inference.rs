//! Sets of things that must have one type, and what is known of it.

use crate::program::Type;

/// What is known of the type of a variable or an expression.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Guess {
    Is(Type),
    /// The same as whatever this unknown turns out to be.
    Like(Unknown),
    /// A fault has been reported about it, so it fits anything.
    Faulty,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Unknown(usize);

#[derive(Default)]
pub(super) struct Unknowns(Vec<Option<Guess>>);

impl Unknowns {
    pub(super) fn fresh(&mut self) -> Guess {
        self.0.push(None);
        Guess::Like(Unknown(self.0.len() - 1))
    }

    /// It is `Like` only if nothing is known yet.
    pub(super) fn resolve(&mut self, guess: Guess) -> Guess {
        let mut end = guess;
        while let Guess::Like(Unknown(at)) = end
            && let Some(next) = self.0[at]
        {
            end = next;
        }
        // Shortening the chain keeps many look-ups linear.
        let mut link = guess;
        while let Guess::Like(Unknown(at)) = link
            && let Some(next) = &mut self.0[at]
        {
            link = std::mem::replace(next, end);
        }
        end
    }

    /// Makes two guesses one, or gives the types that stand in the way.
    pub(super) fn unify(&mut self, a: Guess, b: Guess) -> Result<(), (Type, Type)> {
        match (self.resolve(a), self.resolve(b)) {
            (a, b) if a == b => {}
            (Guess::Is(a), Guess::Is(b)) => return Err((a, b)),
            (Guess::Like(Unknown(at)), other) | (other, Guess::Like(Unknown(at))) => {
                self.0[at] = Some(other);
            }
            (Guess::Faulty, _) | (_, Guess::Faulty) => {}
        }
        Ok(())
    }

    /// The type, if it is known.
    pub(super) fn known(&mut self, guess: Guess) -> Option<Type> {
        if let Guess::Is(ty) = self.resolve(guess) { Some(ty) } else { None }
    }

    /// Whether nothing was known of it. If so it is now faulty, so that this is said only once.
    pub(super) fn give_up(&mut self, guess: Guess) -> bool {
        let Guess::Like(Unknown(at)) = self.resolve(guess) else { return false };
        self.0[at] = Some(Guess::Faulty);
        true
    }
}
