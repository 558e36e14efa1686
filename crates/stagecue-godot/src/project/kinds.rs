//! Telling stories from other files.

use stagecue_story::Files;

/// The types of node by which a JSON file is known to be a graph. `story_loader.gd` has them too.
const TELLING_TYPES: [&str; 6] = ["say", "choice", "action", "call", "wait", "end"];

pub(crate) fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, last)| last);
    extensions.iter().any(|it| it.eq_ignore_ascii_case(extension))
}

/// Whether a story may read the file: as itself, as a translation or as a project's settings.
pub(crate) fn is_source(path: &str) -> bool {
    has_extension(path, &["json", "jsonc", "c11r", "yarn", "yarnproject", "ftl", "csv"])
}

/// Whether a director should try to read the file. If it is something else, no one plays it.
pub(crate) fn may_be_story(files: &Files, path: &str) -> bool {
    judge(files, path, |text| text.contains("\"nodes\""))
}

/// Whether the file is meant as a story, so that its faults are worth showing.
pub(crate) fn is_story(files: &Files, path: &str) -> bool {
    judge(files, path, is_graph)
}

fn judge(files: &Files, path: &str, is_graph: fn(&str) -> bool) -> bool {
    let tells = |text: &str| text.contains("\"inkVersion\"") || is_graph(text);
    has_extension(path, &["yarn", "yarnproject", "c11r"])
        || has_extension(path, &["json", "jsonc"])
            && files.read(path).is_ok_and(|it| tells(it.text()))
}

fn is_graph(text: &str) -> bool {
    let types = text.split("\"type\"").skip(1).filter_map(|after| {
        after.trim_start().strip_prefix(':')?.trim_start().strip_prefix('"')?.split('"').next()
    });
    let mut types = types.map(str::to_ascii_lowercase);
    text.contains("\"nodes\"") && types.any(|it| TELLING_TYPES.contains(&it.as_str()))
}

#[cfg(test)]
mod tests {
    use super::is_graph;

    #[test]
    fn a_graph_is_known_even_when_it_is_cut_short() {
        assert!(is_graph("{ \"nodes\": [{ \"type\" :\n \"Say\", \"text"));
        assert!(!is_graph(r#"{ "nodes": [{ "type": "skill", "say": "say" }] }"#));
    }
}
