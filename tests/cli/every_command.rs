//! Every game of `grundy list`, and a script of each kind, through every command in text and in
//! JSON. Each either works, and agrees with `solve`, or says what the game lacks.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::run::{Run, fed, grundy};

/// The commands that are walked with each game.
const ON_GAMES: [&str; 10] = [
    "solve",
    "value",
    "table",
    "period",
    "play",
    "draw",
    "db build",
    "db info",
    "db export",
    "check",
];

/// Setups in place of an example that is too large to draw or to store whole, or that has many
/// positions.
const SMALLER: [(&str, &str); 9] = [
    ("chomp", "3x4"),
    ("clobber", "2x3"),
    ("connect4", "--columns 4 --rows 4 12344321"),
    ("dots-and-boxes", "1x2"),
    ("graph", "examples/graph.dot --start hall"),
    ("kalah", "--pits 2 --seeds 2"),
    ("mnk", "--rows 2 --columns 3 --k 2"),
    ("nogo", "2x2"),
    ("quixo", "--side 3"),
];

/// A plain, an impartial and a partizan script.
const SCRIPTS: [(&str, &str); 3] = [
    (
        "points.lua",
        "game.rewards = true
         function start(n) return n end
         function moves(n) return n > 1 and { 1, 2 } or n > 0 and { 1 } or {} end
         function play(n, take) return n - take, take end
         function score() return 0 end",
    ),
    (
        "stones.lua",
        "game.impartial = true
         function start(n) return n end
         function moves(n) return n > 1 and { n - 1, n - 2 } or n > 0 and { 0 } or {} end
         function score() return -1 end",
    ),
    (
        "uneven.lua",
        "function start(n) return n end
         function game.options(n, side)
           local take = side == 'left' and 1 or 2
           return n >= take and { n - take } or {}
         end",
    ),
];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Plain,
    Impartial,
    Partizan,
}

struct Game {
    name: String,
    setup: String,
    kind: Kind,
    /// What `solve --json` says, with which all else must agree.
    solved: Value,
    /// An empty folder.
    folder: PathBuf,
}

impl Game {
    fn new(name: &str, setup: &str, folder: &Path) -> Self {
        let run = |command| grundy(&format!("{command} {} {setup} --json", quoted(name)));
        let kind = match run("value").objects().first() {
            None => Kind::Plain,
            Some(value) if value["nimber"].is_u64() => Kind::Impartial,
            Some(_) => Kind::Partizan,
        };
        let solved = run("solve").exits(0).object();
        Game { name: name.into(), setup: setup.into(), kind, solved, folder: folder.into() }
    }

    fn words(&self) -> String {
        format!("{} {}", quoted(&self.name), self.setup)
    }

    fn run(&self, command: &str, more: &str) -> Run {
        grundy(&format!("{command} {} {more}", self.words()))
    }

    #[track_caller]
    fn text(&self, command: &str, more: &str) -> String {
        self.run(command, more).text()
    }

    /// The one object of a run with `--json`, which must name the game and have each of `keys`.
    #[track_caller]
    fn json(&self, command: &str, more: &str, keys: &str) -> Value {
        let object = self.run(command, &format!("{more} --json")).exits(0).object();
        has_keys(&object, keys);
        assert!(string(&object["game"]).starts_with(&self.name), "{object}");
        object
    }

    #[track_caller]
    fn solve(&self, more: &str) -> Value {
        let keys = "position outcome value to_move best_move solver nodes seconds";
        let object = self.json("solve", more, keys);
        let page = self.text("solve", more);
        let verdict = match string(&object["outcome"]) {
            "win" => "is to move, and wins",
            "loss" => "is to move, and loses",
            "draw" => "is to move, and draws",
            _ => panic!("unsolved: {object}"),
        };
        contains(&page, verdict);
        if let Some(value) = object["value"].as_i64() {
            assert_eq!(object["outcome"], outcome_of(value));
            if value != 0 && self.kind != Kind::Partizan {
                contains(&page, &format!("wins by {}", value.abs()));
            }
        }
        assert_eq!(page.contains("Best move: "), object["best_move"].is_string(), "{page}");
        object
    }

