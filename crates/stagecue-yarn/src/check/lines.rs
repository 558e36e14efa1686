//! The ids and markup of lines, and the words of commands.

use stagecue_story::Code;
use stagecue_story::wording::quoted;

use crate::game::Catalog;
use crate::program::{GroupKind, Id, Line, Op, Pc, Program, Span, Text};
use crate::syntax::{Fault, Faults};
use crate::text::{self, Filled, MarkupProblem, Role};

/// A command that is this close to one of these, in a story that has no such command, is a slip.
const KEYWORDS: [&str; 9] =
    ["declare", "detour", "elseif", "endenum", "endif", "endonce", "jump", "return", "set"];

pub(super) fn check(program: &mut Program, catalog: &Catalog, faults: &mut Faults) {
    let all = || (0..program.statements.len()).map(Pc::at);
    let mut ids = std::mem::take(&mut program.line_ids);
    for pc in all() {
        let Some(&Line { id: Id::Own(span), .. }) = program.line_at(pc) else { continue };
        let first = ids.intern(&program.source[span], |_| pc);
        if first != pc {
            let first = program.source.locate(program.statements[first].span);
            let fault = Fault::new(span, format!("the line at {first} has this id already"))
                .code(Code::DUPLICATE);
            faults.error(fault.help("give each its own id, or reuse the line with `#shadow:`"));
        }
    }
    program.line_ids = ids;
    for statement in &program.statements {
        match statement.op {
            Op::Item { line, kind: GroupKind::Options, .. } => {
                check_line(program, &program.lines[line], Role::Option, faults)
            }
            Op::Say(line) | Op::Item { line, .. } => {
                check_line(program, &program.lines[line], Role::Line, faults)
            }
            Op::Command(text) => check_command(program, text, catalog, faults),
            _ => {}
        }
    }
}

fn check_line(program: &Program, line: &Line, role: Role, faults: &mut Faults) {
    if let Id::Shadow(span) = line.id
        && let Err(fault) = check_shadow(program, line, span)
    {
        faults.error(fault);
    }
    if !line.text.is_plain
        && let Some(problem) = text::markup_problem(program, line.text)
    {
        let fault =
            Fault::new(line.text.span, format!("{problem}, so the line is shown as it is written"))
                .code(Code::MARKUP);
        faults.warning(fault.help(match problem {
            MarkupProblem::NeverClosed(tag) if tag == "pause" => {
                "a pause ends in a slash, as in `[pause=0.5/]`"
            }
            _ => "markup is `[b]…[/b]` or `[shake/]`; a plain bracket is `\\[`",
        }));
    }
    if (!line.text.is_plain || is_bare_name(&program.source[line.text.span]))
        && let Some(markup) = text::sample(program, line.text, role)
    {
        faults.add_at(line.text.span, |span| stagecue_story::Fault::in_text(&markup, span));
    }
}

/// A sentence that ends in a colon leads up to the next line.
fn is_bare_name(text: &str) -> bool {
    text.ends_with(':') && text.split_whitespace().nth(3).is_none()
}

fn check_shadow(program: &Program, shadow: &Line, id: Span) -> Result<(), Fault> {
    let name = &program.source[id];
    let Some(original) = program.line_ids.get(name).and_then(|pc| program.line_at(pc)) else {
        let fault = Fault::new(id, format!("no line has the id {}", quoted(name)));
        return Err(fault.help("a shadow repeats a line that has `#line:` and this id"));
    };
    if !shadow.text.holes.is_empty() {
        let fault = Fault::new(shadow.text.span, "a shadow line cannot have expressions");
        return Err(fault.help("give it a `#line:` id of its own"));
    }
    let wording = &program.source[original.text.span];
    if program.source[shadow.text.span] != *wording {
        let fault = Fault::new(shadow.text.span, "a shadow line must read exactly as its original");
        return Err(fault.help(format!("write {}", quoted(wording))));
    }
    Ok(())
}

fn check_command(program: &Program, text: Text, catalog: &Catalog, faults: &mut Faults) {
    let Some(name) = text::command_name(program, text) else { return };
    let command = catalog.command(name).map(|(_, command)| command);
    if command.is_none() && name != text::WAIT {
        let written = &program.source[text.span];
        let is_keyword = |keyword: &&str| {
            let takes_variable = matches!(*keyword, "set" | "declare") && written.contains(" $");
            name.eq_ignore_ascii_case(keyword)
                || ((takes_variable || keyword.len() > 4)
                    && strsim::osa_distance(name, keyword) == 1)
        };
        if let Some(keyword) = KEYWORDS.into_iter().filter(|_| name.len() < 10).find(is_keyword) {
            let fault =
                Fault::new(text.span, format!("{} is sent to the game as a command", quoted(name)))
                    .code(Code::UNKNOWN_NAME);
            faults.warning(fault.or_rather(Some(keyword)));
        }
        return;
    }
    // A value may be any number of words, so only the run can tell.
    if !text.holes.is_empty() {
        return;
    }
    let words = Filled::of(program, text, &[]).words();
    let arguments = words.get(1..).unwrap_or_default();
    let checked = match command {
        Some(command) => command.check(arguments),
        None => text::seconds(arguments).map(drop),
    };
    if let Err(problem) = checked {
        let usage = command.map_or_else(|| "<<wait 1.5>>".to_owned(), |command| command.usage());
        faults.error(
            Fault::new(text.span, problem)
                .code(Code::ACTION_MISFIT)
                .help(format!("write {}", quoted(&usage))),
        );
    }
}
