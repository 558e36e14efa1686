//! Saves that are loaded into an edited story, and hot reload.

use std::cell::RefCell;
use std::rc::Rc;

use stagecue::{Director, ErrorKind, Result, Save};
use stagecue_yarn::{Files, Library, ReloadError, Story, Variables};

use crate::support::{Player, assert_has, source};

/// A save at the nth showing of a line.
fn save_at(body: &str, text: &str, times: usize) -> Save {
    let mut player = Player::of(body).started();
    let _open = player.read_to(text, times);
    player.save()
}

fn resume(save: &Save, edited: &str) -> Result<String> {
    let mut player = Player::of(edited);
    player.load(save)?;
    Ok(player.play(&[]).join(" "))
}

/// What a second play shows, after one in `body`.
fn replay(body: &str, picks: &[usize], edited: &str) -> Result<String> {
    let (mut first, mut second) = (Player::of(body).started(), Player::of(edited));
    first.play(picks);
    second.load(&first.save())?;
    Ok(second.started().play(&[]).join(" "))
}

#[track_caller]
fn assert_refused(result: Result<String>, name: &str) {
    let error = result.unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Mismatch { .. }), "{error}");
    assert_has(error, name);
}

#[test]
fn a_run_keeps_its_line_whatever_is_done_to_the_others() {
    let save = save_at("A\nB\nC", "B", 1);
    for (edited, shown) in [
        ("X\nA\nY\nB\nZ\nC", "B Z C"),
        ("C\nB\nA", "B A"),
        ("<<if true>>\nB #line:b #new\n<<endif>>\nD", "B D"),
        ("title: Start\n---\nA\n<<jump Next>>\n===\ntitle: Next\n---\nB\nC\n===", "B C"),
        ("title: Renamed\n---\nA\nB\nC\nD\n===", "B C D"),
    ] {
        assert_eq!(resume(&save, edited).unwrap(), shown, "{edited}");
    }
}

#[test]
fn a_repeated_line_is_told_from_its_twins() {
    let save = save_at("A\nHm\nB\nHm\nC", "Hm", 2);
    for (edited, shown) in [
        ("Hm\nA\nHm\nB\nHm\nC\nHm", "Hm C Hm"),
        ("A2\nHm\nB2\nHm\nC2", "Hm C2"),
        ("B\nHm\nC\nA\nHm", "Hm C A Hm"),
        ("A\nB\nHm\nC", "Hm C"),
    ] {
        assert_eq!(resume(&save, edited).unwrap(), shown, "{edited}");
    }
    assert_refused(resume(&save, "A\nHm\nB\nC"), "the line `Hm` in node `Start`");
    assert_refused(resume(&save, "A\nHm\nB\nHm\nX\nHm\nC"), "`Hm`");
}

#[test]
fn a_removed_line_is_not_taken_for_its_twin_far_down_the_node() {
    let filler: String = (0..100).map(|n| format!("L{n}\n")).collect();
    let save = save_at(&format!("A\nHm\n{filler}Hm"), "Hm", 1);
    assert_refused(resume(&save, &format!("A\n{filler}Hm")), "`Hm`");
    assert!(resume(&save, &format!("X\nA\nY\nHm\nZ\n{filler}Hm")).unwrap().starts_with("Hm Z"));
}

#[test]
fn the_line_itself_may_be_reworded_but_not_removed() {
    let save = save_at("A\nB\nC", "B", 1);
    assert_eq!(resume(&save, "A\nQuite other words\nC").unwrap(), "Quite other words C");
    assert_refused(resume(&save, "A\nC"), "it is at the line `B` in node `Start`");
    assert_refused(resume(&save, "A\nX\nY\nC"), "`B`");

    let save = save_at("A\nB #line:b\nC", "B", 1);
    assert_eq!(resume(&save, "X\nY #line:b\nZ\nB").unwrap(), "Y Z B");
    assert_refused(resume(&save, "A\nX #line:x\nC"), "`line:b`");
}

#[test]
fn an_open_line_is_shown_as_it_was_until_it_is_edited() {
    let body = "<<declare $n = 1>>\nHave {$n}.";
    let mut player = Player::of(body).started();
    let _open = player.line();
    player.variables().set("n", 2).unwrap();
    let save = player.save();
    assert_eq!(resume(&save, &format!("New.\n{body}")).unwrap(), "Have 1.");

    let edited = body.replace("Have", "Own");
    let mut player = Player::of(&edited);
    player.load(&save).unwrap();
    assert_eq!(resume(&player.save(), &edited).unwrap(), "Own 2.");
}

