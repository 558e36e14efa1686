//! The list of what the check and the explorer have found.

use egui::{Align, FontId, Label, Layout, Response, RichText, ScrollArea, TextFormat, Ui};
use lucide_icons::Icon;
use stagecue_story::Severity;

use crate::model::{Finding, Mark, Problem, Spot, Verdict};
use crate::view::commands::Command;
use crate::view::fonts;
use crate::view::intent::{Desk, Intent};
use crate::view::theme::Colours;
use crate::view::widgets::{self, counted};

pub(in crate::view) fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let (editor, colours) = (desk.editor, Colours::of(ui));
    let (faults, verdict) = (&editor.analysis().faults, editor.explorer().verdict());
    ui.horizontal(|ui| {
        let errors = faults.partition_point(|it| it.severity == Severity::Error);
        let (icon, colour, summary) = match (errors, faults.len() - errors) {
            (0, 0) => (Icon::CircleCheck, colours.green, "No errors".to_owned()),
            (0, warnings) => (Icon::TriangleAlert, colours.amber, counted(warnings, "warning")),
            (errors, 0) => (Icon::CircleX, colours.red, counted(errors, "error")),
            (errors, warnings) => (
                Icon::CircleX,
                colours.red,
                format!("{}, {}", counted(errors, "error"), counted(warnings, "warning")),
            ),
        };
        ui.label(fonts::icon(icon).color(colour));
        ui.label(summary);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| explorer(ui, desk));
    });
    let findings = verdict.map_or(&[][..], |it| &it.findings);
    ui.spacing_mut().item_spacing.y = 0.0;
    let count = faults.len() + findings.len();
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, 24.0, count, |ui, rows| {
        for index in rows {
            match index.checked_sub(faults.len()) {
                None => fault(ui, index, &faults[index], desk),
                Some(index) => finding(ui, index, &findings[index], desk),
            }
        }
    });
}

fn fault(ui: &mut Ui, index: usize, fault: &Problem, desk: &mut Desk<'_>) {
    let (mark, place) = (Mark::Fault(index, fault.severity), Some((&fault.spot, fault.line)));
    let response = row(ui, mark, place, &fault.message, fault.help.as_deref());
    if response.double_clicked() {
        desk.ask(Intent::RevealInText(fault.spot.clone()));
    } else if response.clicked() {
        desk.ask(Intent::Reveal(fault.spot.clone()));
    }
}

fn finding(ui: &mut Ui, index: usize, finding: &Finding, desk: &mut Desk<'_>) {
    let place = finding.spot.as_ref().map(|spot| (spot, finding.line));
    let mark = Mark::Finding(index, finding.kind);
    let response = row(ui, mark, place, &finding.message, finding.help.as_deref());
    if finding.way.is_none() {
        desk.intents
            .extend(finding.spot.clone().filter(|_| response.clicked()).map(Intent::Reveal));
    } else if response.on_hover_text("Click to play the way there.").clicked() {
        desk.ask(Intent::PlayTo(finding.clone()));
    }
}

fn row(
    ui: &mut Ui,
    mark: Mark,
    place: Option<(&Spot, usize)>,
    message: &str,
    help: Option<&str>,
) -> Response {
    let colours = Colours::of(ui);
    let (icon, colour) = colours.mark(mark);
    let mut words = widgets::message(ui, message, colours.text);
    let hint = TextFormat::simple(FontId::proportional(13.0), colours.weak);
    let help = help.unwrap_or_default().replace('`', "");
    words.append(&help, 12.0, TextFormat { valign: Align::Center, ..hint });
    let place = place.map(|(spot, line)| format!("{}:{line}", spot.path)).unwrap_or_default();
    let content = (
        fonts::icon(icon).color(colour),
        RichText::new(place).small().color(colours.weak),
        egui::AtomExt::atom_shrink(words, true),
    );
    widgets::row(ui, false, content, message)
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
    if let Some(progress) = explorer.progress() {
        widgets::progress(ui, progress);
        ui.add(Label::new(RichText::new(progress.to_string()).weak()).truncate());
    } else if let Some(verdict) = explorer.verdict().filter(|_| story.is_none_or(|it| it.is_sound))
    {
        let shown = ui.add(Label::new(summary(verdict, Colours::of(ui))).truncate());
        let method = match &verdict.obstacle {
            Some(obstacle) => format!("It was played state by state, because of {obstacle}"),
            None => "It was worked out on sets of states".to_owned(),
        };
        let method = verdict.gaps.iter().fold(method, |all, gap| format!("{all}; {gap}"));
        let again = "To try return visits, set `plays` in `stagecue.json`.";
        shown.on_hover_ui(|ui| {
            widgets::say(
                ui,
                format!("{method}.\n{}", if verdict.plays > 1 { "" } else { again }).trim_end(),
            )
        });
    } else {
        ui.weak("The search goes on once the errors are mended.");
    }
}

fn summary(verdict: &Verdict, colours: &Colours) -> RichText {
    let faults = verdict.findings.iter().filter(|it| !it.kind.is_warning()).count();
    let (endings, found) = (counted(verdict.endings, "ending"), counted(faults, "fault"));
    let endings =
        if verdict.plays > 1 { format!("{} plays, {endings}", verdict.plays) } else { endings };
    let (words, colour) = match (verdict.gaps.is_empty(), faults) {
        (true, 0) => (format!("Proved: {endings}, no soft-lock or failure"), colours.green),
        (true, _) => (format!("Every way was tried: {endings}, {found}"), colours.red),
        (false, 0) => ("No verdict: not every way could be tried".to_owned(), colours.amber),
        (false, _) => (format!("Not every way could be tried: {found} so far"), colours.red),
    };
    RichText::new(words).color(colour)
}
