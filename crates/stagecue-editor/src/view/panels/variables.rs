//! The variables that a graph declares.

use egui::{Align, Id, Layout, RichText, Ui};
use lucide_icons::Icon;
use stagecue_graph::editing::read_literal;
use stagecue_graph::{Type, Value};

use crate::model::{Edit, Look, Scope, Sheet, Variable};
use crate::view::field::Field;
use crate::view::fonts;
use crate::view::intent::Desk;
use crate::view::theme::Colours;
use crate::view::widgets;

pub(in crate::view) fn show(ui: &mut Ui, sheet: &Sheet, desk: &mut Desk<'_>) {
    widgets::heading(ui, "Variables");
    ui.spacing_mut().item_spacing = egui::vec2(4.0, 3.0);
    new_variable(ui, sheet, desk);
    for (index, variable) in sheet.variables.iter().enumerate() {
        let id = Id::unique((desk.editor.current(), "variable", index));
        ui.horizontal(|ui| {
            ui.push_id(id, |ui| {
                // A long list costs only its rows in view.
                if ui.is_rect_visible(ui.available_rect_before_wrap().expand(40.0)) {
                    row(ui, id, index, variable, desk)
                }
            })
        });
    }
}

fn new_variable(ui: &mut Ui, sheet: &Sheet, desk: &mut Desk<'_>) {
    let field = Field {
        hint: "+ name, or name = value",
        ..Field::new(Id::unique("new variable"), "New variable", "", Look::Code)
    };
    if let Some(typed) = field.finished(ui, desk.typing) {
        let (name, value) = typed.split_once('=').unwrap_or((&typed, "0"));
        let known = sheet.variables.iter().find(|it| it.name == name.trim()).cloned();
        let (was, scope, is_constant, first) = Default::default();
        let new = known.unwrap_or(Variable {
            name: name.trim().to_owned(),
            was,
            value: first,
            scope,
            is_constant,
        });
        let value =
            new.value.clone().filter(|_| !typed.contains('=')).or(Some(read(value.trim(), None)));
        desk.edit(Edit::Declare(Variable { value, ..new }));
    }
}

/// What was typed, in the type that the variable has if it fits that.
fn read(text: &str, old: Option<&Value>) -> Value {
    let kept =
        old.map(Value::ty).filter(|ty| *ty == Type::Float).and_then(|ty| read_literal(text, ty));
    let bare = text.strip_prefix('"').and_then(|it| it.strip_suffix('"')).map(Value::from);
    kept.or(bare).or_else(|| read_literal(text, Type::Any)).unwrap_or_else(|| text.into())
}

fn spelled(value: &Value) -> String {
    value.as_str().map_or_else(|| serde_json::json!(value).to_string(), |text| format!("'{text}'"))
}

fn row(ui: &mut Ui, id: Id, index: usize, variable: &Variable, desk: &mut Desk<'_>) {
    let (name, value) = (&variable.name, variable.value.as_ref().map(spelled).unwrap_or_default());
    let size = |share: f32| egui::vec2((ui.available_width() - 36.0) * share, 24.0);
    let (name_size, value_size, layout) = (size(0.6), size(0.4), Layout::top_down(Align::Min));
    ui.allocate_ui_with_layout(name_size, layout, |ui| {
        if let Some(to) = Field::new(id.with("name"), &format!("Name of {name}"), name, Look::Code)
            .finished(ui, desk.typing)
        {
            desk.edit(Edit::RenameVariable { variable: index, to: to.trim().to_owned() });
        }
    });
    ui.allocate_ui_with_layout(value_size, layout, |ui| {
        if let Some(text) =
            Field::new(id.with("value"), &format!("First value of {name}"), &value, Look::Code)
                .finished(ui, desk.typing)
        {
            desk.edit(Edit::Declare(Variable {
                value: Some(read(&text, variable.value.as_ref())),
                ..variable.clone()
            }));
        }
    });
    let icon = match variable.scope {
        _ if variable.is_constant => Icon::Lock,
        Scope::Graph => Icon::File,
        Scope::Run => Icon::Route,
        Scope::Level => Icon::Map,
        Scope::Global => Icon::Globe,
    };
    let button =
        widgets::icon_button(ui, icon, &format!("Scope of {name}: {}", variable.scope.name()));
    egui::Popup::menu(&button).show(|ui| {
        widgets::heading(ui, "Shared by");
        let meanings = [
            "This file, for good",
            "All files, for one run",
            "All files, until the level ends",
            "All files, for good",
        ];
        for (scope, meaning) in Scope::ALL.into_iter().zip(meanings) {
            if ui.radio(variable.scope == scope, meaning).clicked() {
                desk.edit(Edit::Declare(Variable { scope, ..variable.clone() }));
            }
        }
        ui.separator();
        let mut is_constant = variable.is_constant;
        if ui.checkbox(&mut is_constant, "Never changes").changed() {
            desk.edit(Edit::Declare(Variable { is_constant, ..variable.clone() }));
        }
        let red = Colours::of(ui).red;
        if ui
            .button((fonts::icon(Icon::Trash2).color(red), RichText::new("Remove").color(red)))
            .accessible_name("Remove")
            .clicked()
        {
            desk.edit(Edit::Undeclare(index));
        }
    });
}
