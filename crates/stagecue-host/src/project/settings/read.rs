//! Reading the project file, which is JSON as a graph is: with comments and trailing commas.

use std::collections::{BTreeMap, HashSet};

use jsonc_parser::ast::Value as Json;
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::{ParseOptions, parse_to_ast};
use stagecue_story::wording::quoted;
use stagecue_story::{Code, Fault, Faults, Files, Report, Source, Span, Type};

use super::{ActionSignature, ProjectFile, Speaker, read_blocks};

const TYPES: [(&str, Type); 5] = [
    ("bool", Type::Bool),
    ("int", Type::Int),
    ("float", Type::Float),
    ("string", Type::String),
    ("any", Type::Any),
];

pub(super) fn settings(files: &Files, source: &Source) -> Result<ProjectFile, Report> {
    let refuse =
        |span, message: String| Report::of(source, Fault::error(span, message).code(Code::SYNTAX));
    // JSON5's escapes would drop the backslashes of a Windows path.
    let options = ParseOptions {
        allow_missing_commas: false,
        allow_extended_string_escapes: false,
        ..ParseOptions::default()
    };
    let parsed = parse_to_ast(source.text(), &Default::default(), &options).map_err(|error| {
        refuse(span(error.range()), format!("this is not JSON: {}", error.kind()))
    })?;
    let root =
        parsed.value.ok_or_else(|| refuse(Span::default(), "the file is empty".to_owned()))?;
    let (mut reader, mut settings) = (Reader(Faults::default()), ProjectFile::default());
    for (key, value) in
        reader.fields(&root, &["cast", "actions", "blocks", "plays", "doc", "$schema"])
    {
        match key {
            "cast" => settings.cast = Some(reader.each(value, Reader::speaker)),
            "actions" => settings.actions = Some(reader.each(value, Reader::action)),
            "plays" => settings.plays = reader.count(value),
            "blocks" => {
                let read = |path| read_blocks(files, source, path, span(value.range()));
                settings.blocks = reader.string(value).map(read).transpose()?;
            }
            _ => {}
        }
    }
    if reader.0.has_errors() { Err(Report::of(source, reader.0)) } else { Ok(settings) }
}

fn span(range: Range) -> Span {
    (range.start..range.end).into()
}

struct Reader(Faults);

impl Reader {
    fn speaker(&mut self, json: &Json<'_>) -> Speaker {
        let mut speaker = Speaker::default();
        for (key, value) in self.fields(json, &["variants", "doc"]) {
            match key {
                "variants" => {
                    speaker.variants =
                        self.list(value, |reader, it| reader.string(it).map(str::to_owned))
                }
                _ => speaker.doc = self.string(value).map(str::to_owned),
            }
        }
        speaker
    }

    fn action(&mut self, json: &Json<'_>) -> ActionSignature {
        let mut action = ActionSignature::default();
        for (key, value) in self.fields(json, &["args", "result", "doc"]) {
            match key {
                "args" => action.args = self.list(value, Self::ty),
                "result" => action.result = self.ty(value),
                _ => _ = self.string(value),
            }
        }
        action
    }

    fn ty(&mut self, json: &Json<'_>) -> Option<Type> {
        let name = self.string(json)?;
        let found = TYPES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        if found.is_none() {
            self.0.unknown(span(json.range()), "type", name, TYPES.map(|(name, _)| name));
        }
        found.map(|(_, ty)| *ty)
    }

    fn each<T>(
        &mut self,
        json: &Json<'_>,
        read: fn(&mut Self, &Json<'_>) -> T,
    ) -> BTreeMap<String, T> {
        let members = self.members(json).into_iter();
        members.map(|(name, _, value)| (name.to_owned(), read(self, value))).collect()
    }

    /// The members that are among `known`, and are not null.
    fn fields<'j, 't>(
        &mut self,
        json: &'j Json<'t>,
        known: &[&str],
    ) -> Vec<(&'j str, &'j Json<'t>)> {
        let mut fields = Vec::new();
        for (key, span, value) in self.members(json) {
            if !known.contains(&key) {
                self.0.unknown(span, "field", key, known.iter().copied());
            } else if value.as_null_keyword().is_none() {
                fields.push((key, value));
            }
        }
        fields
    }

    fn members<'j, 't>(&mut self, json: &'j Json<'t>) -> Vec<(&'j str, Span, &'j Json<'t>)> {
        let (mut members, mut seen) = (Vec::new(), HashSet::new());
        for member in
            self.expect(json.as_object(), json, "an object").iter().flat_map(|it| &it.properties)
        {
            let (key, span) = (member.name.as_str(), span(member.name.range()));
            if !seen.insert(key) {
                let fault = Fault::error(span, format!("duplicate key {}", quoted(key)));
                self.0.add(fault.code(Code::DUPLICATE).help("keep only one"));
            }
            members.push((key, span, &member.value));
        }
        members
    }

    fn list<T>(&mut self, json: &Json<'_>, read: fn(&mut Self, &Json<'_>) -> Option<T>) -> Vec<T> {
        let list = self.expect(json.as_array(), json, "a list");
        list.iter().flat_map(|it| &it.elements).filter_map(|it| read(self, it)).collect()
    }

    fn count(&mut self, json: &Json<'_>) -> Option<u32> {
        let count = json.as_number_lit().and_then(|it| it.value.parse().ok()).filter(|&it| it > 0);
        if count.is_none() {
            self.0.add(Fault::error(span(json.range()), "expected a whole number from 1"));
        }
        count
    }

    fn string<'j>(&mut self, json: &'j Json<'_>) -> Option<&'j str> {
        self.expect(json.as_string_lit(), json, "a string").map(|it| &*it.value)
    }

    fn expect<T>(&mut self, found: Option<T>, json: &Json<'_>, wanted: &str) -> Option<T> {
        if found.is_none() {
            let help = r#"a project looks like { "cast": { "Ann": { "variants": ["sad"] } }, "actions": { "shake": { "args": ["int"] } } }"#;
            self.0.add(Fault::error(span(json.range()), format!("expected {wanted}")).help(help));
        }
        found
    }
}
