//! A learner as words, for a checkpoint. They change only the order of moves, so words that do not fit
//! this release's net are dropped.

use std::sync::Arc;

use super::inputs::WIDEST;
use super::net::Lesson;
use super::{Context, Encoding, KEPT, Learner, Pace};
use crate::base::limits::Ledger;

impl Learner {
    pub fn save(&self) -> Vec<u64> {
        let (width, mut nets) = (self.encoding.width(), self.nets.clone());
        let mut words = vec![
            width as u64,
            self.encoding.joins_variants.into(),
            self.results,
            self.kept.len() as u64,
        ];
        words.extend(&self.encoding.reference);
        words.extend(
            nets.iter_mut().flat_map(|net| net.weights()).map(|it| u64::from(it.to_bits())),
        );
        for (&(Context { side, question, replies, rank }, lesson), state) in
            self.kept.iter().zip(self.kept_states.chunks(width))
        {
            let refutes = (lesson.refutes == Some(true)).into();
            words.extend([
                u64::from_le_bytes([side, question, replies, rank, refutes, 0, 0, 0]),
                lesson.work.to_bits().into(),
            ]);
            words.extend(state.iter().copied().map(u64::from_le_bytes));
        }
        words
    }

    pub fn load(words: &[u64], pace: Pace, ledger: &Arc<Ledger>) -> Option<Box<Self>> {
        let (&[width, joins_variants, results, kept], words) = words.split_first_chunk()?;
        let width = Some(width as usize).filter(|it| (1..=WIDEST).contains(it))?;
        let (reference, mut words) = words.split_at_checked(width)?;
        let encoding =
            Encoding { reference: reference.to_vec(), joins_variants: joins_variants == 1 };
        let mut learner = Learner::new(encoding, pace, false, ledger)?;
        for weight in learner.nets.iter_mut().flat_map(|net| net.weights()) {
            *weight = f32::from_bits(*words.split_off_first()? as u32);
        }
        (kept <= KEPT as u64 && words.len() == kept as usize * (2 + width)).then_some(())?;
        for example in words.chunks(2 + width) {
            let [side @ ..2, question @ ..128, replies @ ..64, rank @ ..8, refutes, ..] =
                example[0].to_le_bytes()
            else {
                return None;
            };
            let lesson =
                Lesson { refutes: Some(refutes == 1), work: f32::from_bits(example[1] as u32) };
            learner.kept.push((Context { side, question, replies, rank }, lesson));
            learner.kept_states.extend(example[2..].iter().map(|word| word.to_le_bytes()));
        }
        learner.results = results.min(1 << 62);
        Some(learner)
    }
}
