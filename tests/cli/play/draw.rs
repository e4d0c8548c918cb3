//! `grundy draw` and `grundy table -o`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::arena::{Arena, KINDS, Kind, outcome, vertex};
use super::{Folder, ODD, ODD_GRAPH, assert_has, svg_texts};
use crate::random::Random;
use crate::run::{fed, grundy};

struct Node {
    vertex: usize,
    verdict: String,
    cut: bool,
    /// The vertex that each arrow leads to, and whether it is stressed.
    arrows: Vec<(usize, bool)>,
}

/// Draws an arena as DOT, which grundy's own reader must accept.
fn drawn(setup: &str, options: &str) -> Vec<Node> {
    let (dot, mut nodes) = (grundy(&format!("draw {setup} {options}")).text(), Vec::<Node>::new());
    fed("solve graph -", &dot).exits(0);
    for line in dot.lines().map(str::trim) {
        let Some((names, rest)) = line.split_once(" [label=\"") else { continue };
        if let Some((from, to)) = names.split_once(" -> ") {
            let arrow = (nodes[vertex(to)].vertex, rest.contains("class=best"));
            nodes[vertex(from)].arrows.push(arrow);
        } else {
            let (name, verdict) = rest.split('"').next().unwrap().split_once("\\n").unwrap();
            let (verdict, cut) = (verdict.to_owned(), rest.contains("dashed"));
            nodes.push(Node { vertex: vertex(name), verdict, cut, arrows: Vec::new() });
        }
    }
    nodes
}

fn for_arenas(seed: u64, test: impl Fn(&Arena, &str)) {
    let (folder, mut random) = (Folder::new(), Random(seed));
    for kind in KINDS.repeat(20) {
        let arena = Arena::new(kind, &mut random);
        test(&arena, &arena.setup(&folder));
    }
}

/// The plies from the start to each vertex that is within `most` of it.
fn depths(arena: &Arena, most: usize) -> BTreeMap<usize, usize> {
    let mut depths = BTreeMap::from([(0, 0)]);
    for depth in 1..=most {
        for from in depths.clone().into_keys() {
            for hop in &arena.hops[from] {
                depths.entry(hop.to).or_insert(depth);
            }
        }
    }
    depths
}

#[test]
fn outcomes_and_best_moves_agree_with_brute_force() {
    for_arenas(4, |arena, setup| {
        let (nodes, count) = (drawn(setup, ""), arena.hops.len());
        // A graph is drawn whole, and a script as far as play can reach.
        let whole = matches!(arena.kind, Kind::Acyclic | Kind::Cyclic);
        assert_eq!(nodes.len(), if whole { count } else { depths(arena, count).len() });
        for Node { vertex: at, verdict, arrows, .. } in nodes {
            let (value, context) = (arena.values[at], format!("v{at}, {verdict}, of {arena:?}"));
            let margin = if value.abs() > 1 { format!(" {value:+}") } else { String::new() };
            let (worth, plies) = verdict.split_once(" in ").unwrap_or((&verdict, ""));
            assert_eq!(worth, format!("{}{margin}", outcome(value)), "{context}");
            let timed = !plies.is_empty() && arena.kind != Kind::Points;
            assert!(!timed || plies == arena.plies[at].to_string(), "{context}");
            assert_eq!(arrows.len(), arena.hops[at].len(), "{context}");
            assert!(value < 0 || arrows.is_empty() || arrows.iter().any(|it| it.1), "{context}");
            for (to, best) in arrows {
                let hop = arena.hop(at, to);
                let keeps = hop.worth(&arena.values) == value;
                assert!(keeps || !best, "{context}");
                if timed {
                    assert_eq!(best, keeps && arena.is_on_time(at, hop), "{context}");
                }
            }
        }
    });
}

#[test]
fn depth_cuts_the_picture_and_changes_no_outcome() {
    for_arenas(5, |arena, setup| {
        let (nodes, depths) = (drawn(setup, "--depth 2"), depths(arena, 2));
        assert_eq!(nodes.len(), depths.len(), "{arena:?}");
        for Node { vertex: at, verdict, cut, arrows } in nodes {
            assert!(verdict.starts_with(outcome(arena.values[at])), "{arena:?}");
            assert_eq!(cut, depths[&at] == 2 && !arena.hops[at].is_empty());
            assert_eq!(arrows.len(), if cut { 0 } else { arena.hops[at].len() });
        }
    });
}

#[test]
fn a_strategy_has_one_winning_answer_to_every_defence() {
    for_arenas(6, |arena, setup| {
        if arena.values[0] == 0 || arena.kind == Kind::Points {
            return;
        }
        let nodes = drawn(setup, "--strategy");
        for Node { vertex: at, arrows, .. } in &nodes {
            let hops = arena.hops[*at].len();
            assert_eq!(arrows.len(), if arena.values[*at] > 0 { hops.min(1) } else { hops });
            for &(to, _) in arrows {
                assert_eq!(arena.hop(*at, to).worth(&arena.values), arena.values[*at]);
            }
        }
        // The winner never lets play go round.
        let mut ended = BTreeSet::new();
        for node in nodes.iter().cycle().take(nodes.len().pow(2)) {
            if node.arrows.iter().all(|(to, _)| ended.contains(to)) {
                ended.insert(node.vertex);
            }
        }
        assert_eq!(ended.len(), nodes.len(), "{arena:?}");
    });
}

