//! A story's files, read and checked.

use std::cell::OnceCell;
use std::collections::HashMap;

use stagecue::plural::Plurals;
use stagecue_story::{Fault, Files, PlaceId, Report, Source, Span};

use super::outline;
use crate::game::Catalog;
use crate::program::{Program, TitleId, digest};
use crate::project::{self, Settings};
use crate::saved::Sketches;
use crate::text::Wording;

#[derive(Debug)]
pub(crate) struct Compiled {
    pub program: Program,
    pub settings: Settings,
    pub sketches: Sketches,
    plurals: Plurals,
    /// From `was` headers.
    former_titles: HashMap<String, TitleId>,
    places: OnceCell<Vec<Option<PlaceId>>>,
    digest: OnceCell<String>,
}

impl Compiled {
    /// Also gives the warnings.
    pub(super) fn load(
        files: &Files,
        paths: &[String],
        catalog: &Catalog,
    ) -> Result<(Self, Report), Report> {
        let mut report = Report::default();
        let (source, settings) = project::read(files, paths, &mut report);
        let plurals = Plurals::of(settings.language()).filter(|_| !source.files().is_empty());
        let Some(plurals) = plurals else {
            if !report.has_errors() {
                let fault = Fault::error(Span::default(), "a story needs at least one file");
                report.add(&Source::new(&files.shown(""), ""), fault);
            }
            return Err(report);
        };
        let program = crate::check::compile(source, catalog, &settings, &mut report);
        if report.has_errors() {
            return Err(report);
        }
        let mut former_titles = HashMap::new();
        for node in &program.nodes {
            let names = program
                .headers(node)
                .filter(|(key, _)| *key == "was")
                .flat_map(|it| it.1.split([' ', ',']));
            let title = |name: &str| {
                node.subtitle.filter(|_| name.contains('.')).map_or(node.title, |it| it.0)
            };
            former_titles.extend(names.map(|name| (name.to_owned(), title(name))));
        }
        let (sketches, (places, digest)) = (Sketches::for_program(&program), Default::default());
        Ok((Self { program, settings, sketches, plurals, former_titles, places, digest }, report))
    }

    pub(crate) fn wording(&self) -> Wording<'_> {
        Wording { program: &self.program, plurals: &self.plurals }
    }

    /// The place in the outline of each statement that has one.
    pub(crate) fn places(&self) -> &Vec<Option<PlaceId>> {
        self.places.get_or_init(|| outline::number_places(&self.program))
    }

    /// Of all its words, however its files are named, indented and ended.
    pub(crate) fn digest(&self) -> &str {
        self.digest
            .get_or_init(|| format!("{:x}", digest(self.program.source.text().split_whitespace())))
    }

    /// What a title in a save now is.
    pub(crate) fn title_now(&self, saved: &str) -> Option<TitleId> {
        self.program.title_named(saved).or_else(|| self.former_titles.get(saved).copied())
    }
}
