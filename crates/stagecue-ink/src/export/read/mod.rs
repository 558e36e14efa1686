//! From the text of an export to a [`Program`], in one pass and a round of linking.

mod code;
mod link;
mod object;
mod scanner;

use serde::de::IgnoredAny;
use stagecue_story::wording::quoted;

use self::code::Draft;
use self::scanner::Scanner;
use super::error::Refusal;
use super::lists::Declarations;
use super::{LARGEST_EXPORT, Program, VERSIONS};

/// What Inky's export for the web puts before the JSON.
const WEB_PREFIX: &str = "var storyContent =";

const NOT_JSON: &str = "this is not JSON";

pub(super) fn read(text: &str) -> Result<Program, Refusal> {
    if text.len() > LARGEST_EXPORT {
        return Err(Refusal::TooLarge);
    }
    if !text.contains("\"inkVersion\"") {
        return Err(Refusal::NotAnExport);
    }
    let json = text.trim_start_matches('\u{feff}').trim_start();
    let json = json.strip_prefix(WEB_PREFIX).unwrap_or(json);
    let mut scanner = Scanner::new(text, text.len() - json.len());
    let (mut has_version, mut early_root, mut draft) = (false, None, None);
    let mut lists = Declarations::new();

    scanner.expect(b'{')?;
    let mut is_first = true;
    while let Some(key) = scanner.key(std::mem::take(&mut is_first))? {
        match &*key {
            "inkVersion" => match scanner.value("`inkVersion` is not a number")? {
                version if VERSIONS.contains(&version) => has_version = true,
                version => return Err(Refusal::Version(version)),
            },
            "root" if has_version => draft = Some(Draft::read(text, &mut scanner)?),
            "listDefs" => lists = read_lists(&mut scanner)?,
            _ => {
                // Another version may lay it out in another way, so the version is known first.
                early_root = early_root.or((key == "root").then_some(scanner));
                scanner.value::<IgnoredAny>(NOT_JSON)?;
            }
        }
    }
    scanner.eat(b';');
    if scanner.peek().is_some() {
        return Err(scanner.refuse("there is more after its end"));
    }
    let draft = match (draft, early_root) {
        _ if !has_version => return Err(Refusal::NotAnExport),
        (Some(draft), _) => draft,
        (None, Some(mut root)) => Draft::read(text, &mut root)?,
        (None, None) => return Err(Refusal::damaged(0, "it has no `root`")),
    };
    link::link(draft, &lists)
}

fn read_lists(scanner: &mut Scanner<'_>) -> Result<Declarations, Refusal> {
    let start = *scanner;
    let lists: Declarations = scanner.value("`listDefs` does not give each item an int")?;
    // Exports and saves spell an item as `list.item`.
    match lists.keys().find(|name| name.contains('.')) {
        Some(name) => {
            Err(start.refuse(format_args!("the list {} has a dot in its name", quoted(name))))
        }
        None => Ok(lists),
    }
}
