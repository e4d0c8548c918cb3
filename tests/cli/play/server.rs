//! The server of `grundy play --web`, in plain HTTP.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::arena::{Arena, KINDS, Kind, vertex};
use super::{Folder, ODD, ODD_GRAPH, assert_has, svg_texts};
use crate::random::Random;
use crate::run::{command, grundy};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// Ends the process when it is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Server {
    address: SocketAddr,
    _process: Running,
}

struct Reply {
    status: u16,
    head: String,
    body: String,
}

impl Server {
    pub fn start(setup: &str) -> Self {
        let mut process = command(&format!("play {setup} --web --json"));
        let (mut process, mut line) =
            (Running(process.stdout(Stdio::piped()).spawn().unwrap()), String::new());
        BufReader::new(process.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let printed: Value = serde_json::from_str(&line).unwrap();
        let url = printed["url"].as_str().unwrap();
        let address: SocketAddr = url["http://".len()..].trim_end_matches('/').parse().unwrap();
        assert_eq!(address.ip(), Ipv4Addr::LOCALHOST);
        Server { address, _process: process }
    }

    /// Sends a request line and headers, each ended by a newline.
    fn send(&self, head: &str) -> Reply {
        let mut stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let (request, mut text) = (format!("{head}Connection: close\n\n"), Vec::new());
        // A server that refuses a request may hang up before it has read all of it.
        let _ = stream.write_all(request.replace('\n', "\r\n").as_bytes());
        let _ = stream.read_to_end(&mut text);
        let text = String::from_utf8(text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").expect("a reply");
        Reply { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    fn get(&self, target: &str, headers: &str) -> Reply {
        self.send(&format!("GET {target} HTTP/1.1\nHost: {}\n{headers}", self.address))
    }

    pub fn json(&self, target: &str) -> Value {
        let reply = self.get(target, "");
        assert_eq!(reply.status, 200, "{}", reply.body);
        serde_json::from_str(&reply.body).unwrap()
    }

    fn values_when(&self, query: &str, ready: impl Fn(&Value) -> bool) -> Value {
        let began = Instant::now();
        loop {
            let values = self.json(&format!("/values?{query}"));
            if ready(&values) {
                return values;
            }
            assert!(began.elapsed() < PATIENCE, "{values}");
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

#[test]
fn the_page_comes_from_the_binary_and_may_load_nothing_else() {
    let server = Server::start("nim 1 2");
    for (path, kind) in
        [("/", "html"), ("/page.js", "javascript"), ("/page.css", "css"), ("/drawing.css", "css")]
    {
        let reply = server.get(path, "");
        assert_has(&reply.head, &["200 OK", &format!("text/{kind}"), "default-src 'none'"]);
        assert!(!reply.body.is_empty() && !reply.body.contains("://"), "{path}");
    }
    for path in ["/Cargo.toml", "/../Cargo.toml", "/position/"] {
        assert_eq!(server.get(path, "").status, 404);
    }
}

#[test]
fn the_query_holds_the_position() {
    let server = Server::start("cards 1 2 5 --as first");
    let scene = server.json("/position?move=right");
    assert_eq!((&scene["position"], &scene["points"]), (&json!("1 2"), &json!([5, 0])));
    assert!(scene["to_move"] == "second" && scene["solver"] == "second");
    let end = server.json("/position?move=right&move=right&move=left");
    let result = ["outcome", "value", "text"].map(|key| &end["result"][key]);
    assert_eq!(json!(result), json!(["loss", -4, "-4"]));
    assert_eq!(server.json("/position")["position"], "1 2 5");
    let wrong = server.get("/position?move=left&move=%FF", "");
    assert_eq!(wrong.status, 400);
    assert_has(&wrong.body, &["move 2", "not a legal move"]);
}

#[test]
fn values_agree_with_brute_force() {
    let (folder, mut random) = (Folder::new(), Random(3));
    for kind in KINDS.repeat(4) {
        let arena = Arena::new(kind, &mut random);
        let server = Server::start(&arena.setup(&folder));
        let (scene, values) =
            (server.json("/position"), server.values_when("", |it| it["done"] == true));
        assert_eq!(values["position"]["value"], arena.values[0], "{arena:?}");
        for (place, mv) in scene["moves"].as_array().unwrap().iter().enumerate() {
            let hop = arena.hop(0, vertex(mv["move"].as_str().unwrap()));
            assert_eq!(values["moves"][place]["value"], hop.worth(&arena.values), "{arena:?}");
        }
    }
}

#[test]
fn the_final_score_matches_the_margin() {
    let (folder, mut random) = (Folder::new(), Random(4));
    let arenas = (0..10).map(|_| Arena::new(Kind::Points, &mut random).script());
    let scripts: Vec<_> =
        arenas.enumerate().map(|(at, it)| folder.write(&format!("{at}.lua"), &it)).collect();
    let own = [
        "kalah 2x3 --seeds 2",
        "kalah '1 0 3 (2) | 2 2 0 (2)'",
        "dots-and-boxes 1x2",
        "cards 3 -1 4 1 -5",
    ];
    for setup in own.into_iter().chain(scripts.iter().map(String::as_str)) {
        let server = Server::start(setup);
        for _ in 0..5 {
            let (mut query, mut scene) = ("/position?".to_owned(), server.json("/position"));
            while let Some(moves @ [_, ..]) = scene["moves"].as_array().map(Vec::as_slice) {
                query += &format!(
                    "move={}&",
                    moves[random.below(moves.len())]["move"].as_str().unwrap()
                );
                scene = server.json(&query);
            }
            let [first, second] =
                [0, 1].map(|it| scene["score"][it].as_str().unwrap().parse::<i64>().unwrap());
            let lead = if scene["to_move"] == "first" { first - second } else { second - first };
            assert_eq!(scene["result"]["value"], lead, "{setup} {query}");
        }
    }
}

#[test]
fn other_hosts_and_origins_are_refused() {
    let server = Server::start("nim 1 2");
    let (own, port) = (server.address, server.address.port());
    for (host, status) in [
        (format!("Host: localhost:{port}\n"), 200),
        (format!("Host: other.invalid:{port}\n"), 403),
        (format!("Host: localhost.other.invalid:{port}\n"), 403),
        (format!("Host: {own}\nHost: other.invalid\n"), 403),
        ("Host: localhost\n".to_owned(), 403),
        (String::new(), 403),
    ] {
        assert_eq!(server.send(&format!("GET / HTTP/1.1\n{host}")).status, status, "{host}");
    }
    let link = "Sec-Fetch-Site: cross-site\nSec-Fetch-Mode: navigate\n";
    for (path, headers, status) in [
        ("/position", &format!("Origin: http://{own}\n")[..], 200),
        ("/position", "Origin: http://other.invalid\n", 403),
        ("/position", "Origin: null\n", 403),
        ("/position", "Sec-Fetch-Site: same-site\n", 403),
        ("/position", link, 403),
        ("/", link, 200),
    ] {
        assert_eq!(server.get(path, headers).status, status, "{path} {headers}");
    }
}

#[test]
fn oversized_and_malformed_requests_are_refused_and_do_no_harm() {
    let (server, long) = (Server::start("nim 1 2"), "a".repeat(70_000));
    let _silent = TcpStream::connect(server.address).unwrap();
    assert_eq!(server.get("/", &format!("Padding: {long}\n")).status, 431);
    assert!([414, 431].contains(&server.get(&format!("/position?move={long}"), "").status));
    assert_eq!(server.get("/", "Content-Length: 1000000000000\n").status, 413);
    assert_eq!(server.send(&format!("POST / HTTP/1.1\nHost: {}\n", server.address)).status, 405);
    assert_eq!(server.send("nonsense\n").status, 400);
    assert_eq!(server.json("/position")["position"], "1 2");
}

#[test]
fn a_port_in_use_is_an_error() {
    let server = Server::start("nim 1");
    let port = server.address.port();
    let run = grundy(&format!("play nim 1 --web --port {port}")).exits(1);
    assert_has(&run.err, &[&format!("cannot serve on port {port}")]);
}

#[test]
fn values_arrive_while_a_slow_search_runs() {
    let script = "local options = { top = { 1 << 60, 'quick' }, quick = { 'on' }, on = { 0 } }
        function start() return 'top' end
        function moves(at) return options[at] or at > 0 and { at - 1 } or {} end
        function score() return -1 end
        function game.candidates(at) return at == 'top' and { 'quick' } or {} end";
    let folder = Folder::new();
    let server = Server::start(&format!("{} --time 1000", folder.write("slow.lua", script)));
    let values = server.values_when("", |it| !it["moves"][1].is_null());
    assert!(values["moves"][1]["outcome"] == "win" && values["moves"][0].is_null(), "{values}");
    assert_eq!(values["done"], false);
    // Asking for another position interrupts the search.
    server.json("/position?move=quick");
    assert_eq!(server.values_when("move=quick", |it| it["done"] == true)["best_move"], "on");
}

#[test]
fn an_odd_label_is_text_in_the_board_and_in_the_moves() {
    let folder = Folder::new();
    let server = Server::start(&format!("graph {}", folder.write("odd.dot", ODD_GRAPH)));
    let scene = server.json("/position");
    assert_eq!(scene["moves"][0]["label"], ODD);
    let svg = format!("<svg>{}</svg>", scene["board"]["svg"].as_str().unwrap());
    assert!(svg_texts(&svg).contains(&ODD.to_owned()));
    let query: String = ODD.bytes().map(|byte| format!("%{byte:02X}")).collect();
    assert_eq!(server.json(&format!("/position?move={query}"))["position"], ODD);
}
