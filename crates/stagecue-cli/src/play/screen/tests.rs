//! The player as a user sees it: keys go in, and the screen is read back.

use std::time::Duration;
use std::{fs, iter};

use clap::Parser;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use ratatui::style::{Color, Modifier};
use serde_json::json;
use stagecue::Timestamp;
use stagecue_host::{Formats, Game};
use tempfile::TempDir;
use unicode_width::UnicodeWidthStr;

use super::app::App;
use super::{keys, view};
use crate::console::args::{Arguments, Command, PlayOptions};
use crate::demo::{self, Harbour};
use crate::play::Playing;

const GATE: &str = r#"{ "vars": { "gold": { "value": 3, "scope": "run" } }, "nodes": [
  { "id": "halt", "type": "say", "speaker": "Guard", "text": "[clang/][b]Halt![/b] You have {gold} coins.[spit/]" },
  { "id": "ask", "type": "choice", "prompt": "Well?", "timeout": 5, "default": "run", "options": [
    { "id": "bribe", "text": "Bribe him", "if": "gold > 9", "show": true },
    { "id": "pay", "text": "Pay" },
    { "id": "run", "text": "Run", "next": "fled" } ] },
  { "type": "set", "var": "gold", "value": "gold - 1" },
  { "id": "paid", "type": "say", "text": "That leaves {gold}." },
  { "type": "end", "value": "'in'" },
  { "id": "fled", "type": "say", "text": "You run." }
] }"#;

const FRENCH: &str = "speaker-Guard = Garde
gate-json-halt = [clang/]Halte ! Tu as { $gold } pièces.[spit/]
gate-json-ask = Alors ?
    .pay = Payer";

/// A story's folder, with `gate.json` and its French, and the flags to play it with.
struct Setting {
    folder: TempDir,
    options: PlayOptions,
}

impl Setting {
    /// In `flags`, `@` stands for the folder.
    fn new(graph: &str, flags: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("lang")).unwrap();
        let words = ["stagecue", "play", "@/gate.json"].iter().chain(flags);
        let words = words.map(|word| word.replace('@', folder.path().to_str().unwrap()));
        let Some(Command::Play(options)) = Arguments::parse_from(words).command else { panic!() };
        let setting = Self { folder, options };
        setting.write("gate.json", graph);
        setting.write("lang/fr.ftl", FRENCH);
        setting
    }

    fn saying(text: &str) -> Self {
        Self::new(
            &json!({ "nodes": [{ "type": "say", "speaker": text, "text": text }] }).to_string(),
            &[],
        )
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.folder.path().join(name), text).unwrap();
    }

    fn play(&self) -> User<'_, ()> {
        let file = self.options.file.as_ref().unwrap();
        let story = Playing::of_file(&Formats::stand_ins(), file, &self.options).unwrap();
        User::of(App::new(story.begin(&self.options).unwrap(), &self.options).unwrap())
    }
}

fn play_demo(options: &PlayOptions) -> User<'_, Harbour> {
    User::of(App::new(demo::playing(0).unwrap().begin(options).unwrap(), options).unwrap())
}

struct User<'a, G> {
    app: App<'a, G>,
}

impl<'a, G: Game> User<'a, G> {
    fn of(mut app: App<'a, G>) -> Self {
        app.update(Duration::ZERO, Timestamp::default()).unwrap();
        Self { app }
    }

