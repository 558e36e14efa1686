//! What all the runs of a story have in common.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use stagecue_story::{Probe, ProbeSocket, Purpose};

use super::survey::{Follower, Survey};
use super::variables::Current;
use crate::catalog::blocks::Blocks;
use crate::document::limits;
use crate::program::Library;

pub(crate) struct Shared<G> {
    pub blocks: Rc<Blocks<G>>,
    pub current: Current,
    pub step_limit: Cell<u64>,
    socket: ProbeSocket,
    survey: RefCell<Option<Rc<Survey>>>,
}

impl<G> Shared<G> {
    pub(crate) fn new(blocks: Rc<Blocks<G>>, library: Library) -> Self {
        let (current, step_limit) =
            (Rc::new(Rc::new(library).into()), limits::DEFAULT_STEPS.into());
        Self { blocks, current, step_limit, socket: ProbeSocket::default(), survey: None.into() }
    }

    pub(crate) fn library(&self) -> Rc<Library> {
        self.current.borrow().clone()
    }

    pub(crate) fn attach_probe(&self, purpose: Purpose) -> Probe {
        self.survey.replace(Some(Rc::new(Survey::new(self.library(), purpose))));
        self.socket.attach(purpose)
    }

    pub(crate) fn detach_probe(&self) {
        self.survey.take();
        self.socket.detach();
    }

    #[inline]
    pub(super) fn follower(&self, library: &Rc<Library>) -> Option<Follower> {
        let probe = self.socket.probe()?;
        Some(Follower {
            probe,
            survey: self.survey.borrow().clone().filter(|it| it.is_of(library))?,
        })
    }
}
