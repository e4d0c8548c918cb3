use serde_json::json;

use super::{Options, Oracle, Random, assert_passes_check, solve};
use crate::run::{fed, grundy};

/// The vertices and the edges.
type Graph = (Vec<usize>, Vec<[usize; 2]>);

fn options((vertices, edges): &Graph) -> Options<Graph> {
    let without = |v: usize| {
        let stays = |&w: &usize| w != v && !edges.contains(&[v, w]) && !edges.contains(&[w, v]);
        (vertices.iter().copied().filter(stays).collect(), edges.clone())
    };
    vertices.iter().map(|&v| (v.to_string(), without(v))).collect()
}

/// Written from McKay's description of the format.
fn graph6((vertices, edges): &Graph) -> String {
    let n = vertices.len();
    let joined = |a, b| edges.contains(&[a, b]) || edges.contains(&[b, a]);
    let bits: Vec<_> = (0..n).flat_map(|b| (0..b).map(move |a| joined(a, b))).collect();
    let pack = |six: &[bool]| (0..six.len()).map(|at| usize::from(six[at]) << (5 - at)).sum();
    let size = if n < 63 { vec![n] } else { vec![63, 0, n / 64, n % 64] };
    size.into_iter().chain(bits.chunks(6).map(pack)).map(|it| char::from(it as u8 + 63)).collect()
}

fn lines(graphs: &[Graph]) -> String {
    graphs.iter().map(|graph| graph6(graph) + "\n").collect()
}

/// Loops, repeated edges and lone vertices are among them.
fn sample(count: usize) -> Vec<Graph> {
    let mut random = Random(4);
    let graph = |n: usize| {
        let edges = (0..random.below(2 * n + 1)).map(|_| [random.below(n), random.below(n)]);
        ((0..n).collect(), edges.collect())
    };
    (0..count).map(|it| it % 11).map(graph).collect()
}

fn dot((vertices, edges): &Graph) -> String {
    let vertices: String = vertices.iter().map(|v| format!("{v};")).collect();
    let edges: String = edges.iter().map(|[a, b]| format!("{a} -- {b};")).collect();
    format!("graph{{\n{vertices}{edges}}}")
}

fn clique(n: usize) -> Graph {
    ((0..n).collect(), (0..n).flat_map(|b| (0..b).map(move |a| [a, b])).collect())
}

#[test]
fn every_move_agrees_with_brute_force() {
    let (mut oracle, graphs) = (Oracle::new(options), sample(150));
    for setup in ["node-kayles -", "node-kayles --batch -"] {
        oracle.assert_solves(setup, &lines(&graphs), &graphs);
    }
    for one in graphs[1..11].chunks(1) {
        oracle.assert_solves("node-kayles -", &dot(&one[0]), one);
    }
}

#[test]
fn value_agrees_with_brute_force() {
    let (mut oracle, graphs) = (Oracle::new(options), sample(150));
    for setup in ["node-kayles -", "node-kayles --batch -"] {
        oracle.assert_nimbers(setup, &lines(&graphs), &graphs);
    }
}

/// On a path this is Dawson's chess, the octal game 0.137 (Guy and Smith).
#[test]
fn paths_are_lost_where_dawsons_chess_is() {
    let path = |n| ((0..n).collect(), (1..n).map(|v| [v - 1, v]).collect());
    let paths: Vec<Graph> = (0..=24).map(path).collect();
    let values = fed("solve node-kayles - --json", lines(&paths)).exits(0).column("value");
    let lost: Vec<_> = (0..=24).filter(|&n| values[n] == -1).collect();
    assert_eq!(lost, [0, 4, 8, 14, 20, 24]);
}

#[test]
fn results_are_named_by_their_graph6_text() {
    for setup in ["-", "--batch -"] {
        let words = format!("solve node-kayles {setup} --json");
        let run = fed(&words, "\u{feff}>>graph6<<A_\r\n\r\n A? \r\n?\r\nA_").exits(0);
        assert_eq!(run.column("position"), json!(["A_", "A?", "?", "A_"]));
        assert_eq!(run.column("value"), json!([1, -1, -1, 1]));
    }
}

#[test]
fn a_file_may_hold_very_many_graphs() {
    let text = fed("solve node-kayles -", "Ch\nDhc\n".repeat(50_000)).text();
    assert_eq!(text.lines().filter(|line| line.contains(": loss")).count(), 100_000);
}

#[test]
fn other_forms_are_not_taken_for_graph6() {
    for text in ["a b\nb c", "a,b\nb,c", "graph\n{a--b--c}", "[\n['a','b'],['b','c']]"] {
        assert_eq!(solve("node-kayles -", text)["best_move"], "b", "{text}");
    }
    assert_eq!(solve("node-kayles -", "graph{a}")["value"], 1);
    assert_eq!(solve("node-kayles -", "2")["value"], -1);
    assert_eq!(solve("node-kayles - --first-line names", "edges\na b\nb c")["best_move"], "b");
}

#[test]
fn a_graph_has_up_to_128_vertices() {
    let star = |n| (1..n).map(|v| format!("hub v{v}\n")).collect::<String>();
    assert_eq!(solve("node-kayles -", &dot(&clique(128)))["value"], 1);
    assert_eq!(solve("node-kayles -", &graph6(&(clique(128).0, clique(127).1)))["value"], -1);
    fed("solve node-kayles -", star(129)).refuses(&["line 128", "`v128`", "128 vertices"]);
    let lone = graph6(&((0..129).collect(), Vec::new()));
    fed("solve node-kayles -", lone).refuses(&["line 1", "at most 128 vertices, found 129"]);
}

#[test]
fn it_passes_check() {
    assert_passes_check("node-kayles -", "?");
    for graph in &sample(11)[8..] {
        assert_passes_check("node-kayles -", &dot(graph));
    }
}

#[test]
fn faulty_graph6_is_refused_with_its_line_and_cause() {
    for (line, cause) in [
        ("Dh", "a length of 3 for 5 vertices, found 2"),
        ("Dhcc", "found 4"),
        ("D1c", "at character 2, found '1'"),
        ("Dé", "at character 2"),
        ("Dhd", "beyond the last pair"),
        ("~?", "cut short"),
        ("~~??????", "at most 128 vertices"),
        (":Fa1x^", "at character 4"),
        ("&DI?AO", "a length of 7 for 5 vertices"),
    ] {
        fed("solve node-kayles -", format!("A_\n\n{line}\n"))
            .refuses(&["standard input, line 3", cause]);
        let run = fed("solve node-kayles --batch - --json", format!("{line}\nA_\n")).exits(2);
        assert!(run.err.contains(cause) && run.column("value") == json!([null, 1]), "{run:?}");
    }
    fed("solve node-kayles -", "alice\n").refuses(&["line 1", "`alice` as graph6"]);
    fed("solve node-kayles -", ">>graph6<<\n").refuses(&["found none"]);
    grundy("solve node-kayles").refuses(&["FILE"]);
}

#[test]
fn the_extension_settles_the_form() {
    let file = tempfile::Builder::new().suffix(".g6").tempfile().unwrap();
    std::fs::write(&file, "a b\n").unwrap();
    let name = file.path().to_str().unwrap();
    grundy(&format!("solve node-kayles '{name}'")).refuses(&[name, "line 1", "as graph6"]);
}
