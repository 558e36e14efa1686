//! What the pointer does on a canvas: moving about, selecting, dragging and wiring.

use egui::{Key, PointerButton, Pos2, Rect, Response, Stroke, StrokeKind, Ui, Vec2, vec2};
use stagecue_graph::editing::Role;

use super::{Camera, Canvas, Scene};
use crate::model::board::{Edge, HEADER, Socket, WIDTH};
use crate::model::{Board, Edit, Port};
use crate::view::commands::{self, Command};
use crate::view::intent::{Desk, Intent};

/// How near to the canvas's edge a drag begins to move the view.
const EDGE: f32 = 24.0;

/// A drag, with the point of the board at which it began.
#[derive(Clone, Copy, Debug)]
pub(super) enum Gesture {
    Move(Pos2),
    Band(Pos2),
    Wire(Socket, Pos2),
    Pan,
}

impl Canvas {
    pub(super) fn steer(&mut self, ui: &Ui, board: &Board, camera: &mut Camera) {
        if let Some((card, node)) =
            self.reveal.take().and_then(|(card, node)| Some((board.cards.get(card)?, node)))
        {
            let line = node.and_then(|node| card.line(node));
            let line =
                line.map(|it| it.translate(card.rect.min.to_vec2()).expand2(vec2(0.0, HEADER)));
            camera.reveal(line.unwrap_or(card.rect));
        }
        let (pointer, scroll, zoom) =
            ui.input(|it| (it.pointer.clone(), it.smooth_scroll_delta(), it.zoom_delta()));
        let Some(at) = pointer.latest_pos() else { return };
        if ui.rect_contains_pointer(camera.view) {
            camera.pan(scroll);
            camera.zoom_by(zoom, at);
        }
        let is_held =
            pointer.middle_down() || (pointer.secondary_down() && pointer.is_decidedly_dragging());
        let began_here = pointer.press_origin().is_some_and(|it| camera.view.contains(it));
        match self.gesture {
            Some(Gesture::Pan) => camera.pan(pointer.delta()),
            None if is_held && began_here => camera.pan(pointer.delta()),
            Some(_) if !camera.view.shrink(EDGE).contains(at) => {
                let beyond = at - camera.view.shrink(EDGE).clamp(at);
                camera.pan(
                    -beyond.clamp(Vec2::splat(-60.0), Vec2::splat(60.0))
                        * 12.0
                        * ui.input(|it| it.stable_dt.min(0.05)),
                );
                ui.ctx().request_repaint();
            }
            _ => {}
        }
    }

    pub(super) fn click(
        &mut self,
        ui: &Ui,
        scene: &Scene<'_>,
        response: &Response,
        at: Pos2,
        desk: &mut Desk<'_>,
    ) {
        if !response.clicked() && !response.secondary_clicked() {
            return;
        }
        let under = scene.board.card_at(at);
        let card = under.map(|card| &scene.board.cards[card]);
        let adds = ui.input(|it| it.modifiers.shift || it.modifiers.command);
        (self.is_menu_on_card, self.menu_at) = (under.is_some(), at);
        let is_double = response.clicked()
            && ui.input(|it| it.pointer.button_double_clicked(PointerButton::Primary));
        match card {
            Some(card) if is_double => desk.intents.extend(card.door.clone().map(Intent::Open)),
            None if is_double && scene.sheet.is_some() => desk.ask(Intent::Offer(at, None)),
            Some(card) if adds => {
                let others = scene.selection().filter(|key| *key != card.key);
                desk.ask(Intent::Select(
                    others
                        .chain((!scene.selection().any(|it| it == card.key)).then_some(card.key))
                        .collect(),
                ));
            }
            Some(_)
                if response.secondary_clicked()
                    && under.is_some_and(|it| scene.is_selected[it]) => {}
            _ => desk.ask(Intent::Select(Vec::from_iter(card.map(|card| card.key)))),
        }
    }

