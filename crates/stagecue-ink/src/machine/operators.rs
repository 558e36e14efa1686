//! ink's operators and built-in functions on values.

use std::cmp::Ordering;

use super::fault::{Fault, Result};
use super::limits::LONGEST_STRING;
use super::value::Val;
use crate::export::{Binary, Item, List, Lists, Program, Unary};

pub(super) fn unary(operator: Unary, operand: &Val, lists: &Lists) -> Result<Val> {
    let result = match *operand {
        Val::Bool(value) => of_int(operator, value.into()),
        Val::Int(value) => of_int(operator, value),
        Val::Float(value) => of_float(operator, value),
        Val::List(ref list) => of_list(operator, list, lists),
        Val::Void => return Fault::NothingReturned.raise(),
        _ => None,
    };
    result.map_or_else(|| Fault::Operands(operator.name(), operand.kind(), None).raise(), Ok)
}

fn of_int(operator: Unary, value: i32) -> Option<Val> {
    Some(match operator {
        Unary::Negate => Val::Int(value.wrapping_neg()),
        Unary::Not => Val::Bool(value == 0),
        Unary::Floor | Unary::Ceiling | Unary::Int => Val::Int(value),
        Unary::Float => Val::Float(value as f32),
        _ => return None,
    })
}

fn of_float(operator: Unary, value: f32) -> Option<Val> {
    Some(match operator {
        Unary::Negate => Val::Float(-value),
        Unary::Not => Val::Bool(value == 0.0),
        Unary::Floor => Val::Float(value.floor()),
        Unary::Ceiling => Val::Float(value.ceil()),
        Unary::Int => Val::Int(value as i32),
        Unary::Float => Val::Float(value),
        _ => return None,
    })
}

fn of_list(operator: Unary, list: &List, lists: &Lists) -> Option<Val> {
    let only = |item: Option<Item>| Val::List(List::of_ordered(Vec::from_iter(item)));
    Some(match operator {
        Unary::Not => Val::Int(list.items().is_empty().into()),
        Unary::ListMin => only(list.lowest()),
        Unary::ListMax => only(list.highest()),
        Unary::ListCount => Val::Int(list.items().len() as i32),
        Unary::ListValue => Val::Int(list.highest().map_or(0, |item| item.value)),
        Unary::ListAll => Val::List(List::new(lists.all(list).collect())),
        Unary::ListInvert => {
            Val::List(List::new(lists.all(list).filter(|item| !list.has(*item)).collect()))
        }
        _ => return None,
    })
}

/// Operands of different types are both taken as the later of bool, int, float and string.
pub(super) fn binary(operator: Binary, a: &Val, b: &Val, program: &Program) -> Result<Val> {
    use Val::{Bool, Float, Int, LostTarget, Target, Void};
    let int = |value: &Val| match *value {
        Bool(value) => Some(i32::from(value)),
        Int(value) => Some(value),
        _ => None,
    };
    let float = |value: &Val| match *value {
        Float(value) => Some(value),
        _ => int(value).map(|value| value as f32),
    };
    let result = match (a, b) {
        (Bool(_) | Int(_), Bool(_) | Int(_)) => match int(a).zip(int(b)) {
            Some((a, b)) => ints(operator, a, b)?,
            None => None,
        },
        (Void, _) | (_, Void) => return Fault::NothingReturned.raise(),
        (Val::List(a), Val::List(b)) => two_lists(operator, a, b, &program.lists),
        (Val::List(_), _) | (_, Val::List(_)) => one_list(operator, a, b, &program.lists)?,
        (Target(_) | LostTarget(_), Target(_) | LostTarget(_)) => equality(operator, a == b),
        (Val::String(_), Val::String(_) | Bool(_) | Int(_) | Float(_))
        | (Bool(_) | Int(_) | Float(_), Val::String(_)) => strings(operator, a, b, program)?,
        _ => float(a).zip(float(b)).and_then(|(a, b)| floats(operator, a, b)),
    };
    result.map_or_else(|| Fault::Operands(operator.name(), a.kind(), Some(b.kind())).raise(), Ok)
}

