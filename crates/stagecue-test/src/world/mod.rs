//! A director, its game and its scripted listeners, in virtual time.

pub(crate) mod arrival;
pub(crate) mod moves;
pub(crate) mod pace;
pub(crate) mod random;
pub(crate) mod signals;
pub(crate) mod stopover;
pub(crate) mod trace;

use std::collections::HashSet;
use std::rc::Rc;
use std::time::Duration;
use std::{fmt, mem};

use serde_json::Value;
use stagecue::{
    Choice, ChoiceOption, Cue, Director, Error, Event, Line, Listener, Outcome, Run, RunId, Save,
    Subscription, Timestamp, Upcoming,
};
use stagecue_story::Action;

use self::pace::{Pace, Timing};
use crate::harness::fault::Fault;
use crate::harness::games::GameCopier;
use crate::harness::plan::{Plan, UNNAMED};
use crate::harness::script::{Conduct, Role};
use crate::harness::transcript::{Entry, Transcript};
use crate::world::arrival::{AnyRequest, Arrival};

/// How often in a row the director may have more to do without any time passing.
const SETTLES: usize = 1_000;

/// The name of the listener that has every handler's role.
const HANDLER: &str = "test";

/// A request that a scene waits for.
pub(crate) struct Open<G> {
    pub(crate) request: Box<dyn AnyRequest>,
    pub(crate) role: Rc<Role<G>>,
    /// The game time at which its script answers, or `Duration::MAX` for never.
    pub(crate) due: Duration,
}

impl<G> Open<G> {
    /// How many ways there are to answer it.
    pub(crate) fn replies(&self) -> usize {
        match (&self.role.conduct, self.request.of::<Choice>()) {
            (Conduct::Silent, _) => 0,
            (Conduct::Responds(script), _) => script.count(&*self.request),
            (Conduct::Manual, Some(choice)) => choice.pickable().count(),
            (Conduct::Manual, None) => self.request.of::<Line>().iter().len(),
        }
    }

    /// The same before and after a load, which the order of arrival is not.
    pub(crate) fn label(&self) -> (Option<RunId>, String, String) {
        (self.request.run(), self.role.name().to_owned(), self.request.entry().to_string())
    }
}

/// Why a world cannot go on.
#[derive(Debug)]
pub(crate) enum Halt {
    Broken { invariant: String },
    Restless,
    OutOfTicks(u64),
    Unsent(Error),
}

impl fmt::Display for Halt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Broken { invariant } => write!(f, "the invariant `{invariant}` does not hold"),
            Self::Unsent(error) => error.fmt(f),
            Self::Restless => write!(f, "still busy after {SETTLES} ticks in which no time passed"),
            Self::OutOfTicks(limit) => {
                write!(f, "still going after {limit} ticks (see `Harness::tick_limit`)")
            }
        }
    }
}

/// A moment to come back to.
pub(crate) struct Checkpoint<S> {
    pub(crate) save: Save,
    /// A copy of the game.
    pub(crate) game: S,
    pub(crate) calendar: Timestamp,
    calendar_lag: Duration,
    pub(crate) outcome: Option<Outcome>,
    run: RunId,
    pub(crate) plays: u32,
    hurried: Duration,
}

/// What a search wants to know. It looks only for lines in the transcript, so that has no choices,
/// which would be copied at every turn.
#[derive(Default)]
pub(crate) struct Searching {
    pub(crate) pace: Option<Pace>,
    pub(crate) timing: Timing,
    /// Each option that has been picked, by [`option_names`].
    pub(crate) picked: HashSet<u64>,
    /// Whether an action has had one of only some of its results, since this was last cleared.
    pub(crate) has_sampled: bool,
    /// The same for the end of any run.
    pub(crate) has_run_ended: bool,
    /// The same for a signal that is awaited, and of which the test gives no sample.
    pub(crate) unsampled_signal: Option<&'static str>,
}

