//! What a game's rules have answered so far, in one file that only grows. Each of its sections has
//! records of one kind and one layer, each after its length.

use std::collections::BTreeMap;

use super::chain::{Chain, Saved, Section};
use super::folder::Folder;
use super::team::Stop;
use crate::Result;
use crate::base::error::OrRaise;
use crate::base::limits::Lease;
use crate::base::threshold;
use crate::base::varint::take;

/// The most bytes that wait to be saved.
const UNSAVED: usize = threshold(1 << 20, 100);

/// The nth record of moves in a layer belongs to its nth position.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// These are saved first, so that no saved move leads to a position that is not.
    Position,
    Moves,
}

fn label(kind: Kind, layer: u32) -> u64 {
    (kind as u64) << 32 | u64::from(layer)
}

/// The records of one label.
#[derive(Default)]
struct Series {
    /// It counts those that are not yet saved.
    count: usize,
    saved: Vec<Saved>,
}

pub(super) struct Log<'f> {
    folder: &'f Folder,
    chain: Chain,
    series: BTreeMap<u64, Series>,
    unsaved: BTreeMap<u64, Section>,
    unsaved_bytes: usize,
    lease: Lease,
}

impl<'f> Log<'f> {
    /// Opens the log of the build `id`, as far as it is sound.
    pub fn open(folder: &'f Folder, id: &str, lease: Lease, stop: &Stop) -> Result<Self> {
        let mut chain = Chain::log(&folder.work, id);
        let found: Result<Vec<_>> = chain.recover().map(|it| stop.check().map(|()| it)).collect();
        let (series, unsaved) = Default::default();
        let mut log = Log { folder, chain, series, unsaved, unsaved_bytes: 0, lease };
        for saved in found? {
            let series = log.series(saved.label);
            series.count += saved.count;
            series.saved.push(saved);
        }
        Ok(log)
    }

    fn series(&mut self, label: u64) -> &mut Series {
        self.series.entry(label).or_insert_with(|| {
            self.lease.take(64).or_raise();
            Series::default()
        })
    }

    /// The layers from `first` on that have a position.
    pub fn layers(&self, first: u32) -> impl Iterator<Item = u32> {
        let labels = label(Kind::Position, first)..=label(Kind::Position, u32::MAX);
        self.series.range(labels).map(|(&label, _)| label as u32)
    }

    pub fn count(&self, kind: Kind, layer: u32) -> usize {
        self.series.get(&label(kind, layer)).map_or(0, |series| series.count)
    }

    /// How many sections have been saved.
    pub fn sections(&self) -> usize {
        self.series.values().map(|series| series.saved.len()).sum()
    }

    pub fn add(&mut self, kind: Kind, layer: u32, record: &[u8]) -> Result<()> {
        let label = label(kind, layer);
        self.series(label).count += 1;
        let section = self.unsaved.entry(label).or_insert_with(|| Section::new(label));
        section.push([record.len() as u128]);
        section.bytes.extend(record);
        self.unsaved_bytes += record.len();
        if self.unsaved_bytes < UNSAVED { Ok(()) } else { self.save() }
    }

    pub fn save(&mut self) -> Result<()> {
        let sections: Vec<_> = std::mem::take(&mut self.unsaved).into_values().collect();
        self.unsaved_bytes = 0;
        for saved in self.chain.append(&sections)? {
            self.series(saved.label).saved.push(saved);
            self.folder.note_progress();
        }
        Ok(())
    }

    /// Visits the saved records of one kind in one layer, in order. `visit` fails on a wrong one.
    pub fn read(
        &self,
        kind: Kind,
        layer: u32,
        stop: &Stop,
        mut visit: impl FnMut(&[u8]) -> Option<()>,
    ) -> Result<()> {
        let Some(series) = self.series.get(&label(kind, layer)) else { return Ok(()) };
        for saved in &series.saved {
            stop.check()?;
            let mut rest = &self.chain.read(saved)?[..];
            while let Some(length) = take(&mut rest) {
                let record = rest.split_off(..length as usize);
                record.and_then(&mut visit).ok_or_else(|| self.chain.unusable())?;
            }
        }
        Ok(())
    }
}
