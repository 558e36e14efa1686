//! Comparing a translation with the source text.

use std::collections::BTreeSet;

use fluent_syntax::ast::{Expression, Pattern, PatternElement, VariantKey};
use serde_json::Value;

use super::bundle::Translation;
use super::key::Key;
use super::problem::Problem;
use super::template::Template;
use crate::dialogue::args::Args;

#[derive(Clone, Debug)]
pub(super) struct Text {
    pub(super) key: Key,
    pub(super) template: Template,
    pub(super) place: String,
    pub(super) kind: Kind,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Words {
        speaker: Option<String>,
    },
    /// Most names are the same in every language, so a translation may leave it out.
    Speaker,
}
use crate::dialogue::markup::Markup;

/// Between them, these fall into each of the plural categories.
const NUMBERS: [f64; 9] = [0.0, 1.0, 2.0, 3.0, 5.0, 7.0, 11.0, 1e6, 1.5];

pub(super) fn compare(texts: &[Text], translation: &Translation) -> Vec<Problem> {
    let mut problems = Vec::new();
    for text @ Text { key, place, kind, .. } in texts {
        match translation.pattern(key).zip(translation.lines.get(key)) {
            Some((pattern, line)) => {
                problems.extend(try_out(text, pattern, translation).map(|it| it.at(*line)));
            }
            None if matches!(kind, Kind::Speaker) => {}
            None => {
                problems.push(Problem::warning(format!("`{key}` is missing; it is at {place}")))
            }
        }
    }
    let used: BTreeSet<_> = texts.iter().map(|text| &text.key).collect();
    for (key, line) in &translation.lines {
        // The speaker of a graph's line can be computed, so that no list has its name.
        let is_name = key.message.starts_with("speaker-");
        if !used.contains(key) && !is_name && translation.pattern(key).is_some() {
            problems.push(Problem::warning(format!("`{key}` is not in the story")).at(*line));
        }
    }
    problems
}

/// Fills the pattern in with values that lead to its variants, and gives the first problem.
fn try_out(text: &Text, pattern: &Pattern<&str>, translation: &Translation) -> Option<Problem> {
    let key = &text.key;
    let mut values = NUMBERS.map(Value::from).to_vec();
    gather_variant_keys(pattern, &mut values);
    let wanted = events(&Markup::parse_or_plain(&text.template.sample()));
    values.into_iter().find_map(|value| {
        let mut args = Args::default();
        text.template.values().for_each(|name| args.push(name, value.clone()));
        let filled = match translation.fill(pattern, &args) {
            Ok(filled) => filled,
            Err(why) => return Some(Problem::error(format!("`{key}` cannot be filled in: {why}"))),
        };
        match Markup::parse(&filled).map(|markup| events(&markup)) {
            _ if matches!(text.kind, Kind::Speaker) => None,
            Err(why) => Some(Problem::error(format!("`{key}` has faulty markup: {why}"))),
            Ok(found) => (found != wanted).then(|| {
                Problem::warning(format!("`{key}` has the events {found:?}, not {wanted:?}"))
            }),
        }
    })
}

fn gather_variant_keys(pattern: &Pattern<&str>, keys: &mut Vec<Value>) {
    for element in &pattern.elements {
        let PatternElement::Placeable { expression: Expression::Select { variants, .. } } = element
        else {
            continue;
        };
        for variant in variants {
            keys.push(match variant.key {
                VariantKey::Identifier { name } => name.into(),
                VariantKey::NumberLiteral { value } => value.parse::<f64>().ok().into(),
            });
            gather_variant_keys(&variant.value, keys);
        }
    }
}

/// The names of the point tags that a game acts on. Pauses are the translator's to move.
fn events(markup: &Markup) -> Vec<String> {
    let tags = markup.tags().iter().filter(|tag| tag.is_point() && tag.name() != "pause");
    let mut names: Vec<_> = tags.map(|tag| tag.name().to_owned()).collect();
    names.sort_unstable();
    names
}
