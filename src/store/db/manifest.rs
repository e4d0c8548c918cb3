//! What a database is of, and what it holds.

use std::path::Path;

use serde_json::{Value, from_value, json};

use super::block::{ENTRY, Worth};
use crate::Result;
use crate::base::summed::{damaged, refuse_newer};
use crate::base::text::json_text;
use crate::store::origin::{Origin, digest};

pub(super) const MANIFEST: &str = "manifest.json";
pub(super) const INDEX: &str = "index.bin";
pub(super) const BLOCKS: &str = "blocks.bin";
/// The latest format. A database is written in the earliest that can hold it.
const FORMAT: u32 = 3;
/// The last members of a manifest, before its checksum.
const COUNTS: [&str; 6] = ["positions", "wins", "losses", "longest_win", "blocks", "block_bytes"];

/// How positions are found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Scheme {
    /// The width of the game's key. Without one, a key is made of the position's text.
    pub key_bits: Option<u32>,
    pub symmetry: bool,
    pub layers: bool,
    pub start: u128,
    /// A digest of some play from the start.
    pub fingerprint: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Identity {
    pub origin: Origin,
    pub scheme: Scheme,
    /// A book's plies.
    pub depth: Option<u32>,
    /// The digest of the program that wrote a book, unless its game was trusted.
    pub program: Option<String>,
}

/// The counts of a database. Outcomes are for the player to move, without points already won.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// How many positions are stored.
    pub positions: u64,
    /// Those that are won.
    pub wins: u64,
    /// Those that are lost.
    pub losses: u64,
    /// The rest.
    pub draws: u64,
    /// The plies of the longest win, if there is a win and the game has no rewards.
    pub longest_win: Option<u64>,
    /// The size of its files.
    pub bytes: u64,
    /// For an opening book, the plies from the start that it covers.
    pub depth: Option<u32>,
}

/// Positions, wins, losses, and the longest win.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally(pub [u64; 4]);

impl Tally {
    pub fn of(worths: impl Iterator<Item = Worth>) -> Self {
        worths.map(|worth| Tally::of_many(worth, 1)).fold(Tally::default(), Tally::and)
    }

    pub fn of_many(Worth { value, remoteness }: Worth, count: u64) -> Self {
        let longest = if value > 0 { remoteness } else { 0 };
        Tally([count, count * u64::from(value > 0), count * u64::from(value < 0), longest.into()])
    }

    pub fn and(self, Tally(more): Tally) -> Self {
        let Tally([positions, wins, losses, longest]) = self;
        Tally([positions + more[0], wins + more[1], losses + more[2], longest.max(more[3])])
    }
}

/// How a dense database finds positions, in place of keys.
#[derive(Clone, Debug)]
pub(super) struct SliceList {
    pub folds_colours: bool,
    /// In rising order.
    pub names: Vec<u128>,
}

impl SliceList {
    fn read(object: &Value) -> Option<Self> {
        let name = |name: &Value| u128::from_str_radix(name.as_str()?, 16).ok();
        let names: Vec<_> = object["slices"].as_array()?.iter().map(name).collect::<Option<_>>()?;
        let folds_colours = object["folds_colours"].as_bool()?;
        names.is_sorted().then_some(SliceList { folds_colours, names })
    }
}

#[derive(Clone, Debug)]
pub(super) struct Manifest {
    pub identity: Identity,
    pub slices: Option<SliceList>,
    /// Goes into every checksum, so that another database's files do not pass for this one's.
    pub id: String,
    pub rewards: bool,
    pub tally: Tally,
    pub blocks: u64,
    pub block_bytes: u64,
}

impl Identity {
    fn json(&self) -> Value {
        let Identity { origin, scheme, depth, program } = self;
        let format = match (depth, program) {
            (None, _) => 1,
            (Some(_), None) => 2,
            (Some(_), Some(_)) => 3,
        };
        let mut object = json!({
            "format": format,
            "game": origin.words,
            "inputs": origin.inputs,
            "misere": origin.misere,
            "key_bits": scheme.key_bits,
            "symmetry": scheme.symmetry,
            "layers": scheme.layers,
            "start": scheme.start.to_string(),
            "fingerprint": scheme.fingerprint,
        });
        depth.inspect(|depth| object["depth"] = json!(depth));
        program.as_ref().inspect(|program| object["program"] = json!(program));
        object
    }

