//! The command, and the player as a library, run as a user runs them.

mod demo;
mod graphs;
mod ink;
mod keeping;
mod library;
mod stored;
mod support;
mod writers;
