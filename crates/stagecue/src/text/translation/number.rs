//! Numbers as a language writes and counts them, from CLDR.

use fixed_decimal::{Decimal, Sign, SignedRoundingMode, UnsignedRoundingMode};
use icu_decimal::DecimalFormatter;
use icu_decimal::options::GroupingStrategy;
use icu_plurals::PluralRuleType;

use crate::text::plural::{Plurals, Rules};

/// The languages that CLDR has put a space before `%`. ICU4X has no stable data on percentages.
const SPACED_PERCENT: &str = "be br ca ce cs cv da de dz es fi fo fr gl hr kl lb lt mk nb nn no oc qu ro ru se sk sl sv tk tt";

/// Of a number as it is written. ICU4X counts its places in an `i16`, which rounding must not overflow.
const LONGEST: usize = 1_000;

/// ICU4X's formatters are not `Send`, and cost little to make, so only their language is kept.
#[derive(Debug)]
pub(super) struct Numbers(Plurals);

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

impl Numbers {
    /// Nothing if `tag` is no language tag. A language that CLDR lacks is taken as English.
    pub(super) fn of(tag: &str) -> Option<Self> {
        Plurals::of(tag).map(Self)
    }

    pub(super) fn is_known(&self) -> bool {
        self.0.is_known()
    }

    pub(super) fn write(&self, number: &Number) -> String {
        let (digits, Plurals { locale, rules }) = (number.rounded(), &self.0);
        // ICU4X lacks a small language's separators, and a comma may be its decimal point.
        let grouping = match (rules, number.grouping) {
            (Rules::Like(_) | Rules::Own(_), GroupingStrategy::Auto) => GroupingStrategy::Never,
            (_, asked) => asked,
        };
        let text = DecimalFormatter::try_new(locale.into(), grouping.into())
            .map_or_else(|_| digits.to_string(), |formatter| formatter.format(&digits).to_string());
        match locale.id.language.as_str() {
            _ if !number.is_percent => text,
            "tr" | "ku" => format!("%{text}"),
            "eu" => format!("%\u{a0}{text}"),
            language if SPACED_PERCENT.split(' ').any(|it| it == language) => text + "\u{a0}%",
            _ => text + "%",
        }
    }

    /// The name of its plural form.
    pub(super) fn form(&self, number: &Number) -> &'static str {
        self.0.form(number.rules, &number.rounded())
    }
}

impl Number {
    /// With as many digits after its point as are written.
    pub(super) fn parse(written: &str) -> Option<Self> {
        let mut value: Decimal = Some(written).filter(|it| it.len() <= LONGEST)?.parse().ok()?;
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
