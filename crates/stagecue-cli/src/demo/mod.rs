//! The embedded demo, "The Skerry Light".

mod stage;
#[cfg(test)]
mod tests;

use std::fmt;

use serde::{Deserialize, Serialize};
use stagecue::{Choice, Cue, Director, Line, Play, Result, Scene, Step, Subscription, join, secs};
use stagecue_host::Session;

use crate::play::Playing;
use crate::play::shown::Shown;

const KEEPER: &str = "Odile";
const WREN: &str = "Wren";
const SKIPPER: &str = "Skipper";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Harbour {
    way: Option<Way>,
    /// How far along her way Wren is, from 0 to 1.
    wren: f32,
    /// The same for the mail boat.
    boat: f32,
    has_coat: bool,
    lamp_is_lit: bool,
    town_is_awake: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Way {
    Lamp,
    Bell,
}

/// A lasting cue: a load brings back the latest.
#[derive(Serialize, Deserialize)]
struct Ambience(String);

impl Cue for Ambience {
    const NAME: &str = "ambience";
    type Reply = ();

    fn slot(&self) -> Option<String> {
        Some("weather".to_owned())
    }
}

impl fmt::Display for Ambience {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A join-N: the scene waits for every house on the shore.
#[derive(Serialize, Deserialize)]
struct Lanterns;

impl Cue for Lanterns {
    const NAME: &str = "lanterns";
    type Reply = ();
}

impl fmt::Display for Lanterns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("on the shore, a lantern answers")
    }
}

pub(crate) fn playing(seed: u64) -> Result<Playing<Harbour>> {
    let mut director = Director::with_seed(seed);
    let opening = director.register("skerry_light", skerry_light)?;
    let player = Subscription::new("player").handle(Shown::Line).handle(Shown::Choice);
    let mut listeners = vec![director.connect(player.handle(Shown::action::<Ambience>))?];
    for house in ["chapel", "inn", "net loft"] {
        let house = Subscription::new(house).participate(Shown::action::<Lanterns>);
        listeners.push(director.connect(house)?);
    }
    let opening = Play::named(opening.name(), ());
    let mut playing =
        Playing::new(Session::new(director, opening, Harbour::default(), seed)?, listeners);
    playing.scenery = Some(Box::new(stage::draw));
    playing.epilogue = Some("To write a story of your own: stagecue new my-story");
    Ok(playing)
}

#[track_caller]
fn narrate(cx: &Scene<Harbour>, text: impl Into<String>) -> Step<Result> {
    cx.ask(Line::new(text))
}

async fn skerry_light(cx: Scene<Harbour>) -> Result<String> {
    cx.apply(|harbour| harbour.has_coat = true);
    cx.ask(Ambience("wind, and sleet on the glass".to_owned())).await?;
    narrate(&cx, "For the first time in forty winters, the Skerry light is out.").await?;
    cx.say(KEEPER, "Wren.[pause=0.4/] The [b]mail boat[/b] is still on the water.").await?;
    cx.say(WREN, "And you're not climbing anything on that ankle.").await?;
    cx.say(KEEPER, "So it's you. The lamp or the fog bell. No time for both.").await?;

    let way = [("lamp", "Climb to the lamp"), ("bell", "Run out to the bell")];
    let signalled = match cx.choose(way).await?.key() {
        "lamp" => the_lamp(&cx).await?,
        _ => the_bell(&cx).await?,
    };
    if !signalled {
        cx.say(WREN, "Anyone! Please! A light!").await?;
    }

    cx.wait(secs(1)).await;
    let houses = cx.ask_all(Lanterns).await?.len();
    cx.apply(|harbour| harbour.town_is_awake = true);
    narrate(
        &cx,
        format!("Chapel, inn, net loft: {houses} lanterns, in line with the harbour mouth."),
    )
    .await?;
    let landfall = cx.tween(secs(3), |harbour, along| harbour.boat = along);
    join(landfall, narrate(&cx, "Out in the dark, very slowly, a green lamp turns.")).await.1?;
    the_quay(&cx, signalled).await
}

