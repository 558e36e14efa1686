//! The `format` function, with the patterns of .NET that suit one number.

use stagecue_story::wording::{grouped, quoted};

use crate::program::Value;

/// It stops soon after `limit` bytes.
pub(super) fn format(pattern: &str, value: &Value, limit: usize) -> Result<String, String> {
    let unknown = || {
        format!(
            "{} is no pattern; use `{{0}}`, `{{0:F2}}`, `{{0:N0}}`, `{{0:P0}}` or `{{0:00.#}}`",
            quoted(pattern)
        )
    };
    let (mut text, mut rest) = (String::new(), pattern);
    while let Some(at) = rest.find(['{', '}']).filter(|_| text.len() <= limit) {
        text.push_str(&rest[..at]);
        rest = &rest[at..];
        if let Some(after) = rest.strip_prefix("{{").or_else(|| rest.strip_prefix("}}")) {
            text.push_str(&rest[..1]);
            rest = after;
            continue;
        }
        let (item, after) =
            rest.strip_prefix("{0").and_then(|it| it.split_once('}')).ok_or_else(unknown)?;
        match (item.strip_prefix(':'), value) {
            (None, _) if !item.is_empty() => return Err(unknown()),
            (Some(style), Value::Number(number)) if number.is_finite() => {
                text += &styled(f64::from(*number), style).ok_or_else(unknown)?;
            }
            _ => text += &value.to_string(),
        }
        rest = after;
    }
    Ok(text + rest)
}

#[derive(Default)]
struct Layout {
    least_digits: usize,
    least_places: usize,
    most_places: usize,
    has_groups: bool,
}

fn styled(number: f64, style: &str) -> Option<String> {
    let (letter, count) = style.split_at_checked(1).filter(|_| style.len() < 100)?;
    let count = |default| {
        if count.is_empty() { Some(default) } else { count.parse::<u8>().ok().map(usize::from) }
    };
    let fixed = |places, has_groups| Layout {
        least_digits: 1,
        least_places: places,
        most_places: places,
        has_groups,
    };
    Some(match letter {
        "F" | "f" => fixed(count(2)?, false).apply(number),
        "N" | "n" => fixed(count(2)?, true).apply(number),
        "P" | "p" => fixed(count(2)?, true).apply(number * 100.0) + "%",
        "D" | "d" => Layout { least_digits: count(1)?, ..Layout::default() }.apply(number),
        _ if style.chars().all(|c| "0#,.".contains(c)) => {
            let (whole, fraction) = style.split_once('.').unwrap_or((style, ""));
            let zeros = |part: &str| part.matches('0').count();
            let (least_digits, least_places) = (zeros(whole), zeros(fraction));
            Layout {
                least_digits,
                least_places,
                most_places: fraction.len(),
                has_groups: whole.contains(','),
            }
            .apply(number)
        }
        _ => return None,
    })
}

impl Layout {
    fn apply(&self, number: f64) -> String {
        let Self { least_digits, least_places, most_places, has_groups } = *self;
        let digits = format!("{:.most_places$}", number.abs());
        let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
        let whole = format!("{:0>least_digits$}", whole.trim_start_matches('0'));
        let fraction = format!("{:0<least_places$}", fraction.trim_end_matches('0'));
        let (sign, point) =
            (if number < 0.0 { "-" } else { "" }, if fraction.is_empty() { "" } else { "." });
        format!("{sign}{}{point}{fraction}", if has_groups { grouped(whole) } else { whole })
    }
}
