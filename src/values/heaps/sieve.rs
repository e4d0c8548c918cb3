//! The next nimber of a heap game, from those of all smaller heaps.
//!
//! In many games a mask sorts the nimbers, by the parity of their masked bits, into a common class
//! and a rare one, and two common ones XOR to a rare one. So a common value can come only from a
//! split with a rare heap in it, and those are few. What is left is to find each smaller rare value
//! among the other splits, which is soon done. Any mask gives the right nimbers; a good one gives
//! them quickly.

use std::sync::Arc;

use crate::Error;
use crate::base::halt::Halt;
use crate::base::limits::{Ledger, Store};
use crate::game::Take;
use crate::values::heaps::HeapRules;

/// The splits that are marked at a time.
const BLOCK: usize = 256;
/// Marking a split costs about as much as comparing this many with one value.
const FEW: usize = 16;
/// Nimbers stay below this, so that their XORs do too.
const SPAN: usize = 1 << 15;

/// No option has this value.
const ABSENT: u8 = 0;
const SEEN: u8 = 1;
/// A split into two common heaps may yet have it.
const OPEN: u8 = 2;

/// Which heaps are common.
#[derive(Clone, Copy, Default)]
struct Classes {
    mask: u16,
    /// Whether odd heaps have the opposite parity in common.
    alternate: bool,
    common: bool,
}

impl Classes {
    #[inline(always)]
    fn parity(self, size: usize, value: u16) -> bool {
        ((value & self.mask).count_ones() & 1 == 1) ^ (self.alternate && size & 1 == 1)
    }
}

pub(super) struct Sieve {
    rules: HeapRules,
    splits: Vec<Take>,
    classes: Classes,
    /// The rare heaps' sizes and nimbers.
    rare: Store<(u32, u16)>,
    /// What is known of each value for the heap at hand.
    marks: Box<[u8; 1 << 16]>,
    /// The marks to start from, for even and for odd heaps. They end past every XOR of nimbers.
    blanks: [Vec<u8>; 2],
    highest: u16,
    next_sorting: usize,
}

impl Sieve {
    pub fn new(rules: &HeapRules, ledger: &Arc<Ledger>) -> Self {
        let mut sieve = Sieve {
            rules: rules.clone(),
            splits: rules.takes.iter().copied().filter(|take| take.splits()).collect(),
            classes: Classes::default(),
            rare: Store::new(ledger),
            marks: Box::new([ABSENT; _]),
            blanks: Default::default(),
            highest: 0,
            next_sorting: 1024,
        };
        sieve.make_blanks();
        sieve
    }

    /// The nimber of the heap that follows those of `values`.
    #[inline(always)]
    pub fn next(&mut self, values: &[u16]) -> Result<u16, Halt> {
        let size = values.len();
        let narrow = u32::try_from(size).map_err(|_| Halt::MEMORY)?;
        if size >= self.next_sorting && !self.splits.is_empty() {
            self.sort(values)?;
        }
        let value = self.mex(values);
        if value > self.highest {
            self.highest = value;
            self.make_blanks();
        }
        if size > 0 && self.classes.parity(size, value) != self.classes.common {
            self.rare.push((narrow, value))?;
        }
        Ok(value)
    }

    #[inline(always)]
    fn mex(&mut self, values: &[u16]) -> u16 {
        let size = values.len();
        let marks = &mut *self.marks;
        let blank = &self.blanks[size & 1];
        marks[..blank.len()].copy_from_slice(blank);

        for (take, rest) in self.rules.takes_from(size as u64) {
            if take.leaves(rest) {
                marks[usize::from(values[rest as usize])] = SEEN;
            }
            if take.splits() {
                mark_rare(marks, values, &self.rare, rest as usize, self.rules.unequal);
            }
        }
        let absent = memchr::memchr(ABSENT, &marks[..blank.len()]).unwrap_or(0);
        // So many of each take's splits, after the first `from`: the smaller heaps and the larger.
        let splits = &self.splits;
        let rules = &self.rules;
        let rows = |from: usize, length: usize| {
            splits.iter().filter_map(move |take| {
                let rest = (size as u64).checked_sub(take.count)?;
                let to = (rules.half(rest) as usize).min(from + length);
                let rest = rest as usize;
                (from < to).then(|| (&values[from + 1..=to], &values[rest - to..rest - from]))
            })
        };
        // While many values are open, mark whatever the splits give.
        let wanted = absent.min(usize::from(self.highest) + 1);
        // Rare heaps are mostly small and their splits are marked, so begin past them.
        let past_rare = self.rare.get(self.rare.len() / 8 * 7).map_or(0, |it| it.0 as usize);
        let mut marked = past_rare.min(size / 4);
        let mut open_before = usize::MAX;
        loop {
            let open =
                marks[..wanted].iter().map(|&mark| u16::from(mark == OPEN)).sum::<u16>().into();
            if open <= FEW || open == open_before {
                break;
            }
            for (small, large) in rows(marked, BLOCK) {
                mark_all(marks, small, large);
            }
            marked += BLOCK;
            open_before = open;
        }
        // Then look for each of the rest. The takes go in turns, since some lack some values.
        let mut mex = absent;
        'values: for value in memchr::memchr_iter(OPEN, &marks[..absent]) {
            let mut from = if self.rare.is_empty() { marked } else { 0 };
            while 2 * from < size {
                let length = from + 4 * BLOCK;
                for (small, large) in rows(from, length) {
                    if occurs(value as u16, small, large) {
                        continue 'values;
                    }
                }
                from += length;
            }
            mex = value;
            break;
        }

