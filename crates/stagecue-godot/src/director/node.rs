//! The node itself: what GDScript sees, and Godot's help shows.

#![expect(missing_docs, missing_debug_implementations, reason = "in what `godot` generates")]

use std::fmt;
use std::rc::Rc;
use std::time::SystemTime;

use godot::classes::notify::NodeNotification;
use godot::global;
use godot::prelude::*;
use stagecue::Timestamp;

use super::conductor::Conductor;
use super::options::{Options, timestamp};
use super::playing::name_of;
use super::reloading::Reason;
use super::run::StagecueRun;
use super::runtime::Settings;
use crate::calls::builder::StagecueSignature;
use crate::calls::signature::Kind;
use crate::cues::responder::StagecueResponder;
use crate::engine::error::{Error, Result};
use crate::engine::files::plain_path;
use crate::engine::frames::{ProcessCallback, on_frame};
use crate::engine::values::seconds;
use crate::engine::{is_in_development, nested};
use crate::project::{blocks, root};
use crate::text::choice::StagecueChoice;
use crate::text::line::StagecueLine;

/// Plays cutscenes and dialogue: graphs, Yarn and ink.
///
/// Add one to a scene with a `StagecueDialogueBox`, and call `play`. It ticks itself, and follows
/// the tree's pause and `Engine.time_scale`. One story plays on a stage at a time, and stages play
/// side by side.
///
/// A handler of its signals, and an action, may play, save and load.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct StagecueDirector {
    /// The folder of its stories, with translations in `lang`. If empty, it is the folder of the
    /// game's `stagecue.json` or of its `lang`, or else the deepest folder that holds every story.
    #[export(dir)]
    root: GString,
    /// When it ticks. With Manual, call `tick` yourself.
    #[export]
    process_callback: ProcessCallback,
    /// How many lines and choices of the main stage `rewind` can go back.
    #[export(range = (0.0, 200.0, or_greater))]
    #[init(val = 50)]
    rewind_depth: u32,
    /// Makes the stories' dice fall the same way in every game. With 0 they differ.
    #[export]
    seed: i64,
    /// Whether `calendar` follows the system's clock.
    #[export]
    #[init(val = true)]
    real_calendar: bool,
    /// Whether a game that is run from the editor takes up edits to its stories as it plays.
    #[export]
    #[init(val = true)]
    watch: bool,
    /// The time that delayed events go by, in Unix seconds. Setting it turns `real_calendar` off,
    /// for a game with a calendar of its own. Both are saved.
    #[var(get, set, usage_flags = [NONE])]
    calendar: PhantomVar<f64>,
    /// Why the latest call that failed did so.
    #[var(no_set)]
    error_message: GString,
    conductor: Rc<Conductor>,
    base: Base<Node>,
}

#[godot_api]
impl INode for StagecueDirector {
    fn on_notification(&mut self, what: NodeNotification) {
        on_frame(self, what, |this, frame, delta| {
            if this.bind().process_callback == frame {
                Self::tick(this, delta);
            }
        });
        // It does not tick behind a paused game's options menu.
        if what == NodeNotification::TRANSLATION_CHANGED {
            self.base_mut().call_deferred("_follow_locale", &[]);
        }
    }
}

#[godot_api]
impl StagecueDirector {
    /// A `process_callback`: in each drawn frame.
    #[constant]
    const PROCESS_IDLE: i64 = ProcessCallback::Idle as i64;
    /// A `process_callback`: in each physics frame.
    #[constant]
    const PROCESS_PHYSICS: i64 = ProcessCallback::Physics as i64;
    /// A `process_callback`: only when you call `tick`.
    #[constant]
    const PROCESS_MANUAL: i64 = ProcessCallback::Manual as i64;

    /// Show this line, and call `responder.respond()` when the player is done with it.
    #[signal]
    fn line_requested(line: Gd<StagecueLine>, responder: Gd<StagecueResponder>);

    /// Show this choice, and call `responder.pick(key)`.
    #[signal]
    fn choice_requested(choice: Gd<StagecueChoice>, responder: Gd<StagecueResponder>);

    /// Do an action that `add_action` was not called for, and respond when it is done. A graph's
    /// action with `all` always comes here too, and then every listener has to respond.
    #[signal]
    fn action_requested(action: GString, args: VarArray, responder: Gd<StagecueResponder>);

