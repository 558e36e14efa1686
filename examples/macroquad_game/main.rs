//! A cutscene in a real window. Walk to the key, and the scene takes over.
//!
//! `cargo run --example macroquad_game --features macroquad`

mod drawing;
mod game;
mod scene;
mod text_box;

use macroquad::prelude::*;
use stagecue::{Director, Error, Result, Save, Skip, secs};

use crate::game::Game;
use crate::text_box::TextBox;

fn window() -> Conf {
    let window_title = "stagecue: the key".to_owned();
    Conf { window_title, window_width: 800, window_height: 450, ..Conf::default() }
}

#[macroquad::main(window)]
async fn main() -> Result {
    let (mut game, mut slot, mut status) = (Game::default(), None, String::new());

    let mut director = Director::new();
    let found_the_key = director.register("found_the_key", scene::found_the_key)?;
    let mut text_box = TextBox::connect(&mut director)?;
    loop {
        let dt = secs(get_frame_time().min(0.1));
        if game.walk(arrow_keys(), dt) {
            director.play(&found_the_key)?;
        }
        director.tick(dt, &mut game);
        text_box.update(dt);
        if is_key_pressed(KeyCode::Tab) {
            director.runs().iter().for_each(|run| run.skip(Skip::All));
        }

        let report = |done: Result<&str>| done.map_or_else(|error| error.to_string(), Into::into);
        if is_key_pressed(KeyCode::F5) {
            status = report(save(&mut director, &game, &mut slot).map(|()| "Saved."));
        }
        if is_key_pressed(KeyCode::F9) {
            status = report(load(&mut director, &mut game, slot.as_deref()).map(|()| "Loaded."));
        }
        drawing::world(&game);
        drawing::overlay(&game, &status);
        text_box.draw();
        next_frame().await;
    }
}

fn arrow_keys() -> Vec2 {
    let held = |key| f32::from(is_key_down(key));
    vec2(held(KeyCode::Right) - held(KeyCode::Left), held(KeyCode::Down) - held(KeyCode::Up))
}

/// A real game would write the slot to a file.
fn save(director: &mut Director<Game>, game: &Game, slot: &mut Option<String>) -> Result {
    *slot = Some(serde_json::to_string(&(director.save()?, game)).map_err(Error::failed)?);
    Ok(())
}

fn load(director: &mut Director<Game>, game: &mut Game, slot: Option<&str>) -> Result {
    let text = slot.ok_or_else(|| Error::failed("There is no save yet."))?;
    let (save, saved_game): (Save, Game) = serde_json::from_str(text).map_err(Error::failed)?;
    // The director goes first: if it refuses the save, nothing has changed.
    director.load(&save)?;
    *game = saved_game;
    Ok(())
}
