//! A writer's main jobs, with mouse and keys on the real widgets.

use std::fs;

use egui::{Event, Key, Modifiers, Theme, ViewportEvent, ViewportId, vec2};
use egui_kittest::kittest::Queryable;

use super::desk::{copy_of, folder};
use super::driver::Window;
use super::playing::CELL;
use super::scripts::KNOCK;

#[test]
fn a_branching_scene_is_written_from_nothing_and_played() {
    let mut window = Window::open(folder(&[]));
    window.click("Begin a scene");
    window.click("Create");
    window.write("Guard: Halt!\nWho goes there?");
    let exit = window.port(1, None, "next");
    window.drag(exit, exit + vec2(0.0, 50.0));
    window.write("cho\nA friend\nA foe");
    let exit = window.port(2, Some(1), "next");
    window.drag(exit, exit + vec2(60.0, 0.0));
    window.write("\nGuard: To arms!");
    window.press(Modifiers::COMMAND, Key::S);

    window.click("Play");
    window.click("Continue");
    assert!(window.shows("Who goes there?") && window.shows("Guard"));
    window.click("Continue");
    window.click("Pick A foe");
    assert!(window.shows("To arms!") && window.shows("No errors"));
    assert_eq!(fs::read_to_string(window.folder.path().join("main.json")).unwrap(), window.text());
    assert!(window.sheet().nodes.iter().all(|node| node.is_stop || node.name.is_some()));
}

#[test]
fn a_pasted_script_becomes_lines_that_the_arrows_go_through() {
    let mut window = Window::open(folder(&[]));
    window.click("Begin a scene");
    window.click("Create");
    window.harness.event(Event::Paste("Guard: Halt!\nMara: Why?\nGuard: Orders".into()));
    window.settle();
    window.write(".");
    window.press(Modifiers::NONE, Key::ArrowUp);
    window.write("!");
    assert_eq!(window.lines(), ["Guard: Halt!", "Mara: Why?!", "Guard: Orders."]);
}

#[test]
fn play_from_here_goes_by_a_way_that_a_player_could_take() {
    let mut window = Window::open(folder(&[("cell.json", CELL)]));
    window.select("cell");
    window.press(Modifiers::NONE, Key::F6);
    assert!(window.shows("› Step in") && window.shows("Pick Knock"));
}

#[test]
fn a_new_yarn_file_is_typed_into_at_once_and_keeps_its_indent() {
    let mut window = Window::open(folder(&[]));
    window.press(Modifiers::COMMAND, Key::N);
    window.write(".yarn\n");
    window.write("\n-> Knock\n    Nobody comes.\nNor later.");
    let expected = "time.\n-> Knock\n    Nobody comes.\n    Nor later.\n===\n";
    assert!(window.text().ends_with(expected), "{}", window.text());
}

#[test]
fn a_wire_dropped_anywhere_on_a_node_connects_it() {
    let mut window = Window::open(folder(&[("cell.json", CELL)]));
    let (cell, out) =
        (window.sheet().named("cell").unwrap(), window.sheet().named("told").unwrap());
    window.drag(
        window.port(cell, Some(0), "next"),
        window.card(out).right_bottom() - vec2(20.0, 12.0),
    );
    assert_eq!(
        window.text(),
        CELL.replace(r#""Knock", "next": "cell""#, r#""Knock", "next": "told""#)
    );
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.text(), CELL);
}

#[test]
fn a_script_says_why_it_refuses_a_link() {
    let mut window = Window::open(folder(&[("knock.c11r", KNOCK)]));
    window.press(Modifiers::NONE, Key::Home);
    window.drag(window.port(2, None, "result"), window.port(1, None, "predicate"));
    assert!(window.shows("Type mismatch"));
    assert_eq!(window.text(), KNOCK);
}

#[test]
fn nodes_are_boxed_moved_copied_and_removed() {
    let mut window = Window::open(folder(&[("cell.json", CELL)]));
    let (first, count) = (window.card(0), window.sheet().nodes.len());
    window.drag(first.left_top() - vec2(20.0, 5.0), window.card(1).center());
    let heading = first.left_top() + vec2(60.0, 8.0);
    window.drag(heading, heading + vec2(-40.0, 0.0));
    assert_eq!(window.text().matches("\"pos\"").count(), 2);
    assert!((window.card(0).left() - first.left() + 40.0).abs() < 1.0);

    window.harness.event(Event::Copy);
    window.harness.step();
    let copied =
        window.harness.output().platform_output.commands.iter().find_map(|command| match command {
            egui::OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        });
    let moved = window.text();
    window.harness.event(Event::Paste(copied.unwrap()));
    window.settle();
    assert_eq!(window.sheet().nodes.len(), count + 2);
    window.press(Modifiers::NONE, Key::Delete);
    assert_eq!(window.text(), moved);
}

