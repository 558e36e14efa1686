//! Where one run stands, as a save holds it.

use serde::{Deserialize, Serialize};
use stagecue::Result;

use super::bookmarks::{Bookmarks, Lost, Proof};
use super::value::SavedValue;
use super::{corrupt, mismatch};
use crate::machine::Flow;
use crate::program::{GroupKind, Op, Pc, Program, digest, limits};
use crate::story::Compiled;

/// What a run waits for at its statement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Awaited {
    /// It has yet to run the statement.
    Nothing,
    Line,
    Choice,
    Command(Vec<String>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedPosition {
    /// Each `detour` that it will return to, and then its statement, numbered in that order.
    places: Bookmarks<usize>,
    awaited: Awaited,
    /// Of what was written for the open line, choice or command.
    source: String,
    /// What was put into that line or into the options.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    values: Vec<SavedValue>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    enabled: Vec<bool>,
}

/// A saved position in the story as it now is.
pub(crate) struct Found {
    pub flow: Flow,
    pub awaited: Awaited,
    /// If so, what the flow holds of the open line or choice is out of date.
    pub is_edited: bool,
}

/// The statements that give the open cue its words.
fn shown(program: &Program, pc: Pc) -> Vec<Pc> {
    match program.statements[pc].op {
        Op::Group { .. } => program.items(pc).map(|(item, _)| item).collect(),
        _ => vec![pc],
    }
}

fn source_digest(program: &Program, pc: Pc) -> String {
    let shown = shown(program, pc);
    format!("{:x}", digest(shown.iter().map(|pc| &program.source[program.statements[*pc].span])))
}

impl SavedPosition {
    pub(crate) fn of(story: &Compiled, flow: &Flow, awaited: Awaited) -> Self {
        let places = flow.detours.iter().chain([&flow.at]).copied().zip(0..);
        let values =
            if matches!(awaited, Awaited::Line | Awaited::Choice) { &flow.values[..] } else { &[] };
        Self {
            places: Bookmarks::new(story, places, Proof::Place),
            source: source_digest(&story.program, flow.at),
            values: values.iter().map(SavedValue::of).collect(),
            enabled: if awaited == Awaited::Choice { flow.enabled.clone() } else { Vec::new() },
            awaited,
        }
    }

    pub(crate) fn open(self, story: &Compiled) -> Result<Found> {
        let program = &story.program;
        let mut places = self.places.find(story, Proof::Place)?;
        places.sort_by_key(|(number, _)| **number);
        let count = places.len();
        let found = places.into_iter().enumerate().map(|(number, (_, found))| {
            found.map_err(|Lost { name, .. }| {
                let stands = if number + 1 == count { "is at" } else { "will return to" };
                mismatch(format!(
                    "it {stands} {name}, which was removed or cannot be told from another"
                ))
            })
        });
        let mut detours = found.collect::<Result<Vec<_>>>()?;
        let at = detours.pop().ok_or_else(|| corrupt("a run is nowhere"))?;
        if detours.len() > limits::DETOURS
            || detours.iter().any(|pc| !matches!(program.statements[*pc].op, Op::Detour(_)))
        {
            return Err(corrupt("a run would return to where it never left"));
        }
        let awaited = match (self.awaited, program.statements[at].op) {
            // An id has led to a line that became an option, or the other way round.
            (Awaited::Line, Op::Item { kind: GroupKind::Options, .. }) => {
                let words =
                    stagecue_story::wording::quoted(&program.source[program.statements[at].span]);
                return Err(mismatch(format!("it is at a line that is now the option {words}")));
            }
            (it @ Awaited::Nothing, _)
            | (it @ Awaited::Line, Op::Say(_) | Op::Item { .. })
            | (it @ Awaited::Choice, Op::Group { kind: GroupKind::Options, .. })
            | (it @ Awaited::Command(_), Op::Command(_)) => it,
            _ => return Err(corrupt("a run waits for something that its statement does not do")),
        };
        let values: Vec<_> = self.values.iter().filter_map(SavedValue::to_raw).collect();
        let shown = shown(program, at);
        let holes = shown
            .iter()
            .filter_map(|pc| program.line_at(*pc))
            .map(|line| line.text.holes.range().len());
        let options = if awaited == Awaited::Choice { shown.len() } else { 0 };
        let is_whole = holes.sum::<usize>() == values.len() && options == self.enabled.len();
        let is_edited = !is_whole || self.source != source_digest(program, at);
        Ok(Found { flow: Flow { at, detours, values, enabled: self.enabled }, awaited, is_edited })
    }

    /// For a run that was loaded at an edited statement, and has not moved since.
    pub(crate) fn out_of_date(self) -> Self {
        Self { source: String::new(), values: Vec::new(), enabled: Vec::new(), ..self }
    }
}
