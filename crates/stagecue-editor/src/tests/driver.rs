//! Working the real widgets with mouse and keys, and reading back what they show.

use std::time::{Duration, Instant};

use egui::{Event, ImeEvent, Key, Modifiers, PointerButton, Pos2, Rect, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use super::desk::PATIENCE;
use crate::App;
use crate::model::{Editor, Node, Port, Sheet};

pub(super) struct Window {
    pub harness: Harness<'static, Option<App>>,
    pub folder: TempDir,
}

impl Window {
    pub(super) fn open(folder: TempDir) -> Self {
        let root = folder.path().to_owned();
        let show = move |ui: &mut egui::Ui, app: &mut Option<App>| match app {
            Some(app) => app.show(ui),
            None => *app = Some(App::open(ui.ctx(), &root, None).unwrap()),
        };
        let harness = Harness::builder()
            .with_size([1500.0, 1000.0])
            .with_step_dt(0.05)
            .build_ui_state(show, None);
        let mut window = Self { harness, folder };
        window.settle();
        window
    }

    pub(super) fn editor(&self) -> &Editor {
        &self.harness.state().as_ref().unwrap().editor
    }

    pub(super) fn sheet(&self) -> &Sheet {
        self.editor().document().unwrap().sheet()
    }

    pub(super) fn text(&self) -> String {
        self.editor().buffer().unwrap().text().to_string()
    }

    pub(super) fn wait_until(&mut self, holds: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        self.harness.run_steps(2);
        while !self.editor().is_settled() || !holds(self) {
            assert!(started.elapsed() < PATIENCE, "it never came to that");
            std::thread::sleep(Duration::from_millis(5));
            self.harness.step();
        }
        self.harness.run_steps(2);
    }

    pub(super) fn settle(&mut self) {
        self.wait_until(|_| true);
    }

    pub(super) fn shows(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    #[track_caller]
    pub(super) fn click(&mut self, name: &str) {
        self.harness.get_all_by_label(name).last().unwrap().click();
        self.settle();
    }

    /// A line end is the Enter key, and a tab the Tab key.
    pub(super) fn write(&mut self, text: &str) {
        for piece in text.split_inclusive(['\n', '\t']) {
            let words = piece.trim_end_matches(['\n', '\t']);
            if !words.is_empty() {
                self.harness.event(Event::Text(words.to_owned()));
                self.harness.run_steps(2);
            }
            if words != piece {
                self.press(
                    Modifiers::NONE,
                    if piece.ends_with('\n') { Key::Enter } else { Key::Tab },
                );
            }
        }
        self.settle();
    }

    pub(super) fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub(super) fn on_screen(&self, point: Pos2) -> Pos2 {
        self.harness.state().as_ref().unwrap().on_screen(Rect::from_pos(point)).unwrap().min
    }

    pub(super) fn card(&self, node: usize) -> Rect {
        let rect = self.editor().document().unwrap().board().card_of(node).unwrap().rect;
        Rect::from_min_max(self.on_screen(rect.min), self.on_screen(rect.max))
    }

    pub(super) fn port(&self, node: usize, row: Option<usize>, field: &str) -> Pos2 {
        let port = Port::at(node, self.sheet().nodes[node].slot(row, field).unwrap());
        let card = self.editor().document().unwrap().board().card_of(node).unwrap();
        self.on_screen(card.rect.min + card.sockets.iter().find(|it| it.port == port).unwrap().at)
    }

    pub(super) fn drag(&mut self, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let moved = |share| Event::PointerMoved(from.lerp(to, share));
        for event in [moved(0.0), button(from, true), moved(0.5), moved(1.0), button(to, false)] {
            self.harness.event(event);
            self.harness.step();
        }
        self.settle();
    }

    /// As winit tells of an input method: each guess in a frame, and then what the writer takes.
    pub(super) fn compose(&mut self, guesses: &[&str], taken: &str) {
        let guess = |text: &str| {
            Event::Ime(ImeEvent::Preedit { text: text.to_owned(), active_range_chars: None })
        };
        for text in guesses {
            self.harness.event(guess(text));
            self.harness.run_steps(3);
            assert!(
                self.harness
                    .output()
                    .platform_output
                    .ime
                    .is_some_and(|it| !it.should_interrupt_composition)
            );
        }
        let events = [guess(""), Event::Ime(ImeEvent::Commit(taken.to_owned()))];
        self.harness.input_mut().events.extend(events);
        self.settle();
    }

    pub(super) fn lines(&self) -> Vec<String> {
        let said = |it: &Node| {
            ["speaker", "text"].map(|name| it.get(None, name).unwrap_or_default()).join(": ")
        };
        self.sheet().nodes.iter().map(said).collect()
    }

    /// The size of each text that the latest frame has drawn with these words in it.
    pub(super) fn sizes_of(&self, words: &str) -> Vec<f32> {
        let texts = self.harness.output().shapes.iter().filter_map(|it| match &it.shape {
            egui::Shape::Text(text) => {
                Some(&text.galley.job).filter(|job| job.text.contains(words))
            }
            _ => None,
        });
        texts.map(|job| job.sections[0].format.font_id.size).collect()
    }

    pub(super) fn select(&mut self, id: &str) {
        let heading = self.card(self.sheet().named(id).unwrap()).left_top() + vec2(60.0, 8.0);
        self.drag(heading, heading);
    }
}
