//! One hidden layer that predicts whether a move refutes, and the work that it takes to show that.
//!
//! The loops are over fixed arrays, which the compiler turns into vector instructions. Sums are taken
//! in a fixed order and nothing calls the system's mathematics, so every processor gets the same bits.

use super::inputs::{Context, Word};
use crate::base::hash::Random;

const HIDDEN: usize = 128;
const LANES: usize = 16;
/// The size of a step of gradient descent, and how much of it the prediction of work gets.
const RATE: f32 = 0.007;
const WORK_RATE: f32 = 0.6;
/// How much twice the work counts against a move, beside the logarithm of its chance.
const COST: f32 = 0.8;

/// The rows that come before those of a state's bits.
const QUESTIONS: usize = 0;
const REPLIES: usize = 128;
const BITS: usize = REPLIES + Context::REPLIES;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([f32; HIDDEN]);

impl Row {
    #[inline(always)]
    fn add(&mut self, row: &Row, times: f32) {
        for (own, other) in self.0.iter_mut().zip(&row.0) {
            *own += times * other;
        }
    }
}

#[derive(Clone)]
pub(super) struct Net {
    /// What each input adds to the hidden layer.
    rows: Vec<Row>,
    bias: Row,
    /// From the hidden layer to the odds of refuting, and to the logarithm of the work.
    heads: [Row; 2],
    /// What the replies, and the move's rank in the game's own order, add to those directly.
    by_replies: [[f32; 2]; Context::REPLIES],
    by_rank: [[f32; 2]; Context::RANKS],
}

/// What a search has shown about a move.
#[derive(Clone, Copy)]
pub(super) struct Lesson {
    /// `None` if the search was given up.
    pub refutes: Option<bool>,
    /// The logarithm of its nodes.
    pub work: f32,
}

impl Net {
    pub fn bytes(width: usize) -> usize {
        (BITS + 64 * width) * size_of::<Row>()
    }

    pub fn weights(&mut self) -> impl Iterator<Item = &mut f32> {
        let rows = self.rows.iter_mut().chain([&mut self.bias]).chain(&mut self.heads);
        let direct = self.by_replies.iter_mut().chain(&mut self.by_rank).flatten();
        rows.flat_map(|row| &mut row.0).chain(direct)
    }

    /// At first it prefers the game's own order by `trust` for each rank.
    pub fn new(width: usize, trust: f32, random: &mut Random) -> Self {
        let mut row = |size: f32| {
            Row(std::array::from_fn(|_| size * (random.below(2001) as f32 / 1000.0 - 1.0)))
        };
        let mut rows = vec![Row([0.0; HIDDEN]); BITS];
        rows.extend((0..64 * width).map(|_| row(0.12)));
        Net {
            rows,
            bias: Row([0.1; HIDDEN]),
            heads: [row(0.1), row(0.1)],
            by_replies: [[0.0; 2]; Context::REPLIES],
            by_rank: std::array::from_fn(|rank| [-trust * rank as f32, 0.0]),
        }
    }

    /// Gives each of some sibling states its priority. They differ little, so each starts from the
    /// hidden layer of what most have in common.
    #[inline(always)]
    pub fn rank(
        &self,
        reference: &[u64],
        states: &[Word],
        contexts: &[Context],
        priorities: &mut Vec<i32>,
    ) {
        let width = reference.len();
        let word = |state: usize, place: usize| {
            u64::from_le_bytes(states[state.min(contexts.len() - 1) * width + place])
                ^ reference[place]
        };
        let common = |place| {
            let [a, b, c] = [0, 1, 2].map(|state| word(state, place));
            (a & b) | (c & (a | b))
        };
        let (mut shared, question) = (self.bias, contexts[0].question);
        shared.add(&self.rows[QUESTIONS + usize::from(question)], 1.0);
        for place in 0..width {
            bits(common(place))
                .for_each(|bit| shared.add(&self.rows[BITS + 64 * place + bit], 1.0));
        }
        for (state, context) in contexts.iter().enumerate() {
            let mut hidden = shared;
            for place in 0..width {
                let own = word(state, place);
                for bit in bits(own ^ common(place)) {
                    let sign = (own >> bit & 1) as f32 * 2.0 - 1.0;
                    hidden.add(&self.rows[BITS + 64 * place + bit], sign);
                }
            }
            if context.question != question {
                hidden.add(&self.rows[QUESTIONS + usize::from(question)], -1.0);
                hidden.add(&self.rows[QUESTIONS + usize::from(context.question)], 1.0);
            }
            if context.replies != 0 {
                hidden.add(&self.rows[REPLIES + usize::from(context.replies)], 1.0);
            }
            let [odds, work] = self.predict(&hidden, context);
            // About the logarithm of the chance.
            let chance = odds.min(0.0) - 0.69 / (1.0 + 0.7 * odds.abs() + 0.4 * odds * odds);
            priorities.push(((chance - COST * work) * 65536.0) as i32);
        }
    }

