//! The tutorial's program and its own tests, which `build.rs` takes from the page.

include!(concat!(env!("OUT_DIR"), "/tutorial.rs"));

#[test]
fn the_game_loop_plays_to_the_end() -> Result {
    main()
}
