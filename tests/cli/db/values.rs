//! What is stored, against brute force, published counts and the search.

use super::oracle::{self, Move};
use super::{CONNECT4, Folder};
use crate::random::Random;
use crate::run::worths;

/// For each vertex, its moves: where to, and the reward. Vertex 0 has some.
///
/// With both cycles and rewards, a cycle stays within a group of five vertices, and only the moves
/// that leave a group pay.
fn random_graph(random: &mut Random, cycles: bool, rewards: bool) -> Vec<Vec<(usize, i64)>> {
    let size = 2 + random.below(120);
    let vertex = |from: usize| {
        let (lowest, end) = match (cycles, rewards) {
            (true, true) => (from / 5 * 5, size.min(from / 5 * 5 + 9)),
            (true, false) => (0, size),
            (false, _) => (from + 1, size),
        };
        let count = if from == 0 { 3 } else { random.below(5) };
        let edge = |_| {
            let reward = [-70_000, -3, -1, 1, 2, 1 << 40][random.below(6)];
            let to = lowest + random.below(end - lowest);
            (to, if rewards && (!cycles || to / 5 > from / 5) { reward } else { 0 })
        };
        (0..if lowest < size { count } else { 0 }).map(edge).collect()
    };
    (0..size).map(vertex).collect()
}

fn graphs_agree(cycles: bool, rewards: bool) {
    for seed in 0..30 {
        let (here, graph) = (Folder::new(), random_graph(&mut Random(seed), cycles, rewards));
        let mut text = String::new();
        for (from, edges) in graph.iter().enumerate() {
            for (to, reward) in edges {
                let reward = if rewards { reward.to_string() } else { String::new() };
                text += &format!("{from} {to} {reward}\n");
            }
        }
        here.write("graph.txt", text);
        here.build(&format!("graph graph.txt --first-line edge --threads {}", 1 + seed % 3), "db");
        // Any vertex may be the start, so all are stored.
        let sources = (0..graph.len()).filter(|&at| !graph[at].is_empty());
        let expected = oracle::solve(sources, |&at: &usize| {
            let moves = graph[at].iter().map(|&(to, reward)| Move { reward, ..Move::to(to) });
            (moves.collect(), if rewards { 0 } else { -1 })
        });
        assert_eq!(here.export("db"), expected, "seed {seed}");
    }
}

#[test]
fn random_graphs_with_cycles() {
    graphs_agree(true, false);
}

#[test]
fn random_graphs_with_rewards() {
    graphs_agree(false, true);
}

#[test]
fn random_graphs_with_rewards_between_cycles() {
    graphs_agree(true, true);
}

#[test]
fn a_reward_on_a_cycle_is_an_error() {
    for edges in ["a b 1\nb a 0\nb c 0\n", "a b 0\nb c 5\nc b 5\n", "a b 1\na c 0\nc c -1\n"] {
        let here = Folder::new();
        here.write("graph.txt", edges);
        here.run("db build graph graph.txt --out db").refuses(&["cycle", "reward"]);
        assert!(!here.path("db/manifest.json").exists());
    }
}

#[cfg(feature = "lua")]
#[test]
fn random_scripts_with_extra_turns_and_scores_of_several_sizes() {
    for seed in 0..60 {
        let (here, mut random) = (Folder::new(), Random(seed));
        let (cycles, rewards) = (seed % 4 < 2, seed % 2 == 1);
        let graph = random_graph(&mut random, cycles, rewards);
        let again = |from: usize, to: usize| (from + 2 * to).is_multiple_of(5);
        let score = |_| [-(1 << 40), -40_000, -2, -1, 0, 1, 2, 3, 40_000][random.below(9)];
        let scores: Vec<i64> = graph.iter().map(score).collect();
        let mut script = format!("game.rewards = {rewards}\nlocal edges, scores = {{}}, {{}}\n");
        for (at, edges) in graph.iter().enumerate() {
            let edge =
                |&(to, reward): &(usize, i64)| format!("{{{to}, {reward}, {}}}", again(at, to));
            let edges = edges.iter().map(edge).collect::<Vec<_>>().join(", ");
            script += &format!("edges[{at}], scores[{at}] = {{{edges}}}, {}\n", scores[at]);
        }
        script += "function start() return 0 end
            function moves(at) local all = {} for i = 1, #edges[at] do all[i] = i end return all end
            function play(at, i) return table.unpack(edges[at][i]) end
            function score(at) return scores[at] end";
        here.write("game.lua", script);
        here.build("game.lua", "db");
        let expected = oracle::solve([0], |&at: &usize| {
            let moves =
                graph[at].iter().map(|&(to, reward)| Move { to, reward, again: again(at, to) });
            (moves.collect(), scores[at])
        });
        assert_eq!(here.export("db"), expected, "seed {seed}");
    }
}

