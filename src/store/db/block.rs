//! Blocks of positions, and the index entries that point to them. docs/databases.md has the format.

use crate::Score;
use crate::base::hash::{self, GOLDEN};
use crate::base::varint::{put, take, unzigzag, zigzag};

/// The most positions in a block.
pub(super) const LONGEST: usize = 1 << 14;
/// The most bytes in a block once it is unpacked.
const LARGEST: usize = 1 << 30;
/// The same where there are no texts: the count, and the longest gap, value and remoteness for each.
const LARGEST_WITH_KEYS: usize = 3 + LONGEST * (19 + 10 + 5);
/// Zstandard needs four bytes for 128 KiB, so a frame that claims more is wrong.
const BEST_RATIO: usize = 1 << 15;
pub(super) const ENTRY: usize = 40;

/// What a position is worth. The remoteness is 0 where there is none. In a game with rewards it is
/// never shown, and only leads a winner out of cycles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Worth {
    pub value: Score,
    pub remoteness: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Record {
    /// In a dense database: the slice's number in the high half, and the index in the low.
    pub key: u128,
    pub worth: Worth,
    /// The position's text, for a game without a key.
    pub name: Option<Box<str>>,
}

/// Scatters keys. Blocks begin by it, so it may never change.
#[inline(always)]
pub(super) fn mix(key: u128) -> u64 {
    hash::mix(key as u64 ^ ((key >> 64) as u64).wrapping_mul(GOLDEN))
}

/// A key alone tells whether it begins a block, so workers agree without counting.
#[inline(always)]
pub(super) fn begins_block(key: u128) -> bool {
    mix(key).is_multiple_of(4096)
}

/// The checksum of `bytes`, which belong to the database `id` and have the number `place` in it.
pub(super) fn checksum(id: &str, place: u64, bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    [id.as_bytes(), &place.to_le_bytes(), bytes].into_iter().for_each(|part| hasher.update(part));
    hasher.finalize()
}

/// Packs positions that are in the order of their keys.
pub(super) fn pack<'n>(
    packer: &mut zstd::bulk::Compressor,
    positions: &[(u128, Worth)],
    name: impl Fn(u128) -> Option<&'n str>,
) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(5 * positions.len());
    put(&mut bytes, positions.len() as u128);
    positions.windows(2).for_each(|pair| put(&mut bytes, pair[1].0 - pair[0].0));
    positions.iter().for_each(|(_, worth)| put(&mut bytes, zigzag(worth.value)));
    positions.iter().for_each(|(_, worth)| put(&mut bytes, worth.remoteness.into()));
    for name in positions.iter().map_while(|&(key, _)| name(key)) {
        put(&mut bytes, name.len() as u128);
        bytes.extend(name.as_bytes());
    }
    if bytes.len() > LARGEST {
        return Err(std::io::Error::other("the positions' texts are too long for a block"));
    }
    packer.compress(&bytes)
}

/// Packs a run of a slice. Each index has the number of its worth, from 1, or 0 if it has no position.
pub(super) fn pack_run(
    packer: &mut zstd::bulk::Compressor,
    worths: &[Worth],
    codes: &[u16],
) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(2 * codes.len());
    put(&mut bytes, worths.len() as u128);
    for worth in worths {
        put(&mut bytes, zigzag(worth.value));
        put(&mut bytes, worth.remoteness.into());
    }
    match worths.len() {
        ..128 => bytes.extend(codes.iter().map(|&code| code as u8)),
        _ => codes.iter().for_each(|&code| put(&mut bytes, code.into())),
    }
    packer.compress(&bytes)
}

fn value(bytes: &mut &[u8]) -> Option<Score> {
    // The greatest number would be the least value, which has no opposite.
    take(bytes).filter(|&number| number < u64::MAX.into()).map(unzigzag)
}

