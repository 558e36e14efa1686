//! Drawing the player. As the window shrinks, the text box is the last thing to go.

use std::ops::Range;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Padding, Paragraph};
use stagecue::markup::escape;
use stagecue::{Backlog, Choice, Said};
use stagecue_host::Game;

use super::app::{App, Message};
use super::canvas::Canvas;
use super::dialogue::Open;
use super::keys::{HELP, HINTS, Interlude};
use super::text::{plain_rows, rows, rows_until};

const STAGE_ROWS: u16 = 7;
const STAGE_COLUMNS: u16 = 46;
/// Longer rows are hard to read.
const WIDEST: u16 = 100;
const FEWEST_TEXT_ROWS: usize = 3;
const SPEAKER_COLOURS: [Color; 6] =
    [Color::Magenta, Color::Yellow, Color::Green, Color::Cyan, Color::LightRed, Color::LightBlue];

type Rows = Vec<Line<'static>>;

/// What the text box holds.
#[derive(Default)]
struct Page {
    title: Line<'static>,
    corner: Line<'static>,
    rows: Rows,
    /// How many rows it will have once they are all typed.
    length: usize,
    /// The rows to keep in view.
    focus: Range<usize>,
}

pub(super) fn draw<G: Game>(app: &mut App<'_, G>, frame: &mut Frame<'_>) {
    let mut area = frame.area();
    if !app.shows_debug {
        area = area.centered_horizontally(Constraint::Max(WIDEST));
    }
    if area.height > 3 {
        frame.render_widget(help_line(app, area.width), cut_bottom(&mut area, 1));
    }
    if app.interlude == Some(Interlude::Setting) {
        let prompt = plain_rows(&format!("Set (name = value): {}_", app.typed), area.width);
        let height = prompt.len().min(usize::from(area.height / 2));
        frame.render_widget(
            Paragraph::new(styled(prompt, Style::new().bold())),
            cut_bottom(&mut area, height),
        );
    }
    let message = match &app.message {
        Some(Message::News(news)) => styled(plain_rows(news, area.width), Color::Green),
        Some(Message::Trouble(why)) => styled(plain_rows(why, area.width), Color::LightRed),
        None => Rows::new(),
    };
    let height = message.len().min(usize::from(area.height / 2));
    frame.render_widget(Paragraph::new(message), cut_bottom(&mut area, height));
    if app.shows_debug {
        let halves = [Constraint::Fill(3), Constraint::Fill(2)];
        let split = if area.width >= 80 { Layout::horizontal } else { Layout::vertical };
        let pane;
        [area, pane] = split(halves).areas(area);
        let page = Page::from_top("Debug", plain_rows(&app.playing.debug(), text_width(pane)));
        // The arrows are the choice's, or a long line's, until the story is paused.
        let has_arrows = app.interlude == Some(Interlude::Pause);
        page.draw(frame, pane, has_arrows.then_some(&mut app.scroll));
    }
    let page = match app.interlude {
        Some(Interlude::Help) => Page::from_top("Keys", rows(HELP, text_width(area))),
        Some(Interlude::Backlog) => {
            let rows = backlog(app, text_width(area), usize::MAX);
            Page { focus: rows.len()..rows.len(), ..Page::from_top("Backlog", rows) }
        }
        Some(Interlude::Pause | Interlude::Setting) | None => return draw_story(app, frame, area),
    };
    page.draw(frame, area, Some(&mut app.scroll));
}

fn draw_story<G: Game>(app: &mut App<'_, G>, frame: &mut Frame<'_>, mut area: Rect) {
    let page = open_page(app, text_width(area));
    let text_box = cut_bottom(&mut area, page.length.max(FEWEST_TEXT_ROWS) + 2);
    let is_roomy = area.height >= STAGE_ROWS && area.width >= STAGE_COLUMNS;
    if let Some(draw) = app.playing.scenery.as_ref().filter(|_| is_roomy) {
        let stage;
        [stage, area] =
            Layout::vertical([Constraint::Length(STAGE_ROWS), Constraint::Fill(1)]).areas(area);
        draw(app.playing.session.game(), &mut Canvas { buffer: frame.buffer_mut(), area: stage });
    }

    let mut area = Block::new().padding(Padding::new(2, 2, 1, 0)).inner(area);
    let mut past = styled(backlog(app, area.width, area.height.into()), Style::new().dim());
    for caption in &app.captions {
        past.extend(styled(plain_rows(&format!("({caption})"), area.width), Style::new().italic()));
    }
    past.drain(..past.len().saturating_sub(area.height.into()));
    let rows = past.len();
    frame.render_widget(Paragraph::new(past), cut_bottom(&mut area, rows));
    let has_arrows = app.interlude.is_none() || !app.shows_debug;
    page.draw(frame, text_box, has_arrows.then_some(&mut app.scroll));
}

