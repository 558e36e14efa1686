//! The executor's behaviour, through its public API.

mod allocation;
mod combinators;
mod tasks;
mod time;
mod wakes;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

const FRAME: Duration = Duration::from_millis(10);

/// What happened, in order.
#[derive(Clone, Default)]
struct Trace(Rc<RefCell<Vec<String>>>);

impl Trace {
    fn note(&self, event: impl ToString) {
        self.0.borrow_mut().push(event.to_string());
    }

    fn take(&self) -> Vec<String> {
        self.0.take()
    }

    fn on_drop(&self, event: &'static str) -> OnDrop<impl FnMut() + use<>> {
        let trace = self.clone();
        OnDrop(move || trace.note(event))
    }
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}
