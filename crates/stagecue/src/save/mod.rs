//! A save, and the envelope that gives its format and guards its content.

mod fingerprint;
pub(crate) mod format;

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use self::format::SavedDirector;
use crate::codec::digest;
use crate::error::{Error, ErrorKind, Result};

const FORMAT: u64 = 1;

/// A first guess, which spares the text most of its growing.
const BYTES_PER_RUN: usize = 1000;

/// Everything that a director owns, between two ticks. Cheap to clone.
///
/// Write it with [`to_json`](Self::to_json), or make it a field of your own serde save, in any
/// format. Either way, store the game's state with it.
#[derive(Clone, PartialEq)]
pub struct Save(pub(crate) Arc<SavedDirector>);

#[derive(Serialize, Deserialize)]
struct Envelope<D> {
    format: u64,
    checksum: String,
    director: D,
}

impl<D: Serialize> Envelope<D> {
    fn around(director: D) -> Self {
        Self { format: FORMAT, checksum: checksum(&director), director }
    }

    fn is_intact(&self) -> bool {
        self.format == FORMAT && self.checksum == checksum(&self.director)
    }
}

fn checksum(director: &impl Serialize) -> String {
    format!("{:012x}", digest(director))
}

impl Save {
    /// The save as JSON text.
    pub fn to_json(&self) -> String {
        // This cannot fail: the format has only string keys, and users' values are JSON already.
        let mut text = Vec::with_capacity(BYTES_PER_RUN * (2 + self.0.runs.len()));
        let _infallible = serde_json::to_writer(&mut text, &Envelope::around(&*self.0));
        String::from_utf8(text).unwrap_or_default()
    }

    /// Reads what [`to_json`](Self::to_json) wrote, in this release or any earlier one.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::CorruptSave`] or [`ErrorKind::NewerSave`].
    pub fn from_json(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        // An intact save is read straight into its types. Any other is read again, with more care.
        let direct = serde_json::from_str::<Envelope<SavedDirector>>(text).ok();
        if let Some(envelope) = direct.filter(Envelope::is_intact) {
            return Ok(Self(Arc::new(envelope.director)));
        }
        let parsed = serde_json::from_str(text);
        Self::open(&parsed.map_err(|error| match error.is_eof() {
            true => Error::corrupt(format!("it is cut off ({error})")),
            false => Error::corrupt(format!("it is not JSON ({error})")),
        })?)
    }

    fn open(envelope: &Value) -> Result<Self> {
        let Some(format @ 1..) = envelope["format"].as_u64() else {
            return Err(Error::corrupt("it has no `format` number, so it is not a stagecue save"));
        };
        if format > FORMAT {
            return Err(ErrorKind::NewerSave { format, supported: FORMAT }.into());
        }
        let Some(director) = envelope.get("director") else {
            return Err(Error::corrupt("it has no `director`, so it is not a stagecue save"));
        };
        match envelope.get("checksum") {
            Some(Value::Null) => {}
            Some(sum) if *sum == checksum(director) => {}
            _ => {
                return Err(Error::corrupt(
                    "its content does not match its checksum; if you edited it on purpose, set \
                     `checksum` to null",
                ));
            }
        }
        Ok(Self(Arc::new(SavedDirector::deserialize(director).map_err(Error::corrupt)?)))
    }
}

/// A binary format such as bincode cannot hold free-form JSON, so it gets the text.
impl Serialize for Save {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            // As a `Value`, since that is how it is read back, whatever the format makes of enums.
            let director = serde_json::to_value(&self.0).map_err(serde::ser::Error::custom)?;
            Envelope::around(director).serialize(serializer)
        } else {
            self.to_json().serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Save {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = match deserializer.is_human_readable() {
            true => Value::deserialize(deserializer)?,
            false => Value::String(String::deserialize(deserializer)?),
        };
        // serde's own buffering, as for `flatten`, calls every format human-readable.
        let save = stored.as_str().map_or_else(|| Self::open(&stored), Self::from_json);
        save.map_err(serde::de::Error::custom)
    }
}

impl fmt::Debug for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_json())
    }
}
