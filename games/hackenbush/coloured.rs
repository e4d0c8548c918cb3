//! Hackenbush in which only Left may cut a blue edge, and only Right a red one.

use grundy::partizan::{Dyadic, Form, Forms, Partizan, PartizanNotation, Side};
use grundy::{Cell, Picture, Player};

use super::drawing::{Drawing, Edges};
use super::green::Survey;

pub(super) const PALETTE: &[&[&str]] =
    &[&["green", "g"], &["blue", "b", "left"], &["red", "r", "right"]];
pub(super) const GREEN: usize = 0;
const BLUE: usize = 1;
const RED: usize = 2;

/// The state is the edges that still stand; a move is an edge's place in the file.
pub(super) struct Coloured {
    pub drawing: Drawing,
    /// Each edge's place in the palette.
    pub colours: Vec<usize>,
}

impl Partizan for Coloured {
    type State = Edges;
    type Move = usize;
    const TUNED: bool = false;

    fn start(&self) -> Edges {
        Edges::from_fn(self.drawing.edge_count(), |_| true)
    }

    fn moves(&self, standing: &Edges, side: Side) -> impl Iterator<Item = usize> {
        let barred = if side == Side::Left { RED } else { BLUE };
        standing.iter().filter(move |&edge| self.colours[edge] != barred)
    }

    fn play(&self, standing: &Edges, _: Side, &cut: &usize) -> Edges {
        self.drawing.grounded(|edge| edge != cut && standing.contains(edge))
    }

    /// No path to the ground needs to pass through it, so a cut fells only its own branch. What
    /// the formula covers stays whole, since each part takes a bit for every edge of the drawing.
    fn parts(&self, standing: &Edges) -> impl Iterator<Item = Edges> {
        let whole = self.number(standing).map(|_| standing.clone());
        let branches = whole.is_none().then(|| self.drawing.branches(standing));
        whole.into_iter().chain(branches.into_iter().flatten())
    }

    fn has_independent_parts(&self) -> bool {
        true
    }

    fn form(&self, standing: &Edges, forms: &mut Forms) -> Option<Form> {
        match standing.iter().all(|edge| self.colours[edge] == GREEN) {
            true => forms.nimber(Survey::new(&self.drawing, standing).nimber()).ok(),
            false => forms.number(self.number(standing)?).ok(),
        }
    }

    fn key_bits(&self) -> Option<u32> {
        self.drawing.key_bits().map(|bits| bits + 1).filter(|&bits| bits <= u128::BITS)
    }

    fn key(&self, standing: &Edges, to_move: Side) -> u128 {
        standing.key() << 1 | u128::from(to_move == Side::Right)
    }

    fn decode(&self, key: u128) -> Option<(Edges, Side)> {
        Some((self.drawing.decode(key >> 1)?, if key & 1 == 0 { Side::Left } else { Side::Right }))
    }

    fn acyclic(&self) -> bool {
        true
    }
}

impl Coloured {
    /// The value of a tree of red and blue edges, unless it overflows. Branches at a vertex add,
    /// and by the colon principle only the value of what an edge carries matters.
    fn number(&self, standing: &Edges) -> Option<Dyadic> {
        let Coloured { drawing, colours } = self;
        let mut seen = vec![false; drawing.vertex_count()];
        seen[drawing.root] = true;
        // Each vertex, after its parent: with the parent's place and the edge from there.
        let mut joints = vec![(drawing.root, 0, usize::MAX)];
        let mut at = 0;
        while let Some(&(vertex, _, stem)) = joints.get(at) {
            let grows = |&(edge, _): &(usize, usize)| edge != stem && standing.contains(edge);
            for (edge, other) in drawing.around(vertex).filter(grows) {
                if colours[edge] == GREEN || std::mem::replace(&mut seen[other], true) {
                    return None;
                }
                joints.push((other, at, edge));
            }
            at += 1;
        }
        let mut loads = vec![Dyadic::ZERO; joints.len()];
        for (at, &(_, parent, stem)) in joints.iter().enumerate().skip(1).rev() {
            let sign = if colours[stem] == BLUE { 1 } else { -1 };
            loads[parent] = loads[parent].checked_add(carried(loads[at], sign)?)?;
        }
        Some(loads[0])
    }
}

/// A blue edge (of `sign` 1) that carries x is worth (x + n) / 2^(n − 1), where n is the least
/// positive integer with x + n > 1. A red one is its mirror image.
fn carried(load: Dyadic, sign: i128) -> Option<Dyadic> {
    let x = sign * load.numerator();
    let one = 1_i128 << load.exponent();
    let n = ((one - x).div_euclid(one) + 1).max(1);
    let exponent = load.exponent().checked_add(u32::try_from(n - 1).ok()?)?;
    Dyadic::new(sign * x.checked_add(n.checked_mul(one)?)?, exponent).ok()
}

impl PartizanNotation for Coloured {
    fn show(&self, standing: &Edges) -> String {
        self.drawing.show(standing)
    }

    fn show_move(&self, _: &Edges, _: Side, &edge: &usize) -> String {
        self.drawing.name(edge)
    }

    fn picture(&self, standing: &Edges) -> Option<Picture> {
        self.drawing.picture(standing, |edge| match self.colours[edge] {
            BLUE => Cell::piece(Player::First, "B"),
            RED => Cell::piece(Player::Second, "R"),
            _ => Cell::new("G"),
        })
    }

    fn cells(&self, _: &Edges, _: Side, edge: &usize) -> Vec<usize> {
        vec![self.drawing.vertex_count() + edge]
    }
}