    /// An ink story has passed tags that belong to no line. It does not wait.
    #[signal]
    fn tags_reached(tags: PackedStringArray, stage: GString);

    /// A run has taken its stage.
    #[signal]
    fn run_started(run: Gd<StagecueRun>);

    /// A run is over, and its stage is free.
    #[signal]
    fn run_ended(run: Gd<StagecueRun>);

    /// A story, the game or a load has changed a variable. It is named as in `get_variables`.
    #[signal]
    fn variable_changed(variable: GString, value: Variant);

    /// Put the game's own state into `game`, as plain data. It comes for each save, for each line
    /// and choice that `rewind` can go back to, and around an action's code, to learn what that
    /// changes. So a handler must only read.
    #[signal]
    fn saving(game: VarDictionary);

    /// Put the game back as `game` has it, after a load or a rewind. After `reset` it is empty. The
    /// lines, choices and actions that were open come again in the next tick.
    #[signal]
    fn loaded(game: VarDictionary);

    /// Starts a story in the next tick. It is a path, a `StagecueStory` or the name of a Rust
    /// scene. `entry` is the node or knot to start at.
    ///
    /// If it cannot start, as on a busy stage, the run has its `error` at once and nothing else is
    /// disturbed.
    #[func(gd_self)]
    fn play(
        this: Gd<Self>,
        story: Variant,
        #[opt(default = "")] entry: GString,
        #[opt(default = "main")] stage: GString,
    ) -> Gd<StagecueRun> {
        Self::start(this, &story, Ok(Options::new(&entry, &stage)))
    }

    /// Like `play`, with any of these options: `entry`, `stage`, `args` (a graph's variables, or a
    /// Rust scene's argument), `at` (a `calendar` time) and `priority`. For a stage that may be
    /// busy, set one of `queued`, `interrupting` and `replacing` to true. With `once`, a story that
    /// is on the stage or waits for it is not added again, and you get that run.
    #[func(gd_self)]
    fn play_with(this: Gd<Self>, story: Variant, options: AnyDictionary) -> Gd<StagecueRun> {
        Self::start(this, &story, Options::read(&options))
    }

    /// The run that has this stage or is next to have it, or `null`.
    #[func(gd_self)]
    fn get_run(this: Gd<Self>, #[opt(default = "main")] stage: GString) -> Option<Gd<StagecueRun>> {
        Self::attempt(this, |it| it.runs(Some(&stage.to_string()))).ok()?.front()
    }

    /// Every run that is playing, queued or scheduled, oldest first.
    #[func(gd_self)]
    fn get_runs(this: Gd<Self>) -> Array<Gd<StagecueRun>> {
        Self::attempt(this, |it| it.runs(None)).unwrap_or_default()
    }

    /// Skips the run on this stage, if there is one. See `StagecueRun.skip`.
    #[func(gd_self)]
    fn skip(this: Gd<Self>, #[opt(default = "main")] stage: GString) {
        Self::get_run(this, stage).inspect(|run| run.bind().skip(false));
    }

    /// Calls `listener` with each line and choice that is open, and its responder. It is for a
    /// dialogue box that may have missed their signals, as in a scene that has just been entered.
    #[func(gd_self)]
    fn catch_up(this: Gd<Self>, listener: Callable) {
        Self::code(this, |it| it.catch_up(&listener));
    }

    /// Lets stories do something: a graph's `action`, a Yarn command or an ink `EXTERNAL`. It
    /// replaces any earlier Callable of its name.
    ///
    /// The story waits while the Callable awaits, and for a Tween, a timer, a Signal or an
    /// arbiter's command that it returns. A skip finishes the tween, timer, animation or command
    /// that it waits for, and a load or a rewind stops it there. A save leaves out what an action
    /// under way has changed, and a load calls it again.
    #[func(gd_self)]
    fn add_action(this: Gd<Self>, name: String, callable: Callable) -> Gd<StagecueSignature> {
        Self::add(&this, Kind::Action, &name, callable)
    }

    /// Lets expressions ask the game something. Graphs call `has_key` as `game.has_key(...)`. Yarn
    /// and ink call `bag.has` as `bag_has(...)`.
    ///
    /// It may run early or more than once, so it must only read. It cannot await, nor call the
    /// director.
    #[func(gd_self)]
    fn add_function(this: Gd<Self>, name: String, callable: Callable) -> Gd<StagecueSignature> {
        Self::add(&this, Kind::Function, &name, callable)
    }

