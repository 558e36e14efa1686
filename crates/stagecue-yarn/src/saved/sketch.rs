//! A node as a row of short marks, one for each statement. Saves hold these, so their spelling stays.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::roster::Roster;
use super::sample;
use crate::program::{GroupKind, Node, NodeId, Op, Pc, Program, digest};
use crate::story::Compiled;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Node,
    Line,
    Choice,
    Option,
    LineGroup,
    Variant,
    Once,
    If,
    Command,
    Detour,
    Other,
}

const KINDS: [Kind; 11] = [
    Kind::Node,
    Kind::Line,
    Kind::Choice,
    Kind::Option,
    Kind::LineGroup,
    Kind::Variant,
    Kind::Once,
    Kind::If,
    Kind::Command,
    Kind::Detour,
    Kind::Other,
];

impl Kind {
    /// Whether its own words say too little, so that it is known by what it holds.
    pub(super) fn is_container(self) -> bool {
        matches!(self, Self::Choice | Self::LineGroup | Self::Once)
    }
}

/// How far one must look to find another statement that reads the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rarity {
    Repeated,
    OnlyInNode,
    OnlyInStory,
}

/// What two statements that read the same have in common.
pub(super) type Key = (Kind, u64);

#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub key: Key,
    pub depth: u16,
    pub rarity: Rarity,
}

const DIGITS: &[u8; 64] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_";
const HASH_BITS: u32 = 33;
/// The digits of a mark: 4 bits of kind, 2 of rarity, 9 of depth, and the hash.
pub(super) const MARK_LENGTH: usize = 8;

impl Mark {
    pub(super) fn kind(self) -> Kind {
        self.key.0
    }

    pub(super) fn write(self, text: &mut String) {
        let head = (self.kind() as u64) << 11 | (self.rarity as u64) << 9 | u64::from(self.depth);
        let bits = head << HASH_BITS | self.key.1;
        let digit = |place| char::from(DIGITS[(bits >> (6 * place)) as usize & 63]);
        text.extend((0..MARK_LENGTH).rev().map(digit));
    }

    pub(super) fn read(digits: &[u8]) -> Option<Self> {
        let add =
            |bits: u64, digit| Some(bits << 6 | DIGITS.iter().position(|it| it == digit)? as u64);
        let bits = digits.iter().try_fold(0, add).filter(|_| digits.len() == MARK_LENGTH)?;
        let head = (bits >> HASH_BITS) as usize;
        let rarities = [Rarity::Repeated, Rarity::OnlyInNode, Rarity::OnlyInStory];
        Some(Self {
            key: (*KINDS.get(head >> 11)?, bits & ((1 << HASH_BITS) - 1)),
            rarity: *rarities.get(head >> 9 & 3)?,
            depth: head as u16 & 511,
        })
    }
}

#[derive(Debug)]
pub(super) struct Sketch {
    pub marks: Vec<Mark>,
    pub statements: Vec<Pc>,
    pub written: String,
    /// The numbers of the statements that have a `once`.
    pub onces: Vec<usize>,
    /// Of its content, whatever its title is and the other nodes hold.
    pub digest: String,
    pub sample: String,
    /// The number of the one statement that has each key.
    numbers: OnceCell<HashMap<Key, Option<usize>>>,
}

impl Sketch {
    pub(super) fn number_of(&self, pc: Pc) -> usize {
        self.statements.partition_point(|it| *it < pc)
    }

    /// The statement that `old[at]` is, if nothing has changed between the nearest marks on either
    /// side of it that stand once in both. It looks `reach` marks each way.
    pub(super) fn undisturbed(&self, old: &[Mark], at: usize, reach: usize) -> Option<Pc> {
        let key = |mark: &Mark| mark.key;
        let numbers =
            self.numbers.get_or_init(|| sole_owners(self.marks.iter().map(key).enumerate()));
        let anchor = |at: usize| {
            let is_telling = old[at].rarity != Rarity::Repeated && !old[at].kind().is_container();
            Some(at).filter(|_| is_telling).zip(*numbers.get(&old[at].key)?)
        };
        let first = (0..=at).rev().take(reach).find_map(anchor)?;
        let last = (at..old.len()).take(reach).find_map(anchor)?;
        let (was, is) = (&old[first.0..=last.0], self.marks.get(first.1..=last.1)?);
        was.iter().map(key).eq(is.iter().map(key)).then(|| self.statements[first.1 + at - first.0])
    }
}

/// Each is worked out when a save first needs it.
#[derive(Debug)]
pub(crate) struct Sketches {
    nodes: Vec<OnceCell<Box<Sketch>>>,
    /// For a key that several statements have, `None`.
    sole_owners: OnceCell<HashMap<Key, Option<Pc>>>,
    roster: OnceCell<Roster>,
    sample: OnceCell<String>,
}

impl Sketches {
    pub(crate) fn for_program(program: &Program) -> Self {
        Self {
            nodes: program.nodes.iter().map(|_| OnceCell::new()).collect(),
            sole_owners: OnceCell::new(),
            roster: OnceCell::new(),
            sample: OnceCell::new(),
        }
    }

