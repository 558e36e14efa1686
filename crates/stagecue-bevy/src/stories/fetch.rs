//! An asset that has been asked for, read as if from a disk.

use std::io;

use bevy_asset::io::AssetReaderError;
use bevy_asset::{Asset, AssetLoadError, AssetServer, Assets, Handle, LoadState};
use bevy_ecs::world::World;

use crate::error::REFUSED_PATH;

/// `A` is cheap to clone, and to compare with its clone.
pub(super) struct Fetch<A: Asset> {
    handle: Handle<A>,
    state: State<A>,
}

enum State<A> {
    Coming,
    Here(A),
    Missing,
    Unreadable(String),
}

impl<A: Asset + Clone + PartialEq> Fetch<A> {
    pub(super) fn new(handle: Handle<A>) -> Self {
        Self { handle, state: State::Coming }
    }

    pub(super) fn is_coming(&self) -> bool {
        matches!(self.state, State::Coming)
    }

    pub(super) fn get(&self) -> io::Result<&A> {
        match &self.state {
            State::Coming => Err(io::ErrorKind::WouldBlock.into()),
            State::Here(asset) => Ok(asset),
            State::Missing => Err(io::ErrorKind::NotFound.into()),
            State::Unreadable(why) => Err(io::Error::other(why.clone())),
        }
    }

    /// Tells whether it has changed since it first came or failed.
    pub(super) fn refresh(&mut self, world: &World) -> bool {
        if let Some(latest) = world.resource::<Assets<A>>().get(&self.handle) {
            return match std::mem::replace(&mut self.state, State::Here(latest.clone())) {
                State::Coming => false,
                State::Here(before) => before != *latest,
                State::Missing | State::Unreadable(_) => true,
            };
        }
        if self.is_coming() {
            self.state = match world.resource::<AssetServer>().get_load_state(&self.handle) {
                Some(LoadState::Failed(error)) => match *error {
                    AssetLoadError::AssetReaderError(AssetReaderError::NotFound(_)) => {
                        State::Missing
                    }
                    _ => State::Unreadable(error.to_string()),
                },
                Some(_) => State::Coming,
                None => State::Unreadable(REFUSED_PATH.to_owned()),
            };
        }
        false
    }
}
