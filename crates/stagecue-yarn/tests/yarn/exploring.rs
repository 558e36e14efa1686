//! What the explorer makes of Yarn's loops.

use stagecue_test::{FindingKind, Harness, Search};
use stagecue_yarn::Library;

use crate::support::load_with;

/// What an exhaustive search finds, and in which nodes.
#[track_caller]
fn findings(body: &str) -> Vec<(FindingKind, String)> {
    let proved = findings_of(body, Search::new());
    assert_eq!(proved, findings_of(body, Search::new().state_by_state()));
    proved
}

#[track_caller]
fn findings_of(body: &str, search: Search) -> Vec<(FindingKind, String)> {
    let library = Library::stand_ins();
    let report = Harness::story((), Box::new(load_with(body, library).unwrap()), None)
        .explore_with(search.ignore_unread_variables());
    assert!(report.is_exhaustive(), "{report}");
    report
        .findings()
        .iter()
        .map(|it| (it.kind(), it.node().unwrap_or_default().to_owned()))
        .collect()
}

const AGAIN: &str = "-> Again\n    <<jump Start>>\n-> Leave";

#[test]
fn a_hub_is_searched_whole_although_it_counts() {
    for counting in [
        "Regular. <<if visited_count(\"Start\") > 2>>",
        "<<set $laps += 1>>",
        "=> One.\n=> Two.\n=> First time. <<if not visited(\"Start\")>>\n",
        "=> One.\n    More.\n=> Two. <<once>>\n=> Three.\n",
    ] {
        assert_eq!(findings(&format!("{counting}\n{AGAIN}")), [], "{counting}");
    }
}

#[test]
fn a_counter_that_is_read_still_counts() {
    let body = "<<set $laps += 1>>\n<<if $laps == 3>>\nThird.\n<<stop>>\n<<endif>>";
    assert_eq!(findings(&format!("{body}\n{AGAIN}")), []);
}

#[test]
fn a_negative_zero_is_not_taken_for_the_first_value() {
    let body = "<<declare $n = 0>>\n<<set $n = -$n>>\n-> Again\n    <<jump Start>>\n-> Leave <<if 1 / $n < 0>>";
    assert_eq!(findings(body), []);
}

#[test]
fn both_answers_of_a_missing_function_are_tried() {
    assert_eq!(findings("Hi.\n<<if has_key()>>\nOpen.\n<<else>>\nShut.\n<<endif>>"), []);
}

#[test]
fn a_soft_lock_and_a_node_that_nobody_enters_are_named() {
    let story = "title: Start\n---\n-> Key\n    <<set $key = true>>\n-> None\n<<jump Cell>>\n===\n\
        title: Cell\n---\n-> Wait\n    <<jump Cell>>\n-> Unlock <<if $key>>\n===\n\
        title: Attic\n---\nDust.\nMore dust.\n===\ntitle: Shop\nentry: true\n---\nYes?\n===";
    let found = [(FindingKind::Stuck, "Cell"), (FindingKind::Unreached, "Attic")];
    assert_eq!(findings(story), found.map(|(kind, node)| (kind, node.to_owned())));
}

#[test]
fn what_the_model_cannot_express_is_named_with_its_line() {
    let obstacle = |line: &str| {
        let library = Library::stand_ins();
        let story = load_with(&format!("title: Start\n---\nHi.\n{line}\n==="), library).unwrap();
        let search = Search::new().max_states(20).samples(0);
        let report = Harness::story((), Box::new(story), None).explore_with(search);
        report.obstacle().map(|it| (it.construct.clone(), it.location.as_ref().unwrap().line))
    };
    for (line, construct) in [
        ("Lucky. <<if random() < 0.5>>", "`random`"),
        ("Rich. <<if gold() > 3>>", "`gold`"),
        ("<<detour Start>>", "back to itself"),
        ("Six. <<if dice(visited_count(\"Start\") + 1) == 6>>", "`dice`"),
    ] {
        let (named, at) = obstacle(line).unwrap();
        assert!(named.contains(construct) && at == 4, "{line}: {named}, at {at}");
    }
    assert_eq!(obstacle("It is {random()}."), None);
}
