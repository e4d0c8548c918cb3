//! Node Kayles: remove a vertex of a graph together with its neighbours.

use std::path::Path;

use grundy::input::{EdgeList, FirstLine, Graph6, Labels};
use grundy::petgraph::Undirected;
use grundy::plugin::{About, Plugin, Setup};
use grundy::{Cell, Error, Game, Notation, Picture, Position, Result, Score, Step, clap};

use super::shared::bits::places;
use super::shared::graph_file::{GraphFile, notes};

const MOST_VERTICES: usize = u128::BITS as usize;

/// The graphs of one file. Play stays within one of them.
struct NodeKayles {
    graphs: Vec<Graph>,
}

struct Graph {
    /// For each vertex, itself and its neighbours.
    reach: Vec<u128>,
    names: Names,
}

enum Names {
    Labels(Box<Labels>),
    Graph6(Graph6),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Remains {
    graph: usize,
    vertices: u128,
}

impl Graph {
    fn new(count: usize, edges: impl IntoIterator<Item = (usize, usize)>, names: Names) -> Self {
        let mut reach: Vec<u128> = (0..count).map(|vertex| 1 << vertex).collect();
        for (a, b) in edges {
            reach[a] |= 1 << b;
            reach[b] |= 1 << a;
        }
        Graph { reach, names }
    }

    /// The vertices of `within` that are connected there to `vertex`.
    fn component(&self, vertex: usize, within: u128) -> u128 {
        let mut found = 0;
        let mut fresh = 1 << vertex;
        while fresh != 0 {
            found |= fresh;
            fresh = places(fresh).fold(0, |near, it| near | self.reach[it]) & within & !found;
        }
        found
    }
}

impl NodeKayles {
    fn whole(&self, graph: usize) -> Remains {
        let absent = MOST_VERTICES - self.graphs[graph].reach.len();
        Remains { graph, vertices: u128::MAX.unbounded_shr(absent as u32) }
    }
}

impl Game for NodeKayles {
    type State = Remains;
    type Move = usize;
    const TUNED: bool = false;

    fn start(&self) -> Remains {
        self.whole(0)
    }

    fn moves(&self, left: &Remains) -> impl Iterator<Item = usize> {
        places(left.vertices)
    }

    fn play(&self, &Remains { graph, vertices }: &Remains, &vertex: &usize) -> Step<Remains> {
        Step::to(Remains { graph, vertices: vertices & !self.graphs[graph].reach[vertex] })
    }

    fn score(&self, _: &Remains) -> Score {
        -1
    }

    fn key_bits(&self) -> Option<u32> {
        let [only] = &self.graphs[..] else { return None };
        Some(only.reach.len() as u32)
    }

    fn key(&self, left: &Remains) -> u128 {
        left.vertices
    }

    fn decode(&self, vertices: u128) -> Option<Remains> {
        Some(Remains { graph: 0, vertices })
    }

    fn acyclic(&self) -> bool {
        true
    }

    fn impartial(&self) -> bool {
        true
    }

    /// The connected components.
    fn parts(&self, &Remains { graph, mut vertices }: &Remains) -> impl Iterator<Item = Remains> {
        std::iter::from_fn(move || {
            let part = self.graphs[graph].component(places(vertices).next()?, vertices);
            vertices &= !part;
            Some(Remains { graph, vertices: part })
        })
    }
}

impl Notation for NodeKayles {
    fn show(&self, left: &Remains) -> String {
        let set = || {
            let names: Vec<_> = self.moves(left).map(|it| self.show_move(left, &it)).collect();
            format!("{{{}}}", names.join(", "))
        };
        match &self.graphs[left.graph].names {
            Names::Graph6(graph) if *left == self.whole(left.graph) => graph.text().to_owned(),
            Names::Graph6(graph) => format!("{} of {}", set(), graph.text()),
            Names::Labels(_) => set(),
        }
    }

