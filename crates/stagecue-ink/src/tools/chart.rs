//! The places of a story that a probe reports: its knots, stitches, options and lines.

use std::collections::{HashMap, HashSet};

use stagecue_story::PlaceId;

use super::horizons;
use crate::export::{ContainerId, ExternalId, Op, Pc, Program, Shape, Table};
use crate::machine::Horizons;

pub(crate) struct Chart {
    /// By [`PlaceId`]. The story's opening is the first.
    pub(super) spots: Vec<Spot>,
    /// The latest place that a run must have passed to come to each instruction.
    places: Table<Pc, PlaceId>,
    /// The knots that it has places in.
    pub(super) knots: Vec<ContainerId>,
    pub(super) horizons: Horizons,
}

pub(super) struct Spot {
    pub what: What,
    /// Its first instruction.
    pub start: Pc,
    pub parent: Option<PlaceId>,
}

#[derive(Clone, Copy)]
pub(super) enum What {
    Section(ContainerId),
    /// With its [`Op::Offer`]. A run is here once it has been picked.
    Option(Pc),
    /// Words, or a value that is shown. Those of one written line have the same number.
    Words {
        line: usize,
        begins_line: bool,
    },
}

/// What holds within one container.
#[derive(Clone, Copy)]
struct Scope {
    /// The section or option that it is in.
    base: PlaceId,
    current: PlaceId,
    /// Whether the line has begun, and whether `current` is its place in this container.
    is_line_open: bool,
    has_words: bool,
    /// Above 0, text is an operand.
    expression_depth: usize,
}

struct Surveyor<'a> {
    program: &'a Program,
    spots: Vec<Spot>,
    offers_by_body: HashMap<ContainerId, Pc>,
    outer: Vec<Scope>,
    scope: Scope,
    line: usize,
    in_tag: bool,
    is_glued: bool,
}

impl Chart {
    /// An ink function that stands in for one that the game `supplies` is no part of the story.
    pub(crate) fn new(program: &Program, supplies: impl Fn(ExternalId) -> bool) -> Self {
        let supplied = program.externals.iter().filter(|(id, _)| supplies(*id));
        let replaced = HashSet::<_>::from_iter(supplied.filter_map(|(_, it)| it.fallback));
        let knots = Vec::from_iter(program.knots().filter(|knot| !replaced.contains(knot)));
        let opening = PlaceId::new(0);
        let mut places = program.ops.map(|_| opening);
        let mut surveyor = Surveyor {
            program,
            spots: Vec::new(),
            offers_by_body: HashMap::new(),
            outer: Vec::new(),
            scope: Scope::at(opening),
            line: 0,
            in_tag: false,
            is_glued: false,
        };
        for pc in knots.iter().flat_map(|knot| program.walk(*knot)) {
            places[pc] = surveyor.note(pc);
        }
        Self { spots: surveyor.spots, places, knots, horizons: horizons::of(program) }
    }

    pub(crate) fn place_at(&self, pc: Pc) -> PlaceId {
        self.places[pc]
    }

    /// A place, and then each that it is a part of.
    pub(super) fn ancestry(&self, place: PlaceId) -> impl Iterator<Item = (PlaceId, &Spot)> {
        let spot = |place: PlaceId| (place, &self.spots[place.index()]);
        std::iter::successors(Some(spot(place)), move |(_, inner)| inner.parent.map(spot))
    }
}

impl Scope {
    fn at(base: PlaceId) -> Self {
        Self { base, current: base, is_line_open: false, has_words: false, expression_depth: 0 }
    }
}

impl Surveyor<'_> {
    fn note(&mut self, pc: Pc) -> PlaceId {
        let (op, scope) = (self.program.ops[pc], &mut self.scope);
        match op {
            Op::Enter(container) => self.enter(container),
            Op::Leave(_) | Op::RunOut => return self.leave(pc),
            Op::Offer { body, .. } => drop(self.offers_by_body.insert(body, pc)),
            Op::BeginExpression => scope.expression_depth += 1,
            Op::EndExpression => scope.expression_depth = scope.expression_depth.saturating_sub(1),
            Op::BeginTag | Op::EndTag => self.in_tag = op == Op::BeginTag,
            _ if self.in_tag || scope.expression_depth > usize::from(op == Op::Print) => {}
            Op::Glue => (self.is_glued, scope.is_line_open) = (true, true),
            Op::Text(_, Shape::Words) | Op::Print => self.words(pc),
            Op::Text(_, Shape::Mixed) => {
                self.words(pc);
                self.line_break();
            }
            Op::Text(_, Shape::LineBreak) => self.line_break(),
            _ => {}
        }
        self.scope.current
    }

    fn add(&mut self, what: What, start: Pc, parent: Option<PlaceId>) -> PlaceId {
        self.spots.push(Spot { what, start, parent });
        PlaceId::new(self.spots.len() - 1)
    }

    fn words(&mut self, pc: Pc) {
        if !self.scope.has_words {
            let what = What::Words { line: self.line, begins_line: !self.scope.is_line_open };
            self.scope.current = self.add(what, pc, Some(self.scope.base));
        }
        (self.scope.is_line_open, self.scope.has_words, self.is_glued) = (true, true, false);
    }

    fn line_break(&mut self) {
        (self.scope.is_line_open, self.scope.has_words) = (self.is_glued, false);
        self.line += usize::from(!self.is_glued);
    }

    fn enter(&mut self, id: ContainerId) {
        let (program, Scope { base, current, .. }) = (self.program, self.scope);
        let (start, is_knot) = (program.start_of(id), program.containers[id].knot == id);
        self.outer.push(self.scope);
        let offer = self.offers_by_body.get(&id).map(|pc| (*pc, program.ops[*pc]));
        self.scope = match offer {
            _ if is_knot || program.is_section(id) => {
                Scope::at(self.add(What::Section(id), start, (!is_knot).then_some(base)))
            }
            // It is there for when all else is used up, so it is no fault if that never happens.
            Some((_, Op::Offer { flags, .. })) if flags.is_fallback() => Scope::at(base),
            Some((offer, Op::Offer { flags, .. })) => {
                let scope = Scope::at(self.add(What::Option(offer), start, Some(base)));
                Scope { is_line_open: flags.has_opening(), has_words: flags.has_opening(), ..scope }
            }
            _ if program.is_opening(id) => Scope { expression_depth: 1, ..Scope::at(current) },
            // A divert can lead here past all that comes before.
            _ if is_gather(program, id) => Scope::at(base),
            _ => {
                self.scope.has_words = false;
                return;
            }
        };
        (self.is_glued, self.line) = (false, self.line + 1);
    }

    fn leave(&mut self, pc: Pc) -> PlaceId {
        let (last, id) = (self.scope.current, self.program.owner(pc));
        self.scope = self.outer.pop().unwrap_or(self.scope);
        if self.program.containers[id].is_inline && is_gather(self.program, id) {
            self.scope = Scope::at(self.scope.base);
        }
        last
    }
}

fn is_gather(program: &Program, container: ContainerId) -> bool {
    program.has_writers_name(container) || program.name_of(container).starts_with("g-")
}