    /// Whether this is what a build of `plan` comes to. Without keys, only the build itself shows
    /// whether there are layers.
    pub fn is_of(&self, plan: &Identity) -> bool {
        let layers = if plan.scheme.key_bits.is_some() { plan } else { self }.scheme.layers;
        (&self.origin, self.depth) == (&plan.origin, plan.depth)
            && self.scheme == Scheme { layers, ..plan.scheme.clone() }
    }

    pub fn id(&self) -> String {
        digest(self.json().to_string().as_bytes())
    }

    fn read(object: &Value) -> Option<Self> {
        let words: Vec<_> = from_value(object["game"].clone()).ok()?;
        let origin = Origin {
            words: (!words.is_empty()).then_some(words)?,
            inputs: from_value(object["inputs"].clone()).ok()?,
            misere: object["misere"].as_bool()?,
        };
        let scheme = Scheme {
            key_bits: from_value(object.get("key_bits")?.clone()).ok()?,
            symmetry: object["symmetry"].as_bool()?,
            layers: object["layers"].as_bool()?,
            start: object["start"].as_str()?.parse().ok()?,
            fingerprint: from_value(object["fingerprint"].clone()).ok()?,
        };
        let depth = from_value(object["depth"].clone()).ok()?;
        let program = from_value(object["program"].clone()).ok()?;
        Some(Identity { origin, scheme, depth, program })
    }
}

/// Ends the text of a manifest with the checksum of all that comes before.
fn sealed(head: &[u8]) -> Vec<u8> {
    [head, format!("  \"checksum\": \"{:08x}\"\n}}\n", crc32fast::hash(head)).as_bytes()].concat()
}

impl Manifest {
    pub fn bytes(&self) -> Vec<u8> {
        let mut object = self.identity.json();
        object["id"] = json!(self.id);
        if let Some(SliceList { folds_colours, names }) = &self.slices {
            object["format"] = json!(FORMAT);
            object["folds_colours"] = json!(folds_colours);
            object["slices"] = names.iter().map(|name| format!("{name:x}")).collect();
        }
        object["rewards"] = json!(self.rewards);
        let counts = self.tally.0.into_iter().chain([self.blocks, self.block_bytes]);
        COUNTS.into_iter().zip(counts).for_each(|(key, count)| object[key] = json!(count));
        let members = object
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, value)| format!("  \"{key}\": {},\n", json_text(value)));
        sealed(("{\n".to_owned() + &members.collect::<String>()).as_bytes())
    }

    pub fn read(bytes: &[u8], path: &Path) -> Result<Self> {
        // Editors and Git add a byte-order mark and CRLF on Windows.
        let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n");
        let bytes = text.as_bytes();
        let object: Value =
            serde_json::from_slice(bytes).map_err(|error| damaged(path, &error.to_string()))?;
        refuse_newer(path, object["format"].as_u64().unwrap_or(0), FORMAT)?;
        let head = bytes.len().saturating_sub(sealed(&[]).len());
        if sealed(&bytes[..head]) != bytes {
            return Err(damaged(path, "its checksum is wrong"));
        }
        let read = || {
            let counts: Option<Vec<_>> = COUNTS.iter().map(|key| object[key].as_u64()).collect();
            let [tally @ .., blocks, block_bytes] = <[u64; 6]>::try_from(counts?).ok()?;
            tally[0].checked_sub(tally[1])?.checked_sub(tally[2])?;
            let identity = Identity::read(&object)?;
            let id = object["id"].as_str()?.to_owned();
            let rewards = object["rewards"].as_bool()?;
            let slices =
                if object["slices"].is_null() { None } else { Some(SliceList::read(&object)?) };
            Some(Manifest {
                identity,
                slices,
                id,
                rewards,
                tally: Tally(tally),
                blocks,
                block_bytes,
            })
        };
        read().ok_or_else(|| damaged(path, "a field is missing or wrong"))
    }

    pub fn summary(&self) -> Summary {
        let Tally([positions, wins, losses, longest]) = self.tally;
        let bytes = self.bytes().len() as u64 + self.blocks * ENTRY as u64 + self.block_bytes;
        let depth = self.identity.depth;
        let longest_win = (wins > 0 && !self.rewards && depth.is_none()).then_some(longest);
        let draws = positions - wins - losses;
        Summary { positions, wins, losses, draws, longest_win, bytes, depth }
    }
}
