//! Expressions and text: reading them into pure blocks, and writing such blocks out again.

pub(crate) mod lexer;
mod lowering;
pub(crate) mod parser;
mod print;
pub(crate) mod text;

pub(crate) use lowering::Lowering;
pub(crate) use print::Printer;
pub(crate) use text::{escape_braces, template_pieces};

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Unary,
    Atom,
}

impl Precedence {
    fn of_infix(operator: &str) -> Option<Self> {
        Some(match operator {
            "or" => Self::Or,
            "and" => Self::And,
            "==" | "!=" | "<" | "<=" | ">" | ">=" => Self::Comparison,
            "+" | "-" => Self::Sum,
            "*" | "/" | "%" => Self::Product,
            _ => return None,
        })
    }

    fn tighter(self) -> Self {
        match self {
            Self::Or => Self::And,
            Self::And => Self::Not,
            Self::Not => Self::Comparison,
            Self::Comparison => Self::Sum,
            Self::Sum => Self::Product,
            Self::Product => Self::Unary,
            Self::Unary | Self::Atom => Self::Atom,
        }
    }
}
