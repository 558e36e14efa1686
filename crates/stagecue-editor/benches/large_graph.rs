//! How long the editor takes to open a graph of 2,000 nodes, and to draw each frame of work on it.
//!
//! A frame is all that the editor and egui do, up to the triangles. No GPU is involved. Times
//! are the CPU time of the window's thread, and each frame counts at its fastest of several runs.

use std::error::Error;
use std::time::Duration;

use cpu_time::ThreadTime;
use egui::{
    Context, Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, Pos2, RawInput, Rect,
    TouchPhase, pos2, vec2,
};
use serde_json::json;
use stagecue_editor::App;
use stagecue_graph::{Catalog, Files, Format};

/// As in the program.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const NODES: usize = 2000;
/// So many of them convert to a script with as many blocks.
const NODES_OF_A_SCRIPT: usize = 750;
const FRAMES: usize = 30;
const RUNS: usize = 3;
const MIDDLE: Pos2 = pos2(900.0, 500.0);
const CANVAS: Rect = Rect::from_min_max(pos2(260.0, 80.0), pos2(1590.0, 960.0));
/// A line in the middle of the graph, and how wide its card is at a zoom of one.
const LINE: (&str, f32) = ("middle", 280.0);

/// Scenes of ten nodes, with a choice whose ways meet again. Every line is different.
fn graph(nodes: usize, is_placed: bool) -> String {
    // A column has five scenes.
    let middle = ("left", nodes / 100 * 5 + 2);
    let scene = |n: usize| {
        let id =
            |name: &str| if (name, n) == middle { LINE.0.to_owned() } else { format!("{name}{n}") };
        let say = |name, next: &str| {
            // A script has the text of a line with an expression in a block of its own.
            let coins = if id(name) == LINE.0 { "three" } else { "{gold}" };
            let text = format!(
                "Line {name} of scene {n}: the tide is out, and {coins} coins will not buy a boat."
            );
            json!({ "id": id(name), "type": "say", "speaker": "Odile", "text": text, "next": next })
        };
        let options = ["left", "right", "back"]
            .map(|way| json!({ "id": way, "text": format!("Go {way} from {n}"), "next": id(way) }));
        [
            say("first", &id("second")),
            say("second", &id("ask")),
            json!({ "id": id("ask"), "type": "choice", "options": options }),
            say("left", &id("pay")),
            json!({ "id": id("pay"), "type": "set", "var": "gold", "value": "gold - 1", "next": id("test") }),
            say("right", &id("test")),
            say("back", &id("ask")),
            json!({ "id": id("test"), "type": "if", "branches": [{ "if": "gold > 0", "next": id("bell") }] }),
            say("poor", &id("bell")),
            json!({ "id": id("bell"), "type": "action", "name": "bell", "args": [n] }),
        ]
    };
    let lines = (0..nodes / 10).flat_map(scene).enumerate().map(|(index, mut node)| {
        if is_placed {
            node["pos"] = json!([index / 50 * 340, index % 50 * 190]);
        }
        node.to_string()
    });
    format!(
        "{{ \"vars\": {{ \"gold\": 3 }}, \"nodes\": [\n{}\n] }}",
        Vec::from_iter(lines).join(",\n")
    )
}

struct Window {
    ctx: Context,
    app: App,
}

impl Window {
    fn frame(&mut self, events: Vec<Event>) -> Duration {
        let started = ThreadTime::now();
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0)));
        let mut input = RawInput { screen_rect, events, ..RawInput::default() };
        eframe::App::raw_input_hook(&mut self.app, &self.ctx, &mut input);
        let mut output = self.ctx.run_ui(input, |ui| self.app.show(ui));
        output.textures_delta.clear();
        std::hint::black_box(self.ctx.tessellate(output.shapes, output.pixels_per_point));
        started.elapsed()
    }

    /// The slowest frame from these events on, until the editor has checked what they did.
    fn act(&mut self, events: Vec<Event>) -> Duration {
        let mut slowest =
            self.frame(events).max(self.frame(Vec::new())).max(self.frame(Vec::new()));
        while !self.app.is_settled() {
            std::thread::sleep(Duration::from_millis(30));
            slowest = slowest.max(self.frame(Vec::new()));
        }
        slowest
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) -> Duration {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.act(vec![event(true), event(false)])
    }

    fn card(&self) -> Rect {
        self.app.card_of(LINE.0).filter(|it| CANVAS.intersects(*it)).expect("the line is in view")
    }

    fn zoom(&self) -> f32 {
        self.card().width() / LINE.1
    }

    fn zoom_by(&mut self, factor: f32) -> Duration {
        self.frame(vec![Event::PointerMoved(self.card().center())]);
        self.frame(vec![Event::Zoom(factor)])
    }
}

