//! The texts of a graph, extracted and then found again as it plays.

use stagecue::translation::{Strings, Translation};
use stagecue::{Choice, Director, Line};
use stagecue_graph::{Blocks, Catalog, Files, Start, Story};

const INN: &str = r#"{ "vars": { "gold": 3, "名": "[Ann]" }, "nodes": [
  { "id": "hi", "type": "say", "speaker": "Mara", "text": "{名} has {gold}, or {gold * 2}.[ring/]" },
  { "type": "say", "text": "No {{id}}." },
  { "id": "ask", "type": "choice", "options": [
    { "id": "pay", "text": "Pay {gold - 1}" }, { "text": "Pay {gold + 1}" } ] }
] }"#;

fn files(graph: &str) -> Files {
    Files::embedded([("inn.json", graph)])
}

fn strings(graph: &str) -> Strings {
    stagecue_graph::strings(&files(graph), &["inn.json"], &Catalog::new()).unwrap()
}

#[test]
fn every_text_of_a_graph_is_found_under_the_name_that_was_extracted() {
    let marked = strings(INN).to_fluent().replace(" = ", " = ~");
    let translation = Translation::parse("en", &marked).unwrap();
    assert_eq!(strings(INN).check(&translation), []);

    let mut director = Director::new();
    let story = Story::load(files(INN), &["inn.json"], Blocks::new()).unwrap();
    story.register(&mut director).unwrap();
    let (lines, choices) = (director.listen::<Line>().unwrap(), director.listen::<Choice>());
    director.play(Start::graph("inn.json")).unwrap();
    for expected in ["~Mara: ~~[[Ann] has 3, or 6.[ring/]", "~No {id}."] {
        director.settle(&mut ());
        let line = lines.try_next().unwrap();
        assert_eq!(translation.line(&line).to_string(), expected);
        line.respond(());
    }
    director.settle(&mut ());
    let options = translation.choice(&choices.as_ref().unwrap().try_next().unwrap()).options;
    assert_eq!([&options[0].text, &options[1].text], ["~Pay 2", "~Pay 4"]);
}

#[test]
fn the_names_that_translators_files_use_never_change() {
    let messages = |file: &str| {
        Vec::from_iter(file.lines().filter(|it| !it.starts_with('#')).map(str::to_owned))
    };
    assert_eq!(messages(&strings(INN).to_fluent()), messages(include_str!("inn.ftl")));
}

#[test]
fn the_check_names_what_is_missing_broken_and_left_over() {
    let found = |source| {
        let problems = strings(INN).check(&Translation::parse("pl", source).unwrap());
        problems.iter().map(|it| (it.is_error(), it.to_string())).collect::<Vec<_>>()
    };
    for (source, is_error, says) in [
        ("", false, "`inn-json-ask.pay` is missing; it is at inn.json:4"),
        ("\nold = x", false, "line 2: `old` is not in the story"),
        ("inn-json-hi = x", false, "has the events [], not [\"ring\"]"),
        ("inn-json-hi = { $glod }", true, "$glod"),
        ("inn-json-hi = [ring/]{ $gold ->\n [few] [b]x\n *[other] y\n}", true, "never closed"),
        ("inn-json-hi = [ring/]{ $gold ->\n [42] { $x }\n *[other] y\n}", true, "$x"),
    ] {
        let found = found(source);
        assert!(found.iter().any(|it| it.0 == is_error && it.1.contains(says)), "{found:?}");
    }
}

#[test]
fn text_that_no_translation_could_tell_apart_is_reported() {
    let strings = strings(
        r#"{ "nodes": [
          { "id": "a.b", "type": "say", "text": "One" },
          { "id": "a-b", "type": "say", "text": "Two" },
          { "type": "say", "text": "{1 + 1}" } ] }"#,
    );
    let [clash, nameless] = strings.problems() else { panic!("{:?}", strings.problems()) };
    assert!(clash.is_error() && clash.message().contains("inn.json:2 and inn.json:3"));
    assert!(nameless.message().contains("inn.json:4") && nameless.message().contains("an id"));
}
