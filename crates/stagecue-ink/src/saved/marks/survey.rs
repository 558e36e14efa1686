//! One walk over a knot, which notes the clues to everything that a save can name in it.

use std::collections::{BTreeMap, HashMap};

use super::clue::{Clue, Gist};
use crate::export::{ContainerId, DivertKind, Op, Pc, Program, Shape};

/// How many ways there are to know a landmark by: what it says, and that with its surroundings,
/// with the landmark before it, and with the one after.
pub(super) const LANDMARK_WAYS: usize = 4;
pub(super) const COUNTED_WAYS: usize = 6;

/// How many instructions tell one body or sequence from another. It keeps the walk linear.
const SAMPLE: usize = 128;

pub(super) struct Findings {
    /// The line breaks, calls, options and ends that a run can stand at, in the order of the code.
    pub landmarks: Vec<(Pc, [Clue; LANDMARK_WAYS])>,
    /// The bodies of options, and the sequences, which have only their position for a name.
    pub counted: Vec<(ContainerId, [Clue; COUNTED_WAYS])>,
    /// For each option, one clue to its text and its condition.
    pub options: BTreeMap<Pc, Clue>,
    /// The containers that the writer named.
    pub named: Vec<ContainerId>,
}

struct Landmark {
    pc: Pc,
    own: Gist,
    surroundings: Gist,
}

struct Counted {
    container: ContainerId,
    own: Gist,
    /// What tells it from another that says the same.
    detail: Gist,
    surroundings: Gist,
    previous: Gist,
    /// Two ways to know it by once it is reworded.
    essence: Gist,
    slot: Gist,
}

struct Survey<'a> {
    program: &'a Program,
    landmarks: Vec<Landmark>,
    counted: Vec<Counted>,
    options: BTreeMap<Pc, Clue>,
    named: Vec<ContainerId>,
    /// By body.
    labels: HashMap<ContainerId, Gist>,
    /// By weave, the position in `counted` of its latest option.
    latest_options: HashMap<Option<ContainerId>, usize>,
    /// For each open container: its stitch, and the option that it is under.
    surroundings: Vec<Gist>,
    /// What the line has shown so far, and the expression so far.
    words: Gist,
    expression: Gist,
    expression_depth: usize,
    in_tag: bool,
}

pub(super) fn survey(program: &Program, knot: ContainerId) -> Findings {
    let mut survey = Survey {
        program,
        landmarks: Vec::new(),
        counted: Vec::new(),
        options: BTreeMap::new(),
        named: Vec::new(),
        labels: HashMap::new(),
        latest_options: HashMap::new(),
        surroundings: Vec::new(),
        words: Gist::default(),
        expression: Gist::default(),
        expression_depth: 0,
        in_tag: false,
    };
    program.walk(knot).for_each(|pc| survey.note(pc));
    let Survey { landmarks, counted, options, named, .. } = survey;
    Findings {
        landmarks: landmark_clues(&landmarks),
        counted: counted_clues(&counted),
        options,
        named,
    }
}

fn landmark_clues(landmarks: &[Landmark]) -> Vec<(Pc, [Clue; LANDMARK_WAYS])> {
    let own_at = |index: usize| landmarks.get(index).map(|it| it.own).unwrap_or_default();
    let mut all = Vec::from_iter(landmarks.iter().enumerate().map(|(index, landmark)| {
        let Landmark { pc, own, surroundings } = *landmark;
        let (before, after) = (own_at(index.wrapping_sub(1)), own_at(index + 1));
        (pc, Clue::all([own, own.and(surroundings), own.and(before), own.and(after)]))
    }));
    all.sort_unstable_by_key(|(pc, _)| *pc);
    all
}

