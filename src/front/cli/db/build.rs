//! `grundy db build`

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::{Args, Command};
use serde_json::json;

use super::super::grammar::{self, Call};
use super::super::open::Opener;
use super::super::options::Shared;
use super::super::terminal::Terminal;
use super::super::{Status, report};
use crate::base::text::{is_space, quote};
use crate::front::plugin::Registry;
use crate::rules::input::Source;
use crate::store::db::{Cluster, Job};
use crate::{Error, Result};

const PEER_TIMEOUT: u32 = 30;

#[derive(Args)]
struct Build {
    /// The folder to build in, which is required. The same command resumes a build that was stopped
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Make an opening book: only the positions within N plies, each solved by search
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// Build on several machines: FILE has a HOST:PORT on each line. The network must be trusted
    #[arg(long, value_name = "FILE", requires = "process")]
    hosts: Option<PathBuf>,
    /// Which of those lines this process is, from 0. Process 0 gets the database
    #[arg(long, value_name = "I", requires = "hosts")]
    process: Option<usize>,
    /// How long another process may be silent; it may take four times that to start [default: 30]
    #[arg(long, value_name = "SECONDS", requires = "hosts")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    peer_timeout: Option<u32>,
    #[command(flatten)]
    shared: Shared,
}

pub(in super::super) fn command(registry: &Registry) -> Command {
    let command = Build::augment_args(Command::new("build"))
        .about("Solve every position that can be reached from the start")
        .after_help(grammar::sample(
            "db build",
            &[
                "quixo --side 4 --out quixo",
                "connect4 --depth 4 --out book",
                "my-game.lua 100 --out mine",
            ],
        ));
    grammar::on_any_game("db build", command, registry)
}

pub(in super::super) fn run(
    registry: &Registry,
    call: &Call,
    terminal: &mut Terminal,
) -> Result<Status> {
    let Build { out, depth, hosts, process, peer_timeout, shared } = call.options()?;
    let out = out.ok_or_else(|| Error::input("name the folder to build in, with --out DIR"))?;
    let timeout = Duration::from_secs(peer_timeout.unwrap_or(PEER_TIMEOUT).into());
    let cluster = hosts
        .zip(process)
        .map(|(hosts, process)| {
            read_hosts(&hosts, process).map(|hosts| Cluster { hosts, process, timeout })
        })
        .transpose()?;
    let (options, started, spans) = (shared.options(terminal), Instant::now(), cluster.is_some());
    let work = format!("work-{}/plan", process.unwrap_or(0));
    let resumes = out.join(work).exists() || out.join("manifest.json").exists();
    let mut opener = Opener::new(registry, call, &options)?.resuming(resumes);
    let setup = opener.open("")?;
    terminal.notes(&setup);
    let (origin, listener) = (opener.origin(&call.words()), RefCell::new(&mut *terminal));
    let note = &|note: &str| listener.borrow_mut().say("note", note);
    let is_trusted = opener.is_trusted();
    let job = Job { origin, is_trusted, depth, folder: &out, options: &options, cluster, note };
    let built = match setup.session.build(job) {
        Ok(built) => built,
        Err(error) => {
            let limit = error.clone().into_limit()?;
            // The limit may be that of another process, which the error then names.
            if error.to_string() != limit.to_string() {
                terminal.say("note", error);
            }
            terminal.say("note", "the database is unfinished");
            return terminal.conclude(Some(limit));
        }
    };
    if built.resumed > 0 {
        terminal
            .say("note", format_args!("resumed after step {} of an earlier build", built.resumed));
    }
    let (rules, [messages, bytes]) = (call.words().join(" "), built.sent);
    let (mut object, mut page) =
        (super::object(&call.words(), &built.summary), super::page(&rules, &built.summary));
    object["seconds"] = json!(report::seconds(started.elapsed()));
    if spans {
        (object["messages_sent"], object["bytes_sent"]) = (json!(messages), json!(bytes));
        page += &format!("\nSent by this process: {messages} messages, {bytes} bytes");
    }
    if shared.json { terminal.print(object) } else { terminal.print(page) }.map(|()| Status::Done)
}

fn read_hosts(file: &Path, process: usize) -> Result<Vec<String>> {
    const MOST: usize = 1024;
    let source = Source::open(file)?;
    let (name, mut hosts) = (source.name().to_owned(), Vec::new());
    for (number, line) in (1..).zip(source.text()?.lines()) {
        let host = line.split('#').next().unwrap_or_default().trim_matches(is_space);
        let is_address = |(name, port): (&str, &str)| {
            !name.is_empty()
                && !name.contains(is_space)
                && port.parse::<u16>().is_ok_and(|port| port > 0)
        };
        let cause = match host {
            "" => continue,
            _ if !host.rsplit_once(':').is_some_and(is_address) => {
                format!("expected HOST:PORT, found {}", quote(host))
            }
            _ if hosts.iter().any(|known| known == host) => {
                format!("{} is listed twice", quote(host))
            }
            _ if hosts.len() == MOST => format!("there may be at most {MOST} processes"),
            _ => {
                hosts.push(host.to_owned());
                continue;
            }
        };
        return Err(Error::input(format!("{name}, line {number}: {cause}")));
    }
    match hosts.len() {
        count if process < count => Ok(hosts),
        count => Err(Error::input(format!(
            "--process {process} is not in {name}, which has {count} and counts from 0"
        ))),
    }
}
