//! The marks on a card.

use egui::{Align2, Rect, Sense, Stroke, Ui, Vec2, pos2, vec2};

use super::Scene;
use crate::model::Mark;
use crate::view::intent::{Desk, Intent};
use crate::view::{fonts, widgets};

/// Breakpoints go on the left of their line, and faults and findings on the right or the top.
pub(super) fn draw(ui: &Ui, scene: &Scene<'_>, index: usize, rect: Rect, desk: &mut Desk<'_>) {
    let (card, colours, zoom, editor) =
        (&scene.board.cards[index], scene.colours, scene.camera.zoom, desk.editor);
    let mut stacked = 0.0;
    for (turn, marked) in scene.marks_of(index).iter().enumerate().take(12) {
        let (icon, colour) = colours.mark(marked.mark);
        let line =
            marked.node.filter(|it| card.nodes.first() != Some(it)).and_then(|it| card.line(it));
        let line = line.map(|it| scene.part_on_screen(index, it));
        let finding = |at: usize| editor.explorer().verdict()?.findings.get(at);
        let (words, name) = match marked.mark {
            Mark::Playing => continue,
            Mark::Breakpoint => {
                let at = pos2(
                    rect.left(),
                    line.map_or(rect.top() + 3.0 * zoom, |it| it.top() + 10.0 * zoom),
                );
                ui.painter().circle(at, 6.0 * zoom, colour, Stroke::new(2.0, colours.canvas));
                continue;
            }
            Mark::Fault(at, _) => {
                let Some(fault) = editor.analysis().faults.get(at) else { continue };
                (fault.words(), "Fault")
            }
            Mark::Finding(at, _) => match finding(at) {
                Some(it) if it.way.is_some() => {
                    let words = [&*it.message].into_iter().chain(it.help.as_deref());
                    let words = Vec::from_iter(words.chain(["Click to play the way here."]));
                    (words.join("\n"), "Play the way here")
                }
                Some(it) => (it.message.clone(), "Not reached"),
                None => continue,
            },
        };
        let at = line.map(|it| pos2(rect.right(), it.top() + 10.0 * zoom)).unwrap_or_else(|| {
            stacked += 22.0 * zoom;
            rect.right_top() + vec2(18.0 * zoom - stacked, -3.0 * zoom)
        });
        ui.painter().circle(at, 10.0 * zoom, colour, Stroke::new(2.0, colours.canvas));
        ui.painter().text(
            at,
            Align2::CENTER_CENTER,
            icon,
            fonts::icon_font(12.0 * zoom),
            colours.canvas,
        );
        let response = widgets::area(
            ui,
            Rect::from_center_size(at, Vec2::splat(20.0 * zoom)),
            ui.scope_id().with((card.key, turn)),
            Sense::CLICK,
            name,
        );
        let response = response.on_hover_ui(|ui| widgets::say(ui, &words));
        if let (Mark::Finding(at, _), true) = (marked.mark, response.clicked()) {
            desk.intents.extend(finding(at).cloned().map(Intent::PlayTo));
        }
    }
}
