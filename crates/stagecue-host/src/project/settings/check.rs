//! Holding a story of any format to its project's cast and actions.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use stagecue_story::wording::quoted;
use stagecue_story::{
    ActionUse, AnyStory, Code, Fault, Faults, Files, Outline, Report, SpeakerUse, Type, Word,
};

use super::{ActionSignature, ProjectFile, Speaker};

type ByPath = BTreeMap<Arc<str>, Faults>;

impl ProjectFile {
    /// The speakers, variants and actions of a story that it does not allow. `files` are those that
    /// the story was read from.
    pub fn check<G>(&self, files: &Files, story: &dyn AnyStory<G>) -> Report {
        if self.cast.is_none() && self.actions.is_none() {
            return Report::default();
        }
        self.check_outline(files, &story.outline())
    }

    /// Like [`check`](Self::check), for one who has the outline already.
    pub fn check_outline(&self, files: &Files, outline: &Outline) -> Report {
        let mut faults = ByPath::new();
        if let Some(cast) = &self.cast {
            let variants = cast.values().flat_map(|it| &it.variants).map(String::as_str).collect();
            let mut cast = Cast { speakers: cast, variants, told: HashSet::new() };
            outline.speakers.iter().for_each(|used| cast.check(used, &mut faults));
        }
        for (actions, used) in
            self.actions.iter().flat_map(|all| outline.actions.iter().map(move |it| (all, it)))
        {
            let (faults, span) =
                (faults.entry(used.location.path.clone()).or_default(), used.location.span);
            match actions.get(&used.name).map(|action| (action, misfit(action, used))) {
                None => {
                    faults.unknown(span, "action", &used.name, actions.keys().map(String::as_str))
                }
                Some((action, Some(why))) => {
                    let fault = Fault::error(span, format!("{} {why}", quoted(&used.name)));
                    faults.add(fault.code(Code::ACTION_MISFIT).help(usage(action)));
                }
                Some((_, None)) => {}
            }
        }
        Report::of_files(files, faults)
    }
}

struct Cast<'a> {
    speakers: &'a BTreeMap<String, Speaker>,
    variants: BTreeSet<&'a str>,
    /// A word in a variable is wrong once, however many lines read it.
    told: HashSet<(Arc<str>, u32)>,
}

impl Cast<'_> {
    fn check(&mut self, used: &SpeakerUse, all: &mut ByPath) {
        let mut unknown = |what, word: &Word, known: &mut dyn Iterator<Item = &str>| {
            let (path, span) = (&word.location.path, word.location.span);
            if self.told.insert((path.clone(), span.start)) {
                let faults = all.entry(path.clone()).or_default();
                let fault = faults.word_unknown(span, what, &word.text, known);
                faults.add(if used.is_indirect { fault.into_warning() } else { fault });
            }
        };
        let speaker = used.speaker.as_ref().map(|name| self.speakers.get(&name.text).ok_or(name));
        match (speaker, &used.variant) {
            (Some(Err(name)), _) => {
                unknown("speaker", name, &mut self.speakers.keys().map(String::as_str))
            }
            (Some(Ok(speaker)), Some(variant)) if !speaker.variants.contains(&variant.text) => {
                unknown("variant", variant, &mut speaker.variants.iter().map(String::as_str));
            }
            (None, Some(variant)) if !self.variants.contains(&*variant.text) => {
                unknown("variant", variant, &mut self.variants.iter().copied());
            }
            _ => {}
        }
    }
}

fn misfit(action: &ActionSignature, used: &ActionUse) -> Option<String> {
    // In a command, a value may be any number of words.
    if used.words.as_ref().is_some_and(|words| words.contains(&None))
        && action.args.len() != used.args.len()
    {
        return None;
    }
    if action.args.len() != used.args.len() {
        let plural = if action.args.len() == 1 { "" } else { "s" };
        return Some(format!(
            "takes {} argument{plural}, but is given {}",
            action.args.len(),
            used.args.len()
        ));
    }
    for (at, (wanted, given)) in action.args.iter().zip(&used.args).enumerate() {
        let given = match used.words.as_ref().map(|words| words.get(at).and_then(Option::as_deref))
        {
            Some(Some(word)) if !reads_as(word, *wanted) => quoted(word),
            None if !wanted.accepts(*given) => given.to_string(),
            _ => continue,
        };
        return Some(format!("takes {wanted} as argument {}, but is given {given}", at + 1));
    }
    match (used.kept_as?, action.result) {
        (_, None) => Some("gives no result to keep".to_owned()),
        (kept, Some(given)) if kept.accepts(given) => None,
        (kept, Some(given)) => {
            Some(format!("gives {given}, but the variable that keeps it is {kept}"))
        }
    }
}

fn reads_as(word: &str, ty: Type) -> bool {
    match ty {
        Type::Bool => ["true", "false"].iter().any(|it| it.eq_ignore_ascii_case(word)),
        Type::Int => word.parse::<i64>().is_ok(),
        Type::Float => word.parse::<f64>().is_ok_and(f64::is_finite),
        _ => true,
    }
}

fn usage(action: &ActionSignature) -> String {
    let args = Vec::from_iter(action.args.iter().map(ToString::to_string)).join(", ");
    let args = if args.is_empty() { "nothing" } else { &args };
    let result = action.result.map_or("nothing".to_owned(), |ty| ty.to_string());
    format!("in {}, it takes {args}, and gives {result}", ProjectFile::PATH)
}
