//! Nimbers of positions that fall into parts, on a stack of its own.
//!
//! A small game gets the whole mex of every part. A large one is asked "is the nimber k?" (Lemoine
//! and Viennot): one option of nimber k says no, and the others need not be looked at. Of an
//! option's parts, only the largest is asked so, once the nimbers of the others are known.

use std::sync::Arc;

use crate::base::halt::Halt;
use crate::base::limits::{Budget, Ledger, Store, heap_bytes};
use crate::base::threshold;
use crate::engine::kernel::cycle::CycleGuard;
use crate::engine::kernel::rules::{Native, tuned};
use crate::engine::model::Rules;
use crate::engine::table::{Fact, Facts};
use crate::{Game, Nimber};

/// The moves that one question may play before the search starts to prune.
const SMALL_GAME: u64 = threshold(1 << 15, 8);
/// The most options that are put in order; their sizes take a look at each one's moves.
const MOST_ORDERED: usize = 256;
/// How many options are on their way to the cache while an earlier one is looked up.
const READ_AHEAD: usize = 3;
/// In place of a value: the nimber itself is wanted.
const ANY: Nimber = Nimber::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Approach {
    WholeAtFirst,
    Pruned,
    /// Pruning was refused, or came back to the same parts too often, as it does where nimbers
    /// are large.
    Whole,
}

struct Part<S> {
    state: S,
    tag: u64,
    /// The nimbers that it was known not to have when it was looked up.
    excluded: u64,
}

/// An option: a nimber, plus the parts from `first` to `end`, which are unsolved.
#[derive(Clone, Copy)]
struct PartSum {
    known: Nimber,
    first: u32,
    end: u32,
    /// A guess at the work that it takes.
    cost: u64,
}

/// The question whether a part has the nimber `asked`. Its options are the sums from `first` on.
#[derive(Clone, Copy)]
struct Frame {
    part: u32,
    first: u32,
    next: u32,
    /// How many parts and values there were before it.
    parts: u32,
    values: u32,
    asked: Nimber,
    /// The nimber that is being sought among the options. With `ANY`, all of theirs are.
    sought: Nimber,
    /// The small nimbers that options are known to have.
    seen: u64,
}

enum Next {
    /// Whether this part has this nimber.
    Ask(u32, Nimber),
    Answer(Fact),
}

pub(crate) struct PartNimbers<G: Game> {
    pub facts: Facts<G>,
    parts: Store<Part<G::State>>,
    sums: Store<PartSum>,
    frames: Store<Frame>,
    /// The nimbers of the solved options of the frames that take a whole mex.
    values: Store<Nimber>,
    present: Vec<bool>,
    method: Approach,
    played: u64,
    /// How many more times pruning may come back to a part.
    patience: i64,
    /// Whether an ending has been lost by more than 1.
    pub margins: bool,
}

impl<G: Game> PartNimbers<G> {
    pub fn new(rules: Rules, prune: bool, ledger: &Arc<Ledger>) -> Self {
        PartNimbers {
            facts: Facts::new(rules.key_bits(), ledger),
            parts: Store::weighed(ledger, |part| heap_bytes(&part.state)),
            sums: Store::new(ledger),
            frames: Store::new(ledger),
            values: Store::new(ledger),
            present: Vec::new(),
            method: if prune && !rules.settings.misere {
                Approach::WholeAtFirst
            } else {
                Approach::Whole
            },
            played: 0,
            patience: 1 << 12,
            margins: false,
        }
    }

    /// The parts that the last search stopped in, each from an option of the one before.
    pub fn line(&self) -> impl Iterator<Item = &G::State> {
        self.frames.iter().map(|frame| &self.parts[frame.part as usize].state)
    }

    /// Whether `state` has the nimber `asked`, if that is known without a search.
    pub(super) fn look_up(
        &mut self,
        rules: Native<G>,
        state: &G::State,
        asked: Nimber,
    ) -> Option<bool> {
        let PartSum { known, first, end, .. } = self.begin(rules, state).ok()?;
        match &self.parts[first as usize..end as usize] {
            [] => Some(known == asked),
            [last] => (last.excluded & bit(asked ^ known) != 0).then_some(false),
            _ => None,
        }
    }

