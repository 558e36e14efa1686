//! A story as the plain data that maps, translators and the explorer read.

use std::collections::BTreeMap;

use stagecue_story::wording::quoted;
use stagecue_story::{
    ActionUse, Link, LinkKind, Outline, Place, PlaceId, PlaceKind, SpeakerUse, Text, Type, Word,
};

use super::{Compiled, texts};
use crate::game::Catalog;
use crate::program::{self, GroupKind, Id, Op, Pc, Program, Target, TitleId, Value};
use crate::text::{self, Filled};

/// How many of its lines a node's box shows.
const CAPTION_LINES: usize = 3;

/// What a statement is called as a place, if it is one.
fn nature(op: Op) -> Option<(PlaceKind, &'static str)> {
    Some(match op {
        Op::Goto(_) | Op::Leave | Op::Group { kind: GroupKind::Lines, .. } => return None,
        Op::Enter => (PlaceKind::Section, "node"),
        Op::Say(_) | Op::Item { kind: GroupKind::Lines, .. } => (PlaceKind::Speech, "line"),
        Op::Group { .. } => (PlaceKind::Question, "choice"),
        Op::Item { .. } => (PlaceKind::Question, "option"),
        Op::Test { .. } => (PlaceKind::Logic, "branch"),
        Op::Set(..) | Op::Jump(_) | Op::Detour(_) => (PlaceKind::Logic, "statement"),
        Op::Call(_) | Op::Command(_) => (PlaceKind::Effect, "command"),
        Op::Return | Op::Stop => (PlaceKind::Terminal, "statement"),
    })
}

pub(super) fn number_places(program: &Program) -> Vec<Option<PlaceId>> {
    let mut numbers = (0..).map(PlaceId::new);
    program
        .statements
        .iter()
        .map(|statement| nature(statement.op).and_then(|_| numbers.next()))
        .collect()
}

pub(super) fn of(story: &Compiled, catalog: &Catalog) -> Outline {
    let program = &story.program;
    let mut builder = Builder {
        story,
        catalog,
        outline: Outline::default(),
        around: Vec::new(),
        choices: BTreeMap::new(),
    };
    for (at, place) in story.places().iter().enumerate() {
        let pc = Pc::at(at);
        while builder.around.pop_if(|(_, end)| *end <= pc).is_some() {}
        if let Some(place) = *place {
            builder.add_place(pc);
            builder.add_content(pc, place);
        }
        if let Op::Leave = program.statements[pc].op {
            builder.end_node(pc);
        }
    }
    texts::add_variables(story, &mut builder.outline);
    builder.outline
}

struct Builder<'a> {
    story: &'a Compiled,
    catalog: &'a Catalog,
    outline: Outline,
    /// The node, options and branches around the statement, each with its end.
    around: Vec<(Pc, Pc)>,
    /// The choices of a title share their id, and a translation file must have them side by side.
    choices: BTreeMap<TitleId, Vec<Text>>,
}

