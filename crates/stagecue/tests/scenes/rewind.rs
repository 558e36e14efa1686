use stagecue::{History, Moment, Play, Result};

use crate::rig::{Cx, Game, Rig, note};

async fn chest(cx: Cx) -> Result {
    cx.say("A", "one").await?;
    cx.say("A", "two").await?;
    let picked = cx.choose([("key", "Key"), ("gamble", "Gamble")]).await?;
    note(&cx, picked.key());
    if picked == "gamble" {
        cx.forbid_rewind();
    }
    cx.say("A", "three").await?;
    cx.next_frame().await;
    cx.say("A", "four").await
}

struct Player {
    rig: Rig,
    history: History<Game>,
}

impl Player {
    /// At the line "three".
    fn after_picking(key: &str, capacity: usize) -> Result<Self> {
        let mut rig = Rig::with(chest);
        let history = History::new(&mut rig.director, "main", capacity)?;
        let mut player = Self { rig, history };
        player.then(|rig| drop(rig.play::<()>()))?;
        player.then(|rig| drop(rig.advance()))?;
        player.then(|rig| drop(rig.advance()))?;
        player.then(|rig| rig.pick(key))?;
        Ok(player)
    }

    fn then(&mut self, act: impl FnOnce(&mut Rig)) -> Result {
        act(&mut self.rig);
        self.history.record(&mut self.rig.director, || self.rig.game.clone())
    }

    fn rewind(&mut self, count: usize) -> Result<bool> {
        let world = self.history.rewind(&mut self.rig.director, count)?;
        Ok(world.map(|world| self.rig.game = world).is_some())
    }

    fn moments(&self) -> String {
        let name = |moment: &Moment| match moment {
            Moment::Line(line) => line.text.clone(),
            _ => "choice".to_owned(),
        };
        self.history.moments().map(name).collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn rewinding_over_an_effect_takes_it_back_so_that_it_is_not_granted_twice() -> Result {
    let mut player = Player::after_picking("key", 9)?;
    assert_eq!(player.moments(), "choice two one");
    for _ in 0..2 {
        assert!(player.rewind(1)? && player.rig.game.log.is_empty());
        assert_eq!(player.moments(), "two one");
        player.then(|rig| rig.pick("key"))?;
        assert_eq!(player.rig.game.log, ["key"]);
    }
    assert!(player.rewind(1)? && player.rewind(1)?);
    assert_eq!(player.rig.line().text, "two");
    Ok(())
}

#[test]
fn between_lines_rewind_goes_to_the_one_just_left() -> Result {
    let mut player = Player::after_picking("key", 9)?;
    player.then(|rig| drop(rig.advance()))?;
    assert!(player.rewind(1)?);
    assert_eq!(player.rig.line().text, "three");
    Ok(())
}

#[test]
fn the_history_is_bounded() -> Result {
    let mut player = Player::after_picking("key", 2)?;
    assert_eq!(player.moments(), "choice two");
    assert!(!player.rewind(0)? && player.rewind(99)? && !player.rewind(1)?);
    assert_eq!(player.rig.line().text, "two");
    Ok(())
}

#[test]
fn rewind_cannot_cross_a_barrier() -> Result {
    let mut player = Player::after_picking("gamble", 9)?;
    assert!(!player.rewind(1)?);
    player.then(|rig| drop(rig.advance()))?;
    player.then(|rig| rig.frames(1))?;
    assert_eq!(player.moments(), "three");
    Ok(())
}

#[test]
fn chatter_on_another_stage_makes_no_points_and_a_load_clears_them_all() -> Result {
    let mut player = Player::after_picking("key", 9)?;
    player.rig.director.play(Play::named("scene", ()).on("street"))?;
    player.then(Rig::settle)?;
    assert_eq!(player.moments(), "choice two one");
    let (save, _) = player.rig.save();
    player.rig.director.load(&save)?;
    assert!(!player.rewind(1)?);
    Ok(())
}