#[test]
fn a_condition_is_completed_and_names_are_changed_everywhere() {
    let mut window = Window::open(folder(&[("cell.json", CELL)]));
    window.click("New variable");
    window.write("is_brave = true\n");
    window.select("door");
    window.click("Field if 1");
    window.write("not is_b\t");
    assert_eq!(window.sheet().nodes[3].get(Some(0), "if"), Some("not is_brave"));

    window.select("cell");
    window.press(Modifiers::NONE, Key::F2);
    window.write("dungeon\n");
    assert_eq!(window.text().matches("\"dungeon\"").count(), 3);
    assert!(window.shows("No errors"));
}

#[test]
fn a_fault_and_a_hit_lead_to_their_node_in_another_file() {
    let project = copy_of("examples/lighthouse");
    let inn = project.path().join("village/inn.json");
    fs::write(&inn, fs::read_to_string(&inn).unwrap().replace("coins - 1", "cions - 1")).unwrap();
    let mut window = Window::open(project);
    let subject = |window: &Window| {
        window.sheet().nodes[window.editor().document().unwrap().subject().unwrap()]
            .name
            .clone()
            .unwrap()
    };
    window.click("unknown variable `cions`");
    assert_eq!(subject(&window), "drink");

    window.press(Modifiers::COMMAND, Key::F);
    window.write("sets off for france");
    window.click("crossing.json:19");
    assert_eq!(subject(&window), "hatless");
    assert!(
        window
            .harness
            .get_by_label("Canvas")
            .rect()
            .contains_rect(window.card(window.sheet().named("hatless").unwrap()))
    );
}

#[test]
fn a_click_on_a_soft_lock_plays_the_way_there() {
    let mut window = Window::open(folder(&[("cell.json", CELL)]));
    window.click("Try every way");
    assert!(window.shows("Every way was tried: 1 ending, 1 fault"));
    window.click("Play the way here");
    assert!(window.shows("Pick Knock"));
    window.click("Rewind");
    assert!(window.shows("Pick Step in"));
}

#[test]
fn yarn_is_typed_beside_its_map_and_keeps_its_line_ends() {
    let yarn = "title: Start\r\n---\r\nHello.\r\n===\r\n";
    let mut window = Window::open(folder(&[("inn.yarn", yarn)]));
    window.click("Text");
    window.write("title: Cellar\n---\n<<jump Strat>>\n===");
    assert_eq!(window.text(), format!("{yarn}title: Cellar\r\n---\r\n<<jump Strat>>\r\n==="));
    assert!(window.shows("there is no node `Strat`"));
    (0..7)
        .map(|_| Key::ArrowLeft)
        .chain([Key::ArrowLeft, Key::Backspace, Key::ArrowRight])
        .for_each(|key| window.press(Modifiers::NONE, key));
    window.write("r");
    assert!(
        window.shows("No errors") && window.harness.query_by_label("Cellar").is_some(),
        "{}",
        window.text()
    );
}

#[test]
fn a_conflict_and_closing_both_ask_first() {
    let mut window = Window::open(folder(&[("cell.json", CELL)]));
    let file = window.folder.path().join("cell.json");
    window.select("hello");
    window.press(Modifiers::NONE, Key::Delete);
    fs::write(&file, CELL.replace("Gold!", "Silver!")).unwrap();
    window.wait_until(|window| window.shows("changed on disk"));
    window.click("Keep mine");

    window
        .harness
        .input_mut()
        .viewports
        .entry(ViewportId::ROOT)
        .or_default()
        .events
        .push(ViewportEvent::Close);
    window.harness.step();
    let commands = &window.harness.output().viewport_output[&ViewportId::ROOT].commands;
    assert!(commands.contains(&egui::ViewportCommand::CancelClose));
    window.settle();
    window.click("Save all");
    assert!(!fs::read_to_string(file).unwrap().contains("hello"));
}

