//! What a game's hints are worth: each built-in game beside itself with `--plain`.

use crate::race::{grundy, race, report};

pub fn run() {
    for setup in [
        "connect4 5x6 --outcome",
        "connect4 --rows 8 --columns 4 --outcome",
        "connect4 5x6 --k 5",
        "mnk 4x5 --k 4",
        "dots-and-boxes 2x4",
        "kalah 2x4 --seeds 4",
        "cram 4x6",
        "domineering 6x6",
        "clobber 4x5",
        "nogo 4x4",
        "chomp 10x12",
    ] {
        let solve = |more| grundy(&format!("solve {setup} --threads 1 --json{more}"));
        let runs = race(&mut [solve(""), solve(" --plain")], None, 2);
        assert_eq!(runs[0].text("outcome"), runs[1].text("outcome"), "{setup}");
        let [hinted, plain] = [0, 1].map(|it| runs[it].column("nodes")[0]);
        report(&format!("{setup} ({hinted} nodes; plain {plain})"), &runs, &["--plain"]);
    }
}
