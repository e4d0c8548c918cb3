//! Canonical forms beside `cgt`, and outcomes beside MCGS and Obsequi.

use std::path::PathBuf;

use crate::race::{Run, beside, grundy, peer, report};

fn versus(words: &str, path: &Option<PathBuf>, arguments: &[&str], name: &str) -> Vec<Run> {
    let runs = beside(words, path.as_deref(), arguments, 2);
    report(&format!("{words}: {} nodes", runs[0].column("nodes")[0]), &runs, &[name]);
    runs
}

pub fn run() {
    let cgt = peer("GRUNDY_PEER_CGT");
    for (rows, columns) in [("5", "5"), ("4", "6"), ("3", "8")] {
        let words = format!("value domineering {rows}x{columns}");
        for theirs in &versus(&words, &cgt, &[rows, columns], "cgt")[1..] {
            let minus = format!("-({})", theirs.output.trim());
            let difference = grundy(&format!("{words} --json +")).arg(minus).output().unwrap();
            assert!(String::from_utf8_lossy(&difference.stdout).contains(r#""form":"0""#));
        }
    }
    let (mcgs, row) =
        (peer("GRUNDY_PEER_MCGS"), format!("[clobber_1xn] {} {{B}}", "XO".repeat(20)));
    for (words, theirs) in [
        ("solve clobber 4x5", "[clobber] XOXOX|OXOXO|XOXOX|OXOXO {B}"),
        ("solve clobber 1x40", &row),
        ("solve nogo 4x4", "[nogo] ....|....|....|.... {B}"),
    ] {
        let runs = versus(words, &mcgs, &[theirs], "MCGS");
        let wins = runs[0].column("value") == [1];
        assert!(runs[1..].iter().all(|run| run.output.contains("Got: Win") == wins));
    }
    let runs =
        versus("solve domineering 8x8", &peer("GRUNDY_PEER_OBSEQUI"), &["8", "8", "20"], "Obsequi");
    assert_eq!(runs[0].column("value"), [1]);
}
