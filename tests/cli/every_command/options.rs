//! An option of one name has one meaning, and the help offers none that is refused.

use super::*;

/// Each option in a page of help, by its long name: its spelling with the value's name, and its
/// description without the default.
fn options_in(help: &str) -> Vec<(String, String, String)> {
    let mut entries: Vec<String> = Vec::new();
    let mut is_open = false;
    for line in help.lines().filter(|line| !line.trim().is_empty()) {
        let indent = line.len() - line.trim_start().len();
        if (2..=6).contains(&indent) && line.trim_start().starts_with('-') {
            entries.push(line.trim().to_owned() + "  ");
            is_open = true;
        } else if is_open && indent > 6 {
            *entries.last_mut().unwrap() += &format!(" {line}");
        } else {
            is_open = false;
        }
    }
    let option = |entry: &String| {
        let (spelling, text) = entry.split_once("  ").unwrap();
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let text = [" [default", " [possible", " Possible values"]
            .iter()
            .fold(&text[..], |text, mark| text.split(mark).next().unwrap());
        let long = spelling.split(' ').find(|word| is_long(word)).unwrap();
        (long.to_owned(), spelling.to_owned(), text.to_owned())
    };
    entries.iter().map(option).collect()
}

#[test]
fn an_option_means_the_same_everywhere() {
    // These are spelled alike, but each place describes them in its own words.
    const REWORDED: [&str; 7] = [
        "--depth",   // plies from the start, to draw or to store
        "--help",    // clap mentions `-h` where there is a longer page
        "--batch",   // the command says what it does with each line
        "--out",     // and what it writes
        "--root",    // Hackenbush calls its root the ground
        "--rows",    // a game gives its own limit
        "--columns", // likewise
    ];
    let mut seen = BTreeMap::<String, BTreeMap<(String, String), String>>::new();
    for command in commands("") {
        for game in named_in_help(&command, "Games:").into_iter().chain([String::new()]) {
            let place = format!("{command} {game}");
            let options = options_in(&grundy(&format!("{place} --help")).text());
            assert!(options.iter().any(|(long, ..)| long == "--help"), "{place}: {options:?}");
            for (long, spelling, text) in options {
                // A database is a folder.
                let spelling = spelling.replace("<DIR>", "<FILE>");
                let text = if REWORDED.contains(&&long[..]) { String::new() } else { text };
                seen.entry(long).or_default().entry((spelling, text)).or_insert(place.clone());
            }
        }
    }
    seen.retain(|_, meanings| meanings.len() > 1);
    assert!(seen.is_empty(), "{seen:#?}");
}

#[test]
fn a_command_takes_the_options_in_its_help() {
    let folder = tempfile::tempdir().unwrap();
    let [database, other] =
        ["db", "other"].map(|it| quoted(folder.path().join(it).to_str().unwrap()));
    grundy(&format!("db build nim 2 --out {database}")).exits(0);
    let mut faults = Vec::new();
    let options = ["--json", "--misere", "--first left", &format!("--db {database}")];
    let options = options.into_iter().chain(["--solver minimax", "--plain", "--no-symmetry"]);
    for (number, option) in options.chain(["--threads 1", "--time 60", "--memory 64M"]).enumerate()
    {
        for (command, setup) in [
            ("solve", "nim 2"),
            ("value", "nim 2"),
            ("table", "nim 2..2"),
            ("period", "nim --up-to 9"),
            ("play", "nim 2"),
            ("draw", &format!("nim 2 -o {other}.dot")),
            ("db build", &format!("nim 2 --out {other}{number}")),
            ("judge", "tree examples/tree.txt"),
            ("check", "nim 2"),
        ] {
            let offered = options_in(&grundy(&format!("{command} --help")).text());
            let is_offered =
                offered.iter().any(|(long, ..)| option.split(' ').next() == Some(long));
            let run = grundy(&format!("{command} {setup} {option}"));
            if run.code != Some(if is_offered { 0 } else { 2 }) {
                faults.push(format!("{command} {option}, in the help: {is_offered}; {run:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
