//! Code that stands both in the manual and in a file is the same in both.

/// It needs a window, so it cannot be a doctest.
#[test]
fn the_game_loop_page_quotes_its_example() {
    let trimmed =
        |text: &'static str| Vec::from_iter(text.trim().lines().map(str::trim)).join("\n");
    let (_, rest) = include_str!("../docs/game-loop.md").split_once("```rust,ignore").unwrap();
    let (excerpt, _) = rest.split_once("```").unwrap();
    let example = trimmed(include_str!("../examples/macroquad_game/main.rs"));
    assert!(example.contains(&trimmed(excerpt)), "the example has changed; quote it again");
}

#[test]
fn the_bevy_page_opens_with_its_first_example() {
    let hello = include_str!("../examples/bevy/harbour/src/bin/hello.rs");
    assert!(include_str!("../docs/bevy.md").contains(hello), "quote the example again");
}
