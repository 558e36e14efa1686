//! Wording one line or choice, from its own values and the story's variables.

use std::cell::RefCell;
use std::fmt;

use serde_json::{Map, Value};

use super::bundle::Translation;
use super::fill::{Styling, Values};
use super::key::{Key, identifier};
use super::source::Whereabouts;
use super::template::Template;
use crate::dialogue::args::{Args, VARIABLES};
use crate::dialogue::backlog::{BacklogEntry, Said};
use crate::dialogue::choice::{Choice, ChoiceOption};
use crate::dialogue::line::Line;

/// A [`Translation`] that can read the story's variables. Get it from [`Translation::with`].
#[derive(Clone, Copy)]
pub struct WithVariables<'a> {
    translation: &'a Translation,
    variables: &'a [(&'a str, &'a Value)],
}

/// # Showing
impl Translation {
    /// The line with its text and its speaker translated.
    pub fn line(&self, line: &Line) -> Line {
        self.with(&[]).line(line)
    }

    /// The choice with its question, its options and the line that it follows translated.
    pub fn choice(&self, choice: &Choice) -> Choice {
        self.with(&[]).choice(choice)
    }

    /// What an entry of the backlog holds, translated.
    pub fn said(&self, entry: &BacklogEntry) -> Said {
        self.with(&[]).said(entry)
    }

    /// Lets its messages read these variables, besides the values in their own text. Of two with one
    /// name, the first counts. What it gives back notes those that were read, for
    /// [`Backlog::note_line`](crate::Backlog::note_line).
    ///
    /// ```
    /// # use stagecue::{Line, translation::Translation};
    /// let french = Translation::parse("fr", "ready = { $gender ->\n [f] Prête ?\n *[m] Prêt ?\n}")?;
    /// let line = french.with(&[("gender", &"f".into())]).line(&Line::new("Ready?").id("ready"));
    /// assert_eq!(line.text, "Prête ?");
    /// # stagecue::Result::<()>::Ok(())
    /// ```
    pub fn with<'a>(&'a self, variables: &'a [(&'a str, &'a Value)]) -> WithVariables<'a> {
        WithVariables { translation: self, variables }
    }
}

