//! A small machine that works on several moves at once, one in each lane of its registers.
//!
//! So the cost of choosing an instruction is shared, and the lanes fill a vector register.

use super::scratch::Lanes;
use super::state::Word;

impl<W: Word, const N: usize> Lanes<W, N> {
    const USED: usize = if N == 8 { W::LANES } else { N };

    #[inline(always)]
    pub fn new(lane: impl Fn(usize) -> W) -> Self {
        let mut lanes = Lanes::default();
        for place in 0..Self::USED {
            lanes.0[place] = lane(place);
        }
        lanes
    }

    #[inline(always)]
    fn map(self, change: impl Fn(W) -> W) -> Self {
        Lanes::new(|lane| change(self.0[lane]))
    }

    #[inline(always)]
    fn zip(self, other: Self, join: impl Fn(W, W) -> W) -> Self {
        Lanes::new(|lane| join(self.0[lane], other.0[lane]))
    }

    /// A bit for each lane that is not empty.
    #[inline(always)]
    pub fn occupied(&self) -> u32 {
        Self::mask(|lane| !self.0[lane].is_empty())
    }

    /// A bit for each lane that passes a test. Bytes of eight become one instruction each.
    #[inline(always)]
    pub fn mask(test: impl Fn(usize) -> bool) -> u32 {
        let mut bytes = [0; 4];
        for (byte, first) in bytes.iter_mut().zip((0..Self::USED).step_by(8)) {
            for bit in 0..Self::USED.min(8) {
                *byte |= u8::from(test(first + bit)) << bit;
            }
            if N > 8 {
                *byte = std::hint::black_box(*byte);
            }
        }
        u32::from_le_bytes(bytes)
    }
}

pub(super) type Register = usize;

/// The register with each lane's choices, a byte for each.
pub(super) const CHOICES: Register = 0;

/// The steps of a relation that go the same way: to these `targets`, from so many bits before them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Link<W> {
    pub targets: W,
    pub by: u32,
}

/// Patterns of one shape: the first cell of each, and how far the others are from it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape<W> {
    pub anchors: W,
    pub offsets: Box<[u32]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operation<W> {
    Chosen(u32),
    And(Register, Register),
    AndNot(Register, Register),
    Or(Register, Register),
    /// The first, and what the other two share.
    OrAnd(Register, Register, Register),
    Meets(Register, Register),
    Shift(Register, Box<[Link<W>]>),
    Spread(Register, Register, Box<[Link<W>]>),
    /// A spread in a straight line, which doubles its reach in each of so many rounds.
    Ray(Register, Register, Link<W>, u32),
    Patterns(Register, Box<[Shape<W>]>),
    /// The first cells alone of the patterns that are there.
    Anchors(Register, Box<[Shape<W>]>),
    Gaps(Register, Box<[Shape<W>]>),
    First(Register),
    Count(Register),
    Add(Register, Register),
    Multiply(Register, Register),
    Less(Register, Register),
    Select(Register, Register, Register),
}

impl<W> Operation<W> {
    pub fn operands(&self) -> Vec<Register> {
        use Operation::*;
        match *self {
            Chosen(_) => vec![CHOICES],
            Shift(a, _) | Patterns(a, _) | Anchors(a, _) | Gaps(a, _) | First(a) | Count(a) => {
                vec![a]
            }
            And(a, b) | AndNot(a, b) | Or(a, b) | Meets(a, b) | Spread(a, b, _) | Ray(a, b, ..) => {
                vec![a, b]
            }
            Add(a, b) | Multiply(a, b) | Less(a, b) => vec![a, b],
            OrAnd(a, b, c) | Select(a, b, c) => vec![a, b, c],
        }
    }
}

/// Operations, each with the register for its result.
pub(super) type Program<W> = Box<[(Register, Operation<W>)]>;

#[inline(always)]
fn shift<W: Word, const N: usize>(cells: Lanes<W, N>, links: &[Link<W>]) -> Lanes<W, N> {
    let mut all = Lanes::default();
    for &Link { targets, by } in links {
        all = all.zip(cells, |all, cells| all | cells.rotate(by) & targets);
    }
    all
}

#[inline(always)]
fn anchors<W: Word, const N: usize>(cells: Lanes<W, N>, shape: &Shape<W>) -> Lanes<W, N> {
    let mut found = cells.map(|cells| cells & shape.anchors);
    for offset in &shape.offsets {
        found = found.zip(cells, |found, cells| found & cells.rotate(offset.wrapping_neg()));
    }
    found
}

