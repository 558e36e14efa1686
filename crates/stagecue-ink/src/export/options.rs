//! Reading an option out of the code that offers it.

use super::Program;
use super::ids::{ContainerId, Pc};
use super::instruction::{BLANKS, Op};

/// How much of an option's code is read for its label. None that a writer makes comes near.
const LONGEST_LABEL: usize = 2_000;

/// An option's text as it is written.
#[derive(Default)]
pub(crate) struct Label {
    /// Its words, every alternative among them, and the names of the variables that it shows.
    pub text: String,
    /// Whether it is put together as the story runs. If not, `text` is what the player sees.
    pub is_assembled: bool,
}

impl Program {
    /// The options of one choice, whose bodies are the children of `weave`.
    pub(crate) fn options_of(&self, weave: ContainerId) -> impl Iterator<Item = Pc> {
        // One with text before its `[` is wrapped in a container of its own.
        let unwrapped = self.elements(weave).iter().flat_map(|pc| match self.ops[*pc] {
            Op::Enter(wrapper) => self.elements(wrapper),
            _ => std::slice::from_ref(pc),
        });
        unwrapped.copied().filter(move |pc| match self.ops[*pc] {
            Op::Offer { body, .. } => self.containers[body].parent == Some(weave),
            _ => false,
        })
    }

    /// Whether it holds the text that an option shares with its body.
    pub(crate) fn is_opening(&self, container: ContainerId) -> bool {
        let last = self.elements(container).last().map(|pc| self.ops[*pc]);
        matches!(last, Some(Op::DivertVia { variable, .. }) if Some(variable) == self.option_return)
    }

    /// Where the code begins that works out the text and the condition of the option at `offer`.
    pub(crate) fn option_start(&self, offer: Pc) -> Pc {
        let before = &self.elements(self.owner(offer))[..self.index_of(offer)];
        let takes_operands = |op| match op {
            Op::Offer { flags, .. } => flags.has_condition() || flags.strings() > 0,
            _ => false,
        };
        if !takes_operands(self.ops[offer]) {
            return offer;
        }
        let mut depth = 0;
        for pc in before.iter().rev() {
            match self.ops[*pc] {
                Op::EndExpression => depth += 1,
                Op::BeginExpression if depth == 1 => return *pc,
                Op::BeginExpression => depth -= 1,
                Op::Offer { .. } => break,
                _ => {}
            }
        }
        offer
    }

    pub(crate) fn option_label(&self, offer: Pc) -> Label {
        let Op::Offer { flags, .. } = self.ops[offer] else { return Label::default() };
        let (mut label, mut strings, mut in_tag) = (Label::default(), flags.strings(), false);
        // What comes before the `[` is kept apart, as the option's body shows it too.
        let opening = self.child(self.owner(offer), "s");
        let expand = |pc| match (self.ops[pc], opening) {
            (Op::Divert { to, .. }, Some(opening)) if to == self.start_of(opening) => {
                to.until(self.containers[opening].last.previous())
            }
            _ => pc.until(pc.next()),
        };
        let mut depth = 0_usize;
        for pc in self.option_start(offer).until(offer).flat_map(expand).take(LONGEST_LABEL) {
            match self.ops[pc] {
                _ if strings == 0 => break,
                Op::BeginString => depth += 1,
                _ if depth == 0 => {}
                Op::EndString => {
                    depth -= 1;
                    strings -= usize::from(depth == 0);
                }
                Op::BeginTag | Op::EndTag => in_tag = self.ops[pc] == Op::BeginTag,
                _ if in_tag => {}
                Op::Text(text, _) => label.text += self.text(text),
                Op::Load(name) => label.text += &self.names[name],
                Op::Enter(_) | Op::Leave(_) | Op::Tag(_) | Op::Glue => {}
                _ => label.is_assembled = true,
            }
        }
        Label { text: label.text.trim_matches(BLANKS).to_owned(), ..label }
    }
}
