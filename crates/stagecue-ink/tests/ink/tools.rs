//! What the explorer, translators and debuggers get of a story.

use serde_json::json;
use stagecue_story::{AnyStory, Purpose, SetError, Words};
use stagecue_test::{FindingKind, Harness, Report};

use crate::player::Player;
use crate::{CHANCE, FERRY, Game, director, load, top};

fn explore(export: &str, knot: &str) -> Report {
    Harness::story(Game::default(), Box::new(load(export)), Some(knot)).explore()
}

#[test]
fn the_explorer_tries_every_draw() {
    let report = explore(CHANCE, "gamble");
    assert!(report.is_exhaustive(), "{report}");
    let stuck = report.findings().iter().filter(|it| it.kind() == FindingKind::Stuck);
    let [stuck] = Vec::from_iter(stuck)[..] else { panic!("{report}") };
    assert_eq!(stuck.node(), Some("gamble"));
    assert!(stuck.to_string().contains("stitch `gamble.pit`"), "{stuck}");
    let endings = Vec::from_iter(report.endings().iter().map(|it| it.node()));
    assert_eq!(endings, [Some("gamble"); 2]);
}

#[test]
fn a_search_counts_only_as_far_as_the_story_can_tell() {
    let report = explore(CHANCE, "patience");
    assert!(report.is_exhaustive() && !report.has_faults(), "{report}");
    let within = report.findings().iter().filter(|it| it.node() == Some("patience"));
    let unreached = Vec::from_iter(within.map(|it| it.message()));
    assert!(unreached.len() == 1 && unreached[0].contains("`Fly`"), "{unreached:?}");
}

#[test]
fn plain_lines_and_options_are_extracted_and_the_rest_are_counted() {
    let outline = load(include_str!("editions/first.ink.json")).outline();
    let texts = Vec::from_iter(outline.texts.iter().map(|text| match &text.words {
        Words::Line(line) => line.text.clone(),
        Words::Choice(choice) => format!("? {}", choice.options[0].text),
        _ => unreachable!(),
    }));
    for text in
        ["The fire is low.", "? Ask about the rode.", "Ask about the rode, you say.", "? Go"]
    {
        assert!(texts.contains(&text.to_owned()), "{text}: {texts:?}");
    }
    assert_eq!((texts.len(), outline.assembled_texts), (15, 1), "{texts:?}");
}

#[test]
fn a_value_that_is_set_must_be_of_the_variable_s_kind() {
    let story = load(FERRY);
    let mut director = director(&story);
    let mut set = |name: &str, to| story.set_variable(&mut director, &name.into(), to);
    set("bag", json!("lantern, bag.bread")).unwrap();
    set("pace", json!(0.1)).unwrap();
    for (name, to) in
        [("gold", json!("many")), ("gold", json!(1_u64 << 40)), ("bag", json!("anvil"))]
    {
        assert!(matches!(set(name, to), Err(SetError::Unfit { .. })), "{name}");
    }
    let rows =
        Vec::from_iter(AnyStory::variables(&story, &director).iter().map(ToString::to_string));
    assert_eq!(
        rows,
        [r#"bag = ["bag.lantern","bag.bread"]"#, "gold = 3", r#"name = "Zoë""#, "pace = 0.1"]
    );
}

#[test]
fn what_is_only_looked_at_for_glue_is_not_reached() {
    let story = load(include_str!("editions/first.ink.json"));
    let (probe, outline) = (story.probe(Purpose::Debug), story.outline());
    let cellar = outline.iter().find(|(_, it)| it.name.as_deref() == Some("cellar")).unwrap().0;
    let mut player = Player::start(&story, top());
    player.pick("Ask about the rode.");
    assert_eq!(player.take(2)[1], "It is long.");
    assert!(!probe.has_reached(cellar));
    player.next();
    assert!(probe.has_reached(cellar));
}
