use std::time::Duration;

use stagecue::reveal::Typewriter;
use stagecue::{Director, Line, Notice, Request, Result, Scene, Skip, Subscription, secs};

const LETTER: Duration = Duration::from_millis(100);

fn events(typewriter: &mut Typewriter) -> Vec<String> {
    std::iter::from_fn(|| typewriter.next_event()).map(|tag| tag.name().to_owned()).collect()
}

/// What is shown after each tick of one letter's time.
fn frames(source: &str) -> Vec<String> {
    let mut typewriter = Typewriter::new(source, LETTER);
    let mut frames = Vec::new();
    while !typewriter.is_done() {
        typewriter.tick(LETTER);
        frames.push(typewriter.shown().to_owned());
    }
    frames
}

#[test]
fn a_letter_is_a_whole_grapheme_even_across_a_tag() {
    assert_eq!(
        frames("[b]e[/b]\u{301}👩‍👧🇫🇷語"),
        ["e\u{301}", "e\u{301}👩‍👧", "e\u{301}👩‍👧🇫🇷", "e\u{301}👩‍👧🇫🇷語"]
    );
}

#[test]
fn pauses_hold_the_typing_up_even_at_the_end() {
    assert_eq!(frames("a[pause=0.2/]b[pause=0.1/]"), ["a", "a", "a", "ab", "ab"]);
}

#[test]
fn nested_speeds_multiply_and_end_with_their_tags() {
    assert_eq!(frames("[speed=2]ab[speed=2]cdef[/speed][/speed]g"), ["ab", "abcdef", "abcdefg"]);
}

#[test]
fn one_long_tick_does_what_many_short_ones_do() {
    let source = "One[a/][pause=0.25/] two[b/] three[c/]";
    let (mut long, mut short) = (Typewriter::new(source, LETTER), Typewriter::new(source, LETTER));
    long.tick(Duration::from_secs(1));
    (0..1000).for_each(|_| short.tick(Duration::from_millis(1)));
    for typewriter in [&mut long, &mut short] {
        assert_eq!(typewriter.shown(), "One two");
        assert_eq!(events(typewriter), ["a", "b"]);
    }
}

#[test]
fn an_event_fires_once_wherever_the_line_is_hurried() {
    for letters in 0..6 {
        let mut typewriter = Typewriter::new("[a/]xx[b/][pause=9/]x[b/]x[c/]", LETTER);
        typewriter.tick(LETTER * letters);
        let mut fired = events(&mut typewriter);
        typewriter.hurry();
        typewriter.hurry();
        fired.extend(events(&mut typewriter));
        assert_eq!(fired, ["a", "b", "b", "c"]);
        assert!(typewriter.is_done() && typewriter.shown() == "xxxx");
    }
}

#[test]
fn odd_numbers_and_faulty_markup_lose_nothing() {
    let source = "[pause=soon/][pause=-1/][speed=0]a[/speed][speed=1e-320]b[/speed][pause=1e18/]";
    let mut typewriter = Typewriter::new(source, LETTER);
    typewriter.tick(LETTER);
    assert_eq!(events(&mut typewriter), ["pause", "pause"]);
    assert_eq!(typewriter.shown(), "a");
    typewriter.hurry();
    assert_eq!(typewriter.shown(), "ab");
    assert_eq!(frames("[a] b").last().unwrap(), "[a] b");
    assert_eq!(frames(""), [""]);
}

#[test]
fn rewording_keeps_the_share_shown_and_repeats_no_event() {
    let mut typewriter = Typewriter::new("a[bang/]bcd[bang/]", LETTER);
    typewriter.tick(LETTER * 2);
    assert_eq!(events(&mut typewriter), ["bang"]);
    typewriter.reword("ABCDEF[bang/]GH[bang/]");
    assert_eq!(typewriter.shown(), "ABCD");
    typewriter.hurry();
    assert_eq!(events(&mut typewriter), ["bang"]);
    typewriter.reword("a[bang/]bcd[bang/]");
    assert!(typewriter.is_done() && typewriter.shown() == "abcd");
    assert_eq!(typewriter.next_event(), None);
}

async fn storm(cx: Scene) -> Result {
    cx.say("Sky", "[flash/]One, two,[boom/] three").await?;
    cx.say("Sky", "[rain/]Four").await?;
    cx.say("Sky", "Five[calm/]").await
}

/// This is the text box that the manual shows.
#[test]
fn an_event_fires_once_wherever_the_scene_is_skipped() {
    enum Ui {
        Open(Request<Line>),
        Seen(Notice<Line>),
    }
    for skip_at in 0..30 {
        let mut director = Director::new();
        let ui = director.connect(Subscription::new("ui").handle(Ui::Open).observe(Ui::Seen));
        let (ui, storm) = (ui.unwrap(), director.register("storm", storm).unwrap());
        let run = director.play(&storm).unwrap();
        let (mut open, mut fired) = (None::<(Request<Line>, Typewriter)>, Vec::new());
        for frame in 0..40 {
            if frame == skip_at {
                run.skip(Skip::All);
            }
            director.tick(secs(0.1), &mut ());
            if let Some((line, typewriter)) = &mut open {
                typewriter.tick(LETTER);
                if line.is_withdrawn() && line.is_skipping() {
                    typewriter.hurry();
                }
                fired.extend(events(typewriter));
            }
            if let Some((line, _)) = open.take_if(|(_, typewriter)| typewriter.is_done()) {
                line.respond(());
            }
            while let Some(message) = ui.try_next() {
                match message {
                    Ui::Open(line) => {
                        let typewriter = Typewriter::new(&line.text, LETTER);
                        open = Some((line, typewriter));
                    }
                    Ui::Seen(line) if line.is_skipping() => {
                        let mut passed = Typewriter::new(&line.text, LETTER);
                        passed.hurry();
                        fired.extend(events(&mut passed));
                    }
                    Ui::Seen(_) => {}
                }
            }
        }
        assert!(run.has_ended());
        assert_eq!(fired, ["flash", "boom", "rain", "calm"], "skipped at frame {skip_at}");
    }
}
