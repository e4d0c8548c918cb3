//! `grundy value`

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, Command};
use serde_json::json;

use super::grammar::{self, Call};
use super::options::{Shared, dialect};
use super::positions::{self, Label, Question, Style};
use super::terminal::Terminal;
use super::{Status, file, report};
use crate::base::text::{json_text, printable};
use crate::engine::partizan::{Dialect, OutcomeClass, Side};
use crate::front::plugin::{Registry, Setup};
use crate::front::session::{Appraisal, Inquiry, Worth};
use crate::tools::render::thermograph;
use crate::{Error, Limit, Options, Result};

#[derive(Args)]
struct Value {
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
    #[command(flatten)]
    shared: Shared,
}

pub(super) fn command(registry: &Registry) -> Command {
    let samples = [
        "kayles 11",
        "domineering 3x3 + '{1|-1}' + nim 2",
        "domineering 3x7 -o hot.svg",
        "my-game.lua 10",
    ];
    let command = Value::augment_args(Command::new("value"))
        .about("Find the nimber or the canonical form of a game, or of games joined by a lone +")
        .after_help(grammar::sample("value", &samples));
    grammar::on_any_game("value", command, registry)
}

pub(super) fn run(registry: &Registry, call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Value { batch, output, cool, heat, atomic_weight, notation, shared } = call.options()?;
    output.as_deref().map_or(Ok(()), file::prepare_svg)?;
    let options = shared.options(terminal);
    let inquiry = Inquiry { cool, heat, dialect: notation, extras: true, insists: atomic_weight };
    let question =
        Valuing { options: options.clone(), inquiry, output, title: call.words().join(" ") };
    positions::ask(Arc::new(question), [batch.as_deref(), None], registry, call, &options, terminal)
}

struct Valuing {
    options: Options,
    inquiry: Inquiry,
    output: Option<PathBuf>,
    title: String,
}

impl Question for Valuing {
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
        let (worth, position) = (it.worth.as_ref().ok(), printable(&it.position));
        let form = worth.and_then(Worth::text);
        let class = worth.map(|it| it.class().map_or("D".to_owned(), |class| class.to_string()));
        let value = match (worth, &form) {
            (_, Some(form)) => form.clone(),
            (Some(Worth::Misere(nimber, _)), _) => format!("misère nimber {nimber}"),
            (Some(_), _) => "too long to write".to_owned(),
            _ => "unknown".to_owned(),
        };
        let mut object = json!({"game": label.game, "position": it.position, "form": form, "outcome_class": class});
        let mut page = format!("Position: {position}\nValue: {value}");
        match worth {
            Some(Worth::Nimber(nimber)) => {
                object["nimber"] = json!(nimber);
                page.extend(form.map(|_| format!(" (nimber {nimber})")));
            }
            Some(Worth::Misere(nimber, genus)) => {
                let genus = genus.as_ref().map(ToString::to_string);
                (object["nimber"], object["genus"]) = (json!(nimber), json!(genus));
                page.extend(genus.map(|it| format!("\nGenus: {it}")));
            }
            Some(Worth::Form { thermograph, weight, .. }) => {
                let (temperature, mean) = (thermograph.temperature(), thermograph.mean());
                let [left, right] = [Side::Left, Side::Right].map(|side| thermograph.stop(side));
                for (key, number) in [
                    ("temperature", temperature),
                    ("mean", mean),
                    ("left_stop", left),
                    ("right_stop", right),
                ] {
                    object[key] = json!(number.to_string());
                }
                page += &format!(
                    "\nTemperature {temperature}, mean {mean}; Left's stop {left}, Right's stop {right}"
                );
                weight.as_ref().inspect(|weight| object["atomic_weight"] = json!(weight));
                page.extend(weight.as_ref().map(|it| format!("\nAtomic weight: {it}")));
            }
            Some(Worth::Infinite(_)) | None => object["nimber"] = json!(null),
        }
        if let (Some(path), Some(_)) = (&self.output, worth) {
            object["file"] = json!(path.display().to_string());
        }
        label.input.inspect(|line| object["input"] = json!(line));
        (object["nodes"], object["seconds"]) =
            (json!(it.nodes), json!(report::seconds(it.elapsed)));
        page.extend(worth.map(Worth::class).zip(class).map(|(class, letter)| {
            let words = match class {
                Some(OutcomeClass::Left) => "Left wins, whoever moves first",
                Some(OutcomeClass::Right) => "Right wins, whoever moves first",
                Some(OutcomeClass::Next) => "Whoever moves first wins",
                Some(OutcomeClass::Previous) => "Whoever moves first loses",
                None => "Play goes on for ever: a draw",
            };
            format!("\n{words} (outcome class {letter}).")
        }));
        match style {
            Style::Json => writeln!(out, "{}", json_text(object)),
            Style::Row => writeln!(out, "{}: {value}", label.name(&it.position)),
            Style::Page => writeln!(out, "{page}\n({})", report::effort(it.nodes, it.elapsed)),
        }
    }
}
