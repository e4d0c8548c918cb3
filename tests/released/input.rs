//! The module `input`.

use std::borrow::Cow;

use grundy::input::{self, EdgeList, FirstLine, Graph6, Integers, Labels, Numbers, Source};
use grundy::petgraph::visit::{IntoEdgeReferences, IntoNodeIdentifiers, NodeIndexable};
use grundy::petgraph::{Directed, Graph};
use grundy::{Error, Result, Score};

fn source(text: &'static str) -> Source {
    Source::new("text", text.as_bytes()).unwrap()
}

#[test]
fn a_source_is_a_file_a_reader_or_words() -> Result<()> {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert_eq!(Source::open(file.path())?.text()?, "");
    assert_eq!((source("a").name(), source("a").text()?), ("text", "a".to_owned()));
    assert_eq!(Numbers::new(Source::words("words", &["1".to_owned()])).rest("numbers")?, [1_i64]);
    assert!(input::quote("word").contains("word"));
    Ok(())
}

#[test]
fn numbers_are_read() -> Result<()> {
    let mut numbers = Numbers::new(source("-1 2\n3 4\n5 6\n1 2"));
    assert_eq!((numbers.number('n')?, numbers.count("a count")?), (-1_i64, 2_usize));
    assert_eq!(numbers.list(2, "a list")?, vec![3_i64, 4]);
    let list: Integers = numbers.compact_list(2, "a list")?;
    assert_eq!((list.len(), list.is_empty(), list.at(1)), (2, false, 6_i64));
    assert_eq!(Integers::from(list.range(0..2).rev().collect::<Vec<i64>>()).at(0), 6);
    assert_eq!(EdgeList::from_numbers(&mut numbers, 2, 1)?.labels().count(), 2_usize);
    numbers.end("the edges")?;
    assert!(numbers.error("wrong").to_string().contains("wrong"));
    Ok(())
}

#[test]
fn edges_are_read() -> Result<()> {
    let list = EdgeList::read(source("a b 5\nb c 6\n"), FirstLine::Edge)?;
    assert_eq!(
        (list.rewards(), list.note(), list.line(1)),
        (Some(&[5_i64, 6][..]), None::<&str>, 2)
    );
    let graph: Graph<(), Score, Directed> = list.graph();
    assert_eq!(graph.edge_count(), 2);
    let errors: [Error; 2] = [list.edge_error(0, "wrong"), list.vertex_error(0, "wrong")];
    assert!(errors.iter().all(|error| error.to_string().contains("wrong")));
    assert_eq!((list.node_bound(), list.node_identifiers()), (3, 0_usize..3));
    assert_eq!(list.edge_references().next(), Some((0_usize, 1_usize, &())));
    let labels: Labels = list.into_labels();
    assert_eq!((labels.name(1), labels.find("c")), (Cow::from("b"), Some(2_usize)));

    let (_, colours) =
        EdgeList::read_coloured(source("a b red"), FirstLine::Edge, &[&["blue"], &["red"]])?;
    assert_eq!(colours, vec![1_usize]);
    assert_eq!(FirstLine::default(), FirstLine::Auto);
    assert_ne!(FirstLine::Counts, FirstLine::Names);
    Ok(())
}

#[test]
fn graph6_is_read() -> Result<()> {
    assert!(Graph6::resembles("IheA@GUAo"));
    let graphs: Vec<Graph6> = Graph6::read(source("A_\nA?\n"), 10)?;
    assert_eq!((graphs.len(), graphs[0].text()), (2, "A_"));
    let graph = Graph6::parse("A_", 10)?;
    assert_eq!((graph.vertex_count(), graph.edges()), (2_usize, vec![(0_usize, 1_usize)]));
    Ok(())
}
