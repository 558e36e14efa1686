//! From first draft to translated, voiced and patched, with the commands that a writer uses.

mod advice;
mod languages;
mod manual;
mod patching;
mod projects;
mod sheets;
mod translating;
mod voicing;
mod yarn_texts;