    fn wait(&mut self, millis: u32) -> &mut Self {
        for _ in 0..millis / 20 {
            self.app.update(Duration::from_millis(20), Timestamp::default()).unwrap();
        }
        self
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            let code = match key {
                '\n' => KeyCode::Enter,
                '↑' => KeyCode::Up,
                '↓' => KeyCode::Down,
                _ => KeyCode::Char(key),
            };
            assert!(self.app.press(code.into()).unwrap());
        }
        self
    }

    fn cells(&mut self, width: u16, height: u16) -> Buffer {
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        terminal.draw(|frame| view::draw(&mut self.app, frame)).unwrap().buffer.clone()
    }

    fn screen(&mut self, width: u16, height: u16) -> Vec<String> {
        let cells = self.cells(width, height);
        let row = |y| {
            let columns = iter::successors(Some(0), |x| {
                Some(x + cells.cell((*x, y))?.symbol().width() as u16)
            });
            let symbols = columns.filter_map(|x| cells.cell((x, y))).map(|cell| cell.symbol());
            symbols.collect::<String>().trim_end().to_owned()
        };
        (0..height).map(row).collect()
    }

    #[track_caller]
    fn sees(&mut self, text: &str) -> &mut Self {
        let screen = self.screen(100, 24).join("\n");
        assert!(screen.contains(text), "no {text:?} in\n{screen}");
        self
    }

    #[track_caller]
    fn misses(&mut self, text: &str) -> &mut Self {
        let screen = self.screen(100, 24).join("\n");
        assert!(!screen.contains(text), "{text:?} in\n{screen}");
        self
    }
}

#[test]
fn a_choice_shows_its_countdown_its_options_and_the_line_before() {
    let gate = Setting::new(GATE, &[]);
    let expected = [
        "",
        "  Guard: Halt! You have 3 coins.",
        "╭ 4.0s ■■■■■■■■ ───────────────────╮",
        "│ Well?                            │",
        "│   -  Bribe him                   │",
        "│   1. Pay                         │",
        "│ > 2. Run                         │",
        "╰──────────────────────────────────╯",
        " ? keys  q quit  Enter go on  s skip",
    ];
    assert_eq!(gate.play().press("\n\n↓").wait(1000).screen(36, 9), expected);
}

#[test]
fn a_speaker_is_in_colour_and_markup_becomes_style() {
    let gate = Setting::new(GATE, &[]);
    let cells = gate.play().press("\n").cells(40, 6);
    assert_eq!([cells[(2, 0)].symbol(), cells[(2, 1)].symbol()], ["G", "H"]);
    assert_ne!(cells[(2, 0)].fg, Color::Reset);
    assert_eq!(
        [cells[(2, 1)].modifier, cells[(8, 1)].modifier],
        [Modifier::BOLD, Modifier::empty()]
    );
}

#[test]
fn hurrying_a_line_is_not_advancing_it_and_its_events_fire_once() {
    let gate = Setting::new(GATE, &[]);
    let mut user = gate.play();
    user.wait(100).sees("Halt!").misses("You").misses("(spit)");
    user.press("\n").wait(1000).sees("You have 3 coins.").misses("Well?");
    assert_eq!(user.app.captions, ["clang", "spit"]);
    user.press("\n").sees("Well?");
}

#[test]
fn skip_stops_at_a_choice_and_fires_each_event_once() {
    let gate = Setting::new(
        &GATE
            .replace(r#"{ "id": "ask""#, r#"{ "type": "say", "text": "[cough/]" }, { "id": "ask""#),
        &[],
    );
    let mut user = gate.play();
    user.wait(100).press("s").wait(500).sees("Well?");
    assert_eq!(user.app.captions, ["clang", "spit", "cough"]);
    user.press("1").wait(500).sees("That leaves 2.").misses("The end");
}

#[test]
fn a_choice_that_has_just_appeared_ignores_mashing_for_as_long_as_it_lasts() {
    let gate = Setting::new(GATE, &[]);
    let mut user = gate.play();
    for _ in 0..20 {
        user.press("\n").wait(100);
    }
    user.press("1").sees("Well?").wait(400).press("\n").wait(400).sees("That leaves 2.");
}

#[test]
fn one_key_press_answers_one_cue() {
    let both = r#"{ "nodes": [{ "type": "parallel", "branches": ["a", "b"] }, { "type": "end" },
        { "id": "a", "type": "say", "text": "First" }, { "type": "end" },
        { "id": "b", "type": "say", "text": "Second" }] }"#;
    let setting = Setting::new(both, &[]);
    let mut user = setting.play();
    user.wait(500).misses("Second").press("\n").wait(500).sees("│ Second").misses("The end");
    let release =
        KeyEvent::new_with_kind(KeyCode::Enter, KeyModifiers::NONE, KeyEventKind::Release);
    assert_eq!(keys::command(release), None);
}

