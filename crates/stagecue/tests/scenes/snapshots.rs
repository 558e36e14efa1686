//! Snapshot scenes, used as an interpreter of an editable script uses them.

use std::task::Poll;

use stagecue::{Choice, Error, Outcome, Picked, Result, Snapshot, Step, Turn, secs};

use crate::rig::{Cx, FRAME, Game, Rig, assert_mentions};

type Script = &'static [(&'static str, &'static str)];

/// Offers each node's text, with the game's `x`, as a timed choice.
struct Interpreter {
    script: Script,
    cursor: usize,
    open: Option<Step<Result<Picked>>>,
}

impl Snapshot<Game> for Interpreter {
    const NAME: &str = "interpreter";
    type State = String;
    type Output = usize;

    fn resume(&mut self, cx: &Cx, turn: &mut Turn<Game>) -> Result<Poll<usize>> {
        if let Some(open) = &mut self.open {
            let Some(picked) = open.try_take() else { return Ok(Poll::Pending) };
            turn.game.log.push(picked?.key().to_owned());
            self.cursor += 1;
        }
        let Some((id, text)) = self.script.get(self.cursor) else {
            return Ok(Poll::Ready(self.cursor));
        };
        let choice = Choice::from([(*id, format!("{text} {}", turn.game.x))]);
        self.open = Some(cx.choose(choice.time_limit(secs(1), *id)).id(*id));
        Ok(Poll::Pending)
    }

    fn save(&self) -> Result<String> {
        Ok(self.script[self.cursor].0.to_owned())
    }

    fn restore(&mut self, node: String, _: &Cx) -> Result {
        let found = self.script.iter().position(|(id, _)| *id == node);
        self.cursor = found.ok_or_else(|| Error::failed(format!("node `{node}` is gone")))?;
        Ok(())
    }
}

fn running(script: Script) -> Rig {
    Rig::with(move |cx: Cx| cx.snapshot(Interpreter { script, cursor: 0, open: None }))
}

fn at_second_node() -> Rig {
    let mut rig = running(&[("a", "A"), ("b", "B")]);
    rig.play::<usize>();
    rig.pick("a");
    rig.frames(3);
    rig
}

const EDITED: Script = &[("new", "New"), ("a", "A"), ("b", "Reworded")];

#[test]
fn an_open_step_is_shown_as_edited_with_the_loaded_game_and_its_time_left() {
    // A second save, before the first tick, must lose nothing either.
    let mut loaded =
        running(EDITED).loading(&running(EDITED).loading(&at_second_node().save()).save());
    loaded.game.x = 4.0;
    loaded.frames(1);
    let choice = loaded.choice();
    assert_eq!(
        (choice.options[0].text.as_str(), choice.time_left()),
        ("Reworded 4", Some(FRAME * 6))
    );
}

#[test]
fn a_reply_already_sent_is_taken_up() {
    let mut rig = at_second_node();
    rig.choice().pick("b").unwrap();
    let mut loaded = running(EDITED).loading(&rig.save());
    let run = loaded.director.runs()[0].returning::<usize>();
    loaded.settle();
    assert_eq!(
        (run.outcome(), loaded.game.log.join(" ")),
        (Some(Outcome::Finished(3)), "a b".into())
    );
}

#[test]
fn restore_can_refuse_the_load() {
    let error = running(&[("a", "A")]).director.load(&at_second_node().save().0).unwrap_err();
    assert_mentions(&error, &["scene `scene`", "node `b` is gone"]);
}
