//! The tree of an export's containers, and the paths into it.

use std::collections::HashMap;

#[derive(Clone, Copy)]
pub(super) struct ContainerId(usize);

const ROOT: ContainerId = ContainerId(0);

#[derive(Default)]
pub(crate) struct Containers(Vec<Container>);

struct Container {
    /// As the runtime writes it: by name where there is one, and otherwise by position.
    path: String,
    parent: Option<ContainerId>,
    length: usize,
    /// How many assignments it opens with.
    parameters: usize,
    /// By name and by position.
    children: HashMap<String, ContainerId>,
}

impl Containers {
    /// `keys` are what `parent` knows it by, with the one for its path first.
    pub(super) fn add(
        &mut self,
        parent: Option<ContainerId>,
        keys: &[&str],
        length: usize,
        parameters: usize,
    ) -> ContainerId {
        let (id, mut path) = (ContainerId(self.0.len()), String::new());
        if let (Some(parent), Some(first)) = (parent, keys.first()) {
            path = self.place(parent, first);
            self.0[parent.0].children.extend(keys.iter().map(|key| ((*key).to_owned(), id)));
        }
        self.0.push(Container { path, parent, length, parameters, children: HashMap::new() });
        id
    }

    pub(super) fn path(&self, id: ContainerId) -> &str {
        &self.0[id.0].path
    }

    /// The path of something in a container.
    pub(super) fn place(&self, id: ContainerId, key: impl std::fmt::Display) -> String {
        match self.path(id) {
            "" => key.to_string(),
            path => format!("{path}.{key}"),
        }
    }

    /// The container that `path` names, as written in an instruction of the container `from`.
    pub(super) fn find(&self, from: ContainerId, path: &str) -> Option<ContainerId> {
        let (start, keys) = path.strip_prefix(".^").map_or((ROOT, path), |rest| (from, rest));
        keys.split('.').filter(|key| !key.is_empty()).try_fold(start, |at, key| match key {
            "^" => self.0[at.0].parent,
            key => self.0[at.0].children.get(key).copied(),
        })
    }

    /// Whether `path` names an instruction by its position.
    pub(super) fn has_instruction(&self, from: ContainerId, path: &str) -> bool {
        let (container, index) = path.rsplit_once('.').unwrap_or(("", path));
        let found = self.find(from, container).zip(index.parse::<usize>().ok());
        found.is_some_and(|(container, index)| index < self.0[container.0].length)
    }

    pub(crate) fn length(&self, path: &str) -> Option<usize> {
        self.find(ROOT, path).map(|id| self.0[id.0].length)
    }

    pub(crate) fn parameters(&self, path: &str) -> Option<usize> {
        self.find(ROOT, path).map(|id| self.0[id.0].parameters)
    }
}
