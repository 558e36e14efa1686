//! What a story's lines and choices say, who says them, and which words reach them through variables.

use std::cell::OnceCell;

use foldhash::HashSet;
use stagecue::{Choice, Line};
use stagecue_story::{Declaration, Meaning, Outline, SpeakerUse, Text, Word, Words};

use crate::catalog::{Kind, Pure};
use crate::check::assignments::{Assignments, Holder, Literal};
use crate::document::graph::Graph;
use crate::document::renames::Named;
use crate::document::{Block, BlockId, Cell};
use crate::format::expr::Printer;
use crate::program::{GraphId, Library, Operand, Program, SPEAKER_VALUE, TEXT_VALUE, Task};

/// As much of an expression as a translator is shown.
const EXPRESSION_BYTES: usize = 400;

pub(super) struct Gatherer<'a> {
    library: &'a Library,
    assignments: OnceCell<Assignments<'a>>,
    /// The string variables that some text shows as they are.
    shown: HashSet<Holder<'a>>,
    /// The variables that are all of some speaker's name.
    speaking: HashSet<Holder<'a>>,
    /// The variables that have been followed to a speaker or a variant.
    followed: HashSet<(Holder<'a>, &'static str)>,
}

impl<'a> Gatherer<'a> {
    pub(super) fn new(library: &'a Library) -> Self {
        let (assignments, shown, speaking, followed) = Default::default();
        Self { library, assignments, shown, speaking, followed }
    }

    fn assignments(&self) -> &Assignments<'a> {
        self.assignments
            .get_or_init(|| Assignments::of(self.library.programs.iter().map(|it| &it.graph)))
    }

    /// Adds the text of a node, if it has one.
    pub(super) fn add(&mut self, id: GraphId, node: BlockId, outline: &mut Outline) {
        let (program, place) = (&self.library[id], self.library.place(id, node));
        let Some(words) = words(program, node) else { return };
        let (graph, block) = (&program.graph, &program.graph.script[node]);
        let mut text = Text::new(words, place, outline.places[place.index()].location.clone());
        text.notes.extend(block.noted().filter(|it| !it.starts_with("allow(")).map(str::to_owned));
        let options = program.choice(node).into_iter().flat_map(|it| &it.options).zip(block.rows());
        let options = options.map(|(option, row)| (Some(&*option.key), row.get("text")));
        for (option, cell) in
            [(None, block.get("text")), (None, block.get("prompt"))].into_iter().chain(options)
        {
            for (index, hole) in holes(graph, cell).into_iter().enumerate() {
                if !self.note_shown(id, hole) {
                    let expression =
                        Printer::brief(&graph.script, EXPRESSION_BYTES).expression(hole);
                    text.meanings.push(Meaning::new(
                        option,
                        format!("{TEXT_VALUE}-{}", index + 1),
                        expression,
                    ));
                }
            }
        }
        if let (Task::Say(say), _) = program.node(node) {
            text.speakers.extend(say.own_names.iter().map(ToString::to_string));
            self.note_speaker(id, block.get("speaker"));
        }
        Self::add_earlier_names(program, node, &mut text);
        outline.texts.push(text);
        self.add_speaker(id, block, outline);
    }

    /// Under its own `was` and its file's, and as it was before it was converted or given ids.
    fn add_earlier_names(program: &Program, node: BlockId, text: &mut Text) {
        let (graph, script) = (&program.graph, &program.graph.script);
        let Some(name) = script[node].name.as_deref() else { return };
        let earlier = |named| script.renames.of(named).iter().map(|it| it.text.clone());
        let stem = graph.path.rsplit_once('.').map_or(&*graph.path, |(stem, _)| stem);
        let unconverted = ["json", "jsonc", "c11r"].map(|extension| format!("{stem}.{extension}"));
        let unconverted = unconverted.into_iter().filter(|path| *path != graph.path);
        for path in [graph.path.clone()].into_iter().chain(earlier(Named::File)).chain(unconverted)
        {
            let names = [name.to_owned()].into_iter().chain(earlier(Named::Node(node)));
            text.earlier_ids.extend(names.map(|name| format!("{path}#{name}")));
        }
        text.earlier_ids.remove(0);
        let options = program
            .choice(node)
            .into_iter()
            .flat_map(|it| it.options.iter().zip(graph.made_up_keys(node)));
        for (index, (option, (content, twin))) in options.enumerate() {
            let made_up = format!("#{}.{twin}", String::from(content));
            let keys = earlier(Named::Option(node, index))
                .chain([made_up])
                .filter(|key| *key != option.key);
            text.earlier_keys.extend(keys.map(|key| (option.key.clone(), key)));
        }
    }

    fn note_speaker(&mut self, id: GraphId, speaker: &'a Cell) {
        let graph = &self.library[id].graph;
        match graph.variable_in(speaker) {
            Some(name) => self.speaking.extend(self.assignments().holder(id.0, name)),
            None => {
                holes(graph, speaker).into_iter().for_each(|hole| _ = self.note_shown(id, hole))
            }
        }
    }

    /// Tells whether the hole has a bare variable.
    fn note_shown(&mut self, id: GraphId, hole: &'a Cell) -> bool {
        let graph = &self.library[id].graph;
        let Some(name) = graph.variable_in(hole) else { return false };
        if graph.type_of(hole) == stagecue_story::Type::String
            && let Some(holder) = self.assignments().holder(id.0, name)
        {
            self.shown.insert(holder);
        }
        true
    }

    fn add_speaker(&mut self, id: GraphId, block: &Block, outline: &mut Outline) {
        let graph = &self.library[id].graph;
        let word = |cell: &Cell| Some(Word::new(cell.word()?, graph.source.locate(cell.span)));
        let (speaker, variant) = (block.get("speaker"), block.get("variant"));
        if speaker.is_empty() && variant.is_empty() {
            return;
        }
        outline.speakers.push(SpeakerUse::new(word(speaker), word(variant)));
        for (field, cell) in [("speaker", speaker), ("variant", variant)]
            .into_iter()
            .filter(|it| it.1.pulls().is_some())
        {
            let holder = self.assignments().read_by(id.0, cell);
            let Some(holder) = holder.filter(|it| self.followed.insert((*it, field))) else {
                continue;
            };
            let held = self.assignments().held_by(holder);
            // The player may change a name, but not a variant.
            let default = held.default.filter(|_| field == "variant");
            for word in held.literals.iter().chain(&default).filter_map(|it| self.word(it)) {
                outline.speakers.push(match field {
                    "speaker" => SpeakerUse::indirect(Some(word), None),
                    _ => SpeakerUse::indirect(None, Some(word)),
                });
            }
        }
    }

    fn word(&self, literal: &Literal<'_>) -> Option<Word> {
        let text = literal.value.as_str().filter(|text| text.contains(char::is_alphabetic))?;
        Some(Word::new(
            text,
            self.library.programs[literal.graph].graph.source.locate(literal.span),
        ))
    }

    pub(super) fn add_variables(mut self, outline: &mut Outline) {
        let mut shown = std::mem::take(&mut self.shown);
        for (at, Program { graph, .. }) in self.library.programs.iter().enumerate() {
            for (index, variable) in graph.script.variables.iter().enumerate() {
                let mut declared = Declaration::new(&variable.name);
                declared.was.extend(
                    graph
                        .script
                        .renames
                        .of(Named::Variable(index))
                        .iter()
                        .map(|it| it.text.clone()),
                );
                let holder = self.assignments.get().and_then(|it| it.holder(at, &variable.name));
                if let Some(holder) =
                    holder.filter(|it| shown.contains(it) || self.speaking.contains(it))
                {
                    let held = self.assignments().held_by(holder);
                    if shown.remove(&holder) {
                        declared.words.extend(held.literals.iter().filter_map(|it| self.word(it)));
                    }
                    declared.default_word = held.default.and_then(|it| self.word(&it));
                }
                outline.variables.push(declared);
            }
        }
    }
}