    #[track_caller]
    fn agrees(&self, object: &Value) {
        for key in ["outcome", "value"] {
            assert_eq!(object[key], self.solved[key], "{object} against {}", self.solved);
        }
    }

    /// A path in the game's folder, and the same as a word of a command.
    fn file(&self, name: &str) -> (PathBuf, String) {
        let path = self.folder.join(name);
        (path.clone(), quoted(path.to_str().unwrap()))
    }

    /// The game with its options, and the position's words.
    fn rules_and_position(&self) -> (String, String) {
        let words: Vec<_> = self.setup.split(' ').collect();
        let in_option = |at: usize| words[at.saturating_sub(1)..=at].iter().any(|it| is_long(it));
        let end = (0..words.len()).rfind(|&at| in_option(at)).map_or(0, |at| at + 1);
        (format!("{} {}", quoted(&self.name), words[..end].join(" ")), words[end..].join(" "))
    }

    /// The game with its setup's last number as a range of that number alone, if it has one.
    fn swept(&self) -> Option<String> {
        let end = self.setup.rfind(|c: char| c.is_ascii_digit())? + 1;
        let (head, tail) = self.setup.split_at(end);
        let number = &head[head.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
        Some(format!("{} {head}..{number}{tail}", quoted(&self.name)))
    }

    /// Whether the position is written as heaps, which `period` needs.
    fn has_heaps(&self) -> bool {
        let heap = format!("value {} 0", self.rules_and_position().0);
        self.kind == Kind::Impartial && grundy(&heap).code == Some(0)
    }
}

/// Runs `test` on every game, and then fails with the names of all on which it did.
fn walk(test: fn(&Game)) {
    let scripts = tempfile::tempdir().unwrap();
    let mut games = listed();
    for (name, text) in SCRIPTS.into_iter().filter(|_| cfg!(feature = "lua")) {
        let path = scripts.path().join(name);
        std::fs::write(&path, text).unwrap();
        games.push((path.to_str().unwrap().to_owned(), "5".to_owned()));
    }
    games.retain(|(name, setup)| {
        println!("{name} {setup}");
        catch_unwind(|| test(&Game::new(name, setup, tempfile::tempdir().unwrap().path()))).is_err()
    });
    assert!(games.is_empty(), "failed on {games:?}");
}

/// The built-in games, each with a setup.
fn listed() -> Vec<(String, String)> {
    let game = |object: &Value| {
        let name = string(&object["game"]);
        let example = string(&object["example"]).split_once(&format!("solve {name}")).unwrap().1;
        let smaller = SMALLER.iter().find(|(game, _)| *game == name);
        (name.to_owned(), smaller.map_or(example.trim(), |(_, setup)| setup).to_owned())
    };
    grundy("list --json").exits(0).objects().iter().map(game).collect()
}

/// The names under `heading` in the help of a command.
fn named_in_help(command: &str, heading: &str) -> Vec<String> {
    let help = grundy(&format!("{command} --help")).text();
    let lines = help.lines().skip_while(|line| *line != heading).skip(1);
    let names = lines.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names = names.filter_map(|line| line.split_whitespace().next());
    names.filter(|name| *name != "help").map(str::to_owned).collect()
}

fn commands(under: &str) -> Vec<String> {
    let inner = named_in_help(under, "Commands:");
    if inner.is_empty() {
        return vec![under.to_owned()];
    }
    inner.iter().flat_map(|name| commands(format!("{under} {name}").trim())).collect()
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap().into_owned()
}

fn is_long(word: &str) -> bool {
    word.starts_with("--")
}

fn outcome_of(value: i64) -> &'static str {
    ["loss", "draw", "win"][(value.signum() + 1) as usize]
}

#[track_caller]
fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

#[track_caller]
fn contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}

#[track_caller]
fn has_keys(object: &Value, keys: &str) {
    for key in keys.split_whitespace() {
        assert!(object.get(key).is_some(), "`{key}` is not in {object}");
    }
}

