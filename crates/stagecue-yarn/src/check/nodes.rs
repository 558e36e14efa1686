//! Titles, node groups, and the jumps between them.

use stagecue_story::Code;
use stagecue_story::wording::quoted;

use crate::program::{Op, Program, Span, Target, Title, TitleId};
use crate::syntax::{Fault, Faults};

pub(super) fn check(program: &mut Program, faults: &mut Faults) {
    for id in (0..program.titles.len()).map(TitleId::at) {
        let Title { name, nodes, .. } = &program.titles[id];
        let mut nodes = nodes.iter().map(|node| &program.nodes[*node]);
        let Some(first) = nodes.clone().next() else { continue };
        let is_subtitle = first.title != id;
        let is_group = !is_subtitle && nodes.clone().any(|node| !node.when.is_empty());
        if is_group {
            for node in nodes.filter(|node| node.when.is_empty()) {
                let message =
                    format!("{} is a node group, and this node has no `when`", quoted(name));
                faults.error(
                    Fault::new(node.title_span, message).help("add `when: always`, or rename it"),
                );
            }
        } else if nodes.next().is_some() {
            for node in nodes {
                let first = program.source.locate(first.title_span);
                let message = format!("there is a node {} already, at {first}", quoted(name));
                let fault = match node.subtitle.filter(|_| is_subtitle) {
                    Some((_, span)) => Fault::new(span, message).help("give it another subtitle"),
                    None => Fault::new(node.title_span, message)
                        .help("rename it, or give each a `when` header to make a node group"),
                };
                faults.error(fault.code(Code::DUPLICATE));
            }
        }
        program.titles[id].is_group = is_group;
    }
    for statement in &program.statements {
        if let Op::Jump(Target::Named(title, span)) | Op::Detour(Target::Named(title, span)) =
            statement.op
            && program.titles[title].nodes.is_empty()
        {
            warn_of_missing(program, &program.titles[title].name, span, faults);
        }
    }
}

pub(super) fn warn_of_missing(program: &Program, name: &str, span: Span, faults: &mut Faults) {
    let near = faults.nearest(name, program.nodes.iter().map(|node| program.name_of(node)));
    let fault =
        Fault::new(span, format!("there is no node {}", quoted(name))).code(Code::UNKNOWN_NODE);
    faults.warning(fault.help("write a node with that title").or_rather(near));
}
