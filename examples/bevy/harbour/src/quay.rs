//! The sprites, and what a save holds of them.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use stagecue_bevy::prelude::*;

pub const WIDE_SHOT: f32 = 0.25;
pub const BERTH: Vec3 = Vec3::new(76.0, -3.0, 1.0);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_snapshot(capture, restore);
}

fn spawn(assets: Res<AssetServer>, mut commands: Commands) {
    let sprite = |name: &str, x, y, z| {
        (Sprite::from_image(assets.load(format!("{name}.png"))), Transform::from_xyz(x, y, z))
    };
    let zoom = Transform::from_scale(Vec3::new(WIDE_SHOT, WIDE_SHOT, 1.0));
    commands.spawn((Actor::new("camera"), Camera2d, zoom));
    commands.spawn(sprite("quay", 40.0, 0.0, 0.0));
    commands.spawn((Actor::new("hero"), sprite("hero", -90.0, 0.0, 3.0)));
    commands.spawn((Actor::new("mara"), sprite("mara", -56.0, 0.0, 2.0)));
    commands.spawn((Actor::new("bell"), sprite("bell", -8.0, 20.0, 2.0), Anchor::TOP_CENTER));
    commands.spawn((
        Actor::new("ferry"),
        sprite("ferry", 210.0, BERTH.y, BERTH.z),
        children![sprite("ferryman", 10.0, 0.0, -0.5)],
    ));
}

type Places = Vec<(Actor, Vec3, Quat, Vec3)>;

fn capture(actors: Query<(&Actor, &Transform)>) -> Places {
    actors.iter().map(|(id, it)| (id.clone(), it.translation, it.rotation, it.scale)).collect()
}

fn restore(In(places): In<Places>, actors: Res<Actors>, mut all: Query<&mut Transform>) -> Result {
    for (id, translation, rotation, scale) in places {
        *all.get_mut(actors.get(id.as_str())?)? = Transform { translation, rotation, scale };
    }
    Ok(())
}
