//! A fast path for the usual shape of a probability. It gives the same bits as the standard parser, or declines.

use std::ops::Range;

use wide::{bytemuck::cast, i16x8, i32x4, u8x16, u16x8};

/// The largest power of ten that a double holds exactly.
const MOST_PLACES: usize = 22;
/// With one digit before the mark, this many after it make a whole number that a double holds exactly.
const EXACT_DECIMALS: usize = 14;
/// The bytes read, which end where the number does.
const WINDOW: usize = 32;

#[derive(Clone, Copy)]
struct Power {
    of_ten: f64,
    of_five: u64,
    /// What a digit before this many decimals is worth. Past 17 it could overflow, so only a 0 may stand there.
    unit: u64,
    largest_unit: u64,
}

static POWERS: [Power; MOST_PLACES + 1] = {
    let mut table = [Power { of_ten: 1.0, of_five: 1, unit: 1, largest_unit: 9 }; MOST_PLACES + 1];
    let mut places = 1;
    while places <= MOST_PLACES {
        let Power { of_ten, of_five, unit, .. } = table[places - 1];
        let (unit, largest_unit) = if places <= 17 { (unit * 10, 9) } else { (0, 0) };
        table[places] = Power { of_ten: of_ten * 10.0, of_five: of_five * 5, unit, largest_unit };
        places += 1;
    }
    table
};

/// A window into this keeps any number of trailing bytes.
static KEEP: [u8; 2 * WINDOW] = {
    let mut mask = [0; 2 * WINDOW];
    let mut index = WINDOW;
    while index < 2 * WINDOW {
        mask[index] = 0xff;
        index += 1;
    }
    mask
};

/// One half of the window as digit values, with zeros before its last `decimals` bytes.
#[inline(always)]
fn digit_values(window: &[u8; WINDOW], half: usize, decimals: usize) -> u8x16 {
    let sixteen = |bytes: &[u8], at: usize| u8x16::from_array(bytes[at..at + 16].try_into().expect("16 bytes"));
    (sixteen(window, 16 * half) ^ u8x16::splat(b'0')) & sixteen(&KEEP, 16 * half + decimals)
}

#[inline(always)]
fn are_digits(values: u8x16) -> bool {
    values.saturating_add(u8x16::splat(127 - 9)).to_bitmask() == 0
}

/// The numbers that each four digit values spell.
#[inline(always)]
fn fours(values: u8x16) -> i32x4 {
    let pairs: i16x8 = cast((cast::<_, u16x8>(values) * u16x8::splat(10 << 8 | 1)) >> 8);
    pairs.dot(i16x8::from_array([100, 1, 100, 1, 100, 1, 100, 1]))
}

/// The number that four digits and the next four spell.
#[inline(always)]
fn eight(two_fours: u64) -> u64 {
    two_fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// The double nearest to `digits` / 10^`places`, which must be below 10.
///
/// Dividing doubles is less than one and a half units out in the last place. The remainder shows which way, and it is
/// so small that arithmetic modulo 2^64 finds it exactly. No tie can arise, because 5^places is odd.
#[inline(always)]
fn nearest(digits: u64, places: usize) -> Option<f64> {
    const IMPLICIT_BIT: u64 = 1 << 52;
    let power = POWERS.get(places)?;
    let estimate = (digits as i64 as f64 / power.of_ten).to_bits();
    let fraction = estimate & (IMPLICIT_BIT - 1);
    if fraction < 2 {
        // The last place is smaller below a power of two, so here only an exact division will do.
        return (digits <= 2 * IMPLICIT_BIT).then_some(f64::from_bits(estimate));
    }
    let shift = 1075 - (estimate >> 52) - places as u64;
    let scaled = if shift < 64 { digits << shift } else { 0 };
    let remainder = scaled.wrapping_sub((fraction | IMPLICIT_BIT).wrapping_mul(power.of_five)) as i64;
    let half = (power.of_five / 2) as i64;
    Some(f64::from_bits(estimate + u64::from(remainder > half) - u64::from(remainder < -half)))
}

/// `d.ddd`, divided by 10^`exponent`.
#[inline(always)]
fn decimal(bytes: &[u8], cell: Range<usize>, decimal_mark: u8, exponent: usize) -> Option<f64> {
    let decimals = (cell.end - cell.start).wrapping_sub(2);
    let power = POWERS.get(decimals)?;
    let window: &[u8; WINDOW] = bytes.get(..cell.end)?.last_chunk()?;
    let start = [window[WINDOW - 2 - decimals], window[WINDOW - 1 - decimals]];
    let unit = u64::from(u16::from_le_bytes(start) ^ u16::from_le_bytes([b'0', decimal_mark]));
    let last = digit_values(window, 1, decimals);
    let [middle, low]: [u64; 2] = cast(fours(last));
    let digits = (unit & 15) * power.unit + eight(middle) * 100_000_000 + eight(low);
    if unit > power.largest_unit {
        return None;
    }
    if decimals <= EXACT_DECIMALS {
        return are_digits(last).then_some(digits as i64 as f64 / POWERS.get(decimals + exponent)?.of_ten);
    }
    let first = digit_values(window, 0, decimals);
    let high = eight(cast::<_, [u64; 2]>(fours(first))[1]);
    if !are_digits(first.max(last)) || high > 900 {
        return None;
    }
    nearest(high * 10_u64.pow(16) + digits, decimals + exponent)
}

/// The cell at this place, correctly rounded, if it has the usual shape of a probability: `d`, `d.ddd` or `d.ddde-dd`.
/// It declines a cell among the first few bytes.
#[inline(always)]
pub fn usual(bytes: &[u8], cell: Range<usize>, decimal_mark: u8) -> Option<f64> {
    if let Some(value) = decimal(bytes, cell.clone(), decimal_mark, 0) {
        return Some(value);
    }
    let digit = |byte: u8| usize::from(byte - b'0');
    let (length, exponent) = match *bytes.get(cell.clone())? {
        [only @ b'0'..=b'9'] => return Some(digit(only) as f64),
        [.., b'e' | b'E', b'-', tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => (4, 10 * digit(tens) + digit(ones)),
        [.., b'e' | b'E', b'-', ones @ b'0'..=b'9'] => (3, digit(ones)),
        _ => return None,
    };
    decimal(bytes, cell.start..cell.end - length, decimal_mark, exponent)
}
