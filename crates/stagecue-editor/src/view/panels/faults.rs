//! The list of what the check and the explorer have found.

use egui::{Align, Layout, ProgressBar, RichText, ScrollArea, Ui};
use lucide_icons::Icon;
use stagecue_story::Severity;

use crate::model::{Mark, Verdict};
use crate::view::commands::Command;
use crate::view::intent::{Desk, Intent};
use crate::view::theme::{self, Colours};
use crate::view::widgets::{self, counted};

pub(in crate::view) fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let (editor, colours) = (desk.editor, Colours::of(ui));
    let (faults, verdict) = (&editor.analysis().faults, editor.explorer().verdict());
    ui.horizontal(|ui| {
        let errors = faults.partition_point(|it| it.severity == Severity::Error);
        let (icon, colour, summary) = match (errors, faults.len() - errors) {
            (0, 0) => (Icon::CircleCheck, colours.green, "No faults".to_owned()),
            (0, warnings) => (Icon::TriangleAlert, colours.amber, counted(warnings, "warning")),
            (errors, 0) => (Icon::CircleX, colours.red, counted(errors, "error")),
            (errors, warnings) => (
                Icon::CircleX,
                colours.red,
                format!("{}, {}", counted(errors, "error"), counted(warnings, "warning")),
            ),
        };
        ui.label(theme::icon(icon).color(colour));
        ui.label(summary);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| explorer(ui, desk));
    });
    let findings = verdict.map_or(&[][..], |it| &it.findings);
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        24.0,
        faults.len() + findings.len(),
        |ui, rows| {
            for row in rows {
                let (mark, message, help, spot, line) = match faults.get(row) {
                    Some(it) => (
                        Mark::Fault(row, it.severity),
                        &it.message,
                        it.help.as_deref(),
                        Some(&it.spot),
                        format!(":{}", it.line),
                    ),
                    None => {
                        let it = &findings[row - faults.len()];
                        (
                            Mark::Finding(row, it.kind),
                            &it.message,
                            it.way.as_ref().map(|_| "click to play the way there"),
                            it.spot.as_ref(),
                            String::new(),
                        )
                    }
                };
                let (icon, colour) = colours.mark(mark);
                let mut words = widgets::message(ui, message, colours.text);
                let hint = egui::TextFormat::simple(egui::FontId::proportional(13.0), colours.weak);
                words.append(
                    &help.unwrap_or_default().replace('`', ""),
                    12.0,
                    egui::TextFormat { valign: Align::Center, ..hint },
                );
                let place =
                    RichText::new(spot.map(|it| format!("{}{line}", it.path)).unwrap_or_default())
                        .small()
                        .color(colours.weak);
                let response = widgets::row(
                    ui,
                    false,
                    (
                        theme::icon(icon).color(colour),
                        place,
                        egui::AtomExt::atom_shrink(words, true),
                    ),
                    message,
                );
                let finding = row
                    .checked_sub(faults.len())
                    .map(|at| &findings[at])
                    .filter(|it| it.way.is_some());
                match (finding, spot.cloned()) {
                    (Some(finding), _) if response.clicked() => {
                        desk.ask(Intent::PlayTo(finding.clone()))
                    }
                    (None, Some(spot)) if response.double_clicked() => {
                        desk.ask(Intent::RevealInText(spot))
                    }
                    (None, Some(spot)) if response.clicked() => desk.ask(Intent::Reveal(spot)),
                    _ => {}
                }
            }
        },
    );
}

fn explorer(ui: &mut Ui, desk: &mut Desk<'_>) {
    let (explorer, story) = (desk.editor.explorer(), desk.editor.story());
    if explorer.story.is_none() {
        let shown = ui.add_enabled_ui(story.is_some_and(|it| it.is_sound), |ui| {
            widgets::button(ui, Icon::Compass, Command::Explore.label())
        });
        let button =
            shown.inner.on_hover_text("Looks for soft-locks, and for what no player can reach.");
        return desk.intents.extend(button.clicked().then_some(Intent::Command(Command::Explore)));
    }
    crate::view::commands::tool(ui, Icon::X, Command::StopExploring, desk);
    if explorer.is_searching() {
        let progress = explorer.progress();
        let share = progress.map_or(0.0, |it| it.places_reached as f32 / it.places.max(1) as f32);
        ui.add(
            ProgressBar::new(share)
                .desired_width(90.0)
                .desired_height(6.0)
                .fill(Colours::of(ui).accent),
        )
        .accessible_name("Progress");
        ui.add(
            egui::Label::new(
                RichText::new(progress.map_or("Exploring…".to_owned(), |it| it.to_string())).weak(),
            )
            .truncate(),
        );
        ui.ctx().request_repaint_after_secs(0.1);
    } else if let Some(verdict) = explorer.verdict().filter(|_| story.is_none_or(|it| it.is_sound))
    {
        let shown = ui.add(egui::Label::new(RichText::new(summary(verdict)).weak()).truncate());
        if !verdict.gaps.is_empty() {
            shown.on_hover_text(verdict.gaps.join("\n"));
        }
    } else {
        ui.weak("The search goes on once the errors are mended.");
    }
}

fn summary(verdict: &Verdict) -> String {
    let faults = verdict.findings.iter().filter(|it| !it.kind.is_warning()).count();
    let found =
        if faults == 0 { "no soft-lock or failure".to_owned() } else { counted(faults, "fault") };
    let tried = if verdict.gaps.is_empty() {
        "Every way was tried"
    } else {
        "Not every way could be tried"
    };
    format!("{tried}: {}, {found}", counted(verdict.endings, "ending"))
}
