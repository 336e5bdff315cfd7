//! A fast path for the usual shape of a probability or a logit. It gives the same bits as the standard parser, or
//! declines.
//!
//! The digits are read in groups of eight, each with a power of ten to be multiplied by. The leading products are made
//! exactly, and the small rest is added twice: a little too low, and a little too high. Where both sums round to the
//! same double, so does the true value. They differ about once in a million numbers.

use std::{iter::zip, ops::Range};

use wide::{bytemuck::cast, f64x2, i16x8, i32x4, u8x16, u16x8};

/// The bytes read, from the start of the number.
const WINDOW: usize = 32;
/// The digits that may come before the decimal mark, besides the first.
const MORE_WHOLE_DIGITS: usize = 2;
/// From those down to exponents of two digits.
const EXPONENTS: usize = MORE_WHOLE_DIGITS + 100;
/// The rest is a sum of terms of one sign with six roundings in it, so it is out by less than this share.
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
        let places = exponent + 6 - MORE_WHOLE_DIGITS;
        let (first, second) = (split_power(places), split_power(places + 8));
        let (third, fourth) = (split_power(places + 16), split_power(places + 24));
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

/// A number that has been read, and is yet to be rounded. Numbers are rounded two at a time, in a loop of their own.
#[derive(Clone, Copy)]
pub struct Digits {
    groups: [i32; 4],
    worth: &'static Worth,
}

impl Digits {
    /// Stands for a cell of another shape. It is above 1,000.
    pub const DECLINED: Self = Self { groups: [i32::MAX; 4], worth: &WORTHS[MORE_WHOLE_DIGITS] };

    /// The two leading products, and two terms that add up to the rest.
    #[inline(always)]
    fn products(&self) -> (f64x2, f64x2) {
        let (groups, worth) = (i32x4::from_array(self.groups), self.worth);
        let last = cast::<_, f64x2>(groups);
        let (first, last) =
            (f64x2::from_i32x4_lower2(groups), f64x2::from_i32x4_lower2(cast(last.interleave_high(last))));
        let rest = first * f64x2::from_array(worth.cut_off) + last * f64x2::from_array(worth.last_groups);
        (first * f64x2::from_array(worth.leading), rest)
    }
}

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
    margins: [f64x2; 2],
    most: f64x2,
    decimal_mark: u8,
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
            margins: [1.0 - MARGIN, 1.0 + MARGIN].map(f64x2::splat),
            most: f64x2::ONE,
            decimal_mark,
        })
    }

    /// One that rounds any number with one digit before its decimal mark.
    pub fn for_logits(self) -> Self {
        Self { most: f64x2::splat(10.0), ..self }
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

    /// The cell at this place, if it is of the usual shape: `d` or `d.ddd`, perhaps with `e-dd`. It declines a cell
    /// among the last few bytes.
    #[inline(always)]
    pub fn digits(&self, bytes: &[u8], cell: Range<usize>) -> Option<Digits> {
        let (window, length) = (bytes.get(cell.start..)?.first_chunk()?, cell.end.wrapping_sub(cell.start));
        if let Some(groups) = self.groups(window, length) {
            return Some(Digits { groups: groups.to_array(), worth: &WORTHS[MORE_WHOLE_DIGITS] });
        }
        let digit = |byte: u8| usize::from(byte - b'0');
        let (ending, exponent) = match *window.get(..length)? {
            [.., b'e' | b'E', b'-', tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => (4, 10 * digit(tens) + digit(ones)),
            [.., b'e' | b'E', b'-', ones @ b'0'..=b'9'] => (3, digit(ones)),
            _ => return None,
        };
        Some(Digits {
            groups: self.groups(window, length - ending)?.to_array(),
            worth: &WORTHS[MORE_WHOLE_DIGITS + exponent],
        })
    }

    /// [`Self::digits`] for a cell that may start with a minus sign.
    #[inline(always)]
    pub fn signed_digits(&self, bytes: &[u8], cell: Range<usize>) -> Option<Digits> {
        let is_negative = *bytes.get(cell.start)? == b'-';
        let digits = self.digits(bytes, cell.start + usize::from(is_negative)..cell.end)?;
        let groups = i32x4::from_array(digits.groups) * i32x4::splat(1 - 2 * i32::from(is_negative));
        Some(Digits { groups: groups.to_array(), ..digits })
    }

    /// Two numbers, one in each lane, correctly rounded. Each is NaN if its rounding is in doubt, or it is too large.
    #[inline(always)]
    fn nearest(&self, [first, second]: &[Digits; 2]) -> f64x2 {
        let lanes = |first: f64x2, second: f64x2| (first.interleave_low(second), first.interleave_high(second));
        let (first, second) = (first.products(), second.products());
        let ((larger, smaller), rest) = (lanes(first.0, second.0), lanes(first.1, second.1));
        let sum = larger + smaller;
        let rounded_off = larger - sum + smaller;
        let with_rest = |margin: f64x2| sum + (rounded_off + (rest.0 + rest.1) * margin);
        let (less, more) = (with_rest(self.margins[0]), with_rest(self.margins[1]));
        more | less.simd_ne(more) | self.most.simd_lt(more)
    }

    /// Fills in each number's value, or NaN. Returns whether there was no NaN.
    #[inline(never)]
    pub fn round_all(self, numbers: &[Digits], scores: &mut [f64]) -> bool {
        let ((pairs, last), mut sum) = (numbers.as_chunks(), f64x2::ZERO);
        for (pair, scores) in zip(pairs, scores.as_chunks_mut().0) {
            let rounded = self.nearest(pair);
            (*scores, sum) = (rounded.to_array(), sum + rounded);
        }
        for (&digits, score) in zip(last, &mut scores[2 * pairs.len()..]) {
            let rounded = self.nearest(&[digits; 2]);
            (*score, sum) = (rounded.to_array()[0], sum + rounded);
        }
        !sum.is_nan().any()
    }

    /// The cell at this place, correctly rounded, if it is a probability of the usual shape.
    #[inline(always)]
    pub fn usual(&self, bytes: &[u8], cell: Range<usize>) -> Option<f64> {
        Some(self.nearest(&[self.digits(bytes, cell)?; 2]).to_array()[0]).filter(|score| !score.is_nan())
    }

    /// The slower way for a cell that may have a minus sign and up to three whole digits, but no exponent. The result is
    /// divided by 10^`places` before it is rounded.
    #[inline(always)]
    pub fn up_to_1000(&self, bytes: &[u8], cell: Range<usize>, places: usize) -> Option<f64> {
        let is_negative = *bytes.get(cell.start)? == b'-';
        let start = cell.start + usize::from(is_negative);
        let (mut window, length) = (*bytes.get(start..)?.first_chunk::<WINDOW>()?, cell.end.checked_sub(start)?);
        let is_mark = |at: &usize| *at == length || window[*at] == self.decimal_mark;
        let whole_digits = (1..=1 + MORE_WHOLE_DIGITS).find(is_mark)?;
        // `123.4` becomes `1.234`.
        for at in (1..whole_digits).rev() {
            window[at + 1] = window[at];
        }
        window[1] = self.decimal_mark;
        let groups = self.groups(&window, length + usize::from(whole_digits == length))?.to_array();
        let digits = Digits { groups, worth: WORTHS.get(MORE_WHOLE_DIGITS + 1 - whole_digits + places)? };
        let size = Self { most: f64x2::splat(1000.0), ..*self }.nearest(&[digits; 2]).to_array()[0];
        (!size.is_nan()).then_some(if is_negative { -size } else { size })
    }
}
