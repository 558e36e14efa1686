//! Reads any bytes as a JSON graph, then its project file, then the list of blocks which that names.

#![no_main]

use libfuzzer_sys::fuzz_target;
use stagecue_fuzz::graphs::{self, PATH};
use stagecue_fuzz::{files_in, sound};
use stagecue_graph::{Catalog, Files, Format};
use stagecue_host::{Formats, ProjectFile};

fuzz_target!(|input: &[u8]| {
    let [graph, project, blocks] = files_in(input);
    let mut catalog = Catalog::new();
    if !project.is_empty() {
        let files =
            Files::embedded([(PATH, graph), (ProjectFile::PATH, project), ("blocks.json", blocks)]);
        let Some(project) = sound(ProjectFile::read(&files), &files) else { return };
        sound(Formats::<()>::stand_ins().load(&files, PATH), &files);
        if let Some(listed) = project.blocks() {
            let json = listed.to_json();
            catalog = Catalog::from_json(&json).expect("a written list can be read");
            assert_eq!(catalog.to_json(), json);
        }
    }
    if !graph.trim_ascii_start().starts_with(b"<") {
        graphs::check(graph, Format::C11r, &catalog);
    }
});
