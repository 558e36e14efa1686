//! Properties of saving, over seeded random scenes.
//!
//! `PROGRAMS=100000 cargo test --release -p stagecue --test random_scenes` runs more of them.

mod damage;
mod host;
mod machine;
mod program;
mod scenes;
mod world;

use std::sync::Mutex;

use stagecue::{Backlog, ClaimKind, Result, Save};

use crate::host::{Host, Listening};
use crate::program::Program;

const FRAMES: usize = 16;

/// Seeds whose programs hit what few others do: results that are held for another run's skip, and a
/// countdown that follows one.
const RARE: [u64; 4] = [10_772, 15_734, 18_819, 51_809];

fn programs(usual: u64) -> impl Iterator<Item = Program> {
    let count = std::env::var("PROGRAMS").map_or(usual, |count| count.parse().unwrap());
    (0..count).chain(RARE.into_iter().filter(move |seed| *seed >= count)).map(Program::new)
}

/// A frame has two halves, the tick and the listeners' turn. Plays from half `from` to the end.
fn play_out(host: &mut Host, from: usize) -> Vec<Vec<String>> {
    let mut seen: Vec<_> = (from..2 * FRAMES).map(|half| play_half(host, half)).collect();
    // The last picks reach the backlog in the next tick.
    seen.push(host.tick());
    seen.push(vec![format!("{:?}", host.director.states().get::<Backlog>())]);
    seen
}

fn play_half(host: &mut Host, half: usize) -> Vec<String> {
    if half.is_multiple_of(2) {
        return host.tick();
    }
    host.act();
    Vec::new()
}

fn check_every_frame(program: &Program) -> Result<(), String> {
    let describe = |error| format!("{error}");
    let mut used = Host::new(program).map_err(describe)?;
    let expected = play_out(&mut used, 0);
    let final_world = used.world.clone();

    let mut saver = Host::new(program).map_err(describe)?;
    let mut rng = fastrand::Rng::with_seed(program.seed);
    for frame in 0..FRAMES {
        // A lazy machine shows its cue in the first tick after a load, so it is saved before a tick.
        let save_after = 2 * frame + usize::from(program.has_lazy_machine || rng.bool());
        for half in 2 * frame..2 * frame + 2 {
            if play_half(&mut saver, half) != expected[half] {
                return Err(format!("saving changed half {half}"));
            }
            if half != save_after {
                continue;
            }
            let text = saver.director.save().map_err(describe)?.to_json();
            let world = serde_json::to_string(&saver.world).unwrap();
            let mut fresh;
            let loader = if rng.bool() && !used.skips_read_lines() {
                used.wander();
                &mut used
            } else {
                fresh = Host::new(program).map_err(describe)?;
                &mut fresh
            };
            let (save, world) = (Save::from_json(&text), serde_json::from_str(&world).unwrap());
            let listening = [Listening::Kept, Listening::DroppedBefore, Listening::DroppedAfter];
            let listening = listening[rng.usize(0..listening.len())];
            save.and_then(|save| loader.load(&save, world, listening)).map_err(describe)?;
            let rest = play_out(loader, half + 1);
            if let Some((got, wanted)) =
                rest.iter().zip(&expected[half + 1..]).find(|(a, b)| a != b)
            {
                let (got, wanted) = (
                    got.join(
                        "
  ",
                    ),
                    wanted.join(
                        "
  ",
                    ),
                );
                return Err(format!(
                    "saved after half {half}
got
  {got}
wanted
  {wanted}"
                ));
            }
            if loader.world != final_world {
                return Err(format!("saved after half {half}, the final world differs"));
            }
        }
    }
    Ok(())
}

#[test]
fn a_save_at_any_frame_goes_on_as_if_it_had_never_stopped() {
    let (queue, checked) = (Mutex::new(programs(100)), Mutex::new(Vec::new()));
    let work = || {
        for program in std::iter::from_fn(|| queue.lock().unwrap().next()) {
            let fault = check_every_frame(&program).err();
            checked.lock().unwrap().push(fault.map(|it| format!("seed {}: {it}", program.seed)));
        }
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));

    let checked = checked.into_inner().unwrap();
    let faults: Vec<_> = checked.iter().flatten().collect();
    println!("{} programs of {FRAMES} saves each; {} broke", checked.len(), faults.len());
    faults.iter().take(20).for_each(|fault| println!("{fault}"));
    assert!(faults.is_empty());
}

#[test]
fn a_loaded_director_saves_what_it_loaded() -> Result {
    for program in programs(100) {
        let (mut original, mut loaded) = (Host::new(&program)?, Host::new(&program)?);
        for half in 0..FRAMES {
            play_half(&mut original, half);
            let save = original.director.save()?;
            loaded.director.load(&save)?;
            assert_eq!(loaded.director.save()?, save, "seed {}, half {half}", program.seed);
            // Embedded in a game's own save, it is read another way.
            let embedded: Save = serde_json::from_str(&save.to_json()).unwrap();
            assert_eq!(embedded, save, "seed {}, half {half}", program.seed);
        }
    }
    Ok(())
}

#[test]
fn cancelling_everything_leaves_no_lock_claim_or_run_behind() -> Result {
    for program in programs(500) {
        let mut host = Host::new(&program)?;
        (0..program.seed as usize % FRAMES).for_each(|half| drop(play_half(&mut host, half)));
        host.director.runs().iter().for_each(|run| run.cancel());
        host.director.settle(&mut host.world);
        host.world.pose.resolve();

        let claims = host.world.pose.standings().iter();
        let claims = claims.filter(|claim| claim.kind() != ClaimKind::Submission).count();
        let upcoming = host.director.upcoming();
        let left = (host.world.locks, claims, host.director.runs().len(), upcoming.frames);
        assert_eq!(left, (0, 0, 0, false), "seed {}", program.seed);
        assert_eq!((upcoming.timer, upcoming.calendar), (None, None), "seed {}", program.seed);
    }
    Ok(())
}