#[test]
fn pause_and_the_backlog_freeze_the_countdown() {
    let gate = Setting::new(GATE, &[]);
    let mut user = gate.play();
    user.press("\n\np").wait(9000).sees("Paused").sees("5.0s").press("1pb").wait(9000);
    user.sees("Backlog").sees("Guard: Halt!").press("b").sees("5.0s");
    user.wait(5400).sees("You run.");
}

#[test]
fn changing_language_redraws_the_open_cue_without_advancing_or_repeating_effects() {
    let gate = Setting::new(GATE, &[]);
    let mut user = gate.play();
    user.wait(200).press("t").sees("Garde").sees("Halte !").misses("pièces");
    user.wait(1000).sees("Tu as 3 pièces.").press("t").sees("You have 3 coins.");
    assert_eq!(user.app.captions, ["clang", "spit"]);
    user.press("\nt").sees("Garde: Halte !").sees("Alors ?").sees("1. Payer").sees("2. Run");
}

#[test]
fn the_backlog_reads_as_it_was_shown_though_a_variable_has_changed() {
    let gate = Setting::new(GATE, &["--lang", "fr"]);
    let by_gold = "{ $gold ->\n [3] Tout\n *[other] Le reste\n }";
    gate.write("lang/fr.ftl", &format!("gate-json-ask = Alors ?\n .pay = {by_gold}"));
    gate.play().press("\n\n").wait(500).sees("Tout").press("1b").sees("Tout").misses("Le reste");
}

#[test]
fn rewind_takes_back_a_pick_and_what_it_did() {
    let gate = Setting::new(GATE, &[]);
    let mut user = gate.play();
    user.press("d\n\n↓↑\n")
        .sees("gold = 2")
        .sees("line {")
        .press("r")
        .sees("gold = 3")
        .sees("Well?");
    user.press("r").sees("│ Halt! You have").misses("(clang)").press("r").sees("nothing to rewind");
}

#[test]
fn the_ending_stays_on_screen_and_can_be_rewound() {
    let gate = Setting::new(GATE, &[]);
    gate.play()
        .press("\n\n↓↑\n\n\n")
        .sees("The end: in")
        .press("r")
        .sees("│ That leaves 2.")
        .misses("The end");
}

#[test]
fn skipping_stops_at_the_ending() {
    let setting = Setting::saying("Bye");
    setting.play().press("s").sees("The end").misses("Skipping");
}

#[test]
fn quick_load_goes_back_to_the_quick_save_with_its_time_left() {
    for flags in [&[][..], &["--save", "@/slot"]] {
        let gate = Setting::new(GATE, flags);
        let mut user = gate.play();
        user.press("l")
            .sees("nothing is saved")
            .press("\n\n")
            .wait(2000)
            .press("w1")
            .misses("Well?");
        user.press("l").sees("Well?").sees("3.0s");
    }
}

#[test]
fn a_damaged_quick_save_is_reported_and_play_goes_on() {
    let gate = Setting::new(GATE, &["--save", "@/slot"]);
    gate.write("slot", "{");
    gate.play().press("\nl").sees("cut off").press("\n").sees("Well?");
}

#[test]
fn watch_swaps_edits_in_and_plays_on_through_a_faulty_one() {
    let gate = Setting::new(GATE, &["--watch"]);
    let mut user = gate.play();
    gate.write("gate.json", &GATE.replace("Halt!", "Stop right there!"));
    user.wait(40).sees("Stop right there!").misses("Halt");
    gate.write("gate.json", &GATE.replace("{gold}", "{glod}"));
    user.wait(40).sees("unknown variable `glod`").sees("Stop right there!").press("t");
    gate.write("lang/fr.ftl", "gate-json-halt = Stop !");
    user.wait(40).sees("Stop !");
}

#[test]
fn watch_starts_a_failed_story_again_once_it_is_mended() {
    let gate = Setting::new(&GATE.replace("{gold} coins", "{1 / (gold - 3)}"), &["--watch"]);
    let mut user = gate.play();
    user.sees("zero").misses("The end");
    gate.write("gate.json", GATE);
    user.wait(1000).sees("You have 3 coins.");
}