/// Two names for an option, as a format may give it its key only in play.
pub(crate) fn option_names(choice: &Choice, option: &ChoiceOption) -> [u64; 2] {
    [random::hash((&choice.id, &option.key)), random::hash((&choice.id, &option.text))]
}

pub(crate) struct World<G> {
    pub(crate) plan: Plan<G>,
    pub(crate) director: Director<G>,
    pub(crate) game: G,
    /// The run under test.
    pub(crate) run: Run,
    pub(crate) outcome: Option<Outcome>,
    /// The first failure of any run.
    pub(crate) failure: Option<Error>,
    pub(crate) has_long_journal: bool,
    pub(crate) open: Vec<Open<G>>,
    pub(crate) transcript: Transcript,
    pub(crate) searching: Option<Searching>,
    /// How long it is since a cue was open that had no time limit.
    hurried: Duration,
    /// How often the story has been started.
    pub(crate) plays: u32,
    pub(crate) ticks: u64,
    calendar: Timestamp,
    /// What the calendar has yet to gain, as it counts whole milliseconds.
    calendar_lag: Duration,
    listeners: Listeners<G>,
    lookout: Option<stopover::Lookout>,
}

/// One listener for every handler, which also observes, so that the transcript is in order. Then
/// one for each participant, with its role.
type Listeners<G> = Vec<(Listener<Arrival>, Option<Rc<Role<G>>>)>;

fn set_up<G: 'static>(plan: &Plan<G>) -> stagecue::Result<(Director<G>, Listeners<G>, Run)> {
    let mut director = Director::with_seed(plan.seed);
    let run = (plan.setup)(&mut director)?;
    let (mut handlers, mut listeners) =
        (Subscription::new(HANDLER).observe(Arrival::Event), vec![]);
    for role in &plan.roles {
        handlers = (role.observe)(handlers);
        match &role.participant {
            None => handlers = (role.subscribe)(handlers),
            Some(name) => {
                let listener = director.connect((role.subscribe)(Subscription::new(name)))?;
                listeners.push((listener, Some(role.clone())));
            }
        }
    }
    // A story may ask all participants for an action. If the test lists none, its handler is one.
    let mut of_actions = plan.roles.iter().filter(|role| role.cue == Action::NAME);
    if plan.story.is_some() && of_actions.all(|role| role.participant.is_none()) {
        handlers = handlers.participate(Arrival::request::<Action>);
    }
    listeners.insert(0, (director.connect(handlers)?, None));
    Ok((director, listeners, run))
}

/// A game's own save knows the scene by the name that the game registered.
fn advise_on_name(error: Error, under_test: &str) -> Error {
    match error.scene().filter(|saved| under_test == UNNAMED && *saved != UNNAMED) {
        Some(saved) => Error::failed(format_args!(
            "{error}\n`Harness::new` calls its scene `{UNNAMED}`; if that is `{saved}`, use \
             `Harness::with_setup(game, |director| director.register({saved:?}, …))`"
        )),
        None => error,
    }
}

