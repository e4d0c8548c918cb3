//! `grundy value`

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::grammar::examples;
use super::options::dialect;
use super::positions::{self, Answerer, Style};
use super::{Call, Status, Terminal, file, report};
use crate::base::text::{json_text, printable};
use crate::engine::partizan::{Dialect, OutcomeClass, Side};
use crate::front::json::{self, Label};
use crate::front::plugin::Setup;
use crate::front::session::{Appraisal, Inquiry, Worth};
use crate::tools::render::thermograph;
use crate::{Error, Limit, Options, Result};

/// Find the nimber or the canonical form of a game, or of games joined by a lone +
#[derive(Args)]
#[command(after_help = examples("value", &[
    "kayles 11",
    "domineering 3x3 + '{1|-1}' + nim 2",
    "domineering 3x7 -o hot.svg",
    "my-game.lua 10",
]))]
pub(crate) struct Value {
    /// Give a value for each line of FILE
    #[arg(long, value_name = "FILE")]
    batch: Option<PathBuf>,
    /// Draw the thermograph in FILE.svg
    #[arg(short, long = "out", value_name = "FILE", conflicts_with_all = ["batch", "misere"])]
    output: Option<PathBuf>,
    /// Cool the value by this number first
    #[arg(long, value_name = "T", allow_hyphen_values = true, conflicts_with_all = ["heat", "misere"])]
    cool: Option<String>,
    /// Heat it by this value first
    #[arg(long, value_name = "T", allow_hyphen_values = true, conflicts_with = "misere")]
    heat: Option<String>,
    /// Insist on the atomic weight, which is shown anyway where there is one
    #[arg(long, conflicts_with = "misere")]
    atomic_weight: bool,
    /// Write values as this program does
    #[arg(long, value_name = "NAME", default_value = "plain", value_parser = dialect(), ignore_case = true)]
    notation: Dialect,
}

pub(super) fn run(call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Value { batch, output, cool, heat, atomic_weight, notation } = call.arguments()?;
    output.as_deref().map_or(Ok(()), file::prepare_svg)?;
    let options = call.options();
    let inquiry = Inquiry { cool, heat, dialect: notation, extras: true, insists: atomic_weight };
    let title = call.words().join(" ");
    let valuing = Arc::new(Valuing { options: options.clone(), inquiry, output, title });
    positions::ask(valuing, batch.as_deref(), None, call, &options, terminal)
}

struct Valuing {
    options: Options,
    inquiry: Inquiry,
    output: Option<PathBuf>,
    title: String,
}

impl Answerer for Valuing {
    fn answer(
        &self,
        label: Label,
        setup: &mut Setup,
        style: Style,
        terminal: &mut Terminal,
    ) -> Result<Option<Limit>> {
        if self.output.is_some() && setup.session.is_many() {
            return Err(Error::input("-o draws one thermograph, but the setup has many positions"));
        }
        let mut reached = None;
        setup.session.appraise(&self.options, &self.inquiry, |appraisal| {
            reached = reached.or(appraisal.worth.as_ref().err().copied());
            if let (Some(path), Ok(worth)) = (&self.output, &appraisal.worth) {
                file::replace(path, &thermograph::draw(&worth.thermograph()?, &self.title))?;
            }
            terminal.write(|out| self.print(label, &appraisal, style, out))
        })?;
        Ok(reached)
    }

    fn give_up(
        &self,
        label: Label,
        position: String,
        limit: Limit,
        style: Style,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        self.print(label, &Appraisal::unknown(position, limit), style, out)
    }
}

impl Valuing {
    fn print(
        &self,
        label: Label,
        it: &Appraisal,
        style: Style,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let worth = it.worth.as_ref().ok();
        let value = || worth.map_or("unknown".to_owned(), value);
        match style {
            Style::Json => {
                let file = self.output.as_ref().map(|path| path.display().to_string());
                writeln!(out, "{}", json_text(json::appraisal(label, it, file)))
            }
            Style::Row => writeln!(out, "{}: {}", report::row_name(label, &it.position), value()),
            Style::Full => {
                write!(out, "Position: {}\nValue: {}", printable(&it.position), value())?;
                worth.map_or(Ok(()), |worth| explain(out, worth))?;
                writeln!(out, "\n({})", report::effort(it.nodes, it.elapsed))
            }
        }
    }
}

fn value(worth: &Worth) -> String {
    match worth {
        Worth::Misere(nimber, _) => format!("misère nimber {nimber}"),
        _ => worth.text().unwrap_or("too long to write".to_owned()),
    }
}

/// Writes what a page says after the value.
fn explain(out: &mut dyn Write, worth: &Worth) -> io::Result<()> {
    match worth {
        Worth::Nimber(nimber) => write!(out, " (nimber {nimber})")?,
        Worth::Misere(_, Some(genus)) => write!(out, "\nGenus: {genus}")?,
        Worth::Form { thermograph, weight, .. } => {
            let [left, right] = [Side::Left, Side::Right].map(|side| thermograph.stop(side));
            write!(
                out,
                "\nTemperature {}, mean {}",
                thermograph.temperature(),
                thermograph.mean()
            )?;
            write!(out, "; Left's stop {left}, Right's stop {right}")?;
            weight.iter().try_for_each(|weight| write!(out, "\nAtomic weight: {weight}"))?;
        }
        Worth::Misere(_, None) | Worth::Infinite(_) => {}
    }
    let words = match worth.class() {
        Some(OutcomeClass::Left) => "Left wins, whoever moves first",
        Some(OutcomeClass::Right) => "Right wins, whoever moves first",
        Some(OutcomeClass::Next) => "Whoever moves first wins",
        Some(OutcomeClass::Previous) => "Whoever moves first loses",
        None => "Play goes on for ever: a draw",
    };
    write!(out, "\n{words} (outcome class {}).", worth.class_letter())
}
