//! Lays a graph out in layers, after Sugiyama: rank the nodes, order each layer so that few edges
//! cross, and pull neighbours into line. Each sweep takes time n log n in the nodes and bends.
//!
//! It is our own because a game's graph has many labelled edges, for which general crates are too slow.

use super::svg::Point;

const SWEEPS: usize = 12;
/// The most places where edges cross layers. Each costs memory, and a piece of a curve in the file.
const MOST_BENDS: usize = 30_000;
const NODE_GAP: f64 = 20.0;
const EDGE_GAP: f64 = 12.0;

pub(super) struct Edge {
    pub ends: [usize; 2],
    /// The width of its label, which is 0 if it has none.
    pub label: f64,
}

/// Where the nodes and edges of a graph go.
pub(super) struct Placement {
    pub size: Point,
    pub centres: Vec<Point>,
    pub routes: Vec<Route>,
}

pub(super) struct Route {
    /// The `d` of an SVG path.
    pub path: String,
    pub label: Point,
    pub end: Point,
    pub ends_downwards: bool,
}

/// A node, or a place where an edge crosses a layer. Nodes have the even layers to themselves.
struct Spot {
    layer: usize,
    size: Point,
    x: f64,
    /// Its neighbours in the layer before, and in the one after.
    near: [Vec<usize>; 2],
}

/// A `directed` graph hangs from `root` with its edges pointing down, except on cycles and where
/// that would take too many bends. Any other grows upwards from it.
pub(super) fn lay_out(sizes: &[Point], edges: &[Edge], root: usize, directed: bool) -> Placement {
    let (ranks, order) = rank(sizes.len(), edges, root, directed);
    let spot = |layer, size| Spot { layer, size, x: 0.0, near: Default::default() };
    let mut spots: Vec<_> =
        sizes.iter().zip(&ranks).map(|(&size, rank)| spot(2 * rank, size)).collect();
    let mut chains = Vec::new();
    let longest = longest_routed(edges, &ranks);
    for &Edge { ends: [from, to], label } in edges {
        let (top, bottom) = (spots[from].layer, spots[to].layer);
        // An edge that is too long to route has a place for its label, and then runs straight.
        let bends = bends(ranks[from], ranks[to]);
        let layers = (1..=if bends > longest { 1 } else { bends })
            .map(|step| if bottom < top { top - step } else { top + step });
        let mut chain = vec![from];
        for layer in layers {
            let labelled = chain.len() == 1 && label > 0.0;
            chain.push(spots.len());
            spots.push(spot(layer, if labelled { (label, 16.0) } else { (0.0, 0.0) }));
        }
        chain.push(to);
        for pair in chain.windows(2) {
            let side = usize::from(spots[pair[0]].layer < spots[pair[1]].layer);
            spots[pair[0]].near[side].push(pair[1]);
            spots[pair[1]].near[1 - side].push(pair[0]);
        }
        chains.push(chain);
    }
    let mut layers = vec![Vec::new(); spots.iter().map(|spot| spot.layer + 1).max().unwrap_or(0)];
    order
        .into_iter()
        .chain(sizes.len()..spots.len())
        .for_each(|it| layers[spots[it].layer].push(it));
    arrange(&mut spots, &mut layers);

    let edge = |spot: &Spot, side: f64| spot.x + side * (spot.size.0 / 2.0 + NODE_GAP);
    let left = spots.iter().map(|spot| edge(spot, -1.0)).fold(f64::MAX, f64::min);
    let width = spots.iter().map(|spot| edge(spot, 1.0)).fold(left, f64::max) - left;
    // Edges that run far sideways need more height to be told apart.
    let slope = |spot: &Spot| {
        spot.near[1].iter().map(|&it| (spots[it].x - spot.x).abs()).fold(0.0, f64::max)
    };
    let mut middles = Vec::new();
    let mut height = NODE_GAP;
    for layer in &layers {
        let most = |measure: &dyn Fn(&Spot) -> f64| {
            layer.iter().map(|&it| measure(&spots[it])).fold(0.0, f64::max)
        };
        middles.push(height + most(&|spot| spot.size.1) / 2.0);
        height += most(&|spot| spot.size.1) + (16.0 + most(&slope) / 12.0).min(200.0);
    }
    let centre = |spot: &Spot| {
        (spot.x - left, if directed { middles[spot.layer] } else { height - middles[spot.layer] })
    };
    let boxes = |chain: &Vec<usize>| {
        chain.iter().map(|&it| (centre(&spots[it]), spots[it].size)).collect::<Vec<_>>()
    };
    let routes = chains.iter().map(|chain| route(&boxes(chain), directed)).collect();
    Placement {
        size: (width, height),
        centres: spots[..sizes.len()].iter().map(centre).collect(),
        routes,
    }
}

