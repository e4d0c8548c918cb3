//! `grundy completions`

use clap::{Args, Command};
use clap_complete::Shell;

use super::Status;
use super::grammar::{Call, program, tree};
use super::terminal::Terminal;
use crate::Result;
use crate::front::plugin::Registry;

#[derive(Args)]
struct Completions {
    /// The shell
    shell: Shell,
}

pub(super) fn command() -> Command {
    Completions::augment_args(Command::new("completions"))
        .about("Print a script that completes commands, games and options in a shell")
        .after_help(format!("Example:\n  source <({} completions bash)", program()))
}

pub(super) fn run(registry: &Registry, call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Completions { shell } = call.options()?;
    // The generator panics if it cannot write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut tree(registry, true), program(), &mut script);
    terminal.write(|out| out.write_all(&script)).map(|()| Status::Done)
}
