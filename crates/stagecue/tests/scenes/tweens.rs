//! Moving a value with `tween_to`.

use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};
use stagecue::{Director, Ease, ErrorKind, Lerp, Outcome, Result, Scene, Skip, join3, secs};

use crate::rig::{FRAME, failure};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Metres(f32);

impl Add for Metres {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Metres {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul<f32> for Metres {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        Self(self.0 * factor)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Grey(u8);

impl Lerp for Grey {
    fn lerp(&self, target: &Self, fraction: f32) -> Self {
        Self((f32::from(self.0) + (f32::from(target.0) - f32::from(self.0)) * fraction) as u8)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Set {
    height: Metres,
    sky: Grey,
    actor: Option<[f64; 2]>,
}

async fn dawn(cx: Scene<Set>) -> Result {
    let (height, sky, actor) = join3(
        cx.tween_to(secs(1), Ease::In, |set| Some(&mut set.height), Metres(8.0)),
        cx.tween_to(secs(1), Ease::Linear, |set| Some(&mut set.sky), Grey(200)),
        cx.tween_to(secs(1), Ease::Out, |set| set.actor.as_mut(), [0.1, -7.0]),
    )
    .await;
    height.and(sky).and(actor)
}

fn half_way() -> Result<(Director<Set>, Set, stagecue::Run<()>)> {
    let (mut director, mut set) =
        (Director::new(), Set { actor: Some([0.1, 1.0]), ..Set::default() });
    let dawn = director.register("dawn", dawn)?;
    let run = director.play(dawn)?;
    director.settle(&mut set);
    (0..5).for_each(|_| director.tick(FRAME, &mut set));
    Ok((director, set, run))
}

#[test]
fn each_kind_of_value_moves_along_its_curve_and_a_load_keeps_where_it_began() -> Result {
    let (mut director, mut set, _) = half_way()?;
    assert_eq!(set, Set { height: Metres(1.0), sky: Grey(100), actor: Some([0.1, -6.0]) });
    assert_eq!(director.inspect().runs[0].waits[0].progress, Some(0.5));

    let save = stagecue::Save::from_json(&director.save()?.to_json())?;
    let run = director.load(&save)?.remove(0);
    director.tick(secs(0.25), &mut set);
    assert_eq!((set.height, set.sky), (Metres(3.375), Grey(150)));
    run.skip(Skip::All);
    director.settle(&mut set);
    assert_eq!(set, Set { height: Metres(8.0), sky: Grey(200), actor: Some([0.1, -7.0]) });
    assert!(matches!(run.outcome(), Some(Outcome::Finished(_))));
    Ok(())
}

#[test]
fn a_tween_whose_actor_is_gone_ends_with_an_error() -> Result {
    let (mut director, mut set, run) = half_way()?;
    set.actor = None;
    director.tick(secs(1), &mut set);
    let error = failure(&run);
    assert!(matches!(error.kind(), ErrorKind::Missing { .. }), "{error}");
    assert_eq!((error.step(), set.sky), (Some(3), Grey(200)));
    Ok(())
}
