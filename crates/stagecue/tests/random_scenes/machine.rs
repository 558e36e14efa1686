//! A snapshot scene for random programs.

use std::task::Poll;

use stagecue::{Result, Scene, Snapshot, Step, Turn};

use crate::world::{Ping, World, fold, millis};

/// Asks again and again, each time against a timer.
pub(crate) struct Machine {
    asks: u32,
    hash: u64,
    lazy: bool,
    open: Option<(Step<Result<u64>>, Step<()>)>,
}

impl Machine {
    pub(crate) fn new(asks: u32, hash: u64, lazy: bool) -> Self {
        Self { asks, hash, lazy, open: None }
    }

    fn ask(&mut self, cx: &Scene<World>) {
        // Unlike any other ping, since a lazy machine's comes back later than those.
        self.open = Some((cx.ask(Ping(!self.hash)).id("ask"), cx.wait(millis(60)).id("limit")));
    }
}

impl Snapshot<World> for Machine {
    const NAME: &str = "machine";
    type State = (u32, u64);
    type Output = u64;

    fn resume(&mut self, cx: &Scene<World>, turn: &mut Turn<World>) -> Result<Poll<u64>> {
        if let Some((reply, limit)) = &mut self.open {
            let Some(reply) = reply.try_take().or_else(|| limit.try_take().map(|()| Ok(0))) else {
                return Ok(Poll::Pending);
            };
            self.hash = fold(fold(self.hash, reply?), turn.dice.range(0..1000)?);
            turn.game.note(self.hash);
            self.asks = self.asks.saturating_sub(1);
        }
        if self.asks == 0 {
            return Ok(Poll::Ready(self.hash));
        }
        self.ask(cx);
        Ok(Poll::Pending)
    }

    fn save(&self) -> Result<(u32, u64)> {
        Ok((self.asks, self.hash))
    }

    fn restore(&mut self, state: (u32, u64), cx: &Scene<World>) -> Result {
        (self.asks, self.hash) = state;
        if !self.lazy {
            self.ask(cx);
        }
        Ok(())
    }
}
