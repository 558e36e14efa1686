//! A story's source text, gathered for translators.

use super::bundle::Translation;
use super::check;
use super::key::{Key, identifier};
use super::problem::{Kind, Problem};
use super::read::File;
use super::sheet::{self, Row};
use super::source::{About, Role, Source, Text};
use super::template::{Template, one_line};
use super::update::{Update, Updater};
use crate::dialogue::choice::Choice;
use crate::dialogue::line::Line;

/// A story's source text: what to give to translators, and what to check their work against.
///
/// The text that you add has `{name}` where a value goes, and `{{` and `}}` for braces. Words that
/// a value chooses are `{figs|one=a fig|other=% figs}`, or `{rank|ordinal|one=%st|other=%th}`.
///
/// ```
/// use stagecue::Line;
/// use stagecue::translation::{Strings, Translation};
///
/// let mut strings = Strings::new();
/// strings.add_line(&Line::new("{gold} coins.").id("purse"), "shop.rs");
/// assert!(strings.to_fluent().ends_with("purse = { $gold } coins.\n"));
///
/// let french = Translation::parse("fr", "purse = { $or } sous.")?;
/// assert!(strings.check(&french)[0].message().contains("$or"));
/// # Ok::<(), stagecue::translation::Problem>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Strings {
    source: Source,
    problems: Vec<Problem>,
}

/// What is known of a line or a choice besides its words.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Context {
    /// Where it comes from, for people to read.
    pub place: String,
    /// The writer's notes on it.
    pub notes: Vec<String>,
    /// For each numbered value: the key of its option, if it is in one, its name and its expression.
    pub values: Vec<(Option<String>, String, String)>,
    /// The ids that it used to have.
    pub earlier_ids: Vec<String>,
    /// An option's key, and one that it used to have.
    pub earlier_keys: Vec<(String, String)>,
    /// Whether its options' keys are unique in the story, so that one is found under any choice's id.
    pub has_unique_keys: bool,
}

/// Only a place.
impl<S: AsRef<str> + ?Sized> From<&S> for Context {
    fn from(place: &S) -> Self {
        Self { place: place.as_ref().to_owned(), ..Self::default() }
    }
}

/// # Gathering
impl Strings {
    /// No text yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a line and its speaker. The [`Context`] may be just a `&str` that says where it comes from.
    pub fn add_line(&mut self, line: &Line, context: impl Into<Context>) {
        let context = &context.into();
        match line.speaker_template().map(Template::parse) {
            Some(name) if name.bare_value().is_some() => {}
            Some(name) => self.add_name(name, &context.place),
            None => line.speaker.iter().for_each(|name| self.add_speaker(name, &context.place)),
        }
        let speaker = line.speaker_template().or(line.speaker.as_deref()).map(str::to_owned);
        let about = About {
            speaker,
            variant: line.variant.clone(),
            tags: line.tags.clone(),
            ..About::default()
        };
        let text = line.args.template_of(&line.text).unwrap_or(&line.text);
        self.add_words(line.id.as_deref(), None, text, about, context);
    }

    /// Adds a choice's question and options.
    pub fn add_choice(&mut self, choice: &Choice, context: impl Into<Context>) {
        let (id, context) = (choice.id.as_deref(), &context.into());
        if let Some(prompt) = &choice.prompt {
            let text = choice.prompt_args.template_of(prompt).unwrap_or(prompt);
            self.add_words(id, None, text, About::default(), context);
        }
        for option in &choice.options {
            let text = option.args.template_of(&option.text).unwrap_or(&option.text);
            self.add_words(
                id,
                Some(&option.key),
                text,
                About { tags: option.tags.clone(), ..About::default() },
                context,
            );
        }
    }

    /// Adds a speaker whose name reaches a line through a variable.
    pub fn add_speaker(&mut self, name: &str, place: &str) {
        self.add_name(Template::literal(name), place);
    }

    /// Lets a translation choose by a variable of the story, under its name or an `earlier` one.
    pub fn add_variable(&mut self, name: &str, earlier: &[String]) {
        let Source { variables, renamed_variables, .. } = &mut self.source;
        variables.insert(identifier(name));
        renamed_variables
            .extend(earlier.iter().map(|former| (identifier(former), identifier(name))));
        // Another file may have a variable that still goes by such a name.
        for name in earlier
            .iter()
            .map(String::as_str)
            .chain([name])
            .map(identifier)
            .filter(|it| variables.contains(it))
        {
            renamed_variables.remove(&name);
        }
    }

    /// Adds a string that the story puts into a variable which a text shows.
    pub fn add_word(&mut self, variable: &str, word: &str, place: &str) {
        self.add_held(variable, word, place, Role::Word(identifier(variable)));
    }

    /// Like [`add_word`](Self::add_word), for a first value that a translation may leave as it is,
    /// such as the hero's name.
    pub fn add_default_word(&mut self, variable: &str, word: &str, place: &str) {
        self.add_held(variable, word, place, Role::Name);
    }

