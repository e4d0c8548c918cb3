//! Solves one layer, once the later ones are solved.
//!
//! Each move is sent to the owner of the position that it leads to. If that is solved, the owner
//! offers the move's worth back; if it is in this layer, the owner keeps the move until it is.
//! A position is settled when all its moves have been offered. Where play has cycles that leaves
//! some, so wins are also settled early: the largest first, and of those the quickest, when no
//! better offer can still come. What is left then is drawn. With rewards, `residue.rs` takes over.

use std::collections::BTreeMap;
use std::ops::Range;

use super::super::block::Worth;
use super::journal::Section;
use super::map::{AHEAD, Code, Key, Map, Palette, owner};
use super::worker::{SOLVED, Worker};
use crate::base::bounds::worth;
use crate::base::cpu::prefetch;
use crate::base::error::OrRaise;
use crate::base::limits::{Lease, Store};
use crate::base::system::zeroed;
use crate::base::varint::{put, unzigzag, zigzag};
use crate::{Error, Result, Score};

/// The words of an offer: a position's number with the remoteness, and the value.
const OFFER: usize = 2;
/// The most offers that are made for one round.
const BATCH: usize = 1 << 14;

/// A worker's share of the layer being solved.
pub(super) struct Layer {
    pub best: Vec<Code>,
    pub palette: Palette,
    /// For each position, its moves that have not been offered; 0 once it is settled. It is
    /// empty if no move stays in the layer.
    pub open: Vec<u32>,
    /// The positions that are settled, and whose parents have yet to hear of it.
    settled: Vec<u32>,
    /// The positions that have been offered a win, by its turn.
    wins: BTreeMap<[u64; 2], Vec<u32>>,
    rewards: bool,
}

/// A move within the layer, at the owner of the position that it leads to.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub parent: u32,
    /// The parent's owner, doubled, plus 1 for an extra turn.
    pub from: u32,
}

/// The edges, in the order of the positions that they lead to.
pub(super) struct Parents {
    first: Vec<u32>,
    edges: Vec<Edge>,
    rewards: Vec<Score>,
    _lease: Lease,
}

impl Parents {
    /// The slots of the edges that lead to a position.
    #[inline(always)]
    pub fn of(&self, child: usize) -> Range<usize> {
        self.first[child] as usize..self.first[child + 1] as usize
    }

    /// An edge, and its reward.
    #[inline(always)]
    pub fn get(&self, slot: usize) -> (Edge, Score) {
        (self.edges[slot], self.rewards.get(slot).copied().unwrap_or(0))
    }
}

/// When a win is settled, if nothing settles it before.
fn turn(win: Worth) -> [u64; 2] {
    [!(win.value as u64), win.remoteness.into()]
}

#[inline(always)]
fn offer(words: &mut Vec<u64>, parent: u32, reward: Score, again: bool, child: Worth) {
    let value = worth(reward, again, child.value).unwrap_or_else(|_| Error::overflow().raise());
    words.extend([u64::from(child.remoteness + 1) << 32 | u64::from(parent), value as u64]);
}

impl Layer {
    /// Takes in offers. They `count` as those of moves within the layer.
    fn hear(&mut self, words: &[u64], count: bool) {
        let offers = words.as_chunks::<OFFER>().0;
        for (place, &[head, value]) in offers.iter().enumerate() {
            if let Some(later) = offers.get(place + AHEAD).filter(|_| count) {
                prefetch(&self.open[later[0] as u32 as usize]);
                prefetch(&self.best[later[0] as u32 as usize]);
            }
            let (position, value) = (head as u32 as usize, value as Score);
            if count && self.open[position] == 0 {
                continue;
            }
            // With rewards it only serves to get out of cycles, so it stays 0 where none is near.
            let remoteness = (head >> 32) as u32;
            let remoteness =
                if value == 0 || (self.rewards && remoteness == 1) { 0 } else { remoteness };
            let (new, best) = (Worth { value, remoteness }, self.best[position]);
            let beats = |old: Worth| {
                value > old.value
                    || (value == old.value
                        && if value > 0 {
                            remoteness < old.remoteness
                        } else {
                            remoteness > old.remoteness
                        })
            };
            if best == Code::NONE || beats(self.palette.worth(best)) {
                self.best[position] = self.palette.code(new);
                if value > 0
                    && !self.rewards
                    && self.open.get(position).is_some_and(|&open| open > u32::from(count))
                {
                    self.wins.entry(turn(new)).or_default().push(position as u32);
                }
            }
            if count {
                self.open[position] -= 1;
                self.settled.extend((self.open[position] == 0).then_some(position as u32));
            }
        }
    }
}