#[test]
fn the_theme_switches_and_the_view_zooms() {
    let mut window = Window::open(copy_of("examples/lighthouse"));
    let (theme, width) = (window.harness.ctx.theme(), window.card(0).width());
    window.click("Switch light and dark");
    assert_eq!(window.harness.ctx.theme() == Theme::Dark, theme != Theme::Dark);
    window.press(Modifiers::COMMAND, Key::Minus);
    assert!(window.card(0).width() < width);
    window.press(Modifiers::NONE, Key::Home);
    let (canvas, last) =
        (window.harness.get_by_label("Canvas").rect(), window.sheet().nodes.len() - 1);
    assert!(canvas.contains_rect(window.card(0)) && canvas.contains_rect(window.card(last)));
}

// No font of the tests has CJK, so these compose in Latin letters.
#[test]
fn an_input_method_writes_what_is_taken_and_none_of_its_guesses() {
    let mut window = Window::open(folder(&[]));
    window.click("Begin a scene");
    window.click("Create");
    window.compose(&["E", "Eihei: ", "Eihei: to"], "Gärd: Tö");
    window.compose(&["mare"], "märé");
    window.compose(&["given up"], "");
    window.write("\n");
    window.compose(&["dare"], "Däré?");
    assert_eq!(window.lines(), ["Gärd: Tömäré", "Gärd: Däré?"]);

    window.press(Modifiers::COMMAND, Key::N);
    window.write("inn.yarn\n");
    window.compose(&["y", "yado"], "Yädö");
    assert!(window.text().ends_with("time.Yädö\n===\n"), "{}", window.text());
}

#[test]
fn a_field_is_typed_in_by_a_click_and_keeps_the_caret_as_the_pointer_leaves() {
    let mut window = Window::open(folder(&[("cell.json", CELL)]));
    let end_of_line = window.card(0).right_bottom() - vec2(30.0, 20.0);
    window.drag(end_of_line, end_of_line);
    window.harness.event(Event::PointerGone);
    window.write(" Damp.");
    assert_eq!(window.text(), CELL.replace("A cell.", "A cell. Damp."));
}

#[test]
fn a_zoom_sets_the_text_of_some_cards_in_each_frame_and_blanks_none() {
    let line = |n| {
        format!(
            r#"{{ "type": "say", "text": "Tide {n} {}", "pos": [{}, {}] }}"#,
            "is out. ".repeat(12),
            n % 3 * 300,
            n / 3 * 150
        )
    };
    let story = format!(r#"{{ "nodes": [{}] }}"#, Vec::from_iter((0..15).map(line)).join(","));
    let mut window = Window::open(folder(&[("tide.json", &story)]));
    window.harness.run_steps(4);
    let before = window.sizes_of("Tide");
    let minus = Event::Key {
        key: Key::Minus,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::COMMAND,
    };
    window.harness.input_mut().events.push(minus);
    (0..4)
        .find(|_| {
            window.harness.step();
            window.sizes_of("Tide") != before
        })
        .unwrap();
    let (first, size) = (window.sizes_of("Tide"), window.sizes_of("Tide")[0]);
    assert!(first.len() == 15 && size < before[0] && first.contains(&before[0]), "{first:?}");
    window.harness.run_steps(4);
    assert_eq!(window.sizes_of("Tide"), [size; 15]);
}

#[test]
fn a_saved_game_loads_in_the_patched_story_once_a_node_takes_the_place_of_its_own() {
    let mut window = Window::open(folder(&[("cell.json", CELL)]));
    window.click("Play");
    window.click("Continue");
    window.press(Modifiers::NONE, Key::F8);
    window.click("Save here");
    assert!(window.shows("Saved to preview.save"));
    window.click("Stop");

    window.select("told");
    window.press(Modifiers::NONE, Key::Delete);
    window.press(Modifiers::SHIFT, Key::F8);
    window.click("Load this");
    assert!(window.shows("preview.save is refused") && window.shows("told is no longer"));
    window.select("door");
    window.click("Earlier ids");
    window.write("told\n");
    window.press(Modifiers::SHIFT, Key::F8);
    window.click("Load this");
    assert!(window.shows("Pick Step in"));
}

#[test]
fn letters_in_the_frame_after_enter_go_to_the_next_line_alone() {
    let mut window = Window::open(folder(&[]));
    window.click("Begin a scene");
    window.click("Create");
    window.write("Guard: Halt!");
    let enter = Event::Key {
        key: Key::Enter,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    for event in [enter, Event::Text("Who".into())] {
        window.harness.input_mut().events.push(event);
        window.harness.step();
    }
    assert_eq!(window.lines(), ["Guard: Halt!", "Guard: Who"]);
}
