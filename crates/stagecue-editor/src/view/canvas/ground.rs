//! The dots behind the cards.

use egui::{Mesh, Rect, Ui, Vec2, vec2};

use super::Scene;

pub(super) fn draw(ui: &Ui, scene: &Scene<'_>) {
    let (camera, mut dots) = (&scene.camera, Mesh::default());
    ui.painter().rect_filled(camera.view, 0, scene.colours.canvas);
    let pitch = 32.0 * (0.75 / camera.zoom).log2().ceil().max(0.0).exp2();
    let first =
        camera.on_screen(((camera.visible().min.to_vec2() / pitch).ceil() * pitch).to_pos2());
    let count = camera.view.size() / (pitch * camera.zoom);
    for (column, row) in
        (0..=count.x as u32).flat_map(|x| (0..=count.y as u32).map(move |y| (x, y)))
    {
        let at = first + vec2(column as f32, row as f32) * pitch * camera.zoom;
        dots.add_colored_rect(
            Rect::from_min_size(at.round(), Vec2::splat(2.0)),
            scene.colours.border.gamma_multiply(0.6),
        );
    }
    ui.painter().add(dots);
}
