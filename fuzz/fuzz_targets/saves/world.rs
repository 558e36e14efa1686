//! A director whose saves hold every kind of step and state.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use stagecue::{
    Choice, Director, Lap, Line, Play, Result, Scene, Signal, Skip, State, Timestamp, join, race,
    secs,
};
use stagecue_fuzz::playing::drive;
use stagecue_host::Formats;
use stagecue_story::{AnyStory, Files};

const STORIES: [(&str, &str); 3] = [
    ("mill.json", include_str!("../../../crates/stagecue-cli/tests/stored/mill.json")),
    ("loft.yarn", include_str!("../../../crates/stagecue-cli/tests/stored/loft.yarn")),
    (
        "voyage.ink.json",
        include_str!("../../../crates/stagecue-ink/tests/ink/released/voyage.ink.json"),
    ),
];

thread_local! {
    static LOADED: [Box<dyn AnyStory>; 3] = STORIES.map(|(path, _)| {
        Formats::stand_ins().load(&Files::embedded(STORIES), path).expect("it is sound")
    });
    pub(crate) static SAVES: Vec<Value> = saves();
}

#[derive(Default, Serialize, Deserialize)]
struct Purse(Vec<Option<f32>>);

impl State for Purse {
    const NAME: &str = "purse";
}

#[derive(Serialize, Deserialize)]
struct Bell(u8);

impl Signal for Bell {
    const NAME: &str = "bell";
}

async fn market(cx: Scene) -> Result {
    let _cleanup = cx.defer(|()| ());
    let price = cx.random(1..9_u8).await;
    cx.state(|purse: &mut Purse| purse.0.push(Some(0.5))).await;
    let letter = cx
        .play(Play::named("letter", price).on("post").at(Timestamp::default() + secs(35)))
        .await?;
    let _queued = cx.play(Play::named("letter", 0).queued()).await?;
    let haggle = cx.laps(0_u8, async |cx, lap| {
        let choice = Choice::new().option("more", "More").option("done", "Done");
        let picked = cx.choose(choice.time_limit(secs(5), "done")).await?;
        Ok(if picked == "more" && lap < 2 { Lap::Again(lap + 1) } else { Lap::Done(lap) })
    });
    let stroll = cx.part(async |cx| {
        let _either = race(cx.tween(secs(15), |(), _| ()), cx.signal::<Bell>()).await;
        cx.each_frame_with(0_u8, |(), frames, _| {
            *frames = frames.saturating_add(1);
            *frames > 1
        })
        .await;
        cx.call(Play::named("letter", 1)).await.map(drop)
    });
    let (laps, strolled) = join(haggle, stroll).await;
    let _in_time = cx.timeout(secs(25), cx.ended(letter)).await;
    let _loan = cx.borrow_stage("post").await?;
    cx.ask(Line::new("Sold.").arg("laps", laps?)).await.and(strolled)
}

async fn letter(cx: Scene, price: u8) -> Result {
    join(cx.say("Post", format!("{price} coins")), cx.wait(secs(12))).await.0?;
    cx.sleep_until(Timestamp::default() + secs(45)).await;
    Ok(())
}

pub(crate) fn director() -> Director {
    let mut director = Director::new();
    director.register_state::<Purse>().expect("it is new");
    director
        .register("market", market)
        .and(director.register("letter", letter))
        .expect("it is new");
    let registered = LOADED.with(|all| all.iter().try_for_each(|it| it.register(&mut director)));
    registered.expect("their names differ");
    director
}

/// From each moment of each story: played through, and with runs that are paused and skipped.
fn saves() -> Vec<Value> {
    let starts = LOADED.with(|all| all.each_ref().map(|story| story.start(None)));
    let mut saves = Vec::new();
    for start in starts.into_iter().chain([Play::named("market", ())]) {
        for pick in 0..3 {
            let begin = |director: &mut Director| {
                let run = director.play(start.clone())?;
                if pick == 2 {
                    let aside = director.play(Play::named("letter", 2).on("aside"))?;
                    director.settle(&mut ());
                    aside.pause();
                    run.skip(Skip::All);
                }
                director.signal(Bell(1))
            };
            let played = drive(director(), begin, 0..8, pick).expect("it plays");
            saves.extend(played.iter().map(|it| it.save.to_json().parse::<Value>().expect("JSON")));
        }
    }
    saves
}
