//! Checked graphs in the form that the interpreter runs: every name has become an index.

mod compile;
mod library;
pub(crate) mod manifest;
mod names;

use std::cell::OnceCell;
use std::sync::Arc;

use stagecue_story::{Type, Value};

use crate::catalog::Pure;
use crate::document::graph::Graph;
use crate::document::{BlockId, Output, Targets};
use crate::format::expr::escape_braces;
use crate::run::variables::OnceOptions;

pub(crate) use library::{GraphId, Library, Slot};

/// What the names of numbered values start with. Translation files hold these.
pub(crate) const TEXT_VALUE: &str = "value";
pub(crate) const SPEAKER_VALUE: &str = "speaker";

#[derive(Debug)]
pub(crate) struct Program {
    pub graph: Graph,
    /// One for each block of the script.
    pub ops: Vec<Op>,
    /// The script's heap: its variables, and then its temporaries.
    pub heap: Vec<Place>,
    /// The output that each temporary holds.
    pub temporaries: Vec<Output>,
    once_options: OnceCell<OnceOptions>,
}

/// A position in [`Program::heap`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Address(pub usize);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub home: Home,
    pub ty: Type,
}

/// Who holds the value at an address, and under which index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Home {
    /// [`Variables`](crate::Variables), since it outlives the run.
    Kept(usize),
    Run(usize),
    Game(usize),
    /// The call that is running.
    Temporary(usize),
}

impl Home {
    pub(crate) fn kept(self) -> Option<usize> {
        if let Self::Kept(index) = self { Some(index) } else { None }
    }
}

/// Where an input gets its value.
#[derive(Clone, Debug)]
pub(crate) enum Operand {
    Literal(Value),
    Heap(Address),
    Pull(BlockId),
}

/// The nodes that an event output leads to, in order.
pub(crate) type Exit = Targets;

#[derive(Debug)]
pub(crate) enum Op {
    Node {
        task: Task,
        next: Exit,
    },
    Formula(Formula),
    /// A jump or a read of a variable, which its users go straight through.
    Inlined,
}

/// A pure block.
#[derive(Debug)]
pub(crate) struct Formula {
    pub pure: Pure,
    pub inputs: Box<[Operand]>,
    pub detail: Detail,
    /// Whether several inputs pull from it, so that its value is worth remembering.
    pub shared: bool,
}

#[derive(Debug)]
pub(crate) enum Detail {
    None,
    Node(BlockId),
    /// The text before, between and after the inputs.
    Pieces(Box<[String]>),
}

/// What a node does.
#[derive(Debug)]
pub(crate) enum Task {
    Nothing,
    Say(Box<Say>),
    Choice(Box<Choice>),
    If(Box<[(Operand, Exit)]>),
    Match(Operand, Box<[(Value, Exit)]>),
    Random(Order, Box<[Draw]>),
    Set(Address, Operand),
    Action(Box<Action>),
    Wait(Operand),
    WaitUntil(Operand),
    Call(Box<Invocation>, Store),
    Schedule(Box<Schedule>),
    Parallel(Until, Box<[Exit]>),
    Repeat,
    End { value: Option<Operand>, whole_run: bool },
    Custom(Box<Custom>),
}

/// The addresses that an output is written to.
pub(crate) type Store = Box<[Address]>;

#[derive(Debug)]
pub(crate) struct Say {
    pub speaker: Option<Operand>,
    /// If the speaker is a variable: the names that the story, and no player, puts into it.
    pub own_names: Arc<[Arc<str>]>,
    pub text: Operand,
    pub variant: Option<Operand>,
    pub condition: Option<Operand>,
    pub tags: Box<[Arc<str>]>,
    /// About how much its cue holds, apart from values.
    pub text_bytes: usize,
}

#[derive(Debug)]
pub(crate) struct Choice {
    pub prompt: Option<Operand>,
    pub timeout: Option<Operand>,
    pub default: Option<usize>,
    pub options: Box<[ChoiceOption]>,
    /// About how much its cue holds, apart from values.
    pub text_bytes: usize,
}

#[derive(Debug)]
pub(crate) struct ChoiceOption {
    /// Its id, or else something made from its content. Unique in the choice.
    pub key: String,
    pub text: Operand,
    pub condition: Option<Operand>,
    pub once: bool,
    pub show: bool,
    pub tags: Vec<String>,
    pub next: Exit,
}

