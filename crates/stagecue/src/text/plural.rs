//! The plural form that a number takes in a language, by CLDR's rules. It needs the `plural` feature.
//!
//! ```
//! use stagecue::plural::Plurals;
//!
//! let polish = Plurals::of("pl").unwrap();
//! assert_eq!([polish.cardinal("22"), polish.cardinal("25")], ["few", "many"]);
//! ```

use fixed_decimal::Decimal;
use icu_locale_core::{LanguageIdentifier, Locale, locale};
use icu_plurals::PluralCategory::{self, Few, Many, One, Other, Two, Zero};
use icu_plurals::provider::{Baked, PluralsCardinalV1};
use icu_plurals::{PluralRuleType, PluralRules};
use icu_provider::{DataIdentifierBorrowed, DataLocale, DataProvider, DataRequest};

/// Codes that platforms still use, each with the one that has replaced it.
const RETIRED: [(&str, &str); 7] = [
    ("in", "id"),
    ("iw", "he"),
    ("ji", "yi"),
    ("jw", "jv"),
    ("mo", "ro"),
    ("sh", "hr"),
    ("tl", "fil"),
];

/// Languages with one form, which ICU4X does not tell from a language that it lacks.
const ONE_FORM: &str = "bm bo dz hnj id ig ii ja jbo jv kde kea km ko lkt lo ms my nqo osa sah ses sg su th to tpi vi wo yo yue zh";

/// ICU4X leaves out CLDR's smaller languages. Most count just as one that it has.
const KIN: [(Locale, &str); 6] = [
    (
        locale!("af"),
        "an asa bem bez ce cgg dv fur gsw haw jgo jmc kaj kcg kkj kl ksb lg mas mgo nah nd nnh nr ny nyn os pap rof rwk saq sdh seh sn ss ssy teo tig ts ve vo vun wae xog",
    ),
    (locale!("ak"), "guw ln mg wa"),
    (locale!("ar"), "ars"),
    (locale!("de"), "io yi"),
    (locale!("hy"), "ff kab"),
    (locale!("sat"), "iu naq se sma smi smj smn sms"),
];

/// The rest of them, which count as no other does.
const LONERS: [(&str, Rule); 5] =
    [("gv", manx), ("kw", cornish), ("lag", langi), ("shi", tachelhit), ("tzm", tamazight)];

type Rule = fn(Count) -> PluralCategory;

/// The plural rules of one language. ICU4X's own are not `Send`, and cost little to make.
#[derive(Clone, Debug)]
pub struct Plurals {
    pub(super) locale: Locale,
    pub(super) rules: Rules,
}

#[derive(Clone, Debug)]
pub(super) enum Rules {
    Icu,
    Like(Locale),
    Own(Rule),
    Unknown,
}

impl Plurals {
    /// Nothing if `tag` is no language tag. A language that CLDR lacks counts as English does.
    pub fn of(tag: &str) -> Option<Self> {
        let tag = tag.replace('_', "-").to_ascii_lowercase();
        let (language, rest) = tag.split_at(tag.find('-').unwrap_or(tag.len()));
        let language = match RETIRED.iter().find(|(old, _)| *old == language) {
            Some((_, now)) => now,
            // A tag may start with up to eight letters, as `pirate` does, but ICU4X reads three.
            None if is_long_name(language) => "und",
            None => language,
        };
        let locale: Locale = [language, rest].concat().parse().ok()?;
        let is_among = |list: &str| list.split(' ').any(|it| it == language);
        let kin = || KIN.into_iter().find(|it| is_among(it.1)).map(|it| Rules::Like(it.0));
        let own = || LONERS.into_iter().find(|it| it.0 == language).map(|it| Rules::Own(it.1));
        let rules = (is_in_icu(&locale) || is_among(ONE_FORM)).then_some(Rules::Icu);
        Some(match rules.or_else(kin).or_else(own) {
            Some(rules) => Self { locale, rules },
            None => Self { locale: locale!("en"), rules: Rules::Unknown },
        })
    }

    /// Whether CLDR has the language.
    pub fn is_known(&self) -> bool {
        !matches!(self.rules, Rules::Unknown)
    }

