//! What is kept in files: databases and books, proofs, and checkpoints.

pub(crate) mod checkpoint;
pub mod db;
pub(crate) mod origin;
pub mod proof;
