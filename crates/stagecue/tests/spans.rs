//! The `tracing` feature. It has a process to itself, as a subscriber is set for all threads.

use std::sync::{Arc, Mutex};

use stagecue::{Director, Result, Scene, join, secs};
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

/// A span's name, parent and number of handles.
type Span = (&'static str, Option<u64>, usize);

#[derive(Clone, Default)]
struct Spans(Arc<Mutex<Vec<Span>>>);

impl Subscriber for Spans {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn new_span(&self, span: &Attributes<'_>) -> Id {
        let mut spans = self.0.lock().unwrap();
        spans.push((span.metadata().name(), span.parent().map(Id::into_u64), 1));
        Id::from_u64(spans.len() as u64)
    }

    fn clone_span(&self, id: &Id) -> Id {
        self.0.lock().unwrap()[id.into_u64() as usize - 1].2 += 1;
        id.clone()
    }

    fn try_close(&self, id: Id) -> bool {
        self.0.lock().unwrap()[id.into_u64() as usize - 1].2 -= 1;
        false
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &Event<'_>) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn a_run_has_a_span_and_each_step_one_within_it_for_as_long_as_they_last() -> Result {
    let (spans, mut director) = (Spans::default(), Director::new());
    tracing::subscriber::set_global_default(spans.clone()).unwrap();
    let scene = director.register("scene", async |cx: Scene| {
        cx.apply(|()| {});
        Ok(join(cx.wait(secs(2)), cx.wait(secs(1))).await)
    })?;
    director.play(scene)?;
    (0..2).for_each(|_| director.tick(secs(1), &mut ()));
    let step = |handles| ("step", Some(1), handles);
    assert_eq!(*spans.0.lock().unwrap(), [("run", None, 1), step(0), step(1), step(0)]);
    director.tick(secs(1), &mut ());
    assert!(spans.0.lock().unwrap().iter().all(|(.., handles)| *handles == 0));
    Ok(())
}
