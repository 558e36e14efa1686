//! The cutscene. It knows nothing of windows or keyboards.

use stagecue::{Choice, Result, Scene, join, secs};

use crate::game::Game;

pub(crate) async fn found_the_key(cx: Scene<Game>) -> Result {
    cx.apply(|game| game.input_locked = true);
    let _give_back = cx.defer(|game| {
        (game.input_locked, game.letterbox, game.pan) = (false, 0.0, 0.0);
    });

    cx.tween(secs(0.4), |game, along| game.letterbox = along).await;
    cx.say("Hero", "A key! Who would leave this lying in the grass?").await?;
    cx.tween(secs(1.2), |game, along| game.pan = along).await;
    cx.say("Hero", "It has the same mark as the old gate.").await?;

    let choice = Choice::from([("take", "Take the key"), ("leave", "Leave it where it is")]);
    if cx.choose(choice.prompt("Nobody seems to be watching.")).await? == "take" {
        cx.apply(|game| game.has_key = true);
        let raise = cx.tween(secs(1.5), |game, along| game.gate_raised = along);
        join(raise, cx.say("Hero", "It opens by itself. That cannot be good.")).await.1?;
    }
    cx.tween(secs(0.8), |game, along| game.pan = 1.0 - along).await;
    cx.tween(secs(0.4), |game, along| game.letterbox = 1.0 - along).await;
    Ok(())
}