/// The layers that an edge between two ranks crosses. One within a rank turns in the next layer.
fn bends(from: usize, to: usize) -> usize {
    (2 * from.abs_diff(to)).max(2) - 1
}

/// The most bends that an edge may have, for all such edges to stay within [`MOST_BENDS`].
fn longest_routed(edges: &[Edge], ranks: &[usize]) -> usize {
    let mut lengths: Vec<_> =
        edges.iter().map(|it| bends(ranks[it.ends[0]], ranks[it.ends[1]])).collect();
    lengths.sort_unstable();
    let mut total = 0;
    let too_long = lengths.into_iter().find(|length| {
        total += length;
        total > MOST_BENDS
    });
    too_long.map_or(usize::MAX, |length| length - 1)
}

/// Each node's rank, and the nodes in the order that a walk from `root` meets them.
fn rank(count: usize, edges: &[Edge], root: usize, directed: bool) -> (Vec<usize>, Vec<usize>) {
    let mut graph = petgraph::graph::DiGraph::<(), (), usize>::default();
    (0..count).for_each(|_| _ = graph.add_node(()));
    // petgraph lists a node's latest edge first.
    graph.extend_with_edges(edges.iter().rev().map(|edge| (edge.ends[0], edge.ends[1])));
    let mut ranks = vec![0; count];
    let mut order = Vec::new();
    let starts = [root].into_iter().chain(0..count);
    if directed {
        let mut walk = petgraph::visit::DfsPostOrder::empty(&graph);
        for start in starts.clone() {
            walk.move_to(start.into());
            order.extend(std::iter::from_fn(|| walk.next(&graph)).map(|node| node.index()));
        }
        order.reverse();
        let mut done = vec![false; count];
        for &node in &order {
            done[node] = true;
            for next in graph.neighbors(node.into()).map(|it| it.index()).filter(|&it| !done[it]) {
                ranks[next] = ranks[next].max(ranks[node] + 1);
            }
        }
        if longest_routed(edges, &ranks) == usize::MAX {
            return (ranks, order);
        }
        order.clear();
    }
    // By the distance from the root, which takes the fewest layers.
    let mut seen = vec![false; count];
    let mut queue = std::collections::VecDeque::new();
    for start in starts {
        queue.push_back((start, 0));
        while let Some((node, rank)) = queue.pop_front() {
            if !std::mem::replace(&mut seen[node], true) {
                ranks[node] = rank;
                order.push(node);
                let near = match directed {
                    true => graph.neighbors(node.into()),
                    false => graph.neighbors_undirected(node.into()),
                };
                queue.extend(near.map(|next| (next.index(), rank + 1)));
            }
        }
    }
    (ranks, order)
}

