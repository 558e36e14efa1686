//! Standing in for the signals that a game would send.

use std::rc::Rc;

use serde_json::Value;
use stagecue::{Director, Result, Signal};

use super::arrival::shown;
use super::{Halt, World};
use crate::harness::transcript::Entry;

type Sender<G> = dyn Fn(&mut Director<G>) -> Result;

/// One value that a signal may have.
pub(crate) struct Sample<G> {
    pub(crate) name: &'static str,
    content: Value,
    send: Box<Sender<G>>,
}

impl<G: 'static> Sample<G> {
    pub(crate) fn of<S: Signal + Clone>(signal: S) -> Rc<Self> {
        let content = shown(&signal);
        Rc::new(Self {
            name: S::NAME,
            content,
            send: Box::new(move |director| director.signal(signal.clone())),
        })
    }
}

impl<G: 'static> World<G> {
    pub(crate) fn awaited_signals(&self) -> Vec<&'static str> {
        let waits = self.director.inspect().runs.into_iter().flat_map(|run| run.waits);
        waits.filter_map(|wait| wait.signal).collect()
    }

    /// The positions of the plan's samples of these signals.
    pub(crate) fn samples_of(&self, signals: &[&str]) -> Vec<u32> {
        let samples = (0..).zip(&self.plan.signals);
        samples
            .filter(|(_, sample)| signals.contains(&sample.name))
            .map(|(index, _)| index)
            .collect()
    }

    pub(crate) fn send_sample(&mut self, index: u32) -> Result<(), Halt> {
        self.send(&self.plan.signals[index as usize].clone())
    }

    pub(crate) fn send(&mut self, Sample { name, content, send }: &Sample<G>) -> Result<(), Halt> {
        self.transcript
            .push(Entry::Signalled { name: (*name).to_owned(), content: content.clone() });
        send(&mut self.director).map_err(Halt::Unsent)?;
        self.settle()
    }
}
