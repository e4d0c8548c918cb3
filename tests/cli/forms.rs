//! Files as editors, shells, spreadsheets and web pages leave them give the result of a clean one.

use crate::contests::{CARDS, TREE};
use crate::run::{fed, grundy};

const GRAPH: &str = "solve graph - --all-starts";
const EDGES: &str = "a b 1500\nb c -3\na c 1\n";

fn saved_in_other_ways(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let spaced = [" \t ", "\u{a0}", "\u{202f}"].map(|space| text.replace(' ', space));
    let ended = ["\r", "\n\n", " \n "].map(|end| text.replace('\n', end));
    let utf16 = [u16::to_le_bytes, u16::to_be_bytes]
        .map(|bytes| windows.encode_utf16().flat_map(bytes).collect());
    let texts = spaced.into_iter().chain(ended).chain([windows, text.trim_end().to_owned()]);
    texts.map(String::into_bytes).chain(utf16).collect()
}

#[test]
fn encodings_spaces_and_line_endings() {
    for (words, clean) in [
        ("judge cards", CARDS),
        ("judge tree", TREE),
        ("solve tree - --all-starts", TREE),
        ("solve nim --batch -", "1 2\n3 3\n"),
        (GRAPH, EDGES),
        (GRAPH, "digraph {\n a -> b\n}\n"),
    ] {
        let expected = fed(words, clean).exits(0);
        for form in saved_in_other_ways(clean) {
            assert_eq!(fed(words, &form), expected, "{:?}", String::from_utf8_lossy(&form));
        }
    }
}

#[test]
fn typed_lists() {
    for list in ["[1, 2, 5, 2]", "1,2,5,2", "(1; 2; 5; 2)"] {
        let typed = grundy(&format!("solve cards {list} --json"));
        for run in [typed, fed("solve cards --file - --json", list)] {
            assert_eq!(run.exits(0).object()["position"], "1 2 5 2");
        }
    }
    assert_eq!(grundy("solve cards [1,100] --json").object()["position"], "1 100");
}

#[test]
fn edge_lists_csv_and_dot() {
    let expected = fed(GRAPH, EDGES).text();
    for form in [
        "a,b,1500\nb,c,-3\na,c,1\n",
        "source,target,weight\na,b,1500.0\nb,c,-3.0\na,c,1.00\n",
        "note,from,to,reward\n\"two\nlines\",a,b,1500\nthis; that,b,c,-3\n5\" nail,a,c,1\n",
        "sep=;\nFrom;To;Reward\na;b;1500\n;;\nb;c;-3\na;c;1;\n",
        "# a game\na b 1500 # the best\nb c \u{2212}3\na c +1\n",
        "weight,note,target,source\n1500,\"x, \"\"y\"\"\",b,a\n-3,,c,b\n1,,\"c\",a\n",
        "[('a', 'b', 1500), ('b', 'c', -3), ('a', 'c', 1)]",
        "digraph G { rankdir=LR; a -> b [reward=1500]; /* c */ b -> \"c\" [reward=-3]\n\
         edge [reward=1] a -> {c} }",
    ] {
        assert_eq!(fed(GRAPH, form).text(), expected, "{form:?}");
    }
}

#[test]
fn a_first_line_with_two_readings_says_how_to_choose() {
    let text = "3 2\n1 2\n2 3\n";
    fed(GRAPH, text).refuses(&["--first-line edge", "--first-line counts"]);
    let counts = fed(&format!("{GRAPH} --first-line counts"), text).exits(0);
    assert!(counts.out.starts_with("1: loss"));
    assert!(fed(&format!("{GRAPH} --first-line edge"), text).text().starts_with("3: draw"));
}
