//! Playing the story that is being edited. It runs on a thread of its own, in virtual time.

mod arrival;
mod log;
mod player;
mod take;

use std::path::PathBuf;
use std::sync::Arc;

use stagecue_story::{Value, Variable};
use stagecue_test::Progress;

use self::player::Player;
use super::files::snapshot::{Snapshot, Spot};
use super::work::analysis::StorySource;
use super::work::explorer::Way;
use super::work::job::Job;
use super::work::worker::{Wake, Worker};

/// What the writer can do while a story plays.
#[derive(Clone, Debug)]
pub(crate) enum Move {
    /// Dismisses a line, or goes on from a stop.
    Advance,
    /// Picks the option at this position among those that are shown.
    Pick(usize),
    /// Lets a choice's time run out.
    TimeOut,
    /// Answers an action in the game's place.
    Reply(Option<Value>),
    /// Goes on as far as the next node.
    Step,
    /// Takes back the latest of these.
    Rewind,
    /// Sets a variable to what was typed.
    Set(Variable, String),
    /// Shows a translation, or the story's own text.
    Translate(Option<String>),
    /// Writes the game to a file, as `stagecue play --save` does.
    Save(PathBuf),
    /// Ends the preview.
    Stop,
}

#[derive(Debug)]
pub(crate) enum Order {
    Play(StorySource, Snapshot),
    /// From the first place at or after a spot, by the way there that this search finds.
    PlayFrom(Spot, StorySource, Snapshot, Arc<Job>),
    Follow(Way),
    /// Goes on from the save in a file.
    Load(PathBuf, StorySource, Snapshot),
    /// Takes up edits, and stops at the first place at or after each of these spots.
    Update(Snapshot, Vec<Spot>),
    Move(Move),
}

/// What the preview shows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stage {
    /// The latest of what has happened.
    pub log: Vec<Told>,
    /// What the story waits for. Nothing, if none plays.
    pub prompt: Option<Prompt>,
    /// Where it stands.
    pub at: Option<Spot>,
    /// Its variables.
    pub variables: Vec<Variable>,
    /// The tags of its translations.
    pub languages: Vec<String>,
    /// The one on show.
    pub language: Option<String>,
    /// Whether there is a move to take back.
    pub can_rewind: bool,
    /// What became of the latest order or edit, where the story does not show that.
    pub notice: Option<String>,
}

/// Something that has happened.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Told {
    /// A line, with its markup.
    Line(stagecue::Line),
    /// The text of an option that was picked.
    Pick(String),
    /// An action, a wait, or anything else that no player reads.
    Aside(String),
}

/// What a story waits for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Prompt {
    /// A line to be dismissed.
    Line(stagecue::Line),
    /// A pick. The time of a choice that has a limit stands still.
    Choice(stagecue::Choice, Option<std::time::Duration>),
    /// The game's reply to an action, and those that the story can tell apart.
    Action(String, Vec<Value>),
    /// Leave to enter the place that is named.
    Breakpoint(String),
    /// Leave to go on, as it has run for long with nothing to show.
    Busy,
    /// It has ended, with this result.
    Ended(serde_json::Value),
    /// It has failed, or nothing can move.
    Failed(String),
}

#[derive(Debug)]
pub(crate) struct Preview {
    worker: Worker<Order, Stage>,
    pub stage: Arc<Stage>,
    /// The search for a way to where it is to play from.
    search: Option<Arc<Job>>,
}

impl Preview {
    pub(crate) fn new(wake: &Wake) -> Self {
        let begin = || {
            let mut player = Player::default();
            move |orders: Vec<Order>| {
                let mut orders = orders.into_iter().peekable();
                while let Some(order) = orders.next() {
                    if !matches!(
                        (&order, orders.peek()),
                        (Order::Update(..), Some(Order::Update(..)))
                    ) {
                        player.obey(order);
                    }
                }
                player.stage()
            }
        };
        Self { worker: Worker::new(wake, begin), stage: Arc::default(), search: None }
    }

    pub(crate) fn order(&mut self, order: Order) {
        let search = match &order {
            Order::PlayFrom(.., job) => Some(job.clone()),
            Order::Play(..) | Order::Load(..) | Order::Follow(_) | Order::Move(Move::Stop) => None,
            Order::Update(..) | Order::Move(_) => return self.worker.ask(order),
        };
        self.stop_searching();
        self.search = search;
        self.worker.ask(order);
    }

    pub(crate) fn stop_searching(&self) {
        if let Some(job) = &self.search {
            job.stop();
        }
    }

    pub(crate) fn progress(&self) -> Option<Progress> {
        self.search.as_deref().map(Job::progress)
    }

    pub(crate) fn poll(&mut self) {
        if let Some(stage) = self.worker.latest_answer() {
            self.stage = stage.into();
        }
        self.search.take_if(|_| !self.worker.is_busy());
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        self.stop_searching();
    }
}
