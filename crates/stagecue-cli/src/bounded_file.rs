//! Reading a file that may be of any size.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The most that is read of a file, in MiB.
#[derive(Clone, Copy)]
pub(crate) struct Limit(usize);

impl Limit {
    pub(crate) const STORY: Self = Self(64);
    pub(crate) const SAVE: Self = Self(1024);

    pub(crate) fn read(self, file: &Path) -> io::Result<Vec<u8>> {
        let bytes = self.read_start(file)?;
        self.check(&bytes).map(|()| bytes)
    }

    pub(crate) fn read_text(self, file: &Path) -> io::Result<String> {
        String::from_utf8(self.read(file)?).map_err(|_| io::Error::other("it is not UTF-8 text"))
    }

    /// Stops one byte past the limit, which is enough for [`check`](Self::check).
    pub(crate) fn read_start(self, file: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(file)?.take((self.0 << 20) as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub(crate) fn check(self, bytes: &[u8]) -> io::Result<()> {
        if bytes.len() > self.0 << 20 {
            return Err(io::Error::other(format!("it is over the limit of {} MiB", self.0)));
        }
        Ok(())
    }
}
