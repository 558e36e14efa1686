//! Reading an export, and all that there is to know of it before it runs.

mod containers;
mod digest;
mod error;
mod ids;
mod instruction;
mod lists;
mod options;
mod read;

use std::fmt::Display;
use std::ops::RangeInclusive;

use self::containers::Container;
pub(crate) use self::containers::Found;
pub use self::error::LoadError;
pub(crate) use self::error::Refusal;
use self::ids::LiteralId;
pub(crate) use self::ids::{ContainerId, CounterId, ExternalId, Id, NameId, Pc, Table};
use self::instruction::Text;
pub(crate) use self::instruction::{
    BLANKS, Binary, CallKind, DivertKind, OfferFlags, Op, Shape, Unary,
};
pub(crate) use self::lists::{Item, List, Lists};

const VERSIONS: RangeInclusive<i32> = 18..=21;

/// Many times the largest published story, and small enough for 32-bit positions.
const LARGEST_EXPORT: usize = 256 << 20;

/// An export as flat code, with every path and name looked up.
#[derive(Debug, Default)]
pub(crate) struct Program {
    /// The export, and after it those of its strings that had escapes.
    text: String,
    pub ops: Table<Pc, Op>,
    sites: Table<Pc, Site>,
    pub containers: Table<ContainerId, Container>,
    elements: Vec<Pc>,
    children: Vec<ContainerId>,
    pub counters: Table<CounterId, ContainerId>,
    pub names: Table<NameId, Box<str>>,
    /// The first name that is not a global's.
    pub globals_end: NameId,
    /// The compiler's temporary for coming back from the text that an option shares with its body.
    pub option_return: Option<NameId>,
    pub externals: Table<ExternalId, External>,
    pub lists: Lists,
    pub literals: Table<LiteralId, List>,
    pub uses: Uses,
}

/// Where an instruction is written.
#[derive(Debug)]
struct Site {
    owner: ContainerId,
    offset: u32,
}

#[derive(Debug)]
pub(crate) struct External {
    pub name: Box<str>,
    /// The ink function of the same name.
    pub fallback: Option<ContainerId>,
}

/// What a story can tell. A save leaves out the history that it cannot.
#[derive(Debug, Default)]
pub(crate) struct Uses {
    pub turns: bool,
    pub turns_since: bool,
    pub seed: bool,
    /// The order in which list items of equal value were added.
    pub item_order: bool,
}

impl Program {
    pub(crate) fn read(export: &str) -> Result<Self, Refusal> {
        read::read(export)
    }

    #[inline]
    pub(crate) fn text(&self, text: Text) -> &str {
        &self.text[text.start as usize..text.end as usize]
    }

    /// Text that begins with the export.
    pub(crate) fn source(&self) -> &str {
        &self.text
    }

    /// Where an instruction is in the export, in bytes.
    pub(crate) fn offset(&self, pc: Pc) -> usize {
        self.sites[pc].offset as usize
    }

    /// The container that gives the globals their first values.
    pub(crate) fn declarations(&self) -> Option<ContainerId> {
        self.child(ContainerId::ROOT, "global decl")
    }

    /// The names of the globals, which are sorted.
    pub(crate) fn globals(&self) -> &[Box<str>] {
        &self.names.values()[..self.globals_end.index()]
    }

    pub(crate) fn global(&self, name: &str) -> Option<NameId> {
        self.globals().binary_search_by(|it| (**it).cmp(name)).ok().map(NameId::new)
    }

    /// The knot of this name. What comes before the first has an empty one.
    pub(crate) fn knot(&self, name: &str) -> Option<ContainerId> {
        let knot = self.child(ContainerId::ROOT, name).filter(|it| self.is_section(*it));
        if name.is_empty() { Some(ContainerId::ROOT) } else { knot }
    }

    /// The root and then the knots, in the order of the export.
    pub(crate) fn knots(&self) -> impl Iterator<Item = ContainerId> {
        let declarations = self.declarations();
        let is_knot =
            move |id: &ContainerId| self.containers[*id].knot == *id && Some(*id) != declarations;
        self.containers.ids().filter(is_knot)
    }

    pub(crate) fn digest(&self, knot: ContainerId) -> String {
        digest::of_knot(self, knot)
    }

    pub(crate) fn damage(&self, pc: Pc, why: impl Display) -> Refusal {
        Refusal::damaged(self.offset(pc), why).at(self.path_to(pc))
    }
}

pub(crate) fn shown_knot(knot: &str) -> String {
    if knot.is_empty() { "the story's opening".to_owned() } else { format!("the knot `{knot}`") }
}
