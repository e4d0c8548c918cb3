//! What is known about Connect Four without a search: bounds, and which moves to try.
//!
//! Nothing here branches, so the compiler can weigh all the columns at once in vector registers.

use std::hint::select_unpredictable as pick;

use super::bits::Bits;
use super::{Board, Connect4, Drop};

impl<B: Bits> Connect4<B> {
    /// The empty cells that would give `stones` four.
    #[inline(always)]
    fn threats(&self, stones: B, all: B) -> B {
        stones.threats() & self.cells & !all
    }

    /// The moves after which the opponent cannot win at once.
    #[inline(always)]
    fn safe(&self, playable: B, their_threats: B) -> B {
        let forced = playable & their_threats;
        let moves = pick(forced.any(), forced, playable) & !(their_threats >> 1);
        pick(forced == forced.lowest(), moves, B::NONE)
    }

    /// A winning move, or else the safe ones. When there are none, all moves are as bad.
    #[inline(always)]
    pub(super) fn promising(&self, board: &Board<B>) -> impl Iterator<Item = (Drop<B>, i32)> {
        let playable = self.playable(board.all);
        let theirs = board.all ^ board.mine;
        let their_threats = self.threats(theirs, board.all);
        let wins = playable & board.mine.threats();
        let cells = pick(wins.any(), wins.lowest(), self.safe(playable, their_threats));
        let mut lows = [0; 9];
        let mut highs = [0; 9];
        let mut merits = [0; 9];
        for column in 0..B::COLUMNS {
            let cell = playable & self.column[column];
            let threats = self.threats(board.mine | cell, board.all | cell);
            (lows[column], highs[column]) =
                self.estimate_with(theirs, board.all | cell, their_threats & !cell, threats);
            merits[column] =
                self.merit(board, cell, threats, their_threats) + self.centrality[column];
        }
        let cells = pick(theirs.has_four(), B::NONE, cells);
        cells.each().map(
            #[inline(always)]
            move |cell| {
                let column = (cell.trailing_zeros() / B::STRIDE) as usize;
                let estimate = (!wins.any()).then_some([lows[column] as i8, highs[column] as i8]);
                (Drop { cell, estimate }, merits[column] as i32)
            },
        )
    }

    /// Low and high bounds on the value.
    #[inline(never)]
    pub(super) fn estimate(&self, &Board { mine, all, .. }: &Board<B>) -> [i8; 2] {
        let (low, high) = match (all ^ mine).has_four() {
            true => (-self.win_after(all.count() - 1), -self.win_after(all.count() - 1)),
            false => self.estimate_with(
                mine,
                all,
                self.threats(mine, all),
                self.threats(all ^ mine, all),
            ),
        };
        [low as i8, high as i8]
    }

    /// The same for a game that is not yet won, given both players' threats.
    #[inline(always)]
    fn estimate_with(&self, mine: B, all: B, my_threats: B, their_threats: B) -> (i64, i64) {
        let stones = all.count();
        let playable = self.playable(all);
        // What a win on the nth stone from now is worth, if there is room for it.
        let win_on =
            |nth: i64| pick(stones + nth <= self.size, self.win_after(stones + nth - 1), 0);
        let open = (-win_on(4), self.follow_up(mine, all, their_threats).min(win_on(3)));
        let unless_won =
            pick(self.safe(playable, their_threats).any(), open, (-win_on(2), -win_on(2)));
        pick((playable & my_threats).any(), (win_on(1), win_on(1)), unless_won)
    }

    /// The most that the mover can get if the opponent always answers on top of the last stone.
    /// These are the claimeven, baseinverse and aftereven rules of Victor Allis's thesis (1988),
    /// on all columns at once.
    ///
    /// The empty cells are paired from the top down, so the opponent gets the even rows. A column
    /// may be left with its lowest cell unpaired, and such cells pair with each other: the mover
    /// gets one of the first two, and is granted all the rest. If their number is odd, one column
    /// is paired down from a threat of the opponent's on an odd row instead, which makes it even.
    #[inline(always)]
    fn follow_up(&self, mine: B, all: B, their_threats: B) -> i64 {
        let empty = self.cells ^ all;
        let playable = self.playable(all);
        let odd = empty.count() & 1 == 1;
        let pivot = pick(odd, (their_threats & !self.even_rows & !playable).lowest(), B::NONE);
        let seconds = (self.even_rows ^ self.below(pivot)) & empty;
        let answers = seconds & !playable;
        let unpaired = seconds & playable;
        // The game ends at the first threat that the opponent is sure to get.
        let reached = self.up_to_first(answers & their_threats);
        let theirs = (all ^ mine) | (answers & reached);
        let mine = mine | (empty & reached & !answers);
        let first = unpaired.lowest();
        let (one, other) = (mine ^ first, mine ^ (unpaired ^ first).lowest());
        let mut open = mine.fours(1);
        let mut won = answers & their_threats;
        for step in B::SIDEWAYS {
            // A four straight above one of the opponent's comes too late.
            let own = one.fours(step) | other.fours(step);
            let fours = theirs.fours(step);
            open = open | own & self.up_to_first(fours);
            won = won | fours;
        }
        // The stones come in pairs, and the opponent's is the last.
        let last = all.count() + ((empty & reached).count() & !1) - 1;
        let fails = open.any() | (odd & !pivot.any());
        pick(fails, self.prize, pick(won.any(), -self.win_after(last), 0))
    }

    /// In each column, the bits from the bottom up to the first of `cells`, or all if it has none.
    #[inline(always)]
    fn up_to_first(&self, cells: B) -> B {
        let stopped = cells | self.spare;
        stopped ^ stopped.wrapping_sub(self.bottom)
    }

    /// A cell, if there is one, and those under it.
    #[inline(always)]
    fn below(&self, cell: B) -> B {
        let reached = self.up_to_first(cell);
        let elsewhere = reached & self.spare;
        reached & !(elsewhere | elsewhere.wrapping_sub(elsewhere >> self.rows))
    }

    /// How good it looks to play `cell`, after which the mover has `threats`. The weights were
    /// fitted to the node counts of opening and middle-game positions.
    #[inline(always)]
    fn merit(&self, board: &Board<B>, cell: B, threats: B, their_threats: B) -> i64 {
        let (mine, theirs) = (board.mine, board.all ^ board.mine);
        // Who has the last move gets the even rows.
        let my_rows =
            pick((self.size - board.all.count()) & 1 == 1, self.even_rows, !self.even_rows);
        let useful = threats & !(their_threats << 1);
        let playable = self.playable(board.all | cell);
        let mut pairs = 0;
        let mut blocks = 0;
        let mut near = B::NONE;
        for step in B::SIDEWAYS {
            let through = cell.reach(step);
            pairs += ((self.cells & !theirs).fours(step) & mine.reach(step) & through).count();
            blocks += ((self.cells & !mine).fours(step) & theirs.reach(step) & through).count();
            near = near | mine << step | mine >> step;
        }
        let is = |cells: B, weight: i64| pick((cell & cells).any(), weight, 0);
        88 * useful.count()
            + 80 * (useful & my_rows & !playable).count()
            + 32 * (threats & threats >> 1).count()
            + 12 * pairs
            + 8 * blocks
            + is(threats >> 2, 16)
            + is(self.even_rows, 8)
            + is(!(self.cells >> 1), 8)
            - is(theirs << 1, 8)
            - is(near, 8)
            - is(self.bottom, 8)
    }
}
