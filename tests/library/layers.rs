//! Imports point one way: in `lib.rs`, a module uses only the groups of modules above its own.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|it| it == "rs").then_some(path)),
    }
}

/// The names that follow `crate::` outside comments.
fn imports(text: &str) -> Vec<String> {
    let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let names = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => words(list.split('}').next().unwrap()).collect::<Vec<_>>(),
        None => words(rest).take(1).collect(),
    });
    names.map(str::to_owned).collect()
}

#[test]
fn no_module_imports_from_its_own_layer_or_a_higher_one() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = fs::read_to_string(src.join("lib.rs")).unwrap().replace('\r', "");
    let (mut layers, mut homes) = (HashMap::new(), HashMap::new());
    for (layer, group) in root.split("\n\n").enumerate() {
        for line in group.lines().map(|line| line.trim_start_matches("pub ")) {
            layers
                .extend(line.strip_prefix("mod ").map(|name| (name.trim_end_matches(';'), layer)));
        }
    }
    for export in root.split("pub use self::").skip(1) {
        let (module, names) = export.split(';').next().unwrap().split_once("::").unwrap();
        homes.extend(words(names.rsplit("::").next().unwrap()).map(|name| (name, module)));
    }
    let (mut count, mut upward) = (0, Vec::new());
    for file in sources(src.clone()) {
        let top = Path::new(file.strip_prefix(&src).unwrap().iter().next().unwrap());
        let own = top.file_stem().unwrap().to_str().unwrap();
        let Some(layer) = layers.get(own) else { continue };
        for name in imports(&fs::read_to_string(&file).unwrap()) {
            let module = homes.get(&name[..]).copied().unwrap_or(&name);
            if module != own && layers[module] >= *layer {
                upward.push(format!("{} uses {name}", file.display()));
            }
            count += 1;
        }
    }
    assert!(count > 500, "only {count} imports were found");
    assert_eq!(upward, [""; 0]);
}
