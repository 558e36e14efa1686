//! Checking stories as they are saved.

use std::collections::HashSet;
use std::rc::Rc;

use godot::prelude::*;
use stagecue::Director;
use stagecue_host::Formats;
use stagecue_story::Code;

use crate::calls::formats::formats;
use crate::engine::error::{Error, show_fault};
use crate::engine::files::Folder;
use crate::project::blocks::{project_file, with_listed};
use crate::project::kinds::is_story;
use crate::project::language;
use crate::project::root::all_roots;
use crate::project::stories::Stories;
use crate::project::watch::Watch;

/// A game is expected to have functions of its own, and translations that are under way.
const UNREMARKABLE: [Code; 2] = [Code::STAND_IN, Code::UNTRANSLATED];

#[derive(Debug)]
pub(super) struct Checker {
    watch: Watch,
    had_faults: bool,
}

impl Checker {
    pub(super) fn new() -> Self {
        let mut checker = Self { watch: Watch::new(Folder::of_game()), had_faults: false };
        checker.check();
        checker
    }

    pub(super) fn check_if_saved(&mut self) {
        if self.watch.has_changed() {
            self.check();
        }
    }

    fn check(&mut self) {
        // Every story that calls a faulty one has its faults too.
        let mut shown = HashSet::new();
        for error in all_roots().iter().flat_map(findings) {
            match &error {
                Error::Faulty { root, report } => {
                    let new = report
                        .diagnostics()
                        .iter()
                        .filter(|it| !UNREMARKABLE.contains(&it.code()))
                        .filter(|it| shown.insert(format!("{root}{it}")));
                    new.for_each(|fault| show_fault(root, fault));
                }
                _ if shown.insert(error.to_string()) => error.show(),
                _ => {}
            }
        }
        if std::mem::replace(&mut self.had_faults, !shown.is_empty()) && shown.is_empty() {
            godot_print!("stagecue: the stories have no more faults");
        }
    }
}

fn findings(root: &Folder) -> Vec<Error> {
    let project = match project_file(root) {
        Ok(project) => project,
        Err(faults) => return vec![faults],
    };
    // Without a list, Yarn and ink get the benefit of the doubt about the game's functions.
    let formats = match project.blocks() {
        Some(_) => formats(&with_listed(&project, Vec::new()), &Rc::default()),
        None => Formats::stand_ins(),
    };
    let (stories, files) =
        (Stories::load(root.clone(), &formats, &mut Director::new()), root.files());
    let errors = stories.faults().filter(|(path, _)| is_story(&files, path)).map(|(_, it)| it);
    let lesser = stories.iter().flat_map(|it| [project.check(&files, it), it.warnings().clone()]);
    let lesser = lesser.map(|report| root.faulty(report));
    errors.chain(lesser).chain(language::findings(&stories)).collect()
}
