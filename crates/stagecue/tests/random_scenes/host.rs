//! A game loop with random listeners and a random player.
//!
//! What it does depends only on the seed, the frame and what is on screen. It remembers nothing
//! else, so one that starts from a save does just what the original did.

use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;
use stagecue::{
    Choice, Director, Event, Line, Listener, Notice, Priority, Request, Result, Save, Scene, Skip,
    Subscription, Timestamp,
};

use crate::program::{Program, SCENES};
use crate::scenes::strand;
use crate::world::{Knock, Memo, Music, Ping, Tally, World, fold, play_order, scene_name};

enum Heard {
    Line(Request<Line>),
    Choice(Request<Choice>),
    Ping(Request<Ping>),
    Music(Request<Music>),
    Event(Notice<Event>),
}

struct Held {
    /// The listener, the run and the cue.
    name: String,
    cue: Heard,
}

impl Held {
    fn is_withdrawn(&self) -> bool {
        match &self.cue {
            Heard::Line(line) => line.is_withdrawn(),
            Heard::Choice(choice) => choice.is_withdrawn(),
            Heard::Ping(ping) => ping.is_withdrawn(),
            Heard::Music(music) => !music.is_open(),
            Heard::Event(_) => true,
        }
    }

    fn answer(self, reply: u64) {
        match self.cue {
            _ if reply.is_multiple_of(23) => {}
            Heard::Line(line) => line.respond(()),
            Heard::Choice(choice) => choice.pick_index(reply as usize % 2).unwrap(),
            Heard::Ping(ping) => ping.respond(reply),
            Heard::Music(music) => music.respond(()),
            Heard::Event(_) => {}
        }
    }
}

struct Listeners {
    prompt: Vec<Listener<Heard>>,
    /// A handler and a participant, which read only now and then.
    idle: [Listener<Request<Memo>>; 2],
}

impl Listeners {
    fn connect(director: &mut Director<World>) -> Result<Self> {
        let ui = Subscription::new("ui").handle(Heard::Line).handle(Heard::Choice);
        let ui = ui.handle(Heard::Ping).handle(Heard::Music).observe(Heard::Event);
        let bubble = Subscription::new("bubble").on("left").handle(Heard::Line);
        let mut prompt = vec![director.connect(ui)?, director.connect(bubble)?];
        for name in ["a", "b", "c"] {
            prompt.push(director.connect(Subscription::new(name).participate(Heard::Ping))?);
        }
        Ok(Self { prompt, idle: [director.listen()?, director.participate("clerk")?] })
    }
}

/// What becomes of the listeners at a load.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Listening {
    Kept,
    DroppedBefore,
    DroppedAfter,
}

pub(crate) struct Host {
    pub(crate) director: Director<World>,
    pub(crate) world: World,
    seed: u64,
    listeners: Option<Listeners>,
    held: Vec<Held>,
    music: BTreeMap<u64, u64>,
}

impl Host {
    pub(crate) fn new(program: &Program) -> Result<Self> {
        let mut director = Director::with_seed(program.seed);
        director.limits_mut().skip_per_tick = 3;
        director.limits_mut().backlog = 4;
        director.register_state::<Tally>()?;
        for (index, block) in program.scenes.iter().cloned().enumerate() {
            let scene = move |cx: Scene<World>, hash: u64| strand(cx, block.clone(), hash);
            director.register(&scene_name(index), scene)?;
        }
        // No sound scene may be refused, in a release build either.
        director.limits_mut().check_replay |= program.seed.is_multiple_of(5);
        if program.seed.is_multiple_of(7) {
            director.on_virtual_frame(|world, dt| world.position += dt.as_secs_f64());
        }
        let (listeners, (world, held, music)) =
            (Listeners::connect(&mut director)?, Default::default());
        Ok(Self { director, world, seed: program.seed, listeners: Some(listeners), held, music })
    }

    /// Plays on with another player, and another calendar.
    pub(crate) fn wander(&mut self) {
        (self.seed, self.world.frames) = (self.seed ^ 2, self.world.frames + 100);
        for _ in 0..2 {
            self.act();
            self.tick();
        }
        self.seed ^= 2;
    }

    pub(crate) fn load(&mut self, save: &Save, world: World, listening: Listening) -> Result {
        self.listeners.take_if(|_| listening == Listening::DroppedBefore);
        self.director.load(save)?;
        if listening != Listening::Kept {
            self.listeners = None;
            self.listeners = Some(Listeners::connect(&mut self.director)?);
        }
        (self.world, self.music) = (world, BTreeMap::new());
        // Responders from before the load must not reach the restored cues.
        std::mem::take(&mut self.held).into_iter().for_each(|stale| stale.answer(1));
        self.listen(&mut Vec::new());
        Ok(())
    }

    /// Lines stay read across a load, so such a host plays differently once it has been used.
    pub(crate) fn skips_read_lines(&self) -> bool {
        self.seed.is_multiple_of(2)
    }

