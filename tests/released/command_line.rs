//! The binary's commands, games, flags, JSON keys and exit codes.

use std::fs;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

const FILES: &[(&str, &str)] = &[
    ("path.txt", "3\n1 2\n2 3\n"),
    ("cycle.txt", "a b\nb c\nc a\n"),
    ("cards.txt", "4\n1 2 5 2\n"),
    ("cases.txt", "1\n4\n1 2 5 2\n"),
    ("batch.txt", "1 2\nwrong\n"),
    ("typed.txt", "hint\nhelp\nwrong\nundo\ngo\nquit\n"),
    ("partizan.lua", include_str!("partizan.lua")),
    (
        "flawed.lua",
        "function start() return 0 end function moves() return {} end
        function score() return 5 end function game.bounds() return 0, 0 end",
    ),
];

/// The words, the exit code, and keys of the objects printed. The rows run in order.
#[rustfmt::skip]
const JSON: &[(&str, i32, &str)] = &[
    ("list", 0, "game about example"),
    ("solve nim 3", 0, "game position outcome value to_move best_move solver nodes seconds"),
    ("solve cards 1 2 --moves --line", 0, "moves moves/0/move moves/0/outcome moves/0/value line"),
    ("solve cards 1 2", 0, "details/first_total details/second_total"),
    ("solve domineering 2x2 --first right", 0, "side"),
    ("solve nim 3 --solver retrograde", 0, "remoteness"),
    ("solve graph cycle.txt --start a --line", 0, "repeats"),
    ("solve connect4 --columns 8 --rows 7 --time 0.2", 3, "outcome value best_move bounds"),
    ("solve nim --batch batch.txt", 2, "position input_line error"),
    ("value nim 3", 0, "game position nimber form outcome_class nodes seconds"),
    ("value partizan.lua 2 -o t.svg", 0, "form temperature mean left_stop right_stop file"),
    ("table nim 0..1 0..1", 0, "game position outcome n m nimber"),
    ("table cards 1..2 --show value", 0, "value"),
    ("table partizan.lua 1..2 --show form", 0, "form"),
    ("table nim 0..1 0..1 --out t.svg", 0, "game file positions"),
    ("period kayles --up-to 200", 0, "game period preperiod proved up_to"),
    ("play nim 2", 0, "position to_move moves/0/move moves/0/outcome moves/0/value error help"),
    ("play nim 2 --as second", 0, "solver_move proved result/outcome result/value"),
    ("play domineering 2x2 --as both", 0, "side"),
    ("play cards 1 2 --as first", 0, "points"),
    ("draw nim 2 --depth 1 --strategy -o d.dot", 0, "game file positions edges"),
    ("check nim 2 --seed 1", 0, "game passed complete positions solved playouts"),
    ("check flawed.lua", 1, "game passed error"),
    ("db build nim 2 --out db", 0, "game rules positions wins losses draws longest_win bytes seconds"),
    ("db info db", 0, "game rules positions wins losses draws longest_win bytes"),
    ("db export db", 0, "position outcome value remoteness key"),
    ("solve nim 2 --db db", 0, "remoteness"),
];

