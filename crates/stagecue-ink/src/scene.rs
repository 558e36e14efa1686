//! One run of a story, as a snapshot scene.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;
use std::task::Poll;

use serde::{Deserialize, Serialize};
use stagecue::markup::escape;
use stagecue::{Choice, Error, ErrorKind, Line, Picked, Result, Scene, Snapshot, Step, Turn};

use crate::Tags;
use crate::export::{knot_of, shown_knot};
use crate::flow::Flow;
use crate::memory::Random;
use crate::runtime::{Beat, Loaded, Move, Stride};
use crate::start::Entry;
use crate::variables::Variables;

pub(crate) struct Telling<G> {
    story: Rc<Loaded<G>>,
    entry: Entry,
    /// There is none until the first line or choice.
    open: Option<(Stop, Cue)>,
}

/// A line or a choice that the story has stopped at.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stop {
    /// Without one, it is at a choice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    line: Option<Line>,
    flow: Flow,
    /// The digests of the knots that the flow is in. Its places are positions, which an edit moves.
    knots: BTreeMap<String, String>,
}

enum Cue {
    Line(Step<Result>),
    /// With the key of each option, and its index among the flow's offers.
    Choice(Step<Result<Picked>>, Vec<(String, usize)>),
}

impl<G: 'static> Telling<G> {
    pub(crate) fn new(story: Rc<Loaded<G>>, entry: Entry) -> Self {
        Self { story, entry, open: None }
    }

    fn show(&mut self, stop: Stop, cx: &Scene<G>) {
        let cue = match &stop.line {
            Some(line) => Cue::Line(cx.ask(line.clone()).id("line")),
            None => {
                let (choice, keys) = self.choice(&stop.flow);
                Cue::Choice(cx.choose(choice).id("choice"), keys)
            }
        };
        self.open = Some((stop, cue));
    }

    fn choice(&self, flow: &Flow) -> (Choice, Vec<(String, usize)>) {
        let (mut choice, mut keys, mut taken) = (Choice::new(), Vec::new(), HashSet::new());
        for (index, offer) in flow.visible(&self.story.export) {
            let mut key = offer.text.clone();
            while !taken.insert(key.clone()) {
                key += &format!(" ({})", keys.len() + 1);
            }
            choice = choice.option(&key, escape(&offer.text));
            choice.options[keys.len()].tags.clone_from(&offer.tags);
            keys.push((key, index));
        }
        (choice, keys)
    }

    fn digests(&self, flow: &Flow) -> BTreeMap<String, String> {
        let digest = |knot| Some(self.story.export.digests.get(knot)?.clone());
        let knots = flow.places().map(knot_of);
        knots.map(|knot| (knot.to_owned(), digest(knot).unwrap_or_default())).collect()
    }
}

impl<G: 'static> Snapshot<G> for Telling<G> {
    const NAME: &'static str = "stagecue.ink";
    type State = Option<Stop>;
    type Output = ();

    fn resume(&mut self, cx: &Scene<G>, turn: &mut Turn<'_, G>) -> Result<Poll<()>> {
        let first = match &mut self.open {
            None => Move::Enter(&self.entry),
            Some((stop, Cue::Line(line))) => match line.try_take().transpose()? {
                Some(()) => Move::GoOn(&stop.flow),
                None => return Ok(Poll::Pending),
            },
            Some((stop, Cue::Choice(choice, keys))) => {
                let Some(picked) = choice.try_take().transpose()? else { return Ok(Poll::Pending) };
                let found = keys.iter().find(|(key, _)| key == picked.key());
                let unknown = || Error::failed(format!("there is no option `{}`", picked.key()));
                Move::Pick(&stop.flow, found.ok_or_else(unknown)?.1)
            }
        };
        let memory = turn.states.get_mut::<Variables>()?.memory(&self.story.name);
        // Drawing only when it matters lets the explorer be exhaustive on other stories.
        if self.story.export.draws && memory.random.is_none() {
            memory.random = Some(Random { seed: turn.dice.range(0..=u16::MAX)?, previous: 0 });
        }
        let mut on_tags = |tags| cx.tell(Tags::new(tags));
        let stride = Stride { story: &self.story, game: turn.game, on_tags: &mut on_tags };
        let (beat, flow) = stride.take(first, memory).map_err(Error::failed)?;
        let line = match beat {
            Beat::End => return Ok(Poll::Ready(())),
            Beat::Choice => None,
            Beat::Line { text, tags } => {
                Some(tags.into_iter().fold(Line::new(escape(&text)), Line::tag))
            }
        };
        self.show(Stop { line, knots: self.digests(&flow), flow }, cx);
        Ok(Poll::Pending)
    }

    fn save(&self) -> Result<Option<Stop>> {
        Ok(self.open.as_ref().map(|(stop, _)| stop.clone()))
    }

    fn restore(&mut self, stop: Option<Stop>, cx: &Scene<G>) -> Result {
        let Some(stop) = stop else { return Ok(()) };
        let digests = self.digests(&stop.flow);
        if let Some((knot, _)) = digests.iter().find(|(k, now)| stop.knots.get(*k) != Some(now)) {
            let reason = format!("it is in {}, which was edited or removed", shown_knot(knot));
            return Err(ErrorKind::Mismatch { reason }.into());
        }
        let checked = stop.flow.check(&self.story.export);
        let checked = checked.and_then(|()| self.story.runtime.try_out(&stop.flow));
        checked.map_err(|reason| ErrorKind::CorruptSave { reason })?;
        self.show(stop, cx);
        Ok(())
    }
}
