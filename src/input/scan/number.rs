//! Numbers as programs write them, and as people and spreadsheets do.

use wide::u8x16;

const fn powers<const N: usize>(base: u64) -> [u64; N] {
    let mut table = [1; N];
    let mut exponent = 1;
    while exponent < N {
        table[exponent] = table[exponent - 1] * base;
        exponent += 1;
    }
    table
}

const TENS: [u64; 9] = powers(10);
const FIVES: [u64; 23] = powers(5);
/// The powers of ten that a double holds exactly.
const EXACT_TENS: [f64; 23] = {
    let mut table = [1.0; 23];
    let mut exponent = 1;
    while exponent < 23 {
        table[exponent] = table[exponent - 1] * 10.0;
        exponent += 1;
    }
    table
};

#[inline(always)]
fn digit_mask(window: &[u8; 40], at: usize) -> u32 {
    let values = u8x16::from_array(window[at..at + 16].try_into().expect("16 bytes")) - u8x16::splat(b'0');
    values.min(u8x16::splat(9)).simd_eq(values).to_bitmask()
}

/// Appends the `count` digits at `at`, which are at most 8, to `value`.
#[inline(always)]
fn append_digits(value: u64, window: &[u8; 40], at: usize, count: usize) -> u64 {
    let word = u64::from_le_bytes(window[at..at + 8].try_into().expect("8 bytes"));
    let half_shift = 4 * (8 - count);
    let digits = (word << half_shift << half_shift) & 0x0f0f_0f0f_0f0f_0f0f;
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let quads = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    value.wrapping_mul(TENS[count]).wrapping_add(quads.wrapping_mul(10_000 << 32 | 1) >> 32)
}

/// The double nearest to `digits` / 10^`places`, where `digits` may have more bits than a double.
///
/// Dividing doubles is at most one unit out in the last place. The remainder shows which way, and it is so small
/// that arithmetic modulo 2^64 finds it exactly. No tie can arise, because 5^places is odd.
#[inline(always)]
fn nearest(digits: u64, places: usize) -> Option<f64> {
    const IMPLICIT_BIT: u64 = 1 << 52;
    let estimate = (digits as i64 as f64 / EXACT_TENS[places]).to_bits();
    let fraction = estimate & (IMPLICIT_BIT - 1);
    let shift = 1075 - (estimate >> 52) as u32 - places as u32;
    if fraction < 2 {
        // Below a power of two the last place is half the size.
        return (digits < 2 * IMPLICIT_BIT).then_some(f64::from_bits(estimate));
    }
    let scaled = if shift < 64 { digits << shift } else { 0 };
    let twice_remainder = 2 * scaled.wrapping_sub((fraction | IMPLICIT_BIT).wrapping_mul(FIVES[places])) as i64;
    let unit = FIVES[places] as i64;
    Some(f64::from_bits(estimate + u64::from(twice_remainder > unit) - u64::from(twice_remainder < -unit)))
}

/// The usual shape of a probability, `d.ddd` or `d.ddde-dd`, correctly rounded, and its length.
#[inline(always)]
pub fn usual(window: &[u8; 40], decimal_mark: u8) -> Option<(f64, usize)> {
    let unit = window[0].wrapping_sub(b'0');
    if unit > 9 {
        return None;
    }
    if window[1] != decimal_mark {
        return Some((f64::from(unit), 1));
    }
    let decimals = ((digit_mask(window, 2) | digit_mask(window, 18) << 16) & 0x7f_ffff).trailing_ones() as usize;

    // Files mix the two shapes at random, so the exponent is read without a branch.
    let tail: &[u8; 4] = window[2 + decimals..6 + decimals].try_into().expect("4 bytes");
    let (first, second) = (usize::from(tail[2].wrapping_sub(b'0')), usize::from(tail[3].wrapping_sub(b'0')));
    let has_exponent = usize::from((tail[0] | 0x20 == b'e') & (tail[1] == b'-') & (first < 10));
    let has_second = usize::from(second < 10);
    let places = decimals + has_exponent * (first + has_second * (9 * first + second));
    let length = 2 + decimals + has_exponent * (3 + has_second);
    if places > 22 {
        return None;
    }

    let leading = append_digits(unit.into(), window, 2, decimals.min(8));
    let digits = append_digits(leading, window, 10, decimals.saturating_sub(8).min(8));
    if decimals <= 14 {
        return Some((digits as i64 as f64 / EXACT_TENS[places], length));
    }
    let rest = decimals.saturating_sub(16);
    if leading * TENS[rest] >= 90_000_000_000 {
        return None;
    }
    Some((nearest(append_digits(digits, window, 18, rest), places)?, length))
}

/// The spellings of "no value" that programs write.
pub fn is_missing(text: &str) -> bool {
    const SPELLINGS: [&str; 12] = ["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "?", "\\N"];
    SPELLINGS.contains(&text)
}

/// Whether the whole part is written in groups of three, as in `1,234,567`.
fn is_grouped(whole: &str, decimal_mark: u8) -> bool {
    let mut groups =
        whole.trim_start_matches('-').split(|c: char| !c.is_ascii_digit() && c != char::from(decimal_mark));
    let first = groups.next().unwrap_or_default();
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3)
        && whole.contains([',', '.', ' ', '\'', '’', '\u{a0}', '\u{202f}'])
}

/// A number in any dress: spaces, a decimal comma, thousands separators, a percent sign, or Weka's star.
pub fn any(text: &str, decimal_mark: u8) -> Option<f64> {
    let text = text.trim().trim_start_matches('*');
    if !text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '−' | '+' | '.' | ',')) {
        return None;
    }
    if decimal_mark == b'.'
        && let Ok(value) = fast_float2::parse(text)
    {
        return Some(value);
    }
    let (text, exponent) = text.strip_suffix('%').map_or((text, ""), |number| (number.trim_end(), "e-2"));
    let text = text.replace('−', "-");
    let (whole, fraction) = text.split_at(text.find(char::from(decimal_mark)).unwrap_or(text.len()));
    let mut whole = whole.to_owned();
    if is_grouped(&whole, decimal_mark) {
        whole.retain(|c| c.is_ascii_digit() || c == '-');
    }
    let plain = format!("{whole}{fraction}").replace(',', ".");
    let scaled = || fast_float2::parse(&plain).ok().map(|value: f64| value / 100.0);
    fast_float2::parse(format!("{plain}{exponent}")).ok().or_else(scaled)
}

/// The items of a list as Python, NumPy, PyTorch, R or Spark prints it.
pub fn list_items(text: &str) -> impl Iterator<Item = &str> {
    let inner = text.rsplit(['[', '{']).next().unwrap_or(text);
    let inner = inner.split([']', '}']).next().unwrap_or(inner).trim_start_matches("c(");
    let items = inner.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';'));
    // NumPy 2 prints each number in a list as `np.float64(0.25)`.
    items.map(|item| item.rsplit('(').next().unwrap_or(item).trim_end_matches(')')).filter(|item| !item.is_empty())
}