/// The words and the exit code.
const EXITS: &[(&str, i32)] = &[
    ("--version", 0),
    ("help solve", 0),
    ("solve cards --file cards.txt", 0),
    ("solve tree path.txt --first-line counts --root 1 --start 2", 0),
    ("solve tree path.txt --first-line auto --all-starts", 0),
    ("solve graph cycle.txt --first-line edge --all-starts", 0),
    ("solve node-kayles cycle.txt --first-line names", 0),
    ("solve hackenbush path.txt --first-line counts --root 1", 0),
    ("solve subtraction --take 1,3,4 10 + octal --code 0.137 12 + kayles 3 + grundys-game 5", 0),
    ("solve cram 2x3 + chomp 2x3 + wythoff 1 2 --misere", 0),
    ("solve clobber 2x2 + nogo 2x2 + toads-and-frogs T.F + {1|-1} --solver sums --first left", 0),
    ("solve tictactoe --rows 3 --columns 3 --k 3 b2 --solver minimax --no-symmetry", 0),
    ("solve mnk --rows 2 --columns 2 --k 2 --solver alpha-beta --threads 2", 0),
    ("solve connect4 --columns 4 --rows 4 11 --solver auto --memory 512M", 0),
    ("solve kalah --pits 2 --seeds 1 --empty-capture", 0),
    ("solve dots-and-boxes 1x1 --plain", 0),
    ("solve quixo --side 3 --outcome", 0),
    ("solve nim 2 --solver win-lose", 0),
    ("solve nim 2 --solver nimbers", 0),
    ("table nim 0..2 --show outcome --format text", 0),
    ("table nim 0..2 --show nimber --format csv", 0),
    ("table nim 0..2 --format json", 0),
    ("table nim 0..2 --format bfile", 0),
    ("judge cards cases.txt --contest baekjoon", 0),
    ("judge cards cards.txt --contest cses", 0),
    ("judge cards cards.txt --contest atcoder", 0),
    ("judge cards cards.txt --contest usaco", 0),
    ("judge tree path.txt", 0),
    ("judge hackenbush path.txt", 0),
    ("new mine.lua", 0),
    ("new mine", 0),
    ("completions bash", 0),
    ("completions elvish", 0),
    ("completions fish", 0),
    ("completions powershell", 0),
    ("completions zsh", 0),
    ("new mine.lua", 2),
    ("unknown", 2),
    ("solve unknown", 2),
    ("solve nim wrong", 2),
    ("solve cards 1 2 --solver win-lose", 2),
    ("value nim 1 --db db", 2),
    ("solve connect4 --solver minimax --memory 1M", 3),
];

const SHARED: &str = "--threads --time --memory";

/// Each command that takes a game, and its flags besides `SHARED`.
#[rustfmt::skip]
const FLAGS: &[(&str, &str)] = &[
    ("solve", "--outcome --moves --line --batch --json --misere --first --db --solver --plain --no-symmetry"),
    ("value", "--batch -o --out --json --misere --first --solver --plain --no-symmetry"),
    ("table", "--show --format -o --out --json --misere --first --db --solver --plain --no-symmetry"),
    ("period", "--up-to --json --misere --first --solver --plain --no-symmetry"),
    ("play", "--as --web --port --json --misere --first --db --solver --plain --no-symmetry"),
    ("draw", "-o --out --depth --strategy --json --misere --first --db --solver --plain --no-symmetry"),
    ("db build", "-o --out --hosts --process --json --misere --first --plain --no-symmetry"),
    ("judge", "--solver --plain --no-symmetry"),
    ("check", "--seed --json --misere --first"),
];

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    FILES.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// What a run prints, which must end with `code`.
#[track_caller]
fn grundy(folder: &TempDir, words: &str, code: i32) -> String {
    let typed = fs::File::open(folder.path().join("typed.txt")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
    let Output { status, stdout, stderr } =
        command.args(words.split(' ')).current_dir(folder).stdin(typed).output().unwrap();
    assert_eq!(status.code(), Some(code), "{words}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

#[test]
fn each_command_prints_its_keys() {
    let folder = folder();
    for (words, code, keys) in JSON {
        let out = grundy(&folder, &format!("{words} --json"), *code);
        let objects: Vec<Value> = out.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
        for key in keys.split(' ') {
            let has_key = |object: &Value| object.pointer(&format!("/{key}")).is_some();
            assert!(objects.iter().any(has_key), "{words}: no {key} in {out}");
        }
    }
}

#[test]
fn a_script_may_be_partizan() {
    let out = grundy(&folder(), "value partizan.lua 2 --json", 0);
    assert_eq!(serde_json::from_str::<Value>(&out).unwrap()["form"], "{1|0}");
}

#[test]
fn each_run_keeps_its_exit_code() {
    let folder = folder();
    EXITS.iter().for_each(|(words, code)| _ = grundy(&folder, words, *code));
}

#[test]
fn each_command_keeps_its_flags() {
    let folder = folder();
    for (command, flags) in FLAGS {
        let help = grundy(&folder, &format!("{command} --help"), 0);
        let options = help.lines().filter(|line| line.trim_start().starts_with('-'));
        let listed: Vec<_> = options.flat_map(|line| line.split([' ', ','])).collect();
        for flag in flags.split(' ').chain(SHARED.split(' ')) {
            assert!(listed.contains(&flag), "{command} has no {flag}");
        }
    }
}
