use super::oracle::{Board, Style, compare};
use super::{
    assert_batch_survives, assert_passes_check, assert_value, assert_value_at_any_thread_count,
};
use crate::run::{fed, grundy};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Kalah {
    pits: usize,
    seeds: u8,
    empty_capture: bool,
    /// Each player's pits, in the order of sowing.
    rows: [[u8; 8]; 2],
    mover: usize,
}

fn start(pits: usize, seeds: u8, empty_capture: bool) -> Kalah {
    let row = std::array::from_fn(|pit| if pit < pits { seeds } else { 0 });
    Kalah { pits, seeds, empty_capture, rows: [row; 2], mover: 0 }
}

impl Kalah {
    fn total(&self, player: usize) -> i64 {
        self.rows[player].into_iter().map(i64::from).sum()
    }
}

impl Board for Kalah {
    fn setup(&self) -> String {
        let rule = if self.empty_capture { "--empty-capture" } else { "" };
        format!("kalah --pits {} --seeds {} {rule}", self.pits, self.seeds)
    }

    fn moves(&self) -> Vec<usize> {
        (0..self.pits).filter(|&pit| self.rows[self.mover][pit] > 0).collect()
    }

    fn name(&self, pit: usize) -> String {
        (pit + 1).to_string()
    }

    fn play(&mut self, mut pit: usize) -> i64 {
        let (me, you, store) = (self.mover, 1 - self.mover, self.pits);
        let (mut side, mut points) = (me, 0);
        for _ in 0..std::mem::take(&mut self.rows[me][pit]) {
            pit += 1;
            if pit > store || (pit == store && side == you) {
                (side, pit) = (1 - side, 0);
            }
            if pit == store { points += 1 } else { self.rows[side][pit] += 1 }
        }
        if pit != store {
            self.mover = you;
            let opposite = self.pits - 1 - pit;
            let prey = self.rows[you][opposite];
            if side == me && self.rows[me][pit] == 1 && (prey > 0 || self.empty_capture) {
                points += 1 + i64::from(prey);
                (self.rows[me][pit], self.rows[you][opposite]) = (0, 0);
            }
        }
        if self.total(me) == 0 || self.total(you) == 0 {
            points += self.total(me) - self.total(you);
            self.rows = [[0; 8]; 2];
        }
        points
    }

    fn mover(&self) -> usize {
        self.mover
    }

    fn left(&self) -> usize {
        (self.total(0) + self.total(1)) as usize
    }
}

#[test]
fn endgames_agree_with_minimax() {
    for (pits, seeds, left) in [(3, 3, 18), (4, 3, 11), (5, 2, 9), (6, 4, 8), (8, 1, 7), (8, 15, 7)]
    {
        for empty_capture in [false, true] {
            compare(start(pits, seeds, empty_capture), left, 100, Style::Careless);
        }
    }
}

#[test]
fn sowings_that_lap_the_board_agree_with_minimax() {
    let sizes =
        [(1, 3, 6), (1, 20, 40), (1, 127, 254), (2, 5, 20), (2, 11, 44), (2, 63, 30), (3, 8, 18)];
    for (pits, seeds, left) in sizes {
        for empty_capture in [false, true] {
            compare(start(pits, seeds, empty_capture), left, 100, Style::Careless);
        }
    }
}

#[test]
fn check_passes() {
    for (pits, seeds) in [(1, 1), (1, 9), (2, 6), (3, 2), (4, 1)] {
        for empty_capture in [false, true] {
            assert_passes_check(&start(pits, seeds, empty_capture).setup());
        }
    }
}

/// These margins are from a separate brute force, not from a publication.
#[test]
fn known_margins() {
    let margins: [&[i64]; 3] = [&[0, -2, 6, -2, 2, 0], &[2, -2, -2, -12, 6, 8], &[0, 4, 2, 2]];
    for (pits, row) in (1..).zip(margins) {
        for (seeds, &margin) in (1..).zip(row) {
            assert_value(&start(pits, seeds, true).setup(), margin);
        }
    }
    assert_value("kalah --pits 2 --seeds 4", -10);
}