#[test]
fn quixo_agrees_with_its_plain_rules() {
    let (here, expected) = (Folder::new(), oracle::quixo());
    let built = here.build("quixo --side 3 --no-symmetry", "all");
    assert!(here.export("all") == expected);
    let wins: Vec<_> = expected.values().filter(|it| it.0 > 0).map(|it| it.1.unwrap()).collect();
    assert_eq!(built["positions"], expected.len());
    assert_eq!(built["wins"], wins.len());
    assert_eq!(built["losses"], expected.values().filter(|it| it.0 < 0).count());
    assert_eq!(built["longest_win"], *wins.iter().max().unwrap());
}

#[test]
fn a_remoteness_may_pass_16_bits() {
    const LENGTH: u64 = 70_000;
    let here = Folder::new();
    here.write(
        "path.txt",
        (0..LENGTH).map(|at| format!("v{at} v{}\n", at + 1)).collect::<String>(),
    );
    here.build("graph path.txt --threads 1", "db");
    let row = |at| (format!("v{at}"), (if at % 2 == 0 { -1 } else { 1 }, Some(LENGTH - at)));
    assert!(here.export("db") == (0..=LENGTH).map(row).collect());
}

#[test]
fn tic_tac_toe_has_its_well_known_counts() {
    let here = Folder::new();
    assert_eq!(here.build("tictactoe --no-symmetry", "all")["positions"], 5478);
    assert_eq!(here.build("tictactoe", "classes")["positions"], 765);
}

/// The count is John Tromp's.
#[test]
fn connect_four_4x4_has_tromps_count() {
    let here = Folder::new();
    here.build(CONNECT4, "db");
    let info = here.run("db info db --json").exits(0).object();
    assert_eq!(info["positions"], 161_029);
    let sizes = super::FILES.map(|file| here.read(&format!("db/{file}")).len());
    assert_eq!(info["bytes"], sizes.iter().sum::<usize>());
}

#[test]
fn every_kind_of_game_agrees_with_the_search() {
    for game in [
        "kalah --pits 3 --seeds 2",
        "kalah --pits 3 --seeds 3 1 2",
        "dots-and-boxes 2x2",
        "cards 3 -1 4 1 5 9",
        "nim 3 4 5",
        "nim 1 1 3 --misere",
        "nim 2 3 + kayles 5",
        "nim 2 3 + kayles 5 --misere",
        "chomp 3x4",
        "cram 3x4 --misere",
        "domineering 3x4",
        "domineering 3x4 --first right",
        "domineering 3x3 --misere",
        "domineering 2x3 + toads-and-frogs T..F + nim 2",
    ] {
        let here = Folder::new();
        here.build(game, "db");
        let searched = here.solve(&format!("{game} --moves"));
        let stored = here.solve(&format!("{game} --moves --db db"));
        assert_eq!(worths(&stored), worths(&searched), "{game}");
        for key in ["outcome", "value", "details"] {
            assert_eq!(stored[key], searched[key], "{key} of {game}");
        }
        assert_eq!(stored["nodes"], 0, "{game}");
    }
}

#[test]
fn the_files_do_not_depend_on_the_threads() {
    for game in [CONNECT4, "quixo --side 3 --no-symmetry", "kalah --pits 3 --seeds 2", "nim 3 4"] {
        let here = Folder::new();
        for threads in ["1", "2", "3"] {
            here.build(&format!("{game} --threads {threads}"), threads);
            here.assert_same(threads, "1");
        }
    }
}

#[test]
fn a_cycle_that_stops_a_build_can_be_found() {
    let here = Folder::new();
    here.write("graph.txt", "a b 1\nc d 1\nd c 0\n");
    let build = here.run("db build graph graph.txt --out db");
    let named = build.err.lines().find_map(|line| line.strip_prefix("  in the position: "));
    assert!(matches!(named, Some("c" | "d")), "{build:?}");
    build.refuses(&["cycle", "reward"]);
}