/// The expressions in a text.
fn holes<'a>(graph: &'a Graph, text: &'a Cell) -> Vec<&'a Cell> {
    match text.pulls().map(|output| &graph.script[output.block]) {
        Some(source) if matches!(source.kind(), Kind::Pure(Pure::Text)) => {
            source.rows().map(|row| row.get("value")).collect()
        }
        Some(_) => vec![text],
        None => Vec::new(),
    }
}

fn words(program: &Program, node: BlockId) -> Option<Words> {
    match program.node(node).0 {
        Task::Say(say) => {
            let mut line = Line::new(program.template(&say.text, TEXT_VALUE));
            line.id = program.cue_id(node);
            match &say.speaker {
                Some(Operand::Literal(name)) => line.speaker = Some(name.to_string()),
                Some(computed) => {
                    line.note_speaker_template(program.template(computed, SPEAKER_VALUE))
                }
                None => {}
            }
            line.variant =
                say.variant.as_ref().map(|variant| program.template(variant, TEXT_VALUE));
            line.tags = say.tags.iter().map(|tag| tag.to_string()).collect();
            Some(line.into())
        }
        Task::Choice(choice) => {
            let options = choice.options.iter();
            let mut cue: Choice = options
                .map(|option| (&option.key, program.template(&option.text, TEXT_VALUE)))
                .collect();
            for (shown, option) in cue.options.iter_mut().zip(&choice.options) {
                shown.tags.clone_from(&option.tags);
            }
            cue.id = program.cue_id(node);
            cue.prompt = choice.prompt.as_ref().map(|prompt| program.template(prompt, TEXT_VALUE));
            Some(cue.into())
        }
        _ => None,
    }
}
