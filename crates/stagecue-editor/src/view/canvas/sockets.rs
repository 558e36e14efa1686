//! The ports of a card.

use egui::{Id, Pos2, Rect, Sense, Stroke, Ui, Vec2, vec2};
use stagecue_graph::editing::Role;

use super::{Scene, wires};
use crate::model::Edit;
use crate::model::board::layout::{GUTTER, ROW_GAP};
use crate::model::board::{Edge, HEADER, Socket, WIDTH};
use crate::view::intent::{Desk, Intent};
use crate::view::widgets;

/// Tells whether a wire has just been pulled from it.
pub(super) fn draw(
    ui: &Ui,
    scene: &Scene<'_>,
    socket: &Socket,
    at: Pos2,
    card: Id,
    desk: &mut Desk<'_>,
) -> bool {
    let (colours, zoom, centre) = (scene.colours, scene.camera.zoom, scene.camera.on_screen(at));
    let is_entrance = socket.edge == Edge::Top;
    let Some(sheet) =
        scene.sheet.filter(|it| !is_entrance || it.format != stagecue_graph::Format::Json)
    else {
        if !is_entrance {
            ui.painter().circle_filled(centre, 3.5 * zoom, colours.wire);
        }
        return false;
    };
    let name = socket
        .port
        .slot
        .and_then(|slot| sheet.nodes[socket.port.node].field(slot))
        .map_or("event", |it| &it.name);
    let area = Rect::from_center_size(centre, Vec2::splat(20.0 * zoom));
    let response = widgets::area(
        ui,
        area,
        card.with(socket.port),
        Sense::CLICK | Sense::DRAG,
        &format!("Port {name}"),
    );
    let colour =
        if response.hovered() { colours.accent } else { wires::colour(socket.role, colours) };
    let (fill, size) = (
        if socket.is_wired { colour } else { colours.canvas },
        if response.hovered() { 6.5 } else { 4.5 } * zoom,
    );
    if socket.role == Role::Exit {
        ui.painter().circle(centre, size, fill, Stroke::new(1.5 * zoom, colour));
    } else {
        let corners =
            [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|way| centre + way * size * 1.25);
        ui.painter().add(egui::Shape::convex_polygon(
            corners.into(),
            fill,
            Stroke::new(1.5 * zoom, colour),
        ));
    }
    let response = response.on_hover_ui(|ui| _ = ui.label(help(socket, name)));
    if response.secondary_clicked() {
        desk.edit(Edit::Disconnect(socket.port));
    } else if response.clicked() {
        desk.ask(Intent::Offer(place_beside(socket, at), Some(socket.port)));
    }
    response.drag_started_by(egui::PointerButton::Primary)
}

fn help(socket: &Socket, name: &str) -> String {
    let carries = match socket.role {
        Role::Input(ty) | Role::Output(ty) => format!("{name}: {ty}. "),
        Role::Text(_) => format!("{name}: text. "),
        _ => String::new(),
    };
    let how = if socket.is_wired {
        "Drag to lead it elsewhere, or right-click to cut it."
    } else {
        "Drag to a node, or click to add one."
    };
    carries + how
}

/// Where a new node on a socket belongs.
pub(in crate::view) fn place_beside(socket: &Socket, at: Pos2) -> Pos2 {
    at + match socket.edge {
        Edge::Bottom => vec2(-WIDTH / 2.0, ROW_GAP),
        Edge::Right => vec2(GUTTER, -HEADER / 2.0),
        Edge::Left | Edge::Top => vec2(-WIDTH, -HEADER),
    }
}
