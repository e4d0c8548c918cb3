//! `grundy completions`

use clap::Args;
use clap_complete::Shell;

use super::grammar::tree;
use super::{Call, Status, Terminal};
use crate::Result;
use crate::front::open::grammar::program;

/// Print a script that completes commands, games and options in a shell
#[derive(Args)]
#[command(after_help = format!("Example:\n  source <({} completions bash)", program()))]
pub(crate) struct Completions {
    /// The shell
    shell: Shell,
}

pub(super) fn run(call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Completions { shell } = call.arguments()?;
    // The generator panics if it cannot write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut tree(&call.commands, call.registry),
        program(),
        &mut script,
    );
    terminal.write(|out| out.write_all(&script)).map(|()| Status::Done)
}
