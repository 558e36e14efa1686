//! Reading and writing whole files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use stagecue_story::Source;

use crate::error::Error;

/// The text of a file that is no part of a story, decoded as a story's files are.
///
/// # Errors
///
/// If it cannot be read, has more than `most_bytes`, or is not text.
pub fn read_text(file: &Path, most_bytes: usize) -> Result<String, Error> {
    let read = || {
        let (opened, mut bytes) = (File::open(file)?, Vec::new());
        let length = opened.metadata()?.len();
        if length > most_bytes as u64
            || opened.take(most_bytes as u64 + 1).read_to_end(&mut bytes)? > most_bytes
        {
            return Err(io::Error::other(format!(
                "it is over the limit of {} MiB",
                most_bytes >> 20
            )));
        }
        Ok(bytes)
    };
    let bytes = read().map_err(|cause| Error::Read { file: file.into(), cause })?;
    Ok(Source::decode(&file.display().to_string(), &bytes)?.into_text())
}

/// Writes a file in one step, so that a kill or a full disk leaves the old one whole. It keeps the
/// old one's permissions, and a link stays a link.
///
/// # Errors
///
/// If it cannot be written, is read-only, or is not a regular file.
pub fn replace_file(file: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || {
        let mut draft = draft(file)?;
        draft.write_all(bytes)?;
        draft.commit()
    };
    write().map_err(|cause| Error::Write { file: file.into(), cause })
}

/// Fails as [`replace_file`] would, but writes nothing.
pub(crate) fn check_writable(file: &Path) -> Result<(), Error> {
    let tried = draft(file).and_then(AtomicWriteFile::discard);
    tried.map_err(|cause| Error::Write { file: file.into(), cause })
}

fn draft(file: &Path) -> io::Result<AtomicWriteFile> {
    match fs::metadata(file) {
        Ok(old) if !old.is_file() => Err(io::Error::other("it is not a regular file")),
        Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        // A rename would replace a link, not the file that it points to.
        Ok(_) => AtomicWriteFile::open(fs::canonicalize(file)?),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        Err(_) => match fs::read_link(file) {
            Ok(target) => draft(&file.with_file_name("").join(target)),
            Err(_) => AtomicWriteFile::open(file),
        },
    }
}

/// Before `file` is [replaced](replace_file) by `new`, copies it to `FILE.bak`, or to `FILE.bak2` and so on if that
/// holds something else. It gives that path, unless there was nothing to lose.
///
/// # Errors
///
/// If the file cannot be read, or the copy cannot be written.
pub fn back_up(file: &Path, new: &[u8]) -> Result<Option<PathBuf>, Error> {
    if !file.is_file() {
        return Ok(None);
    }
    let old = fs::read(file).map_err(|cause| Error::Read { file: file.into(), cause })?;
    if old.is_empty() || old == new {
        return Ok(None);
    }
    check_writable(file)?;
    let mut number = 1;
    loop {
        let mut name = file.as_os_str().to_owned();
        name.push(if number == 1 { ".bak".to_owned() } else { format!(".bak{number}") });
        let copy = PathBuf::from(name);
        if copy.symlink_metadata().is_err() {
            // A link is whole at once and has the file's permissions, but not every disk has links.
            let linked = file.canonicalize().and_then(|real| fs::hard_link(real, &copy));
            return match linked.or_else(|_| fs::copy(file, &copy).map(drop)) {
                Ok(()) => Ok(Some(copy)),
                Err(cause) => Err(Error::Write { file: copy, cause }),
            };
        }
        if copy.is_file() && fs::read(&copy).is_ok_and(|kept| kept == old) {
            return Ok(Some(copy));
        }
        number += 1;
    }
}
