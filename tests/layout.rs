//! Imports point one way: from wing to wing, and from file to file.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each may import only from those before it.
const WINGS: [&str; 8] = ["base", "game", "values", "engine", "rules", "store", "tools", "front"];

/// A module's path from the crate's root, or a path as the code has it.
type Name = Vec<String>;

#[derive(Default)]
struct Module {
    /// What each name that `use` brings in stands for.
    aliases: BTreeMap<String, Name>,
    /// The paths in its code, and those that it imports without handing them on.
    paths: BTreeSet<Name>,
}

fn split(path: &str) -> Name {
    path.split("::").map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()).collect()
}

/// The text without comments, strings and unit tests.
fn code(text: &str) -> String {
    let lines = text.lines().take_while(|line| !line.starts_with("mod tests {"));
    let lines = lines.filter(|line| !line.trim_start().starts_with("//"));
    let text = lines.collect::<Vec<_>>().join("\n").replace("\\\\", "").replace("\\\"", "");
    text.replace("'\"'", "").split('"').step_by(2).collect()
}

fn parse(text: &str) -> Module {
    let mut module = Module::default();
    for statement in code(text).split(';') {
        let (rest, import) = statement
            .rsplit_once("use ")
            .filter(|(before, _)| before.is_empty() || before.ends_with(char::is_whitespace))
            .unwrap_or((statement, ""));
        let (prefix, items) = import.split_once('{').unwrap_or(("", import));
        for item in items.trim_end_matches('}').split(',').filter(|it| !it.trim().is_empty()) {
            let (item, alias) = item.split_once(" as ").unwrap_or((item, ""));
            let item = if item.trim() == "self" { "" } else { item };
            let path = split(&format!("{prefix}{item}"));
            if !rest.lines().last().is_some_and(|line| line.trim_start().starts_with("pub")) {
                module.paths.insert(path.clone());
            }
            module.aliases.insert(split(alias).pop().or(path.last().cloned()).unwrap(), path);
        }
        // A name alone is a type or a constant; in small letters it may be any variable.
        let words = rest.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
        let is_path = |word: &&str| word.contains("::") || word.starts_with(char::is_uppercase);
        module.paths.extend(words.filter(is_path).map(split));
    }
    module
}

fn read(folder: &Path, name: &Name, modules: &mut BTreeMap<Name, Module>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let own = [name.clone(), split(stem)].concat();
        if path.is_dir() {
            read(&path, &own, modules);
        } else if path.extension().is_some_and(|it| it == "rs")
            && !own.contains(&"templates".into())
        {
            let own = if ["mod", "lib"].contains(&stem) { name.clone() } else { own };
            modules.insert(own, parse(&fs::read_to_string(&path).unwrap()));
        }
    }
}

/// The module that defines what `path` names in the module `at`. Another crate's is `None`.
fn home(modules: &BTreeMap<Name, Module>, at: &[String], path: &[String]) -> Option<Name> {
    let Some((first, rest)) = path.split_first() else { return Some(at.to_vec()) };
    let child = [at, &path[..1]].concat();
    match (first.as_str(), modules[at].aliases.get(first)) {
        ("crate", _) => home(modules, &[], rest),
        ("super", _) => home(modules, &at[..at.len() - 1], rest),
        ("self", _) => home(modules, at, rest),
        _ if modules.contains_key(&child) => home(modules, &child, rest),
        (_, Some(alias)) if alias[0] == *first => None,
        (_, Some(alias)) => {
            let found = home(modules, at, &[alias, rest].concat());
            found.filter(|it| it != at)
        }
        _ => Some(at.to_vec()),
    }
}

fn imports() -> BTreeMap<Name, BTreeSet<Name>> {
    let mut modules = BTreeMap::new();
    read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &Vec::new(), &mut modules);
    let of = |(name, module): (&Name, &Module)| {
        let homes = module.paths.iter().filter_map(|path| home(&modules, name, path));
        (name.clone(), homes.filter(|it| it != name && !it.is_empty()).collect::<BTreeSet<_>>())
    };
    let imports: BTreeMap<_, _> = modules.iter().map(of).collect();
    assert!(imports.values().flatten().count() > 1000, "too few imports were found");
    imports
}

#[test]
fn no_wing_imports_from_a_later_one() {
    let wing = |name: &Name| WINGS.iter().position(|it| name.first().is_some_and(|own| own == it));
    let mut wrong = Vec::new();
    for (name, used) in imports().iter().filter(|(name, _)| !name.is_empty() && name[0] != "main") {
        for other in used.iter().filter(|other| wing(other) > wing(name)) {
            wrong.push(format!("{} imports {}", name.join("/"), other.join("/")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let imports = imports();
    let reached_from = |start: &Name| {
        let mut reached = BTreeSet::new();
        let mut waiting = Vec::from_iter(&imports[start]);
        while let Some(name) = waiting.pop() {
            if reached.insert(name) {
                waiting.extend(&imports[name]);
            }
        }
        reached
    };
    let reached: BTreeMap<_, _> = imports.keys().map(|name| (name, reached_from(name))).collect();
    let mut wrong = Vec::new();
    for (name, used) in &imports {
        for other in used.iter().filter(|other| reached[other].contains(name)) {
            wrong.push(format!("{} imports {}", name.join("/"), other.join("/")));
        }
    }
    assert!(wrong.is_empty(), "these lie on circles:\n{}", wrong.join("\n"));
}