#[test]
fn it_neither_wakes_nor_draws_while_nothing_moves() {
    let gate = Setting::new(GATE, &[]);
    let mut user = gate.play();
    assert!(user.app.next_change().is_some());
    assert!(user.wait(2000).app.take_needs_drawing());
    assert!(!user.wait(2000).app.take_needs_drawing());
    assert_eq!(user.app.next_change(), None);
}

#[test]
fn control_characters_reach_no_cell() {
    let setting = Setting::saying("a\u{1b}]0;x\u{7}\u{9b}2J\r\u{8}b");
    let mut user = setting.play();
    for keys in ["\n", "d", "\n", "b"] {
        let screen = user.press(keys).sees("a\u{fffd}]0;x").screen(100, 24).concat();
        assert!(!screen.contains(char::is_control), "{screen:?}");
    }
}

#[test]
fn wide_characters_wrap_within_the_box_and_a_stop_starts_no_row() {
    let setting = Setting::saying("灯台の灯りが消。👩‍👧 e\u{301}");
    let screen = setting.play().press("\n").screen(19, 6);
    assert_eq!(screen[1..3], ["│ 灯台の灯りが    │", "│ 消。👩‍👧 e\u{301}        │"]);
}

#[test]
fn a_small_window_follows_the_marked_option_and_scrolls_a_long_line() {
    let gate = Setting::new(GATE, &[]);
    let mut user = gate.play();
    assert_eq!(user.press("\n").screen(10, 1), ["coins."]);
    assert_eq!(user.press("↑↑").screen(10, 1), ["Halt! You"]);
    assert_eq!(user.press("\n↓").screen(10, 1), ["> 2. Run"]);
}

#[test]
fn every_view_stays_inside_a_window_of_any_size() {
    let options = PlayOptions::default();
    let mut user = play_demo(&options);
    for keys in ["\n", "s", "b", "?", "?d", "p↓w"] {
        user.press(keys).wait(100);
        for width in [0, 1, 2, 3, 5, 15, 16, 46, 80, 130] {
            for height in [0, 1, 2, 3, 4, 6, 13, 30] {
                assert!(user.screen(width, height).iter().all(|row| row.width() <= width.into()));
            }
        }
    }
}

#[test]
fn the_demos_actors_move_and_a_rewind_puts_them_back() {
    let options = PlayOptions::default();
    let mut user = play_demo(&options);
    let wren = |user: &mut User<'_, Harbour>| user.screen(80, 24)[4].find('W').unwrap();
    let start = wren(user.press("s").wait(500));
    let midway = wren(user.press("2").wait(1000));
    assert!(start < midway && midway < wren(user.wait(2000)));
    assert_eq!(wren(user.press("r")), start);
}

#[test]
fn a_variable_is_set_from_the_debug_pane_and_a_restart_needs_two_presses() {
    let gate = Setting::new(GATE, &[]);
    let mut user = gate.play();
    user.press("vgold = x\n").sees("can only be set to an int");
    user.app.press(KeyCode::Backspace.into()).unwrap();
    user.press("40\n").sees("gold = 40");
    user.press("d\n\n").sees("1. Bribe him");
    user.press("n").sees("Press n again").sees("Well?");
    user.press("n\n").sees("You have 3 coins.");
}

#[test]
fn a_rewind_goes_back_across_a_reload_past_what_no_longer_fits() {
    let story = |middle: &str| {
        let say = |id: &str| json!({ "id": id, "type": "say", "speaker": "Ann", "variant": "sad", "text": id });
        json!({ "nodes": [say("first"), say(middle), say("last")] }).to_string()
    };
    let setting = Setting::new(&story("middle"), &["--watch"]);
    let mut user = setting.play();
    user.press("\n\n\n\n\n").sees("│ last");
    setting.write("gate.json", &story("another"));
    user.wait(20).sees("Reloaded.");
    user.press("r").sees("│ first").sees("Ann (sad)");
}
