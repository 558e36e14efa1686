//! Drawing a card, in as much detail as the zoom can show.

use egui::text::LayoutJob;
use egui::{
    Align2, Color32, FontId, Mesh, Pos2, Rect, Response, Sense, Stroke, StrokeKind, Ui, Vec2, pos2,
    vec2,
};
use lucide_icons::Icon;
use stagecue_story::Severity;

use super::camera::Detail;
use super::lettering::{Lettering, Typesetter};
use super::{Scene, badges, parts, sockets};
use crate::model::Mark;
use crate::model::board::{HEADER, PAD, Socket, Tone};
use crate::view::intent::{Desk, Intent};
use crate::view::{fonts, widgets};

const ROUNDING: f32 = 8.0;

/// What the pointer did to the cards.
#[derive(Default)]
pub(super) struct Touched {
    pub body: Option<Response>,
    /// The socket from which a wire is being pulled, and where it is on the board.
    pub pulled: Option<(Socket, Pos2)>,
}

pub(super) fn draw_all(
    ui: &mut Ui,
    scene: &Scene<'_>,
    typesetter: &mut Typesetter,
    desk: &mut Desk<'_>,
) -> Touched {
    let (camera, colours) = (&scene.camera, scene.colours);
    let (visible, mut boxes, mut touched) =
        (camera.visible().expand(30.0), Mesh::default(), Touched::default());
    let mut shown = Vec::from_iter(
        (0..scene.board.cards.len()).filter(|&it| visible.intersects(scene.rect(it))),
    );
    shown.sort_by_key(|&index| scene.is_selected[index]);
    typesetter.begin_frame(ui, camera.detail());
    for index in shown {
        let (card, rect) = (&scene.board.cards[index], camera.rect_on_screen(scene.rect(index)));
        if camera.detail() == Detail::Box {
            let own = || colours.card.lerp_to_gamma(colours.tone(card.tone), 0.45);
            let rect = Rect::from_min_size(rect.min, rect.size().max(Vec2::splat(1.5)));
            boxes.add_colored_rect(rect, outline(scene, index).unwrap_or_else(own));
            continue;
        }
        let lettering = &mut typesetter.lettering(ui, card.key, rect.min, camera.zoom);
        match camera.detail() {
            Detail::Full => draw(ui, scene, index, lettering, desk, &mut touched),
            _ => draw_gist(ui, scene, index, lettering),
        }
    }
    ui.painter().add(boxes);
    touched
}

/// Its words keep one size, which can be read.
fn draw_gist(ui: &Ui, scene: &Scene<'_>, index: usize, lettering: &mut Lettering<'_>) {
    let (card, colours, camera) = (&scene.board.cards[index], scene.colours, &scene.camera);
    let (rect, tone) = (camera.rect_on_screen(scene.rect(index)), colours.tone(card.tone));
    let stroke = Stroke::new(1.5, outline(scene, index).unwrap_or(tone.gamma_multiply(0.5)));
    ui.painter().rect(rect, 3, colours.card.lerp_to_gamma(tone, 0.14), stroke, StrokeKind::Inside);
    let room =
        Rect::from_min_size(Pos2::ZERO, card.rect.size().min(vec2(f32::MAX, 44.0 / camera.zoom)));
    lettering.put(room.shrink2(vec2(4.0 / camera.zoom, 0.0)), Align2::LEFT_CENTER, |zoom| {
        let size = card.rect.size() * zoom;
        let mut job = LayoutJob::simple(
            card.gist.clone(),
            FontId::proportional(9.5),
            colours.text,
            size.x - 8.0,
        );
        job.wrap.max_rows = ((size.y - 2.0) / 12.0).clamp(1.0, 3.0) as usize;
        job
    });
}

fn outline(scene: &Scene<'_>, card: usize) -> Option<Color32> {
    let marks = scene.marks_of(card).iter().map(|it| it.mark);
    let grave = marks.clone().find(|mark| match mark {
        Mark::Fault(_, severity) => *severity == Severity::Error,
        Mark::Finding(..) => true,
        _ => false,
    });
    let playing = marks.clone().find(|mark| *mark == Mark::Playing);
    let colour = |mark| scene.colours.mark(mark).1;
    playing
        .map(colour)
        .or(scene.is_selected[card].then_some(scene.colours.accent))
        .or(grave.map(colour))
}