    /// Gives graphs a kind of node, such as `shop.buy`, with several outputs and ways out. It may
    /// wait as an action does. It returns nothing, or a Dictionary of its outputs in which `next`
    /// names the event to leave by.
    #[func(gd_self)]
    fn add_block(this: Gd<Self>, name: String, callable: Callable) -> Gd<StagecueSignature> {
        Self::add(&this, Kind::Block, &name, callable)
    }

    /// The responder of the action or block that is being called. Take it before the first
    /// `await`, to learn of a skip or a withdrawal. Returning answers it.
    #[func(gd_self)]
    fn get_responder(this: Gd<Self>) -> Option<Gd<StagecueResponder>> {
        let misplaced =
            || Error::misuse("`get_responder` is for an action, before it first awaits");
        Self::attempt(this, |it| it.responder.borrow().clone().ok_or_else(misplaced)).ok()
    }

    /// Adds the actions, functions and blocks to the list that `stagecue.json` names, so that
    /// `stagecue check` and the editors know them. In an exported game it does nothing.
    #[func(gd_self)]
    fn write_blocks(this: Gd<Self>) -> global::Error {
        let chosen = this.bind().settings().root;
        Self::code(this, |it| match is_in_development() {
            true => blocks::write(&root::find(&chosen)?, it.registry.signatures()),
            false => Ok(()),
        })
    }

    /// The value of a story's variable. Yarn's `$` may be left out. If several have one name,
    /// write `path#name`, or `global#name` for one that graphs share.
    #[func(gd_self)]
    fn get_variable(this: Gd<Self>, name: String) -> Variant {
        Self::attempt(this, |it| it.variable(&name)).unwrap_or_default()
    }

    /// Changes a story's variable, which is named as for `get_variable`.
    #[func(gd_self)]
    fn set_variable(this: Gd<Self>, name: String, value: Variant) -> global::Error {
        Self::code(this, |it| it.set_variable(&name, &value))
    }

    /// Every variable by its name, as the writer spells it. Those that have one name are told
    /// apart as for `get_variable`.
    #[func(gd_self)]
    fn get_variables(this: Gd<Self>) -> VarDictionary {
        Self::attempt(this, Conductor::variables).unwrap_or_default()
    }

    /// Gives the graphs' variables of scope `level` their first values again.
    #[func(gd_self)]
    fn clear_level(this: Gd<Self>) -> global::Error {
        Self::code(this, Conductor::clear_level)
    }

    /// Every run as it now stands, the variables, the backlog, and what `saving` gathers. It is
    /// empty after an error.
    #[func(gd_self)]
    fn save(this: Gd<Self>) -> String {
        Self::attempt(this, Conductor::save).unwrap_or_default()
    }

    /// Goes on from what `save` gave. After an error the game is as it was.
    #[func(gd_self)]
    fn load(this: Gd<Self>, save: String) -> global::Error {
        Self::code(this, |it| it.load(&save))
    }

    /// Writes a save in one step, so that a crash leaves the old one whole. It overwrites nothing
    /// but a save, and keeps a copy of one that `load_file` has refused. Give it a path in `user://`.
    #[func(gd_self)]
    fn save_file(this: Gd<Self>, path: String) -> global::Error {
        Self::code(this, |it| it.save_file(&path))
    }

    /// Goes on from what `save_file` wrote. After an error the game is as it was.
    #[func(gd_self)]
    fn load_file(this: Gd<Self>, path: String) -> global::Error {
        Self::code(this, |it| it.load_file(&path))
    }

    /// Begins a new game: no runs, no backlog, and every variable at its first value.
    #[func(gd_self)]
    fn reset(this: Gd<Self>) -> global::Error {
        let seed = this.bind().seed();
        Self::code(this, |it| it.reset(seed))
    }

    /// Goes back by lines and choices of the main stage, and tells whether there was one. The game
    /// goes back through `loaded`.
    #[func(gd_self)]
    fn rewind(this: Gd<Self>, #[opt(default = 1)] count: i64) -> bool {
        let negative = |_| Error::misuse(format!("cannot rewind by {count}"));
        Self::attempt(this, |it| it.rewind(count.try_into().map_err(negative)?)).unwrap_or_default()
    }

