//! Finding, reading and applying translations.

pub(crate) mod problems;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use stagecue::translation::{Strings, Translation, WithVariables};
use stagecue::{BacklogEntry, Choice, Line, Said};
use stagecue_story::{AnyStory, Files, Owner, Report, Source, Translate, Variable};

use self::problems::{report_of, unknown_language};
use crate::error::Error;
use crate::project::Project;
use crate::project::disk::read_text;

/// The language on show: the story's own text, a translation that its format keeps, or a Fluent
/// file, which is looked for in the project's `lang` folder.
pub struct Language {
    project: Project,
    /// A file that was asked for by its path, and so may be anywhere.
    asked_for: Option<Origin>,
    origin: Option<Origin>,
    /// Nothing, too, while the translation is faulty.
    words: Option<Words>,
    variables: Vec<Variable>,
}

#[derive(Clone, Debug, PartialEq)]
enum Origin {
    Story(String),
    Fluent(PathBuf),
}

enum Words {
    Story(Box<dyn Translate>),
    Fluent(Box<Translation>, Source),
}

impl Language {
    /// The story's own text.
    pub fn new(project: Project) -> Self {
        Self { project, asked_for: None, origin: None, words: None, variables: Vec::new() }
    }

    /// Shows the language with this tag, or the `.ftl` file at this path.
    ///
    /// # Errors
    ///
    /// If there is none, or it is faulty. The story's own text is shown then.
    pub fn select<G>(&mut self, name: &Path, story: Option<&dyn AnyStory<G>>) -> Result<(), Error> {
        (self.origin, self.words) = (None, None);
        if is_fluent(name) {
            self.asked_for = Some(Origin::Fluent(name.to_owned()));
            self.origin.clone_from(&self.asked_for);
            return self.reload(story);
        }
        let (origins, tag) = (self.origins(story), name.to_string_lossy().into_owned());
        let spelled = |tag: &str| tag.replace('_', "-").to_ascii_lowercase();
        let Some(found) = origins.iter().find(|it| spelled(&it.tag()) == spelled(&tag)) else {
            let known = origins.iter().map(|origin| origin.tag().into_owned()).collect();
            return Err(Error::NoSuchLanguage { tag, folder: self.folder(), known });
        };
        self.origin = Some(found.clone());
        self.reload(story)
    }

    /// Goes on to the next translation, and after the last to the story's own text.
    ///
    /// # Errors
    ///
    /// If there is no translation, or the next is faulty.
    pub fn select_next<G>(&mut self, story: Option<&dyn AnyStory<G>>) -> Result<(), Error> {
        let origins = self.origins(story);
        if origins.is_empty() {
            return Err(Error::NoLanguages(self.folder()));
        }
        let current = origins.iter().position(|origin| Some(origin) == self.origin.as_ref());
        self.origin = origins.into_iter().nth(current.map_or(0, |index| index + 1));
        self.words = None;
        self.reload(story)
    }

    /// Takes up an edit to the translation on show, or to the story.
    ///
    /// # Errors
    ///
    /// If it is faulty. It is then shown as it was.
    pub fn reload<G>(&mut self, story: Option<&dyn AnyStory<G>>) -> Result<(), Error> {
        self.words = match &self.origin {
            None => None,
            Some(Origin::Fluent(file)) => Some(self.read_fluent(file, story)?),
            Some(Origin::Story(tag)) => {
                story.and_then(|it| it.translation(tag)).transpose()?.map(Words::Story)
            }
        };
        Ok(())
    }

    /// Has the Fluent file on show follow the edits of these texts, for a game with several stories.
    ///
    /// # Errors
    ///
    /// If it uses a name that two of them share. The story's own text is shown then.
    pub fn fit(&mut self, strings: &Strings) -> Result<(), Error> {
        let Some(Words::Fluent(words, source)) = &mut self.words else { return Ok(()) };
        let fitted = strings.fit(words).map_err(|problem| report_of(source, [problem]));
        Ok(fitted.inspect_err(|_| self.words = None)?)
    }