    /// The nimber of `state`, or `None` once it is shown not to be the one `asked` about.
    pub(super) fn of(
        &mut self,
        rules: Native<G>,
        budget: &mut Budget,
        state: &G::State,
        asked: Option<Nimber>,
    ) -> Result<Option<Nimber>, Halt> {
        let mut root = self.begin(rules, state)?;
        let unsolved = root.first..root.end;
        self.order_parts(rules, &mut root);
        self.played = 0;
        if root.first != unsolved.start && !rules.acyclic() {
            // Equal parts cancel only if play in them ends, so give a cycle the chance to show.
            let look =
                |budget: &mut Budget| self.part(rules, budget, unsolved.start, ANY, root.end);
            match budget.pause_after(SMALL_GAME, look) {
                Ok(_) | Err(Halt::Paused) => {}
                Err(halt) => return Err(halt),
            }
        }
        for part in root.first..root.end {
            let asked = asked.filter(|_| part + 1 == root.end).map_or(ANY, |it| it ^ root.known);
            let fact = self.part(rules, budget, part, asked, root.end)?;
            let Some(nimber) = fact.nimber() else { return Ok(None) };
            root.known ^= nimber;
        }
        Ok(Some(root.known))
    }

    /// As [`solve`](Self::solve), for one of the root's `parts`, by whichever method suits.
    fn part(
        &mut self,
        rules: Native<G>,
        budget: &mut Budget,
        part: u32,
        asked: Nimber,
        parts: u32,
    ) -> Result<Fact, Halt> {
        loop {
            let method = self.method;
            let found = tuned::<G, _>(
                #[inline(always)]
                || self.solve(rules, budget, part, asked),
            );
            match found {
                Err(Halt::Paused) if self.method != method => self.unwind(parts),
                found => return found,
            }
        }
    }

    fn begin(&mut self, rules: Native<G>, state: &G::State) -> Result<PartSum, Halt> {
        self.unwind(0);
        let mut root = self.split(rules, state.clone())?;
        self.simplify(&mut root);
        Ok(root)
    }

    fn unwind(&mut self, parts: u32) {
        self.parts.truncate(parts as usize);
        self.sums.clear();
        self.frames.clear();
        self.values.clear();
    }

    /// A fact about the part at `root` that is its nimber, or excludes `asked`. It pauses when it
    /// has changed its method.
    #[inline(always)]
    fn solve(
        &mut self,
        rules: Native<G>,
        budget: &mut Budget,
        root: u32,
        asked: Nimber,
    ) -> Result<Fact, Halt> {
        let mut cycle_guard = CycleGuard::new(rules.acyclic());
        let (mut part, mut asked) = (root, asked);
        loop {
            let Part { state, tag, .. } = &self.parts[part as usize];
            let mut answer = Some(self.facts.get(*tag, state));
            if let Some(fact) = answer.take_if(|it| it.nimber().is_none() && !it.excludes(asked)) {
                self.open(rules, budget, part, asked, fact)?;
                cycle_guard.check(self.sums.len(), || self.line())?;
            }
            (part, asked) = loop {
                if let Some(fact) = answer {
                    let Some(frame) = self.frames.last_mut() else { return Ok(fact) };
                    let sum = &mut self.sums[frame.next as usize];
                    match fact.nimber() {
                        Some(nimber) => {
                            (sum.known, sum.first) = (sum.known ^ nimber, sum.first + 1)
                        }
                        None => frame.next += 1,
                    }
                }
                match self.advance()? {
                    Next::Ask(part, asked) => break (part, asked),
                    Next::Answer(fact) => answer = Some(self.close(fact)?),
                }
            };
        }
    }

