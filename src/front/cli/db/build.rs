//! `grundy db build`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use serde_json::json;

use crate::base::text::{is_space, quote};
use crate::front::cli::grammar::examples;
use crate::front::cli::terminal::say;
use crate::front::cli::{Call, Status, Terminal};
use crate::front::json;
use crate::rules::input::Source;
use crate::store::db::{Cluster, Job};
use crate::{Error, Result};

const PEER_TIMEOUT: u32 = 30;

/// Solve every position that can be reached from the start
#[derive(Args)]
#[command(after_help = examples("db build", &[
    "quixo --side 4 --out quixo",
    "connect4 --depth 4 --out book",
    "my-game.lua 100 --out mine",
]))]
pub(crate) struct Build {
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
}

pub(crate) fn run(call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Build { out, depth, hosts, process, peer_timeout } = call.arguments()?;
    let out = out.ok_or_else(|| Error::input("name the folder to build in, with --out DIR"))?;
    let timeout = Duration::from_secs(peer_timeout.unwrap_or(PEER_TIMEOUT).into());
    let cluster = match hosts.zip(process) {
        Some((file, process)) => {
            Some(Cluster { hosts: read_hosts(&file, process)?, process, timeout })
        }
        None => None,
    };
    let options = call.options();
    let started = Instant::now();
    let work = format!("work-{}/plan", process.unwrap_or(0));
    let resumes = out.join(work).exists() || out.join("manifest.json").exists();
    let mut opener = call.opener(&options, Some(resumes))?;
    let setup = opener.open("")?;
    terminal.notes(&setup);
    let note = &|note: &str| say("note", note);
    let origin = opener.origin();
    let is_trusted = opener.is_trusted();
    let job = Job { origin, is_trusted, depth, folder: &out, options: &options, cluster, note };
    let built = match setup.session.build(job) {
        Ok(built) => built,
        Err(error) => {
            let limit = error.clone().into_limit()?;
            // The limit may be that of another process, which the error then names.
            if error.to_string() != limit.to_string() {
                say("note", error);
            }
            say("note", "the database is unfinished");
            return terminal.conclude(Some(limit));
        }
    };
    if built.resumed > 0 {
        say("note", format_args!("resumed after step {} of an earlier build", built.resumed));
    }
    let mut object = json::database(&call.words(), &built.summary);
    let mut page = super::page(&call.words().join(" "), &built.summary);
    object["seconds"] = json!(json::seconds(started.elapsed()));
    if process.is_some() {
        let [messages, bytes] = built.sent;
        object["messages_sent"] = json!(messages);
        object["bytes_sent"] = json!(bytes);
        page += &format!("\nSent by this process: {messages} messages, {bytes} bytes");
    }
    terminal.tell(page, object).map(|()| Status::Done)
}

fn read_hosts(file: &Path, process: usize) -> Result<Vec<String>> {
    const MOST: usize = 1024;
    let source = Source::open(file)?;
    let name = source.name().to_owned();
    let mut hosts = Vec::new();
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
