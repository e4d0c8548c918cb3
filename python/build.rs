//! Gathers the licence notices of all that the native module bundles, for the wheel.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=Cargo.lock");
    let target = env::var("TARGET")?;
    let metadata = cargo(&["metadata", "--format-version=1", "--filter-platform", &target])?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let packages = metadata["packages"].as_array().ok_or("Cargo lists no packages")?;
    let tree =
        cargo(&["tree", "--edges=normal,no-proc-macro", "--prefix=none", "--target", &target])?;
    let linked: BTreeSet<_> = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect();

    let mut notices = "grundy's native module contains the following.\n".to_owned();
    let mut add = |title: &str, text: &str| notices += &format!("\n==== {title} ====\n\n{text}\n");
    add("Rust's standard library (MIT OR Apache-2.0)", "By The Rust Project Contributors.");
    for package in packages {
        let field = |key: &str| package[key].as_str().unwrap_or_default();
        let folder = Path::new(field("manifest_path")).with_file_name("");
        let name = format!("{} v{}", field("name"), field("version"));
        if linked.contains(&name[..]) {
            // A few crates come without a licence file, so each gets its authors and its address.
            let authors = package["authors"].as_array().into_iter().flatten();
            let mut lines: Vec<_> = authors.filter_map(Value::as_str).collect();
            let texts = licences(&folder)?;
            lines.extend([field("repository"), &texts]);
            add(&format!("{name} ({})", field("license")), &lines.join("\n"));
        }
        // The sources and tables inside these have notices of their own.
        let read = |path: &str| fs::read_to_string(folder.join(path));
        match field("name") {
            "lua-src" => add("Lua (MIT)", &lua_notice(&folder)?),
            "regex-syntax" => add("Unicode's tables", &read("src/unicode_tables/LICENSE-UNICODE")?),
            "tree-sitter" => add("ICU's headers (Unicode)", &read("src/unicode/LICENSE")?),
            "zstd-sys" => add("Zstandard (BSD-3-Clause)", &read("zstd/LICENSE")?),
            _ => {}
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("THIRD-PARTY-LICENSES.txt"), notices)?)
}

fn cargo(arguments: &[&str]) -> Result<String> {
    let mut command = Command::new(env::var("CARGO")?);
    let output = command.args(arguments).args(["--locked", "--color=never"]).output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// What `folder` holds whose name, in capitals, begins with one of `prefixes`.
fn entries(folder: &Path, prefixes: &[&str]) -> Result<BTreeSet<PathBuf>> {
    let mut found = BTreeSet::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        if prefixes.iter().any(|prefix| name.starts_with(prefix)) {
            found.insert(entry.path());
        }
    }
    Ok(found)
}

fn licences(folder: &Path) -> Result<String> {
    let mut text = String::new();
    for path in entries(folder, &["LICEN", "UNLICEN", "COPYING", "COPYRIGHT", "NOTICE"])? {
        if path.is_file() {
            text += &format!("\n{}", fs::read_to_string(path)?);
        }
    }
    Ok(text)
}

/// Lua has its notice in the last comment of its header.
fn lua_notice(folder: &Path) -> Result<String> {
    let source = entries(folder, &["LUA-5.4"])?.pop_last().ok_or("lua-src has no Lua 5.4")?;
    let header = fs::read_to_string(source.join("lua.h"))?;
    let notice = header.lines().skip_while(|line| !line.starts_with("* Copyright"));
    let notice = notice.take_while(|line| !line.ends_with("*/"));
    Ok(notice.flat_map(|line| [line.trim_start_matches(['*', ' ']), "\n"]).collect())
}
