//! Colours, and the style of egui's own widgets.

use egui::{Color32, Context, FontId, Shadow, Stroke, TextStyle, Theme, Ui, vec2};
use lucide_icons::Icon;
use stagecue_story::{PlaceKind, Severity};
use stagecue_test::FindingKind;

use super::fonts::strong;
use crate::model::Mark;
use crate::model::board::Tone;

/// The colours of one theme.
#[derive(Debug)]
pub(super) struct Colours {
    pub canvas: Color32,
    pub panel: Color32,
    pub card: Color32,
    /// A field, a row or a button.
    pub well: Color32,
    pub border: Color32,
    pub text: Color32,
    pub weak: Color32,
    pub faint: Color32,
    pub wire: Color32,
    pub accent: Color32,
    pub blue: Color32,
    pub amber: Color32,
    pub violet: Color32,
    pub teal: Color32,
    pub green: Color32,
    pub pink: Color32,
    pub red: Color32,
    pub shadow: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

pub(super) const DARK: Colours = Colours {
    canvas: rgb(0x15171C),
    panel: rgb(0x1C1F26),
    card: rgb(0x252932),
    well: rgb(0x2F343F),
    border: rgb(0x363C48),
    text: rgb(0xE4E7EC),
    weak: rgb(0x9BA3B2),
    faint: rgb(0x6C7483),
    wire: rgb(0x7C8598),
    accent: rgb(0x6EA8FE),
    blue: rgb(0x7AB0FF),
    amber: rgb(0xF2B95F),
    violet: rgb(0xB89CFF),
    teal: rgb(0x55CDC0),
    green: rgb(0x6FD68A),
    pink: rgb(0xF590BC),
    red: rgb(0xFF7A78),
    shadow: Color32::from_black_alpha(70),
};

const LIGHT: Colours = Colours {
    canvas: rgb(0xECEEF2),
    panel: rgb(0xF9FAFB),
    card: rgb(0xFFFFFF),
    well: rgb(0xEDEFF3),
    border: rgb(0xD3D8E0),
    text: rgb(0x1D222B),
    weak: rgb(0x5A6372),
    faint: rgb(0x8D95A3),
    wire: rgb(0x8790A0),
    accent: rgb(0x2569D6),
    blue: rgb(0x2563C9),
    amber: rgb(0xA96400),
    violet: rgb(0x7146D0),
    teal: rgb(0x087F75),
    green: rgb(0x1B8A3E),
    pink: rgb(0xBE3776),
    red: rgb(0xCF2F2F),
    shadow: Color32::from_black_alpha(22),
};

impl Colours {
    pub(super) fn of(ui: &Ui) -> &'static Self {
        if ui.visuals().dark_mode { &DARK } else { &LIGHT }
    }

    pub(super) fn tone(&self, tone: Tone) -> Color32 {
        match tone {
            Tone::Place(PlaceKind::Speech | PlaceKind::Section) => self.blue,
            Tone::Place(PlaceKind::Question) | Tone::Comment => self.amber,
            Tone::Place(PlaceKind::Logic) => self.violet,
            Tone::Place(PlaceKind::Effect) => self.teal,
            Tone::Place(_) | Tone::Value => self.weak,
            Tone::Custom => self.pink,
        }
    }

    /// Each speaker keeps one colour everywhere.
    pub(super) fn speaker(&self, name: &str) -> Color32 {
        let all = [self.blue, self.amber, self.teal, self.pink, self.violet, self.green];
        all[name.bytes().fold(0_usize, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()))
            % all.len()]
    }

    pub(super) fn mark(&self, mark: Mark) -> (Icon, Color32) {
        match mark {
            Mark::Playing => (Icon::Play, self.green),
            Mark::Breakpoint => (Icon::OctagonPause, self.red),
            Mark::Fault(_, Severity::Error) => (Icon::CircleX, self.red),
            Mark::Fault(..) => (Icon::TriangleAlert, self.amber),
            Mark::Finding(_, FindingKind::Stuck) => (Icon::Lock, self.red),
            Mark::Finding(_, kind) if kind.is_warning() => (Icon::EyeOff, self.amber),
            Mark::Finding(..) => (Icon::Bug, self.red),
        }
    }
}

pub(super) fn install(ctx: &Context) {
    // The canvas takes these keys for its own zoom.
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    // One notch of a wheel is about one step of those keys.
    ctx.options_mut(|options| options.input_options.scroll_zoom_speed /= 2.0);
    for (theme, colours) in [(Theme::Dark, &DARK), (Theme::Light, &LIGHT)] {
        ctx.style_mut_of(theme, |style| restyle(style, colours));
    }
}

fn restyle(style: &mut egui::Style, colours: &Colours) {
    let sizes = [(TextStyle::Body, 13.0), (TextStyle::Button, 13.0), (TextStyle::Small, 11.5)];
    style.text_styles.extend(sizes.map(|(text, size)| (text, FontId::proportional(size))));
    style.text_styles.extend([
        (TextStyle::Heading, strong(17.0)),
        (TextStyle::Monospace, FontId::monospace(12.5)),
    ]);
    style.interaction.selectable_labels = false;
    (style.spacing.item_spacing, style.spacing.button_padding) = (vec2(6.0, 5.0), vec2(8.0, 4.0));
    style.spacing.interact_size.y = 24.0;
    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
        (colours.panel, colours.card, colours.canvas);
    (visuals.window_stroke, visuals.weak_text_color) =
        (Stroke::new(1.0, colours.border), Some(colours.weak));
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (10.into(), 8.into());
    visuals.popup_shadow = Shadow { offset: [0, 6], blur: 18, spread: 0, color: colours.shadow };
    (visuals.selection.bg_fill, visuals.selection.stroke) =
        (colours.accent.gamma_multiply(0.25), Stroke::new(1.0, colours.accent));
    visuals.text_cursor.stroke = Stroke::new(1.5, colours.accent);
    visuals.indent_has_left_vline = false;
    let widgets = &mut visuals.widgets;
    let states = [
        &mut widgets.noninteractive,
        &mut widgets.inactive,
        &mut widgets.hovered,
        &mut widgets.active,
        &mut widgets.open,
    ];
    let fills = [colours.panel, colours.well, colours.border, colours.border, colours.border];
    for (state, fill) in states.into_iter().zip(fills) {
        (state.bg_fill, state.weak_bg_fill, state.corner_radius, state.expansion) =
            (fill, fill, 6.into(), 0.0);
        (state.bg_stroke, state.fg_stroke.color) = (Stroke::NONE, colours.text);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, colours.border);
}
