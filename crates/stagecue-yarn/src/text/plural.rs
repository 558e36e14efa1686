//! The plural forms of one language, from CLDR.

use icu_locale_core::Locale;
use icu_plurals::{PluralCategory, PluralRules};

#[derive(Debug)]
pub(crate) struct Plurals {
    cardinal: PluralRules,
    ordinal: PluralRules,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Cardinal,
    Ordinal,
}

impl Plurals {
    /// `None` if `language` is no language tag.
    pub(crate) fn of(language: &str) -> Option<Self> {
        let locale: Locale = language.replace('_', "-").parse().ok()?;
        Some(Self {
            cardinal: PluralRules::try_new_cardinal((&locale).into()).ok()?,
            ordinal: PluralRules::try_new_ordinal((&locale).into()).ok()?,
        })
    }

    /// The name of the form that `number` takes, if it is a number.
    pub(super) fn form(&self, kind: Kind, number: &str) -> Option<&'static str> {
        let size = number.parse::<f32>().ok()?.abs();
        let Ok(decimal) = size.to_string().parse::<fixed_decimal::Decimal>() else {
            return Some("other");
        };
        let rules = match kind {
            Kind::Cardinal => &self.cardinal,
            Kind::Ordinal => &self.ordinal,
        };
        Some(match rules.category_for(&decimal) {
            PluralCategory::Zero => "zero",
            PluralCategory::One => "one",
            PluralCategory::Two => "two",
            PluralCategory::Few => "few",
            PluralCategory::Many => "many",
            PluralCategory::Other => "other",
        })
    }
}