#[test]
fn every_game_draws_well_formed_svg() {
    let folder = Folder::new();
    for setup in [
        "cards 1 2 5",
        "tree examples/tree.txt",
        "graph examples/graph.dot",
        "nim 1 2 + kayles 3 --misere",
        "tictactoe b2 a2 --strategy",
        "connect4 --columns 4 --rows 4 --depth 1",
        "kalah --pits 2 --seeds 1",
        "dots-and-boxes 1x1",
        "cram 2x3",
        "chomp 2x3",
        "wythoff 2 3",
        "hackenbush examples/house.txt --depth 1",
        "node-kayles examples/petersen.g6 --depth 1",
        "nim 0",
    ] {
        let run = grundy(&format!("draw {setup} --json -o {}", folder.path("a.svg"))).exits(0);
        let svg = folder.read("a.svg");
        assert_eq!(run.object()["positions"], svg.matches("class=\"node ").count(), "{setup}");
        assert!(!svg_texts(&svg).is_empty() && !svg.contains("NaN"), "{setup}");
    }
}

#[test]
fn a_tree_is_drawn_whole_unless_it_is_narrowed() {
    let folder = Folder::new();
    let tree = format!("tree {}", folder.write("tree.txt", "v0 v1\nv0 v2\nv2 v3\n"));
    let verdicts = |options| -> Vec<_> {
        drawn(&tree, options).iter().map(|it| (it.vertex, it.verdict.starts_with("win"))).collect()
    };
    assert_eq!(verdicts(""), [(0, true), (1, false), (2, true), (3, false)]);
    assert_eq!(verdicts("--start v2").len(), 4);
    assert_eq!(verdicts("--start v2 --depth 9"), [(2, true), (3, false)]);
}

#[test]
fn an_error_leaves_the_old_file_and_makes_no_new_one() {
    let folder = Folder::new();
    let old = folder.write("old.svg", "old");
    let broken = "function start(...) return 1 end function moves() error 'oops' end
                  function score() return 0 end";
    let broken = folder.write("broken.lua", broken);
    for path in [old, folder.path("new.svg")] {
        let refuses = |words: &str, parts| grundy(&format!("{words} -o {path}")).refuses(parts);
        refuses("draw connect4", &["more than 1000 positions", "--depth", "--strategy"]);
        refuses("draw nim 200", &["more than 5000 moves"]);
        refuses(&format!("draw {broken}"), &["oops"]);
        refuses(&format!("table {broken} 0..1 0..1"), &["oops"]);
        refuses("table nim 0..3", &["two ranges"]);
        refuses("table wythoff 0..2000 0..2000", &["narrow the ranges"]);
    }
    grundy(&format!("draw nim 1 -o {}", folder.path("a.png"))).refuses(&[".svg or .dot"]);
    grundy(&format!("draw nim 1 -o {}", folder.path("no/a.svg"))).refuses(&["no folder"]);
    grundy("draw nim 1000000000000000000").refuses(&["more than 20000 positions"]);
    assert_eq!((folder.read("old.svg"), folder.file_count()), ("old".to_owned(), 2));
}

#[test]
fn what_a_limit_leaves_unsolved_is_drawn_as_unknown() {
    let run = grundy("draw mnk --rows 8 --columns 8 --k 5 --depth 1 --time 0.01").exits(3);
    assert!(run.out.contains("class=unknown") && !run.out.contains("class=best"));
}

#[test]
fn an_odd_label_is_text_in_svg_and_in_dot() {
    let folder = Folder::new();
    let graph = folder.write("odd.dot", ODD_GRAPH);
    for name in ["a.svg", "a.dot"] {
        grundy(&format!("draw graph {graph} -o {}", folder.path(name))).exits(0);
    }
    assert!(svg_texts(&folder.read("a.svg")).contains(&ODD.to_owned()));
    assert_has(&folder.read("a.dot"), &[r#"[label="a<b>&\"나무\"\nwin"#]);
    let solved = grundy(&format!("solve graph {} --json", folder.path("a.dot"))).object();
    assert_eq!(solved["outcome"], json!("loss"));
}

#[test]
fn a_table_has_dark_tiles_on_wythoffs_lines() {
    let mut lost = BTreeSet::<(usize, usize)>::new();
    for (a, b) in (0..=20).flat_map(|a| (0..=60).map(move |b| (a, b))) {
        if !lost.iter().any(|&(c, d)| a == c || b == d || a + d == b + c) {
            lost.insert((a, b));
        }
    }
    let folder = Folder::new();
    let words = format!("table wythoff 0..20 0..60 --show outcome -o {}", folder.path("a.svg"));
    assert_has(&grundy(&words).text(), &["positions 1281."]);
    let svg = folder.read("a.svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let dark = document.descendants().filter(|it| it.attribute("class") == Some("tile loss"));
    let place = |tile: roxmltree::Node| {
        ["y", "x", "width"].map(|name| tile.attribute(name).unwrap().parse::<f64>().unwrap())
    };
    let tiles: Vec<_> = dark.map(place).collect();
    let [top, left, width] = tiles[0];
    let steps = |length: f64| (length / (width + 1.0)).round() as usize;
    let found = tiles.iter().map(|[y, x, _]| (steps(y - top), steps(x - left)));
    assert_eq!(found.collect::<BTreeSet<_>>(), lost);
}