/// `all` has every cell of the board. It is what a condition that holds comes to.
#[inline(always)]
pub(super) fn run<W: Word, const N: usize>(
    program: &Program<W>,
    registers: &mut [Lanes<W, N>],
    all: W,
) {
    let condition = |holds: bool| if holds { all } else { W::default() };
    for (result, operation) in program {
        let at = |register: &Register| registers[*register];
        // The commonest operations store their own results, which spares wide lanes a copy through the stack.
        macro_rules! store {
            ($lanes:expr) => {{
                registers[*result] = $lanes;
                continue;
            }};
        }
        registers[*result] = match operation {
            Operation::Chosen(choice) => {
                store!(at(&CHOICES).map(|choices| W::bit((choices.number() >> (8 * choice)) as u8)))
            }
            Operation::And(a, b) => store!(at(a).zip(at(b), |a, b| a & b)),
            Operation::AndNot(a, b) => store!(at(a).zip(at(b), |a, b| a & !b)),
            Operation::Or(a, b) => store!(at(a).zip(at(b), |a, b| a | b)),
            Operation::OrAnd(a, b, c) => {
                store!(at(a).zip(at(b).zip(at(c), |b, c| b & c), |a, b| a | b))
            }
            Operation::Meets(a, b) => {
                store!(at(a).zip(at(b), |a, b| condition(!(a & b).is_empty())))
            }
            Operation::Shift(a, links) => store!(shift(at(a), links)),
            Operation::Spread(seed, through, links) => {
                let mut reached = at(seed);
                let through = at(through);
                loop {
                    let open = through.zip(reached, |through, reached| through & !reached);
                    let new = shift(reached, links).zip(open, |next, open| next & open);
                    if new.0.iter().fold(W::default(), |any, &lane| any | lane).is_empty() {
                        break reached;
                    }
                    reached = reached.zip(new, |a, b| a | b);
                }
            }
            Operation::Ray(seed, through, link, rounds) => {
                let mut reached = at(seed);
                let mut open = at(through).map(|it| it & link.targets);
                for round in 0..*rounds {
                    let by = link.by << round;
                    reached =
                        reached.zip(open, |reached, open| reached | open & reached.rotate(by));
                    open = open.map(|open| open & open.rotate(by));
                }
                reached
            }
            Operation::Patterns(a, shapes) => {
                let mut cells = Lanes::default();
                for shape in shapes {
                    let found = anchors(at(a), shape);
                    cells = cells.zip(found, |cells, found| cells | found);
                    for &offset in &shape.offsets {
                        cells = cells.zip(found, |cells, found| cells | found.rotate(offset));
                    }
                }
                store!(cells)
            }
            Operation::Anchors(a, shapes) => {
                let mut cells = Lanes::default();
                for shape in shapes {
                    cells = cells.zip(anchors(at(a), shape), |cells, found| cells | found);
                }
                store!(cells)
            }
            Operation::Gaps(a, shapes) => {
                let own = at(a);
                let mut cells = Lanes::default();
                for shape in shapes {
                    // The patterns that lack no cell so far, and those that lack one at most.
                    let mut nearly = Lanes::new(|_| shape.anchors);
                    let mut whole = nearly.zip(own, |anchors, own| anchors & own);
                    for offset in &shape.offsets {
                        let has = own.map(|own| own.rotate(offset.wrapping_neg()));
                        nearly = whole.zip(nearly.zip(has, |a, b| a & b), |a, b| a | b);
                        whole = whole.zip(has, |a, b| a & b);
                    }
                    cells = cells.zip(nearly, |cells, found| cells | found);
                    for &offset in &shape.offsets {
                        cells = cells.zip(nearly, |cells, found| cells | found.rotate(offset));
                    }
                }
                cells.zip(own, |cells, own| cells & !own)
            }
            Operation::First(a) => at(a).map(|it| it & !it.without_first()),
            Operation::Count(a) => at(a).map(|it| W::from_number(it.count().into())),
            // A lane that holds no legal move may overflow.
            Operation::Add(a, b) => {
                at(a).zip(at(b), |a, b| W::from_number(a.number().wrapping_add(b.number())))
            }
            Operation::Multiply(a, b) => {
                at(a).zip(at(b), |a, b| W::from_number(a.number().wrapping_mul(b.number())))
            }
            Operation::Less(a, b) => at(a).zip(at(b), |a, b| condition(a.number() < b.number())),
            Operation::Select(holds, a, b) => {
                let holds = at(holds);
                let a = at(a);
                let b = at(b);
                store!(Lanes::new(|lane| if holds.0[lane].is_empty() {
                    b.0[lane]
                } else {
                    a.0[lane]
                }))
            }
        };
    }
}