    /// What had to be left out, as no translation could tell it from other text.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    fn add_held(&mut self, variable: &str, word: &str, place: &str, role: Role) {
        let name = identifier(variable);
        let earlier = self.source.renamed_variables.iter().filter(|(_, now)| **now == name);
        let earlier = earlier.map(|(former, _)| Key::word(former, word)).collect();
        let about = About {
            place: place.to_owned(),
            notes: vec![format!("A value of ${name}.")],
            ..About::default()
        };
        self.add(Text {
            key: Key::word(variable, word),
            earlier,
            has_unique_key: false,
            template: Template::literal(word),
            role,
            about,
        });
    }

    fn add_name(&mut self, template: Template, place: &str) {
        let about = About {
            place: place.to_owned(),
            notes: vec!["A speaker's name.".to_owned()],
            ..About::default()
        };
        self.add(Text {
            key: Key::speaker(&template.with_names()),
            earlier: Vec::new(),
            has_unique_key: false,
            template,
            role: Role::Name,
            about,
        });
    }

    fn add_words(
        &mut self,
        id: Option<&str>,
        option: Option<&str>,
        text: &str,
        about: About,
        context: &Context,
    ) {
        let (template, place) = (Template::parse(text), context.place.clone());
        let (wording, has_values) = (template.sample(), template.values().next().is_some());
        if id.is_none() && has_values {
            let why = "has values in it, so it cannot be translated until it has an id";
            return self.problems.push(
                Problem::new(Kind::NeedsId, format!("the text at {place} {why}"))
                    .written_at(&place),
            );
        }
        let key_of = |id, option: Option<&str>| {
            option.map_or_else(|| Key::text(id, &wording), |key| Key::option(id, key, &wording))
        };
        let earlier_keys = context.earlier_keys.iter().filter(|(key, _)| Some(&**key) == option);
        let options = [option].into_iter().chain(earlier_keys.map(|(_, former)| Some(&**former)));
        let ids = || id.into_iter().chain(context.earlier_ids.iter().map(String::as_str));
        let names = options.flat_map(|option| ids().map(move |id| (id, option))).skip(1);
        let by_wording = id.filter(|_| !has_values).map(|_| Key::text(None, &wording));
        let earlier =
            names.map(|(id, option)| key_of(Some(id), option)).chain(by_wording).collect();
        let values = context.values.iter().filter(|(of, ..)| of.as_deref() == option);
        let values =
            values.map(|(_, name, expression)| (identifier(name), one_line(expression))).collect();
        let about = About { place, notes: context.notes.clone(), values, ..about };
        let (key, has_unique_key) = (key_of(id, option), context.has_unique_keys);
        self.add(Text { key, earlier, has_unique_key, template, role: Role::Words, about });
    }

    fn add(&mut self, text: Text) {
        let (Source { texts, by_key, clashes, .. }, key) = (&mut self.source, &text.key);
        // A message's attributes must stand together, after its value.
        let start = Key { attribute: None, ..key.clone() };
        let sibling = by_key.range(start..).next().filter(|(it, _)| it.message == key.message);
        let continues = key.attribute.is_some()
            && texts.last().is_some_and(|last| last.key.message == key.message);
        let rival = by_key.get(key).or(sibling.filter(|_| !continues).map(|(_, at)| at));
        match rival.map(|at| &texts[*at]) {
            Some(twin) if twin.key == *key && twin.template == text.template => {}
            Some(rival) => {
                let places = format!("{} and {}", rival.about.place, text.about.place);
                let message =
                    format!("the texts at {places} would both be `{key}` in Fluent; rename one");
                clashes.insert(key.message.clone(), message.clone());
                self.problems
                    .push(Problem::new(Kind::NameClash, message).written_at(&text.about.place));
            }
            None => {
                by_key.insert(key.clone(), texts.len());
                texts.push(text);
            }
        }
    }
}

/// # Translating
impl Strings {
    /// A Fluent file in the source language, for a translator to start from. Its `# @…` comments tell
    /// of each text, and record its wording.
    pub fn to_fluent(&self) -> String {
        Updater::starting(&self.source, &File::default()).write().text
    }

    /// What a translation lacks, what in it is broken or out of date, and what in it is not used.
    pub fn check(&self, translation: &Translation) -> Vec<Problem> {
        check::compare(&self.source, translation)
    }

    /// Has a translation follow the story as it now is: texts and variables under their earlier
    /// names, and numbered values that have changed places.
    ///
    /// # Errors
    ///
    /// If it uses a name that two texts share, and so would show one for the other.
    pub fn fit(&self, translation: &mut Translation) -> Result<(), Problem> {
        translation.fit(&self.source)
    }

    /// The translation's file, with the texts that it lacks added, and those that were reworded or
    /// removed marked. It keeps every translation and comment.
    pub fn update(&self, translation: &Translation) -> Update {
        Updater::new(&self.source, &translation.file).write()
    }

    /// Each text as a row for a spreadsheet, with what `translation` has for it.
    pub fn rows(&self, translation: Option<&Translation>) -> Vec<Row> {
        sheet::rows(&self.source, translation.map_or(&File::default(), |it| &it.file))
    }

    /// Like [`update`](Self::update), with the translations that `rows` hold put in.
    ///
    /// # Errors
    ///
    /// Gives each row that cannot be used, by its [`line`](Row::line).
    pub fn import(&self, translation: &Translation, rows: &[Row]) -> Result<Update, Vec<Problem>> {
        sheet::import(&self.source, translation, rows)
    }
}
