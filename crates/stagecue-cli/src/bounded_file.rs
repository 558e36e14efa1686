//! Reading a file that may be of any size.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const LARGEST: usize = 64 << 20;

/// Stops one byte past the limit, which is enough for [`check_size`].
pub(crate) fn read(file: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(file)?.take(LARGEST as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn check_size(bytes: &[u8]) -> Result<(), String> {
    if bytes.len() > LARGEST {
        return Err(format!("it is over the limit of {} MiB", LARGEST >> 20));
    }
    Ok(())
}
