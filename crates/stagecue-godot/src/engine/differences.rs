//! How two copies of plain data differ, and taking that back in a later copy.

use godot::builtin::VariantOperator;
use godot::prelude::*;

/// The way to a value through dictionaries and arrays.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Place(Vec<Step>);

#[derive(Clone, Debug, PartialEq)]
enum Step {
    Key(Variant),
    /// In an array of another length, the index would name another item.
    Index {
        index: usize,
        length: usize,
    },
}

/// A value is `None` while its key is missing.
#[derive(Debug)]
pub(crate) struct Difference {
    pub place: Place,
    pub before: Option<Variant>,
    pub after: Option<Variant>,
}

impl Step {
    fn read(&self, holder: &Variant) -> Option<Variant> {
        match self {
            Self::Key(key) => holder.try_to::<AnyDictionary>().ok()?.get(key),
            Self::Index { index, length } => {
                holder.try_to::<AnyArray>().ok().filter(|it| it.len() == *length)?.get(*index)
            }
        }
    }
}

impl Place {
    pub(crate) fn read(&self, data: &Variant) -> Option<Variant> {
        follow(&self.0, data)
    }

    /// It does nothing if the way there is gone.
    pub(crate) fn write(&self, data: &Variant, value: Option<Variant>) {
        let Some((last, way)) = self.0.split_last() else { return };
        let Some(holder) = follow(way, data) else { return };
        let is_dictionary = holder.get_type() == VariantType::DICTIONARY;
        match (last, value.as_ref().map(copy)) {
            (Step::Key(key), Some(value)) if is_dictionary => {
                holder.call("set", &[key.clone(), value])
            }
            (Step::Key(key), None) if is_dictionary => {
                holder.call("erase", std::slice::from_ref(key))
            }
            (Step::Index { index, .. }, Some(value)) if last.read(&holder).is_some() => {
                holder.call("set", vslice![*index as i64, value])
            }
            _ => Variant::nil(),
        };
    }
}

fn follow(steps: &[Step], data: &Variant) -> Option<Variant> {
    steps.iter().try_fold(data.clone(), |holder, step| step.read(&holder))
}

impl Difference {
    pub(crate) fn all_between(before: &Variant, after: &Variant) -> Vec<Self> {
        let mut found = Vec::new();
        Self::find(&mut Place::default(), Some(before.clone()), Some(after.clone()), &mut found);
        found
    }

    fn find(
        place: &mut Place,
        before: Option<Variant>,
        after: Option<Variant>,
        found: &mut Vec<Self>,
    ) {
        if before == after {
            return;
        }
        let pair = before.as_ref().zip(after.as_ref());
        let Some((steps, (old, new))) = pair.and_then(|(old, new)| steps(old, new)).zip(pair)
        else {
            return found.push(Self { place: place.clone(), before, after });
        };
        for step in steps {
            let (before, after) = (step.read(old), step.read(new));
            place.0.push(step);
            Self::find(place, before, after, found);
            place.0.pop();
        }
    }

    /// Whether it changes what `earlier` changed, from where that left off.
    pub(crate) fn continues(&self, earlier: &Self) -> bool {
        self.place == earlier.place && self.before == earlier.after
    }

    pub(crate) fn take_back(&self, data: &Variant) {
        self.place.write(data, self.taken_from(self.place.read(data)));
    }

    /// What `now` would be without it. A number and a list keep what others have added or taken
    /// since. Any other value that they have changed stays theirs.
    pub(crate) fn taken_from(&self, now: Option<Variant>) -> Option<Variant> {
        if now == self.after {
            return self.before.clone();
        }
        let (now, before) = (now?, self.before.as_ref());
        let merged = self.after.as_ref().and_then(|after| {
            number_without(&now, before, after).or_else(|| list_without(&now, before, after))
        });
        merged.or(Some(now))
    }
}

/// The parts in which two values can be compared, if they have the same build.
fn steps(old: &Variant, new: &Variant) -> Option<Vec<Step>> {
    if let (Ok(old), Ok(new)) = (old.try_to::<AnyDictionary>(), new.try_to::<AnyDictionary>()) {
        let added = new.iter_shared().filter(|(key, _)| old.get(key).is_none());
        return Some(old.iter_shared().chain(added).map(|(key, _)| Step::Key(key)).collect());
    }
    let length = old.try_to::<AnyArray>().ok()?.len();
    let is_as_long = new.try_to::<AnyArray>().ok()?.len() == length;
    is_as_long.then(|| (0..length).map(|index| Step::Index { index, length }).collect())
}

fn number_without(now: &Variant, before: Option<&Variant>, after: &Variant) -> Option<Variant> {
    let before = before.cloned().unwrap_or(0.to_variant());
    let is_number = |it: &&Variant| matches!(it.get_type(), VariantType::INT | VariantType::FLOAT);
    let gain = Some(after).filter(is_number)?.evaluate(&before, VariantOperator::SUBTRACT)?;
    now.evaluate(&gain, VariantOperator::SUBTRACT)
}

fn list_without(now: &Variant, before: Option<&Variant>, after: &Variant) -> Option<Variant> {
    let items = |list: &Variant| {
        let is_alike = list.get_type() == now.get_type();
        let list = list.try_to_relaxed::<AnyArray>().ok().filter(|_| is_alike)?;
        Some(Vec::from_iter(list.iter_shared()))
    };
    let (mut taken, after) = (before.map_or(Some(Vec::new()), items)?, items(after)?);
    let (list, mut left) = (copy(now), items(now)?);
    let is_as_long = left.len() == after.len();
    for (index, item) in after.iter().enumerate().rev() {
        if let Some(kept) = taken.iter().rposition(|it| it == item) {
            taken.remove(kept);
            continue;
        }
        // A record, such as that of an enemy, may have changed since it was added.
        let is_record = is_as_long && item.get_type() == VariantType::DICTIONARY;
        let found = left.iter().rposition(|it| it == item).or(is_record.then_some(index));
        if let Some(found) = found.filter(|it| *it < left.len()) {
            left.remove(found);
            list.call("remove_at", vslice![found as i64]);
        }
    }
    taken.into_iter().for_each(|item| drop(list.call("append", &[item])));
    Some(list)
}

/// One that shares nothing with `data`.
pub(crate) fn copy(data: &Variant) -> Variant {
    let around = VarArray::from_iter([data.clone()]);
    around.duplicate_deep().at(0)
}
