//! Sorts a kernel's items by a number. The library's sort is long, and this compiles it only once.

use smallvec::SmallVec;

type Order = SmallVec<[(i64, u32); 64]>;

/// Puts `items` in rising order of their ranks. Equals keep their order.
#[inline(never)]
pub(super) fn sort<T>(items: &mut [T], rank: impl Fn(&T) -> i64) {
    let mut order = Order::from_elem((0, 0), items.len());
    for (place, (slot, item)) in order.iter_mut().zip(&*items).enumerate() {
        *slot = (rank(item), place as u32);
    }
    let order = &mut order[..];
    sort_ranks(order);
    // Follow each cycle of the permutation, and mark its places as done.
    for start in 0..items.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut order[place].1, place as u32) as usize;
            if source == start || source == place {
                break;
            }
            items.swap(place, source);
            place = source;
        }
    }
}

#[inline(never)]
fn sort_ranks(order: &mut [(i64, u32)]) {
    order.sort_unstable_by_key(|&(rank, place)| i128::from(rank) << 32 | i128::from(place));
}
