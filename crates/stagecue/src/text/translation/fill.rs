//! Filling a message in. Fluent's own resolver has plural rules that cannot be replaced.

use std::borrow::Cow;

use fluent_syntax::ast::{
    CallArguments, Expression, Identifier, InlineExpression, Pattern, PatternElement, Variant,
    VariantKey,
};
use fluent_syntax::unicode::unescape_unicode_to_string;
use serde_json::Value;

use super::key::Key;
use super::number::{Number, Numbers};
use super::read::File;
use crate::dialogue::markup::{MAX_NESTING, escape};

/// A few messages that each use the next twice would otherwise fill all memory.
const MOST_REFERENCES: usize = 1_000;
const MOST_BYTES: usize = 16 << 20;

/// Where a message gets its values.
pub(super) trait Values {
    fn get(&self, name: &str) -> Option<Value>;

    /// What to show for a string that the value of this name holds, if not that string.
    fn word(&self, _name: &str, _text: &str) -> Option<String> {
        None
    }

    /// What `NUMBER` makes of a value that is no number.
    fn stand_in_number(&self) -> Option<Number> {
        None
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Styling {
    Markup,
    Plain,
}

#[derive(Clone)]
enum Found<'a> {
    /// The translator's own words.
    Text(Cow<'a, str>),
    /// A string from the story, with the name of its value.
    Given(&'a str, String),
    Number(Number),
}

pub(super) struct Filler<'a> {
    file: &'a File,
    numbers: &'a Numbers,
    values: &'a dyn Values,
    styling: Styling,
    /// Within a term: its arguments, which are all the values that it has.
    locals: Option<Vec<(&'a str, Found<'a>)>>,
    depth: usize,
    references: usize,
}

type Filled<T> = Result<T, String>;

impl<'a> Filler<'a> {
    pub(super) fn new(
        file: &'a File,
        numbers: &'a Numbers,
        values: &'a dyn Values,
        styling: Styling,
    ) -> Self {
        Self { file, numbers, values, styling, locals: None, depth: 0, references: 0 }
    }

    pub(super) fn pattern(&mut self, pattern: &'a Pattern<String>) -> Filled<String> {
        let mut text = String::new();
        for element in &pattern.elements {
            match element {
                PatternElement::TextElement { value } => text += value,
                PatternElement::Placeable { expression } => {
                    let found = self.expression(expression)?;
                    text += &self.show(found);
                }
            }
            if text.len() > MOST_BYTES {
                return Err(format!("it grows past the limit of {} MiB", MOST_BYTES >> 20));
            }
        }
        Ok(text)
    }

    fn show(&self, found: Found<'a>) -> Cow<'a, str> {
        match found {
            Found::Text(text) => text,
            Found::Number(number) => self.numbers.write(&number).into(),
            Found::Given(name, text) => match self.values.word(name, &text).unwrap_or(text) {
                text if self.styling == Styling::Markup => escape(&text).into_owned().into(),
                text => text.into(),
            },
        }
    }

    fn expression(&mut self, expression: &'a Expression<String>) -> Filled<Found<'a>> {
        if self.depth > MAX_NESTING {
            return Err("it refers to itself, or nests too deeply".to_owned());
        }
        self.depth += 1;
        let found = match expression {
            Expression::Inline(inline) => self.inline(inline),
            Expression::Select { selector, variants } => self.select(selector, variants),
        };
        self.depth -= 1;
        found
    }

    fn select(
        &mut self,
        selector: &'a InlineExpression<String>,
        variants: &'a [Variant<String>],
    ) -> Filled<Found<'a>> {
        // A term may be used without an argument that it chooses by.
        let subject = match (selector, self.inline(selector)) {
            (InlineExpression::VariableReference { .. }, Err(_)) if self.locals.is_some() => None,
            (_, subject) => Some(subject?),
        };
        let word = match &subject {
            Some(Found::Text(text)) => Some(&**text),
            Some(Found::Given(_, text)) => Some(&**text),
            Some(Found::Number(number)) => Some(self.numbers.form(number)),
            None => None,
        };
        let is_taken = |variant: &&Variant<String>| match (&variant.key, &subject) {
            (VariantKey::Identifier { name }, _) => word == Some(name),
            (VariantKey::NumberLiteral { value }, Some(Found::Number(number))) => {
                Number::parse(value).is_some_and(|key| key.equals(number))
            }
            (VariantKey::NumberLiteral { .. }, _) => false,
        };
        let taken =
            variants.iter().find(is_taken).or_else(|| variants.iter().find(|it| it.default));
        Ok(Found::Text(self.pattern(&taken.ok_or("it has no default variant")?.value)?.into()))
    }

    fn inline(&mut self, inline: &'a InlineExpression<String>) -> Filled<Found<'a>> {
        match inline {
            InlineExpression::StringLiteral { value } => {
                Ok(Found::Text(unescape_unicode_to_string(value)))
            }
            InlineExpression::NumberLiteral { value } => Number::parse(value)
                .map(Found::Number)
                .ok_or_else(|| "a number in it is too long".to_owned()),
            InlineExpression::VariableReference { id } => self.variable(&id.name),
            InlineExpression::FunctionReference { id, arguments } => {
                self.function(&id.name, arguments).map(Found::Number)
            }
            InlineExpression::MessageReference { id, attribute } => {
                self.reference(&referred("", id, attribute.as_ref()))
            }
            InlineExpression::TermReference { id, attribute, arguments } => {
                let named = arguments.iter().flat_map(|it| &it.named);
                let locals = named
                    .map(|it| Ok((&*it.name.name, self.inline(&it.value)?)))
                    .collect::<Filled<_>>()?;
                let outer = self.locals.replace(locals);
                let found = self.reference(&referred("-", id, attribute.as_ref()));
                self.locals = outer;
                found
            }
            InlineExpression::Placeable { expression } => self.expression(expression),
        }
    }

    fn variable(&self, name: &'a str) -> Filled<Found<'a>> {
        let found = match &self.locals {
            Some(locals) => {
                locals.iter().find(|(local, _)| *local == name).map(|(_, found)| found.clone())
            }
            None => self.values.get(name).and_then(|value| match value {
                Value::Number(number) => Number::of(&number).map(Found::Number),
                Value::String(text) => Some(Found::Given(name, text)),
                other => Some(Found::Given(name, other.to_string())),
            }),
        };
        found.ok_or_else(|| format!("there is no value `${name}`"))
    }

    fn reference(&mut self, key: &Key) -> Filled<Found<'a>> {
        self.references += 1;
        if self.references > MOST_REFERENCES {
            return Err(format!("it uses other messages more than {MOST_REFERENCES} times"));
        }
        let part = self.file.parts.get(key).ok_or_else(|| format!("there is no `{key}`"))?;
        Ok(Found::Text(self.pattern(&part.pattern)?.into()))
    }

    fn function(&mut self, name: &str, arguments: &'a CallArguments<String>) -> Filled<Number> {
        let subject = match (name, &arguments.positional[..]) {
            ("NUMBER", [subject]) if self.depth <= MAX_NESTING => subject,
            ("NUMBER", _) => {
                return Err("`NUMBER` takes one number, and then its options".to_owned());
            }
            _ => return Err(format!("there is no function `{name}`; the only one is `NUMBER`")),
        };
        self.depth += 1;
        let subject = self.inline(subject);
        self.depth -= 1;
        let mut number = match subject? {
            Found::Number(number) => number,
            _ => self
                .values
                .stand_in_number()
                .ok_or("`NUMBER` is given something that is no number")?,
        };
        for option in &arguments.named {
            if let InlineExpression::StringLiteral { value }
            | InlineExpression::NumberLiteral { value } = &option.value
            {
                number.set(&option.name.name, value)?;
            }
        }
        Ok(number)
    }
}

pub(super) fn referred(
    prefix: &str,
    id: &Identifier<String>,
    attribute: Option<&Identifier<String>>,
) -> Key {
    Key { message: [prefix, &id.name].concat(), attribute: attribute.map(|it| it.name.clone()) }
}
