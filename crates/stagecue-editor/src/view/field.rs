//! A text field whose value lives in the file, with completion.

use egui::text::{CCursor, CCursorRange};
use egui::{
    Align2, Area, Event, EventFilter, Frame, Galley, Id, ImeEvent, Key, KeyboardShortcut, Margin,
    Modifiers, Order, Rect, Response, RichText, TextBuffer, TextEdit, Ui, vec2,
};

use super::intent::{Desk, Intent};
use super::theme::Colours;
use super::{fonts, widgets};
use crate::model::{Completions, Edit, Look, Slot};

/// The state of whichever field has the caret.
#[derive(Debug, Default)]
pub(super) struct Typing {
    /// What has been typed, which the file may spell another way.
    draft: Option<(Id, String)>,
    /// The field that is to get the caret when it is next drawn.
    pub wanted: Option<Id>,
    /// Whether its text is then selected, to be typed over.
    pub selects_all: bool,
    list: Option<List>,
    /// What a field held when an input method began to compose in it.
    composing: Option<(Id, String)>,
}

/// The completions on show.
#[derive(Debug)]
struct List {
    field: Id,
    completions: Completions,
    /// The one that Enter takes. Without it, Enter means what it always does.
    chosen: Option<usize>,
    rect: Rect,
    drawn_in: u64,
}

/// Gives the completions for a text and the offset of the caret in it.
type Complete<'a> = &'a dyn Fn(&str, usize) -> Completions;

pub(super) struct Field<'a> {
    pub id: Id,
    pub name: &'a str,
    pub value: &'a str,
    pub hint: &'a str,
    pub look: Look,
    /// On the canvas it has no frame, and this scale.
    pub zoom: Option<f32>,
    pub complete: Option<Complete<'a>>,
}

pub(super) struct Typed {
    pub response: Response,
    /// Its text, if that has just changed.
    pub changed: Option<String>,
    /// Its text before that, unless an input method has yet to finish the change.
    pub before: Option<String>,
    /// Its text, if the writer has just left it with another than its value.
    pub finished: Option<String>,
    pub is_entered: bool,
    /// Whether Backspace was pressed with nothing to erase.
    pub is_erased: bool,
    pub is_pasted: bool,
    /// The way that an arrow key points, if the text has no row there.
    pub left_by: Option<Way>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Way {
    Up,
    Down,
}

impl Typing {
    /// The file has changed by other means than typing.
    pub(super) fn forget(&mut self) {
        (self.draft, self.list, self.composing) = (None, None, None);
    }

    /// Whether a field has to be shown, as it is to get the caret or has just had it.
    pub(super) fn concerns(&self, field: Id) -> bool {
        let (draft, list) = (self.draft.as_ref(), self.list.as_ref());
        [self.wanted, draft.map(|it| it.0), list.map(|it| it.field)].contains(&Some(field))
    }

    /// Notes a change to a field that held `old`. Once that is complete, it gives what it began with.
    fn compose(&mut self, ui: &Ui, field: Id, old: String) -> Option<String> {
        let old = self.composing.take().filter(|it| it.0 == field).map_or(old, |it| it.1);
        let goes_on = |event: &Event| match event {
            Event::Ime(ImeEvent::Preedit { text, .. }) => Some(!text.is_empty()),
            Event::Ime(ImeEvent::Commit(_)) => Some(false),
            _ => None,
        };
        if ui.input(|it| it.events.iter().rev().find_map(goes_on)) == Some(true) {
            self.composing = Some((field, old));
            return None;
        }
        Some(old)
    }

    /// The completions of a field, if it has any on show.
    fn list_of(&mut self, field: Id) -> Option<&mut List> {
        self.list.as_mut().filter(|it| it.field == field && !it.completions.words.is_empty())
    }

    /// The completion that a key has picked. It takes the keys that the list uses.
    fn steer(&mut self, ui: &Ui, field: Id) -> Option<usize> {
        let list = self.list_of(field)?;
        let (pressed, count) = (
            |key| ui.input_mut(|it| it.consume_key(Modifiers::NONE, key)),
            list.completions.words.len(),
        );
        if pressed(Key::ArrowDown) {
            list.chosen = Some(list.chosen.map_or(0, |at| (at + 1) % count));
        } else if pressed(Key::ArrowUp) {
            list.chosen = Some(list.chosen.map_or(count - 1, |at| (at + count - 1) % count));
        } else if pressed(Key::Escape) {
            list.completions.words.clear();
        } else if pressed(Key::Tab) || (list.chosen.is_some() && pressed(Key::Enter)) {
            return Some(list.chosen.unwrap_or(0));
        }
        None
    }

