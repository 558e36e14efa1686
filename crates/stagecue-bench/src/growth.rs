//! How costs grow with size. Here the baseline is stagecue itself, at a smaller size.

use std::time::Duration;

use stagecue::{Director, Line, Play, Scene};

use crate::colony::{agent_bytes, frames, load, load_text, save, save_text, tick};
use crate::contest::{Entrant, Keep, Unit, Workload, time_each, weigh_each};
use crate::dialogue::large;
use crate::rewind;
use crate::scenes::{crowd, director};
use crate::work::{AGES, FRAME, IDLE_TICKS};

/// Ten times the size may cost fifteen times as much.
const NEARLY_LINEAR: f64 = 10.0 / 15.0;
const SIZES: [usize; 3] = [1_000, 10_000, 100_000];

pub(crate) fn workloads() -> Vec<Workload> {
    let compare = |name: String,
                   unit,
                   goal: Option<f64>,
                   run: fn(usize) -> f64,
                   [small, large]: [usize; 2]| {
        let baseline = Entrant::new(format!("the same at {small}"), move || run(small));
        Workload::against_peers(&name, unit, goal, move || run(large), vec![baseline])
    };
    let growing = |name: &'static str, unit, run| {
        SIZES.windows(2).map(move |sizes| {
            let name = format!("{name}_{}k", sizes[1] / 1000);
            compare(name, unit, Some(NEARLY_LINEAR), run, [sizes[0], sizes[1]])
        })
    };

    let mut all =
        vec![compare("director_idle".into(), Unit::Nanoseconds, Some(0.5), idle, [100, 100_000])];
    all.extend(growing("agent_tick", Unit::Nanoseconds, tick));
    all.extend(growing("agent_save", Unit::Nanoseconds, save));
    all.extend(growing("agent_load", Unit::Nanoseconds, load));
    all.extend(growing("agent_bytes", Unit::Bytes, agent_bytes));
    all.extend(growing("replay", Unit::Nanoseconds, replay));
    all.extend(growing("replay_bytes", Unit::Bytes, replay_bytes));
    for (name, run) in [("json", large::json as fn(usize) -> f64), ("c11r", large::c11r)] {
        let name = format!("{name}_load_100k");
        all.push(compare(name, Unit::Nanoseconds, Some(NEARLY_LINEAR), run, [10_000, 100_000]));
    }
    all.push(compare("churn_bytes".into(), Unit::Bytes, Some(0.5), churn, [20_000, 1_000_000]));
    let late = "rewind_point".into();
    all.push(compare(late, Unit::Microseconds, Some(NEARLY_LINEAR), rewind::after, [500, 5_000]));
    let crowded = "rewind_point_in_crowd".into();
    all.push(compare(crowded, Unit::Microseconds, None, rewind::beside, [0, 10_000]));
    let worst = || frames(10_000, 300).into_iter().fold(0.0, f64::max);
    let mean = vec![Entrant::new("the mean frame", || tick(10_000) * 10_000.0)];
    let worst = Workload::against_peers("worst_frame", Unit::Microseconds, None, worst, mean);
    all.push(Workload { keep: Keep::Worst, ..worst });
    all
}

fn idle(size: usize) -> f64 {
    let mut director = director(async |cx: Scene| {
        cx.wait(AGES).await;
        Ok(())
    });
    crowd(&mut director, size, &mut ());
    let took =
        time_each(IDLE_TICKS, || (0..IDLE_TICKS).for_each(|_| director.tick(FRAME, &mut ())));
    assert_eq!(director.runs().len(), size);
    took
}

/// A director whose scene journals `length` steps and then waits.
fn diarist(length: usize) -> Director {
    let mut director = director(move |cx: Scene| async move {
        for _ in 0..length {
            cx.random(0..1000).await;
        }
        cx.wait(AGES).await;
        Ok(())
    });
    director.limits_mut().steps_per_tick = 2 * length;
    director
}

fn long_journal(length: usize) -> String {
    let mut director = diarist(length);
    crowd(&mut director, 1, &mut ());
    save_text(&mut director)
}

fn replay(length: usize) -> f64 {
    let (text, mut director) = (long_journal(length), diarist(length));
    time_each(length, || assert_eq!(load_text(&mut director, &text), 1))
}

/// The most that is allocated at once during the load.
fn replay_bytes(length: usize) -> f64 {
    let (text, mut director) = (long_journal(length), diarist(length));
    let used = allocation_counter::measure(|| assert_eq!(load_text(&mut director, &text), 1));
    used.bytes_max as f64 / length as f64
}

/// What is still allocated after `plays` runs, of which half time out and half are cancelled,
/// with a handler and an observer that never read.
fn churn(plays: usize) -> f64 {
    let mut kept = None;
    weigh_each(1, || {
        let mut director = director(async |cx: Scene| {
            let _far_off = cx.wait(AGES);
            cx.timeout(Duration::ZERO, cx.say("Guard", "Halt!")).await?
        });
        let unread = (director.listen::<Line>(), director.observe::<Line>());
        for play in 0..plays {
            let run = director.play(Play::named("scene", ())).expect("the stage is free");
            director.settle(&mut ());
            if play % 2 == 0 {
                run.cancel();
            }
            director.tick(FRAME, &mut ());
            assert!(run.has_ended());
        }
        kept = Some((director, unread));
    })
}
