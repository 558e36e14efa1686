//! Checking what was read, and completing the program with what that finds out.

mod enums;
mod expressions;
mod inference;
mod lines;
mod nodes;
mod variables;
mod visits;

use stagecue_story::{Code, Report};

use crate::game::Catalog;
use crate::program::{GroupKind, Home, Op, Program, Source};
use crate::project::Settings;
use crate::syntax::{self, Declarations, Fault, Faults};

/// The program is fit to run only if `report` ends up without errors.
pub(crate) fn compile(
    source: Source,
    catalog: &Catalog,
    settings: &Settings,
    report: &mut Report,
) -> Program {
    let mut faults = Faults::of(&source);
    let (mut program, declarations) = syntax::read(source, &mut faults);
    if let Some(declarations) = declarations {
        faults.code = Code::INVALID;
        enums::check(&mut program, &declarations, &mut faults);
        faults.code = Code::TYPE;
        let solution = expressions::check(&program, &declarations, catalog, settings, &mut faults);
        faults.code = Code::INVALID;
        variables::check(&mut program, &declarations, solution, catalog, &mut faults);
        nodes::check(&mut program, &mut faults);
        visits::decide_what_to_count(&mut program, &mut faults);
        lines::check(&mut program, catalog, &mut faults);
        if settings.is_yarn_2 {
            refuse_yarn_3(&program, &declarations, &mut faults);
        }
    }
    faults.add_to(report, &program.source);
    program
}

fn refuse_yarn_3(program: &Program, declarations: &Declarations, faults: &mut Faults) {
    let enums = declarations.enums.iter().map(|it| (it.name, "an enum"));
    let smart = program.variables.iter().filter(|it| matches!(it.home, Home::Smart(_)));
    let statements = program.statements.iter().filter_map(|statement| {
        let what = match statement.op {
            Op::Group { kind: GroupKind::Lines, .. } => "a line group",
            Op::Test { guard, .. } if guard.once => "`once`",
            Op::Say(line) | Op::Item { line, .. } if program.lines[line].guard.once => "`once`",
            _ => return None,
        };
        Some((statement.span, what))
    });
    for (span, what) in enums.chain(smart.map(|it| (it.span, "a smart variable"))).chain(statements)
    {
        let fault = Fault::new(span, format!("{what} needs Yarn 3, and the project is for Yarn 2"));
        faults.error(fault.help("set `projectFileVersion` to 3 or 4"));
    }
}