#[test]
fn a_choice_follows_its_options_and_keeps_a_pick_that_was_made() {
    let mut player = Player::of("-> Tea\n    Hot.\n-> Milk\n    Cold.").started();
    let choice = player.choice();
    let edited = "-> First\n\n-> Milk\n    Colder.\n-> Water\n-> Some tea\n    Hot.";
    assert_eq!(resume(&player.save(), edited).unwrap(), "? Milk | Water | Some tea");
    choice.pick_index(1).unwrap();
    assert_eq!(resume(&player.save(), edited).unwrap(), "Colder.");
}

#[test]
fn a_detour_returns_to_its_own_statement() {
    let story =
        |start: &str| format!("title: Start\n---\n{start}\n===\ntitle: Shop\n---\nIn.\n===");
    let save = save_at(&story("<<detour Shop>>\nA\n<<detour Shop>>\nB"), "In.", 2);
    assert_eq!(
        resume(&save, &story("<<detour Shop>>\nX\n<<detour Shop>>\nA\n<<detour Shop>>\nB"))
            .unwrap(),
        "In. B"
    );
    assert_refused(
        resume(&save, &story("<<detour Shop>>\nA\nB")),
        "will return to the statement `<<detour Shop>>`",
    );
}

#[test]
fn a_spent_block_stays_spent_and_a_new_one_is_fresh() {
    let once = |lines: &str| format!("<<once>>\n{lines}\n<<endonce>>\n");
    let body = format!("A\n{}B", once("Gull.\nGone."));
    for (edited, shown) in [
        (format!("A\n{}{}B", once("New."), once("Gull.\nGone.")), "A New. B"),
        (format!("{}A\nB\n{}", once("Inserted.\nGull.\nLeft."), once("New.")), "A B New."),
        (format!("A\n{}B", once("All reworded.")), "A B"),
        (
            format!(
                "title: Start\n---\n<<jump N>>\n===\ntitle: N\n---\n{}C\n===",
                once("Gull.\nGone.")
            ),
            "C",
        ),
        ("A\nB".to_owned(), "A B"),
    ] {
        assert_eq!(replay(&body, &[], &edited).unwrap(), shown, "{edited}");
    }
    assert_refused(
        replay(&body, &[], &format!("A\n{}{}B", once("X"), once("Y"))),
        "`once` block that begins `Gull.`",
    );
}

#[test]
fn a_spent_option_survives_rewording_and_is_never_taken_for_another() {
    let body = "-> Ask about the brigde <<once>>\n    It fell.\n-> Go";
    for (edited, shown) in [
        ("-> Ask about the bridge <<once>>\n    It went.\n-> Go", "? (Ask about the bridge) | Go"),
        (
            "-> Go\n-> New <<once>>\n-> What happened? <<once>>\n    It fell.",
            "? Go | New | (What happened?)",
        ),
        ("-> Go\n-> Ask about the fare", "? Go | Ask about the fare"),
    ] {
        assert_eq!(replay(body, &[0], edited).unwrap(), shown, "{edited}");
    }
    assert_refused(
        replay(body, &[0], "-> Ask about the fare <<once>>\n    Two.\n-> Go"),
        "the option `Ask about the brigde`",
    );
    let tagged = "-> Bridge? <<once>> #line:a\n-> Go";
    assert_eq!(replay(tagged, &[0], "-> Fare? <<once>> #line:b\n-> Go").unwrap(), "? Fare? | Go");
}

#[test]
fn a_spent_line_that_may_have_been_moved_and_reworded_is_refused() {
    let filler: String = (0..100).map(|n| format!("<<set $n = {n}>>\n")).collect();
    let far = format!("{filler}<<if false>>\nFar <<once>>\n<<endif>>\n");
    let body = format!("A\nTake this coin. <<once>>\nB\n{far}C");
    let moved = format!("A\nB\n{far}C\nHere, a reward. <<once>>");
    assert_refused(replay(&body, &[], &moved), "used up the line `Take this coin.`");
    assert_eq!(replay(&body, &[], &format!("A\nB\n{far}C")).unwrap(), "A B C");

    let (body, moved) =
        (body.replace("coin. <<once>>", "coin. <<once>> #line:a"), moved + " #line:b");
    assert_eq!(replay(&body, &[], &moved).unwrap(), "A B C Here, a reward.");
}

