//! A fast path for the usual shape of a probability. It gives the same bits as the standard parser, or declines.
//!
//! The digits are read in groups of eight, each with a power of ten to be multiplied by. The leading products are made
//! exactly, and the small rest is added twice: a little too low, and a little too high. Where both sums round to the
//! same double, so does the true value. They differ about once in a million numbers.

use std::ops::Range;

use wide::{bytemuck::cast, f64x2, i16x8, i32x4, u8x16, u16x8};

/// The bytes read, from the start of the number.
const WINDOW: usize = 32;
/// Exponents have up to two digits.
const EXPONENTS: usize = 100;
/// The rest is a sum of positive terms with six roundings in it, so it is out by less than this share.
const MARGIN: f64 = 8.0 * f64::EPSILON;

/// What a 1 in each group is worth.
#[derive(Clone, Copy)]
struct Worth {
    /// For the first two groups, cut to 26 bits so that a product with eight digits is exact.
    leading: [f64; 2],
    cut_off: [f64; 2],
    last_groups: [f64; 2],
}

/// 10^-`places`, as its first 26 bits and a positive remainder that is never far smaller than the last of those.
const fn split_power(places: usize) -> (f64, f64) {
    let (mut bits, mut exponent, mut done) = (1_u128 << 127, -127_i64, 0);
    while done < places {
        bits /= 10;
        (bits, exponent, done) = (bits << bits.leading_zeros(), exponent - bits.leading_zeros() as i64, done + 1);
    }
    let (leading, scale) = (((bits >> 102) - 1) << 102, f64::from_bits(((1023 + exponent) as u64) << 52));
    (leading as f64 * scale, (bits - leading) as f64 * scale)
}

static WORTHS: [Worth; EXPONENTS] = {
    let mut table = [Worth { leading: [0.0; 2], cut_off: [0.0; 2], last_groups: [0.0; 2] }; EXPONENTS];
    let mut exponent = 0;
    while exponent < EXPONENTS {
        // The first group is `d.dddddd`.
        let (first, second) = (split_power(exponent + 6), split_power(exponent + 14));
        let (third, fourth) = (split_power(exponent + 22), split_power(exponent + 30));
        table[exponent] = Worth {
            leading: [first.0, second.0],
            cut_off: [first.1, second.1],
            last_groups: [third.0 + third.1, fourth.0 + fourth.1],
        };
        exponent += 1;
    }
    table
};

/// For each length from 1, the bytes of the window that belong to a number so long.
static KEEP: [[u8; WINDOW]; WINDOW] = {
    let mut masks = [[0; WINDOW]; WINDOW];
    let mut index = 0;
    while index < WINDOW * WINDOW {
        masks[index / WINDOW][index % WINDOW] = if index % WINDOW <= index / WINDOW { 0xff } else { 0 };
        index += 1;
    }
    masks
};

/// How to read one half of the window.
#[derive(Clone, Copy)]
struct Half {
    /// What a zero looks like in each place.
    zeros: u8x16,
    /// Adding this sets the top bit of a value that may not stand in its place.
    headroom: u8x16,
    pair_weights: i16x8,
}

/// The vectors that reading needs. A browser would build each anew for every number if it knew them to be constants.
#[derive(Clone, Copy)]
pub struct Parser {
    halves: [Half; 2],
    digit_weights: u16x8,
    four_weights: i16x8,
    margins: f64x2,
    without_exponent: Worth,
    most: f64,
}

impl Parser {
    pub fn new(decimal_mark: u8) -> Self {
        let half = |second_zero: u8, second_most: u8, first_weight: i16| {
            let with_second = |second: u8, others: u8| std::array::from_fn(|at| if at == 1 { second } else { others });
            Half {
                zeros: u8x16::from_array(with_second(second_zero, b'0')),
                headroom: u8x16::from_array(with_second(127 - second_most, 127 - 9)),
                pair_weights: i16x8::from_array([first_weight, 1, 100, 1, 100, 1, 100, 1]),
            }
        };
        std::hint::black_box(Self {
            halves: [half(decimal_mark, 0, 10), half(b'0', 9, 100)],
            digit_weights: u16x8::splat(10 << 8 | 1),
            four_weights: i16x8::from_array([10_000, 1, 10_000, 1, 10_000, 1, 10_000, 1]),
            margins: f64x2::from_array([1.0 - MARGIN, 1.0 + MARGIN]),
            without_exponent: WORTHS[0],
            most: 1.0,
        })
    }

    /// The four groups of `d` or `d.ddd`.
    #[inline(always)]
    fn groups(&self, window: &[u8; WINDOW], length: usize) -> Option<i32x4> {
        let (text, keep): ([u8x16; 2], [u8x16; 2]) = (cast(*window), cast(*KEEP.get(length.wrapping_sub(1))?));
        let read = |index: usize| {
            let half = &self.halves[index];
            let digits = (text[index] ^ half.zeros) & keep[index];
            let pairs: i16x8 = cast((cast::<_, u16x8>(digits) * self.digit_weights) >> 8);
            (pairs.dot(half.pair_weights), digits.saturating_add(half.headroom))
        };
        let ((first, first_faults), (last, last_faults)) = (read(0), read(1));
        let groups = i16x8::from_i32x8_saturate(cast([first, last])).dot(self.four_weights);
        ((first_faults | last_faults).to_bitmask() == 0).then_some(groups)
    }

    #[inline(always)]
    fn nearest(&self, groups: i32x4, worth: &Worth) -> Option<f64> {
        let lanes = |pair: f64x2| (pair.interleave_low(pair), pair.interleave_high(pair));
        let last = cast::<_, f64x2>(groups);
        let (first, last) =
            (f64x2::from_i32x4_lower2(groups), f64x2::from_i32x4_lower2(cast(last.interleave_high(last))));
        let (larger, smaller) = lanes(first * f64x2::from_array(worth.leading));
        let sum = larger + smaller;
        let rounded_off = larger - sum + smaller;
        let rest = lanes(first * f64x2::from_array(worth.cut_off) + last * f64x2::from_array(worth.last_groups));
        let [low, high] = (sum + (rounded_off + (rest.0 + rest.1) * self.margins)).to_array();
        (high <= low && high <= self.most).then_some(high)
    }

    /// The cell at this place, correctly rounded, if it is a probability of the usual shape: `d` or `d.ddd`, perhaps
    /// with `e-dd`. It declines a cell among the last few bytes.
    #[inline(always)]
    pub fn usual(&self, bytes: &[u8], cell: Range<usize>) -> Option<f64> {
        let (window, length) = (bytes.get(cell.start..)?.first_chunk()?, cell.end.wrapping_sub(cell.start));
        if let Some(groups) = self.groups(window, length) {
            return self.nearest(groups, &self.without_exponent);
        }
        let digit = |byte: u8| usize::from(byte - b'0');
        let (ending, exponent) = match *window.get(..length)? {
            [.., b'e' | b'E', b'-', tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => (4, 10 * digit(tens) + digit(ones)),
            [.., b'e' | b'E', b'-', ones @ b'0'..=b'9'] => (3, digit(ones)),
            _ => return None,
        };
        self.nearest(self.groups(window, length - ending)?, &WORTHS[exponent])
    }
}
