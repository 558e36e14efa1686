//! Unsaved work, kept outside the project so that it outlives a kill.
//!
//! Each editor has one file of drafts, and holds a lock beside it for as long as it lives.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use stagecue_host::replace_file;

/// The unsaved text of one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Draft {
    pub path: String,
    /// What the disk had when it was written.
    pub stored: Option<String>,
    pub text: String,
}

#[derive(Serialize, Deserialize)]
struct Kept {
    root: String,
    drafts: Vec<Draft>,
}

#[derive(Debug)]
pub(crate) struct Shelf {
    root: String,
    file: PathBuf,
    _lock: File,
}

impl Shelf {
    /// Takes over the shelf of the latest editor of `root` that died, with its drafts, or else
    /// makes an empty one.
    pub(crate) fn claim(folder: &Path, root: &Path) -> io::Result<(Self, Vec<Draft>)> {
        fs::create_dir_all(folder)?;
        let root = root.display().to_string();
        let mut files = Vec::from_iter(fs::read_dir(folder)?.flatten().map(|entry| entry.path()));
        files.retain(|file| file.extension().is_some_and(|it| it == "lock"));
        files.sort();
        let mut empty = None;
        for lock_file in files.into_iter().rev() {
            let Ok(lock) = lock(&lock_file) else { continue };
            let file = lock_file.with_extension("json");
            match fs::read(&file).map(|bytes| serde_json::from_slice::<Kept>(&bytes)) {
                Ok(Ok(kept)) if kept.root == root => {
                    return Ok((Self { root, file, _lock: lock }, kept.drafts));
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => empty = Some((file, lock)),
                _ => {}
            }
        }
        if let Some((file, lock)) = empty {
            return Ok((Self { root, file, _lock: lock }, Vec::new()));
        }
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let file = folder.join(format!("{now}-{}.json", std::process::id()));
        Ok((Self { root, _lock: lock(&file.with_extension("lock"))?, file }, Vec::new()))
    }

    pub(crate) fn keep(&self, drafts: Vec<Draft>) -> io::Result<()> {
        if drafts.is_empty() {
            return if self.file.exists() { fs::remove_file(&self.file) } else { Ok(()) };
        }
        let bytes = serde_json::to_vec(&Kept { root: self.root.clone(), drafts })?;
        replace_file(&self.file, &bytes).map_err(io::Error::other)
    }
}

fn lock(file: &Path) -> io::Result<File> {
    let lock = File::options().create(true).append(true).open(file)?;
    lock.try_lock()?;
    Ok(lock)
}
