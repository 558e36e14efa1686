//! The player as a library. The flags keep it from a terminal and from the test's own input.

use std::process::ExitCode;
use std::{fmt, fs};

use serde::{Deserialize, Serialize};
use stagecue::{Cue, Error, Play, Result, Scene};
use stagecue_cli::Player;

#[derive(Serialize, Deserialize)]
struct Knock;

impl Cue for Knock {
    const NAME: &str = "knock";
    type Reply = ();
}

impl fmt::Display for Knock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a knock")
    }
}

async fn knock(cx: Scene<u32>) -> Result {
    cx.apply(|knocks| *knocks += 1);
    cx.ask(Knock).await
}

async fn door(cx: Scene<u32>) -> Result {
    cx.call(Play::named("knock", ())).await?;
    cx.choose([("in", "Go in")]).await?;
    let knocks = cx.with(|knocks| *knocks).await;
    if knocks == 1 { Ok(()) } else { Err(Error::failed("the game was not restored")) }
}

fn play(flags: &[&str]) -> ExitCode {
    Player::new(0, door)
        .register(|director| director.register("knock", knock).map(drop))
        .caption::<Knock>()
        .run_with(["--jsonl"].iter().chain(flags))
}

#[test]
fn a_programs_own_scenes_cues_and_game_are_played_saved_and_loaded() {
    let folder = tempfile::tempdir().unwrap();
    let save = folder.path().join("save").into_os_string().into_string().unwrap();
    assert_eq!(play(&["--save", &save]), ExitCode::SUCCESS);
    assert!(fs::read_to_string(&save).unwrap().contains("\"game\":1"));
    assert_eq!(play(&["--load", &save, "--choices", "1"]), ExitCode::SUCCESS);
}

#[test]
fn a_file_is_bad_usage_and_a_cue_with_no_listener_fails_the_run() {
    assert_eq!(play(&["story.json"]), ExitCode::from(2));
    assert_eq!(Player::new(0, knock).run_with(["--jsonl"]), ExitCode::FAILURE);
}