#[test]
fn a_renamed_variable_keeps_its_value_or_is_refused() {
    let body = "<<declare $coins = 0>>\n<<set $coins += 2>>\n<<set $met = true>>\nHave {$coins}.";
    let renamed = body.replace("$coins", "$gold");
    assert_eq!(replay(body, &[], &renamed.replace("Have", "Own")).unwrap(), "Own 4.");
    assert_eq!(replay(body, &[], &renamed.replace("$met", "$seen")).unwrap(), "Have 4.");

    let changed = renamed.replace("+= 2", "+= 3");
    assert_refused(replay(body, &[], &changed), "`$coins` is gone");
    let told = changed.replace("= 0>>", "= 0>> // was: $coins");
    assert_eq!(replay(body, &[], &told).unwrap(), "Have 5.");
    let replaced = format!("<<declare $coins = 0>>\n{changed}");
    assert_eq!(replay(body, &[], &replaced).unwrap(), "Have 3.");
}

#[test]
fn a_variable_that_is_renamed_along_with_its_node_does_not_start_afresh() {
    let story = |title: &str, line: &str, name: &str| {
        format!(
            "title: Start\n---\n<<jump {title}>>\n===\ntitle: {title}\n---\n{line}\n<<set {name} += 2>>\n{{{name}}}\n==="
        )
    };
    let body = story("Inn", "Wages.", "$coins");
    assert_refused(replay(&body, &[], &story("Pub", "Wages.", "$gold")), "`$coins` is gone");
    assert_eq!(replay(&body, &[], &story("Mill", "Flour.", "$sacks")).unwrap(), "Flour. 2");
}

#[test]
fn a_removed_variable_is_not_taken_for_an_old_one_that_is_used_alike() {
    let edited = "<<if false>>\n<<set $b = true>>\n<<endif>>\n{$b}";
    assert_eq!(
        replay(&format!("<<set $a = true>>\n{edited} {{$a}}"), &[], edited).unwrap(),
        "False"
    );
}

#[test]
fn a_node_of_a_group_is_known_by_its_lines_or_its_place() {
    let node = |when, line| format!("title: Start\nwhen: {when}\n---\n{line}\n===\n");
    let body = node("once", "Hello.") + &node("always", "Again.");
    for (edited, shown) in [
        (node("always", "Again.") + &node("once", "Hello.\nMore."), "Again."),
        (node("once", "Reworded.") + &node("always", "Again."), "Again."),
        (node("once", "New.") + &body, "New."),
    ] {
        assert_eq!(replay(&body, &[], &edited).unwrap(), shown, "{edited}");
    }
    let two = node("once", "Helo.") + &node("once", "Second.") + &node("always", "Again.");
    let spent = replay(
        &two.replace("once\n---\nSecond", "once\nwhen: false\n---\nSecond"),
        &[],
        &two.replace("Helo", "Hello"),
    );
    assert_eq!(spent.unwrap(), "Second.");
    let doubtful = node("once", "New.") + &node("once", "Reworded.") + &node("always", "Again.");
    assert_refused(replay(&body, &[], &doubtful), "the node that begins `Hello.`");
}

#[test]
fn view_counts_follow_their_lines() {
    assert_eq!(replay("=> A <<if true>>\n=> B", &[], "=> B\n=> A <<if true>>").unwrap(), "B");
}

#[test]
fn variables_follow_their_names_and_cases_and_a_changed_type_is_refused() {
    let body = "<<enum Sky>><<case Sun>><<case Rain>><<endenum>>\n<<declare $fare = 2>>\n<<set $sky = .Rain>>\n<<set $odd = 0 / 0>>\n<<set $gone = 1>>";
    let edited = "<<enum Sky>><<case Fog>><<case Sun>><<case Rain>><<endenum>>\n<<declare $fare = 3>>\n{$sky == .Rain} {$fare} {$odd + 0}";
    assert_eq!(replay(body, &[], edited).unwrap(), "True 3 NaN");
    assert_refused(
        replay(body, &[], "<<declare $gone = \"\">>"),
        "`$gone` holds `1`, which is not a string",
    );
    assert_refused(replay(body, &[], &body.replace("Rain", "Hail")), "`$sky` holds `.Rain`");
}

