//! Packs the library's source, for `grundy new` to copy into a plugin crate.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const COPIED: &[&str] =
    &["src", "games", "build.rs", "Cargo.lock", "README.md", "LICENSE-APACHE", "LICENSE-MIT"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=Cargo.toml");
    if env::var_os("CARGO_FEATURE_CLI").is_none() {
        return Ok(());
    }
    // Each file's name and text, with a zero byte after each.
    let mut list = format!("Cargo.toml\0{}\0", library_only(&fs::read_to_string("Cargo.toml")?));
    for path in COPIED.iter().map(Path::new).filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", path.display());
        add(&mut list, path)?;
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    fs::write(out.join("source"), miniz_oxide::deflate::compress_to_vec(list.as_bytes(), 6))
}

fn add(list: &mut String, path: &Path) -> io::Result<()> {
    if path.is_dir() {
        let mut entries =
            fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        entries.sort();
        // Editors leave other files about.
        let is_source = |path: &Path| {
            path.extension().is_some_and(|it| {
                ["rs", "lua", "toml", "html", "css", "js"].iter().any(|&known| it == known)
            })
        };
        return entries
            .iter()
            .filter(|it| it.is_dir() || is_source(it))
            .try_for_each(|entry| add(list, entry));
    }
    *list += &format!("{}\0{}\0", path.display(), fs::read_to_string(path)?);
    Ok(())
}

/// The manifest without the tables whose files are not copied, or that only a root package may have.
fn library_only(manifest: &str) -> String {
    let mut keep = true;
    let kept = manifest.lines().filter(|line| {
        if line.starts_with('[') {
            keep = !["[[", "[dev-", "[profile", "[workspace"]
                .iter()
                .any(|table| line.starts_with(table));
        }
        keep
    });
    kept.flat_map(|line| [line, "\n"]).collect()
}
