//! Graphs as networkx, pandas, R, petgraph, Graphviz, nauty and Excel write them.

use crate::run::{Run, fed, grundy};

const GRAPH: &str = "solve graph - --all-starts";
const FOLDER: &str = "tests/data/graphs";

/// The run must have given a note with each of `parts`, or no note if there are none.
#[track_caller]
fn assert_notes(run: &Run, parts: &[&str]) {
    assert!(run.err.lines().all(|line| line.starts_with("note: ")), "{run:?}");
    assert_eq!(run.err.is_empty(), parts.is_empty(), "{run:?}");
    assert!(parts.iter().all(|part| run.err.contains(part)), "{parts:?} in {run:?}");
}

/// The output without the line that has the time.
fn untimed(run: &Run) -> Vec<&str> {
    run.out.lines().filter(|line| !line.ends_with(" s)")).collect()
}

/// Each of `forms` gives the result of `clean`, with notes that have its parts.
#[track_caller]
fn reads_as(words: &str, clean: &str, forms: &[(&str, &[&str])]) {
    let expected = fed(words, clean).exits(0);
    for (form, notes) in forms {
        let run = fed(words, form);
        assert_eq!(untimed(&run), untimed(&expected), "{form:?}: {run:?}");
        assert_notes(&run, notes);
    }
}

#[test]
fn files_give_their_values_and_notes() {
    for (file, value, notes) in [
        ("hash-in-cell.csv", -3, &[][..]),
        ("networkx-default.txt", -8, &[]),
        ("r-write-table.txt", -1, &[]),
        ("float-ids.csv", -1, &[]),
        ("u-v.csv", -1, &[]),
        ("unknown-column.csv --first-line names", -1, &["the column `payoff`"]),
        ("petgraph.dot", -1, &["the attribute `label`", "the vertex attribute `label`"]),
        ("reopened-subgraph.dot --start a", 1, &[]),
        ("same-key.dot", -2, &[]),
        ("empty-attribute.dot --start a", 2, &[]),
        ("excel-1252.csv", 1, &[]),
    ] {
        let run = grundy(&format!("solve graph {FOLDER}/{file} --json")).exits(0);
        assert_eq!(run.object()["value"], value, "{file}");
        assert_notes(&run, notes);
    }
    let excel = grundy(&format!("solve graph {FOLDER}/excel-1252.csv --json"));
    assert_eq!(excel.object()["best_move"], "Zürich");
    for (file, nimber, notes) in [
        ("networkx-tuples.txt", 0, &[][..]),
        ("fractional-weights.csv", 2, &["weights play no part"]),
    ] {
        let run = grundy(&format!("value node-kayles {FOLDER}/{file} --json")).exits(0);
        assert_eq!(run.object()["nimber"], nimber, "{file}");
        assert_notes(&run, notes);
    }
}

#[test]
fn one_graph_as_each_program_writes_it() {
    let mut count = 0;
    for file in std::fs::read_dir(format!("{FOLDER}/written")).unwrap() {
        let file = file.unwrap().path();
        let run = grundy(&format!("solve graph '{}' --json", file.display())).exits(0);
        assert_eq!(run.object()["value"], 99_992, "{file:?}");
        count += 1;
    }
    assert!(count > 10);
}

#[test]
fn a_hash_may_be_a_label_or_a_comment() {
    reads_as(
        GRAPH,
        "a \"Room #1\" 2\n\"Room #1\" \"#2\" 3\n\"#2\" b\n",
        &[
            ("# rooms, and doors\na,Room #1,2\nRoom #1,#2,3\n#2,b,\n", &[]),
            ("a\tRoom #1\t2\nRoom #1\t#2\t3\n#2\tb\t\n", &[]),
            ("#,from,to,reward\n1,a,Room #1,2\n2,Room #1,#2,3\n3,#2,b,\n", &["the column `#`"]),
        ],
    );
    reads_as(GRAPH, "\"Big Room #1\" b\n", &[("Big Room #1,b\n", &[])]);
    reads_as(
        GRAPH,
        "a b\nb c\n",
        &[
            ("# 1,a\na,b\nb,c\n", &[]),
            ("a,b\n# more, and more\nb,c\n", &[]),
            ("a b # one, two\nb c #three, four\n", &[]),
        ],
    );
}

