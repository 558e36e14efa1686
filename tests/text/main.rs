//! Text as a game ships it: typed out, and translated.

mod extraction;
mod numbers;
mod reveal;
mod translation;
