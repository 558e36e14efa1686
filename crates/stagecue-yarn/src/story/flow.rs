//! The order in which a story's lines can come, through its jumps and detours too.

use stagecue_story::{Flow, Heard, Point};

use super::{Compiled, texts};
use crate::machine::Entry;
use crate::program::{GroupKind, Guard, NodeId, Op, Pc, Target};

fn is_certain(guard: Guard) -> bool {
    !guard.once && guard.condition.is_none()
}

pub(super) fn of(story: &Compiled) -> Flow {
    let (program, mut flow) = (&story.program, Flow::default());
    let points: Vec<Point> = program.statements.iter().map(|_| flow.add(None)).collect();
    let (start, titles) = (
        flow.add(Some(Heard::Start)),
        Vec::from_iter(program.titles.iter().map(|_| (flow.add(None), flow.add(None)))),
    );
    for node in (0..program.nodes.len()).map(|at| &program.nodes[NodeId::at(at)]) {
        for title in node.titles() {
            flow.link(titles[title].0, points[node.enter]);
            flow.link(points[node.leave], titles[title].1);
        }
        if program.name_of(node) == Entry::DEFAULT
            || program.headers(node).any(|it| it == ("entry", "true"))
        {
            flow.link(start, points[node.enter]);
        }
    }
    for (pc, statement) in program.statements.iter().enumerate().map(|(at, it)| (Pc::at(at), it)) {
        let here = points[pc];
        let heard =
            program.line_at(pc).zip(story.places()[pc]).map(|(line, place)| match statement.op {
                Op::Item { kind: GroupKind::Options, .. } => {
                    Heard::Pick(texts::pick(story, line, place))
                }
                _ => Heard::Line(texts::line(story, line, place).into()),
            });
        let after = heard.map_or(here, |heard| flow.add_after(here, heard));
        let next = || points[pc.next()];
        let ways = match statement.op {
            Op::Say(line) if !is_certain(program.lines[line].guard) => {
                vec![(after, next()), (here, next())]
            }
            Op::Test { otherwise, .. } => vec![(here, next()), (here, points[otherwise])],
            Op::Group { end, .. } => {
                let past =
                    program.items(pc).all(|(_, line)| !is_certain(line.guard)).then_some(end);
                program
                    .items(pc)
                    .map(|(item, _)| item)
                    .chain(past)
                    .map(|to| (here, points[to]))
                    .collect()
            }
            Op::Goto(to) => vec![(here, points[to])],
            Op::Jump(Target::Named(title, _)) => vec![(here, titles[title].0)],
            Op::Detour(Target::Named(title, _)) => {
                vec![(here, titles[title].0), (titles[title].1, next())]
            }
            Op::Return => vec![(here, points[program.node_at(pc).leave])],
            Op::Jump(_) | Op::Stop | Op::Leave => Vec::new(),
            _ => vec![(after, next())],
        };
        ways.into_iter().for_each(|(from, to)| flow.link(from, to));
    }
    flow
}