    fn of(&self, program: &Program, id: NodeId) -> &Sketch {
        self.nodes[id].get_or_init(|| {
            let node = &program.nodes[id];
            let keyed: Vec<_> =
                keyed(program, node.enter.index()..node.leave.index() + 1).collect();
            let in_node = sole_owners(keyed.iter().copied());
            let (mut marks, mut written, mut content) = (Vec::new(), String::new(), String::new());
            for &(pc, key) in &keyed {
                let rarity = match in_node[&key] {
                    None => Rarity::Repeated,
                    Some(_) if self.sole_owner(program, key).is_some() => Rarity::OnlyInStory,
                    Some(_) => Rarity::OnlyInNode,
                };
                let mark = Mark { key, depth: program.statements[pc].depth, rarity };
                mark.write(&mut written);
                if pc != node.enter {
                    Mark { rarity: Rarity::Repeated, ..mark }.write(&mut content);
                }
                marks.push(mark);
            }
            let statements: Vec<_> = keyed.into_iter().map(|(pc, _)| pc).collect();
            let onces =
                (0..statements.len()).filter(|at| program.is_once(statements[*at])).collect();
            let unique = marks.iter().filter(|mark| mark.rarity == Rarity::OnlyInStory);
            Box::new(Sketch {
                sample: sample::take(unique.map(|mark| mark.key), sample::OF_A_NODE),
                marks,
                statements,
                written,
                onces,
                digest: format!("{:x}", digest(when(program, node).chain([&*content]))),
                numbers: OnceCell::new(),
            })
        })
    }

    /// The one statement of the story that has this key.
    fn sole_owner(&self, program: &Program, key: Key) -> Option<Pc> {
        *self.owners(program).get(&key)?
    }

    fn owners(&self, program: &Program) -> &HashMap<Key, Option<Pc>> {
        self.sole_owners.get_or_init(|| sole_owners(keyed(program, 0..program.statements.len())))
    }
}

pub(super) fn sole_owners<K: Eq + std::hash::Hash, T>(
    keyed: impl Iterator<Item = (T, K)>,
) -> HashMap<K, Option<T>> {
    let mut owners = HashMap::new();
    for (owner, key) in keyed {
        owners.entry(key).and_modify(|it| *it = None).or_insert(Some(owner));
    }
    owners
}

pub(super) fn kind_of(op: Op) -> Option<Kind> {
    Some(match op {
        Op::Goto(_) => return None,
        Op::Enter => Kind::Node,
        Op::Say(_) => Kind::Line,
        Op::Group { kind: GroupKind::Options, .. } => Kind::Choice,
        Op::Group { kind: GroupKind::Lines, .. } => Kind::LineGroup,
        Op::Item { kind: GroupKind::Options, .. } => Kind::Option,
        Op::Item { kind: GroupKind::Lines, .. } => Kind::Variant,
        Op::Test { guard, .. } if guard.once => Kind::Once,
        Op::Test { .. } => Kind::If,
        Op::Command(_) => Kind::Command,
        Op::Detour(_) => Kind::Detour,
        Op::Set(..) | Op::Call(_) | Op::Jump(_) | Op::Return | Op::Stop | Op::Leave => Kind::Other,
    })
}

fn when<'a>(program: &'a Program, node: &'a Node) -> impl Iterator<Item = &'a str> {
    program.headers(node).filter(|(key, _)| *key == "when").map(|(_, value)| value)
}

fn keyed(program: &Program, range: std::ops::Range<usize>) -> impl Iterator<Item = (Pc, Key)> {
    range.map(Pc::at).filter_map(|pc| {
        let statement = &program.statements[pc];
        let kind = kind_of(statement.op)?;
        let hash = match program.line_at(pc) {
            Some(line) => line.digest,
            None if kind.is_container() => 0,
            None if kind == Kind::Node => {
                let node = program.node_at(pc);
                digest([&*program.titles[node.title].name].into_iter().chain(when(program, node)))
            }
            None => digest(program.source[statement.span].split_whitespace()),
        };
        Some((pc, (kind, (hash ^ hash >> HASH_BITS) & ((1 << HASH_BITS) - 1))))
    })
}

impl Compiled {
    pub(super) fn sketch(&self, node: NodeId) -> &Sketch {
        self.sketches.of(&self.program, node)
    }

    pub(super) fn sample(&self) -> &str {
        self.sketches.sample.get_or_init(|| {
            let owners = self.sketches.owners(&self.program).iter();
            sample::take(owners.filter_map(|(key, pc)| pc.and(Some(*key))), sample::OF_A_STORY)
        })
    }

    pub(super) fn roster(&self) -> &Roster {
        self.sketches.roster.get_or_init(|| Roster::of(&self.program))
    }

    pub(super) fn sole_owner(&self, key: Key) -> Option<Pc> {
        self.sketches.sole_owner(&self.program, key)
    }
}
