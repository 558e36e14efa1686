//! What can be registered as a scene.

use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::error::Result;
use crate::codec::{decode, encode};
use crate::engine::order::Exit;
use crate::engine::registry::Start;
use crate::scene::handle::Scene;

/// An `async fn(Scene<G>) -> Result<T>` or `async fn(Scene<G>, A) -> Result<T>`, or a closure like
/// one. `Shape` only tells the two apart.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a scene for a `Director<{G}>`",
    note = "a scene is an `async fn(Scene<{G}>) -> stagecue::Result<T>`, with at most one more \
            parameter; gather several in a tuple or a struct",
    note = "in a closure, write the parameters' types: `|cx: Scene<{G}>| async move {{ … }}`"
)]
pub trait SceneFn<G, A, T, Shape>: sealed::Start<G, A, T, Shape> {}

mod sealed {
    use super::{Result, Scene};

    pub trait Start<G, A, T, Shape>: 'static {
        fn start(&self, cx: Scene<G>, args: A) -> impl Future<Output = Result<T>>;
    }

    impl<G, T, F, Fut> Start<G, (), T, fn()> for F
    where
        F: Fn(Scene<G>) -> Fut + 'static,
        Fut: Future<Output = Result<T>>,
    {
        fn start(&self, cx: Scene<G>, (): ()) -> impl Future<Output = Result<T>> {
            self(cx)
        }
    }

    impl<G, A, T, F, Fut> Start<G, A, T, fn(A)> for F
    where
        F: Fn(Scene<G>, A) -> Fut + 'static,
        Fut: Future<Output = Result<T>>,
    {
        fn start(&self, cx: Scene<G>, args: A) -> impl Future<Output = Result<T>> {
            self(cx, args)
        }
    }
}

#[diagnostic::do_not_recommend]
impl<G, A, T, Shape, F: sealed::Start<G, A, T, Shape>> SceneFn<G, A, T, Shape> for F {}

pub(super) fn erase<G, A, T, Shape>(scene: impl SceneFn<G, A, T, Shape>) -> Start
where
    G: 'static,
    A: DeserializeOwned + 'static,
    T: Serialize,
{
    let scene = Rc::new(scene);
    Box::new(move |context, args| {
        let (scene, args) = (scene.clone(), decode(args)?);
        Ok(Box::pin(async move {
            encode(&scene.start(Scene::new(context), args).await?).map(Exit::Done)
        }))
    })
}