    /// The latest 200 lines and picks, oldest first, skipped ones too.
    #[func(gd_self)]
    fn get_backlog(this: Gd<Self>) -> Array<Gd<StagecueLine>> {
        Self::attempt(this, Conductor::backlog).unwrap_or_default()
    }

    /// Reads the stories now, and not at their first use, or again after they have changed. Runs
    /// keep their places. If they cannot, or a story has become faulty, the old ones play on.
    #[func(gd_self)]
    fn reload(this: Gd<Self>) -> global::Error {
        Self::code(this, |it| it.rebuild(Reason::Edit))
    }

    /// What each run is waiting for. Print it when a story seems stuck.
    #[func(gd_self)]
    fn inspect(this: Gd<Self>) -> String {
        Self::attempt(this, |it| Ok(it.runtime()?.director.inspect().to_string()))
            .unwrap_or_default()
    }

    /// Runs one frame. The node calls it, unless its `process_callback` is Manual.
    #[func(gd_self)]
    fn tick(this: Gd<Self>, delta: f64) {
        Self::code(this, |it| it.tick(seconds(delta)?));
    }

    #[func]
    fn get_calendar(&self) -> f64 {
        self.time().unix_millis() as f64 / 1000.0
    }

    #[func]
    fn set_calendar(&mut self, unix_seconds: f64) {
        if let Ok(time) = timestamp(unix_seconds).inspect_err(Error::show) {
            self.conductor.note_calendar(self.time(), time);
            self.real_calendar = false;
            self.conductor.calendar.set(time);
        }
    }

    #[func(gd_self)]
    fn _follow_locale(this: Gd<Self>) {
        Self::conductor(&this).follow_locale();
    }
}

impl StagecueDirector {
    pub(super) fn conductor(this: &Gd<Self>) -> Rc<Conductor> {
        let conductor = this.bind().conductor.clone();
        conductor.node.get_or_init(|| this.instance_id());
        conductor.holds.director.get_or_init(|| this.instance_id());
        conductor
    }

    /// The node is not bound during `work`, so that scripts can call it.
    fn attempt<T>(mut this: Gd<Self>, work: impl FnOnce(&Conductor) -> Result<T>) -> Result<T> {
        nested(|| work(&Self::conductor(&this))).inspect_err(|error| {
            error.show();
            if this.is_instance_valid() {
                this.bind_mut().error_message = GString::from(&error.to_string());
            }
        })
    }

    fn code(this: Gd<Self>, work: impl FnOnce(&Conductor) -> Result) -> global::Error {
        Self::attempt(this, work).map_or_else(|error| error.code(), |()| global::Error::OK)
    }

    fn start(this: Gd<Self>, story: &Variant, options: Result<Options>) -> Gd<StagecueRun> {
        let stage = options.as_ref().ok().and_then(|it| it.stage.clone());
        Self::attempt(this, |it| it.play(story, &options?)).unwrap_or_else(|error| {
            let story = name_of(story).unwrap_or_default();
            StagecueRun::refused(&story, stage.as_deref().unwrap_or("main"), &error)
        })
    }

    fn add(this: &Gd<Self>, kind: Kind, name: &str, callable: Callable) -> Gd<StagecueSignature> {
        StagecueSignature::add(Self::conductor(this).registry.clone(), kind, name, callable)
    }

    pub(super) fn settings(&self) -> Settings {
        let root = plain_path(&self.root);
        Settings { root, rewind_depth: self.rewind_depth as usize }
    }

    pub(super) fn seed(&self) -> u64 {
        let random = || global::randi() << 32 | global::randi();
        (if self.seed == 0 { random() } else { self.seed }).cast_unsigned()
    }

    pub(super) fn watches(&self) -> bool {
        self.watch
    }

    pub(super) fn time(&self) -> Timestamp {
        if self.real_calendar {
            self.conductor.calendar.set(SystemTime::now().into());
        }
        self.conductor.calendar.get()
    }

    pub(super) fn follows_clock(&self) -> bool {
        self.real_calendar
    }

    pub(super) fn follow_clock(&mut self, follows: bool) {
        self.real_calendar = follows;
    }
}

impl Drop for StagecueDirector {
    fn drop(&mut self) {
        self.conductor.close();
    }
}

impl fmt::Debug for StagecueDirector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StagecueDirector").field("root", &self.root).finish_non_exhaustive()
    }
}
