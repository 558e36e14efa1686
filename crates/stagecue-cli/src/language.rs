//! Finding, reading and applying translations.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use stagecue::translation::{Problem, Translation};
use stagecue::{BacklogEntry, Choice, Line, Said};

use crate::args::PlayOptions;
use crate::bounded_file::Limit;
use crate::failure::Failure;
use crate::root::folder_of;

/// The language on show, and the others that the story has.
pub(crate) struct Language {
    /// The story's `lang` folder.
    folder: PathBuf,
    /// The file that `--lang` gave, which may be anywhere.
    asked_for: Option<PathBuf>,
    /// The file in use. Its translation is empty while that file is faulty.
    file: Option<PathBuf>,
    translation: Option<Translation>,
}

impl PlayOptions {
    pub(crate) fn language(&self) -> Result<Language, Failure> {
        Language::open(folder_of(self.file.as_deref(), self.root.as_deref()), self.lang.as_deref())
    }
}

impl Language {
    /// `name` is a language's tag or a Fluent file; without it, the text is the story's own.
    pub(crate) fn open(story_folder: &Path, name: Option<&Path>) -> Result<Self, Failure> {
        let folder = story_folder.join("lang");
        let file = name.map(|name| find(&folder, name)).transpose()?;
        let translation = file.as_deref().map(read).transpose()?;
        Ok(Self { folder, asked_for: file.clone(), file, translation })
    }

    pub(crate) fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    pub(crate) fn translation(&self) -> Option<&Translation> {
        self.translation.as_ref()
    }

    /// Goes on to the next translation, and after the last to the story's own text.
    pub(crate) fn change(&mut self) -> Result<(), Failure> {
        let mut files = files_in(&self.folder);
        files.extend(self.asked_for.clone().filter(|file| !files.contains(file)));
        if files.is_empty() {
            let folder = self.folder.display();
            return Err(Failure::Story(format!("there are no translations in {folder}")));
        }
        let current = files.iter().position(|file| Some(file) == self.file.as_ref());
        self.file = files.into_iter().nth(current.map_or(0, |index| index + 1));
        self.translation = None;
        self.read_again()
    }

    pub(crate) fn read_again(&mut self) -> Result<(), Failure> {
        self.translation = self.file.as_deref().map(read).transpose()?;
        Ok(())
    }

    pub(crate) fn line<'a>(&self, line: &'a Line) -> Cow<'a, Line> {
        self.translation().map_or(Cow::Borrowed(line), |it| Cow::Owned(it.line(line)))
    }

    pub(crate) fn choice<'a>(&self, choice: &'a Choice) -> Cow<'a, Choice> {
        self.translation().map_or(Cow::Borrowed(choice), |it| Cow::Owned(it.choice(choice)))
    }

    pub(crate) fn said<'a>(&self, entry: &'a BacklogEntry) -> Cow<'a, Said> {
        self.translation().map_or(Cow::Borrowed(&entry.said), |it| Cow::Owned(it.said(entry)))
    }
}

/// `file:line: message`.
pub(crate) fn placed(file: &Path, problem: &Problem) -> String {
    let line = problem.line().map(|line| format!(":{line}")).unwrap_or_default();
    format!("{}{line}: {}", file.display(), problem.message())
}

fn is_fluent(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ftl"))
}

fn tag(file: &Path) -> Cow<'_, str> {
    file.file_stem().unwrap_or_default().to_string_lossy()
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.map(|it| it.path()).filter(|path| is_fluent(path)).collect();
    files.sort();
    files
}

fn find(folder: &Path, name: &Path) -> Result<PathBuf, Failure> {
    if is_fluent(name) {
        return Ok(name.to_owned());
    }
    let (files, name) = (files_in(folder), name.to_string_lossy());
    let spelled = |tag: &str| tag.replace('_', "-").to_ascii_lowercase();
    files.iter().find(|file| spelled(&tag(file)) == spelled(&name)).cloned().ok_or_else(|| {
        let known: Vec<_> = files.iter().map(|file| tag(file)).collect();
        let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
        let folder = folder.display();
        Failure::Story(format!("there is no {name}.ftl in {folder}; its translations: {known}"))
    })
}

fn read(file: &Path) -> Result<Translation, Failure> {
    let refuse = |why: &str| Failure::Story(format!("cannot read {}: {why}", file.display()));
    let bytes = Limit::STORY.read(file).map_err(|error| refuse(&error.to_string()))?;
    if bytes.is_empty() {
        return Err(refuse("it is empty; `stagecue strings` writes a file to start from"));
    }
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
    // UTF-16 without its mark passes for UTF-8 that is full of zeros.
    if let Some(at) = text.find(|c| c == '\0' || (is_garbled && c == '\u{fffd}')) {
        let line = 1 + text[..at].matches('\n').count();
        return Err(refuse(&format!("line {line} is not UTF-8 text; save the file as UTF-8")));
    }
    Translation::parse(&tag(file), &text).map_err(|problem| match problem.line() {
        Some(_) => Failure::Story(placed(file, &problem)),
        None => refuse(&format!("{problem}; name the file after its language")),
    })
}
