//! Damage to a database that its checksums do not show, because they were made afterwards.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use serde_json::Value;

use super::{edits, errors, mutated, seeded};
use crate::run::{Run, command};

/// The database of tic-tac-toe, taken apart.
struct Parts {
    /// Without its checksum.
    manifest: Vec<u8>,
    /// Each block's layer and first key, and the block unpacked.
    blocks: Vec<(Vec<u8>, Vec<u8>)>,
    id: String,
}

impl Parts {
    fn new() -> Self {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1/tictactoe");
        let [manifest, index, packed] = ["manifest.json", "index.bin", "blocks.bin"]
            .map(|it| fs::read(folder.join(it)).unwrap());
        let block = |entry: &[u8; 40]| {
            let field =
                |at: usize| u32::from_le_bytes(*entry[at..].first_chunk().unwrap()) as usize;
            (entry[..20].to_vec(), zstd::decode_all(&packed[field(20)..][..field(28)]).unwrap())
        };
        let object: Value = serde_json::from_slice(&manifest).unwrap();
        let length = str::from_utf8(&manifest).unwrap().find("  \"block_bytes\"").unwrap();
        Parts {
            manifest: manifest[..length].to_vec(),
            blocks: index.as_chunks().0.iter().map(block).collect(),
            id: object["id"].as_str().unwrap().to_owned(),
        }
    }

    /// Puts the parts together in a folder, with right sizes and checksums.
    fn write(&self) -> tempfile::TempDir {
        let (mut index, mut blocks) = (Vec::new(), Vec::new());
        for (place, (start, block)) in (0_u64..).zip(&self.blocks) {
            let checksum = |bytes: &[u8]| {
                crc32fast::hash(&[self.id.as_bytes(), &place.to_le_bytes(), bytes].concat())
                    .to_le_bytes()
            };
            let packed = zstd::bulk::compress(block, 1).unwrap();
            let (offset, length) = (blocks.len() as u64, packed.len() as u32);
            let entry =
                [&start[..], &offset.to_le_bytes(), &length.to_le_bytes(), &checksum(&packed)]
                    .concat();
            index.extend(entry.iter().chain(&checksum(&entry)));
            blocks.extend(packed);
        }
        let mut manifest = self.manifest.clone();
        manifest.extend(format!("  \"block_bytes\": {},\n", blocks.len()).bytes());
        manifest.extend(
            format!("  \"checksum\": \"{:08x}\"\n}}\n", crc32fast::hash(&manifest)).bytes(),
        );
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in
            [("manifest.json", manifest), ("index.bin", index), ("blocks.bin", blocks)]
        {
            fs::write(folder.path().join(name), bytes).unwrap();
        }
        folder
    }
}

fn run(words: &str, folder: &tempfile::TempDir) -> Run {
    command(words).arg(folder.path()).output().unwrap().into()
}

#[test]
fn a_manifest_may_be_saved_on_windows() {
    let folder = Parts::new().write();
    let (right, path) = (run("db info", &folder).text(), folder.path().join("manifest.json"));
    let text = fs::read_to_string(&path).unwrap().replace('\n', "\r\n");
    fs::write(path, format!("\u{feff}{text}")).unwrap();
    assert_eq!(run("db info", &folder).text(), right);
}

#[test]
fn a_value_is_not_cut_to_64_bits() {
    let mut parts = Parts::new();
    let start = &mut parts.blocks.last_mut().unwrap().1;
    assert_eq!(start, &[1, 0, 0], "one position, a draw");
    *start = [&[1][..], &[0x80; 10], &[1, 0]].concat();
    run("db info", &parts.write()).refuses(&["blocks.bin is damaged"]);
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn mutants(part in 0..3, place in any::<prop::sample::Index>(), edits in edits()) {
        let mut parts = Parts::new();
        let (start, block) = place.get_mut(&mut parts.blocks);
        match part {
            0 => *block = mutated(&block[..], &edits),
            1 => {
                *start = mutated(&start[..], &edits);
                start.resize(20, 0);
            }
            _ => parts.manifest = mutated(&parts.manifest[..], &edits),
        }
        let folder = parts.write();
        for words in ["db info", "solve tictactoe --moves --line --db"] {
            errors(&run(words, &folder), 1);
        }
    }
}
