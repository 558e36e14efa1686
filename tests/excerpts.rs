//! Code in the manual that needs a window cannot be a doctest, so it is quoted from an example.

#[test]
fn the_game_loop_page_quotes_its_example() {
    let trimmed =
        |text: &'static str| Vec::from_iter(text.trim().lines().map(str::trim)).join("\n");
    let (_, rest) = include_str!("../docs/game-loop.md").split_once("```rust,ignore").unwrap();
    let (excerpt, _) = rest.split_once("```").unwrap();
    let example = trimmed(include_str!("../examples/macroquad_game/main.rs"));
    assert!(example.contains(&trimmed(excerpt)), "the example has changed; quote it again");
}
