//! A story's files, fetched through the asset server.
//!
//! A format reads its files at once, and learns from each which others it needs. The asset server
//! takes its time. So a file that is not here yet is asked for and reported as unreadable, and the
//! story is read again when it has come.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AssetPath, AssetServer, LoadContext};
use bevy_ecs::world::World;
use bevy_reflect::TypePath;
use futures::{AsyncReadExt, StreamExt};
use stagecue_story::Files;

use super::fetch::Fetch;
use super::root::Root;

/// Its bytes alone, as its format may hold closures that cannot leave the main thread.
#[derive(Asset, TypePath, Clone, PartialEq)]
pub(super) struct StoryFile(Arc<Vec<u8>>);

/// It claims no extension, so `.json` stays free for the game's own loaders.
#[derive(TypePath)]
pub(super) struct StoryFileLoader;

impl AssetLoader for StoryFileLoader {
    type Asset = StoryFile;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> io::Result<StoryFile> {
        let mut bytes = Vec::new();
        // One byte more is enough for `Files` to refuse it.
        reader.take(Files::FILE_BYTES as u64 + 1).read_to_end(&mut bytes).await?;
        Ok(StoryFile(bytes.into()))
    }
}

/// The path of every file below a root, for a project that names its files by a pattern.
#[derive(Asset, TypePath, Clone, PartialEq)]
pub(super) struct Listing(Arc<Vec<String>>);

async fn list(server: AssetServer, root: Root) -> io::Result<Listing> {
    let reader = server.get_source(root.source).map_err(io::Error::other)?.reader();
    let (mut paths, mut folders) = (Vec::new(), vec![PathBuf::from(&root.folder)]);
    while let Some(folder) = folders.pop() {
        let mut entries = reader.read_directory(&folder).await.map_err(io::Error::other)?;
        while let Some(path) = entries.next().await {
            if path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) {
                continue;
            }
            match reader.is_directory(&path).await {
                Ok(true) => folders.push(path),
                Ok(false) => {
                    let path = path.to_string_lossy().replace('\\', "/");
                    paths.extend(path.strip_prefix(&root.folder).map(str::to_owned));
                }
                // A link to nothing is no file of the story's.
                Err(_) => {}
            }
        }
    }
    Ok(Listing(paths.into()))
}

/// The files that stories have asked for below one root. A clone shares them.
#[derive(Clone)]
pub(super) struct Shelf(Rc<RefCell<Contents>>);

struct Contents {
    server: AssetServer,
    root: Root,
    files: BTreeMap<String, Fetch<StoryFile>>,
    listing: Option<Fetch<Listing>>,
}

impl PartialEq for Shelf {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Shelf {
    pub(super) fn new(server: AssetServer, root: Root) -> Self {
        Self(Rc::new(Contents { server, root, files: BTreeMap::new(), listing: None }.into()))
    }

    pub(super) fn is_at(&self, root: &Root) -> bool {
        self.0.borrow().root == *root
    }

    pub(super) fn files(&self) -> Files {
        let (reading, listing) = (self.clone(), self.clone());
        Files::from_fns(move |path| reading.read(path), move || listing.list())
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let Contents { server, root, files, .. } = &mut *self.0.borrow_mut();
        let fetch = || {
            let path = AssetPath::from_path_buf(format!("{}{path}", root.folder).into());
            Fetch::new(server.load(path.with_source(root.source.clone())))
        };
        files.entry(path.to_owned()).or_insert_with(fetch).get().map(|file| file.0.to_vec())
    }

    fn list(&self) -> io::Result<Vec<String>> {
        let Contents { server, root, listing, .. } = &mut *self.0.borrow_mut();
        let fetch = || Fetch::new(server.add_async(list(server.clone(), root.clone())));
        listing.get_or_insert_with(fetch).get().map(|listing| listing.0.to_vec())
    }

    /// Takes in what has come, and gives the paths of the files that have been edited.
    pub(super) fn refresh(&self, world: &World) -> BTreeSet<String> {
        let Contents { files, listing, .. } = &mut *self.0.borrow_mut();
        listing.iter_mut().for_each(|listing| _ = listing.refresh(world));
        let edited =
            files.iter_mut().filter_map(|(path, file)| file.refresh(world).then(|| path.clone()));
        let edited = BTreeSet::from_iter(edited);
        if !edited.is_empty() {
            // The edit may lead to a new file.
            *listing = None;
        }
        edited
    }

    pub(super) fn is_fetching(&self) -> bool {
        let Contents { files, listing, .. } = &*self.0.borrow();
        files.values().any(Fetch::is_coming) || listing.as_ref().is_some_and(Fetch::is_coming)
    }
}