    /// Gives a part its frame, with those of its options that are not yet solved.
    #[inline(always)]
    fn open(
        &mut self,
        rules: Native<G>,
        budget: &mut Budget,
        part: u32,
        asked: Nimber,
        fact: Fact,
    ) -> Result<(), Halt> {
        budget.visit()?;
        self.reconsider(fact)?;
        let whole = self.method != Approach::Pruned;
        let asked = if whole || asked >= Fact::SET { ANY } else { asked };
        let first = self.sums.len();
        let (parts, values) = (self.parts.len() as u32, self.values.len() as u32);
        let mut frame = Frame {
            part,
            first: first as u32,
            next: first as u32,
            parts,
            values,
            asked,
            sought: ANY,
            seen: fact.excluded(),
        };
        self.frames.push(frame)?;
        let state = self.parts[part as usize].state.clone();
        let (mut read, mut kept) = (first, first);
        for mv in rules.game.moves(&state) {
            budget.tick()?;
            let step = rules.game.play(&state, &mv);
            if step.reward != 0 || step.again {
                return Err(if step.again { Halt::ExtraTurn } else { Halt::Reward });
            }
            let sum = self.split(rules, step.next)?;
            self.sums.push(sum)?;
            if self.sums.len() > read + READ_AHEAD {
                self.read(&mut frame, whole, read, &mut kept)?;
                read += 1;
                if frame.seen & bit(asked) != 0 {
                    break;
                }
            }
        }
        self.played += (self.sums.len() - first) as u64;
        if self.sums.len() == first {
            let score = rules.game.score(&state);
            self.margins |= score < -1;
            if score >= 0 {
                return Err(Halt::NoLoss);
            }
            // In misère play an ending is won, as if it had a move to a lost position.
            if rules.settings.misere {
                self.values.push(0)?;
            }
        }
        for place in read..self.sums.len() {
            self.read(&mut frame, whole, place, &mut kept)?;
        }
        self.sums.truncate(kept);
        if !whole {
            frame.sought = if asked == ANY { frame.seen.trailing_ones().into() } else { asked };
            if frame.seen & bit(asked) == 0 {
                self.order(rules, first);
            }
        }
        let top = self.frames.len() - 1;
        self.frames[top] = frame;
        Ok(())
    }

    /// Looks an option up. If that does not solve it, it joins those that are `kept`.
    #[inline(always)]
    fn read(
        &mut self,
        frame: &mut Frame,
        whole: bool,
        place: usize,
        kept: &mut usize,
    ) -> Result<(), Halt> {
        let mut sum = self.sums[place];
        self.simplify(&mut sum);
        self.sums[*kept] = sum;
        let solved = sum.first == sum.end;
        *kept += usize::from(!solved);
        frame.seen |= if solved { bit(sum.known) } else { 0 };
        if whole && solved { self.values.push(sum.known) } else { Ok(()) }
    }

    /// Changes the method when the game turns out large, or pruning wasteful.
    #[inline(always)]
    fn reconsider(&mut self, fact: Fact) -> Result<(), Halt> {
        self.method = match self.method {
            Approach::WholeAtFirst if self.played > SMALL_GAME => Approach::Pruned,
            Approach::Pruned if self.patience < 0 => Approach::Whole,
            Approach::Pruned => {
                self.patience += if fact == Fact::default() { 2 } else { -1 };
                return Ok(());
            }
            _ => return Ok(()),
        };
        Err(Halt::Paused)
    }

    /// Stacks the parts of `state` that no formula solves.
    #[inline(always)]
    fn split(&mut self, rules: Native<G>, state: G::State) -> Result<PartSum, Halt> {
        let first = self.parts.len();
        let mut known = 0;
        if !rules.settings.advice {
            self.stack(rules, state)?;
        } else {
            for part in rules.game.parts(&state) {
                match rules.game.nimber(&part) {
                    Some(nimber) => known ^= nimber,
                    None => self.stack(rules, part)?,
                }
            }
        }
        let end = u32::try_from(self.parts.len()).map_err(|_| Halt::MEMORY)?;
        Ok(PartSum { known, first: first as u32, end, cost: 0 })
    }

    #[inline(always)]
    fn stack(&mut self, rules: Native<G>, part: G::State) -> Result<(), Halt> {
        let state = rules.canonical(part);
        let tag = self.facts.locate(rules.game, &state);
        self.parts.push(Part { state, tag, excluded: 0 })
    }

    /// Takes the solved parts out of a sum.
    #[inline(always)]
    fn simplify(&mut self, sum: &mut PartSum) {
        for place in sum.first as usize..sum.end as usize {
            let Part { state, tag, excluded } = &mut self.parts[place];
            let fact = self.facts.get(*tag, state);
            *excluded = fact.excluded();
            if let Some(nimber) = fact.nimber() {
                self.parts.swap(place, sum.first as usize);
                (sum.known, sum.first) = (sum.known ^ nimber, sum.first + 1);
            }
        }
    }

    /// Puts the cheapest options first.
    #[inline(always)]
    fn order(&mut self, rules: Native<G>, first: usize) {
        if (2..=MOST_ORDERED).contains(&(self.sums.len() - first)) {
            for place in first..self.sums.len() {
                let mut sum = self.sums[place];
                self.order_parts(rules, &mut sum);
                self.sums[place] = sum;
            }
            sort_by_cost(&mut self.sums[first..]);
        }
    }

