//! The slices of a board game. Each has the positions with one count in each plane and one
//! *rest*: the turn, how the game stands, and the counters.

use std::sync::OnceLock;

use hashbrown::HashMap;

use super::super::bytecode::Bytecode;
use super::super::description::{Description, Status};
use super::super::expr::{NONE, Node};
use super::super::facts::Facts;
use super::super::facts::symmetry::{ColourSwap, Permutation};
use super::super::key::ByteImages;
use super::super::machine::Register;
use super::super::rule::Rule;
use super::super::state::{THREAT, Word};
use super::columns::PLANES;
use super::index::{Digits, Indexer, Planes, SWAPPED};
use super::undo::Undos;
use crate::base::hash::mix;
use crate::engine::model::{Change, Merit, Settings, SliceKind, SliceName};

/// The fewest indices of a slice whose empty planes are compiled out of the rules.
const WORTH_COMPILING: u64 = 1 << 12;

pub(super) struct BoardSlices<W> {
    pub code: Bytecode<W>,
    game: Description,
    facts: Facts,
    /// The rules compiled again for positions that lack some planes, by a bit for each of those.
    variants: HashMap<u32, OnceLock<Bytecode<W>>>,
    pub cells: usize,
    pub is_piece: Vec<bool>,
    /// The bits of each count in a name. The first plane's are the lowest, and the rest lies above 64.
    pub count_bits: u32,
    /// The bits of the rest that count. A threat does only where it tells the value.
    pub rest_mask: u64,
    /// The best that a move can be worth, and what it is worth to have none.
    pub best: Merit,
    pub stuck: Merit,
    /// Whether a move can stay in a slice, or lead back to one.
    pub needs_effects: bool,
    symmetries: Vec<Permutation>,
    /// If colours are folded: how they are swapped, and the way back for the cells.
    pub swap: Option<(ColourSwap, ByteImages<W>)>,
    pub indexer: Indexer<W>,
    pub slices: Vec<BoardSlice<W>>,
    /// For each name of a position, its slice and the view that sees it there.
    pub numbers: HashMap<SliceName, (u32, usize)>,
}

pub(super) struct BoardSlice<W> {
    pub rest: u64,
    /// Its empty planes, if it is large enough for code of its own.
    empty: u32,
    pub digits: Digits<W>,
    /// By view.
    pub undos: [Undos<W>; 2],
}

impl<W: Word> BoardSlices<W> {
    /// `None` if a name or a merit would not fit its word.
    pub fn new(
        mut game: Description,
        facts: Facts,
        settings: Settings,
        swap: Option<ColourSwap>,
    ) -> Option<Self> {
        let cells = game.equipment.points.len();
        let is_piece: Vec<_> = game.equipment.planes.iter().map(|it| it.mark.is_some()).collect();
        let count_bits = (u64::BITS / is_piece.len().max(1) as u32).min(8);
        let largest = game.largest_value();
        (cells >> count_bits == 0 && largest <= Merit::LARGEST_VALUE && !is_piece.is_empty())
            .then_some(())?;
        let code = Bytecode::new(&mut game, &facts);
        let symmetries = if settings.symmetry { facts.symmetries.clone() } else { Vec::new() };
        let back = |swap: &ColourSwap| {
            let mut back = vec![0; cells];
            swap.cells.iter().enumerate().for_each(|(from, &to)| back[to] = from);
            ByteImages::new(&back)
        };
        Some(BoardSlices {
            indexer: Indexer::new(cells, is_piece.clone(), &symmetries, swap.as_ref()),
            swap: swap.map(|swap| (back(&swap), swap)).map(|(back, swap)| (swap, back)),
            rest_mask: if largest == 1 { u64::MAX } else { !THREAT },
            best: Merit::ending(-largest).before(false),
            stuck: Merit::ending(if settings.misere { 1 } else { -1 }),
            needs_effects: !facts.progress.adds_one,
            slices: Vec::new(),
            numbers: HashMap::new(),
            variants: HashMap::new(),
            game,
            facts,
            code,
            cells,
            is_piece,
            count_bits,
            symmetries,
        })
    }

    /// What every position with this `rest` is worth, if that tells.
    #[inline(always)]
    pub fn merit(&self, rest: u64) -> Option<Merit> {
        match self.code.fields.status_in(rest) {
            Status::Open => (rest & THREAT != 0).then_some(self.best),
            Status::Lost => Some(Merit::ending(-1)),
            Status::Won => Some(Merit::ending(1)),
            Status::Drawn => Some(Merit::DRAW),
            Status::Scored => None,
        }
    }

    fn counts(&self, name: SliceName) -> Vec<usize> {
        let count =
            |plane: u32| (name >> (plane * self.count_bits)) as usize % (1 << self.count_bits);
        (0..self.is_piece.len() as u32).map(count).collect()
    }

