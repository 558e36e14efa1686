//! The scenes that a director knows by name.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::codec::{Encoded, decode, encode};
use crate::error::{ErrorKind, Result, contain};
use crate::play::SceneKey;
use crate::scene::Scene;
use crate::scene::order::Body;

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

type Prepare<G> = Box<dyn Fn(&Encoded) -> Result<Body<G>>>;

pub(crate) struct Registered<G> {
    pub(crate) name: Arc<str>,
    pub(crate) version: u32,
    prepare: Prepare<G>,
}

impl<G> Registered<G> {
    /// Decodes the arguments. None of the scene's code runs until the body is polled.
    pub(crate) fn body(&self, args: &Encoded) -> Result<Body<G>> {
        contain(|| (self.prepare)(args)).map_err(|error| {
            match error.kind() {
                ErrorKind::BadValue { reason } => {
                    ErrorKind::BadValue { reason: format!("its arguments: {reason}") }.into()
                }
                _ => error,
            }
            .in_scene(&self.name)
        })
    }
}

/// Cheap to clone, for the engine that a load builds on the side.
pub(crate) struct Registry<G>(Rc<HashMap<Arc<str>, Rc<Registered<G>>>>);

impl<G: 'static> Registry<G> {
    pub(crate) fn new() -> Self {
        Self(Rc::default())
    }

    pub(crate) fn register<A, T, Shape>(
        &mut self,
        name: &str,
        version: u32,
        scene: impl SceneFn<G, A, T, Shape>,
    ) -> Result<SceneKey<A, T>>
    where
        A: DeserializeOwned + 'static,
        T: Serialize,
    {
        let name: Arc<str> = name.into();
        let Entry::Vacant(vacant) = Rc::make_mut(&mut self.0).entry(name.clone()) else {
            let what = format!("a scene named `{name}` is already registered; use another name");
            return Err(ErrorKind::Taken { what }.into());
        };
        let scene = Rc::new(scene);
        let prepare: Prepare<G> = Box::new(move |args| {
            let (scene, args) = (scene.clone(), decode(args)?);
            Ok(Body::Async(Box::new(|cx| {
                Box::pin(async move { encode(&scene.start(cx, args).await?) })
            })))
        });
        vacant.insert(Rc::new(Registered { name: name.clone(), version, prepare }));
        Ok(SceneKey::new(name))
    }

    pub(crate) fn get(&self, name: &str) -> Result<Rc<Registered<G>>> {
        let missing = || {
            let is_alike = |known: &&Arc<str>| known.contains(name) || name.contains(&***known);
            let alike = self.0.keys().filter(is_alike).min();
            let hint = alike.map(|known| format!(" (did you mean `{known}`?)")).unwrap_or_default();
            ErrorKind::NotRegistered { what: format!("the scene `{name}`{hint}") }.into()
        };
        self.0.get(name).cloned().ok_or_else(missing)
    }
}

impl<G> Clone for Registry<G> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}
