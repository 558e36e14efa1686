//! Picking each frame's winner.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use stagecue_executor::{Responder, oneshot};

use super::claim::{Claim, ClaimKind, CommandEnd, Playing, Source, Standing};
use crate::base::ids::Priority;

/// Decides between systems that write to one channel, such as an animator's pose. It needs no
/// director; `P` may be an enum of your own categories.
///
/// The highest priority wins. In a tie, a command that is already playing stays; otherwise the
/// source whose name sorts first wins, and within a source its latest claim. So the order in which
/// systems run does not matter.
///
/// ```
/// use stagecue::{Arbiter, Change};
///
/// #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
/// enum Rank { Movement, Cutscene }
///
/// let mut facing = Arbiter::new();
/// let claim = facing.hold("cutscene", "camera", Rank::Cutscene);
/// facing.submit("movement", "north", Rank::Movement);
/// assert_eq!(facing.resolve(), Some(Change::Set(&"camera")));
///
/// drop(claim);
/// facing.submit("movement", "north", Rank::Movement);
/// assert_eq!(facing.resolve(), Some(Change::Set(&"north")));
/// ```
///
/// A clone, or a serde save, has the latest result and no claims: those belong to their handles.
/// Scenes make theirs again in the first tick after a load. Save the arbiter if you save the
/// animator; otherwise start with a new one, which tells the animator everything afresh.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(serialize = "T: Serialize", deserialize = "T: Deserialize<'de>"))]
pub struct Arbiter<T, P = Priority> {
    value: Option<T>,
    /// The command that won the latest resolve.
    playing: Option<(Source, u64)>,
    /// Whether that command is complete. After a load, this can come before its claim is back.
    completed: bool,
    claims_made: u64,
    #[serde(skip)]
    entries: Vec<Entry<T, P>>,
    #[serde(skip)]
    standings: Vec<Standing<P>>,
}

#[derive(Debug)]
struct Entry<T, P> {
    standing: Standing<P>,
    serial: u64,
    value: T,
    /// `None` for a submission, which lasts one frame.
    owner: Option<Responder<CommandEnd>>,
    /// For a scene's command, which has to save it.
    playing: Option<Playing>,
}

impl<T, P> Entry<T, P> {
    fn is_command(&self, command: Option<&(Source, u64)>) -> bool {
        let Standing { source, kind, .. } = &self.standing;
        *kind == ClaimKind::Command
            && command.is_some_and(|(from, serial)| **from == **source && *serial == self.serial)
    }

    fn end(&mut self, end: CommandEnd) {
        if let Some(owner) = self.owner.take() {
            owner.respond(end);
        }
    }
}

/// What the animator should do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change<T> {
    /// Show this value.
    Set(T),
    /// Play this command from its start, and call [`Arbiter::complete`] at its end.
    Play(T),
    /// Nobody claims the channel any more.
    Clear,
}

impl<T, P: Ord + Copy> Arbiter<T, P> {
    /// An arbiter with no claims.
    pub fn new() -> Self {
        Self::default()
    }

    /// Offers a value for this frame. A loser is not told; it wins once those above it stop.
    pub fn submit(&mut self, source: &'static str, value: T, priority: P) {
        let (source, kind) = (Source::Fixed(source), ClaimKind::Submission);
        let standing = Standing { source, priority, kind };
        let serial = self.next_serial();
        self.entries.push(Entry { standing, serial, value, owner: None, playing: None });
    }

    /// Offers a value in every frame, until the claim is dropped.
    pub fn hold(&mut self, source: &'static str, value: T, priority: P) -> Claim {
        let serial = self.next_serial();
        self.claim(
            Standing { source: Source::Fixed(source), priority, kind: ClaimKind::Hold },
            serial,
            value,
        )
    }

    /// Sends a one-shot command. It lasts until it completes, is rescinded or is outranked, and
    /// the claim tells which. Dropping the claim rescinds it.
    pub fn command(&mut self, source: &'static str, value: T, priority: P) -> Claim {
        let serial = self.next_serial();
        self.claim(
            Standing { source: Source::Fixed(source), priority, kind: ClaimKind::Command },
            serial,
            value,
        )
    }

    fn next_serial(&mut self) -> u64 {
        self.claims_made = self.claims_made.wrapping_add(1);
        self.claims_made
    }

    pub(crate) fn claim(&mut self, standing: Standing<P>, serial: u64, value: T) -> Claim {
        let (owner, reply) = oneshot();
        self.entries.push(Entry { standing, serial, value, owner: Some(owner), playing: None });
        Claim::new(reply)
    }

