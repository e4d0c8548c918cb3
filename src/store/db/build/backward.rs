//! Solves one layer, once the later ones are solved.
//!
//! Each move is sent to the owner of the position that it leads to. If that is solved, the owner
//! offers the move's worth back; if it is in this layer, the owner keeps the move until it is.
//! A position is settled when all its moves have been offered. Where play has cycles that leaves
//! some, so wins are also settled early: the largest first, and of those the quickest, when no
//! better offer can still come. What is left then is drawn. With rewards, `residue.rs` takes over.

use std::collections::BTreeMap;

use super::super::block::Worth;
use super::super::space::rules_changed;
use super::chain::{Section, numbers};
use super::journal::SOLVED;
use super::map::{AHEAD, Key, Map, ahead, owner};
use super::share::{Edge, OFFER, PackedWorth, Palette, Parents, Share, offer};
use super::worker::Worker;
use crate::base::cpu::prefetch;
use crate::base::error::OrRaise;
use crate::base::limits::{Lease, Store};
use crate::base::system::zeroed;
use crate::base::varint::{unzigzag, zigzag};
use crate::{Result, Score};

/// The most offers that are made for one round.
const BATCH: usize = 1 << 14;

impl<K: Key> Worker<'_, K> {
    /// Solves the layer that `step` has listed.
    pub fn solve(&mut self, step: usize) -> Result<()> {
        let [_, layer, stays, ..] = self.journal.steps[step].notes;
        let layer = layer as u32;
        let stays = stays == 1;
        self.enter(layer)?;
        let mut palette = Palette::new(&self.budget.ledger);
        let mut later = Vec::new();
        for target in self.journal.steps[step].sections.iter().map(|it| it.label as u32) {
            if target != layer {
                later.push((target, self.recall(target, &mut palette)?));
            }
        }
        let (keys, mut lease) = self.keys(layer)?;
        lease.take(keys.len() * if stays { 16 } else { 4 }).or_raise();
        let mut share = Share {
            best: vec![PackedWorth::NONE; keys.len()],
            palette,
            open: zeroed(if stays { keys.len() } else { 0 }),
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
                share.palette.unpack(share.best[place])
            }
        };
        let mut section = Section::new(layer.into());
        section.bytes.reserve(2 * keys.len());
        for Worth { value, remoteness } in (0..keys.len()).map(worth) {
            section.push([zigzag(value), remoteness.into()]);
        }
        self.publish(layer, &keys, worth, vec![section])
    }

    /// This worker's share of a solved layer.
    fn recall(&self, layer: u32, palette: &mut Palette) -> Result<Map<K, PackedWorth>> {
        let step =
            self.journal.steps.iter().rposition(|step| step.notes[..2] == [SOLVED, layer.into()]);
        let section = self.journal.read(step.expect("later layers are solved first"), 0)?;
        let (keys, _lease) = self.keys(layer)?;
        let mut map = Map::new(keys.len(), &self.budget.ledger);
        let mut numbers = numbers(&section);
        let worths = std::iter::from_fn(|| {
            Some(Worth { value: unzigzag(numbers.next()?), remoteness: numbers.next()? as u32 })
        });
        map.fill(&keys, worths.map(|worth| palette.pack(worth)));
        Ok(map)
    }

    /// Sends every move to the owner of its target, and takes in what the later layers offer.
    fn send_moves(
        &mut self,
        layer: u32,
        keys: &[K],
        mut maps: Vec<(u32, Map<K, PackedWorth>)>,
        share: &mut Share,
    ) -> Result<Parents> {
        let ledger = self.budget.ledger.clone();
        // This layer's map holds the positions' numbers, in place of worths.
        let mut own = Map::new(share.open.len(), &ledger);
        own.fill(&keys[..share.open.len()], (0..).map(PackedWorth));
        maps.push((layer, own));
        let mut edges = Store::new(&ledger);
        let mut rewards = Store::new(&ledger);
        let width = K::WORDS + 1 + usize::from(self.rewards);
        let mut done = 0;
        loop {
            let expanded = self.expand(&keys[done..]);
            // Moves that stay in a layer are dear enough to be worth thinning.
            if !share.open.is_empty() {
                self.expansion.thin(true);
            }
            for &(source, value) in &self.expansion.endings {
                share.best[done + usize::from(source)] =
                    share.palette.pack(Worth { value, remoteness: 0 });
            }
            for mv in &self.expansion.moves {
                let parent = done + usize::from(mv.source);
                if mv.layer == layer {
                    *share.open.get_mut(parent).unwrap_or_else(|| rules_changed()) += 1;
                }
                let words = &mut self.team.outbox[owner(mv.key, self.team.size)];
                let tag = u64::from(mv.layer) << 32 | u64::from(mv.again) << 31 | parent as u64;
                K::write(mv.key, [tag], words);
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
                    if let Some(later) = ahead(words, place, width) {
                        map(later).1.prefetch(K::read(later));
                    }
                    let (target, map) = map(message);
                    let found = map.get(K::read(message)).unwrap_or_else(|| rules_changed());
                    let tag = message[K::WORDS] as u32;
                    let (parent, again) = (tag << 1 >> 1, tag >> 31);
                    let reward = message.get(K::WORDS + 1).map(|&word| word as Score);
                    if *target == layer {
                        let edge = Edge { parent, from: 2 * from as u32 + again };
                        edges.push((found.0, edge)).or_raise();
                        reward.inspect(|&reward| rewards.push(reward).or_raise());
                    } else {
                        let child = share.palette.unpack(found);
                        offer(replies, parent, reward.unwrap_or(0), again == 1, child);
                    }
                }
            }
            self.team.round(OFFER, false)?;
            self.team.inbox.iter().for_each(|words| share.hear(words, false));
        }
        drop(maps);
        Ok(Parents::new(share.open.len(), &edges, &rewards, Lease::new(&ledger)))
    }

    /// Settles the layer, along the moves that stay in it.
    fn spread(&mut self, keys: &[K], share: &mut Share, parents: &Parents) -> Result<()> {
        share.settled.extend(
            (0..).zip(&share.open).filter(|(_, open)| **open == 0).map(|(position, _)| position),
        );
        loop {
            let mut offers = 0;
            while let Some(child) = share.settled.pop_if(|_| offers < BATCH) {
                self.budget.tick().or_raise();
                if let Some(from) = share.settled.len().checked_sub(AHEAD / 2) {
                    let far = share.settled[from];
                    parents.prefetch(far, share.settled[from + AHEAD / 4 - 1]);
                    prefetch(&share.best[far as usize]);
                }
                let worth = share.palette.unpack(share.best[child as usize]);
                for slot in parents.of(child as usize) {
                    let (Edge { parent, from }, reward) = parents.get(slot);
                    let words = &mut self.team.outbox[from as usize / 2];
                    offer(words, parent, reward, from & 1 == 1, worth);
                    offers += 1;
                }
            }
            if self.team.round(OFFER, offers > 0)? {
                self.team.inbox.iter().for_each(|words| share.hear(words, true));
                continue;
            }
            let Some(now) = self.team.least(share.wins.keys().next().copied())? else { break };
            for position in share.wins.remove(&now).unwrap_or_default() {
                if std::mem::take(&mut share.open[position as usize]) > 0 {
                    share.settled.push(position);
                }
            }
        }
        if self.rewards { self.solve_residue(keys, share, parents) } else { Ok(()) }
    }
}
