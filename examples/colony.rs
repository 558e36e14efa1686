//! Colonists as agents: each has a stage, and its states are scenes in that stage's queue.
//!
//! The states are nested async fns with local variables. The colony is saved in mid-stride, loaded
//! into a fresh director, and ends just as it does without stopping.

use std::error::Error;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use stagecue::{Director, ErrorKind, Play, Result, Save, Scene, secs};

const FRAME: Duration = Duration::from_millis(50);
const NAMES: [&str; 3] = ["Ada", "Bo", "Cy"];

type Point = [f32; 2];
const PANTRY: Point = [4.0, 3.0];
const BATHROOMS: [Point; 2] = [[-3.0, 0.0], [0.0, -4.0]];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Colonist {
    position: Point,
    heading: f32,
    meals: u32,
    relieved: bool,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Colony {
    colonists: Vec<Colonist>,
    door_works: [bool; 2],
    log: Vec<String>,
}

/// One colonist's actions. Each succeeds or fails, and they nest like any async fns.
struct Agent {
    cx: Scene<Colony>,
    id: usize,
}

fn towards(from: f32, to: f32, step: f32) -> f32 {
    if (to - from).abs() <= step { to } else { from + step.copysign(to - from) }
}

impl Agent {
    fn report(&self, what: &str) {
        let row = format!("{} {what}", NAMES[self.id % NAMES.len()]);
        self.cx.apply(|colony| colony.log.push(row));
    }

    async fn turn_to(&self, heading: f32) {
        let id = self.id;
        let turn = self.cx.each_frame(move |colony, dt| {
            let me = &mut colony.colonists[id];
            me.heading = towards(me.heading, heading, 6.0 * dt.as_secs_f32());
            me.heading == heading
        });
        turn.await;
    }

    /// Along the corridors: first east or west, then north or south.
    async fn walk_to(&self, target: Point) {
        let id = self.id;
        let start = self.cx.with(move |colony| colony.colonists[id].position).await;
        for axis in (0..2).filter(|axis| start[*axis] != target[*axis]) {
            let mut way = [0.0; 2];
            way[axis] = target[axis] - start[axis];
            self.turn_to(way[1].atan2(way[0])).await;
            let walk = self.cx.each_frame(move |colony, dt| {
                let place = &mut colony.colonists[id].position[axis];
                *place = towards(*place, target[axis], 4.0 * dt.as_secs_f32());
                *place == target[axis]
            });
            walk.await;
        }
    }

    async fn enter_bathroom(&self, room: usize) -> Result {
        self.walk_to(BATHROOMS[room]).await;
        self.cx.timeout(secs(2), self.cx.until(move |colony| colony.door_works[room])).await
    }
}

async fn find_food(cx: Scene<Colony>, id: usize) -> Result {
    let agent = Agent { cx, id };
    agent.report("goes looking for food");
    agent.walk_to(PANTRY).await;
    let helpings = agent.cx.random(1..=3).await;
    agent.cx.wait(secs(0.3) * helpings).await;
    agent.cx.apply(move |colony| colony.colonists[id].meals += helpings);
    agent.report(&format!("ate {helpings} helping(s)"));
    Ok(())
}

async fn use_bathroom(cx: Scene<Colony>, id: usize) -> Result {
    let agent = Agent { cx, id };
    agent.report("needs the bathroom");
    match agent.enter_bathroom(id % 2).await {
        Err(error) if matches!(error.kind(), ErrorKind::TimedOut { .. }) => {
            agent.report("gives up on a broken door, and tries the other");
            agent.enter_bathroom((id + 1) % 2).await?;
        }
        entered => entered?,
    }
    agent.cx.apply(move |colony| colony.colonists[id].relieved = true);
    agent.report("feels better");
    Ok(())
}

async fn wander(cx: Scene<Colony>, id: usize) -> Result {
    let agent = Agent { cx, id };
    let _stop = agent.cx.defer(move |colony| {
        colony.log.push(format!("{} stops wandering", NAMES[id % NAMES.len()]));
    });
    agent.walk_to([agent.cx.random(5.0..9.0).await, 0.0]).await;
    Ok(())
}

/// A cutscene takes a colonist out of its state, and hands it back.
async fn roll_call(cx: Scene<Colony>, id: usize) -> Result {
    let _borrowed = cx.borrow_stage(stage(id)).await?;
    let agent = Agent { cx, id };
    agent.report("is stopped for the roll call");
    agent.cx.wait(secs(1)).await;
    agent.report("may carry on");
    Ok(())
}

fn stage(id: usize) -> String {
    format!("colonist {id}")
}

fn state(name: &str, id: usize, priority: i32) -> Play {
    Play::named(name, id).on(stage(id)).priority(priority).queued().once()
}

fn new_director() -> Result<Director<Colony>> {
    let mut director = Director::new();
    director.register("find_food", find_food)?;
    director.register("use_bathroom", use_bathroom)?;
    director.register("wander", wander)?;
    director.register("roll_call", roll_call)?;
    Ok(director)
}

fn simulate(size: usize, save_at: Option<u32>) -> Result<Colony, Box<dyn Error>> {
    let colonists = vec![Colonist::default(); size];
    let mut colony = Colony { colonists, door_works: [true, false], log: Vec::new() };
    let mut director = new_director()?;
    for frame in 0.. {
        for id in 0..size {
            match frame {
                0 => drop(director.play(state("wander", id, 0))?),
                1 => drop(director.play(state("find_food", id, 1))?),
                10 => drop(director.play(state("use_bathroom", id, 2).interrupting())?),
                _ => break,
            }
        }
        if frame == 20 {
            director.play(Play::named("roll_call", 0))?;
        }
        director.tick(FRAME, &mut colony);

        if save_at == Some(frame) {
            let file = serde_json::to_string(&(&colony, director.save()?))?;
            let save: Save;
            (colony, save) = serde_json::from_str(&file)?;
            director = new_director()?;
            director.load(&save)?;
        }
        let upcoming = director.upcoming();
        if !upcoming.frames && upcoming.timer.is_none() {
            break;
        }
    }
    Ok(colony)
}

fn main() -> Result<(), Box<dyn Error>> {
    let colony = simulate(NAMES.len(), Some(25))?;
    colony.log.iter().for_each(|row| println!("{row}"));
    println!("\nSaved and loaded in mid-stride, at frame 25.");
    println!("The same as without stopping: {}", colony == simulate(NAMES.len(), None)?);
    Ok(())
}

#[test]
fn a_save_at_any_stride_ends_as_the_uninterrupted_colony_does() -> Result<(), Box<dyn Error>> {
    let expected = simulate(3, None)?;
    let bo: Vec<_> = expected.log.iter().filter_map(|row| row.strip_prefix("Bo ")).collect();
    let gave_up = "gives up on a broken door, and tries the other";
    assert_eq!(bo[..4], ["stops wandering", "needs the bathroom", gave_up, "feels better"]);
    for frame in (0..200).step_by(3) {
        assert_eq!(simulate(3, Some(frame))?, expected, "saved at frame {frame}");
    }
    Ok(())
}

#[test]
fn ten_thousand_colonists_all_get_through_their_day() -> Result<(), Box<dyn Error>> {
    let colony = simulate(10_000, Some(25))?;
    assert!(colony.colonists.iter().all(|it| it.relieved && it.meals > 0 && it.position == PANTRY));
    Ok(())
}