    /// The form for a count that is shown as these digits, such as `one` for `1` and `other` for
    /// `1.0` in English. Anything but a number takes `other`.
    pub fn cardinal(&self, digits: &str) -> &'static str {
        digits.parse().map_or("other", |number| self.form(PluralRuleType::Cardinal, &number))
    }

    /// The same for a rank, such as `two` for `22` in English, which is written 22nd.
    pub fn ordinal(&self, digits: &str) -> &'static str {
        digits.parse().map_or("other", |number| self.form(PluralRuleType::Ordinal, &number))
    }

    pub(super) fn form(&self, kind: PluralRuleType, number: &Decimal) -> &'static str {
        let by_icu = |locale: &Locale| {
            let rules = PluralRules::try_new(locale.into(), kind.into());
            rules.map_or(Other, |rules| rules.category_for(number))
        };
        let category = match (&self.rules, kind) {
            (Rules::Like(kin), PluralRuleType::Cardinal) => by_icu(kin),
            (Rules::Own(rule), PluralRuleType::Cardinal) => rule(Count::of(number)),
            _ if self.locale.id.language.as_str() == "kw" => cornish_rank(Count::of(number)),
            _ => by_icu(&self.locale),
        };
        match category {
            Zero => "zero",
            One => "one",
            Two => "two",
            Few => "few",
            Many => "many",
            Other => "other",
        }
    }
}

fn is_long_name(language: &str) -> bool {
    (4..=8).contains(&language.len()) && language.bytes().all(|it| it.is_ascii_alphabetic())
}

fn is_in_icu(locale: &Locale) -> bool {
    let language = DataLocale::from(LanguageIdentifier::from(locale.id.language));
    let id = DataIdentifierBorrowed::for_locale(&language);
    let request = DataRequest { id, ..Default::default() };
    let found = DataProvider::<PluralsCardinalV1>::load(&Baked, request);
    found.is_ok_and(|it| !it.metadata.locale.unwrap_or(language).is_unknown())
}

/// What a rule asks about a number.
#[derive(Clone, Copy)]
pub(super) struct Count {
    /// No rule tells larger numbers apart by more than their last six digits.
    whole: u32,
    shows_fraction: bool,
    has_fraction: bool,
}

impl Count {
    fn of(number: &Decimal) -> Self {
        let digits = &number.absolute;
        let last = (0..6).rev().fold(0, |sum, at| 10 * sum + u32::from(digits.digit_at(at)));
        Self {
            whole: last + if digits.nonzero_magnitude_start() >= 6 { 1_000_000 } else { 0 },
            shows_fraction: *digits.magnitude_range().start() < 0,
            has_fraction: digits.nonzero_magnitude_end() < 0,
        }
    }

    fn exactly(self) -> Option<u32> {
        (!self.has_fraction).then_some(self.whole)
    }
}

fn manx(count: Count) -> PluralCategory {
    match count.whole % 20 {
        _ if count.shows_fraction => Many,
        1 | 11 => One,
        2 | 12 => Two,
        0 => Few,
        _ => Other,
    }
}

fn cornish(count: Count) -> PluralCategory {
    let Some(whole) = count.exactly() else { return Other };
    let is_round = whole % 1_000 == 0
        && (matches!(whole % 100_000, 1_000..=20_000 | 40_000 | 60_000 | 80_000)
            || whole % 1_000_000 == 100_000);
    match (whole, whole % 20) {
        (0, _) => Zero,
        (1, _) => One,
        (_, 1) => Many,
        (_, 2) => Two,
        (_, 3) => Few,
        _ if is_round => Two,
        _ => Other,
    }
}

fn cornish_rank(count: Count) -> PluralCategory {
    match count.exactly() {
        Some(whole) if (1..=4).contains(&(whole % 20)) => One,
        Some(whole) if whole % 100 == 5 => Many,
        _ => Other,
    }
}

fn langi(count: Count) -> PluralCategory {
    match (count.exactly(), count.whole) {
        (Some(0), _) => Zero,
        (_, 0 | 1) => One,
        _ => Other,
    }
}

fn tachelhit(count: Count) -> PluralCategory {
    match (count.exactly(), count.whole) {
        (Some(1), _) | (_, 0) => One,
        (Some(2..=10), _) => Few,
        _ => Other,
    }
}

fn tamazight(count: Count) -> PluralCategory {
    if matches!(count.exactly(), Some(0 | 1 | 11..=99)) { One } else { Other }
}
