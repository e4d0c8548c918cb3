//! What users take away: proofs, strategies, checkpoints, surveys and puzzles.

mod checkpoints;
mod designers;
#[cfg(all(unix, feature = "lua"))]
mod outputs;
mod proofs;

use std::path::PathBuf;

use crate::run::{self, Run};

/// A temporary folder that commands run in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Folder(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn run(&self, words: &str) -> Run {
        run::command(words).current_dir(&self.0).output().unwrap().into()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    fn count(&self) -> usize {
        std::fs::read_dir(&self.0).unwrap().count()
    }

    /// With a copy of a file from tests/data. Those must open for ever: never make them again.
    fn with_fixture(path: &str, name: &str) -> Self {
        let folder = Folder::new();
        let fixture = format!("{}/tests/data/{path}", env!("CARGO_MANIFEST_DIR"));
        std::fs::copy(fixture, folder.path(name)).unwrap();
        folder
    }
}