#[test]
fn visits_follow_a_renamed_node() {
    let story = |title: &str, rest: &str| {
        format!(
            "title: Start\n---\n{{visited(\"{title}\")}}\n<<detour {title}>>\n===\ntitle: {title}\n{rest}\n==="
        )
    };
    let body = story("Inn", "---\nAle.");
    assert_eq!(replay(&body, &[], &story("Pub", "---\nAle.")).unwrap(), "True Ale.");
    assert_eq!(replay(&body, &[], &story("Pub", "was: Inn\n---\nBeer.")).unwrap(), "True Beer.");
    assert_eq!(replay(&body, &[], &story("Pub", "---\nAle.\nPie.")).unwrap(), "True Ale. Pie.");
    assert_eq!(replay(&body, &[], &story("Mill", "---\nFlour.")).unwrap(), "False Flour.");
}

#[test]
fn a_story_may_be_renamed_while_most_of_its_text_stays() {
    let body = "<<set $n += 1>>\nA\nHave {$n}.";
    let renamed = |body| {
        let files = Files::embedded([("b.yarn", source(body))]);
        Player::new(Story::load("other", files, &["b.yarn"], Library::new()).unwrap(), ())
    };
    let (save, mut player) = (save_at(body, "A", 1), renamed(body));
    player.load(&save).unwrap();
    assert_eq!(player.play(&[]), ["A", "Have 1."]);
    let mut player = renamed("<<set $n += 1>>\nA\nNew.\nHave {$n}.");
    player.load(&save).unwrap();
    assert_eq!(player.play(&[]), ["A", "New.", "Have 1."]);
    assert_has(renamed("A").load(&save).unwrap_err(), "`story`");
}

/// Registers a story of these nodes, each of which has a variable of its name and may set `$n`.
fn register(director: &mut Director, name: &str, nodes: &[&str]) {
    let node =
        |own| format!("title: {own}\n---\n<<set ${own} = $n + 1>>\nOne {own}\nTwo {own}\n===\n");
    let files = Files::embedded([("a.yarn", String::from_iter(nodes.iter().map(node)))]);
    Story::load(name, files, &["a.yarn"], Library::new()).unwrap().register(director).unwrap();
}

/// Of stories that each have one node, and one variable set.
fn save_of(stories: [(&str, &str, &str, i64); 2]) -> Save {
    let mut director = Director::new();
    for (name, node, variable, value) in stories {
        register(&mut director, name, &[node]);
        director.states_mut().get_mut::<Variables>().unwrap().set((name, variable), value).unwrap();
    }
    director.save().unwrap()
}

fn value(director: &Director, variable: (&str, &str)) -> stagecue_yarn::Value {
    director.states().get::<Variables>().unwrap().get(variable).unwrap()
}

#[test]
fn stories_that_are_joined_keep_their_variables_or_are_refused() {
    for name in ["all", "inn"] {
        let mut joined = Director::new();
        register(&mut joined, name, &["ale", "toll"]);
        joined.load(&save_of([("inn", "ale", "ale", 2), ("gate", "toll", "toll", 3)])).unwrap();
        assert_eq!(["ale", "toll"].map(|it| value(&joined, (name, it))), [2.into(), 3.into()]);
        let at_odds = save_of([("inn", "ale", "n", 2), ("gate", "toll", "n", 3)]);
        assert_has(joined.load(&at_odds).unwrap_err(), "`$n` had another value");
    }
}

#[test]
fn a_story_that_is_split_gives_each_part_its_variables() {
    let mut whole = Director::new();
    register(&mut whole, "all", &["ale", "bed", "toll"]);
    for (variable, value) in [("ale", 2), ("toll", 3), ("n", 4)] {
        whole.states_mut().get_mut::<Variables>().unwrap().set(variable, value).unwrap();
    }
    for (name, nodes) in [("all", &["ale", "bed"][..]), ("inn", &["ale", "bed"]), ("inn", &["ale"])]
    {
        let mut split = Director::new();
        register(&mut split, name, nodes);
        register(&mut split, "gate", &["toll"]);
        register(&mut split, "mill", &["flour"]);
        split.load(&whole.save().unwrap()).unwrap();
        let asked = [(name, "ale"), (name, "n"), ("gate", "toll"), ("gate", "n"), ("mill", "n")];
        assert_eq!(asked.map(|it| value(&split, it)), [2, 4, 3, 4, 0].map(Into::into), "{nodes:?}");
    }
}