/// What was done, and how long each of its frames took.
type Row = (&'static str, Vec<Duration>);

fn run(name: &str, text: &str) -> Result<Vec<Row>, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join(name);
    std::fs::write(&file, text)?;
    let (started, ctx) = (ThreadTime::now(), Context::default());
    let mut window = Window { app: App::open(&ctx, &file, None)?, ctx };
    window.frame(vec![Event::PointerMoved(MIDDLE)]);
    let opening = started.elapsed();
    window.act(Vec::new());

    window.press(Modifiers::NONE, Key::Home);
    let (mut zooming, mut panning) = (Vec::new(), Vec::new());
    while window.zoom() < 1.99 {
        zooming.push(window.zoom_by(if window.zoom() < 0.15 { 1.52 } else { 1.072 }));
        let pan = |frame| Event::MouseWheel {
            unit: MouseWheelUnit::Point,
            delta: vec2(0.0, if frame < FRAMES / 2 { -7.0 } else { 7.0 }),
            source: MouseWheelSource::Trackpad,
            phase: TouchPhase::Move,
            modifiers: Modifiers::NONE,
        };
        panning.extend((0..FRAMES).map(|frame| window.frame(vec![pan(frame)])));
    }
    // The most fields are in view at the least zoom that shows them.
    while window.zoom() > 0.51 {
        zooming.push(window.zoom_by(1.0 / 1.072));
    }
    let pos = window.card().right_top() + vec2(-10.0, 31.0);
    let (button, modifiers) = (egui::PointerButton::Primary, Modifiers::NONE);
    window.act(vec![Event::PointerMoved(pos)]);
    window.act(
        [true, false]
            .map(|pressed| Event::PointerButton { pos, button, pressed, modifiers })
            .into(),
    );
    let words = "And a word or two more, so that it wraps.";
    let typing = words.chars().map(|it| window.act(vec![Event::Text(it.into())])).collect();
    let adding = (0..5).map(|_| window.press(Modifiers::NONE, Key::Enter)).collect();
    let removing = (0..2).map(|_| window.press(Modifiers::NONE, Key::Backspace)).collect();
    let undoing = (0..3).map(|_| window.press(Modifiers::COMMAND, Key::Z)).collect();

    window.press(Modifiers::COMMAND, Key::S);
    let saved = std::fs::read_to_string(&file)?;
    assert!(saved.contains(words));
    assert_eq!(saved.matches("\"say_").count(), 4);
    Ok(vec![
        ("opening", vec![opening]),
        ("a new zoom", zooming),
        ("panning", panning),
        ("a typed key", typing),
        ("a new line", adding),
        ("a removal", removing),
        ("an undo", undoing),
    ])
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut graphs = vec![
        (format!("{NODES} nodes, laid out by the editor"), "main.json", graph(NODES, false)),
        (format!("{NODES} nodes, placed in a tight grid"), "main.json", graph(NODES, true)),
    ];
    for nodes in [NODES_OF_A_SCRIPT, NODES] {
        let (placed, catalog) =
            (Files::embedded([("main.json", graph(nodes, true))]), Catalog::default());
        let script = stagecue_graph::convert(&placed, "main.json", Format::C11r, &catalog)?;
        let title = format!("A script of {} blocks", script.matches("<block ").count());
        graphs.push((title, "main.c11r", script));
    }
    for (title, name, text) in graphs {
        let mut rows = run(name, &text)?;
        for _ in 1..RUNS {
            let fastest = rows.iter_mut().flat_map(|(_, times)| times);
            let again = run(name, &text)?.into_iter().flat_map(|(_, times)| times);
            fastest.zip(again).for_each(|(fastest, time)| *fastest = time.min(*fastest));
        }
        println!("{title}");
        for (what, mut times) in rows {
            times.sort();
            let (median, slowest) = (times[times.len() / 2], times[times.len() - 1]);
            println!("  {what:<12} median {median:>8.2?}   slowest {slowest:>8.2?}");
        }
    }
    Ok(())
}
