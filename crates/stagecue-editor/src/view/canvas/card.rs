//! Drawing a card, in as much detail as the zoom can show.

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, FontId, Id, Mesh, Painter, Pos2, Rect, Response, Sense, Stroke, StrokeKind,
    Ui, Vec2, pos2, vec2,
};
use lucide_icons::Icon;
use stagecue_graph::editing::Holds;
use stagecue_story::Severity;

use super::{Scene, parts, wires};
use crate::model::board::{Content, Edge, HEADER, PAD, Socket, Tone};
use crate::model::{Card, Edit, Mark};
use crate::view::intent::{Desk, Intent};
use crate::view::{theme, widgets};

/// From this zoom on, cards show all and can be typed in.
pub(super) const FULL_DETAIL: f32 = 0.5;
/// From this zoom on, they show their first words. Below it they are plain boxes.
pub(super) const SOME_DETAIL: f32 = 0.24;
const ROUNDING: f32 = 8.0;

/// What the pointer did to the cards.
#[derive(Default)]
pub(super) struct Touched {
    pub body: Option<Response>,
    /// The socket from which a wire is being pulled, and where it is on the board.
    pub pulled: Option<(Socket, Pos2)>,
}

pub(super) fn draw_all(ui: &mut Ui, scene: &Scene<'_>, desk: &mut Desk<'_>) -> Touched {
    let (camera, colours) = (&scene.camera, scene.colours);
    let (visible, mut boxes, mut touched) =
        (camera.visible().expand(30.0), Mesh::default(), Touched::default());
    let mut shown = Vec::from_iter(
        (0..scene.board.cards.len()).filter(|&it| visible.intersects(scene.rect(it))),
    );
    shown.sort_by_key(|&index| scene.is_selected[index]);
    for index in shown {
        let (card, rect) = (&scene.board.cards[index], camera.rect_on_screen(scene.rect(index)));
        let tone = colours.tone(card.tone);
        if camera.zoom < SOME_DETAIL {
            let colour = outline(scene, index).unwrap_or(colours.card.lerp_to_gamma(tone, 0.45));
            boxes.add_colored_rect(
                Rect::from_min_size(rect.min, rect.size().max(Vec2::splat(1.5))),
                colour,
            );
        } else if camera.zoom < FULL_DETAIL {
            let stroke =
                Stroke::new(1.5, outline(scene, index).unwrap_or(tone.gamma_multiply(0.5)));
            ui.painter().rect(
                rect,
                3,
                colours.card.lerp_to_gamma(tone, 0.14),
                stroke,
                StrokeKind::Inside,
            );
            let mut job = LayoutJob::simple(
                card.gist.clone(),
                FontId::proportional(9.5),
                colours.text,
                rect.width() - 8.0,
            );
            job.wrap.max_rows = ((rect.height() - 2.0) / 12.0).clamp(1.0, 3.0) as usize;
            let galley = ui.painter().layout_job(job);
            let top = ((rect.height() - galley.size().y) / 2.0).min(4.0);
            ui.painter().galley(rect.min + vec2(4.0, top), galley, colours.text);
        } else {
            draw(ui, scene, index, desk, &mut touched);
        }
    }
    ui.painter().add(boxes);
    touched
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

fn draw(ui: &mut Ui, scene: &Scene<'_>, index: usize, desk: &mut Desk<'_>, touched: &mut Touched) {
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
        let lit = line_rect(card, line.node, rect, zoom);
        painter.extend(
            lit.map(|lit| egui::Shape::rect_filled(lit, 0, colours.green.gamma_multiply(0.13))),
        );
    }
    let stroke =
        outline(scene, index).map_or(Stroke::new(1.0, colours.border), |it| Stroke::new(1.8, it));
    painter.rect_stroke(rect, round, stroke, StrokeKind::Outside);
    if card.is_start {
        painter.text(
            rect.left_top() + vec2(4.0, -4.0) * zoom,
            Align2::LEFT_BOTTOM,
            "START",
            theme::strong(10.5 * zoom),
            colours.green,
        );
    }
    heading(ui, scene, card, header, desk);
    parts::draw(ui, scene, card, rect, desk);
    badges(ui, scene, index, rect, desk);
    for socket in &card.sockets {
        let at = scene.rect(index).min + socket.at;
        if draw_socket(ui, scene, socket, at, id, desk) {
            touched.pulled = Some((*socket, at));
        }
    }
}

fn line_rect(card: &Card, node: Option<usize>, on_screen: Rect, zoom: f32) -> Option<Rect> {
    let line = card
        .parts
        .iter()
        .find(|part| matches!(part.content, Content::Line(it) if Some(it) == node));
    line.map(|part| (part.rect * zoom).translate(on_screen.min.to_vec2()))
}