/// How a `random` goes by what it drew before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    Independent,
    Shuffle,
    Cycle,
}

#[derive(Debug)]
pub(crate) struct Draw {
    pub weight: Operand,
    pub condition: Option<Operand>,
    pub next: Exit,
}

#[derive(Debug)]
pub(crate) struct Action {
    pub name: Arc<str>,
    pub args: Box<[Operand]>,
    pub all: bool,
    pub result: Store,
}

/// A graph or a scene to play, and its arguments.
#[derive(Debug)]
pub(crate) enum Invocation {
    Graph { graph: GraphId, entry: BlockId, args: Box<[(Address, Operand)]> },
    Scene { name: String, args: Box<[(Option<Arc<str>>, Operand)]> },
}

#[derive(Debug)]
pub(crate) struct Schedule {
    pub what: Invocation,
    pub at: Option<Operand>,
    pub stage: Option<Arc<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Until {
    All,
    First,
}

#[derive(Debug)]
pub(crate) struct Custom {
    pub index: usize,
    pub inputs: Box<[Operand]>,
    pub outputs: Box<[(String, Type, Store)]>,
    pub exits: Box<[(String, Exit)]>,
}

impl Program {
    /// What a node does, and where it goes afterwards.
    #[inline]
    pub(crate) fn node(&self, node: BlockId) -> (&Task, &[BlockId]) {
        match &self.ops[node.index()] {
            Op::Node { task, next } => (task, next),
            _ => (&Task::Nothing, &[]),
        }
    }

    pub(crate) fn choice(&self, node: BlockId) -> Option<&Choice> {
        if let (Task::Choice(choice), _) = self.node(node) { Some(choice) } else { None }
    }

    /// Whether it is a line with a condition, which is reached only when it is shown.
    pub(crate) fn may_be_left_out(&self, node: BlockId) -> bool {
        matches!(self.node(node).0, Task::Say(say) if say.condition.is_some())
    }

    pub(crate) fn once_options(&self) -> &OnceOptions {
        self.once_options.get_or_init(|| OnceOptions::of(self))
    }

    /// The id of a line or a choice, unique in the story.
    #[inline]
    pub(crate) fn cue_id(&self, node: BlockId) -> Option<String> {
        self.graph.script[node].name.as_ref().map(|name| [&self.graph.path, "#", name].concat())
    }

    /// What a text calls the value in its hole number `index`: a variable's name, or its place.
    pub(crate) fn arg_name(&self, input: &Operand, stem: &str, index: usize) -> String {
        match input {
            Operand::Heap(Address(at)) if *at < self.graph.script.variables.len() => {
                self.graph.script.variables[*at].name.clone()
            }
            // No variable can have a hyphen in its name.
            _ => format!("{stem}-{}", index + 1),
        }
    }

    /// The text around the holes of a text, and what goes into them.
    #[inline]
    pub(crate) fn pieces<'a>(&'a self, text: &'a Operand) -> (&'a [String], &'a [Operand]) {
        if let Operand::Pull(block) = text
            && let Op::Formula(Formula { detail: Detail::Pieces(pieces), inputs, .. }) =
                &self.ops[block.index()]
        {
            return (pieces, inputs);
        }
        (const { &[String::new()] }, std::slice::from_ref(text))
    }

    /// The text with `{name}` for each value, by the name that a run gives it.
    pub(crate) fn template(&self, text: &Operand, stem: &str) -> String {
        if let Operand::Literal(literal) = text {
            return escape_braces(&literal.to_string());
        }
        let (pieces, inputs) = self.pieces(text);
        let mut holes = inputs
            .iter()
            .enumerate()
            .map(|(index, input)| format!("{{{}}}", self.arg_name(input, stem, index)));
        pieces
            .iter()
            .map(|piece| escape_braces(piece) + &holes.next().unwrap_or_default())
            .collect()
    }

    /// A node and its place, for a message.
    pub(crate) fn describe(&self, node: BlockId) -> String {
        let block = &self.graph.script[node];
        format!("{} at {}", block.label(), self.graph.source.locate(block.span))
    }
}
