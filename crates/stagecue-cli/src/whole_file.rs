//! Writing a file whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Writes beside the target and renames, so that a kill or a full disk leaves the old file whole.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A rename would replace a link, not the file that it points to.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let existing = fs::metadata(&path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    // A temporary file would be private to its owner; this one gets the usual permissions.
    let create = |draft: &Path| fs::File::create_new(draft);
    let mut draft = tempfile::Builder::new()
        .make_in(path.parent().unwrap_or(&path), create)
        .map_err(|error| io::Error::from(error.kind()))?;
    draft.write_all(bytes)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}
