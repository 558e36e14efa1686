//! Stories that are too large, too deep or endless.

use stagecue_yarn::{Files, Library, Story};

use crate::support::{Player, assert_fails, assert_has, load, play};

#[test]
fn nesting_works_up_to_the_limit_and_is_refused_past_it() {
    let parentheses = |depth| format!("{{{}1{}}}", "(".repeat(depth), ")".repeat(depth));
    let ifs =
        |depth| format!("{}1\n{}", "<<if true>>\n".repeat(depth), "<<endif>>\n".repeat(depth));
    let groups =
        |depth: usize| (0..depth).map(|it| format!("{}=> 1\n", " ".repeat(it))).collect::<String>();
    let smart = |depth: usize| {
        let chain = (1..=depth).map(|it| format!("<<declare $v{it} = $v{}>>\n", it - 1));
        format!("<<declare $v0 = 1>>\n{}{{$v{depth}}}", chain.collect::<String>())
    };
    for story in [&parentheses as &dyn Fn(usize) -> String, &ifs, &groups, &smart] {
        assert_eq!(play(&story(128), &[]).last().unwrap(), "1");
        assert_has(load(&story(129)).unwrap_err(), "limit of 128");
        assert!(load(&story(2_000)).is_err());
    }
}

#[test]
fn a_long_expression_needs_no_deep_stack() {
    assert_eq!(play(&format!("{{0{}}}", " + 1".repeat(20_000)), &[]), ["20000"]);
}

#[test]
fn an_endless_story_fails_its_run() {
    let mut player = Player::of("<<jump Start>>").started();
    player.story.set_step_limit(1_000);
    assert_has(player.play(&[]).concat(), "over 1,000 steps without waiting");
    assert_fails("<<detour Start>>", "detours nest deeper than the limit of 1,000");
    assert_fails("<<set $s += $s + \"x\">>\n<<jump Start>>", "over the limit of 1 MiB");
    assert_fails(
        "title: Start\nwhen: has_any_content(\"Start\")\n---\n===",
        "deeper than the limit of 128",
    );
}

#[test]
fn smart_variables_that_double_the_work_use_up_the_steps() {
    let chain = (1..=100).map(|it| format!("<<declare $v{it} = $v{0} + $v{0}>>\n", it - 1));
    assert_fails(
        &format!("<<declare $v0 = 1>>\n{}{{$v100}}", chain.collect::<String>()),
        "steps without waiting",
    );
}

#[test]
fn a_story_or_a_line_over_its_size_limit_is_refused_unread() {
    assert_has(load(&"[".repeat(2 << 20)).unwrap_err(), "limit of 1 MiB");
    let files = Files::embedded([("a.yarn", "x".repeat(33 << 20))]);
    assert_has(
        Story::<()>::load("a", files, &["a.yarn"], Library::new()).unwrap_err(),
        "limit of 32 MiB",
    );
}
