//! Text that was once misread.

use crate::run::fed;

const GRAPH: &str = "solve graph - --all-starts";

#[track_caller]
fn reads_as(words: &str, clean: &str, forms: &[&str]) {
    let expected = fed(words, clean).text();
    for form in forms {
        assert_eq!(fed(words, form).text(), expected, "{form:?}");
    }
}

#[test]
fn a_bad_byte_is_placed_whatever_ends_the_lines() {
    for end in ["\n", "\r\n", "\r"] {
        let text = format!("a b{end}b c{end}c ");
        let mixed = ["é ".as_bytes(), &text.as_bytes()[2..], b"\xe9"].concat();
        let marked = format!("\u{feff}{text}");
        let broken = marked.encode_utf16().chain([0xd800]).flat_map(u16::to_le_bytes).collect();
        for bytes in [mixed, broken] {
            fed(GRAPH, bytes).refuses(&["line 3: ", "save the file as UTF-8"]);
        }
    }
}

#[test]
fn numbers_with_two_readings_are_refused() {
    for (text, cause) in [
        ("1,000;2,000", "one number or several"),
        ("1,5;2", "one number or several"),
        ("1;1\u{a0}500;2", "one number or several"),
        ("\"1\",\"1,500\"", "not a whole number"),
        ("1\n(5)\n", "`(5)` may be a negative number"),
        ("1,(5),2", "`(5)` may be a negative number"),
        (&"0".repeat(200_000), "not a whole number"),
    ] {
        fed("solve cards --file -", text).refuses(&["standard input, line ", cause]);
    }
}

#[test]
fn a_long_line_of_pairs_is_not_cut_within_a_number() {
    let path = |edge: fn(u32, u32) -> String| {
        format!("30000\n{}", (1..30_000).map(|it| edge(it, it + 1)).collect::<String>())
    };
    reads_as(
        "judge hackenbush",
        &path(|a, b| format!("{a} {b}\n")),
        &[&path(|a, b| format!("[{a}][{b}]"))],
    );
}

#[test]
fn tabs_separate_the_cells_of_a_table() {
    reads_as(
        GRAPH,
        "\"the park\" \"Rome, Italy\" 3\n\"Rome, Italy\" b\n",
        &[
            "the park\tRome, Italy\t3\nRome, Italy\tb\t\n",
            "# a note\nthe park\t\tRome, Italy\t3\n\nRome, Italy\tb\n",
            "sep=\t\nthe park\t\"Rome, Italy\"\t3\n\t\t\nRome, Italy \t b\t\n",
            "from\tnote\tto\treward\nthe park\t\tRome, Italy\t3\nRome, Italy\tx\tb\t\n",
        ],
    );
    reads_as(GRAPH, "a \"level 1\"\n", &["from\tto\na\tlevel 1\n"]);
    fed(GRAPH, "a\tb\t1\nb\t\t3\n").refuses(&["line 2: ", "expected `from to [reward]`"]);
}

#[test]
fn tabs_may_still_be_white_space() {
    reads_as(
        GRAPH,
        "a b 1\nb c 2\n",
        &[
            "\ta\t\tb\t1\n\tb\t\tc\t2\n",
            "from,\tto,\treward\na,\tb,\t1\nb,\tc,\t2\n",
            "from\tto\treward\na\tb\t\t1\nb\t\tc\t2\n",
        ],
    );
    fed(GRAPH, "a\tlevel 1\n").refuses(&["`level 1` may be one label or two cells"]);
}

#[test]
fn the_index_of_a_data_frame_is_no_vertex() {
    reads_as(
        GRAPH,
        "5,6\n6,9\n",
        &[",u,v\n0,5,6\n1,6,9\n", "\tu\tv\n0\t5\t6\n1\t6\t9\n", "\tfrom\tto\n0\t5\t6\n1\t6\t9\n"],
    );
}

#[test]
fn column_names_are_no_edge() {
    reads_as(GRAPH, "a b 1\n", &["start,end,weight\na,b,1\n"]);
    for (text, parts) in [
        ("to,reward\na,1\n", ["line 1: ", "not both ends"]),
        ("from,weight\n1,2\n", ["line 1: ", "not both ends"]),
        ("My graph\nfrom,to\na,b\n", ["line 1: ", "no separator"]),
        ("My graph\nfrom to\na b\n", ["line 2: ", "looks like column names"]),
        ("from,to\na,b\nfrom,to\nb,c\n", ["line 3: ", "looks like column names"]),
    ] {
        fed(GRAPH, text).refuses(&parts);
    }
    reads_as(GRAPH, "a b\n", &["start,end\na,b\n"]);
    assert_eq!(fed(GRAPH, "a b\nb source\nsource target\n").exits(0).err, "");
    fed(&format!("{GRAPH} --first-line edge"), "to,reward\na,1\n").exits(0);
}

#[test]
fn an_arrow_is_no_vertex() {
    for arrow in ["->", "-", "→", "|"] {
        fed(GRAPH, format!("1 {arrow} 2\n")).refuses(&["line 1: ", "expected a vertex", arrow]);
        fed(GRAPH, format!("1 \"{arrow}\" 2\n")).exits(0);
    }
}

#[test]
fn a_strict_graph_has_no_repeated_edge() {
    reads_as("solve tree - --all-starts", "a b\n", &["strict graph { a -- b; b -- a }"]);
    reads_as(
        GRAPH,
        "a b 1\nb c 2\n",
        &[
            "strict digraph { a -> b [reward=9]; b -> c [reward=2]; a -> b [reward=1] }",
            "strict digraph { a -> b -> c; b -> c [reward=2]; a -> b [reward=1]; edge [reward=9] a -> b }",
        ],
    );
}

#[test]
fn faulty_dot_is_refused() {
    let group = format!("{{{}}}", (0..900).map(|it| format!("{it} ")).collect::<String>());
    for (statement, cause) in [
        ("v-1 -> v-2", "needs double quotes"),
        ("a -> b = c", "found `=`"),
        (&[&group[..]; 3].join(" -> "), "more than 1000000 edges"),
    ] {
        fed(GRAPH, format!("digraph {{\n{statement}\n}}\n")).refuses(&["line 2: ", cause]);
    }
}

#[test]
fn numbers_may_be_in_quotes() {
    let run = fed("solve cards --file - --json", "\"1\",\"-2\"\r\n");
    assert_eq!(run.exits(0).object()["position"], "1 -2");
}

#[test]
fn a_no_break_space_in_a_label_is_a_space() {
    reads_as(GRAPH, "a,b c\nb c,d\n", &["a,b\u{a0}c\nb c,d\n"]);
}

#[test]
fn an_error_stays_on_one_line() {
    fed(GRAPH, "a,b,\"1\n2\"\n").refuses(&["found `1\\n2`"]);
}
