//! The `LIST`s that a story declares, and sets of their items.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use super::ids::{Id, ItemId, OriginId, Table};

/// The value of each item, by its list's name and then its own.
pub(super) type Declarations = BTreeMap<String, BTreeMap<String, i32>>;

#[derive(Debug, Default)]
pub(crate) struct Lists {
    /// In the order of their names.
    origins: Table<OriginId, Origin>,
    items: Table<ItemId, (OriginId, Box<str>)>,
    /// By the item's own name. Several lists may use one.
    by_name: HashMap<Box<str>, Vec<Item>>,
}

#[derive(Debug)]
struct Origin {
    name: Box<str>,
    items: Vec<Item>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Item {
    pub value: i32,
    id: ItemId,
}

/// A set of items in the order of their values. Among equal values they stay in the order in which
/// they came, as `LIST_MIN` and `LIST_MAX` take the first.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct List(Rc<Contents>);

#[derive(Debug, PartialEq)]
struct Contents {
    items: Vec<Item>,
    /// The lists that it is of, if it has no item to tell by.
    origins: Vec<OriginId>,
}

impl Lists {
    pub(super) fn new(declarations: &Declarations) -> Self {
        let (mut lists, mut all) = (Self::default(), Vec::new());
        for (name, items) in declarations {
            let origin = lists.origins.push(Origin { name: (**name).into(), items: Vec::new() });
            all.extend(items.iter().map(|(name, value)| (*value, origin, name)));
        }
        all.sort_unstable();
        for (value, origin, name) in all {
            let item = Item { value, id: lists.items.push((origin, (**name).into())) };
            lists.origins[origin].items.push(item);
            lists.by_name.entry((**name).into()).or_default().push(item);
        }
        for namesakes in lists.by_name.values_mut() {
            namesakes.sort_unstable_by_key(|item| lists.items[item.id].0);
        }
        lists
    }

    pub(crate) fn origin(&self, name: &str) -> Option<OriginId> {
        self.origins.values().binary_search_by(|it| (*it.name).cmp(name)).ok().map(OriginId::new)
    }

    pub(crate) fn origin_name(&self, origin: OriginId) -> &str {
        &self.origins[origin].name
    }

    pub(crate) fn origin_of(&self, item: Item) -> OriginId {
        self.items[item.id].0
    }

    /// By its `list.item`.
    pub(crate) fn item(&self, full_name: &str) -> Option<Item> {
        let (origin, name) = full_name.split_once('.')?;
        let origin = self.origin(origin)?;
        let namesakes = self.by_name.get(name)?;
        let at = namesakes.binary_search_by_key(&origin, |item| self.origin_of(*item));
        at.ok().map(|at| namesakes[at])
    }

    /// By its `list.item`, or by its own name if only one list uses that.
    pub(crate) fn item_by_any_name(&self, name: &str) -> Option<Item> {
        match self.by_name.get(name).map(Vec::as_slice) {
            Some([only]) => Some(*only),
            _ => self.item(name),
        }
    }

    pub(crate) fn item_with_value(&self, origin: OriginId, value: i32) -> Option<Item> {
        with_value(&self.origins[origin].items, value).first().copied()
    }

    pub(crate) fn name(&self, item: Item) -> &str {
        &self.items[item.id].1
    }

    pub(crate) fn full_name(&self, item: Item) -> String {
        [self.origin_name(self.origin_of(item)), self.name(item)].join(".")
    }

    /// The lists that `list` is of, in the order of its items.
    pub(crate) fn origins_of(&self, list: &List) -> Vec<OriginId> {
        let mut seen = BTreeSet::new();
        let of_items = list.items().iter().map(|item| self.origin_of(*item));
        list.0.origins.iter().copied().chain(of_items.filter(|it| seen.insert(*it))).collect()
    }

    /// Every item of the lists that `list` is of.
    pub(crate) fn all(&self, list: &List) -> impl Iterator<Item = Item> {
        self.origins_of(list).into_iter().flat_map(|it| &self.origins[it].items).copied()
    }
}

impl List {
    pub(crate) fn new(mut items: Vec<Item>) -> Self {
        items.sort_by_key(|item| item.value);
        if items.chunk_by(|a, b| a.value == b.value).any(|ties| ties.len() > 1) {
            let mut seen = Vec::from_iter(items.iter().map(|item| Some(*item)));
            seen.sort_unstable();
            let known = Vec::from_iter(seen.iter().flatten().copied());
            items.retain(|item| seen[known.partition_point(|it| it < item)].take().is_some());
        }
        Self::of_ordered(items)
    }

    /// The items must be in the order of their values, and each there once.
    pub(crate) fn of_ordered(items: Vec<Item>) -> Self {
        Self(Rc::new(Contents { items, origins: Vec::new() }))
    }

    /// If it is empty, has it remember that it is of these lists.
    pub(crate) fn or_of(self, origins: impl FnOnce() -> Vec<OriginId>) -> Self {
        let mut origins = if self.items().is_empty() { origins() } else { Vec::new() };
        if origins.is_empty() {
            return self;
        }
        origins.sort_unstable();
        origins.dedup();
        Self(Rc::new(Contents { items: Vec::new(), origins }))
    }

    pub(crate) fn items(&self) -> &[Item] {
        &self.0.items
    }

    /// The lists that it is of, if it is empty.
    pub(crate) fn remembered_origins(&self) -> &[OriginId] {
        &self.0.origins
    }

    pub(crate) fn has(&self, item: Item) -> bool {
        with_value(self.items(), item.value).contains(&item)
    }

    /// The most items that [`has`](Self::has) looks through.
    pub(crate) fn most_ties(&self) -> usize {
        self.items().chunk_by(|a, b| a.value == b.value).map(<[_]>::len).max().unwrap_or(0)
    }

    pub(crate) fn lowest(&self) -> Option<Item> {
        self.items().first().copied()
    }

    pub(crate) fn highest(&self) -> Option<Item> {
        with_value(self.items(), self.items().last()?.value).first().copied()
    }

    /// As it is printed: equal values go by the names of their lists.
    pub(crate) fn sorted(&self) -> std::borrow::Cow<'_, [Item]> {
        let mut items = std::borrow::Cow::Borrowed(self.items());
        if !items.is_sorted() {
            items.to_mut().sort_unstable();
        }
        items
    }
}

fn with_value(items: &[Item], value: i32) -> &[Item] {
    let from = &items[items.partition_point(|item| item.value < value)..];
    &from[..from.partition_point(|item| item.value == value)]
}
