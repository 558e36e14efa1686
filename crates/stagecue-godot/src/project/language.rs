//! The translations for Godot's locale.

use std::collections::HashMap;
use std::path::Path;

use stagecue::translation::Strings;
use stagecue::{Backlog, Choice, Director, Line, RunId};
use stagecue_host::{Language as Translation, Project};
use stagecue_story::{AnyStory, Code, Report, Severity, Words};

use super::stories::Stories;
use crate::engine::error::{Error, Result, show_fault};
use crate::engine::files::Folder;
use crate::engine::nearest_language;
use crate::game::Game;

pub(crate) struct Language {
    pub locale: String,
    /// Those that stories keep themselves, by the story's place among the loaded.
    tables: HashMap<usize, Translation>,
    fluent: Option<Translation>,
    /// The story of each line and option, by its id. Nothing if two word it differently.
    owners: HashMap<String, Option<usize>>,
}

/// A language at one moment of the game, whose variables its messages may choose by.
pub(crate) struct Translator<'a> {
    pub language: &'a mut Language,
    pub stories: &'a Stories,
    pub director: &'a mut Director<Game>,
}

impl Language {
    /// A faulty translation is an error in Godot, and leaves the story's own text.
    pub(crate) fn for_locale(locale: String, stories: &Stories) -> Self {
        let root = &stories.root;
        let table = |(index, story): (usize, &dyn AnyStory<Game>)| {
            let tag = nearest_language(&locale, story.languages())?;
            let table = read(root, &tag, Some(story)).inspect_err(Error::show).ok()?;
            show_unusable(root, &table.warnings());
            Some((index, table))
        };
        let tables: HashMap<_, _> = stories.iter().enumerate().filter_map(table).collect();
        let fluent = nearest_language(&locale, fluent_tags(root)).and_then(|tag| {
            read_fluent(root, &tag, &strings_of(stories)).inspect_err(Error::show).ok()
        });
        let is_translated = fluent.is_some() || !tables.is_empty();
        let owners = if is_translated { owners(stories) } else { HashMap::new() };
        Self { locale, tables, fluent, owners }
    }
}

impl Translator<'_> {
    pub(crate) fn line(&mut self, line: &Line, run: Option<RunId>) -> Line {
        self.translate(line, line.id.as_deref(), run, |it| it.line(line).into_owned())
    }

    pub(crate) fn choice(&mut self, choice: &Choice, run: Option<RunId>) -> Choice {
        let key = choice.options.first().and_then(|it| it.key.split('/').next());
        self.translate(choice, key, run, |it| it.choice(choice).into_owned())
    }

    /// An open line. The backlog will have it as it now reads.
    pub(crate) fn show_line(&mut self, line: &Line, run: Option<RunId>) -> Line {
        let shown = self.line(line, run);
        self.backlog().into_iter().for_each(|backlog| backlog.note_line(&shown));
        shown
    }

    pub(crate) fn show_choice(&mut self, choice: &Choice, run: Option<RunId>) -> Choice {
        let shown = self.choice(choice, run);
        self.backlog().into_iter().for_each(|backlog| backlog.note_choice(&shown));
        shown
    }

    fn backlog(&mut self) -> Option<&mut Backlog> {
        self.director.states_mut().get_mut().ok()
    }

    fn translate<T: Clone + PartialEq>(
        &mut self,
        source: &T,
        id: Option<&str>,
        run: Option<RunId>,
        translate: impl Fn(&Translation) -> T,
    ) -> T {
        let Self { language, stories, director } = self;
        let playing = run.and_then(|it| stories.of_scene(director.run(it)?.scene()));
        let story = playing.or_else(|| *language.owners.get(id?)?);
        let tabled = story.and_then(|it| language.tables.get(&it)).map(&translate);
        match (tabled.filter(|it| it != source), &mut language.fluent) {
            (Some(tabled), _) => tabled,
            (None, None) => source.clone(),
            (None, Some(fluent)) => {
                // Of several variables with one name, the first counts.
                let own_first =
                    story.map(|it| &*stories.loaded[it]).into_iter().chain(stories.iter());
                fluent.note_variables(|| own_first.flat_map(|it| it.variables(director)).collect());
                let shown = translate(fluent);
                let problems = fluent.take_problems();
                problems.diagnostics().iter().for_each(|it| show_fault(&stories.root, it));
                shown
            }
        }
    }
}

fn owners(stories: &Stories) -> HashMap<String, Option<usize>> {
    let mut first = HashMap::new();
    for (index, story) in stories.iter().enumerate() {
        let texts = story.outline().texts.into_iter().flat_map(|text| match text.words {
            Words::Line(line) => Vec::from_iter(line.id.zip(Some(line.text))),
            Words::Choice(choice) => {
                choice.options.into_iter().map(|it| (it.key, it.text)).collect()
            }
            _ => Vec::new(),
        });
        for (id, text) in texts {
            let (owner, words) = first.entry(id).or_insert_with(|| (Some(index), text.clone()));
            owner.take_if(|owner| *owner != index && *words != text);
        }
    }
    first.into_iter().map(|(id, (owner, _))| (id, owner)).collect()
}

/// Shows what keeps a text from being translated as its translator meant.
fn show_unusable(root: &Folder, report: &Report) {
    let faults = report.diagnostics().iter();
    let unusable =
        faults.filter(|it| it.severity() == Severity::Error || it.code() == Code::BROKEN_MESSAGE);
    unusable.for_each(|it| show_fault(root, it));
}

/// What is wrong with each translation. That texts are still to be translated is not.
pub(crate) fn findings(stories: &Stories) -> Vec<Error> {
    let (root, strings) = (&stories.root, strings_of(stories));
    let tables = stories.iter().flat_map(|story| {
        story.languages().into_iter().map(move |tag| read(root, &tag, Some(story)))
    });
    let fluent = fluent_tags(root).into_iter().map(|tag| read_fluent(root, &tag, &strings));
    let checked = tables.chain(fluent).map(|read| read.map(|it| root.faulty(it.check(&strings))));
    checked.map(|(Ok(it) | Err(it))| it).collect()
}

fn strings_of(stories: &Stories) -> Strings {
    let mut strings = Strings::new();
    stories.iter().for_each(|story| story.outline().gather(&mut strings));
    strings
}

fn fluent_tags(root: &Folder) -> Vec<String> {
    let names = Folder::new(&root.join("lang")).list().files;
    let tags = names.iter().filter_map(|name| name.strip_suffix(".ftl"));
    tags.filter(|tag| !tag.contains('/')).map(str::to_owned).collect()
}

fn read_fluent(root: &Folder, tag: &str, strings: &Strings) -> Result<Translation> {
    let mut translation = read(root, tag, None)?;
    translation.fit(strings).map_err(|error| placed(root, error))?;
    Ok(translation)
}

fn read(root: &Folder, tag: &str, story: Option<&dyn AnyStory<Game>>) -> Result<Translation> {
    let mut translation = Translation::new(Project::with_files(root.files()));
    translation.select(Path::new(tag), story).map_err(|error| placed(root, error))?;
    Ok(translation)
}

fn placed(root: &Folder, error: stagecue_host::Error) -> Error {
    match error {
        stagecue_host::Error::Faulty(report) => root.faulty(report),
        other => other.into(),
    }
}
