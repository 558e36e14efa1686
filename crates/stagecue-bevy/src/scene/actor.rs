//! What a scene can do with one actor.

use std::any::type_name;
use std::time::Duration;

use bevy_curve::Curve;
use bevy_curve::easing::{Ease, EaseFunction};
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;
use serde::Serialize;
use serde::de::DeserializeOwned;
use stagecue::{CommandEnd, Error, Guard, Step};

use crate::arbiter::Understudy;
use crate::{Actor, Arbiter, Cx, SceneResult};

/// The steps that act on one [`Actor`], from [`cx.actor`](crate::StagecueScene::actor).
///
/// Each looks the actor up whenever it acts. If it is not there, or is despawned in mid-step, the step
/// gives `ErrorKind::Missing`, which the scene can handle.
#[derive(Clone, Debug)]
pub struct SceneActor {
    cx: Cx,
    id: Actor,
}

impl SceneActor {
    pub(super) fn new(cx: &Cx, id: Actor) -> Self {
        Self { cx: cx.named(id.as_str()), id }
    }

    /// Reads or changes its entity, and gives the closure's result. It costs no frame.
    #[track_caller]
    pub fn with<T: Serialize + DeserializeOwned + 'static>(
        &self,
        work: impl FnOnce(&mut EntityWorldMut) -> T + 'static,
    ) -> Step<SceneResult<T>> {
        let id = self.id.clone();
        self.cx.with(move |world| Ok(work(&mut world.entity_mut(id.find(world)?))))
    }

    /// Gives it components.
    #[track_caller]
    pub fn insert(&self, bundle: impl Bundle) -> Step<SceneResult> {
        self.with(|entity| _ = entity.insert(bundle))
    }

    /// Despawns it, with its children.
    #[track_caller]
    pub fn despawn(&self) -> Step<SceneResult> {
        let id = self.id.clone();
        self.cx.with(move |world| id.find(world).map(|entity| _ = world.despawn(entity)))
    }

    /// Moves its `Transform` to exactly `target`.
    #[track_caller]
    pub fn move_to(&self, target: Vec3, time: Duration, ease: EaseFunction) -> Step<SceneResult> {
        self.tween_to(|it: &mut Transform| &mut it.translation, target, time, ease)
    }

    /// Turns its `Transform` to exactly `target`, by the shorter way.
    #[track_caller]
    pub fn turn_to(&self, target: Quat, time: Duration, ease: EaseFunction) -> Step<SceneResult> {
        self.tween_to(|it: &mut Transform| &mut it.rotation, target, time, ease)
    }

    /// Scales its `Transform` to exactly `target`.
    #[track_caller]
    pub fn scale_to(&self, target: Vec3, time: Duration, ease: EaseFunction) -> Step<SceneResult> {
        self.tween_to(|it: &mut Transform| &mut it.scale, target, time, ease)
    }

    /// Eases a field of any of its components, from what it is now to exactly `target`.
    #[track_caller]
    pub fn tween_to<C, V>(
        &self,
        field: impl Fn(&mut C) -> &mut V + Clone + 'static,
        target: V,
        time: Duration,
        ease: EaseFunction,
    ) -> Step<SceneResult>
    where
        C: Component<Mutability = Mutable>,
        V: Ease + Clone + Serialize + DeserializeOwned + 'static,
    {
        let (id, read) = (self.id.clone(), field.clone());
        let start = move |world: &mut World| Ok(read(component(&id, world)?).clone());
        let id = self.id.clone();
        self.cx.try_tween(time, start, move |world, from: &V, fraction| {
            *field(component(&id, world)?) = if fraction < 1.0 {
                let path = V::interpolating_curve_unbounded(from.clone(), target.clone());
                path.sample_unchecked(ease.sample_clamped(fraction))
            } else {
                target.clone()
            };
            Ok(())
        })
    }

    /// Claims `value` on its [`Arbiter`], until the guard is dropped or the actor is despawned.
    ///
    /// # Errors
    ///
    /// If the actor, its arbiter or the [`ArbiterPlugin`](crate::ArbiterPlugin) is missing.
    #[track_caller]
    pub fn hold<T, P>(
        &self,
        value: T,
        priority: P,
    ) -> impl Future<Output = SceneResult<Guard>> + use<T, P>
    where
        T: Send + Sync + 'static,
        P: Ord + Copy + Send + Sync + 'static,
    {
        let (is_there, id) = (self.has_arbiter::<T, P>(), self.id.clone());
        let guard = self.cx.hold(move |world| arbiter(&id, world), value, priority);
        async { is_there.await.map(|()| guard) }
    }

    /// Sends its [`Arbiter`] a one-shot command, and tells how that ended. Skip completes it.
    ///
    /// # Errors
    ///
    /// If the actor, its arbiter or the [`ArbiterPlugin`](crate::ArbiterPlugin) is missing.
    #[track_caller]
    pub fn command<T, P>(
        &self,
        value: T,
        priority: P,
    ) -> impl Future<Output = SceneResult<CommandEnd>> + use<T, P>
    where
        T: PartialEq + Send + Sync + 'static,
        P: Ord + Copy + Send + Sync + 'static,
    {
        let (is_there, id, actor) = (self.has_arbiter::<T, P>(), self.id.clone(), self.clone());
        let end = self.cx.command(move |world| arbiter(&id, world), value, priority);
        async move {
            is_there.await?;
            match end.await {
                // A despawn rescinds it too.
                end @ CommandEnd::Rescinded => actor.has_arbiter::<T, P>().await.map(|()| end),
                end => Ok(end),
            }
        }
    }

    #[track_caller]
    fn has_arbiter<T, P>(&self) -> Step<SceneResult>
    where
        T: Send + Sync + 'static,
        P: Send + Sync + 'static,
    {
        let id = self.id.clone();
        self.cx.with(move |world| {
            if !world.contains_resource::<Understudy<T, P>>() {
                let (value, priority) = (type_name::<T>(), type_name::<P>());
                let advice = format!("the app has no `ArbiterPlugin::<{value}, {priority}>`");
                return Err(Error::failed(advice));
            }
            component::<Arbiter<T, P>>(&id, world).map(drop)
        })
    }
}

fn component<'w, C: Component<Mutability = Mutable>>(
    id: &Actor,
    world: &'w mut World,
) -> SceneResult<&'w mut C> {
    world.get_mut(id.find(world)?).map(Mut::into_inner).ok_or_else(|| id.lacks::<C>())
}

fn arbiter<'w, T, P>(id: &Actor, world: &'w mut World) -> &'w mut stagecue::Arbiter<T, P>
where
    T: Send + Sync + 'static,
    P: Send + Sync + 'static,
{
    let entity = id.find(world).ok().filter(|it| world.get::<Arbiter<T, P>>(*it).is_some());
    match entity {
        Some(entity) => world.get_mut::<Arbiter<T, P>>(entity).expect("it is there").into_inner(),
        None => {
            &mut world.get_resource_or_insert_with(|| Understudy(Arbiter::default())).into_inner().0
        }
    }
}