#[test]
fn threads_do_not_change_the_value() {
    let alone = grundy("solve kalah --pits 4 --seeds 4 --threads 1 --json").exits(0).object();
    assert_value_at_any_thread_count("kalah --pits 4 --seeds 4", alone["value"].as_i64().unwrap());
}

#[test]
fn an_illegal_move_is_named_with_its_place() {
    grundy("solve kalah 3 3").refuses(&["move 2", "`3`"]);
    grundy("solve kalah 1 7").refuses(&["move 2", "`7`"]);
}

#[test]
fn too_large_a_board_states_the_limit() {
    grundy("solve kalah --pits 9").refuses(&["8 pits"]);
    grundy("solve kalah --pits 8 --seeds 16").refuses(&["127 seeds"]);
}

#[test]
fn a_bad_line_does_not_stop_a_batch() {
    assert_batch_survives("kalah --pits 3 --seeds 3", ["1 2", "1 1", "3"]);
}

#[test]
fn a_typed_board_is_the_position_of_its_moves() {
    let (mut board, mut stores, mut played) = (start(3, 3, false), [0; 2], String::new());
    for turn in 0.. {
        let mover = board.mover;
        let pits =
            |player: usize| format!("{:?}", &board.rows[player][..3]).replace(['[', ']'], "");
        let [(mine, own), (theirs, other)] = [mover, 1 - mover].map(|it| (pits(it), stores[it]));
        let value = grundy(&format!("solve {} {played} --json", board.setup())).object()["value"]
            .as_i64()
            .unwrap();
        assert_value(&format!("kalah '{mine} ({own}) | {theirs} ({other})'"), value);
        assert_value(&format!("kalah --pits 3 --seeds 3 '{mine} {own} / {theirs} {other}'"), value);
        assert_value(&format!("kalah '[{mine}, {own}, {theirs}, {other}]'"), value);
        assert_value(&format!("kalah '{mine} | {theirs}'"), value - own + other);
        assert_value(&format!("kalah '[[{mine}], [{theirs}]]'"), value - own + other);
        let lines =
            format!("{mine} ({own}) | {theirs} ({other})\n[{mine}, {own}, {theirs}, {other}]\n");
        let results = fed("solve kalah --batch - --json", &lines).exits(0).objects();
        assert_eq!([&results[0]["value"], &results[1]["value"]], [value, value]);
        let pit = board.moves()[turn % board.moves().len()];
        played += &format!(" {}", pit + 1);
        stores[mover] += board.play(pit);
        if board.moves().is_empty() {
            return assert!(turn > 3);
        }
    }
}

#[test]
fn an_impossible_board_is_refused_with_the_reason() {
    for (setup, cause) in [
        ("'1 2 3 | 1 2'", "3 pits in one row, but 2"),
        ("'1 -2 | 1 2'", "a pit has -2 seeds"),
        ("'1 2 | 1 2 | 1 2'", "must have two rows"),
        ("'(1) 2 | 1 (2)'", "store last"),
        ("'1 x | 1 2'", "`x`"),
        ("--seeds 2 '1 2 (0) | 1 2 (1)'", "it has 7 seeds, but the game has 8"),
        ("--seeds 1 '3 2 | 1 2'", "it has 8 seeds, but the game has 4"),
        ("--pits 4 '1 2 | 1 2'", "--pits is 4"),
        ("'200 1 | 1 200'", "254 in all"),
        ("'9223372036854775807 9223372036854775807 | 9223372036854775807 1'", "limit"),
        ("'[]'", "two rows"),
        ("'[0, 0]'", "limit"),
        ("3x4", "two rows"),
        ("4 4 4 0 4 4 4 0", "To type a board"),
    ] {
        grundy(&format!("solve kalah {setup}")).refuses(&[cause]);
    }
    assert_eq!(grundy("solve kalah '1 2 (0) | 1 2 (1)'").exits(0).err, "");
    assert_value("kalah 2x2 --seeds 4", -10);
    assert_passes_check("kalah '0 5 1 (2) | 2 0 1 (0)'");
}