#[track_caller]
fn is_svg(path: &Path) {
    let text = std::fs::read_to_string(path).unwrap();
    assert!(roxmltree::Document::parse(&text).unwrap().root_element().has_tag_name("svg"));
}

#[test]
fn no_command_is_left_out() {
    let walked = ON_GAMES.into_iter().chain(["judge", "list", "new", "completions"]);
    let walked: BTreeSet<_> = walked.map(str::to_owned).collect();
    assert_eq!(BTreeSet::from_iter(commands("")), walked);
}

#[test]
fn list_help_and_completions_have_every_game() {
    let names: Vec<_> = listed().into_iter().map(|(name, _)| name).collect();
    assert!(SMALLER.iter().all(|(game, _)| names.iter().any(|name| name == game)));
    let page = grundy("list").text();
    for game in grundy("list --json").objects() {
        for key in ["game", "about", "example"] {
            contains(&page, string(&game[key]));
        }
    }
    for command in ON_GAMES.into_iter().filter(|it| !["db info", "db export"].contains(it)) {
        assert_eq!(named_in_help(command, "Games:"), names, "{command}");
    }
    let completions = grundy("completions fish").text();
    names.iter().for_each(|name| contains(&completions, name));
}

#[cfg(feature = "lua")]
#[test]
fn new_writes_a_game() {
    let folder = tempfile::tempdir().unwrap();
    let script = quoted(folder.path().join("mine.lua").to_str().unwrap());
    grundy(&format!("new {script}")).exits(0);
    contains(&grundy(&format!("check {script} 10")).text(), "Passed");
}

#[test]
fn solve() {
    walk(|game| {
        game.agrees(&game.solve(""));
        assert_eq!(game.solve("--outcome")["outcome"], game.solved["outcome"]);

        let full = game.solve("--moves --line");
        game.agrees(&full);
        let [moves, line] = ["moves", "line"].map(|key| full[key].as_array().unwrap());
        let best = moves.iter().find(|it| it["move"] == full["best_move"]).unwrap();
        game.agrees(best);
        assert_eq!(moves.iter().map(|it| it["value"].as_i64()).max(), Some(best["value"].as_i64()));
        assert_eq!(line[0], full["best_move"]);

        let page = game.text("solve", "--moves --line");
        let rows = page.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "));
        let rows = rows.collect::<Vec<_>>().join("\n");
        for it in moves {
            contains(&rows, &format!("\n{} {}", string(&it["move"]), string(&it["outcome"])));
        }
        contains(&page, "Perfect play: ");
    });
}

#[test]
fn batch() {
    walk(|game| {
        let (mut rules, mut line) = game.rules_and_position();
        if grundy(&format!("solve {rules} --help")).text().contains("--start") {
            // A line is a start vertex.
            let file = game.setup.split(' ').next().unwrap();
            rules = format!("{} {file}", game.name);
            line = string(&game.solved["position"]).to_owned();
        } else if line.ends_with(".g6") {
            // A line is a graph.
            line = string(&game.solved["position"]).to_owned();
        } else if line.is_empty() {
            // The setup is options alone.
            (rules, line) = (game.name.clone(), game.setup.clone());
        }
        let run = |command, json| {
            fed(&format!("{command} {rules} --batch - {json}"), format!("{line}\n\n{line}\n"))
        };
        let objects = run("solve", "--json").exits(0).objects();
        let rows = run("solve", "").text();
        assert_eq!((objects.len(), rows.lines().count()), (2, 2), "{rows}");
        for (object, row) in objects.iter().zip(rows.lines()) {
            game.agrees(object);
            contains(row, &format!(": {}, value {}", string(&object["outcome"]), object["value"]));
        }
        if game.kind != Kind::Plain {
            let form = &game.json("value", "", "form")["form"];
            assert_eq!(run("value", "--json").exits(0).column("form"), json!([form, form]));
            contains(&run("value", "").text(), &format!(": {}\n", string(form)));
        }
    });
}

