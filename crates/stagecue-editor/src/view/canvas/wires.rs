//! Drawing strands.

use egui::{Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, Vec2};
use stagecue_graph::Type;
use stagecue_graph::editing::Role;

use super::Scene;
use super::camera::Detail;
use crate::model::board::Edge;
use crate::model::board::route::corners;
use crate::view::theme::Colours;

/// The colour of a port and its wires, by what they carry.
pub(super) fn colour(role: Role, colours: &Colours) -> Color32 {
    match role {
        Role::Input(ty) | Role::Output(ty) => match ty {
            Type::Bool => colours.pink,
            Type::Int | Type::Float => colours.teal,
            Type::String => colours.amber,
            _ => colours.violet,
        },
        Role::Text(_) => colours.amber,
        _ => colours.wire,
    }
}

pub(super) fn draw(painter: &Painter, scene: &Scene<'_>) {
    let (camera, colours) = (&scene.camera, scene.colours);
    let (visible, zoom) = (camera.visible().expand(60.0), camera.zoom);
    let (mut far, mut on_top) = (Mesh::default(), Vec::new());
    for strand in &scene.board.strands {
        let (from, to) = (scene.rect(strand.from), scene.rect(strand.to));
        if !visible.intersects(from.union(to)) {
            continue;
        }
        let mut points = corners(strand, from, to);
        if !points.windows(2).any(|leg| visible.intersects(Rect::from_two_pos(leg[0], leg[1]))) {
            continue;
        }
        points.iter_mut().for_each(|point| *point = camera.on_screen(*point));
        let is_lit = scene.is_selected[strand.from] || scene.is_selected[strand.to];
        let is_back = strand.input.is_none() && to.top() < from.top() && to.left() < from.right();
        let own = match (strand.output.role, strand.output.edge) {
            // A branch has the colour of what it leaves, to be told from its neighbours in a gutter.
            (Role::Exit, Edge::Right) => {
                colours.wire.lerp_to_gamma(colours.tone(scene.board.cards[strand.from].tone), 0.6)
            }
            (role, _) => colour(role, colours),
        };
        let colour = match own {
            _ if is_lit && strand.input.is_none() => colours.accent,
            colour if is_back || strand.is_dashed => colour.gamma_multiply(0.6),
            colour => colour,
        };
        if camera.detail() == Detail::Box {
            let legs = points.windows(2).map(|leg| Rect::from_two_pos(leg[0], leg[1]));
            legs.filter(|leg| leg.size().max_elem() > 1.0)
                .for_each(|leg| far.add_colored_rect(leg.expand(0.5), colour.gamma_multiply(0.6)));
            continue;
        }
        let stroke = Stroke::new((1.7 * zoom).max(1.0), colour);
        let shapes = line(
            &points,
            stroke,
            zoom,
            strand.is_dashed && camera.detail() == Detail::Full,
            camera.view,
        );
        if is_lit { on_top.extend(shapes) } else { painter.extend(shapes) }
    }
    painter.add(far);
    painter.extend(on_top);
}

fn line(corners: &[Pos2], stroke: Stroke, zoom: f32, is_dashed: bool, view: Rect) -> Vec<Shape> {
    // Its legs are level or upright, so this cuts a long one short without bending it.
    let mut corners = Vec::from_iter(corners.iter().map(|it| view.expand(40.0).clamp(*it)));
    corners.dedup_by(|a, b| a.distance(*b) < 0.5);
    let [.., before, end] = corners[..] else { return Vec::new() };
    let (along, size) = ((end - before).normalized(), 7.0 * zoom);
    let (tip, side) = (end - along * 3.0 * zoom, along.rot90() * size * 0.6);
    let arrow = vec![tip, tip - along * size + side, tip - along * size - side];
    let mut points = vec![corners[0]];
    for bend in corners.windows(3) {
        let (back, on): (Vec2, Vec2) = (bend[0] - bend[1], bend[2] - bend[1]);
        let radius = (12.0 * zoom).min(back.length() / 2.0).min(on.length() / 2.0);
        let (back, on) = (back.normalized() * radius, on.normalized() * radius);
        points.extend(
            [0.0, 0.25, 0.5, 0.75, 1.0_f32]
                .map(|t| bend[1] + back * (1.0 - t).powi(2) + on * t * t),
        );
    }
    points.push(tip - along * (size * 0.8).min((end - before).length() / 4.0));
    points.dedup_by(|a, b| a.distance(*b) < 0.1);
    let mut shapes = match is_dashed {
        true => Shape::dashed_line(&points, stroke, 5.0 * zoom, 4.0 * zoom),
        false => vec![Shape::line(points, stroke)],
    };
    shapes.push(Shape::convex_polygon(arrow, stroke.color, Stroke::NONE));
    shapes
}
