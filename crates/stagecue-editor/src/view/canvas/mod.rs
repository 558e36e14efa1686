//! The canvas, for a graph or for a map.

mod badges;
mod camera;
mod card;
mod gestures;
mod ground;
mod keys;
mod lettering;
mod minimap;
pub(super) mod parts;
mod sockets;
mod wires;

use egui::{Pos2, Rect, Sense, Ui, UiBuilder, Vec2};

pub(super) use self::camera::Camera;
use self::gestures::Gesture;
use self::lettering::Typesetter;
pub(super) use self::sockets::place_beside;
use super::intent::Desk;
use super::theme::Colours;
use super::widgets;
use crate::model::{Board, CardKey, Mark, Sheet};

/// The state of one canvas between frames.
#[derive(Debug, Default)]
pub(super) struct Canvas {
    pub camera: Option<Camera>,
    /// The card to bring into view, and the line in it.
    pub reveal: Option<(usize, Option<usize>)>,
    gesture: Option<Gesture>,
    typesetter: Typesetter,
    /// Whether the context menu is that of a card.
    is_menu_on_card: bool,
    /// Where that menu was opened.
    menu_at: Pos2,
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

    /// Where something on a card is in the window.
    fn part_on_screen(&self, card: usize, part: Rect) -> Rect {
        self.camera.rect_on_screen(part.translate(self.rect(card).min.to_vec2()))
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
        ground::draw(ui, &scene);
        wires::draw(ui.painter(), &scene);
        let touched = card::draw_all(ui, &scene, &mut self.typesetter, desk);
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
}