#[test]
fn value_first_and_sums() {
    walk(|game| {
        if game.kind == Kind::Plain {
            return;
        }
        let value = game.json("value", "", "position form outcome_class nodes seconds");
        let [form, class] = ["form", "outcome_class"].map(|key| string(&value[key]));
        let page = game.text("value", "");
        contains(&page, &format!("Value: {form}"));
        contains(&page, &format!("(outcome class {class})"));
        if game.kind == Kind::Partizan {
            has_keys(&value, "temperature mean left_stop right_stop");
            contains(&page, &format!("Temperature {}", string(&value["temperature"])));
        } else {
            assert_eq!(class, if value["nimber"] == 0 { "P" } else { "N" });
        }
        for (first, wins) in [("", "NL"), ("--first left", "NL"), ("--first right", "NR")] {
            assert_eq!(game.solve(first)["outcome"] == "win", wins.contains(class), "{first}");
        }
        let (path, word) = game.file("heat.svg");
        game.text("value", &format!("-o {word}"));
        is_svg(&path);

        let difference = format!("+ '-({form})'");
        assert_eq!(game.json("value", &difference, "form")["form"], "0");
        assert_eq!(game.json("solve", &difference, "outcome")["outcome"], "loss");
        assert_eq!(game.solve("+ nim 0")["outcome"], game.solved["outcome"]);
    });
}

#[test]
fn misere() {
    walk(|game| {
        if game.kind == Kind::Plain {
            return;
        }
        let outcome = &game.solve("--misere")["outcome"];
        assert_eq!(&game.json("solve", "+ nim 0 --misere", "outcome")["outcome"], outcome);
        assert_eq!(&game.json("table", "+ nim 0..0 --misere", "outcome")["outcome"], outcome);
        assert_eq!(game.json("check", "--misere", "passed")["passed"], true);
        let database = game.file("db").1;
        game.text("db build", &format!("--misere --out {database}"));
        assert_eq!(&game.solve(&format!("--misere --db {database}"))["outcome"], outcome);
        if game.kind == Kind::Impartial {
            let nimber = &game.json("value", "--misere", "nimber")["nimber"];
            assert_eq!(nimber == 0, outcome == "loss");
        }
    });
}

#[test]
fn table() {
    walk(|game| {
        let in_sum = (game.kind != Kind::Plain).then(|| format!("{} + nim 0..0", game.words()));
        let Some(words) = game.swept().or(in_sum) else {
            return game.run("table", "").refuses(&["range"]);
        };
        let run = |more: &str| grundy(&format!("table {words} {more}")).exits(0);
        let (key, expected) = match game.kind {
            Kind::Plain => ("value", game.solved.clone()),
            Kind::Impartial => ("nimber", game.json("value", "", "nimber")),
            Kind::Partizan => ("form", game.json("value", "", "form")),
        };
        let cell = run("--json").object();
        has_keys(&cell, "game position n");
        assert_eq!((&cell[key], &cell["outcome"]), (&expected[key], &game.solved["outcome"]));
        assert_eq!(run("--format json").object(), cell);
        game.agrees(&run("--show value --json").object());

        let shown = cell[key].to_string().replace('"', "");
        let page = run("").out;
        assert!(page.lines().next().unwrap().ends_with(&format!(" {shown}")), "{page}");
        let csv = run("--format csv").out.replace('"', "");
        assert_eq!(csv, format!("n,{key}\n{},{shown}\n", cell["n"]));
        let sign = game.solved["value"].as_i64().unwrap().signum();
        assert_eq!(run("--format bfile --show outcome").out, format!("{} {sign}\n", cell["n"]));
    });
}

#[test]
fn period() {
    walk(|game| {
        if !game.has_heaps() {
            return;
        }
        let rules = game.rules_and_position().0;
        let run = |json| grundy(&format!("period {rules} --up-to 200 {json}")).exits(0);
        let (found, page) = (run("--json").object(), run("").out);
        has_keys(&found, "game period preperiod proved up_to");
        assert_eq!(page.contains("Proved"), found["proved"] == true, "{page}");
        let [Some(period), Some(from)] = ["period", "preperiod"].map(|key| found[key].as_u64())
        else {
            return contains(&page, "No period");
        };
        contains(&page, &format!("Period {period}, preperiod {from}."));
        let nimbers = grundy(&format!("table {rules} {from}..200 --json")).column("nimber");
        let nimbers = nimbers.as_array().unwrap();
        assert_eq!(nimbers[period as usize..], nimbers[..nimbers.len() - period as usize]);
    });
}

