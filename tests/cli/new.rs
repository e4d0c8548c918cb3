//! `new`, and the script that it writes. The long tests build its crate.

use std::fs;
use std::path::Path;

use crate::run::{Run, command};

fn grundy_in(folder: &Path, words: &str) -> Run {
    command(words).current_dir(folder).output().unwrap().into()
}

#[test]
#[cfg(feature = "lua")]
fn the_commands_that_a_new_script_suggests_work() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["mine.lua", "'my game.lua'"] {
        let advice = grundy_in(folder.path(), &format!("new {name}")).text();
        let commands = advice.lines().filter_map(|line| line.strip_prefix("  grundy "));
        let printed: String = commands.map(|it| grundy_in(folder.path(), it).text()).collect();
        assert!(printed.contains("wins") && printed.contains("Passed"), "{advice}{printed}");
    }
}

#[test]
fn nothing_is_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, files) = (folder.path(), ["mine.lua", "file", "crate/Cargo.toml"]);
    fs::create_dir(folder.join("crate")).unwrap();
    files.iter().for_each(|file| fs::write(folder.join(file), "precious").unwrap());
    for name in ["mine.lua", "file", "crate"] {
        grundy_in(folder, &format!("new {name}")).refuses(&[name, "already exists"]);
    }
    assert_eq!(files.map(|file| fs::read_to_string(folder.join(file)).unwrap()), ["precious"; 3]);
    assert_eq!(fs::read_dir(folder.join("crate")).unwrap().count(), 1);
}

#[test]
fn a_bad_name_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["3d", "'my game'", "mine.rs", "grundy", "''", ".."] {
        grundy_in(folder.path(), &format!("new {name}")).refuses(&["cannot name a crate"]);
    }
    for name in ["absent/mine", "absent/mine.lua"] {
        grundy_in(folder.path(), &format!("new {name}")).refuses(&["folder does not exist"]);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}