impl WithVariables<'_> {
    /// As [`Translation::line`].
    pub fn line(self, line: &Line) -> Line {
        let (mut shown, given) = (line.clone(), Given::new(&line.args));
        self.replace(&Key::text(line.id.as_deref(), &line.text), &given, &mut shown.text);
        shown.speaker = line
            .speaker
            .as_ref()
            .map(|name| self.speaker(name, line, &given).unwrap_or_else(|| name.clone()));
        given.read().into_iter().for_each(|read| shown.args.note_variables(read));
        shown
    }

    /// As [`Translation::choice`].
    pub fn choice(self, choice: &Choice) -> Choice {
        let mut choice = choice.clone();
        let id = choice.id.as_deref();
        if let Some(prompt) = &mut choice.prompt {
            self.replace(&Key::text(id, prompt), &Given::new(&choice.prompt_args), prompt);
        }
        choice.options.iter_mut().for_each(|option| self.option(id, option));
        choice.follows = choice.follows.map(|line| self.line(&line));
        choice
    }

    /// As [`Translation::said`].
    pub fn said(self, entry: &BacklogEntry) -> Said {
        match &entry.said {
            Said::Line(line) => Said::Line(self.line(line)),
            Said::Pick(option) => {
                let mut option = option.clone();
                self.option(entry.choice_id.as_deref(), &mut option);
                Said::Pick(option)
            }
        }
    }

    fn speaker(self, name: &str, line: &Line, given: &Given<'_>) -> Option<String> {
        let by_name = |name: &str| self.show(&Key::speaker(name), given, Styling::Plain);
        let Some(template) = line.speaker_template().map(Template::parse) else {
            return by_name(name);
        };
        match template.bare_value() {
            Some(variable) => self.word(variable, name),
            None => by_name(name).or_else(|| by_name(&template.with_names())),
        }
    }

    fn word(self, variable: &str, word: &str) -> Option<String> {
        // With no values of its own, it cannot lead to another word.
        self.translation.with(&[]).show(
            &Key::word(variable, word),
            &Given::new(&Args::default()),
            Styling::Plain,
        )
    }

    fn option(self, choice_id: Option<&str>, option: &mut ChoiceOption) {
        let key = Key::option(choice_id, &option.key, &option.text);
        let given = Given::new(&option.args);
        self.replace(&key, &given, &mut option.text);
        given.read().into_iter().for_each(|read| option.args.note_variables(read));
    }

    fn replace(self, key: &Key, given: &Given<'_>, text: &mut String) {
        // It may have been translated before it had an id, unless a value has a part in its words.
        let Translation { file, elsewhere, .. } = self.translation;
        let is_lacking = !file.parts.contains_key(key) && !elsewhere.contains_key(key);
        let is_plain = given.args.iter().all(|(name, _)| name == VARIABLES);
        let by_wording = (is_lacking && is_plain).then(|| Key::text(None, text));
        if let Some(translated) =
            self.show(by_wording.as_ref().unwrap_or(key), given, Styling::Markup)
        {
            *text = translated;
        }
    }

    fn show(self, key: &Key, given: &Given<'_>, styling: Styling) -> Option<String> {
        let translation = self.translation;
        let own = Whereabouts { key: key.clone(), moved: Vec::new() };
        let whereabouts = translation.elsewhere.get(key).unwrap_or(&own);
        let part = translation.file.parts.get(&whereabouts.key)?;
        let filled = translation.fill(part, &InPlay { with: self, given, whereabouts }, styling);
        filled.map_err(|why| translation.tell_of(&whereabouts.key, part, why)).ok()
    }
}

/// The values of one text, and the other variables that its messages turn out to read.
struct Given<'a> {
    args: &'a Args,
    read: RefCell<Map<String, Value>>,
}

impl<'a> Given<'a> {
    fn new(args: &'a Args) -> Self {
        Self { args, read: RefCell::default() }
    }

    /// The variables as they were when the text was first shown.
    fn noted(&self) -> impl Iterator<Item = (&'a str, &'a Value)> {
        let noted = self.args.get(VARIABLES).and_then(Value::as_object);
        noted.into_iter().flatten().map(|(name, value)| (&**name, value))
    }

    fn read(self) -> Option<Value> {
        Some(self.read.into_inner()).filter(|read| !read.is_empty()).map(Value::Object)
    }
}

struct InPlay<'a> {
    with: WithVariables<'a>,
    given: &'a Given<'a>,
    whereabouts: &'a Whereabouts,
}

impl InPlay<'_> {
    fn name_now<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.whereabouts.value_now(name, &self.with.translation.renamed_variables)
    }
}

impl Values for InPlay<'_> {
    fn get(&self, name: &str) -> Option<Value> {
        // A line that was saved before its variable was renamed still has the earlier name.
        let now = self.name_now(name)?;
        let is_moved = self.whereabouts.moved.iter().any(|(old, _)| old == name);
        let is_it = |(it, _): &(&str, &Value)| {
            [now, if is_moved { now } else { name }].contains(&&*identifier(it))
        };
        if let Some((_, own)) = self.given.args.iter().filter(is_it).last() {
            return Some(own.clone());
        }
        let (name, value) =
            self.given.noted().chain(self.with.variables.iter().copied()).find(is_it)?;
        self.given.read.borrow_mut().insert(name.to_owned(), value.clone());
        Some(value.clone())
    }

    fn word(&self, name: &str, text: &str) -> Option<String> {
        self.with.word(self.name_now(name)?, text)
    }
}

impl fmt::Debug for WithVariables<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WithVariables").field(self.translation).field(&self.variables).finish()
    }
}
