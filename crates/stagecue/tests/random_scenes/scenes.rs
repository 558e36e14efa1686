//! Runs a random program as real scenes.
//!
//! Each strand folds everything that it sees into a running hash, and shows that hash in its cues
//! and effects. So any difference in values or in their order comes out.

use std::cell::Cell;
use std::time::Duration;

use futures::future::LocalBoxFuture;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt, select_biased};
use stagecue::{Choice, Ease, Error, Guard, Lap, Play, Result, Scene, Winner, race};

use crate::machine::Machine;
use crate::program::{Block, Op, STAGES};
use crate::world::{Knock, Memo, Music, Ping, Tally, World, fold, millis, play_order, scene_name};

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

    fn lock(&self) -> Guard {
        let hash = self.hash.get();
        self.cx.apply(|world| world.locks += 1);
        self.cx.defer(move |world| {
            world.locks -= 1;
            world.note(hash);
        })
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
            Op::AskMusic => self.see(cx.ask(Music(hash | 1)).await),
            Op::ClearMusic => {
                // Listeners are not told of a cleared slot, so this does that. No ask uses it.
                cx.tell(Music(0));
                cx.clear_slot::<Music>("0");
            }
            Op::Tell => cx.tell(Memo(hash)),
            Op::Signal => self.see(cx.signal_if(move |Knock(knock)| knock % 3 != hash % 3).await),
            Op::TweenTo(ms) => {
                let target = [(hash % 90) as f32 / 7.0, 0.1];
                self.see(
                    cx.tween_to(millis(*ms), Ease::Sine, |it| it.actor.as_mut(), target).await,
                );
            }
            Op::UntilSome => self.see(cx.until_some(|world| world.actor.take()).await),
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
            Op::CallElsewhere { scene, order } => {
                self.see(cx.call(play_order(*scene, *order, cx.now().await)).await);
            }
            Op::Child { scene, order } => {
                let child = play_order(*scene, *order, cx.now().await);
                let child = cx.play(if order % 3 == 0 { child } else { child.attached() }).await;
                self.see(&child);
                if let (Ok(child), 0) = (child, order % 2) {
                    cx.ended(child).await;
                }
            }
            &Op::Machine { asks, lazy } => {
                self.see(cx.snapshot(Machine::new(asks, hash, lazy)).await);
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
                let _unlock = self.lock();
                self.block(body).await?;
            }
            Op::MovedGuard(whither, body) => {
                let (guard, body) = (self.lock(), body.clone());
                match whither {
                    0 => cx.apply(|_| drop(guard)),
                    1 => cx.foreign(|_| async { drop(guard) }).await,
                    2 => cx.tween(millis(30), move |_, _| assert!(size_of_val(&guard) > 0)).await,
                    _ => {
                        let part = async move |cx| {
                            let _guard = guard;
                            strand(cx, body, hash).await
                        };
                        return cx.part(part).await.map(|hash| self.see(hash));
                    }
                }
                self.block(&body).await?;
            }
            Op::Unless(body) => {
                self.see(cx.unless(|world| world.frames % 5 == 0, self.block(body)).await);
            }
            Op::Spawn(background, body) => {
                let background = background.clone();
                let spawned = cx.named("background").spawn(move |cx| strand(cx, background, hash));
                self.block(body).await?;
                if hash % 2 == 0 {
                    self.see(spawned.await);
                }
            }
            Op::OnPause(body) => {
                let _hint = cx.on_pause(move |it| it.note(hash), move |it| it.note(!hash));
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