fn heading(ui: &mut Ui, scene: &Scene<'_>, card: &Card, header: Rect, desk: &mut Desk<'_>) {
    let (painter, colours, zoom) = (ui.painter().clone(), scene.colours, scene.camera.zoom);
    let (tone, mut room) = (colours.tone(card.tone), header.shrink2(vec2(PAD * zoom, 0.0)));
    painter.text(
        room.left_center(),
        Align2::LEFT_CENTER,
        theme::icon_named(&card.icon),
        theme::icon_font(13.5 * zoom),
        tone,
    );
    room.min.x += 20.0 * zoom;
    if let Some(door) = &card.door {
        let at = Rect::from_center_size(
            room.right_center() - vec2(6.0 * zoom, 0.0),
            Vec2::splat(20.0 * zoom),
        );
        if small_button(
            ui,
            at,
            ui.scope_id().with((card.key, "door")),
            Icon::ArrowUpRight,
            "Open",
            colours.weak,
        )
        .clicked()
        {
            desk.ask(Intent::Open(door.clone()));
        }
        room.max.x -= 22.0 * zoom;
    }
    room.min.x += one_line(
        &painter,
        room,
        Align2::LEFT_CENTER,
        &card.title,
        theme::strong(12.5 * zoom),
        tone,
    ) + 8.0 * zoom;
    one_line(
        &painter,
        room,
        Align2::RIGHT_CENTER,
        &card.subtitle,
        FontId::monospace(11.0 * zoom),
        colours.faint,
    );
}

/// Text that is cut short to fit. It gives the width that it took.
fn one_line(
    painter: &Painter,
    room: Rect,
    align: Align2,
    text: &str,
    font: FontId,
    colour: Color32,
) -> f32 {
    if text.is_empty() || room.width() < 2.0 * font.size {
        return 0.0;
    }
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(room.width());
    let galley = painter.layout_job(job);
    let size = galley.size();
    painter.galley(align.align_size_within_rect(size, room).min, galley, colour);
    size.x
}

pub(super) fn small_button(
    ui: &Ui,
    rect: Rect,
    id: Id,
    icon: Icon,
    name: &str,
    colour: Color32,
) -> Response {
    let response = widgets::area(ui, rect, id, Sense::CLICK, name);
    if response.hovered() {
        ui.painter().rect_filled(rect, rect.height() / 4.0, colour.gamma_multiply(0.2));
    }
    ui.painter().text(
        rect.center(),
        Align2::CENTER_CENTER,
        icon,
        theme::icon_font((rect.height() * 0.66).round()),
        colour,
    );
    response.on_hover_text(name)
}

/// Breakpoints go on the left of their line, and faults and findings on the right or the top.
fn badges(ui: &Ui, scene: &Scene<'_>, index: usize, rect: Rect, desk: &mut Desk<'_>) {
    let (card, colours, zoom, editor) =
        (&scene.board.cards[index], scene.colours, scene.camera.zoom, desk.editor);
    let mut stacked = 0.0;
    for (turn, marked) in scene.marks_of(index).iter().enumerate().take(12) {
        let (icon, colour) = colours.mark(marked.mark);
        let line = line_rect(card, marked.node, rect, zoom)
            .filter(|_| marked.node != card.nodes.first().copied());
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
                (
                    fault
                        .help
                        .iter()
                        .fold(fault.message.clone(), |all, help| format!("{all}\n{help}")),
                    "Fault",
                )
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
            theme::icon_font(12.0 * zoom),
            colours.canvas,
        );
        let response = widgets::area(
            ui,
            Rect::from_center_size(at, Vec2::splat(20.0 * zoom)),
            ui.scope_id().with((card.key, turn)),
            Sense::CLICK,
            name,
        );
        let response =
            response.on_hover_ui(|ui| drop(ui.label(widgets::message(ui, &words, colours.text))));
        if let (Mark::Finding(at, _), true) = (marked.mark, response.clicked()) {
            desk.intents.extend(finding(at).cloned().map(Intent::PlayTo));
        }
    }
}

/// Tells whether a wire has just been pulled from it.
fn draw_socket(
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
        if response.hovered() { colours.accent } else { wires::colour(socket.holds, colours) };
    let (fill, size) = (
        if socket.is_wired { colour } else { colours.canvas },
        if response.hovered() { 6.5 } else { 4.5 } * zoom,
    );
    if socket.holds == Holds::Exit {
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
    let carries = match socket.holds {
        Holds::Input(ty) | Holds::Output(ty) => format!("{name}: {ty}. "),
        Holds::Text => format!("{name}: text. "),
        _ => String::new(),
    };
    let how = if socket.is_wired {
        "Drag to lead it elsewhere, or right-click to cut it."
    } else {
        "Drag to a node, or click to add one."
    };
    let response = response.on_hover_text(carries + how);
    if response.secondary_clicked() {
        desk.edit(Edit::Disconnect(socket.port));
    } else if response.clicked() {
        desk.ask(Intent::Offer(super::place_beside(socket, at), Some(socket.port)));
    }
    response.drag_started_by(egui::PointerButton::Primary)
}
