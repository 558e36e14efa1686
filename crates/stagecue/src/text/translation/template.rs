//! Source text with `{name}` for each value, and how it is written in Fluent.

use super::key::identifier;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Template(Vec<Part>);

#[derive(Clone, Debug, PartialEq)]
enum Part {
    Char(char),
    Value(String),
    Forms(Box<Forms>),
}

/// Words that a value chooses, written `{figs|one=a fig|other=% figs}`.
#[derive(Clone, Debug, PartialEq)]
struct Forms {
    value: String,
    is_ordinal: bool,
    /// Each with its key. The last is the default, and `%` is the value.
    texts: Vec<(String, String)>,
}

impl Forms {
    fn parse(written: &str) -> Option<Self> {
        let (value, rest) = written.split_once('|')?;
        let ranked = rest.strip_prefix("ordinal|");
        let text = |it: &str| it.split_once('=').map(|(key, text)| (key.into(), text.into()));
        let texts = ranked.unwrap_or(rest).split('|').map(text).collect::<Option<_>>()?;
        Some(Self { value: identifier(value), is_ordinal: ranked.is_some(), texts })
    }

    fn template(&self, text: &str) -> Template {
        let part = |c| if c == '%' { Part::Value(self.value.clone()) } else { Part::Char(c) };
        Template(text.chars().map(part).collect())
    }

    fn to_fluent(&self) -> String {
        let mut fluent = match self.is_ordinal {
            true => format!("{{ NUMBER(${}, type: \"ordinal\") ->", self.value),
            false => format!("{{ ${} ->", self.value),
        };
        for (at, (key, text)) in self.texts.iter().enumerate() {
            let mark = if at + 1 == self.texts.len() { '*' } else { ' ' };
            fluent += &format!("\n       {mark}[{key}] {}", self.template(text).to_fluent());
        }
        fluent + "\n    }"
    }
}

impl Template {
    /// `{{` and `}}` are braces, and so is one that has no partner.
    pub(super) fn parse(mut text: &str) -> Self {
        let mut parts = Vec::new();
        while let Some(first) = text.chars().next() {
            text = &text[first.len_utf8()..];
            let name_end = || text.find(['{', '}']).filter(|end| text[*end..].starts_with('}'));
            if first == '{'
                && let Some(end) = name_end()
            {
                parts.push(match Forms::parse(&text[..end]) {
                    Some(forms) => Part::Forms(forms.into()),
                    None => Part::Value(identifier(&text[..end])),
                });
                text = &text[end + 1..];
                continue;
            }
            if matches!(first, '{' | '}') {
                text = text.strip_prefix(first).unwrap_or(text);
            }
            parts.push(Part::Char(first));
        }
        Self(parts)
    }

    pub(super) fn literal(text: &str) -> Self {
        Self(text.chars().map(Part::Char).collect())
    }

    /// The names of its values, as Fluent has them.
    pub(super) fn values(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|part| match part {
            Part::Value(name) => Some(name.as_str()),
            Part::Forms(forms) => Some(&forms.value),
            Part::Char(_) => None,
        })
    }

    /// The values that it shows, and does not only choose by.
    pub(super) fn shown_values(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|part| match part {
            Part::Value(name) => Some(name.as_str()),
            Part::Forms(forms) if forms.texts.iter().any(|(_, text)| text.contains('%')) => {
                Some(&forms.value)
            }
            _ => None,
        })
    }

    /// The text with a `0` for each value.
    pub(super) fn sample(&self) -> String {
        self.0.iter().map(|part| if let Part::Char(c) = part { *c } else { '0' }).collect()
    }

    /// The text with `show` of each value's name between braces, on one line.
    pub(super) fn spelled(&self, show: impl Fn(&str) -> String) -> String {
        let mut text = String::new();
        for part in &self.0 {
            match part {
                Part::Value(name) => text.extend(["{", &show(name), "}"]),
                Part::Forms(forms) => {
                    text.extend(["{", &show(&forms.value)]);
                    forms.texts.iter().for_each(|(key, it)| text.extend(["|", key, "=", it]));
                    text.push('}');
                }
                Part::Char(c) => text.push(*c),
            }
        }
        one_line(&text)
    }

    /// The name of its one value, if there is nothing around that.
    pub(super) fn bare_value(&self) -> Option<&str> {
        if let [Part::Value(name)] = &self.0[..] { Some(name) } else { None }
    }

    /// The text with each value's name in the place of the value.
    pub(super) fn with_names(&self) -> String {
        let word = |part: &Part| match part {
            Part::Value(name) => name.clone(),
            Part::Forms(forms) => forms.value.clone(),
            Part::Char(c) => c.to_string(),
        };
        self.0.iter().map(word).collect()
    }

    pub(super) fn to_fluent(&self) -> String {
        // Fluent trims white space and reads indents, so a line break is safest as an escape.
        let is_edge = |index| index == 0 || index + 1 == self.0.len();
        let parts = self.0.iter().enumerate().map(|(index, part)| match *part {
            Part::Value(ref name) => format!("{{ ${name} }}"),
            Part::Forms(ref forms) => forms.to_fluent(),
            Part::Char(c)
                if c.is_control()
                    || matches!(c, '{' | '}')
                    || (c.is_whitespace() && is_edge(index)) =>
            {
                literal(c)
            }
            Part::Char(c) => c.to_string(),
        });
        if self.0.is_empty() { "{\"\"}".to_owned() } else { parts.collect() }
    }
}

/// A character that Fluent would not take as it stands.
pub(super) fn literal(c: char) -> String {
    if c.is_control() { format!("{{\"\\u{:04X}\"}}", u32::from(c)) } else { format!("{{\"{c}\"}}") }
}

/// As a comment can hold it.
pub(super) fn one_line(text: &str) -> String {
    text.trim().replace('\n', "\\n").replace(char::is_control, " ")
}
