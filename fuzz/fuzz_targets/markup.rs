//! Reads any text as markup, and types it out. Sound markup is written again from its parts.

#![no_main]

use libfuzzer_sys::fuzz_target;
use stagecue::markup::{Markup, Tag, escape, strip};
use stagecue::reveal::Typewriter;
use stagecue::secs;

fn opening(tag: &Tag) -> String {
    let quoted = |value: &str| value.replace('\\', r"\\").replace('"', "\\\"");
    let attributes = tag.attributes().map(|(name, value)| format!(" {name}=\"{}\"", quoted(value)));
    let inside = match (String::from_iter(attributes), tag.value()) {
        (attributes, Some(value)) if attributes.is_empty() => format!("={value} "),
        (attributes, _) => attributes,
    };
    format!("[{}{inside}{}]", tag.name(), if tag.is_point() { "/" } else { "" })
}

/// It panics unless the tags nest, in order, at whole characters of the text.
fn written(markup: &Markup) -> String {
    let (mut source, mut at, mut open) = (String::new(), 0, Vec::<&Tag>::new());
    for next in markup.tags().iter().map(Some).chain([None]) {
        let start = next.map_or(markup.text().len(), |tag| tag.range().start);
        while let Some(tag) = open.pop_if(|tag| tag.range().end <= start) {
            source += &escape(&markup.text()[at..tag.range().end]);
            source += &format!("[/{}]", tag.name());
            at = tag.range().end;
        }
        source += &escape(&markup.text()[at..start]);
        source.extend(next.map(opening));
        open.extend(next.filter(|tag| !tag.is_point()));
        at = start;
    }
    source
}

/// However the time is cut up, the same letters and events come.
fn check_typing(source: &str) {
    let events = |it: &mut Typewriter| Vec::from_iter(std::iter::from_fn(|| it.next_event()));
    let mut slow = Typewriter::new(source, secs(0.25));
    let mut fast = slow.clone();
    (0..4).for_each(|_| slow.tick(secs(0.5)));
    fast.tick(secs(2));
    assert_eq!((events(&mut slow), slow.shown()), (events(&mut fast), fast.shown()));
    slow.reword(source);
    slow.hurry();
    fast.hurry();
    assert_eq!(events(&mut slow), events(&mut fast), "rewording loses or repeats an event");
    assert!(slow.is_done() && slow.shown() == strip(source));
}

fuzz_target!(|source: &str| {
    let plain = Markup::parse(&escape(source)).expect("escaped text is sound");
    assert_eq!((plain.text(), plain.tags()), (source, &[][..]));
    match Markup::parse(source) {
        Ok(markup) => assert_eq!(Markup::parse(&written(&markup)), Ok(markup)),
        Err(error) => {
            assert!(source[error.range()].starts_with('['), "{error}");
            assert_eq!(strip(source), source);
        }
    }
    check_typing(source);
});
