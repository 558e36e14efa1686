//! The general executors, behind one trait.

use std::future::poll_fn;
use std::task::Poll;

use futures::executor::{LocalPool, LocalSpawner};
use futures::task::LocalSpawnExt;

pub(crate) trait Runtime {
    fn new() -> Self;
    fn spawn(&self, task: impl Future<Output = ()> + 'static);
    /// Polls every task that is ready. `is_done` is for one that cannot tell when it has.
    fn run(&mut self, is_done: impl Fn() -> bool);
}

pub(crate) struct AsyncExecutor(async_executor::LocalExecutor<'static>);

impl Runtime for AsyncExecutor {
    fn new() -> Self {
        Self(async_executor::LocalExecutor::new())
    }

    fn spawn(&self, task: impl Future<Output = ()> + 'static) {
        self.0.spawn(task).detach();
    }

    fn run(&mut self, _: impl Fn() -> bool) {
        while self.0.try_tick() {}
    }
}

pub(crate) struct Edge(edge_executor::LocalExecutor<'static, edge_executor::UnboundQueue>);

impl Runtime for Edge {
    fn new() -> Self {
        Self(edge_executor::LocalExecutor::new())
    }

    fn spawn(&self, task: impl Future<Output = ()> + 'static) {
        self.0.spawn(task).detach();
    }

    fn run(&mut self, _: impl Fn() -> bool) {
        while self.0.try_tick() {}
    }
}

pub(crate) struct Pool(LocalPool, LocalSpawner);

impl Runtime for Pool {
    fn new() -> Self {
        let pool = LocalPool::new();
        let spawner = pool.spawner();
        Self(pool, spawner)
    }

    fn spawn(&self, task: impl Future<Output = ()> + 'static) {
        self.1.spawn_local(task).expect("the pool is there");
    }

    fn run(&mut self, _: impl Fn() -> bool) {
        self.0.run_until_stalled();
    }
}

pub(crate) struct Tokio(tokio::task::LocalSet, tokio::runtime::Runtime);

impl Runtime for Tokio {
    fn new() -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread().build();
        Self(tokio::task::LocalSet::new(), runtime.expect("it needs no driver"))
    }

    fn spawn(&self, task: impl Future<Output = ()> + 'static) {
        self.0.spawn_local(task);
    }

    fn run(&mut self, is_done: impl Fn() -> bool) {
        let done = poll_fn(|cx| {
            if is_done() {
                return Poll::Ready(());
            }
            cx.waker().wake_by_ref();
            Poll::Pending
        });
        self.0.block_on(&self.1, done);
    }
}