impl Builder<'_> {
    fn words(&self, pc: Pc) -> &str {
        let program = &self.story.program;
        match program.statements[pc].op {
            Op::Enter => program.name_of(program.node_at(pc)),
            Op::Group { .. } => self.words(pc.next()),
            _ => {
                &program.source
                    [program.line_at(pc).map_or(program.statements[pc].span, |it| it.text.span)]
            }
        }
    }

    fn add_place(&mut self, pc: Pc) {
        let (program, places) = (&self.story.program, self.story.places());
        let (statement, node) = (&program.statements[pc], program.node_at(pc));
        let Some((kind, what)) = nature(statement.op) else { return };
        let label = format!("{what} {}", quoted(self.words(pc)));
        let mut place = Place::new(kind, label, program.source.locate(statement.span));
        place.parent = self.around.last().and_then(|(outer, _)| places[*outer]);
        if let Op::Enter = statement.op {
            let name = program.name_of(node).to_owned();
            let when = program
                .headers(node)
                .filter(|(key, _)| *key == "when")
                .map(|(_, it)| format!("when: {it}"));
            let body = (pc.index()..node.leave.index())
                .map(Pc::at)
                .filter(|pc| program.line_at(*pc).is_some());
            let lines = body.take(CAPTION_LINES).map(|pc| self.words(pc).to_owned());
            place.caption = [name.clone()].into_iter().chain(when).chain(lines).collect();
            place.is_entry = program.headers(node).any(|header| header == ("entry", "true"));
            place.name = Some(name);
        }
        self.outline.add(place);
        let end = match statement.op {
            Op::Enter => node.leave,
            Op::Test { otherwise: end, .. } | Op::Group { end, .. } => end,
            Op::Item { .. } => program.end_of_item(pc),
            _ => return,
        };
        self.around.push((pc, end));
    }

    fn add_content(&mut self, pc: Pc, place: PlaceId) {
        let program = &self.story.program;
        match program.statements[pc].op {
            Op::Say(line) | Op::Item { kind: GroupKind::Lines, line, .. } => {
                self.add_line(&program.lines[line], place)
            }
            Op::Group { .. } => self.add_choice(pc, place),
            Op::Jump(target) => self.add_links(LinkKind::Jump, target, place),
            Op::Detour(target) => self.add_links(LinkKind::Call, target, place),
            Op::Stop => self
                .outline
                .links
                .push(Link::new(LinkKind::Jump, place, None).labelled(self.condition())),
            Op::Command(text) => self.add_action(text, place),
            _ => {}
        }
    }

    fn add_line(&mut self, line: &program::Line, place: PlaceId) {
        let program = &self.story.program;
        if let Some(name) = text::written_speaker(self.story.wording(), line) {
            let word = Word::new(name, program.source.locate(line.text.span));
            self.outline.speakers.push(SpeakerUse::new(Some(word), None));
        }
        match line.id {
            Id::Shadow(_) => {}
            _ if text::is_assembled(self.story.wording(), line) => {
                self.outline.assembled_texts += 1
            }
            _ => self.outline.texts.push(texts::line(self.story, line, place)),
        }
    }

    fn add_choice(&mut self, group: Pc, place: PlaceId) {
        let (program, wording) = (&self.story.program, self.story.wording());
        self.outline.assembled_texts +=
            program.items(group).filter(|(_, line)| text::is_assembled(wording, line)).count();
        let text = texts::choice(self.story, group, place);
        self.choices.entry(program.node_at(group).title).or_default().push(text);
    }

    fn end_node(&mut self, leave: Pc) {
        let program = &self.story.program;
        let title = program.node_at(leave).title;
        if program.titles[title].nodes.last() == Some(&program.statements[leave].node) {
            self.outline.texts.extend(self.choices.remove(&title).unwrap_or_default());
        }
    }

    /// The option, or else the condition, under which the statement stands.
    fn condition(&self) -> String {
        let program = &self.story.program;
        let mut blocks = self.around.iter().skip(1).rev().map(|(pc, _)| *pc);
        let option =
            blocks.clone().find(|pc| matches!(program.statements[*pc].op, Op::Item { .. }));
        let words = option.or_else(|| blocks.next()).map_or("", |pc| self.words(pc));
        words.trim_start_matches("<<").trim_end_matches(">>").chars().take(120).collect()
    }

    fn add_links(&mut self, kind: LinkKind, target: Target, from: PlaceId) {
        /// A link to each node of a larger group would make the outline quadratic.
        const LINKED_NODES: usize = 64;
        let (program, label) = (&self.story.program, self.condition());
        let Target::Named(title, _) = target else { return };
        for node in program.titles[title].nodes.iter().take(LINKED_NODES) {
            let to = self.story.places()[program.nodes[*node].enter];
            self.outline.links.push(Link::new(kind, from, to).labelled(&label));
        }
    }

    fn add_action(&mut self, text: program::Text, place: PlaceId) {
        let program = &self.story.program;
        let is_action = |name: &&str| *name != text::WAIT && self.catalog.command(name).is_none();
        let Some(name) = text::command_name(program, text).filter(is_action) else { return };
        let holes = vec![Value::written(text::HOLE); text.holes.range().len()];
        let words = Filled::of(program, text, &holes).words().into_iter().skip(1);
        let words =
            Vec::from_iter(words.map(|word| Some(word).filter(|it| !it.contains(text::HOLE))));
        let location = program.source.locate(text.span);
        let mut used = ActionUse::new(name, vec![Type::String; words.len()], place, location);
        used.words = Some(words);
        self.outline.actions.push(used);
    }
}
