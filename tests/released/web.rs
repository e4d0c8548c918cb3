//! The routes of `grundy play --web`, and its exit code after Ctrl-C.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

/// The route, the status, and the keys of its JSON.
#[rustfmt::skip]
const ROUTES: &[(&str, u16, &str)] = &[
    ("/", 200, ""),
    ("/page.js", 200, ""),
    ("/page.css", 200, ""),
    ("/drawing.css", 200, ""),
    ("/position", 200, "game solver position to_move side points more_moves repeats result"),
    ("/position", 200, "moves/0/move moves/0/label moves/0/cells board/size board/svg board/spots"),
    ("/position?move=a1&move=b1&move=a2&move=b2&move=a3", 200, "result/outcome result/value result/text"),
    ("/values?move=b2", 200, "position remoteness moves best_move proved picked done limit error"),
    ("/position?move=wrong", 400, "error"),
    ("/unknown", 404, "error"),
];

/// Ends the process when it is dropped.
struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn each_route_replies_until_ctrl_c() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
    command.args(["play", "tictactoe", "--web", "--json"]).stdout(Stdio::piped());
    let (mut server, mut line) = (Server(command.spawn().unwrap()), String::new());
    BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    let printed: Value = serde_json::from_str(&line).unwrap();
    assert_eq!(printed["game"], "tictactoe");
    let host = printed["url"].as_str().unwrap().trim_start_matches("http://").trim_end_matches('/');
    assert!(host.starts_with("127.0.0.1:"), "{host}");

    for (route, status, keys) in ROUTES {
        let (mut stream, mut reply) = (TcpStream::connect(host).unwrap(), String::new());
        write!(stream, "GET {route} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n")
            .unwrap();
        stream.read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        assert!(head.starts_with(&format!("HTTP/1.1 {status}")), "{route}: {head}");
        for key in keys.split_whitespace() {
            let object: Value = serde_json::from_str(body).unwrap();
            assert!(object.pointer(&format!("/{key}")).is_some(), "{route}: no {key} in {body}");
        }
    }

    #[cfg(unix)]
    {
        // SAFETY: it takes no pointer, and the child has not been waited for, so the id is still its own.
        unsafe { libc::kill(server.0.id() as libc::pid_t, libc::SIGINT) };
        assert_eq!(server.0.wait().unwrap().code(), Some(130));
    }
}