    /// Draws the completions, and gives the one that was clicked.
    fn list(&mut self, ui: &Ui, field: Id, below: Rect) -> Option<usize> {
        let list = self.list_of(field)?;
        let area = Area::new(Id::unique("completions"))
            .order(Order::Foreground)
            .fixed_pos(below.left_bottom() + vec2(-4.0, 4.0));
        let shown = area.show(ui.ctx(), |ui| {
            Frame::menu(ui.style()).inner_margin(4).show(ui, |ui| {
                ui.set_width(230.0);
                ui.spacing_mut().item_spacing.y = 0.0;
                let rows =
                    list.completions.words.iter().enumerate().filter(|(at, (word, about))| {
                        widgets::row(
                            ui,
                            list.chosen == Some(*at),
                            (word.as_str(), RichText::new(about).weak().small()),
                            word,
                        )
                        .clicked()
                    });
                rows.last().map(|(at, _)| at)
            })
        });
        list.rect = shown.response.rect;
        shown.inner.inner
    }
}

impl<'a> Field<'a> {
    pub(super) fn new(id: Id, name: &'a str, value: &'a str, look: Look) -> Self {
        Self { id, name, value, hint: "", look, zoom: None, complete: None }
    }

    pub(super) fn show(self, ui: &mut Ui, typing: &mut Typing) -> Typed {
        let (id, colours, zoom, pass) =
            (self.id, Colours::of(ui), self.zoom.unwrap_or(1.0), ui.ctx().cumulative_pass_nr());
        typing.list.take_if(|list| list.drawn_in + 1 < pass);
        let mut text =
            typing.draft.as_ref().filter(|it| it.0 == id).map_or(self.value, |it| &it.1).to_owned();
        if typing.wanted.take_if(|it| *it == id).is_some() {
            let end = text.chars().count();
            select(ui, id, if std::mem::take(&mut typing.selects_all) { 0 } else { end }..end);
        }
        let (has_focus, old) = (ui.memory(|memory| memory.has_focus(id)), text.clone());
        let mut is_changed =
            has_focus && typing.steer(ui, id).is_some_and(|at| accept(ui, typing, &mut text, at));
        let pressed = |key| has_focus && take_plain_key(ui, key);
        let (is_entered, is_erased) =
            (pressed(Key::Enter), text.is_empty() && pressed(Key::Backspace));
        let has_list = typing.list_of(id).is_some();

        let is_paste = |event: &Event| matches!(event, Event::Paste(_));
        let is_pasted = has_focus && ui.input(|it| it.events.iter().any(is_paste));
        let caret = TextEdit::load_state(ui.ctx(), id).and_then(|it| it.cursor.char_range());

        let wraps = self.zoom.is_none() || matches!(self.look, Look::Prose | Look::Code);
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let mut job = fonts::job(text.as_str(), self.look, zoom, colours);
            job.wrap.max_width = if wraps { width } else { f32::INFINITY };
            ui.fonts_mut(|fonts| fonts.layout_job(job))
        };
        let edit =
            if wraps { TextEdit::multiline(&mut text) } else { TextEdit::singleline(&mut text) };
        let breaks_line = (self.look == Look::Prose)
            .then_some(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter));
        let keys = EventFilter {
            tab: has_list,
            escape: has_list,
            horizontal_arrows: true,
            vertical_arrows: true,
        };
        let edit =
            edit.id(id).desired_rows(1).font(fonts::font(self.look, zoom)).layouter(&mut layouter);
        let edit =
            edit.return_key(breaks_line).event_filter(keys).desired_width(ui.available_width());
        let output = match self.zoom {
            Some(_) => edit.frame(Frame::NONE).margin(0).show(ui),
            None => edit.margin(Margin::symmetric(6, 3)).show(ui),
        };
        let response = output.response.response.accessible_name(self.name);
        if text.is_empty() && !self.hint.is_empty() {
            let font = fonts::hint_font(self.look, zoom);
            let at = egui::pos2(output.galley_pos.x, response.rect.center().y);
            ui.painter().text(at, Align2::LEFT_CENTER, self.hint, font, colours.faint);
        }
        is_changed |= response.changed();
        let left_by = caret.filter(|_| has_focus).and_then(|it| way_out(ui, &output.galley, it));

