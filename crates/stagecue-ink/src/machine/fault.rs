//! What can go wrong as a story runs.

use std::fmt;

use super::limits::{LARGEST_STATE, LONGEST_SHUFFLE, LONGEST_STRING};
use crate::export::CallKind;

/// Boxed, so that the result of an instruction stays small.
pub(crate) type Result<T = ()> = std::result::Result<T, Box<Fault>>;

#[derive(Debug)]
pub(crate) enum Fault {
    RunsOut {
        inside: Option<CallKind>,
    },
    WrongReturn {
        returns: CallKind,
    },
    TooManySteps(u64),
    StateTooLarge,
    StringTooLong,
    ShuffleLength(i32),
    DivisionByZero,
    NotFinite,
    NothingReturned,
    /// An operator or a command, and the types that it was given.
    Operands(&'static str, &'static str, Option<&'static str>),
    Expected {
        wanted: &'static str,
        found: &'static str,
    },
    EmptyRange(i32, i32),
    NoSuchList(String),
    Undeclared(String),
    RefersToItself(String),
    LostTarget(String),
    Function {
        name: String,
        why: String,
    },
    /// Code that ink's compiler does not write.
    Malformed(&'static str),
}

impl Fault {
    #[cold]
    pub(crate) fn raise<T>(self) -> Result<T> {
        Err(Box::new(self))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RunsOut { inside: Some(CallKind::Tunnel) } => {
                f.write_str("the story runs out of content in a tunnel; return from it with `->->`")
            }
            Self::RunsOut { .. } => f.write_str(
                "the story runs out of content; end it with `-> END` or `-> DONE`, or add a \
                 fallback choice",
            ),
            Self::WrongReturn { returns: CallKind::Tunnel } => {
                f.write_str("it meets `->->`, but was not entered as a tunnel")
            }
            Self::WrongReturn { returns: CallKind::Function } => {
                f.write_str("it meets `~ return`, but was not called as a function")
            }
            Self::TooManySteps(limit) => {
                write!(f, "it has run {limit} steps with no line or choice; it may be a loop")
            }
            Self::StateTooLarge => write!(
                f,
                "its calls and options, its variables or its unfinished text grow past {} MiB",
                LARGEST_STATE >> 20
            ),
            Self::StringTooLong => {
                write!(f, "a string is over the limit of {} MiB", LONGEST_STRING >> 20)
            }
            Self::ShuffleLength(length) => {
                write!(f, "a shuffle has {length} parts, and can have 1 to {LONGEST_SHUFFLE}")
            }
            Self::DivisionByZero => f.write_str("division by zero"),
            Self::NotFinite => f.write_str("a number has become infinite, or is not a number"),
            Self::NothingReturned => {
                f.write_str("it computes with the result of a function that returned nothing")
            }
            Self::Operands(operator, first, second) => {
                let operator = match *operator {
                    "_" => "-",
                    "L^" => "^",
                    name => name,
                };
                write!(f, "`{operator}` does not work on {first}")?;
                second.iter().try_for_each(|second| write!(f, " and {second}"))
            }
            Self::Expected { wanted, found } => write!(f, "it needs {wanted}, but has {found}"),
            Self::EmptyRange(low, high) => write!(f, "RANDOM({low}, {high}) has nothing to draw"),
            Self::NoSuchList(name) => write!(f, "there is no list `{name}`"),
            Self::Undeclared(name) => write!(f, "it sets `{name}` before `~ temp` declares it"),
            Self::RefersToItself(name) => write!(
                f,
                "the `ref` parameter `{name}` refers to itself; give it another name than the \
                 temporary variable that is passed for it"
            ),
            Self::LostTarget(path) => {
                write!(f, "a saved variable leads to `{path}`, which the story no longer has")
            }
            Self::Function { name, why } => write!(f, "the function `{name}` failed: {why}"),
            Self::Malformed(what) => write!(f, "{what}; the export is damaged"),
        }
    }
}
