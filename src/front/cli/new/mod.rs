//! `grundy new`

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::grammar::examples;
use super::{Call, Status, Terminal};
use crate::base::file::uninterrupted;
use crate::base::text::{printable_lines, quote};
use crate::front::open::grammar::program;
use crate::front::open::words::is_script;
use crate::front::plugin::Registry;
use crate::{Error, ErrorKind, Result};

/// grundy's own source, as build.rs packs it. A new crate gets a copy, so that it builds however grundy was installed.
const SOURCE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/source"));

const CRATE: &[(&str, &str)] = &[
    ("Cargo.toml", include_str!("templates/manifest.toml")),
    ("src/lib.rs", include_str!("templates/lib.rs")),
    ("src/main.rs", include_str!("templates/main.rs")),
    (".gitignore", "/target\n"),
];

/// Start a game of your own, as a Lua script or a Rust crate
#[derive(Args)]
#[command(after_help = examples("new", &["stones.lua", "mine.lua --from hex", "stones"]))]
pub(crate) struct New {
    /// `NAME.lua` for a script, or `NAME` for a Rust crate
    name: String,
    /// Begin the script as a copy of this built-in game
    #[arg(long, value_name = "GAME")]
    from: Option<String>,
}

pub(super) fn run(call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let New { name, from } = call.arguments()?;
    let own = (include_str!("templates/game.lua"), "10");
    let (text, setup) = from.as_ref().map_or(Ok(own), |game| script_of(call.registry, game))?;
    let path = Path::new(&name);
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "./\\:-_".contains(c));
    let word = if is_plain { name.clone() } else { format!("\"{name}\"") };
    let next = if is_script(&name) {
        uninterrupted(|| write_script(path, text)).map_err(|error| cannot_write(path, &error))?;
        format!("  {0} solve {word} {setup}\n  {0} check {word} {setup}", program())
    } else if from.is_some() {
        return Err(Error::input("--from copies a script, so the name must end in .lua"));
    } else {
        let game = crate_name(path)?;
        uninterrupted(|| write_crate(path, game)).map_err(|error| cannot_write(path, &error))?;
        format!("  cd {word}\n  cargo run -- solve {game} 10\n  cargo test")
    };
    terminal.print(printable_lines(&format!("Wrote {name}. Try it:\n{next}")))?;
    Ok(Status::Done)
}

/// A game's script, and an example of its setup.
fn script_of(registry: &Registry, name: &str) -> Result<(&'static str, &'static str)> {
    let scripts = || registry.games.iter().filter(|game| game.script.is_some());
    let found =
        scripts().find(|game| game.name == name).and_then(|it| Some((it.script?, it.example)));
    found.ok_or_else(|| {
        let names: Vec<_> = scripts().map(|game| game.name).collect();
        let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        Error::input(format!("no game {} is a script; those that are: {known}", quote(name)))
    })
}

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    let path = path.display();
    match error.kind() {
        io::ErrorKind::AlreadyExists => {
            Error::input(format!("{path} already exists; choose another name"))
        }
        io::ErrorKind::NotFound => {
            Error::input(format!("cannot write {path}: its folder does not exist"))
        }
        _ => Error::new(ErrorKind::System, format!("cannot write {path}: {error}")),
    }
}

fn write_script(path: &Path, text: &str) -> io::Result<()> {
    let mut file = fs::File::create_new(path)?;
    file.write_all(text.as_bytes()).inspect_err(|_| _ = fs::remove_file(path))
}

fn crate_name(path: &Path) -> Result<&str> {
    const TAKEN: &str = "build deps examples grundy help incremental";
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let well_formed = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    if !well_formed {
        let rule = "use letters, digits, `-` and `_`, and begin with a letter; a script's name ends in .lua";
        return Err(Error::input(format!("{} cannot name a crate: {rule}", quote(name))));
    } else if TAKEN.split(' ').any(|taken| taken == name) {
        return Err(Error::input(format!(
            "{} cannot name a crate: Cargo or grundy uses it",
            quote(name)
        )));
    }
    Ok(name)
}

fn write_crate(path: &Path, name: &str) -> io::Result<()> {
    let own =
        CRATE.iter().map(|&(file, text)| (PathBuf::from(file), text.replace("my-game", name)));
    let source = miniz_oxide::inflate::decompress_to_vec(SOURCE).expect("build.rs has packed it");
    let source = String::from_utf8_lossy(&source);
    let fields: Vec<_> = source.split('\0').collect();
    let files = || fields.as_chunks().0.iter().map(|&[file, text]| (file, text.to_owned()));
    let copy = files().map(|(file, text)| (Path::new("vendor/grundy").join(file), text));
    // The same versions of the dependencies as this program was built with.
    let lock = files().filter(|it| it.0 == "Cargo.lock").map(|(file, text)| (file.into(), text));
    fs::create_dir(path)?;
    let written = own.chain(copy).chain(lock).try_for_each(|(file, text)| {
        let file = path.join(file);
        fs::create_dir_all(file.parent().unwrap_or(path))?;
        fs::write(file, text)
    });
    written.inspect_err(|_| _ = fs::remove_dir_all(path))
}
