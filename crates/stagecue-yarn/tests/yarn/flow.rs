//! Options, conditions, jumps, visits and groups.

use stagecue_yarn::Saliency;

use crate::support::{Player, assert_fails, play};

#[test]
fn options_nest_by_indentation_and_a_blank_line_ends_a_group() {
    let body = "-> Row\n    -> Left\n        Splash.\n\n        Splash again.\n    -> Right\n    Ashore.\n-> Wade\n\n-> Dry off\nDone.";
    assert_eq!(
        play(body, &[0, 0, 0]),
        [
            "? Row | Wade",
            "? Left | Right",
            "Splash.",
            "Splash again.",
            "Ashore.",
            "? Dry off",
            "Done."
        ]
    );
    assert_eq!(play(body, &[1, 0]), ["? Row | Wade", "? Dry off", "Done."]);
}

#[test]
fn tabs_and_spaces_indent_alike() {
    let body = "-> Row\n\tOne.\n    Two.\n  Three.\n-> Wade";
    assert_eq!(play(body, &[0]), ["? Row | Wade", "One.", "Two.", "Three."]);
    assert_eq!(play(body, &[1]), ["? Row | Wade"]);
}

#[test]
fn an_unavailable_option_is_disabled_and_a_choice_of_only_those_is_passed() {
    let body = "-> Fly <<if false>>\n-> Walk\nThen.\n-> Fly <<if false>>\nEnd.";
    assert_eq!(play(body, &[1]), ["? (Fly) | Walk", "Then.", "End."]);
}

#[test]
fn the_first_branch_that_holds_is_taken() {
    for (n, taken) in [(1, "One."), (2, "Two."), (3, "More.")] {
        let body = format!(
            "<<declare $n = {n}>>\n<<if $n < 2>>\nOne.\n<<elseif $n < 3>>\nTwo.\n<<else>>\nMore.\n<<endif>>\nEnd."
        );
        assert_eq!(play(&body, &[]), [taken, "End."]);
    }
}

#[test]
fn commands_may_share_a_line() {
    assert_eq!(play("<<set $a = 1>> <<if $a == 1>>Yes.\n<<endif>>", &[]), ["Yes."]);
}

#[test]
fn once_is_spent_when_its_content_runs_and_stays_so_in_later_runs() {
    let body = "Hi. <<once>>\nLit. <<once if $lit>>\n<<once>>\nGull.\n<<else>>\nNo gull.\n<<endonce>>\n<<set $lit = true>>\n-> Ask <<once>>\n-> Go";
    let mut player = Player::of(body).started();
    assert_eq!(player.play(&[1]), ["Hi.", "Gull.", "? Ask | Go"]);
    player.start("Start");
    assert_eq!(player.play(&[0]), ["Lit.", "No gull.", "? Ask | Go"]);
    player.start("Start");
    assert_eq!(player.play(&[1]), ["No gull.", "? (Ask) | Go"]);
    player.variables().clear("story");
    player.start("Start");
    assert_eq!(player.play(&[1]), ["Hi.", "Gull.", "? Ask | Go"]);
}

#[test]
fn a_detour_returns_and_a_jump_discards_it() {
    let story = "title: Start\n---\n<<detour A>>\nBack.\n<<detour {\"B\"}>>\nNever.\n===\n\
        title: A\n---\nIn A.\n<<return>>\nNever.\n===\ntitle: B\n---\n<<jump A>>\n===";
    assert_eq!(play(story, &[]), ["In A.", "Back.", "In A."]);
}

#[test]
fn visits_count_on_leaving_and_stop_counts_every_open_node() {
    let story = "title: Start\n---\n{visited_count(\"Start\")} {visited(\"Inn\")} {visited(\"Cellar\")}\n<<detour Cellar>>\n<<detour Inn>>\n===\n\
        title: Inn\n---\n<<stop>>\n===\ntitle: Cellar\ntracking: never\n---\n===";
    let mut player = Player::of(story).started();
    assert_eq!(player.play(&[]), ["0 False False"]);
    player.start("Start");
    assert_eq!(player.play(&[]), ["1 True False"]);
}

#[test]
fn a_computed_title_is_counted_only_if_it_asks_to_be() {
    let story = "title: Start\n---\n<<detour A>>\n<<detour B>>\n{visited(\"\" + \"A\")} {visited(\"\" + \"B\")}\n===\n\
        title: A\n---\n===\ntitle: B\ntracking: always\n---\n===";
    assert_eq!(play(story, &[]), ["False True"]);
}

#[test]
fn each_saliency_picks_in_its_own_order() {
    let body = "=> Plain.\n=> Simple. <<if true>>\n=> Complex. <<if true and true>>\n=> Never. <<if false and true or false>>";
    let said = |saliency| {
        let mut player = Player::of(body);
        player.story.set_saliency(saliency);
        let lap = |_| {
            player.start("Start");
            player.play(&[]).concat()
        };
        (0..30).map(lap).collect::<Vec<_>>()
    };
    assert_eq!(said(Saliency::First), ["Plain."; 30]);
    assert_eq!(said(Saliency::Best), ["Complex."; 30]);
    assert_eq!(
        said(Saliency::BestLeastRecentlyViewed),
        ["Complex.", "Simple.", "Plain."].repeat(10)
    );
    assert_eq!(said(Saliency::default()), ["Complex.", "Simple.", "Plain."].repeat(10));
    let mut at_random = said(Saliency::Random);
    at_random.sort();
    at_random.dedup();
    assert_eq!(at_random, ["Complex.", "Plain.", "Simple."]);
}

#[test]
fn by_default_equal_lines_are_each_said_before_any_comes_again() {
    let body = "=> A\n=> B\n=> C\n<<set $n += 1>>\n<<if $n < 60>>\n<<jump Start>>\n<<endif>>";
    let said = play(body, &[]);
    assert!(
        said.chunks(3)
            .all(|lap| ["A", "B", "C"].iter().all(|line| lap.iter().any(|it| it == line)))
    );
    assert!(said.chunks(3).any(|lap| lap != &said[..3]), "the order is drawn");
}

#[test]
fn a_node_group_picks_by_its_when_headers() {
    let story = "title: Start\n---\n<<detour Smith>>\n<<detour Smith>>\n<<detour Ghost>>\n\
        {has_any_content(\"Ghost\")} {visited_count(\"Smith\")} {visited_count(\"Smith.Busy\")}\n===\n\
        title: Smith\nsubtitle: Busy\nwhen: always\n---\nBusy.\n===\n\
        title: Smith\nwhen: once\nwhen: true\n---\nNew.\n===\ntitle: Ghost\nwhen: false\n---\nNever.\n===";
    assert_eq!(play(story, &[]), ["New.", "Busy.", "False 2 1"]);
}

#[test]
fn a_missing_node_fails_the_run_with_its_place_and_the_nearest_title() {
    assert_fails(
        "<<jump Strat>>",
        "story.yarn:3:8: there is no node `Strat`; did you mean `Start`?",
    );
    assert_fails("title: Begin\n---\n===", "there is no node `Start`");
}