fn open_page<G: Game>(app: &App<'_, G>, width: u16) -> Page {
    match (app.waiting.front(), &app.ending) {
        (Some(Open::Line { line, typewriter, .. }), _) => {
            let rows = rows_until(typewriter.markup(), typewriter.shown().len(), width);
            Page {
                title: title(line),
                corner: if typewriter.is_done() { "▼" } else { "" }.into(),
                length: rows_until(typewriter.markup(), usize::MAX, width).len(),
                focus: rows.len()..rows.len(),
                rows,
            }
        }
        (Some(Open::Choice { request, choice, marked, .. }), _) => {
            let seconds = request.time_left().map(|left| left.as_secs_f64());
            Page {
                title: seconds.map(countdown).unwrap_or_default(),
                ..menu(choice, *marked, width)
            }
        }
        (None, Some(ending)) => {
            let rows = plain_rows(app.playing.farewell(ending).trim_start(), width);
            Page {
                corner: "n starts again, q quits".into(),
                ..Page::from_top("", styled(rows, Style::new().bold()))
            }
        }
        (None, None) => Page::default(),
    }
}

fn title(line: &stagecue::Line) -> Line<'static> {
    let name = line.speaker.as_deref().map(speaker).unwrap_or_default();
    let gap = if line.speaker.is_some() { " " } else { "" };
    let variant =
        line.variant.iter().flat_map(|it| plain_rows(&format!("({it})"), u16::MAX)).flatten();
    let gap = line.variant.as_ref().map(|_| Span::raw(gap));
    name.into_iter().chain(gap).chain(variant.map(Stylize::dim)).collect()
}

fn countdown(seconds: f64) -> Line<'static> {
    let bar = "■".repeat((seconds * 2.0).ceil().min(20.0) as usize);
    Line::from(format!("{seconds:.1}s {bar}")).fg(if seconds < 3.0 {
        Color::LightRed
    } else {
        Color::Yellow
    })
}

fn menu(choice: &Choice, marked: usize, width: u16) -> Page {
    let mut all = choice.prompt.as_deref().map(|prompt| rows(prompt, width)).unwrap_or_default();
    let (mut number, mut focus) = (0, 0..0);
    for option in &choice.options {
        number += usize::from(option.enabled);
        let is_marked = option.enabled && number == marked + 1;
        let (label, style) = match (option.enabled, is_marked) {
            (true, true) => (format!("> {number}. "), Style::new().bold().yellow()),
            (true, false) => (format!("  {number}. "), Style::new()),
            (false, _) => ("  -  ".to_owned(), Style::new().dim()),
        };
        let start = all.len();
        all.extend(styled(hanging(label.into(), &option.text, width), style));
        if is_marked {
            focus = start..all.len();
        }
    }
    Page { focus, ..Page::from_top("", all) }
}

/// At least the latest `wanted` rows of what has been said, without what is still to be read.
fn backlog<G: Game>(app: &App<'_, G>, width: u16, wanted: usize) -> Rows {
    let mut unread = Vec::from_iter(app.waiting.iter().filter_map(|open| match open {
        Open::Line { request, .. } => Some(request),
        Open::Choice { .. } => None,
    }));
    let entries = app
        .playing
        .session
        .director()
        .states()
        .get::<Backlog>()
        .into_iter()
        .flat_map(Backlog::entries);
    let mut latest_first = Rows::new();
    for entry in entries.rev() {
        // After a reload, the backlog still has the open line's old wording.
        if let Said::Line(said) = &entry.said
            && let Some(index) = unread
                .iter()
                .position(|open| open.cue() == said || (said.id.is_some() && open.id == said.id))
        {
            unread.swap_remove(index);
            continue;
        }
        let rows = match &*app.playing.language.said(entry) {
            Said::Line(line) => {
                let name = line.speaker.as_deref().map(|name| speaker(name) + Span::raw(": "));
                hanging(name.unwrap_or_default(), &line.text, width)
            }
            Said::Pick(option) => hanging("> ".into(), &option.text, width),
            _ => continue,
        };
        latest_first.extend(rows.into_iter().rev());
        if latest_first.len() >= wanted {
            break;
        }
    }
    latest_first.reverse();
    latest_first
}

