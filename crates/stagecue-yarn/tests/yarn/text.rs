//! Speakers, markup, tags, ids and commands, as listeners get them.

use stagecue::markup::Markup;

use crate::support::{Player, assert_has, first_line, load, play};

#[track_caller]
fn assert_says(rows: &[(&str, Option<&str>, &str)]) {
    for (written, speaker, text) in rows {
        let line = first_line(written);
        assert_eq!((line.speaker.as_deref(), &*line.text), (*speaker, *text), "{written}");
        assert!(Markup::parse(&line.text).is_ok(), "{written} gives {text}");
    }
}

#[test]
fn the_speaker_is_what_stands_before_the_first_plain_colon() {
    assert_says(&[
        ("Old Nan:   Tea: now.", Some("Old Nan"), "Tea: now."),
        ("At 10\\:45.", None, "At 10:45."),
        ("Nice :)", Some("Nice "), ")"),
        (":)", None, ":)"),
        ("[b]Nan[/b]: Tea.", Some("Nan"), "Tea."),
        ("[i]Nan: Tea.[/i]", Some("Nan"), "[i]Tea.[/i]"),
        ("[character name=\"Nan\"]Voice: [/character]Tea.", Some("Nan"), "Tea."),
        ("[character name=Nan/] Note: tea.", Some("Nan"), "Note: tea."),
        ("{\"Nan: \"}Tea.", Some("Nan"), "Tea."),
        ("おばあさん: お茶。", Some("おばあさん"), "お茶。"),
    ]);
}

#[test]
fn markup_becomes_ours() {
    assert_says(&[
        ("[a]1[b]2[/a]3[/b]", None, "[a]1[b]2[/b][/a][b]3[/b]"),
        ("[a][b = x]1[/]2", None, "[a][b=x]1[/b][/a]2"),
        ("A [nod/] B [nod trimwhitespace=false/] C", None, "A [nod/]B [nod/] C"),
        ("\\[b\\] [nomarkup][i][/nomarkup] \\{\\#\\} \\\\", None, "[[b] [[i] {#} \\"),
        ("{\"[b]\"}bold{\"[/b]\"}", None, "[b]bold[/b]"),
    ]);
}

#[test]
fn a_tag_keeps_its_properties() {
    let line = first_line(r#"[wave=big size = 2 font="Big \"C\" [1]\\"]a[/wave][go to="a/b"/]"#);
    let shown = Markup::parse(&line.text).unwrap();
    let [wave, go] = shown.tags() else { panic!("{shown:?}") };
    assert_eq!(
        Vec::from_iter(wave.attributes()),
        [("wave", "big"), ("size", "2"), ("font", r#"Big "C" [1]\"#)]
    );
    assert_eq!((shown.text(), wave.value(), wave.range()), ("a", Some("big"), 0..1));
    assert_eq!((go.is_point(), go.value(), go.attribute("to")), (true, None, Some("a/b")));
}

#[test]
fn a_pause_lasts_as_long_as_in_yarn_spinner() {
    assert_says(&[(
        "a[pause=250/]b[pause=1.5/]c[pause/]",
        None,
        "a[pause=0.25/]b[pause=1.5/]c[pause=1/]",
    )]);
}

#[test]
fn broken_markup_warns_and_is_shown_as_written() {
    assert_has(load("Nan: [b]Tea.").unwrap().warnings(), "`b` is never closed");
    assert_says(&[
        ("Nan: [b]Tea.", Some("Nan"), "[[b]Tea."),
        ("[pause=1/] [", None, "[[pause=1/] [["),
    ]);
}

#[test]
fn select_plural_and_ordinal_choose_a_text() {
    assert_says(&[
        ("[select value={\"b\"} a=\"A\" b=\"B %\"/] x", None, "B b x"),
        ("[select value={true} true=yes false=no/]", None, "yes"),
        ("[plural value={1} one=\"a fig\" other=\"% figs\"/]", None, "a fig"),
        ("[plural value={1.5} one=\"a fig\" other=\"% figs\"/]", None, "1.5 figs"),
        ("[ordinal value={22} one=%st two=%nd few=%rd other=%th/]", None, "22nd"),
    ]);
}

#[test]
fn a_string_from_the_game_stays_text() {
    let body = "<<declare $name = \"\">>\n{$name}: Hi, {\"dear \" + $name}.\n[select value={$name} other=\"%!\"/]\n<<greet {$name} \"{$name}\" 1>>";
    for name in ["Dr: [pause=9/] \"X\" \\", "[b]x[/b]", "/] [shake/] \\[", "a=b %"] {
        let mut player = Player::of(body).started();
        player.variables().set("name", name).unwrap();
        let line = player.line();
        let shown = Markup::parse(&line.text).unwrap();
        assert_eq!(
            (line.speaker.as_deref(), shown.text(), shown.tags()),
            (Some(name), &*format!("Hi, dear {name}."), &[][..])
        );
        line.respond(());
        let save = player.save();
        let mut player = Player::of(body);
        player.load(&save).unwrap();
        assert_eq!(player.play(&[]), [format!("{name}!"), format!("! greet|{name}|{name}|1")]);
    }
    let mut player = Player::of("<<declare $name = \"x\">>\n<<greet {$name} 1>>").started();
    player.variables().set("name", "").unwrap();
    assert_eq!(player.play(&[]), ["! greet||1"]);
}

#[test]
fn a_line_has_its_id_tags_and_values() {
    let mut player = Player::of("<<declare $n = 2>>\n{$n} or {$n / 4}? #sly #line:ask #mood:dry // why\n-> Two #safe #line:two\n-> Half\n-> Half").started();
    let line = player.line();
    assert_eq!(
        (line.id.as_deref(), &line.tags[..]),
        (Some("line:ask"), &["sly", "mood:dry", "lastline"].map(String::from)[..])
    );
    assert_eq!(Vec::from_iter(line.args.iter()), [("n", &2.into()), ("value-2", &0.5.into())]);
    line.respond(());
    let choice = player.choice();
    let [two, half, again] = &choice.options[..] else { panic!("{choice:?}") };
    assert_eq!((&*two.key, &two.tags[..]), ("line:two", &["safe".to_owned()][..]));
    assert_eq!(again.key, format!("{}/2", half.key));
}

#[test]
fn a_line_without_an_id_is_named_by_its_wording_wherever_it_stands() {
    let id = |body| first_line(body).id.unwrap();
    assert_eq!(id("Tea."), "line:799ee0af170d");
    assert_eq!(id("Tea."), id("<<set $a = 1>>\n    Tea. #hot"));
    assert_ne!(id("Tea."), id("Tea!"));
    assert_eq!(id("Tea. #shadow:tea\nTea. #line:tea"), "line:tea");
}

#[test]
fn a_command_is_split_after_its_values_are_put_in() {
    let body = "<<go   \"the \\\"old\\\" mill\" {\"a b\"} {1 / 2} C:\\maps \"\">>\n<<stop music>>\n<<iffy>>";
    assert_eq!(
        play(body, &[]),
        ["! go|the \"old\" mill|a|b|0.5|C:\\maps|", "! stop|music", "! iffy"]
    );
}

#[test]
fn a_url_that_a_comment_cuts_short_is_pointed_out() {
    assert_has(load("Nan: See https://example.org").unwrap().warnings(), "[cut-url]");
    for sound in ["Nan: See https:\\/\\/example.org", "Nan: Listen: // she leans in"] {
        assert!(load(sound).unwrap().warnings().diagnostics().is_empty(), "{sound}");
    }
}
