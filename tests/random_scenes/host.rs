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
use crate::scenes::{Music, Ping, Tally, World, fold, play_order, scene_name, strand};

enum Heard {
    Line(Request<Line>),
    Choice(Request<Choice>),
    Ping(Request<Ping>),
    Music(Notice<Music>),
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
            Heard::Music(_) | Heard::Event(_) => true,
        }
    }

    fn answer(self, reply: u64) {
        match self.cue {
            _ if reply.is_multiple_of(23) => {}
            Heard::Line(line) => line.respond(()),
            Heard::Choice(choice) => choice.pick_index(reply as usize % 2).unwrap(),
            Heard::Ping(ping) => ping.respond(reply),
            Heard::Music(_) | Heard::Event(_) => {}
        }
    }
}

pub(crate) struct Host {
    pub(crate) director: Director<World>,
    pub(crate) world: World,
    seed: u64,
    listeners: Vec<Listener<Heard>>,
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
        let ui = Subscription::new("ui").handle(Heard::Line).handle(Heard::Choice);
        let ui = ui.handle(Heard::Ping).observe(Heard::Music).observe(Heard::Event);
        let mut listeners = vec![director.connect(ui)?];
        for name in ["a", "b", "c"] {
            listeners.push(director.connect(Subscription::new(name).participate(Heard::Ping))?);
        }
        let (world, held, music) = Default::default();
        Ok(Self { director, world, seed: program.seed, listeners, held, music })
    }

    pub(crate) fn load(&mut self, save: &Save, world: World) -> Result {
        self.director.load(save)?;
        self.world = world;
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
        self.director.set_calendar(self.calendar());
        let dt = Duration::from_millis([20, 20, 20, 10, 0, 35][self.rng("dt").usize(0..6)]);
        self.director.tick(dt, &mut self.world);
        let priority = Priority(self.rng("pose").i32(-3..3));
        self.world.pose.submit("movement", 7, priority);
        let change = format!("{:?}", self.world.pose.resolve());
        change.bytes().for_each(|byte| self.world.note(byte.into()));

        let mut seen = Vec::new();
        self.listen(&mut seen);
        self.held.retain(|held| !held.is_withdrawn());
        self.held.sort_by(|a, b| a.name.cmp(&b.name));
        seen.extend(self.held.iter().map(|Held { name, cue }| match cue {
            Heard::Choice(it) => format!("open {name} {:?} {:?}", it.time_left(), it.follows),
            Heard::Ping(ping) => format!("open {name} {}", ping.is_skipping()),
            _ => format!("open {name}"),
        }));
        let World { effects, locks, position, pose, .. } = &self.world;
        seen.push(format!("{effects} {locks} {position} {:?} {:?}", pose.value(), self.music));
        seen
    }

    fn listen(&mut self, seen: &mut Vec<String>) {
        for (index, listener) in self.listeners.iter().enumerate() {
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
                match cue {
                    Heard::Music(music) => drop(self.music.insert(music.0 % 2, music.0)),
                    Heard::Event(event) if *event == Event::Loaded => self.music.clear(),
                    cue => self.held.push(Held { name, cue }),
                }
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
    }
}
