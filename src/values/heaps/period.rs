//! Periods of sequences.

/// From the term `preperiod` on, each term equals the one `period` later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Period {
    pub period: usize,
    pub preperiod: usize,
}

/// The bytes for each term that [`periods`] needs.
pub(crate) const BYTES_A_TERM: usize = size_of::<u32>();

/// Every period that the end of `terms` has, shortest first, with the least preperiod of each.
///
/// This is the Z algorithm, run backwards; it takes linear time. It reads the last 2³² − 1 terms.
pub(crate) fn periods<T: Eq>(terms: &[T]) -> impl Iterator<Item = Period> {
    let count = terms.len();
    let read = terms.len().min(u32::MAX as usize);
    let back = move |place: usize| &terms[count - 1 - place];
    let mut matched = vec![0_u32; read];
    // The match that reaches furthest back so far.
    let (mut from, mut to) = (0, 0);
    (1..read).filter_map(move |period| {
        let known = if period < to { matched[period - from] as usize } else { 0 };
        let mut length = known.min(to.saturating_sub(period));
        while period + length < read && back(length) == back(period + length) {
            length += 1;
        }
        matched[period] = length as u32;
        if period + length > to {
            (from, to) = (period, period + length);
        }
        (length > 0).then(|| Period { period, preperiod: count - period - length })
    })
}

/// The period that `terms` seem to have: one that is seen twice in full, over at least eight terms
/// and the last half of all. Of several, it is the one that is complete soonest.
pub(crate) fn apparent<T: Eq>(terms: &[T]) -> Option<Period> {
    let convinces = |it: &Period| {
        terms.len() - it.preperiod >= (2 * it.period).max(terms.len().div_ceil(2)).max(8)
    };
    let short = periods(terms).take_while(|it| 2 * it.period <= terms.len());
    short.filter(convinces).min_by_key(|it| it.preperiod + it.period)
}
