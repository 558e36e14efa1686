//! The demo's harbour, drawn in characters.

use super::{Harbour, Way};
use crate::play::screen::canvas::Canvas;

const ROCK: [&str; 6] = [
    "   .-.                  ",
    "   | |                  ",
    "  /   \\                 ",
    "  |   |              A  ",
    "  |   |              |  ",
    "#########==============-",
];
const TOWN: [&str; 4] = ["  +           ", " /^\\ /\\  ___ ", " | | ||  | | ", "#############"];
const WINDOWS: [i32; 3] = [2, 6, 10];
const GROUND: i32 = 4;

pub(super) fn draw(harbour: &Harbour, canvas: &mut Canvas<'_>) {
    let (width, town) = (canvas.width(), canvas.width() - 13);
    canvas.write(0, GROUND + 1, &coloured("blue", &"~".repeat(width as usize)));
    canvas.write(0, GROUND + 2, &coloured("blue", &"~ ~~  ".repeat(width as usize)));
    (0..).zip(ROCK).for_each(|(row, art)| canvas.write(0, row, art));
    (2..).zip(TOWN).for_each(|(row, art)| canvas.write(town, row, art));
    if harbour.lamp_is_lit {
        canvas.write(4, 1, &coloured("yellow", "*| = = = = = = = = = = = = ="));
    }
    for window in WINDOWS.iter().filter(|_| harbour.town_is_awake) {
        canvas.write(town + window, GROUND, &coloured("yellow", "*"));
    }

    let boat = between(26, town - 7, harbour.boat);
    canvas.write(boat + 2, GROUND - 1, "[color=green].[/color]");
    canvas.write(boat + 2, GROUND, "|\\");
    canvas.write(boat, GROUND + 1, "\\____/");

    canvas.write(7, GROUND, "[b][color=yellow]O[/color][/b]");
    let (column, row) = match harbour.way {
        None => (9, GROUND),
        Some(Way::Bell) => (between(9, 20, harbour.wren), GROUND),
        // The first half of the way leads to the tower, and the second up it.
        Some(Way::Lamp) => {
            (between(9, 4, harbour.wren * 2.0), between(GROUND, 2, harbour.wren * 2.0 - 1.0))
        }
    };
    canvas.write(column, row, "[b][color=lightred]W[/color][/b]");
}

fn coloured(colour: &str, art: &str) -> String {
    format!("[color={colour}]{art}[/color]")
}

fn between(from: i32, to: i32, along: f32) -> i32 {
    from + ((to - from) as f32 * along.clamp(0.0, 1.0)).round() as i32
}
