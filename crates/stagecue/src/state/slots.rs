//! Named, typed state that outlives a run and is saved with the director.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::error::{Error, ErrorKind, Result, contain};
use crate::codec::{AsPacked, Encoded, decode, encode};

/// State that belongs to the story rather than to one run or to the game, such as visit counts.
///
/// ```
/// # use stagecue::{Director, Scene, State};
/// #[derive(Default, serde::Serialize, serde::Deserialize)]
/// struct Visits(u32);
///
/// impl State for Visits {
///     const NAME: &str = "visits";
/// }
///
/// async fn inn(cx: Scene) -> stagecue::Result {
///     cx.state(|visits: &mut Visits| visits.0 += 1).await;
///     Ok(())
/// }
///
/// let mut director = Director::new();
/// director.register_state::<Visits>()?;
/// let inn = director.register("inn", inn)?;
/// director.play(&inn)?;
/// director.settle(&mut ());
/// assert_eq!(director.states().get::<Visits>()?.0, 1);
/// # stagecue::Result::<()>::Ok(())
/// ```
pub trait State: Default + Serialize + DeserializeOwned + 'static {
    /// Its name in a save. Keep it for good.
    const NAME: &'static str;

    /// Called during a load or a reset, on the new value, with the value that it will replace.
    ///
    /// This is the place to carry over what is not saved, and to check what is.
    ///
    /// # Errors
    ///
    /// An error refuses the load.
    fn loaded(&mut self, previous: &Self) -> Result {
        let _ = previous;
        Ok(())
    }

    /// Asked during a load about a scene that is not registered: the name that it has now, if this
    /// slot can tell. That is how a story's file can be moved.
    fn scene_now(&self, saved: &str) -> Option<&str> {
        let _ = saved;
        None
    }
}

trait AnyState: Any {
    fn scene_now(&self, saved: &str) -> Option<&str>;
    fn name(&self) -> &'static str;
    /// What cannot be read back is refused. `proven` has been, so the same again need not be.
    fn encode(&self, proven: Option<&Encoded>) -> Result<Encoded>;
    fn successor(&self, saved: Option<&Encoded>) -> Result<Box<dyn AnyState>>;
}

impl<T: State> AnyState for T {
    fn scene_now(&self, saved: &str) -> Option<&str> {
        State::scene_now(self, saved)
    }

    fn name(&self) -> &'static str {
        T::NAME
    }

    fn encode(&self, proven: Option<&Encoded>) -> Result<Encoded> {
        let encoded = contain(|| match (encode(self)?, proven) {
            (encoded, Some(proven)) if AsPacked(&encoded) == AsPacked(proven) => Ok(proven.clone()),
            (encoded, _) => encoded.readable_as::<T>(),
        });
        encoded.map_err(naming::<T>)
    }

    fn successor(&self, saved: Option<&Encoded>) -> Result<Box<dyn AnyState>> {
        let next = contain(|| {
            let mut next = saved.map_or_else(|| Ok(T::default()), decode).map_err(naming::<T>)?;
            next.loaded(self)?;
            Ok(next)
        });
        Ok(Box::new(next.map_err(Error::into_mismatch)?))
    }
}

fn naming<T: State>(error: Error) -> Error {
    error.about(format_args!("state slot `{}`", T::NAME))
}

struct Slot {
    of: TypeId,
    state: Box<dyn AnyState>,
    kept: Kept,
}

enum Kept {
    /// The engine saves it in a way of its own.
    Apart,
    /// With what the latest save held of it.
    Here(Option<Encoded>),
}

/// A director's [`State`] slots.
pub struct States {
    /// There are few, so a search by type is quicker than a map.
    slots: Vec<Slot>,
    /// Loaded but not registered. Kept, so that the next save loses nothing.
    unclaimed: BTreeMap<String, Encoded>,
}

impl States {
    pub(crate) fn new() -> Self {
        Self { slots: Vec::new(), unclaimed: BTreeMap::new() }
    }

    /// The slot of type `T`.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::NotRegistered`] unless it was [registered](crate::Director::register_state).
    pub fn get<T: State>(&self) -> Result<&T> {
        let slot = self.slots.iter().find(|slot| slot.of == TypeId::of::<T>());
        let slot = slot.and_then(|slot| (&*slot.state as &dyn Any).downcast_ref());
        slot.ok_or_else(not_registered::<T>)
    }

    /// The slot of type `T`, to change it.
    ///
    /// # Errors
    ///
    /// As for [`get`](Self::get).
    #[inline]
    pub fn get_mut<T: State>(&mut self) -> Result<&mut T> {
        let slot = self.slots.iter_mut().find(|slot| slot.of == TypeId::of::<T>());
        let slot = slot.and_then(|slot| (&mut *slot.state as &mut dyn Any).downcast_mut());
        slot.ok_or_else(not_registered::<T>)
    }

    /// For a new director's own slots, which [`save`](Self::save) leaves out.
    pub(crate) fn with<T: State>(mut self) -> Self {
        self.slots.push(Slot {
            of: TypeId::of::<T>(),
            state: Box::<T>::default(),
            kept: Kept::Apart,
        });
        self
    }

    pub(crate) fn register<T: State>(&mut self) -> Result {
        if self.get::<T>().is_ok() {
            return Ok(());
        }
        if self.has(T::NAME) {
            let what = format!("the state slot `{}` belongs to another type; rename one", T::NAME);
            return Err(ErrorKind::Taken { what }.into());
        }
        let state = match self.unclaimed.get(T::NAME) {
            Some(saved) => T::default().successor(Some(saved))?,
            None => Box::new(T::default()),
        };
        self.unclaimed.remove(T::NAME);
        self.slots.push(Slot { of: TypeId::of::<T>(), state, kept: Kept::Here(None) });
        Ok(())
    }

    pub(crate) fn scene_now(&self, saved: &str) -> Option<&str> {
        self.slots.iter().find_map(|slot| slot.state.scene_now(saved))
    }

    fn has(&self, name: &str) -> bool {
        self.slots.iter().any(|slot| slot.state.name() == name)
    }

    pub(crate) fn save(&mut self) -> Result<BTreeMap<String, Encoded>> {
        let mut saved = self.unclaimed.clone();
        for Slot { state, kept, .. } in &mut self.slots {
            if let Kept::Here(latest) = kept {
                let encoded = state.encode(latest.as_ref())?;
                saved.insert(state.name().to_owned(), latest.insert(encoded).clone());
            }
        }
        Ok(saved)
    }

    /// The same slots, holding what was saved.
    pub(crate) fn successor(&self, saved: &BTreeMap<String, Encoded>) -> Result<Self> {
        let slots = self.slots.iter().map(|Slot { of, state, kept }| {
            let saved = saved.get(state.name());
            let kept = match kept {
                Kept::Apart => Kept::Apart,
                Kept::Here(_) => Kept::Here(saved.cloned()),
            };
            Ok(Slot { of: *of, state: state.successor(saved)?, kept })
        });
        let unclaimed = saved.iter().filter(|(name, _)| !self.has(name));
        Ok(Self {
            slots: slots.collect::<Result<_>>()?,
            unclaimed: unclaimed.map(|(name, value)| (name.clone(), value.clone())).collect(),
        })
    }
}

#[cold]
fn not_registered<T: State>() -> Error {
    ErrorKind::NotRegistered { what: format!("the state slot `{}`", T::NAME) }.into()
}

impl fmt::Debug for States {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.slots.iter().map(|slot| slot.state.name())).finish()
    }
}
