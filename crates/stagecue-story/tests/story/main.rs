//! What every format shares.

mod files;
mod values;
