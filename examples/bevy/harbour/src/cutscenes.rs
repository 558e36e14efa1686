//! The commands of the story. Each can be saved, paused and skipped halfway.

use bevy::prelude::*;
use stagecue_bevy::prelude::*;

use crate::quay::{BERTH, WIDE_SHOT};

const PIXELS_A_SECOND: f32 = 40.0;

pub async fn walk(cx: Cx, who: String, x: f32) -> SceneResult {
    let actor = cx.actor(who);
    let from = actor.with(|it| it.get::<Transform>().map(|it| it.translation)).await?;
    let from = from.unwrap_or_default();
    let time = secs((x - from.x).abs() / PIXELS_A_SECOND);
    actor.move_to(from.with_x(x), time, EaseFunction::Linear).await
}

pub async fn ring_bell(cx: Cx) -> SceneResult {
    let bell = cx.actor("bell");
    for angle in [0.6, -0.5, 0.3, 0.0] {
        bell.turn_to(Quat::from_rotation_z(angle), secs(0.25), EaseFunction::SineInOut).await?;
    }
    Ok(())
}

pub async fn ferry_docks(cx: Cx) -> SceneResult {
    let sail = cx.actor("ferry").move_to(BERTH, secs(5), EaseFunction::QuadraticOut);
    shoot(&cx, Vec3::new(90.0, 0.0, 0.0), WIDE_SHOT * 0.7).await?;
    cx.say("Ferryman", "Who is out at this hour?").await?;
    sail.await?;
    shoot(&cx, Vec3::ZERO, WIDE_SHOT).await
}

async fn shoot(cx: &Cx, at: Vec3, zoom: f32) -> SceneResult {
    let (camera, time, ease) = (cx.actor("camera"), secs(2), EaseFunction::CubicInOut);
    let scale = Vec3::new(zoom, zoom, 1.0);
    try_join(camera.move_to(at, time, ease), camera.scale_to(scale, time, ease)).await?;
    Ok(())
}
