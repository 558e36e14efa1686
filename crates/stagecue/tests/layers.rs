//! No two modules of the core import each other, directly or through others.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

type Module = Vec<String>;

fn sources(folder: &Path, module: &[String], found: &mut BTreeMap<Module, String>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let is_own = ["mod", "lib"].contains(&name.as_str());
        let inner = Vec::from_iter(module.iter().cloned().chain((!is_own).then_some(name)));
        if path.is_dir() {
            sources(&path, &inner, found);
        } else {
            let text = std::fs::read_to_string(path).unwrap();
            found.insert(inner, text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned());
        }
    }
}

/// The modules that the code of `module` names.
fn imports(module: &Module, all: &BTreeMap<Module, String>) -> Vec<Module> {
    let code = all[module].lines().filter(|line| !line.trim_start().starts_with("//"));
    let paths =
        code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_:$".contains(c)));
    let resolve = |path: &str| {
        let (first, rest) = path.split_once("::")?;
        let mut found = match first {
            "crate" => Vec::new(),
            "super" => module[..module.len() - 1].to_vec(),
            "self" => module.clone(),
            child if path.starts_with(char::is_lowercase) => {
                [&module[..], &[child.into()]].concat()
            }
            _ => return None,
        };
        all.get(&found)?;
        found.extend(rest.split("::").map(str::to_owned));
        (0..=found.len())
            .rev()
            .map(|length| found[..length].to_vec())
            .find(|it| all.contains_key(it))
    };
    paths
        .filter_map(resolve)
        .filter(|other| other != module && !other.ends_with(&["tests".into()]))
        .collect()
}

/// Takes away whatever imports nothing that is left. What stays is in a circle, or leads to one.
fn tangle(mut imports: BTreeMap<Module, Vec<Module>>) -> Vec<Module> {
    loop {
        let is_free =
            |(_, needs): &(&Module, &Vec<Module>)| needs.iter().all(|it| !imports.contains_key(it));
        let Some(free) = imports.iter().find(is_free).map(|(module, _)| module.clone()) else {
            return imports.into_keys().collect();
        };
        imports.remove(&free);
    }
}

#[test]
fn neither_the_core_s_files_nor_its_folders_import_each_other_in_a_circle() {
    let mut all = BTreeMap::new();
    sources(&PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut all);
    let files =
        BTreeMap::from_iter(all.keys().map(|module| (module.clone(), imports(module, &all))));
    assert!(files.values().map(Vec::len).sum::<usize>() > 500, "the imports were not found");

    let mut folders = BTreeMap::<Module, Vec<Module>>::new();
    let folder = |module: &Module| Vec::from_iter(module.first().cloned());
    for (module, needs) in &files {
        let others = needs.iter().map(folder).filter(|other| *other != folder(module));
        folders.entry(folder(module)).or_default().extend(others);
    }
    assert_eq!((tangle(files), tangle(folders)), (Vec::new(), Vec::new()));
}