impl<G: 'static> World<G> {
    /// The scene has been played or loaded, and moves in the first tick.
    pub(crate) fn new(plan: Plan<G>, game: G) -> stagecue::Result<Self> {
        let (mut director, listeners, run) = set_up(&plan)?;
        let calendar = plan.calendar.unwrap_or_default();
        director.set_calendar(calendar);
        let mut world = Self {
            plan,
            director,
            game,
            run,
            outcome: None,
            failure: None,
            has_long_journal: false,
            open: Vec::new(),
            transcript: Transcript::default(),
            searching: None,
            hurried: Duration::ZERO,
            plays: 1,
            ticks: 0,
            calendar,
            calendar_lag: Duration::ZERO,
            listeners,
            lookout: None,
        };
        if let Some(save) = world.plan.save.clone() {
            let scene = world.run.scene().to_owned();
            world.load(&save, world.run.id()).map_err(|error| advise_on_name(error, &scene))?;
            let runs = world.director.runs();
            // A story's run may have begun in any of its files.
            let of_story = runs.first().filter(|_| world.plan.story.is_some());
            let run = runs.iter().find(|run| run.scene() == scene).or(of_story).cloned();
            world.run =
                run.ok_or_else(|| Error::failed(format!("the save has no run of `{scene}`")))?;
        }
        Ok(world)
    }

    /// Lets the scenes do all that they can without time passing.
    pub(crate) fn settle(&mut self) -> Result<(), Halt> {
        for _ in 0..SETTLES {
            if !self.director.upcoming().ready && !self.pass_breakpoint() {
                return Ok(());
            }
            (self.plan.tick)(&mut self.director, &mut self.game, None);
            self.after_tick(Duration::ZERO)?;
        }
        Err(Halt::Restless)
    }

    /// Whether time must pass frame by frame.
    pub(crate) fn has_frames(&self) -> bool {
        !self.plan.systems.is_empty() || self.director.upcoming().frames
    }

    /// How far time can move before something may happen, or `None` if it alone moves nothing.
    pub(crate) fn stride(&self) -> Option<Duration> {
        let needs_frames = !self.plan.systems.is_empty();
        if needs_frames {
            Some(Upcoming::FRAME)
        } else {
            self.director.upcoming().stride(self.calendar)
        }
    }

    /// Passes time until something may happen, a slow listener is due or `limit` is up. Gives
    /// `false` if there is no such moment.
    pub(crate) fn pass_time(&mut self, limit: Option<Duration>) -> Result<bool, Halt> {
        let now = self.director.time();
        let slow = self
            .open
            .iter()
            .filter(|open| now < open.due && open.due < Duration::MAX && open.replies() > 0);
        // With frames, a listener waits for the end of one, as in a game.
        let listener = slow.map(|open| open.due - now).min().filter(|_| !self.has_frames());
        let Some(dt) = [self.stride(), listener, limit].into_iter().flatten().min() else {
            return Ok(false);
        };
        self.tick(dt).map(|()| true)
    }

    pub(crate) fn tick(&mut self, dt: Duration) -> Result<(), Halt> {
        if self.plan.calendar.is_some() || self.director.upcoming().calendar.is_some() {
            let gain = self.calendar_lag.saturating_add(dt);
            self.calendar = self.calendar + gain;
            self.calendar_lag = Duration::new(0, gain.subsec_nanos() % 1_000_000);
            self.director.set_calendar(self.calendar);
        }
        if !dt.is_zero() {
            self.transcript.push(Entry::Waited(dt));
        }
        (self.plan.tick)(&mut self.director, &mut self.game, Some(dt));
        self.plan.systems.iter().for_each(|system| system(&mut self.game, dt));
        self.after_tick(dt)?;
        self.settle()
    }

    fn after_tick(&mut self, dt: Duration) -> Result<(), Halt> {
        for gone in self.open.extract_if(.., |open| !open.request.is_open()) {
            let ran_out = gone.request.time_left().is_some_and(|left| left <= dt);
            if ran_out && gone.request.of::<Choice>().is_some() {
                self.transcript.push(Entry::TimedOut);
            }
        }
        self.receive();
        let mut invariants = self.plan.invariants.iter();
        if let Some((name, _)) =
            invariants.find(|(_, holds)| !holds(&self.game, self.director.states()))
        {
            return Err(Halt::Broken { invariant: name.clone() });
        }
        self.ticks += 1;
        match self.ticks > self.plan.tick_limit {
            true => Err(Halt::OutOfTicks(self.plan.tick_limit)),
            false => Ok(()),
        }
    }

    fn receive(&mut self) {
        for index in 0..self.listeners.len() {
            while let Some(arrival) = self.listeners[index].0.try_next() {
                match arrival {
                    Arrival::Request(request) => {
                        self.admit(request, self.listeners[index].1.clone())
                    }
                    Arrival::Seen(Some(entry)) => self.record_cue(*entry),
                    Arrival::Seen(None) => {}
                    Arrival::Event(event) => self.note(&event),
                }
            }
        }
    }

    fn record_cue(&mut self, entry: Entry) {
        if let Some(note) = &self.plan.on_cue {
            let stories = || self.plan.story.iter().map(|it| &it.story);
            let variables = || stories().flat_map(|it| it.variables(&self.director)).collect();
            note(self.transcript.entries().len(), &entry, &variables);
        }
        self.transcript.push(entry);
    }

    fn admit(&mut self, request: Box<dyn AnyRequest>, participant: Option<Rc<Role<G>>>) {
        let is_recorded = self.searching.is_none() || request.of::<Choice>().is_none();
        if is_recorded && participant.is_none() && !request.is_restored() {
            self.record_cue(request.entry());
        }
        let handles =
            |role: &&Rc<Role<G>>| role.participant.is_none() && role.cue == request.name();
        let Some(role) = participant.or_else(|| self.plan.roles.iter().find(handles).cloned())
        else {
            return;
        };
        if request.is_open() {
            let due = self.director.time().saturating_add(role.delay);
            self.open.push(Open { request, role, due });
        } else if let Conduct::Responds(script) = &role.conduct
            && !request.is_restored()
        {
            // Nobody waits for a cue that was only told, but its listener still acts on the game.
            script.respond(request, 0, &mut self.game);
        }
    }

    fn note(&mut self, event: &Event) {
        self.has_long_journal |= matches!(event, Event::LongJournal { .. });
        let Event::Ended { run, scene, outcome, .. } = event else { return };
        self.searching.iter_mut().for_each(|search| search.has_run_ended = true);
        self.transcript.push(Entry::Ended { scene: scene.clone(), outcome: outcome.clone() });
        if let Outcome::Failed(error) = outcome {
            self.failure.get_or_insert_with(|| error.clone());
        }
        if *run == self.run.id() && self.outcome.is_none() {
            self.outcome = Some(outcome.clone());
        }
    }

    /// Gives `open[index]` one of its [replies](Open::replies). The scene has not seen it yet.
    pub(crate) fn respond(&mut self, index: usize, reply: usize) {
        let Open { request, role, .. } = self.open.remove(index);
        if let Some(search) = self.searching.as_mut().filter(|_| self.plan.story.is_some()) {
            search.has_sampled |= request
                .of::<Action>()
                .is_some_and(|it| self.plan.sampled_actions.contains(it.cue().name()));
            if let Some(choice) = request.of::<Choice>() {
                let is_it = |(index, _): &(usize, _)| *index == reply || !role.is_manual();
                let picked = choice.pickable().enumerate().filter(is_it);
                search.picked.extend(picked.flat_map(|(_, option)| option_names(choice, option)));
            }
        }
        if let Conduct::Responds(script) = &role.conduct {
            let reply = script.respond(request, reply, &mut self.game);
            self.note_reply(&role, reply);
        } else if request.of::<Line>().is_some() {
            request.into_request::<Line>().into_iter().for_each(|line| line.respond(()));
        } else if let Some(choice) = request.into_request::<Choice>()
            && let Some(option) = { choice.pickable().nth(reply).cloned() }
            && choice.pick(&option.key).is_ok()
        {
            self.transcript.push(Entry::Picked { number: reply + 1, text: option.text });
        }
    }

    pub(crate) fn note_reply(&mut self, role: &Role<G>, reply: Option<Value>) {
        if role.participant.is_some() || reply != Some(Value::Null) {
            self.transcript.push(Entry::Replied { listener: role.name().to_owned(), reply });
        }
    }

    /// The requests whose listeners are ready to answer, with their indexes, earliest first.
    pub(crate) fn due(&self) -> Vec<(usize, &Open<G>)> {
        let ready = |open: &Open<G>| open.due <= self.director.time() && open.replies() > 0;
        let mut due: Vec<_> = self.open.iter().enumerate().filter(|(_, it)| ready(it)).collect();
        due.sort_by_key(|(_, open)| open.due);
        due
    }

    /// What each run waits for, without what changes from frame to frame.
    pub(crate) fn waits(&self) -> Vec<(RunId, String, Duration)> {
        let runs = self.director.inspect().runs.into_iter();
        runs.flat_map(|run| run.waits.into_iter().map(move |wait| (run.id, wait.what, wait.since)))
            .collect()
    }

    pub(crate) fn fault(&self, message: impl fmt::Display) -> Fault {
        Fault::new(message, &self.transcript)
    }

    /// A fault that also says what each run is waiting for.
    pub(crate) fn stalled(&self, message: impl fmt::Display) -> Fault {
        let (message, mut inspection) = (message.to_string(), self.director.inspect());
        inspection.failures.retain(|(_, error)| !message.contains(&error.to_string()));
        self.fault(format_args!("{message}\n\n{inspection}"))
    }

    /// Saves to text and loads that into a new director, as the next session of a game would.
    pub(crate) fn reload(&mut self, restore_game: impl FnOnce(&mut G)) -> Result<(), Fault> {
        let refused = |world: &Self, what, error| world.fault(format_args!("{what}: {error}"));
        let save = self.director.save().and_then(|save| Save::from_json(&save.to_json()));
        let save = save.map_err(|error| refused(self, "saving fails", error))?;
        // A slow listener goes on where it was, and all keep their turn.
        let before: Vec<_> = self.open.iter().map(|open| (open.label(), open.due)).collect();
        (self.director, self.listeners, _) = set_up(&self.plan)?;
        restore_game(&mut self.game);
        self.load(&save, self.run.id()).map_err(|error| refused(self, "loading fails", error))?;
        self.settle().map_err(|halt| self.stalled(halt))?;

        let mut after = mem::take(&mut self.open);
        for (label, due) in before {
            if let Some(index) = after.iter().position(|open| open.label() == label) {
                self.open.push(Open { due, ..after.remove(index) });
            }
        }
        self.open.append(&mut after);
        Ok(())
    }

    fn load(&mut self, save: &Save, run: RunId) -> stagecue::Result {
        self.director.load(save)?;
        self.director.set_calendar(self.calendar);
        self.open.clear();
        self.run = self.director.run(run).unwrap_or_else(|| self.run.clone());
        self.receive();
        Ok(())
    }
}

