//! Heap games beside `ogsolve`, and Cram beside `igsolve`.

use crate::race::{beside, peer, report};

/// Races grundy's `words` against the peer's, whose output must say `answer` of grundy's `key`.
fn against(variable: &str, name: &str, works: &[[&str; 2]], answer: impl Fn(&str, i64) -> bool) {
    let path = peer(variable);
    for [words, peers_words] in works {
        let runs = beside(words, path.as_deref(), &Vec::from_iter(peers_words.split(' ')), 5);
        let is_period = words.starts_with("period");
        let found = runs[0].column(if is_period { "period" } else { "nimber" })[0];
        assert!(runs[1..].iter().all(|run| answer(&run.output, found)), "{words}: answers differ");
        let nodes = runs[0].column(if is_period { "up_to" } else { "nodes" })[0];
        report(&format!("{words}: {found}, {nodes} nodes"), &runs, &[name]);
    }
}

pub fn run() {
    let heaps = [
        ["value octal --code 0.007 100000", "-m rc2 -n 100000 0.007"],
        ["value octal --code 0.6 1000000", "-m rc2 -n 1000000 0.6"],
        ["period octal --code 0.16", "-m rc2 -n 1000000 0.16"],
    ];
    against("GRUNDY_PEER_OGSOLVE", "ogsolve", &heaps, |text, found| {
        text.contains(&format!(": {found}  losing")) || text.contains(&format!("length {found} "))
    });
    let boards = [
        ["value cram 5x7", "cram -r 5 -c 7"],
        ["value cram 3x13", "cram -r 3 -c 13"],
        ["value cram 4x9", "cram -r 4 -c 9"],
    ];
    against("GRUNDY_PEER_IGSOLVE", "igsolve", &boards, |text, found| {
        text.contains(&format!("initial position: {found}\n"))
    });
}