fn draw(
    ui: &mut Ui,
    scene: &Scene<'_>,
    index: usize,
    lettering: &mut Lettering<'_>,
    desk: &mut Desk<'_>,
    touched: &mut Touched,
) {
    let (card, colours, zoom) = (&scene.board.cards[index], scene.colours, scene.camera.zoom);
    let (rect, painter) = (scene.camera.rect_on_screen(scene.rect(index)), ui.painter().clone());
    let (tone, round, id) =
        (colours.tone(card.tone), ROUNDING * zoom, ui.scope_id().with(card.key));
    let body = widgets::area(
        ui,
        rect,
        id,
        Sense::CLICK | Sense::DRAG,
        format!("{} {}", card.title, card.subtitle).trim(),
    );
    touched.body = Some(touched.body.take().map_or(body.clone(), |others| others | body));

    let fill = if card.tone == Tone::Comment {
        colours.card.lerp_to_gamma(tone, 0.16)
    } else {
        colours.card
    };
    let is_playing = scene.marks_of(index).iter().any(|it| it.mark == Mark::Playing);
    let (glow, blur) =
        if is_playing { (colours.green.gamma_multiply(0.45), 22) } else { (colours.shadow, 10) };
    painter
        .add(egui::Shadow { offset: [0, 2], blur, spread: 0, color: glow }.as_shape(rect, round));
    painter.rect_filled(rect, round, fill);
    let header = Rect::from_min_size(rect.min, vec2(rect.width(), HEADER * zoom));
    let band = painter.with_clip_rect(header.intersect(painter.clip_rect()));
    band.rect_filled(rect, round, colours.card.lerp_to_gamma(tone, 0.16));
    for line in
        scene.marks_of(index).iter().filter(|it| it.mark == Mark::Playing && card.nodes.len() > 1)
    {
        let lit = line.node.and_then(|it| card.line(it)).map(|it| scene.part_on_screen(index, it));
        painter.extend(
            lit.map(|lit| egui::Shape::rect_filled(lit, 0, colours.green.gamma_multiply(0.13))),
        );
    }
    let stroke =
        outline(scene, index).map_or(Stroke::new(1.0, colours.border), |it| Stroke::new(1.8, it));
    painter.rect_stroke(rect, round, stroke, StrokeKind::Outside);
    if card.is_start {
        let above = Rect::from_min_max(pos2(4.0, -HEADER), pos2(card.rect.width(), -4.0));
        lettering.line(above, Align2::LEFT_BOTTOM, "START", fonts::strong(10.5), colours.green);
    }
    heading(ui, scene, index, lettering, desk);
    parts::draw(ui, scene, index, lettering, desk);
    badges::draw(ui, scene, index, rect, desk);
    for socket in &card.sockets {
        let at = scene.rect(index).min + socket.at;
        if scene.camera.visible().expand(PAD).contains(at)
            && sockets::draw(ui, scene, socket, at, id, desk)
        {
            touched.pulled = Some((*socket, at));
        }
    }
}

fn heading(
    ui: &Ui,
    scene: &Scene<'_>,
    index: usize,
    lettering: &mut Lettering<'_>,
    desk: &mut Desk<'_>,
) {
    let (card, colours) = (&scene.board.cards[index], scene.colours);
    let (tone, mut room) = (
        colours.tone(card.tone),
        Rect::from_x_y_ranges(PAD..=card.rect.width() - PAD, 0.0..=HEADER),
    );
    lettering.line(
        room,
        Align2::LEFT_CENTER,
        fonts::icon_named(&card.icon),
        fonts::icon_font(13.5),
        tone,
    );
    room.min.x += 20.0;
    if let Some(door) = &card.door {
        let at = Rect::from_center_size(room.right_center() - vec2(6.0, 0.0), Vec2::splat(20.0));
        let (at, id) = (scene.part_on_screen(index, at), ui.scope_id().with((card.key, "door")));
        if widgets::small_button(ui, at, id, Icon::ArrowUpRight, "Open", colours.weak).clicked() {
            desk.ask(Intent::Open(door.clone()));
        }
        room.max.x -= 22.0;
    }
    room.min.x +=
        lettering.line(room, Align2::LEFT_CENTER, &card.title, fonts::strong(12.5), tone) + 8.0;
    lettering.line(
        room,
        Align2::RIGHT_CENTER,
        &card.subtitle,
        FontId::monospace(11.0),
        colours.faint,
    );
}
