//! Board scripts solved whole, on one thread and on two.

use crate::race::{grundy, race, report, scratch};

pub fn run() {
    for (game, positions) in
        [("morris 6", 1_545_778), ("teeko 5", 12_063_947), ("y 6", 348_083_585)]
    {
        let threads: &[u8] = if game == "y 6" { &[2] } else { &[1, 2] };
        for threads in threads {
            let folder = scratch("whole");
            let _ = std::fs::remove_dir_all(&folder);
            let words = format!("db build {game} --threads {threads}");
            let mut command = grundy(&format!("{words} --json --out"));
            command.arg(&folder);
            let runs = race(&mut [command], None, 1);
            assert_eq!(runs[0].column("positions"), [positions]);
            report(&words, &runs, &[]);
        }
    }
}
