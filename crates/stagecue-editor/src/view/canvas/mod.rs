//! The canvas, for a graph or for a map: moving about, selecting, dragging and wiring.

mod camera;
mod card;
mod minimap;
pub(super) mod parts;
mod wires;

use egui::{
    Key, Mesh, PointerButton, Pos2, Rect, Response, Sense, Stroke, StrokeKind, Ui, UiBuilder, Vec2,
    vec2,
};
use stagecue_graph::editing::Holds;

pub(super) use self::camera::Camera;
use super::commands::{self, Command};
use super::intent::{Desk, Intent};
use super::theme::Colours;
use super::widgets;
use crate::model::board::layout::{GUTTER, ROW_GAP};
use crate::model::board::{Content, Edge, HEADER, Socket, WIDTH};
use crate::model::{Board, CardKey, Edit, Mark, Port, Sheet};

/// How near to the canvas's edge a drag begins to move the view.
const EDGE: f32 = 24.0;

/// The state of one canvas between frames.
#[derive(Debug, Default)]
pub(super) struct Canvas {
    pub camera: Option<Camera>,
    /// The card to bring into view, and the line in it.
    pub reveal: Option<(usize, Option<usize>)>,
    gesture: Option<Gesture>,
    /// Whether the context menu is that of a card.
    is_menu_on_card: bool,
    /// Where that menu was opened.
    menu_at: Pos2,
}

/// A drag, with the point of the board at which it began.
#[derive(Clone, Copy, Debug)]
enum Gesture {
    Move(Pos2),
    Band(Pos2),
    Wire(Socket, Pos2),
    Pan,
}

/// A mark, on the card and the node that it belongs to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Marked {
    pub card: usize,
    pub node: Option<usize>,
    pub mark: Mark,
}

/// What a canvas is to show.
pub(super) struct Subject<'a> {
    pub board: &'a Board,
    /// A map has none, and cannot be changed.
    pub sheet: Option<&'a Sheet>,
    pub is_selected: Vec<bool>,
    pub marks: Vec<Marked>,
}

/// All that drawing one frame needs.
struct Scene<'a> {
    board: &'a Board,
    sheet: Option<&'a Sheet>,
    is_selected: Vec<bool>,
    /// By card.
    marks: Vec<Marked>,
    /// How far what is selected has been dragged.
    shift: Vec2,
    camera: Camera,
    colours: &'static Colours,
}

impl Scene<'_> {
    fn rect(&self, card: usize) -> Rect {
        self.board.cards[card].rect.translate(if self.is_selected[card] {
            self.shift
        } else {
            Vec2::ZERO
        })
    }

    fn marks_of(&self, card: usize) -> &[Marked] {
        let from = &self.marks[self.marks.partition_point(|it| it.card < card)..];
        &from[..from.partition_point(|it| it.card == card)]
    }

    fn selection(&self) -> impl Iterator<Item = CardKey> {
        self.board.cards.iter().zip(&self.is_selected).filter(|it| *it.1).map(|(card, _)| card.key)
    }
}

impl Canvas {
    pub(super) fn show(&mut self, ui: &mut Ui, subject: Subject<'_>, desk: &mut Desk<'_>) {
        let Subject { board, sheet, is_selected, mut marks } = subject;
        let view = ui.available_rect_before_wrap();
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(view).id_salt(sheet.is_some()));
        ui.set_clip_rect(view);
        let name = if sheet.is_some() { "Canvas" } else { "Map of places" };
        let ground =
            widgets::area(ui, view, ui.scope_id().with("ground"), Sense::CLICK | Sense::DRAG, name);
        let mut camera = self.camera.unwrap_or_else(|| Camera::opening(board, view));
        camera.view = view;
        self.steer(ui, board, &mut camera);

        let pointer = ui.input(|it| it.pointer.latest_pos()).map(|at| camera.on_board(at));
        let shift = match (self.gesture, pointer) {
            (Some(Gesture::Move(from)), Some(to)) => (to - from).round(),
            _ => Vec2::ZERO,
        };
        marks.sort_by_key(|it| it.card);
        let scene =
            Scene { board, sheet, is_selected, marks, shift, camera, colours: Colours::of(ui) };
        draw_ground(ui, &scene);
        wires::draw(ui.painter(), &scene);
        let touched = card::draw_all(ui, &scene, desk);
        let response = touched.body.map_or(ground.clone(), |cards| ground | cards);
        if let Some((socket, at)) = touched.pulled {
            self.gesture = Some(Gesture::Wire(socket, at));
        }
        if let Some(pointer) = pointer {
            self.click(ui, &scene, &response, pointer, desk);
            self.drag(ui, &scene, &response, pointer, desk);
        }
        response.context_menu(|ui| self.menu(ui, &scene, desk));
        let lit = scene.marks.iter().find(|it| it.mark == Mark::Playing).map(|it| it.card);
        minimap::show(ui, board, &mut camera, lit);
        self.camera = Some(camera);
    }

    fn steer(&mut self, ui: &Ui, board: &Board, camera: &mut Camera) {
        if let Some((card, node)) =
            self.reveal.take().and_then(|(card, node)| Some((board.cards.get(card)?, node)))
        {
            let line = card
                .parts
                .iter()
                .find(|part| matches!(part.content, Content::Line(it) if Some(it) == node));
            let line = line.map(|part| {
                part.rect.translate(card.rect.min.to_vec2()).expand2(vec2(0.0, HEADER))
            });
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

    fn click(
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

    fn drag(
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

    fn menu(&self, ui: &mut Ui, scene: &Scene<'_>, desk: &mut Desk<'_>) {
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
    let fitting = across.filter(|it| {
        distance(it) < 11.0 || (it.holds == Holds::Exit) == (socket.holds == Holds::Exit)
    });
    let other = fitting.min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|it| it.port);
    let other = other.unwrap_or(Port::entrance(*card.nodes.first()?));
    let (from, to) = if is_output(&socket) { (socket.port, other) } else { (other, socket.port) };
    // A wire that is let go where it was taken changes nothing.
    let is_back = card.sockets.iter().any(|it| it.port == socket.port && distance(it) < 20.0);
    (!is_back).then_some(Intent::Edit(Edit::Connect { from, to, keeps_others }))
}

/// Where a new node on a socket belongs.
pub(super) fn place_beside(socket: &Socket, at: Pos2) -> Pos2 {
    at + match socket.edge {
        Edge::Bottom => vec2(-WIDTH / 2.0, ROW_GAP),
        Edge::Right => vec2(GUTTER, -HEADER / 2.0),
        Edge::Left | Edge::Top => vec2(-WIDTH, -HEADER),
    }
}

fn draw_ground(ui: &Ui, scene: &Scene<'_>) {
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
