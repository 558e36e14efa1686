//! Stories in Godot's editor. Godot adds the plug-in by itself, so there is nothing to enable.

mod checking;
mod export;
mod plugin;
