//! A plugin crate as it was released; see `main.rs`. The test runs itself as that crate's program.

mod stones;
mod uneven;

use std::env;
use std::io::Write;
use std::process::{Command, ExitCode, Stdio};

use grundy::input::{Numbers, Source};
use grundy::plugin::{Answer, Judge, Plugin, Registry, Setup};
use grundy::{Error, Options, Result, Solver, clap};

use self::stones::Heap;
use self::uneven::Uneven;

type Stones = stones::Stones<'static, ()>;

/// Set in the process that is the plugin's program.
const AS_PLUGIN: &str = "GRUNDY_RELEASED_PLUGIN";

#[derive(clap::Args)]
struct Args {
    #[arg(long, value_enum, default_value = "new")]
    setup: Constructor,
    /// It has the name of an option of `draw`
    #[arg(long, default_value_t = 4)]
    depth: u32,
    moves: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Constructor {
    New,
    After,
    Each,
    Among,
    Misere,
    Named,
}

impl Plugin for Args {
    const NAME: &str = "stones";
    const ABOUT: &str = "Take one or two";
    const EXAMPLE: &str = "--depth 5";

    fn open(&self) -> Result<Setup> {
        let game = || Stones::new("left", self.depth);
        let heaps = vec![Heap("left", 3), Heap("left", 5)];
        Ok(match self.setup {
            Constructor::New => Setup::new(game()),
            Constructor::After => Setup::after(game(), &self.moves)?,
            Constructor::Each => Setup::each(game(), heaps),
            Constructor::Among => Setup::among(game(), heaps),
            Constructor::Misere => Setup::normal_and_misere(game(), Stones::new("misère", 4)),
            Constructor::Named => Setup::new(game()).named("four").notes(["a remark"]),
        })
    }

    fn open_line(&self, line: &str) -> Option<Result<Setup>> {
        let count = line.trim().parse().map_err(Error::input);
        Some(count.map(|count| Setup::new(Stones::new("left", count))))
    }
}

#[derive(clap::Args)]
struct UnevenArgs {
    stones: u8,
}

impl Plugin for UnevenArgs {
    const NAME: &'static str = "uneven";
    const ABOUT: &'static str = "Left takes one, and Right two";
    const EXAMPLE: &'static str = "2";

    fn open(&self) -> Result<Setup> {
        Ok(Setup::partizan(Uneven(self.stones)))
    }
}

#[derive(clap::Args)]
struct Contest {
    #[arg(long)]
    streamed: bool,
}

impl Judge for Contest {
    const NAME: &str = "stones";
    const ABOUT: &str = "Who wins";

    fn judge(&self, input: Source, options: &Options) -> Result<Answer> {
        let game = Stones::new("left", Numbers::new(input).count("the stones")? as u32);
        let outcome = Solver::new(&game, options.clone()).solve()?.outcome();
        Ok(if self.streamed {
            Answer::new(move |out: &mut dyn Write| writeln!(out, "a {outcome}"))
        } else {
            Answer::from(format!("{outcome}\n"))
        })
    }
}

/// The words, the standard input, and a part of what is printed.
const RUNS: &[(&str, &str, &str)] = &[
    ("list", "", "Take one or two"),
    ("solve stones --json", "", r#""details":{"left":4}"#),
    ("solve stones --setup after 1 --json", "", r#""to_move":"second""#),
    ("solve stones --setup each --json", "", r#""position":"5 left""#),
    ("draw stones --setup among", "", "5 left"),
    ("solve stones --setup misere --misere --json", "", r#""details":{"misère":4}"#),
    ("solve stones --setup named --json", "", r#""position":"four""#),
    ("solve stones --setup named", "", "a remark"),
    ("solve stones --batch - --json", "7\n", r#""position":"7 left""#),
    ("draw --depth 1 stones --depth 9", "", "9 left"),
    ("table stones --depth 0..3 --format bfile", "", "2 2\n3 0\n"),
    ("value stones + stones --depth 2 --json", "", r#""nimber":3"#),
    ("play stones --json", "quit\n", r#""position":"4 left""#),
    ("check stones --json", "", r#""passed":true"#),
    ("check uneven 9 --json", "", r#""passed":true"#),
    ("value uneven 2 + uneven 1 --json", "", r#""form":"{2|1}""#),
    ("judge stones", "3", "loss\n"),
    ("judge stones --streamed", "4", "a win\n"),
];

fn main() -> ExitCode {
    if env::var_os(AS_PLUGIN).is_some() {
        let registry = Registry::new().with::<Args>().with::<UnevenArgs>().with_judge::<Contest>();
        return grundy::cli::run(registry);
    }
    for (words, input, expected) in RUNS {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(words.split(' ')).env(AS_PLUGIN, "1").stdin(Stdio::piped());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.success() && printed.contains(expected), "{words}: {printed}");
    }
    ExitCode::SUCCESS
}
