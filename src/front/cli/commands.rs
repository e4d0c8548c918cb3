//! The table of commands. Help, completions, dispatch and the refusal of options all read it.

use clap::{Arg, Args, Command};

use super::grammar::Call;
use super::options::Allowance;
use super::terminal::Terminal;
use super::{
    Status, check, completions, db, draw, judge, list, new, period, play, proof, puzzles, solve,
    survey, table, value,
};
use crate::front::plugin::Registry;
use crate::{Error, Result};

struct Row {
    /// The words that call it, as in `solve` or `db build`.
    name: &'static str,
    grammar: fn(&Registry) -> Command,
    /// `None` for a command that only groups others.
    run: Option<Run>,
    refuses: &'static [Refusal],
}

type Run = fn(&Registry, &Call, &mut Terminal) -> Result<Status>;

/// Shared options that a command refuses and leaves out of its help.
struct Refusal {
    options: &'static [&'static str],
    reason: &'static str,
}

const NO_DATABASE: Refusal = Refusal { options: &["db"], reason: "solve, table, play and draw do" };

/// In the order of the help.
const COMMANDS: &[Row] = &[
    Row { name: "list", grammar: |_| list::command(), run: Some(list::run), refuses: &[] },
    Row { name: "solve", grammar: solve::command, run: Some(solve::run), refuses: &[] },
    Row { name: "value", grammar: value::command, run: Some(value::run), refuses: &[NO_DATABASE] },
    Row { name: "table", grammar: table::command, run: Some(table::run), refuses: &[] },
    Row {
        name: "period",
        grammar: period::command,
        run: Some(period::run),
        refuses: &[NO_DATABASE],
    },
    Row { name: "play", grammar: play::command, run: Some(play::run), refuses: &[] },
    Row { name: "draw", grammar: draw::command, run: Some(draw::run), refuses: &[] },
    Row { name: "survey", grammar: survey::command, run: Some(survey::run), refuses: &[] },
    Row { name: "puzzles", grammar: puzzles::command, run: Some(puzzles::run), refuses: &[] },
    Row { name: "prove", grammar: proof::prove_command, run: Some(proof::prove), refuses: &[] },
    Row {
        name: "verify",
        grammar: proof::verify_command,
        run: Some(proof::verify),
        refuses: &[Refusal {
            options: &["db", "solver", "plain", "no-symmetry"],
            reason: "it goes by the plain rules alone",
        }],
    },
    Row { name: "db", grammar: |_| db::command(), run: None, refuses: &[] },
    Row {
        name: "db build",
        grammar: db::build::command,
        run: Some(db::build::run),
        refuses: &[
            NO_DATABASE,
            Refusal { options: &["solver"], reason: "it has its own algorithm" },
        ],
    },
    Row {
        name: "db info",
        grammar: |_| Allowance::augment_args(db::info::command()),
        run: Some(db::info::run),
        refuses: &[],
    },
    Row {
        name: "db export",
        grammar: |_| Allowance::augment_args(db::export::command()),
        run: Some(db::export::run),
        refuses: &[],
    },
    Row {
        name: "judge",
        grammar: judge::command,
        run: Some(judge::run),
        refuses: &[
            NO_DATABASE,
            Refusal {
                options: &["json"],
                reason: "it prints the contest's own format; for JSON use `solve`",
            },
            Refusal {
                options: &["misere", "impartial", "first", "at", "after"],
                reason: "it plays the contest's own rules; use `solve`",
            },
        ],
    },
    Row {
        name: "check",
        grammar: check::command,
        run: Some(check::run),
        refuses: &[
            NO_DATABASE,
            Refusal {
                options: &["solver", "plain", "no-symmetry"],
                reason: "it tests every hint against the plain rules",
            },
        ],
    },
    Row { name: "new", grammar: |_| new::command(), run: Some(new::run), refuses: &[] },
    Row {
        name: "completions",
        grammar: |_| completions::command(),
        run: Some(completions::run),
        refuses: &[],
    },
];

fn find(name: &str) -> Option<&'static Row> {
    COMMANDS.iter().find(|row| row.name == name)
}

/// The grammars of the commands under `group`, which is empty for those at the top.
pub(super) fn grammars(group: &str, registry: &Registry) -> Vec<Command> {
    COMMANDS
        .iter()
        .filter(|row| row.name.rsplit_once(' ').map_or("", |(group, _)| group) == group)
        .map(|row| (row.grammar)(registry).subcommands(grammars(row.name, registry)))
        .collect()
}

pub(super) fn perform(registry: &Registry, call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let unknown = || Error::input(format!("`{}` is not a command", call.command));
    let run = find(&call.command).and_then(|row| row.run).ok_or_else(unknown)?;
    run(registry, call, terminal)
}

/// Why `command` refuses an option, if it does.
pub(super) fn refusal(command: &str, option: &Arg) -> Option<&'static str> {
    let long = option.get_long()?;
    let refusal = find(command)?.refuses.iter().find(|it| it.options.contains(&long))?;
    Some(refusal.reason)
}

#[cfg(test)]
mod tests {
    use super::super::grammar::tree;
    use super::*;

    #[test]
    fn each_row_names_its_own_grammar_and_options() {
        let top = tree(&Registry::new(), false);
        for Row { name, refuses, .. } in COMMANDS {
            let command = name.split(' ').try_fold(&top, |it, word| it.find_subcommand(word));
            let longs: Vec<_> =
                command.expect(name).get_arguments().filter_map(Arg::get_long).collect();
            for option in refuses.iter().flat_map(|it| it.options) {
                assert!(longs.contains(option), "`{name}` has no --{option} to refuse");
            }
        }
    }
}