    /// A scene's command. If it was `playing` in a save, it goes on playing here only if this is
    /// the arbiter of that game: one that was not restored may hold another under the same serial.
    pub(crate) fn claim_command(
        &mut self,
        standing: Standing<P>,
        serial: u64,
        value: T,
        playing: Playing,
    ) -> Claim
    where
        T: PartialEq,
    {
        let goes_on = playing.get() && self.value.as_ref() == Some(&value);
        let claim = self.claim(standing, serial, value);
        let Some(entry) = self.entries.last_mut() else { return claim };
        entry.playing = Some(playing);
        match entry.is_command(self.playing.as_ref()) {
            true if !goes_on => (self.playing, self.value, self.completed) = (None, None, false),
            true if self.completed => self.complete(),
            _ => {}
        }
        claim
    }

    /// Reports that the command from the latest [`Change::Play`] has played to its end.
    pub fn complete(&mut self) {
        self.completed = true;
        let playing = self.playing.as_ref();
        let done = self.entries.extract_if(.., |entry| entry.is_command(playing));
        done.for_each(|mut entry| entry.end(CommandEnd::Completed));
    }

    /// Takes back every claim of `source`. A scene's claims have its name as their source.
    pub fn rescind(&mut self, source: &str) {
        self.entries.retain(|entry| *entry.standing.source != *source);
    }

    /// Picks this frame's winner, and tells what changed, if anything. Call it once a frame, after
    /// every system and the director's tick.
    pub fn resolve(&mut self) -> Option<Change<&T>>
    where
        T: Clone + PartialEq,
    {
        let was_playing = self.playing.take();
        self.completed = false;
        self.rank(was_playing.as_ref());

        let winner = self.entries.first();
        let command = winner.filter(|winner| winner.standing.kind == ClaimKind::Command);
        self.playing = command.map(|command| (command.standing.source.clone(), command.serial));
        command.and_then(|command| command.playing.as_ref()).inspect(|playing| playing.set());
        let differs = self.value.as_ref() != winner.map(|winner| &winner.value);
        let changed = match command {
            Some(command) => !command.is_command(was_playing.as_ref()),
            None => differs || was_playing.is_some(),
        };
        if differs {
            self.value = winner.map(|winner| winner.value.clone());
        }

        for loser in self.entries.iter_mut().skip(1) {
            if loser.standing.kind == ClaimKind::Command {
                loser.end(CommandEnd::PushedOff);
            }
        }
        self.entries.retain(|entry| entry.owner.is_some());

        changed.then_some(match (&self.value, &self.playing) {
            (Some(value), Some(_)) => Change::Play(value),
            (Some(value), None) => Change::Set(value),
            (None, _) => Change::Clear,
        })
    }

    fn rank(&mut self, playing: Option<&(Source, u64)>) {
        fn key<'a, T, P: Copy + Ord>(
            entry: &'a Entry<T, P>,
            playing: Option<&(Source, u64)>,
        ) -> impl Ord + use<'a, T, P> {
            let Standing { source, priority, .. } = &entry.standing;
            let stays =
                entry.is_command(playing) || entry.playing.as_ref().is_some_and(Playing::get);
            (Reverse(*priority), !stays, &**source, Reverse(entry.serial))
        }
        self.entries.retain(|entry| !entry.owner.as_ref().is_some_and(Responder::is_withdrawn));
        self.entries.sort_unstable_by(|a, b| key(a, playing).cmp(&key(b, playing)));
        self.standings.clear();
        self.standings.extend(self.entries.iter().map(|entry| entry.standing.clone()));
    }

    /// The value that won the latest resolve.
    pub fn value(&self) -> Option<&T> {
        self.value.as_ref()
    }

    /// Who took part in the latest resolve: the winner, then the losers from best to worst.
    pub fn standings(&self) -> &[Standing<P>] {
        &self.standings
    }
}

impl<T, P> Default for Arbiter<T, P> {
    fn default() -> Self {
        let (entries, standings) = (Vec::new(), Vec::new());
        Self { value: None, playing: None, completed: false, claims_made: 0, entries, standings }
    }
}

impl<T: Clone, P> Clone for Arbiter<T, P> {
    fn clone(&self) -> Self {
        let (value, playing) = (self.value.clone(), self.playing.clone());
        Self { value, playing, entries: Vec::new(), standings: Vec::new(), ..*self }
    }
}

/// Compares the latest results, so that a game that holds an arbiter can be compared in a test.
impl<T: PartialEq, P> PartialEq for Arbiter<T, P> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}
