use super::{Options, assert_passes_check, assert_solves, form};
use crate::random::Random;
use crate::run::fed;

/// Each edge's ends and colour. The ground is 0.
type Drawing = Vec<(usize, usize, char)>;

fn options(drawing: &Drawing, left: bool) -> Options<Drawing> {
    let cut = |at| {
        let (mut rest, mut held) = (drawing.clone(), vec![0]);
        let (from, to, _) = rest.remove(at);
        while let Some(edge) = rest.iter().find(|it| held.contains(&it.0) != held.contains(&it.1)) {
            held.extend([edge.0, edge.1]);
        }
        rest.retain(|it| held.contains(&it.0));
        (format!("{from}-{to}"), rest)
    };
    (0..drawing.len())
        .filter(|&at| drawing[at].2 != if left { 'R' } else { 'B' })
        .map(cut)
        .collect()
}

#[test]
fn random_drawings_agree_with_brute_force_and_pass_the_check() {
    let mut random = Random(5);
    for round in 0..36 {
        let (colours, vertices) = (&['B', 'R', 'G'][..2 + round % 2], 2 + random.below(8));
        let mut drawing = vec![(0, 1, colours[random.below(2)])];
        for at in 2..vertices + round % 3 {
            let to = if at < vertices { at } else { random.below(vertices) };
            let from = random.below(to + usize::from(at >= vertices));
            if !drawing.iter().any(|it| (it.0, it.1) == (from, to)) {
                drawing.push((from, to, colours[random.below(colours.len())]));
            }
        }
        let file: String = drawing.iter().map(|(a, b, it)| format!("{a} {b} {it}\n")).collect();
        assert_solves(options, "hackenbush -", &file, &drawing);
        assert_passes_check("hackenbush -", &file);
        assert_eq!(form("hackenbush -", &file), form("hackenbush - --plain", &file), "{file}");
    }
}

#[test]
fn every_way_to_write_a_colour_gives_the_same_stalk() {
    for file in [
        "0 1 blue\n1 2 red\n2 3 blue",
        "0 1 b\n1 2 R\n2 3 LEFT",
        "4\n1 2 Blue\n2 3 right\n3 4 B",
        "Colour,from,to\nblue,0,1\nred,1,2\nblue,2,3",
        "from,to,weight,color\n0,1,7,blue\n1,2,7,red\n2,3,7,blue",
        "graph { node [color=pink]; 1 [color=pink]; edge [color=blue]
            0 -- 1 [weight=0.5]; 1 -- 2 [color=\"Red\"]; 2 -- 3 }",
    ] {
        assert_eq!(form("hackenbush -", file), "3/4", "{file}");
    }
}

#[test]
fn a_green_drawing_is_impartial() {
    let result = fed("value hackenbush - --json", "0 1 green\n1 2\n2 3 G").exits(0).object();
    assert_eq!(result["nimber"], 3);
}

#[test]
fn a_large_tree_needs_no_search() {
    let twig = |at| format!("0 a{at} blue\na{at} b{at} red\n");
    assert_eq!(form("hackenbush -", &(0..20_001).map(twig).collect::<String>()), "20001/2");
}

#[test]
fn an_unknown_colour_is_refused_with_its_line() {
    for file in [
        "0 1 red\n\n1 2 pink",
        "from,to,color\n0,1,red\n1,2,pink",
        "graph {\n0 -- 1\n1 -- 2 [color=pink]\n}",
    ] {
        fed("solve hackenbush -", file).refuses(&["line 3", "`pink`", "green, blue, red"]);
    }
}