    fn show_move(&self, left: &Remains, &vertex: &usize) -> String {
        match &self.graphs[left.graph].names {
            Names::Labels(labels) => labels.name(vertex).into_owned(),
            Names::Graph6(_) => vertex.to_string(),
        }
    }

    fn picture(&self, position: &Position<Remains>) -> Option<Picture> {
        let left = position.state();
        let reach = &self.graphs[left.graph].reach;
        let cell =
            |all: u128, text| if all & !left.vertices == 0 { Cell::new(text) } else { ' '.into() };
        let vertices = (0..reach.len()).map(|it| cell(1 << it, self.show_move(left, &it)));
        let edges = |a: usize| {
            places(reach[a])
                .filter(move |&b| a < b)
                .map(move |b| (a, b, cell(1 << a | 1 << b, String::new())))
        };
        Picture::graph(vertices, (0..reach.len()).flat_map(edges))
    }

    fn cells(&self, _: &Position<Remains>, &vertex: &usize) -> Vec<usize> {
        vec![vertex]
    }
}

fn open_graph6(graphs: Vec<Graph6>) -> Setup {
    let graph = |it: Graph6| Graph::new(it.vertex_count(), it.edges(), Names::Graph6(it));
    let game = NodeKayles { graphs: graphs.into_iter().map(graph).collect() };
    let starts: Vec<_> = (0..game.graphs.len()).map(|graph| game.whole(graph)).collect();
    if starts.len() == 1 { Setup::new(game) } else { Setup::each(game, starts) }
}

fn open_edges(edges: EdgeList) -> Result<Setup> {
    let count = edges.labels().count();
    if count > MOST_VERTICES {
        let cause = format!("is one too many: the limit is {MOST_VERTICES} vertices, not {count}");
        return Err(edges.vertex_error(MOST_VERTICES, cause));
    }
    let graph = edges.graph::<Undirected>();
    let notes = notes(&edges);
    let ends = graph.raw_edges().iter().map(|edge| (edge.source().index(), edge.target().index()));
    let graph = Graph::new(count, ends, Names::Labels(Box::new(edges.into_labels())));
    Ok(Setup::new(NodeKayles { graphs: vec![graph] }).notes(notes))
}

const FILE: &str = "An edge list, CSV, DOT, or graph6 or sparse6 with a graph on each line; `-` is standard input. \
     Or the edges themselves: '[[1,2],[1,3]]'";

const RULES: &str = "Remove a vertex, together with its neighbours.";

#[derive(clap::Args)]
#[command(mut_arg("file", |file| file.help(FILE)))]
pub(super) struct Args {
    #[command(flatten)]
    graph: GraphFile,
}

impl Args {
    fn is_graph6(&self, file: &Path, text: &str) -> bool {
        file.extension()
            .is_some_and(|it| ["g6", "s6", "d6"].iter().any(|known| it.eq_ignore_ascii_case(known)))
            || (self.graph.first_line == FirstLine::Auto && Graph6::resembles(text))
    }
}

impl Plugin for Args {
    const NAME: &str = "node-kayles";
    const ABOUT: &str = "Remove a vertex of a graph with its neighbours; who cannot move loses";
    const EXAMPLE: &str = "'[[1,2],[2,3],[3,4],[4,5],[5,1]]'";

    fn open(&self) -> Result<Setup> {
        let file = self.graph.path()?;
        let mut source = self.graph.source()?;
        let setup = if self.is_graph6(file, &source.peek()?) {
            open_graph6(Graph6::read(source, MOST_VERTICES)?)
        } else {
            open_edges(EdgeList::read_unweighted(source, self.graph.first_line)?)?
        };
        Ok(setup.about(About::new("Node Kayles", RULES)))
    }

    fn open_line(&self, line: &str) -> Option<Result<Setup>> {
        Some(match self.graph.file {
            Some(_) => Err(Error::input("each line of --batch is a graph, so leave FILE out")),
            None => Graph6::parse(line, MOST_VERTICES).map(|graph| open_graph6(vec![graph])),
        })
    }
}