#[test]
fn a_tuple_is_a_vertex() {
    reads_as(
        GRAPH,
        "\"(0, 0)\" \"(0, 1)\"\n\"(0, 1)\" \"('a', (1, 2))\"\n",
        &[
            ("(0, 0) (0, 1) {}\n(0, 1) ('a', (1, 2)) {}\n", &[]),
            ("(0, 0)\t(0, 1)\n(0, 1)\t('a', (1, 2))\n", &[]),
            ("((0, 0), (0, 1))\n((0, 1), ('a', (1, 2)))\n", &[]),
            ("[((0, 0), (0, 1)), ((0, 1), ('a', (1, 2)))]\n", &[]),
            ("OutEdgeView([((0, 0), (0, 1)),\n ((0,1), ('a', (1, 2)))])", &[]),
        ],
    );
    reads_as(
        GRAPH,
        "from to\n3 2\n1 2\n2 3\n",
        &[
            ("(3, 2), (1, 2), (2, 3)", &[]),
            ("(3, 2)\n(1, 2)\n(2, 3)\n", &[]),
            ("[[3 2]\n [1 2]\n [2 3]]\n", &[]),
            ("[\n [\n  3,\n  2\n ], # it's [the first\n [1, 2], [2, 3],\n]\n", &[]),
        ],
    );
    reads_as(GRAPH, "a \"((\"\n\"((\" \":)\"\n", &[("a,((\n((,:)\n", &[])]);
}

#[test]
fn an_edge_may_have_a_dictionary_of_attributes() {
    reads_as(
        GRAPH,
        "a b -5\nb c\n",
        &[
            ("a b {'weight': np.float64(-5.0)}\nb c {}\n", &[]),
            ("a b {'tag': 'x, # y', 'weight': -5}\nb c {'at': (1, 2)}\n", &["`tag`", "`at`"]),
            ("a,b,{'weight': 0.5, 'reward': -5}\nb,c,{}\n", &["the attribute `weight`"]),
            ("[('a', 'b', {'weight': -5}), ('b', 'c', {})]", &[]),
            ("[('a', 'b', -5), ('b', 'c', None)]", &["`None` is read as no value"]),
        ],
    );
    reads_as(
        "value hackenbush -",
        "0 1 red\n1 2\n",
        &[("0 1 {'color': 'red', 'weight': 2}\n1 2 {'weight': 0.5}\n", &["weight"])],
    );
}

