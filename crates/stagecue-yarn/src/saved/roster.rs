//! A story's variables as a save notes them, so that a load can tell a renamed one from a new one.

use std::collections::{HashMap, HashSet};

use stagecue::Result;
use stagecue_story::wording::quoted;

use super::sketch::sole_owners;
use super::{corrupt, mismatch};
use crate::program::{Home, Line, Op, Pc, Program, Span, VariableId, digest};

/// The hex digits of an [`Entry`].
const ENTRY_LENGTH: usize = 16;
/// Those of its passage, which are written apart.
const PASSAGE_LENGTH: usize = 4;

/// Digests of one variable. Saves hold these, so the way that they are worked out stays.
#[derive(Clone, Copy, Debug)]
struct Entry {
    name: u32,
    /// Of its type, and of a node that sets it, or else of one that reads it.
    home: u16,
    /// Of all that the story does with it, whatever any variable is called.
    uses: u16,
    /// Of its type, and of a line after which it is set or else read. That outlasts a node's title.
    /// It is 0 if there is no such line.
    passage: u16,
}

#[derive(Debug)]
pub(super) struct Roster {
    entries: Vec<(VariableId, Entry)>,
    pub written: String,
    pub passages: String,
}

fn name_digest(name: &str) -> u32 {
    digest([name]) as u32
}

/// Each name that follows a `$`, with the text up to the next.
fn split_at_names(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_past_name = |c: char| !c.is_alphanumeric() && c != '_';
    text.match_indices('$').map(move |(at, _)| {
        let length = 1 + text[at + 1..].find(is_past_name).unwrap_or(text.len() - at - 1);
        let (name, rest) = text[at..].split_at(length);
        (name, rest.split('$').next().unwrap_or_default())
    })
}

impl Roster {
    pub(super) fn of(program: &Program) -> Self {
        // A node that sets it comes before one that reads it. Neither depends on the order of nodes.
        let mut found = vec![((true, u64::MAX), 0_u64, None); program.variables.len()];
        let mut note = |title: &str, line: Option<u64>, span: Span, op: Op| {
            for (name, rest) in split_at_names(&program.source[span]) {
                let Some(id) = program.variable_ids.get(name) else { continue };
                let is_read = !matches!(op, Op::Set(set, _) if set == id);
                let rest = if matches!(op, Op::Say(_) | Op::Item { .. }) { "" } else { rest };
                let (home, uses, passage) = &mut found[id.index()];
                *passage = line.map(|line| (is_read, line)).into_iter().chain(*passage).min();
                *home = (*home).min((is_read, digest([title])));
                *uses =
                    uses.wrapping_add(digest([title].into_iter().chain(rest.split_whitespace())));
            }
        };
        let unique = sole_owners(program.lines.iter().map(|line| ((), line.digest)));
        // A line with values may be reworded by the very rename.
        let is_telling =
            |line: &&Line| line.text.holes.is_empty() && unique[&line.digest].is_some();
        let landmark = |pc: Pc| program.line_at(pc).filter(is_telling).map(|line| line.digest);
        for node in &program.nodes {
            let title = &program.titles[node.title].name;
            let body = (node.enter.index() + 1..node.leave.index()).map(Pc::at);
            let mut line = body.clone().find_map(landmark);
            node.headers.iter().for_each(|(_, value)| note(title, line, *value, Op::Enter));
            for (pc, statement) in body.map(|pc| (pc, &program.statements[pc])) {
                line = landmark(pc).or(line);
                if !matches!(statement.op, Op::Goto(_) | Op::Group { .. }) {
                    note(title, line, statement.span, statement.op);
                }
            }
        }
        let (mut entries, mut written, mut passages) = (Vec::new(), String::new(), String::new());
        for (at, (variable, ((_, home), uses, passage))) in
            program.variables.iter().zip(found).enumerate()
        {
            if matches!(variable.home, Home::Stored(_)) {
                let ty = digest([&*program.describe(variable.ty)]);
                let entry = Entry {
                    name: name_digest(&variable.name),
                    home: (home ^ ty) as u16,
                    uses: uses as u16,
                    passage: passage.map_or(0, |(_, line)| (line ^ ty) as u16),
                };
                passages += &format!("{:04x}", entry.passage);
                written += &format!("{:08x}{:04x}{:04x}", entry.name, entry.home, entry.uses);
                entries.push((VariableId::at(at), entry));
            }
        }
        Self { entries, written, passages }
    }

