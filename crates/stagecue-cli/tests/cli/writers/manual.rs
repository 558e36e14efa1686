//! Follows `docs/writing.md`, whose blocks say after their language which file they are about.

use std::fs;
use std::path::Path;

use crate::support::{Folder, assert_has};

const STORY_FILES: [&str; 3] = ["stagecue.json", "main.json", "lang/fr.ftl"];

fn in_repository(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)).unwrap()
}

/// Gives all that a command prints.
fn obey(folder: &Folder, command: &str, shown: &str) -> String {
    if command == "cp -r pawnshop released" {
        for name in STORY_FILES {
            folder.write(&format!("released/{name}"), folder.bytes(&format!("pawnshop/{name}")));
        }
        return String::new();
    }
    let arguments = command.strip_prefix("stagecue ").unwrap();
    match arguments.split_once(" > ") {
        Some((arguments, file)) => {
            folder.write(file, folder.out(arguments));
            String::new()
        }
        None => folder.run(arguments, shown.contains("error: ").into()),
    }
}

/// Each run of removed lines is replaced by the added ones that follow it.
fn apply(folder: &Folder, file: &str, diff: &str) {
    let lines = Vec::from_iter(diff.split_inclusive('\n'));
    for hunk in lines.chunk_by(|a, b| !(a.starts_with('+') && b.starts_with('-'))) {
        let side = |sign| String::from_iter(hunk.iter().filter_map(|it| it.strip_prefix(sign)));
        folder.edit(file, &side('-'), &side('+'));
    }
}

#[test]
fn the_writers_page_is_true_and_ends_in_the_example() {
    let (folder, page) = (Folder::with(&[]), in_repository("docs/writing.md"));
    for block in page.split("```").skip(1).step_by(2) {
        let (head, body) = block.split_once('\n').unwrap();
        match Vec::from_iter(head.split(' '))[..] {
            ["console"] => {
                for step in body.strip_prefix("$ ").unwrap().split("\n$ ") {
                    let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                    assert_eq!(obey(&folder, command, shown).trim(), shown.trim(), "`{command}`");
                }
            }
            ["diff", file] => apply(&folder, file, body),
            [_, "in", file] => assert_has(&folder.read(file), &[body]),
            [_, file] => folder.write(file, body),
            _ => panic!("nothing checks the block `{head}`"),
        }
    }
    for name in STORY_FILES.map(|name| format!("pawnshop/{name}")) {
        assert_eq!(folder.read(&name), in_repository(&format!("examples/{name}")), "{name}");
    }
}
