//! Numbers in as few bytes as they need (LEB128), as databases, proofs and checkpoints store them.

/// Hands over the bytes of `number`: seven bits each, the lowest first.
#[inline(always)]
pub(crate) fn write(mut number: u128, mut byte: impl FnMut(u8)) {
    while number >= 128 {
        byte(number as u8 | 128);
        number >>= 7;
    }
    byte(number as u8);
}

/// `None` if the bytes end first, or the number has over 128 bits.
#[inline(always)]
pub(crate) fn read(mut next: impl FnMut() -> Option<u8>) -> Option<u128> {
    let mut number = 0;
    for shift in (0..128).step_by(7) {
        let byte = next().filter(|&byte| shift < 126 || byte < 4)?;
        number |= u128::from(byte & 127) << shift;
        if byte < 128 {
            return Some(number);
        }
    }
    None
}

#[inline(always)]
pub(crate) fn put(bytes: &mut Vec<u8>, number: u128) {
    write(number, |byte| bytes.push(byte));
}

#[inline(always)]
pub(crate) fn take(bytes: &mut &[u8]) -> Option<u128> {
    read(|| bytes.split_off_first().copied())
}

/// 0, −1, 1, −2 as 0, 1, 2, 3, so that small values of either sign are short.
#[inline(always)]
pub(crate) fn zigzag(value: i64) -> u128 {
    ((value << 1 ^ value >> 63) as u64).into()
}

#[inline(always)]
pub(crate) fn unzigzag(number: u128) -> i64 {
    (number >> 1) as i64 ^ -(number as i64 & 1)
}