        mex as u16
    }

    #[cold]
    fn make_blanks(&mut self) {
        if usize::from(self.highest) >= SPAN {
            Error::unsupported(format!("a heap's nimber has reached the limit of {SPAN}")).raise();
        }
        let span = (usize::from(self.highest) + 1).next_power_of_two();
        self.blanks = [0, 1].map(|size| {
            // Where the classes alternate, all the takes that split leave rests of one parity.
            let rest = self.splits.first().map(|take| size + (take.count & 1) as usize);
            let open = |value| rest.is_some_and(|rest| !self.classes.parity(rest, value as u16));
            (0..=span).map(|it| if it < span && open(it) { OPEN } else { ABSENT }).collect()
        });
    }

    /// Picks the classes that leave fewest heaps rare, by a Walsh-Hadamard transform of the
    /// counts of each value at even and at odd heaps.
    #[cold]
    fn sort(&mut self, values: &[u16]) -> Result<(), Halt> {
        self.next_sorting = values.len() + values.len() / 2;
        let mut surplus = vec![0_i64; 2 * (self.blanks[0].len() - 1)];
        for (size, &value) in values.iter().enumerate().skip(1) {
            surplus[2 * usize::from(value) + (size & 1)] += 1;
        }
        for bit in (0..surplus.len().ilog2()).map(|bit| 1 << bit) {
            for low in (0..surplus.len()).filter(|place| place & bit == 0) {
                let (a, b) = (surplus[low], surplus[low | bit]);
                (surplus[low], surplus[low | bit]) = (a + b, a - b);
            }
        }
        let odd_take = self.splits[0].count & 1 == 1;
        let may_alternate = self.splits.iter().all(|take| (take.count & 1 == 1) == odd_take);
        let choices =
            surplus.iter().enumerate().filter(|(place, _)| may_alternate || place & 1 == 0);
        let choices = choices.map(|(place, &even_over_odd)| {
            let alternate = place & 1 == 1;
            let classes =
                Classes { mask: (place / 2) as u16, alternate, common: !(alternate && odd_take) };
            let rare_over_common = if classes.common { even_over_odd } else { -even_over_odd };
            ((values.len() as i64 + rare_over_common) as usize / 2, classes)
        });
        // With many rare heaps it is quicker to compare all the splits.
        let best = choices.min_by_key(|it| it.0).filter(|it| it.0 < values.len() / 32);
        self.classes = best.map_or_else(Classes::default, |it| it.1);
        self.make_blanks();
        self.rare.clear();
        let heaps = (0..).zip(values.iter().copied()).skip(1);
        let mut rare = heaps.filter(|&(size, value)| {
            self.classes.parity(size as usize, value) != self.classes.common
        });
        rare.try_for_each(|heap| self.rare.push(heap))
    }
}

/// Marks the splits of `rest` that have a rare heap.
#[inline(always)]
fn mark_rare(
    marks: &mut [u8; 1 << 16],
    values: &[u16],
    rare: &[(u32, u16)],
    rest: usize,
    unequal: bool,
) {
    let smaller = rare.len() - rare.iter().rev().take_while(|it| it.0 as usize >= rest).count();
    let zero = marks[0];
    let partners = &values[..rest];
    let xor = |(size, value): (u32, u16)| value ^ partners[rest.wrapping_sub(size as usize)];
    let (eights, others) = rare[..smaller].as_chunks::<8>();
    for eight in eights {
        for &heap in eight {
            marks[usize::from(xor(heap))] = SEEN;
        }
    }
    others.iter().for_each(|&heap| marks[usize::from(xor(heap))] = SEEN);
    // A split into equal heaps has marked 0, perhaps against the rules.
    if unequal
        && rest.is_multiple_of(2)
        && rare.binary_search_by_key(&(rest / 2), |it| it.0 as usize).is_ok()
    {
        let twin = |&(size, value): &(u32, u16)| {
            2 * size as usize != rest && value == values[rest - size as usize]
        };
        marks[0] = if rare[..smaller].iter().any(twin) { SEEN } else { zero };
    }
}

/// Marks the XOR of each heap of `small` and its partner, from the other end of `large`.
#[inline(always)]
fn mark_all(marks: &mut [u8; 1 << 16], small: &[u16], large: &[u16]) {
    let (small_chunks, small_rest) = small.as_chunks::<16>();
    let (large_rest, large_chunks) = large.as_rchunks::<16>();
    for (a, b) in small_chunks.iter().zip(large_chunks.iter().rev()) {
        (0..16).for_each(|lane| marks[usize::from(a[lane] ^ b[15 - lane])] = SEEN);
    }
    small_rest
        .iter()
        .zip(large_rest.iter().rev())
        .for_each(|(a, b)| marks[usize::from(a ^ b)] = SEEN);
}

/// Whether a heap of `small` and its partner, from the other end of `large`, XOR to `value`.
#[inline(always)]
fn occurs(value: u16, small: &[u16], large: &[u16]) -> bool {
    const LANES: usize = 128;
    let (small_chunks, small_rest) = small.as_chunks::<LANES>();
    let (large_rest, large_chunks) = large.as_rchunks::<LANES>();
    for (a, b) in small_chunks.iter().zip(large_chunks.iter().rev()) {
        if (0..LANES).fold(false, |any, lane| any | (a[lane] ^ b[LANES - 1 - lane] == value)) {
            return true;
        }
    }
    small_rest.iter().zip(large_rest.iter().rev()).fold(false, |any, (a, b)| any | (a ^ b == value))
}
