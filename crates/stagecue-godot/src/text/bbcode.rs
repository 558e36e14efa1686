//! Our markup as the BBCode of a `RichTextLabel`.

use stagecue::markup::{Markup, Tag};

/// The tags of Godot's that style a range of text, and add nothing to it.
const STYLES: [&str; 22] = [
    "b",
    "i",
    "u",
    "s",
    "code",
    "color",
    "bgcolor",
    "fgcolor",
    "font",
    "font_size",
    "outline_size",
    "outline_color",
    "hint",
    "url",
    "lang",
    "pulse",
    "wave",
    "tornado",
    "shake",
    "fade",
    "rainbow",
    "opentype_features",
];

/// A label shows exactly the markup's text. A tag that is none of Godot's styles, nor among
/// `effects`, is left out.
pub(super) fn of(markup: &Markup, effects: &[String]) -> String {
    let is_known = |name| STYLES.contains(&name) || effects.iter().any(|it| it == name);
    let tags = markup.tags().iter().filter(|tag| !tag.range().is_empty() && is_known(tag.name()));
    let mut writer =
        Writer { text: markup.text(), written: 0, open: Vec::new(), out: String::new() };
    for (tag, opening) in tags.filter_map(|tag| Some((tag, opening(tag)?))) {
        writer.advance_to(tag.range().start);
        writer.out += &opening;
        writer.open.push(tag);
    }
    writer.advance_to(markup.text().len());
    writer.out
}

struct Writer<'a> {
    text: &'a str,
    written: usize,
    open: Vec<&'a Tag>,
    out: String,
}

impl Writer<'_> {
    fn advance_to(&mut self, end: usize) {
        while let Some(tag) = self.open.pop_if(|tag| tag.range().end <= end) {
            self.write_to(tag.range().end);
            self.out += &format!("[/{}]", tag.name());
        }
        self.write_to(end);
    }

    fn write_to(&mut self, end: usize) {
        self.out += &self.text[self.written..end].replace('[', "[lb]");
        self.written = end;
    }
}

/// Nothing for a tag whose value could end it early, as BBCode has no way to escape that.
fn opening(tag: &Tag) -> Option<String> {
    let spelled = |value: &str| match value {
        _ if value.contains(['[', ']', '"']) => None,
        _ if value.contains([' ', '\'']) => Some(format!("\"{value}\"")),
        _ => Some(value.to_owned()),
    };
    let mut opening = format!("[{}", tag.name());
    if let Some(value) = tag.value() {
        opening += &format!("={}", spelled(value)?);
    }
    for (name, value) in tag.attributes().filter(|(name, _)| *name != tag.name()) {
        opening += &format!(" {name}={}", spelled(value)?);
    }
    Some(opening + "]")
}

#[cfg(test)]
mod tests {
    use stagecue::markup::{Markup, escape};

    fn bbcode(source: &str) -> String {
        super::of(&Markup::parse(source).unwrap(), &["ghost".to_owned()])
    }

    #[test]
    fn styles_keep_their_ranges_and_values() {
        let source = "[b]a[i]é[/i][/b][color=red]c[/color] [wave amp=5]d[/wave][ghost]e[/ghost]";
        assert_eq!(bbcode(source), source);
    }

    #[test]
    fn tags_that_godot_would_print_are_left_out() {
        assert_eq!(bbcode("[speed=2]a[/speed][pause=1/][shake/][img]b[/img]"), "ab");
    }

    #[test]
    fn a_name_is_never_a_tag() {
        assert_eq!(bbcode(&escape("[b]Ann[/b]")), "[lb]b]Ann[lb]/b]");
        assert_eq!(bbcode(r#"[hint text="a][img]b"]c[/hint]"#), "c");
    }
}
