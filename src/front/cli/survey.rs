//! `grundy survey`

use std::path::PathBuf;

use clap::{Args, Command};
use indicatif::HumanCount;
use serde_json::{Value, json};

use super::grammar::{self, Call};
use super::open::Opener;
use super::options::{SamplingOptions, Shared};
use super::terminal::Terminal;
use super::wording::{self, MoveResult};
use super::{Status, file, report};
use crate::base::text::printable;
use crate::front::plugin::{About, Registry};
use crate::tools::render::bars;
use crate::tools::study::Survey;
use crate::{Outcome, Player, Result};

#[derive(Args)]
struct Arguments {
    /// Draw the positions by ply and the openings into FILE.svg
    #[arg(short, long = "out", value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    sampling: SamplingOptions,
    #[command(flatten)]
    shared: Shared,
}

pub(super) fn command(registry: &Registry) -> Command {
    let command = Arguments::augment_args(Command::new("survey"))
        .about("Report on a game for its designer: openings, size, branching and sharpness")
        .after_help(grammar::sample("survey", &["tictactoe", "my-game.lua 10 -o survey.svg"]));
    grammar::on_any_game("survey", command, registry)
}

pub(super) fn run(registry: &Registry, call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Arguments { output, sampling, shared } = call.options()?;
    output.as_deref().map_or(Ok(()), file::prepare_svg)?;
    let options = shared.options(terminal);
    let setup = Opener::new(registry, call, &options)?.open("")?;
    terminal.notes(&setup);
    let (survey, mover) = setup.session.survey(&options, sampling.into())?;
    if let Some(path) = &output {
        let openings: Vec<_> =
            survey.openings.iter().map(|it| (&it.mv()[..], it.outcome())).collect();
        file::replace(
            path,
            &bars::draw(&shared.title(call), &survey.plies, survey.complete, &openings),
        )?;
    }
    match shared.json {
        true => terminal.print(object(&call.game_name(), &survey, mover)),
        false => terminal.print(page(&survey, mover, &setup.session.about)),
    }?;
    if let Some(path) = output.filter(|_| !shared.json) {
        terminal.print(file::receipt(call, false, &path, &[("plies", survey.plies.len())]))?;
    }
    Ok(Status::Done)
}

fn object(game: &str, survey: &Survey<String>, mover: Player) -> Value {
    let estimated = if survey.complete {
        &["random_length"][..]
    } else {
        &["branching", "winning_share", "random_length"]
    };
    json!({
        "game": game,
        "complete": survey.complete,
        "to_move": mover.to_string(),
        "outcome": survey.outcome.to_string(),
        "value": survey.value,
        "openings": survey.openings.iter().map(report::choice).collect::<Value>(),
        "positions": survey.complete.then(|| survey.plies.iter().sum::<u64>()),
        "plies": survey.plies,
        "branching": survey.branching,
        "winning_share": survey.winning_share,
        "longest_win": survey.longest_win,
        "random_length": survey.random_length,
        "estimated": estimated,
    })
}

fn page(survey: &Survey<String>, mover: Player, about: &About) -> String {
    /// The most rows of a table. JSON has all.
    const ROWS: usize = 100;
    let margin = wording::how(survey.value.and_then(|it| about.margin(it, about.has_points)), None);
    let mut lines = vec![match survey.outcome {
        Outcome::Win => format!("The {mover} player wins{margin}."),
        Outcome::Loss => format!("The {} player wins{margin}.", mover.other()),
        Outcome::Draw => "The game is a draw.".to_owned(),
        Outcome::Unknown => "Who wins is unknown; `solve` searches for longer.".to_owned(),
    }];
    lines.extend(about.scoring.as_deref().map(|it| printable(it).into_owned()));
    let shows_value = survey
        .openings
        .iter()
        .any(|it| about.shows_value(it.value().unwrap_or(0), about.has_points));
    let names: Vec<_> = survey.openings.iter().take(ROWS).map(|it| printable(it.mv())).collect();
    let width = names.iter().map(|it| it.chars().count()).max().unwrap_or(0).clamp(7, 40);
    lines.push(format!("\n{:width$}  {:12}  Moves", "Opening", "Value"));
    for (name, choice) in names.iter().zip(&survey.openings) {
        let plies = choice.remoteness().map_or(String::new(), |it| it.to_string());
        lines.push(
            format!(
                "{name:width$}  {:12}  {plies:>5}",
                MoveResult { bounds: choice.bounds, shows_value, length: None }
            )
            .trim_end()
            .to_owned(),
        );
    }
    let more = |count: usize| {
        count.checked_sub(ROWS + 1).map(|more| format!("and {} more; --json has all", more + 1))
    };
    lines.extend(more(survey.openings.len()));
    lines.push("\nPly  New positions".to_owned());
    lines.extend(
        (0..ROWS)
            .zip(&survey.plies)
            .map(|(ply, &count)| format!("{ply:3}  {:>13}", HumanCount(count).to_string())),
    );
    lines.extend(more(survey.plies.len()));
    let (total, about) =
        (HumanCount(survey.plies.iter().sum()), if survey.complete { "" } else { "about " });
    lines.push(format!("\nPositions: {}{total}", if survey.complete { "" } else { "more than " }));
    lines.push(format!("Moves in a position: {about}{:.1}", survey.branching));
    lines.extend(
        survey.winning_share.map(|it| format!("Moves that keep a win: {about}{:.0}%", 100.0 * it)),
    );
    lines.extend(survey.longest_win.map(|it| format!("Longest win: {}", wording::moves(it))));
    lines.push(format!("A random game: about {:.0} moves", survey.random_length));
    lines.extend((!survey.complete).then(|| {
        "\nThe game is too large to list; --effort 10 allows ten times the work. The values and the counts above\n\
         are exact. The moves in a position are estimated from random games, and those that keep a win\n\
         from their late positions.".to_owned()
    }));
    lines.join("\n")
}
