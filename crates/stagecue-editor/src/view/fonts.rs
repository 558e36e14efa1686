//! Fonts and icons, and setting and measuring the text of a field.

use std::sync::Arc;

use egui::epaint::text::VariationCoords;
use egui::text::{LayoutJob, TextFormat};
use egui::{Context, FontData, FontDefinitions, FontFamily, FontId, RichText};
use foldhash::HashMap;
use lucide_icons::Icon;

use super::theme::{Colours, DARK};
use crate::model::board::LINE;
use crate::model::{Look, Ruler};

pub(super) fn install(ctx: &Context) {
    let mut fonts = FontDefinitions::default();
    let inter = || FontData::from_static(damascene_fonts_inter::INTER_VARIABLE);
    let mut strong = inter();
    strong.tweak.coords = VariationCoords::new([(b"wght", 600.0)]);
    let icons = FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES);
    let others = fonts.families[&FontFamily::Proportional].clone();
    for (name, family, data) in [
        ("text", FontFamily::Proportional, inter()),
        ("strong", named("strong"), strong),
        ("icons", named("icons"), icons),
    ] {
        fonts.font_data.insert(name.to_owned(), Arc::new(data));
        fonts
            .families
            .insert(family, [name.to_owned()].into_iter().chain(others.clone()).collect());
    }
    ctx.set_fonts(fonts);
}

fn named(family: &str) -> FontFamily {
    FontFamily::Name(family.into())
}

pub(super) fn strong(size: f32) -> FontId {
    FontId::new(size, named("strong"))
}

pub(super) fn icon_font(size: f32) -> FontId {
    FontId::new(size, named("icons"))
}

pub(super) fn icon(icon: Icon) -> RichText {
    RichText::new(icon.unicode()).font(icon_font(14.0))
}

/// A game names its icons as Lucide does. Any other name gets a plain one.
pub(super) fn icon_named(name: &str) -> Icon {
    Icon::try_from(name).unwrap_or(Icon::Puzzle)
}

pub(super) fn font(look: Look, zoom: f32) -> FontId {
    match look {
        Look::Prose => FontId::proportional(13.5 * zoom),
        Look::Speaker => strong(12.5 * zoom),
        Look::Code => FontId::monospace(12.5 * zoom),
        Look::Aside => FontId::proportional(12.0 * zoom),
    }
}

/// That of what an empty field shows.
pub(super) fn hint_font(look: Look, zoom: f32) -> FontId {
    font(if look == Look::Speaker { Look::Aside } else { look }, zoom)
}

/// A field's text, with its `{expressions}` and `[markup]` set apart by colour.
pub(super) fn job(text: &str, look: Look, zoom: f32, colours: &Colours) -> LayoutJob {
    let plain = match look {
        Look::Prose => colours.text,
        Look::Speaker => colours.speaker(text),
        Look::Code => colours.violet.lerp_to_gamma(colours.text, 0.45),
        Look::Aside => colours.weak,
    };
    let format = |color| TextFormat {
        line_height: Some(LINE * zoom),
        ..TextFormat::simple(font(look, zoom), color)
    };
    let (mut job, mut rest) = (LayoutJob::default(), text);
    while let Some(open) = rest.find(['{', '[']).filter(|_| look == Look::Prose) {
        let (closer, colour) = if rest[open..].starts_with('{') {
            ('}', colours.violet)
        } else {
            (']', colours.faint)
        };
        let is_doubled = rest.as_bytes().get(open + 1) == Some(&rest.as_bytes()[open]);
        let end = if is_doubled {
            open + 2
        } else {
            rest[open..].find(closer).map_or(rest.len(), |at| open + at + 1)
        };
        job.append(&rest[..open], 0.0, format(plain));
        job.append(&rest[open..end], 0.0, format(if is_doubled { plain } else { colour }));
        rest = &rest[end..];
    }
    job.append(rest, 0.0, format(plain));
    job
}

/// How many lines each text has taken, so that an edit measures only what it changes.
#[derive(Debug, Default)]
pub(super) struct Measures(HashMap<egui::Id, usize>);

pub(super) struct FontRuler<'a>(pub &'a Context, pub &'a mut Measures);

impl Ruler for FontRuler<'_> {
    fn lines(&mut self, text: &str, look: Look, width: f32) -> usize {
        let Self(ctx, Measures(known)) = self;
        *known.entry(egui::Id::unique((text, look, width as u32))).or_insert_with(|| {
            let mut job = job(text, look, 1.0, &DARK);
            // A little narrower than it is drawn, as text wraps a little differently at each zoom.
            job.wrap.max_width = width - 3.0;
            ctx.fonts_mut(|fonts| fonts.layout_job(job)).rows.len().max(1)
        })
    }
}
