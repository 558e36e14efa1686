//! The outer layer of an export: its JSON and its version.

use std::collections::BTreeMap;

use bladeink::story::{INK_VERSION_CURRENT as NEWEST, INK_VERSION_MINIMUM_COMPATIBLE as OLDEST};
use serde::Deserialize;
use serde_json::Value as Json;

use super::{HOW_TO_EXPORT, LoadError};

/// What Inky's export for the web puts before the JSON.
const WEB_PREFIX: &str = "var storyContent =";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Document {
    pub ink_version: i32,
    pub root: Json,
    #[serde(default)]
    pub list_defs: BTreeMap<String, BTreeMap<String, i32>>,
}

/// Read first, since the rest of another version may be laid out in another way.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    ink_version: i32,
}

impl Document {
    pub(super) fn parse(text: &str) -> Result<Self, LoadError> {
        let mut text = text.trim_start_matches('\u{feff}');
        if let Some(rest) = text.trim_start().strip_prefix(WEB_PREFIX) {
            text = rest.trim_end().trim_end_matches(';');
        }
        if !text.contains("\"inkVersion\"") {
            let what = "it is not an exported ink story, and ink source cannot be played as it is";
            return Err(LoadError(format!("{what}; {HOW_TO_EXPORT}")));
        }
        match serde_json::from_str::<Header>(text).map_err(LoadError::damaged)?.ink_version {
            version @ ..OLDEST => Err(LoadError(format!(
                "the export is too old: it has ink version {version}, and {OLDEST} to {NEWEST} can \
                 be played; {HOW_TO_EXPORT}"
            ))),
            OLDEST..=NEWEST => serde_json::from_str(text).map_err(LoadError::damaged),
            version => Err(LoadError(format!(
                "the export is too new: it has ink version {version}, and {OLDEST} to {NEWEST} can \
                 be played; export it as JSON with ink 1.1 or 1.2"
            ))),
        }
    }
}
