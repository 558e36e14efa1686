//! A save, and the envelope that gives its format and guards its content.

use std::fmt;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::format::SavedDirector;
use super::migration::from_format_1;
use crate::base::error::{Error, ErrorKind, Result};
use crate::codec::{Encoded, Node, digest, write_summed};

const FORMAT: u64 = 2;

/// A first guess, which spares the text most of its growing.
const BYTES_PER_RUN: usize = 400;

/// Everything that a director owns, between two ticks. Cheap to clone.
///
/// Write it with [`to_json`](Self::to_json), or make it a field of your own serde save, in any
/// format, where it is that text as one string. Either way, store the game's state with it.
#[derive(Clone, PartialEq)]
pub struct Save(pub(crate) Arc<SavedDirector>);

#[derive(Deserialize)]
struct Envelope {
    format: u64,
    checksum: String,
    director: SavedDirector,
}

impl Envelope {
    fn is_intact(&self) -> bool {
        self.format == FORMAT && self.checksum == checksum(&self.director)
    }
}

fn checksum(director: &impl Serialize) -> String {
    spelled(digest(director))
}

fn spelled(digest: u64) -> String {
    format!("{digest:012x}")
}

/// All that comes before the director. Its length does not depend on the digest.
fn opening(digest: u64) -> String {
    format!(r#"{{"format":{FORMAT},"checksum":"{}","director":"#, spelled(digest))
}

impl Save {
    /// The save as JSON text.
    pub fn to_json(&self) -> String {
        let mut text = Vec::with_capacity(BYTES_PER_RUN * (2 + self.0.runs.len()));
        text.extend_from_slice(opening(0).as_bytes());
        // This cannot fail: the format has only string keys, and users' values are JSON already.
        let opening = opening(write_summed(&mut text, &*self.0).unwrap_or_default());
        text[..opening.len()].copy_from_slice(opening.as_bytes());
        text.push(b'}');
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
        let direct = serde_json::from_str::<Envelope>(text).ok();
        if let Some(envelope) = direct.filter(Envelope::is_intact) {
            return Ok(Self(Arc::new(envelope.director)));
        }
        let parsed = serde_json::from_str::<Encoded>(text).map_err(|error| match error.is_eof() {
            true => Error::corrupt(format!("it is cut off ({error})")),
            false => Error::corrupt(format!("it is not JSON ({error})")),
        });
        Self::open(parsed?.node())
    }

    fn open(envelope: Node<'_>) -> Result<Self> {
        let Some(Node::Unsigned(format @ 1..)) = envelope.field("format") else {
            return Err(Error::corrupt("it has no `format` number, so it is not a stagecue save"));
        };
        if format > FORMAT {
            return Err(ErrorKind::NewerSave { format, supported: FORMAT }.into());
        }
        let Some(director) = envelope.field("director") else {
            return Err(Error::corrupt("it has no `director`, so it is not a stagecue save"));
        };
        match envelope.field("checksum") {
            Some(Node::Null) => {}
            Some(Node::Text(sum)) if sum == checksum(&director) => {}
            _ => {
                return Err(Error::corrupt(
                    "its content does not match its checksum; if you edited it on purpose, set \
                     `checksum` to null",
                ));
            }
        }
        let director = match format {
            1 => from_format_1(read(director)?).map_err(|error| match error.kind() {
                ErrorKind::CorruptSave { .. } => error,
                other => Error::corrupt(other),
            }),
            _ => read(director),
        };
        Ok(Self(Arc::new(director?)))
    }
}

/// Through text, which keeps the `$` tags and the order of keys in users' values.
fn read<T: DeserializeOwned>(director: Node<'_>) -> Result<T> {
    serde_json::to_string(&director).and_then(|text| serde_json::from_str(&text)).map_err(|error| {
        // Its line and column are in that text, and not in the file.
        let message = error.to_string();
        Error::corrupt(message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause))
    })
}

/// As text, which every format can hold and none will reorder or round.
impl Serialize for Save {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_json())
    }
}

impl<'de> Deserialize<'de> for Save {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // In a readable format, format 1 was a map.
        let save = if deserializer.is_human_readable() {
            match Encoded::deserialize(deserializer)?.node() {
                Node::Text(text) => Self::from_json(text),
                envelope => Self::open(envelope),
            }
        } else {
            Self::from_json(&String::deserialize(deserializer)?)
        };
        save.map_err(serde::de::Error::custom)
    }
}

impl fmt::Debug for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_json())
    }
}
