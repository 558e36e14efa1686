//! Reads any text as a save, and loads it into a director that has Rust scenes, a graph, ink and Yarn.
//! It needs no corpus: the mutator starts from real saves, and sets their checksum to null.

#![no_main]

mod mutate;
mod world;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use stagecue::{Director, ErrorKind, OnMismatch, Save};
use stagecue_fuzz::playing::drive;
use stagecue_fuzz::seed_of;

fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    mutate::save(bytes, size, most, seed)
});

/// Spaces and line ends are no part of what the checksum guards.
fn check_writing(save: &Save) {
    let text = save.to_json();
    for text in [format!("\u{feff}{}\r\n", text.replacen(',', ",\r\n\t", 2)), text] {
        assert_eq!(&Save::from_json(&text).expect("a written save can be read"), save);
    }
}

/// A load takes all of a save, or leaves the director as it was.
fn load(director: &mut Director, save: &Save, on_mismatch: OnMismatch) {
    let before = director.save().expect("it is new");
    if let Err(error) = director.load_with(save, on_mismatch) {
        assert!(!matches!(error.kind(), ErrorKind::Panicked { .. }), "{error}");
        assert_eq!(director.save().expect("it is as new"), before, "{error}");
    }
    director.inspect().to_string();
}

fuzz_target!(|text: &str| {
    let save = match Save::from_json(text) {
        Ok(save) => save,
        Err(error) => {
            let kind = error.kind();
            return assert!(matches!(
                kind,
                ErrorKind::CorruptSave { .. } | ErrorKind::NewerSave { .. }
            ));
        }
    };
    check_writing(&save);
    let seed = seed_of(text.as_bytes());
    let on_mismatch = [OnMismatch::Refuse, OnMismatch::Restart, OnMismatch::Drop][seed % 3];
    let begin = |director: &mut Director| {
        load(director, &save, on_mismatch);
        Ok(())
    };
    let played = drive(world::director(), begin, 0..4, seed).expect("what has loaded can be saved");
    let later = &played[seed % played.len()].save;
    check_writing(later);
    drive(world::director(), |it| it.load(later).map(drop), 0..1, seed).expect("a new save loads");
});
