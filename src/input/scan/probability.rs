//! A fast path for the usual shape of a probability. It gives the same bits as the standard parser, or declines.

use wide::{bytemuck::cast, i16x8, u8x16, u16x8};

/// The most decimal places for which [`nearest`] cannot overflow.
const MOST_PLACES: usize = 26;

/// For each number of places: 5 to that power, and a double near 1 over 10 to that power.
const POWERS: [(u64, f64); MOST_PLACES + 1] = {
    let mut table = [(1, 1.0); MOST_PLACES + 1];
    let mut places = 1;
    while places <= MOST_PLACES {
        let fives = table[places - 1].0 * 5;
        table[places] = (fives, 1.0 / fives as f64 / (1_u64 << places) as f64);
        places += 1;
    }
    table
};

/// A window into this keeps any number of leading bytes.
const KEEP: [u8; 48] = {
    let mut mask = [0; 48];
    let mut index = 0;
    while index < 24 {
        mask[index] = 0xff;
        index += 1;
    }
    mask
};

#[inline(always)]
fn sixteen(bytes: &[u8], at: usize) -> u8x16 {
    u8x16::from_array(bytes[at..at + 16].try_into().expect("16 bytes"))
}

/// The number that 16 digit values spell.
#[inline(always)]
fn sixteen_digits(digits: u8x16) -> u64 {
    let lanes: u16x8 = cast(digits);
    let pairs: i16x8 = cast((lanes * u16x8::splat(10 << 8 | 1)) >> 8);
    let [first, second]: [u64; 2] = cast(pairs.dot(i16x8::from_array([100, 1, 100, 1, 100, 1, 100, 1])));
    let eight = |quads: u64| quads.wrapping_mul(10_000 << 32 | 1) >> 32;
    eight(first) * 100_000_000 + eight(second)
}

/// The double nearest to `digits` / 10^`places`, which must be below 10 with at least 16 places.
///
/// Multiplying doubles is at most a few units out in the last place. The remainder shows how many, and it is so small
/// that arithmetic modulo 2^64 finds it exactly. No tie can arise, because 5^places is odd.
#[inline(always)]
fn nearest(digits: u64, places: usize) -> Option<f64> {
    const IMPLICIT_BIT: u64 = 1 << 52;
    let (fives, scale) = *POWERS.get(places)?;
    let estimate = (digits as i64 as f64 * scale).to_bits();
    let fraction = estimate & (IMPLICIT_BIT - 1);
    if !(4..IMPLICIT_BIT - 4).contains(&fraction) {
        // The last place changes size at a power of two. Only an exact one, such as 0.5, is common.
        let power = f64::from_bits((estimate + 4) & !(IMPLICIT_BIT - 1));
        return (power * fives as f64 * (1 << places) as f64 == digits as f64
            && places <= 22
            && digits as f64 as u64 == digits)
            .then_some(power);
    }
    let shift = 1075 - (estimate >> 52) as u32 - places as u32;
    let scaled = if shift < 64 { digits << shift } else { 0 };
    let (remainder, unit) = (scaled.wrapping_sub((fraction | IMPLICIT_BIT).wrapping_mul(fives)) as i64, fives as i64);
    let (half, distance) = (unit / 2, remainder.abs());
    let steps = i64::from(distance > half) + i64::from(distance > half + unit);
    let sign = remainder >> 63;
    (distance <= half + 2 * unit).then_some(f64::from_bits(estimate.wrapping_add_signed((steps ^ sign) - sign)))
}

/// The first `length` bytes, correctly rounded, if they have the usual shape of a probability: `d`, `d.ddd` or
/// `d.ddde-dd`.
#[inline(always)]
pub fn usual(window: &[u8; 40], length: usize, decimal_mark: u8) -> Option<f64> {
    let unit = u64::from(window[0].wrapping_sub(b'0'));
    if unit > 9 || !(3..=28).contains(&length) || window[1] != decimal_mark {
        return (unit <= 9 && length == 1).then_some(unit as f64);
    }
    let [first, second] = [2, 18].map(|at| sixteen(window, at) - u8x16::splat(b'0'));
    let are_digits = |values: u8x16| values.min(u8x16::splat(9)).simd_eq(values).to_bitmask();
    let not_digits = !(are_digits(first) | are_digits(second) << 16) & ((1 << (length - 2)) - 1);
    let decimals = ((not_digits | 1 << (length - 2)).trailing_zeros() as usize).min(24);

    // Files mix the two shapes at random, so the exponent is read without a branch.
    let tail_length = length - 2 - decimals;
    let tail = u32::from_le_bytes(window[2 + decimals..6 + decimals].try_into().expect("4 bytes"));
    let (tens, ones) = ((tail >> 16 & 15) as usize, (tail >> 24 & 15) as usize);
    let is_exponent = (tail as u16 | 0x20 == u16::from_le_bytes(*b"e-"))
        & (not_digits >> decimals == 0b11)
        & (3..=4).contains(&tail_length);
    let exponent = usize::from(is_exponent) * (tens + usize::from(tail_length == 4) * (9 * tens + ones));
    if (tail_length != 0) & !is_exponent {
        return None;
    }

    // Short numbers are padded with zeros, so that every number has at least 16 places.
    let leading = unit * 10_u64.pow(16) + sixteen_digits(first & sixteen(&KEEP, 24 - decimals));
    let rest = decimals.saturating_sub(16);
    let half_shift = 4 * (8 - rest);
    let trailing = cast::<_, [u64; 2]>(second)[0] << half_shift << half_shift;
    let pairs = (trailing.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let quads = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    let (scale, most_leading) = TENS[rest];
    if leading >= most_leading {
        return None;
    }
    nearest(leading * scale + (quads.wrapping_mul(10_000 << 32 | 1) >> 32), 16 + rest + exponent)
}

/// Powers of ten, each with the least number that it would carry past 63 bits.
const TENS: [(u64, u64); 9] = {
    let mut table = [(1, 0); 9];
    let mut power = 0;
    while power < 9 {
        table[power] = (10_u64.pow(power as u32), i64::MAX as u64 / 10_u64.pow(power as u32));
        power += 1;
    }
    table
};
