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

use bevy_asset::io::{AssetReaderError, AssetSourceId, Reader};
use bevy_asset::{
    Asset, AssetLoadError, AssetLoader, AssetPath, AssetServer, Assets, Handle, LoadContext,
    LoadState,
};
use bevy_ecs::world::World;
use bevy_reflect::TypePath;
use futures::{AsyncReadExt, StreamExt};
use stagecue_story::Files;

/// Its bytes alone, as its format may hold closures that cannot leave the main thread.
#[derive(Asset, TypePath)]
pub(super) struct StoryFile(Arc<[u8]>);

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

/// The path of every file of an asset source, for a project that names its files by a pattern.
#[derive(Asset, TypePath)]
pub(super) struct Listing(Arc<[String]>);

async fn list(server: AssetServer, source: AssetSourceId<'static>) -> io::Result<Listing> {
    let reader = server.get_source(source).map_err(io::Error::other)?.reader();
    let (mut paths, mut folders) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(folder) = folders.pop() {
        let mut entries = reader.read_directory(&folder).await.map_err(io::Error::other)?;
        while let Some(path) = entries.next().await {
            if path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) {
                continue;
            }
            match reader.is_directory(&path).await {
                Ok(true) => folders.push(path),
                Ok(false) => paths.push(path.to_string_lossy().replace('\\', "/")),
                // A link to nothing is no file of the story's.
                Err(_) => {}
            }
        }
    }
    paths.sort_unstable();
    Ok(Listing(paths.into()))
}

struct Fetch<A: Asset, T> {
    handle: Handle<A>,
    /// `None` until it has come or failed.
    content: Option<Result<Arc<[T]>, Arc<AssetLoadError>>>,
}

impl<A: Asset, T: Clone + PartialEq> Fetch<A, T> {
    fn get(&self) -> io::Result<Vec<T>> {
        match &self.content {
            Some(Ok(content)) => Ok(content.to_vec()),
            Some(Err(error)) => Err(match **error {
                AssetLoadError::AssetReaderError(AssetReaderError::NotFound(_)) => {
                    io::ErrorKind::NotFound.into()
                }
                _ => io::Error::other(error.clone()),
            }),
            None => Err(io::ErrorKind::WouldBlock.into()),
        }
    }

    /// Tells whether it has changed since it first came.
    fn refresh(&mut self, world: &World, content: fn(&A) -> &Arc<[T]>) -> bool {
        let latest = world.resource::<Assets<A>>().get(&self.handle).map(content);
        match (latest, &self.content) {
            (Some(latest), Some(Ok(known))) if Arc::ptr_eq(latest, known) => false,
            (Some(latest), _) => {
                let before = self.content.replace(Ok(latest.clone()));
                before.is_some_and(|before| !before.is_ok_and(|before| before == *latest))
            }
            (None, Some(_)) => false,
            (None, None) => {
                let state = world.resource::<AssetServer>().load_state(&self.handle);
                if let LoadState::Failed(error) = state {
                    self.content = Some(Err(error));
                }
                false
            }
        }
    }
}

/// The files that stories have asked one asset source for. A clone shares them.
#[derive(Clone)]
pub(super) struct Shelf(Rc<RefCell<Contents>>);

struct Contents {
    server: AssetServer,
    source: AssetSourceId<'static>,
    files: BTreeMap<String, Fetch<StoryFile, u8>>,
    listing: Option<Fetch<Listing, String>>,
}

impl Shelf {
    pub(super) fn new(server: AssetServer, source: AssetSourceId<'static>) -> Self {
        let contents = Contents { server, source, files: BTreeMap::new(), listing: None };
        Self(Rc::new(contents.into()))
    }

    pub(super) fn source(&self) -> AssetSourceId<'static> {
        self.0.borrow().source.clone()
    }

    pub(super) fn files(&self) -> Files {
        let (reading, listing) = (self.clone(), self.clone());
        Files::from_fns(move |path| reading.read(path), move || listing.list())
    }

    pub(super) fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let Contents { server, source, files, .. } = &mut *self.0.borrow_mut();
        let fetch = || {
            let path = AssetPath::from_path_buf(path.into()).with_source(source.clone());
            Fetch { handle: server.load(path), content: None }
        };
        files.entry(path.to_owned()).or_insert_with(fetch).get()
    }

    fn list(&self) -> io::Result<Vec<String>> {
        let Contents { server, source, listing, .. } = &mut *self.0.borrow_mut();
        let fetch = || Fetch {
            handle: server.add_async(list(server.clone(), source.clone())),
            content: None,
        };
        listing.get_or_insert_with(fetch).get()
    }

    /// Takes in what has come, and gives the paths of the files that have been edited.
    pub(super) fn refresh(&self, world: &World) -> BTreeSet<String> {
        let Contents { files, listing, .. } = &mut *self.0.borrow_mut();
        listing.iter_mut().for_each(|listing| _ = listing.refresh(world, |it| &it.0));
        let edited = files
            .iter_mut()
            .filter_map(|(path, file)| file.refresh(world, |it| &it.0).then(|| path.clone()));
        let edited = BTreeSet::from_iter(edited);
        if !edited.is_empty() {
            // The edit may lead to a new file.
            *listing = None;
        }
        edited
    }

    pub(super) fn is_fetching(&self) -> bool {
        let Contents { files, listing, .. } = &*self.0.borrow();
        files.values().any(|file| file.content.is_none())
            || listing.as_ref().is_some_and(|listing| listing.content.is_none())
    }
}
