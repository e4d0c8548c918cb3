//! What writes a checkpoint, and when it last did.

use std::sync::Arc;
use std::time::Instant;

use super::tables::Tables;
use crate::base::threshold;
use crate::engine::model::Rules;
use crate::{Algorithm, Result};

/// A checkpoint, as the searches see it.
pub(crate) trait Saver: Send + Sync {
    fn save(&self, rules: Rules, tables: &mut Tables) -> Result<()>;
    /// Hears that a search has begun whose work cannot be kept.
    fn pass_over(&self, algorithm: Algorithm);
}

pub(super) struct Saving {
    pub saver: Arc<dyn Saver>,
    /// Whether the latest search has work that can be kept.
    pub can_keep: bool,
    pub saved: Instant,
    /// The nodes between pauses.
    pub slice: u64,
}

impl Saving {
    pub fn new(saver: Arc<dyn Saver>) -> Self {
        Saving { saver, can_keep: false, saved: Instant::now(), slice: threshold(1 << 16, 16) }
    }
}
