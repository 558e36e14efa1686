//! Comparing a translation with the source text.

use std::collections::BTreeSet;

use fluent_syntax::ast::VariantKey;
use serde_json::Value;

use super::bundle::Translation;
use super::fill::{Styling, Values};
use super::mentions::Mentions;
use super::number::Number;
use super::problem::{Kind, Problem};
use super::read::Part;
use super::source::{Role, Source, Standing, Text, Whereabouts};
use crate::dialogue::markup::{Markup, Tag};

/// Between them, these fall into each of the plural categories.
const NUMBERS: [f64; 9] = [0.0, 1.0, 2.0, 3.0, 5.0, 7.0, 11.0, 1e6, 1.5];
/// How many variants of one message are tried.
const VARIANTS: usize = 256;

pub(super) fn compare(source: &Source, translation: &Translation) -> Vec<Problem> {
    let file = &translation.file;
    let mut problems = Vec::from_iter(
        translation.unknown_language().into_iter().chain(translation.clashes(source)),
    );
    let (mut used, mut shown, mut lacking) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
    for text in &source.texts {
        let Some((whereabouts, part)) = source.find(text, file) else {
            let what = format!("is missing; it is at {}", text.about.place);
            lacking.push((text, Problem::of(&text.key, Kind::Untranslated, what)));
            continue;
        };
        let mentions = Mentions::of(&part.pattern, file);
        let trial = Trial {
            source,
            translation,
            text,
            whereabouts: &whereabouts,
            part,
            mentions: &mentions,
        };
        let about =
            |(kind, what): (Kind, String)| Problem::of(&whereabouts.key, kind, what).at(part.line);
        let is_meant = |problem: &Problem| !problem.is_error() && file.allows(part, problem.code());
        let mut found = Vec::from_iter(trial.fault().or_else(|| trial.dropped_value()));
        match text.standing(part) {
            Standing::New => lacking.push((
                text,
                about((
                    Kind::Untranslated,
                    "is not translated yet; if it stays as it is, remove its `@new` comment"
                        .to_owned(),
                )),
            )),
            Standing::Reworded(was) => {
                let help = if part.record.was.is_some() {
                    "remove its `@was` comment"
                } else {
                    "make its `@source` comment the new wording"
                };
                found.push((
                    Kind::Reworded,
                    format!(
                        "was translated from \"{was}\", which is now \"{}\"; see to it, and {help}",
                        text.wording()
                    ),
                ));
            }
            Standing::Translated => {}
        }
        problems.extend(found.into_iter().map(about).filter(|problem| !is_meant(problem)));
        shown.extend(
            mentions
                .shown
                .iter()
                .filter_map(|name| whereabouts.value_now(name, &source.renamed_variables))
                .map(str::to_owned),
        );
        used.extend(mentions.references.into_iter().chain([whereabouts.key, text.key.clone()]));
    }
    let is_needed = |text: &Text| match &text.role {
        Role::Words => true,
        Role::Name => false,
        Role::Word(variable) => shown.contains(variable),
    };
    problems.extend(
        lacking.into_iter().filter(|(text, _)| is_needed(text)).map(|(_, problem)| problem),
    );
    for (key, part) in file.parts.iter().filter(|(key, part)| {
        key.may_be_left_over() && !used.contains(key) && !part.record.is_unused
    }) {
        problems.push(Problem::of(key, Kind::Unused, "is not in the story").at(part.line));
    }
    problems
}

/// One text and its translation.
struct Trial<'a> {
    source: &'a Source,
    translation: &'a Translation,
    text: &'a Text,
    whereabouts: &'a Whereabouts,
    part: &'a Part,
    mentions: &'a Mentions<'a>,
}

/// The same value under every name.
struct Sample(Value);

impl Values for Sample {
    fn get(&self, _: &str) -> Option<Value> {
        Some(self.0.clone())
    }

    fn stand_in_number(&self) -> Option<Number> {
        Number::parse("1")
    }
}

