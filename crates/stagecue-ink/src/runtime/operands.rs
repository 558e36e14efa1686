//! Vetting the operands that would make bladeink panic or run out of memory.

use bladeink::value_type::ValueType::{self, Bool, Int};

const LONGEST_STRING: usize = 1 << 20;
const LONGEST_SHUFFLE: i32 = 10_000;

#[derive(Clone, Copy)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Negate,
    Random,
    Seed,
    Shuffle,
}

impl Operator {
    /// With their names in an export.
    pub(super) const ALL: [(Self, &str); 9] = [
        (Self::Add, "+"),
        (Self::Subtract, "-"),
        (Self::Multiply, "*"),
        (Self::Divide, "/"),
        (Self::Remainder, "%"),
        (Self::Negate, "_"),
        (Self::Random, "rnd"),
        (Self::Seed, "srnd"),
        (Self::Shuffle, "seq"),
    ];

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|(_, own)| *own == name).map(|(operator, _)| operator)
    }

    pub(super) fn operands(self) -> usize {
        if matches!(self, Self::Negate | Self::Seed) { 1 } else { 2 }
    }

    /// Operands that are safe, and give what ink gives for these. Its ints wrap round.
    pub(super) fn vet(self, operands: &[ValueType]) -> Result<Vec<ValueType>, String> {
        operands.iter().try_for_each(measure)?;
        let int = |operand: &ValueType| match operand {
            Int(value) => Some(*value),
            Bool(value) => Some(i32::from(*value)),
            _ => None,
        };
        let Some(ints) = operands.iter().map(int).collect::<Option<Vec<_>>>() else {
            return Ok(operands.to_vec());
        };
        let safe = match (self, &ints[..]) {
            (Self::Divide | Self::Remainder, [_, 0]) => return Err("division by zero".to_owned()),
            (Self::Add, &[a, b]) => vec![a.wrapping_add(b), 0],
            (Self::Subtract, &[a, b]) => vec![a.wrapping_sub(b), 0],
            (Self::Multiply, &[a, b]) => vec![a.wrapping_mul(b), 1],
            (Self::Divide, &[a, b]) => vec![a.wrapping_div(b), 1],
            (Self::Remainder, [_, -1]) => vec![0, 1],
            (Self::Negate, [i32::MIN]) => return Err("a number is too large to negate".to_owned()),
            (Self::Random, &[low, high]) if high.abs_diff(low) >= i32::MAX.unsigned_abs() => {
                return Err(format!("the range of RANDOM({low}, {high}) is too wide"));
            }
            // The runtime adds to its seed, so that must stay far from overflow.
            (Self::Seed, &[seed]) => vec![(seed ^ seed >> 16) & i32::from(u16::MAX)],
            (Self::Shuffle, &[visits, length]) if visits < 0 || length > LONGEST_SHUFFLE => {
                return Err(format!("a shuffle is not counted, or is over {LONGEST_SHUFFLE} long"));
            }
            _ => ints,
        };
        Ok(safe.into_iter().map(Int).collect())
    }
}

/// A string that doubles in a loop would fill the memory long before the step limit.
pub(super) fn measure(value: &ValueType) -> Result<(), String> {
    match value {
        ValueType::String(text) if text.string.len() > LONGEST_STRING => {
            Err(format!("a string is over the limit of {} MiB", LONGEST_STRING >> 20))
        }
        _ => Ok(()),
    }
}
