//! The project's files as a tree, and searching them.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{CollapsingHeader, FontId, Id, RichText, ScrollArea, TextEdit, TextFormat, Ui};
use lucide_icons::Icon;
use stagecue_story::Severity;

use crate::model::files::kind::FileKind;
use crate::model::work::search::LISTED;
use crate::view::fonts;
use crate::view::intent::{Desk, Intent};
use crate::view::theme::Colours;
use crate::view::widgets;

pub(in crate::view) fn search_id() -> Id {
    Id::unique("search")
}

/// The tree, or while there is a query its hits.
pub(in crate::view) fn show(ui: &mut Ui, query: &mut String, desk: &mut Desk<'_>) {
    let search = TextEdit::singleline(query)
        .id(search_id())
        .hint_text("Find in files")
        .prefix(fonts::icon(Icon::Search).weak());
    let search =
        ui.add(search.margin(5).desired_width(f32::INFINITY)).accessible_name("Find in files");
    let is_given_up = search.lost_focus() && ui.input(|it| it.key_pressed(egui::Key::Escape));
    if is_given_up {
        query.clear();
    }
    desk.intents.extend((search.changed() || is_given_up).then(|| Intent::Search(query.clone())));
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        if query.is_empty() {
            folder(ui, desk.editor.workspace().paths(), 0, desk)
        } else {
            hits(ui, desk)
        }
    });
}

/// `paths` are sorted, and share their first `depth` bytes.
fn folder(ui: &mut Ui, paths: &[Arc<str>], depth: usize, desk: &mut Desk<'_>) {
    let inner = |path: &Arc<str>| path[depth..].find('/');
    paths
        .iter()
        .filter(|path| inner(path).is_none())
        .for_each(|path| file(ui, path, &path[depth..], desk));
    let is_together =
        |a: &Arc<str>, b: &Arc<str>| inner(a).is_some_and(|at| b.starts_with(&a[..=depth + at]));
    for group in paths.chunk_by(is_together) {
        let Some(end) = inner(&group[0]).map(|at| depth + at) else { continue };
        let header = CollapsingHeader::new(RichText::new(&group[0][depth..end]).weak())
            .id_salt(&group[0][..end]);
        header.default_open(paths.len() < 200).show(ui, |ui| folder(ui, group, end + 1, desk));
    }
}

fn file(ui: &mut Ui, path: &Arc<str>, name: &str, desk: &mut Desk<'_>) {
    let (editor, colours) = (desk.editor, Colours::of(ui));
    let errors = editor.analysis().faults.iter().take_while(|it| it.severity == Severity::Error);
    let (icon, colour) = match FileKind::of(path) {
        _ if errors.into_iter().any(|fault| fault.spot.path == *path) => {
            (Icon::CircleX, colours.red)
        }
        Some(FileKind::Graph(_)) if editor.analysis().story_of(path).is_some() => {
            (Icon::Workflow, colours.blue)
        }
        Some(FileKind::Yarn | FileKind::InkExport) => (Icon::ScrollText, colours.amber),
        _ => (Icon::FileText, colours.weak),
    };
    let is_unsaved = editor.workspace().buffer(path).is_some_and(|it| it.is_unsaved());
    let content = (
        fonts::icon(icon).color(colour),
        name,
        RichText::new(if is_unsaved { "•" } else { "" }).color(colours.amber),
    );
    if widgets::row(ui, editor.current() == Some(path), content, path).clicked() {
        desk.ask(Intent::Show(path.clone()));
    }
}

fn hits(ui: &mut Ui, desk: &mut Desk<'_>) {
    let (colours, hits) = (Colours::of(ui), desk.editor.hits());
    let count = widgets::counted(hits.len(), "hit");
    widgets::note(ui, &if hits.len() == LISTED { format!("The first {count}") } else { count });
    for group in hits.chunk_by(|a, b| a.spot.path == b.spot.path) {
        ui.add_space(8.0);
        ui.label(RichText::new(&*group[0].spot.path).font(fonts::strong(12.0)));
        for hit in group {
            let (mut job, text, marked) = (LayoutJob::default(), &hit.excerpt, hit.marked.clone());
            for (piece, colour) in [
                (&text[..marked.start], colours.weak),
                (&text[marked.clone()], colours.amber),
                (&text[marked.end..], colours.weak),
            ] {
                job.append(piece, 0.0, TextFormat::simple(FontId::proportional(12.5), colour));
            }
            if widgets::row(ui, false, job, &format!("{}:{}", hit.spot.path, hit.line)).clicked() {
                desk.ask(Intent::Reveal(hit.spot.clone()));
            }
        }
    }
}