#[test]
fn a_node_that_moves_to_another_story_takes_along_its_variables_visits_and_once() {
    let toll = "title: Start\n---\n<<once>>\nFirst time?\n<<set $paid = 5>>\n<<endonce>>\n\
                {$paid} {visited_count(\"Start\")} {$n}\n===\n";
    let game = |moved_to: &str| {
        let mut director = Director::<()>::new();
        for name in ["gate", "inn"] {
            let own = format!("title: Own\n---\n<<declare $n = 0>>\nAt the {name}.\n===\n");
            let files =
                Files::embedded([("a.yarn", own + if name == moved_to { toll } else { "" })]);
            let story = Story::load(name, files, &["a.yarn"], Library::new()).unwrap();
            story.register(&mut director).unwrap();
        }
        director
    };
    let play = |director: &mut Director, name: &str| {
        let lines = director.listen::<stagecue::Line>().unwrap();
        director.play(stagecue_yarn::Start::story(name)).unwrap();
        Vec::from_iter(std::iter::from_fn(|| {
            director.settle(&mut ());
            let line = lines.try_next()?;
            let text = line.text.clone();
            line.respond(());
            Some(text)
        }))
    };
    let (mut before, mut after) = (game("gate"), game("inn"));
    before.states_mut().get_mut::<Variables>().unwrap().set(("gate", "n"), 7).unwrap();
    assert_eq!(play(&mut before, "gate"), ["First time?", "5 0 7"]);
    after.load(&before.save().unwrap()).unwrap();
    assert_eq!(play(&mut after, "inn"), ["5 1 0"]);
}

#[test]
fn a_copy_of_a_story_keeps_its_own_variables_until_it_is_registered() {
    let mut director = Director::new();
    register(&mut director, "inn", &["ale"]);
    director.load(&save_of([("inn", "ale", "ale", 2), ("pub", "ale", "ale", 3)])).unwrap();
    register(&mut director, "pub", &["ale"]);
    assert_eq!(["inn", "pub"].map(|it| value(&director, (it, "ale"))), [2.into(), 3.into()]);
}

#[test]
fn a_save_does_not_grow_with_the_node() {
    let size = |lines: usize| {
        save_at(&(0..lines).map(|n| format!("L{n}\n")).collect::<String>(), "L50", 1)
            .to_json()
            .len()
    };
    assert!(size(5_000) < size(100) + 20);
}

#[test]
fn a_reload_swaps_in_an_edit_or_leaves_the_old_story_playing() {
    let text = Rc::new(RefCell::new(source("A\nB\nC")));
    let on_disk = text.clone();
    let files = Files::from_fn(move |_| Ok(on_disk.borrow().clone().into_bytes()));
    let mut player =
        Player::new(Story::load("story", files, &["a.yarn"], Library::new()).unwrap(), ())
            .started();
    let open = player.read_to("B", 1);
    let mut reload = |body| {
        text.replace(source(body));
        player.story.reload(&mut player.director)
    };
    assert!(matches!(reload("<<if"), Err(ReloadError::Faulty(_))));
    assert!(matches!(reload("A\nC"), Err(ReloadError::Refused(_))));
    assert!(!open.is_withdrawn());
    assert_eq!(reload("X\nA\nBetter\nC").unwrap().len(), 1);
    assert_eq!(player.line().text, "Better");
}

/// The file was written by this story, at its line `Hm 2`.
#[test]
fn a_stored_save_opens_in_its_story_and_in_an_edit_of_it() {
    let story = "title: Start\n---\n<<enum Sky>><<case Sun>><<case Rain>><<endenum>>\n<<set $sky = .Rain>>\n\
        <<detour Gull>>\n<<detour Inn>>\n<<detour Gull>>\n{$sky == .Rain} {visited_count(\"Gull\")}\n===\n\
        title: Gull\n---\n<<once>>\nGull.\n<<endonce>>\n=> First. <<if true>>\n=> Second.\n===\n\
        title: Inn\n---\nHm {1 + 1}\n===";
    let save = Save::from_json(include_str!("gull.save.json")).unwrap();
    for story in [story, &story.replace("---\n", "---\n<<set $new = 1>>\n")] {
        assert_eq!(resume(&save, story).unwrap(), "Hm 2 Second. True 2");
    }
}
