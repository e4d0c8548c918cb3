//! In a game with rewards, solves the positions of a layer that can reach a cycle within it.
//!
//! Their values spread in the order of the graph's components, which no worker sees by itself. So
//! worker 0 gathers that graph, solves it as retrograde analysis does, and hands the values back.

use super::super::block::Worth;
use super::map::Key;
use super::share::{Edge, PackedWorth, Parents, Share};
use super::worker::Worker;
use crate::base::error::OrRaise;
use crate::base::halt::Halt;
use crate::base::limits::{Lease, Store};
use crate::engine::model::{self, Solved};
use crate::engine::solve::graph;
use crate::{Error, Result, Score};

/// The words of a position: its number with the remoteness of its best offer, the value of that,
/// and its key.
const POSITION: usize = 4;
/// The words of a move: the numbers of its target and its source, who owns that, and its reward.
const MOVE: usize = 3;
/// The words of a result: the value and the remoteness.
const RESULT: usize = 2;

impl<K: Key> Worker<'_, K> {
    pub fn solve_residue(
        &mut self,
        keys: &[K],
        share: &mut Share,
        parents: &Parents,
    ) -> Result<()> {
        let open: Vec<_> = (0..keys.len()).filter(|&position| share.open[position] > 0).collect();
        if !self.team.any(!open.is_empty())? {
            return Ok(());
        }
        let mut lease = Lease::new(&self.budget.ledger);
        let moves: usize = open.iter().map(|&position| parents.of(position).len()).sum();
        lease.take(8 * (POSITION * open.len() + MOVE * moves)).or_raise();
        for &position in &open {
            let best = match share.best[position] {
                PackedWorth::NONE => Worth { value: Score::MIN, remoteness: 0 },
                best => share.palette.unpack(best),
            };
            let words = &mut self.team.outbox[0];
            words.extend([pair(position as u32, best.remoteness), best.value as u64]);
            u128::write(keys[position].into(), [], words);
        }
        self.team.round(POSITION, false)?;
        let positions = self.team.inbox.iter_mut().map(std::mem::take).collect::<Vec<_>>();
        for (position, slot) in
            open.iter().flat_map(|&it| parents.of(it).map(move |slot| (it, slot)))
        {
            let (Edge { parent, from }, reward) = parents.get(slot);
            self.team.outbox[0].extend([pair(position as u32, parent), from.into(), reward as u64]);
        }
        self.team.round(MOVE, false)?;
        if self.team.me == 0 {
            self.solve_gathered(&positions.iter().map(|it| it.as_chunks().0).collect::<Vec<_>>())?;
        }
        self.team.round(RESULT, false)?;
        for (&position, &[value, plies]) in open.iter().zip(self.team.inbox[0].as_chunks().0) {
            let worth = Worth { value: value as Score, remoteness: plies as u32 };
            share.best[position] = share.palette.pack(worth);
            share.open[position] = 0;
        }
        Ok(())
    }

    /// Solves each worker's `positions`, whose moves are in the inbox, into the outbox.
    fn solve_gathered(&mut self, positions: &[&[[u64; POSITION]]]) -> Result<()> {
        let all = || positions.iter().copied().flatten();
        let mut nodes = Store::new(&self.budget.ledger);
        let mut edges = Store::new(&self.budget.ledger);
        u32::try_from(2 * all().count()).map_err(|_| Halt::MEMORY).or_raise();
        nodes.resize(all().count(), graph::UNSOLVED).or_raise();
        let mut add = |from, to, reward, again| {
            edges.push(model::Edge { reward, from, to, sibling: 0, again }).or_raise();
        };
        // A position's best offer so far stands in the graph as a move to an ending.
        for (node, &[head, value, ..]) in
            (0..).zip(all()).filter(|it| it.1[1] as Score != Score::MIN)
        {
            add(node, nodes.len() as u32, 0, true);
            let plies = (head as u32).saturating_sub(1);
            nodes.push(Solved { plies, ..Solved::ending(value as Score) }).or_raise();
        }
        let firsts: Vec<_> = positions
            .iter()
            .scan(0, |sum, own| Some(std::mem::replace(sum, *sum + own.len())))
            .collect();
        let node = |owner: usize, number: u64| {
            (firsts[owner] + positions[owner].partition_point(|it| it[0] >> 32 < number)) as u32
        };
        for (owner, words) in self.team.inbox.iter().enumerate() {
            for &[ends, from, reward] in words.as_chunks::<MOVE>().0 {
                let source = node(from as usize / 2, ends & u64::from(u32::MAX));
                add(source, node(owner, ends >> 32), reward as Score, from & 1 == 1);
            }
        }
        let cycle = match graph::solve(&mut nodes, 0, &mut edges, &mut self.budget) {
            Err(Halt::Overflow) => return Err(Error::overflow()),
            solved => solved.or_raise(),
        };
        if let Some(&[.., low, high]) = cycle.and_then(|cycle| all().nth(cycle[0] as usize)) {
            let position = self.space().show(u128::from(high) << 64 | u128::from(low));
            let error = Error::rewarded_cycle();
            let message = format!("{error}\n  in the position: {}", position.unwrap_or_default());
            return Err(Error::new(error.kind(), message));
        }
        for ((words, own), first) in self.team.outbox.iter_mut().zip(positions).zip(firsts) {
            let solved = nodes[first..][..own.len()].iter();
            words.extend(solved.flat_map(|it| [it.value as u64, it.plies.into()]));
        }
        Ok(())
    }
}

fn pair(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}
