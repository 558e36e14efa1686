//! Finding a story's root as the `stagecue` command does, so that ids and translations agree.

use std::convert::Infallible;
use std::path::Path;

use bevy_asset::io::AssetSourceId;
use bevy_asset::{Asset, AssetServer};
use bevy_ecs::world::World;
use bevy_reflect::TypePath;
use stagecue_host::ProjectFile;
use stagecue_story::Files;

use super::fetch::Fetch;

/// The folder that a story's paths start from.
#[derive(Asset, TypePath, Clone, PartialEq)]
pub(super) struct Root {
    pub(super) source: AssetSourceId<'static>,
    /// Empty, or with a slash at its end.
    pub(super) folder: String,
}

/// A story that has been added, and whose root is being looked for.
pub(super) struct Search {
    /// As the game wrote it.
    pub(super) name: String,
    /// From the top of its asset source.
    path: String,
    root: Fetch<Root>,
}

impl Search {
    pub(super) fn new(server: &AssetServer, name: &str) -> Self {
        // Not `AssetPath::parse`, to which a `#` in a file's name would begin a label.
        let (source, path) = match name.split_once("://") {
            Some((source, path)) => (AssetSourceId::from(source.to_owned()), path),
            None => (AssetSourceId::Default, name),
        };
        // One that leaves its source is refused when it is read.
        let inside = Files::resolve("", path).ok();
        let found = find(server.clone(), source, inside.clone().unwrap_or_default());
        let path = inside.unwrap_or_else(|| path.to_owned());
        Self { name: name.to_owned(), path, root: Fetch::new(server.add_async(found)) }
    }

    /// The root, and the story's path from there.
    pub(super) fn outcome(&mut self, world: &World) -> Option<(Root, String)> {
        self.root.refresh(world);
        let root = self.root.get().ok()?;
        Some((root.clone(), self.path[root.folder.len()..].to_owned()))
    }
}

async fn find(
    server: AssetServer,
    source: AssetSourceId<'static>,
    path: String,
) -> Result<Root, Infallible> {
    let ends = path.rmatch_indices('/').map(|(slash, _)| slash + 1).chain([0]);
    let folders = Vec::from_iter(ends.map(|end| path[..end].to_owned()));
    // Through its reader, as the server would log each file that is not there.
    if let Ok(assets) = server.get_source(source.clone()) {
        for folder in &folders {
            let project = Path::new(folder).join(ProjectFile::PATH);
            if assets.reader().read(&project).await.is_ok() {
                return Ok(Root { source, folder: folder.clone() });
            }
        }
    }
    Ok(Root { source, folder: folders[0].clone() })
}
