//! Between bladeink's values and ours.

use bladeink::ink_list::InkList;
use bladeink::ink_list_item::InkListItem;
use bladeink::value_type::ValueType;

use super::marks::{mark, unmark};
use crate::value::{ListItems, Stored, Value};

pub(super) fn from_ink(value: &ValueType) -> Result<Stored, String> {
    Ok(match value {
        ValueType::Bool(value) => Stored::Bool(*value),
        ValueType::Int(value) => Stored::Int(*value),
        ValueType::Float(value) => Stored::Float(*value),
        ValueType::String(text) => Stored::Text(unmark(format!("^{}", text.string))),
        ValueType::DivertTarget(path) => Stored::Target { path: unmark(path.to_string()) },
        ValueType::List(list) => {
            let items = list.items.iter().map(|(item, at)| (unmark(item.get_full_name()), *at));
            let mut origins = Vec::new();
            if list.items.is_empty() {
                origins.extend(list.get_origin_names().into_iter().map(unmark));
                origins.sort();
                origins.dedup();
            }
            Stored::List { list: items.collect(), origins }
        }
        ValueType::VariablePointer(_) => {
            return Err("a `ref` is passed where only a value can be".to_owned());
        }
    })
}

pub(super) fn to_ink(value: Value, items: &ListItems) -> Result<ValueType, String> {
    Ok(match Stored::of(value, items)? {
        Stored::Bool(value) => value.into(),
        Stored::Int(value) => value.into(),
        Stored::Float(value) => value.into(),
        Stored::List { list, .. } => {
            let item = |(name, value)| (InkListItem::from_full_name(&mark(name)), value);
            let mut ink = InkList::new();
            ink.items.extend(list.into_iter().map(item));
            ink.into()
        }
        Stored::Text(text) => mark(text)[1..].into(),
        Stored::Target { .. } | Stored::Reference { .. } | Stored::Tag { .. } => {
            return Err("only the story can make such a value".to_owned());
        }
    })
}
