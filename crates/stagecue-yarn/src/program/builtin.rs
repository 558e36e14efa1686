//! The functions that every story has.

use super::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    Visited,
    VisitedCount,
    HasAnyContent,
    Random,
    RandomRange,
    RandomRangeFloat,
    Dice,
    Min,
    Max,
    Round,
    RoundPlaces,
    Floor,
    Ceil,
    Inc,
    Dec,
    Decimal,
    Int,
    String,
    Number,
    Bool,
    Format,
    FormatInvariant,
}

/// What a function takes and gives. `None` is any type.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Signature {
    pub parameters: Vec<Option<Type>>,
    pub result: Option<Type>,
}

const NUMBER: Option<Type> = Some(Type::Number);
const STRING: Option<Type> = Some(Type::String);
const ANY: Option<Type> = None;

const TABLE: &[(&str, Builtin, &[Option<Type>], Type)] = &[
    ("visited", Builtin::Visited, &[STRING], Type::Bool),
    ("visited_count", Builtin::VisitedCount, &[STRING], Type::Number),
    ("has_any_content", Builtin::HasAnyContent, &[STRING], Type::Bool),
    ("random", Builtin::Random, &[], Type::Number),
    ("random_range", Builtin::RandomRange, &[NUMBER, NUMBER], Type::Number),
    ("random_range_float", Builtin::RandomRangeFloat, &[NUMBER, NUMBER], Type::Number),
    ("dice", Builtin::Dice, &[NUMBER], Type::Number),
    ("min", Builtin::Min, &[NUMBER, NUMBER], Type::Number),
    ("max", Builtin::Max, &[NUMBER, NUMBER], Type::Number),
    ("round", Builtin::Round, &[NUMBER], Type::Number),
    ("round_places", Builtin::RoundPlaces, &[NUMBER, NUMBER], Type::Number),
    ("floor", Builtin::Floor, &[NUMBER], Type::Number),
    ("ceil", Builtin::Ceil, &[NUMBER], Type::Number),
    ("inc", Builtin::Inc, &[NUMBER], Type::Number),
    ("dec", Builtin::Dec, &[NUMBER], Type::Number),
    ("decimal", Builtin::Decimal, &[NUMBER], Type::Number),
    ("int", Builtin::Int, &[NUMBER], Type::Number),
    ("string", Builtin::String, &[ANY], Type::String),
    ("number", Builtin::Number, &[ANY], Type::Number),
    ("bool", Builtin::Bool, &[ANY], Type::Bool),
    ("format", Builtin::Format, &[STRING, ANY], Type::String),
    ("format_invariant", Builtin::FormatInvariant, &[NUMBER], Type::String),
];

impl Builtin {
    pub(crate) fn named(name: &str) -> Option<(Self, Signature)> {
        let &(_, builtin, parameters, result) = TABLE.iter().find(|row| row.0 == name)?;
        Some((builtin, Signature { parameters: parameters.to_vec(), result: Some(result) }))
    }

    pub(crate) fn names<'a>() -> impl Iterator<Item = &'a str> {
        TABLE.iter().map(|row| row.0)
    }
}