/// Sweeps down and up. Each spot goes as near to the mean of its neighbours in the layer just
/// swept as the others allow; in the first sweeps, that may change their order.
fn arrange(spots: &mut [Spot], layers: &mut [Vec<usize>]) {
    for sweep in 0..SWEEPS {
        let side = sweep % 2;
        for step in 0..layers.len() {
            let layer = &mut layers[if side == 0 { step } else { layers.len() - 1 - step }];
            let wish = |&it: &usize| match &spots[it].near[side][..] {
                [] => (spots[it].x, it),
                near => {
                    (near.iter().map(|&other| spots[other].x).sum::<f64>() / near.len() as f64, it)
                }
            };
            let mut wishes: Vec<_> = layer.iter().map(wish).collect();
            if sweep < SWEEPS - 3 {
                wishes.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
            *layer = wishes.iter().map(|&(_, it)| it).collect();
            place(spots, &wishes);
        }
    }
}

/// The least-squares fit to the wishes that keeps the spots in order and apart: those that would
/// overlap are pooled, and the pool goes to the mean of their wishes.
fn place(spots: &mut [Spot], wishes: &[(f64, usize)]) {
    let mut offsets = Vec::new();
    let mut pools = Vec::<(f64, usize)>::new();
    let mut right = 0.0;
    for &(wish, it) in wishes {
        let room = spots[it].size.0 + if spots[it].size.1 > 16.0 { NODE_GAP } else { EDGE_GAP };
        offsets.push(right + room / 2.0);
        let mut pool = (wish - right - room / 2.0, 1);
        while let Some(last) = pools.pop_if(|last| last.0 / last.1 as f64 > pool.0 / pool.1 as f64)
        {
            pool = (pool.0 + last.0, pool.1 + last.1);
        }
        pools.push(pool);
        right += room;
    }
    let shifts =
        pools.into_iter().flat_map(|(sum, count)| std::iter::repeat_n(sum / count as f64, count));
    for ((&(_, it), offset), shift) in wishes.iter().zip(offsets).zip(shifts) {
        spots[it].x = offset + shift;
    }
}

/// A smooth line through boxes, each a centre and a size. It leaves room for an `arrow`.
fn route(boxes: &[(Point, Point)], arrow: bool) -> Route {
    let port = |((x, y), (width, height)): (Point, Point), towards: Point, aside: f64| {
        let shift = ((towards.0 - x) / 6.0 + aside).clamp(-width * 0.3, width * 0.3);
        (x + shift, y + (height / 2.0).copysign(towards.1 - y))
    };
    let last = boxes.len() - 1;
    let mut label = boxes[1].0;
    let aside = if boxes[0].0 == boxes[last].0 { 8.0 } else { 0.0 };
    let start = port(boxes[0], label, -aside);
    let end = port(boxes[last], boxes[last - 1].0, aside);
    let ends_downwards = end.1 > boxes[last - 1].0.1;
    let tip =
        (end.0, end.1 + if arrow { 7_f64.copysign(boxes[last - 1].0.1 - end.1) } else { 0.0 });
    let mut path = format!("M{:.1} {:.1}", start.0, start.1);
    if boxes[0].0.1 == boxes[last].0.1 {
        // Both ends are in one layer, so it turns back.
        // The longer it is the further it reaches, so that several are told apart.
        let wide = 2.0 * aside;
        label.1 = start.1
            + (label.1 - start.1) * (0.6 + aside / 20.0 + (end.0 - start.0).abs() / 300.0).min(1.4);
        path += &format!(
            "Q{:.1} {y:.1} {:.1} {y:.1}Q{:.1} {y:.1} {:.1} {:.1}",
            start.0 - wide,
            label.0,
            tip.0 + wide,
            tip.0,
            tip.1,
            y = label.1
        );
    } else {
        let mut points = vec![start];
        points.extend(boxes[1..last].iter().map(|it| it.0).chain([tip]));
        // Each piece leans as the line from the point before it to the one after.
        let lean = |at: usize| match at {
            _ if at == 0 || (at == last && arrow) => 0.0,
            _ => {
                let (before, after) = (points[at - 1], points[(at + 1).min(last)]);
                let same_way = (points[at].0 - before.0) * (after.0 - points[at].0) >= 0.0;
                if same_way {
                    ((after.0 - before.0) / (after.1 - before.1)).clamp(-3.0, 3.0)
                } else {
                    0.0
                }
            }
        };
        for (at, pair) in points.windows(2).enumerate() {
            let (x0, y0) = pair[0];
            let (x1, y1) = pair[1];
            let third = (pair[1].1 - pair[0].1) * 0.4;
            path += &format!(
                "C{:.1} {:.1} {:.1} {:.1} {x1:.1} {y1:.1}",
                x0 + lean(at) * third,
                y0 + third,
                x1 - lean(at + 1) * third,
                y1 - third
            );
        }
    }
    Route { path, label, end, ends_downwards }
}
