//! What an expression gives and a variable holds.

use std::fmt::Write;
use std::rc::Rc;

use super::fault::{Fault, Result};
use super::limits::ITEM;
use crate::export::{List, NameId, Pc, Program};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Val {
    Bool(bool),
    Int(i32),
    Float(f32),
    String(Rc<str>),
    List(List),
    Target(Pc),
    /// A saved divert target that an edit has removed. It is a fault only to go there.
    LostTarget(Rc<str>),
    Reference(Reference),
    /// What a function gives that returns nothing.
    Void,
    /// On its way into an option.
    Tag(Rc<str>),
}

/// A variable, as a `ref` parameter names it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reference {
    pub name: NameId,
    /// 0 for a global, and otherwise the frame of the call stack, counted from 1.
    pub frame: usize,
}

impl Val {
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Bool(_) => "a bool",
            Self::Int(_) => "an int",
            Self::Float(_) => "a float",
            Self::String(_) => "a string",
            Self::List(_) => "a list",
            Self::Target(_) | Self::LostTarget(_) => "a divert target",
            Self::Reference(_) => "a `ref`",
            Self::Void => "nothing",
            Self::Tag(_) => "a tag",
        }
    }

    pub(super) fn is_not<T>(&self, wanted: &'static str) -> Result<T> {
        match self {
            Self::Void => Fault::NothingReturned.raise(),
            _ => Fault::Expected { wanted, found: self.kind() }.raise(),
        }
    }

    pub(super) fn is_true(&self) -> Result<bool> {
        Ok(match self {
            Self::Bool(value) => *value,
            Self::Int(value) => *value != 0,
            Self::Float(value) => *value != 0.0,
            Self::String(text) => !text.is_empty(),
            Self::List(list) => !list.items().is_empty(),
            Self::Void | Self::Tag(_) => false,
            Self::Target(_) | Self::LostTarget(_) | Self::Reference(_) => {
                return self.is_not("a condition");
            }
        })
    }

    pub(super) fn to_int(&self) -> Result<i32> {
        if let Self::Int(value) = self { Ok(*value) } else { self.is_not("an int") }
    }

    pub(super) fn to_target(&self) -> Result<Pc> {
        match self {
            Self::Target(pc) => Ok(*pc),
            Self::LostTarget(path) => Fault::LostTarget(path.to_string()).raise(),
            _ => self.is_not("a divert target"),
        }
    }

    /// A save could not hold a float that is not.
    pub(super) fn is_finite(&self) -> bool {
        !matches!(self, Self::Float(value) if !value.is_finite())
    }

    /// The size of its text or its items.
    pub(super) fn weight(&self) -> usize {
        match self {
            Self::String(text) | Self::Tag(text) => text.len(),
            Self::List(list) => list.items().len() * ITEM,
            _ => 0,
        }
    }

    /// How many times more work it is to look for an item in it than in a usual list.
    pub(super) fn crowding(&self) -> usize {
        const USUAL: usize = 16;
        match self {
            Self::List(list) if list.items().len() > USUAL => 1 + list.most_ties() / USUAL,
            _ => 1,
        }
    }

    /// Adds it to `text` as a story shows it.
    pub(super) fn print(&self, program: &Program, text: &mut String) {
        // Writing to a string cannot fail.
        let _ = match self {
            Self::Bool(value) => write!(text, "{value}"),
            Self::Int(value) => write!(text, "{value}"),
            Self::Float(value) if value.is_infinite() => {
                text.write_str(if *value < 0.0 { "-Infinity" } else { "Infinity" })
            }
            // The sum turns -0 into 0.
            Self::Float(value) => write!(text, "{}", value + 0.0),
            Self::String(string) => text.write_str(string),
            Self::List(list) => list.sorted().iter().enumerate().try_for_each(|(index, item)| {
                text.write_str(if index == 0 { "" } else { ", " })?;
                text.write_str(program.lists.name(*item))
            }),
            Self::Target(pc) => write!(text, "DivertTargetValue({})", program.path_to(*pc)),
            Self::LostTarget(path) => write!(text, "DivertTargetValue({path})"),
            Self::Tag(tag) => write!(text, "# {tag}"),
            Self::Reference(_) | Self::Void => Ok(()),
        };
    }
}
