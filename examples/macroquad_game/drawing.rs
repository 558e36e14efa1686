//! Drawing the game, from its state alone.

use macroquad::prelude::*;

use crate::game::{FIELD, GATE, Game, KEY};

const HELP: &str = "Arrows: walk, choose    Space: go on    Tab: skip    F5: save    F9: load";
const LETTERBOX: f32 = 56.0;

pub(crate) fn world(game: &Game) {
    let eased = game.pan * game.pan * (3.0 - 2.0 * game.pan);
    let target = vec2(game.hero.x.lerp(GATE.x, eased), FIELD.y / 2.0);
    let view = vec2(FIELD.y * screen_width() / screen_height(), FIELD.y);
    set_camera(&Camera2D { target, zoom: 2.0 / view, ..Camera2D::default() });

    clear_background(Color::from_hex(0x4c7a45));
    for tuft in 0..120 {
        let (x, y) =
            ((tuft * 263 % 2400 - 400) as f32, (GATE.y as i32 + 20 + tuft * 71 % 230) as f32);
        draw_triangle(
            vec2(x, y - 9.0),
            vec2(x - 4.0, y),
            vec2(x + 4.0, y),
            Color::from_hex(0x3b6337),
        );
    }
    wall();
    gate(game.gate_raised);
    key(if game.has_key { game.hero + vec2(14.0, -10.0) } else { KEY });
    hero(game.hero);
    set_default_camera();
}

pub(crate) fn overlay(game: &Game, status: &str) {
    let bar = LETTERBOX * game.letterbox;
    draw_rectangle(0.0, 0.0, screen_width(), bar, BLACK);
    draw_rectangle(0.0, screen_height() - bar, screen_width(), bar, BLACK);
    draw_text(HELP, 16.0, screen_height() - 12.0, 20.0, LIGHTGRAY);
    draw_text(status, 16.0, 34.0, 24.0, WHITE);
}

fn wall() {
    draw_rectangle(-FIELD.x, 0.0, 3.0 * FIELD.x, GATE.y, Color::from_hex(0x4a4e5c));
    for row in 0..5 {
        for column in -20..40 {
            let (x, y) = ((column * 80 + row % 2 * 40) as f32, row as f32 * GATE.y / 5.0);
            draw_rectangle(x + 2.0, y + 2.0, 76.0, GATE.y / 5.0 - 4.0, Color::from_hex(0x6b7080));
        }
    }
}

fn gate(raised: f32) {
    let (left, top, height) = (GATE.x - 60.0, GATE.y - 120.0, 120.0 * (1.0 - 0.85 * raised));
    draw_rectangle(left, top, 120.0, 120.0, Color::from_hex(0x14151c));
    for bar in 0..6 {
        draw_rectangle(left + 7.0 + 20.0 * bar as f32, top, 6.0, height, BROWN);
    }
    draw_rectangle(left, top + height - 14.0, 120.0, 6.0, BROWN);
    draw_circle_lines(GATE.x, top - 10.0, 6.0, 3.0, GOLD);
}

fn key(at: Vec2) {
    draw_circle_lines(at.x, at.y, 6.0, 3.0, GOLD);
    draw_rectangle(at.x + 7.0, at.y - 2.0, 20.0, 4.0, GOLD);
    draw_rectangle(at.x + 20.0, at.y, 4.0, 9.0, GOLD);
}

fn hero(at: Vec2) {
    draw_triangle(at + vec2(0.0, -34.0), at + vec2(-16.0, 10.0), at + vec2(16.0, 10.0), MAROON);
    draw_circle(at.x, at.y - 32.0, 11.0, BEIGE);
}