    fn name_of(&self, counts: impl Iterator<Item = usize>, rest: u64) -> SliceName {
        let counts =
            (0..).zip(counts).map(|(plane, count)| (count as u128) << (plane * self.count_bits));
        counts.sum::<u128>() | u128::from(rest & self.rest_mask) << 64
    }

    /// A position's own name, before any swap.
    pub fn name(&self, planes: &Planes<W>, rest: u64) -> SliceName {
        self.name_of(planes[..self.is_piece.len()].iter().map(|it| it.count() as usize), rest)
    }

    /// The name with the colours swapped.
    fn twin(&self, name: SliceName) -> Option<SliceName> {
        let (swap, _) = self.swap.as_ref()?;
        let counts = self.counts(name);
        let own = (name >> 64) as u64;
        let fields = &self.code.fields.counters;
        let mut rest = own ^ 1;
        for (&(lowest, mask), &other) in fields.iter().zip(&swap.counters) {
            rest = rest & !(mask << lowest) | (own >> fields[other].0 & mask) << lowest;
        }
        Some(self.name_of(swap.planes.iter().map(|&it| counts[it]), rest))
    }

    /// The name of the slice that has the positions of this name. With colours folded, X is to move there.
    pub fn folded(&self, name: SliceName) -> SliceName {
        if name >> 64 & 1 == 1 { self.twin(name).unwrap_or(name) } else { name }
    }

    pub fn kind(&self, name: SliceName) -> Option<SliceKind> {
        let rest = (name >> 64) as u64;
        Some(SliceKind {
            size: self.indexer.size(&self.counts(name))?,
            merit: self.merit(rest),
            is_over: self.code.fields.status_in(rest) != Status::Open,
            stored_as: name & !(u128::from(THREAT) << 64),
        })
    }

    pub fn add(&mut self, name: SliceName) -> u32 {
        let number = self.slices.len() as u32;
        let counts = self.counts(name);
        let digits = self.indexer.digits(&counts);
        let is_large = self.indexer.size(&counts) >= Some(WORTH_COMPILING);
        let empty = (0..)
            .zip(counts)
            .map(|(plane, count)| u32::from(count == 0 && is_large) << plane)
            .sum();
        self.variants.entry(empty).or_default();
        self.slices.push(BoardSlice {
            rest: (name >> 64) as u64,
            empty,
            digits,
            undos: Default::default(),
        });
        self.numbers.extend(self.twin(name).map(|twin| (twin, (number, SWAPPED))));
        self.numbers.insert(name, (number, 0));
        number
    }

    /// The code for a slice's moves, and the planes that it takes to be empty.
    pub fn code_for(&self, slice: u32) -> (&Bytecode<W>, u32) {
        let empty = self.slices[slice as usize].empty;
        let compile = || {
            let mut game = self.game.clone();
            let rules = game.sides.iter_mut().flat_map(|side| &mut side.rules);
            game.exprs.rewrite(rules.flat_map(Rule::roots).collect(), |exprs, node| match node {
                Node::Plane(plane) if empty >> plane & 1 == 1 => NONE,
                other => exprs.add(other),
            });
            let mut code = Bytecode::new(&mut game, &self.facts);
            let is_empty = |register: Register| {
                (PLANES..PLANES + code.planes).contains(&register)
                    && empty >> (register - PLANES) & 1 == 1
            };
            let rules = code.sides.iter_mut().flat_map(|side| &mut side.rules);
            rules.for_each(|rule| rule.carried.retain(|&it| !is_empty(it)));
            code
        };
        (if empty == 0 { &self.code } else { self.variants[&empty].get_or_init(compile) }, empty)
    }

    pub fn prepare_to_undo(&mut self, changes: &[(u32, Change)]) {
        let view = |it: &(u32, Change)| usize::from(self.swap.is_some() && !it.1.again);
        let mut changes = changes.to_vec();
        changes.sort_unstable_by_key(|it| (it.1.slice, view(it)));
        for same in changes.chunk_by(|a, b| (a.1.slice, view(a)) == (b.1.slice, view(b))) {
            let undos = Undos::new(same, &self.is_piece, self.cells, &self.symmetries);
            self.slices[same[0].1.slice as usize].undos[view(&same[0])] = undos;
        }
    }

    pub fn signature(&self) -> u64 {
        let swap = self.swap.as_ref().map(|it| &it.0);
        let text = format!(
            "{:?}",
            (&self.code.sides, &self.code.constants, &self.symmetries, swap, self.stuck)
        );
        text.bytes().fold(0, |hash, byte| mix(hash ^ u64::from(byte)))
    }
}
