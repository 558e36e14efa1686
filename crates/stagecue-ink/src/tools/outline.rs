//! A story as plain data.

use std::collections::{BTreeSet, HashSet};

use stagecue::markup::escape;
use stagecue::{Choice, Line};
use stagecue_story::wording::quoted;
use stagecue_story::{
    Declaration, Link, LinkKind, Location, Outline, Place, PlaceId, PlaceKind, Source, Text, Words,
};

use super::chart::{Chart, Spot, What};
use super::plain::read_line;
use crate::export::{CallKind, ContainerId, DivertKind, Found, Op, Pc, Program, shown_knot};

struct Drafter<'a> {
    program: &'a Program,
    chart: &'a Chart,
    source: &'a Source,
    outline: Outline,
    /// The functions whose words are only ever a part of their callers' lines.
    inline_functions: HashSet<ContainerId>,
    assembled_lines: BTreeSet<usize>,
}

pub(super) fn outline(program: &Program, chart: &Chart, source: &Source) -> Outline {
    let (outline, assembled_lines) = Default::default();
    let inline_functions = inline_functions(program);
    let mut drafter =
        Drafter { program, chart, source, outline, inline_functions, assembled_lines };
    chart.spots.iter().for_each(|spot| drafter.place(spot));
    chart.knots.iter().flat_map(|knot| program.walk(*knot)).for_each(|pc| drafter.link(pc));
    drafter.outline.assembled_texts += drafter.assembled_lines.len();
    drafter
        .outline
        .variables
        .extend(program.globals().iter().map(|name| Declaration::new(&**name)));
    drafter.outline
}

fn inline_functions(program: &Program) -> HashSet<ContainerId> {
    let (mut called, mut on_own_line) = (HashSet::new(), HashSet::new());
    for (pc, op) in program.ops.iter() {
        if let Op::Divert { to, kind: DivertKind::Call(CallKind::Function), .. } = op {
            let is_statement = program.ops[pc.next()] == Op::Pop;
            if is_statement { &mut on_own_line } else { &mut called }.insert(program.knot_at(*to));
        }
    }
    &called - &on_own_line
}

/// As a [`Text`] spells what is shown as it is.
fn template(text: &str) -> String {
    escape(text).replace('{', "{{").replace('}', "}}")
}

impl Drafter<'_> {
    fn locate(&self, pc: Pc) -> Location {
        let offset = self.program.offset(pc);
        self.source.locate((offset..offset).into())
    }

    fn place(&mut self, &Spot { what, start, parent }: &Spot) {
        let (program, id) = (self.program, PlaceId::new(self.outline.places.len()));
        let mut place = match what {
            What::Section(section) => self.section(section),
            What::Option(offer) => {
                let label = program.option_label(offer);
                if label.is_assembled {
                    self.outline.assembled_texts += 1;
                } else if !label.text.is_empty() {
                    self.text(Choice::new().option(&label.text, template(&label.text)), id, offer);
                }
                if matches!(program.ops[offer], Op::Offer { flags, .. } if flags.has_opening()) {
                    // No written line has such a number.
                    self.line(start, id, usize::MAX - id.index());
                }
                let label = format!("option {}", quoted(&label.text));
                Place::new(PlaceKind::Question, label, self.locate(offer))
            }
            What::Words { line, begins_line } => {
                if begins_line && !self.inline_functions.contains(&program.knot_at(start)) {
                    self.line(start, id, line);
                }
                let label = match program.ops[start] {
                    Op::Text(text, _) => format!("line {}", quoted(program.text(text).trim())),
                    _ => "a line that shows a value".to_owned(),
                };
                Place::new(PlaceKind::Speech, label, self.locate(start))
            }
        };
        let section = parent
            .map(|parent| self.section_of(parent))
            .and_then(|it| self.outline.places.get(it.index()));
        // An export is one long line, so its location tells a writer little.
        if let Some(section) = section.filter(|_| place.kind != PlaceKind::Section) {
            place.label += &format!(" in {}", section.label);
        }
        place.parent = parent;
        self.outline.add(place);
    }

    fn section(&self, section: ContainerId) -> Place {
        let container = &self.program.containers[section];
        let (name, location) = (self.program.path(section), self.locate(container.enter));
        if section == ContainerId::ROOT {
            let mut opening = Place::new(PlaceKind::Section, shown_knot(""), location);
            opening.caption.push("(opening)".to_owned());
            return opening;
        }
        if container.knot != section {
            // With no name of its own, a finding in it goes by its knot's.
            return Place::new(PlaceKind::Section, format!("stitch `{name}`"), location);
        }
        Place::new(PlaceKind::Section, format!("knot `{name}`"), location).named(name)
    }

    fn line(&mut self, start: Pc, place: PlaceId, number: usize) {
        let reading = read_line(self.program, start);
        if let Some(text) = reading.plain {
            self.text(Line::new(template(&text)), place, start);
        }
        self.assembled_lines.extend(reading.is_assembled.then_some(number));
    }

    fn text(&mut self, words: impl Into<Words>, place: PlaceId, pc: Pc) {
        let (mut text, knot) = (Text::new(words, place, self.locate(pc)), self.program.knot_at(pc));
        // An export is one long line, so only the knot tells a translator where this is.
        let knot = (knot != ContainerId::ROOT).then(|| self.program.path(knot));
        text.notes.extend(knot.map(|name| format!("In the knot {name}.")));
        self.outline.texts.push(text);
    }

    fn link(&mut self, pc: Pc) {
        let program = self.program;
        let is_thread = program.ops[pc.previous()] == Op::Thread;
        let (kind, to) = match program.ops[pc] {
            Op::Divert { to, kind: DivertKind::Jump, .. } if !is_thread => {
                (LinkKind::Jump, Some(to))
            }
            Op::Divert { to, .. } => (LinkKind::Call, Some(to)),
            // Where a variable leads is not known, so the link starts where it is given its value.
            Op::Target(_)
                if matches!(program.ops[pc.next()], Op::TurnsSince | Op::VisitsOfTarget) =>
            {
                return;
            }
            Op::Target(to) => (LinkKind::Jump, Some(to)),
            Op::End => (LinkKind::Jump, None),
            _ => return,
        };
        let (from, option) = (self.section_of(self.chart.place_at(pc)), self.option_over(pc));
        let to = match to {
            Some(to) => {
                let container = program.container_at(Found::Element(to));
                let start = [container, Some(program.owner(to))]
                    .into_iter()
                    .flatten()
                    .any(|it| program.is_section(it) && to <= program.start_of(it));
                let section = self.section_of(self.chart.place_at(to));
                // A move within a weave is not a way between places.
                if section == from && !start {
                    return;
                }
                Some(section)
            }
            None => None,
        };
        let label = option.map(|offer| program.option_label(offer).text).unwrap_or_default();
        self.outline.links.push(Link::new(kind, from, to).labelled(label));
    }

    fn section_of(&self, place: PlaceId) -> PlaceId {
        let mut ancestry = self.chart.ancestry(place);
        ancestry.find(|(_, spot)| matches!(spot.what, What::Section(_))).map_or(place, |it| it.0)
    }

    /// The innermost option that an instruction is under.
    fn option_over(&self, pc: Pc) -> Option<Pc> {
        self.chart.ancestry(self.chart.place_at(pc)).find_map(|(_, spot)| match spot.what {
            What::Option(offer) => Some(offer),
            _ => None,
        })
    }
}