/// From the surest way to the least sure.
fn counted_clues(counted: &[Counted]) -> Vec<(ContainerId, [Clue; COUNTED_WAYS])> {
    let mut twins = HashMap::<Gist, u64>::new();
    let ranks = Vec::from_iter(counted.iter().map(|it| {
        let seen = twins.entry(it.own).or_default();
        *seen += 1;
        *seen
    }));
    let clues = |(it, rank): (&Counted, u64)| {
        let placed = it.own.and(it.surroundings);
        let ranked = it.own.number(rank).number(twins[&it.own]);
        let ways =
            [placed.and(it.detail), placed, it.own.and(it.previous), ranked, it.essence, it.slot];
        (it.container, Clue::all(ways.map(|way| way.text("counted"))))
    };
    counted.iter().zip(ranks).map(clues).collect()
}

impl Survey<'_> {
    fn note(&mut self, pc: Pc) {
        let program = self.program;
        match program.ops[pc] {
            Op::Enter(container) => self.enter(container),
            Op::Leave(_) | Op::RunOut => self.leave(pc),
            Op::BeginTag | Op::EndTag => self.in_tag = program.ops[pc] == Op::BeginTag,
            Op::BeginExpression => {
                if self.expression_depth == 0 {
                    self.expression = Gist::default();
                }
                self.expression_depth += 1;
            }
            Op::EndExpression => self.expression_depth = self.expression_depth.saturating_sub(1),
            Op::Offer { body, .. } => self.option(pc, body),
            Op::External { function, .. } => self.call(pc, &program.externals[function].name),
            Op::Divert { to, kind, .. } if self.comes_back(pc, kind) => {
                self.call(pc, program.name_of(program.owner(to)));
            }
            Op::DivertVia { variable, kind, .. } if self.comes_back(pc, kind) => {
                self.call(pc, &program.names[variable]);
            }
            _ if self.in_tag => {}
            Op::Print if self.expression_depth <= 1 => self.words = self.words.and(self.expression),
            op if self.expression_depth > 0 => self.expression = self.token(self.expression, op),
            Op::Text(_, Shape::Blank) => {}
            Op::Text(text, Shape::Words) => self.words = self.words.text(program.text(text).trim()),
            Op::Text(text, shape) => {
                let words = std::mem::take(&mut self.words);
                if shape == Shape::Mixed || !words.is_empty() {
                    self.landmark(pc, words.text(program.text(text)));
                }
            }
            Op::Done | Op::End if !self.words.is_empty() => {
                self.landmark(pc, self.words.text("end"))
            }
            _ => {}
        }
    }

    fn comes_back(&self, pc: Pc, kind: DivertKind) -> bool {
        kind != DivertKind::Jump || self.program.ops[pc.previous()] == Op::Thread
    }

    /// Adds what the writer wrote, and nothing that an edit elsewhere would change.
    fn token(&self, gist: Gist, op: Op) -> Gist {
        let program = self.program;
        match op {
            Op::Text(text, Shape::Words) => gist.text(program.text(text).trim()),
            Op::Load(name) | Op::Reference(name) | Op::Store(name) => {
                gist.text(&program.names[name])
            }
            Op::Int(value) => gist.number(value.cast_unsigned().into()),
            Op::Float(value) => gist.number(value.to_bits().into()),
            Op::Bool(value) => gist.number(value.into()),
            Op::Unary(operator) => gist.text(operator.name()),
            Op::Binary(operator) => gist.text(operator.name()),
            Op::Divert { to, .. } if program.has_writers_name(program.owner(to)) => {
                let is_by_name = to == program.start_of(program.owner(to));
                if is_by_name { gist.text(program.name_of(program.owner(to))) } else { gist }
            }
            Op::End => gist.text("end"),
            _ => gist,
        }
    }

    fn surroundings(&self) -> Gist {
        self.surroundings.last().copied().unwrap_or_default()
    }

    fn landmark(&mut self, pc: Pc, own: Gist) {
        self.landmarks.push(Landmark { pc, own, surroundings: self.surroundings() });
    }

    fn enter(&mut self, id: ContainerId) {
        let program = self.program;
        let name = Gist::of(program.name_of(id));
        let label = self.labels.get(&id).copied();
        let surroundings = match label {
            Some(label) => self.surroundings().and(label),
            None if program.is_section(id) => name,
            None => self.surroundings(),
        };
        self.surroundings.push(surroundings);
        if program.has_writers_name(id) {
            self.named.push(id);
            self.landmark(program.containers[id].enter, name.text("start"));
        }
        if let Some(label) = label {
            (self.words, self.expression_depth) = (label, 0);
        } else if program.has_writers_name(id) || program.name_of(id).starts_with("g-") {
            (self.words, self.expression_depth) = (Gist::default(), 0);
        } else if program.is_opening(id) {
            self.expression_depth += 1;
        } else if program.elements(id).iter().any(|it| program.ops[*it] == Op::EarlierVisits) {
            self.sequence(id);
        }
    }

    fn leave(&mut self, pc: Pc) {
        let (program, id) = (self.program, self.program.owner(pc));
        if program.is_opening(id) {
            self.expression_depth = self.expression_depth.saturating_sub(1);
        } else if self.labels.contains_key(&id) || program.has_writers_name(id) {
            self.words = Gist::default();
        }
        // A line that is glued to a choice is shown from where its weave runs out.
        let has_choice = program
            .elements(id)
            .last()
            .is_some_and(|last| matches!(program.ops[*last], Op::Enter(_) | Op::Offer { .. }));
        if program.ops[pc] == Op::RunOut && has_choice {
            self.landmark(pc, self.surroundings().text("out"));
        }
        self.surroundings.pop();
    }

    fn call(&mut self, pc: Pc, name: &str) {
        // What is still to be computed with its result lies in the save, and must fit.
        let is_operand = self.expression_depth > 0;
        let own = if is_operand { self.expression } else { Gist::default() }.text(name);
        self.landmark(pc, own.text("call"));
        self.expression = own;
        // `~ f()` has a line break of its own, which ends the last line that `f` shows.
        if self.program.ops[pc.next()] == Op::Pop {
            self.words = self.words.and(own);
        }
    }

    fn option(&mut self, pc: Pc, body: ContainerId) {
        let program = self.program;
        let (first, last) = (program.containers[body].enter, program.containers[body].last);
        let ops = first.until(last).map(|pc| program.ops[pc]).take(SAMPLE);
        let ops = ops.take_while(|op| !matches!(op, Op::Offer { .. }));
        let detail = ops.fold(Gist::of("body"), |gist, op| self.token(gist, op));
        let own = Gist::of("option").text(&program.option_label(pc).text);
        let surroundings = self.surroundings();
        let code = program.option_start(pc).until(pc).take(SAMPLE).map(|pc| program.ops[pc]);
        let [clue] = Clue::all([code.fold(own, |gist, op| self.token(gist, op))]);
        self.options.insert(pc, clue);
        self.labels.insert(body, own);
        self.landmark(pc, own);

        let earlier =
            self.latest_options.insert(program.containers[body].parent, self.counted.len());
        let previous = earlier.map_or(surroundings, |earlier| {
            let earlier = &mut self.counted[earlier];
            earlier.slot = earlier.slot.and(own);
            earlier.own
        });
        let (essence, slot) = (detail.and(surroundings), detail.and(previous));
        let container = body;
        self.counted.push(Counted {
            container,
            own,
            detail,
            surroundings,
            previous,
            essence,
            slot,
        });
    }

    fn sequence(&mut self, container: ContainerId) {
        let program = self.program;
        let parts = program.children(container).iter().flat_map(|part| program.walk(*part));
        let tokens = parts.take(SAMPLE).map(|pc| self.token(Gist::default(), program.ops[pc]));
        let mut tokens = tokens.filter(|token| !token.is_empty());
        let first = Gist::of("sequence").and(tokens.next().unwrap_or_default());
        let own = tokens.fold(first, Gist::and);
        let (detail, surroundings) = (self.words, self.surroundings());
        let previous = self.landmarks.last().map(|it| it.own).unwrap_or_default().and(detail);
        let (essence, slot) = (first.and(surroundings), previous.and(surroundings));
        self.counted.push(Counted {
            container,
            own,
            detail,
            surroundings,
            previous,
            essence,
            slot,
        });
    }
}
