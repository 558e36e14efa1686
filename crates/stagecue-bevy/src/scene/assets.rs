//! Waiting for an asset, and keeping it for the run that asked.

use std::collections::BTreeMap;

use bevy_asset::{Asset, AssetPath, AssetServer, UntypedHandle};
use bevy_ecs::world::World;
use bevy_platform::collections::HashSet;
use stagecue::{Error, RunId};

use crate::SceneResult;
use crate::backstage::Backstage;

#[derive(Default)]
pub(crate) struct HeldAssets(BTreeMap<RunId, HashSet<UntypedHandle>>);

impl HeldAssets {
    pub(crate) fn release(&mut self, run: RunId) {
        self.0.remove(&run);
    }

    pub(crate) fn keep_only(&mut self, goes_on: impl Fn(RunId) -> bool) {
        self.0.retain(|run, _| goes_on(*run));
    }
}

pub(super) fn load<A: Asset>(
    world: &mut World,
    run: RunId,
    path: AssetPath<'static>,
) -> impl Future<Output = SceneResult> + use<A> {
    let loading = world.get_resource::<AssetServer>().cloned().map(|server| {
        let handle = server.load::<A>(path.clone());
        Backstage::of(world).assets.0.entry(run).or_default().insert(handle.clone().untyped());
        (server, handle)
    });
    async move {
        let (server, handle) =
            loading.ok_or_else(|| Error::failed("the app has no `AssetPlugin`"))?;
        let loaded = server.wait_for_asset(&handle).await;
        loaded.map_err(|error| Error::failed(format!("`{path}` did not load: {error}")))
    }
}
