//! Expressions, held in postfix order so that nothing recurses to check or run them.

use super::{ConstantId, FunctionId, Span, VariableId};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Expression {
    /// In [`Program::terms`](super::Program::terms).
    pub terms: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub kind: TermKind,
    /// This term with all of its operands.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TermKind {
    Constant(ConstantId),
    /// `Food.Apple` or `.Apple`. The check makes it a constant.
    Case,
    Variable(VariableId),
    /// Parentheses. They do nothing, except make a declaration a smart variable.
    Grouped,
    Not,
    Negate,
    Binary(Operator),
    Call {
        function: FunctionId,
        arguments: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    And,
    Or,
    Xor,
    Equal,
    Unequal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// Operators that bind equally, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Logic,
    Equality,
    Order,
    Sum,
    Product,
}

impl Operator {
    pub(crate) fn level(self) -> Level {
        match self {
            Self::And | Self::Or | Self::Xor => Level::Logic,
            Self::Equal | Self::Unequal => Level::Equality,
            Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual => Level::Order,
            Self::Add | Self::Subtract => Level::Sum,
            Self::Multiply | Self::Divide | Self::Remainder => Level::Product,
        }
    }
}
