//! Numbers as a language writes and counts them, from CLDR.

use fixed_decimal::{Decimal, Sign, SignedRoundingMode, UnsignedRoundingMode};
use icu_decimal::DecimalFormatter;
use icu_decimal::options::GroupingStrategy;
use icu_locale_core::{Locale, locale};
use icu_plurals::provider::{Baked, PluralsCardinalV1};
use icu_plurals::{PluralCategory, PluralRuleType, PluralRules};
use icu_provider::{DataIdentifierBorrowed, DataLocale, DataProvider, DataRequest};

/// The languages that CLDR has put a space before `%`. ICU4X has no stable data on percentages.
const SPACED_PERCENT: &str = "be br ca ce cs cv da de dz es fi fo fr gl hr kl lb lt mk nb nn no oc qu ro ru se sk sl sv tk tt";

/// Those with one plural form, which ICU4X does not tell from a language that it lacks.
const ONE_FORM: &str = "bm bo dz hnj id ig ii ja jbo jv kde kea km ko lkt lo ms my nqo osa sah ses sg su th to tpi vi wo yo yue zh";

/// Codes that platforms still use, each with the one that has replaced it.
const RETIRED: [(&str, &str); 6] =
    [("in", "id"), ("iw", "he"), ("jw", "jv"), ("mo", "ro"), ("sh", "hr"), ("tl", "fil")];

/// ICU4X's formatters are not `Send`, and cost little to make, so only their locale is kept.
#[derive(Debug)]
pub(super) struct Numbers {
    locale: Locale,
    pub(super) is_known: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Number {
    value: Decimal,
    least_whole_digits: i16,
    fraction_digits: [Option<i16>; 2],
    significant_digits: [Option<i16>; 2],
    grouping: GroupingStrategy,
    rules: PluralRuleType,
    is_percent: bool,
}

fn is_long_name(language: &str) -> bool {
    (4..=8).contains(&language.len()) && language.bytes().all(|it| it.is_ascii_alphabetic())
}

impl Numbers {
    /// Nothing if `tag` is no language tag. A language that CLDR lacks is taken as English.
    pub(super) fn of(tag: &str) -> Option<Self> {
        let tag = tag.replace('_', "-").to_ascii_lowercase();
        let (language, rest) = tag.split_at(tag.find('-').unwrap_or(tag.len()));
        let language = match RETIRED.iter().find(|(old, _)| *old == language) {
            Some((_, now)) => now,
            // A tag may start with up to eight letters, as `pirate` does, but ICU4X reads three.
            None if is_long_name(language) => "und",
            None => language,
        };
        let locale: Locale = [language, rest].concat().parse().ok()?;
        let language =
            DataLocale::from(icu_locale_core::LanguageIdentifier::from(locale.id.language));
        let request =
            DataRequest { id: DataIdentifierBorrowed::for_locale(&language), ..Default::default() };
        let found = DataProvider::<PluralsCardinalV1>::load(&Baked, request);
        let is_known = found.is_ok_and(|it| !it.metadata.locale.unwrap_or(language).is_unknown())
            || ONE_FORM.split(' ').any(|it| it == locale.id.language.as_str());
        Some(Self { locale: if is_known { locale } else { locale!("en") }, is_known })
    }

    pub(super) fn write(&self, number: &Number) -> String {
        let digits = number.rounded();
        let text = DecimalFormatter::try_new((&self.locale).into(), number.grouping.into())
            .map_or_else(|_| digits.to_string(), |formatter| formatter.format(&digits).to_string());
        match self.locale.id.language.as_str() {
            _ if !number.is_percent => text,
            "tr" | "ku" => format!("%{text}"),
            "eu" => format!("%\u{a0}{text}"),
            language if SPACED_PERCENT.split(' ').any(|it| it == language) => text + "\u{a0}%",
            _ => text + "%",
        }
    }

    /// The name of its plural form.
    pub(super) fn form(&self, number: &Number) -> &'static str {
        let rules = PluralRules::try_new((&self.locale).into(), number.rules.into());
        match rules.map_or(PluralCategory::Other, |rules| rules.category_for(&number.rounded())) {
            PluralCategory::Zero => "zero",
            PluralCategory::One => "one",
            PluralCategory::Two => "two",
            PluralCategory::Few => "few",
            PluralCategory::Many => "many",
            PluralCategory::Other => "other",
        }
    }
}

