//! All that a message names, in any of its variants, and in the messages that it uses.

use std::collections::BTreeSet;

use fluent_syntax::ast::{Expression, InlineExpression, Pattern, PatternElement, VariantKey};

use super::fill::referred;
use super::key::Key;
use super::read::File;

/// How many other messages are followed from one.
const FOLLOWED: usize = 1_000;

#[derive(Default)]
pub(super) struct Mentions<'a> {
    pub values: BTreeSet<&'a str>,
    /// The values that it shows, and does not only choose by.
    pub shown: BTreeSet<&'a str>,
    pub references: BTreeSet<Key>,
    pub variants: Vec<&'a VariantKey<String>>,
    pending: Vec<Key>,
    is_in_term: bool,
}

impl<'a> Mentions<'a> {
    pub(super) fn of(pattern: &'a Pattern<String>, file: &'a File) -> Self {
        let mut mentions = Self::default();
        mentions.pattern(pattern);
        while let Some(key) =
            mentions.pending.pop().filter(|_| mentions.references.len() < FOLLOWED)
        {
            mentions.is_in_term = key.message.starts_with('-');
            file.parts.get(&key).into_iter().for_each(|part| mentions.pattern(&part.pattern));
        }
        mentions
    }

    fn pattern(&mut self, pattern: &'a Pattern<String>) {
        for element in &pattern.elements {
            if let PatternElement::Placeable { expression } = element {
                self.expression(expression);
            }
        }
    }

    fn expression(&mut self, expression: &'a Expression<String>) {
        match expression {
            Expression::Inline(inline) => {
                if let InlineExpression::VariableReference { id } = inline {
                    self.shown.extend((!self.is_in_term).then_some(&*id.name));
                }
                self.inline(inline);
            }
            Expression::Select { selector, variants } => {
                self.inline(selector);
                for variant in variants {
                    self.variants.push(&variant.key);
                    self.pattern(&variant.value);
                }
            }
        }
    }

    fn inline(&mut self, inline: &'a InlineExpression<String>) {
        let key = match inline {
            InlineExpression::VariableReference { id } => {
                return self.values.extend((!self.is_in_term).then_some(&*id.name));
            }
            InlineExpression::FunctionReference { arguments, .. } => {
                return arguments.positional.iter().for_each(|it| self.inline(it));
            }
            InlineExpression::Placeable { expression } => return self.expression(expression),
            InlineExpression::StringLiteral { .. } | InlineExpression::NumberLiteral { .. } => {
                return;
            }
            InlineExpression::MessageReference { id, attribute } => {
                referred("", id, attribute.as_ref())
            }
            InlineExpression::TermReference { id, attribute, .. } => {
                referred("-", id, attribute.as_ref())
            }
        };
        if self.references.insert(key.clone()) {
            self.pending.push(key);
        }
    }
}
