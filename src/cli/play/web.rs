//! Play in a browser: the page, and the routes that it reads.

use std::net::{Ipv4Addr, TcpListener};
use std::time::Duration;

use hyper::StatusCode;
use serde_json::{Value, json};

use super::super::Status;
use super::super::terminal::Terminal;
use super::background::{Analysis, Background};
use super::server::{self, Reply};
use super::verdict;
use crate::base::text::{printable, printable_lines};
use crate::game::Bounds;
use crate::render::STYLE;
use crate::render::board::Board;
use crate::session::{Play, Scene};
use crate::{Cancel, Error, ErrorKind, Limit, Player, Result};

const FILES: [(&str, &str, &str); 4] = [
    ("/", "text/html", include_str!("page/index.html")),
    ("/page.js", "text/javascript", include_str!("page/page.js")),
    ("/page.css", "text/css", include_str!("page/page.css")),
    ("/drawing.css", "text/css", STYLE),
];

pub(super) struct Page {
    pub game: String,
    /// The player that the solver is at first.
    pub solver: Option<Player>,
    pub time: Duration,
}

impl Page {
    /// Serves until Ctrl-C throws `cancel`.
    pub fn serve(
        &self,
        play: &Play,
        port: u16,
        cancel: &Cancel,
        json: bool,
        terminal: &mut Terminal,
    ) -> Result<Status> {
        let failed =
            |error| Error::new(ErrorKind::System, format!("cannot serve on port {port}: {error}"));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(failed)?;
        let url = format!("http://{}/", listener.local_addr().map_err(failed)?);
        let visits = server::spawn(listener).map_err(failed)?;
        if json {
            terminal.print(json!({"game": self.game, "url": url}))?;
        } else {
            terminal.print(format_args!("Play at {url} and stop with Ctrl-C."))?;
        }
        terminal.flush()?;
        let background = Background::default();
        std::thread::scope(|scope| {
            let analyst = scope.spawn(|| background.work(play, self.time));
            // If the game panics on either thread, the process must end and not wait.
            let _closer = Closer(&background);
            while !cancel.is_cancelled() && !analyst.is_finished() {
                if let Ok(visit) = visits.recv_timeout(Duration::from_millis(50)) {
                    let _ =
                        visit.reply.send(self.route(play, &background, &visit.path, &visit.query));
                }
            }
        });
        Err(Limit::Cancelled.into())
    }

    fn route(&self, play: &Play, background: &Background, path: &str, query: &str) -> Reply {
        if let Some(&(_, kind, text)) = FILES.iter().find(|file| file.0 == path) {
            return Reply { status: StatusCode::OK, kind, body: text.to_owned() };
        } else if path != "/position" && path != "/values" {
            return Reply::refusal(StatusCode::NOT_FOUND, "there is no such route");
        }
        if path == "/position" {
            play.wake();
        }
        let pairs = form_urlencoded::parse(query.as_bytes());
        let line: Vec<_> =
            pairs.filter(|(key, _)| key == "move").map(|(_, name)| name.into_owned()).collect();
        let object = match play.scene(&line) {
            Ok(scene) if path == "/values" => {
                background.consult(&line, false, |analysis| values(&scene, analysis))
            }
            Ok(scene) => {
                background.consult(&line, true, |_| ());
                self.position(&scene)
            }
            Err(error) if error.kind() == ErrorKind::Input => {
                return Reply::refusal(StatusCode::BAD_REQUEST, error);
            }
            Err(error) => return Reply::refusal(StatusCode::INTERNAL_SERVER_ERROR, error),
        };
        Reply { status: StatusCode::OK, kind: "application/json", body: object.to_string() }
    }

    fn position(&self, scene: &Scene) -> Value {
        let board = scene.picture.as_ref().map(|picture| Board::new(picture, true));
        let mv = |(name, cells): &(String, _)| json!({"move": name, "label": printable(name), "cells": cells});
        json!({
            "game": self.game,
            "solver": self.solver.map(|player| player.to_string()),
            "position": printable_lines(&scene.text),
            "to_move": scene.to_move.to_string(),
            "side": scene.side.map(|side| side.to_string().to_lowercase()),
            "points": scene.points,
            "moves": scene.moves.iter().map(mv).collect::<Vec<_>>(),
            "more_moves": scene.has_more_moves,
            "repeats": scene.repeats,
            "result": scene.result.map(|value| exact(Bounds::exactly(value))),
            "board": board.map(|it| json!({"size": it.size, "svg": it.body, "spots": it.spots})),
        })
    }
}

struct Closer<'d>(&'d Background);

impl Drop for Closer<'_> {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// A verdict whose value is text too, since JavaScript rounds large numbers.
fn exact(bounds: Bounds) -> Value {
    let mut object = verdict(bounds);
    object["text"] = json!(bounds.exact().map(|value| value.to_string()));
    object
}

fn values(scene: &Scene, analysis: &Analysis) -> Value {
    let worth = |place| analysis.worths.get(&place).copied().map(exact);
    let pick = analysis.pick.as_ref();
    json!({
        "position": pick.map(|pick| exact(pick.bounds)),
        "remoteness": pick.and_then(|pick| pick.remoteness),
        "moves": (0..scene.moves.len()).map(worth).collect::<Vec<_>>(),
        "best_move": pick.and_then(|pick| pick.mv.as_ref()),
        "proved": pick.is_some_and(|pick| pick.unproved.is_none()),
        "picked": analysis.picked,
        "done": analysis.done,
        "limit": analysis.limit.or(pick.filter(|_| analysis.picked).and_then(|pick| pick.unproved)).map(|it| it.to_string()),
        "error": analysis.error,
    })
}
