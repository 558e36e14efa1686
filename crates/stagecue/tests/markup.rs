//! Reading inline markup.

use stagecue::markup::{Markup, escape, strip};

#[test]
fn ranges_are_right_in_any_script() {
    let line =
        Markup::parse("e\u{301}[a]日本[色=赤 い]👩‍👧[/色][/a] שלום[b][/b][wait=0.5/]!").unwrap();
    assert_eq!(line.text(), "e\u{301}日本👩‍👧 שלום!");
    let tags: Vec<_> = (line.tags().iter())
        .map(|tag| (tag.name(), tag.value(), &line.text()[tag.range()], tag.is_point()))
        .collect();
    let expected = [
        ("a", None, "日本👩‍👧", false),
        ("色", Some("赤 い"), "👩‍👧", false),
        ("b", None, "", false),
        ("wait", Some("0.5"), "", true),
    ];
    assert_eq!(tags, expected);
    assert_eq!(&line.text()[line.tags()[3].range().start..], "!");
}

#[test]
fn an_escaped_value_stays_text() {
    let name = "[b]Ann[/b] [[ ]";
    let line = Markup::parse(&format!("[i]{}[/i]", escape(name))).unwrap();
    assert_eq!((line.text(), line.tags().len()), (name, 1));
}

#[test]
fn a_fault_is_named_and_placed() {
    let cases = [
        ("é [sighs] no", "[sighs]", "never closed"),
        ("a[/b]", "[/b]", "not open"),
        ("[a][b][/a][/b]", "[/a]", "while `[b]` is open"),
        ("1 [ 2", "[", "starts no tag"),
        ("[two words]", "[two words]", "starts no tag"),
    ];
    for (source, part, words) in cases {
        let error = Markup::parse(source).unwrap_err();
        assert_eq!(&source[error.range()], part);
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn nesting_has_a_limit() {
    let nested = |depth| Markup::parse(&("[a]".repeat(depth) + &"[/a]".repeat(depth)));
    assert_eq!(nested(128).unwrap().tags().len(), 128);
    assert!(nested(129).unwrap_err().to_string().contains("128"));
}

#[test]
fn stripping_loses_no_word_of_faulty_markup() {
    assert_eq!(strip("[b]Hi[/b] [[1]"), "Hi [1]");
    assert_eq!(strip("[laughs] Hi"), "[laughs] Hi");
}
