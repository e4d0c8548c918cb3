//! A move order that a search learns from its own results, for any game.
//!
//! It sees only the bits that a state hashes. It changes the order of moves and never a value.

mod inputs;
mod net;
mod saved;
mod scorecard;

use std::hash::Hash;
use std::sync::Arc;

use self::inputs::Word;
pub(crate) use self::inputs::{Context, Encoding};
use self::net::{Lesson, Net};
pub(crate) use self::scorecard::Scorecard;
use crate::base::cpu::dispatch;
use crate::base::hash::Random;
use crate::base::limits::{Lease, Ledger};
use crate::base::threshold;

/// How much work goes into learning.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    /// A result is learned with a chance of its nodes in so many: at first, and in the end.
    periods: [u64; 2],
    /// How many kept results are gone over each time.
    replays: usize,
}

impl Pace {
    /// Where a node takes about as long as a lesson.
    pub const QUICK: Pace = Pace { periods: threshold([4, 64], [1, 2]), replays: 1 };
    /// Where it takes far longer.
    pub const THOROUGH: Pace = Pace { periods: [2, 2], replays: 4 };
}

/// Costly results are rare and matter most, so they are kept and gone over again: one for so many
/// that are learned, and so many at most.
const KEPT_PERIOD: u64 = 8;
const KEPT: usize = threshold(1 << 15, 8);
/// How often the moves that a search has given up on are learned.
const GIVEN_UP: usize = 10;

pub(crate) struct Learner {
    encoding: Encoding,
    pace: Pace,
    /// One for the player who needs a win, and one for the player who needs no loss.
    nets: [Net; 2],
    /// The moves in hand.
    states: Vec<Word>,
    contexts: Vec<Context>,
    priorities: Vec<i32>,
    kept_states: Vec<Word>,
    kept: Vec<(Context, Lesson)>,
    results: u64,
    random: Random,
    _lease: Lease,
}

impl Learner {
    /// `None` where memory is short. It starts from the game's own order, more firmly if that `is_hinted`.
    pub fn new(
        encoding: Encoding,
        pace: Pace,
        is_hinted: bool,
        ledger: &Arc<Ledger>,
    ) -> Option<Box<Self>> {
        let width = encoding.width();
        let mut lease = Lease::new(ledger);
        let mut random = Random(0);
        let bytes = 2 * Net::bytes(width) + KEPT * (8 * width + size_of::<(Context, Lesson)>());
        ledger.has_room(4 * bytes).then(|| lease.take(bytes).ok())??;
        let nets =
            [(); 2].map(|()| Net::new(width, if is_hinted { 1.0 } else { 0.1 }, &mut random));
        let (states, contexts, priorities, kept_states, kept) = Default::default();
        Some(Box::new(Learner {
            encoding,
            pace,
            nets,
            states,
            contexts,
            priorities,
            kept_states,
            kept,
            results: 0,
            random,
            _lease: lease,
        }))
    }

    /// Gives another thread's learner, or a new one, these nets.
    pub fn teach(&self, pupil: &mut Option<Box<Learner>>, ledger: &Arc<Ledger>) {
        if pupil.is_none() {
            *pupil = Learner::new(self.encoding.clone(), self.pace, false, ledger);
        }
        pupil.iter_mut().for_each(|pupil| pupil.nets.clone_from(&self.nets));
    }

    /// Takes in this `share` of what a pupil has learned.
    pub fn listen(&mut self, pupil: &Learner, share: f32) {
        self.nets.iter_mut().zip(&pupil.nets).for_each(|(own, other)| own.blend(other, share));
    }

    /// Takes a move in hand, to be ranked or learned.
    #[inline(always)]
    pub fn take(&mut self, state: &impl Hash, context: Context) {
        self.encoding.append(state, &mut self.states);
        self.contexts.push(context);
    }

    /// The priorities of the moves in hand, which are siblings.
    pub fn rank(&mut self) -> &[i32] {
        let Learner { encoding, nets, states, contexts, priorities, .. } = self;
        priorities.clear();
        dispatch(
            #[inline(always)]
            || {
                nets[usize::from(contexts[0].side)].rank(
                    &encoding.reference,
                    states,
                    contexts,
                    priorities,
                )
            },
        );
        states.clear();
        contexts.clear();
        priorities
    }

    /// Whether to learn from a search of so many `nodes`.
    #[inline(always)]
    pub fn wants(&mut self, nodes: u64) -> bool {
        self.results += 1;
        self.random.below(self.period()) < nodes
    }

    /// The first results teach the most.
    #[inline(always)]
    fn period(&self) -> u64 {
        (self.results >> 15).clamp(self.pace.periods[0], self.pace.periods[1])
    }

    /// Learns that the move in hand `refutes` or not, or was given up, after so many `nodes`.
    pub fn learn(&mut self, refutes: Option<bool>, nodes: u64) {
        // The bits of a float are about its logarithm.
        let work = (nodes as f32).to_bits() as f32 / (1 << 23) as f32 - 127.0;
        let (context, lesson) = (self.contexts[0], Lesson { refutes, work });
        if refutes.is_none() {
            (0..GIVEN_UP)
                .for_each(|_| self.train(None, (context, Lesson { work: work + 1.0, ..lesson })));
        } else {
            self.train(None, (context, lesson));
            let period = KEPT_PERIOD * self.period();
            let copies = (nodes / period).isqrt().max((self.random.below(period) < nodes).into());
            (0..copies).for_each(|_| self.keep((context, lesson)));
        }
        for _ in 0..if self.kept.len() > KEPT / 128 { self.pace.replays } else { 0 } {
            let place = self.random.below(self.kept.len() as u64) as usize;
            self.train(Some(place), self.kept[place]);
        }
        self.states.clear();
        self.contexts.clear();
    }

    /// Trains on the state that is `kept` at a place, or else on the one in hand.
    #[inline(never)]
    fn train(&mut self, kept: Option<usize>, (context, lesson): (Context, Lesson)) {
        let reference = &self.encoding.reference;
        let net = &mut self.nets[usize::from(context.side)];
        let state =
            kept.map_or(&self.states[..], |place| &self.kept_states[place * reference.len()..]);
        dispatch(
            #[inline(always)]
            || net.train(reference, state, &context, lesson),
        );
    }

    fn keep(&mut self, example: (Context, Lesson)) {
        if self.kept.len() < KEPT {
            self.kept.push(example);
            return self.kept_states.extend(&self.states);
        }
        let place = self.random.below(KEPT as u64) as usize;
        let width = self.states.len();
        self.kept[place] = example;
        self.kept_states[place * width..][..width].copy_from_slice(&self.states);
    }
}
