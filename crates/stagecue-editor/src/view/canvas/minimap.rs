//! The whole board in a corner, on which a click or a drag moves the view.

use egui::emath::RectTransform;
use egui::{Mesh, Rect, Sense, Stroke, StrokeKind, Ui, Vec2};

use super::camera::Camera;
use crate::model::Board;
use crate::view::theme::Colours;
use crate::view::widgets;

/// It is shown only while some card is out of view. `lit` is the card that plays.
pub(super) fn show(ui: &mut Ui, board: &Board, camera: &mut Camera, lit: Option<usize>) {
    let (colours, bounds) = (Colours::of(ui), board.bounds());
    if !bounds.is_positive() || camera.visible().contains_rect(bounds) {
        return;
    }
    let frame = camera.corner();
    let inside = frame.shrink(8.0);
    // A long scene is a thin column, which is widened so that its branches can be told apart.
    let scale = (inside.size() / bounds.size())
        .min(Vec2::splat(8.0 * (inside.size() / bounds.size()).min_elem()).min(Vec2::splat(0.07)));
    let to_map = RectTransform::from_to(
        bounds,
        Rect::from_center_size(inside.center(), bounds.size() * scale),
    );
    let response = widgets::area(
        ui,
        frame,
        ui.scope_id().with("minimap"),
        Sense::CLICK | Sense::DRAG,
        "Minimap",
    );
    if let Some(at) = response.interact_pointer_pos() {
        camera.centre(bounds.clamp(to_map.inverse() * at));
    }
    let (painter, mut cards) = (ui.painter_at(frame), Mesh::default());
    painter.rect(frame, 8, colours.panel, Stroke::new(1.0, colours.border), StrokeKind::Inside);
    cards.reserve_vertices(4 * board.cards.len());
    cards.reserve_triangles(2 * board.cards.len());
    for (index, card) in board.cards.iter().enumerate() {
        let colour = if lit == Some(index) {
            colours.green
        } else {
            colours.tone(card.tone).gamma_multiply(0.6)
        };
        let rect = to_map.transform_rect(card.rect);
        cards.add_colored_rect(
            Rect::from_min_size(rect.min, rect.size().max(Vec2::splat(1.0))),
            colour,
        );
    }
    painter.add(cards);
    let seen = to_map.transform_rect(camera.visible()).expand(1.0).intersect(frame.shrink(3.0));
    painter.rect(
        seen,
        3,
        colours.accent.gamma_multiply(0.08),
        Stroke::new(1.0, colours.accent),
        StrokeKind::Inside,
    );
}
