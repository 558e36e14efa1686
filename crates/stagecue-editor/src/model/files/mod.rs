//! The project's files: their text, its history, and keeping in step with the disk.

pub(crate) mod buffer;
pub(crate) mod drafts;
pub(crate) mod history;
pub(crate) mod kind;
pub(crate) mod lines;
pub(crate) mod patch;
pub(crate) mod snapshot;

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use stagecue_host::replace_file;
use stagecue_story::{FileError, Files};

use self::buffer::{Buffer, Stored};
use self::drafts::Draft;
use self::history::{History, Joining, Step};
use self::patch::Patch;
use self::snapshot::{Snapshot, Spot};
use super::refusal::Refusal;

/// Whose text to go on with, when a file has changed both here and on disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keep {
    /// The editor's. The next save replaces what is on disk.
    Mine,
    /// The disk's. An undo brings the editor's back.
    Theirs,
}

/// The files of a project, and those of them that are open.
#[derive(Debug)]
pub(crate) struct Workspace {
    root: PathBuf,
    paths: Arc<Vec<Arc<str>>>,
    buffers: BTreeMap<Arc<str>, Buffer>,
    history: History,
    changes: u64,
}

impl Workspace {
    pub(crate) fn new(root: PathBuf, paths: Vec<Arc<str>>) -> Self {
        let (buffers, history) = Default::default();
        Self { root, paths: paths.into(), buffers, history, changes: 0 }
    }

    /// The project's folder.
    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// Its stories, translations and settings, sorted.
    pub(crate) fn paths(&self) -> &[Arc<str>] {
        &self.paths
    }

    /// A file, if it is open.
    pub(crate) fn buffer(&self, path: &str) -> Option<&Buffer> {
        self.buffers.get(path)
    }

    /// The files that hold anything that the disk does not.
    pub(crate) fn unsaved(&self) -> impl Iterator<Item = &Arc<str>> {
        self.buffers.iter().filter(|(_, buffer)| buffer.is_unsaved()).map(|(path, _)| path)
    }

    /// A file that has changed both here and on disk.
    pub(crate) fn conflict(&self) -> Option<&Arc<str>> {
        self.buffers.iter().find(|(_, buffer)| buffer.rival.is_some()).map(|(path, _)| path)
    }

    /// Whether there is a step to take back.
    pub(crate) fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    /// Whether there is a step to make again.
    pub(crate) fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// The offset of a spot now, unless its text is gone.
    pub(crate) fn locate(&self, spot: &Spot) -> Option<usize> {
        self.buffer(&spot.path)
            .map_or(Some(spot.offset), |it| it.follow(spot.offset, spot.revision))
    }

    pub(crate) fn spot(&self, path: &Arc<str>, offset: usize) -> Spot {
        let revision = self.buffer(path).map(Buffer::revision).unwrap_or_default();
        Spot { path: path.clone(), offset, revision }
    }

    /// It grows whenever any file does change, here or on disk.
    pub(crate) fn changes(&self) -> u64 {
        self.changes
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        let open = self.buffers.iter();
        let open = open.map(|(path, it)| (path.clone(), (it.text().clone(), it.revision())));
        Snapshot { root: self.root.clone(), paths: self.paths.clone(), open: open.collect() }
    }

    pub(crate) fn open(&mut self, path: &Arc<str>) -> Result<&Buffer, Refusal> {
        if !self.buffers.contains_key(path) {
            let missing = || FileError::Missing { file: path.to_string() };
            let stored = self.read(path)?.ok_or_else(missing)?;
            self.buffers.insert(path.clone(), Buffer::new(Some(stored)));
        }
        Ok(&self.buffers[path])
    }

    /// Begins a file, which reaches the disk when it is saved.
    pub(crate) fn create(&mut self, path: &str, text: &str) -> Result<Arc<str>, Refusal> {
        let path = Arc::<str>::from(Files::resolve("", path)?);
        let is_open = self.buffer(&path).is_some_and(|it| !it.text().is_empty());
        if is_open || self.root.join(&*path).symlink_metadata().is_ok() {
            return Err(Refusal::FileExists(path));
        }
        self.buffers.entry(path.clone()).or_insert_with(|| Buffer::new(None));
        self.change(vec![(path.clone(), Patch::between("", text))], Joining::Alone);
        self.list(self.paths.to_vec());
        Ok(path)
    }

    /// Applies patches to open files, in order and as one step.
    pub(crate) fn change(&mut self, patches: Vec<(Arc<str>, Patch)>, joining: Joining) {
        let patches = patches.into_iter().filter(|(_, patch)| !patch.is_empty());
        let step = Step(patches.map(|(path, patch)| (path, patch.into())).collect());
        if self.apply(&step).is_some() {
            self.history.record(step, joining);
        }
    }

    /// Gives the files that it changed.
    pub(crate) fn undo(&mut self) -> Option<Vec<Arc<str>>> {
        self.history.undo().and_then(|step| self.apply(&step))
    }

    pub(crate) fn redo(&mut self) -> Option<Vec<Arc<str>>> {
        self.history.redo().and_then(|step| self.apply(&step))
    }