    /// The tag of the translation on show.
    pub fn tag(&self) -> Option<Cow<'_, str>> {
        self.words.as_ref().and(self.origin.as_ref()).map(Origin::tag)
    }

    /// The files in which a change calls for a [`reload`](Self::reload).
    pub fn watched(&self) -> Vec<PathBuf> {
        match (&self.origin, &self.words) {
            (Some(Origin::Fluent(file)), _) => vec![file.clone()],
            (_, Some(Words::Story(words))) => {
                words.paths().iter().map(|path| self.project.root().join(path)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// What is wrong with the translation on show that does not stop it from being used, as far as that
    /// shows without a [`check`](Self::check).
    pub fn warnings(&self) -> Report {
        match &self.words {
            Some(Words::Story(words)) => {
                let (mut report, path) = (words.warnings(), words.paths().into_iter().next());
                let file = self.project.files().shown(&path.unwrap_or_default());
                report.append(unknown_language(&self.tag().unwrap_or_default(), &file));
                report
            }
            _ => self.take_problems(),
        }
    }

    /// Each message that has left the source text in place since the last call. It tells of each once.
    pub fn take_problems(&self) -> Report {
        match &self.words {
            Some(Words::Fluent(words, source)) => Some(words.take_problems())
                .filter(|it| !it.is_empty())
                .map(|it| report_of(source, it))
                .unwrap_or_default(),
            _ => Report::default(),
        }
    }

    /// All that is wrong with the translation on show, or missing from it, for a story with these texts.
    pub fn check(&self, strings: &Strings) -> Report {
        match &self.words {
            Some(Words::Fluent(words, source)) => report_of(source, strings.check(words)),
            _ => self.warnings(),
        }
    }

    /// The Fluent file on show, and its content.
    pub fn fluent(&self) -> Option<(&Path, &Translation)> {
        match (&self.origin, &self.words) {
            (Some(Origin::Fluent(file)), Some(Words::Fluent(words, _))) => Some((file, words)),
            _ => None,
        }
    }

    /// Takes the story's variables as they now are, which a translation may choose by. Call it before
    /// you show a cue. `list` is called only if the translation reads any.
    pub fn note_variables(&mut self, list: impl FnOnce() -> Vec<Variable>) {
        if self.fluent().is_some_and(|(_, words)| words.reads_variables()) {
            self.variables = list();
        }
    }

    /// The line as it is to be shown.
    pub fn line<'a>(&self, line: &'a Line) -> Cow<'a, Line> {
        match &self.words {
            None => Cow::Borrowed(line),
            Some(Words::Story(words)) => Cow::Owned(words.line(line)),
            Some(Words::Fluent(words, _)) => {
                Cow::Owned(self.with_variables(words, &line.id, |it| it.line(line)))
            }
        }
    }

    /// The choice as it is to be shown.
    pub fn choice<'a>(&self, choice: &'a Choice) -> Cow<'a, Choice> {
        match &self.words {
            None => Cow::Borrowed(choice),
            Some(Words::Story(words)) => Cow::Owned(words.choice(choice)),
            Some(Words::Fluent(words, _)) => {
                Cow::Owned(self.with_variables(words, &choice.id, |it| it.choice(choice)))
            }
        }
    }

    /// An entry of the backlog as it is to be shown.
    pub fn said<'a>(&self, entry: &'a BacklogEntry) -> Cow<'a, Said> {
        let translated = self.words.as_ref().and_then(|_| match &entry.said {
            Said::Line(line) => Some(Said::Line(self.line(line).into_owned())),
            Said::Pick(option) => {
                let mut choice = Choice::new();
                (choice.id, choice.options) = (entry.choice_id.clone(), vec![option.clone()]);
                self.choice(&choice).into_owned().options.pop().map(Said::Pick)
            }
            _ => None,
        });
        translated.map_or(Cow::Borrowed(&entry.said), Cow::Owned)
    }

    /// Of several variables with one name, a text means that of its own file, which its id starts with.
    fn with_variables<T>(
        &self,
        words: &Translation,
        id: &Option<String>,
        show: impl FnOnce(WithVariables<'_>) -> T,
    ) -> T {
        let is_own = |path: &str| {
            id.as_ref()
                .and_then(|id| id.strip_prefix(path))
                .is_some_and(|rest| rest.starts_with('#'))
        };
        let mut variables = Vec::from_iter(self.variables.iter().filter(|it| !it.value.is_null()));
        variables.sort_by_key(|it| match &it.id.owner {
            Owner::File(path) if is_own(path) => 0,
            Owner::File(_) => 2,
            _ => 1,
        });
        let variables = Vec::from_iter(
            variables.iter().map(|it| (it.id.name.trim_start_matches('$'), &it.value)),
        );
        show(words.with(&variables))
    }

    fn read_fluent<G>(&self, file: &Path, story: Option<&dyn AnyStory<G>>) -> Result<Words, Error> {
        let text = match self.project.files() {
            packed if packed.on_disk("").is_none() => {
                packed.read(&file.to_string_lossy())?.into_text()
            }
            _ => read_text(file, Files::FILE_BYTES)?,
        };
        if text.is_empty() {
            let why = "it is empty; `stagecue strings` writes a file to start from";
            return Err(Error::Read { file: file.into(), cause: io::Error::other(why) });
        }
        let (source, mut strings) =
            (Source::new(&file.display().to_string(), text), Strings::new());
        let refuse = |problem| report_of(&source, [problem]);
        let mut words = Translation::parse(
            &file.file_stem().unwrap_or_default().to_string_lossy(),
            source.text(),
        )
        .map_err(refuse)?;
        story.into_iter().for_each(|story| story.outline().gather(&mut strings));
        strings.fit(&mut words).map_err(refuse)?;
        Ok(Words::Fluent(words.into(), source))
    }

    fn folder(&self) -> PathBuf {
        self.project.root().join("lang")
    }

    fn origins<G>(&self, story: Option<&dyn AnyStory<G>>) -> Vec<Origin> {
        let mut files: Vec<_> = match self.project.files() {
            packed if packed.on_disk("").is_none() => {
                let paths = packed.list().unwrap_or_default().into_iter().map(PathBuf::from);
                paths.filter(|path| path.parent() == Some(&self.folder())).collect()
            }
            _ => fs::read_dir(self.folder())
                .into_iter()
                .flatten()
                .flatten()
                .map(|it| it.path())
                .collect(),
        };
        files.retain(|file| is_fluent(file));
        files.sort();
        let own = story.into_iter().flat_map(AnyStory::languages).map(Origin::Story);
        let mut origins: Vec<_> = own.chain(files.into_iter().map(Origin::Fluent)).collect();
        origins.extend(self.asked_for.clone().filter(|origin| !origins.contains(origin)));
        origins
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Language").field(&self.origin).finish()
    }
}

impl Origin {
    fn tag(&self) -> Cow<'_, str> {
        match self {
            Self::Story(tag) => tag.into(),
            Self::Fluent(file) => file.file_stem().unwrap_or_default().to_string_lossy(),
        }
    }
}

fn is_fluent(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ftl"))
}
