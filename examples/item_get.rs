//! Three systems write to one animator, and arbiters decide between them.
//!
//! Carry and movement write every frame and know nothing of the cutscene. The cutscene outranks
//! them, a fall outranks the cutscene, and no code puts anything back afterwards.

use std::fmt::Debug;
use std::ops::Range;

use stagecue::{Arbiter, CommandEnd, Director, Result, Scene, secs};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Movement,
    Ability,
    Cutscene,
    Fall,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Facing {
    North,
    Camera,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Arms {
    Down,
    Raised,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Clip {
    Walk,
    Cheer,
    Tumble,
}

#[derive(Default)]
struct Hero {
    facing: Arbiter<Facing, Rank>,
    arms: Arbiter<Arms, Rank>,
    clip: Arbiter<Clip, Rank>,
}

async fn item_get(cx: Scene<Hero>) -> Result<CommandEnd> {
    let _facing = cx.hold(|hero| &mut hero.facing, Facing::Camera, Rank::Cutscene);
    let _arms = cx.hold(|hero| &mut hero.arms, Arms::Raised, Rank::Cutscene);
    let cheer = cx.command(|hero| &mut hero.clip, Clip::Cheer, Rank::Cutscene).await;
    if cheer == CommandEnd::Completed {
        cx.wait(secs(0.5)).await;
    }
    Ok(cheer)
}

/// Resolves one channel, and if it changed, says who won over whom.
fn resolve<T: Clone + Debug + PartialEq>(channel: &mut Arbiter<T, Rank>) -> Option<String> {
    let change = format!("{:?}", channel.resolve()?);
    let sources: Vec<_> = channel.standings().iter().map(|it| it.source()).collect();
    Some(format!("{change} from {}", sources.join(" over ")))
}

fn play(falling: Range<u32>) -> Result<Vec<String>> {
    const CHEER_FRAMES: u32 = 10;
    let (mut director, mut hero, mut log) = (Director::new(), Hero::default(), Vec::new());
    let scene = director.register("item_get", item_get)?;
    let (mut run, mut cheered) = (None, 0);

    for frame in 0..30 {
        hero.facing.submit("movement", Facing::North, Rank::Movement);
        hero.clip.submit("movement", Clip::Walk, Rank::Movement);
        hero.arms.submit("carry", Arms::Down, Rank::Ability);
        if falling.contains(&frame) {
            hero.clip.submit("physics", Clip::Tumble, Rank::Fall);
        }
        if frame == 5 {
            run = Some(director.play(&scene)?);
        }
        if cheered == CHEER_FRAMES {
            hero.clip.complete();
        }
        director.tick(secs(0.1), &mut hero);

        let changes = [resolve(&mut hero.facing), resolve(&mut hero.arms), resolve(&mut hero.clip)];
        log.extend(changes.into_iter().flatten().map(|change| format!("{frame:>3}: {change}")));
        cheered = if hero.clip.value() == Some(&Clip::Cheer) { cheered + 1 } else { 0 };
    }
    log.extend(run.and_then(|run| run.outcome()).map(|outcome| format!("{outcome:?}")));
    Ok(log)
}

fn main() -> Result {
    println!("The hero walks north into a key.\n{}", play(0..0)?.join("\n"));
    println!("\nAgain, but the floor gives way.\n{}", play(8..12)?.join("\n"));
    Ok(())
}

#[test]
fn the_cutscene_outranks_play_and_play_resumes_by_itself() -> Result {
    let expected = [
        "  5: Set(Camera) from item_get over movement",
        "  5: Set(Raised) from item_get over carry",
        "  5: Play(Cheer) from item_get over movement",
        " 15: Set(Walk) from movement",
        " 20: Set(North) from movement",
        " 20: Set(Down) from carry",
        "Finished(Completed)",
    ];
    assert_eq!(play(0..0)?[3..], expected);
    Ok(())
}

#[test]
fn a_fall_outranks_the_cutscene() -> Result {
    let expected = [
        "  8: Set(Tumble) from physics over item_get over movement",
        "  9: Set(North) from movement",
        "  9: Set(Down) from carry",
        " 12: Set(Walk) from movement",
        "Finished(PushedOff)",
    ];
    assert_eq!(play(8..12)?[6..], expected);
    Ok(())
}
