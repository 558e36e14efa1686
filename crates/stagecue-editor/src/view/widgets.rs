//! Small widgets that several panels use.

use egui::accesskit::Role;
use egui::text::LayoutJob;
use egui::{
    Align2, Button, Color32, Id, IntoAtoms, ProgressBar, Rect, Response, RichText, Sense,
    TextFormat, TextStyle, Ui, WidgetInfo, vec2,
};
use lucide_icons::Icon;
use stagecue_test::Progress;

use super::fonts;
use super::theme::Colours;

/// A button that is only an icon. `name` is its tooltip, and what a test finds it by.
pub(super) fn icon_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    ui.spacing_mut().button_padding.x = 5.0;
    let button =
        Button::new(fonts::icon(icon).color(Colours::of(ui).weak)).frame_when_inactive(false);
    let response = ui.add(button).accessible_name(name).on_hover_text(name);
    ui.spacing_mut().button_padding.x = 8.0;
    response
}

pub(super) fn button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    ui.add(Button::new((fonts::icon(icon), name))).accessible_name(name)
}

pub(super) fn primary(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    let colours = Colours::of(ui);
    let content = (
        fonts::icon(icon).color(colours.canvas),
        RichText::new(name).font(fonts::strong(13.0)).color(colours.canvas),
    );
    ui.add(Button::new(content).fill(colours.accent)).accessible_name(name)
}

/// Something that is painted by hand, and that the pointer can use.
pub(super) fn area(ui: &Ui, rect: Rect, id: Id, sense: Sense, name: &str) -> Response {
    let response = ui.interact(rect, id, sense);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    response
}

/// A row of a list, as wide as there is room.
pub(super) fn row<'a>(
    ui: &mut Ui,
    is_selected: bool,
    content: impl IntoAtoms<'a>,
    name: &str,
) -> Response {
    let button = Button::selectable(is_selected, content).right_text("").truncate();
    ui.add(button.min_size(vec2(ui.available_width(), 0.0))).accessible_name(name)
}

/// How many of a story's places a search has reached.
pub(super) fn progress(ui: &mut Ui, progress: Progress) {
    let bar = ProgressBar::new(progress.places_reached as f32 / progress.places.max(1) as f32);
    ui.add(bar.desired_width(90.0).desired_height(6.0).fill(Colours::of(ui).accent))
        .accessible_name("Progress");
    ui.ctx().request_repaint_after_secs(0.1);
}

pub(super) fn heading(ui: &mut Ui, text: &str) {
    let text =
        RichText::new(text.to_uppercase()).font(fonts::strong(10.5)).extra_letter_spacing(0.6);
    ui.label(text.color(Colours::of(ui).weak));
}

pub(super) fn say(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(message(ui, text, Colours::of(ui).text)).wrap());
}

pub(super) fn note(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(message(ui, text, Colours::of(ui).weak)).wrap());
}

/// A message, with what it has between backticks set as code.
pub(super) fn message(ui: &Ui, text: &str, colour: Color32) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (index, piece) in text.split('`').enumerate() {
        let style = if index % 2 == 0 { TextStyle::Body } else { TextStyle::Monospace };
        job.append(
            piece,
            0.0,
            TextFormat {
                valign: egui::Align::Center,
                ..TextFormat::simple(style.resolve(ui.style()), colour)
            },
        );
    }
    job
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// An icon to click, on a card.
pub(super) fn small_button(
    ui: &Ui,
    rect: Rect,
    id: Id,
    icon: Icon,
    name: &str,
    colour: Color32,
) -> Response {
    let response = area(ui, rect, id, Sense::CLICK, name);
    if response.hovered() {
        ui.painter().rect_filled(rect, rect.height() / 4.0, colour.gamma_multiply(0.2));
    }
    ui.painter().text(
        rect.center(),
        Align2::CENTER_CENTER,
        icon,
        fonts::icon_font((rect.height() * 0.66).round()),
        colour,
    );
    response.on_hover_text(name)
}
