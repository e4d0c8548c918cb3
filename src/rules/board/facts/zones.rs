//! A search for games such as Hex, in which a stone only helps its owner and just one side can win.
//!
//! A proof there needs only a few cells, its zone. So it refutes every move outside them at once, and
//! it holds in any position with the same few stones. The search keeps the proofs that it uses most,
//! and tries them all at each node.

use std::sync::Arc;

use super::proofs::{Proof, Proofs, Results, Verdict};
use crate::base::bounds::Bounds;
use crate::base::cpu::dispatch;
use crate::base::halt::Halt;
use crate::base::hash::{GOLDEN, mix};
use crate::base::limits::{Budget, Ledger};
use crate::engine::model::{self, Finding, Keep, Move, Rules, Search, Subject};
use crate::rules::board::bytecode::Bytecode;
use crate::rules::board::description::Status;
use crate::rules::board::expr::each;
use crate::rules::board::game::Compiled;
use crate::rules::board::machine::{self, CHOICES};
use crate::rules::board::scratch::Lanes;
use crate::rules::board::state::{State, Word};

/// So many random fillings of the board, times the root of a node's usual work, order its moves.
const FILLINGS: f32 = 32.0;

/// It stops with [`Halt::Unsuited`] where a board is full, or both sides could win on one.
pub(crate) struct Zones<W: Word> {
    registers: Vec<Lanes<W>>,
    /// Each side's.
    proofs: [Proofs<W>; 2],
    results: Results<W>,
    /// The nodes that a search takes, of late, by the number of empty cells.
    usual_work: [f32; 129],
    random: u64,
}

impl<W: Word> Zones<W> {
    /// The search, if the game is of that kind.
    pub fn of(rules: Rules, ledger: &Arc<Ledger>) -> Option<Box<dyn Search>> {
        let code = &rules.game.get::<Compiled<W>>()?.code;
        code.goals.as_ref()?;
        let mut registers = vec![Lanes::default(); code.registers];
        code.constants.iter().for_each(|&(value, at)| registers[at] = Lanes::new(|_| value));
        let proofs = Default::default();
        let results = Results::new(ledger);
        Some(Box::new(Zones { registers, proofs, results, usual_work: [0.0; 129], random: 0 }))
    }

    /// A bit for each lane whose stones reach the goal of `side`.
    #[inline(always)]
    fn reach(&mut self, code: &Bytecode<W>, side: usize, stones: Lanes<W>) -> u32 {
        let Some(goals) = &code.goals else { return 0 };
        self.registers[CHOICES + 1 + side] = stones;
        machine::run(&goals[side].0, &mut self.registers, code.all);
        self.registers[goals[side].1].occupied()
    }

    #[inline(never)]
    fn reaches(&mut self, code: &Bytecode<W>, side: usize, stones: W) -> bool {
        dispatch(
            #[inline(always)]
            || self.reach(code, side, Lanes::new(|_| stones)) != 0,
        )
    }

    /// The proof of a side that has won: as few of its stones as will do.
    fn finished(
        &mut self,
        code: &Bytecode<W>,
        side: usize,
        mut stones: W,
    ) -> Result<Proof<W>, Halt> {
        for cell in each(stones.cells()) {
            let fewer = stones & !W::bit(cell as u8);
            stones = if self.reaches(code, side, fewer) { fewer } else { stones };
        }
        // Only so is it sound to give the opponent all other cells.
        match self.reaches(code, 1 - side, code.all & !stones) {
            true => Err(Halt::Unsuited),
            false => Ok(Proof { stones, zone: stones }),
        }
    }

