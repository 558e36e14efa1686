//! The story as it plays, and its variables.

use egui::text::LayoutJob;
use egui::{
    Align, Button, Color32, ComboBox, FontId, Frame, Id, Key, Label, Layout, Panel, Popup,
    RichText, ScrollArea, Stroke, TextFormat, Ui, vec2,
};
use lucide_icons::Icon;

use stagecue::{Choice, Line};
use stagecue_story::Owner;
use stagecue_test::Progress;

use crate::model::{Look, Move, Prompt, Stage, Told};
use crate::view::commands::{self, Command};
use crate::view::field::Field;
use crate::view::fonts;
use crate::view::intent::{Desk, Intent};
use crate::view::markup::styled;
use crate::view::theme::Colours;
use crate::view::widgets;

const NUMBER_KEYS: [Key; 9] = [
    Key::Num1,
    Key::Num2,
    Key::Num3,
    Key::Num4,
    Key::Num5,
    Key::Num6,
    Key::Num7,
    Key::Num8,
    Key::Num9,
];

/// `has_keys` tells whether a key that nothing else wants is the preview's.
pub(in crate::view) fn show(ui: &mut Ui, has_keys: bool, desk: &mut Desk<'_>) {
    let (stage, colours) = (&**desk.editor.stage(), Colours::of(ui));
    ui.horizontal(|ui| {
        widgets::heading(ui, "Preview");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            let tools = [
                (Icon::Square, Command::Stop),
                (Icon::StepForward, Command::Step),
                (Icon::Undo2, Command::Rewind),
                (Icon::MousePointerClick, Command::PlayFromHere),
                (Icon::Play, Command::Play),
            ];
            tools.into_iter().for_each(|(icon, command)| commands::tool(ui, icon, command, desk));
            game_menu(ui, desk);
            languages(ui, stage, desk);
        });
    });
    if let Some(progress) = desk.editor.way_progress() {
        return searching(ui, progress, desk);
    }
    if let Some(notice) = &stage.notice {
        boxed(ui, colours.amber, |ui| widgets::say(ui, notice));
    }
    let Some(prompt) = &stage.prompt else { return idle(ui, desk) };
    if !stage.variables.is_empty() {
        let panel = Panel::bottom("values")
            .resizable(true)
            .default_size((46.0 + 27.0 * stage.variables.len() as f32).min(210.0));
        panel
            .frame(Frame::NONE.inner_margin(egui::Margin { top: 8, ..Default::default() }))
            .show(ui, |ui| values(ui, stage, desk));
    }
    ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        for told in &stage.log {
            match told {
                Told::Line(said) => line(ui, said, 13.0, colours.weak),
                Told::Pick(text) => drop(ui.add(
                    Label::new(styled(&format!("› {text}"), 13.0, colours.amber, colours)).wrap(),
                )),
                Told::Aside(text) => drop(
                    ui.add(
                        Label::new(RichText::new(text).monospace().size(11.0).color(colours.faint))
                            .wrap(),
                    ),
                ),
            }
            ui.add_space(4.0);
        }
        ask(ui, prompt, has_keys, desk);
        ui.add_space(6.0);
    });
}

fn game_menu(ui: &mut Ui, desk: &mut Desk<'_>) {
    let button = widgets::icon_button(ui, Icon::Bookmark, "Saved games");
    Popup::menu(&button)
        .show(|ui| commands::menu(ui, &[&[Command::SaveGame, Command::LoadGame]], desk));
}

fn idle(ui: &mut Ui, desk: &mut Desk<'_>) {
    ui.vertical_centered(|ui| {
        ui.add_space(ui.available_height() * 0.3);
        ui.label(fonts::icon(Icon::Clapperboard).size(34.0).color(Colours::of(ui).faint));
        ui.weak("Play the story here, and\nkeep writing while it plays.");
        ui.add_space(6.0);
        let button = ui.add_enabled_ui(Command::Play.is_possible(desk.editor), |ui| {
            widgets::primary(ui, Icon::Play, "Play")
        });
        desk.intents.extend(button.inner.clicked().then_some(Intent::Command(Command::Play)));
    });
}