impl<G: 'static> World<G> {
    pub(crate) fn checkpoint<K: GameCopier<G>>(
        &mut self,
        games: &K,
    ) -> stagecue::Result<Checkpoint<K::Copy>> {
        let (save, game) = (self.director.save()?, games.capture(&mut self.game));
        let Self { calendar, calendar_lag, plays, hurried, .. } = *self;
        let run = self.run.id();
        Ok(Checkpoint {
            save,
            game,
            calendar,
            calendar_lag,
            outcome: self.outcome.clone(),
            run,
            plays,
            hurried,
        })
    }

    /// It has yet to [settle](Self::settle).
    pub(crate) fn restore<K: GameCopier<G>>(
        &mut self,
        games: &K,
        checkpoint: &Checkpoint<K::Copy>,
    ) -> stagecue::Result {
        games.restore(&mut self.game, &checkpoint.game);
        self.outcome.clone_from(&checkpoint.outcome);
        (self.calendar, self.failure, self.ticks) = (checkpoint.calendar, None, 0);
        (self.calendar_lag, self.has_long_journal) = (checkpoint.calendar_lag, false);
        self.transcript.clear();
        (self.plays, self.hurried) = (checkpoint.plays, checkpoint.hurried);
        self.load(&checkpoint.save, checkpoint.run)
    }
}