    /// For each of some `cells`, how often it goes with the winner when the `empty` ones are shared out
    /// at random, and the winner changes when the shares are exchanged.
    #[inline(never)]
    fn rate(
        &mut self,
        code: &Bytecode<W>,
        side: usize,
        [mine, empty, cells]: [W; 3],
    ) -> [u32; 128] {
        let mut rates = [0; 128];
        let usual = self.usual_work[empty.count() as usize];
        dispatch(
            #[inline(always)]
            || {
                for _ in 0..(FILLINGS * (usual + 1.0).sqrt()) as usize * 2 / W::LANES {
                    let base = self.random;
                    self.random = base.wrapping_add(GOLDEN.wrapping_mul(16));
                    let word = |place: usize| {
                        u128::from(mix(base.wrapping_add(GOLDEN.wrapping_mul(place as u64))))
                    };
                    let shares = Lanes::<W>::new(|lane| {
                        let share = W::new(word(lane / 2) | word(8 + lane / 2) << 64);
                        empty & if lane % 2 == 0 { share } else { !share }
                    });
                    let wins = self.reach(code, side, Lanes::new(|lane| mine | shares.0[lane]));
                    let changes = (wins ^ wins >> 1) & 0x55;
                    for lane in each((wins & (changes * 3)).into()) {
                        let mut own = shares.0[lane % 8] & cells;
                        while !own.is_empty() {
                            rates[usize::from(own.pop() % 128)] += 1;
                        }
                    }
                }
            },
        );
        rates
    }

    /// The recursion is no deeper than the board has cells.
    fn solve(
        &mut self,
        code: &Bytecode<W>,
        budget: &mut Budget,
        side: usize,
        [mine, theirs]: [W; 2],
    ) -> Result<Verdict<W>, Halt> {
        if let Some(known) = self.results.get(side, [mine, theirs]) {
            return Ok(known);
        }
        budget.visit()?;
        let before = budget.nodes;
        let empty = code.all & !(mine | theirs);
        if self.reaches(code, 1 - side, theirs) {
            let proof = self.finished(code, 1 - side, theirs)?;
            self.proofs[1 - side].learn(proof, 4.0);
            return Ok(Verdict { proof, cell: None });
        } else if empty.is_empty() {
            return Err(Halt::Unsuited);
        } else if let Some(Proof { stones, zone }) = self.proofs[side].within_reach(mine, theirs) {
            let mut cell = if (stones & !mine).is_empty() { zone & empty } else { stones & !mine };
            return Ok(Verdict {
                proof: Proof { stones: stones & mine, zone },
                cell: Some(cell.pop()),
            });
        }
        let mut refutations = Vec::new();
        let mut rates = None;
        let verdict = loop {
            let open = &mut self.proofs[1 - side];
            let work = budget.nodes - before;
            let cells = match open.defence([theirs, mine], empty, &refutations, work) {
                Ok(cells) => cells,
                Err(proof) => break Verdict { proof, cell: None },
            };
            if cells.count() > 1 && rates.is_none() {
                rates = Some(self.rate(code, side, [mine, empty, cells]));
            }
            let best = each(cells.cells()).max_by_key(|&cell| rates.as_ref().map(|it| it[cell]));
            let cell = best.unwrap_or_default() as u8;
            let reply = self.solve(code, budget, 1 - side, [theirs, mine | W::bit(cell)])?;
            if reply.cell.is_none() {
                break Verdict {
                    proof: Proof { stones: reply.proof.stones & mine, ..reply.proof },
                    cell: Some(cell),
                };
            }
            refutations.push(reply.proof);
        };
        let usual = &mut self.usual_work[empty.count() as usize];
        let work = budget.nodes - before;
        *usual += (work as f32 - *usual) / 8.0;
        self.results.put(side, [mine, theirs], verdict, work);
        Ok(verdict)
    }

    fn root(
        &mut self,
        rules: Rules,
        budget: &mut Budget,
        state: &State<W>,
    ) -> Result<Verdict<W>, Halt> {
        let code = &game::<W>(rules).code;
        let (side, stones) = sides(state);
        // A script's own start may have a connection that has not ended the game.
        if self.reaches(code, side, stones[0]) || self.reaches(code, 1 - side, stones[1]) {
            return Err(Halt::Unsuited);
        }
        self.solve(code, budget, side, stones)
    }
}