fn searching(ui: &mut Ui, progress: Progress, desk: &mut Desk<'_>) {
    ui.vertical_centered(|ui| {
        ui.add_space(ui.available_height() * 0.3);
        ui.weak("Finding a way there,\nso that the variables are right.");
        widgets::progress(ui, progress);
        ui.add_space(6.0);
        if widgets::button(ui, Icon::SkipForward, "Start there without").clicked() {
            desk.ask(Intent::SkipWay);
        }
    });
}

fn languages(ui: &mut Ui, stage: &Stage, desk: &mut Desk<'_>) {
    if stage.languages.is_empty() {
        return;
    }
    let shown = stage.language.as_deref().unwrap_or("Original");
    let list =
        ComboBox::from_id_salt("language").width(70.0).selected_text(shown).show_ui(ui, |ui| {
            for tag in [None].into_iter().chain(stage.languages.iter().cloned().map(Some)) {
                if ui
                    .selectable_label(tag == stage.language, tag.as_deref().unwrap_or("Original"))
                    .clicked()
                {
                    desk.ask(Intent::Move(Move::Translate(tag)));
                }
            }
        });
    list.response.accessible_name("Language");
}

fn ask(ui: &mut Ui, prompt: &Prompt, has_keys: bool, desk: &mut Desk<'_>) {
    let colours = Colours::of(ui);
    let go_on = |ui: &mut Ui| {
        let is_pressed = has_keys && ui.input(|it| it.key_pressed(Key::Enter));
        (widgets::primary(ui, Icon::ChevronRight, "Continue").on_hover_text("Enter").clicked()
            || is_pressed)
            .then_some(Move::Advance)
    };
    let say = |ui: &mut Ui, colour, text: &str| boxed(ui, colour, |ui| widgets::say(ui, text));
    let made = match prompt {
        Prompt::Line(said) => {
            boxed(ui, colours.border, |ui| line(ui, said, 15.0, colours.text));
            go_on(ui)
        }
        Prompt::Choice(choice, time_left) => {
            let picked = options(ui, choice, has_keys);
            let lapses = time_left.is_some_and(|it| {
                widgets::button(ui, Icon::Timer, &format!("Let {} s run out", it.as_secs_f32()))
                    .clicked()
            });
            picked.or(lapses.then_some(Move::TimeOut))
        }
        Prompt::Action(caption, results) => {
            say(ui, colours.teal, &format!("What does the game answer to `{caption}`?"));
            let replies = results.iter().cloned().map(Some).chain([None]);
            let label = |reply: &Option<_>| {
                reply.as_ref().map_or("Nothing".to_owned(), |it| serde_json::json!(it).to_string())
            };
            ui.horizontal_wrapped(|ui| {
                replies.filter(|it| ui.button(label(it)).clicked()).last().map(Move::Reply)
            })
            .inner
        }
        Prompt::Breakpoint(place) => {
            say(ui, colours.red, &format!("Stopped before {place}."));
            ui.horizontal(|ui| {
                go_on(ui).or(widgets::button(ui, Icon::StepForward, "Next node")
                    .clicked()
                    .then_some(Move::Step))
            })
            .inner
        }
        Prompt::Busy => {
            say(ui, colours.amber, "The story has gone on for long with nothing to show.");
            go_on(ui)
        }
        Prompt::Ended(_) | Prompt::Failed(_) => {
            match prompt {
                Prompt::Failed(why) => say(ui, colours.red, why),
                Prompt::Ended(result) if !result.is_null() => {
                    say(ui, colours.green, &format!("The end, with `{result}`."))
                }
                _ => say(ui, colours.green, "The end."),
            }
            desk.intents.extend(
                widgets::button(ui, Icon::RotateCcw, "Play again")
                    .clicked()
                    .then_some(Intent::Command(Command::Play)),
            );
            None
        }
    };
    desk.intents.extend(made.map(Intent::Move));
}

