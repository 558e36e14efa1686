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
use crate::format::expr::{Printer, escape_braces};
use crate::program::{Detail, Formula, GraphId, Library, Op, Operand, Program, Task};

/// As much of an expression as a translator is shown.
const EXPRESSION_BYTES: usize = 400;

pub(super) struct Gatherer<'a> {
    library: &'a Library,
    assignments: OnceCell<Assignments<'a>>,
    /// The string variables that some text shows as they are.
    shown: HashSet<Holder<'a>>,
    /// The variables that have been followed to a speaker or a variant.
    followed: HashSet<(Holder<'a>, &'static str)>,
}

impl<'a> Gatherer<'a> {
    pub(super) fn new(library: &'a Library) -> Self {
        let (assignments, shown, followed) = Default::default();
        Self { library, assignments, shown, followed }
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
                        format!("value-{}", index + 1),
                        expression,
                    ));
                }
            }
        }
        holes(graph, block.get("speaker"))
            .into_iter()
            .for_each(|hole| _ = self.note_shown(id, hole));
        outline.texts.push(text);
        self.add_speaker(id, block, outline);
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
        if speaker.is_empty() {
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
                if let Some(holder) = holder.filter(|it| shown.remove(it)) {
                    let held = self.assignments().held_by(holder);
                    declared.words.extend(held.literals.iter().filter_map(|it| self.word(it)));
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
            let mut line = Line::new(template(program, &say.text));
            line.id = program.cue_id(node);
            if let Some(Operand::Literal(name)) = &say.speaker {
                line.speaker = Some(name.to_string());
            }
            line.variant = say.variant.as_ref().map(|variant| template(program, variant));
            line.tags = say.tags.iter().map(|tag| tag.to_string()).collect();
            Some(line.into())
        }
        Task::Choice(choice) => {
            let options = choice.options.iter();
            let mut cue: Choice =
                options.map(|option| (&option.key, template(program, &option.text))).collect();
            for (shown, option) in cue.options.iter_mut().zip(&choice.options) {
                shown.tags.clone_from(&option.tags);
            }
            cue.id = program.cue_id(node);
            cue.prompt = choice.prompt.as_ref().map(|prompt| template(program, prompt));
            Some(cue.into())
        }
        _ => None,
    }
}

/// The text with `{name}` for each value, by the name that a run gives it.
fn template(program: &Program, text: &Operand) -> String {
    let hole = |index, input| format!("{{{}}}", program.arg_name(input, index));
    if let Operand::Pull(block) = text
        && let Op::Formula(Formula { detail: Detail::Pieces(pieces), inputs, .. }) =
            &program.ops[block.index()]
    {
        let mut holes = inputs.iter().enumerate().map(|(index, input)| hole(index, input));
        let mut filled = |piece| escape_braces(piece) + &holes.next().unwrap_or_default();
        return pieces.iter().map(|piece| filled(piece)).collect();
    }
    match text {
        Operand::Literal(literal) => escape_braces(&literal.to_string()),
        computed => hole(0, computed),
    }
}
