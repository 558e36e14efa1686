//! A thread that answers requests in turn.

use std::fmt;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::JoinHandle;

/// Tells the window that an answer has come.
pub(crate) type Wake = Arc<dyn Fn() + Send + Sync>;

pub(crate) struct Worker<Request, Answer> {
    requests: Sender<Request>,
    answers: Receiver<(usize, Answer)>,
    unanswered: usize,
    thread: JoinHandle<()>,
}

impl<Request: Send + 'static, Answer: Send + 'static> Worker<Request, Answer> {
    /// `begin` runs on the new thread, and gives what answers all the requests that have piled up.
    pub(crate) fn new<F: FnMut(Vec<Request>) -> Answer>(
        wake: &Wake,
        begin: impl FnOnce() -> F + Send + 'static,
    ) -> Self {
        let ((requests, inbox), (outbox, answers), wake) =
            (mpsc::channel(), mpsc::channel(), wake.clone());
        let thread = std::thread::spawn(move || {
            let mut answer = begin();
            while let Ok(first) = inbox.recv() {
                let pile = Vec::from_iter([first].into_iter().chain(inbox.try_iter()));
                if outbox.send((pile.len(), answer(pile))).is_ok() {
                    wake();
                }
            }
        });
        Self { requests, answers, unanswered: 0, thread }
    }

    /// A worker to which only the latest request matters.
    pub(crate) fn latest(
        wake: &Wake,
        mut answer: impl FnMut(Request) -> Answer + Send + 'static,
    ) -> Self {
        Self::new(wake, || move |mut pile: Vec<Request>| answer(pile.swap_remove(pile.len() - 1)))
    }

    pub(crate) fn ask(&mut self, request: Request) {
        self.unanswered += usize::from(self.requests.send(request).is_ok());
    }

    pub(crate) fn next_answer(&mut self) -> Option<Answer> {
        match self.answers.try_recv() {
            Ok((count, answer)) => {
                self.unanswered -= count;
                return Some(answer);
            }
            Err(TryRecvError::Disconnected) => self.unanswered = 0,
            Err(TryRecvError::Empty) => {}
        }
        None
    }

    pub(crate) fn latest_answer(&mut self) -> Option<Answer> {
        std::iter::from_fn(|| self.next_answer()).last()
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.unanswered > 0
    }

    /// Waits until all that was asked is done.
    pub(crate) fn finish(self) {
        drop(self.requests);
        // A panic has told its own story.
        let _ = self.thread.join();
    }
}

impl<Request, Answer> fmt::Debug for Worker<Request, Answer> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Worker").field("unanswered", &self.unanswered).finish_non_exhaustive()
    }
}
