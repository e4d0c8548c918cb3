use super::{Options, Oracle, Random, assert_passes_check, moves, solve};
use crate::run::fed;

/// Each edge's name and ends. The ground is 1.
type Drawing = Vec<(String, [usize; 2])>;

const SETUP: &str = "hackenbush - --first-line edge";

fn options(drawing: &Drawing) -> Options<Drawing> {
    let without = |cut: usize| {
        let (mut rest, mut held) = (drawing.clone(), vec![1]);
        let name = rest.remove(cut).0;
        while let Some((_, ends)) =
            rest.iter().find(|(_, [a, b])| held.contains(a) != held.contains(b))
        {
            held.extend(ends);
        }
        rest.retain(|(_, ends)| held.contains(&ends[0]));
        (name, rest)
    };
    (0..drawing.len()).map(without).collect()
}

/// A random tree with `extra` edges anywhere, in a random order.
fn drawing(random: &mut Random, vertices: usize, extra: usize) -> Drawing {
    let mut edges: Vec<_> = (2..=vertices).map(|v| [v, 1 + random.below(v - 1)]).collect();
    edges.extend((0..extra).map(|_| [1 + random.below(vertices), 1 + random.below(vertices)]));
    let mut drawing = Drawing::new();
    while !edges.is_empty() {
        let mut ends = edges.swap_remove(random.below(edges.len()));
        ends.rotate_left(random.below(2));
        let [a, b] = ends;
        let name = match drawing.iter().filter(|it| it.1 == [a, b] || it.1 == [b, a]).count() {
            0 => format!("{a}-{b}"),
            earlier => format!("{a}-{b} ({})", earlier + 1),
        };
        drawing.push((name, ends));
    }
    drawing
}

fn sample() -> Vec<Drawing> {
    let mut random = Random(5);
    (0..80).map(|it| drawing(&mut random, 2 + it % 8, it % 5)).collect()
}

fn rows(drawing: &Drawing) -> String {
    drawing.iter().map(|(_, [a, b])| format!("{a} {b}\n")).collect()
}

#[test]
fn every_move_agrees_with_brute_force() {
    let mut oracle = Oracle::new(options);
    sample().chunks(1).for_each(|one| oracle.assert_solves(SETUP, &rows(&one[0]), one));
}

#[test]
fn value_agrees_with_brute_force() {
    let mut oracle = Oracle::new(options);
    sample().chunks(1).for_each(|one| oracle.assert_nimbers(SETUP, &rows(&one[0]), one));
}

#[test]
fn it_passes_check() {
    sample().iter().step_by(3).for_each(|drawing| assert_passes_check(SETUP, &rows(drawing)));
}

#[test]
fn the_judge_agrees_with_brute_force() {
    let (mut oracle, mut random) = (Oracle::new(options), Random(6));
    for vertices in (1..=11).cycle().take(44) {
        let tree = drawing(&mut random, vertices, 0);
        let winner = if oracle.nimber(&tree) == 0 { "Bob\n" } else { "Alice\n" };
        assert_eq!(fed("judge hackenbush", format!("{vertices}\n{}", rows(&tree))).text(), winner);
    }
}

/// A path rooted in its middle is Nim on two heaps, and the only winning move evens them.
#[test]
fn a_million_edges_need_no_search() {
    const EDGES: usize = 1_000_000;
    let path: String = (1..=EDGES).map(|v| format!("{v} {}\n", v + 1)).collect();
    let input = format!("{}\n{path}", EDGES + 1);
    assert_eq!(fed("judge hackenbush", &input).text(), "Alice\n");
    let result = solve("hackenbush - --root 400001", &input);
    assert_eq!(result["best_move"], "800001-800002");
    assert!(result["position"].as_str().unwrap().ends_with("16-17, ... (1000000 edges)"));
}

#[test]
fn every_edge_has_a_name_of_its_own() {
    let result = solve("hackenbush - --moves", "a b\nb a\na a\na a\na b-c\na-b c\nc a\n");
    let names: Vec<_> = moves(&result).into_iter().map(|it| it.0).collect();
    assert_eq!(names, ["\"a-b\"-c", "a-\"b-c\"", "a-a", "a-a (2)", "a-b", "b-a (2)", "c-a"]);
}

#[test]
fn the_root_is_chosen_as_for_a_tree() {
    for (root, input, value) in [
        ("", "graph { 1 -- 0 -- 2 }", -1),
        ("", "graph { 2 -- 1 -- 3 }", -1),
        ("", "graph { a -- b -- c }", 1),
        ("--root b", "graph { a -- b -- c }", -1),
        ("", "graph { a }", -1),
    ] {
        assert_eq!(solve(&format!("hackenbush - {root}"), input)["value"], value, "{input}");
    }
}

#[test]
fn bad_drawings_are_refused() {
    fed(&format!("solve {SETUP}"), "a b\n\nc d\n").refuses(&[
        "line 3",
        "`c d`",
        "not connected",
        "`a`",
    ]);
    fed("solve hackenbush -", "a b\nb c 1\n").refuses(&["line 2", "expected a colour"]);
    fed("solve hackenbush -", "a b\nb c pink\n").refuses(&["line 2", "`pink`"]);
    fed("solve hackenbush - --root z", "a b\n").refuses(&["no vertex `z`"]);
}

#[test]
fn the_judge_refuses_what_is_not_a_tree() {
    for (input, parts) in [
        ("4\n1 2\n2 3\n3 1\n", ["line 4", "cycle"]),
        ("3\n1 2\n2 1\n", ["line 3", "cycle"]),
        ("2\n2 2\n", ["line 2", "cycle"]),
        ("2\n1 3\n", ["line 2", "out of range"]),
        ("3\n1 2\n", ["line 2", "edge 2 of 2"]),
        ("2\n1 2\n1 2\n", ["line 3", "after 1 edges"]),
        ("0\n", ["line 1", "at least 1 vertex"]),
    ] {
        fed("judge hackenbush", input).refuses(&parts);
    }
}