#[test]
fn check() {
    walk(|game| {
        let report = game.json("check", "", "passed complete positions solved playouts");
        assert_eq!(report["passed"], true);
        let page = game.text("check", "").replace(',', "");
        contains(&page, "Passed: ");
        contains(&page, &format!(" {} ", report["positions"]));
    });
}

#[test]
fn judge() {
    let inputs = BTreeMap::from([
        ("cards", ("1\n4\n1 2 5 2\n", "6\n")),
        ("hackenbush", ("3\n1 2\n1 3\n", "Bob\n")),
        ("tree", ("2\n1 2\n", "donggggas\nuppercut\n")),
    ]);
    for name in named_in_help("judge", "Games:") {
        let (input, output) = inputs.get(&name[..]).expect("a sample of each contest");
        assert_eq!(fed(&format!("judge {name}"), input).text(), *output);
        fed(&format!("judge {name} --json"), input).refuses(&["contest's own format"]);
    }
}

#[test]
fn play() {
    walk(|game| {
        let full = game.json("solve", "--moves --line", "moves line");
        let line: Vec<_> = full["line"].as_array().unwrap().iter().map(string).collect();
        let run = |more: &str, input: &str| fed(&format!("play {} {more}", game.words()), input);

        let input = format!("hint\n{}\n", line.join("\n"));
        let events = run("--as both --json", &input).exits(0).objects();
        let (start, hint, end) = (&events[0], &events[1], events.last().unwrap());
        assert_eq!(start["to_move"], full["to_move"]);
        assert_eq!(hint["moves"], full["moves"]);
        assert_eq!(events.len(), line.len() + 2, "{events:?}");
        assert!(events[2..].iter().all(|event| event["position"].is_string()), "{events:?}");
        let page = run("--as both", &input).text();
        if full["repeats"] != true {
            let sign = if end["to_move"] == start["to_move"] { 1 } else { -1 };
            assert_eq!(end["result"]["value"].as_i64().map(|it| it * sign), full["value"].as_i64());
            contains(&page, "The game is over");
        }

        let events = run("--as both --json", "go\n").exits(0).objects();
        assert_eq!(events[1]["proved"], true);
        let mut moves = full["moves"].as_array().unwrap().iter();
        game.agrees(moves.find(|it| it["move"] == events[1]["solver_move"]).unwrap());
    });
}

#[test]
fn draw() {
    walk(|game| {
        let dot = game.text("draw", "--depth 1");
        let start = dot.lines().find(|line| line.starts_with("  n0 [")).unwrap();
        contains(start, &format!("class={}", string(&game.solved["outcome"])));
        let moves = dot.lines().filter(|line| line.contains(" -> n")).count();
        let positions = dot.matches("fillcolor=").count();
        let [(dot_file, dot_word), (svg_file, svg_word)] =
            ["g.dot", "g.svg"].map(|it| game.file(it));
        for word in [dot_word, svg_word] {
            let options = format!("--depth 1 -o {word}");
            let drawn = game.json("draw", &options, "file positions moves");
            assert_eq!([&drawn["positions"], &drawn["moves"]], [positions, moves]);
            contains(
                &game.text("draw", &options),
                &format!("positions {positions}, moves {moves}"),
            );
        }
        assert_eq!(std::fs::read_to_string(dot_file).unwrap(), dot);
        is_svg(&svg_file);
    });
}