impl Number {
    /// With as many digits after its point as are written.
    pub(super) fn parse(written: &str) -> Option<Self> {
        let mut value: Decimal = written.parse().ok()?;
        let places = -*value.absolute.magnitude_range().start();
        value.absolute.trim_start();
        Some(Self {
            value,
            least_whole_digits: 1,
            fraction_digits: [Some(places).filter(|places| *places > 0), None],
            significant_digits: [None; 2],
            grouping: GroupingStrategy::Auto,
            rules: PluralRuleType::Cardinal,
            is_percent: false,
        })
    }

    /// A float has 15 significant digits, as in a story's own text.
    pub(super) fn of(number: &serde_json::Number) -> Option<Self> {
        let float = number.as_f64().filter(|_| number.is_f64());
        let written = float.map_or_else(|| number.to_string(), |float| format!("{float:.14e}"));
        Some(Self { fraction_digits: [None; 2], ..Self::parse(&written)? })
    }

    /// Takes one option of `NUMBER`.
    pub(super) fn set(&mut self, option: &str, value: &str) -> Result<(), String> {
        let refuse = |wanted: &str| format!("`{option}` takes {wanted}, not `{value}`");
        let digits = |least: i16| {
            let count = value.parse().ok().filter(|count| (least..=21).contains(count));
            count.ok_or_else(|| refuse(&format!("a whole number from {least} to 21")))
        };
        match (option, value) {
            ("minimumIntegerDigits", _) => self.least_whole_digits = digits(1)?,
            ("minimumFractionDigits", _) => self.fraction_digits[0] = Some(digits(0)?),
            ("maximumFractionDigits", _) => self.fraction_digits[1] = Some(digits(0)?),
            ("minimumSignificantDigits", _) => self.significant_digits[0] = Some(digits(1)?),
            ("maximumSignificantDigits", _) => self.significant_digits[1] = Some(digits(1)?),
            ("useGrouping", "false" | "never" | "0") => self.grouping = GroupingStrategy::Never,
            ("useGrouping", "true" | "always" | "1") => self.grouping = GroupingStrategy::Always,
            ("useGrouping", "auto") => self.grouping = GroupingStrategy::Auto,
            ("useGrouping", "min2") => self.grouping = GroupingStrategy::Min2,
            ("useGrouping", _) => return Err(refuse(r#""true", "false", "auto" or "min2""#)),
            ("type", "cardinal") => self.rules = PluralRuleType::Cardinal,
            ("type", "ordinal") => self.rules = PluralRuleType::Ordinal,
            ("type", _) => return Err(refuse(r#""cardinal" or "ordinal""#)),
            ("style", "decimal" | "percent") => self.is_percent = value == "percent",
            ("style", _) => {
                return Err(refuse(r#""decimal" or "percent""#)
                    + "; write a currency or a unit in the text");
            }
            _ => return Err(format!("`NUMBER` has no option `{option}`")),
        }
        Ok(())
    }

    pub(super) fn equals(&self, other: &Self) -> bool {
        let bare = |number: &Self| {
            let mut digits = number.rounded();
            digits.absolute.trim_end();
            digits.absolute.trim_start();
            digits
        };
        bare(self) == bare(other)
    }

    /// The digits that are shown, which also decide the plural form.
    fn rounded(&self) -> Decimal {
        let mut digits = self.value.clone();
        let [least, mut most] = self.fraction_digits;
        if self.is_percent {
            digits.absolute.multiply_pow10(2);
            most = most.or(least).or(Some(0));
        }
        let position =
            |digits: &Decimal, count: i16| digits.absolute.nonzero_magnitude_start() + 1 - count;
        let is_by_significance = self.significant_digits != [None; 2];
        let last = match self.significant_digits[1] {
            count if is_by_significance => count.map(|count| position(&digits, count)),
            _ => most.map(|places| -places),
        };
        if let Some(last) = last {
            digits.round_with_mode(
                last,
                SignedRoundingMode::Unsigned(UnsignedRoundingMode::HalfExpand),
            );
        }
        digits.absolute.trim_end();
        let padded = match self.significant_digits[0] {
            count if is_by_significance => position(&digits, count.unwrap_or(1)),
            _ => -least.unwrap_or(0).min(most.unwrap_or(i16::MAX)),
        };
        digits.absolute.pad_end(padded.min(0));
        digits.absolute.trim_start();
        digits.absolute.pad_start(self.least_whole_digits);
        if digits.absolute.is_zero() {
            digits.sign = Sign::None;
        }
        digits
    }
}