fn ints(operator: Binary, a: i32, b: i32) -> Result<Option<Val>> {
    Ok(Some(match operator {
        Binary::Divide | Binary::Remainder if b == 0 => return Fault::DivisionByZero.raise(),
        Binary::Add => Val::Int(a.wrapping_add(b)),
        Binary::Subtract => Val::Int(a.wrapping_sub(b)),
        Binary::Multiply => Val::Int(a.wrapping_mul(b)),
        Binary::Divide => Val::Int(a.wrapping_div(b)),
        Binary::Remainder => Val::Int(a.wrapping_rem(b)),
        Binary::Power => match b.try_into().ok().and_then(|exponent| a.checked_pow(exponent)) {
            Some(power) => Val::Int(power),
            None => Val::Float(f64::from(a).powf(b.into()) as f32),
        },
        Binary::Min => Val::Int(a.min(b)),
        Binary::Max => Val::Int(a.max(b)),
        Binary::And => Val::Bool(a != 0 && b != 0),
        Binary::Or => Val::Bool(a != 0 || b != 0),
        _ => return Ok(comparison(operator, Some(a.cmp(&b)))),
    }))
}

fn floats(operator: Binary, a: f32, b: f32) -> Option<Val> {
    Some(match operator {
        Binary::Add => Val::Float(a + b),
        Binary::Subtract => Val::Float(a - b),
        Binary::Multiply => Val::Float(a * b),
        Binary::Divide => Val::Float(a / b),
        Binary::Remainder => Val::Float(a % b),
        // In double precision, so that platforms whose `pow` differs in its last bit agree.
        Binary::Power => Val::Float(f64::from(a).powf(b.into()) as f32),
        Binary::Min => Val::Float(a.min(b)),
        Binary::Max => Val::Float(a.max(b)),
        Binary::And => Val::Bool(a != 0.0 && b != 0.0),
        Binary::Or => Val::Bool(a != 0.0 || b != 0.0),
        _ => return comparison(operator, a.partial_cmp(&b)),
    })
}

fn comparison(operator: Binary, order: Option<Ordering>) -> Option<Val> {
    let holds = match operator {
        Binary::Less => Ordering::is_lt,
        Binary::Greater => Ordering::is_gt,
        Binary::AtMost => Ordering::is_le,
        Binary::AtLeast => Ordering::is_ge,
        _ => return equality(operator, order == Some(Ordering::Equal)),
    };
    Some(Val::Bool(order.is_some_and(holds)))
}

fn equality(operator: Binary, are_equal: bool) -> Option<Val> {
    match operator {
        Binary::Equal => Some(Val::Bool(are_equal)),
        Binary::Unequal => Some(Val::Bool(!are_equal)),
        _ => None,
    }
}

fn strings(operator: Binary, a: &Val, b: &Val, program: &Program) -> Result<Option<Val>> {
    let mut joined = String::with_capacity(a.weight() + b.weight());
    a.print(program, &mut joined);
    let middle = joined.len();
    b.print(program, &mut joined);
    let (a, b) = joined.split_at(middle);
    Ok(match operator {
        Binary::Add if joined.len() > LONGEST_STRING => return Fault::StringTooLong.raise(),
        Binary::Add => Some(Val::String(joined.into())),
        Binary::Has => Some(Val::Bool(a.contains(b))),
        Binary::Lacks => Some(Val::Bool(!a.contains(b))),
        _ => equality(operator, a == b),
    })
}