/// Markup after a label, with its later rows indented to match.
fn hanging(label: Line<'static>, source: &str, width: u16) -> Rows {
    let indent = label.width();
    if indent > usize::from(width / 2) {
        return [label].into_iter().chain(rows(source, width)).collect();
    }
    let mut rows = rows(source, width - indent as u16);
    rows.resize(rows.len().max(1), Line::default());
    let labels = [label].into_iter().chain(std::iter::repeat(" ".repeat(indent).into()));
    labels.zip(rows).map(|(label, row)| label.into_iter().chain(row).collect()).collect()
}

/// A name, in a colour that is its own in every run.
fn speaker(name: &str) -> Line<'static> {
    let colour =
        SPEAKER_COLOURS[name.bytes().map(usize::from).sum::<usize>() % SPEAKER_COLOURS.len()];
    let spans = rows(&escape(name), u16::MAX).into_iter().flatten();
    spans.map(|span| span.fg(colour).bold()).collect()
}

fn help_line<G>(app: &App<'_, G>, width: u16) -> Line<'static> {
    let mut line = Line::default();
    if app.interlude.is_some() {
        line += " Paused ".reversed();
    } else if app.is_skipping {
        line += " Skipping ".reversed();
    }
    for hint in HINTS.map(|hint| format!(" {hint} ")) {
        if line.width() + hint.len() > usize::from(width) + 1 {
            break;
        }
        line += hint.dim();
    }
    line
}

impl Page {
    fn from_top(title: &'static str, rows: Rows) -> Self {
        Self { title: title.into(), length: rows.len(), rows, ..Self::default() }
    }

    fn draw(mut self, frame: &mut Frame<'_>, area: Rect, scroll: Option<&mut isize>) {
        let has_border = has_border(area) && area.height > 2;
        let height = usize::from(area.height - if has_border { 2 } else { 0 });
        let hidden = self.rows.len().saturating_sub(height);
        let home = self.focus.end.saturating_sub(height).min(self.focus.start).min(hidden);
        let top = scroll.map_or(home, |scroll| {
            let top = home.saturating_add_signed(*scroll).min(hidden);
            *scroll = top as isize - home as isize;
            top
        });

        let mut text = Paragraph::new(Vec::from_iter(self.rows.drain(top..).take(height)));
        if has_border {
            let more = [(top > 0, "↑"), (top < hidden, "↓")].into_iter().filter(|(more, _)| *more);
            let border = Block::bordered()
                .border_type(BorderType::Rounded)
                .padding(Padding::horizontal(1))
                .title(spaced(self.title))
                .title(spaced(more.map(|(_, arrow)| arrow).collect()).right_aligned())
                .title_bottom(spaced(self.corner).right_aligned());
            text = text.block(border);
        }
        frame.render_widget(text, area);
    }
}

fn has_border(area: Rect) -> bool {
    area.width >= 16
}

fn text_width(area: Rect) -> u16 {
    area.width - if has_border(area) { 4 } else { 0 }
}

fn spaced(mut title: Line<'static>) -> Line<'static> {
    if title.width() > 0 {
        title.spans.insert(0, " ".into());
        title.spans.push(" ".into());
    }
    title
}

fn styled(rows: Rows, style: impl Into<Style> + Copy) -> Rows {
    rows.into_iter().map(|row| row.patch_style(style)).collect()
}

/// Takes up to `rows` off the bottom of `area`.
fn cut_bottom(area: &mut Rect, rows: usize) -> Rect {
    let height = rows.min(area.height.into()) as u16;
    area.height -= height;
    Rect { y: area.bottom(), height, ..*area }
}
