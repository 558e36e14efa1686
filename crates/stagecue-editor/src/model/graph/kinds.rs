//! The kinds of node that a project has.

use std::collections::HashMap;
use std::sync::Arc;

use stagecue_graph::editing::{BlockKind, Field, Role, functions};
use stagecue_graph::{Catalog, Format};

/// The `core` library and the game's own blocks.
#[derive(Debug)]
pub(crate) struct Kinds {
    pub catalog: Catalog,
    /// The catalog as JSON, by which a change to it is noticed.
    pub listing: String,
    /// What an expression can call, each with its documentation.
    pub functions: Vec<(String, String)>,
    all: Vec<Arc<BlockKind>>,
    by_name: HashMap<String, Arc<BlockKind>>,
}

impl Kinds {
    pub(crate) fn new(catalog: Catalog) -> Self {
        let all = Vec::from_iter(BlockKind::all(&catalog).into_iter().map(Arc::new));
        let by_name = all.iter().map(|kind| (kind.name.to_lowercase(), kind.clone())).collect();
        Self { listing: catalog.to_json(), functions: functions(&catalog), catalog, all, by_name }
    }

    /// Those that a file of this format can hold.
    pub(crate) fn of(&self, format: Format) -> impl Iterator<Item = &Arc<BlockKind>> {
        self.all.iter().filter(move |kind| fits(kind, format))
    }

    /// Those whose name, ports or documentation have every word of `query`, the best first.
    pub(crate) fn search(&self, format: Format, query: &str) -> Vec<Arc<BlockKind>> {
        let query = query.trim().to_lowercase();
        let rank = |kind: &BlockKind| {
            let (name, title) = (kind.name.to_lowercase(), title(kind).to_lowercase());
            let fields = kind.fields.iter().map(|field| field.name.as_str());
            let about = Vec::from_iter([&*name, &*title, &*kind.doc].into_iter().chain(fields));
            let about = about.join(" ").to_lowercase();
            let ranks = [
                name.starts_with(&query) || title.starts_with(&query),
                name.contains(&query),
                query.split_whitespace().all(|word| about.contains(word)),
            ];
            // The game's own blocks come before the long list of operators.
            Some((ranks.iter().position(|&it| it)?, kind.is_pure && !kind.name.contains('.')))
        };
        let mut found = Vec::from_iter(self.of(format).filter_map(|it| Some((rank(it)?, it))));
        found.sort_by_key(|(rank, _)| *rank);
        found.into_iter().map(|(_, kind)| kind.clone()).collect()
    }

    pub(crate) fn find(&self, format: Format, name: &str) -> Option<&Arc<BlockKind>> {
        let name = name.to_lowercase();
        self.by_name.get(name.trim_start_matches("core.")).filter(|kind| fits(kind, format))
    }

    /// A node of an unknown kind is still shown, and can be wired, moved and removed.
    pub(super) fn find_or_unknown(&self, format: Format, name: &str) -> Arc<BlockKind> {
        self.find(format, name).cloned().unwrap_or_else(|| {
            let next = self.by_name["event"].fields.iter().filter(|it| it.role == Role::Exit);
            let fields: Vec<Field> = next.cloned().collect();
            let (name, doc) = (format!("{name}?"), "This is no known kind of node.".to_owned());
            Arc::new(BlockKind { name, doc, fields, receives_event: true, ..BlockKind::default() })
        })
    }
}

fn fits(kind: &BlockKind, format: Format) -> bool {
    format != Format::Json || kind.json_name.is_some()
}

/// What the palette and the canvas call a kind.
pub(crate) fn title(kind: &BlockKind) -> &str {
    if kind.name == "Say" { "Lines" } else { &kind.name }
}

/// Whether no run can stand at such a block of a script, which therefore has no id.
pub(crate) fn is_passed_through(kind: &BlockKind) -> bool {
    kind.is_pure || kind.name == "Jump"
}
