//! Runs a random program as real scenes.
//!
//! Each strand folds everything that it sees into a running hash, and shows that hash in its cues
//! and effects. So any difference in values or in their order comes out.

use std::cell::Cell;
use std::task::Poll;
use std::time::Duration;

use futures::future::LocalBoxFuture;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt, select_biased};
use serde::{Deserialize, Serialize};
use stagecue::{
    Arbiter, Choice, Cue, Error, Lap, Play, Result, Scene, Snapshot, State, Step, Timestamp, Turn,
    Winner, race,
};

use crate::program::{Block, Op, STAGES};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct World {
    pub(crate) effects: u64,
    pub(crate) locks: i32,
    pub(crate) frames: u64,
    pub(crate) position: f64,
    pub(crate) pose: Arbiter<u64>,
}

impl World {
    pub(crate) fn note(&mut self, what: u64) {
        self.effects = fold(self.effects, what);
    }
}

pub(crate) fn fold(hash: u64, next: u64) -> u64 {
    (hash ^ next).wrapping_add(1).wrapping_mul(0x2545_f491_4f6c_dd1d).rotate_left(29)
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Ping(pub(crate) u64);

impl Cue for Ping {
    const NAME: &str = "ping";
    type Reply = u64;
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Music(pub(crate) u64);

impl Cue for Music {
    const NAME: &str = "music";
    type Reply = ();

    fn slot(&self) -> Option<String> {
        Some((self.0 % 2).to_string())
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Tally(u64);

impl State for Tally {
    const NAME: &str = "tally";
}

pub(crate) fn scene_name(index: usize) -> String {
    format!("scene {index}")
}

/// One of the many ways to play a scene, picked by `order`.
pub(crate) fn play_order(scene: usize, order: u64, now: Timestamp) -> Play {
    let mut rng = fastrand::Rng::with_seed(order);
    let play = Play::named(&scene_name(scene), order % 100);
    let play = play.on(STAGES[rng.usize(0..STAGES.len())]).priority(rng.i32(0..3));
    let play = match rng.u8(0..8) {
        0 => play.replacing(),
        1 | 2 => play.interrupting(),
        3 => play.queued().once(),
        4 | 5 => play.queued(),
        _ => play,
    };
    if rng.u8(0..4) == 0 { play.at(now + millis(rng.u64(0..10) * 10)) } else { play }
}

fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

pub(crate) async fn strand(cx: Scene<World>, block: Block, hash: u64) -> Result<u64> {
    let actor = Actor { cx, hash: Cell::new(hash) };
    actor.block(&block).await?;
    Ok(actor.hash.get())
}

struct Actor {
    cx: Scene<World>,
    hash: Cell<u64>,
}

impl Actor {
    fn see(&self, what: impl std::fmt::Debug) {
        self.hash.set(format!("{what:?}").bytes().map(u64::from).fold(self.hash.get(), fold));
    }

    fn block<'a>(&'a self, block: &'a Block) -> LocalBoxFuture<'a, Result> {
        Box::pin(async move {
            for op in block {
                Box::pin(self.op(op)).await?;
                self.see("next");
            }
            Ok(())
        })
    }

    async fn op(&self, op: &Op) -> Result {
        let (cx, hash) = (&self.cx, self.hash.get());
        match op {
            Op::Say => self.see(cx.say("A", format!("line {}", hash % 20)).await),
            Op::Choose { limit, skippable } => {
                let choice = Choice::from([("a", "A"), ("b", "B")]).prompt(hash.to_string());
                let choice = limit.iter().fold(choice, |it, ms| it.time_limit(millis(*ms), "b"));
                self.see(
                    cx.choose(if *skippable { choice.skip_answer("a") } else { choice }).await,
                );
            }
            Op::Ask => self.see(cx.ask(Ping(hash)).await),
            Op::AskAll => self.see(cx.ask_all(Ping(hash)).await),
            Op::AskFirst(count) => self.see(cx.ask_first(*count, Ping(hash)).await),
            Op::Music => cx.tell(Music(hash)),
            Op::Wait(ms) => cx.wait(millis(*ms)).await,
            Op::Sleep(ms) => {
                cx.sleep_until(cx.now().await + millis(*ms)).await;
                self.see(cx.now().await);
            }
            Op::Tween(ms) => {
                let frame = move |world: &mut World, along: f32| {
                    world.position = world.position * 0.9 + f64::from(along);
                    world.note(hash);
                };
                cx.tween(millis(*ms), frame).await;
            }
            Op::Walk => {
                let frame = move |world: &mut World, walked: &mut f64, dt: Duration| {
                    *walked += dt.as_secs_f64() / 3.0;
                    world.note(hash);
                    *walked > 0.02
                };
                self.see(cx.each_frame_with(0.0, frame).await);
            }
            Op::Until => cx.until(|world| world.frames % 3 == 0).await,
            Op::NextFrame => cx.next_frame().await,
            Op::Read => self.see(cx.with(|it| (it.effects, it.position, f64::NAN, Some(()))).await),
            Op::Write => cx.apply(move |world| world.note(hash)),
            Op::Count => {
                let count = move |tally: &mut Tally| {
                    tally.0 = fold(tally.0, hash);
                    tally.0
                };
                self.see(cx.state(count).await);
            }
            Op::Roll => self.see((cx.random(0..1000).await, cx.random(0.0..1.0).await)),
            Op::Foreign => self.see(cx.foreign(move |_| async move { hash }).await),
            Op::Command(rank) => {
                self.see(cx.command(|it| &mut it.pose, hash, (*rank).into()).await)
            }
            Op::Fail => return Err(Error::failed(hash)),
            Op::Play { scene, order } => {
                self.see(cx.play(play_order(*scene, *order, cx.now().await)).await)
            }
            Op::Call(scene) => self.see(cx.call(Play::named(&scene_name(*scene), hash)).await),
            &Op::Machine { asks, lazy } => {
                self.see(cx.snapshot(Machine { asks, hash, lazy, open: None }).await);
            }
            Op::Branch(a, b) => self.block(if cx.chance(0.5).await { a } else { b }).await?,
            Op::Join(a, b) => self.see(futures::join!(self.block(a), self.block(b))),
            Op::Race(a, b) => match race(self.block(a), self.block(b)).await {
                Winner::First(result) => result?,
                second => self.see(second),
            },
            Op::Biased(a, b) => select_biased! {
                first = self.block(a).fuse() => self.see((1, first)),
                second = self.block(b).fuse() => self.see((2, second)),
            },
            Op::Unordered(blocks) => {
                let all: FuturesUnordered<_> =
                    blocks.iter().map(|block| self.block(block)).collect();
                self.see(all.take(2).collect::<Vec<_>>().await);
            }
            Op::Timeout(ms, body) => self.see(cx.timeout(millis(*ms), self.block(body)).await),
            Op::Loop(count, body) => {
                for _ in 0..*count {
                    self.block(body).await?;
                }
            }
            Op::Laps(count, body) => {
                let body = body.clone();
                let lap = move |cx, (left, hash): (u32, u64)| {
                    let next = if left > 1 { Lap::Again } else { Lap::Done };
                    strand(cx, body.clone(), hash).map(move |hash| Ok(next((left - 1, hash?))))
                };
                self.see(cx.laps((*count, hash), lap).await);
            }
            Op::Part(body) => {
                let body = body.clone();
                self.see(cx.part(move |cx| strand(cx, body, hash)).await);
            }
            Op::Guard(body) => {
                cx.apply(|world| world.locks += 1);
                let _unlock = cx.defer(move |world| {
                    world.locks -= 1;
                    world.note(hash);
                });
                self.block(body).await?;
            }
            Op::Hold(rank, body) => {
                let _pose = cx.hold(|world| &mut world.pose, hash, (*rank).into());
                self.block(body).await?;
            }
            Op::Borrow(stage, body) => {
                let loan = cx.borrow_stage(STAGES[*stage]).await;
                self.see(&loan);
                self.block(body).await?;
            }
            Op::Early(body) => {
                let (reply, timer) = (cx.ask(Ping(hash)), cx.wait(millis(30)));
                self.block(body).await?;
                self.see(race(timer, reply).await);
            }
        }
        Ok(())
    }
}

/// Asks again and again, each time against a timer.
struct Machine {
    asks: u32,
    hash: u64,
    lazy: bool,
    open: Option<(Step<Result<u64>>, Step<()>)>,
}

impl Machine {
    fn ask(&mut self, cx: &Scene<World>) {
        // Unlike any other ping, since a lazy machine's comes back later than those.
        self.open = Some((cx.ask(Ping(!self.hash)).id("ask"), cx.wait(millis(60)).id("limit")));
    }
}

impl Snapshot<World> for Machine {
    const NAME: &str = "machine";
    type State = (u32, u64);
    type Output = u64;

    fn resume(&mut self, cx: &Scene<World>, turn: &mut Turn<World>) -> Result<Poll<u64>> {
        if let Some((reply, limit)) = &mut self.open {
            let Some(reply) = reply.try_take().or_else(|| limit.try_take().map(|()| Ok(0))) else {
                return Ok(Poll::Pending);
            };
            self.hash = fold(fold(self.hash, reply?), turn.dice.range(0..1000)?);
            turn.game.note(self.hash);
            self.asks = self.asks.saturating_sub(1);
        }
        if self.asks == 0 {
            return Ok(Poll::Ready(self.hash));
        }
        self.ask(cx);
        Ok(Poll::Pending)
    }

    fn save(&self) -> Result<(u32, u64)> {
        Ok((self.asks, self.hash))
    }

    fn restore(&mut self, state: (u32, u64), cx: &Scene<World>) -> Result {
        (self.asks, self.hash) = state;
        if !self.lazy {
            self.ask(cx);
        }
        Ok(())
    }
}