fn options(ui: &mut Ui, choice: &Choice, has_keys: bool) -> Option<Move> {
    let (colours, mut picked) = (Colours::of(ui), None);
    if let Some(prompt) = &choice.prompt {
        boxed(ui, colours.border, |ui| {
            drop(ui.add(Label::new(styled(prompt, 15.0, colours.text, colours)).wrap()))
        });
    }
    for (index, option) in choice.options.iter().enumerate() {
        let number =
            RichText::new((index + 1).to_string()).font(fonts::strong(12.0)).color(colours.amber);
        let button = Button::new((
            number,
            egui::AtomExt::atom_shrink(styled(&option.text, 14.0, colours.text, colours), true),
        ))
        .right_text("")
        .gap(9.0)
        .wrap();
        let response =
            ui.add_enabled(option.enabled, button.min_size(vec2(ui.available_width(), 32.0)));
        let is_pressed = has_keys
            && NUMBER_KEYS.get(index).is_some_and(|key| ui.input(|it| it.key_pressed(*key)));
        if response
            .accessible_name(format!("Pick {}", stagecue::markup::strip(&option.text)))
            .clicked()
            || is_pressed
        {
            picked = Some(Move::Pick(index));
        }
    }
    picked
}

fn boxed(ui: &mut Ui, edge: Color32, content: impl FnOnce(&mut Ui)) {
    let frame = Frame::NONE
        .fill(Colours::of(ui).card)
        .stroke(Stroke::new(1.0, edge))
        .corner_radius(8)
        .inner_margin(11);
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        content(ui);
    });
}

fn line(ui: &mut Ui, line: &Line, size: f32, colour: Color32) {
    let (colours, mut heading) = (Colours::of(ui), LayoutJob::default());
    if let Some(speaker) = &line.speaker {
        heading.append(
            speaker,
            0.0,
            TextFormat::simple(fonts::strong(size - 1.5), colours.speaker(speaker)),
        );
    }
    for remark in line.variant.iter().cloned().chain(line.tags.iter().map(|tag| format!("#{tag}")))
    {
        heading.append(&remark, 6.0, TextFormat::simple(FontId::proportional(11.5), colours.faint));
    }
    if !heading.is_empty() {
        ui.label(heading);
    }
    ui.add(Label::new(styled(&line.text, size, colour, colours)).wrap());
}

fn values(ui: &mut Ui, stage: &Stage, desk: &mut Desk<'_>) {
    widgets::heading(ui, "Values now");
    ui.spacing_mut().item_spacing.y = 2.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        25.0,
        stage.variables.len(),
        |ui, rows| {
            for index in rows {
                let variable = &stage.variables[index];
                let (name, value) = (&variable.id.name, &variable.value);
                ui.columns_const(|[left, right]| {
                    let label = left
                        .horizontal(|ui| {
                            ui.add(Label::new(RichText::new(name).monospace()).truncate())
                        })
                        .inner;
                    if let Owner::File(path) = &variable.id.owner {
                        label.on_hover_text(path);
                    }
                    let (about, mut is_on) = (format!("Value of {name}"), value == true);
                    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                    let set = match value.is_boolean() {
                        true => right
                            .checkbox(&mut is_on, text)
                            .accessible_name(&about)
                            .changed()
                            .then(|| is_on.to_string()),
                        false => Field::new(
                            Id::unique(("value", index, name)),
                            &about,
                            &text,
                            Look::Code,
                        )
                        .finished(right, desk.typing),
                    };
                    desk.intents
                        .extend(set.map(|text| Intent::Move(Move::Set(variable.clone(), text))));
                });
            }
        },
    );
}
