//! Move ordering that is learned, for games that give none.
//!
//! A move is known only by its place in its list and by that list's length. Counting every
//! refutation would favour whatever is tried last, when only the forced reply is left. So now and
//! then a move is tried first at random, and only those trials count. They grow rarer as the
//! evidence grows, and the game's own order holds until the evidence is against it.

const PLACES: usize = 32;
/// How many trials the game's own order counts for.
const PRIOR: u32 = 64;
const ALWAYS: u32 = 1 << 16;

/// A move that is being tried first, by its list's length and its place.
#[derive(Clone, Copy)]
pub(super) struct Trial(u8, u8);

#[derive(Clone, Copy)]
struct Record {
    /// How often the move refutes, out of `ALWAYS`.
    rate: u32,
    trials: u32,
}

pub(super) struct History {
    records: Box<[[Record; PLACES]; PLACES]>,
    trials: u32,
    until_trial: u32,
}

impl History {
    pub fn new() -> Self {
        let records = [Record { rate: ALWAYS / 2, trials: PRIOR }; PLACES];
        History { records: Box::new([records; PLACES]), trials: 0, until_trial: PRIOR }
    }

    #[inline(always)]
    pub fn merit(&self, length: u32, place: u32) -> i32 {
        // A long list keeps its order beyond the places that are tracked.
        let record = self.records[length as usize % PLACES].get(place as usize);
        record.map_or(i32::MIN + 1, |record| record.rate as i32 - 1000 * place as i32)
    }

    /// Which of `choices` moves to try first, if it is time for a trial.
    #[inline(always)]
    pub fn draw(&mut self, choices: usize) -> Option<usize> {
        self.until_trial -= 1;
        if self.until_trial > 0 {
            return None;
        }
        self.trials = self.trials.wrapping_add(1);
        self.until_trial = 16 + (self.trials / 16).min(4096);
        Some((self.trials.wrapping_mul(0x9e37_79b9) >> 16) as usize % choices)
    }

    pub fn record(&mut self, Trial(length, place): Trial, refuted: bool) {
        let Record { rate, trials } = &mut self.records[usize::from(length)][usize::from(place)];
        *trials = (*trials + 1).min(1024);
        *rate = (*rate * (*trials - 1) + if refuted { ALWAYS } else { 0 }) / *trials;
    }
}

impl Trial {
    #[inline(always)]
    pub fn new(length: u32, place: u32) -> Option<Self> {
        (place < PLACES as u32).then_some(Trial((length as usize % PLACES) as u8, place as u8))
    }
}