    /// Cancels two equal parts, puts the largest last, and guesses the sum's cost.
    #[inline(always)]
    fn order_parts(&mut self, rules: Native<G>, sum: &mut PartSum) {
        let parts = &mut self.parts[sum.first as usize..sum.end as usize];
        if let [a, b] = parts
            && a.state == b.state
        {
            sum.first = sum.end;
            return;
        }
        let mut largest = 0;
        let mut most = 0;
        let mut total = 0;
        for (place, part) in parts.iter().enumerate() {
            let size = size(rules.game, &part.state);
            total += size;
            if size >= most {
                (largest, most) = (place, size);
            }
        }
        if let Some(last) = parts.len().checked_sub(1) {
            parts.swap(largest, last);
        }
        // A part that is partly solved is cheaper, and likelier to have any nimber that is left.
        // So, by measurement, is an option that has shed a part.
        let solved = parts.last().map_or(0, |part| part.excluded.count_ones());
        let cost = total + 2 * u64::from(u64::BITS - solved) + if sum.known == 0 { 3 } else { 0 };
        sum.cost = cost << 32 | u64::from(!sum.first);
    }

    /// Goes through the top frame's options until one needs a search, or the frame has its answer.
    #[inline(always)]
    fn advance(&mut self) -> Result<Next, Halt> {
        let frame = self.frames.last_mut().expect("a frame is open");
        loop {
            let least = frame.seen.trailing_ones().into();
            if frame.seen & bit(frame.asked) != 0 {
                return Ok(Next::Answer(Fact::none_of(frame.seen)));
            } else if frame.seen & bit(frame.sought) != 0 {
                (frame.sought, frame.next) = (least, frame.first);
            }
            if frame.sought == Fact::SET {
                self.method = Approach::Whole;
                return Err(Halt::Paused);
            }
            match self.sums.get(frame.next as usize) {
                Some(&PartSum { known, first, end, .. }) if first < end => {
                    let last = first + 1 == end && frame.sought != ANY;
                    return Ok(Next::Ask(first, if last { frame.sought ^ known } else { ANY }));
                }
                Some(sum) if frame.sought == ANY => self.values.push(sum.known)?,
                Some(sum) => frame.seen |= bit(sum.known),
                None if frame.sought == ANY => {
                    let values = &self.values[frame.values as usize..];
                    return Ok(Next::Answer(Fact::exactly(mex(values, &mut self.present))));
                }
                None if frame.sought == least => return Ok(Next::Answer(Fact::exactly(least))),
                // The nimber is at most the one asked about; the smaller ones tell which.
                None => {
                    (frame.sought, frame.next) = (least, frame.first);
                    continue;
                }
            }
            frame.next += 1;
        }
    }

    /// Stores the top frame's answer, and takes the frame off the stack.
    #[inline(always)]
    fn close(&mut self, fact: Fact) -> Result<Fact, Halt> {
        let frame = self.frames.pop().expect("a frame is open");
        self.parts.truncate(frame.parts as usize);
        self.sums.truncate(frame.first as usize);
        self.values.truncate(frame.values as usize);
        let Part { state, tag, .. } = &self.parts[frame.part as usize];
        self.facts.put(*tag, state, fact).map(|()| fact)
    }
}

#[inline(never)]
fn sort_by_cost(sums: &mut [PartSum]) {
    sums.sort_unstable_by_key(|sum| sum.cost);
}

/// The set of one value, which is empty if that is too large for a set.
#[inline(always)]
fn bit(value: Nimber) -> u64 {
    if value < Fact::SET { 1 << value } else { 0 }
}

/// The least number that is not among `values`.
fn mex(values: &[Nimber], present: &mut Vec<bool>) -> Nimber {
    present.clear();
    present.resize(values.len() + 1, false);
    for &value in values.iter().filter(|&&value| value < values.len() as Nimber) {
        present[value as usize] = true;
    }
    present.iter().take_while(|&&present| present).count() as Nimber
}

/// About how many moves a part has.
#[inline(always)]
fn size<G: Game>(game: &G, part: &G::State) -> u64 {
    const ENOUGH: usize = 1 << 10;
    let moves = game.moves(part);
    match moves.size_hint() {
        (least, Some(most)) if least == most => least.min(ENOUGH) as u64,
        _ => moves.take(ENOUGH).count() as u64,
    }
}
