//! The state behind the node, and one frame of it.

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::time::Duration;

use godot::prelude::*;
use stagecue::{Event, RunId, Timestamp};

use super::announcing::News;
use super::beside::Point;
use super::node::StagecueDirector;
use super::plays::Plays;
use super::run::StagecueRun;
use super::runtime::{Heard, Runtime};
use super::scenes::SetUps;
use super::showing::OnShow;
use super::tracking::Tracker;
use super::variables::Values;
use crate::arbiter::holds::Holds;
use crate::calls::registry::Registry;
use crate::calls::running::Running;
use crate::calls::waiter::Waiters;
use crate::cues::open::Open;
use crate::cues::responder::StagecueResponder;
use crate::engine::error::{Error, Result};
use crate::engine::{emit, emit_later};
use crate::game::Game;
use crate::project::watch::Watch;

/// How often the story goes on within one frame, when it is answered at once.
const ROUNDS: usize = 100;

/// No cell is borrowed while a script runs, but for `runtime` during a function or a Rust scene.
#[derive(Default)]
pub(super) struct Conductor {
    pub node: OnceCell<InstanceId>,
    pub registry: Rc<Registry>,
    pub set_ups: SetUps,
    /// Built at first need, when the game has added its Callables.
    pub runtime: RefCell<Option<Runtime>>,
    pub watch: RefCell<Option<Watch>>,
    pub calendar: Cell<Timestamp>,
    pub runs: RefCell<BTreeMap<RunId, Gd<StagecueRun>>>,
    pub news: RefCell<VecDeque<News>>,
    pub on_show: RefCell<Vec<OnShow>>,
    pub running: RefCell<VecDeque<Running>>,
    pub waiters: Waiters,
    pub tracker: Tracker,
    pub holds: Holds,
    pub plays: Plays,
    /// That of the action which is being called.
    pub responder: RefCell<Option<Gd<StagecueResponder>>>,
    pub unfilled: RefCell<Vec<Point>>,
    /// The variables as listeners last heard of them.
    pub seen: RefCell<Option<Values>>,
    pub may_have_changed: Cell<bool>,
    is_ticking: Cell<bool>,
    pub is_saving: Cell<bool>,
    pub is_loading: Cell<bool>,
}

/// Sets a flag for as long as it lives.
pub(super) struct Raised<'a>(&'a Cell<bool>);

impl<'a> Raised<'a> {
    pub(super) fn new(flag: &'a Cell<bool>, refusal: &str) -> Result<Self> {
        if flag.replace(true) { Err(Error::misuse(refusal)) } else { Ok(Self(flag)) }
    }
}

impl Drop for Raised<'_> {
    fn drop(&mut self) {
        self.0.set(false);
    }
}

impl Conductor {
    /// A handler may have freed it.
    pub(super) fn node(&self) -> Option<Gd<StagecueDirector>> {
        Gd::try_from_instance_id(*self.node.get()?).ok()
    }

    pub(super) fn emit(&self, signal: &str, args: &[Variant]) {
        self.node().inspect(|node| emit(node, signal, args));
    }

    pub(super) fn listeners(&self, signal: &str) -> usize {
        self.node().map_or(0, |node| node.get_signal_connection_list(signal).len())
    }

    /// The runtime if there is one yet.
    pub(super) fn built(&self) -> Result<Option<RefMut<'_, Runtime>>> {
        let runtime = self.runtime.try_borrow_mut().map_err(|_| Error::MidStep)?;
        Ok(RefMut::filter_map(runtime, Option::as_mut).ok())
    }

    pub(super) fn tick(&self, dt: Duration) -> Result {
        let _ticking = Raised::new(&self.is_ticking, "`tick` cannot be called during a tick")?;
        if self.built()?.is_none() {
            return Ok(());
        }
        self.take_up_edits();
        self.holds.claim_loaded();
        self.deliver_answers();
        let mut dt = Some(dt);
        for _ in 0..ROUNDS {
            self.advance(dt.take())?;
            if !self.announce() {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn follows_clock(&self) -> bool {
        self.node().is_some_and(|node| node.bind().follows_clock())
    }

    pub(super) fn calendar(&self) -> Timestamp {
        self.node().map_or(self.calendar.get(), |node| node.bind().time())
    }

    /// Ticks or settles the core, and queues what it sends.
    pub(super) fn advance(&self, dt: Option<Duration>) -> Result {
        let (Some(node), Some(mut runtime)) = (self.node(), self.built()?) else { return Ok(()) };
        self.remember_variables(&runtime);
        let Runtime { director, history, .. } = &mut *runtime;
        director.set_calendar(self.calendar());
        let upcoming = director.upcoming();
        let may_move = upcoming.ready
            || upcoming.frames
            || upcoming.timer.zip(dt).is_some_and(|(left, dt)| left <= dt);
        self.may_have_changed.update(|already| already || may_move);
        let mut game = Game::new(node.instance_id());
        match dt {
            Some(dt) => director.tick(dt, &mut game),
            None => director.settle(&mut game),
        }
        if let Some(history) = history {
            // A scene that cannot be saved still plays; `save` would say why it cannot.
            let _unsaved = history.record(director, || {
                let point = Point::default();
                self.unfilled.borrow_mut().push(point.clone());
                point
            });
        }
        while let Some(heard) = runtime.listener.try_next() {
            self.may_have_changed.set(true);
            let news = self.hear(heard, &runtime);
            self.news.borrow_mut().extend(news);
        }
        Ok(())
    }

    fn hear(&self, heard: Heard, runtime: &Runtime) -> Option<News> {
        let event = match heard {
            Heard::Asked(asked) => {
                let mut on_show = self.on_show.borrow_mut();
                let restored = asked.status().is_restored;
                let mut others = on_show.iter().filter(|_| restored);
                let open = Open::new(others.try_fold(asked, |asked, it| it.open.adopt(asked))?);
                if !restored {
                    self.plays.note_new_call(&open);
                }
                on_show.push(OnShow::new(open.clone()));
                return Some(News::Cue(open));
            }
            Heard::Tags(tags) => return Some(News::Tags(tags)),
            Heard::Event(event) => event,
        };
        let object = |id: &RunId, scene: &str| {
            let mut runs = self.runs.borrow_mut();
            let new = || StagecueRun::new(runtime.director.run(*id), scene, event.stage().name());
            runs.entry(*id).or_insert_with(new).clone()
        };
        match event.cue() {
            Event::Started { run, scene, .. } => Some(News::Started(object(run, scene))),
            Event::Ended { run, scene, outcome, .. } => {
                let ended = object(run, scene);
                self.runs.borrow_mut().remove(run);
                self.holds.end_with(*run);
                self.plays.note_end(*run, outcome);
                Some(News::Ended(ended, outcome.clone()))
            }
            _ => None,
        }
    }

    /// For a node that is being freed. Nothing may be left waiting on it.
    pub(super) fn close(&self) {
        for shown in self.on_show.take() {
            shown
                .open
                .release()
                .into_iter()
                .for_each(|it| emit_later(&it.upcast(), "withdrawn", &[]));
        }
        self.running.take().iter_mut().for_each(Running::follow_run);
        self.holds.load(Vec::new());
        let cut_short =
            self.runs.take().into_values().map(|run| (run, stagecue::Outcome::Cancelled));
        for (mut run, outcome) in self.take_unheard_ends().into_iter().chain(cut_short) {
            let result = run.bind_mut().end(outcome);
            emit_later(&run.upcast(), "ended", &[result]);
        }
    }
}