impl Trial<'_> {
    fn name_now<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.whereabouts.value_now(name, &self.source.renamed_variables)
    }

    fn fault(&self) -> Option<(Kind, String)> {
        let own = BTreeSet::from_iter(self.text.template.values());
        let is_known = |name: &str| own.contains(name) || self.source.variables.contains(name);
        if let Some(name) =
            self.mentions.values.iter().find(|name| !self.name_now(name).is_some_and(is_known))
        {
            let own = Vec::from_iter(own.iter().map(|name| format!("`${name}`"))).join(", ");
            let own = if own.is_empty() { "none" } else { &own };
            return Some((
                Kind::Broken,
                format!(
                    "cannot be filled in: there is no value or variable `${name}`; its text has {own}"
                ),
            ));
        }
        if let Some(key) = self
            .mentions
            .references
            .iter()
            .find(|key| !self.translation.file.parts.contains_key(key))
        {
            let hint = match is_known(&key.message) {
                true => format!("; a value is written `{{ ${key} }}`"),
                false => String::new(),
            };
            return Some((Kind::Broken, format!("cannot be filled in: there is no `{key}`{hint}")));
        }
        let keys = self.mentions.variants.iter().take(VARIANTS).map(|key| match key {
            VariantKey::Identifier { name } => name.as_str().into(),
            VariantKey::NumberLiteral { value } => value.parse::<f64>().ok().into(),
        });
        let numbers = if self.mentions.variants.is_empty() { &NUMBERS[..1] } else { &NUMBERS };
        let source = Markup::parse_or_plain(&self.text.template.sample());
        let mut found = Vec::from_iter(
            numbers
                .iter()
                .map(|it| Value::from(*it))
                .chain(keys)
                .filter_map(|value| self.try_with(value, &source)),
        );
        found.sort_by_key(|(kind, _)| *kind != Kind::Broken);
        found.into_iter().next()
    }

    fn try_with(&self, value: Value, source: &Markup) -> Option<(Kind, String)> {
        let styling = if self.text.role == Role::Words { Styling::Markup } else { Styling::Plain };
        let markup = match self.translation.fill(self.part, &Sample(value), styling) {
            Err(why) => return Some((Kind::Broken, why)),
            Ok(_) if styling == Styling::Plain => return None,
            Ok(filled) => Markup::parse_or_plain(&filled),
        };
        if let Some(tag) = markup
            .tags()
            .iter()
            .find(|tag| is_dead(tag))
            .filter(|_| !source.tags().iter().any(is_dead))
        {
            let right =
                if tag.name() == "pause" { "[pause=0.5/]" } else { "[speed=0.5]…[/speed]" };
            return Some((
                Kind::DeadPause,
                format!(
                    "has a `{}` that does nothing; write it like `{right}`, with a point",
                    tag.name()
                ),
            ));
        }
        let (found, wanted) = (events(&markup), events(source));
        (found != wanted)
            .then(|| (Kind::OtherEvents, format!("has the events {found:?}, not {wanted:?}")))
    }

    fn dropped_value(&self) -> Option<(Kind, String)> {
        let mentioned =
            BTreeSet::from_iter(self.mentions.values.iter().filter_map(|name| self.name_now(name)));
        let dropped = self.text.template.shown_values().find(|name| !mentioned.contains(name))?;
        let meaning = self.text.about.values.iter().find(|(name, _)| name == dropped);
        let meaning =
            meaning.map(|(_, expression)| format!(", which is `{expression}`")).unwrap_or_default();
        Some((Kind::DroppedValue, format!("leaves out `${dropped}`{meaning}")))
    }
}

/// Whether it is a tag for the typewriter that the typewriter would pass over.
fn is_dead(tag: &Tag) -> bool {
    let number = tag.value().and_then(|it| it.parse::<f64>().ok()).filter(|it| it.is_finite());
    match tag.name() {
        "pause" => !(tag.is_point() && number > Some(0.0)),
        "speed" => tag.is_point() || number <= Some(0.0),
        _ => false,
    }
}

/// The names of the point tags that a game acts on. Pauses are the translator's to move.
fn events(markup: &Markup) -> Vec<&str> {
    let tags = markup.tags().iter().filter(|tag| tag.is_point() && tag.name() != "pause");
    let mut names: Vec<_> = tags.map(Tag::name).collect();
    names.sort_unstable();
    names
}