/// The positions of such a run, which begins at `first`, unless it is malformed.
pub(super) fn unpack_run(packed: &[u8], first: u128) -> Option<Vec<Record>> {
    let unpacked = decompress(packed, LARGEST_WITH_KEYS)?;
    let bytes = &mut &unpacked[..];
    let count = take(bytes)?;
    let worth = |_| Some(Worth { value: value(bytes)?, remoteness: take(bytes)?.try_into().ok()? });
    let worths: Vec<_> = (0..count).map(worth).collect::<Option<_>>()?;
    let mut records = Vec::new();
    for key in first..first.checked_add(LONGEST as u128)? {
        let code = if bytes.is_empty() { 0 } else { usize::try_from(take(bytes)?).ok()? };
        if let Some(place) = code.checked_sub(1) {
            records.push(Record { key, worth: *worths.get(place)?, name: None });
        }
    }
    bytes.is_empty().then_some(records)
}

fn decompress(packed: &[u8], most: usize) -> Option<Vec<u8>> {
    let size = zstd::zstd_safe::get_frame_content_size(packed).ok()??;
    let most = most.min(packed.len().saturating_mul(BEST_RATIO));
    let mut unpacked = Vec::new();
    unpacked.try_reserve_exact(usize::try_from(size).ok().filter(|&it| it <= most)?).ok()?;
    zstd::bulk::Decompressor::new().ok()?.decompress_to_buffer(packed, &mut unpacked).ok()?;
    Some(unpacked)
}

/// The positions of a block that begins with the key `first`, unless it is malformed.
pub(super) fn unpack(packed: &[u8], first: u128, named: bool) -> Option<Vec<Record>> {
    let unpacked = decompress(packed, if named { LARGEST } else { LARGEST_WITH_KEYS })?;
    let bytes = &mut &unpacked[..];
    let count = usize::try_from(take(bytes)?).ok().filter(|count| (1..=LONGEST).contains(count))?;
    let mut records = vec![Record { key: first, worth: Worth::default(), name: None }; count];
    for place in 1..count {
        records[place].key =
            records[place - 1].key.checked_add(take(bytes).filter(|&gap| gap > 0)?)?;
    }
    for record in &mut records {
        record.worth.value = value(bytes)?;
    }
    for record in &mut records {
        record.worth.remoteness = take(bytes)?.try_into().ok()?;
    }
    for record in records.iter_mut().filter(|_| named) {
        let length = usize::try_from(take(bytes)?).ok()?;
        record.name = Some(str::from_utf8(bytes.split_off(..length)?).ok()?.into());
    }
    bytes.is_empty().then_some(records)
}

/// Where a block is, and what it begins with.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub layer: u32,
    pub first: u128,
    pub offset: u64,
    pub length: u32,
    pub checksum: u32,
}

impl Entry {
    pub fn write(self, id: &str, place: u64) -> Vec<u8> {
        let Entry { layer, first, offset, length, checksum: sum } = self;
        let fields: [&[u8]; 5] = [
            &layer.to_le_bytes(),
            &first.to_le_bytes(),
            &offset.to_le_bytes(),
            &length.to_le_bytes(),
            &sum.to_le_bytes(),
        ];
        let mut bytes = fields.concat();
        bytes.extend(checksum(id, place, &bytes).to_le_bytes());
        bytes
    }

    pub fn read(bytes: &[u8], id: &str, place: u64) -> Option<Self> {
        let (fields, own) = bytes.split_last_chunk()?;
        let (layer, rest) = fields.split_first_chunk()?;
        let (first, rest) = rest.split_first_chunk()?;
        let (offset, rest) = rest.split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        (checksum(id, place, fields) == u32::from_le_bytes(*own)).then_some(Entry {
            layer: u32::from_le_bytes(*layer),
            first: u128::from_le_bytes(*first),
            offset: u64::from_le_bytes(*offset),
            length: u32::from_le_bytes(*length),
            checksum: u32::from_le_bytes(*rest.first_chunk()?),
        })
    }
}
