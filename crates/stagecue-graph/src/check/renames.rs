//! An earlier name must lead to one thing only, or a save could not follow it.

use foldhash::{HashMap, HashSet};
use stagecue_story::wording::quoted;
use stagecue_story::{Code, Fault, Faults, Files};

use crate::document::graph::Graph;
use crate::document::renames::{FormerName, Named};

/// Indexes the earlier names of nodes and variables, and checks those of options too.
pub(super) fn index(graph: &mut Graph, faults: &mut Faults) {
    let Graph { script, nodes, variables, former_nodes, former_variables, .. } = graph;
    let mut options = HashMap::<_, HashSet<&str>>::default();
    for (named, former) in script.renames.iter() {
        let name = former.text.as_str();
        let is_taken = match named {
            Named::File => false,
            Named::Node(node) => {
                nodes.contains_key(name) || former_nodes.insert(name.to_owned(), node).is_some()
            }
            Named::Variable(index) => {
                variables.contains_key(name)
                    || former_variables.insert(name.to_owned(), index).is_some()
            }
            Named::Option(choice, _) => {
                let ids = || script[choice].rows().filter_map(|row| row.get("id").word()).collect();
                !options.entry(choice).or_insert_with(ids).insert(name)
            }
        };
        if is_taken {
            faults.add(taken(former));
        }
    }
}

pub(super) fn check_paths(graphs: &[Graph], faults: &mut [Faults]) {
    let mut paths: HashSet<_> = graphs.iter().map(|graph| graph.path.clone()).collect();
    for (graph, faults) in graphs.iter().zip(faults) {
        for former in graph.script.renames.of(Named::File) {
            match Files::resolve("", &former.text).map(|path| paths.insert(path)) {
                Ok(true) => {}
                Ok(false) => faults.add(taken(former)),
                Err(outside) => faults.add(
                    Fault::error(former.span, outside.to_string())
                        .code(Code::FILE)
                        .help("an earlier path starts at the root"),
                ),
            }
        }
    }
}

fn taken(former: &FormerName) -> Fault {
    Fault::error(former.span, format!("the earlier name {} is still in use", quoted(&former.text)))
        .code(Code::DUPLICATE)
        .help("a save could not tell which of the two it means; rename the newer one")
}