#[test]
fn databases() {
    walk(|game| {
        let folder = game.file("db").1;
        let keys = "positions wins losses draws longest_win bytes";
        let mut built = game.json("db build", &format!("--out {folder}"), keys);
        built.as_object_mut().unwrap().remove("seconds").unwrap();
        assert_eq!(grundy(&format!("db info {folder} --json")).exits(0).object(), built);
        let page = game.text("db build", &format!("--out {folder}"));
        contains(&grundy(&format!("db info {folder}")).text(), &page);
        let counts = format!("Positions: {} ({} won ", built["positions"], built["wins"]);
        contains(&page.replace(", ", " ").replace(',', ""), &counts);

        let csv = grundy(&format!("db export {folder}")).text();
        let rows = csv.strip_prefix("position,outcome,value,remoteness,key\n").unwrap();
        assert_eq!(built["positions"], rows.lines().count());
        assert!(!rows.lines().all(|row| row.starts_with(',')), "no position is named");
        for (key, outcome) in [("wins", "win"), ("losses", "loss"), ("draws", "draw")] {
            let has_it = |row: &&str| row.rsplit(',').nth(3) == Some(outcome);
            assert_eq!(built[key], rows.lines().filter(has_it).count(), "{key}");
        }

        let read = game.solve(&format!("--db {folder}"));
        game.agrees(&read);
        assert_eq!((&read["solver"], &read["nodes"]), (&json!("database"), &json!(0)));
    });
}

/// Each call that does not suit the game, with the words of which its refusal must have one.
fn unsuited(game: &Game) -> Vec<(String, &'static [&'static str])> {
    let words = game.words();
    let mut calls: Vec<(String, &[&str])> = Vec::new();
    if !named_in_help("judge", "Games:").contains(&game.name) {
        calls.push((format!("judge {}", quoted(&game.name)), &["no contest format"]));
    }
    if !game.has_heaps() {
        let rules = game.rules_and_position().0;
        calls.push((format!("period {rules}"), &["impartial", "not a nimber", "heap game"]));
    }
    if game.kind != Kind::Impartial {
        let table = game.swept().map(|swept| format!("table {swept} --show nimber"));
        calls.extend(table.map(|call| (call, &["impartial", "not a nimber"][..])));
    }
    if game.kind == Kind::Partizan {
        calls.push((format!("value {words} --misere"), &["normal play"]));
    }
    if game.kind == Kind::Plain {
        calls.push((format!("value {words}"), &["impartial"]));
        calls.push((format!("solve {words} + nim 1"), &["impartial"]));
        let build = format!("db build --out {}", game.file("db").1);
        let mut starts: Vec<_> =
            ["solve", "play", "draw", "check", &build].map(|it| format!("{it} {words}")).into();
        starts.extend(game.swept().map(|swept| format!("table {swept}")));
        for start in starts {
            calls.push((format!("{start} --misere"), &["impartial"]));
            calls.push((format!("{start} --first right"), &["partizan"]));
        }
    }
    calls
}

#[test]
fn a_refusal_says_what_the_game_lacks() {
    walk(|game| {
        let mut faults = Vec::new();
        for (call, lacks) in unsuited(game) {
            let run = grundy(&call);
            let is_one_error = run.err.starts_with("error: ") && !run.err.contains("\nerror: ");
            let says = lacks.iter().any(|lack| run.err.contains(lack));
            if !(run.code == Some(2) && run.out.is_empty() && is_one_error && says) {
                faults.push(format!("{call}: {run:?}"));
            } else if !call.starts_with("draw") {
                // `draw --json` asks for a file first.
                assert_eq!(grundy(&format!("{call} --json")), run, "{call}");
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    });
}

#[test]
fn a_refusal_names_the_game() {
    walk(|game| {
        // A long path may be cut short.
        let name: String = game.name.chars().take(16).collect();
        let errors = unsuited(game).into_iter().map(|(call, _)| (grundy(&call).err, call));
        let nameless = errors.filter(|(error, _)| !error.is_empty() && !error.contains(&name));
        let faults: String = nameless.map(|(error, call)| format!("{call}: {error}")).collect();
        assert!(faults.is_empty(), "{faults}");
    });
}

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
    const REWORDED: [&str; 6] = [
        "--help",    // clap mentions `-h` where there is a longer page
        "--batch",   // the command says what it does with each line
        "--output",  // and what it draws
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