    fn rng(&self, purpose: &str) -> Rng {
        Rng::with_seed(
            purpose.bytes().map(u64::from).fold(fold(self.seed, self.world.frames), fold),
        )
    }

    /// Mostly forward, with long absences and steps back.
    fn calendar(&self) -> Timestamp {
        let frames = self.world.frames as i64;
        Timestamp::from_unix_millis(frames * 15 + frames / 8 * 100 - self.rng("clock").i64(0..25))
    }

    /// The first half of a frame. Gives all that can be seen of it.
    pub(crate) fn tick(&mut self) -> Vec<String> {
        self.world.frames += 1;
        if self.rng("set the clock").bool() {
            self.director.set_calendar(self.calendar());
        }
        let dt = Duration::from_millis([20, 20, 20, 10, 0, 35][self.rng("dt").usize(0..6)]);
        self.director.tick(dt, &mut self.world);
        if let scene @ 0..SCENES = self.rng("rescind").usize(0..30) {
            self.world.pose.rescind(&scene_name(scene));
        }
        let priority = Priority(self.rng("pose").i32(-3..3));
        self.world.pose.submit("movement", 7, priority);
        let change = format!("{:?}", self.world.pose.resolve());
        change.bytes().for_each(|byte| self.world.note(byte.into()));

        let mut seen = Vec::new();
        self.listen(&mut seen);
        for (index, idle) in self.listeners.iter().flat_map(|it| &it.idle).enumerate() {
            let read =
                std::iter::from_fn(|| idle.try_next()).take(self.rng("read").usize(0..2 + index));
            seen.extend(read.map(|memo| format!("{index} {memo:?} {:?}", memo.run())));
        }
        self.held.retain(|held| !held.is_withdrawn());
        self.held.sort_by(|a, b| a.name.cmp(&b.name));
        seen.extend(self.held.iter().map(|Held { name, cue }| match cue {
            Heard::Choice(it) => format!("open {name} {:?} {:?}", it.time_left(), it.follows),
            Heard::Ping(it) => {
                format!("open {name} {} {} {:?}", it.is_skipping(), it.is_paused(), it.elapsed())
            }
            _ => format!("open {name}"),
        }));
        let World { effects, locks, position, pose, actor, .. } = &self.world;
        seen.push(format!(
            "{effects} {locks} {position} {actor:?} {:?} {:?}",
            pose.value(),
            self.music
        ));
        seen
    }

    fn listen(&mut self, seen: &mut Vec<String>) {
        for (index, listener) in self.listeners.iter().flat_map(|it| &it.prompt).enumerate() {
            while let Some(cue) = listener.try_next() {
                let (what, run, restored) = match &cue {
                    Heard::Line(it) => (it.text.clone(), it.run(), it.is_restored()),
                    Heard::Choice(it) => (format!("{:?}", it.prompt), it.run(), it.is_restored()),
                    Heard::Ping(it) => (format!("{it:?}"), it.run(), it.is_restored()),
                    Heard::Event(it) => (format!("{it:?}"), it.run(), **it == Event::Loaded),
                    Heard::Music(it) => (format!("{it:?}"), it.run(), it.is_restored()),
                };
                let name = format!("{index} {run:?} {what}");
                seen.extend((!restored).then(|| name.clone()));
                match &cue {
                    Heard::Music(music) if music.0 == 0 => drop(self.music.remove(&0)),
                    Heard::Music(music) => drop(self.music.insert(music.0 % 2, music.0)),
                    _ => {}
                }
                self.held.extend(Some(Held { name, cue }).filter(|held| !held.is_withdrawn()));
            }
        }
    }

    /// The second half of a frame: listeners answer, the player meddles, the animator runs.
    pub(crate) fn act(&mut self) {
        let mut held = std::mem::take(&mut self.held);
        held.sort_by_cached_key(|held| self.rng(&held.name).u64(..));
        for held in held {
            match self.rng(&held.name).u64(..) {
                reply if reply % 5 < 2 => held.answer(reply),
                _ => self.held.push(held),
            }
        }

        let mut rng = self.rng("player");
        for run in self.director.runs() {
            match rng.u8(0..50) {
                0 => run.cancel(),
                1 | 2 => run.pause(),
                3 | 4 => run.skip(Skip::All),
                5 if self.skips_read_lines() => run.skip(Skip::Read),
                6 => run.stop_skipping(),
                7..20 => run.resume(),
                _ => {}
            }
        }
        if self.director.runs().len() < 3 || rng.u8(0..6) == 0 {
            let play = play_order(rng.usize(0..SCENES), rng.u64(..), self.calendar());
            let played = self.director.play(play).is_ok();
            self.world.note(played.into());
        }

        if rng.u8(0..3) == 0 {
            self.world.pose.complete();
        }
        for _ in 0..rng.u8(0..3) {
            self.director.signal(Knock(rng.u64(..))).unwrap();
        }
        match rng.u8(0..10) {
            0 => self.world.actor = None,
            1..5 => self.world.actor = self.world.actor.or(Some([0.3, 2.0])),
            _ => {}
        }
    }
}
