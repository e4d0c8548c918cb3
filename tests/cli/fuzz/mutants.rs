//! A sample of each kind of text, with a few edits.

use proptest::prelude::*;
use proptest::sample::select;

use super::{edits, errors, mutated, seeded};
use crate::contests::{CARDS, TREE};
use crate::run::{Run, command, fed};

const LIMITS: &str = "--time 0.05 --memory 100M --threads 1";

const FILES: &[(&str, &str)] = &[
    ("judge cards", CARDS),
    ("judge tree", TREE),
    ("judge hackenbush", TREE),
    ("solve cards --file -", "[1, -2, 5, 2]\n"),
    ("solve tree - --all-starts", TREE),
    ("solve graph -", "from,to,reward\na,\"the park\",3\na,b,-1.0\n"),
    ("solve graph -", "the park\thome\t3\nhome\tb\t\n"),
    ("solve graph -", "[(1, 2), (2, 'c'), ('c', 1)]"),
    ("solve graph -", "strict digraph g { a:n -> {b, \"c\"} [reward=3] /* d */ edge [weight=1] }"),
    ("solve graph -", "(0, 0) (0, 1) {'weight': 1e+05, 'a': 'b'}\n(0, 1) c {}\n"),
    ("solve graph -", ":Fa@x^\n"),
    ("value hackenbush -", "0 1 red\n1 2 B\n2 0\n2 2 # a loop\n"),
    ("value hackenbush -", "graph { 0 -- 1 -- 2 [color=red]; 1 -- 0 }"),
    ("value node-kayles -", ">>graph6<<Bg\nIheA@GUAo\n"),
];

const BATCHES: &[(&str, &str)] = &[
    ("solve nim --batch -", "1 2\n3 3\n"),
    ("solve connect4 --columns 4 --rows 4 --batch -", "3322 1\n1234\n"),
    ("value node-kayles --batch -", "Bg\nIheA@GUAo\n"),
];

/// The words that stay, and those that are edited.
const SETUPS: &[(&str, &str)] = &[
    ("value", "{3|2||1,^*}+-1/2-(v2*3)"),
    ("solve cards", "1 -2 5 2"),
    ("solve nim", "3 4 5"),
    ("solve wythoff", "3 5"),
    ("solve subtraction --take", "1,3,4 10"),
    ("value octal --code", "0.137 9 4"),
    ("solve cram", ".#.|..."),
    ("value domineering", "2x3"),
    ("value clobber", "XO.|OX#"),
    ("solve nogo", "X..|.O."),
    ("value toads-and-frogs", "TT..FF"),
    ("solve chomp", "3x4 (2,3)"),
    ("solve tictactoe", "b2 a1"),
    ("solve mnk --rows", "3 --k 3 b2"),
    ("solve connect4 --columns", "4 --rows 4 3322"),
    ("solve kalah --pits", "2 --seeds 2 1"),
    ("solve dots-and-boxes", "1x2 a1-b1"),
    ("solve quixo --side", "3 a1-c1"),
    ("table wythoff", "0..3 00..2"),
];

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn files((words, sample) in select(FILES), edits in edits()) {
        let run = fed(&format!("{words} {LIMITS}"), mutated(sample, &edits));
        for error in errors(&run, 1) {
            let is_about_play = error.contains("overflow") || error.contains("cycle");
            prop_assert!(run.code == Some(3) || is_about_play || error.contains("standard input"), "{run:?}");
        }
    }

    #[test]
    fn batches((words, sample) in select(BATCHES), edits in edits()) {
        let run = fed(&format!("{words} {LIMITS}"), mutated(sample, &edits));
        for error in errors(&run, usize::MAX) {
            prop_assert!(error.contains("standard input, line "), "{run:?}");
        }
    }

    #[test]
    fn setups((words, sample) in select(SETUPS), edits in edits()) {
        let setup = String::from_utf8_lossy(&mutated(sample, &edits)).replace('\0', "");
        let mut command = command(words);
        command.args(setup.split(' ')).args(LIMITS.split(' '));
        errors(&Run::from(command.output().unwrap()), 1);
    }

    #[test]
    fn limits((option, sample) in select(&[("time", "1.5s"), ("memory", "512MiB")][..]), edits in edits()) {
        let value = String::from_utf8_lossy(&mutated(sample, &edits)).replace('\0', "");
        let mut command = command("solve tictactoe b2 a1 c3");
        errors(&Run::from(command.arg(format!("--{option}={value}")).output().unwrap()), 1);
    }
}