fn two_lists(operator: Binary, a: &List, b: &List, lists: &Lists) -> Option<Val> {
    let ends = |list: &List| Some((list.items().first()?.value, list.items().last()?.value));
    // A list with items is above one without, and two without have no order.
    let is_above = |upper: &List, lower: &List, holds: fn((i32, i32), (i32, i32)) -> bool| {
        ends(upper).is_some_and(|upper| ends(lower).is_none_or(|lower| holds(upper, lower)))
    };
    let wholly = |upper: (i32, i32), lower: (i32, i32)| upper.0 > lower.1;
    let at_both_ends =
        |upper: (i32, i32), lower: (i32, i32)| upper.0 >= lower.0 && upper.1 >= lower.1;
    let has_all = || b.items().iter().all(|item| a.has(*item));
    let (a_has_any, b_has_any) = (!a.items().is_empty(), !b.items().is_empty());
    let of_a = |shared: bool| {
        List::of_ordered(a.items().iter().copied().filter(|it| b.has(*it) == shared).collect())
    };
    Some(match operator {
        Binary::Add => {
            let added = b.items().iter().filter(|item| !a.has(**item));
            let mut items = Vec::with_capacity(a.items().len() + b.items().len());
            items.extend(a.items().iter().chain(added));
            items.sort_by_key(|item: &Item| item.value);
            Val::List(List::of_ordered(items).or_of(|| lists.origins_of(a)))
        }
        Binary::Subtract => Val::List(of_a(false).or_of(|| lists.origins_of(a))),
        Binary::Intersect => Val::List(of_a(true)),
        Binary::Has => Val::Bool(b_has_any && has_all()),
        Binary::Lacks => Val::Bool(!(b_has_any && has_all())),
        Binary::Greater => Val::Bool(is_above(a, b, wholly)),
        Binary::Less => Val::Bool(is_above(b, a, wholly)),
        Binary::AtLeast => Val::Bool(is_above(a, b, at_both_ends)),
        Binary::AtMost => Val::Bool(is_above(b, a, at_both_ends)),
        Binary::And => Val::Bool(a_has_any && b_has_any),
        Binary::Or => Val::Bool(a_has_any || b_has_any),
        _ => return equality(operator, a.items().len() == b.items().len() && has_all()),
    })
}

fn one_list(operator: Binary, a: &Val, b: &Val, lists: &Lists) -> Result<Option<Val>> {
    let shifted = |list: &List, by: i64| {
        let shift = |item: &Item| {
            let value = (i64::from(item.value) + by).try_into().ok()?;
            lists.item_with_value(lists.origin_of(*item), value)
        };
        Some(Val::List(List::new(list.items().iter().filter_map(shift).collect())))
    };
    Ok(match (operator, a, b) {
        (Binary::Add, Val::List(list), Val::Int(by)) => shifted(list, i64::from(*by)),
        (Binary::Subtract, Val::List(list), Val::Int(by)) => shifted(list, -i64::from(*by)),
        (Binary::And, ..) => Some(Val::Bool(a.is_true()? && b.is_true()?)),
        (Binary::Or, ..) => Some(Val::Bool(a.is_true()? || b.is_true()?)),
        _ => None,
    })
}

/// `LIST_RANGE`. A bound is an int or a list.
pub(super) fn range(list: &Val, low: &Val, high: &Val, lists: &Lists) -> Result<Val> {
    let Val::List(list) = list else { return list.is_not("a list") };
    let bound = |bound: &Val, end: fn(&List) -> Option<Item>, otherwise| match bound {
        Val::Int(value) => *value,
        Val::List(list) => end(list).map_or(otherwise, |item| item.value),
        _ => otherwise,
    };
    let values = bound(low, List::lowest, 0)..=bound(high, List::highest, i32::MAX);
    let items = list.items().iter().copied().filter(|item| values.contains(&item.value));
    let origins = || if list.items().is_empty() { Vec::new() } else { lists.origins_of(list) };
    Ok(Val::List(List::of_ordered(items.collect()).or_of(origins)))
}

/// `List(3)`.
pub(super) fn item_by_value(name: &Val, value: &Val, lists: &Lists) -> Result<Val> {
    let Val::String(name) = name else { return name.is_not("the name of a list") };
    let Some(origin) = lists.origin(name) else {
        return Fault::NoSuchList(name.to_string()).raise();
    };
    Ok(Val::List(List::of_ordered(Vec::from_iter(lists.item_with_value(origin, value.to_int()?)))))
}
