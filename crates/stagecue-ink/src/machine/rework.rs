//! Adding the options that an edit has put into a choice that is on show.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::flow::{Offer, Thread};
use super::{Machine, Next, Stride};
use crate::export::Pc;

impl Machine<'_> {
    /// The options on show stay as they are, and so do those that were left out. What
    /// decided them may have changed since.
    pub(crate) fn rework_choice(&mut self, unseen: &BTreeSet<Pc>) {
        let program = self.program;
        let weave_of = |offer: &Offer| program.containers[offer.parts(program).0].parent;
        let shown = std::mem::take(&mut self.flow.offers);
        for group in shown.chunk_by(|a, b| weave_of(a) == weave_of(b) && a.thread == b.thread) {
            let mut left = Vec::from(group);
            for source in weave_of(&group[0]).into_iter().flat_map(|it| program.options_of(it)) {
                match left.iter().position(|offer| offer.source == source) {
                    Some(at) => self.flow.offers.push(left.remove(at)),
                    None if unseen.contains(&source) => {
                        self.try_option(source, group[0].thread.clone());
                    }
                    None => {}
                }
            }
            self.flow.offers.append(&mut left);
        }
    }

    /// If the option is not on offer, or cannot be worked out unseen, nothing changes.
    fn try_option(&mut self, source: Pc, thread: Rc<Thread>) {
        let (before, mut next_check) = (self.flow.clone(), 0);
        self.begin_trial(None);
        (self.flow.pc, self.flow.thread) = (self.program.option_start(source), thread);
        let offer = loop {
            let (pc, next) = self.advance(Stride::OneStep, &mut next_check);
            match next {
                Ok(Next::Step) if pc != source => {}
                Ok(Next::Step) => break self.flow.offers.pop_if(|offer| offer.source == source),
                _ => break None,
            }
        };
        match offer {
            Some(_) => self.keep_trial(),
            None => drop(self.undo_trial()),
        }
        *self.flow = before;
        self.flow.offers.extend(offer);
        self.output.clear();
    }
}