#[test]
fn the_tables_of_r_and_pandas() {
    reads_as(
        GRAPH,
        "a b 100000\nb c\n",
        &[
            ("from to weight\n1 a b 1e+05\n2 b c NA\n", &["`NA`"]),
            (
                "\"\",\"from\",\"to\",\"weight\"\n\"1\",\"a\",\"b\",1e+05\n\"2\",\"b\",\"c\",\n",
                &["without a name"],
            ),
            (",0,1,2\n0,a,b,100000.0\n1,b,c,\n", &["without a name"]),
            ("u,v,w\na,b,1.000000000000000000e+05\nb,c,\n", &[]),
            (" source target weight\n0 a b 100000.0\n1 b c \n", &[]),
            ("a, \"b\", 100000\nb, c\n", &[]),
        ],
    );
    reads_as(
        GRAPH,
        "a b\nb c\n",
        &[
            ("\"V1\" \"V2\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\"\n", &[]),
            ("parent,child\n,a\na,b\nb,c\n", &["a vertex with no edge"]),
        ],
    );
    reads_as(GRAPH, "a,5\" nail\n", &[(r#""a" "5\" nail""#, &[]), (r#"[["a", "5\" nail"]]"#, &[])]);
    reads_as(GRAPH, "100000 1\n1 100000\n1 a\n", &[("100000 1\n1 1e+05\n1 a\n", &[])]);
    assert_eq!(fed(GRAPH, "1.1 1.10\n007 7\n7 1.1\n").text().lines().count(), 4);
}

#[test]
fn two_readings_are_a_question_that_says_how_to_answer() {
    for (file, how) in [
        ("head-tail.csv", "`from` and `to`"),
        ("short-header.txt", "name every column"),
        ("unknown-column.csv", "`payoff` may be the reward"),
        ("dir-back.dot", "`dir`"),
        ("networkx.dot", "call it `reward`"),
    ] {
        grundy(&format!("solve graph {FOLDER}/{file}")).refuses(&[file, how]);
    }
    for (text, line, how) in [
        ("from to\n1 2 3\n2 3 1\n", 2, "name every column"),
        ("from to\na b c\nb c d\n", 2, "name every column"),
        ("u,v\n1,2,3\n", 2, "name every column"),
        ("from,to,reward\na,b,1,x\n", 2, "name every column"),
        ("from,to,cost,points\na,b,1,2\n", 1, "`points` may be the reward"),
        ("a b {'payoff': 3}\n", 1, "`payoff` may be the reward"),
        ("later,earlier\n1,2\n", 1, "--first-line names"),
        ("x,y,payoff\na,b,1\n", 1, "--first-line names"),
        ("x y\na b\nb c\n", 1, "--first-line names"),
        ("0,1\na,b\n", 1, "--first-line names"),
        ("source target\nsource a\n", 1, "--first-line edge"),
        ("(0, 0),(0, 1)\n(0, 1),(1, 2)\n", 1, "one edge or two"),
        ("#1,a\na,b\n", 1, "put a label in quotes"),
        ("a,b\n#b,c\n", 2, "put a label in quotes"),
        ("a,b\nb,c # the end\n", 2, "put a label in quotes"),
        ("a,b\nb c\n", 2, "no separator"),
        ("from\tnote\tto\treward\na\t\tb\t3\nb\tx\tc\n", 2, "as many tabs"),
        ("a,b\nb,NA\n", 2, "put a vertex in quotes"),
        ("a,\"b\nb,c\"\n", 1, "one label or several rows"),
        ("a 1\n1 1.0\n1.0 1.1\n", 2, "`1` and `1.0` may be one vertex or two"),
    ] {
        fed(GRAPH, text).refuses(&[&format!("line {line}: "), how]);
    }
}

#[test]
fn the_answers_to_those_questions_are_taken() {
    for (option, text, start) in [
        ("", "u v\nv w\n", "u: loss"),
        ("", "tail,head\na,b\n", "a: win"),
        ("", "from,to\n\"NA\",b\n", "NA: win"),
        ("", "from,to\n\"#1\",\"b # c\"\n", "#1: win"),
        ("", "id from to\n1 2 3\n2 3 1\n", "2: loss"),
        ("--first-line names", "later,earlier\n1,2\n", "1: win"),
        ("--first-line edge", "x y\na b\n", "x: win"),
        ("--first-line edge", "(0, 0),(0, 1)\n(0, 1),(1, 2)\n", "(0, 0): loss"),
    ] {
        let out = fed(&format!("{GRAPH} {option}"), text).text();
        assert!(out.starts_with(start), "{text:?}: {out}");
    }
}

#[test]
fn a_reward_is_read_exactly() {
    let value = |reward| fed("solve graph - --json", format!("a b {reward}\n"));
    for (reward, exact) in [("9007199254740993.0", 9_007_199_254_740_993_i64), ("-1.5E3", -1500)] {
        assert_eq!(value(reward).object()["value"], exact);
    }
    for reward in ["1e-05", "1.55e1", "1e+30", "1e99999", "inf"] {
        value(reward).refuses(&["line 1", reward]);
    }
}

#[test]
fn weights_are_noted_where_they_do_not_count() {
    let ignored = &["weights play no part"][..];
    for game in ["value node-kayles -", "value hackenbush -"] {
        let forms = ["from,to,weight\na,b,0.5\nb,c,1e-3\n", "a b {'weight': 0.5}\nb c {}\n"];
        reads_as(game, "a b\nb c\n", &forms.map(|form| (form, ignored)));
        reads_as(game, "a b\nb c\n", &[("graph { a -- b -- c [weight=0.5] }", &["weight"])]);
    }
    fed("value node-kayles -", "a b c\n").refuses(&["line 1", "expected a weight"]);
}

#[test]
fn dot_is_read_as_graphviz_reads_it() {
    reads_as(
        GRAPH,
        "a b 1\nb c 2\nb d 2\n",
        &[
            ("digraph { edge [reward=2] a->b [reward=1]; b->{c d} [weight=0.5] }", &["`weight`"]),
            ("digraph { a->b [key=x]; a->b [key=x, reward=1]; b->{c d} [key=x, reward=2] }", &[]),
            ("digraph { a->b [reward=1]; subgraph s { c } b->subgraph s { d } [reward=2] }", &[]),
            (
                "digraph { subgraph s { edge [reward=2] } a->b [reward=1]; subgraph s { b->{c d} } }",
                &[],
            ),
            (
                "digraph { a->b [reward=1]; { subgraph s { a } } b->subgraph s { c d } [reward=2] }",
                &[],
            ),
        ],
    );
    let keyed = "strict digraph { a->b [key=1]; a->b [key=1, reward=1]; a->b [key=2, reward=2] }";
    reads_as(GRAPH, "a b 1\n", &[(keyed, &[])]);
    reads_as(GRAPH, "a b\n", &[("strict digraph { a->b [reward=1]; a->b [reward=\"\"] }", &[])]);
}

#[test]
fn the_labels_of_petgraph_are_noted() {
    use grundy::petgraph::{Graph, dot::Dot};
    let graph = Graph::<char, i32>::from_edges([(0, 1, -5), (1, 2, 3)]);
    let text = format!("{:?}", Dot::new(&graph));
    reads_as(GRAPH, "from to\n0 1\n1 2\n", &[(&text, &["the attribute `label`"])]);
}

#[test]
fn the_three_formats_of_nauty_agree() {
    let results = |file: &str| {
        let run = grundy(&format!("value node-kayles {FOLDER}/{file} --json")).exits(0);
        run.column("nimber")
    };
    assert_eq!(results("small.s6"), results("small.g6"));
    assert_eq!(results("small.d6"), results("small.g6"));
    let edges = |line| {
        let mut edges = grundy::input::Graph6::parse(line, 9).unwrap().edges();
        edges.sort_unstable();
        edges
    };
    let [sparse, dense] =
        [include_str!("../data/graphs/small.s6"), include_str!("../data/graphs/small.g6")];
    sparse.lines().zip(dense.lines()).for_each(|(a, b)| assert_eq!(edges(a), edges(b), "{a}"));
    let undirected = "graph { 0; 1; 2; 3; 4; 5; 6; 0--1--2--0; 5--6 }";
    reads_as(GRAPH, undirected, &[(":Fa@x^\n", &[]), (">>sparse6<<:Fa@x^", &[])]);
    reads_as(GRAPH, "digraph { 0; 1; 2; 3; 4; 0->{2 4}; 3->{1 4} }", &[("&DI?AO?", &[])]);
    fed(GRAPH, "A_\nA?\n").refuses(&["line 2", "one graph"]);
}

#[test]
fn an_accent_is_one_however_it_is_written() {
    reads_as(GRAPH, "a é\né b\n", &[("a é\ne\u{301} b\n", &[])]);
    assert_eq!(fed("solve graph - --start e\u{301} --json", "a é\n").object()["position"], "é");
}

#[test]
fn older_encodings_are_read() {
    for (encoding, text) in [
        (encoding_rs::WINDOWS_1251, "from,to\nМосква,Новосибирск\n"),
        (encoding_rs::SHIFT_JIS, "from,to\nとうきょう,大阪のえき\n"),
        (encoding_rs::EUC_KR, "from,to\n서울특별시,부산광역시\n"),
    ] {
        for game in [GRAPH, "solve node-kayles -"] {
            let run = fed(game, encoding.encode(text).0);
            assert_eq!(untimed(&run), untimed(&fed(game, text).exits(0)));
        }
    }
    let unmarked: Vec<_> = "a é\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    fed(GRAPH, unmarked).refuses(&["line 1: ", "save the file as UTF-8"]);
    for cards in [&b"1\xa02\xa0-5\xa0 2"[..], b"\xa01,\xa02,\xa0\xa0-5 \xa0 2\xa0"] {
        assert_eq!(fed("solve cards --file - --json", cards).object()["position"], "1 2 -5 2");
    }
}

#[test]
fn other_formats_are_refused() {
    for (text, cause) in [
        ("#-c\n# GMT Mon Jan  1 00:00:00 2024\n# \n1 2 3\n2 1\n3 1\n", "adjacency list"),
        ("graph [\n  node [\n", "GML"),
        ("<?xml version='1.0'?>\n", "XML"),
        (",a,b\na,0,1\nb,0,0\n", "matrix"),
        ("[{\"from\": 1, \"to\": 2}, {\"from\": 2, \"to\": 3}]", "dictionary"),
        ("[(1, 2), (2, 3", "brackets"),
    ] {
        fed(GRAPH, text).refuses(&["line 1: ", cause]);
    }
}