/// Whether the lamp stayed lit.
async fn the_lamp(cx: &Scene<Harbour>) -> Result<bool> {
    cx.apply(|harbour| harbour.way = Some(Way::Lamp));
    let climb = cx.tween(secs(2.5), |harbour, along| harbour.wren = along);
    let talk = async {
        cx.say(KEEPER, "A hundred and twelve steps! Mind the ninetieth!").await?;
        cx.say(WREN, "What's wrong with the ninet-").await?;
        cx.say(KEEPER, "That.").await
    };
    join(climb, talk).await.1?;

    let wasted = cx.random(2..=5).await;
    narrate(cx, format!("A pane is gone. The gale takes {wasted} matches. The last one catches."))
        .await?;
    let gust = Choice::new()
        .prompt("Another gust is coming.")
        .option("coat", "Stuff your coat into the broken pane")
        .option("hands", "Cup the flame in your hands")
        .time_limit(secs(8), "hands");
    let picked = cx.choose(gust).await?;
    if picked == "coat" {
        cx.apply(|harbour| (harbour.has_coat, harbour.lamp_is_lit) = (false, true));
        narrate(cx, "The flame stands up. The beam swings out across the bay.").await?;
        return Ok(true);
    }
    let how = if picked.timed_out() { "Your hands get there late." } else { "Hands leak." };
    narrate(cx, format!("{how} The lamp flashes once, and dies.")).await?;
    Ok(false)
}

/// Whether the bell kept ringing.
async fn the_bell(cx: &Scene<Harbour>) -> Result<bool> {
    cx.apply(|harbour| harbour.way = Some(Way::Bell));
    let run = cx.tween(secs(2.5), |harbour, along| harbour.wren = along);
    let talk = async {
        cx.say(KEEPER, "Count the waves! It's the seventh that bites!").await?;
        cx.say(WREN, "Counting from which one?").await?;
        narrate(cx, "The wind keeps her answer.").await
    };
    join(run, talk).await.1?;

    let strokes = cx.random(3..=6).await;
    narrate(cx, format!("You get {strokes} strokes out of the bell before the sea stands up."))
        .await?;
    let wave = Choice::new()
        .prompt("That would be the seventh.")
        .option("hold", "Wind the rope round your arm")
        .option("duck", "Duck behind the wall")
        .time_limit(secs(8), "duck");
    if cx.choose(wave).await? == "hold" {
        narrate(cx, "The wave swings you like a clapper. The bell has never been louder.").await?;
        return Ok(true);
    }
    narrate(cx, "The wave goes over your head, and takes the rope with it.").await?;
    Ok(false)
}

async fn the_quay(cx: &Scene<Harbour>, signalled: bool) -> Result<String> {
    cx.ask(Ambience("slack water, and ropes creaking".to_owned())).await?;
    let thanks = match signalled {
        true => "We had the rocks a boat's length off when you woke the coast.",
        false => "Never had a sign from the tower. But somebody woke the town.",
    };
    cx.say(SKIPPER, thanks).await?;
    cx.say(SKIPPER, "One parcel for the light. Sign here.").await?;

    let has_coat = cx.with(|harbour| harbour.has_coat).await;
    let parcel = Choice::new()
        .option("open", "Open it")
        .option("odile", "Carry it up to Odile")
        .option_if(has_coat, "coat", "Button it inside your coat until morning");
    let (last_words, ending) = match cx.choose(parcel).await?.key() {
        "open" => {
            ("A keeper's cap, too small for Odile. She ordered it in June.", "the new keeper")
        }
        "odile" => {
            ("Odile pushes it back. \"Read the label. It's your size.\"", "the handing over")
        }
        _ => ("You fall asleep on it. It will always be a rather flat cap.", "the flat cap"),
    };
    narrate(cx, last_words).await?;
    Ok(ending.to_owned())
}