    #[inline(always)]
    fn predict(&self, hidden: &Row, context: &Context) -> [f32; 2] {
        let mut sums = [[0.0; LANES]; 2];
        for (part, hidden) in hidden.0.as_chunks::<LANES>().0.iter().enumerate() {
            for (sums, head) in sums.iter_mut().zip(&self.heads) {
                for lane in 0..LANES {
                    sums[lane] += positive(hidden[lane]) * head.0[part * LANES + lane];
                }
            }
        }
        let direct = [
            self.by_replies[usize::from(context.replies)],
            self.by_rank[usize::from(context.rank)],
        ];
        [total(sums[0]) + direct[0][0] + direct[1][0], total(sums[1]) + direct[0][1] + direct[1][1]]
    }

    /// One step of gradient descent.
    #[inline(always)]
    pub fn train(&mut self, reference: &[u64], state: &[Word], context: &Context, lesson: Lesson) {
        let mut hidden = self.bias;
        each_input(
            reference,
            state,
            context,
            #[inline(always)]
            |row| hidden.add(&self.rows[row], 1.0),
        );
        let [odds, work] = self.predict(&hidden, context);
        let excess = (work - lesson.work).clamp(-2.0, 2.0) * WORK_RATE;
        let errors = match lesson.refutes {
            Some(true) => [chance(odds) - 1.0, excess],
            Some(false) => [chance(odds), 0.0],
            // It would have taken more.
            None => [0.0, excess.min(0.0)],
        };
        let steps = errors.map(|error| -RATE * error);
        let mut change = Row([0.0; HIDDEN]);
        for unit in 0..HIDDEN {
            let back = steps[0] * self.heads[0].0[unit] + steps[1] * self.heads[1].0[unit];
            change.0[unit] = if hidden.0[unit] > 0.0 { back } else { 0.0 };
            hidden.0[unit] = positive(hidden.0[unit]);
        }
        for (output, step) in steps.into_iter().enumerate() {
            self.heads[output].add(&hidden, step);
            self.by_replies[usize::from(context.replies)][output] += step;
            self.by_rank[usize::from(context.rank)][output] += step;
        }
        self.bias.add(&change, 1.0);
        each_input(
            reference,
            state,
            context,
            #[inline(always)]
            |row| self.rows[row].add(&change, 1.0),
        );
    }

    /// Moves each weight towards `other`'s, by this `share` of the way.
    pub fn blend(&mut self, other: &Net, share: f32) {
        let own = self
            .rows
            .iter_mut()
            .chain([&mut self.bias])
            .chain(&mut self.heads)
            .flat_map(|row| &mut row.0);
        let own =
            own.chain(self.by_replies.as_flattened_mut()).chain(self.by_rank.as_flattened_mut());
        let others =
            other.rows.iter().chain([&other.bias]).chain(&other.heads).flat_map(|row| &row.0);
        let others =
            others.chain(other.by_replies.as_flattened()).chain(other.by_rank.as_flattened());
        own.zip(others).for_each(|(own, other)| *own += share * (other - *own));
    }
}

#[inline(always)]
fn each_input(reference: &[u64], state: &[Word], context: &Context, mut visit: impl FnMut(usize)) {
    visit(QUESTIONS + usize::from(context.question));
    if context.replies != 0 {
        visit(REPLIES + usize::from(context.replies));
    }
    for (place, (word, reference)) in state.iter().zip(reference).enumerate() {
        for bit in bits(u64::from_le_bytes(*word) ^ reference) {
            visit(BITS + 64 * place + bit);
        }
    }
}

#[inline(always)]
fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

#[inline(always)]
fn positive(number: f32) -> f32 {
    if number > 0.0 { number } else { 0.0 }
}

#[inline(always)]
fn total(lanes: [f32; LANES]) -> f32 {
    let eight: [f32; 8] = std::array::from_fn(|lane| lanes[lane] + lanes[lane + 8]);
    let four: [f32; 4] = std::array::from_fn(|lane| eight[lane] + eight[lane + 4]);
    (four[0] + four[2]) + (four[1] + four[3])
}

/// The logistic function, with (1 + x/64)⁶⁴ for the exponential.
#[inline(always)]
fn chance(odds: f32) -> f32 {
    let against = (0..6).fold(1.0 - odds.clamp(-16.0, 16.0) / 64.0, |power, _| power * power);
    1.0 / (1.0 + against)
}
