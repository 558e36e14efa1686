//! Showing a line's text: letter by letter, and in the player's language.

#[cfg(feature = "plural")]
pub mod plural;
#[cfg(feature = "reveal")]
pub mod reveal;
#[cfg(feature = "fluent")]
pub mod translation;
