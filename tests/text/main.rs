//! Text as a game ships it: typed out, and translated.

mod extraction;
mod reveal;
mod translation;
