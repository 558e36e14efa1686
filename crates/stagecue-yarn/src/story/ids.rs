//! Giving each line and option a `#line:` id: the one that it has gone by, so that nothing is lost.

use std::collections::HashMap;

use stagecue_story::Edit;

use crate::program::{Id, Line, Program, Span};
use crate::text::made_up_id;

pub(super) fn missing(program: &Program) -> Vec<Edit> {
    let mut twins = HashMap::new();
    let edit = |line: &Line| {
        let made_up = made_up_id(line);
        let count = twins.entry(made_up.clone()).or_insert(0_usize);
        let id = loop {
            *count += 1;
            let id = if *count == 1 { made_up.clone() } else { format!("{made_up}-{count}") };
            if program.line_ids.get(id.trim_start_matches("line:")).is_none() {
                break id;
            }
        };
        let (file, at) = (
            &program.source.files()[program.source.file_index(line.text.span)],
            before_hashtags(program, line),
        );
        Edit::new(file.source.path(), file.local(Span::new(at, at)), format!(" #{id}"))
    };
    program.lines.iter().filter(|line| line.id == Id::None).map(edit).collect()
}

fn before_hashtags(program: &Program, line: &Line) -> usize {
    let end = line.guard.condition.map_or(line.text.span, |it| program.span_of(it)).end();
    let has_guard = line.guard.once || line.guard.condition.is_some();
    let closer = has_guard.then(|| program.source.text()[end..].find(">>")).flatten();
    closer.map_or(end, |at| end + at + ">>".len())
}