        let is_on_list = |list: &List| {
            list.field == id
                && ui.input(|it| it.pointer.interact_pos()).is_some_and(|at| list.rect.contains(at))
        };
        let is_active = response.has_focus() || typing.list.as_ref().is_some_and(is_on_list);
        if let Some(complete) = self
            .complete
            .filter(|_| response.changed() || (response.gained_focus() && text.is_empty()))
        {
            let caret =
                output.state.cursor.char_range().map_or(usize::MAX, |range| range.primary.index.0);
            let caret = byte_of_char(&text, caret);
            typing.list = Some(List {
                field: id,
                completions: complete(&text, caret),
                chosen: None,
                rect: Rect::NOTHING,
                drawn_in: pass,
            });
        }
        typing.list.take_if(|list| list.field == id && (!is_active || is_entered));
        typing
            .list
            .iter_mut()
            .filter(|list| list.field == id)
            .for_each(|list| list.drawn_in = pass);
        is_changed |=
            typing.list(ui, id, response.rect).is_some_and(|at| accept(ui, typing, &mut text, at));

        let is_left = is_entered || !is_active;
        let draft = typing.draft.take_if(|it| it.0 == id && is_left);
        let is_given_up =
            (draft.is_some() || is_changed) && ui.input(|it| it.key_pressed(Key::Escape));
        let finished =
            (is_left && (draft.is_some() || is_changed) && !is_given_up && text != self.value)
                .then(|| text.clone());
        if is_changed && !is_left {
            typing.draft = Some((id, text.clone()));
        }
        typing.composing.take_if(|it| it.0 == id && is_left);
        let before = is_changed.then(|| typing.compose(ui, id, old)).flatten();
        let changed = is_changed.then_some(text);
        Typed { response, changed, before, finished, is_entered, is_erased, is_pasted, left_by }
    }

    /// A field that takes effect only once it is left, as a name does.
    pub(super) fn finished(self, ui: &mut Ui, typing: &mut Typing) -> Option<String> {
        let typed = self.show(ui, typing);
        typed.leave_on_enter();
        typed.finished
    }
}

impl Typed {
    pub(super) fn leave_on_enter(&self) {
        if self.is_entered {
            self.response.surrender_focus();
        }
    }
}

/// egui counts its caret in characters.
pub(super) fn byte_of_char(text: &str, index: usize) -> usize {
    text.char_indices().nth(index).map_or(text.len(), |(at, _)| at)
}

fn way_out(ui: &Ui, text: &Galley, caret: CCursorRange) -> Option<Way> {
    let row = text.layout_from_cursor(caret.primary).row;
    if row == 0 && take_plain_key(ui, Key::ArrowUp) {
        return Some(Way::Up);
    }
    (row + 1 == text.rows.len() && take_plain_key(ui, Key::ArrowDown)).then_some(Way::Down)
}

/// Unlike `consume_key`, it leaves a key that is pressed with Shift.
fn take_plain_key(ui: &Ui, wanted: Key) -> bool {
    let is_it = |event: &mut Event| match event {
        Event::Key { key, pressed: true, modifiers, .. } => *key == wanted && modifiers.is_none(),
        _ => false,
    };
    ui.input_mut(|input| input.events.extract_if(.., is_it).count() > 0)
}

fn accept(ui: &Ui, typing: &mut Typing, text: &mut String, chosen: usize) -> bool {
    let Some(List { field, completions: Completions { range, words }, .. }) = typing.list.take()
    else {
        return false;
    };
    let Some(before) = text.get(..range.start).filter(|_| text.get(range.clone()).is_some()) else {
        return false;
    };
    put_caret(ui, field, before.chars().count() + words[chosen].0.chars().count());
    text.replace_range(range, &words[chosen].0);
    true
}

pub(super) fn put_caret(ui: &Ui, field: Id, chars: usize) {
    select(ui, field, chars..chars);
}

fn select(ui: &Ui, field: Id, chars: std::ops::Range<usize>) {
    let mut state = TextEdit::load_state(ui.ctx(), field).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(
        CCursor::new(chars.start),
        CCursor::new(chars.end),
    )));
    state.store(ui.ctx(), field);
    ui.memory_mut(|memory| memory.request_focus(field));
}

/// The id of a node's field on the canvas. The inspector's is made from it.
pub(super) fn id_of(editor: &crate::model::Editor, node: usize, slot: Slot) -> Id {
    Id::unique((editor.current(), editor.document().map(|document| document.key(node)), slot))
}

/// Shows a field of a node, and writes what is typed into the file.
pub(super) fn of_node(
    ui: &mut Ui,
    desk: &mut Desk<'_>,
    node: usize,
    slot: Slot,
    field: Field<'_>,
) -> Typed {
    let (editor, id) = (desk.editor, field.id);
    let complete = |text: &str, caret| editor.complete(node, slot, text, caret);
    let typed = Field { complete: Some(&complete), ..field }.show(ui, desk.typing);
    if let Some(text) = typed.changed.clone() {
        desk.ask(Intent::Type(id, Edit::Set { node, slot, text }));
    }
    typed
}