    fn apply(&mut self, step: &Step) -> Option<Vec<Arc<str>>> {
        for patches in step.0.chunk_by(|a, b| a.0 == b.0) {
            self.buffers.get_mut(&patches[0].0)?.apply(patches.iter().map(|(_, patch)| patch));
            self.changes += 1;
        }
        (!step.0.is_empty()).then(|| step.0.iter().map(|(path, _)| path.clone()).collect())
    }
}

/// # The disk
impl Workspace {
    /// Writes a file if it has changed, unless the disk has something that the writer has not seen.
    pub(crate) fn save(&mut self, path: &Arc<str>) -> Result<(), Refusal> {
        self.look_again(path)?;
        self.history.seal();
        let Some(buffer) = self.buffers.get_mut(path).filter(|it| it.is_unsaved()) else {
            return Ok(());
        };
        if buffer.rival.is_some() {
            return Err(Refusal::ChangedOnDisk(path.clone()));
        }
        let (file, stored) = (self.root.join(&**path), buffer.to_store());
        if let Some(folder) = file.parent() {
            std::fs::create_dir_all(folder)
                .map_err(|cause| Refusal::Folder(folder.into(), cause))?;
        }
        replace_file(&file, &stored.bytes())?;
        buffer.stored = Some(stored);
        Ok(())
    }

    /// Takes up what the disk now has. If that would lose unsaved work, it is a conflict instead.
    pub(crate) fn look_again(&mut self, path: &Arc<str>) -> Result<(), Refusal> {
        if !self.buffers.contains_key(path) {
            self.changes += 1;
            return Ok(());
        }
        let found = self.read(path)?;
        let Some(buffer) = self.buffers.get_mut(path) else { return Ok(()) };
        buffer.rival = None;
        if found == buffer.stored {
            return Ok(());
        }
        self.changes += 1;
        let text_of = |stored: &Option<Stored>| stored.as_ref().map(|it| it.text.clone());
        let is_news = text_of(&found) != text_of(&buffer.stored);
        match found {
            Some(found) if is_news && found.text != *buffer.text() => {
                let is_safe = !buffer.is_unsaved();
                buffer.rival = Some(found);
                if is_safe {
                    self.resolve(path, Keep::Theirs);
                }
            }
            found => buffer.stored = found,
        }
        Ok(())
    }

    pub(crate) fn resolve(&mut self, path: &Arc<str>, keep: Keep) {
        let Some(buffer) = self.buffers.get_mut(path) else { return };
        let Some(rival) = buffer.rival.take() else { return };
        let patch = (keep == Keep::Theirs).then(|| Patch::between(buffer.text(), &rival.text));
        buffer.stored = Some(rival);
        self.change(Vec::from_iter(patch.map(|patch| (path.clone(), patch))), Joining::Alone);
        self.history.seal();
        self.changes += 1;
    }

    /// Notes which files the disk has. Those that are open stay listed.
    pub(crate) fn list(&mut self, mut paths: Vec<Arc<str>>) {
        paths.extend(self.buffers.keys().cloned());
        paths.sort();
        paths.dedup();
        if paths != *self.paths {
            (self.paths, self.changes) = (paths.into(), self.changes + 1);
        }
    }

    pub(crate) fn drafts(&self) -> Vec<Draft> {
        let draft = |path: &Arc<str>| Draft {
            path: path.to_string(),
            stored: self.buffers[path].stored.as_ref().map(|it| it.text.to_string()),
            text: self.buffers[path].text().to_string(),
        };
        self.unsaved().map(draft).collect()
    }

    /// Opens a file as a killed editor had it, and then compares it with the disk.
    pub(crate) fn recover(&mut self, draft: &Draft) -> Result<(), Refusal> {
        let path = Arc::<str>::from(Files::resolve("", &draft.path)?);
        let stored = draft.stored.as_deref().map(|it| Stored::decode(&path, it.as_bytes()));
        let buffer = Buffer::new(stored.transpose().map_err(FileError::NotText)?);
        let patch = Patch::between(buffer.text(), &draft.text);
        self.buffers.insert(path.clone(), buffer);
        self.change(vec![(path.clone(), patch)], Joining::Alone);
        self.list(self.paths.to_vec());
        self.look_again(&path)
    }

    fn read(&self, path: &str) -> Result<Option<Stored>, FileError> {
        let (on_disk, file, mut bytes) = (self.root.join(path), path.to_owned(), Vec::new());
        let mut read = || {
            if !on_disk.metadata()?.is_file() {
                return Err(io::Error::other("it is not a regular file"));
            }
            let most = Files::FILE_BYTES as u64 + 1;
            std::fs::File::open(&on_disk)?.take(most).read_to_end(&mut bytes)
        };
        match read() {
            Ok(length) if length > Files::FILE_BYTES => Err(FileError::TooLarge { file }),
            Ok(_) => Stored::decode(path, &bytes).map(Some).map_err(FileError::NotText),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(FileError::Unreadable { file, cause }),
        }
    }
}
