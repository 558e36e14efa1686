//! Reads `<link>` elements into the cells of the ports that they join.

use roxmltree::Node;
use stagecue_story::wording::quoted;
use stagecue_story::{Code, Fault, Span};

use super::read::Reader;
use super::xml;
use crate::catalog::{Kind, Role, Side};
use crate::document::{Block, BlockId, Content, Output};

/// One end of a link.
#[derive(Clone, Copy)]
struct End {
    block: BlockId,
    port: Port,
    span: Span,
}

#[derive(Clone, Copy)]
enum Port {
    EventInput,
    Cell(usize),
}

impl Reader<'_> {
    pub(super) fn link(&mut self, link: Node<'_, '_>) {
        xml::allow_only(
            link,
            &["left_id", "left_port", "right_id", "right_port"],
            self.into.faults,
        );
        xml::children(link, &[], self.into.faults);
        let left = self.end(link, "left_id", "left_port", Side::Output);
        let right = self.end(link, "right_id", "right_port", Side::Input);
        let joined = match (left, right) {
            (Some(left), Some(right)) => {
                self.join(left, right).map_err(|it| self.into.faults.add(it)).is_ok()
            }
            _ => false,
        };
        // The input was meant to have this link, so it is not reported as missing too.
        if !joined && let Some(End { block, port: Port::Cell(cell), .. }) = right {
            let cell = &mut self.into.script.blocks[block.index()].cells[cell];
            if cell.is_empty() {
                cell.content = Content::Invalid;
            }
        }
    }

    fn end(&mut self, link: Node<'_, '_>, id: &str, port: &str, side: Side) -> Option<End> {
        let (number, port_number) = (self.decimal(link, id), self.decimal(link, port));
        let Some(&block) = self.by_number.get(&number?) else {
            let written = xml::attribute(link, id)?;
            let message =
                format!("this link names block {}, which is absent", quoted(written.value().text));
            let fault = Fault::error(written.value().span, message).code(Code::UNKNOWN_NODE);
            self.into.faults.add(fault.help("add that block, or remove the link"));
            return None;
        };
        let found = &self.into.script[block];
        let (port_number, span) = (port_number?, xml::attribute(link, port)?.value().span);
        let cell =
            usize::try_from(port_number).ok().and_then(|it| found.shape.cell_of_port(side, it));
        let port = match cell.filter(|&cell| cell < found.cells.len()) {
            _ if matches!(found.kind(), Kind::Unknown) => return None,
            Some(cell) => Port::Cell(cell),
            None if port_number < found.shape.first_port(side) as u64 => Port::EventInput,
            None => {
                self.into.faults.add(no_such_port(found, side, port_number, span));
                return None;
            }
        };
        Some(End { block, port, span })
    }

    fn join(&mut self, left: End, right: End) -> Result<(), Fault> {
        let Port::Cell(output) = left.port else { return Ok(()) };
        let script = &mut self.into.script;
        let emits_event = script[left.block].shape.field(output).role == Role::Exit;
        match right.port {
            Port::EventInput if emits_event => {
                match &mut script.blocks[left.block.index()].cells[output].content {
                    Content::Push(targets) => targets.push(right.block),
                    unlinked => *unlinked = Content::Push(smallvec::smallvec![right.block]),
                }
            }
            Port::Cell(input) if !emits_event => {
                let block = &mut script.blocks[right.block.index()];
                if !self.linked_inputs.insert((right.block, input)) {
                    let name = &block.shape.field(input).name;
                    let message =
                        format!("the input `{name}` of {} already has a link", block.label());
                    return Err(
                        Fault::error(right.span, message).help("a value input takes one link")
                    );
                }
                block.cells[input].content =
                    Content::Pull(Output { block: left.block, cell: output });
                block.cells[input].span = right.span;
            }
            _ => {
                let (emits, takes) =
                    if emits_event { ("an event", "a value") } else { ("a value", "an event") };
                let (from, to) = (script[left.block].label(), script[right.block].label());
                let message =
                    format!("type mismatch: {from} emits {emits} here, but {to} takes {takes}");
                return Err(Fault::error(right.span, message)
                    .help(ports(&script[right.block], Side::Input)));
            }
        }
        Ok(())
    }
}

fn side_name(side: Side) -> &'static str {
    if side == Side::Input { "input" } else { "output" }
}

fn no_such_port(block: &Block, side: Side, port: u64, span: Span) -> Fault {
    let message = format!("{} has no {} port {port}", block.label(), side_name(side));
    Fault::error(span, message).help(ports(block, side))
}

fn ports(block: &Block, side: Side) -> String {
    let event = (block.shape.first_port(side) == 1).then_some("event");
    let own = block
        .fields()
        .take(64)
        .filter(|(it, _)| it.side() == Some(side))
        .map(|(it, _)| it.name.as_str());
    let ports: Vec<_> =
        event.into_iter().chain(own).enumerate().map(|(n, name)| format!("{n} `{name}`")).collect();
    if ports.is_empty() {
        return format!("it has no {}s", side_name(side));
    }
    format!("its {}s are {}", side_name(side), ports.join(", "))
}
