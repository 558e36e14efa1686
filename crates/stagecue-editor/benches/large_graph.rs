//! How long the editor takes to open a graph of 2,000 nodes, and to draw a frame of it at each zoom.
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

const NODES: usize = 2000;
const FRAMES: usize = 30;
const RUNS: usize = 3;
const MIDDLE: Pos2 = pos2(900.0, 500.0);
const CANVAS: Rect = Rect::from_min_max(pos2(260.0, 80.0), pos2(1590.0, 960.0));

/// Scenes of ten nodes, with a choice whose ways meet again. Every line is different.
fn graph(is_placed: bool) -> String {
    let scene = |n: usize| {
        let id = |name: &str| format!("{name}{n}");
        let say = |name, next: &str| {
            let text = format!(
                "Line {name} of scene {n}: the tide is out, and {{gold}} coins will not buy a boat."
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
    let lines = (0..NODES / 10).flat_map(scene).enumerate().map(|(index, mut node)| {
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
        let mut output =
            self.ctx.run_ui(RawInput { screen_rect, events, ..RawInput::default() }, |ui| {
                self.app.show(ui)
            });
        output.textures_delta.clear();
        std::hint::black_box(self.ctx.tessellate(output.shapes, output.pixels_per_point));
        started.elapsed()
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.frame(vec![event(true), event(false)]);
        self.frame(Vec::new());
    }

    fn settle(&mut self) {
        while !self.app.editor().is_settled() {
            std::thread::sleep(Duration::from_millis(10));
            self.frame(Vec::new());
        }
    }

    /// Where a card in the middle of the graph is in the window.
    fn middle_card(&self) -> Option<Pos2> {
        let card = self.app.editor().document()?.board().card_of(NODES / 2 + 22)?;
        self.app.on_screen(card.rect.center())
    }

    fn zoom(&self) -> f32 {
        let x = |x| self.app.on_screen(pos2(x, 0.0)).map_or(0.0, |at| at.x);
        (x(1000.0) - x(0.0)) / 1000.0
    }
}

/// What was done, and how long each of its frames took.
type Row = (String, Vec<Duration>);

fn run(is_placed: bool) -> Result<Vec<Row>, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("main.json"), graph(is_placed))?;
    let (started, ctx) = (ThreadTime::now(), Context::default());
    let mut window = Window { app: App::open(&ctx, folder.path(), None)?, ctx };
    window.frame(vec![Event::PointerMoved(MIDDLE)]);
    let mut rows = vec![("opening".to_owned(), vec![started.elapsed()])];
    window.settle();
    assert_eq!(window.app.editor().document().map(|it| it.sheet().nodes.len()), Some(NODES));

    window.press(Modifiers::NONE, Key::Home);
    let mut zooming = Vec::new();
    loop {
        let pan = |frame| Event::MouseWheel {
            unit: MouseWheelUnit::Point,
            delta: vec2(0.0, if frame < FRAMES / 2 { -7.0 } else { 7.0 }),
            source: MouseWheelSource::Trackpad,
            phase: TouchPhase::Move,
            modifiers: Modifiers::NONE,
        };
        let times = (0..FRAMES).map(|frame| window.frame(vec![pan(frame)])).collect();
        rows.push((format!("panning at {:.3}", window.zoom()), times));
        if window.zoom() > 1.99 {
            break;
        }
        let middle = window.middle_card().filter(|at| CANVAS.contains(*at));
        window.frame(vec![Event::PointerMoved(middle.ok_or("the graph is out of view")?)]);
        let factor = if window.zoom() < 0.15 { 1.52 } else { 1.072 };
        zooming.push(window.frame(vec![Event::Zoom(factor)]));
    }
    rows.push(("zooming".to_owned(), zooming));

    window.press(Modifiers::COMMAND, Key::Num0);
    window.press(Modifiers::COMMAND, Key::K);
    window.press(Modifiers::NONE, Key::Enter);
    let typing = (0..FRAMES).map(|_| window.frame(vec![Event::Text("a".into())])).collect();
    rows.push(("typing".to_owned(), typing));
    assert!(window.app.editor().buffer().is_some_and(|it| it.text().contains(&"a".repeat(FRAMES))));
    window.settle();
    Ok(rows)
}

fn main() -> Result<(), Box<dyn Error>> {
    for (name, is_placed) in [("laid out by the editor", false), ("placed in a tight grid", true)] {
        let mut rows = run(is_placed)?;
        for _ in 1..RUNS {
            let fastest = rows.iter_mut().flat_map(|(_, times)| times);
            let again = run(is_placed)?.into_iter().flat_map(|(_, times)| times);
            fastest.zip(again).for_each(|(fastest, time)| *fastest = time.min(*fastest));
        }
        println!("{NODES} nodes, {name}");
        for (what, mut times) in rows {
            times.sort();
            let (median, worst) = (times[times.len() / 2], times[times.len() - 1]);
            println!("  {what:<18} median {median:>8.2?}   worst {worst:>8.2?}");
        }
    }
    Ok(())
}
