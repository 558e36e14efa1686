//! Files and saves on disk. `tests/conformance`, in the repository's root, plays each format through a session.

mod files;
mod saves;
