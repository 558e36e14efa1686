//! Text as a game ships it: typed out, and translated.

mod numbers;
mod reveal;
mod translation;
mod updating;