fn game<'g, W: Word>(rules: Rules<'g>) -> &'g Compiled<W> {
    rules.game.get().expect("a search gets its own game")
}

/// The side to move, with its stones and the opponent's.
fn sides<W: Word>(state: &State<W>) -> (usize, [W; 2]) {
    let side = state.turn();
    let planes = state.planes.as_ref();
    (side, [planes[side], planes[1 - side]])
}

impl<W> Verdict<W> {
    fn bounds(self) -> Bounds {
        Bounds::exactly(if self.cell.is_some() { 1 } else { -1 })
    }
}

/// All is in the notes: sets of cells, as two words each.
impl<W: Word> Keep for Zones<W> {
    fn findings(&mut self, _: &mut dyn FnMut(Subject, Finding)) {}

    fn notes(&mut self) -> Vec<u64> {
        let proofs = (0..2).flat_map(|side| {
            self.proofs[side].list().map(move |(proof, uses)| {
                [side as u128, uses as u128, proof.stones.cells(), proof.zone.cells(), 0, 0]
            })
        });
        let results =
            self.results.list().map(|(side, [mine, theirs], Verdict { proof, cell }, work)| {
                let kind = 2 + side as u128 + 2 * cell.map_or(0, |it| u128::from(it) + 1);
                [
                    kind,
                    work.into(),
                    proof.stones.cells(),
                    proof.zone.cells(),
                    mine.cells(),
                    theirs.cells(),
                ]
            });
        proofs.chain(results).flatten().flat_map(|it| [it as u64, (it >> 64) as u64]).collect()
    }

    fn take_notes(&mut self, _: Rules, notes: &[u64], _: usize) -> Result<(), Halt> {
        for row in notes.as_chunks::<12>().0 {
            let [stones, zone, mine, theirs] =
                [4, 6, 8, 10].map(|at| W::new(u128::from(row[at]) | u128::from(row[at + 1]) << 64));
            let side = row[0] as usize % 2;
            let proof = Proof { stones, zone };
            match (row[0] / 2).checked_sub(1) {
                None => self.proofs[side].learn(proof, row[2] as f32),
                Some(cell) => {
                    let verdict = Verdict { proof, cell: cell.checked_sub(1).map(|it| it as u8) };
                    self.results.put(side, [mine, theirs], verdict, row[2].min(1 << 62));
                }
            }
        }
        Ok(())
    }

    fn take_finding(&mut self, _: Rules, _: Subject, _: Finding) -> Result<(), Halt> {
        Ok(())
    }
}

impl<W: Word> Search for Zones<W> {
    fn finds_wins(&self) -> bool {
        true
    }

    fn known(&mut self, _: Rules, _: &mut Budget, state: &model::State) -> Bounds {
        let (side, stones) = sides::<W>(state.get());
        self.results.get(side, stones).map_or(Bounds::ANY, Verdict::bounds)
    }

    fn search(
        &mut self,
        rules: Rules,
        budget: &mut Budget,
        state: &model::State,
        _: Bounds,
    ) -> Result<Bounds, Halt> {
        self.root(rules, budget, state.get()).map(Verdict::bounds)
    }

    fn keep(&mut self) -> Option<&mut dyn Keep> {
        Some(self)
    }

    fn winning_move(
        &mut self,
        rules: Rules,
        budget: &mut Budget,
        state: &model::State,
    ) -> Result<Option<Move>, Halt> {
        let searched = rules.canonical(state);
        let code = &game::<W>(rules).code;
        let cell = self.root(rules, budget, searched.get())?.cell;
        let found = code.moves(*searched.get()).find(|mv| Some(mv.choices as u8) == cell);
        let image = |next: State<W>| rules.canonical(&model::State::new(next));
        let wins_now =
            code.moves(*state.get()).find(|mv| code.fields.status(&mv.next) == Status::Lost);
        let alike = || {
            found.and_then(|found| {
                code.moves(*state.get()).find(|mv| image(mv.next) == image(found.next))
            })
        };
        Ok(wins_now.or_else(alike).map(Move::new))
    }
}