impl<K: Key> Worker<'_, K> {
    /// Solves the layer that `step` has listed.
    pub fn solve(&mut self, step: usize) -> Result<()> {
        let [_, layer, stays, ..] = self.journal.steps[step].notes;
        let (layer, stays, ledger) = (layer as u32, stays == 1, self.budget.ledger.clone());
        self.enter(layer)?;
        let targets: Vec<_> = self.journal.steps[step]
            .sections
            .iter()
            .map(|it| it[0] as u32)
            .filter(|&it| it != layer)
            .collect();
        let mut palette = Palette::new(&ledger);
        let later = targets
            .into_iter()
            .map(|it| Ok((it, self.recall(it, &mut palette)?)))
            .collect::<Result<Vec<_>>>()?;
        let (keys, mut lease) = self.keys(layer)?;
        lease.take(keys.len() * if stays { 16 } else { 4 }).or_raise();
        let (best, open) =
            (vec![Code::NONE; keys.len()], zeroed(if stays { keys.len() } else { 0 }));
        let mut share = Layer {
            best,
            palette,
            open,
            settled: Vec::new(),
            wins: BTreeMap::new(),
            rewards: self.rewards,
        };
        let parents = self.send_moves(layer, &keys, later, &mut share)?;
        if stays {
            self.spread(&keys, &mut share, &parents)?;
        }
        drop(parents);
        let worth = |place: usize| {
            if share.open.get(place).is_some_and(|&open| open > 0) {
                Worth::default()
            } else {
                share.palette.worth(share.best[place])
            }
        };
        let written = self.publish(layer, &keys, worth)?;
        let mut bytes = Vec::with_capacity(2 * keys.len());
        (0..keys.len()).map(worth).for_each(|it| {
            [zigzag(it.value), it.remoteness.into()].into_iter().for_each(|it| put(&mut bytes, it))
        });
        self.journal.append(
            &[&[SOLVED, layer.into()], &written.words()[..]].concat(),
            &[Section { layer, count: keys.len(), bytes }],
        )
    }

    /// This worker's share of a solved layer.
    fn recall(&mut self, layer: u32, palette: &mut Palette) -> Result<Map<K, Code>> {
        let step =
            self.journal.steps.iter().rposition(|step| step.notes[..2] == [SOLVED, layer.into()]);
        let (section, (keys, _lease)) = (
            self.journal.read(step.expect("later layers are solved first"), 0)?,
            self.keys(layer)?,
        );
        let (mut map, mut numbers) = (Map::new(keys.len(), &self.budget.ledger), section.numbers());
        let worths = std::iter::from_fn(|| {
            Some(Worth { value: unzigzag(numbers.next()?), remoteness: numbers.next()? as u32 })
        });
        map.fill(&keys, worths.map(|worth| palette.code(worth)));
        Ok(map)
    }

    /// Sends every move to the owner of its target, and takes in what the later layers offer.
    fn send_moves(
        &mut self,
        layer: u32,
        keys: &[K],
        mut maps: Vec<(u32, Map<K, Code>)>,
        share: &mut Layer,
    ) -> Result<Parents> {
        let ledger = self.budget.ledger.clone();
        // This layer's map holds the positions' numbers.
        let mut own = Map::new(share.open.len(), &ledger);
        own.fill(&keys[..share.open.len()], (0..).map(Code::number));
        maps.push((layer, own));
        let (mut edges, mut rewards) = (Store::new(&ledger), Store::new(&ledger));
        let (width, mut done) = (K::WORDS + 1 + usize::from(self.rewards), 0);
        loop {
            let expanded = self.expand(&keys[done..]);
            // Moves that stay in a layer are dear enough to be worth thinning.
            if !share.open.is_empty() {
                self.expansion.thin(true);
            }
            for &(source, value) in &self.expansion.endings {
                share.best[done + usize::from(source)] =
                    share.palette.code(Worth { value, remoteness: 0 });
            }
            for mv in &self.expansion.moves {
                let (parent, words) = (
                    done + usize::from(mv.source),
                    &mut self.team.outbox[owner(mv.key, self.team.size)],
                );
                if mv.layer == layer {
                    *share.open.get_mut(parent).unwrap_or_else(|| rules_changed()) += 1;
                }
                K::write(
                    mv.key,
                    [u64::from(mv.layer) << 32 | parent as u64 | u64::from(mv.again) << 31],
                    words,
                );
                words.extend(self.rewards.then_some(mv.reward as u64));
            }
            done += expanded;
            if !self.team.round(width, expanded > 0)? {
                break;
            }
            for (from, (words, replies)) in
                self.team.inbox.iter().zip(&mut self.team.outbox).enumerate()
            {
                let map = |message: &[u64]| {
                    maps.iter()
                        .find(|map| map.0 == (message[K::WORDS] >> 32) as u32)
                        .unwrap_or_else(|| rules_changed())
                };
                for (place, message) in words.chunks_exact(width).enumerate() {
                    if let Some(later) =
                        words.get((place + AHEAD) * width..).and_then(|rest| rest.get(..width))
                    {
                        map(later).1.prefetch(K::read(later));
                    }
                    let ((target, map), tag) = (map(message), message[K::WORDS] as u32);
                    let (code, parent, again) = (
                        map.get(K::read(message)).unwrap_or_else(|| rules_changed()),
                        tag << 1 >> 1,
                        tag >> 31,
                    );
                    let reward = message.get(K::WORDS + 1).map(|&word| word as Score);
                    if *target == layer {
                        edges
                            .push((
                                code.as_number(),
                                Edge { parent, from: 2 * from as u32 + again },
                            ))
                            .or_raise();
                        reward.inspect(|&reward| rewards.push(reward).or_raise());
                    } else {
                        offer(
                            replies,
                            parent,
                            reward.unwrap_or(0),
                            again == 1,
                            share.palette.worth(code),
                        );
                    }
                }
            }
            self.team.round(OFFER, false)?;
            self.team.inbox.iter().for_each(|words| share.hear(words, false));
        }
        drop(maps);
        let mut lease = Lease::new(&ledger);
        lease
            .take(if edges.len() >> 32 == 0 {
                8 * (edges.len() + rewards.len())
            } else {
                usize::MAX
            })
            .or_raise();
        let mut parents = Parents {
            first: zeroed(share.open.len() + 1),
            edges: zeroed(edges.len()),
            rewards: zeroed(rewards.len()),
            _lease: lease,
        };
        edges.iter().for_each(|&(child, _)| parents.first[child as usize] += 1);
        (1..parents.first.len()).for_each(|child| parents.first[child] += parents.first[child - 1]);
        for (place, &(child, edge)) in edges.iter().enumerate() {
            if let Some([(near, _), .., (far, _)]) = edges.get(place + AHEAD / 2..place + AHEAD) {
                prefetch(&parents.first[*far as usize]);
                prefetch(&parents.edges[parents.first[*near as usize] as usize - 1]);
            }
            parents.first[child as usize] -= 1;
            let slot = parents.first[child as usize] as usize;
            parents.edges[slot] = edge;
            rewards.get(place).inspect(|&&reward| parents.rewards[slot] = reward);
        }
        Ok(parents)
    }

    /// Settles the layer, along the moves that stay in it.
    fn spread(&mut self, keys: &[K], share: &mut Layer, parents: &Parents) -> Result<()> {
        share.settled.extend(
            (0..).zip(&share.open).filter(|(_, open)| **open == 0).map(|(position, _)| position),
        );
        loop {
            let mut offers = 0;
            while let Some(child) = share.settled.pop_if(|_| offers < BATCH) {
                self.budget.tick().or_raise();
                if let Some(&[far, .., near]) = share
                    .settled
                    .len()
                    .checked_sub(AHEAD / 2)
                    .map(|from| &share.settled[from..][..AHEAD / 4])
                {
                    prefetch(&parents.first[far as usize]);
                    prefetch(&share.best[far as usize]);
                    parents
                        .edges
                        .get(parents.first[near as usize] as usize)
                        .inspect(|&it| prefetch(it));
                }
                let (child, worth) =
                    (child as usize, share.palette.worth(share.best[child as usize]));
                for slot in parents.of(child) {
                    let (Edge { parent, from }, reward) = parents.get(slot);
                    offer(
                        &mut self.team.outbox[from as usize / 2],
                        parent,
                        reward,
                        from & 1 == 1,
                        worth,
                    );
                    offers += 1;
                }
            }
            if self.team.round(OFFER, offers > 0)? {
                self.team.inbox.iter().for_each(|words| share.hear(words, true));
                continue;
            }
            let Some(now) = self.team.least(share.wins.keys().next().copied())? else { break };
            for position in share.wins.remove(&now).unwrap_or_default() {
                share.settled.extend(
                    (std::mem::take(&mut share.open[position as usize]) > 0).then_some(position),
                );
            }
        }
        if self.rewards { self.solve_residue(keys, share, parents) } else { Ok(()) }
    }
}

#[cold]
pub(super) fn rules_changed() -> ! {
    Error::rules("the rules lead to a position that they did not lead to before; `check` shows where, unless they have changed since the build began").raise()
}