    /// Its variables that stand beside the same line as their namesakes in a save did.
    pub(super) fn shared_with(&self, saved: &str, passages: &str) -> Result<Vec<VariableId>> {
        let old = read(saved, passages)?;
        let is_shared = |now: &Entry| {
            old.get(&now.name).is_some_and(|then| then.passage == now.passage && now.passage != 0)
        };
        Ok(self.entries.iter().filter(|(_, entry)| is_shared(entry)).map(|(id, _)| *id).collect())
    }
}

/// The entries of a save, by their names.
fn read(saved: &str, passages: &str) -> Result<HashMap<u32, Entry>> {
    let number = |digits: &[u8]| u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
    let mut passages = passages.as_bytes().chunks(PASSAGE_LENGTH);
    let read = |digits: &[u8]| {
        let (bits, passage) = (number(digits)?, passages.next().map_or(Some(0), number)? as u16);
        let (name, home, uses) = ((bits >> 32) as u32, (bits >> 16) as u16, bits as u16);
        Some((name, Entry { name, home, uses, passage }))
    };
    let old: Option<_> = saved.as_bytes().chunks(ENTRY_LENGTH).map(read).collect();
    old.ok_or_else(|| corrupt("the list of variables is damaged"))
}

/// The names after `// was:` on the line of a variable's declaration.
pub(crate) fn former_names(program: &Program, id: VariableId) -> impl Iterator<Item = &str> {
    let from_there = &program.source.text()[program.variables[id].span.range().start..];
    let line = from_there.split(['\n', '\r']).next().unwrap_or_default();
    let names = line.rsplit_once("//").and_then(|(_, comment)| comment.trim().strip_prefix("was:"));
    split_at_names(names.unwrap_or_default()).map(|(name, _)| name)
}

/// What may have become of the variables that a save has and the story lacks.
pub(super) struct Heirs<'a> {
    program: &'a Program,
    told: HashMap<&'a str, VariableId>,
    old: HashMap<u32, Entry>,
    /// How many of the old ones that are gone had each home and uses.
    gone: HashMap<(u16, u16), usize>,
    /// The new variables without a `was`, by home and uses, and one for each home and passage.
    alike: HashMap<(u16, u16), Vec<VariableId>>,
    near: HashMap<u16, VariableId>,
    beside: HashMap<u16, VariableId>,
}

impl<'a> Heirs<'a> {
    pub(super) fn new(
        program: &'a Program,
        now: &Roster,
        saved: &str,
        passages: &str,
    ) -> Result<Self> {
        let old = read(saved, passages)?;
        let (told, gone, alike, near, beside) = Default::default();
        let mut heirs = Self { program, told, old, gone, alike, near, beside };
        let mut kept: HashSet<_> = now.entries.iter().map(|(_, entry)| entry.name).collect();
        for &(id, entry) in now.entries.iter().filter(|it| !heirs.old.contains_key(&it.1.name)) {
            let former = Vec::from_iter(former_names(program, id));
            kept.extend(former.iter().map(|name| name_digest(name)));
            heirs.told.extend(former.iter().map(|name| (*name, id)));
            if former.is_empty() {
                heirs.alike.entry((entry.home, entry.uses)).or_default().push(id);
                heirs.near.entry(entry.home).or_insert(id);
                heirs.beside.entry(entry.passage).or_insert(id);
            }
        }
        for entry in heirs.old.values().filter(|entry| !kept.contains(&entry.name)) {
            *heirs.gone.entry((entry.home, entry.uses)).or_default() += 1;
        }
        Ok(heirs)
    }

    /// `None` if it was removed.
    pub(super) fn of(&self, name: &str) -> Result<Option<VariableId>> {
        if let Some(&heir) = self.told.get(name) {
            return Ok(Some(heir));
        }
        let Some(&Entry { home, uses, passage, .. }) = self.old.get(&name_digest(name)) else {
            return Ok(None);
        };
        let alike = self.alike.get(&(home, uses)).map_or(&[][..], Vec::as_slice);
        if let ([heir], Some(1)) = (alike, self.gone.get(&(home, uses))) {
            return Ok(Some(*heir));
        }
        let beside = self.beside.get(&passage).filter(|_| passage != 0);
        let Some(&new) = alike.first().or(self.near.get(&home)).or(beside) else { return Ok(None) };
        let (old, new) = (quoted(name), quoted(&self.program.variables[new].name));
        Err(mismatch(format!(
            "the variable {old} is gone, and the save cannot tell whether it is now {new}; if so, \
             put `// was: {name}` after that one's declaration, and if not, keep {old} declared"
        )))
    }
}