    pub(super) fn drag(
        &mut self,
        ui: &Ui,
        scene: &Scene<'_>,
        response: &Response,
        at: Pos2,
        desk: &mut Desk<'_>,
    ) {
        let (camera, colours) = (&scene.camera, scene.colours);
        let (origin, is_down, adds) = ui
            .input(|it| (it.pointer.press_origin(), it.pointer.primary_down(), it.modifiers.shift));
        if let Some(from) = origin
            .filter(|_| response.drag_started_by(PointerButton::Primary))
            .map(|it| camera.on_board(it))
        {
            ui.memory_mut(|memory| memory.stop_text_input());
            self.gesture = Some(match scene.board.card_at(from) {
                _ if scene.sheet.is_none() || ui.input(|it| it.key_down(Key::Space)) => {
                    Gesture::Pan
                }
                Some(card) if scene.is_selected[card] => Gesture::Move(from),
                Some(card) => {
                    let kept = scene.selection().filter(|_| adds);
                    desk.ask(Intent::Select(kept.chain([scene.board.cards[card].key]).collect()));
                    Gesture::Move(from)
                }
                None => Gesture::Band(from),
            });
        }
        self.gesture.take_if(|_| ui.input(|it| it.key_pressed(Key::Escape)));
        match self.gesture {
            Some(Gesture::Move(_)) if !is_down && scene.shift != Vec2::ZERO => {
                desk.intents
                    .extend(desk.editor.document().map(|it| Intent::Edit(it.shift(scene.shift))));
            }
            Some(Gesture::Band(from)) => {
                let band = Rect::from_two_pos(from, at);
                let fill = colours.accent.gamma_multiply(0.1);
                ui.painter().rect(
                    camera.rect_on_screen(band),
                    2,
                    fill,
                    Stroke::new(1.0, colours.accent),
                    StrokeKind::Inside,
                );
                let inside = scene
                    .board
                    .cards
                    .iter()
                    .filter(|card| card.rect.intersects(band))
                    .map(|card| card.key);
                desk.intents.extend((!is_down).then(|| {
                    Intent::Select(scene.selection().filter(|_| adds).chain(inside).collect())
                }));
            }
            Some(Gesture::Wire(socket, from)) if is_down => {
                let way = if socket.edge == Edge::Bottom {
                    Vec2::DOWN
                } else if socket.edge == Edge::Right {
                    Vec2::RIGHT
                } else {
                    Vec2::LEFT
                };
                let (start, end, stroke) = (
                    camera.on_screen(from),
                    camera.on_screen(at),
                    Stroke::new(2.0, colours.accent),
                );
                let points = [start, start + way * start.distance(end) * 0.4, end, end];
                ui.painter().add(egui::epaint::CubicBezierShape::from_points_stroke(
                    points,
                    false,
                    egui::Color32::TRANSPARENT,
                    stroke,
                ));
                ui.painter().circle_filled(end, 4.0, colours.accent);
                if let Some(card) = target(scene.board, at) {
                    ui.painter().rect_stroke(
                        camera.rect_on_screen(scene.rect(card)).expand(3.0),
                        10.0 * camera.zoom,
                        stroke,
                        StrokeKind::Outside,
                    );
                }
            }
            Some(Gesture::Wire(socket, _)) => {
                desk.intents.extend(drop_wire(scene.board, socket, at, adds))
            }
            _ => {}
        }
        self.gesture.take_if(|_| !is_down);
    }

    pub(super) fn menu(&self, ui: &mut Ui, scene: &Scene<'_>, desk: &mut Desk<'_>) {
        use Command::{
            AddComment, Copy, Cut, Delete, Duplicate, Fit, PlayFromHere, Rename, ShowInText,
            StartHere, Tidy, ToggleBreakpoint,
        };
        let listed: &[&[Command]] = match (self.is_menu_on_card, scene.sheet) {
            (true, Some(_)) => &[
                &[PlayFromHere, ToggleBreakpoint],
                &[Rename, StartHere, ShowInText],
                &[Cut, Copy, Duplicate, Delete],
            ],
            (true, None) => &[&[PlayFromHere, ToggleBreakpoint]],
            (false, Some(_)) => {
                desk.intents.extend(
                    ui.button("Add a node here…")
                        .clicked()
                        .then_some(Intent::Offer(self.menu_at, None)),
                );
                &[&[AddComment], &[Tidy, Fit]]
            }
            (false, None) => &[&[Fit]],
        };
        commands::menu(ui, listed, desk);
    }
}

/// The card that a wire would reach. Its sockets stand out from it a little.
fn target(board: &Board, at: Pos2) -> Option<usize> {
    board
        .card_at(at)
        .or_else(|| board.cards.iter().rposition(|card| card.rect.expand(10.0).contains(at)))
}

fn drop_wire(board: &Board, socket: Socket, at: Pos2, keeps_others: bool) -> Option<Intent> {
    let Some(card) = target(board, at).map(|card| &board.cards[card]) else {
        let corner = match socket.edge {
            Edge::Bottom => vec2(WIDTH / 2.0, 0.0),
            Edge::Right => vec2(0.0, HEADER / 2.0),
            Edge::Left | Edge::Top => vec2(WIDTH * 0.7, HEADER),
        };
        return Some(Intent::Offer(at - corner, Some(socket.port)));
    };
    let is_output = |it: &Socket| matches!(it.edge, Edge::Right | Edge::Bottom);
    let distance = |it: &Socket| (card.rect.min + it.at).distance(at);
    let across = card.sockets.iter().filter(|it| is_output(it) != is_output(&socket));
    // A socket that is hit counts whatever it carries, so that the writer learns why it does not fit.
    let fitting = across
        .filter(|it| distance(it) < 11.0 || (it.role == Role::Exit) == (socket.role == Role::Exit));
    let other = fitting.min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|it| it.port);
    let other = other.unwrap_or(Port::entrance(*card.nodes.first()?));
    let (from, to) = if is_output(&socket) { (socket.port, other) } else { (other, socket.port) };
    // A wire that is let go where it was taken changes nothing.
    let is_back = card.sockets.iter().any(|it| it.port == socket.port && distance(it) < 20.0);
    (!is_back).then_some(Intent::Edit(Edit::Connect { from, to, keeps_others }))
}
